"""Roots, logarithms and substitutions, which sympy simplifies by its own idea of signs.

It finds the sign of a constant from a few digits, and is wrong where more than those cancel. So
each sign that it could act on is confirmed first.
"""

from contextlib import suppress
from functools import lru_cache
from itertools import combinations

import sympy

from ...errors import TooLarge, Undecided
from ..kinds import Expr, Point
from .bits import working_precision
from .constants import ball, constant_sign, is_real_constant
from .rules import declared

GLANCE = 24  # bits: a sign that these show, sympy finds too
MAX_RADICAND = 10_000  # bits, past which sympy takes many seconds to look for square factors


def believed(x: Expr) -> Expr:
    """x, unless sympy is wrong about the sign of a constant in it."""
    if _is_misjudged(x):
        raise Undecided("so many digits cancel in a constant that sympy mistakes its sign")
    return x


@lru_cache(maxsize=1 << 12)
def _is_misjudged(x: Expr) -> bool:
    if x.is_Atom or isinstance(x, sympy.CRootOf):
        return False
    if any(map(_is_misjudged, x.args)):
        return True
    with suppress(Undecided):
        if not x.free_symbols and _is_faint(x) and is_real_constant(x):
            return (sign := constant_sign(x)) != 0 and sign not in declared(x)
    return False


def _is_faint(x: Expr) -> bool:
    with working_precision(GLANCE):
        return bool(ball(x).real.contains(0))


def power(a: Expr, t: Expr) -> Expr:
    if t.is_Integer:
        return a**t
    if a.is_Rational and t.is_Rational and max(abs(a.p), a.q) >> MAX_RADICAND:
        raise TooLarge(f"an exact root is limited to numbers of {MAX_RADICAND:,} bits")
    try:
        return believed(a) ** t
    except (ValueError, OverflowError) as error:  # as for 25·10⁷⁰ + 1, in sympy 1.14
        raise Undecided("sympy failed to factor a large number under a root") from error


def replaced(x: Expr, values: Point) -> Expr:
    """`xreplace`, but not of the bound variable of a polynomial's root."""
    values = {**values, **{root: root for root in x.atoms(sympy.CRootOf)}}
    for argument in _judged(x):
        believed(argument.xreplace(values))
    return x.xreplace(values)


def has_real_roots(x: Expr, values: Point) -> bool:
    """Do the values leave no radicand negative? sympy would take 0·√−1 for 0."""
    roots = (root for root in x.atoms(sympy.Pow) if root.free_symbols and not root.exp.is_Integer)
    radicands = (replaced(root.base, values) for root in roots)
    return not any(r.is_number and is_real_constant(r) and constant_sign(r) < 0 for r in radicands)


@lru_cache(maxsize=1 << 12)
def _judged(x: Expr) -> tuple[Expr, ...]:
    """What sympy may ask the sign of as it builds x again, the innermost first."""
    if not x.free_symbols:
        return ()
    inner = [each for part in x.args for each in _judged(part)]
    if x.is_Add or x.is_Mul or (x.is_Pow and x.exp.is_Integer):
        return tuple(inner)
    gaps = combinations(x.args, 2) if isinstance(x, sympy.Max | sympy.Min) else ()
    return (*inner, *x.args, *(a - b for a, b in gaps))
