"""Pack a unit as one zip, which runs without Forestlab being installed."""

import json
import shutil
import tempfile
from pathlib import Path

from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from autograder.course.folder import require_unit
from autograder.course.master import masters_of
from autograder.course.problems import Problem
from autograder.release import generate
from forestlab.work.standings import STAND_INS


def hand_out(course: CourseDirectory, config: Config, unit: str, stand_ins: list[str]) -> Path:
    require_unit(course, unit)
    masters = masters_of(course, config, unit)
    # Only what a later notebook starts with: any other answer would be given away for nothing.
    earlier = {
        name: source
        for master in masters
        for name, source in master.references.items()
        if name not in master.cells
    }
    if unknown := [name for name in stand_ins if name not in earlier]:
        raise Problem(f"No stand-in for {', '.join(unknown)}. Choose from: {', '.join(earlier)}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(generate.release(course, config, unit), Path(scratch, unit))
        generate.add_package(folder, unit)
        if stand_ins:
            (folder / STAND_INS).write_text(json.dumps({name: earlier[name] for name in stand_ins}))
        return Path(shutil.make_archive(str(Path(course.root, "handouts", unit)), "zip", scratch))
