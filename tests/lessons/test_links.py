"""The student edition hangs together: links arrive, and a lesson says where it is going."""

import re
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from markdown_it import MarkdownIt
from support.notebooks import RELEASE, read

NOTEBOOKS = sorted(RELEASE.glob("*/*.ipynb"))
# A module's numbered notebooks, but for a start page, which is numbered 00.
LESSONS = [path for path in NOTEBOOKS if re.match(r"(?!00)\d\d_", path.name)]
MARKDOWN = MarkdownIt().enable("table")


def label(path):
    return path.relative_to(RELEASE).as_posix()


def prose(path):
    return [cell.source for cell in read(path).cells if cell.cell_type == "markdown"]


def relative_links(text):
    addresses = re.findall(r'<\w[^>]* (?:href|src)="([^"]*)"', MARKDOWN.render(text))
    return [link for link in map(urlsplit, addresses) if not link.scheme]


def anchors(path):
    """Lab names a heading by its text, with hyphens for spaces."""
    page = "".join(map(MARKDOWN.render, prose(path)))
    headings = re.findall(r"<h\d>(.*?)</h\d>", page)
    return {re.sub("<.*?>", "", heading).replace(" ", "-") for heading in headings}


def broken_links(path):
    broken = []
    for link in (link for text in prose(path) for link in relative_links(text)):
        target = (path.parent / unquote(link.path)).resolve() if link.path else path
        # A student has the modules' folders, and nothing of the repository around them.
        arrives = target.exists() and target.is_relative_to(path.parents[1])
        if not arrives or (link.fragment and unquote(link.fragment) not in anchors(target)):
            broken.append(link.geturl())
    return broken


@pytest.mark.parametrize("path", NOTEBOOKS, ids=label)
def test_every_link_and_anchor_resolves(path):
    assert broken_links(path) == []


def test_a_broken_link_is_noticed(tmp_path):
    path = tmp_path / "release" / "module" / "page.ipynb"
    path.parent.mkdir(parents=True)
    (tmp_path / "README.md").touch()
    good = ["#A-title", "page.ipynb#A-title", "../module/page.ipynb"]
    bad = ["#a-title", "gone.ipynb", "page.ipynb#Gone", "../../README.md"]
    text = "# A title\n\n" + " ".join(f"[text]({link})" for link in good + bad)
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(text)]), path)
    assert broken_links(path) == bad


@pytest.mark.parametrize("path", LESSONS, ids=label)
def test_a_lesson_opens_with_its_aims_and_ends_with_a_link_onward(path):
    first, *_, last = read(path).cells
    assert first.cell_type == last.cell_type == "markdown"
    assert first.source.startswith("# ")
    assert re.search(r"you will be able to", first.source, re.IGNORECASE)

    closing = relative_links(last.source.strip().split("\n\n")[-1])
    targets = [(path.parent / link.path).resolve() for link in closing]
    assert any(NOTEBOOKS.index(target) > NOTEBOOKS.index(path) for target in targets)
