"""A float magnitude found again from the homs, on balls that are sure to hold it."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import flint
import numpy as np

from ... import scalars
from ...errors import TooLarge
from ...scalars import Scalar
from ...scalars.arrays import Array
from ...scalars.exact.bits import working_precision
from ...scalars.kinds import is_expression
from ...theory.accelerators.tables import Table
from ...theory.structures.listing import object_array
from .floats import ROUNDING, is_accurate
from .weightings import is_triangular, substituted

PRECISIONS = (128, 256, 512, 1024, 2048, 4096)  # bits
MAX_WORK = 2**27  # homs times bits

Ball = Any  # flint.arb


def enclosure(x: Scalar) -> Ball:
    """A ball around a real number. A float stands for just the number that it is."""
    if is_expression(x := scalars.scalar(x)):
        from ...scalars.exact.constants import ball

        return ball(x).real
    return flint.arb(x if type(x) is float else flint.fmpq(x.numerator, x.denominator))


def entries(homs: Sequence[Scalar], t: Scalar, costs: bool) -> list[Ball]:
    """hom^t, or exp(−t · hom) for costs."""
    scale, zero = enclosure(t), flint.arb(0)
    if costs:
        return [zero if d == math.inf else (-scale * enclosure(d)).exp() for d in homs]
    return [zero if hom == 0 else enclosure(hom) ** scale for hom in homs]


def rounded_entries(homs: Sequence[Scalar], t: Scalar, costs: bool) -> Array:
    """The entries as floats, though a hom may be beyond every float. NaN marks one in doubt."""
    with working_precision(PRECISIONS[0]):
        balls = entries(homs, t, costs)
    return np.array([float(z) if float(z.rad()) < ROUNDING / 8 else math.nan for z in balls])


def narrowed(magnitude: Callable[[], Ball], homs: int) -> float | None:
    """The value at the first precision that pins it down, within the limit of work."""
    for bits in PRECISIONS:
        if homs * bits <= MAX_WORK:
            with working_precision(bits):
                ball = magnitude()
            if is_accurate(float(ball), float(ball.rad())):
                return float(ball)
    return None


def refusal(t: Scalar) -> TooLarge:
    return TooLarge(
        f"rounding would spoil the magnitude at t = {t}, and more precision passes the limit of "
        f"{PRECISIONS[-1]:,} bits, or of {MAX_WORK:,} homs times bits: take another t, fewer "
        "objects or exact numbers, or merge objects that almost coincide"
    )


def in_balls(table: Table, t: Scalar, costs: bool) -> float | None:
    size = len(table.objects)
    is_unit = table.values == (0 if costs else 1)
    triangular = is_triangular(table, is_unit.take)

    def magnitude() -> Ball:
        values = object_array(entries(table.values.tolist(), t, costs))
        if triangular:
            return substituted(table, values.take).sum()
        Z: Any = flint.arb_mat(values.take(table.dense()).tolist())
        return sum(Z.solve(flint.arb_mat(size, 1, [1] * size), nonstop=True).entries())

    return narrowed(magnitude, len(table.rows) if triangular else size**2)
