"""A learner's own copy of the course: lay it out, bring it up to date, reset a notebook."""

import hashlib
import itertools
import json
from dataclasses import dataclass, field
from pathlib import Path

from linklab.data.location import COURSE_ROOT

EDITION = COURSE_ROOT / "release"
#: The digest of each file as it was handed out, by which the learner's changes are known.
MANIFEST = ".linklab-edition.json"


@dataclass
class Update:
    """What `lay_out` did, as paths within the folder."""

    added: list[str] = field(default_factory=list)
    refreshed: list[str] = field(default_factory=list)
    #: Changed by the learner and left alone, though there is a newer edition.
    kept: list[str] = field(default_factory=list)


def default_folder() -> Path:
    """The copy that we are standing in, or else the usual place for one."""
    here = Path.cwd()
    for folder in (here, *here.parents):
        if (folder / MANIFEST).is_file():
            return folder
    in_clone = (COURSE_ROOT / "pyproject.toml").is_file()
    return COURSE_ROOT / "work" if in_clone else here / "linklab-course"


def folder_in_use(edition: Path = EDITION) -> Path:
    """Like `default_folder`, but modules fetched from a hub count as a copy too."""
    for folder in (Path.cwd(), Path.cwd().parent):
        if any((folder / name).is_file() for name in _files(edition)):
            return folder
    return default_folder()


def lay_out(folder: Path, edition: Path = EDITION) -> Update:
    """Copy the student edition into `folder`. No file that the learner changed is touched."""
    _refuse_originals(folder)
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder for your copy of the course.")
    handed_out, update = _read_manifest(folder), Update()
    for name in _files(edition):
        newest, target = (edition / name).read_bytes(), folder / name
        if not target.exists():
            _write(target, newest)
            update.added.append(name)
        elif (present := target.read_bytes()) != newest:
            if _digest(present) != handed_out.get(name):
                if _digest(newest) != handed_out.get(name):
                    update.kept.append(name)
                continue
            _write(target, newest)
            update.refreshed.append(name)
        handed_out[name] = _digest(newest)
    _write_manifest(folder, handed_out)
    return update


def find_notebook(typed: str, edition: Path = EDITION) -> Path:
    """The notebook that a learner means: a path from here, or a name within their copy."""
    path = Path(typed.removesuffix(".ipynb") + ".ipynb")
    names = [name for name in _files(edition) if name.endswith(".ipynb")]
    from_here = path.resolve()
    if _name_in_course(from_here) in names and from_here.parent.is_dir():
        return from_here
    matches = [name for name in names if f"/{name}".endswith(f"/{path.as_posix()}")]
    if len(matches) != 1:
        problem = "could be any of these" if matches else "is not one of the course's notebooks"
        raise ValueError("\n  ".join([f"{typed} {problem}:", *(matches or names)]))
    folder = folder_in_use(edition)
    if not folder.is_dir():
        raise ValueError(f"There is no copy of the course in {folder}. Give the notebook's path.")
    return folder / matches[0]


def reset(notebook: Path, edition: Path = EDITION) -> Path | None:
    """Put the newest edition in a notebook's place. Returns where the old one, if any, now is."""
    _refuse_originals(notebook)
    name, folder = _name_in_course(notebook), notebook.parents[1]
    newest, kept = (edition / name).read_bytes(), None
    if notebook.exists() and notebook.read_bytes() != newest:
        copies = (notebook.with_suffix(f".old-{n}.ipynb") for n in itertools.count(1))
        kept = notebook.rename(next(copy for copy in copies if not copy.exists()))
    _write(notebook, newest)
    if handed_out := _read_manifest(folder):
        _write_manifest(folder, handed_out | {name: _digest(newest)})
    return kept


def _refuse_originals(path: Path) -> None:
    """Work saved in a course's `source/` would spoil it, and in `release/` would be erased."""
    path = path.resolve()
    for place in (path, *path.parents):
        in_course = place.parent == COURSE_ROOT or (place.parent / "nbgrader_config.py").is_file()
        if in_course and place.name.lower() in ("source", "release"):
            raise ValueError(f"{place} holds the course's originals. Work in another folder.")


def _files(edition: Path) -> list[str]:
    paths = (path.relative_to(edition) for path in edition.rglob("*") if path.is_file())
    names = sorted(
        path.as_posix() for path in paths if not any(part.startswith(".") for part in path.parts)
    )
    if not names:
        raise ValueError(f"The student edition is missing from {edition}. Install linklab again.")
    return names


def _name_in_course(notebook: Path) -> str:
    return f"{notebook.parent.name}/{notebook.name}"


def _read_manifest(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / MANIFEST).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        # Without it every file that differs counts as the learner's, which loses nothing.
        return {}


def _write_manifest(folder: Path, digests: dict[str, str]) -> None:
    _write(folder / MANIFEST, json.dumps(digests, indent=1).encode())


def _write(path: Path, content: bytes) -> None:
    """Write all or nothing: half a notebook would pass for the learner's work ever after."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content)
    partial.replace(path)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
