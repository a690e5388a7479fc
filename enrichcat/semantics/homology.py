"""Magnitude homology (Hepworth and Willerton; Leinster and Shulman).

A chain of degree k and length l is a tuple (x₀ … x_k) with unequal neighbours, whose steps make up
l: over costs they add up to it, and over [0, 1] they multiply to it. Its boundary is

    ∂(x₀ … x_k) = Σ (−1)ⁱ (x₀ … x̂ᵢ … x_k), over the omissions that leave a chain of length l.

The homology is ker ∂ / im ∂, and Σ (−1)ᵏ rank MH_{k,l} · qˡ is the magnitude's power series.
"""

import reprlib
from collections import defaultdict
from fractions import Fraction
from numbers import Integral
from typing import TypeAlias

import numpy as np

from .. import scalars
from ..errors import InvalidInput, TooLarge
from ..numerics.sorting import row_ranks
from ..scalars import Scalar
from ..scalars.arrays import Array, has_symbols
from ..theory import COST, UNIT_INTERVAL, EnrichedCategory
from ..theory.categories import require_category
from ..theory.matrices.matrix import Matrix
from .magnitudes import homs_of, measuring, require_triangle_inequality
from .solving.chains import Lengths, Steps, chains
from .solving.systems import skeleton

MAX_DEGREE = 30
MAX_OPERATIONS = 30_000_000  # on entries, in the elimination

Row: TypeAlias = dict[int, int | Fraction]


def magnitude_homology(category: EnrichedCategory, k: int, l: Scalar) -> int:
    """The rank of MH_{k,l} = ker ∂ / im ∂, over the rationals.

    Floats that differ only by rounding are one length. If that is in doubt, `Undecided` is raised.

    Parameters
    ----------
    category
        A category over ``UNIT_INTERVAL``, ``COST`` or ``TRUTH``, without symbols.
    k
        The degree: the number of steps in a chain.
    l
        The length of a chain: the sum of its costs, or the product of its homs in [0, 1].

    Examples
    --------
    >>> from enrichcat import COST, FiniteCategory
    >>> edges = {(a, (a + step) % 5): 1 for a in range(5) for step in (1, -1)}
    >>> magnitude_homology(FiniteCategory.free(edges, COST), 3, 4)
    30
    """
    require_category(category, "what has a magnitude homology")
    with measuring(category, "magnitude homology"):
        k, table = _degree(k), homs_of(category)
        lengths = Lengths(skeleton(table)[0], _length(l, table))
        steps = Steps(lengths)
        here = chains(steps, k)
        above = chains(steps, k + 1) if len(here) else here  # then nothing above has a boundary
        require_triangle_inequality(category, table)
        # A cycle is known from its coefficients off a basis of ∂'s columns, so those rows of the
        # boundary above can go. That leaves little to eliminate.
        independent = here[basis(*_boundary(here, lengths, without=here[:0, 1:]))]
        cycles = len(here) - len(independent)
        return cycles and cycles - len(basis(*_boundary(above, lengths, without=independent)))


def _boundary(x: Array, lengths: Lengths, without: Array) -> tuple[Array, Array, Array]:
    """The rows, columns and entries of ∂ on the chains x, leaving out the rows of some faces."""
    places = range(x.shape[1])
    keeping = [np.flatnonzero(_may_omit(x, i, lengths)) for i in places]
    faces = [np.delete(x[keeping[i]], i, axis=1) for i in places]
    signs = np.repeat([(-1) ** i for i in places], list(map(len, keeping)))
    unwanted, rows = np.split(row_ranks(np.concatenate([without, *faces]))[0], [len(without)])
    wanted = ~np.isin(rows, unwanted)
    return rows[wanted], np.concatenate(keeping)[wanted], signs[wanted]


def _may_omit(x: Array, i: int, lengths: Lengths) -> Array:
    """For each chain, whether it is still a chain of the same length without xᵢ."""
    hom, k = lengths.between, x.shape[1] - 1
    if k == 0:
        return np.zeros(len(x), bool)
    if i in (0, k):  # an end, whose step must have no length
        start = min(i, k - 1)
        return np.asarray(lengths.is_unit[hom(x[:, start], x[:, start + 1])])
    a, b, c = x[:, i - 1], x[:, i], x[:, i + 1]
    return np.asarray((a != c) & lengths.add_up(hom(a, b), hom(b, c), hom(a, c)))


def _degree(k: int) -> int:
    if not isinstance(k, Integral) or k < 0:
        raise InvalidInput(f"the degree k is a whole number from 0, not {reprlib.repr(k)}")
    if k > MAX_DEGREE:
        raise TooLarge(f"the degree k may be at most {MAX_DEGREE}, not {k:,}")
    return int(k)


def _length(l: Scalar, table: Matrix) -> Scalar:
    V = COST if table.base == COST else UNIT_INTERVAL
    if scalars.is_symbolic(l) or has_symbols(table.values):
        raise InvalidInput("the homology varies with the symbols: give them values first")
    if not V.contains(l) or V.is_bottom(l):
        wanted = "a finite cost" if V == COST else "a product of homs, above 0 and up to 1"
        raise InvalidInput(f"the length l is {wanted}, not {reprlib.repr(l)}")
    return scalars.scalar(l)


def basis(rows: Array, columns: Array, entries: Array) -> list[int]:
    """Columns that form a basis of all, in the matrix with these non-zero integer entries.

    They are those in which the rows end, once each is reduced until no earlier one ends there.
    """
    matrix: dict[int, Row] = defaultdict(dict)
    for i, j, value in zip(rows.tolist(), columns.tolist(), entries.tolist(), strict=True):
        matrix[i][j] = value
    pivots: dict[int, Row] = {}
    operations = 0
    for _, row in sorted(matrix.items()):
        while row and (pivot := pivots.setdefault(last := max(row), row)) is not row:
            a, b = row[last], pivot[last]
            factor = a * b if b in (1, -1) else Fraction(a, b)
            for j, entry in pivot.items():
                if value := row.get(j, 0) - factor * entry:
                    row[j] = value
                else:
                    del row[j]
            if (operations := operations + len(pivot) + len(row)) > MAX_OPERATIONS:
                raise TooLarge(
                    f"the rank of a boundary needs over {MAX_OPERATIONS:,} operations: "
                    "take a lower degree, a shorter length or fewer objects"
                )
    return list(pivots)
