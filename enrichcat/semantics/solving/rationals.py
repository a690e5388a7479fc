"""Solving ZX = B in fractions."""

from fractions import Fraction
from typing import Any

from ... import scalars
from ...theory.accelerators.tables import Table
from ...theory.structures.listing import object_array
from .questions import Answer, Question
from .substitution import is_triangular, substituted

MAX_OBJECTS = 1_000, 200  # of a dense system, and of a dense inverse


def in_fractions(question: Question, table: Table, entries: list[Fraction]) -> Answer | None:
    plain = object_array(x.numerator if x.denominator == 1 else x for x in entries)
    if is_triangular(table, plain.take):
        return {i: scalars.scalar(x) for i, x in substituted(question, table, plain.take).items()}
    import flint

    question.require_few(table, MAX_OBJECTS, "fractions")
    size, values = len(table.objects), [flint.fmpq(*x.as_integer_ratio()) for x in entries]
    Z: Any = flint.fmpq_mat(size, size, [values[code] for code in table.dense().ravel().tolist()])
    try:
        solution = Z.solve(flint.fmpq_mat(question.right_side(size))).entries()
    except ZeroDivisionError:
        if question is Question.INVERSE or (solution := _some_weighting(Z)) is None:
            return None
        if question is Question.TOTAL and _some_weighting(Z.transpose()) is None:
            return None
    return {i: Fraction(int(x.p), int(x.q)) for i, x in question.answer(solution).items()}


def _some_weighting(Z: Any) -> list[Any] | None:
    """Of a singular Z: the one that is 0 on each column that depends on earlier ones."""
    import flint

    reduced, rank = flint.fmpq_mat([[*row, 1] for row in Z.tolist()]).rref()
    w = [flint.fmpq(0)] * Z.nrows()
    for *coefficients, value in reduced.tolist()[:rank]:
        if not any(coefficients):  # the equation is 0 = 1
            return None
        w[coefficients.index(flint.fmpq(1))] = value
    return w
