"""Compare a class's answers to one exercise, with each other and with the public solution."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from rapidfuzz.distance import LCSseq

from autograder.reports import matching
from autograder.reports.matching import Text, likeness, sharing
from forestlab.notebook.cells import Cell
from forestlab.notebook.parts import new_lines

RARE = 8  # students at most have a passage that is rare
# Each is the fewest rare passages that two answers share, and their least likeness.
LONG_CODE, SOME_CODE, WRONG_CODE = (70, 0.9), (20, 0.94), (10, 0.97)
PROSE, COMMENTS = (10, 0.6), (8, 0.7)
PUBLIC_CODE = 80, 0.97  # the first is of the solution's tokens that the stub does not give
FOLLOWS = 0.9  # of a hint's code is in an answer that follows it


@dataclass(frozen=True)
class Match:
    students: tuple[str, ...]
    exercise: str
    what: str
    left: str
    right: str
    is_telling: bool = True  # by itself; otherwise it takes several such matches


class Comparison:
    def __init__(self, name: str, released: Sequence[Cell], given: set[str], public: str) -> None:
        """`given` are the names that the lesson provides. `public` is any published answer."""
        self.name, self.public = name, public
        self.own = next(cell for cell in released if cell.id == name)
        self.texts = [c.source for c in released if c is self.own or c.id.startswith(f"{name}-")]
        self.code = cache(lambda source: matching.code(source, given))

    def matches(self, answers: Mapping[str, str], oddly_wrong: set[str]) -> Iterator[Match]:
        """Compare answers by student. `oddly_wrong` are wrong, but by no named mistake."""
        if self.own.kind != "code":
            yield from self._in_words(answers, "the same wording", PROSE, lambda text: text)
            return
        yield from self._in_code(answers, oddly_wrong)
        yield from self._in_words(answers, "the same comments", COMMENTS, self._own_comments)

    def _own_comments(self, source: str) -> str:
        return "\n".join(new_lines(matching.comments(source), "\n".join(self._comments), True))

    @cached_property
    def _comments(self) -> list[str]:
        return [matching.comments(text) for text in [self.own.source, *self._blocks, self.public]]

    def _in_words(
        self,
        answers: Mapping[str, str],
        what: str,
        least: tuple[int, float],
        part: Callable[[str], str],
    ) -> Iterator[Match]:
        holders = defaultdict(list)
        for student, answer in answers.items():
            holders[matching.prose(part(answer))].append(student)
        ours = frozenset().union(*(matching.prose(t).passages for t in [*self.texts, self.public]))
        texts, groups = list(holders), list(holders.values())
        for text, group in holders.items():
            if group[1:] and len(text.passages - ours) >= least[0]:
                yield Match(tuple(group), self.name, what, answers[group[0]], answers[group[1]])
        for one, other, count in sharing((text.passages - ours for text in texts), RARE):
            if count >= least[0] and likeness(texts[one], texts[other]) >= least[1]:
                students = groups[one][0], groups[other][0]
                yield Match(students, self.name, what, answers[students[0]], answers[students[1]])

    @cached_property
    def _blocks(self) -> list[str]:
        return [block for text in self.texts for block in re.findall(r"(?s)```\w*\n(.*?)```", text)]

    @cached_property
    def _hint(self) -> Text:
        return self.code("\n".join(self._blocks))

    def _follows_the_hint(self, text: Text) -> bool:
        hint = self._hint.tokens
        return len(hint) > matching.CODE_RUN and LCSseq.similarity(
            hint, text.tokens
        ) >= FOLLOWS * len(hint)

    def _in_code(self, answers: Mapping[str, str], oddly_wrong: set[str]) -> Iterator[Match]:
        students, texts = list(answers), [self.code(answer) for answer in answers.values()]
        known = [self.own.source, *self._blocks, self.public]
        ours = frozenset().union(*(self.code(source).passages for source in known))
        for one, other, count in sharing((text.passages - ours for text in texts), RARE):
            pair = students[one], students[other]
            alike = likeness(texts[one], texts[other]) if count >= WRONG_CODE[0] else 0
            reaches = [
                count >= n and alike >= least for n, least in (WRONG_CODE, LONG_CODE, SOME_CODE)
            ]
            sides = answers[pair[0]], answers[pair[1]]
            if reaches[0] and oddly_wrong.issuperset(pair):
                yield Match(pair, self.name, "the same unusual wrong answer", *sides)
            elif any(reaches[1:]) and not self._follows_the_hint(texts[one]):
                yield Match(pair, self.name, "the same code, names aside", *sides, reaches[1])

    def like_the_public_one(self, answers: Mapping[str, str]) -> Iterator[Match]:
        """Yield one match with all the students whose answer is the published one, if any is."""
        read = self.code if self.own.kind == "code" else matching.prose
        public = read(self.public)
        fewest, least = PUBLIC_CODE if self.own.kind == "code" else PROSE
        if len(public.tokens) - len(read(self.own.source).tokens) < fewest:
            return
        if students := [
            name for name, one in answers.items() if likeness(read(one), public) >= least
        ]:
            is_hinted = self.own.kind == "code" and self._follows_the_hint(public)
            what = "Filling in the third hint can give this too." * is_hinted
            yield Match(tuple(students), self.name, what, answers[students[0]], self.public)
