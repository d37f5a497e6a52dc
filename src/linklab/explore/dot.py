"""A moving dot that stays in sight when its value leaves the fixed axes."""

from matplotlib.axes import Axes


class Dot:
    """Off the scale, it waits at the edge as an arrowhead that points the way."""

    def __init__(self, axes: Axes, colour: str, marker: str = "o") -> None:
        self._axes, self._marker = axes, marker
        (self._point,) = axes.plot([], [], color=colour, markersize=8, clip_on=False, animated=True)
        # Unclipped and still empty, it would stretch the layout to the figure's corner.
        self._point.set_in_layout(False)

    def move_to(self, x: float, y: float) -> None:
        low, high = self._axes.get_ylim()
        self._point.set_marker("v" if y < low else "^" if y > high else self._marker)
        self._point.set_data([x], [min(max(y, low), high)])
