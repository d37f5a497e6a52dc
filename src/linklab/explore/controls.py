"""The controls that an explorer can offer."""

from dataclasses import dataclass

import ipywidgets

_LOOK = {"style": {"description_width": "190px"}, "layout": {"width": "100%", "margin": "2px 0"}}


@dataclass(frozen=True)
class Slider:
    """A number from `low` to `high`, which starts at `value`."""

    label: str
    low: float
    high: float
    step: float
    value: float
    readout_format: str = ".2f"

    @property
    def extremes(self) -> tuple[float, ...]:
        return (self.low, self.high)

    def widget(self, value: object) -> ipywidgets.ValueWidget:
        return ipywidgets.FloatSlider(
            value=value,
            min=self.low,
            max=self.high,
            step=self.step,
            description=self.label,
            readout_format=self.readout_format,
            **_LOOK,
        )


@dataclass(frozen=True)
class Steps:
    """A slider over unevenly spaced `values`, which starts at `value`."""

    label: str
    values: tuple[float, ...]
    value: float

    @property
    def extremes(self) -> tuple[float, ...]:
        return (self.values[0], self.values[-1])

    def widget(self, value: object) -> ipywidgets.ValueWidget:
        options = [(f"{step:,}", step) for step in self.values]
        return ipywidgets.SelectionSlider(
            value=value, options=options, description=self.label, **_LOOK
        )


@dataclass(frozen=True)
class Menu:
    """One of a few named `options`, which starts at the first."""

    label: str
    options: tuple[str, ...]

    @property
    def value(self) -> str:
        return self.options[0]

    @property
    def extremes(self) -> tuple[str, ...]:
        return self.options

    def widget(self, value: object) -> ipywidgets.ValueWidget:
        return ipywidgets.Dropdown(
            value=value, options=self.options, description=self.label, **_LOOK
        )


Control = Slider | Steps | Menu
