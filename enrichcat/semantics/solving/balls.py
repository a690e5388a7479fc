"""A float answer found again from the homs, on balls that are sure to hold it."""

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
from .questions import Answer, Question
from .substitution import is_triangular, substituted

PRECISIONS = (128, 256, 512, 1024, 2048, 4096)  # bits
MAX_WORK = 2**27  # homs times bits

Ball = Any  # flint.arb


def enclosure(x: Scalar) -> Ball:
    """A ball around a real number. A float stands for just the number that it is."""
    if is_expression(x := scalars.scalar(x)):
        from ...scalars.exact.constants import ball

        return ball(x).real
    return flint.arb(float(x) if isinstance(x, float) else flint.fmpq(x.numerator, x.denominator))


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


def narrowed(answer: Callable[[], dict[int, Ball]], homs: int) -> Answer | None:
    """The answer at the first precision that pins it down, within the limit of work."""
    for bits in PRECISIONS:
        if homs * bits <= MAX_WORK:
            with working_precision(bits):
                balls = answer()
            if all(is_accurate(float(ball), float(ball.rad())) for ball in balls.values()):
                return {i: 0.0 if ball.contains(0) else float(ball) for i, ball in balls.items()}
    return None


def refusal(question: Question, t: Scalar) -> TooLarge:
    return TooLarge(
        f"rounding would spoil the {question.value} at t = {t}, and more precision passes the "
        f"limit of {PRECISIONS[-1]:,} bits, or of {MAX_WORK:,} homs times bits: take another t, "
        "fewer objects or exact numbers, or merge objects that almost coincide"
    )


def in_balls(question: Question, table: Table, t: Scalar, costs: bool) -> Answer | None:
    size = len(table.objects)
    is_unit = table.values == (0 if costs else 1)
    triangular = is_triangular(table, is_unit.take)

    def answer() -> dict[int, Ball]:
        values = object_array(entries(table.values.tolist(), t, costs))
        if triangular:
            return substituted(question, table, values.take, add=sum)
        Z: Any = flint.arb_mat(values.take(table.dense()).tolist())
        X = Z.solve(flint.arb_mat(question.right_side(size)), nonstop=True)
        return question.answer(X.entries())

    return narrowed(answer, len(table.rows) if triangular else size**2)
