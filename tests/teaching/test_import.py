"""Zips from Canvas and Moodle, through `linklab import`, `linklab grade` and the exports."""

import json
import zipfile
from pathlib import PurePosixPath
from types import SimpleNamespace

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from support.course import LAB1, answered

from linklab.teaching import unpack
from linklab.teaching.download import parse_name

FORMULA = "=1+2<script>"
CANVAS = f"""\
Student,ID,SIS User ID,SIS Login ID,Section
    Points Possible,,,,
"One, Student",101,,s1,A
"Two, Student",102,,s2,A
"Three, Student",103,,s3,A
"{FORMULA}, Student",104,,s4,A
"Five, Student",105,,s5,A
"Six, Student",106,,s6,A
"""
MOODLE = """\
First name,Last name,Email address
Student,Twó-O'Two,s2@example.edu
Student,Same,s3@example.edu
Student,Same,s4@example.edu
Student,One,s1@example.edu
"""
FULL = json.dumps(answered())
WITHOUT_15 = json.dumps(answered(leave=["probability"]))


def take_in(course, files):
    with zipfile.ZipFile(course.root / "download.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return course.linklab("import", LAB1, "download.zip")


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in paths}


def handed_in(course, student):
    return files_in(course.root / "submitted" / student / LAB1)


@pytest.fixture(scope="module")
def canvas(new_course):
    course = new_course()
    course.roster(CANVAS)
    course.linklab("due", LAB1, "2027-03-01 17:00 UTC")
    first = {
        "onestudent_101_9001_lab-1.ipynb": FULL,
        "twostudent_102_9002_lab.ipynb": FULL,
        "threestudent_103_9003_lab.ipynb": WITHOUT_15,
        "fivestudent_105_text.html": "<p>It would not upload.</p>",
        "onestudent_999_9004_lab.ipynb": FULL,
        "notes.txt": "",
    }
    second = {
        "twostudent_LATE_102_9005_lab-1.ipynb": WITHOUT_15,
        "threestudent_LATE_103_9006_lab (2).ipynb": FULL,
        "sixstudent_LATE_106_9007_lab.ipynb": WITHOUT_15,
    }
    said = take_in(course, first)
    take_in(course, second)
    course.linklab("grade", LAB1)
    return SimpleNamespace(course=course, said=said, zips=(first, second), sheet=course.sheet(LAB1))


def test_what_matched_nobody_is_listed(canvas):
    assert "New submissions: 4." in canvas.said
    assert "onestudent_999_9004_lab.ipynb: Nobody in the gradebook" in canvas.said
    assert "notes.txt: It is not named as" in canvas.said


def test_a_late_copy_counts_only_if_it_is_better(canvas):
    assert "the one on time counts" in canvas.sheet["s2"]["notes"]
    assert "the late one counts" in canvas.sheet["s3"]["notes"]
    page = (canvas.course.root / "reports" / LAB1 / "report.html").read_text(encoding="utf-8")
    late = BeautifulSoup(page, "html.parser").select("#late .who")
    assert [cell.text.split()[0] for cell in late] == ["s3", "s6"]


def test_canvas_export_leaves_held_and_missing_blank_and_names_as_text(canvas):
    assert canvas.course.table(LAB1, "canvas.csv") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", LAB1],
        ["Points Possible", "", "", "", "", "100.0"],
        ["One, Student", "101", "", "s1", "", "100.0"],
        ["Two, Student", "102", "", "s2", "", "100.0"],
        ["Three, Student", "103", "", "s3", "", "100.0"],
        [f"'{FORMULA}, Student", "104", "", "s4", "", ""],
        ["Five, Student", "105", "", "s5", "", ""],
        ["Six, Student", "106", "", "s6", "", "85.0"],
    ]


def test_plain_export_has_a_status_and_points_for_each_item(canvas):
    columns = ("score", "probability", "odds_ratio")
    for student, status in (("s4", "missing"), ("s5", "held")):
        assert [canvas.sheet[student][name] for name in ("status", *columns)] == [
            status,
            "",
            "",
            "",
        ]
    assert canvas.sheet["s6"]["status"] == "graded"
    assert [float(canvas.sheet["s6"][name]) for name in columns] == [85, 0, 10]


def test_a_name_stays_text_in_the_other_exports_and_the_report(canvas):
    assert canvas.sheet["s4"]["last_name"] == f"'{FORMULA}"
    moodle = canvas.course.table(LAB1, "moodle.csv")
    assert (moodle[0][0], moodle[4]) == ("Username", ["s4", "Student", f"'{FORMULA}", ""])
    page = (canvas.course.root / "reports" / LAB1 / "report.html").read_text(encoding="utf-8")
    assert "<script" not in page
    assert FORMULA in BeautifulSoup(page, "html.parser").select_one("#missing").text


