"""Slider-driven plots. Each file in `plots/` holds one, which `explore.<file name>()` shows."""

import importlib
import pkgutil
from collections.abc import Callable

from linklab.explore import plots
from linklab.explore.canvas import Explorer
from linklab.explore.style import use_style as use_style


def __dir__() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(plots.__path__)]


def __getattr__(name: str) -> Callable[..., Explorer]:
    if name not in __dir__():
        raise AttributeError(f"No explorer is called {name!r}. There are: {', '.join(__dir__())}.")
    show: Callable[..., Explorer] = getattr(
        importlib.import_module(f".{name}", plots.__name__), name
    )
    return show
