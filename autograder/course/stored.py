"""The files that a course folder keeps beside its gradebook: our JSON, and people's text."""

import hashlib
import json
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from charset_normalizer import from_bytes

from autograder.course.problems import Problem
from forestlab.runtime.files import write_whole

Shape = TypeVar("Shape")
ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # as Excel, Notepad and the LMSs save text


class Damaged(Problem):
    pass


def read_json(path: Path, shape: type[Shape], way_out: str = "") -> Shape:
    """Read a JSON file as `shape`, or raise Damaged. A missing file reads as an empty one."""
    try:
        return msgspec.convert(json.loads(path.read_bytes()) if path.exists() else {}, shape)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise Damaged(
            f"{path} is damaged ({error}). Put it back from a backup, or {way_out}."
        ) from None


def write_json(path: Path, content: Any) -> None:
    """Write a JSON file all at once, so that an interrupted run leaves the old or the new one."""
    write_whole(path, json.dumps(content, default=vars).encode())


def text_in(path: Path) -> str | None:
    """A text file's content; None if its encoding is not clear."""
    best = from_bytes(path.read_bytes(), cp_isolation=ENCODINGS).best()
    return None if best is None else str(best)


def fingerprint(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
