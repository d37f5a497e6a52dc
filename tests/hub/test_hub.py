"""A class's week on a real hub. The steps share one hub, and each fixture is a step."""

import json
import pwd
import re
import subprocess

import pytest
from hub.scratch import scratch_hub
from hub.screens import (
    formgrader,
    lab_cell,
    lab_row,
    log_in,
    nbgrader_menu,
    open_tab,
    photograph,
    press_in_formgrader,
    press_in_list,
    run_cell,
)
from playwright.sync_api import expect
from support.course import LAB1

pytestmark = [pytest.mark.privileged, pytest.mark.browser]

LOGIT = "def logit_probability(z):\n    return 1 / (1 + math.exp(-z))\n"
PROBIT = "def probit_probability(z):\n    return stats.norm.{}(z)\n".format
#: What each student types, and its worth by the lab's own text: 10 for logit and 5 for probit.
ANSWERS = [(LOGIT + PROBIT("cdf"), 15), (LOGIT + PROBIT("pdf"), 10)]
COMMENT = "Nearly: you wanted the area under that curve."


@pytest.fixture(scope="module")
def school():
    with scratch_hub(["student-001", "student-002"]) as (hub, students), hub.running():
        yield hub, students


@pytest.fixture(scope="module")
def instructor(school, browser):
    """The instructor's Lab, once the first module is released."""
    hub, _ = school
    page = log_in(browser, hub, hub.instructor, hub.passwords()[hub.instructor])
    open_tab(page, "Formgrader")
    press_in_formgrader(page, LAB1, "assign")
    press_in_formgrader(page, LAB1, "release")
    return page


@pytest.fixture(scope="module")
def handed_in(school, browser, instructor):
    """Each student's Lab, once they have submitted."""
    hub, students = school
    pages = [log_in(browser, hub, name.title(), hub.passwords()[name]) for name in students]
    for page, (answer, points) in zip(pages, ANSWERS, strict=True):
        open_tab(page, "Assignment List")
        press_in_list(page, "released", "Fetch")
        lab_row(page).get_by_role("link", name="lab", exact=True).click()
        work_on_lab(page, answer, points)
        page.get_by_role("tab", name="Assignments").click()
        lab_row(page).get_by_role("button", name="Validate").click()
        verdict = page.locator(".jp-Dialog")
        expect(verdict).to_contain_text("not attempted")
        photograph(page, f"validate-{points}")
        assert ("10 of 15 points" in verdict.inner_text()) == (points == 10)
        assert "linklab.Case" not in verdict.inner_text()
        verdict.get_by_role("button", name="OK").click()
        press_in_list(page, "fetched", "Submit")
        expect(page.locator("#submitted_assignments_list")).to_contain_text(LAB1)
        photograph(page, "submitted")
    return pages


def work_on_lab(page, answer, points):
    expect(page.get_by_text("Python 3 (ipykernel) | Idle")).to_be_visible()
    run_cell(page, "setup")
    explorer = run_cell(page, "probability_explorer").locator(".linklab-explorer")
    picture = explorer.locator("img")
    expect(picture).to_have_attribute("src", re.compile("blob:"))
    source, readout = picture.get_attribute("src"), explorer.get_by_role("status").inner_text()
    explorer.locator(".noUi-handle").first.press("ArrowRight")
    expect(explorer.get_by_role("status")).not_to_have_text(readout)
    expect(picture).not_to_have_attribute("src", source)
    photograph(page, "slider")
    run_cell(page, "probability_answer", answer)
    expect(lab_cell(page, "probability")).to_contain_class("jp-mod-active")
    page.keyboard.press("Shift+Enter")
    expect(lab_cell(page, "probability")).to_contain_text(f"{points} of 15")
    photograph(page, f"check-{points}")
    with page.expect_response(
        lambda response: response.request.method == "PUT" and "lab.ipynb" in response.url
    ):
        page.keyboard.press("Control+s")


@pytest.fixture(scope="module")
def collected(school, instructor, handed_in):
    """What Collect said, after the second student has also submitted in the first's name."""
    hub, (first, second) = school
    hub.shell(second, f"nbgrader submit {LAB1} --student {first}")
    return press_in_formgrader(instructor, LAB1, "collect")


@pytest.fixture(scope="module")
def graded(school, instructor, collected):
    """One student is graded by Formgrader's button, and the rest by `linklab grade`."""
    hub, (first, _) = school
    frame = formgrader(instructor)
    frame.locator("tr", has_text=LAB1).locator("td.num-submissions a").click()
    press_in_formgrader(instructor, first, "autograde")
    by_button = {
        path.parts[-3]: json.loads(path.read_bytes())
        for path in hub.home(hub.instructor).glob("autograded/*/*/status.json")
    }
    return by_button, hub.shell(hub.instructor, f"linklab grade {LAB1}").stdout


@pytest.fixture(scope="module")
def handed_back(school, instructor, graded):
    """The instructor raises the second student's mark from 10 to 12, and releases feedback."""
    _, (_, second) = school
    frame = formgrader(instructor)
    frame.get_by_role("link", name="Manage Students").click()
    frame.locator("tr", has_text=second).locator("td.name a").click()
    frame.get_by_role("link", name=LAB1).click()
    frame.get_by_role("link", name="lab", exact=True).click()
    score = frame.locator("input#probability")
    expect(score).to_have_attribute("placeholder", "10")
    for box, text in [(score, "12"), (frame.locator("#probability_answer-comment"), COMMENT)]:
        with instructor.expect_response(
            lambda response: response.request.method == "PUT" and "/formgrader/" in response.url
        ):
            box.fill(text)
            box.blur()
    photograph(instructor, "marking")
    frame.get_by_role("link", name="Manual Grading").click()
    frame.get_by_role("link", name="Manage Assignments").click()
    press_in_formgrader(instructor, LAB1, "generate-feedback")
    press_in_formgrader(instructor, LAB1, "release-feedback")


