"""Run one rebuilt notebook and score it. A job holds all it needs, so any machine can run it."""

import builtins
import math
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from autograder.grading.rebuilding import Part
from autograder.sandbox.limits import Limits
from autograder.sandbox.session import CRASHED, TOO_SLOW, Died, Forged, Session, session

MOST_RESTARTS = 12  # after that, added cells are left out


@dataclass(frozen=True)
class Job:
    parts: list[Part]
    points: dict[str, float]
    references: dict[str, str]
    files: dict[str, str]  # the student's own code, up to this notebook
    seed: str
    limits: Limits
    second_reading: list[Part] | None = None  # tried too if marks are lost


@dataclass
class Outcome:
    scores: dict[str, float] = field(default_factory=dict)  # by test
    feedback: dict[str, str] = field(default_factory=dict)  # by exercise
    mistakes: dict[str, dict[str, str]] = field(default_factory=dict)  # by exercise
    outputs: dict[str, str] = field(default_factory=dict)  # by cell
    errors: dict[str, str] = field(default_factory=dict)  # by cell
    notes: list[str] = field(default_factory=list)


def run_job(job: Job) -> Outcome:
    outcome = Run(job, job.parts).finish()
    if job.second_reading and any(score < job.points[t] for t, score in outcome.scores.items()):
        second = Run(job, job.second_reading).finish()
        for test in (part for part in job.parts if part.role == "test"):
            if second.scores[test.id] > outcome.scores[test.id]:
                outcome.scores[test.id] = second.scores[test.id]
                outcome.feedback[test.exercise] = second.feedback.get(test.exercise, "")
                outcome.mistakes[test.exercise] = second.mistakes.get(test.exercise, {})
    return outcome


