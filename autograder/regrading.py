"""Bring marks and feedback up to date after the master has changed: all of it, or none."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from autograder import releasing
from autograder.feedback import write_feedback
from autograder.grading.converter import Autograde, UnitGrading
from autograder.grading.proving import prove_for_release
from autograder.grading.records import RECORD
from autograder.results import Result, results


def regrade(course: CourseDirectory, config: Config, unit: str) -> list[tuple[Result, float]]:
    """The students whose score moved, each with their old score."""
    releasing.require_unit(course, unit)
    autograded = Path(course.root, course.autograded_directory)
    with tempfile.TemporaryDirectory(prefix=".regrade-", dir=course.root) as scratch:
        for record in autograded.glob(f"*/{unit}/{RECORD}"):
            _put(record, Path(scratch, record.relative_to(autograded)), shutil.copy)
        with releasing.staged_gradebook(course) as staged:
            before = {one.student.id: one.score for one in results(staged, config, unit)}
            staged.autograded_directory = scratch
            with releasing.generated(staged, config, unit) as notebooks:
                grading = UnitGrading(Autograde(staged, config=config), unit)
                prove_for_release(grading.masters, course, config)
                grading.run()
                releasing.publish(course, unit, notebooks)
        for path in [path for path in Path(scratch).rglob("*") if path.is_file()]:
            _put(path, autograded / path.relative_to(scratch), shutil.move)
    after = results(course, config, unit)
    write_feedback(course, config, unit, after)
    scores = [(one, before.get(one.student.id, 0)) for one in after]
    return [(one, old) for one, old in scores if one.score != old]


def _put(source: Path, target: Path, how: Callable[[Path, Path], object]) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    how(source, target)
