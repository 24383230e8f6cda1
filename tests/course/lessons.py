"""Read and run the course's notebooks."""

import shutil

import nbformat
from nbclient import NotebookClient

from forestlab.notebook.outline import LESSONS

UNITS = sorted({lesson.unit for lesson in LESSONS})


def read(folder, lesson):
    return nbformat.read(folder / lesson.unit / lesson.file, as_version=4)


def copy_units(source, target):
    for unit in UNITS:
        shutil.copytree(source / unit, target / unit)
    return target


def run(notebook, folder):
    """Run every cell in a real kernel. A traceback raises."""
    return NotebookClient(notebook, timeout=300, resources={"metadata": {"path": folder}}).execute()


def grading(cell):
    return cell.metadata.get("nbgrader", {})


def shown(notebook, cell):
    """All that a cell put on the screen, as text, with its widgets and a mark for each image."""
    widgets = notebook.metadata.get("widgets", {}).get(
        "application/vnd.jupyter.widget-state+json", {}
    )

    def of_widget(model):
        state = widgets["state"][model.removeprefix("IPY_MODEL_")]["state"]
        return str(state.get("value", "")) + "".join(map(of_widget, state.get("children", [])))

    def of_output(output):
        data = output.get("data", {})
        if view := data.get("application/vnd.jupyter.widget-view+json"):
            return of_widget(view["model_id"])
        if "image/png" in data:
            return "<img>"
        return data.get("text/html") or data.get("text/plain") or output.get("text", "")

    return "\n".join(map(of_output, cell.get("outputs", [])))
