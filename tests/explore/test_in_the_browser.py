"""A lesson's explorer in JupyterLab, moved by the mouse and by the keyboard."""

import base64
import io
import shutil

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from support.browser import jupyterlab, new_page, run_all
from support.notebooks import RELEASE

from linklab import explore

LESSON = RELEASE / "02_generalised_models" / "01_where_the_slope_lives.ipynb"
ON_SCREEN = """async image => {
    await image.decode();
    const canvas = document.createElement('canvas');
    [canvas.width, canvas.height] = [image.naturalWidth, image.naturalHeight];
    canvas.getContext('2d').drawImage(image, 0, 0);
    return canvas.toDataURL().split(',')[1];
}"""
# JPEG moves no pixel this far, and one step of a slider moves some from white to black.
JPEG_ERROR = 100


def assert_shows(panel, **settings):
    """The readout and the picture are those of these settings. The picture is sent first."""
    picture, readout = explore.slope().canvas().paint(settings)
    expect(panel.get_by_role("status")).to_have_text(readout)
    file = io.BytesIO(base64.b64decode(panel.locator("img").evaluate(ON_SCREEN)))
    seen = np.asarray(Image.open(file).convert("RGB"), int)
    assert np.abs(seen - np.asarray(picture)).max() < JPEG_ERROR


def drag(page, handle, track, *shares):
    box = track.bounding_box()
    handle.hover()
    page.mouse.down()
    for share in shares:
        page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2, steps=12)
    page.mouse.up()


@pytest.mark.browser
def test_the_picture_and_the_readout_follow_a_slider(browser, tmp_path):
    shutil.copy(LESSON, tmp_path)
    with jupyterlab(tmp_path) as address:
        page = new_page(browser)
        page.goto(address(LESSON.name))
        run_all(page)
        page.locator(".jp-CodeCell", has_text="explore.slope()").scroll_into_view_if_needed()
        panel = page.locator(".linklab-explorer", has_text="Coefficient β")
        p, beta = (panel.get_by_role("slider").nth(place) for place in (0, 1))
        track = panel.locator(".noUi-base").first
        assert_shows(panel, p=0.5, beta=1)

        drag(page, p, track, 0.25)
        assert_shows(panel, p=0.26, beta=1)

        p.focus()
        page.keyboard.press("ArrowRight")
        assert_shows(panel, p=0.27, beta=1)
        page.keyboard.press("Tab")  # to the number beside the slider
        page.keyboard.press("Tab")
        expect(beta).to_be_focused()
        page.keyboard.press("ArrowLeft")
        assert_shows(panel, p=0.27, beta=0.95)

        # The drag ends where it has not yet been, so no earlier picture can pass for the last.
        drag(page, p, track, 0.7, 0.05, 0.7, 0.05, 0.875)
        assert_shows(panel, p=0.86, beta=0.95)
        expect(page.locator(".jp-Notebook-ExecutionIndicator")).to_have_attribute(
            "data-status", "idle"
        )
        assert_shows(panel, p=0.86, beta=0.95)
