"""The rules of signs: for symbols, arithmetic, and the functions whose behaviour is known.

sympy is believed about what a symbol was declared to be, and not about the sign of an expression:
it says that atan(n²) is never 0. A function is known by its class, whatever its name.
"""

from collections.abc import Callable, Iterable, Iterator, Set
from itertools import product

import sympy

from ..kinds import Expr, is_expression

Signs = frozenset[int]
ANY: Signs = frozenset({-1, 0, 1})
ZERO, POSITIVE = frozenset({0}), frozenset({1})

_RELATIONS = {
    (-1,): sympy.Lt,
    (0,): sympy.Eq,
    (1,): sympy.Gt,
    (-1, 0): sympy.Le,
    (-1, 1): sympy.Ne,
    (0, 1): sympy.Ge,
}

# The sign of f(u) from that of a real u, where f(u) is defined. flint has each under its name.
ELEMENTARY: dict[type, Callable[[Signs], Signs]] = {
    sympy.exp: lambda _: POSITIVE,
    sympy.cosh: lambda _: POSITIVE,
    sympy.sinh: lambda signs: signs,
    sympy.tanh: lambda signs: signs,
    sympy.atan: lambda signs: signs,
    sympy.sin: lambda _: ANY,
    sympy.cos: lambda _: ANY,
    sympy.tan: lambda _: ANY,
    sympy.gamma: lambda signs: ANY if -1 in signs else POSITIVE,
}
KNOWN = frozenset({*ELEMENTARY, sympy.log, sympy.Abs, sympy.Min, sympy.Max, sympy.Piecewise})

# What is 0 just where f(u) has a pole.
_POLES: dict[type, Callable[[Expr], Expr]] = {
    sympy.log: lambda u: u,
    sympy.tan: sympy.cos,
    sympy.tanh: sympy.cosh,
    sympy.atan: lambda u: 1 + u**2,
    sympy.gamma: lambda u: sympy.sin(sympy.pi * u) ** 2 + u + sympy.Abs(u, evaluate=False),
}


def declared(symbol: Expr) -> Signs:
    """The signs that a symbol's assumptions leave open."""
    answers = {-1: symbol.is_negative, 0: symbol.is_zero, 1: symbol.is_positive}
    return frozenset(sign for sign, answer in answers.items() if answer is not False)


def has_sign(x: Expr, signs: Set[int]) -> Expr:
    """The condition that x has one of one or two signs. sympy is not asked for its opinion."""
    return _RELATIONS[tuple(sorted(signs))](x, 0, evaluate=bool(x.is_Rational))


def as_formula(condition: Expr) -> Expr:
    """A condition of a domain, where an expression says that it is positive."""
    return has_sign(condition, POSITIVE) if is_expression(condition) else condition


def as_claim(condition: Expr) -> tuple[Expr, Signs]:
    """An expression and its signs, from a condition that is no `And` or `Or`."""
    if is_expression(condition):
        return condition, POSITIVE
    signs = next(signs for signs, kind in _RELATIONS.items() if kind is type(condition))
    x = condition.lhs - condition.rhs
    return (
        (-x, frozenset(-s for s in signs))
        if min(signs) < 0 >= max(signs)
        else (x, frozenset(signs))
    )


def is_junction(condition: Expr) -> bool:
    return isinstance(condition, sympy.And | sympy.Or)


def compared(conditions: Iterable[Expr]) -> list[Expr]:
    """The expressions on whose signs these conditions rest."""
    return [
        x for c in conditions for x in (compared(c.args) if is_junction(c) else as_claim(c)[:1])
    ]


def meets(condition: Expr, sign: Callable[[Expr], int | None]) -> bool:
    """At a point where expressions have these signs. A comparison fails where it has none."""
    if not is_junction(condition):
        x, signs = as_claim(condition)
        return sign(x) in signs
    answers = (meets(part, sign) for part in condition.args)
    return all(answers) if isinstance(condition, sympy.And) else any(answers)


def of_product(a: Signs, b: Signs) -> Signs:
    return frozenset(s * t for s, t in product(a, b))


def of_sum(a: Signs, b: Signs) -> Signs:
    return ANY if -1 in of_product(a, b) else frozenset(s or t for s, t in product(a, b))


def of_function(x: Expr, of_part: Callable[[Expr], Signs | None]) -> Signs | None:
    """The signs of a power or a function, from its arguments'. None says: perhaps not real."""
    kind = type(x)
    if kind is not sympy.Pow and kind not in KNOWN:
        return None
    arguments = [piece.expr for piece in x.args] if kind is sympy.Piecewise else x.args
    parts = [signs for signs in map(of_part, arguments) if signs is not None]
    if len(parts) < len(x.args):
        return None
    if kind is sympy.Piecewise:
        return frozenset().union(*parts)
    if kind is sympy.Pow:
        return _of_power(x.exp, *parts)
    if kind is sympy.log:
        return of_part(x.args[0] - 1) if parts == [POSITIVE] else None
    if kind is sympy.Abs:
        return frozenset(map(abs, parts[0]))
    if kind in ELEMENTARY:
        return ELEMENTARY[kind](parts[0])
    extreme = max if kind is sympy.Max else min
    signs = parts[0]
    for other in parts[1:]:
        signs = frozenset(map(extreme, product(signs, other)))
    return signs


def _of_power(exponent: Expr, of_base: Signs, of_exponent: Signs) -> Signs | None:
    if exponent.is_Integer:
        return of_base if exponent % 2 else frozenset(map(abs, of_base))
    if -1 in of_base:
        return None
    return of_base | POSITIVE if 0 in of_exponent else of_base  # 0⁰ is 1


def divisors(x: Expr, signs: Callable[[Expr], Signs]) -> Iterator[Expr]:
    """Expressions of which one is 0 at each pole of x, the innermost first."""
    if not x.free_symbols:
        return
    if isinstance(x, sympy.Piecewise):  # a piece has no pole where it does not apply
        for i, (value, test) in enumerate(x.args):
            before = [(1, earlier) for _, earlier in x.args[:i]]
            for part, applies in ((test, True), (value, test)):
                for d in divisors(part, signs):
                    yield sympy.Piecewise(*before, (d, applies), (1, True))
        return
    for part in x.args:
        yield from divisors(part, signs)
    if x.is_Pow and -1 in signs(x.exp):
        yield x.base
    elif type(x) in _POLES and not (type(x) is sympy.gamma and signs(x.args[0]) == POSITIVE):
        yield _POLES[type(x)](x.args[0])


def functions(x: Expr) -> set[Expr]:
    """The parts of x that apply a function. Powers and roots are not counted."""
    return set(x.atoms(sympy.Function, sympy.Min, sympy.Max))
