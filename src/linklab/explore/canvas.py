"""Draw a figure once, then repaint only what moves into an image widget."""

import base64
import functools
import html
import io
import os
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import ipywidgets
import matplotlib as mpl
from IPython.display import display
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from linklab.explore.controls import Control
from linklab.explore.reruns import close_on_rerun
from linklab.explore.style import STYLE

#: Takes the controls' values by name, moves the animated artists, and returns the readout.
Move = Callable[..., str]
#: Draws what stays still, marks what moves with `animated=True`, and returns the mover.
Draw = Callable[[Figure], Move]

WIDTH_INCHES = 7.2
SCREEN_WIDTH = 720
DOTS_PER_INCH = 110


class Canvas:
    """A figure whose still parts are drawn once and kept as pixels."""

    def __init__(self, draw: Draw, height: float) -> None:
        with mpl.rc_context(STYLE):
            self.figure = Figure((WIDTH_INCHES, height), DOTS_PER_INCH, layout="tight")
            self._agg = FigureCanvasAgg(self.figure)
            self._move = draw(self.figure)
            self._agg.draw()
        self._background = self._agg.copy_from_bbox(self.figure.bbox)
        moving = self.figure.findobj(lambda artist: artist.get_animated())
        self._moving = sorted(moving, key=lambda artist: artist.get_zorder())
        # Lab may deliver a slider's moves on one thread while a cell runs on another.
        self._painting = threading.Lock()

    def paint(self, settings: Mapping[str, Any]) -> tuple[Image.Image, str]:
        """The picture and the readout for these values of the controls."""
        with self._painting:
            readout = self._move(**settings)
            self._agg.restore_region(self._background)
            for artist in self._moving:
                self.figure.draw_artist(artist)
            size, pixels = self._agg.get_width_height(), self._agg.buffer_rgba()
            return Image.frombytes("RGB", size, pixels, "raw", "RGBX"), readout


# A canvas holds megabytes and remembers no settings, so every showing of an explorer shares one.
_shared_canvas = functools.lru_cache(maxsize=32)(Canvas)


@dataclass(frozen=True)
class Explorer:
    """A plot with controls. Nothing is drawn until a notebook displays it."""

    draw: Draw
    alt: str
    height: float
    controls: Mapping[str, Control]
    start: Mapping[str, Any]

    def canvas(self) -> Canvas:
        return _shared_canvas(self.draw, self.height)

    def _ipython_display_(self) -> None:
        # Nobody is watching while nbgrader validates or grades.
        if "NBGRADER_EXECUTION" in os.environ:
            return
        canvas = self.canvas()
        still, readout = canvas.paint(self.start)
        panel = self._panel(canvas)
        close_on_rerun(panel)
        bundle = panel._repr_mimebundle_()
        png = base64.b64encode(_encode(still, "PNG", compress_level=1)).decode()
        bundle["image/png"] = png
        # Lab's HTML export drops the alt text of a plain image.
        bundle["text/html"] = (
            f'<img src="data:image/png;base64,{png}" alt="{html.escape(self.alt)}" '
            f'width="{SCREEN_WIDTH}"><p>{html.escape(readout)}</p>'
        )
        bundle["text/plain"] = description = f"{self.alt} {readout}"
        metadata = {"image/png": {"alt": description, "width": SCREEN_WIDTH}}
        display(bundle, metadata=metadata, raw=True)

    def _panel(self, canvas: Canvas) -> ipywidgets.VBox:
        inputs = {name: control.widget(self.start[name]) for name, control in self.controls.items()}
        picture = ipywidgets.Image(format="jpeg", layout={"width": "100%", "margin": "4px 0"})
        # An image widget takes no alt text, so screen readers get it just before the picture.
        alt = ipywidgets.HTML(
            html.escape(self.alt),
            layout={"height": "1px", "width": "1px", "overflow": "hidden", "margin": "0"},
        )
        sentence = ipywidgets.HTML(layout={"min_height": "3.2em"})

        # The browser sends a slider's next value only once the kernel is idle, and then only the
        # newest. Repainting inside the handler is therefore what keeps a fast drag from queueing.
        def repaint(_change: object = None) -> None:
            frame, readout = canvas.paint({name: widget.value for name, widget in inputs.items()})
            picture.value = _encode(frame, "JPEG", quality=88, subsampling=0)
            sentence.value = (
                f'<div role="status" style="line-height:1.5">{html.escape(readout)}</div>'
            )

        for widget in inputs.values():
            widget.observe(repaint, "value")
        repaint()
        panel = ipywidgets.VBox(
            [*inputs.values(), alt, picture, sentence], layout={"max_width": f"{SCREEN_WIDTH}px"}
        )
        panel.add_class("linklab-explorer")
        return panel


def explorer(
    *, alt: str, height: float = 3.4, **controls: Control
) -> Callable[[Draw], Callable[..., Explorer]]:
    """Turn a drawing function into an explorer. A caller may say where each control starts."""

    def decorate(draw: Draw) -> Callable[..., Explorer]:
        @functools.wraps(draw, assigned=("__module__", "__name__", "__doc__"))
        def show(**start: Any) -> Explorer:
            if unknown := start.keys() - controls.keys():
                raise TypeError(f"No control is called {min(unknown)}: use {', '.join(controls)}.")
            defaults = {name: control.value for name, control in controls.items()}
            return Explorer(draw, alt, height, controls, defaults | start)

        return show

    return decorate


def _encode(picture: Image.Image, kind: str, **options: int) -> bytes:
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()
