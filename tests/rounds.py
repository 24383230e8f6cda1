"""A class with written answers, and markers who work through their pages without a browser."""

import json
import re

import pytest
from terms import Term, lesson

from autograder.marking.importing import import_marks
from autograder.marking.packets import write_packets
from autograder.release.generate import release

MODEL = """Errors differ, so they cancel.

=== BEGIN MARK SCHEME ===
- 1 point: the trees differ.
- 1 point: their errors cancel.
- 2 points: shared errors remain.
=== END MARK SCHEME ==="""
ESSAYS = {
    f"s{n}": f"Answer {n}. " + ["The trees differ a lot.", "Noise cancels in a mean."][n % 2]
    for n in range(8)
}


class Round(Term):
    def hand_in(self, student, essay):
        self.submit(student, {"a.ipynb": lesson("a", essay=essay)})

    def packets(self, *markers):
        return write_packets(self.course, self.config, "unit1", markers)

    def path(self, marker):
        return self.root / f"marking/unit1/{marker}.html"

    def shown(self, marker):
        """The answers in a marker's page, each with its question."""
        if not self.path(marker).exists():
            return []
        packet = json.loads(
            re.search('id="packet">(.*)</script>', self.path(marker).read_text())[1]
        )
        return [one | {"question": q} for q in packet["questions"] for one in q["answers"]]

    def sent(self, marker, ticks=(True, False, True), comment="", time=1, only=""):
        """A file of the same mark for each answer that holds the text `only`."""
        marks, schemes = {}, {}
        for one in (one for one in self.shown(marker) if only in one["text"]):
            worth = [worth for worth, _ in one["question"]["points"]]
            score = ticks and sum(w * tick for w, tick in zip(worth, ticks))
            schemes[scheme := one["question"]["scheme"]] = one["question"]["words"]
            marks[one["token"]] = {key: one[key] for key in ("answer", "second")}
            marks[one["token"]] |= dict(most=one["question"]["most"], worth=worth, ticks=ticks)
            marks[one["token"]] |= dict(score=score, scheme=scheme, comment=comment, time=time)
        path = self.root / f"unit1-{marker}-marks ({time}).json"
        whole = {"forestlab_marks": 1, "assignment": "unit1", "marker": marker, "marks": marks}
        path.write_text(json.dumps(whole | {"schemes": schemes}))
        return path

    def take(self, *files, replace=False):
        return import_marks(self.course, self.config, files, replace)

    def why(self, student):
        return next(one for one in self.results()[student].lines if one.item.name == "why")


@pytest.fixture
def written(tiny):
    """Eight students have answered, and a ninth has not."""
    term = Round(tiny.root)
    term.set_master("a", essay=MODEL)
    release(term.course, term.config, "unit1")
    for student, essay in (ESSAYS | {"blank": ""}).items():
        term.hand_in(student, essay)
    term.grade()
    return term
