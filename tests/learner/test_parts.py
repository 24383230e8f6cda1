"""Whatever is done to a notebook's cells, the course's are all there and none of theirs lost."""

from classes import Notebook
from hypothesis import given, settings
from hypothesis import strategies as st

from forestlab.notebook.cells import Cell, cell_of
from forestlab.notebook.outline import LESSONS, released
from forestlab.notebook.parts import parts_of

RELEASED = released(LESSONS[0])
SAVED = list(map(cell_of, Notebook()["cells"]))
KINDS = st.sampled_from(["code", "markdown", "raw"])


@st.composite
def damaged(draw):
    cells = []
    for cell in SAVED:
        for _ in range(draw(st.integers(cell.role in ("answer", "written"), 2))):
            cells.append(Cell(cell.id if draw(st.booleans()) else "", cell.kind, cell.source))
    cells += draw(st.lists(st.builds(Cell, st.just(""), KINDS, st.text(max_size=20)), max_size=4))
    return draw(st.permutations(cells))


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(damaged())
def test_the_courses_cells_come_in_its_order_and_their_code_in_theirs(cells):
    parts = parts_of(cells, RELEASED)
    assert len({part.id for part in parts}) == len(parts)
    assert [p.id for p in parts if p.role != "added"] == [cell.id for cell in RELEASED]
    ours = {"", *(cell.source.strip() for cell in RELEASED)}
    theirs = [cell for cell in cells if cell.source.strip() not in ours]
    code = [part.source for part in parts if part.is_their_code and part.source not in ours]
    assert code == [cell.source for cell in theirs if cell.kind == "code"]
    prose = "".join(part.source for part in parts if part.is_their_prose)
    assert all(cell.source in prose for cell in theirs if cell.kind != "code")
