"""Scratch course folders and hand-made submissions, for tests that run nbgrader's commands."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from copy import deepcopy
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from autograder.demo.answers import hand_in
from autograder.gradebook.records import Record
from autograder.sandbox.limits import CannotConfine, Sandbox
from autograder.sandbox.remote import Remote
from autograder.sandbox.session import session
from forestlab.runtime import places

FIRST = "01_variance"  # 12 automatic points: variance 5, total_variance 4, variance_reduction 3


@cache
def can_confine():
    try:
        with session(Sandbox().limits(), {}) as process:
            Remote(process, print)
            return True
    except CannotConfine:
        return False


def require_confinement():
    if not can_confine():
        pytest.skip("this system cannot confine a process")


@cache
def _saved(name, unit, solved):
    with TemporaryDirectory() as folder:
        hand_in(Path(folder), unit, solved)
        return json.loads(Path(folder, f"{name}.ipynb").read_bytes())


def code(source, **more):
    return {"cell_type": "code", "metadata": {}, "source": source, "outputs": [], **more}


def prose(source):
    return {"cell_type": "markdown", "metadata": {}, "source": source}


class Notebook(dict):
    """A student's saved notebook, with ways to spoil it."""

    def __init__(self, name=FIRST, solved=True, unit="unit1"):
        super().__init__(deepcopy(_saved(name, unit, solved)))
        self.file = f"{name}.ipynb"

    def place(self, cell_id):
        return next(i for i, cell in enumerate(self["cells"]) if cell.get("id") == cell_id)

    def cell(self, cell_id):
        return self["cells"][self.place(cell_id)]

    def text(self, cell_id):
        return "".join(self.cell(cell_id)["source"])

    def write(self, cell_id, source):
        self.cell(cell_id)["source"] = source
        return self

    def after(self, cell_id, *cells):
        place = self.place(cell_id) + 1
        self["cells"][place:place] = cells
        return self

    def without(self, cell_id):
        del self["cells"][self.place(cell_id)]
        return self


class Course:
    def __init__(self, root, notebooks=(FIRST,), settings="", unit="unit1"):
        """Only the named notebooks are in the unit; None keeps the whole course."""
        self.root, self.unit = root, unit
        shutil.copytree(places.SOLUTIONS, root / "solutions")
        for path in root.glob("solutions/*/*.ipynb"):
            if notebooks and path.stem not in notebooks:
                path.unlink()
        self.configure(settings)

    @classmethod
    def at(cls, root):
        """A course folder that is there already."""
        course = cls.__new__(cls)
        course.root, course.unit = root, "unit1"
        return course

    def configure(self, settings):
        (self.root / "nbgrader_config.py").write_text(
            "from autograder.config import configure\nc = get_config()\nconfigure(c)\n"
            f"c.Sandbox.confine = {can_confine()}\n{settings}\n"
        )

    def folder(self, student, step="submitted"):
        return self.root / step / student / self.unit

    def submit(self, student, work):
        """`work` is a Notebook, a list of them, or {file name: notebook or bytes}."""
        work = [work] if isinstance(work, Notebook) else work
        files = {one.file: one for one in work} if isinstance(work, list) else work
        for name, content in files.items():
            path = self.folder(student) / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(
                content if isinstance(content, bytes) else json.dumps(content).encode()
            )

    def command(self, *words):
        return [sys.executable, "-m", "nbgrader", *words]

    def autograde(self, *options, ok=True):
        command = self.command("autograde", self.unit, *options)
        done = subprocess.run(command, cwd=self.root, capture_output=True, text=True, timeout=400)
        assert (done.returncode == 0) == ok and "Traceback" not in done.stderr, done.stderr
        return done.stderr

    def sql(self, query, *values):
        with closing(sqlite3.connect(self.root / "gradebook.db")) as db, db:
            return db.execute(query, values).fetchall()

    def grades(self, student, column="auto_score"):
        return dict(
            self.sql(
                f"""SELECT c.name, g.{column} FROM grade g JOIN base_cell c ON c.id = g.cell_id
                JOIN submitted_notebook n ON n.id = g.notebook_id
                JOIN submitted_assignment a ON a.id = n.assignment_id WHERE a.student_id = ?""",
                student,
            )
        )

    def points(self, student, exercise=""):
        grades = self.grades(student)
        assert grades, f"{student} has no marks"
        prefix = exercise and f"{exercise}-"
        return round(
            sum(score or 0 for name, score in grades.items() if name.startswith(prefix)), 2
        )

    def record(self, student):
        return Record.read(self.folder(student, "autograded"))

    def notes(self, student):
        return "\n".join(self.record(student).all_notes())

    def marked(self, student, name=FIRST):
        return (self.folder(student, "autograded") / f"{name}.ipynb").read_text("utf-8")
