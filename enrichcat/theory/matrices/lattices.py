"""Listing a lattice of meets, over a finite base, as the concepts of a relation of truth values.

Every value is a join of irreducible ones. So a map f to the base is known from the set of the
(a, u) with u irreducible and u ≤ f(a), and a meet of maps is the intersection of those sets.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...errors import TooLarge
from ...scalars.arrays import Array, spans
from ..bases import Quantale
from ..objects import listing
from ..structures import title
from .matrix import Matrix, require_room

MAX_VALUES = 256  # of a base over which a lattice is listed
MAX_MEMBERS = 30_000_000  # of all the extents together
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
        height, width = len(M.objects) * len(self.parts), len(M.columns) * len(tests)
        require_room(height * width)
        values = map(M.base.require, M.values.tolist())
        truth = [[[related(u, w, v) for v in tests] for u in self.parts] for w in values]
        cells = np.array(truth, bool).reshape(len(M.values), len(self.parts), len(tests))[M.dense()]
        relation = cells.transpose(0, 2, 1, 3).reshape(height, width)
        self._flipped = width > height  # the shorter side is the one that is held in bits
        relation = relation.T if self._flipped else relation
        self._order = np.argsort(relation.sum(axis=0), kind="stable")
        self._intents, self._members, self._ends = _concepts(relation[:, self._order], most)
        sizes = np.bitwise_count(self._intents).sum(axis=0, dtype=np.uint16)
        self._places = np.argsort(sizes if self._flipped else ~sizes, kind="stable")
        self._joins: dict[tuple[int, ...], Any] = {}

    def __len__(self) -> int:
        return len(self._places)

    def extent(self, i: int, objects: Sequence[Any]) -> dict[Any, Any]:
        """{a: f(a)}, without the bottom values."""
        side = self._columns if self._flipped else self._rows
        return self._map(side(self._places.item(i)), objects)

    def intent(self, i: int, objects: Sequence[Any]) -> dict[Any, Any]:
        """{b: g(b)}, likewise, where the tests are the irreducibles."""
        side = self._rows if self._flipped else self._columns
        return self._map(side(self._places.item(i)), objects)

    def _rows(self, k: int) -> list[int]:
        rows: list[int] = self._members[self._ends.item(k) : self._ends.item(k + 1)].tolist()
        return rows

    def _columns(self, k: int) -> list[int]:
        bits, found = int.from_bytes(self._intents[:, k].tobytes(), "little"), []
        while bits:
            found.append(self._order.item(last := bits.bit_length() - 1))
            bits ^= 1 << last
        return sorted(found)

    def _map(self, members: list[int], objects: Sequence[Any]) -> dict[Any, Any]:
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


def _concepts(relation: Array, most: int) -> tuple[Array, Array, Array]:
    """The intents as columns of bits; the extents end to end; and where each of those starts.

    This is Kuznetsov's Close-by-One, a column at a time. Column j cuts each known extent whose
    intent lacks j, and the cut is new unless it gains an earlier column.
    """
    rows, everything = _packed(relation), _packed(np.ones((1, relation.shape[1]), bool))
    intents = np.bitwise_and.reduce(rows, axis=1, keepdims=True) & everything
    members = np.arange(len(relation))
    owners = np.zeros(len(relation), np.int32)  # the concept of each member
    counts, steps = [np.array([0, len(relation)])], 0
    for j, column in enumerate(np.ascontiguousarray(relation.T)):
        word, bit = j // 64, np.uint64(1 << j % 64)
        kept = column.take(members, mode="wrap").nonzero()[0]
        if not len(kept):
            continue
        member, owner = members.take(kept, mode="wrap"), owners.take(kept, mode="wrap")
        bounds = np.concatenate([[True], owner[1:] != owner[:-1], [True]]).nonzero()[0]
        starts = bounds[:-1]
        cuts = np.bitwise_and.reduceat(rows.take(member, axis=1, mode="wrap"), starts, axis=1)
        gained = cuts[: word + 1] ^ intents[: word + 1].take(owner[starts], axis=1, mode="wrap")
        is_new = (gained[word] & (bit | (bit - np.uint64(1)))) == bit
        new = (is_new & ~gained[:word].any(axis=0) if word else is_new).nonzero()[0]
        known, intents = intents.shape[1], np.concatenate([intents, cuts.take(new, 1)], axis=1)
        counts.append(bounds[new + 1] - starts[new])
        members = np.append(members, member[spans(starts[new], counts[-1])])
        owners = np.append(owners, np.arange(known, intents.shape[1]).repeat(counts[-1]))
        steps += len(members) + len(kept) * len(rows) + intents.size
        _require_few(intents.shape[1], most, len(members) + intents.size, steps)
    if len(relation) and not relation.all(axis=1).any():  # the concept with an empty extent
        intents = np.concatenate([intents, everything], axis=1)
        counts.append(np.array([0]))
    _require_few(intents.shape[1], most, 0, 0)
    return intents, members, np.concatenate(counts).cumsum()


def _require_few(concepts: int, most: int, members: int, steps: int) -> None:
    if concepts > most:
        raise TooLarge(f"there are over {most:,} concepts: restrict the objects, or use closure")
    if members > MAX_MEMBERS or steps > MAX_STEPS:
        raise TooLarge(
            f"the first {concepts:,} concepts are too large to go on listing: "
            "restrict the objects, or use closure"
        )
