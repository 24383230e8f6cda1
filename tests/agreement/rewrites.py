"""Ways of typing an answer that keep its meaning, and a made-up learner who mixes them."""

import ast
import json
import random
import textwrap
from functools import cache

from answers import answer_cell, corpus
from classes import Notebook, code

from forestlab.notebook import reference
from forestlab.notebook.outline import LESSONS, VARIABLES, names_set_by

NEVER_RUN = "# an experiment from long ago\n"  # too slow or too rude to run in a test
SCRATCH = [
    f"{NEVER_RUN}total = 0\nwhile True:\n    total += 1",
    f"{NEVER_RUN}sum(range(10**12))",
    f"{NEVER_RUN}import time\ntime.sleep(600)",
    f"{NEVER_RUN}name = input('Who? ')",
    "with open('log.txt', 'a') as log:\n    print('ran', file=log)",
    "def half_typed(:",
    "1 / 0",
    "%env MY_SETTING=1\n!echo hello",
    "import pandas_or_the_like as pd",
    "from math import *",
]
HELPERS = {
    "tools/basics.py": "def same(thing):\n    return thing\n",
    "data/switch.txt": "on",
    "numpy.py": "raise SystemExit('not the library')\n",
}


def indented(source):
    return textwrap.indent(source, "    ")


def renamed(source, names):
    """The same code, which then takes the names away and keeps their values in `held`."""
    listed = ", ".join(names)
    return f"{source}\nheld = [{listed}]\ndel {listed}"


def bindings(source, names, files):
    """Each is the same answer, bound another way."""
    kept, listed, module = renamed(source, names), ", ".join(names), f"my_{names[0].lower()}"

    def in_a_module(line):
        files[f"{module}.py"] = f"from __main__ import *\n{source}\n"
        return line

    yield lambda: source
    yield lambda: indented(source)
    yield lambda: f"{kept}\n{listed}, = held"
    yield lambda: f"{kept}\n%time [{listed}] = held"
    yield lambda: f"{kept}\nfor {listed}, in [held]:\n    pass"
    yield lambda: f"{kept}\nglobals().update(zip({names!r}, held))"
    filled = "table = {}\nfor i, one in enumerate(held):\n    table[i] = one"
    yield lambda: f"{kept}\n{filled}\n{listed}, = table.values()"
    yield lambda: f"{kept}\nfrom tools.basics import same\n{listed}, = same(held)"
    yield lambda: f"{kept}\nif open('data/switch.txt').read() == 'on':\n    {listed}, = held"
    yield lambda: f"with when_ready():\n{indented(source)}"
    yield lambda: f"try:\n{indented(source)}\nexcept ImportError:\n    pass"
    yield lambda: f"%%time\n{source}"
    yield lambda: f"%%capture\n{source}"
    yield lambda: f"exec({source!r})"
    yield lambda: f"# raise NotImplementedError\n{source}"
    yield lambda: f"from __future__ import annotations\ndef f(a: Later): ...\n{source}"
    yield lambda: f"%matplotlib inline\nimport matplotlib.pyplot as plt\n{source}"
    yield lambda: in_a_module(f"from {module} import {listed}")
    yield lambda: in_a_module(f"%run -i {module}.py")


def place(notebook, exercise, source, draft, rng):
    """Put an answer in its cell or elsewhere. `draft` is wrong, and must not count."""
    check, stub = f"{exercise}-behaviour", notebook.text(exercise)
    match rng.randrange(7):
        case 0:  # one statement to a cell
            try:
                first, *rest = map(ast.unparse, ast.parse(source).body)
            except SyntaxError:
                first, rest = source, []
            notebook.write(exercise, first).after(exercise, *map(code, rest))
        case 1:
            notebook.write(exercise, source).after(f"{exercise}-hints", code(draft))
        case 2:
            notebook.write(exercise, draft).after(check, code(source))
        case 3:
            notebook.write(exercise, stub).after(exercise, code(source))
        case 4:  # the name is used again at the end
            notebook.write(exercise, source)["cells"].append(
                code(f"{names_set_by(exercise)[0]} = 3")
            )
        case _:
            notebook.write(exercise, source)


@cache
def usable_answers():
    """Less those that are wrong by calling on the course or on a library."""
    return [answer for answer in corpus() if answer.mistake != "outsourced"]


def write_learner(folder, unit, seed):
    """Save a whole unit's work. Returns whether each exercise's answer is right."""
    rng, files, labels = random.Random(f"{unit} {seed}"), dict(HELPERS), {}
    for lesson in (lesson for lesson in LESSONS if lesson.unit == unit):
        notebook = Notebook(lesson.name, solved=False, unit=unit)
        for exercise in lesson.exercises:
            right = labels[exercise] = rng.random() < 0.75
            pool = [a.code for a in usable_answers() if (a.exercise, a.right) == (exercise, right)]
            source = rng.choice(pool + [answer_cell(exercise)] * right)
            names = names_set_by(exercise)
            typed = rng.choice(list(bindings(source, names, files)))()
            draft = " = ".join([*names, "1" if exercise in VARIABLES else "lambda *a, **k: 0"])
            place(notebook, exercise, typed, draft, rng)
        for source in rng.sample(SCRATCH, 2):
            notebook["cells"].insert(rng.randrange(2, len(notebook["cells"])), code(source))
        for question in lesson.unjudged:
            notebook.write(question, "Because of the spread.")
        if rng.random() < 0.3:
            notebook["cells"] = [
                {"cell_type": cell["cell_type"], "source": cell["source"], "metadata": {}}
                for cell in notebook["cells"]
            ]
        files[lesson.file] = json.dumps(notebook)
    # So that one wrong answer does not hold up the lessons after it.
    wrong = {name: reference.source(name) for name, right in labels.items() if not right}
    files["stand-ins.json"] = json.dumps(wrong)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return labels
