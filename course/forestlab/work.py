"""The learner's saved work: their pieces, loaded in order, each on top of those before it."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from forestlab import learner, reference
from forestlab.checks import examine
from forestlab.notebooks import Unreadable, define, path_of, read_cells, source_of
from forestlab.notice import Kind, Notice
from forestlab.outline import Lesson

STAND_INS = "stand-ins.json"  # {piece: source}; not a notebook, so never taken for an answer

WORDS = {"passed": "right", "failed": "check not passed", "waiting": "not written yet"}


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
            return Standing("waiting", str(reason))
        self.variables |= define(piece, source, f"{lesson.file}: {piece}", self.variables)
        if not source:
            return Standing("waiting", "not in the saved notebook")
        if piece in lesson.provided or not self.checked:
            return Standing("passed", "loaded")
        kind = examine(piece, self.variables, thorough=False).kind
        if kind != "passed" and (culprit := self._unready_piece_in(piece)):
            return Standing("waiting", f"waiting for `{culprit}`")
        return Standing(kind, WORDS[kind])

    def _unready_piece_in(self, piece: str) -> str | None:
        """An earlier piece that this one uses and that falls short, so one mistake shows once."""
        used = learner.reachable([self.variables.get(piece)])
        for name, standing in self.standings.items():
            unready = standing.kind != "passed" and not standing.borrowed
            if unready and any(self.variables.get(name) is thing for thing in used):
                return name
        return None
