"""The `forestlab` command."""

import argparse
import os
import sys
from pathlib import Path

from forestlab import __version__
from forestlab.commands.restore import Course
from forestlab.commands.update import updated
from forestlab.notebook.outline import HANDED_OUT, LESSONS
from forestlab.runtime import places
from forestlab.work.updating import copy_missing
from forestlab.work.versions import is_untouched

# Jupyter settings: the download link on, nbgrader's instructor pages and the news prompt off.
LAB_SETTINGS = places.PACKAGE / "lab" / "settings"
NOTEBOOKS = [f"{lesson.unit}/{lesson.file}" for lesson in LESSONS if lesson.unit]


def first_page(folder: Path) -> str:
    """The first lesson for a new learner, and the start page for one who has saved some work."""
    saved = [name for name in NOTEBOOKS if (folder / name).is_file()]
    is_new = all(is_untouched(name, (folder / name).read_bytes()) for name in saved)
    return NOTEBOOKS[0] if is_new else places.START_PAGE


def open_lab(folder: Path, options: list[str]) -> None:
    # Through the environment, so that an instructor's own `jupyter lab` is left as it was.
    paths = [str(LAB_SETTINGS), os.environ.get("JUPYTER_CONFIG_PATH")]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, paths))
    os.chdir(folder)

    from jupyterlab.labapp import LabApp

    LabApp.launch_instance([f"--LabApp.default_url=/lab/tree/{first_page(Path.cwd())}", *options])


def _update(folder: Path, parser: argparse.ArgumentParser) -> None:
    # Typed inside the work's folder, the command means that folder.
    top = Course(folder.resolve() if folder.is_dir() else Path.cwd()).top
    if not (top or HANDED_OUT):
        parser.error(
            f"{folder} has no {places.START_PAGE}. Name the folder that has. For a class's "
            f"hand-out, unzip the new one and run its {places.START_HERE[0]}."
        )
    notice = updated(top)
    print(notice.text.replace("`", ""))
    sys.exit(notice.kind == "failed")


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="forestlab", description="The Forestlab course.")
    parser.add_argument("--version", action="version", version=f"Forestlab {__version__}")
    commands = parser.add_subparsers(required=True, dest="command")
    start = commands.add_parser(
        "start",
        help="open the course in JupyterLab",
        description="Copy the notebooks that are missing to a folder, and open the course.",
        usage="%(prog)s [-h] [folder] [JupyterLab's options]",
    )
    copy = commands.add_parser("copy", help="only copy the notebooks that are missing")
    update = commands.add_parser("update", help="get the lessons' new text, and keep your answers")
    for command in start, copy, update:
        command.add_argument(
            "folder", nargs="?", default="my-work", type=Path, help="default: my-work"
        )

    words = sys.argv[1:] if argv is None else argv
    # Cut at JupyterLab's first option, or the 9000 of `--port 9000` would be taken for the folder.
    theirs = (i for i, word in enumerate(words) if word[:1] == "-" and word not in ("-h", "--help"))
    cut = next(theirs, len(words))
    arguments = parser.parse_args(words[:cut] if words[:1] == ["start"] else words)
    folder = arguments.folder
    if folder.resolve() in (places.STUDENT_NOTEBOOKS, places.SOLUTIONS):
        parser.error(f"{folder} holds the course's own notebooks. Choose another folder.")
    if arguments.command == "update" or HANDED_OUT:
        return _update(folder, parser)
    try:
        copies = copy_missing(folder).added
    except OSError as error:
        sys.exit(f"forestlab: cannot copy the notebooks to {folder}: {error}")
    print(f"Your work is in {folder.resolve()} (notebooks added: {len(copies)}).", flush=True)
    if arguments.command == "start":
        open_lab(folder, words[cut:])