def test_importing_again_changes_nothing_even_where_a_copy_was_mended(canvas):
    canvas.course.drop("s5", answered())
    before = files_in(canvas.course.root / "submitted")
    for files in reversed(canvas.zips):
        assert "Imported before" in take_in(canvas.course, files)
    assert files_in(canvas.course.root / "submitted") == before


def test_a_copy_on_time_imported_after_a_late_one_is_kept_beside_it(course):
    course.roster(CANVAS)
    late = {"onestudent_LATE_101_2_lab.ipynb": "late"}
    with pytest.raises(SystemExit, match="linklab due"):
        take_in(course, late)
    course.linklab("due", LAB1, "2027-03-01 17:00 UTC")
    take_in(course, late)
    take_in(course, {"onestudent_101_1_lab.ipynb": "early"})
    assert handed_in(course, "s1")["lab.ipynb"] == "late"
    copies = map(files_in, (course.root / "submitted" / ".copies" / "s1" / LAB1).iterdir())
    assert {"lab.ipynb": "early", "timestamp.txt": "2027-03-01 17:00:00 UTC"} in copies


def test_moodle_matches_by_name_and_namesakes_by_the_worksheet(course):
    course.roster(MOODLE)
    files = {
        "Student One_11_assignsubmission_file_/work/lab.ipynb": "one",
        "Student One_11_assignsubmission_file_/timestamp.txt": "2000-01-01",
        "Lab 1/Student Two\u0301-OTwo_12_assignsubmission_file_lab.ipynb": "two",
        "Student Same_13_assignsubmission_file/lab.ipynb": "three",
        "__MACOSX/Student One_11_assignsubmission_file_/._lab.ipynb": "",
    }
    said = take_in(course, files)
    assert "It could belong to s3 or s4." in said
    assert handed_in(course, "s1") == {
        "work/lab.ipynb": "one",
        "uploaded-timestamp.txt": "2000-01-01",
    }
    assert handed_in(course, "s2") == {"lab.ipynb": "two"}
    assert handed_in(course, "s3") == handed_in(course, "s4") == {}

    course.roster("Identifier,Full name,Email address\nParticipant 13,Student Same,s3@example.edu")
    said = take_in(course, files | {"Student One_14_assignsubmission_file/lab.ipynb": "other"})
    assert handed_in(course, "s3") == {"lab.ipynb": "three"}
    assert "More than one student in the zip could be s1." in said
    assert "lab.ipynb" not in handed_in(course, "s1")


def test_a_zip_writes_nothing_outside_its_folder(course):
    course.roster(MOODLE)
    folder = "Student One_11_assignsubmission_file"
    names = [f"{folder}/../../stray", f"{folder}\\..\\stray", f"{folder}_../stray"]
    link = zipfile.ZipInfo(f"{folder}/link")
    link.external_attr = 0o120777 << 16
    said = take_in(course, dict.fromkeys([*names, f"{course.root}/stray", link], "source"))
    assert said.count("leads outside its folder") == 4
    assert not list(course.root.parent.rglob("stray"))
    assert handed_in(course, "s1") == {"link": "source"}


@given(st.lists(st.sampled_from(["..", ".", "/", "\\", "a", "C:", "_"]), max_size=8), st.booleans())
def test_no_name_gives_a_path_that_leaves_the_folder(pieces, is_moodle):
    start = "A B_1_assignsubmission_file" if is_moodle else "ba_1_2_"
    try:
        path = PurePosixPath(parse_name(start + "".join(pieces))[1])
    except ValueError:
        return
    assert not path.is_absolute() and ".." not in path.parts


def test_one_damaged_file_costs_only_that_student(course):
    course.roster(CANVAS)
    path = course.root / "download.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("onestudent_101_1_lab.ipynb", "first answer")
        archive.writestr("twostudent_102_2_lab.ipynb", "second answer")
    path.write_bytes(path.read_bytes().replace(b"first", b"worst"))
    assert "onestudent_101_1_lab.ipynb: Bad CRC" in course.linklab("import", LAB1, path)
    assert (handed_in(course, "s1"), handed_in(course, "s2")) == (
        {},
        {"lab.ipynb": "second answer"},
    )


def test_refusals_import_nothing(course, monkeypatch):
    name = "onestudent_101_1_lab.ipynb"
    with pytest.raises(SystemExit, match="linklab roster"):
        take_in(course, {name: ""})
    course.roster(CANVAS)
    with pytest.raises(SystemExit, match="not a zip file"):
        course.linklab("import", LAB1, "roster.csv")
    with pytest.raises(SystemExit, match="is named as Canvas or Moodle"):
        take_in(course, {"lab.ipynb": ""})
    with pytest.raises(SystemExit, match="20,000 files"):
        take_in(course, {f"{name}{number}": "" for number in range(20_001)})
    monkeypatch.setattr(unpack, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(SystemExit, match="past the limit"):
        take_in(course, {name: "0" * 1001})
    assert not (course.root / "submitted").exists()
