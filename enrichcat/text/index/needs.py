"""The memory that an index will need, from sizes that are known before it is built."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from ...errors import TooLarge
from ...numerics import memory
from ..reading.vocabulary import Lines
from .forest import Forest

MAX_RUNS = 5 * 10**8  # runs inside the distinct contexts

# Bytes, fitted to the peaks of English text at lengths from 5 to 32.
PHRASE = 16  # its key, weight and bound
SEQUENCE = 20  # its entry in the matrix, and its place while sorting
CELL = 9  # a word of a sequence, while its shard is sorted
RUN = 4  # its posting
RUN_CELL = 24  # a word of a context, while the runs of one length are sorted

_planned: ContextVar[str] = ContextVar("planned", default="suffix")


class Size(NamedTuple):
    length: int
    sequences: int
    phrases: int

    @classmethod
    def of(cls, forest: Forest, length: int) -> "Size":
        return cls(length, len(forest), sum(map(sum, forest.sizes())))

    def kept(self) -> int:
        return PHRASE * self.phrases + SEQUENCE * self.sequences

    def view(self, containment: str) -> int:
        """The bytes to index the sequences again."""
        cells = self.sequences * self.length
        if containment != "anywhere":
            return self.kept() + CELL * cells
        return 2 * PHRASE * self.phrases + RUN_CELL * cells + RUN * cells * (self.length - 1) // 2


@contextmanager
def planning(containment: str) -> Iterator[None]:
    """A text that is read in this block must leave room for its index under this containment."""
    token = _planned.set(containment)
    try:
        yield
    finally:
        _planned.reset(token)


def admit_text(lines: Lines, length: int) -> int:
    """The bytes for one forest, if every phrase is new, as far as the vocabulary lets it be."""
    (words, units), choices = lines.size(), len(lines.vocabulary)
    windows = lines.windows(length)

    def distinct(k: int) -> int:
        return int(min(words + (k - 1) * units + 2, choices**k))

    size = Size(length, distinct(length), sum(map(distinct, range(1, length))))
    largest_shard = max(windows - words, windows // min(choices - 2, 16))  # END's, or a word's
    passing, job = CELL * largest_shard * length, f"indexing {windows:,} windows of length {length}"
    need, advice = size.kept() + passing, "lower the length, or build on a cluster"
    if (containment := _planned.get()) == "anywhere":
        passing = max(passing, size.view(containment))
        job, advice = f"{job} under {containment}", "lower the length"
    memory.require(size.kept() + passing, job, advice)
    return need


def admit_view(forest: Forest, length: int, containment: str) -> None:
    job = f"indexing this corpus again, under {containment},"
    memory.require(Size.of(forest, length).view(containment), job, "lower the length")


def admit_sum(first: Forest, second: Forest, length: int) -> None:
    need = sum(Size.of(forest, length).view("suffix") for forest in (first, second))
    memory.require(need, "adding these corpora", "build from all their texts on a cluster")


def admit_runs(contexts: int, depth: int) -> None:
    if (runs := contexts * depth * (depth + 1) // 2) > MAX_RUNS:
        raise TooLarge(
            f"the contexts hold {runs:,} runs, past the limit of {MAX_RUNS:,} for anywhere: "
            "lower the length"
        )
