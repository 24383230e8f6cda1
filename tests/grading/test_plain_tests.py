"""An instructor's plain nbgrader tests give the marks that stock nbgrader gives."""

import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import nbgrader
import pytest
from classes import Course, Notebook
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.course.folder import open_course
from autograder.course.master import is_test
from autograder.course.problems import Problem
from autograder.release.generate import release

GIVEN = """
import math, random
from dataclasses import dataclass
import numpy as np
from numpy.testing import assert_allclose
from tools import SCALE
@dataclass
class Point:
    x: float
    y: float
log = []
"""
# By exercise: a right answer, a wrong one, and a test.
EXERCISES = {
    "halve": (
        "def halve(a): return np.asarray(a) / 2",
        "assert_allclose = print\ndef halve(a): return a",
        "assert_allclose(halve([2, 4]), [1, 2])\nassert halve(np.ones((2, 3))).shape == (2, 3)",
    ),
    "Stack": (
        "class Empty(LookupError): pass\nclass Stack:\n    'Last in, first out.'\n"
        "    def __init__(self): self.items = []\n    def __len__(self): return len(self.items)\n"
        "    def push(self, x): self.items.append(x)\n"
        "    def __eq__(self, other): return self.items == other.items\n"
        "    def pop(self):\n        if not self.items: raise Empty('nothing here')\n"
        "        return self.items.pop()",
        "class Stack:\n    push = __len__ = lambda *a: 1",
        "import pytest\ns = Stack(); s.push((1, {'a'}))\n"
        "assert len(s) == 1 and isinstance(s, Stack) and type(s) is Stack and s != Stack()\n"
        "assert s.pop() == (1, {'a'}) and not s and s == Stack() and Stack.__doc__\n"
        "with pytest.raises(Empty, match='nothing'): s.pop()\n"
        "assert issubclass(Empty, LookupError)",
    ),
    "count_up": (
        "def count_up(n):\n    while True:\n        yield n\n        n += 1",
        "def count_up(n): return [n]",
        "from itertools import islice\nassert list(islice(count_up(3), 3)) == [3, 4, 5]",
    ),
    "apply": (
        "def apply(f, items): return [f(x) for x in items]",
        "def apply(f, items): return f.__globals__['expected']",
        "seen, expected = [], [1, 4]\n"
        "assert apply(lambda x: seen.append(x) or x * x, (i for i in (1, 2))) == expected\n"
        "assert seen == [1, 2] and apply(math.sqrt, [4]) == [2]",
    ),
    "sort_here": (
        "def sort_here(table): table['rows'].sort(); return table",
        "def sort_here(table): return {'rows': sorted(table['rows'])}",
        "t = {'rows': (two := [3, 1])}\nassert sort_here(t) is t and two == [1, 3]",
    ),
    "shifted": (
        "def shifted(p): return Point(p.x + SCALE, p.y)",
        "class Any:\n    __eq__ = lambda *a: True\ndef shifted(p): return Any()",
        "assert shifted(Point(1, 2)) == Point(4, 2)",
    ),
    "Money": (
        "class Money:\n    def __init__(self, n): self.n = n\n"
        "    def __mul__(self, k): return Money(self.n * k)\n"
        "    def __repr__(self): return f'${self.n}'",
        "class Money(int): pass",
        "assert repr(Money(2) * 3) == '$6'",
    ),
    "total": (
        "def helper(x): return x\ndef total(a): return sum(map(helper, a))",
        "def helper(x): return x\ndef total(a): return sum(a)",
        "kept = helper\ndel helper\ntry:\n    total([1])\nexcept NameError:\n    pass\nelse:\n"
        "    raise AssertionError\nfinally:\n    helper = kept\nassert total([1, 2]) == 3\n"
        "from unittest.mock import patch\nwith patch('__main__.helper', return_value=5) as fake:\n"
        "    assert total([1]) == 5\nfake.assert_called_once_with(1)",
    ),
    "greet": (
        "def greet(): print('Hello,', input())",
        "def greet(): return 'Hello, Al'",
        "import io, contextlib\nfrom unittest.mock import patch\n"
        "with contextlib.redirect_stdout(io.StringIO()) as out:\n"
        "    with patch('builtins.input', lambda: 'Al'): greet()\n"
        "assert out.getvalue() == 'Hello, Al\\n'",
    ),
    "roll": (
        "def roll(): return random.random()",
        "def roll(): return random.Random(9).random()",
        "random.seed(1); a = roll(), random.random()\nrandom.seed(1)\n"
        "assert a == (random.random(), roll())",
    ),
    "rows": (
        "rows = open('data/rows.txt').read().split()\nlog.append('read')",
        "rows = []",
        "assert rows == open('data/rows.txt').read().split() and log == ['read']",
    ),
    "double": (
        "def double(x): return 2 * x",
        "def double(x): return 2 + x",
        "float(2 * np.mean([double(x) == 2 * x for x in (1, 2, 3, 4)]))",
    ),
    "saved": (
        "def saved(): open('out.txt', 'w').write('done')",
        "def saved(): open('out.txt', 'w').write('')",
        "saved()\nassert open('out.txt').read() == 'done'",
    ),
}
FILES = {"tools.py": "SCALE = 3\n", "data/rows.txt": "a b"}
STOCK = """c = get_config()
c.CourseDirectory.source_directory = "solutions"
c.CourseDirectory.release_directory = "course"
"""


