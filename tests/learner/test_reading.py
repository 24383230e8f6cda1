"""The one reading: any Python that gives the name its value counts, and leaves no trace."""

import json
import os
import random
import sys

import pytest
from classes import Course, Notebook, code, prose

from forestlab import carry_forward, progress
from forestlab.work import folder, standings

RIGHT = Notebook().text("variance")
SPREAD = RIGHT.replace("def variance", "def spread")
WRONG = "def variance(values):\n    return max(values)"
SCALED = f"{SPREAD}\ndef variance(values):\n    return spread(values) * "
PANDAS = "import pandas_stand_in as pd"


def answer(source, *above, below=()):
    notebook = Notebook().write("variance", source).after("variance-hints", *map(code, above))
    return notebook.after("variance-behaviour", *map(code, below))


def lost_ids(notebook):
    notebook["cells"] = [
        {"cell_type": cell["cell_type"], "source": cell["source"]} for cell in notebook["cells"]
    ]
    return notebook


FILE = "01_variance.ipynb"
RIGHT_WORK = {
    "alias": answer(f"{SPREAD}\nvariance = spread"),
    "draft-and-comment": answer(f"{RIGHT}\n    # raise NotImplementedError", WRONG),
    "mended-below": answer(WRONG, below=[RIGHT]),
    "mended-then-spoilt": answer(WRONG, below=[RIGHT, "variance = 3"]),
    "constant-below": answer(f"{SCALED}ONE", below=["ONE = 1"]),
    "helper-spoilt-below": answer(f"{SCALED}T[0]", "T = [1]", below=["T.clear()"]),
    "decorator-below": answer(f"@same\n{RIGHT}", below=["def same(f): return f"]),
    "name-from-a-demonstration": answer(f"{SCALED}(len(misses) / 5)"),
    "slow-table": answer(f"{SCALED}T[-1]", "T = [0]\nfor i in range(3_000_000):\n    T[0] = 1"),
    "slow-filler": answer(
        f"{SCALED}T[-1]",
        "T = [0]\ndef fill():\n    sum(range(9_000_000))\n    T.append(1)",
        "fill()",
    ),
    "filled-while-plotting": answer(
        f"{SCALED}T[0]",
        "import matplotlib.pyplot as plt\nT = []\nfor i in [1]:\n    plt.plot([i]); T.append(i)",
    ),
    "logs-to-a-file": answer(f"{SCALED}(open('log.txt', 'a').write('x'))"),
    "writes-its-module": answer(
        "from made import spread as variance", f"%%writefile made.py\n{SPREAD}"
    ),
    "own-module": {FILE: answer("from helpers import spread as variance"), "helpers.py": SPREAD},
    "imports-when-called": {
        FILE: answer("def variance(v):\n    from lib.own import spread\n    return spread(v)"),
        "lib/own.py": f"import matplotlib.pyplot\n{SPREAD}",
    },
    "runs-a-notebook": {
        FILE: answer("%run tools.ipynb\nvariance = spread"),
        "tools.ipynb": {"cells": [code(SPREAD)]},
    },
    "file-named-as-a-library": {
        FILE: answer(
            "import sys; sys.path.insert(0, '.')\nfrom statistics import pvariance as variance"
        ),
        "statistics.py": "pvariance = max",
    },
    "changes-folder": {
        FILE: answer("from mine import spread as variance", "%cd helpers"),
        "helpers/mine.py": SPREAD,
    },
    "in-a-copy": {FILE: Notebook(solved=False), "Copy of 01.ipynb": Notebook()},
    "no-ids": lost_ids(answer(f"{SPREAD}\nvariance, _ = spread, 0")),
}
WRONG_WORK = {
    "right-draft-above": answer(WRONG, RIGHT),
    "slowly-made-wrong": answer("variance = [max for _ in range(3_000_000)][0]", RIGHT),
    "no-such-library": answer(f"{PANDAS}\n{SCALED}pd.ONE"),
    "no-such-library-when-called": answer(f"def variance(values):\n    {PANDAS}"),
}


def files_of(saved):
    files = {FILE: saved} if isinstance(saved, Notebook) else saved
    texts = {n: text if isinstance(text, str) else json.dumps(text) for n, text in files.items()}
    return {name: text.encode() for name, text in texts.items()}


def save(desk, saved):
    for name, content in files_of(saved).items():
        (desk.folder / name).parent.mkdir(exist_ok=True)
        (desk.folder / name).write_bytes(content)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("reading"))
    for student, saved in (RIGHT_WORK | WRONG_WORK).items():
        course.submit(student, files_of(saved))
    course.autograde()
    return course


