"""Still pictures drawn from the learner's code.

@picture("variance")
def spread(code: PictureCode, groups: int = 3) -> tuple["Figure", str]:
    results = [code.variance(...) for seed in code.steps(range(100))]
    fig, ax = style.figure()
    ...
    return fig, "One line that says, with numbers, what the picture shows."

The learner then calls `widgets.spread()` or `widgets.spread(groups=5)`.
"""

import functools
import html
import io
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from IPython.display import HTML, DisplayHandle, Image, display

from forestlab import learner
from forestlab.guard import Stopwatch, TimeUp
from forestlab.notice import Notice
from forestlab.widgets import running

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Item = TypeVar("Item")
Drawing = Callable[..., tuple["Figure", str]]


class PictureCode(running.Code):
    """The learner's pieces, and a way to show progress through slow work."""

    def __init__(self, names: Sequence[str], stopwatch: Stopwatch, slot: DisplayHandle) -> None:
        super().__init__(names)
        self._stopwatch, self._slot = stopwatch, slot

    def steps(self, items: Sequence[Item]) -> Iterator[Item]:
        """Loop over `items` behind a progress bar. Each item gets a fresh time limit."""
        shown = time.monotonic()
        for done, item in enumerate(items):
            self._stopwatch.restart(running.SECONDS)
            if time.monotonic() - shown > 0.2:
                self._slot.update(HTML(running.progress_bar(done / len(items))))
                shown = time.monotonic()
            yield item


def picture(*names: str) -> Callable[[Drawing], Callable[..., None]]:
    """Make a widget of a function that draws with the learner's pieces called `names`.

    The bare function stays at `.__wrapped__`.
    """

    def decorate(draw: Drawing) -> Callable[..., None]:
        @functools.wraps(draw)
        def show(*args: Any, **kwargs: Any) -> None:
            if learner.under_nbgrader():
                return
            if waiting := running.missing(names):
                Notice("waiting", waiting).show()
                return
            slot = DisplayHandle()
            slot.display(HTML(""))
            try:
                with running.guarded() as stopwatch:
                    fig, summary = draw(PictureCode(names, stopwatch, slot), *args, **kwargs)
                    png = io.BytesIO()
                    fig.savefig(png, format="png", dpi=2 * fig.dpi, facecolor="white")
            except (Exception, TimeUp) as error:
                slot.update(HTML(""))
                learner.explain(error).show()
                return
            slot.update(Image(png.getvalue(), width=round(fig.bbox.width), alt=summary))
            display({"text/html": html.escape(summary), "text/plain": summary}, raw=True)

        return show

    return decorate
