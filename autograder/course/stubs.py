"""Turn the master's answers into stubs."""

import re
from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import ClearSolutions

TOP_LEVEL_ANSWER = re.compile(r"\n### BEGIN SOLUTION\n.*?### END SOLUTION", re.DOTALL)
OUT_OF = re.compile(r"\bmark\(.*out_of=([\d.]+)\)")


class MakeStubs(ClearSolutions):
    """Replace answers with stubs, as nbgrader's step does.

    Unlike in that step, an answer outside any function leaves nothing that would raise.
    """

    def preprocess_cell(self, cell: NotebookNode, resources: Any, cell_index: int) -> Any:
        grading = cell.metadata.get("nbgrader", {})
        if (out_of := OUT_OF.search(cell.source)) and float(out_of[1]) != grading.get("points"):
            raise ValueError(
                f"Cell {grading.get('grade_id')} is worth {grading.get('points')} points, "
                f"but its test says out_of={out_of[1]}. Make the two agree."
            )
        if grading.get("grade_id") and "id" in cell:
            cell.id = grading["grade_id"]  # editors that strip metadata keep this
        if grading.get("solution") and cell.cell_type != "code":
            kept = super().preprocess_cell(cell, resources, cell_index)[0].source
            pictures = cell.pop("attachments", {}).items()  # those of the model answer go with it
            if shown := {name: data for name, data in pictures if f"attachment:{name}" in kept}:
                cell.attachments = shown
            return cell, resources
        if grading.get("solution"):
            # Run All then goes on past a half-typed answer, to its check and the rest.
            cell.metadata.tags = sorted({*cell.metadata.get("tags", []), "raises-exception"})
        stub = TOP_LEVEL_ANSWER.sub("", cell.source)
        if grading.get("solution") and stub != cell.source and "BEGIN SOLUTION" not in stub:
            cell.source = stub
            return cell, resources
        return super().preprocess_cell(cell, resources, cell_index)
