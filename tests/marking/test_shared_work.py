"""The report's list of matching work, on made-up students whom a model wrote."""

import tomllib
from pathlib import Path

import pytest
from answers import answer_cell, corpus
from classes import Course, Notebook
from terms import Term

from autograder.course.master import masters_of
from autograder.reports.class_report import write_report
from autograder.reports.shared_work import compare
from forestlab.notebook.outline import lesson_of

CLASS = {
    student: answers
    for path in sorted(Path(__file__).with_name("made_up").glob("*.toml"))
    for student, answers in tomllib.loads(path.read_text("utf-8")).items()
}


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    term = Term(Course(tmp_path_factory.mktemp("shared"), notebooks=None).root)
    masters = [m for unit in ("unit1", "unit2") for m in masters_of(term.course, term.config, unit)]

    def compared(students):
        works = {
            s: {(lesson_of(n).name, n): one for n, one in own.items()}
            for s, own in students.items()
        }
        return compare(masters, works, {})

    return compared


def test_disguised_copies_are_listed_and_independent_short_answers_are_not(compared):
    listed = dict(compared(CLASS).groups)
    copies = {(name.removesuffix("_copy"), name) for name in CLASS if name.endswith("_copy")}
    assert len(copies) == 4 and copies <= listed.keys()
    others = [
        match for pair in listed.keys() - copies for match in listed[pair] if match.is_telling
    ]
    assert len(others) <= 3 and all(len(match.left.split()) > 50 for match in others)


def test_the_corpuss_right_answers_match_no_other(compared):
    students = {}
    for answer in (answer for answer in corpus() if answer.right):
        if len(answer_cell(answer.exercise).splitlines()) < 15:
            students[str(answer)] = {answer.exercise: answer.code}
    found = compared(students)
    assert len(students) > 100 and not found.groups and not found.identical


def test_the_report_shows_each_kind_of_match_as_text(tmp_path, warm):
    term = Term(Course(tmp_path).root)
    odd = "def variance({0}):\n    {1} = sorted({0})\n"
    odd += "    return ({1}[-1] - {1}[0]) ** 2 / (len({1}) + 3) * 1.5"
    note = "# my aunt says that <b>spread</b> is what you put on toast, but here it is a number\n"
    own = {
        "ana": Notebook().write("why_not_impurity", CLASS["a1"]["why_not_impurity"]),
        "cy": Notebook(solved=False).write("variance", odd.format("xs", "ys")),
        "di": Notebook(solved=False).write("variance", odd.format("data", "ordered")),
        "ed": Notebook(solved=False).write("variance", note + "variance = 1"),
        "flo": Notebook(solved=False).write("variance", note + "variance = None"),
        "gus": Notebook(),
        "hal": Notebook(solved=False),
        "ida": Notebook(solved=False),
    }
    for student, work in (own | {"bo": own["ana"]}).items():
        term.submit(student, work)
    term.grade()
    page = (
        write_report(term.course, term.config, "unit1")
        .read_text()
        .partition("Work that matches")[2]
    )
    assert "ana, bo</b>: every answer is the same" in page and "hal" not in page.split()
    assert "cy, di</h3>" in page and "the same unusual wrong answer" in page
    assert "ed, flo</h3>" in page and "&lt;b&gt;spread" in page
    assert "<p>gus. </p>" in page.partition("match the public solutions")[2]
