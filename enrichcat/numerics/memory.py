"""How much memory this process may still take, so that a job can be refused before it starts."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..errors import TooLarge

TRIFLE = 2**28  # bytes that are taken without asking
# A container's limit, and the statistics with what it holds apart from the disk's cache.
CGROUPS = (
    ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory.stat", "anon"),
    ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "/sys/fs/cgroup/memory/memory.stat", "rss"),
)


def require(need: int, job: str, advice: str) -> None:
    """Refuse a job that needs more bytes than are free."""
    if need > TRIFLE and need > (room := free()):
        raise TooLarge(
            f"{job} needs about {need / 1e9:,.1f} GB of memory, and {max(room, 0) / 1e9:,.1f} GB "
            f"is free: {advice}"
        )


def free() -> int:
    """The least that the machine, the container and the process's own limit leave."""
    return min(_allowances())


def _allowances() -> Iterator[int]:
    import psutil

    yield psutil.virtual_memory().available
    if sys.platform != "linux":
        return
    process = psutil.Process()
    if (most := process.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
        yield most - process.memory_info().vms
    for limit, statistics, held in CGROUPS:
        with suppress(OSError, ValueError, KeyError):  # there is no such limit, or it is "max"
            figures = dict(map(str.split, Path(statistics).read_text().splitlines()))
            yield int(Path(limit).read_text()) - int(figures[held])
