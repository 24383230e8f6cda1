"""The `autograder` command: what an instructor needs and nbgrader has no command for."""

import argparse
import sys
from pathlib import Path

from nbgrader.converters import NbGraderException

from autograder import releasing
from autograder.course import Problem, open_course
from autograder.demo import demo


def release(units: list[str]) -> None:
    app = open_course(Path.cwd())
    for unit in units or releasing.units(app.coursedir):
        print(f"Released {releasing.release(app.coursedir, app.config, unit)}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="autograder", description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="command")

    command = commands.add_parser("release", help="make the student notebooks from solutions/")
    command.add_argument("units", nargs="*", help="all of them if none is named")
    command.set_defaults(run=release)

    command = commands.add_parser("demo", help="grade a made-up class in a scratch folder")
    command.set_defaults(run=demo)

    arguments = vars(parser.parse_args())
    try:
        arguments.pop("run")(**arguments)
    except (Problem, NbGraderException) as problem:
        sys.exit(f"autograder: {problem}")
