"""Free a cell's widgets when it runs again: ipywidgets keeps every widget until it is closed."""

import ipywidgets
from IPython.core.getipython import get_ipython

#: For each cell, the request that last showed panels there, and those panels.
_shown: dict[str, tuple[str, list[ipywidgets.Box]]] = {}


def close_on_rerun(panel: ipywidgets.Box) -> None:
    """Close the panels of the running cell's last run, and keep this one for its next."""
    request = getattr(get_ipython(), "parent_header", {})
    cell = request.get("metadata", {}).get("cellId")
    if cell is None:
        return
    run = request["header"]["msg_id"]
    last_run, panels = _shown.get(cell, (run, []))
    while last_run != run and panels:
        _close(panels.pop())
    _shown[cell] = (run, [*panels, panel])


def _close(widget: ipywidgets.Widget) -> None:
    parts = [getattr(widget, name) for name in ("layout", "style") if widget.has_trait(name)]
    for part in [*getattr(widget, "children", ()), *parts]:
        _close(part)
    widget.close()
