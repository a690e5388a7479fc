"""Time a job beside its peers, each in a process of its own.

A job is a module-level function, with its arguments bound by ``partial``. It imports and
prepares, untimed, and returns the function to time. That function asserts that its answer is
right, and may return a string: a further figure to print.
"""

import resource
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from time import perf_counter
from typing import NamedTuple

RUNS, SECONDS = 5, 1.5  # a job repeats until it reaches either


class Case(NamedTuple):
    name: str
    ours: object
    peers: tuple = ()  # (name, job) pairs; the fastest is the one to beat
    goal: float | None = None  # the least wanted ratio of the peer's time to ours
    seconds: float = SECONDS


class Measure(NamedTuple):
    seconds: float  # the best run
    megabytes: float  # peak resident memory after the first run, preparation included
    remark: str


def _peak():
    who = (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    return max(resource.getrusage(each).ru_maxrss for each in who) / 1024


def _run(job, seconds):
    work, times, peaks = job(), [], []
    while len(times) < RUNS and sum(times) < seconds:
        start = perf_counter()
        result = work()
        times.append(perf_counter() - start)
        peaks.append(_peak())
        remark, result = result if isinstance(result, str) else "", None
    return Measure(min(times), peaks[0], remark)


_measured = {}


def measure(job, seconds):
    """A job's time and memory. One that several cases share runs once."""
    key = repr(job)
    if key not in _measured:
        with ProcessPoolExecutor(1, mp_context=get_context("forkserver")) as pool:
            _measured[key] = pool.submit(_run, job, seconds).result()
    return _measured[key]


def _duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 0.1 else f"{seconds * 1000:.3g} ms"


HEADER = "| case | time | MB | best peer | time | MB | ratio | goal | remark |\n" + "|---" * 9 + "|"


def row(case):
    """One line of a Markdown table."""
    ours = measure(case.ours, case.seconds)
    cells = [case.name, _duration(ours.seconds), f"{ours.megabytes:.0f}"]
    if case.peers:
        peer, name = min((measure(job, case.seconds), name) for name, job in case.peers)
        ratio = peer.seconds / ours.seconds
        goal = f"{case.goal:.3g}{'' if ratio >= case.goal else ', missed'}" if case.goal else ""
        shown = f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.3g}"
        cells += [name, _duration(peer.seconds), f"{peer.megabytes:.0f}", shown, goal]
    else:
        cells += [""] * 5
    return "| " + " | ".join([*cells, ours.remark]) + " |"
