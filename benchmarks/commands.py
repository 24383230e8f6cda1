"""Time each command's start, and a regrade after one test has changed."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.grading import ENVIRONMENT, make_right_class

COMMANDS = "new roster deadline release handout exercise update mark".split()
COMMANDS += "packets import-marks report regrade demo".split()


def seconds(*words: str, cwd: Path | None = None) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", *words]
    subprocess.run(command, cwd=cwd, env=ENVIRONMENT, capture_output=True, check=True)
    return time.perf_counter() - start


def main(students: int = 300) -> None:
    starts = [["autograder", *command.split()] for command in ["", *COMMANDS]]
    for words in *starts, ["forestlab"], ["nbgrader"]:
        taken = median(seconds(*words, "--help") for _ in range(3))
        print(f"{' '.join(words) + ' --help':32}{taken:6.2f} s", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        seconds("autograder", "new", str(root := Path(scratch, "course")))
        make_right_class(root, "unit1", students)
        first = seconds("nbgrader", "autograde", "unit1", cwd=root)
        master = root / "solutions/unit1/02_splits.ipynb"
        master.write_text(master.read_text("utf-8").replace("within=1e-9", "within=1e-8"), "utf-8")
        again = seconds("autograder", "regrade", "unit1", cwd=root)
    print(f"{students} students: {first:.0f} s at first, {again:.0f} s after one test changed")
    print(f"The regrade takes {again / first:.0%} of the first run (goal: 25% at most)")
