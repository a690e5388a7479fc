"""Time a job beside its peer, each in a process of its own.

A job is a module-level function, with its arguments bound by ``partial``. It imports and
prepares, untimed, and returns the function to time. That function asserts that its answer is
right. It may return a remark to print, or a ``Part`` if only a part of it is to count.
"""

import os
import platform
import re
import resource
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import distributions
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

RUNS, SECONDS = 5, 2  # a job repeats until it reaches either, but runs at least twice
LIBRARIES = (
    "numpy scipy sympy z3-solver tokengrams polars nltk gensim qutip quimb pyfim "
    "fca-algorithms-cpp gramag hypothesis crosshair-tool torch"
)
HEADER = "| job | time | MB | peer | its time | its MB | ratio | remark |\n" + "|---" * 8 + "|"


class Case(NamedTuple):
    name: str
    ours: object
    peer: str = ""
    theirs: object = None
    once: bool = False  # it is long, or a second run would profit from the first


class Part(NamedTuple):
    seconds: float
    remark: str


class Measure(NamedTuple):
    seconds: float  # the best run
    megabytes: float  # peak resident memory after the first run, preparation included
    remark: str

    def cells(self):
        time = f"{self.seconds:.3g} s" if self.seconds >= 0.1 else f"{self.seconds * 1000:.3g} ms"
        return [time, f"{self.megabytes:.0f}"]


def _peak():
    who = (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    return max(resource.getrusage(each).ru_maxrss for each in who) / 1024


def _run(job, runs):
    work, times, peaks = job(), [], []
    deadline = perf_counter() + SECONDS
    while len(times) < runs and (len(times) < 2 or perf_counter() < deadline):
        start = perf_counter()
        result = work()
        times.append(perf_counter() - start)
        peaks.append(_peak())
        if isinstance(result, Part):
            times[-1], result = result
        remark, result = result if isinstance(result, str) else "", None
    return Measure(min(times), peaks[0], remark)


_measured = {}


def measure(job, runs):
    """A job's time and memory. One that several cases share runs once."""
    key = repr(job)
    if key not in _measured:
        with ProcessPoolExecutor(1, mp_context=get_context("forkserver")) as pool:
            _measured[key] = pool.submit(_run, job, runs).result()
    return _measured[key]


def row(case, runs, peers):
    """One line of the Markdown table."""
    runs = 1 if case.once else runs
    ours = measure(case.ours, runs)
    beside, remarks = [""] * 4, [ours.remark]
    if peers and case.peer:
        theirs = measure(case.theirs, runs)
        ratio = theirs.seconds / ours.seconds
        beside = [case.peer, *theirs.cells(), f"{ratio:,.0f}" if ratio >= 10 else f"{ratio:.2g}"]
        remarks.append(theirs.remark and f"{case.peer}: {theirs.remark}")
    return (
        f"| {' | '.join([case.name, *ours.cells(), *beside, '; '.join(filter(None, remarks))])} |"
    )


def machine():
    """A sentence on the hardware, and on the versions that are installed."""
    import enrichcat

    info = Path("/proc/cpuinfo")
    model = info.exists() and re.search(r"model name\s*: (.+)", info.read_text())
    installed = {each.name.lower().replace("_", "-"): each.version for each in distributions()}
    versions = (f"{name} {installed[name]}" for name in LIBRARIES.split() if name in installed)
    return (
        f"enrichcat {enrichcat.__version__} on {platform.system()}, with {os.cpu_count()} cores "
        f"({model[1] if model else platform.machine()}), Python {platform.python_version()},\n"
        f"{', '.join(versions)}."
    )
