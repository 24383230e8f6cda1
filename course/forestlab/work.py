"""The learner's saved work: their pieces, loaded in order, each on top of those before it."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from forestlab import reference
from forestlab.checks import examine
from forestlab.notebooks import Unreadable, define, path_of, read_cells, source_of
from forestlab.notice import Kind
from forestlab.outline import Lesson

STAND_INS = "stand-ins.json"  # {piece: source}; not a notebook, so never taken for an answer


def stand_ins(folder: Path) -> dict[str, str]:
    path = folder / STAND_INS
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except (ValueError, TypeError) as error:
        raise Unreadable(f"{path} is damaged ({error}). Delete it, and try again.") from None


@dataclass(frozen=True)
class Standing:
    kind: Kind
    words: str
    borrowed: bool = False


@dataclass
class Work:
    folder: Path
    checked: bool = True
    variables: dict[str, Any] = field(default_factory=dict)
    standings: dict[str, Standing] = field(default_factory=dict)

    def load(self, lessons: Iterable[Lesson]) -> "Work":
        spares = stand_ins(self.folder)
        for lesson in lessons:
            for piece in lesson.pieces:
                standing = self._load_own(piece, lesson)
                # What a lesson provides is no answer, so it needs no asking for.
                spare = reference.source(piece) if piece in lesson.provided else ""
                if standing.kind != "passed" and (spare := spares.get(piece, spare)):
                    self.variables |= define(piece, spare, reference.origin(piece), self.variables)
                    standing = Standing(standing.kind, standing.words, borrowed=True)
                self.standings[piece] = standing
        return self

    def _load_own(self, piece: str, lesson: Lesson) -> Standing:
        try:
            source = source_of(piece, lesson, read_cells(path_of(lesson, self.folder)))
        except Unreadable as reason:
            return Standing("waiting", f"cannot be loaded: {reason}")
        self.variables |= define(piece, source, f"{lesson.file}: {piece}", self.variables)
        if not source:
            return Standing("waiting", "is not in the saved notebook")
        if piece in lesson.provided or not self.checked:
            return Standing("passed", "is loaded")
        return Standing(*examine(piece, self.variables, thorough=False).in_brief())
