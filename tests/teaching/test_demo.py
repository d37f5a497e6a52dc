"""The simulated class and the report. What each answer should earn is known before grading."""

from collections import Counter
from types import SimpleNamespace
from unittest import mock

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from support.browser import new_page
from support.course import LAB1, LAB2, weights

from linklab.teaching.demo import CLASS_SIZE
from linklab.teaching.findings import histogram
from linklab.teaching.simulate import simulate_class


@pytest.fixture(scope="module")
def demo(new_course):
    """The user's own settings name their real course, which must be left alone."""
    real, course = new_course(), new_course()
    (course.root / ".jupyter").mkdir()
    (course.root / ".jupyter" / "nbgrader_config.py").write_text(
        f"c.CourseDirectory.root = {str(real.root)!r}\n"
        f"c.CourseDirectory.db_url = 'sqlite:///{real.root}/gradebook.db'\n"
    )
    with mock.patch("webbrowser.open") as opened:
        course.linklab("demo", "scratch")
    students = simulate_class(course.root, LAB1, CLASS_SIZE, messy=True)
    course.root /= "scratch"
    report = course.root / "reports" / LAB1 / "report.html"
    page = BeautifulSoup(report.read_text(encoding="utf-8"), "html.parser")
    marked = [each for each in students if each.mishap not in ("missing", "truncated")]
    return SimpleNamespace(**locals())


def test_it_opens_the_report_and_touches_no_real_course(demo):
    demo.opened.assert_called_once_with(demo.report.as_uri())
    assert not list(demo.real.root.glob("gradebook.db*"))
    with pytest.raises(SystemExit, match="is not empty"):
        demo.real.linklab("demo", ".")


def test_every_student_gets_what_their_answers_were_written_to_earn(demo):
    sheet = demo.course.sheet(LAB1)
    scores = {student: float(row["score"]) for student, row in sheet.items() if row["score"]}
    assert scores == {each.id: sum(each.points.values()) for each in demo.marked}
    assert len(set(scores.values())) > 10


@pytest.mark.parametrize(
    ("section", "mishaps"),
    [
        ("held", ["truncated"]),
        ("late", ["late"]),
        ("missing", ["missing"]),
        ("noted", ["renamed", "stripped", "duplicated"]),
    ],
)
def test_the_report_names_who(demo, section, mishaps):
    named = [cell.text.strip() for cell in demo.page.select(f"#{section} .who")]
    assert named == [each.id for each in demo.students if each.mishap in mishaps] != []


def test_the_report_counts_every_known_mistake(demo):
    made = Counter()
    for row in demo.page.select("#mistakes .mistake:not(:has(.other))"):
        students = row.details.contents[-1].split(", ")
        assert int(row.b.text) == len(students)
        made.update(students)
    assert made == Counter({each.id: each.known_mistakes for each in demo.marked})
    counts = [int(b.text) for b in demo.page.select("#mistakes .mistake:not(:has(.other)) > b")]
    commonest = [int(b.text) for b in demo.page.select("#commonest .mistake > b")]
    assert commonest == sorted(counts, reverse=True)[:5]


def test_the_report_shows_success_by_item(demo):
    row = demo.page.select("#items tr")[1]
    earned = [
        each.points.get("logit_probability", 0) + each.points.get("probit_probability", 0)
        for each in demo.marked
    ]
    kinds = Counter({15: "full", 0: "none"}.get(points, "some") for points in earned)
    assert row.a.text == "From a score to a probability"
    assert {span["class"][0]: int(span.text) for span in row.select(".stack span")} == kinds
    assert row.select_one(".number").text == f"{sum(earned) / len(earned):.1f} / 15"


@given(st.lists(st.integers(0, 110)))
def test_the_histogram_has_each_score_in_its_tenth(scores):
    tenths = Counter(min(score // 10, 9) for score in scores)
    assert histogram(scores, 100) == [tenths[band] for band in range(10)]


@pytest.mark.browser
def test_the_report_draws_its_bars_with_no_request(demo, browser):
    page, requests = new_page(browser), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(demo.report.as_uri())
    heights = [bar.bounding_box()["height"] for bar in page.locator(".histogram div").all()]
    tenths = Counter(min(sum(each.points.values()) // 10, 9) for each in demo.marked)
    unit = max(heights) / max(tenths.values())
    assert unit > 5
    assert [round(height / unit) for height in heights] == [tenths[band] for band in range(10)]
    assert requests == [demo.report.as_uri()]


def test_a_seed_gives_one_class_of_distinct_submissions(new_course):
    def notebooks(seed):
        root = new_course(stock=True).root
        simulate_class(root, LAB2, 20, seed=seed)
        return [path.read_bytes() for path in sorted(root.glob("submitted/*/*/lab.ipynb"))]

    first = notebooks(1)
    assert len(set(first)) == 20
    assert first == notebooks(1) != notebooks(2)


def test_the_other_module_is_simulated_and_graded_with_an_empty_configuration(new_course):
    course = new_course(stock=True)
    students = simulate_class(course.root, LAB2, 8)
    course.linklab("grade", LAB2)
    sheet = course.sheet(LAB2)
    assert {student: (row["status"], float(row["score"])) for student, row in sheet.items()} == {
        each.id: ("graded", sum(each.points.values())) for each in students
    }
    assert weights(LAB2).keys() <= sheet["student-001"].keys()
    with pytest.raises(FileExistsError):
        simulate_class(course.root, LAB2, 1)
