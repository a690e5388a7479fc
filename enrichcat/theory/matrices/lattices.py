"""Listing a lattice of meets, over a finite base, as the concepts of a relation of truth values.

Every value is a join of irreducible ones. So a map f to the base is known from the set of the
(a, u) with u irreducible and u ≤ f(a), and a meet of maps is the intersection of those sets.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ... import scalars
from ...errors import InvalidInput, TooLarge
from ...scalars.arrays import Array, spans
from ..backends.bases import numbers_of, tables_of
from ..bases import Quantale
from ..structures import title
from .matrix import Matrix, require_room

MAX_COMPARISONS = 1_000_000  # of the homs of two categories, whose functors are listed
MAX_MEMBERS = 30_000_000  # of all the extents together
MAX_STEPS = 3_000_000_000  # visits to such a member


class Lattice:
    """The concepts of the relation related(u, M(a, b), v) between (a, u) and (b, v), least first.

    u runs over the irreducible values, and v over ``tests``, by default the same. All three come
    as arrays of their places in the base's list.
    """

    def __init__(
        self,
        M: Matrix,
        related: Callable[[Array, Array, Array], Array],
        most: int,
        tests: Array | None = None,
    ) -> None:
        tables = lattice_tables(M.base)
        parts = tables.joins.irreducibles
        self.base, self.parts = M.base, tables.values[parts].tolist()
        tests = parts if tests is None else tests
        height, width = len(M.objects) * len(parts), len(M.columns) * len(tests)
        require_room(height * width)
        M.require_values()
        if (values := numbers_of(M.base, M.values)) is None:
            raise InvalidInput(
                f"{title(M.base)} contains a value here that its values() leaves out"
            )
        cells = related(parts[:, None], values[:, None, None], tests)[M.dense()]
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
            self._joins[us] = self.base.canonical(self.base.join([self.parts[u] for u in us]))
        return {objects[a]: self._joins[us] for a, us in below.items()}


def lattice_tables(V: Quantale) -> Any:
    """The tables of a listed base, without which no lattice is listed over it."""
    if V._tables_ is None:
        raise TooLarge(f"{title(V)} has too many values to list a lattice over, or repeats one")
    if (tables := tables_of(V)) is None:
        raise InvalidInput(f"{title(V)} is no quantale on the values that it lists: check says why")
    return tables


def monotone_maps(C: Matrix, D: Matrix, most: int) -> Array:
    """Each row F of places with C(a, b) ≤ D(F[a], F[b]). They grow by an object at a time."""
    for each in (C, D):
        scalars.note(each.values)
        each.require_values()
    if len(C.values) * len(D.values) > MAX_COMPARISONS:
        raise TooLarge("the two categories have too many distinct homs to list the functors")
    fits = np.array(
        [[C.base.leq(u, v) for v in D.values.tolist()] for u in C.values.tolist()], bool
    )
    ours, theirs, maps, steps = C.dense(), D.dense(), np.zeros((1, 0), int), 0
    for b in range(len(ours)):
        require_room(len(maps) * len(theirs))
        allowed = np.tile(fits[ours[b, b], theirs.diagonal()], (len(maps), 1))
        for a, images in enumerate(maps.T):
            allowed &= (fits[ours[a, b]][theirs] & fits[ours[b, a]][theirs].T)[images]
        kept, image = np.nonzero(allowed)
        steps += b * (allowed.size + 10 * theirs.size + 10_000)
        if len(kept) > most or steps > MAX_STEPS:
            raise TooLarge("there are too many functors to list")
        maps = np.column_stack([maps[kept], image])
    return maps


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
