import csv
import json
import logging
import shutil
from contextlib import chdir

import pytest
from classes import Course, Notebook
from nbgrader.apps import ExportApp, ZipCollectApp

from autograder.course import open_course
from autograder.grading.converter import Autograde
from autograder.lms.deadlines import set_deadline
from autograder.lms.people import People
from autograder.lms.roster import import_roster
from autograder.releasing import release
from autograder.results import results


class Term(Course):
    """A course of two lessons, whose commands run in this process."""

    def __init__(self, root):
        self.root, self.unit = root, "unit1"
        self.archive = root / "downloaded/unit1/archive"
        self.archive.mkdir(parents=True)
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
        return self.run(ZipCollectApp, "unit1", *options)

    def grade(self):
        self.course.assignment_id = "unit1"
        Autograde(self.course, config=self.config, workers=1).start()

    def export(self, *options):
        return self.run(ExportApp, *options)

    def table(self, name):
        with (self.root / name).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def files(self, student):
        return {path.name: path.read_bytes() for path in self.folder(student).iterdir()}

    def results(self):
        return {one.student.id: one for one in results(self.course, self.config, "unit1")}


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("lms"), notebooks=["01_variance", "02_splits"])
    app = open_course(course.root)
    release(app.coursedir, app.config, "unit1")
    shutil.rmtree(course.root / "course")
    return course.root


@pytest.fixture
def term(released, tmp_path):
    return Term(shutil.copytree(released, tmp_path / "course"))
