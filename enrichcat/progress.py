"""A progress bar for long work, drawn only where standard error is a terminal."""

import sys
from collections.abc import Callable, Iterable, Iterator
from time import monotonic
from typing import TypeVar

T = TypeVar("T")

PATIENCE = 0.5  # seconds of work before a bar appears


def track(
    steps: Iterable[T],
    description: str,
    total: int | None = None,
    done: Callable[[T], float] | None = None,
) -> Iterator[T]:
    """Yield the steps, and show a bar once they have taken a while.

    The bar counts the steps, unless ``done`` says how much of the total each has come to.
    """
    marked = ((done(step) if done else number, step) for number, step in enumerate(steps, start=1))
    deadline = monotonic() + PATIENCE
    for mark, step in marked:
        yield step
        if monotonic() > deadline and sys.stderr is not None and sys.stderr.isatty():
            yield from _with_bar(marked, description, mark, total)


def _with_bar(
    marked: Iterator[tuple[float, T]], description: str, done: float, total: int | None
) -> Iterator[T]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=total, completed=int(done))
        for mark, step in marked:
            yield step
            bar.update(task, completed=mark)
