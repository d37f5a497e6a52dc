"""What every explorer promises. A new file in `explore/plots/` is found and held to it."""

import base64
import io
import itertools
import re
from unittest import mock

import pytest
from nbconvert import HTMLExporter
from nbformat import v4
from PIL import Image
from support.notebooks import SOURCE, read

from linklab import explore

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(params=dir(explore))
def name(request):
    return request.param


@pytest.fixture
def explorer(name):
    return getattr(explore, name)()


def corners(explorer):
    extremes = [control.extremes for control in explorer.controls.values()]
    return [dict(zip(explorer.controls, at, strict=True)) for at in itertools.product(*extremes)]


def limits(canvas):
    return [(axes.get_xlim(), axes.get_ylim()) for axes in canvas.figure.axes]


def shown(explorer):
    with mock.patch("linklab.explore.canvas.display") as display:
        explorer._ipython_display_()
    return display


def test_it_has_one_to_three_labelled_controls_that_start_where_they_say(explorer):
    labels = {control.label.strip() for control in explorer.controls.values()} - {""}
    assert 1 <= len(explorer.controls) == len(labels) <= 3
    for control in explorer.controls.values():
        widget = control.widget(control.value)
        assert (widget.description, widget.value) == (control.label, control.value)


def test_every_corner_paints_on_fixed_axes_with_one_sentence(explorer):
    canvas = explorer.canvas()
    fixed = limits(canvas)
    for settings in [explorer.start, *corners(explorer)]:
        _, readout = canvas.paint(settings)
        assert limits(canvas) == fixed, settings
        assert readout.endswith(".") and not re.search(r"[.?!]\s", readout), readout
        assert not re.search(r"\b(nan|inf)\b", readout, re.IGNORECASE), readout


def test_every_control_changes_the_picture_and_the_readout(explorer):
    canvas = explorer.canvas()
    for key, control in explorer.controls.items():
        frames = [canvas.paint(explorer.start | {key: value}) for value in control.extremes]
        assert len({picture.tobytes() for picture, _ in frames}) == len(frames), key
        assert len({readout for _, readout in frames}) == len(frames), key


def test_a_picture_depends_on_the_settings_and_not_on_earlier_ones(explorer):
    canvas = explorer.canvas()
    first = canvas.paint(explorer.start)
    for settings in corners(explorer):
        canvas.paint(settings)
        assert canvas.paint(explorer.start) == first, settings


def test_it_leaves_a_still_picture_with_alt_text(explorer):
    (bundle,), options = shown(explorer).call_args
    still = Image.open(io.BytesIO(base64.b64decode(bundle["image/png"])))
    picture, readout = explorer.canvas().paint(explorer.start)
    assert still.tobytes() == picture.tobytes()
    assert len(explorer.alt.split()) >= 10
    assert options["metadata"]["image/png"]["alt"] == f"{explorer.alt} {readout}"


def test_an_html_export_shows_the_still_picture_its_alt_text_and_its_readout():
    (bundle,), options = shown(explore.slope()).call_args
    output = v4.new_output("display_data", bundle, metadata=options["metadata"])
    notebook = v4.new_notebook(cells=[v4.new_code_cell(outputs=[output])])
    page, _ = HTMLExporter().from_notebook_node(notebook)
    assert bundle["image/png"] in page
    assert f'alt="{explore.slope().alt}"' in page
    assert "a rise of 23.1 points" in page


def test_each_is_used_by_a_lesson():
    lessons = [read(path) for path in SOURCE.glob("*/[0-9]*.ipynb")]
    code = [cell.source for lesson in lessons for cell in lesson.cells if cell.cell_type == "code"]
    used = set(re.findall(r"\bexplore\.(\w+)\(", "\n".join(code))) - {"use_style"}
    assert used == set(dir(explore))


def test_nothing_is_drawn_while_nbgrader_runs_a_notebook(monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    shown(explore.slope()).assert_not_called()


def test_a_mistyped_name_is_answered_with_the_right_ones():
    with pytest.raises(AttributeError, match=r"No explorer is called 'slop'\. There are: .*slope"):
        explore.slop()
    with pytest.raises(TypeError, match="No control is called b: use p, beta"):
        explore.slope(b=1)
