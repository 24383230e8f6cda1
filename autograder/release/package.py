"""The learner's package as an assignment's students get it, with the plan's outline."""

import json
import shutil
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from autograder.course.master import Materials
from autograder.course.plan_file import master_cells
from autograder.release.supplying import needed_by
from forestlab.checks import recorded
from forestlab.notebook import outline
from forestlab.notebook.cells import without_markers
from forestlab.notebook.lessons import Lesson, with_their_bases
from forestlab.runtime import places
from forestlab.runtime.files import write_whole
from forestlab.work.unzipped import MADE


class Package:
    """It knows the assignment's lessons and those that they start with, and no later one."""

    def __init__(self, materials: Materials) -> None:
        self.materials, self.assignment, self.plan = materials, materials.assignment, materials.plan
        own = self.assignment.lessons
        self.lessons = with_their_bases(
            one for lesson in own for one in [*lesson.earlier(), lesson]
        )
        self.others = materials.elsewhere(self.lessons)  # from earlier assignments
        self.records: dict[str, Any] = {}  # of the instructor's own suites
        self._originals: dict[str, bytes] = {}

    def keep(self, unit: str, folder: Path) -> None:
        """Keep what is handed out, to copy from and to tell a student's cells from ours."""
        paths = folder.rglob("*" if unit == self.assignment.name else "*.ipynb")
        for path in filter(Path.is_file, paths):
            self._originals[f"{unit}/{path.relative_to(folder).as_posix()}"] = path.read_bytes()

    @cached_property
    def supplied(self) -> dict[str, str]:
        """The source of the pieces that students need from lessons which they have not worked."""
        spare = {
            piece: without_markers(source)
            for lesson in self.lessons
            if not self.plan.holder(lesson, self.assignment)
            for piece, source in self.materials.source_of(lesson).items()
        }
        return {p: spare[p] for p in needed_by([*self.materials.masters, *self.others], spare)}

    def giving_away(self) -> list[str]:
        """Tell the instructor which answers students can read among the supplied pieces."""
        lines = []
        for lesson in self.lessons:
            cells = master_cells(lesson) if self.supplied else []
            answers = [cell.id for cell in cells if cell.role == "answer"]
            if given := [name for name in answers if name in self.supplied]:
                later = self.plan.around(self.assignment)[1]
                marking = ", ".join(one.name for one in later if lesson in one.lessons)
                stake = f"  <- still to be marked, in {marking}" * bool(marking)
                lines.append(f"  {lesson.name}: {', '.join(given)}{stake}")
        heading = f"{self.assignment.name} gives away these answers, since its lessons need them:"
        return [heading, *lines] if lines else []

    def _outline(self) -> list[Lesson]:
        placed: dict[Lesson, Lesson] = {}
        for lesson in self.lessons:
            if holder := self.plan.holder(lesson, self.assignment):
                own = replace(lesson, unit=holder.name)
            elif sources := {p: self.supplied[p] for p in lesson.pieces if p in self.supplied}:
                own = replace(lesson.left_out(sources), supplied=sources)
            else:
                continue
            placed[lesson] = replace(
                own,
                builds_on=tuple(placed[one] for one in lesson.builds_on if one in placed),
                borrows=tuple(placed[one] for one in lesson.borrows if one in placed),
            )
        return list(placed.values())

    def write(self, folder: Path) -> None:
        package = folder / places.PACKAGE.name
        ignored = shutil.ignore_patterns("__pycache__", ".ipynb_checkpoints")
        shutil.copytree(places.PACKAGE, package, ignore=ignored, dirs_exist_ok=True)
        write_whole(
            package / outline.FILE, outline.as_json(self.assignment.name, self._outline()).encode()
        )
        write_whole(package / MADE, datetime.now(UTC).isoformat().encode())
        write_whole(package / recorded.FILE, json.dumps(self.records).encode())
        for name, content in self._originals.items():
            write_whole(package / places.ORIGINALS / name, content)
