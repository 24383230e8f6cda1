"""Make a master follow the plan: its points, its hints, its links and where work is handed in."""

import re
from copy import deepcopy

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from autograder.course.plan import Plan
from autograder.course.plan_file import Assignment, graded_cells
from autograder.course.schemes import in_words, scaled
from autograder.course.stubs import OUT_OF
from forestlab.notebook.cells import DEMO_TAG, MARK_SCHEME, cell_id, cell_of
from forestlab.notebook.lessons import Lesson, named
from forestlab.notebook.outline import LESSONS

LINK = re.compile(r"\[([^\]\n]*)\]\((?:\.\./([^/()]+)/)?([^/():]+)\.ipynb(#[^)]*)?\)")
HINT_3 = r"(?i:\bhint\W*3\b)"
THIRD_HINT = re.compile(
    rf"\s*<details[^>]*>\s*<summary((?!</summary>).)*{HINT_3}.*?</details>", re.DOTALL
)
HAND_IN = re.compile(r"""(?m)^hand_in\(["'][^"']*["']\)""")
HANDING_IN = (
    "## Handing in\n\n**Save every notebook** in this folder (Ctrl+S, or Cmd+S on a Mac), then run "
    "the next cell. It packs them into one file for you to upload, and tells you if anything is "
    "unfinished."
)


def tailored(
    master: NotebookNode, lesson: Lesson, assignment: Assignment, plan: Plan
) -> NotebookNode:
    notebook = deepcopy(master)
    _set_points(notebook.cells, assignment.points)
    if not assignment.third_hint:
        for cell in _prose(notebook.cells):
            cell.source = THIRD_HINT.sub("", cell.source).replace("three hints", "two hints")
            cell.source = cell.source.replace("the third hint", "the second hint")
    route = _Route(lesson, assignment, plan)
    if lesson.called:
        route.place_hand_in(notebook)
    for cell in _prose(notebook.cells):
        text = route.leading_on(cell.source) if cell_id(cell) == "next" else cell.source
        cell.source = LINK.sub(route.relinked, text)
    return notebook


def _prose(cells: list[NotebookNode]) -> list[NotebookNode]:
    return [cell for cell in cells if cell_of(cell).role == "prose"]


def _set_points(cells: list[NotebookNode], points: dict[str, float]) -> None:
    """Share each exercise's new points among its cells as the old ones were shared."""
    by_id = {cell_id(cell): cell for cell in cells}
    for name, graded in graded_cells([cell_of(cell) for cell in cells] if points else []).items():
        if name not in points:
            continue
        old, new = sum(cell.points for cell in graded), points[name]
        weights = [cell.points if old else 1 for cell in graded]
        # Rounding the running total leaves no share below zero, and the sum exact.
        ends = [round(new * sum(weights[:n]) / sum(weights), 2) for n in range(len(weights) + 1)]
        for cell, start, end in zip(graded, ends, ends[1:]):
            _give(by_id[cell.id], round(end - start, 2))
        place = cells.index(by_id.get(name) or by_id[graded[0].id])
        own = [cell for cell in cells if cell_id(cell).startswith(f"{name}-")]
        for text in _prose(own) or _prose(cells[:place][-1:]):
            text.source = _restated(text.source, old, new)


def _give(cell: NotebookNode, points: float) -> None:
    old, cell.metadata.nbgrader.points = cell.metadata.nbgrader.get("points", 0), points
    for found in reversed([*OUT_OF.finditer(cell.source)]):
        cell.source = f"{cell.source[: found.start(1)]}{points:g}{cell.source[found.end(1) :]}"
    if old and (scheme := MARK_SCHEME.search(cell.source)):
        cell.source = cell.source.replace(scheme[1], scaled(scheme[1], points / old))


def _restated(text: str, old: float, new: float) -> str:
    """Change "(4 points)" and "worth 4 points". Other points may be those of a plot."""
    return re.sub(rf"(\(|worth ){old:g} points?\b", rf"\g<1>{in_words(new)}", text)


class _Route:
    """The way from one lesson of an assignment to the others."""

    def __init__(self, lesson: Lesson, assignment: Assignment, plan: Plan) -> None:
        self.lesson, self.assignment, self.plan = lesson, assignment, plan
        self.later = plan.around(assignment)[1]
        after = assignment.lessons[assignment.lessons.index(lesson) + 1 :]
        self.rest = [one for one in after if one.called]

    def place_hand_in(self, notebook: NotebookNode) -> None:
        """Keep the cells that pack the work in an assignment's last lesson, and only there."""
        cells, call = notebook.cells, f'hand_in("{self.assignment.name}")'
        if self.rest:
            cells[:] = [cell for cell in cells if cell_id(cell) not in ("hand-in-intro", "hand-in")]
        packing = [c for c in cells if c.cell_type == "code" and HAND_IN.search(c.source)]
        for cell in packing:
            cell.source = HAND_IN.sub(call, cell.source)
        # A unit's last lesson that has none is so by the instructor's choice.
        ends_a_unit = self.lesson.name in {one.unit: one.name for one in LESSONS}.values()
        if not (self.rest or packing or ends_a_unit):
            place = len(cells) - (cell_id(cells[-1]) == "next")
            code = f"from forestlab import hand_in\n\n{call}"
            cells[place:place] = [
                new_markdown_cell(HANDING_IN, id="hand-in-intro"),
                new_code_cell(code, id="hand-in", metadata={"tags": [DEMO_TAG]}),
            ]

    def _target(self, link: re.Match[str]) -> Lesson | None:
        return named(link[3], self.plan.lessons, link[2] or self.lesson.unit)

    def relinked(self, link: re.Match[str]) -> str:
        """Point a link at the folder where the student has that lesson, or else make it text."""
        if not (target := self._target(link)):
            return link[1] if any(lesson.name == link[3] for lesson in LESSONS) else link[0]
        later = (one for one in self.later if target in one.lessons)
        if not (holder := self.plan.holder(target, self.assignment) or next(later, None)):
            return link[1]
        folder = "" if holder is self.assignment else f"../{holder.name}/"
        return f"[{link[1]}]({folder}{target.file}{link[4] or ''})"

    def leading_on(self, text: str) -> str:
        """Make a lesson's closing words lead to whichever lesson comes next."""
        *before, last = text.split("\n\n")
        linked = (link := LINK.search(last)) and self._target(link)
        following = next(iter(self.rest or [o for one in self.later for o in one.lessons]), None)
        if self.assignment.name not in self.plan.written and not self.rest:
            following = linked if linked and linked.unit != self.lesson.unit else None
        if not (link or following):
            return text
        if following is None:
            closing = f"That is the end of `{self.assignment.name}`."
        elif following == linked:
            closing = last
        else:
            closing = f"Next: [{following.title}](../{following.path}.ipynb)."
        if self.later and not self.rest:
            closing += f" It comes with the hand-out `{self.later[0].name}`."
        return "\n\n".join([*before, *[last] * (not link), closing])
