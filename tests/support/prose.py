"""Hold the figures in a notebook's prose to values computed elsewhere."""

import re

from support.notebooks import printed

# A decimal, a number in thousands, a percentage or a whole number above 12, with its sign.
FIGURE = re.compile(
    r"(?<![\w.,#/])(?:(?<![\w)}\]%])-)?"
    r"(?:\d{1,3}(?:,\d{3})+(?:\.\d+)?%?|\d+\.\d+%?|\d+%|1[3-9](?!\d)|[2-9]\d(?!\d)|\d{3,})"
)
YEAR = re.compile(r"(18|19|20)\d\d")


def figures_in(text):
    for written, plain in (("−", "-"), ("\\%", "%"), ("{,}", ",")):
        text = text.replace(written, plain)
    without_links = re.sub(r"\]\([^)]*\)|<[a-z][^<>$]*>", " ", text)
    return {figure for figure in FIGURE.findall(without_links) if not YEAR.fullmatch(figure)}


def rounds_to(value, figure):
    digits = figure.rstrip("%").replace(",", "")
    scaled = value * 100 if figure.endswith("%") else value
    return abs(scaled - float(digits)) <= 0.5 * 10 ** -len(digits.partition(".")[2]) + 1e-12


def assert_figures(notebook, *, computed, given=()):
    """Every figure in the prose is `computed` here, printed by the run, or a `given` premise.

    `computed` maps a figure as written ("0.947", "-0.0134", "54.3%") to its value. Small whole
    numbers and years are not figures.
    """
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    written = figures_in(prose)
    wrong = {figure: value for figure, value in computed.items() if not rounds_to(value, figure)}
    assert not wrong, f"the prose disagrees with the computed values: {wrong}"
    unchecked = written - computed.keys() - set(given) - figures_in(printed(notebook))
    assert not unchecked, f"figures that nothing checks: {sorted(unchecked)}"
    stale = (computed.keys() | set(given)) - written
    assert not stale, f"figures that are no longer in the prose: {sorted(stale)}"
