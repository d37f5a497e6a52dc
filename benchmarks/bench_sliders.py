"""From a slider's move to its new picture in Chromium, against `interact` redrawing the figure."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import nbformat
from playwright.sync_api import Browser, Locator
from support.browser import chromium, jupyterlab, new_page, run_all
from support.notebooks import SOURCE, read

from linklab import explore

COLUMNS = (
    *("Explorer", "Loaded", "`interact`", "Times faster"),
    *("On screen", "`interact`", "Times faster", "Floor", "Wait after a fast drag"),
)
MOVES = 24
WARM_UP = 4

INTERACT = """import ipywidgets, matplotlib.pyplot as plt
from linklab.explore import canvas
explore.use_style()
shown = explore.{name}()

@ipywidgets.interact(**{{n: c.widget(shown.start[n]) for n, c in shown.controls.items()}})
def redraw(**settings):
    size = (canvas.WIDTH_INCHES, shown.height)
    figure = plt.figure(figsize=size, dpi=canvas.DOTS_PER_INCH, layout="tight")
    readout = shown.draw(figure)(**settings)
    for artist in figure.findobj():
        artist.set_animated(False)
    plt.show()
    print(readout)
"""

#: What Lab and the browser take when the kernel has next to nothing to draw or send.
FLOOR = """import io, PIL.Image
slider, square = ipywidgets.IntSlider(50), ipywidgets.Image()

def recolour(_change=None):
    file = io.BytesIO()
    PIL.Image.new("L", (16, 16), slider.value).save(file, "PNG")
    square.value = file.getvalue()

slider.observe(recolour, "value")
recolour()
ipywidgets.VBox([slider, square]).add_class("floor")
"""

# Chromium's Element Timing says when each new picture had loaded, and when it was on screen.
_START_MOVING = """(panel, moves) => {
    const mark = () => panel.querySelector('img')?.setAttribute('elementtiming', 'picture');
    new MutationObserver(mark).observe(panel, {childList: true, subtree: true});
    mark();
    const nextPicture = () => new Promise(done => new PerformanceObserver((list, observer) => {
        observer.disconnect();
        done(list.getEntries()[0]);
    }).observe({type: 'element'}));
    const handle = panel.querySelector('.noUi-handle'), keys = ['ArrowLeft', 'ArrowRight'];
    if (handle.ariaValueNow === handle.ariaValueMin) keys.reverse();
    window.times = [];
    (async () => {
        for (let move = 0; move < moves; move++) {
            const shown = nextPicture(), start = performance.now();
            handle.dispatchEvent(new KeyboardEvent('keydown', {key: keys[move % 2]}));
            const picture = await shown;
            times.push([picture.loadTime - start, picture.renderTime - start]);
            await new Promise(done => setTimeout(done, 60 + move));
        }
    })();
}"""


def rows() -> Iterator[tuple[str, ...]]:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        for name in dir(explore):
            notebook = read(next(SOURCE.glob("*/lab.ipynb")))
            shown = f"from linklab import explore\nexplore.{name}()"
            sources = [shown, INTERACT.format(name=name), FLOOR]
            notebook.cells = [nbformat.v4.new_code_cell(source) for source in sources]
            nbformat.write(notebook, Path(folder, f"{name}.ipynb"))
        with jupyterlab(folder) as address:
            for name in dir(explore):
                ours, theirs, floor, wait = _measure(browser, address(f"{name}.ipynb"))
                times = [
                    text
                    for own, other in zip(ours, theirs, strict=True)
                    for text in (f"{own:.0f} ms", f"{other:.0f} ms", f"{other / own:.1f}")
                ]
                yield f"`{name}`", *times, f"{floor:.0f} ms", f"{wait:.0f} ms"


def _measure(browser: Browser, address: str) -> tuple[list[float], list[float], float, float]:
    page = new_page(browser)
    page.goto(address)
    run_all(page)
    ours, theirs = page.locator(".linklab-explorer"), page.locator(".widget-interact")
    floor = _median_move(page.locator(".floor"))[1]
    results = _median_move(ours), _median_move(theirs), floor, _wait_after_drag(ours)
    page.context.close()
    return results


def _median_move(panel: Locator) -> list[float]:
    panel.locator("img").scroll_into_view_if_needed()
    panel.page.wait_for_timeout(1000)
    panel.evaluate(_START_MOVING, WARM_UP + MOVES)
    for _ in range(15):
        time.sleep(4)  # Waiting through Playwright would spend a core on relaying its events.
        if len(times := panel.page.evaluate("times")) == WARM_UP + MOVES:
            return [statistics.median(each) for each in zip(*times[WARM_UP:], strict=True)]
    raise TimeoutError("a move of the slider brought no new picture")


def _wait_after_drag(panel: Locator) -> float:
    """From the mouse's last move to the last picture. A backlog would show as a long wait."""
    handle, page = panel.locator(".noUi-handle").first, panel.page
    handle.hover()
    track = panel.locator(".noUi-base").first.bounding_box()
    assert track
    panel.evaluate(
        """panel => {
            window.last = {};
            document.addEventListener('mousemove', () => last.move = performance.now(), true);
            panel.addEventListener('load', () => last.picture = performance.now(), true);
        }"""
    )
    page.mouse.down()
    for share in (0.05, 0.95, 0.05, 0.6):
        page.mouse.move(track["x"] + share * track["width"], track["y"], steps=15)
    page.mouse.up()
    page.wait_for_timeout(2000)
    return float(page.evaluate("Math.max(0, last.picture - last.move)"))
