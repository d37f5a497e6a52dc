"""Read what a student handed in, trusting none of it."""

import fnmatch
import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

MAX_NOTEBOOK_BYTES = 50_000_000
MAX_CELLS = 1000
MAX_SOURCE_CHARACTERS = 1_000_000
MAX_FILES = 500
MAX_FOLDER_BYTES = 100_000_000


class Held(Exception):
    """A person must look at this submission. The text says why."""


@dataclass(frozen=True, eq=False)
class Cell:
    """What is taken from a submitted cell. Its outputs and other metadata are never read."""

    kind: str
    source: str
    id: str = ""
    grade_id: str = ""
    #: nbgrader's metadata, as submitted.
    claims: Mapping[str, Any] = field(default_factory=dict)
    attachments: Mapping[str, Any] = field(default_factory=dict)


def list_files(folder: Path, ignore: Sequence[str]) -> dict[str, Path]:
    """A folder's regular files by relative name. A link could point at the key, so is left out."""
    files: dict[str, Path] = {}
    entries = size = 0
    pending = [] if folder.is_symlink() else [folder]
    while pending:
        with os.scandir(pending.pop()) as listing:
            for entry in listing:
                entries += 1
                if entries > MAX_FILES:
                    raise Held(f"It holds more than {MAX_FILES} files and folders.")
                if any(fnmatch.fnmatch(entry.name, pattern) for pattern in ignore):
                    continue
                path = Path(entry.path)
                if entry.is_dir(follow_symlinks=False):
                    pending.append(path)
                elif entry.is_file(follow_symlinks=False):
                    files[path.relative_to(folder).as_posix()] = path
                    size += entry.stat().st_size
    if size > MAX_FOLDER_BYTES:
        raise Held(f"It is larger than {MAX_FOLDER_BYTES // 10**6} MB.")
    return dict(sorted(files.items()))


def content_hash(folder: Path, ignore: Sequence[str]) -> str:
    digest = hashlib.sha256()
    try:
        for name, path in list_files(folder, ignore).items():
            with path.open("rb") as file:
                digest.update(os.fsencode(name) + hashlib.file_digest(file, "sha256").digest())
    except (Held, OSError) as fault:
        digest.update(ascii(fault).encode())
    return digest.hexdigest()


def read_cells(path: Path, name: str) -> list[Cell]:
    if path.stat().st_size > MAX_NOTEBOOK_BYTES:
        raise Held(f"{name} is larger than {MAX_NOTEBOOK_BYTES // 10**6} MB. Clear its outputs.")
    try:
        text = path.read_text(encoding="utf-8-sig").strip()
        notebook = json.loads(text)
    except UnicodeDecodeError:
        raise Held(f"{name} is not UTF-8 text. Ask for it as Jupyter saves it.") from None
    except (ValueError, RecursionError):
        raise Held(f"{name} {_why_not_json(text)}. Ask for the notebook again.") from None
    cells = _mapping(notebook).get("cells")
    if not isinstance(cells, list):
        raise Held(f"{name} is not a notebook: it has no cells.")
    if len(cells) > MAX_CELLS:
        raise Held(f"{name} has more than {MAX_CELLS:,} cells.")
    read = [_cell(_mapping(cell)) for cell in cells]
    if sum(len(cell.source) for cell in read) > MAX_SOURCE_CHARACTERS:
        raise Held(f"{name} has more than {MAX_SOURCE_CHARACTERS:,} characters of code and text.")
    return read


def _why_not_json(text: str) -> str:
    if not text:
        return "is empty"
    if text.startswith("<"):
        return "is an HTML page, not a notebook"
    return "is truncated or damaged" if text.startswith("{") else "is not a notebook"


def _cell(raw: Mapping[str, Any]) -> Cell:
    claims = _mapping(_mapping(raw.get("metadata")).get("nbgrader"))
    source = raw.get("source")
    text = "".join(map(_text, source)) if isinstance(source, list) else _text(source)
    return Cell(
        kind=raw["cell_type"] if raw.get("cell_type") in ("markdown", "raw") else "code",
        source=text.replace("\r\n", "\n").replace("\r", "\n"),
        id=_text(raw.get("id")),
        grade_id=_text(claims.get("grade_id")),
        claims=claims,
        attachments=_mapping(raw.get("attachments")),
    )


def _mapping(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}


def _text(value: object) -> str:
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""
