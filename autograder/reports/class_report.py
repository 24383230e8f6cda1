"""One page on how the class did."""

from collections import Counter
from pathlib import Path
from statistics import fmean, median
from typing import Any

from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from autograder.course.master import masters_of
from autograder.reports.consistency import Consistency
from autograder.reports.pages import render
from autograder.reports.shared_work import shared_work
from autograder.results.marksheet import Item, Line, items_of
from autograder.results.standing import Result, results

BANDS, MOST_MISTAKES = 10, 15


def write_report(course: CourseDirectory, config: Config, unit: str) -> Path:
    everyone = results(course, config, unit)
    graded = [result for result in everyone if result.status in ("marked", "not yet marked")]
    items = items_of(masters := masters_of(course, config, unit))
    scores, most = sorted(result.score for result in graded), sum(item.most for item in items)
    mistakes = Counter(
        (exercise, advice)
        for result in graded
        for notebook in result.record.notebooks.values()
        for exercise, named in notebook.mistakes.items()
        for advice in named.values()
    )
    page = render(
        "report.html",
        unit=unit,
        everyone=everyone,
        statuses=Counter(result.status for result in everyone).most_common(),
        scores=scores,
        most=most,
        median=median(scores or [0]),
        spread=_spread(scores, most),
        mistakes=mistakes.most_common(MOST_MISTAKES),
        exercises=[_pass_rate(item, [r.lines[n] for r in graded]) for n, item in enumerate(items)],
        marking=Consistency(graded, items),
        shared=shared_work(course, masters, graded),
        attention=list(filter(_needs_a_look, everyone)),
    )
    path = Path(course.root, "reports", f"{unit}.html")
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(page)
    return path


def _spread(scores: list[float], most: float) -> list[tuple[str, int]]:
    width = most / BANDS or 1
    counts = Counter(min(int(score / width), BANDS - 1) for score in scores)
    labels = [f"{band * width:g} to under {(band + 1) * width:g}" for band in range(BANDS - 1)]
    labels.append(f"{(BANDS - 1) * width:g} or more")
    return [(labels[band], counts[band]) for band in reversed(range(BANDS))]


def _needs_a_look(result: Result) -> bool:
    late, appealed = result.lateness, any(line.reason for line in result.lines)
    unusual = late.seconds or late.doubt or appealed or result.record.all_notes()
    return result.status != "marked" or bool(unusual)


def _pass_rate(item: Item, lines: list[Line]) -> dict[str, Any]:
    points = [line.points for line in lines if not (line.waiting or line.excused)]
    return {
        "name": item.name,
        "most": item.most,
        "marked": len(points),
        "mean": fmean(points or [0]),
        "rate": fmean([earned >= item.most for earned in points] or [0]),
    }
