"""A system without Landlock refuses to grade, until one setting accepts the risk."""

from support.cases import Case, GradedClass, mixed
from support.course import LAB1, Course, answered

NO_LANDLOCK = "import landlockpy\nlandlockpy.supported = lambda: False\n"


def test_it_refuses_and_names_the_setting(tmp_path):
    course = Course(tmp_path, settings=NO_LANDLOCK)
    course.drop("ann", answered())
    done = course.run("nbgrader", "autograde", LAB1, check=False)
    assert done.returncode == 1
    assert "c.Linklab.allow_unconfined = True" in done.stdout
    assert not (course.root / "autograded").exists()


def test_with_the_setting_ordinary_kernels_give_the_same_marks(tmp_path):
    course = Course(tmp_path, settings=f"{NO_LANDLOCK}c.Linklab.allow_unconfined = True")
    case = Case({"copy.ipynb": mixed()}, "repaired", feedback="The sign of z is reversed")
    GradedClass(course, {"ann": case}).check("ann")
