"""Numbering the pieces of a text with arrays, so that Python sees each distinct piece only once.

A piece is a run of bytes between ASCII characters that no word holds. Its key is its UTF-8 in two
64-bit integers, filled out with 0xFF, a byte that UTF-8 never uses. A piece too long for that has
a blank first half, and its number in a dictionary as the second.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import count
from random import Random
from typing import NamedTuple, TypeAlias

import numpy as np

from ...numerics.sorting import pick
from ...numerics.threads import threaded
from ...scalars.arrays import Array

Keys: TypeAlias = tuple[Array, Array]  # the first halves, and the second

FILLING = np.array([-(256**n) for n in range(8)] + [0])  # for the bytes after the first n
BLANK = -1
FAN = 8  # sets of keys merged at once, so that the work stays in the cache


class Pieces(NamedTuple):
    """Some lines of pieces."""

    numbers: Array  # end to end, each an index into the keys
    lengths: Array  # the pieces in each line
    keys: Keys  # distinct


class Cutter:
    """Cuts blocks of one text, on any thread, and then merges what it found in them."""

    def __init__(self, separators: Sequence[range]) -> None:
        self._separators = separators
        self._long: dict[bytes, int] = defaultdict(count().__next__)

    def cut(self, text: str) -> Pieces:
        data = b"".join([b"\n", text.encode(), b"\n" * 16])
        octets = np.frombuffer(data, dtype=np.uint8)[:-15]
        apart = np.zeros(len(octets), dtype=bool)
        for span in self._separators:
            apart |= octets - span.start < len(span)  # smaller bytes wrap round
        edges = np.flatnonzero(apart[1:] != apart[:-1])
        starts = edges[::2] + 1
        lengths = np.diff(starts.searchsorted(np.flatnonzero(octets == ord("\n"))))
        numbers, keys = _distinct(*self._keys(data, starts, edges[1::2] - edges[::2]))
        return Pieces(numbers, lengths, keys)

    def _keys(self, data: bytes, starts: Array, sizes: Array) -> Keys:
        eight: Array = np.ndarray(len(data) - 7, dtype="<i8", buffer=data, strides=(1,))
        heads = eight[starts]
        heads |= FILLING.take(sizes, mode="clip")
        tails, over = np.full(len(starts), BLANK), np.flatnonzero(sizes > 8)
        starts, sizes = starts[over], sizes[over]
        tails[over] = eight[starts + 8] | FILLING.take(sizes - 8, mode="clip")
        if len(long := np.flatnonzero(sizes > 16)):
            spans = zip(starts[long].tolist(), (starts + sizes)[long].tolist(), strict=True)
            heads[over[long]], tails[over[long]] = BLANK, [self._long[data[a:b]] for a, b in spans]
        return heads, tails

    def merge(self, blocks: Sequence[Pieces]) -> tuple[list[str], list[Array]]:
        """The distinct pieces, nearly sorted, and where each block's keys are among them."""
        numbers, (heads, tails) = _union([block.keys for block in blocks])
        order = np.argsort(_spelling(heads))
        places = np.empty(len(order), dtype=np.int32)
        places[order] = np.arange(len(order))
        return self._spell(heads[order], tails[order]), [pick(places, own) for own in numbers]

    def _spell(self, heads: Array, tails: Array) -> list[str]:
        long = heads == BLANK
        ends = np.full(len(heads), FILLING[1] | ord("\n"))
        cells = np.stack([heads, np.where(long, BLANK, tails), ends], axis=1).astype("<i8")
        pieces = cells.tobytes().translate(None, b"\xff").decode().split("\n")[:-1]
        numbered = {number: piece for piece, number in self._long.items()}
        for i, number in zip(np.flatnonzero(long).tolist(), tails[long].tolist(), strict=True):
            pieces[i] = numbered[number].decode()
        return pieces


def _spelling(heads: Array) -> Array:
    """Numbers in the order of the strings: the first byte highest, and the filling lowest."""
    return (heads.astype("<i8").view(np.uint8) + 1).view(">u8").astype(np.uint64)


def _union(sets: Sequence[Keys]) -> tuple[list[Array], Keys]:
    """The numbers of each set's keys among the distinct keys of all, and those keys."""
    if len(sets) > FAN:
        groups = [sets[i : i + FAN] for i in range(0, len(sets), FAN)]
        inner = threaded(_union, groups, "Merging")
        outer, keys = _union([keys for _, keys in inner])
        pairs = zip(outer, inner, strict=True)
        return [pick(places, own) for places, (group, _) in pairs for own in group], keys
    numbers, keys = _distinct(*map(np.concatenate, zip(*sets, strict=True)))
    return np.split(numbers, np.cumsum([len(heads) for heads, _ in sets[:-1]], dtype=int)), keys


def _distinct(heads: Array, tails: Array) -> tuple[Array, Keys]:
    """Each key's number among the distinct keys, and those keys."""
    twins = _twins(heads, tails, 0)
    chosen = np.flatnonzero(twins == np.arange(len(twins)))
    numbers = np.empty(len(twins), dtype=np.int32)
    numbers[chosen] = np.arange(len(chosen))
    return pick(numbers, twins), (heads.take(chosen), tails.take(chosen))


def _twins(heads: Array, tails: Array, turn: int) -> Array:
    """For each key, the position of one that stands for all those equal to it.

    Every key writes its position to its slot in a hash table, and reads back the one that stayed.
    Those that find a different key there go round again, with another hash.
    """
    a, b = _multipliers(turn)
    bits = len(heads).bit_length()
    slots = tails * a
    slots += heads
    slots ^= slots >> 32
    slots *= b
    slots = (slots.view(np.uint64) >> 63 - bits).view(np.int64)
    table = np.empty(2 << bits, dtype=np.int32)
    table[slots] = np.arange(len(heads), dtype=np.int32)
    twins = pick(table, slots).astype(np.intp)
    lost = np.flatnonzero((pick(heads, twins) != heads) | (pick(tails, twins) != tails))
    if len(lost):
        twins[lost] = lost.take(_twins(heads.take(lost), tails.take(lost), turn + 1))
    return twins


@cache
def _multipliers(turn: int) -> tuple[int, int]:
    random = Random(turn)
    return random.getrandbits(63) | 1, random.getrandbits(63) | 1
