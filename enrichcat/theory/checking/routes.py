"""Shorter ways to settle the laws of categories and functors, on a table of their homs.

Each hom is computed once. Arrays screen the cases, the base decides each distinct case that is
left, and whatever fails is confirmed by the law itself.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np
from attrs import evolve

from ... import scalars
from ...errors import Undecided
from ..accelerators.array_bounds import BLOCK, Array, Screen, in_blocks
from ..accelerators.shortcuts import vouched
from ..accelerators.tables import MAX_HOMS, Table, object_array
from ..bases import MonoidalPreorder
from ..laws import Law
from ..reports import Report, Verdict
from .checker import once, run

SCREENED = 40_000  # cases in arrays that count as one against the budget
GATHERED = 2_000  # the same, where each has to be looked up or sorted
BATCH = 1 << 21  # cases searched at once for repeats

# Cases of u ⊗ v ≤ w: the positions of their objects, and the codes of u, v and w.
Block: TypeAlias = tuple[Sequence[Array], Sequence[Array]]


class _OverBudget(Exception):
    pass


def members(law: Law, table: Table, budget: int) -> Report | None:
    """Every hom lies in the base."""
    doubtful = np.flatnonzero(~_screen(table).inside).tolist()
    outside = [c for c in doubtful if not _surely(table.base.contains, table.values.item(c))]
    arrows = np.flatnonzero(np.isin(table.codes, outside))
    cases = ((table.rows[e], table.cols[e]) for e in arrows)
    return _confirm(law, table, cases, len(table.objects) ** 2)


def identities(law: Law, table: Table, budget: int) -> Report | None:
    """1 ≤ C(a, a)."""
    V, each = table.base, np.arange(len(table.objects))
    codes = table.lookup(each, each)
    low = [c for c in set(codes.tolist()) if not _surely(V.leq, V.unit, table.values.item(c))]
    return _confirm(law, table, zip(each[np.isin(codes, low)]), len(each))


@in_blocks()
def triangles(law: Law, table: Table, budget: int) -> Report | None:
    """C(a, b) ⊗ C(b, c) ≤ C(a, c)."""
    screen, size = _screen(table), len(table.objects)
    paths = int(np.diff(table.starts)[table.cols].sum())
    dense = size**2 <= MAX_HOMS and size**3 <= paths * (SCREENED // GATHERED) and screen.columns
    if (size**3 / SCREENED if dense else paths / GATHERED) > budget:
        return None
    blocks = (_all_triples if dense else _paths)(table, screen)
    cases = _failing(table.base, table.values, screen, blocks, budget)
    return _confirm(law, table, cases, size**3)


def arrows(law: Law, table: Table, holds: Callable[[int, int, Any], bool]) -> Report | None:
    """A law about pairs that bottom homs cannot break, by ``holds(a, b, hom)`` on positions."""
    homs = table.values[table.codes].tolist()
    every = zip(table.rows.tolist(), table.cols.tolist(), homs, strict=True)
    cases = (arrow[:2] for arrow in every if not _surely(holds, *arrow))
    return _confirm(law, table, cases, len(table.objects) ** 2)


def images(
    law: Law, source: Table, target: Table, positions: Sequence[int], budget: int
) -> Report | None:
    """C(a, b) ≤ D(Fa, Fb), where F takes the source's objects to these positions."""
    V, place = source.base, np.array(positions, np.int64)
    if not vouched(V, "is_lawful")():
        return None
    values = np.concatenate([source.values, target.values])
    values = np.concatenate([values, object_array([V.unit]).astype(values.dtype)])
    found = target.lookup(place[source.rows], place[source.cols]) + len(source.values)
    codes = (source.codes, np.full(len(found), len(values) - 1), found)
    screen = vouched(V, "screen")(values)
    blocks = [_unclear(screen, (source.rows, source.cols), codes)]
    return _confirm(law, source, _failing(V, values, screen, blocks, budget), len(place) ** 2)


