"""From a slider's move to its new picture in Chromium, against `interact` redrawing the figure."""

import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

import nbformat
from playwright.sync_api import Browser, Locator
from support.browser import chromium, jupyterlab, new_page, run_all
from support.notebooks import SOURCE, read

from linklab import explore

COLUMNS = ("Explorer", "linklab", "`interact`", "Times faster", "Wait after a fast drag")
MOVES = 30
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

# A move ends when the new picture has been decoded and the browser is ready to paint it.
_SCRIPT = """async (cell, moves) => {
    const pause = ms => new Promise(done => setTimeout(done, ms));
    const press = key => cell.querySelector('.noUi-handle').dispatchEvent(
        new KeyboardEvent('keydown', {key, bubbles: true}));
    const nextPicture = () => new Promise(done => cell.addEventListener(
        'load', event => event.target.decode().then(() => requestAnimationFrame(done)),
        {capture: true, once: true}));
    const handle = cell.querySelector('.noUi-handle');
    const keys = ['ArrowLeft', 'ArrowRight'];
    if (handle.ariaValueNow === handle.ariaValueMin) keys.reverse();
    const times = [];
    for (let move = 0; move < moves; move++) {
        const picture = nextPicture(), start = performance.now();
        press(keys[move % 2]);
        await picture;
        times.push(performance.now() - start);
        await pause(100 + move);
    }
    return times;
}"""


def rows() -> Iterator[tuple[str, ...]]:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        for name in dir(explore):
            notebook = read(next(SOURCE.glob("*/lab.ipynb")))
            sources = [f"from linklab import explore\nexplore.{name}()", INTERACT.format(name=name)]
            notebook.cells = [nbformat.v4.new_code_cell(source) for source in sources]
            nbformat.write(notebook, Path(folder, f"{name}.ipynb"))
        with jupyterlab(folder) as address:
            for name in dir(explore):
                ours, theirs, wait = _measure(browser, address(f"{name}.ipynb"))
                times = (f"{ours:.0f} ms", f"{theirs:.0f} ms", f"{theirs / ours:.1f}")
                yield f"`{name}`", *times, f"{wait:.0f} ms"


def _measure(browser: Browser, address: str) -> tuple[float, float, float]:
    page = new_page(browser)
    page.goto(address)
    run_all(page)
    ours, theirs = page.locator(".linklab-explorer"), page.locator(".widget-interact")
    results = _median_move(ours), _median_move(theirs), _wait_after_drag(ours)
    page.context.close()
    return results


def _median_move(panel: Locator) -> float:
    panel.locator("img").scroll_into_view_if_needed()
    panel.page.wait_for_timeout(1000)
    return statistics.median(panel.evaluate(_SCRIPT, WARM_UP + MOVES)[WARM_UP:])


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
