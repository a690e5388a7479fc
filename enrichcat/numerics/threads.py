"""Map on threads. numpy lets go of the interpreter while it works."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from contextvars import copy_context
from functools import cache
from itertools import chain, islice
from threading import Lock
from typing import Any, TypeVar

from ..progress import track

A = TypeVar("A")
B = TypeVar("B")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
THREADS = min(CORES or 1, 8)
MIDDLING = range(33, 1200)  # BLAS starts no threads below these sizes, and above them threads pay


def threaded(function: Callable[[A], B], items: Iterable[A], description: str | None) -> list[B]:
    """``function`` of each item, in order, with a progress bar if it is described and long."""
    total = len(items) if isinstance(items, Sized) else None
    rest = iter(items)
    head = list(islice(rest, 2))
    if len(head) < 2:
        return [function(item) for item in head]
    results = _results(function, chain(head, rest))
    return list(results if description is None else track(results, description, total))


def _results(function: Callable[[A], B], items: Iterable[A]) -> Iterator[B]:
    """Draw the items only a little ahead of their results, so that few are in memory."""
    pool, waiting = _pool(os.getpid()), deque[Future[B]]()
    for item in items:
        waiting.append(pool.submit(copy_context().run, function, item))
        if len(waiting) > 4 * THREADS:
            yield waiting.popleft().result()
    yield from (future.result() for future in waiting)


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """Threads that last stay on their own cores. A forked process needs new ones."""
    return ThreadPoolExecutor(THREADS)


_LIMITING = Lock()


@contextmanager
def serial_blas() -> Iterator[None]:
    """For many small factorisations and solves: on a busy machine, BLAS's threads mostly wait.

    The limit is the whole process's, so only one thread at a time sets it and puts it back.
    """
    with ExitStack() as stack:
        if _LIMITING.acquire(blocking=False):
            stack.callback(_LIMITING.release)
            stack.enter_context(_libraries().limit(limits=1, user_api="blas"))
        yield


def blas_for(size: int) -> AbstractContextManager[None]:
    """For work on a matrix by both numpy and scipy, whose two sets of threads contend."""
    return serial_blas() if size in MIDDLING else nullcontext()


@cache
def _libraries() -> Any:
    import scipy.linalg  # noqa: F401  (it loads a BLAS of its own)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
