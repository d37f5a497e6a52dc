"""nbgrader's settings for every account on the hub."""

import sys
from pathlib import Path

from linklab.grading.config import configure_student

c = get_config()  # type: ignore[name-defined]  # noqa: F821
configure_student(c)

c.CourseDirectory.course_id = "linklab"
c.Exchange.root = str(Path(sys.prefix).parent / "exchange")
# Without it, any account on the machine can listen to the kernel that Validate starts.
c.KernelManager.transport_encryption = "required"
