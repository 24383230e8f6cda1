"""A course's assignments: those of its course.toml or, without that file, one for each unit."""

from dataclasses import dataclass
from pathlib import Path

from nbgrader.coursedir import CourseDirectory

from autograder.course.plan_file import Assignment, plan_file, read_assignments
from autograder.course.problems import Problem
from forestlab.notebook.lessons import Lesson
from forestlab.notebook.outline import LESSONS, lessons_of_a_course
from forestlab.runtime import places


@dataclass(frozen=True)
class Plan:
    root: Path
    lessons: list[Lesson]  # all that have a master
    written: dict[str, Assignment]  # those of course.toml, in order
    units: dict[str, Assignment]  # each folder of masters, whole

    @property
    def taught(self) -> dict[str, Assignment]:
        return self.written or self.units

    @property
    def assignments(self) -> dict[str, Assignment]:
        """All that a command can name. A unit still can be, so that a later plan drops no marks."""
        return self.written | {n: unit for n, unit in self.units.items() if n not in self.written}

    def assignment(self, name: str) -> Assignment:
        if name not in self.assignments:
            known = ", ".join(self.assignments) or "none (is this the course's folder?)"
            raise Problem(f"No unit or assignment is called {name}. There are: {known}")
        return self.assignments[name]

    def suites_of(self, lesson: Lesson) -> dict[str, bytes]:
        """The source of the instructor's own suites for a lesson's exercises."""
        paths = {name: self.root / places.SUITES / f"{name}.py" for name in lesson.exercises}
        return {name: path.read_bytes() for name, path in paths.items() if path.exists()}

    def around(self, assignment: Assignment) -> tuple[list[Assignment], list[Assignment]]:
        """The assignments whose work this one may build on, nearest first, and those after it."""
        if assignment.name not in self.written:
            return [one for one in self.units.values() if one is not assignment], []
        order = list(self.written.values())
        place = order.index(assignment)
        return order[:place][::-1], order[place + 1 :]

    def holder(self, lesson: Lesson, assignment: Assignment) -> Assignment | None:
        """Where a student of `assignment` has worked a lesson; None if they have not."""
        before = [assignment, *self.around(assignment)[0]]
        return next((one for one in before if lesson in one.lessons), None)


def plan_of(course: CourseDirectory) -> Plan:
    root = Path(course.root)
    lessons = lessons_of_a_course(root / course.source_directory, root / places.SUITES, LESSONS)
    units = {
        unit: Assignment.of(unit, [lesson for lesson in lessons if lesson.unit == unit])
        for unit in sorted({lesson.unit for lesson in lessons})
    }
    path = plan_file(root)
    return Plan(root, lessons, read_assignments(path, lessons) if path else {}, units)
