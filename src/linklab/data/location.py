"""Where the course's files are: inside an installed wheel, or in the clone."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_BUNDLED = _PACKAGE / "bundled"

#: Holds `datasets/` and `release/`; in a clone, `source/` too.
COURSE_ROOT = _BUNDLED if _BUNDLED.is_dir() else _PACKAGE.parents[1]
DATASETS = COURSE_ROOT / "datasets"
