"""The documented commands in any order, against a small model of what each student should get."""

import os
import shutil
from itertools import count

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from terms import Term, both, from_canvas

from autograder.course.problems import Problem

STUDENTS = "ana", "bo"
students = st.sampled_from(STUDENTS)
works = st.tuples(st.booleans(), st.sampled_from(["One.", "Two."]), st.booleans())
LOSS = {"none": 0, "10%/day": 0.1, "zero": 1}


class ATerm(RuleBasedStateMachine):
    """A hand-in is (right, essay, late). A master is (worth, strict)."""

    def __init__(self, term):
        super().__init__()
        self.term, self.numbers = term, count(1)
        self.downloads = {}  # by number: a student, and their hand-in
        self.collected = {}  # by student
        self.graded = {}  # by student: the work, and the master
        self.marks = {}  # by student: the mark, and the essay and points that it is for
        self.master = self.registered = 4, True
        self.policy = "10%/day"

    @initialize(first=works, second=works)
    def begin(self, first, second):
        self.hand_in("ana", first, False)
        self.hand_in("bo", second, True)
        self.mark("ana", 1)

    @rule(student=students, work=works, at_once=st.booleans())
    def hand_in(self, student, work, at_once):
        """A resubmission, or someone's work in a wrong download."""
        number, (right, essay, late) = next(self.numbers), work
        files = from_canvas(student, both(right=right, essay=essay), number, late)
        self.term.download(files, f"{number}.zip")
        self.downloads[number] = student, work
        if at_once:
            self.collect(True)

    @precondition(lambda self: len(self.downloads) > 1)
    @rule(data=st.data(), at_once=st.booleans())
    def remove_a_download(self, data, at_once):
        number = data.draw(st.sampled_from(sorted(self.downloads)))
        (self.term.archive / f"{number}.zip").unlink()
        del self.downloads[number]
        if at_once:
            self.collect(True)

    @rule(and_grade=st.booleans())
    def collect(self, and_grade):
        self.term.collect()
        self.collected = dict(self.downloads.values())
        if and_grade:
            self.autograde()

    def _graded(self):
        self.graded |= {s: (work[:2], self.master) for s, work in self.collected.items()}

    @rule()
    def autograde(self):
        try:
            self.term.grade()
        except Problem as refusal:
            assert self.master[0] != self.registered[0] and "autograder regrade" in str(refusal)
        else:
            self._graded()

    @rule()
    def regrade(self):
        self.term.regrade()
        self.registered = self.master
        self._graded()

    @rule(student=students, share=st.sampled_from([0, 0.5, 1]))
    def mark(self, student, share):
        if student in self.graded and self.graded[student][0]:
            (_, essay), (worth, _) = self.graded[student]
            if worth:
                self.term.mark(student, share * worth)
                self.marks[student] = share * worth, (essay, worth)

    @rule(worth=st.sampled_from([0, 2, 4]), strict=st.booleans(), at_once=st.booleans())
    def change_the_master(self, worth, strict, at_once):
        self.master = worth, strict
        self.term.set_master("a", worth=worth, strict=strict)
        if at_once:
            self.regrade()

    @rule(day=st.integers(1, 9), policy=st.sampled_from(sorted(LOSS)))
    def change_the_deadline(self, day, policy):
        self.term.deadline(f"2027-03-0{day} 12:00", policy=policy)
        self.policy = policy

    @rule(student=students, content=st.sampled_from(["", "{}", '{"format": 7}', None]))
    def damage_a_record(self, student, content):
        if (folder := self.term.folder(student, "autograded")).exists():
            if content is None:
                shutil.rmtree(folder)
            else:
                (folder / "record.json").write_text(content)
            self.graded[student] = None, None

    @rule()
    def damage_the_receipts(self):
        self.collect(False)
        (self.term.root / "downloaded/unit1/collected.json").write_text("{")
        self.collect(False)

    def expected(self, student):
        if student not in self.collected:
            return "absent"
        (right, essay, late), (worth, strict) = self.collected[student], self.master
        if self.graded.get(student) != ((right, essay), self.master):
            return "not graded"
        mark, given_for = self.marks.get(student, (0, None))
        if worth and given_for != (essay, worth):
            return "not yet marked"
        score = 3 + 3 * (right or not strict) + mark * bool(worth)
        return round(score * (1 - late * LOSS[self.policy]), 2)

    @invariant()
    def the_export_is_what_each_should_get(self):
        expected = {student: self.expected(student) for student in STUDENTS}
        assert self.term.exported() == expected | {"cy": "absent"}
        final = [one for one in expected.values() if not isinstance(one, str)]
        uploaded = [float(row["Unit 1 (17)"]) for row in self.term.table("grades-canvas.csv")[1:]]
        assert uploaded == [round(one * 50 / (6 + self.master[0]), 2) for one in final]
        for student, one in expected.items():
            if one in ("not graded", "not yet marked"):
                assert student in self.term.said.partition("No final mark")[2]


def test_any_order_of_commands(tiny_template, tmp_path):
    folders = (tmp_path / str(number) for number in count())

    @seed(2027)
    def machine():
        return ATerm(Term(shutil.copytree(tiny_template, next(folders))))

    run_state_machine_as_test(
        machine,
        settings=settings(
            max_examples=int(os.environ.get("TERMS", 5)),
            stateful_step_count=14,
            phases=[Phase.generate],
            deadline=None,
            database=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
