"""A student who has only the hand-outs, and an instructor's edits to the masters."""

import json
import os
import subprocess
import sys
import zipfile

from forestlab.notebook.cells import cell_id, course_cells, without_markers

# As where only JupyterLab, NumPy, matplotlib and ipywidgets are installed.
ALONE = """
import os, sys
sys.modules.update(dict.fromkeys(["autograder", "nbgrader", "sklearn", "scipy", "tqdm"]))
import IPython.core.display_functions as shown
def display(output, **_):
    print(output["text/plain"] if isinstance(output, dict) else output.data)
import IPython.display
IPython.display.display = shown.display = display
import forestlab
assert os.path.samefile(os.path.dirname(forestlab.__file__), "forestlab")
from forestlab import carry_forward, check, hand_in, progress, solution, update, when_ready
"""


def edit(path, change):
    """Call `change` on a saved notebook's list of cells."""
    notebook = json.loads(path.read_bytes())
    change(notebook["cells"])
    path.write_text(json.dumps(notebook))


def place_of(name, cells):
    return [cell_id(cell) for cell in cells].index(name)


def write(path, name, source):
    edit(path, lambda cells: cells[place_of(name, cells)].update(source=source))


def add(path, above, cell):
    edit(path, lambda cells: cells.insert(place_of(above, cells), dict(cell)))


def texts(path):
    cells = json.loads(path.read_bytes())["cells"]
    return {cell_id(cell): "".join(cell["source"]) for cell in cells}


class Student:
    def __init__(self, home):
        self.home = home

    def unzip(self, path, into=None):
        with zipfile.ZipFile(path) as archive:
            archive.extractall(into or self.home)

    def start(self, path):
        self.unzip(path)
        return self.run(path.stem, "update()")

    def run(self, folder, code):
        """What some code prints in a new process, in one of their folders."""
        environment = {k: v for k, v in os.environ.items() if k != "NBGRADER_EXECUTION"}
        done = subprocess.run(
            [sys.executable, "-c", ALONE + code],
            cwd=self.home / folder,
            env=environment,
            capture_output=True,
            text=True,
        )
        assert not done.returncode, done.stderr
        return done.stdout

    def solve(self, folder, solutions):
        """Write the masters' answers into every lesson of a folder."""
        for path in (self.home / folder).glob("[0-9]*.ipynb"):
            [master] = solutions.glob(f"*/{path.name}")
            for cell in course_cells.__wrapped__(master):
                if cell.role in ("answer", "written"):
                    write(path, cell.id, without_markers(cell.source))
