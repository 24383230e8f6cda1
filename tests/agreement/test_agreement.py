"""However an answer is typed, its check, the next lesson, progress, hand_in and its mark agree.

Each made-up learner does a whole unit from the corpus. LEARNERS=40 tries more of them.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from agreement.rewrites import write_learner
from answers import points_in
from classes import Course

from forestlab.notebook.outline import LESSONS, VARIABLES, lesson_of, released

SEEDS = range(int(os.environ.get("LEARNERS", 2)))
POINTS = {cell.id: cell.points for lesson in LESSONS for cell in released(lesson)}


def worth(exercise):
    return POINTS[f"{exercise}-core"] + POINTS[f"{exercise}-behaviour"]


@pytest.fixture(scope="module", params=["unit1", "unit2"])
def term(request, tmp_path_factory):
    """The work goes to the grader as hand_in packed it, through zip_collect."""
    unit, root = request.param, tmp_path_factory.mktemp("agreement")
    course = Course(root / "course", None, "c.Sandbox.cell_seconds = 0.3", unit)
    (archive := course.root / "downloaded" / unit / "archive").mkdir(parents=True)
    course.labels, course.said = {}, {}
    for seed in SEEDS:
        folder = root / f"learner{seed}" / unit
        course.labels[seed] = write_learner(folder, unit, seed)
        sitting = [sys.executable, Path(__file__).with_name("sitting.py"), unit]
        course.said[seed] = json.loads(subprocess.check_output(sitting, cwd=folder))
        shutil.copy(folder / f"{unit}-work.zip", archive / f"s{seed}a_{seed + 1}_1_{unit}-work.zip")
    roster = root / "roster.csv"
    rows = [f'"S{seed}, A",{seed + 1},s{seed},s{seed},1' for seed in SEEDS]
    roster.write_text("\n".join(["Student,ID,SIS User ID,SIS Login ID,Section", *rows]))
    for command in ["autograder", "roster", roster], ["nbgrader", "zip_collect", unit]:
        subprocess.run([sys.executable, "-m", *command], cwd=course.root, check=True)
    course.autograde()
    return course


@pytest.mark.parametrize("seed", SEEDS)
def test_every_interface_says_what_the_corpus_does(term, seed):
    labels, said = term.labels[seed], term.said[seed]
    right = {name for name in labels if labels[name]}
    assert right == {name for name in labels if term.points(f"s{seed}", name) == worth(name)}
    assert right == set(said["progress"]) & labels.keys()
    assert right - {*VARIABLES, *lesson_of([*labels][-1]).exercises} == set(said["next lesson"])
    earned = re.search(rf"earn (\d+) of {points_in(term.unit)}", said["hand_in"])
    assert int(earned[1]) == sum(map(worth, right)), said["hand_in"]
    assert "not answered" not in said["hand_in"]

    # A stand-in serves only later lessons, so a live check may rest on a wrong answer above it.
    def rests_on_right_ones(name):
        exercises = lesson_of(name).exercises
        return all(labels[above] for above in exercises[: exercises.index(name)])

    assert set(filter(rests_on_right_ones, right)) <= set(said["live"]) <= right
    assert said["doubts"] == []
