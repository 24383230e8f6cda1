"""Grade one saved notebook: the tests run here, and the student's code in a sandboxed process."""

import marshal
import re
from dataclasses import replace
from functools import cache, lru_cache
from inspect import getsource
from typing import Any

from autograder.judge import own_suites
from autograder.judge.attempts import Attempt, Tester, references_of
from autograder.judge.job import Job, Outcome
from autograder.sandbox.remote import Remote
from autograder.sandbox.session import GARBLED, Died, TooSlow, session
from forestlab.checks import doubles
from forestlab.data import planted
from forestlab.notebook.parts import Part
from forestlab.runtime.uses import COURSES

MOST_READINGS = 5  # of one exercise: an honest process never offers more
MOST_NOTES = 50


@lru_cache(maxsize=256)
def _compiled(source: str, filename: str) -> bytes:
    return marshal.dumps(compile(source, filename, "exec", dont_inherit=True))


@cache
def _doubles(with_planted: bool) -> dict[str, bytes]:
    """Compile the test doubles for the answer's process, and the planted trees if asked for.

    They hold no expected values. Planted trees can be walked, which some lessons ask for.
    """
    modules = [doubles, planted] if with_planted else [doubles]
    return {one.__name__: _compiled(getsource(one), str(one.__file__)) for one in modules}


