"""Finding the cases of u ⊗ v ≤ w that fail, among the values of a matrix.

Arrays screen the cases, and the base decides each distinct case that is left.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from ... import scalars
from ...errors import surely
from ...scalars.arrays import Array, spans
from ..backends.protocol import is_lawful
from ..bases import MonoidalPreorder
from ..laws import GaveUp
from .arithmetic import BLOCK, Screen
from .matrix import MAX_HOMS, Matrix
from .products import product

SCREENED = 40_000  # cases in arrays that count as one against the budget
GATHERED = 2_000  # the same, where each has to be looked up or sorted
BATCH = 1 << 21  # cases searched at once for repeats

# Cases of u ⊗ v ≤ w: the positions of their objects, and the codes of u, v and w.
Block: TypeAlias = tuple[Sequence[Array], Sequence[Array]]


def triangles(homs: Matrix, screen: Screen, budget: int) -> Iterator[Block] | None:
    """The cases of C(a, b) ⊗ C(b, c) ≤ C(a, c) that the screen leaves, if that is in budget."""
    size, paths = len(homs.objects), int(np.diff(homs.starts)[homs.cols].sum())
    dense = size**2 <= MAX_HOMS and size**3 <= paths * (SCREENED // GATHERED) and screen.columns
    if (size**3 / SCREENED if dense else paths / GATHERED) > budget:
        return None
    return (_all_triples if dense else _paths)(homs, screen)


def _all_triples(homs: Matrix, screen: Screen) -> Iterator[Block]:
    codes, doubtful = homs.dense(), np.ones(len(homs.objects), bool)
    if homs.numbers is not None and homs.base._tables_.is_worth(0):  # the law says that C ∗ C ≤ C
        doubtful = np.isin(np.arange(len(codes)), product(homs, homs).exceeding(homs)[:, 0])
    size, columns = len(codes), [column[codes] for column in screen.columns]
    height, absorbs = max(1, BLOCK // max(size, 1)), is_lawful(homs.base)
    for top in range(0, size, height):
        band = slice(top, top + height)
        middle = [column[band] for column in columns]
        for a in np.flatnonzero(doubtful & (codes[:, band].any(axis=1) | (not absorbs))).tolist():
            first, third = [c[a, band, None] for c in columns], [c[a] for c in columns]
            with np.errstate(all="ignore"):
                clear = screen.clear(first, middle, third)
            if not clear.all():
                b, c = np.divmod(np.flatnonzero(~clear).astype(np.int32), size)
                b += top
                if screen.reaches and len(b) > 4 * size:
                    needed = ~_factored(screen.reaches, codes, columns[0], a, b, c)[b]
                    b, c = b[needed], c[needed]
                yield (np.full_like(b, a), b, c), (codes[a, b], codes[b, c], codes[a, c])


def _factored(
    reaches: Callable[..., Array], codes: Array, rank: Array, a: int, b: Array, c: Array
) -> Array:
    """Marks each x with C(a, x) ≤ C(a, m) ⊗ C(m, x), for two strictly greater factors.

    The law for (a, x, y) then follows from those for (m, x, y) and (a, m, y), by induction from
    the greatest hom down. The m and x that are tried are these b and c.
    """
    direct = rank[a][c]
    proper = (rank[a][b] > direct) & (rank[b, c] > direct)
    middle = np.full(len(codes), -1)
    middle[c[proper]] = b[proper]
    x, marked = np.flatnonzero(middle >= 0), np.zeros(len(codes), bool)
    marked[x] = reaches(codes[a, middle[x]], codes[middle[x], x], codes[a, x])
    return marked


def _paths(homs: Matrix, screen: Screen) -> Iterator[Block]:
    """The pairs of stored arrows that meet."""
    counts = np.diff(homs.starts)[homs.cols]
    cuts = np.searchsorted(np.cumsum(counts), np.arange(BLOCK, counts.sum(), BLOCK))
    for arrows in np.split(np.arange(len(counts)), np.unique(cuts)):
        fan = counts[arrows]
        first, second = arrows.repeat(fan), spans(homs.starts[homs.cols[arrows]], fan)
        a, b, c = homs.rows[first], homs.cols[first], homs.cols[second]
        codes = (homs.codes[first], homs.codes[second], homs.lookup(a, c))
        yield unclear(screen, (a, b, c), codes)


@np.errstate(all="ignore")
def unclear(screen: Screen, positions: Sequence[Array], codes: Sequence[Array]) -> Block:
    if not screen.columns:
        return positions, codes
    left = ~screen.clear(*([column[each] for column in screen.columns] for each in codes))
    return [each[left] for each in positions], [each[left] for each in codes]


def _batches(blocks: Iterable[Block]) -> Iterator[list[Block]]:
    """Small at first, so that a plain failure is found at once."""
    batch, count, wanted = [], 0, 1
    for block in blocks:
        batch.append(block)
        count += len(block[1][0])
        if count >= wanted:
            yield batch
            batch, count, wanted = [], 0, min(BATCH, 32 * count)
    if count:
        yield batch


def failing(
    V: MonoidalPreorder, values: Array, screen: Screen, blocks: Iterable[Block], budget: int
) -> Iterator[list[int]]:
    """The positions of one case for each distinct (u, v, w) that does not surely hold."""

    def holds(i: int, j: int, k: int) -> bool:
        try:
            return bool(leq(V.tensor(values.item(i), values.item(j)), values.item(k)))
        except TypeError:  # a base may branch on a symbol, which the plain law follows
            return False

    size, tried, leq = len(values), set[int](), scalars.noting(V.leq)
    for batch in _batches(blocks):
        i, j, k = (np.concatenate([codes[n] for _, codes in batch]) for n in range(3))
        # A key is the three codes as the digits of one number.
        keys = (i.astype(np.int64 if size**3 < 2**63 else object) * size + j) * size + k
        distinct = np.sort(keys)
        distinct = distinct[np.append(True, distinct[1:] != distinct[:-1])]
        parts = [(distinct // size**n % size).astype(np.int64) for n in (2, 1, 0)]
        left = np.flatnonzero(~screen.settle(*parts))
        triples = np.stack(parts, axis=1)[left].tolist()
        for turn, (key, codes) in enumerate(zip(distinct[left].tolist(), triples, strict=True)):
            if key in tried:
                continue
            if len(tried) >= budget or (turn > 100 and len(left) > budget):
                raise GaveUp
            tried.add(key)
            if not surely(holds, *codes):
                at = np.argmax(keys == key)
                columns = zip(*(positions for positions, _ in batch), strict=True)
                yield [int(np.concatenate(column)[at]) for column in columns]
