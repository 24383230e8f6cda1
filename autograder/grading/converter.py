"""`nbgrader autograde`, for a whole class at once."""

from collections import deque
from concurrent.futures import Executor, Future
from fnmatch import fnmatch
from glob import escape, glob
from pathlib import Path

from nbgrader import converters
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.converters import NbGraderException
from sqlalchemy.exc import OperationalError
from tqdm import tqdm
from traitlets import Integer, Unicode

from autograder import releasing
from autograder.course import AGAIN, Problem, reporting
from autograder.grading import pools
from autograder.grading.job import Outcome
from autograder.grading.marks import Marks
from autograder.grading.master import masters_of
from autograder.grading.proving import limits_for, private_seed, prove
from autograder.grading.records import Record
from autograder.grading.saving import save
from autograder.grading.submission import Submission, prepare
from autograder.grading.summary import Summary
from autograder.results import results
from autograder.sandbox.limits import CannotConfine
from forestlab.notebook.memory import digest


class Autograde(converters.Autograde):
    workers = Integer(0, min=0, help="Notebooks run at once; 0 is one a core.").tag(config=True)
    cluster = Unicode("", help="The address of a Dask scheduler to run them.").tag(config=True)

    def start(self) -> None:
        with reporting(self.log):
            if self.config.Execute.get("enabled") is False:
                raise Problem("--no-execute is not offered: a point needs a test to run.")
            pattern = self.coursedir.assignment_id
            units = [unit for unit in releasing.units(self.coursedir) if fnmatch(unit, pattern)]
            for unit in units or [pattern]:
                UnitGrading(self, unit).run()


class UnitGrading:
    def __init__(self, converter: Autograde, unit: str) -> None:
        self.converter, self.unit, self.course = converter, unit, converter.coursedir
        releasing.require_unit(self.course, unit)
        self.masters = masters_of(self.course, converter.config, unit)
        self.wanted = [m for m in self.masters if fnmatch(m.name, self.course.notebook_id)]
        if not self.wanted:
            raise NbGraderException(f"{unit} has no notebook called {self.course.notebook_id}.")
        self.limits = limits_for(self.course, converter.config)
        self.operators: dict[str, dict[str, set[str]]] = {}  # by notebook, once it is proved
        self.summary = Summary(unit)

    def _folder(self, step: str, student: str) -> Path:
        return Path(self.course.format_path(step, student, self.unit))

    def _students(self) -> list[str]:
        before, after = str(self._folder(self.course.submitted_directory, "\0")).split("\0")
        paths = glob(escape(before) + self.course.student_id + escape(after))
        names = {path.removeprefix(before).removesuffix(after) for path in paths}
        if not names:
            raise NbGraderException(
                f"Nothing is handed in at {before}{self.course.student_id}{after}"
            )
        return sorted(names - set(self.course.student_id_exclude.split(",")))

    def _marks(self, gradebook: Gradebook) -> Marks:
        try:
            registered = bool(gradebook.find_assignment(self.unit).notebooks)
        except MissingEntry:
            registered = False
        if not registered:
            gradebook.db.commit()
            with releasing.generated(self.course, self.converter.config, self.unit):
                pass
        marks = Marks(gradebook, self.unit)
        if not marks.match(self.masters):
            raise NbGraderException(
                f"The tests or points of {self.unit} are not those in the gradebook. "
                f"Run `autograder regrade {self.unit}`, or `autograder release {self.unit}` first."
            )
        return marks

    def run(self) -> None:
        students, self.seed = self._students(), private_seed(self.course, self.converter.log)
        with (
            Gradebook(self.course.db_url, self.course.course_id) as gradebook,
            pools.pool(self.converter.cluster, self.converter.workers) as (executor, width),
        ):
            self.marks = self._marks(gradebook)
            # Only a few students are in hand at a time, so memory does not grow with the class.
            running: deque[tuple[Submission, dict[str, Future[Outcome]]]] = deque()
            with tqdm(total=len(students), desc=self.unit, unit="student", mininterval=1) as bar:
                for student in students:
                    if submission := self._prepare(student):
                        running.append((submission, self._submit(submission, executor)))
                    else:
                        bar.update()
                    while running and (len(running) > 8 * width or _done(running[0][1])):
                        self._finish(*running.popleft())
                        bar.update()
                while running:
                    self._finish(*running.popleft())
                    bar.update()
        results(self.course, self.converter.config, self.unit)  # for its late penalties
        self.converter.log.info("%s", self.summary.text())
        if self.summary.failed:
            raise NbGraderException(f"{len(self.summary.failed)} could not be graded. {AGAIN}")

    def _signature(self, submission: Submission) -> str:
        return submission.digest(digest(pools.code_version(), len(self.wanted)))

    def _prepare(self, student: str) -> Submission | None:
        """None if there is nothing to do."""
        if not (self.converter.create_student or self.marks.knows(student)):
            self.summary.fail(student, "is not in the gradebook")
            return None
        folder = self._folder(self.course.submitted_directory, student)
        try:
            submission = prepare(student, folder, self.masters, self.seed, self.limits)
        except Exception as error:
            self._fail(student, error)
            return None
        if self.converter.force or not self.marks.has_marks(student):
            return submission
        record = Record.read(self._folder(self.course.autograded_directory, student))
        whole = len(self.wanted) == len(self.masters)
        if whole and record.digest == self._signature(submission):
            self.summary.add(student, record, unchanged=True)
            return None
        for name, old in record.notebooks.items():
            if name in submission.jobs and old.digest in submission.digests(
                name, pools.code_version()
            ):
                submission.unchanged.add(name)
        return submission

    def _submit(self, submission: Submission, executor: Executor) -> dict[str, Future[Outcome]]:
        self.converter.run_pre_convert_hook()
        names = [
            m.name for m in self.wanted if m.name in submission.jobs.keys() - submission.unchanged
        ]
        unproved = [m for m in self.wanted if m.name in names and m.name not in self.operators]
        self.operators |= prove(unproved, self.seed, self.limits, executor)
        for name in names:
            submission.jobs[name].operators.update(self.operators[name])
        return {
            n: executor.submit(pools.run, submission.jobs[n], pools.code_version()) for n in names
        }

    def _finish(self, submission: Submission, futures: dict[str, Future[Outcome]]) -> None:
        student = submission.student
        folder = self._folder(self.course.autograded_directory, student)
        try:
            submission.outcomes = {name: future.result() for name, future in futures.items()}
            record = save(submission, self.wanted, self.marks, folder)
            for name, outcome in submission.outcomes.items():
                digests = submission.digests(name, pools.code_version())
                record.notebooks[name].digest = digests[outcome.used_earlier]
            record.digest = self._signature(submission)
            record.write(folder)
        except (CannotConfine, NbGraderException, OperationalError):
            raise
        except Exception as error:
            self.marks.db.rollback()
            self._fail(student, error)
        else:
            self.converter.run_post_convert_hook()
            self.summary.add(student, record)

    def _fail(self, student: str, error: Exception) -> None:
        """One submission never stops another's grading."""
        self.converter.log.debug("Grading %s failed", student, exc_info=error)
        self.summary.fail(student, f"was not graded: {error!r}")


def _done(futures: dict[str, Future[Outcome]]) -> bool:
    return all(future.done() for future in futures.values())
