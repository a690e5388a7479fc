"""Listing a lattice of meets, over a finite base, as the concepts of a relation of truth values.

Every value is a join of irreducible ones. So a map f to the base is known from the set of the
(a, u) with u irreducible and u ≤ f(a), and a meet of maps is the intersection of those sets.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ...errors import TooLarge
from ...scalars.arrays import Array
from ..bases import Quantale
from ..laws import title
from ..structures.listing import listing
from .coded import Matrix
from .tables import require_room

MAX_VALUES = 256  # of a base over which a lattice is listed
MAX_MEMBERS = 50_000_000  # of all the extents together
MAX_STEPS = 3_000_000_000  # visits to such a member


class Lattice:
    """The concepts of the relation related(u, M(a, b), v) between (a, u) and (b, v), least first.

    u runs over the irreducible values, and v over ``tests``, by default the same.
    """

    def __init__(
        self,
        M: Matrix,
        related: Callable[[Any, Any, Any], bool],
        most: int,
        tests: Sequence[Any] | None = None,
    ) -> None:
        self.base, self.parts = M.base, irreducibles(M.base)
        tests = self.parts if tests is None else tests
        height, width = len(M.codes) * len(self.parts), M.codes.shape[1] * len(tests)
        require_room(height * width)
        values = map(M.base.require, M.values.tolist())
        truth = [[[related(u, w, v) for v in tests] for u in self.parts] for w in values]
        cells = np.array(truth, bool).reshape(len(M.values), len(self.parts), len(tests))[M.codes]
        relation = cells.transpose(0, 2, 1, 3).reshape(height, width)
        self._flipped = width > height  # the shorter side is the one that is held in bits
        self._relation = relation.T if self._flipped else relation
        self._order = np.argsort(self._relation.sum(axis=0), kind="stable")
        self._rows = _packed(self._relation[:, self._order])
        found = _intents(self._relation.T[self._order], self._rows, most)
        sizes = np.bitwise_count(found).sum(axis=0, dtype=np.uint16)
        self._intents = found.take(np.argsort(sizes if self._flipped else ~sizes, kind="stable"), 1)
        self._joins: dict[tuple[int, ...], Any] = {}

    def __len__(self) -> int:
        return int(self._intents.shape[1])

    def extent(self, i: int, objects: Sequence[Any]) -> dict[Any, Any]:
        """{a: f(a)}, without the bottom values."""
        return self._map(self._columns(i) if self._flipped else self._holders(i), objects)

    def intent(self, i: int, objects: Sequence[Any]) -> dict[Any, Any]:
        """{b: g(b)}, likewise, where the tests are the irreducibles."""
        return self._map(self._holders(i) if self._flipped else self._columns(i), objects)

    def _holders(self, i: int) -> list[int]:
        lacking = self._intents[:, i, None] & self._gaps
        return list(np.flatnonzero(~lacking.any(axis=0)).tolist())

    @cached_property
    def _gaps(self) -> Array:
        return ~self._rows

    def _columns(self, i: int) -> list[int]:
        bits = np.unpackbits(self._intents[:, i].copy().view(np.uint8), bitorder="little")
        return sorted(self._order[bits.nonzero()[0]].tolist())

    def _map(self, members: list[int], objects: Sequence[Any]) -> dict[Any, Any]:
        if len(self.parts) == 1:
            return dict.fromkeys(map(objects.__getitem__, members), self.parts[0])
        below: dict[int, tuple[int, ...]] = {}
        for a, u in (divmod(member, len(self.parts)) for member in members):
            below[a] = (*below.get(a, ()), u)
        for us in set(below.values()) - self._joins.keys():
            self._joins[us] = self.base.join([self.parts[u] for u in us])
        return {objects[a]: self._joins[us] for a, us in below.items()}


def irreducibles(V: Quantale, *, of_meets: bool = False) -> list[Any]:
    """The values that are no join of lesser ones, or else no meet of greater ones."""
    values = listing(V.values)
    assert values is not None
    if len(values) > MAX_VALUES:
        raise TooLarge(f"{title(V)} has over {MAX_VALUES} values, too many to list a lattice over")
    gather = V.meet if of_meets else V.join
    found = []
    for u in values:
        others = [v for v in values if V.leq(u, v) == of_meets and V.leq(v, u) != of_meets]
        if not V.equivalent(gather(others), u):
            found.append(V.canonical(u))
    return found


def _packed(rows: Array) -> Array:
    """Each row as a column of 64-bit words."""
    padded = np.zeros((len(rows), 64 * (rows.shape[1] // 64 + 1)), bool)
    padded[:, : rows.shape[1]] = rows
    return np.ascontiguousarray(np.packbits(padded, axis=1, bitorder="little").view("<u8").T)


def _intents(columns: Array, rows: Array, most: int) -> Array:
    """Every intersection of rows, once. This is Kuznetsov's Close-by-One, a column at a time.

    Column j cuts each known extent whose intent lacks j. The cut is new unless it gains an earlier
    column. The extents lie end to end in `members`, each marked with its concept in `owners`.
    """
    everything = _packed(np.ones((1, len(columns)), bool))
    if not rows.shape[1]:
        return everything
    intents = np.bitwise_and.reduce(rows, axis=1, keepdims=True)
    members = _Growing(np.arange(rows.shape[1], dtype=np.int32))
    owners, steps = _Growing(np.zeros(rows.shape[1], np.int32)), 0
    for j, column in enumerate(columns):
        word, bit = j // 64, np.uint64(1 << j % 64)
        kept = column.take(members.held).nonzero()[0]
        owner = owners.held.take(kept)
        lacks = ((intents[word] & bit) == 0).take(owner)
        if not lacks.all():
            kept, owner = kept[lacks], owner[lacks]
        if not len(kept):
            continue
        member = members.held.take(kept)
        bounds = np.concatenate([[True], owner[1:] != owner[:-1], [True]]).nonzero()[0]
        cuts = np.array([np.bitwise_and.reduceat(each.take(member), bounds[:-1]) for each in rows])
        gained = cuts[: word + 1] ^ intents[: word + 1].take(owner.take(bounds[:-1]), axis=1)
        gained[word] &= bit - np.uint64(1)
        new, sizes = ~gained.any(axis=0), bounds[1:] - bounds[:-1]
        known, intents = intents.shape[1], np.hstack([intents, cuts.compress(new, axis=1)])
        members.extend(member.compress(new.repeat(sizes)))
        owners.extend(np.arange(known, intents.shape[1], dtype=np.int32).repeat(sizes[new]))
        steps += len(members.held) + len(kept) * len(rows) + intents.size
        _require_few(intents.shape[1], most, len(members.held) + intents.size, steps)
    if not (rows == everything).all(axis=0).any():  # the concept with an empty extent
        intents = np.hstack([intents, everything])
    _require_few(intents.shape[1], most, 0, 0)
    return np.asarray(intents)


def _require_few(concepts: int, most: int, members: int, steps: int) -> None:
    if concepts > most:
        raise TooLarge(f"there are over {most:,} concepts: restrict the objects, or use closure")
    if members > MAX_MEMBERS or steps > MAX_STEPS:
        raise TooLarge(
            f"the first {concepts:,} concepts are too large to go on listing: "
            "restrict the objects, or use closure"
        )


class _Growing:
    """An array that is extended in time that goes with what is added."""

    def __init__(self, first: Array) -> None:
        self._room = self.held = first

    def extend(self, more: Array) -> None:
        start, stop = len(self.held), len(self.held) + len(more)
        if stop > len(self._room):
            self._room = np.empty(2 * stop, self.held.dtype)
            self._room[:start] = self.held
        self._room[start:stop] = more
        self.held = self._room[:stop]
