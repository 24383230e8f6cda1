"""Merge a lesson's newer version into someone's copy of it, cell by cell."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from forestlab.notebook.bases import Base, Raw, base_of, fingerprint, key_of
from forestlab.notebook.cells import cell_id, cell_of
from forestlab.runtime.files import digest

Key = str | int  # a cell of ours by its id, or one that they added by its place


@dataclass(frozen=True)
class Conflict:
    cell: str
    words: str  # what happened, and what was done about it
    new_text: str = ""  # if that is not in the merged notebook


@dataclass
class Merge:
    """Merges `new` into `own`. For a learner, the course's cells win and their version stays too.

    For an instructor, whose points and tags count as well, their own version always wins.
    """

    own: Sequence[Raw]
    new: Sequence[Raw]
    base: Base
    for_instructor: bool = False
    conflicts: list[Conflict] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._new = {key_of(cell): cell for cell in self.new}
        self._latest = base_of(self.new, self.for_instructor)
        self._own = self._identified()
        self._taken = {cell.get("id") for cell in [*self.own, *self.new]}
        self.cells = [cell for key in self._order() for cell in self._merged(key)]

    @property
    def changes_text(self) -> bool:
        return [*map(self._print, self.cells)] != [*map(self._print, self.own)]

    def _print(self, cell: Raw) -> str:
        return fingerprint(cell, self.for_instructor)

    def _identified(self) -> dict[Key, Raw]:
        """Their cells: ours by our ids, and those that they added by their places.

        A cell that has lost its id is known by its text, if that is as it was released.
        """
        free = dict.fromkeys([*self.base, *self._new])
        keys: dict[int, str] = {}
        for place, cell in enumerate(self.own):
            if (key := key_of(cell)) in free:
                keys[place] = key
                del free[key]
        by_text: dict[str, list[str]] = {}
        for key in free:
            for text in {self.base.get(key), self._latest.get(key)} - {None}:
                by_text.setdefault(str(text), []).append(key)
        for place, cell in enumerate(self.own):
            fitting = [] if place in keys else by_text.get(self._print(cell), [])
            for key in [key for key in fitting if key in free][:1]:
                keys[place] = key
                del free[key]
        return {keys.get(place, place): cell for place, cell in enumerate(self.own)}

    def _order(self) -> list[Key]:
        """The new order, unless they have moved cells. Other cells follow the one above them.

        A new cell goes above their added ones, so that a stub never replaces an answer.
        """
        shared = self._own.keys() & self.base.keys()
        moved = [k for k in self._own if k in shared] != [k for k in self.base if k in shared]
        ours: list[Key] = list(self._new)
        both = self._own.keys() & set(ours)
        following: dict[Key | None, list[Key]] = {}
        for keys in ours, list(self._own):
            above = None
            for key in keys:
                if key in both:
                    above = key
                else:
                    following.setdefault(above, []).append(key)
        order = following.get(None, [])
        for key in (key for key in (self._own if moved else ours) if key in both):
            order += [key, *following.get(key, [])]
        return order

    def _merged(self, key: Key) -> list[Raw]:
        if isinstance(key, int):
            return [self._own[key]]
        own, new, before = self._own.get(key), self._new.get(key), self.base.get(key)
        we_changed = self._latest.get(key) != before
        if not own:
            return self._where_missing(key, self._new[key]) if we_changed else []
        if new and self._print(own) == self._latest[key]:
            return [self._kept(own, new)]
        if self._print(own) == before:
            return [new] if new else []
        if not new:
            self._note(key, "is no longer in the lesson. You changed it, so yours stays")
            return [own if self.for_instructor else self._as_added(own)]
        is_an_answer = not self.for_instructor and cell_of(new).role in ("answer", "written")
        if not we_changed or (is_an_answer and not before):
            return [self._kept(own, new)]
        if self.for_instructor or is_an_answer:
            self._note(key, "has a new version. You changed it too, so yours stays", new)
            return [self._kept(own, new)]
        self._note(key, "has a new version. You changed it too, so yours stays, just above")
        return [self._as_added(own), new]

    def _where_missing(self, key: str, new: Raw) -> list[Raw]:
        if key in self.base and self.for_instructor:
            self._note(key, "has a new version. You deleted it, so it stays out", new)
            return []
        return [new]

    def _kept(self, own: Raw, new: Raw) -> Raw:
        """Their cell, with its output. A learner's gets the new points."""
        grading = new.get("metadata", {}).get("nbgrader")
        if self.for_instructor or not grading:
            return own
        return own | {"metadata": own.get("metadata", {}) | {"nbgrader": grading}}

    def _as_added(self, cell: Raw) -> Raw:
        name = f"{cell_id(cell)[:40]}-yours"
        while name in self._taken:
            name = f"{cell_id(cell)[:40]}-{digest(name)[:8]}"
        self._taken.add(name)
        return cell | {"id": name, "metadata": {}}

    def _note(self, key: str, words: str, new: Raw | None = None) -> None:
        self.conflicts.append(Conflict(key, words, cell_of(new).source if new else ""))
