"""A learner's folder of saved notebooks, and the notebook that they have open."""

import shutil
import sys
import textwrap
from types import ModuleType

import nbformat
import pytest

from forestlab.commands import carry_forward, progress, solution
from forestlab.lab import page
from forestlab.runtime import notice, places


class Desk:
    def __init__(self, folder):
        self.folder, self.module, self.outputs = folder, ModuleType("__main__"), []
        self.variables = vars(self.module)

    def solve(self, *lessons):
        for name in lessons:
            shutil.copy(places.SOLUTIONS / "unit1" / f"{name}.ipynb", self.folder)

    def write(self, lesson, cell_id, source, above=None, below=None):
        """Save an answer, with a cell of the learner's own above it or at the notebook's end."""
        path = self.folder / f"{lesson}.ipynb"
        notebook = nbformat.read(path, as_version=4)
        place = [cell.id for cell in notebook.cells].index(cell_id)
        notebook.cells[place].source = textwrap.dedent(source)
        for index, added in [(len(notebook.cells), below), (place, above)]:
            if added:
                notebook.cells.insert(index, nbformat.v4.new_code_cell(textwrap.dedent(added)))
        nbformat.write(notebook, path)

    def display(self, output, raw=False):
        self.outputs.append(output["text/plain"] if raw else output.data)

    update = display

    @property
    def said(self):
        return self.outputs[-1]


@pytest.fixture
def desk(tmp_path, monkeypatch):
    desk = Desk(shutil.copytree(places.STUDENT_NOTEBOOKS / "unit1", tmp_path / "unit1"))
    monkeypatch.chdir(desk.folder)
    monkeypatch.delenv("NBGRADER_EXECUTION", raising=False)
    monkeypatch.setitem(sys.modules, "__main__", desk.module)
    monkeypatch.setattr(carry_forward, "_open", None)
    monkeypatch.setattr(notice, "display", desk.display)
    monkeypatch.setattr(solution, "display", desk.display)
    monkeypatch.setattr(page, "display", desk.display)
    monkeypatch.setattr(progress, "DisplayHandle", lambda: desk)
    return desk


@pytest.fixture
def hand_out(tmp_path, monkeypatch):
    """A copy of the course that comes without solutions."""
    monkeypatch.setattr(places, "SOLUTIONS", tmp_path / "absent")
