"""Whole runs: one mistake costs once, and no interruption loses anything."""

import os
import signal
import sqlite3
import subprocess
import sys
import time

import pytest
from answers import points_in
from classes import FIRST, Course, Notebook, code

from autograder.demo.answers import COMMON_SLIPS, hand_in
from forestlab.notebook.outline import LESSONS, lesson_of

WRONG = "def variance(values):\n    return max(values)"
SLOW = code("import threading\nthreading.Event().wait(0.3)")
ARRAYS = """import numpy as np
def bootstrap_sample(X, y):
    picks = [random.randrange(len(X)) for _ in X]
    return np.array(X)[picks], np.array(y)[picks]
"""


@pytest.mark.parametrize("unit", sorted({lesson.unit for lesson in LESSONS}))
def test_solutions_get_every_point_and_untouched_notebooks_none(tmp_path, unit):
    course = Course(tmp_path, notebooks=None, unit=unit)
    hand_in(course.folder("solved"), unit)
    hand_in(course.folder("untouched"), unit, solved=False)
    assert "2 graded" in course.autograde()
    assert (course.points("solved"), course.points("untouched")) == (points_in(unit), 0)
    assert course.notes("solved") == course.notes("untouched") == ""


def test_one_mistake_costs_once(tmp_path):
    course = Course(tmp_path, notebooks=None)
    hand_in(course.folder("slips"), "unit1", slips=COMMON_SLIPS)
    course.submit("forest-only", Notebook("05_forest"))
    # This forest is right, but only with the learner's own (right) sample of arrays.
    forest = Notebook("05_forest")
    text = forest.text("RandomForestRegressor").replace("fit(X_sample,", "fit(X_sample.tolist(),")
    forest.write("RandomForestRegressor", text)
    hand_in(course.folder("arrays"), "unit1")
    course.submit("arrays", [Notebook("04_bootstrap").write("bootstrap_sample", ARRAYS), forest])
    course.autograde()
    feedback = [name for one in course.record("slips").notebooks.values() for name in one.feedback]
    assert feedback == [name for name in COMMON_SLIPS if lesson_of(name).unit == "unit1"]
    assert course.points("slips", "total_variance") == 4
    assert 0 < course.points("slips", "DecisionTree") < 14
    assert course.points("forest-only") == 11
    assert course.points("arrays") == points_in("unit1")


def test_running_again_does_only_what_changed_and_keeps_manual_marks(tmp_path):
    course = Course(tmp_path)
    for student in "abcd":
        course.submit(student, Notebook())
    course.autograde()
    course.sql("UPDATE grade SET manual_score = 3, needs_manual_grade = 0 WHERE auto_score IS NULL")
    course.submit("a", Notebook().write("variance", WRONG))
    course.submit("b", Notebook().write("why_not_impurity", "A second try."))
    course.submit("c", {f"{FIRST}.ipynb": b'{"cells": ['})
    summary = course.autograde()
    assert "3 graded, 1 unchanged" in summary
    assert [course.points(student) for student in "abcd"] == [7, 12, 12, 12]
    assert "c: 01_variance: unreadable now; the gradebook keeps the 15 points" in summary
    assert {course.grades(s, "manual_score")["why_not_impurity"] for s in "abcd"} == {3}
    pending = [course.grades(s, "needs_manual_grade")["why_not_impurity"] for s in "abcd"]
    assert pending == [0, 1, 0, 0]


def started(course, students):
    """A run that has finished its first student."""
    for student in students:
        course.submit(student, Notebook().after("setup", SLOW))
    command = course.command("autograde", "unit1")
    # A shell that runs the tests in the background has them ignore Ctrl+C.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = subprocess.Popen(command, cwd=course.root, stderr=subprocess.PIPE, text=True)
    signal.signal(signal.SIGINT, before)
    while not course.record(students[0]).digest:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.02)
    return process


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_an_interrupted_killed_or_locked_run_is_finished_by_the_next(tmp_path):
    course = Course(tmp_path, settings="c.Autograde.workers = 1")
    students = list("abcdefghijkl")
    with started(course, students[:6]) as process:
        process.send_signal(signal.SIGINT)
        assert "Run the same command again" in process.communicate()[1]
    with started(course, students[5:]) as process:
        process.kill()
    other_program = sqlite3.connect(tmp_path / "gradebook.db")
    other_program.execute("BEGIN IMMEDIATE")
    assert "locked by another program" in course.autograde(ok=False)
    other_program.close()
    assert ", 0 unchanged" not in course.autograde()
    assert [course.points(student) for student in students] == [12] * 12


def test_a_cluster_that_loses_a_worker_gives_the_same_marks(tmp_path):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        distributed.LocalCluster(n_workers=2, **options) as cluster,
        cluster.get_client() as client,
    ):
        course = Course(tmp_path, settings=f"c.Autograde.cluster = {cluster.scheduler_address!r}")
        course.submit("wrong", Notebook().write("variance", WRONG))
        pids = client.run(os.getpid)
        students = list("abcdefghijklmn")
        with started(course, students) as process:
            while not (busy := [worker for worker, tasks in client.processing().items() if tasks]):
                assert process.poll() is None, "no worker was busy before the run ended"
            os.kill(pids[busy[0]], getattr(signal, "SIGKILL", signal.SIGTERM))
            assert "15 graded" in process.communicate()[1]
    assert [course.points(student) for student in [*students, "wrong"]] == [12] * 14 + [7]


def test_only_the_notebook_that_changed_is_run_again(tmp_path):
    course = Course(tmp_path, notebooks=(FIRST, "02_splits"))
    course.submit("a", [Notebook(), Notebook("02_splits")])

    def run_again():
        marked = sorted(course.folder("a", "autograded").glob("*.ipynb"))
        before = [path.stat().st_mtime_ns for path in marked]
        course.autograde()
        return [p.stem for p, was in zip(marked, before) if p.stat().st_mtime_ns != was]

    run_again()
    course.submit("a", Notebook().write("variance", WRONG))
    assert run_again() == [FIRST] and course.points("a") == 7 + 16
    master = tmp_path / "solutions/unit1/02_splits.ipynb"
    master.write_text(master.read_text("utf-8").replace("within=1e-9", "within=1e-8"), "utf-8")
    assert run_again() == ["02_splits"] and course.points("a") == 7 + 16


def test_a_lost_seed_is_replaced_aloud_and_never_empty(tmp_path):
    course = Course(tmp_path)
    course.submit("a", Notebook())
    assert "private-seed" not in course.autograde()
    (tmp_path / "private-seed").write_text("")
    assert "private-seed is missing or empty" in course.autograde()
    assert len((tmp_path / "private-seed").read_text()) == 32


def test_time_spent_waiting_for_a_core_costs_no_marks(tmp_path):
    """On a busy machine, the wall clock runs on while the answer uses its 0.9 s of CPU."""
    course = Course(tmp_path)
    slow = """import time, numpy
first, clock = [1], time.monotonic
def variance(values):
    started = time.process_time()
    time.monotonic = lambda: clock() + 25 * time.process_time()
    while first and time.process_time() < started + 0.9:
        pass
    first.clear()
    return numpy.var(values)"""
    course.submit("slow", Notebook().write("variance", slow))
    course.autograde()
    assert course.points("slow") == 12