def _screen(table: Table) -> Screen:
    screen: Screen = once(table, lambda: vouched(table.base, "screen")(table.values))
    return screen


def _surely(test: Callable[..., bool], *arguments: Any) -> bool:
    try:
        return test(*arguments)
    except Undecided:
        return False


def _confirm(law: Law, table: Table, cases: Iterable[Sequence[int]], covered: int) -> Report | None:
    """Try the law itself on the cases that the table did not clear."""
    method = "a table of every hom" if table.is_full() else "a table of the homs above bottom"
    finished = False

    def objects() -> Iterator[list[Any]]:
        nonlocal finished
        with suppress(_OverBudget):
            yield from ([table.objects[i] for i in case] for case in cases)
            finished = True

    report = run(law, objects(), method, complete=True)
    if report.verdict is not Verdict.REFUTED and not finished:
        return None
    if report.verdict is Verdict.PROVED and report.cases:
        return None  # the table and the law disagree, so the table proves nothing
    return evolve(report, cases=covered)


def _all_triples(table: Table, screen: Screen) -> Iterator[Block]:
    codes = table.dense()
    size, columns = len(codes), [column[codes] for column in screen.columns]
    height = max(1, BLOCK // max(size, 1))
    for top in range(0, size, height):
        band = slice(top, top + height)
        middle = [column[band] for column in columns]
        for a in np.flatnonzero(codes[:, band].any(axis=1)).tolist():
            first, third = [c[a, band, None] for c in columns], [c[a] for c in columns]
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


def _paths(table: Table, screen: Screen) -> Iterator[Block]:
    """The pairs of stored arrows that meet."""
    counts = np.diff(table.starts)[table.cols]
    cuts = np.searchsorted(np.cumsum(counts), np.arange(BLOCK, counts.sum(), BLOCK))
    for arrows in np.split(np.arange(len(counts)), np.unique(cuts)):
        fan = counts[arrows]
        first = arrows.repeat(fan)
        shift = table.starts[table.cols[arrows]] - (np.cumsum(fan) - fan)
        second = np.arange(len(first)) + shift.repeat(fan)
        a, b, c = table.rows[first], table.cols[first], table.cols[second]
        codes = (table.codes[first], table.codes[second], table.lookup(a, c))
        yield _unclear(screen, (a, b, c), codes)


def _unclear(screen: Screen, positions: Sequence[Array], codes: Sequence[Array]) -> Block:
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


def _failing(
    V: MonoidalPreorder, values: Array, screen: Screen, blocks: Iterable[Block], budget: int
) -> Iterator[list[int]]:
    """The positions of one case for each distinct (u, v, w) that does not surely hold."""

    def holds(i: int, j: int, k: int) -> bool:
        scalars.note(left := V.tensor(values.item(i), values.item(j)))
        return V.leq(left, values.item(k))

    size, tried = len(values), set[int]()
    for batch in _batches(blocks):
        i, j, k = (np.concatenate([codes[n] for _, codes in batch]) for n in range(3))
        keys = (i.astype(np.int64 if size**3 < 2**63 else object) * size + j) * size + k
        distinct = np.sort(keys)
        distinct = distinct[np.append(True, distinct[1:] != distinct[:-1])]
        parts = [(distinct // size**n % size).astype(np.int64) for n in (2, 1, 0)]
        left = np.flatnonzero(~screen.settle(*parts))
        for turn, (key, *codes) in enumerate(
            zip(*(each[left].tolist() for each in (distinct, *parts)), strict=True)
        ):
            if key in tried:
                continue
            if len(tried) >= budget or (turn > 100 and len(left) > budget):
                raise _OverBudget
            tried.add(key)
            if not _surely(holds, *codes):
                at = np.argmax(keys == key)
                columns = zip(*(positions for positions, _ in batch), strict=True)
                yield [int(np.concatenate(column)[at]) for column in columns]
