"""A course whose commands run in this process, and a tiny unit that is quick to grade."""

import csv
import io
import json
import logging
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, nullcontext

import nbformat
import pytest
from classes import Course, Notebook
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.apps import ExportApp, ZipCollectApp

from autograder.course.folder import open_course
from autograder.grading.autograde import Autograde
from autograder.grading.regrade import regrade
from autograder.judge import pools
from autograder.lms.deadlines import set_deadline
from autograder.lms.feedback_zip import return_feedback
from autograder.lms.people import People
from autograder.lms.roster import import_roster
from autograder.marking.appeals import settle
from autograder.release.generate import release
from autograder.results.standing import results

LESSONS = {"a": ("double", "2 * x"), "b": ("square", "x * x")}
ROSTER = """Student,ID,SIS Login ID,Section,Unit 1 (17),Unit 10 (18)
    Points Possible,,,,50.00,5.00
"Ash, Ana",101,ana,A,,
"Wu, Bo",102,bo,A,,
"Diaz, Cy",103,cy,A,,
"""
IN_CANVAS = {"ana": ("ashana", 101), "bo": ("wubo", 102), "cy": ("diazcy", 103)}
MARK = """UPDATE grade SET manual_score = ?, needs_manual_grade = 0
    WHERE cell_id IN (SELECT id FROM base_cell WHERE name = ?) AND notebook_id IN (SELECT n.id
    FROM submitted_notebook n JOIN submitted_assignment a ON a.id = n.assignment_id
    WHERE a.student_id = ?)"""


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def _cell(new, name, source, points=None, solution=False):
    about = {"grade_id": name, "grade": points is not None, "solution": solution}
    about |= {"locked": not solution, "schema_version": 3}
    about |= {} if points is None else {"points": points}
    return new(source, id=name, metadata={"nbgrader": about})


def lesson(name, right=True, essay="Because.", worth=4, strict=True, master=False):
    """Each has a function worth 3 points, and "a" a written answer too."""
    function, formula = LESSONS[name]
    body = f"    return {formula if right else '4 // (3 - x) * 0 + 4'}"
    body = f"    ### BEGIN SOLUTION\n{body}\n    ### END SOLUTION" if master else body
    test = f"for x in {[2, 3] if strict else [2]}:\n    assert {function}(x) == {formula}"
    cells = [
        _cell(new_code_cell, function, f"def {function}(x):\n{body}", solution=True),
        _cell(new_code_cell, f"{function}-test", test, 3),
        *[_cell(new_markdown_cell, "why", essay, worth, True)] * (name == "a"),
    ]
    return nbformat.writes(new_notebook(cells=cells)).encode()


def both(**changes):
    return {"a.ipynb": lesson("a", **changes), "b.ipynb": lesson("b")}


def from_canvas(student, files, attachment=1, late=False):
    name, number = IN_CANVAS[student]
    return {f"{name}_{'LATE_' * late}{number}_{attachment}_work.zip": zipped(files)}


