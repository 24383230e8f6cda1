"""What a course's nbgrader_config.py sets up."""

import os
import sysconfig

from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from autograder import hooks
from autograder.course.stubs import MakeStubs
from autograder.lms.collector import Collector, Extractor
from autograder.lms.export import Export
from autograder.release.generate import BesideTheMaster, KeepCells
from autograder.results.lateness import LatePolicy
from forestlab.notebook.cells import STUB, TEXT_STUB
from forestlab.work.own_files import LEDGER

STEPS = "nbgrader.preprocessors"


def configure(c: Config) -> None:
    c.CourseDirectory.course_id = "forestlab"
    c.CourseDirectory.source_directory = "solutions"
    c.CourseDirectory.release_directory = "course"
    # Running a solved notebook packs its answers, and nbgrader would release that file.
    c.CourseDirectory.ignore = [*CourseDirectory.ignore.default(), "*-work.zip", LEDGER]

    c.ClearSolutions.code_stub = {"python": f"{STUB}  # replace this line with your code"}
    c.ClearSolutions.text_stub = TEXT_STUB
    c.GenerateAssignment.preprocessors = [
        f"{STEPS}.IncludeHeaderFooter",
        BesideTheMaster,
        f"{STEPS}.InstantiateTests",
        f"{STEPS}.LockCells",
        MakeStubs,
        f"{STEPS}.ClearOutput",
        f"{STEPS}.CheckCellMetadata",
        f"{STEPS}.ComputeChecksums",
        KeepCells,
        f"{STEPS}.ClearHiddenTests",
        f"{STEPS}.ClearMarkScheme",
        f"{STEPS}.ComputeChecksums",
        f"{STEPS}.CheckCellMetadata",
    ]

    c.ZipCollectApp.extractor_plugin = Extractor
    c.ZipCollectApp.collector_plugin = Collector
    c.AssignLatePenalties.plugin_class = LatePolicy
    c.ExportApp.plugin_class = Export

    hooks.install()

    # nbgrader runs `alembic` from PATH, which an environment that is not activated is missing from.
    scripts = sysconfig.get_path("scripts")
    if scripts not in os.environ.get("PATH", "").split(os.pathsep):
        os.environ["PATH"] = os.pathsep.join([scripts, os.environ.get("PATH", os.defpath)])
