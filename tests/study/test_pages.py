"""The start page and the drills, as notebooks."""

import re

import nbformat
import pytest
from playwright.sync_api import expect
from support.browser import jupyterlab, new_page, run_all
from support.notebooks import SOURCE, read

from linklab.study.drills.catalogue import MODULES
from linklab.study.drills.session import Session

START_PAGE = SOURCE / "01_logit_probit/00_start_here.ipynb"


def test_the_start_page_links_to_every_notebook_and_to_nothing_else():
    prose = "\n".join(cell.source for cell in read(START_PAGE).cells)
    linked = {(START_PAGE.parent / link).resolve() for link in re.findall(r"\]\((.*?)\)", prose)}
    assert linked == set(SOURCE.glob("*/*.ipynb")) - {START_PAGE}


@pytest.mark.browser
def test_drills_work_from_the_keyboard(browser, tmp_path):
    source = "import linklab; linklab.drills('01_logit_probit', seed=7)"
    notebook = read(SOURCE / "01_logit_probit/drills.ipynb")
    notebook.cells = [nbformat.v4.new_code_cell(source)]
    nbformat.write(notebook, tmp_path / "drills.ipynb")
    twin = Session(seed=7)
    twin.practise(MODULES["01_logit_probit"][0].drills)
    with jupyterlab(tmp_path) as address:
        page = new_page(browser)
        page.goto(address("drills.ipynb"))
        run_all(page)
        drills = page.locator(".linklab-drills")
        entry, onward = drills.get_by_label("Your answer"), drills.get_by_text("Next question")

        def enter(text):
            expect(entry).to_be_focused()
            page.keyboard.press("ControlOrMeta+A")
            page.keyboard.type(text)
            page.keyboard.press("Enter")

        entry.focus()
        enter("about half")
        expect(drills).to_contain_text("does not read as one number")
        expect(drills.locator("ol")).to_have_count(0)
        words, slip = list(twin.question.problem.mistakes.items())[-1]
        enter(f"{slip:.3f}")
        expect(drills).to_contain_text(f"Not quite. {words}{twin.question.working[0]}")
        expect(onward).to_be_focused()
        page.keyboard.press("Enter")
        expect(drills).to_contain_text("normal table")
        twin.next_question()
        expect(drills.locator("tr")).to_have_count(6)
        expect(entry).to_have_value("")
        enter(f"{twin.question.problem.answer:.1%}".replace(".", ","))
        expect(drills).to_contain_text("1 of 2 right at the first try")
        drills.get_by_label("Topic").select_option("The pseudo R-squared")
        expect(drills).to_contain_text("McFadden")
        drills.get_by_text("Show the working").click()
        expect(drills.locator("li")).to_have_count(2)