class Term(Course):
    def __init__(self, root):
        self.root, self.unit = root, "unit1"
        self.archive = root / "downloaded/unit1/archive"
        self.archive.mkdir(parents=True, exist_ok=True)
        app = open_course(root)
        self.course, self.config = app.coursedir, app.config

    def roster(self, table):
        if isinstance(table, str):
            (self.root / "list.csv").write_text(table, encoding="utf-8")
            table = self.root / "list.csv"
        return import_roster(self.course, table)

    def people(self):
        return People(self.course).by_id

    def deadline(self, *words, **options):
        return set_deadline(self.course, self.config, "unit1", *words, **options)

    def work(self, name, **files):
        """A folder of notebooks, or of bytes; by default the first lesson, solved."""
        (folder := self.root / "work" / name).mkdir(parents=True)
        for file, content in (files or {"01_variance.ipynb": Notebook()}).items():
            data = content if isinstance(content, bytes) else json.dumps(content).encode()
            (folder / file).write_bytes(data)
        return folder

    def run(self, kind, *words):
        """Returns what the command logged."""
        lines, handler = [], logging.Handler()
        handler.emit = lambda record: lines.append(record.getMessage())
        with chdir(self.root):
            app = kind()
            app.initialize(list(words))
            app.log.addHandler(handler)
            try:
                app.start()
            finally:
                app.log.removeHandler(handler)
                self.said = "\n".join(lines)
        return self.said

    def collect(self, *options):
        return self.run(ZipCollectApp, self.unit, *options)

    def grade(self):
        self.course.assignment_id = self.unit
        Autograde(self.course, config=self.config, workers=1).start()

    def download(self, files, name="a.zip"):
        (self.archive / name).write_bytes(zipped(files))

    def set_master(self, name, **changes):
        path = self.root / "solutions/unit1" / f"{name}.ipynb"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(lesson(name, master=True, **changes))

    def mark(self, student, points, cell="why"):
        """As formgrader would; tests/browser marks through its pages."""
        self.sql(MARK, points, cell, student)

    def regrade(self, **options):
        return regrade(self.course, self.config, "unit1", **options)

    def appeal(self, student, exercise, points=None, reason="", undo=False, excuse=False):
        where = "unit1", student, exercise
        return settle(self.course, self.config, where, points, reason, undo, excuse)

    def feedback(self):
        return return_feedback(self.course, self.config, "unit1")

    def page(self, student):
        return (self.folder(student, "feedback") / "feedback.html").read_text("utf-8")

    def exported(self):
        """Each student's score in unit 1 or, if they have none, their status."""
        self.export()
        rows = [row for row in self.table("grades.csv") if row["assignment"] == "unit1"]
        return {r["student_id"]: float(r["score"]) if r["score"] else r["status"] for r in rows}

    def export(self, *options):
        return self.run(ExportApp, *options)

    def table(self, name):
        with (self.root / name).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def files(self, student):
        return {path.name: path.read_bytes() for path in self.folder(student).iterdir()}

    def results(self):
        return {one.student.id: one for one in results(self.course, self.config, self.unit)}


@pytest.fixture(scope="session")
def judges():
    with ThreadPoolExecutor(1) as executor:
        yield executor


@pytest.fixture(scope="module")
def warm(judges):
    """One judge serves every command, since starting one takes longer than a tiny class does."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pools, "pool", lambda *_: nullcontext((judges, 1)))
        yield


@pytest.fixture(scope="module")
def released(tmp_path_factory, warm):
    course = Course(tmp_path_factory.mktemp("lms"), notebooks=["01_variance", "02_splits"])
    app = open_course(course.root)
    release(app.coursedir, app.config, "unit1")
    shutil.rmtree(course.root / "course")
    return course.root


@pytest.fixture
def term(released, tmp_path):
    """Of the first two real lessons, with no students yet."""
    return Term(shutil.copytree(released, tmp_path / "course"))


@pytest.fixture(scope="module")
def tiny_template(tmp_path_factory, warm):
    Course.at(root := tmp_path_factory.mktemp("tiny")).configure("")
    term = Term(root)
    for name in LESSONS:
        term.set_master(name)
    release(term.course, term.config, "unit1")
    shutil.rmtree(root / "course")
    term.roster(ROSTER)
    term.deadline("2027-03-05 23:59", "America/New_York", "10%/day")
    return root


@pytest.fixture
def tiny(tiny_template, tmp_path):
    """A unit of 10 points with a deadline, and three students from Canvas."""
    return Term(shutil.copytree(tiny_template, tmp_path / "trees [2027]"))


@pytest.fixture
def marked(tiny):
    """Ana has all 10. Bo's `double` crashes, and he has 3 of 4 for his written answer."""
    tiny.download(from_canvas("ana", both()) | from_canvas("bo", both(right=False), 2))
    tiny.collect()
    tiny.grade()
    tiny.mark("ana", 4)
    tiny.mark("bo", 3)
    assert tiny.exported() == {"ana": 10, "bo": 6, "cy": "absent"}
    return tiny
