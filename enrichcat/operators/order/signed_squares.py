"""Signed sums of squares of sparse rows with rational weights, and how to shrink them.

Each step is exact, and keeps the answer to "is this sum positive?".
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import combinations

import attrs
import numpy as np

from ...numerics.sorting import connected
from ...scalars import Scalar
from ...scalars.arrays import Array, spans
from ..terms.amplitudes import Amplitudes, Rows, pointers
from ..terms.combination import Combination
from ..terms.parts import Label, Part

MAX_ROUNDS = 100  # of peeling, which is a help and never a need
BATCH = 128  # small blocks are handled together, up to about this many columns


@attrs.frozen(eq=False)
class SignedSquares:
    """unit · Σ countᵣ · mᵣ mᵣᵀ, where mᵣ holds the square roots of whole weights.

    The unit is positive. Counts are Python's integers, of either sign.
    """

    basis: Sequence[Label]
    lengths: Array
    columns: Array
    weights: Array
    counts: Array
    unit: Fraction = Fraction(1)

    @staticmethod
    def of(operator: Combination) -> "SignedSquares | None":
        """The operator with proportional rows merged. None unless all of its data are rational."""
        terms = [(c, _of_part(part)) for c, part in operator.terms if type(c) is Fraction]
        known = [(c * squares.unit, squares) for c, squares in terms if squares is not None]
        return _join(known) if len(known) == len(operator.terms) > 0 else None

    @cached_property
    def starts(self) -> Array:
        return pointers(self.lengths)[:-1]

    @cached_property
    def rows(self) -> Array:
        """The row of each entry."""
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    @cached_property
    def negative(self) -> Array:
        return self.counts < 0

    def take(self, rows: Array) -> "SignedSquares":
        """Some rows, by number or by mask."""
        lengths = self.lengths[rows]
        at = spans(self.starts[rows], lengths)
        return SignedSquares(
            self.basis, lengths, self.columns[at], self.weights[at], self.counts[rows], self.unit
        )

    def on(self, kept: Array) -> "SignedSquares":
        """The principal block on a mask of columns."""
        at = kept[self.columns]
        lengths = np.bincount(self.rows[at], minlength=len(self.lengths))
        rows = lengths > 0
        columns, weights, counts = self.columns[at], self.weights[at], self.counts[rows]
        return SignedSquares(self.basis, lengths[rows], columns, weights, counts, self.unit)

    def compact(self) -> "SignedSquares":
        """With a basis of only the labels in use."""
        used, columns = np.unique(self.columns, return_inverse=True)
        return attrs.evolve(self, basis=[self.basis[i] for i in used.tolist()], columns=columns)

    def uses(self, rows: Array) -> Array:
        """The mask of the columns that a mask of rows uses."""
        return np.bincount(self.columns[rows[self.rows]], minlength=len(self.basis)) > 0

    def touches(self, columns: Array) -> Array:
        """The mask of the rows that use a mask of columns."""
        return np.bincount(self.rows[columns[self.columns]], minlength=len(self.lengths)) > 0

    def condensed(self) -> "SignedSquares":
        """With proportional rows merged, and those that cancel dropped."""
        if not len(self.lengths):
            return self
        common = np.gcd.reduceat(self.weights, self.starts)
        weights, counts = self.weights // common[self.rows], self.counts.copy()
        counts[common > 1] *= common[common > 1].astype(object)
        _, first, kind = np.unique(self._digests(weights), return_index=True, return_inverse=True)
        # A digest only proposes: a row joins the first with its digest if they agree throughout.
        own = np.arange(len(counts))
        leader = np.where(self.lengths[first[kind]] == self.lengths, first[kind], own)
        twin = spans(self.starts[leader], self.lengths)
        same = (self.columns[twin] == self.columns) & (weights[twin] == weights)
        joins = np.logical_and.reduceat(same, self.starts) & (leader != own)
        np.add.at(counts, leader[joins], counts[joins])
        return attrs.evolve(self, weights=weights, counts=counts).take(~joins & (counts != 0))

    def _digests(self, weights: Array) -> Array:
        short = (weights % (2**61 - 1) if weights.dtype == object else weights).astype(np.uint64)
        mixed = (self.columns.astype(np.uint64) + 1) * np.uint64(0x9E3779B97F4A7C15) + short
        for _ in range(2):
            mixed = (mixed ^ mixed >> 31) * np.uint64(0xBF58476D1CE4E5B9)
        return np.add.reduceat(mixed, self.starts)

    def peeled(self) -> tuple["SignedSquares", list[tuple[int, int]]]:
        """Drop each positive row that has a column to itself, and say which, in order.

        Whatever a vector is elsewhere, its value in that column can make the row vanish on it.
        """
        rows, columns, dropped = self.rows, self.columns, list[tuple[int, int]]()
        alive = np.ones(len(self.lengths), dtype=bool)
        for _ in range(MAX_ROUNDS):
            owns = (np.bincount(columns)[columns] == 1) & ~self.negative[rows]
            owners, first = np.unique(rows[owns], return_index=True)
            if not len(owners):
                break
            dropped += zip(owners.tolist(), columns[owns][first].tolist(), strict=True)
            alive[owners] = False
            rows, columns = rows[alive[rows]], columns[alive[rows]]
        return self.take(alive), dropped

    def blocks(self, wanted: Array) -> Iterator["SignedSquares"]:
        """The connected blocks that hold a wanted row, the smallest first."""
        heads = self.columns[self.starts]
        block = connected(len(self.basis), heads[self.rows], self.columns)
        sizes, chosen = np.bincount(block), np.unique(block[heads[wanted]])
        chosen = chosen[np.argsort(sizes[chosen], kind="stable")]
        batch = np.full(len(sizes), -1)
        # Small blocks share an even number until they fill a batch. A large one has an odd one.
        batch[chosen] = np.cumsum(sizes[chosen]) // BATCH * 2 + (sizes[chosen] > BATCH)
        for number in np.unique(batch[chosen]):
            yield self.take(batch[block[heads]] == number).compact()

    def combination(self) -> Combination:
        weights = self.weights.astype(object) * abs(self.counts)[self.rows]
        matrix = Amplitudes(tuple(self.basis), pointers(self.lengths), self.columns, weights)
        sides = ((self.unit, ~self.negative), (-self.unit, self.negative))
        return Combination([(c, Rows(matrix, np.flatnonzero(m))) for c, m in sides if m.any()])


def _of_part(part: Part) -> SignedSquares | None:
    if not isinstance(part, Rows):
        return _of_entries(part) if part.exact and len(part.labels) <= BATCH else None
    if not part.matrix.rational:
        return None
    (columns, weights), lengths, whole = part.data(), part.lengths(), 1
    if weights.dtype == object:
        whole = math.lcm(*{w.denominator for w in weights})
        weights = np.array([w.numerator * (whole // w.denominator) for w in weights], object)
    else:
        weights = weights.astype(np.int64)
    lengths = lengths[lengths > 0]
    counts = np.ones(len(lengths), dtype=object)
    return SignedSquares(part.basis, lengths, columns, weights, counts, Fraction(1, whole))


def _of_entries(part: Part) -> SignedSquares | None:
    """An entry m at (i, j) is m·(eᵢ + eⱼ)², less m on the diagonal at i and at j."""
    labels = part.labels
    entries = part.entries(labels, labels)
    if any(type(x) is not Fraction for x in entries.values()):
        return None
    table = [[entries.get((x, y), 0) for y in labels] for x in labels]
    terms = {(i, j): table[i][j] for i, j in combinations(range(len(labels)), 2) if table[i][j]}
    diagonal = {(i,): 2 * row[i] - sum(row) for i, row in enumerate(table)}
    rows: dict[tuple[int, ...], Scalar] = dict([*terms.items(), *diagonal.items()])
    whole = math.lcm(*(x.denominator for x in rows.values()))
    columns = np.array([i for row in rows for i in row], dtype=np.int64)
    counts = np.array([int(x * whole) for x in rows.values()], dtype=object)
    lengths = np.array([len(row) for row in rows], dtype=np.int64)
    return SignedSquares(
        labels, lengths, columns, np.ones_like(columns), counts, Fraction(1, whole)
    ).condensed()


def _join(terms: Sequence[tuple[Fraction, SignedSquares]]) -> SignedSquares:
    """Σ c · sum, where c takes the place of each sum's unit."""
    unit = Fraction(
        math.gcd(*(c.numerator for c, _ in terms)), math.lcm(*(c.denominator for c, _ in terms))
    )
    sums, basis = [squares for _, squares in terms], terms[0][1].basis
    shared = all(squares.basis is basis for squares in sums)
    if not shared:
        sums = [squares.compact() for squares in sums]
        basis = list(dict.fromkeys(x for squares in sums for x in squares.basis))
        place = {label: i for i, label in enumerate(basis)}
        sums = [_renumbered(squares, place) for squares in sums]
    joined = SignedSquares(
        basis,
        np.concatenate([squares.lengths for squares in sums]),
        np.concatenate([squares.columns for squares in sums]),
        np.concatenate([squares.weights for squares in sums]),
        np.concatenate([t.counts * int(c / unit) for (c, _), t in zip(terms, sums, strict=True)]),
        unit,
    )
    joined = joined.condensed()
    return joined.compact() if len(basis) > 8 * len(joined.columns) else joined


def _renumbered(squares: SignedSquares, place: dict[Label, int]) -> SignedSquares:
    columns = np.array([place[x] for x in squares.basis], dtype=np.int64)[squares.columns]
    order = np.lexsort((columns, squares.rows))
    return attrs.evolve(squares, columns=columns[order], weights=squares.weights[order])