class Run:
    """If the process dies, a new one runs the same cells again, but for the one at fault."""

    def __init__(self, job: Job, parts: list[Part]) -> None:
        self.job, self.limits, self.outcome = job, job.limits, Outcome()
        self.parts = [part for part in parts if part.role not in ("shown", "text")]
        self.tests = [part for part in parts if part.role == "test"]
        self.banned: set[str] = set()
        self.files = job.files
        self.unreadable: set[str] = set()  # answers with a syntax error
        self.spent = 0.0  # on added cells

    def finish(self) -> Outcome:
        while len(self.outcome.scores) < len(self.tests):
            with session(self.limits) as process:
                process.ask(
                    self.limits.test_seconds,
                    do="start",
                    seed=self.job.seed,
                    files=self.files,
                    released=self._released(),
                )
                with suppress(Died):
                    self._run_in(process)
        self.outcome.notes = list(dict.fromkeys(self.outcome.notes))
        return self.outcome

    def _released(self) -> dict[str, str]:
        """An exercise's reference answer enters the process only once that exercise is marked."""
        open_ones = {test.exercise for test in self.tests if test.id not in self.outcome.scores}
        return {name: text for name, text in self.job.references.items() if name not in open_ones}

    def _run_in(self, process: Session) -> None:
        # Cells are often run out of order, so a helper may stand below the answer that uses it.
        for part in self.parts:
            if part.role in ("added", "edited"):
                self._step(process, part, definitions_only=True)
        for part in self.parts:
            if part.role != "edited" and part.id not in self.outcome.scores:
                self._step(process, part, definitions_only=False)

    def _step(self, process: Session, part: Part, definitions_only: bool) -> None:
        optional = part.role in ("added", "edited")
        if part.id in self.banned:
            return
        # Definitions get more time, since an answer may need them.
        allowed = self.limits.notebook_seconds * (2 if definitions_only else 1)
        if optional and (self.spent > allowed or len(self.banned) > MOST_RESTARTS):
            self.outcome.notes.append("some added cells were not run, after too many bad ones")
            return
        started = time.monotonic()
        try:
            if part.role == "test":
                self._test(process, part)
            else:
                self._cell(process, part, definitions_only)
        except Died as death:
            self._died(part, death)
            raise
        finally:
            self.spent += time.monotonic() - started if optional else 0

    def _cell(self, process: Session, part: Part, definitions_only: bool) -> None:
        reply = process.ask(
            self.limits.cell_seconds * 1.5 + 1,
            do="cell",
            label=part.id,
            source=part.source,
            definitions_only=definitions_only,
        )
        self._take_notes(part, reply)
        if part.role == "answer" and reply.get("syntax_error"):
            self.unreadable.add(part.id)
        if not definitions_only:
            self.outcome.outputs[part.id] = str(reply.get("output", ""))
            self.outcome.errors[part.id] = "\n".join(_strings(reply.get("errors")))

    def _test(self, process: Session, test: Part) -> None:
        reply = process.ask(
            self.limits.test_seconds,
            do="test",
            source=test.source,
            exercise=test.exercise,
            released=self._released(),
        )
        self._take_notes(test, reply)
        most, points = self.job.points[test.id], reply.get("points")
        points = points if isinstance(points, int | float) and not math.isnan(points) else most
        score = min(max(points, 0), most) if reply.get("finished") is True else 0
        self.outcome.scores[test.id] = score
        match reply.get("verdict"):
            case _ if score < most and test.exercise in self.unreadable:
                self.outcome.feedback[test.exercise] = f"{test.exercise} has a syntax error."
            case {"kind": str(kind), "feedback": str(words), "mistakes": dict(mistakes)} if (
                kind != "passed"
            ):
                self.outcome.feedback[test.exercise] = words[:2000]
                named = list(mistakes.items())[:5]
                self.outcome.mistakes[test.exercise] = {k[:80]: str(v)[:400] for k, v in named}
            case _ if score < most:
                error = str(reply.get("error"))
                error = error if hasattr(builtins, error) or error == "TimeUp" else "AssertionError"
                what = {"TimeUp": TOO_SLOW, "AssertionError": "failed a hidden test"}
                words = f"{test.exercise} {what.get(error, f'raised {error}')}."
                self.outcome.feedback.setdefault(test.exercise, words)

    def _take_notes(self, part: Part, reply: dict[str, Any]) -> None:
        if reply.get("input"):
            self.outcome.notes.append(f"{_place(part)} calls input(), which nobody can answer")
        if not (changed := _strings(reply.get("changed"))):
            return
        listed = ", ".join(changed[:3])[:200]
        if part.role == "test" or any(
            name.startswith(("forestlab", "autograder")) for name in changed
        ):
            raise Forged(f"tampered with the checks (it changed {listed})")
        # `random.seed = 1` is an honest slip, and has been undone before any test could run.
        self.outcome.notes.append(f"{_place(part)} replaced {listed}, which was put back")

    def _died(self, part: Part, death: Died) -> None:
        if part.role == "test" and self.files and str(death) == CRASHED:
            self.files = {}  # the fault may lie in an earlier piece of theirs, so try without those
            return
        outcome, words = self.outcome, f"{_place(part)} {death}"
        self.banned.add(part.id)
        outcome.errors[part.id] = f"This code {death}."
        forged = isinstance(death, Forged)
        outcome.notes.append(f"{words}, so {part.exercise} earns nothing" if forged else words)
        if part.role in ("test", "answer") or forged:
            # A student may read this, so it holds nothing that their code could have chosen.
            reason = "interfered with the checks" if forged else death
            outcome.feedback[part.exercise] = f"{_place(part)} {reason}."
        for test in self.tests:
            # After an endless loop, the exercise's other tests would only loop again.
            futile = (
                part.role == "test" and str(death) == TOO_SLOW and test.id not in outcome.scores
            )
            if test is part or (test.exercise == part.exercise and (forged or futile)):
                outcome.scores[test.id] = 0
        if forged:
            self.banned.add(part.exercise)


def _place(part: Part) -> str:
    return part.exercise if part.role in ("answer", "test") else f"a cell near {part.exercise}"


def _strings(value: object) -> list[str]:
    return [str(item) for item in value] if isinstance(value, list) else []
