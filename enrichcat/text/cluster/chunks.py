"""Chunks: portions of a text that are small enough to count in one task.

A unit is what no window may leave: a line, a sentence, a paragraph or a file. A chunk is some
whole units, or a stretch of a long one. Between them, the chunks have each window of the text once.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...markers import Word
from ...scalars.arrays import Array
from ..index.forest import Forest
from ..reading.lines import Lines
from ..reading.sequences import admit
from ..reading.splitting import Splitter

CHUNK = 2 * 10**7  # windows times their length
LETTERS = 4  # in a short word, with its space


class Chunk(NamedTuple):
    units: list[str]
    starts: bool = True  # if not, it begins by repeating the context that came before
    ends: bool = True

    def tabulate(self, splitter: Splitter, length: int) -> tuple[Sequence[Word], int, Array]:
        """Its words, its number of windows, and the distinct windows as sorted columns.

        A column has a context read backwards, its continuation, and their count.
        """
        lines = Lines.from_text(self.units, splitter)
        if not (windows := lines.windows(length)):
            return lines.vocabulary.words, 0, np.empty((length + 1, 0), dtype=np.int32)
        admit(windows, length)
        (*contexts, words), counts = Forest.from_padded(lines.padded(length), length).table()
        table = np.stack([*reversed(contexts), words, counts])
        earliest, continuation, start, end = -3, -2, 0, len(lines.vocabulary) - 1
        if not self.starts:
            table, windows = table[:, table[earliest] != start], windows - (length - 1)
        if not self.ends:
            table, windows = table[:, table[continuation] != end], windows - (length - 1)
        return lines.vocabulary.words, windows, table


def chunks(units: Iterable[str], splitter: Splitter, length: int) -> Iterator[Chunk]:
    spaced = splitter.kind in ("words", "whitespace")  # then no word crosses a space
    letters = LETTERS if spaced else 1
    most, padding = CHUNK // length * letters, length * letters  # in characters
    held: list[str] = []
    size = 0
    for unit in units:
        if spaced and len(unit) > most:
            yield from _stretches(unit, most, splitter, length - 1)
            continue
        held.append(unit)
        size += len(unit) + padding
        if size >= most:
            yield Chunk(held)
            held, size = [], 0
    if held:
        yield Chunk(held)


def _stretches(unit: str, most: int, splitter: Splitter, depth: int) -> Iterator[Chunk]:
    """Cut a long unit at spaces, wherever a whole context is in sight just before."""
    start, stop, context = 0, 0, ""
    while (stop := unit.find(" ", stop + most)) >= 0:
        _, _, tail = unit[max(start, stop - 200 * depth) : stop].partition(" ")
        if len(words := splitter(tail)) >= depth:
            yield Chunk([context + unit[start:stop]], starts=not start, ends=False)
            start, context = stop, " ".join(map(str, words[-depth:]))
    yield Chunk([context + unit[start:]], starts=not start)
