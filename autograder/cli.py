"""The `autograder` command: what an instructor needs and nbgrader has no command for."""

import argparse
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

# nbgrader takes seconds to import, so each command imports what it needs.


def _course() -> tuple[Any, Any]:
    from autograder.course import open_course

    app = open_course(Path.cwd())
    return app.coursedir, app.config


def new(folder: Path) -> None:
    """start a course folder of your own"""
    from autograder.setting_up import new_course

    new_course(folder)
    print(f"Your course is in {folder.resolve()}. Run the other commands from there.")


def roster(file: Path) -> None:
    """import a class list from Canvas, Moodle or a spreadsheet"""
    from autograder.lms.roster import import_roster

    print(import_roster(_course()[0], file))


def deadline(
    unit: str, when: str | None, zone: str | None, late: str | None, student: str | None
) -> None:
    """set or show a unit's deadline, late policy and extensions"""
    from autograder.lms.deadlines import set_deadline

    print(set_deadline(*_course(), unit, when, zone, late, student))


def release(units: list[str]) -> None:
    """make the student notebooks from solutions/"""
    from autograder import releasing

    course, config = _course()
    for unit in units or releasing.units(course):
        print(f"Released {releasing.release(course, config, unit)}")


def handout(unit: str, stand_in: list[str]) -> None:
    """pack a unit for students into one zip"""
    from autograder.handing_out import hand_out

    print(f"Wrote {hand_out(*_course(), unit, stand_in)}")


def mark(unit: str, options: list[str]) -> None:
    """open formgrader, to mark the written answers"""
    from jupyterlab.labapp import LabApp

    from autograder import releasing

    releasing.require_unit(_course()[0], unit)
    # A first visit to a formgrader page would log in for that page's path alone.
    cookie = "--IdentityProvider.cookie_options=path=/"
    LabApp.launch_instance([f"--LabApp.default_url=/formgrader/gradebook/{unit}", cookie, *options])


def report(unit: str) -> None:
    """write one page on how the class did"""
    from autograder.report import write_report

    print(f"Wrote {write_report(*_course(), unit)}")


def regrade(unit: str) -> None:
    """update marks and feedback after a test was changed or added"""
    from autograder.grading.summary import printable
    from autograder.regrading import regrade as regrade_unit

    moved = regrade_unit(*_course(), unit)
    print(f"Marks and feedback are up to date. Scores that moved: {len(moved)}")
    for result, old in moved:
        print(printable(f"  {result.student.id} ({result.name}): {old:g} -> {result.score:g}"))


def demo() -> None:
    """grade a made-up class in a scratch folder"""
    from autograder.demo import grade_a_class

    grade_a_class()


def main() -> None:
    parser = argparse.ArgumentParser(prog="autograder", description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="command")

    def add(run: Callable[..., None]) -> argparse.ArgumentParser:
        command = commands.add_parser(run.__name__, help=run.__doc__, description=run.__doc__)
        command.set_defaults(run=run)
        if "unit" in inspect.signature(run).parameters:
            command.add_argument("unit")
        return command

    add(new).add_argument("folder", type=Path)
    add(roster).add_argument("file", type=Path)
    due = add(deadline)
    due.add_argument("when", nargs="?", help='as in "2027-03-05 23:59"')
    due.add_argument("--zone", help="as in America/New_York; it is remembered")
    due.add_argument("--late", help="none, zero, or a rate such as 10%%/day")
    due.add_argument("--student", metavar="ID", help="give only this student more time")
    add(release).add_argument("units", nargs="*", help="all of them if none is named")
    add(handout).add_argument(
        "--stand-in",
        nargs="+",
        action="extend",
        default=[],
        metavar="EXERCISE",
        help="include these answers, for later notebooks to use until the student's own is right",
    )
    add(mark).add_argument("options", nargs=argparse.REMAINDER, help="for JupyterLab")
    add(report)
    add(regrade)
    add(demo)

    _run(vars(parser.parse_args()))


def _run(arguments: dict[str, Any]) -> None:
    from nbgrader.converters import NbGraderException
    from sqlalchemy.exc import OperationalError

    from autograder.course import Problem
    from autograder.sandbox.limits import CannotConfine

    try:
        arguments.pop("run")(**arguments)
    except (Problem, CannotConfine) as problem:
        sys.exit(f"autograder: {problem}")
    except NbGraderException as problem:
        cause = "" if str(problem).startswith("Please see") else f"{str(problem).split('. ')[0]}. "
        sys.exit(f"autograder: {cause}The released unit and the gradebook are as they were.")
    except OperationalError as error:
        sys.exit(f"autograder: the gradebook cannot be used ({error.orig}).")
    except KeyboardInterrupt:
        sys.exit("autograder: interrupted.")
