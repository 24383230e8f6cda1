"""The `forestlab` command."""

import argparse
import os
import shutil
import sys
from pathlib import Path

from forestlab import places
from forestlab.outline import LESSONS

# Jupyter settings that turn off nbgrader's instructor pages and Jupyter's news prompt.
LAB_SETTINGS = places.PACKAGE / "lab_settings"


def copy_missing(folder: Path) -> list[Path]:
    """Copy the notebooks that `folder` lacks, and return the copies."""
    copies = []
    for lesson in LESSONS:
        copy = folder / lesson.unit / lesson.file
        if os.path.lexists(copy):
            continue
        copy.parent.mkdir(parents=True, exist_ok=True)
        # In two steps, so that a full disk leaves no half notebook to be taken for their work.
        partial = copy.with_name(f".{copy.name}.partial")
        shutil.copyfile(places.STUDENT_NOTEBOOKS / lesson.unit / lesson.file, partial)
        copies.append(partial.rename(copy))
    return copies


def open_lab(folder: Path, options: list[str]) -> None:
    # Through the environment, so that an instructor's own `jupyter lab` is left as it was.
    paths = [str(LAB_SETTINGS), os.environ.get("JUPYTER_CONFIG_PATH")]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, paths))
    os.chdir(folder)

    from jupyterlab.labapp import LabApp

    first = LESSONS[0]
    LabApp.launch_instance([f"--LabApp.default_url=/lab/tree/{first.unit}/{first.file}", *options])


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="forestlab", description="The Forestlab course.")
    start = parser.add_subparsers(required=True, dest="command").add_parser(
        "start",
        help="open the course in JupyterLab",
        description="Copy the notebooks that are missing to a folder, and open the first.",
        usage="%(prog)s [-h] [folder] [JupyterLab's options]",
    )
    start.add_argument("folder", nargs="?", default="my-work", type=Path, help="default: my-work")

    words = sys.argv[1:] if argv is None else argv
    # Cut at JupyterLab's first option, or the 9000 of `--port 9000` would be taken for the folder.
    theirs = (i for i, word in enumerate(words) if word[:1] == "-" and word not in ("-h", "--help"))
    cut = next(theirs, len(words))
    folder = parser.parse_args(words[:cut]).folder
    if folder.resolve() in (places.STUDENT_NOTEBOOKS, places.SOLUTIONS):
        start.error(f"{folder} holds the course's own notebooks. Choose another folder.")
    try:
        copies = copy_missing(folder)
    except OSError as error:
        sys.exit(f"forestlab: cannot copy the notebooks to {folder}: {error}")
    print(f"Your work is in {folder.resolve()} (notebooks added: {len(copies)}).", flush=True)
    open_lab(folder, words[cut:])
