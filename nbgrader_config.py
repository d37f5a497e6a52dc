"""This course's nbgrader configuration. docs/grading.md explains the settings."""

from pathlib import Path

try:
    from linklab.grading.config import configure_course
except ImportError as error:
    # nbgrader would log this and go on without the file, giving every student 0.
    raise SystemExit(f"Activate the course's environment first: {error}") from error

c = get_config()  # noqa: F821
configure_course(c, Path(__file__).absolute().parent)

c.CourseDirectory.course_id = "linklab"

# c.Linklab.cell_seconds = 8
# c.Linklab.memory_mb = 1024
# c.Linklab.late_copy = "better"
