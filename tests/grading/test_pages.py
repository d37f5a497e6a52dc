"""What a student writes or shows stays inert in feedback and in Formgrader."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from support.browser import jupyterlab, new_page
from support.cases import Case, GradedClass, mixed
from support.course import LAB1, Course, extended, insert, new_cell

pytestmark = pytest.mark.browser

RUN = "window.ran = true"
TAGS = f"<script>{RUN}</script><img src=x onerror='{RUN}'><svg onload='{RUN}'></svg>"
MARKDOWN = [
    f"plain words {TAGS}",
    f"[link](javascript:{RUN}) <a href='javascript:{RUN}'>b</a> <iframe srcdoc=\"{TAGS}\">",
    f"$\\href{{javascript:alert(1)}}{{c}}$ $$\\text{{{TAGS}}}$$\n\n```\n</div>{TAGS}\n```",
]
CODE = [
    f"from IPython.display import *\ndisplay(HTML({TAGS!r}), Javascript({RUN!r}))",
    f"display(Markdown({TAGS!r}), SVG(\"<svg onload='{RUN}'/>\"))",
    f"print({TAGS!r})\nraise ValueError({TAGS!r})",
    f"# </pre></textarea>{TAGS}",
]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    texts = [new_cell(text, kind) for text in MARKDOWN for kind in ("markdown", "raw")]
    notebook = insert(mixed(), *texts, *CODE, after="setup")
    extended(notebook, "significant_but_useless", f"verdict = lambda: {TAGS!r}")
    notebook["metadata"] |= {"title": TAGS, "widgets": {"state": f"</script>{TAGS}"}}
    notebook["cells"][0] |= {"source": TAGS, "metadata": {"tags": [f'">{TAGS}']}}
    files = {
        f"<img src=x onerror={RUN.replace(' ', '')}>.ipynb": notebook,
        "page.html": TAGS.encode(),
    }
    graded = GradedClass(
        Course(tmp_path_factory.mktemp("course")),
        {"ann": Case(files, "repaired", {"significant_but_useless": 10})},
    )
    graded.check("ann")
    return graded.course


def assert_inert(page):
    expect(page.get_by_text("plain words").first).to_be_visible()
    assert page.evaluate("window.ran") is None
    assert page.locator("[onerror], [onload], iframe, a[href^='javascript']").count() == 0


def test_feedback_runs_nothing_fetches_nothing_and_shows_its_mathematics(browser, course):
    page, asked = new_page(browser), []
    page.on("request", lambda request: asked.append(urlsplit(request.url).scheme))
    page.goto((course.root / "feedback" / "ann" / LAB1 / "lab.html").as_uri())
    assert_inert(page)
    assert set(asked) == {"file"}
    assert page.locator("script").count() == 0
    expect(page.locator("math:visible").first).to_be_visible()


def test_formgraders_marking_page_runs_nothing(browser, course):
    with course.gradebook() as gradebook:
        submission = gradebook.find_submission_notebook("lab", LAB1, "ann").id
    page = new_page(browser)
    page.route(re.compile("^https://"), lambda route: route.abort())
    with jupyterlab(course.root) as address:
        page.request.get(address(""))  # Logs in.
        page.goto(address("").replace("lab/tree/", f"formgrader/submissions/{submission}/"))
        expect(page.locator("input.score#probability")).to_have_attribute("placeholder", "5")
        assert_inert(page)
    assert not list(course.root.glob("autograded/**/*.html"))
