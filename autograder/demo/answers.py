"""Made-up submissions, put together from the student notebooks and the reference answers."""

import json
from collections.abc import Mapping
from pathlib import Path

from forestlab.notebook.cells import course_cells, notebook_in, without_markers
from forestlab.runtime import places

Slips = Mapping[str, tuple[str, str]]  # by exercise: text of the reference, and what replaces it

COMMON_SLIPS: Slips = {
    "variance": ("sum(squares) / len(values)", "sum(squares) / max(len(values) - 1, 1)"),
    "predict_row": ("<= node.threshold", "< node.threshold"),
    "DecisionTree": ("depth >= self.max_depth", "depth > self.max_depth"),
    "RandomForestRegressor": ("tree.fit(X_sample, y_sample)", "tree.fit(X, y)"),
    "gini": ("1 - (shares**2).sum()", "(shares**2).sum()"),
    "predict_rows": ("<= node.threshold", "< node.threshold"),
    "CART": ("depth == self.max_depth", "depth - 1 == self.max_depth"),
}


def hand_in(folder: Path, unit: str, solved: bool = True, slips: Slips | None = None) -> None:
    """Write a unit's notebooks into `folder` as a student would save them."""
    folder.mkdir(parents=True, exist_ok=True)
    for path in sorted((places.STUDENT_NOTEBOOKS / unit).glob("*.ipynb")):
        notebook = notebook_in(path.read_bytes())
        answers = {
            cell.id: cell.source for cell in course_cells(places.SOLUTIONS / unit / path.name)
        }
        for cell in notebook["cells"]:
            if solved and cell["metadata"].get("nbgrader", {}).get("solution"):
                source = without_markers(answers[cell["id"]])
                old, new = (slips or {}).get(cell["id"], ("", ""))
                if old not in source:
                    raise ValueError(f"The reference {cell['id']} no longer holds {old!r}.")
                cell["source"] = source.replace(old, new)
        (folder / path.name).write_text(json.dumps(notebook), encoding="utf-8")