@pytest.mark.parametrize("student", RIGHT_WORK | WRONG_WORK)
def test_the_next_lesson_progress_and_the_mark_agree(graded, desk, student):
    right = student in RIGHT_WORK
    save(desk, (RIGHT_WORK | WRONG_WORK)[student])
    before = contents(desk.folder)
    for _ in "read", "remembered":
        carry_forward("02_splits")
        assert ("Loaded your own variance, total_variance" in desk.said) == right, desk.said
    progress()
    assert ("✓ variance  ✓ total_variance" in desk.said) == right
    assert graded.points(student) == (12 if right else 7)
    assert contents(desk.folder) == before


@pytest.mark.parametrize("student", ["no-such-library", "no-such-library-when-called"])
def test_everyone_is_told_of_a_missing_library(graded, desk, student):
    save(desk, WRONG_WORK[student])
    progress()
    feedback = graded.record(student).notebooks["01_variance"].feedback["variance"]
    for words in desk.said, graded.notes(student), feedback:
        assert "imports pandas_stand_in" in words


def test_a_library_that_only_the_learner_has_is_loaded_with_a_warning(desk):
    save(desk, answer(f"import psutil\n{SCALED}bool(psutil.cpu_count())"))
    carry_forward("02_splits")
    assert desk.variables["variance"]([1, 3]) == 1
    assert (
        desk.said.startswith("○") and "imports psutil, which is neither the course's" in desk.said
    )


def test_a_file_outside_the_folder_is_not_their_work(desk, tmp_path):
    (tmp_path / "one.txt").write_text("1")
    save(desk, answer(f"{SCALED}ONE", f"ONE = int(open({str(tmp_path / 'one.txt')!r}).read())"))
    carry_forward("02_splits")
    assert "keep one.txt there" in desk.said


@pytest.mark.skipif(not hasattr(os, "fork"), reason="only a fork can stop a call into C")
def test_experiments_are_not_repeated(desk, tmp_path):
    (keep := tmp_path / "keep.txt").write_text("mine")
    experiments = [
        f"open({str(keep)!r}, 'w')",
        f"import os, shutil\nos.remove({str(keep)!r})\nshutil.rmtree({str(desk.folder)!r})",
        f"import subprocess\nsubprocess.run(['rm', {str(keep)!r}])",
        f"!echo gone > {keep}",
        "os.chdir('..')\nos.environ['MY_SETTING'] = '1'",
        "import random\nrandom.seed = 42",
        "sum(range(10**12))",
        "import threading\nthreading.Event().wait()",
        "os._exit(0)",
        "raise KeyboardInterrupt",
        "import tkinter\ntkinter.Tk().mainloop()",
        "from forestlab import *\nhand_in('unit1')\nstand_in('variance')\nwidgets.crowd()",
    ]
    save(desk, answer(RIGHT, *experiments))
    before, path = contents(tmp_path), sys.path[:]
    carry_forward("02_splits")
    assert desk.outputs == ["✓ Loaded your own variance, total_variance, variance_reduction."]
    assert contents(tmp_path) == before and os.getcwd() == str(desk.folder) and sys.path == path
    assert callable(random.seed) and "MY_SETTING" not in os.environ


def test_nothing_is_tried_again_until_a_file_changes(desk, monkeypatch):
    save(desk, {FILE: answer("from own import spread as variance", "print(1)"), "own.py": SPREAD})
    carry_forward("02_splits")
    with monkeypatch.context() as patch:
        patch.setattr(standings, "examine", None)
        patch.setattr(folder, "forked", None)
        carry_forward("02_splits")
    assert desk.said.startswith("✓")
    (desk.folder / "own.py").write_text("spread = max")
    carry_forward("02_splits")
    assert "variance (check not passed)" in desk.said


def test_the_learner_is_told_which_copy_counts(desk):
    save(desk, RIGHT_WORK["in-a-copy"])
    carry_forward("02_splits")
    assert "Copy of 01.ipynb counts in place of 01_variance.ipynb" in desk.said


@pytest.mark.parametrize("retyped", [False, True])
def test_a_written_answer_is_found_without_its_id(desk, retyped):
    notebook = Notebook(solved=False)
    if retyped:
        notebook.after("why_not_impurity", prose("Every price differs."))
    else:
        notebook.write("why_not_impurity", "Every price differs.")
    save(desk, lost_ids(notebook))
    progress()
    assert "✓ why_not_impurity" in desk.said
