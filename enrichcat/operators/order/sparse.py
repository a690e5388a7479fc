"""Is a large signed sum of squares positive? Shrink it exactly, then confirm what floats see."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

import attrs
import numpy as np

from ...errors import Undecided
from ...numerics.eigen import lowest
from ...scalars.arrays import Array
from . import contraction
from .decision import Square, Vector
from .rounding import FLAT, Rounded, flat_directions, is_definite
from .signed_squares import MAX_ROUNDS, SignedSquares

MAX_BLOCK = 6000  # labels of a connected block that is factored as a dense matrix of floats
MAX_ITERATED = 50_000_000  # entries of a larger block, times its negative rows
MAX_KERNEL = 24  # labels in one vector of a kernel that is removed exactly


def refutation(squares: SignedSquares) -> Callable[[], Vector | None] | None:
    """None if the sum is positive, and otherwise a function that returns a witness."""
    core, dropped = squares.peeled()
    for block in core.blocks(core.negative):
        found = _by_contraction(block) or _rank_or_witness(block)
        if not isinstance(found, int):
            return partial(_lift, squares, dropped, found)
    return None


def certificate(squares: SignedSquares) -> list[Square] | None:
    """A positive sum as one with no negative square, if it is small enough."""
    from . import explicit

    return explicit.squares(squares.combination())


def rank(squares: SignedSquares) -> int:
    """The rank of a positive sum."""
    count = 0
    for _ in range(0 if squares.negative.any() else MAX_ROUNDS):
        # A row with one entry spans its column, which the other rows may then forget.
        spanned = squares.uses(squares.lengths == 1)
        squares, dropped = squares.on(~spanned).condensed().peeled()
        found = int(spanned.sum()) + len(dropped)
        count += found
        if not found:
            break
    ranks = map(_rank_or_witness, squares.blocks(np.ones(len(squares.lengths), dtype=bool)))
    return count + sum(rank for rank in ranks if isinstance(rank, int))


def _by_contraction(block: SignedSquares) -> bool | Vector:
    """As `contraction.decide`, where that is the quicker way or the only one."""
    n, k = len(block.basis), int(block.negative.sum())
    quicker = n > 300 + 20 * k or (n > MAX_BLOCK and k * (len(block.rows) + n) <= MAX_ITERATED)
    if not (quicker and k * n <= MAX_ITERATED and Rounded.fits(block)):
        return False
    found = contraction.decide(Rounded(block))
    return found if isinstance(found, bool) else {block.basis[j]: x for j, x in found.items()}


def _rank_or_witness(block: SignedSquares) -> int | Vector:
    if len(block.basis) > MAX_BLOCK:
        raise Undecided(f"a block of {len(block.basis):,} labels passes the limit of {MAX_BLOCK:,}")
    if Rounded.fits(block) and (found := _by_floats(block)) is not None:
        return found
    from .explicit import rank_or_witness

    return rank_or_witness(block.combination())


def _by_floats(block: SignedSquares) -> int | Vector | None:
    rounded = Rounded(block)
    matrix, error = rounded.matrix()
    if is_definite(matrix, error):
        return len(matrix)
    kept, rest, vectors = flat_directions(matrix)
    if not len(rest):
        return None
    value, direction = lowest(matrix[rest] @ vectors)
    if value < 0 and (witness := rounded.witness(vectors @ direction)):
        return {block.basis[j]: x for j, x in witness.items()}
    if value < -FLAT and (witness := rounded.witness(lowest(matrix)[1])):
        return {block.basis[j]: x for j, x in witness.items()}
    for vector in vectors.T:
        found = _in_kernel(block, abs(vector) > FLAT**0.5 * abs(vector).max(), rest)
        if found is not True:
            return found or None
    # Each column of the rest is a combination of those kept, if those are independent.
    return len(kept) if not len(kept) or is_definite(matrix[np.ix_(kept, kept)], error) else None


def _in_kernel(block: SignedSquares, columns: Array, rest: Array) -> bool | Vector:
    """Whether these columns, of which one is in the rest, are shown to be dependent.

    A witness on them is returned if one turns up.
    """
    from .explicit import of_table

    if columns.sum() > MAX_KERNEL or columns[rest].sum() != 1:
        return False
    labels = [block.basis[j] for j in np.flatnonzero(columns).tolist()]
    local = block.on(columns).condensed()
    unsigned = attrs.evolve(block, counts=abs(block.counts)).on(columns).condensed()
    if of_table(unsigned.combination().table(labels)) != len(labels):
        return True  # every row vanishes on one vector
    found = of_table(local.combination().table(labels))
    if not isinstance(found, int):
        return {labels[i]: x for i, x in found.items()}
    if found == len(labels):
        return False
    import sympy

    near = block.take(block.touches(columns)).combination()
    image = sympy.Matrix(near.table(near.labels, labels))
    return of_table((image.T * image).expand().tolist()) != len(labels)


def _lift(squares: SignedSquares, dropped: list[tuple[int, int]], witness: Vector) -> Vector | None:
    """Extend a witness so that the rows that were dropped nearly vanish on it."""
    import flint

    from ...scalars.exact.bits import working_precision
    from .balls import rounded

    place = {squares.basis[j]: j for j in np.unique(squares.columns).tolist()}
    columns, weights = (
        np.split(each, squares.starts[1:]) for each in (squares.columns, squares.weights)
    )

    def dot(row: int, vector: dict[int, Any]) -> Any:
        pairs = zip(columns[row].tolist(), weights[row].tolist(), strict=True)
        return sum((flint.arb(w).sqrt() * vector[j] for j, w in pairs if j in vector), flint.arb(0))

    def form(vector: dict[int, Any]) -> Any:
        rows = np.flatnonzero(squares.touches(np.isin(np.arange(len(squares.basis)), list(vector))))
        dots = ((squares.counts[row], dot(row, vector)) for row in rows.tolist())
        return sum((count * x * x for count, x in dots), flint.arb(0))

    for bits in (1 << k for k in range(7, 20)):
        with working_precision(bits):
            vector = {place[x]: flint.arb(int(value)) for x, value in witness.items()}
            for row, j in reversed(dropped):
                if not (x := dot(row, vector)).is_zero():
                    vector[j] = -x / dot(row, {j: 1})
            if lifted := rounded(vector, form):
                return {squares.basis[j]: Fraction(x) for j, x in lifted.items()}
    return None
