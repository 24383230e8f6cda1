"""`nbgrader autograde` against stock nbgrader, on the same notebooks and tests, widgets off.

Stock nbgrader takes a quarter of an hour or more for 100 students. It grades them one after
another, so by default it is timed on one and on ten, and that line is extended. `--stock 100`
times them all.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from nbgrader.api import Gradebook

from autograder.demo.answers import COMMON_SLIPS, hand_in
from forestlab.notebook.outline import lesson_of
from forestlab.runtime import places

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from answers import EXERCISES, answer_cell, corpus  # noqa: E402

OURS = "from autograder.config import configure\nconfigure(get_config())\n"
STOCK = """c = get_config()
c.CourseDirectory.course_id = "forestlab"
c.CourseDirectory.source_directory = "solutions"
"""
# Bytecode is compiled on both sides, as it is for users.
ENVIRONMENT = {
    name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"
}
ENVIRONMENT["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])


@dataclass
class Timing:
    seconds: float
    peak_mb: float
    marks: dict[str, float]


def make_class(root: Path, unit: str, students: int) -> None:
    """Of every ten students, six are right, three have slipped, and one has not begun."""
    slips = [slip for slip in COMMON_SLIPS.items() if lesson_of(slip[0]).unit == unit]
    for number in range(students):
        own = dict(slips[number % 3 :: 3]) if number % 10 in (2, 4, 6) else {}
        hand_in(root / "submitted" / f"s{number:04}" / unit, unit, number % 10 != 8, own)


def make_right_class(root: Path, unit: str, students: int) -> None:
    """Each answer is drawn from the corpus's right ones, with a variable of the student's own."""
    right: dict[str, list[str]] = {name: [answer_cell(name)] for name in EXERCISES}
    for answer in corpus():
        right[answer.exercise] += [answer.code] * answer.right
    for number in range(students):
        rng = random.Random(number)
        hand_in(folder := root / "submitted" / f"s{number:04}" / unit, unit)
        for path in sorted(folder.iterdir()):
            notebook = json.loads(path.read_bytes())
            for cell in (cell for cell in notebook["cells"] if cell["id"] in right):
                cell["source"] = f"{rng.choice(right[cell['id']])}\nattempt_{number} = {number}"
            path.write_text(json.dumps(notebook))


def grade(template: Path, config: str, unit: str, students: int, mixed: bool = False) -> Timing:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(shutil.copytree(template, Path(scratch, "course")))
        (root / "nbgrader_config.py").write_text(config)
        (make_class if mixed else make_right_class)(root, unit, students)
        command = [sys.executable, "-m", "nbgrader", "autograde", unit]
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(command, cwd=root, env=ENVIRONMENT, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(one.memory_info().rss for one in family))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.5)
        seconds = time.perf_counter() - start
        with Gradebook(f"sqlite:///{root / 'gradebook.db'}") as gradebook:
            rows = gradebook.submission_dicts(unit)
        if len(rows) != students:
            raise RuntimeError(f"{len(rows)} of {students} students were graded")
        marks = {row["student"]: round(row["code_score"], 2) for row in rows}
        return Timing(seconds, peak / 2**20, marks)


def compare(template: Path, unit: str, students: int, sample: int, large: int, mixed: bool) -> None:
    ours = {n: grade(template, OURS, unit, n, mixed) for n in filter(None, [students, large])}
    one, some = (
        (grade(template, STOCK, unit, n, mixed) for n in (1, sample)) if sample else (None, None)
    )
    for n, timing in ours.items():
        line = f"{unit}, {n:4} students: {timing.seconds:6.1f} s, {timing.seconds / n:.2f} s each"
        line += f", peak {timing.peak_mb:.0f} MB"
        if one and some:
            stock = one.seconds + (n - 1) * (some.seconds - one.seconds) / (sample - 1)
            how = "timed" if n in (1, sample) else f"extended from {sample}"
            line += f"; stock {stock:.0f} s ({how}): {stock / timing.seconds:.1f}x"
        print(line, flush=True)
    if some:
        same = sum(ours[students].marks.get(name) == mark for name, mark in some.marks.items())
        print(f"{unit}: the same marks as stock for {same} of {sample} students")


def main(arguments: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("units", nargs="*", default=["unit1", "unit2"])
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--stock", type=int, default=10, help="students for stock; 0 skips it")
    parser.add_argument("--large", type=int, default=0, help="also time a class of this size")
    parser.add_argument("--mixed", action="store_true", help="a class with slips and blanks")
    options = parser.parse_args(arguments)
    with tempfile.TemporaryDirectory() as scratch:
        template = Path(scratch)
        shutil.copytree(places.SOLUTIONS, template / "solutions")
        (template / "nbgrader_config.py").write_text(OURS)
        subprocess.run(
            [Path(sysconfig.get_path("scripts"), "autograder"), "release", *options.units],
            cwd=template,
            env=ENVIRONMENT,
            stdout=subprocess.DEVNULL,
            check=True,
        )
        grade(template, OURS, options.units[0], 1)  # compiles bytecode and fills the disk cache
        for unit in options.units:
            compare(template, unit, options.students, options.stock, options.large, options.mixed)


if __name__ == "__main__":
    main(sys.argv[1:])
