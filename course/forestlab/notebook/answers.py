"""Find a learner's answers by running their code and looking at what each name then holds.

`carry_forward`, `progress`, `hand_in`, `check` and the grader all call `Answers.readings`, so they
all read the work in the same way.
"""

import builtins
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import dropwhile
from types import ModuleType
from typing import Any

from forestlab.notebook.parts import Part
from forestlab.notebook.program import Program, Step
from forestlab.notebook.reading import Failure, Host, Reading, Terms
from forestlab.notebook.statements import ANYTHING
from forestlab.runtime.imports import OF_THE_COURSE
from forestlab.runtime.uses import CONSTANTS, uses


class Answers:
    """The answers in one saved notebook, on top of the pieces from `earlier` lessons."""

    def __init__(self, program: Program, earlier: Mapping[str, Any], host: Host) -> None:
        self.program, self.earlier, self.host = program, dict(earlier), host

    def _read(self, terms: Terms) -> Reading:
        return Reading(self.program, self.earlier, self.host, terms)

    @cached_property
    def first(self) -> Reading:
        """The first reading, which runs the whole notebook with a short limit on each statement.

        It is nearly always the only reading needed.
        """
        return self._read(Terms(self.host.libraries)).run()

    def readings(self, names: Collection[str], test: str) -> Iterator[Reading]:
        """Yield the readings to try, in order, for the answer that sets `names`.

        The first one that passes holds the answer. `test` is the id of the first cell that tests
        it.
        """
        reading = self.first
        cut = {step for step, failure in reading.failures.items() if failure.cut_short}
        if not any(step.statement.sets.intersection(names) for step in cut):
            yield reading
        if needed := frozenset(_left_undone(reading, names)):
            libraries = self.host.libraries and OF_THE_COURSE
            reading = self._read(Terms(libraries, needed, _too_slow(reading) - needed)).run()
            yield reading
        lacks_a_library = bool(self.host.libraries and libraries_lacking(reading, names))
        yield from self._before_changes(names, test, reading)
        if lacks_a_library:
            yield self._read(replace(reading.terms, libraries=None)).run()

    def _before_changes(
        self, names: Collection[str], test: str, last: Reading
    ) -> Iterator[Reading]:
        """Yield readings that stop early, if cells below the answer's check change the answer.

        One stops at the version before the final one, and one at the first version. So a name that
        is used again further down does not undo a green check.
        """
        rest = list(dropwhile(lambda part: part.id != test, self.program.parts))
        watched = {part.id for part in rest if part.is_their_code or part.role == "given"}
        if not watched:
            return
        held: dict[bytes, Part] = {}

        def note(reading: Reading, part: Part) -> None:
            if part.id in watched or part.id == test:
                digest = uses(reading.variables, names).digest
                held[digest] = held.pop(digest, part)

        terms = replace(last.terms, skipped=_too_slow(last))
        self._read(terms).run(note)
        *before, _ = held.values()
        for part in before[-1:] + before[:-1][:1]:
            yield self._read(replace(terms, until=part)).run()


def unchecked(
    programs: Iterable[Program], earlier: Mapping[str, Any], host: Host
) -> dict[str, Any]:
    """What these notebooks define, right or wrong, each on top of those before it."""
    pieces = dict(earlier)
    for program in programs:
        reading = next(Answers(program, pieces, host).readings(program.answers, ""))
        held = {
            name: reading.variables[name] for name in program.answers.keys() & reading.variables
        }
        pieces |= reading.given | held
    return pieces


def failures_behind(reading: Reading, names: Collection[str]) -> dict[Step, Failure]:
    """The statements that failed, and that the answer may have needed, from the top down."""
    undone = _left_undone(reading, names) if reading.failures else []
    return {step: failure for step, failure in reading.failures.items() if step in undone}


def libraries_lacking(reading: Reading, names: Collection[str]) -> list[str]:
    """List the libraries that the answer could not import, in its notebook or its last call."""
    failed = {failure.library for failure in failures_behind(reading, names).values()}
    return sorted(failed - {""} | reading.gate.refused)


def _too_slow(reading: Reading) -> frozenset[Step]:
    return frozenset(step for step, failure in reading.failures.items() if failure.too_slow)


def _left_undone(reading: Reading, names: Collection[str]) -> set[Step]:
    """The failed statements and skipped demonstrations that could matter to an answer.

    This only decides what gets a second chance, with more time. It never leaves anything out.
    """
    variables, program = reading.variables, reading.program
    wanted = uses(variables, names).names
    if not reading.failures and _all_set(wanted, variables):
        return set()
    steps = [step for part in program.parts for step in program.all_steps(part)]
    undone = set()
    for _ in range(2):  # the second time, for what stands below the line that needs it
        for step in reversed(steps):
            sets, reads = step.statement.sets, step.statement.reads
            if step.whose == "demo":
                matters = not _all_set(sets & wanted, variables)
            elif step in reading.failures:
                matters = bool(sets & {*wanted, ANYTHING}) or _may_fill(reads, wanted, variables)
            else:
                matters = bool(sets & wanted)
            if matters:
                wanted |= uses(variables, reads).names
                undone |= {step} if step in reading.failures or step.whose == "demo" else set()
        if _all_set(wanted, variables):
            break
    return undone


def _all_set(names: Collection[str], variables: Mapping[str, Any]) -> bool:
    return all(name in variables or hasattr(builtins, name) for name in names)


def _may_fill(reads: Collection[str], wanted: set[str], variables: Mapping[str, Any]) -> bool:
    """Whether a statement can reach a list, a table or the like that is wanted."""
    shared = map(variables.get, uses(variables, reads).names & wanted)
    return any(not (callable(one) or isinstance(one, (*CONSTANTS, ModuleType))) for one in shared)
