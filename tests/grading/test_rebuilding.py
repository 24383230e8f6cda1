"""Whatever else is done to a notebook's cells, rebuilding keeps the tests and the answers."""

from functools import cache

from classes import Notebook
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.course import open_course
from autograder.grading.master import is_test, masters_of
from autograder.grading.rebuilding import rebuild
from forestlab import places
from forestlab.notebooks import Cell

SAVED = [
    Cell(cell["id"], cell["cell_type"], "".join(cell["source"])) for cell in Notebook()["cells"]
]
KINDS = st.sampled_from(["code", "markdown", "raw"])


@cache
def master():
    app = open_course(places.HOME)
    return masters_of(app.coursedir, app.config, "unit1")[0]


@st.composite
def damaged(draw):
    cells = []
    for cell in SAVED:
        is_answer = cell.id in master().answers
        for _ in range(draw(st.integers(is_answer, 2))):
            named = draw(st.booleans())
            cells.append(
                Cell(cell.id if named else "", draw(KINDS) if named else cell.kind, cell.source)
            )
    cells += draw(st.lists(st.builds(Cell, st.just(""), KINDS, st.text(max_size=20)), max_size=4))
    return draw(st.permutations(cells))


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(damaged())
def test_the_masters_cells_come_back_in_order_with_the_students_answers(cells):
    parts = rebuild(cells, master()).parts
    assert len({part.id for part in parts}) == len(parts)
    own = {part.id: part.source for part in parts if part.id in master().cells}
    assert list(own) == list(master().cells)
    for cell in SAVED:
        if cell.id in master().answers:
            assert own[cell.id] == cell.source
        elif is_test(master().cells[cell.id]):
            assert own[cell.id] == master().cells[cell.id].source
