"""The learner's saved work: their pieces, loaded in order, each on top of those before it."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from forestlab import reference
from forestlab.checks import examine
from forestlab.notebooks import Unreadable, define, path_of, read_cells, source_of
from forestlab.notice import Kind, Notice
from forestlab.outline import Lesson

STAND_INS = "stand-ins.json"  # {piece: source}; not a notebook, so never taken for an answer


def stand_ins(folder: Path) -> dict[str, str]:
    path = folder / STAND_INS
    try:
        saved = json.loads(path.read_bytes()) if path.exists() else {}
        for source in saved.values():
            compile(source, STAND_INS, "exec")
    except (OSError, ValueError, TypeError, AttributeError, SyntaxError):
        Notice("info", f"`{STAND_INS}` is damaged, so no stand-in is used. Delete it.").show()
        return {}
    return dict(saved)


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

    @cached_property
    def spares(self) -> dict[str, str]:
        return stand_ins(self.folder)

    def load(self, lessons: Iterable[Lesson]) -> "Work":
        for lesson in lessons:
            for piece in lesson.pieces:
                standing = self._load_own(piece, lesson)
                # What a lesson provides is no answer, so it needs no asking for.
                spare = reference.source(piece) if piece in lesson.provided else ""
                if standing.kind != "passed" and (spare := self.spares.get(piece, spare)):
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