def test_students_have_assignment_list_and_no_formgrader(school, handed_in):
    (hub, (name, _)), page = school, handed_in[0]
    expect(nbgrader_menu(page)).to_have_text(["Assignment List"])
    page.keyboard.press("Escape")
    assert page.request.get(f"{hub.url}/user/{name}/formgrader").status == 404


def test_formgraders_button_takes_the_courses_grader(school, graded):
    _, (first, _) = school
    assert {name: record["status"] for name, record in graded[0].items()} == {first: "graded"}


def test_work_handed_in_under_another_name_is_reported_and_not_counted(school, collected, graded):
    hub, (first, second) = school
    for log in (collected, graded[1]):
        assert f"claims to be {first}'s, but {second} handed it in" in log
    taken = hub.home(hub.instructor) / "submitted" / first / LAB1 / "lab.ipynb"
    assert taken.read_bytes() == (hub.home(first) / LAB1 / "lab.ipynb").read_bytes()


def test_each_student_reads_their_own_feedback(school, handed_in, handed_back):
    _, students = school
    for page, name, points in zip(handed_in, students, [15, 12], strict=True):
        press_in_list(page, "submitted", "Fetch Feedback")
        page.get_by_text("view feedback").first.click()
        page.locator(".jp-DirListing-item", has_text="lab.html").dblclick()
        feedback = page.frame_locator(".jp-HTMLViewer iframe").locator("body")
        expect(feedback).to_contain_text(f"{name}: {points} of 100 points")
        photograph(page, f"feedback-{points}")
        assert (COMMENT in feedback.inner_text()) == (points == 12)


def test_a_student_cannot_read_the_key_or_anothers_work(school, handed_in, handed_back):
    hub, (first, second) = school
    course, exchange = hub.home(hub.instructor), hub.folder / "exchange" / "linklab"
    private = [
        hub.clone / "source" / LAB1 / "lab.ipynb",
        course / "source" / LAB1 / "lab.ipynb",
        course / "gradebook.db",
        hub.folder / "private" / "passwords.csv",
        exchange / "inbound",
        exchange / "feedback",
    ]
    for page, name, other in zip(handed_in, (first, second), (second, first), strict=True):
        for path in [*private, hub.home(other) / LAB1 / "lab.ipynb"]:
            assert path.exists()
            assert "Permission denied" in hub.shell(name, f"cat {path}", check=False).stdout
        for owner, status in [(name, 200), (other, 403), (hub.instructor, 403)]:
            assert page.request.get(f"{hub.url}/user/{owner}/lab").status == status
    search = (
        f"grep -rlsZ --include=*.ipynb logit_probability ~ {hub.folder.parent}"
        " | xargs -0 grep -lE 'BEGIN (SOLUTION|HIDDEN TESTS)'"
    )
    assert f"source/{LAB1}/lab.ipynb" in hub.shell(hub.instructor, search).stdout
    assert hub.shell(first, search, check=False).stdout == ""


def test_other_accounts_cannot_listen_to_a_kernel(school, handed_in):
    hub, (name, _) = school
    [connection] = hub.home(name).glob(".local/share/jupyter/runtime/kernel-*.json")
    assert json.loads(connection.read_bytes())["curve_publickey"]


def test_a_changed_roster_takes_effect_at_once_and_loses_nothing(school, browser, handed_in):
    hub, (first, second) = school
    joiner, passwords = hub.name("student-003"), hub.passwords()
    edited = hub.home(hub.instructor) / "nbgrader_config.py"
    edited.write_text(edited.read_text() + "# edited\n")
    said = hub.set_up([first, joiner]).stdout
    try:
        assert f"New accounts: {joiner}." in said
        assert f"with their work kept: {second}." in said
        assert passwords.items() < hub.passwords().items()
        assert len(set(hub.passwords().values())) == 4
        assert edited.read_text().endswith("# edited\n")
        assert (hub.home(second) / LAB1 / "lab.ipynb").exists()
        assert joiner in hub.shell(hub.instructor, "nbgrader db student list").stdout
        for name, password in [(second, passwords[second]), (first, passwords[second])]:
            refused = log_in(browser, hub, name, password)
            expect(refused.get_by_text("Invalid username or password")).to_be_visible()
        photograph(refused, "refused")
        page = log_in(browser, hub, joiner, hub.passwords()[joiner], then="/hub/home")
        expect(page.get_by_text("Start My Server")).to_be_visible()
    finally:
        hub.set_up([first, second])


def test_a_roster_takes_over_no_account(school):
    hub, students = school
    outsider = hub.name("outsider")
    subprocess.run(["useradd", "--no-create-home", "--no-user-group", outsider], check=True)
    try:
        before = subprocess.check_output(["getent", "shadow", outsider]), pwd.getpwnam(outsider)
        accounts = hub.accounts()
        bad = [outsider, "two words", "20270001", hub.instructor]
        done = hub.set_up([*students, hub.name("student-004"), *bad], check=False)
        after = subprocess.check_output(["getent", "shadow", outsider]), pwd.getpwnam(outsider)
    finally:
        subprocess.run(["userdel", outsider], check=True)
    assert done.returncode == 1
    assert f"{outsider} is already an account" in done.stdout
    assert all(name in done.stdout for name in bad)
    assert (after, hub.accounts()) == (before, accounts)
