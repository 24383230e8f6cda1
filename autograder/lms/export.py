"""`nbgrader export`: grades.csv, and beside it the files that the class's LMS imports."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from nbgrader.apps import ZipCollectApp
from nbgrader.plugins import ExportPlugin

from autograder.course.plan import plan_of
from autograder.course.problems import Problem, printable
from autograder.gradebook.entries import deadlines
from autograder.lms.canvas_columns import Columns
from autograder.lms.collector import archive_folder
from autograder.lms.people import People
from autograder.lms.tables import write_table
from autograder.lms.worksheets import Worksheets
from autograder.results.standing import Result, held_back, results

HEADER = """assignment duedate timestamp student_id last_name first_name email
    raw_score late_submission_penalty score max_score status""".split()
Table = Iterator[list[object]]
Final = dict[str, dict[str, Result]]  # by unit and student, for finished marks only


class Export(ExportPlugin):
    def export(self, gradebook: object) -> None:
        course = self.parent.coursedir
        due, self.people = deadlines(course), People(course)
        plan = plan_of(course)
        if gone := sorted(due.keys() - plan.assignments.keys()):
            cause = "Left out, with no master to mark by until an assignment has this name again"
            self.log.warning("%s: %s", cause, ", ".join(gone))
        chosen = _chosen("unit", self.assignment, [unit for unit in due if unit not in gone])
        students = set(_chosen("student", self.student, list(self.people.by_id)))
        to, final = Path(self.to or "grades.csv"), Final()
        rows: list[list[object]] = [[*HEADER]]
        for unit in chosen:
            own = [one for one in results(course, self.config, unit) if one.student.id in students]
            is_unused = all(one.status == "absent" and not one.why for one in own)
            if is_unused and unit not in [*plan.taught, *self.assignment]:
                continue
            rows += [[unit, due[unit], *_row(one)] for one in own]
            if marked := {one.student.id: one for one in own if one.status == "marked"}:
                final[unit] = marked
            self._summarise(unit, own)
        collecting = ZipCollectApp(config=self.config)
        sheets = {u: Worksheets(archive_folder(collecting, course, u), self.people) for u in chosen}
        uploads = {name: list(table) for name, table in self._uploads(final, sheets)}
        write_table(to, rows)
        self.log.info("Wrote %s", to)
        for name in {
            f"moodle-{unit}" for unit in chosen
        } - uploads.keys():  # from an earlier export
            to.with_name(f"{to.stem}-{name}.csv").unlink(missing_ok=True)
        for name, table in uploads.items():
            write_table(path := to.with_name(f"{to.stem}-{name}.csv"), table)
            self.log.info("Wrote %s, with finished marks only", path)

    def _summarise(self, unit: str, own: list[Result]) -> None:
        counts = Counter(one.status for one in own)
        self.log.info("%s: %s", unit, ", ".join(f"{n} {what}" for what, n in counts.items()))
        if names := held_back(own):
            self.log.warning("%s", names)
        marked = [one for one in own if one.status == "marked"]
        for doubt in sorted({one.lateness.doubt for one in marked} - {""}):
            self._name(
                f"For these, {doubt}", [one for one in marked if one.lateness.doubt == doubt]
            )
        free = [one for one in marked if one.lateness.seconds and one.score and not one.penalty]
        self._name("Late, with no policy that takes anything off", free)

    def _name(self, what: str, some: list[Result]) -> None:
        if some:
            names = sorted({printable(one.student.id) for one in some})
            self.log.warning("%s: %s", what, ", ".join(names))

    def _uploads(self, final: Final, sheets: dict[str, Worksheets]) -> Iterator[tuple[str, Table]]:
        everyone = self.people.by_id.values()
        if any("canvas" in person for person in everyone):
            yield "canvas", self._canvas(final)
        if any(person.get("source") == "moodle" for person in everyone):
            yield "moodle", self._moodle_gradebook(final, sheets)
        for unit, sheet in sheets.items():
            if sheet.participants:
                yield f"moodle-{unit}", self._moodle_worksheet(sheet, final.get(unit, {}))

    def _with(self, kind: str, label: str, final: Final) -> list[str]:
        """The students who have a finished mark, and this kind of identifier."""
        marked = {student: one for unit in final.values() for student, one in unit.items()}
        lacking = [one for student, one in marked.items() if kind not in self.people.by_id[student]]
        self._name(f"No {label}, so not in the upload", lacking)
        return [s for s, person in self.people.by_id.items() if s in marked and kind in person]

    def _canvas(self, final: Final) -> Table:
        """Yield the rows of Canvas's upload, with scores scaled to each assignment's points.

        Canvas takes a score as raw points, and finds a column by the id in its heading.
        """
        columns = Columns.read(self.parent.coursedir)
        targets: dict[str, tuple[str, float]] = {}  # by unit: a heading, and its points
        for unit, marked in final.items():
            most, found = next(iter(marked.values())).max_score, columns.of(unit)
            choose = f'`autograder column {unit} "its title"`'
            if len(found) == 1 and all(found[0] != heading for heading, _ in targets.values()):
                targets[unit] = found[0], columns.points[found[0]] or most
                self.log.info("%s goes to %s in Canvas, out of %g", unit, *targets[unit])
            elif found or unit in columns.chosen:
                among = ", ".join(found) or "none is left"
                self.log.warning(
                    "%s is not in Canvas's file. Choose with %s: %s", unit, choose, among
                )
            else:
                targets[unit] = unit, most
                self.log.warning(
                    "No Canvas assignment is known for %s, so it is a new one, out of %g. If there "
                    "is one, run `autograder roster` on a new export and, if need be, %s.",
                    *(unit, most, choose),
                )
        yield ["Student", "ID", "Section", *(heading for heading, _ in targets.values())]
        yield ["Points Possible", "", "", *(most for _, most in targets.values())]
        for student in self._with("canvas", "Canvas ID", {unit: final[unit] for unit in targets}):
            person = self.people.by_id[student]
            name = ", ".join(filter(None, [person.get("last"), person.get("first")]))
            scores = [_scaled(final[u].get(student), most) for u, (_, most) in targets.items()]
            yield [name, person["canvas"], "", *scores]

    def _moodle_gradebook(self, final: Final, sheets: dict[str, Worksheets]) -> Table:
        yield ["Email address", *final]
        for student in self._with("email", "email", final):
            scores = [_for_moodle(final[unit].get(student), sheets[unit].most) for unit in final]
            yield [self.people.by_id[student]["email"], *scores]

    def _moodle_worksheet(self, sheet: Worksheets, marked: dict[str, Result]) -> Table:
        """Yield the rows of the grading worksheet to upload to Moodle, dated now.

        Moodle skips a row whose grade it has changed since the time in the last column.
        """
        listed = {participant.student for participant in sheet.participants.values()}
        lacking = [one for student, one in marked.items() if student not in listed]
        self._name("No worksheet row, so not in the upload", lacking)
        above = [one for one in marked.values() if one.score > one.max_score]
        self._name("Cut to the maximum, since Moodle takes no grade above it", above)
        now = f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC"
        yield ["Identifier", "Full name", "Grade", "Maximum Grade", "Last modified (grade)"]
        for number, participant in sheet.participants.items():
            if one := marked.get(participant.student or ""):
                most = sheet.most or one.max_score
                yield [f"Participant {number}", one.name, _for_moodle(one, most), most, now]


def _chosen(kind: str, asked: list[object], known: list[str]) -> list[str]:
    if unknown := ", ".join(sorted(set(map(str, asked)) - set(known))):
        raise Problem(
            f"The gradebook has no {kind} called {unknown}. It has: {', '.join(known[:9])}"
        )
    if not known:
        first = "release" if kind == "unit" else "roster"
        raise Problem(f"The gradebook has no {kind}s to export. Run `autograder {first}` first.")
    return [*map(str, asked)] or known


def _row(one: Result) -> list[object]:
    who = one.student
    marks = [one.raw_score, one.penalty, one.score] if one.status == "marked" else [None] * 3
    person = [who.id, who.last_name, who.first_name, who.email]
    return [one.lateness.time, *person, *marks, one.max_score, one.status]


def _scaled(one: Result | None, most: float | None) -> float | None:
    if not one:
        return None
    return one.score * most / one.max_score if most and one.max_score else one.score


def _for_moodle(one: Result | None, most: float | None) -> float | None:
    score = _scaled(one, most)
    return min(score, most) if score and most else score
