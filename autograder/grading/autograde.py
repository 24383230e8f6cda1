"""`nbgrader autograde`, for a whole class at once."""

from collections import deque
from concurrent.futures import Executor, Future
from fnmatch import fnmatch
from glob import escape, glob

from nbgrader import converters
from tqdm import tqdm
from traitlets import Integer, Unicode

from autograder.course.folder import autograded, changing, submitted, units
from autograder.course.master import masters_of
from autograder.course.problems import AGAIN, Problem, explanation
from autograder.gradebook.entries import read_unit
from autograder.gradebook.marks import Marks
from autograder.gradebook.records import Record
from autograder.gradebook.registering import register
from autograder.gradebook.tables import explaining, writing
from autograder.grading.saving import save
from autograder.grading.summary import Summary
from autograder.judge import pools
from autograder.judge.job import Outcome
from autograder.judge.proving import limits_for, private_seed, prove
from autograder.judge.submission import Submission, prepare
from autograder.release import generate
from autograder.results.freshness import work_in
from autograder.results.standing import store_penalties
from autograder.sandbox.limits import CannotConfine
from forestlab.runtime.files import digest


class Autograde(converters.Autograde):
    workers = Integer(0, min=0, help="Notebooks run at once; 0 is one a core.").tag(config=True)
    cluster = Unicode("", help="The address of a Dask scheduler to run them.").tag(config=True)

    def start(self) -> None:
        if self.config.Execute.get("enabled") is False:
            raise Problem("--no-execute is not offered: a point needs a test to run.")
        for unit in units(self.coursedir, self.coursedir.assignment_id):
            with changing(self.coursedir, unit):
                UnitGrading(self, unit).run()


class UnitGrading:
    def __init__(self, converter: Autograde, unit: str) -> None:
        self.converter, self.unit, self.course = converter, unit, converter.coursedir
        self.masters = masters_of(self.course, converter.config, unit)
        self.wanted = [m for m in self.masters if fnmatch(m.name, self.course.notebook_id)]
        if not self.wanted:
            raise Problem(f"{unit} has no notebook called {self.course.notebook_id}.")
        self.limits = limits_for(self.course, converter.config)
        self.operators: dict[str, dict[str, set[str]]] = {}  # by notebook, once it is proved
        self.summary = Summary(unit)

    def students(self) -> list[str]:
        before, after = str(submitted(self.course, "\0", self.unit)).split("\0")
        paths = glob(escape(before) + self.course.student_id + escape(after))
        names = {path.removeprefix(before).removesuffix(after) for path in paths}
        return sorted(names - set(self.course.student_id_exclude.split(",")))

    def _require_registered(self) -> None:
        cells, self.entries = read_unit(self.course, self.unit)
        if not cells.points:
            with generate.generated(self.masters) as (_, masters):
                register(self.course, self.unit, masters)
        elif cells.points != {master.name: master.points for master in self.masters}:
            raise Problem(
                f"The notebooks, tests or points of {self.unit} are not those in the gradebook. "
                f"Run `autograder regrade {self.unit}`."
            )

    def run(self) -> None:
        if not (students := self.students()):
            where = submitted(self.course, self.course.student_id, self.unit)
            raise Problem(f"Nothing is handed in at {where}. Collect the work first.")
        self._require_registered()
        self.seed = private_seed(self.course, self.converter.log)
        with (
            writing(self.course) as db,
            pools.pool(self.converter.cluster, self.converter.workers) as (executor, width),
        ):
            self.marks = Marks(db, self.unit)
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
        self.summary.mind(store_penalties(self.course, self.converter.config, self.unit))
        self.converter.log.info("%s", self.summary.text())
        if self.summary.failed:
            raise Problem(f"{len(self.summary.failed)} could not be graded. {AGAIN}")

    def _signature(self, submission: Submission) -> str:
        return submission.digest(digest(pools.code_version(), [m.version for m in self.wanted]))

    def _prepare(self, student: str) -> Submission | None:
        """Return a student's submission, ready to run; None if it is unchanged or has failed."""
        if not (self.converter.create_student or student in self.entries):
            self.summary.fail(student, "is not in the gradebook")
            return None
        folder = submitted(self.course, student, self.unit)
        marked = autograded(self.course, student, self.unit)
        record = Record.read(marked)
        try:
            work = work_in(folder, record)  # first, so that a change from here on is seen later
            submission = prepare(student, folder, self.masters, self.seed, self.limits)
        except Exception as error:
            self._fail(student, error)
            return None
        submission.work = work
        if self.converter.force or not (entry := self.entries.get(student)):
            return submission
        sound = {
            name: old
            for name, old in record.notebooks.items()
            if name in entry.notebooks
            and old.agrees_with(entry.auto_scores(name), self.marks.unit.points[name].keys())
            and (old.status != "graded" or (marked / f"{name}.ipynb").exists())
        }
        if len(sound) == len(self.masters) and record.digest == self._signature(submission):
            self.summary.add(student, record, unchanged=True)
            return None
        submission.unchanged = {
            name
            for name in sound.keys() & submission.jobs.keys()
            if sound[name].digest in submission.digests(name, pools.code_version())
        }
        return submission

    def _submit(self, submission: Submission, executor: Executor) -> dict[str, Future[Outcome]]:
        self.converter.run_pre_convert_hook()
        names = [
            m.name for m in self.wanted if m.name in submission.jobs.keys() - submission.unchanged
        ]
        unproved = [m for m in self.wanted if m.name in names and m.name not in self.operators]
        for master, outcome in zip(unproved, prove(unproved, self.seed, self.limits, executor)):
            self.operators[master.name] = outcome.operators
        for name in names:
            submission.jobs[name].operators.update(self.operators[name])
        return {
            n: executor.submit(pools.run, submission.jobs[n], pools.code_version()) for n in names
        }

    def _finish(self, submission: Submission, futures: dict[str, Future[Outcome]]) -> None:
        student = submission.student
        folder = autograded(self.course, student, self.unit)
        try:
            submission.outcomes = {name: future.result() for name, future in futures.items()}
            with explaining():
                record = save(submission, self.wanted, self.marks, folder)
            for name, outcome in submission.outcomes.items():
                digests = submission.digests(name, pools.code_version())
                record.notebooks[name].digest = digests[outcome.used_earlier]
            record.work, record.dates = submission.work
            for master in self.wanted:
                own = record.notebooks[master.name]
                own.work, own.master = record.work, master.version
            record.digest = self._signature(submission)
            record.write(folder)
        except (CannotConfine, Problem):
            raise
        except Exception as error:
            self.marks.abandon()
            self._fail(student, error)
        else:
            self.converter.run_post_convert_hook()
            self.summary.add(student, record)

    def _fail(self, student: str, error: Exception) -> None:
        """Note that a student could not be graded, so that the others' grading can go on."""
        self.converter.log.debug("Grading %s failed", student, exc_info=error)
        self.summary.fail(student, f"was not graded: {explanation(error) or repr(error)}")


def _done(futures: dict[str, Future[Outcome]]) -> bool:
    return all(future.done() for future in futures.values())
