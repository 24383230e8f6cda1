"""List the students whose work matches in ways that being right does not explain."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from nbgrader.coursedir import CourseDirectory

from autograder.course.folder import autograded
from autograder.course.master import Master
from autograder.gradebook.records import read_marked
from autograder.marking.marked_notebook import own_text
from autograder.reports.comparing import Comparison, Match
from autograder.results.standing import Result
from forestlab.notebook import reference
from forestlab.notebook.cells import without_markers
from forestlab.notebook.outline import HOME_OF
from forestlab.notebook.parts import new_lines

SEVERAL = 4  # lesser matches between two students, before they are listed
FEWEST_ANSWERS = 3  # or a written one, for two hand-ins that are the same to be listed
LIBRARIES = {"math", "np", "random", "statistics"}

Work = dict[tuple[str, str], str]  # a student's answers, by notebook and cell


@dataclass
class SharedWork:
    identical: list[list[str]] = field(default_factory=list)
    groups: list[tuple[tuple[str, ...], list[Match]]] = field(default_factory=list)
    public: list[Match] = field(default_factory=list)


def shared_work(
    course: CourseDirectory, masters: Sequence[Master], graded: Sequence[Result]
) -> SharedWork:
    # A team's work is shared by design, so one member stands for it.
    own = {one.receipt.team or id(one): one for one in graded}.values()
    works = {one.student.id: _work_of(course, one, masters) for one in own}
    oddly_wrong = defaultdict(set)
    for one in own:
        for name, notebook in one.record.notebooks.items():
            for exercise in notebook.feedback.keys() - notebook.mistakes.keys():
                oddly_wrong[name, exercise].add(one.student.id)
    return compare(masters, works, oddly_wrong)


def _work_of(course: CourseDirectory, result: Result, masters: Sequence[Master]) -> Work:
    work = {}
    for master in masters:
        folder = autograded(course, result.student.id, master.materials.assignment.name)
        stubs = {c.id: c.source for c in master.released if c.role in ("answer", "written")}
        for cell in read_marked(folder, master.name):
            if cell.id in stubs and new_lines(own_text(cell), stubs[cell.id], cell.kind != "code"):
                work[master.name, cell.id] = own_text(cell)
    return work


def compare(
    masters: Sequence[Master],
    works: Mapping[str, Work],
    oddly_wrong: Mapping[tuple[str, str], set[str]],
) -> SharedWork:
    found, written = (
        SharedWork(),
        {(m.name, c.id) for m in masters for c in m.released if c.role == "written"},
    )
    alike = defaultdict(list)
    for student, work in works.items():
        is_enough = len(work) >= FEWEST_ANSWERS or written & work.keys()
        alike[tuple(work.items()) if is_enough else student].append(student)
    found.identical = [group for group in alike.values() if group[1:]]
    repeats = {student for group in found.identical for student in group[1:]}
    groups = defaultdict(list)
    for place, comparison in _comparisons(masters):
        answers = {student: work[place] for student, work in works.items() if place in work}
        found.public += comparison.like_the_public_one(answers)
        distinct = {student: one for student, one in answers.items() if student not in repeats}
        for match in comparison.matches(distinct, oddly_wrong.get(place, set())):
            groups[tuple(sorted(match.students))].append(match)
    listed = [
        (students, sorted(matches, key=lambda match: not match.is_telling))
        for students, matches in groups.items()
        if len(matches) >= SEVERAL or any(match.is_telling for match in matches)
    ]
    found.groups = sorted(listed, key=lambda group: (-len(group[1]), group[0]))
    return found


def _comparisons(masters: Sequence[Master]) -> Iterator[tuple[tuple[str, str], Comparison]]:
    for master in masters:
        given = {*master.references, *master.answers, *LIBRARIES}
        for cell in (cell for cell in master.released if cell.role in ("answer", "written")):
            shipped = reference.solution_cells(cell.id) if cell.id in HOME_OF else []
            public = "".join(without_markers(one.source) for one in shipped if one.id == cell.id)
            yield (master.name, cell.id), Comparison(cell.id, master.released, given, public)