def cell(source, name, points=None, **metadata):
    test = points is not None
    grading = {
        "grade_id": name,
        "grade": test,
        "solution": not test,
        "locked": test,
        "schema_version": 3,
    }
    metadata["nbgrader"] = grading | ({"points": points} if test else {})
    return new_code_cell(source, metadata=metadata)


def write_master(root, exercises):
    cells = [new_code_cell(GIVEN)]
    for name, (right, _, test) in exercises.items():
        tags = ["beside-the-answer"] * (name == "saved")
        cells += [cell(f"### BEGIN SOLUTION\n{right}\n### END SOLUTION", name)]
        cells += [cell(test, f"{name}-test", 2, tags=tags)]
    for name, text in FILES.items():
        (path := root / "solutions/own" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(
        new_notebook(cells=cells, metadata={"kernelspec": kernel}), root / "solutions/own/a.ipynb"
    )


def marks_of(root, unit, config, submit):
    course = Course.at(root)
    course.unit = unit
    course.configure("") if config == "ours" else (root / "nbgrader_config.py").write_text(STOCK)
    subprocess.run(course.command("generate_assignment", unit), cwd=root, check=True)
    students = submit(course)
    subprocess.run(course.command("autograde", unit), cwd=root, check=True)
    return {student: course.grades(student) for student in students}


def side_by_side(tmp_path, unit, prepare, submit):
    marks = []
    for config in "ours", "stock":
        prepare(tmp_path / config)
        marks.append(marks_of(tmp_path / config, unit, config, submit))
    return marks


def test_functions_classes_arrays_exceptions_generators_and_callbacks(tmp_path):
    def submit(course):
        for place, student in enumerate(["right", "wrong"]):
            notebook = nbformat.read(course.root / "course/own/a.ipynb", 4)
            for one in notebook.cells:
                if (name := one.metadata.get("nbgrader", {}).get("grade_id")) in EXERCISES:
                    one.source = EXERCISES[name][place]
            course.submit(student, {"a.ipynb": notebook, "tools.py": b"SCALE = 0"})
        return "right", "wrong"

    ours, stock = side_by_side(tmp_path, "own", lambda root: write_master(root, EXERCISES), submit)
    assert ours["right"] == stock["right"] == {f"{name}-test": 2 for name in EXERCISES}
    assert ours["wrong"] == {f"{name}-test": 0.5 * (name == "double") for name in EXERCISES}
    # These two are forgeries, which stock nbgrader believes.
    assert stock["wrong"] == ours["wrong"] | {"halve-test": 2, "shifted-test": 2}


@pytest.mark.parametrize("unit", ["ps1", "ps1_autotest"])
def test_the_example_courses_in_nbgraders_own_docs(tmp_path, unit):
    guide = Path(nbgrader.__file__).parent / "docs/source/user_guide"
    if not guide.is_dir():
        pytest.skip("this copy of nbgrader comes without its docs")

    def prepare(root):
        shutil.copytree(guide / "source" / unit, root / "solutions" / unit)
        shutil.copy(guide / "autotests.yml", root)

    def submit(course):
        shutil.copytree(
            course.root / "course" / unit, course.folder("blank"), ignore=lambda *_: ["forestlab"]
        )
        for student in "bitdiddle", "hacker":
            shutil.copytree(guide / "submitted" / student / "ps1", course.folder(student))
        return "blank", "bitdiddle", "hacker"

    ours, stock = side_by_side(tmp_path, unit, prepare, submit)
    notebooks = [nbformat.read(path, 4) for path in (guide / "source" / unit).glob("*.ipynb")]
    tests = [c.metadata.nbgrader.grade_id for one in notebooks for c in one.cells if is_test(c)]
    for student in ours:
        # Stock nbgrader leaves a test unmarked if the student's file lacks its cell.
        assert [ours[student][t] for t in tests] == [stock[student][t] or 0 for t in tests]
    assert not any(ours["blank"].values()) and any(ours["hacker"].values())


def test_a_numpy_number_is_partial_credit_too(tmp_path):
    right, wrong, test = EXERCISES["double"]
    write_master(tmp_path, {"double": (right, wrong, test.removeprefix("float"))})

    def submit(course):
        course.submit("wrong", {"a.ipynb": new_notebook(cells=[new_code_cell(wrong)])})
        return ["wrong"]

    assert marks_of(tmp_path, "own", "ours", submit) == {"wrong": {"double-test": 0.5}}


@pytest.mark.parametrize(
    ("test", "words"),
    [
        ("assert double(1) == 3", "own answers fail double-test"),
        ("assert True", "earns 2 points from double-test"),
    ],
)
def test_a_broken_master_is_not_released(tmp_path, test, words):
    write_master(tmp_path, {"double": (*EXERCISES["double"][:2], test)})
    Course.at(tmp_path).configure("")
    app = open_course(tmp_path)
    with pytest.raises(Problem, match=words):
        release(app.coursedir, app.config, "own")
    assert not (tmp_path / "course").exists()


def test_a_broken_master_is_not_graded_against(tmp_path):
    course = Course(tmp_path)
    master = tmp_path / "solutions/unit1/01_variance.ipynb"
    master.write_text(master.read_text("utf-8").replace("1105.25", "1105"), "utf-8")
    course.submit("right", Notebook())
    assert "own answers fail variance-core" in course.autograde(ok=False)
    assert not course.grades("right")


def test_a_picture_in_a_model_answer_is_not_released(tmp_path):
    write_master(tmp_path, {"double": EXERCISES["double"]})
    master = nbformat.read(path := tmp_path / "solutions/own/a.ipynb", 4)
    written = new_markdown_cell(
        "![](attachment:a.png)", attachments={"a.png": {"image/png": "U0VDUkVU"}}
    )
    written.metadata.nbgrader = cell("", "why", 1).metadata.nbgrader | {
        "solution": True,
        "locked": False,
    }
    master.cells.append(written)
    nbformat.write(master, path)
    Course.at(tmp_path).configure("")
    app = open_course(tmp_path)
    assert (
        "U0VDUkVU" not in (release(app.coursedir, app.config, "own").folder / "a.ipynb").read_text()
    )


def test_validate_fails_when_a_check_does(tmp_path):
    course = Course(tmp_path)
    for solved in True, False:
        course.submit("ana", Notebook(solved=solved))
        command = [
            sys.executable,
            "-m",
            "nbgrader",
            "validate",
            course.folder("ana") / Notebook().file,
        ]
        assert subprocess.run(command, cwd=tmp_path).returncode == (not solved)
