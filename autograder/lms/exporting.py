"""`nbgrader export`: grades.csv, and beside it the files that the class's LMS imports."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from nbgrader.api import Assignment, Gradebook
from nbgrader.apps import ZipCollectApp
from nbgrader.plugins import ExportPlugin
from sqlalchemy import select

from autograder.course import Problem, reporting
from autograder.lms import moodle
from autograder.lms.people import People
from autograder.lms.plugins import archive_folder
from autograder.lms.tables import write_table
from autograder.results import Result, results

HEADER = """assignment duedate timestamp student_id last_name first_name email
    raw_score late_submission_penalty score max_score status""".split()
Table = Iterator[list[object]]
Final = dict[str, dict[str, Result]]  # by unit and student, for finished marks only


class Export(ExportPlugin):
    def export(self, gradebook: Gradebook) -> None:
        with reporting(self.log):
            self._export(gradebook)

    def _export(self, gradebook: Gradebook) -> None:
        course = self.parent.coursedir
        query = select(Assignment.name, Assignment.duedate).order_by(Assignment.name)
        due = {unit: time for unit, time in gradebook.db.execute(query)}
        gradebook.db.commit()
        people = People(course)
        units = _chosen("unit", self.assignment, list(due))
        students = set(_chosen("student", self.student, list(people.by_id)))
        to, final = Path(self.to or "grades.csv"), Final()
        rows: list[list[object]] = [[*HEADER]]
        for unit in units:
            own = [one for one in results(course, self.config, unit) if one.student.id in students]
            rows += [[unit, due[unit], *_row(one)] for one in own]
            if marked := {one.student.id: one for one in own if one.status == "marked"}:
                final[unit] = marked
            counts = Counter(one.status for one in own)
            self.log.info("%s: %s", unit, ", ".join(f"{n} {what}" for what, n in counts.items()))
        write_table(to, rows)
        self.log.info("Wrote %s", to)
        for name, table in self._uploads(people, units, final):
            write_table(path := to.with_name(f"{to.stem}-{name}.csv"), table)
            self.log.info("Wrote %s, with finished marks only", path)

    def _uploads(
        self, people: People, units: list[str], final: Final
    ) -> Iterator[tuple[str, Table]]:
        marked = {student for unit in final.values() for student in unit}
        if any("canvas" in person for person in people.by_id.values()):
            self._left_out("Canvas ID", {s for s in marked if "canvas" not in people.by_id[s]})
            yield "canvas", _canvas(people, final)
        if any(person.get("source") == "moodle" for person in people.by_id.values()):
            self._left_out("email", {s for s in marked if "email" not in people.by_id[s]})
            yield "moodle", _moodle_gradebook(people, final)
        collecting = ZipCollectApp(config=self.config)
        for unit in units:
            archive = archive_folder(collecting, people.course, unit)
            if listed := moodle.participants(archive, people):
                own = final.get(unit, {})
                self._left_out("worksheet row", set(own) - {p.student for p in listed.values()})
                yield f"moodle-{unit}", _moodle_worksheet(listed, own)

    def _left_out(self, lacking: str, students: set[str]) -> None:
        if students:
            self.log.warning(
                "No %s, so not in the upload: %s", lacking, ", ".join(sorted(students))
            )


def _chosen(kind: str, asked: list[object], known: list[str]) -> list[str]:
    if unknown := set(map(str, asked)) - set(known):
        raise Problem(f"The gradebook has no {kind} called {', '.join(sorted(unknown))}.")
    if not known:
        raise Problem(f"The gradebook has no {kind}s, so there is nothing to export.")
    return [*map(str, asked)] or known


def _row(one: Result) -> list[object]:
    who = one.student
    marks = [one.raw_score, one.penalty, one.score] if one.status == "marked" else [None] * 3
    person = [who.id, who.last_name, who.first_name, who.email]
    return [one.timestamp, *person, *marks, one.max_score, one.status]


def _scores(student: str, final: Final) -> list[float | None]:
    return [unit[student].score if student in unit else None for unit in final.values()]


def _canvas(people: People, final: Final) -> Table:
    yield ["Student", "ID", "Section", *final]
    yield ["Points Possible", "", "", *(next(iter(u.values())).max_score for u in final.values())]
    for student, person in people.by_id.items():
        if "canvas" in person and any(student in unit for unit in final.values()):
            name = ", ".join(filter(None, [person.get("last"), person.get("first")]))
            yield [name, person["canvas"], "", *_scores(student, final)]


def _moodle_gradebook(people: People, final: Final) -> Table:
    yield ["Email address", *final]
    for student, person in people.by_id.items():
        if "email" in person and any(student in unit for unit in final.values()):
            yield [person["email"], *_scores(student, final)]


def _moodle_worksheet(listed: dict[str, moodle.Participant], marked: dict[str, Result]) -> Table:
    """Scaled to the assignment's maximum in Moodle, which refuses a grade above it."""
    yield ["Identifier", "Full name", "Grade", "Maximum Grade", "Last modified (grade)"]
    for number, participant in listed.items():
        if one := marked.get(participant.student or ""):
            most = participant.most or one.max_score
            grade = one.score and one.score * most / one.max_score
            yield [f"Participant {number}", one.name, grade, most, participant.graded]
