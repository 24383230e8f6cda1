"""How every widget reaches the learner's code and runs it."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from forestlab import learner
from forestlab.guard import Stopwatch, muted, seeded, time_limit

SECONDS = 10  # for one step of the work: far more than a slow but right answer needs
SEED = 0


def kernel_loop() -> asyncio.AbstractEventLoop | None:
    """Outside a kernel there is none, and all work is done on the spot."""
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None


class Code:
    """The learner's pieces as attributes, as in `code.variance`."""

    def __init__(self, names: Sequence[str]) -> None:
        self._pieces = {name: learner.namespace()[name] for name in names}

    def __getattr__(self, name: str) -> Any:
        if name not in self._pieces:
            raise AttributeError(f"This widget did not list {name} among the pieces it needs.")
        return self._pieces[name]


def missing(names: Sequence[str]) -> str:
    """What to say if a piece is not defined at all; empty if they all are."""
    absent = [f"`{name}`" for name in names if name not in learner.namespace()]
    return f"Waiting for {' and '.join(absent)}. Run the cells above." if absent else ""


@contextmanager
def guarded(seconds: float = SECONDS) -> Iterator[Stopwatch]:
    """Seeded, silent and limited in time."""
    with seeded(SEED), muted(), time_limit(seconds) as stopwatch:
        yield stopwatch


def number(result: Any, name: str) -> float:
    """What the learner's function `name` returned, as a float."""
    try:
        return float(result)
    except (TypeError, ValueError):
        raise TypeError(f"{name} returned {result!r}, which is not a number") from None


def progress_bar(share: float) -> str:
    bar = f'<progress value="{share:.2f}"></progress>'
    return f'<label style="display:block;line-height:20px">Running your code {bar}</label>'
