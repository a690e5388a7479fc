"""Two proofs that a polynomial is never negative. Each returns the signs that it leaves open."""

import math
from itertools import combinations_with_replacement
from typing import Any

import flint

from .polynomials import Poly
from .rules import ANY, Signs

MAX_PRODUCTS = 1500  # offered to one linear program
MAX_SQUARES = 40


def in_cone(poly: Poly, facts: list[tuple[Poly, bool]]) -> Signs:
    """Write poly as a sum of products of facts, with positive weights (Handelman).

    A fact is a polynomial that is never negative, with whether it is positive. Floats choose the
    products; the weights are then found exactly.
    """
    degree = int(poly.total_degree())
    if all(len(fact) == 1 for fact, _ in facts):
        return ANY  # products of monomials show nothing that the terms do not
    while math.comb(len(facts) + degree, degree) > MAX_PRODUCTS:
        degree -= 1
    one = poly.context().constant(1)
    choices = list(combinations_with_replacement([(one, True), *facts], degree))
    products = [math.prod((fact for fact, _ in choice), start=one) for choice in choices]
    columns = [each.to_dict() for each in (*products, poly)]
    monomials = list(dict.fromkeys(m for column in columns for m in column))
    if len(monomials) > MAX_PRODUCTS:
        return ANY
    table = [[column.get(m, 0) for column in columns] for m in monomials]
    chosen = _propose(table)
    reduced, rank = flint.fmpq_mat([[row[j] for j in (*chosen, -1)] for row in table]).rref()
    if rank != len(chosen):
        return ANY
    weights = {j: reduced[i, rank] for i, j in enumerate(chosen)}
    if any(w < 0 for w in weights.values()) or poly != sum(
        w * products[j] for j, w in weights.items()
    ):
        return ANY
    strict = any(w > 0 and all(positive for _, positive in choices[j]) for j, w in weights.items())
    return frozenset({1} if strict else {0, 1})


def _propose(table: list[list[Any]]) -> list[int]:
    """Columns of which the last seems to be a combination with positive weights."""
    import numpy as np
    from scipy.optimize import linprog

    try:
        floats = np.array([[float(c) for c in row] for row in table])
    except OverflowError:
        return []
    found = linprog(np.ones(floats.shape[1] - 1), A_eq=floats[:, :-1], b_eq=floats[:, -1])
    return [] if found.x is None else [j for j, weight in enumerate(found.x) if weight > 0]


def is_sum_of_squares(poly: Poly) -> Signs:
    """Complete the squares of a polynomial of degree 2."""
    used = [i for i, degree in enumerate(poly.degrees()) if degree > 0]
    if poly.total_degree() != 2 or len(used) > MAX_SQUARES:
        return ANY
    for i in used:
        slope = poly.derivative(i)
        curvature = slope.derivative(i)
        if slope == 0:
            continue
        if curvature == 0 or curvature.leading_coefficient() < 0:
            return ANY
        poly -= slope * slope / (2 * curvature)
    if poly == 0:
        return frozenset({0, 1})
    return frozenset({1}) if poly.leading_coefficient() > 0 else ANY
