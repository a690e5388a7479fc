"""Translation validation: a formula is compared with the untouched function, on each branch.

Translation is sound by construction, so this only guards against a mistake in a model.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from random import Random
from types import FunctionType
from typing import Any

import sympy

from .. import scalars
from ..errors import EnrichcatError, Undecided, surely
from ..scalars.exact import solver, terms
from ..scalars.kinds import Expr, Point
from .formulas import Formula, terms_in
from .marks import name_of
from .numbers import CLOSE, is_apart, nearest_integer
from .paths import Outcome
from .translator import Translator

DRAWS = 12  # points for each branch, before the solver is asked about those that none took
LEAST = 3  # points on one branch that are compared, if so many come


def disagreement(translator: Translator, function: FunctionType, formula: Formula) -> str:
    """Where the two differ, in words, or ""."""
    branches = [each for each in formula.paths if not isinstance(each.value, BaseException)]
    for branch, point in _points(branches, formula):
        may_differ = formula.may_differ or not all(x.is_Rational for x in point.values())
        if may_differ and surely(_is_on_an_edge, branch, point):
            continue
        if not _agrees(translator, function, formula, branch, point):
            values = ", ".join(str(point[x]) for x in formula.unknowns)
            return f"{name_of(function)} differs from its formula at ({values})"
    return ""


def _points(branches: Sequence[Outcome], formula: Formula) -> Iterator[tuple[Outcome, Point]]:
    """Each with the branch that it takes."""
    tried, random = Counter[int](), Random(0)
    symbols = terms.ordered(set(formula.unknowns).union(*map(terms.symbols, terms_in(branches))))

    def taken(point: Point) -> Iterator[tuple[Outcome, Point]]:
        at = terms.at(point)
        places = (i for i, each in enumerate(branches) if surely(at, each.guard))
        if (place := next(places, None)) is not None and tried[place] < LEAST:
            tried[place] += 1
            yield branches[place], point

    for turn in range(DRAWS * min(len(branches), 20)):
        if len(tried) == len(branches) and turn >= LEAST:
            return
        point = {x: _drawn(x, random, turn) for x in symbols}
        if solver.is_solution(True, point):  # the values meet their symbols' assumptions
            yield from taken(point)
    for _ in range(len(branches) - len(tried)):
        count, rest = len(tried), (each.guard for i, each in enumerate(branches) if not tried[i])
        with suppress(Undecided):
            if (found := solver.solve(terms.some(rest), solver.TIDYING)) is not None:
                yield from taken(dict.fromkeys(symbols, sympy.S.One) | found)
        if len(tried) == count:
            return


def _is_on_an_edge(branch: Outcome, point: Point) -> bool:
    """Could rounding, or a comparison of forms, take Python to the other side of a jump?"""
    at, seen = terms.at(point), set[terms.Node]()
    for x in (x for part in terms_in([branch]) for x in terms.nodes(part, seen)):
        if x.op in ("floor", "remainder"):
            value = at(x.args[0] if x.op == "floor" else terms.divide(*x.args))
            if not is_apart(value, nearest_integer(value)):
                return True
        elif x.op in ("at_most", "equal") and not is_apart(*map(at, x.args)):
            return True
    return False


def _drawn(symbol: Expr, random: Random, turn: int) -> Expr:
    """From ever smaller sets, so that values coincide."""
    if turn >= DRAWS // 2:
        return sympy.Integer(random.randint(0, 1) if turn % 2 else random.randint(-2, 2))
    n = random.randint(-9 if turn % 3 == 2 else 1, 9)
    return sympy.Integer(n) if symbol.is_integer else sympy.Rational(n, 11 if turn % 2 else 4)


def _agrees(
    translator: Translator, function: FunctionType, formula: Formula, branch: Outcome, point: Point
) -> bool:
    lowered = translator.concrete((formula.arguments, branch.value), terms.at(point))
    if isinstance(lowered, BaseException):
        return isinstance(lowered, Undecided)
    (arguments, options), expected = lowered
    with scalars.along(None):
        try:
            return _same(point, function(*arguments, **dict(options)), expected)
        except (TypeError, Undecided):  # Python cannot branch on a parameter
            return formula.may_differ
        except (ArithmeticError, ValueError, LookupError, EnrichcatError):
            return False


def _same(point: Point, found: Any, expected: Any) -> bool:
    if isinstance(found, tuple) and isinstance(expected, tuple):
        return len(found) == len(expected) and all(map(partial(_same, point), found, expected))
    if isinstance(found, sympy.Basic):
        found = found.xreplace(point)
    if not (scalars.is_number(found) and scalars.is_number(expected)):
        return bool((scalars.truth(found) if type(expected) is bool else found) == expected)
    if scalars.is_exact(found):
        return scalars.equal(found, expected)
    return math.isclose(found, scalars.rounded(expected), rel_tol=CLOSE, abs_tol=CLOSE)
