"""Keep every copy that a student hands in, so that a newer one never destroys an older."""

import contextlib
import shutil
from datetime import datetime
from pathlib import Path

from linklab.grading.folders import Folders
from linklab.grading.submitted import Held, content_hash, list_files
from linklab.grading.times import submission_time


def keep_copy(folders: Folders, student: str, source: Path) -> Path:
    """File `source` among the student's copies, unless it is there already."""
    ignore = folders.coursedir.ignore
    target = folders.copies(student) / content_hash(source, ignore)[:16]
    if not target.exists():
        _copy_aside(source, target, ignore).rename(target)
    return target


def hand_in(folders: Folders, student: str, source: Path) -> bool:
    """Make `source` the student's submission, keeping the one that it replaces.

    Returns whether anything changed. Raises `Held` if `source` is past the limits.
    """
    ignore, current = folders.coursedir.ignore, folders.submitted(student)
    if current.exists() and content_hash(current, ignore) == content_hash(source, ignore):
        return False
    partial = _copy_aside(source, current, ignore)
    if current.exists():
        kept = folders.copies(student) / content_hash(current, ignore)[:16]
        kept.parent.mkdir(parents=True, exist_ok=True)
        shutil.rmtree(kept, ignore_errors=True)
        current.rename(kept)
    partial.rename(current)
    return True


def last_on_time(folders: Folders, student: str, due: datetime) -> Path | None:
    on_time = []
    for folder in folders.copies(student).glob("[!.]*"):
        with contextlib.suppress(Held):
            if (moment := submission_time(folder)) and moment <= due:
                on_time.append((moment, folder.stat().st_mtime, folder))
    return max(on_time)[-1] if on_time else None


def _copy_aside(source: Path, target: Path, ignore: list[str]) -> Path:
    files = list_files(source, ignore)
    partial = target.with_name(f".{target.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(parents=True)
    for name, path in files.items():
        (partial / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, partial / name, follow_symlinks=False)
    return partial