class Judge:
    """Grades one notebook.

    If the answer's process dies, a new one reads the notebook again, without the code at fault.
    """

    def __init__(self, job: Job) -> None:
        self.job, self.limits, self.outcome = job, job.limits, Outcome()
        self.parts = {part.id: part for part in job.parts}
        self.banned: set[str] = set()  # cells by their ids, and statements by their keys
        self.syntax_errors: dict[str, str] = {}
        self.best: dict[str, Attempt] = {}  # by the id of its first test
        self.finished = False
        self.cell: Part | None = None  # what is running
        self.test: Part | None = None
        self.statement, self.on_own = "", False

    def finish(self) -> Outcome:
        for name, source in self.job.suites.items() if self.job.is_the_master else ():
            self.outcome.records[name] = own_suites.record(name, source, references_of(self.job))
        while not self.finished:
            with session(self.limits, self.job.files, self.job.bars_solvers) as process:
                self.remote = Remote(process, self._hear)
                self.remote.is_the_master = self.job.is_the_master
                tests: list[Part] = []
                try:
                    self._read()
                    tester = Tester(self.job, self.remote)
                    for tests in self._groups():
                        self._mark(tester, tests)
                    self.finished = True
                except Died as death:
                    self._died(death, tests)
        self.outcome.notes = list(dict.fromkeys(self.outcome.notes))[:MOST_NOTES]
        self.outcome.operators = self.job.operators
        return self.outcome

    def _groups(self) -> list[list[Part]]:
        """Group the tests that are still to be marked by exercise, splitting at any given code."""
        groups: list[list[Part]] = [[]]
        for part in self.job.parts:
            last = groups[-1][0].exercise if groups[-1] else part.exercise
            if part.role == "given" or (part.role == "test" and part.exercise != last):
                groups.append([])
            groups[-1] += [part] * (part.role == "test")
        return [tests for tests in groups if tests and tests[0].id not in self.outcome.scores]

    def _pieces(self, names: list[str]) -> dict[str, bytes]:
        return {n: _compiled(self.job.references[n], f"<{COURSES}{n} #0>") for n in names}

    def _usable(self, parts: list[Part], banned: set[str]) -> list[Part]:
        """Return the parts to send to the answer's process, without the master's tests.

        A banned part loses what the student saved in it.
        """
        return [
            replace(part, saved=None, released=part.released * (part.role == "answer"))
            if part.id in banned
            else replace(part, released="")
            if part.role == "test"
            else part
            for part in parts
        ]

    def _command(self, name: str, *args: Any) -> Any:
        self.cell, self.statement = None, ""
        self._news_left = 20 * sum(len(part.source) + 10 for part in self.job.parts) + 10**4
        self.remote.session.allow(self.limits.test_seconds)
        return self.remote.command(name, *args)

    def _hear(self, *news: Any) -> None:
        """Follow the reading, and give each step of it its own time."""
        seconds = self.limits.cell_seconds * 1.5 + 1
        self._news_left -= 1
        match news:
            case _ if (
                self._news_left < 0 or self.remote.session.cpu > 20 * self.limits.notebook_seconds
            ):
                raise self.remote.session.end(TooSlow())
            case "cell", str(part):
                self.cell, self.statement = self.parts.get(part), ""
            case "statement", str(key), float(glance):
                self.statement, seconds = key, seconds if self.cell else min(glance + 0.5, seconds)
            case ("left out",):
                self.outcome.notes.append("some added cells were not run, after too many bad ones")
            case "ran", str(output), str(errors), asked if self.cell:
                room = self.limits.output_kb * 1024 + 100
                self.outcome.outputs.setdefault(self.cell.id, output[:room])
                self.outcome.errors.setdefault(self.cell.id, errors[:2000])
                self._note_input(self.cell, asked)
                self.cell, self.statement = None, ""
            case ("between cells",):
                self.statement = ""
            case _:
                raise self.remote.session.end(GARBLED)
        if not self.test:
            self.remote.session.allow(seconds)

    def _note_input(self, part: Part, asked: Any) -> None:
        if asked is True:
            self.outcome.notes.append(f"{_place(part)} calls input(), which nobody can answer")

    def _read(self) -> None:
        job = self.job
        earlier = self._pieces([name for name in job.references if name not in self.parts])
        parts, modules = self._usable(job.parts, self.banned), _doubles(job.has_planted)
        match self._command("read", job.name, parts, earlier, self.banned, modules):
            case dict(set_in), dict(errors):
                self.syntax_errors = {k: v[:200] for k, v in self._by_cell(errors).items()}
            case _:
                raise Died(GARBLED)
        for cell, error in self.syntax_errors.items():
            self.outcome.errors[cell] = f"Syntax error: {error}"
        places = {name: place for place, name in enumerate(self.parts)}
        self.outcome.set_in = {k: v for k, v in self._by_cell(set_in).items() if v in places}
        self.outcome.remarks = [
            f"{name} is defined again further down; the better one counts"
            for name, cell in self.outcome.set_in.items()
            if self.parts[name].has_work
            and any(self.parts[t].exercise == name and places[t] < places[cell] for t in job.tests)
        ]

    def _by_cell(self, table: dict[Any, Any]) -> dict[str, str]:
        return {k: v for k, v in table.items() if type(k) is type(v) is str and k in self.parts}

    def _mark(self, tester: Tester, tests: list[Part]) -> None:
        """Mark one exercise's tests, and keep the best attempt.

        Each reading is tried on the course's pieces and then, if that may help, on the student's
        own.
        """
        exercise, first = tests[0].exercise, tests[0].id
        most = sum(self.job.points[test.id] for test in tests)
        # A reference answer enters the process only once its exercise is marked.
        still_open = {
            self.parts[t].exercise for t in self.job.tests if t not in self.outcome.scores
        }
        pieces = list(self.job.references)
        above = pieces[: pieces.index(exercise)] if exercise in pieces else []
        marked = self._pieces([n for n in above if n in self.job.answers and n not in still_open])
        found = self._command("turn_to", tester.names_tested(tests), first)
        for _ in range(MOST_READINGS):
            if found is not True:
                break
            attempt = self._attempt(tester, tests, marked, {})
            if attempt.may_rest_on_own and f"{first} on own" not in self.banned and above:
                # The answer may rely on something that their own pieces add to their contracts.
                own = {name: self._usable(parts, set()) for name, parts in self.job.earlier.items()}
                self.outcome.used_earlier = self.on_own = True
                self._attempt(
                    tester,
                    tests,
                    {},
                    own | {self.job.name: self._usable(self.job.parts, self.banned)},
                )
                self.on_own = False
            if self.best[first].total >= most:
                break
            found = self._command("next_reading")
        self._record(tests)

    def _attempt(self, tester: Tester, tests: list[Part], *pieces: Any) -> Attempt:
        attempt, first = Attempt(), tests[0].id
        self.best.setdefault(first, attempt)
        self._command("build_on", *pieces)
        for test in tester.attempt(tests, attempt, self.banned):
            self.test, self.cell, self.statement = test, None, ""
        self.test = None
        self.best[first] = max(self.best[first], attempt, key=lambda one: one.total)
        if attempt.feedback:
            match self._command("hindrances"):
                case list(libraries), asked:
                    attempt.libraries = [one for one in libraries[:3] if type(one) is str]
                    self._note_input(tests[0], asked)
        return attempt

    def _record(self, tests: list[Part]) -> None:
        exercise, best = tests[0].exercise, self.best.get(tests[0].id, Attempt())
        self.outcome.scores |= {test.id: best.scores.get(test.id, 0) for test in tests}
        if all(self.outcome.scores[test.id] >= self.job.points[test.id] for test in tests):
            return
        if exercise in self.syntax_errors:
            best.feedback = f"{exercise} has a syntax error."
        elif libraries := ", ".join(filter(self._is_imported, best.libraries)):
            best.feedback = f"{exercise} imports {libraries}, which is not available in grading."
            self.outcome.notes.append(best.feedback.removesuffix("."))
        elif best.mistakes:
            self.outcome.mistakes[exercise] = best.mistakes
        if best.evidence:
            self.outcome.evidence.setdefault(exercise, best.evidence)
        if best.feedback:
            self.outcome.feedback.setdefault(exercise, best.feedback)

    def _is_imported(self, library: str) -> bool:
        """Return whether an import line that was handed in names this library.

        Feedback names a library only if one does.
        """
        modules = (text for name, text in self.job.files.items() if name.endswith(".py"))
        texts = [*(part.source.encode() for part in self.job.parts if part.saved), *modules]
        line = rf"(?m)(^|[:;])[ \t]*(import [\w., ]{{0,200}}?|from )\b{library}\b"
        is_name = re.fullmatch(r"\w{1,30}", library)
        return bool(is_name) and any(re.search(line.encode(), text) for text in texts)

    def _died(self, death: Died, tests: list[Part]) -> None:
        """Note why the process died, and ban the smallest piece of code that explains it.

        If there is none to ban, the exercise in hand keeps the points that it has so far.
        """
        part, on_own, outcome = self.cell or self.test, self.on_own, self.outcome
        self.test, self.on_own = None, False
        few = len(self.banned) < 4 * MOST_NOTES
        if self.statement and self.statement not in self.banned and few:
            self.banned.add(self.statement)
            if not self.cell:
                return  # in an earlier notebook, whose own grading has the note
        elif on_own:
            self.banned.add(f"{tests[0].id} on own")
            return
        elif part and part.id not in self.banned and (self.cell or not isinstance(death, TooSlow)):
            self.banned.add(part.id)
        else:  # after an endless loop, the exercise's other tests would only loop again
            self.finished = not tests
            for group in [tests] if tests else self._groups():
                self._record(group)
        part = part or next(iter(tests), None)
        outcome.notes.append(words := f"{_place(part) if part else 'their code'} {death}")
        if part:
            outcome.errors[part.id] = f"This code {death}."
            if part.role == "test" or (part.role == "answer" and part.id in self.banned):
                outcome.feedback[part.exercise] = f"{words}."


def _place(part: Part) -> str:
    return part.exercise if part.role in ("answer", "test") else f"a cell near {part.exercise}"
