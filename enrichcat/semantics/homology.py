"""Magnitude homology (Hepworth and Willerton; Leinster and Shulman).

A chain of degree k and length l is a tuple (x₀ … x_k) with unequal neighbours, whose steps make up
l: over costs they add up to it, and over [0, 1] they multiply to it. Its boundary is

    ∂(x₀ … x_k) = Σ (−1)ⁱ (x₀ … x̂ᵢ … x_k), over the omissions that leave a chain of length l.

The homology is ker ∂ / im ∂, and Σ (−1)ᵏ rank MH_{k,l} · qˡ is the magnitude's power series.
"""

import reprlib
from numbers import Integral

import numpy as np

from .. import scalars
from ..errors import InvalidInput, TooLarge
from ..scalars import Scalar
from ..scalars.arrays import Array, has_symbols
from ..theory import COST, UNIT_INTERVAL, EnrichedCategory, Verdict, accelerator, check, title
from .magnitudes import homs_of, require_numbers
from .solving.chains import Steps, chains
from .solving.lengths import Lengths
from .solving.ranks import numbered, rank
from .solving.skeletons import skeleton

MAX_DEGREE = 30


def magnitude_homology(category: EnrichedCategory, k: int, l: Scalar) -> int:
    """The rank of MH_{k,l}, in degree k and length l: a sum of costs, or a product in [0, 1].

    Floats that differ only by rounding are one length. If that is in doubt, `Undecided` is raised.

    >>> from enrichcat import COST, FiniteCategory
    >>> edges = {(a, (a + step) % 5): 1 for a in range(5) for step in (1, -1)}
    >>> magnitude_homology(FiniteCategory.free(edges, COST), 3, 4)
    30
    """
    require_numbers(category, "magnitude homology")
    k = _degree(k)
    with scalars.only(category.domain):
        lengths = _lengths(category, l)
        steps = Steps(lengths)
        here = chains(steps, k)
        above = chains(steps, k + 1) if len(here) else here  # then nothing above has a boundary
        _require_triangle_inequality(category)
        cycles = len(here) - _rank_of_boundary(here, lengths)
        return cycles - _rank_of_boundary(above, lengths)


def _rank_of_boundary(x: Array, lengths: Lengths) -> int:
    """Of ∂ on the chains that are the rows of x."""
    if (k := x.shape[1] - 1) == 0:
        return 0
    keeping = [np.flatnonzero(_may_omit(x, i, lengths)) for i in range(k + 1)]
    faces = np.concatenate([np.delete(x[which], i, axis=1) for i, which in enumerate(keeping)])
    signs = np.repeat([(-1) ** i for i in range(k + 1)], list(map(len, keeping)))
    return rank(numbered(faces)[0], np.concatenate(keeping), signs)


def _may_omit(x: Array, i: int, lengths: Lengths) -> Array:
    """For each chain, whether it is still a chain of the same length without xᵢ."""
    hom, k = lengths.between, x.shape[1] - 1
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


def _lengths(category: EnrichedCategory, l: Scalar) -> Lengths:
    V = COST if category.base == COST else UNIT_INTERVAL
    table = homs_of(category)
    if scalars.is_symbolic(l) or has_symbols(table.values):
        raise InvalidInput("the homology varies with the symbols: give them values first")
    if not V.contains(l) or V.is_bottom(l):
        wanted = "a finite cost" if V == COST else "a product of homs, above 0 and up to 1"
        raise InvalidInput(f"the length l is {wanted}, not {reprlib.repr(l)}")
    return Lengths(skeleton(table)[0], scalars.scalar(l))


def _require_triangle_inequality(category: EnrichedCategory) -> None:
    """Without it, ∂∂ is not 0."""
    if not accelerator(category).is_lawful() and check(category).verdict == Verdict.REFUTED:
        raise InvalidInput(
            f"{title(category)} has no homology, since it is not a category: check() says why"
        )
