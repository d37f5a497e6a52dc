"""What people do on the hub's pages, in Chromium."""

import os
import re
from pathlib import Path

from playwright.sync_api import expect
from support.browser import new_page
from support.course import LAB1, blank


def photograph(page, name):
    """Set LINKLAB_SCREENSHOTS to a folder to see each step."""
    if folder := os.environ.get("LINKLAB_SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"), animations="disabled")


def log_in(browser, hub, name, password, then="/hub/spawn"):
    page = new_page(browser, width=1400)
    # As on a machine with no internet: Formgrader would fetch MathJax.
    page.context.route(re.compile(r"^https?://(?!127\.0\.0\.1[:/])"), lambda route: route.abort())
    page.goto(f"{hub.url}/hub/login?next={then}")
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()
    return page


def nbgrader_menu(page):
    expect(page.locator("#jupyterlab-splash")).to_have_count(0)
    page.get_by_role("menuitem", name="Nbgrader").click()
    return page.locator(".lm-Menu .lm-Menu-itemLabel:visible")


def open_tab(page, name):
    nbgrader_menu(page).filter(has_text=name).click()


def press_in_list(page, section, button):
    """Press a button beside the first module in a section of Assignment List."""
    row = page.locator(f"#{section}_assignments_list > .list_item", has_text=LAB1).first
    row.get_by_role("button", name=button).first.click()


def lab_row(page):
    """The lab's row among the downloaded notebooks, unfolded."""
    fetched = page.locator("#fetched_assignments_list")
    row = fetched.locator(".list_item", has=page.get_by_role("link", name="lab", exact=True)).last
    if not row.is_visible():
        fetched.get_by_text(LAB1).click()
    return row


def lab_cell(page, cell_id):
    index = [cell["id"] for cell in blank(LAB1)["cells"]].index(cell_id)
    return page.locator(f'.jp-Notebook:visible .jp-Cell[data-windowed-list-index="{index}"]')


def run_cell(page, cell_id, replacement=None):
    cell = lab_cell(page, cell_id)
    cell.locator(".jp-InputPrompt:visible").click()
    expect(cell).to_contain_class("jp-mod-active")
    if replacement:
        cell.locator(".cm-content").fill(replacement)
    page.keyboard.press("Shift+Enter")
    return cell


def formgrader(page):
    return page.frame_locator("iframe[src*=formgrader]:visible")


def press_in_formgrader(page, row, column):
    """Press the icon in a row of Formgrader's table, and return the log that it shows."""
    frame = formgrader(page)
    frame.locator("tr", has_text=row).locator(f"td.{column} a").click()
    dialogue = frame.locator("#success-modal, #error-modal")
    expect(dialogue).to_be_visible()
    log = dialogue.inner_text()
    photograph(page, f"formgrader-{column}")
    assert dialogue.get_attribute("id") == "success-modal", log
    dialogue.get_by_role("button", name="Close").first.click()
    expect(dialogue).to_have_count(0)
    return log
