"""The answers that a person marks, as graded, each under a name that does not tell whose it is."""

import hmac
import logging
from dataclasses import dataclass
from functools import cached_property

from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from autograder.course.folder import autograded
from autograder.course.master import Master, masters_of
from autograder.gradebook.records import read_marked
from autograder.judge.proving import private_seed
from autograder.marking.marked_notebook import cells_to_mark, shown_in
from autograder.results.marksheet import Line
from autograder.results.standing import Result, results
from forestlab.notebook.cells import Cell


@dataclass(eq=False)
class Answer:
    token: str
    result: Result
    line: Line
    master: Master
    course: CourseDirectory

    @property
    def place(self) -> tuple[str, str]:
        return self.line.item.notebook, self.line.item.name

    @property
    def is_graded(self) -> bool:
        """Whether the marked notebook shows the student's present work."""
        record = self.result.record.notebooks.get(self.master.name)
        return self.result.status != "not graded" and bool(record and record.status == "graded")

    @cached_property
    def shown(self) -> tuple[str, list[Cell]]:
        """The answer's digest, and the cells that hold it."""
        unit, name = self.master.materials.assignment.name, self.line.item.name
        cells = read_marked(autograded(self.course, self.result.student.id, unit), self.master.name)
        return shown_in(cells, self.master).get(name, ("", 0))[0], cells_to_mark(cells, name)


def answers_in(
    course: CourseDirectory, config: Config, unit: str
) -> tuple[list[Result], list[Answer]]:
    """Everyone's results, and everyone's answer to each question that a person marks."""
    masters = {master.name: master for master in masters_of(course, config, unit)}
    everyone, seed = (
        results(course, config, unit),
        private_seed(course, logging.getLogger(__name__)),
    )

    def token(*names: str) -> str:
        return hmac.new(seed, repr(names).encode(), "sha256").hexdigest()[:16]

    return everyone, [
        Answer(
            token(unit, one.student.id, item.notebook, item.name),
            one,
            line,
            masters[item.notebook],
            course,
        )
        for one in everyone
        for line in one.lines
        if (item := line.item).scheme is not None
    ]
