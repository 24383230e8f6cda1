"""The JSON files that a course folder keeps beside its gradebook."""

import hashlib
import json
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from autograder.course.problems import Problem
from forestlab.runtime.files import write_whole

Shape = TypeVar("Shape")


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


def fingerprint(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
