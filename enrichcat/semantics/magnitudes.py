"""Magnitude (Leinster): the size of an enriched category.

With Z[a, b] = C(a, b)^t, a weighting has Zw = 1 and a coweighting has Zᵀv = 1. If both exist,
all of them have one sum, which is the magnitude.
"""

import math
import reprlib
from collections.abc import Callable
from functools import cache, partial

from .. import scalars
from ..errors import InvalidInput, NoMagnitude, TooLarge, surely
from ..scalars import Scalar
from ..scalars.arrays import has_symbols
from ..theory import COST, TRUTH, UNIT_INTERVAL, EnrichedCategory, accelerator, title
from ..theory.accelerators.homs import table_of
from ..theory.accelerators.tables import Table
from ..theory.categories import require_category
from .solving import systems
from .solving.forests import forest_magnitude
from .solving.skeletons import skeleton
from .solving.systems import MAX_POWER

MAX_OBJECTS = 2_000_000  # of a sparse category that is no forest


def magnitude(category: EnrichedCategory, t: Scalar = 1) -> Scalar:
    """The magnitude at the scale t > 0: exact, symbolic or a float, as the homs and t are.

    A cost d counts as the hom exp(−d), and a truth value as 0 or 1. A symbolic answer is the
    generic one: at isolated values of the symbols the magnitude may differ, or not exist. A
    float answer is within the tolerance of the true one, or else `TooLarge` is raised.

    >>> from fractions import Fraction
    >>> from enrichcat import FiniteCategory
    >>> magnitude(FiniteCategory("ab", [[1, Fraction(1, 2)], [Fraction(1, 2), 1]]))
    Fraction(4, 3)
    """
    return magnitude_function(category)(t)


def magnitude_function(category: EnrichedCategory) -> Callable[[Scalar], Scalar]:
    """t ↦ the magnitude. The homs are computed only once."""
    require_category(category, "what has a magnitude")
    if category.base not in (UNIT_INTERVAL, COST, TRUTH):
        raise InvalidInput(
            f"magnitude needs the base UNIT_INTERVAL, COST or TRUTH, not {title(category.base)}: "
            "move to one with change_base"
        )
    table = cache(lambda: skeleton(_homs(category)))

    def at(t: Scalar) -> Scalar:
        with scalars.only(category.domain):
            t = _scale(t)
            if (branches := accelerator(category).branches()) is not None:
                return forest_magnitude(branches, t)
            if (value := _sum_of_weighting(table(), t)) is None:
                raise NoMagnitude(
                    f"{title(category)} has no magnitude at t = {t}: its matrix of homs is "
                    "singular, and lacks a weighting or a coweighting"
                )
            return value

    return at


def similarity(hom: Scalar, t: Scalar, costs: bool) -> Scalar:
    """Z[a, b] = C(a, b)^t, where a cost d stands for exp(−d)."""
    z = scalars.exp(-hom) if costs else scalars.scalar(hom)
    return z if z in (0, 1) else scalars.power(z, t)


def _sum_of_weighting(table: Table, t: Scalar) -> Scalar | None:
    """Σw, where Zw = 1. None unless Zᵀv = 1 has a solution too."""
    entry = partial(similarity, costs=table.base == COST)
    if table.values.dtype == object and scalars.is_exact((table.values, t)):
        return systems.exactly(table, [entry(hom, t) for hom in table.values.tolist()])
    if scalars.is_symbolic(t) or has_symbols(table.values):
        return systems.with_symbols_and_floats(table, t, entry)
    return systems.approximately(table, t, entry)


def _scale(t: Scalar) -> Scalar:
    if scalars.is_real(t):
        if scalars.is_symbolic(t := scalars.scalar(t)):
            if not surely(scalars.leq, t, 0):
                return t
        elif scalars.sign(t) > 0 and t != math.inf:
            if scalars.is_exact(t) and t > MAX_POWER:
                raise TooLarge(f"an exact t may be at most {MAX_POWER:,}: pass a float")
            return t
    raise InvalidInput(f"t must be a positive number or a symbol, not {reprlib.repr(t)}")


def _homs(category: EnrichedCategory) -> Table:
    if (size := len(category.listed_objects())) > MAX_OBJECTS:
        raise TooLarge(f"the magnitude of {size:,} objects passes the limit of {MAX_OBJECTS:,}")
    table = table_of(category)
    values, V = table.values, table.base
    for value in values.tolist() if values.dtype == object else (values.min(), values.max()):
        if not (scalars.is_symbolic(value) or V.contains(value)):
            raise InvalidInput(f"the hom {value} is not a value of {title(V)}")
    return table
