"""How much memory this process may still take, so that a job can be refused before it starts."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..errors import TooLarge

TRIFLE = 2**28  # bytes that are taken without asking
MEMBERSHIP, CGROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
# For versions 2 and 1 of cgroups, by the name of the controller: the file with a group's limit,
# and the statistic with what it holds apart from the disk's cache.
CONTROLLERS = {"": ("memory.max", "anon"), "memory": ("memory.limit_in_bytes", "total_rss")}


def require(need: int, job: str, advice: str) -> None:
    """Refuse a job that needs more bytes than are free."""
    if need > TRIFLE and need > (room := free()):
        raise TooLarge(
            f"{job} needs about {need / 1e9:,.1f} GB of memory, and {max(room, 0) / 1e9:,.1f} GB "
            f"is free: {advice}"
        )


def free() -> int:
    """The least that the machine, its cgroups and the process's own limit leave."""
    return min(_allowances())


def _allowances() -> Iterator[int]:
    import psutil

    yield psutil.virtual_memory().available
    if sys.platform != "linux":
        return
    process = psutil.Process()
    if (most := process.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
        yield most - process.memory_info().vms
    with suppress(OSError):  # there are no cgroups
        for line in MEMBERSHIP.read_text().splitlines():
            _, controller, group = line.split(":", 2)
            if controller in CONTROLLERS:
                yield from _left_in(Path(group.lstrip("/")), controller)


def _left_in(group: Path, controller: str) -> Iterator[int]:
    """What is left to a cgroup and to each one above it, as under Slurm, systemd or Docker."""
    limit, held = CONTROLLERS[controller]
    for folder in (CGROUPS / controller / each for each in (group, *group.parents)):
        with suppress(OSError, ValueError, KeyError):  # there is no such limit, or it is "max"
            figures = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
            yield int((folder / limit).read_text()) - int(figures[held])
