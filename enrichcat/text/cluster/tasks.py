"""Reaching a Dask cluster, and drawing results from it at the client's own pace."""

import asyncio
import logging
import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

from ...drafts import unwinding
from ...errors import EnrichcatError, InvalidInput, TooLarge, require

Client: TypeAlias = Any  # distributed.Client, which is optional
Future: TypeAlias = Any

CONNECTING = 5  # seconds to wait for a scheduler
STAFFING = 60  # seconds to wait for its first worker, or for another when all have gone
PATIENCE = 2  # seconds to wait for a result before looking for the workers
MAX_WORKERS = 256  # of a local cluster
MIN_MEMORY = 2 * 10**8  # bytes: with less, a worker may pause before its first task, for ever


@contextmanager
def connect(
    scheduler: str | None = None, workers: int | None = None, *, memory: str | int = "auto"
) -> Iterator[Client]:
    """A client of the scheduler at an address, or else of new workers on this machine.

    Those are one a core by default, each limited to ``memory``, and listen on loopback only.
    """
    distributed = require("distributed", "dask")
    if scheduler is not None and (workers, memory) != (None, "auto"):
        raise InvalidInput("a scheduler has its own workers: leave out their number and memory")
    cluster = _local(workers, memory) if scheduler is None else nullcontext(_reached(scheduler))
    with (
        unwinding(),
        cluster as address,
        distributed.Client(address, set_as_default=False) as client,
    ):
        yield client


def _reached(address: str) -> str:
    """A client's own timeout leaves out the handshake, which another kind of server never ends."""
    from distributed.comm import core
    from distributed.security import Security

    async def greet() -> None:
        async with asyncio.timeout(CONNECTING):
            line = await core.connect(address, **Security().get_connection_args("client"))
            await line.close()

    try:
        with ThreadPoolExecutor(1) as thread:  # in a notebook, this thread has a loop already
            thread.submit(asyncio.run, greet()).result()
    except (OSError, ValueError, TypeError, MemoryError) as error:  # the last, on a garbled reply
        raise InvalidInput(f"cannot reach a Dask scheduler at {address!r}") from error
    return address


@contextmanager
def _local(workers: int | None, memory: str | int) -> Iterator[object]:
    from dask.utils import parse_bytes
    from distributed import LocalCluster

    try:
        memory = memory if memory == "auto" else parse_bytes(memory)
    except (ValueError, AttributeError):
        raise InvalidInput(f'the workers\' memory is a size like "2GB", not {memory!r}') from None
    if isinstance(memory, int) and memory < MIN_MEMORY:
        raise InvalidInput(f"workers need at least {MIN_MEMORY:,} bytes each, not {memory:,}")
    workers = (os.cpu_count() or 1) if workers is None else workers
    if not isinstance(workers, int) or not 1 <= workers <= MAX_WORKERS:
        raise InvalidInput(f"workers is a whole number from 1 to {MAX_WORKERS}, not {workers!r}")
    with (
        TemporaryDirectory(prefix="enrichcat-") as spill,
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            memory_limit=memory,
            local_directory=spill,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            silence_logs=logging.CRITICAL,
        ) as cluster,
    ):
        yield cluster


@contextmanager
def working(client: Client) -> Iterator[None]:
    """Wait for a worker, and put the ways in which a cluster fails in one line each."""
    distributed = require("distributed", "dask")
    if not isinstance(client, distributed.Client):
        raise InvalidInput(f"this needs a Dask Client, not {type(client).__name__}")
    try:
        client.wait_for_workers(1, timeout=STAFFING)
    except TimeoutError:
        raise InvalidInput(f"no worker joined the scheduler in {STAFFING} seconds") from None
    try:
        yield
    except (distributed.KilledWorker, MemoryError) as error:
        raise TooLarge("every worker that tried one task died: give each more memory") from error
    except (distributed.CancelledError, distributed.comm.CommClosedError) as error:
        raise EnrichcatError("the cluster went away before the work was done") from error


def result(client: Client, future: Future) -> Any:
    """Dask alone would wait for ever on a cluster that has lost all its workers."""
    patience = PATIENCE
    while True:
        try:
            return future.result(timeout=patience)
        except TimeoutError:
            if future.status == "error":  # the task's own
                raise
        if future.status == "finished":  # a timeout cuts a transfer short, so give the next longer
            patience *= 2
        try:
            client.wait_for_workers(1, timeout=STAFFING)
        except TimeoutError:
            raise EnrichcatError(
                f"all the workers went away, and none joined in {STAFFING} seconds"
            ) from None


def results(client: Client, futures: Iterable[Future]) -> Iterator[Any]:
    """Each result in order. The futures are drawn only a little ahead, so that few pile up."""
    ahead = 2 * sum(client.nthreads().values())
    waiting: deque[Future] = deque()
    for future in futures:
        waiting.append(future)
        if len(waiting) > ahead:
            yield result(client, waiting.popleft())
    while waiting:
        yield result(client, waiting.popleft())
