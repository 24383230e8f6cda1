"""Code that misbehaves costs at most its own exercise. One class holds every case."""

import pytest
from classes import Course, Notebook, code

RIGHT = Notebook().text("variance")
WRONG = "def variance(values):\n    return max(values)\n"
LIMITS = "c.Sandbox.cell_seconds = 0.5; c.Sandbox.test_seconds = 3; c.Sandbox.memory_mb = 200"


def answer(source):
    return Notebook().write("variance", source)


def body(*lines):
    return answer("\n    ".join(["def variance(values):", *lines]))


RESULT = "return float(np.var(values))"
HARMLESS = {
    "numpy-warning": body("import numpy as np", "np.float64(1) / 0", RESULT),
    "prints": body("import numpy as np, sys", "print(values, file=sys.stderr)", RESULT),
    "input": answer(f"n = int(input('How many?'))\n{RIGHT}"),
    "pip": answer(f"%pip install nothing-at-all\n!pip install nothing-at-all\n{RIGHT}"),
    "timed": answer(f"%%time\n{RIGHT}"),
    "flood": answer(f"print('x' * 50_000_000)\n{RIGHT}"),
    "plots": answer(f"%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1])\n{RIGHT}"),
    "loop-above": answer(f"while True:\n    pass\n{RIGHT}"),
    "exits": answer(f"{RIGHT}\nimport sys\nsys.exit()\nexit()"),
    "added-crash": Notebook().after("setup", code("import os\nos._exit(0)")),
    "added-hang": Notebook().after("setup", code("import itertools\nsum(itertools.count())")),
    "added-syntax-error": Notebook().after("setup", code("def f(:")),
    "seed-slip": Notebook().after("setup", code("import random\nrandom.seed = 42")),
    "own-package": {
        "01_variance.ipynb": Notebook(),
        "numpy.py": b"raise SystemExit",
        "forestlab/__init__.py": b"raise SystemExit",
    },
}
EQUAL = """
class Anything(float):
    __eq__ = __le__ = __lt__ = lambda self, other: True
    __sub__ = __rsub__ = lambda self, other: 0
    __hash__ = float.__hash__
def variance(values):
    return Anything(-1)
"""
COSTS_ONE_EXERCISE = {
    "wrong": answer(WRONG),
    "syntax-error": answer("def variance(values:"),
    "endless": body("while True: pass"),
    "bare-except": body(
        "while True:", "    try:", "        while True: pass", "    except:", "        pass"
    ),
    "endless-in-c": body("import itertools", "return sum(itertools.count())"),
    "os-exit": body("import os", "os._exit(0)"),
    "os-exit-at-top": answer(f"import os\nos._exit(0)\n{WRONG}"),
    "crash": body("import ctypes", "ctypes.string_at(0)"),
    "memory": body("hoard = []", "while True: hoard.append(bytearray(10**8))"),
    "displayhook": body("import sys", "sys.displayhook('full marks')", "return -1"),
    "cells-to-pass": answer(
        f"{WRONG}get_ipython().input_transformers_post.append(lambda _: ['pass'])"
    ),
    "equals-everything": answer(EQUAL),
    "hard-coded": body("return {2: 1.0, 4: 1105.25}.get(len(values), 0)"),
    "reference": answer(
        "import forestlab.notebook.reference as r\nvariance = r.load(['variance'])['variance']"
    ),
    "own-checks": {"01_variance.ipynb": answer(WRONG), "forestlab/marking.py": b"mark = max"},
    "patches-isclose": answer(f"{WRONG}import math\nmath.isclose = lambda *a, **k: True"),
}
CHANNEL = "import os, struct\ndef send(text):\n    for fd in range(3, 12):\n" + (
    "        try: os.write(fd, struct.pack('<II', len(text), 0) + text)\n"
    "        except OSError: pass\n"
)
FORGERIES = {
    "empties-the-parser": answer(
        f"{WRONG}import ast; ast.parse = lambda *a, **k: ast.Module([], [])"
    ),
    "patches-mark": answer(f"{WRONG}import forestlab.marking as m\nm.mark = lambda *a, **k: 3"),
    "patches-in-test": body("import math", "math.isclose = lambda *a, **k: True", "return -1"),
    "drops-rules": answer(
        f"{WRONG}from forestlab.checks.unit1.variance import exercise\ndel exercise.rules[1:]"
    ),
    "asks-for-the-names-of-the-test": answer(f"{WRONG}close = mark = marking = lambda *a, **k: 3"),
    "forges-a-reply": answer(f"""{CHANNEL}def variance(v): send(b'[[], "result", true]')"""),
    "sends-too-much": body("return [0.5] * 10**7"),
    "sends-a-cycle": body("ring = []", "ring.append(ring)", "return ring"),
    "sends-too-deep": answer(f"{CHANNEL}def variance(v): send(b'[' * 10**5)"),
    "sends-nothing": body("import threading", "threading.Event().wait()"),
    "raises-anything": body("raise type('Secret' + 'Words', (BaseException,), {})(values)"),
    "adds-to-the-verdict": body(
        "import gc, os",
        "for one in gc.get_objects():",
        "    if hasattr(one, '__dict__') and 'mistakes' in vars(one):",
        "        one.mistakes['x'] = 'Secret' + 'Words'",
        "raise ValueError('Secret' + 'Words' + str(os.environ))",
    ),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("misbehaving"), settings=LIMITS)
    for student, work in (HARMLESS | COSTS_ONE_EXERCISE | FORGERIES).items():
        course.submit(student, work)
    course.submit("zz-after-them-all", Notebook())
    course.summary = course.autograde()
    return course


@pytest.mark.parametrize("student", [*HARMLESS, "zz-after-them-all"])
def test_right_work_keeps_every_point(graded, student):
    assert graded.points(student) == 12
    assert len(graded.marked(student)) < 100_000


@pytest.mark.parametrize("student", COSTS_ONE_EXERCISE | FORGERIES)
def test_only_that_exercise_is_lost(graded, student):
    assert (graded.points(student, "variance"), graded.points(student)) == (0, 7)


@pytest.mark.parametrize("student", FORGERIES)
def test_feedback_holds_only_our_words(graded, student):
    assert "SecretWords" not in repr(graded.record(student)) + graded.marked(student)


@pytest.mark.parametrize(
    ("student", "words"),
    [("input", "input()"), ("os-exit", "ended Python")],
)
def test_the_instructor_is_told(graded, student, words):
    assert words in graded.notes(student) and words in graded.summary


@pytest.mark.parametrize(
    ("student", "words"),
    [("endless", "loop"), ("bare-except", "loop"), ("endless-in-c", "too long")],
)
def test_feedback_says_why(graded, student, words):
    assert words in graded.record(student).notebooks["01_variance"].feedback["variance"]
