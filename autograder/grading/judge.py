"""Have a sandboxed process read one saved notebook, and score what its tests report."""

import builtins
import math
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from autograder.grading.job import Job, Outcome
from autograder.sandbox.session import TOO_SLOW, Died, Forged, Session, session
from forestlab.notebook.parts import Part

MOST_READINGS = 5  # of one exercise: an honest process never offers more


@dataclass
class Attempt:
    """A run of an exercise's tests on one reading."""

    scores: dict[str, float] = field(default_factory=dict)
    feedback: str = ""
    mistakes: dict[str, str] = field(default_factory=dict)
    libraries: list[str] = field(default_factory=list)

    @property
    def total(self) -> float:
        return sum(self.scores.values())


def run_job(job: Job) -> Outcome:
    return Run(job).finish()


class Run:
    """If the process dies, a new one reads the notebook again, but for the code at fault."""

    def __init__(self, job: Job) -> None:
        self.job, self.limits, self.outcome = job, job.limits, Outcome()
        self.parts = {part.id: part for part in job.parts}
        self.banned: set[str] = set()  # cells by their ids, and statements by their keys
        self.may_try_own, self.finished = True, False
        self.syntax_errors: dict[str, Any] = {}
        self.best: dict[str, Attempt] = {}  # by the id of its first test
        self.cell: Part | None = None  # what is running
        self.statement = ""
        self.test: Part | None = None

    def finish(self) -> Outcome:
        while not self.finished:
            with session(self.limits, self.job.files) as process:
                process.ask(self.limits.test_seconds, do="start", **self._opening())
                with suppress(Died):
                    self._run_in(process)
        self.outcome.notes = list(dict.fromkeys(self.outcome.notes))
        return self.outcome

    def _opening(self) -> dict[str, Any]:
        job = self.job
        parts = [_sent(part, part.id in self.banned) for part in job.parts]
        own = {name: list(map(_sent, others)) for name, others in job.earlier.items()}
        return {
            "name": job.name,
            "parts": parts,
            "seed": job.seed,
            "banned": sorted(self.banned),
            "released": self._released(),
            "earlier_pieces": [name for name in job.references if name not in self.parts],
            "own_notebooks": own | {job.name: parts} if self.may_try_own else {},
        }

    def _released(self) -> dict[str, str]:
        """An exercise's reference answer enters the process only once that exercise is marked."""
        open_ones = {self.parts[t].exercise for t in self.job.tests if t not in self.outcome.scores}
        return {name: text for name, text in self.job.references.items() if name not in open_ones}

    def _groups(self) -> list[list[Part]]:
        """Each exercise's tests, which are marked together unless given code stands between."""
        groups: list[list[Part]] = [[]]
        for part in self.job.parts:
            if part.role == "given" or (
                groups[-1] and part.role == "test" and part.exercise != groups[-1][0].exercise
            ):
                groups.append([])
            groups[-1] += [part] * (part.role == "test")
        return [tests for tests in groups if tests and tests[0].id not in self.outcome.scores]

    def _run_in(self, process: Session) -> None:
        tests: list[Part] = []
        try:
            self._read(process)
            for tests in self._groups():
                self._mark(process, tests)
            self.finished = True
        except Died as death:
            self._died(death, tests)
            raise

    def _ask(self, process: Session, seconds: float, **request: Any) -> dict[str, Any]:
        self.cell, self.statement = None, ""
        return process.ask(seconds, self._hear, **request)

    def _hear(self, news: dict[str, Any]) -> float | None:
        """Follow the reading. Returns the time allowed until its next news."""
        match news["news"]:
            case "cell":
                self.cell, self.statement = self.parts.get(str(news.get("part"))), ""
            case "statement":
                self.statement = str(news.get("key"))
                if not self.cell and isinstance(glance := news.get("seconds"), float):
                    return glance + 0.5
            case "left out":
                self.outcome.notes.append("some added cells were not run, after too many bad ones")
            case _:
                if part := self.cell:
                    self.outcome.outputs.setdefault(part.id, str(news.get("output", "")))
                    self.outcome.errors.setdefault(part.id, "\n".join(_strings(news.get("errors"))))
                    self._take_notes(part, news)
                self.cell, self.statement = None, ""
                return None
        return self.limits.cell_seconds * 1.5 + 1

    def _read(self, process: Session) -> None:
        reply = self._ask(process, 4 * self.limits.notebook_seconds, do="read")
        self.syntax_errors = _table(reply.get("syntax_errors"))
        for cell, error in self.syntax_errors.items():
            self.outcome.errors[cell] = f"Syntax error: {error}"
        places = {name: place for place, name in enumerate(self.parts)}
        set_in = {
            k: v for k, v in _table(reply.get("set_in")).items() if k in places and v in places
        }
        self.outcome.set_in, self.outcome.remarks = set_in, []
        for name, cell in set_in.items():
            tests = [places[test] for test in self.job.tests if self.parts[test].exercise == name]
            if self.parts[name].has_work and places[cell] > min(tests, default=math.inf):
                self.outcome.remarks.append(
                    f"{name} is defined again further down; the better one counts"
                )

    def _mark(self, process: Session, tests: list[Part]) -> None:
        """Try each reading of the exercise until one earns every point, and keep the best."""
        exercise, first = tests[0].exercise, tests[0].id
        sources = {test.id: self.job.tests[test.id] for test in tests}
        for number in range(MOST_READINGS):
            request = {"do": "next", "exercise": exercise, "tests": None if number else sources}
            if not self._ask(process, 4 * self.limits.notebook_seconds, **request).get("found"):
                break
            attempt = Attempt()
            self.best.setdefault(first, attempt)
            for self.test in tests:
                self._test(process, self.test, attempt)
            self.test = None
            self.best[first] = max(self.best[first], attempt, key=lambda one: one.total)
            if all(attempt.scores[test] >= self.job.points[test] for test in sources):
                break
        self._record(tests)

    def _record(self, tests: list[Part]) -> None:
        exercise, best = tests[0].exercise, self.best.get(tests[0].id, Attempt())
        self.outcome.scores |= {test.id: best.scores.get(test.id, 0) for test in tests}
        if all(self.outcome.scores[test.id] >= self.job.points[test.id] for test in tests):
            return
        if exercise in self.syntax_errors:
            best.feedback = f"{exercise} has a syntax error."
        elif libraries := ", ".join(filter(self._is_in_their_code, best.libraries)):
            best.feedback = f"{exercise} imports {libraries}, which is not installed for grading."
            self.outcome.notes.append(best.feedback.removesuffix("."))
        elif best.mistakes:
            self.outcome.mistakes[exercise] = best.mistakes
        if best.feedback:
            self.outcome.feedback.setdefault(exercise, best.feedback)

    def _is_in_their_code(self, library: str) -> bool:
        """So that feedback repeats only a word that the student handed in."""
        modules = (text for name, text in self.job.files.items() if name.endswith(".py"))
        texts = [*(part.source.encode() for part in self.job.parts if part.saved), *modules]
        word = re.fullmatch(r"\w{1,40}", library) and re.compile(rf"\b{library}\b".encode())
        return bool(word and any(map(word.search, texts)))

    def _test(self, process: Session, test: Part, attempt: Attempt) -> None:
        if test.id in self.banned:
            attempt.scores[test.id] = 0
            return
        reply = self._ask(
            process,
            self.limits.test_seconds,
            do="test",
            source=self.job.tests[test.id],
            exercise=test.exercise,
            released=self._released(),
        )
        self._take_notes(test, reply)
        most, points = self.job.points[test.id], reply.get("points")
        points = points if isinstance(points, int | float) and not math.isnan(points) else most
        score = attempt.scores[test.id] = (
            min(max(points, 0), most) if reply.get("finished") is True else 0
        )
        attempt.libraries = attempt.libraries or _strings(reply.get("libraries"))[:3]
        match reply.get("verdict"):
            case {"kind": str(kind), "feedback": str(words), "mistakes": dict(mistakes)} if (
                kind != "passed"
            ):
                attempt.feedback = words[:2000]
                attempt.mistakes = {k[:80]: str(v)[:400] for k, v in list(mistakes.items())[:5]}
            case _ if score < most and not attempt.feedback:
                error = str(reply.get("error"))
                error = error if hasattr(builtins, error) or error == "TimeUp" else "AssertionError"
                what = {"TimeUp": TOO_SLOW, "AssertionError": "failed a hidden test"}
                attempt.feedback = f"{test.exercise} {what.get(error, f'raised {error}')}."

    def _take_notes(self, part: Part, reply: dict[str, Any]) -> None:
        if reply.get("input"):
            self.outcome.notes.append(f"{_place(part)} calls input(), which nobody can answer")
        if not (changed := _strings(reply.get("changed"))):
            return
        listed = ", ".join(changed[:3])[:200]
        if part is self.test or any(
            name.startswith(("forestlab", "autograder")) for name in changed
        ):
            raise Forged(f"tampered with the checks (it changed {listed})")
        # `random.seed = 1` is an honest slip, and has been undone before any test could run.
        self.outcome.notes.append(f"{_place(part)} replaced {listed}, which was put back")

    def _died(self, death: Died, tests: list[Part]) -> None:
        """Ban the least that explains it. Failing that, the exercise in hand keeps what it has."""
        forged, part = isinstance(death, Forged), self.cell or self.test
        self.test, outcome = None, self.outcome
        words = f"{_place(part) if part else 'their code'} {death}"
        if self.statement and self.statement not in self.banned and not forged:
            self.banned.add(self.statement)
            if not self.cell:
                return  # in an earlier notebook, whose own grading has the note
        elif self.cell and self.cell.id not in self.banned:
            self.banned.add(self.cell.id)
        elif tests and self.may_try_own and not forged and str(death) != TOO_SLOW:
            self.may_try_own = False  # the fault may lie in an earlier piece of theirs
            return
        elif part and part.id not in self.banned and str(death) != TOO_SLOW:
            self.banned.add(part.id)
        else:  # after an endless loop, the exercise's other tests would only loop again
            self.finished = not tests
            for group in [tests] if tests else self._groups():
                self._record(group)
        outcome.notes.append(
            f"{words}, so {part.exercise} earns nothing" if forged and part else words
        )
        if not part:
            return
        outcome.errors[part.id] = f"This code {death}."
        if part.role == "test" or (part.role == "answer" and part.id in self.banned) or forged:
            # A student may read this, so it holds nothing that their code could have chosen.
            reason = "interfered with the checks" if forged else death
            outcome.feedback[part.exercise] = f"{_place(part)} {reason}."
        if forged:
            self.banned.add(part.exercise)
            own = [test for test in self.job.tests if self.parts[test].exercise == part.exercise]
            outcome.scores |= dict.fromkeys(own, 0)


def _sent(part: Part, banned: bool = False) -> dict[str, Any]:
    saved = None if banned or not part.saved else [part.saved.kind, part.saved.source]
    released = "" if banned and part.role == "given" else part.released
    return vars(part) | {"saved": saved, "released": released}


def _place(part: Part) -> str:
    return part.exercise if part.role in ("answer", "test") else f"a cell near {part.exercise}"


def _strings(value: object) -> list[str]:
    return [str(item) for item in value] if isinstance(value, list) else []


def _table(value: object) -> dict[str, str]:
    return {key: str(item) for key, item in value.items()} if isinstance(value, dict) else {}
