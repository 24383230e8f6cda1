"""A saved notebook's code in order: the learner's cells and the given ones, without the tests."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from forestlab.notebook.outline import names_set_by
from forestlab.notebook.parts import Part
from forestlab.notebook.statements import Statement, statements_of
from forestlab.runtime.uses import COURSES

# A "default" sets only names that nothing above it has set. A "demo" runs only if it is needed.
Whose = Literal["own", "course", "default", "demo"]


@dataclass(frozen=True, eq=False)
class Step:
    key: str  # the same in every process
    part: Part
    statement: Statement
    whose: Whose


class Program:
    def __init__(self, name: str, parts: Sequence[Part]) -> None:
        self.name, self.parts = name, parts
        exercises = [part.id for part in parts if part.role == "answer"]
        self.answers = {name: one for one in exercises for name in names_set_by(one)}
        self.syntax_errors: dict[str, str] = {}  # by cell, as far as they have been parsed
        self._steps: dict[str, list[Step]] = {}

    def steps(self, part: Part, needed: Collection[Step]) -> list[Step]:
        if part.role == "demo" and not part.is_their_code:
            return [step for step in self.all_steps(part) if step in needed] if needed else []
        return self.all_steps(part)

    def all_steps(self, part: Part) -> list[Step]:
        if part.id not in self._steps:
            self._steps[part.id] = [
                Step(f"{statement.filename} {place}", part, statement, whose)
                for whose, source, label in self._sources(part)
                for place, statement in enumerate(self._parsed(part, source, label))
            ]
        return self._steps[part.id]

    def _sources(self, part: Part) -> list[tuple[Whose, str, str]]:
        label = f"{self.name}: {part.id}"
        # An older text of a given cell only fills in what its corrected version leaves unset.
        is_old = part.saved and part.saved.is_ours and part.saved.role == "given"
        whose: Whose = "default" if is_old else "own"
        own = [(whose, part.source, label)] * part.is_their_code
        if part.role == "given":
            return [("course", part.released, f"{COURSES}{part.id}"), *own]
        if part.role == "demo":
            return own or [("demo", part.released, f"{COURSES}{part.id}")]
        if part.role != "answer":
            return own
        stub: tuple[Whose, str, str] = ("default", part.released, f"{COURSES}stub for {part.id}")
        # An answer cell may have been turned to text by accident, or to put it out of use.
        return [("default", part.source, label), stub] if part.saved and not own else [stub, *own]

    def _parsed(self, part: Part, source: str, label: str) -> Sequence[Statement]:
        try:
            return statements_of(source, label)
        except SyntaxError as error:
            self.syntax_errors[part.id] = error.msg
            return ()
