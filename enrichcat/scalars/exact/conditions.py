"""Conditions on symbols, simplified for people to read. Each step keeps the meaning on the domain.

Comparisons become signs of polynomials, less the factors whose signs are known. Those in one symbol
are solved into intervals. Then the solver strikes out what the rest implies, as far as it can.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from itertools import combinations, groupby
from typing import NamedTuple, TypeAlias

import sympy

from ...errors import Undecided
from ..allowance import OutOfWork
from ..kinds import Conditions, Expr, rationalized
from . import terms
from .cells import Line, cells, line_for, symbols_of
from .constants import replaced
from .polynomials import factored, size
from .rules import ANY, POSITIVE, ZERO, Signs, as_formula, has_sign
from .signs import forms_on, possible, related, small
from .terms import Term

MAX_PIECES = 6  # maxima and the like that are split into cases, in one comparison
MAX_FACTORS = 8  # of a condition whose factors are each tried as a simpler condition
MAX_JOINED = 8  # conditions that are solved on one line
SHARE, PATIENCE = 1 / 50, 3  # of the allowance for one question; questions that may go unanswered

NONNEGATIVE, NONZERO = ZERO | POSITIVE, ANY - ZERO


class Sign(NamedTuple):
    """The sign of x is one of these."""

    x: Expr
    signs: Signs


class Junction(NamedTuple):
    """All of the parts hold, or else some part does."""

    is_all: bool
    parts: tuple["Formula", ...] = ()


Formula: TypeAlias = Sign | Junction


def joined(is_all: bool, parts: Iterable[Formula]) -> Formula:
    """Flat, without repeats, and with the signs of one expression together."""
    signs, others = dict[Expr, Signs](), dict[Formula, None]()
    for part in parts:
        for each in part.parts if isinstance(part, Junction) and part.is_all == is_all else [part]:
            if isinstance(each, Sign):
                before = signs.get(each.x, each.signs)
                signs[each.x] = before & each.signs if is_all else before | each.signs
            else:
                others[each] = None
    if Junction(not is_all) in others or (frozenset() if is_all else ANY) in signs.values():
        return Junction(not is_all)
    found = (*map(Sign._make, signs.items()), *others)
    return found[0] if len(found) == 1 else Junction(is_all, found)


def _negated(f: Formula) -> Formula:
    if isinstance(f, Sign):
        return Sign(f.x, ANY - f.signs)
    return Junction(not f.is_all, tuple(map(_negated, f.parts)))


def _leaves(f: Formula) -> list[Expr]:
    return [f.x] if isinstance(f, Sign) else [x for part in f.parts for x in _leaves(part)]


def _mapped(change: Callable[[Sign], Formula], f: Formula) -> Formula:
    if isinstance(f, Sign):
        return change(f)
    return joined(f.is_all, (_mapped(change, part) for part in f.parts))


def _times(sign: int, signs: Signs) -> Signs:
    return frozenset(sign * each for each in signs)


@lru_cache(maxsize=1 << 12, typed=True)
def of_term(x: Term) -> Formula:
    if type(x) is bool:
        return Junction(x)
    if x.op in ("every", "some"):
        return joined(x.op == "every", map(of_term, x.args))
    if x.op in ("negation", "semidefinite"):
        return (
            _negated(of_term(*x.args)) if x.op == "negation" else of_term(terms.by_minors(x.args))
        )
    a, b = map(terms.to_sympy, x.args)
    return Sign(b - a, ZERO if x.op == "equal" else NONNEGATIVE)


def readable(conditions: Conditions) -> Term:
    """Those conditions of a domain that the solver can read."""
    found = []
    for condition in conditions:
        with suppress(Undecided):
            found.append(terms.met(as_formula(rationalized(condition))))
    return terms.every(found)


def simplified(f: Formula, conditions: Conditions, *, by_solver: bool = True) -> Expr:
    """A condition of sympy's that says the same as f, wherever the conditions hold.

    >>> from sympy.abc import p
    >>> simplified(Sign(1 - 2 * p**2, NONNEGATIVE), (p,))
    p <= sqrt(2)/2
    """
    conditions = related(symbols_of(_leaves(f)), conditions)
    f = _solved(_mapped(cache(lambda sign: _plain(sign, conditions)), f), conditions)
    return _written(_Pruner(conditions).pruned(f) if by_solver else f)


# Signs of polynomials


def _plain(f: Sign, conditions: Conditions) -> Formula:
    kinds = (sympy.Max, sympy.Min, sympy.Abs, sympy.Piecewise)
    with suppress(Undecided, OutOfWork):
        if 0 < len(pieces := f.x.atoms(*kinds)) <= MAX_PIECES:
            outermost = max(terms.ordered(pieces), key=size)
            return _mapped(lambda sign: _plain(sign, conditions), _by_cases(f, outermost))
        return _by_factors(f, conditions)
    return f


def _by_cases(f: Sign, piece: Expr) -> Formula:
    """Without this maximum, minimum, modulus or piecewise expression."""

    def given(value: Expr) -> Sign:
        return Sign(replaced(f.x, {piece: value}), f.signs)

    first, *rest = piece.args
    if isinstance(piece, sympy.Piecewise):
        (a, test), b = first, sympy.Piecewise(*rest, evaluate=False) if rest[1:] else rest[0][0]
        case = of_term(terms.from_sympy(test))
    else:
        a, b = first, piece.func(*rest, evaluate=False) if rest else -first
        case = Sign(b - a if isinstance(piece, sympy.Min) else a - b, NONNEGATIVE)
        slope = f.x.coeff(piece)
        is_monotone = slope.is_Rational and not (f.x - slope * piece).has(piece)
        if is_monotone and f.signs not in (ZERO, NONZERO):
            is_wanted_high = (1 in f.signs) == bool(slope > 0)
            return joined(is_wanted_high == isinstance(piece, sympy.Min), map(given, (a, b)))
    return joined(False, [joined(True, [case, given(a)]), joined(True, [_negated(case), given(b)])])


def _by_factors(f: Sign, conditions: Conditions) -> Formula:
    """A factor that never changes sign matters only where it is 0, and a divisor is never 0."""
    forms, unit, odd, zeros = forms_on([f.x], conditions), 1, list[Expr](), list[Expr]()
    for poly, is_divisor in zip(forms.quotient(f.x), (False, True), strict=True):
        content, factors = factored(poly)
        unit *= int(content > 0) - int(content < 0)
        for factor, power in factors:
            x = forms.expression(factor)
            flip = -1 if x.could_extract_minus_sign() else 1
            signs = possible(x := flip * x, conditions)
            if signs >= NONZERO and power % 2 and f.signs not in (ZERO, NONZERO):
                odd.append(x)
            elif 0 in signs and not is_divisor:
                zeros.append(x)
            unit *= (flip * (1 if 1 in signs else min(signs))) ** int(power)
    rest = (
        Sign(sympy.Mul(*odd), _times(unit, f.signs)) if odd and unit else Junction(unit in f.signs)
    )
    if not (zeros and unit):
        return rest
    vanishing = Sign(sympy.Mul(*zeros), ZERO if 0 in f.signs else NONZERO)
    return joined(0 not in f.signs, [rest, vanishing])


# Intervals


def _solved(f: Formula, conditions: Conditions) -> Formula:
    """With each part that has one symbol as a union of intervals, where the line can be cut."""
    if isinstance(f, Junction) and len(f.parts) > MAX_JOINED:
        halves = (joined(f.is_all, f.parts[start::2]) for start in (0, 1))
        f = joined(f.is_all, [_solved(half, conditions) for half in halves])
    if len(symbols := symbols_of(leaves := _leaves(f))) == 1:
        own = tuple(c for c in conditions if symbols_of([c]) == symbols and cells([c], *symbols))
        with suppress(Undecided):
            if line := line_for([*dict.fromkeys(leaves), *own]):
                domain = line.within(own)
                runs = [[*run] for so, run in groupby(domain, lambda i: _holds(f, line, i)) if so]
                return joined(False, (_interval(line, run[0], run[-1], domain) for run in runs))
    if isinstance(f, Sign) or len(f.parts) > MAX_JOINED:
        return f
    return joined(f.is_all, (_solved(part, conditions) for part in f.parts))


def _holds(f: Formula, line: Line, i: int) -> bool:
    if isinstance(f, Sign):
        return line.sign(f.x, i) in f.signs
    return (all if f.is_all else any)(_holds(part, line, i) for part in f.parts)


def _interval(line: Line, low: int, high: int, domain: list[int]) -> Formula:
    """The cells from low to high, without a bound that is the domain's own."""
    if low == high and low % 2 and len(domain) > 1:
        return Sign(line.symbol - line.values[low], ZERO)
    ends = [
        (i, side) for i, side, last in ((low, 1, domain[0]), (high, -1, domain[-1])) if i != last
    ]
    bounds = ((i, NONNEGATIVE, side) if i % 2 else (i - side, POSITIVE, side) for i, side in ends)
    return joined(True, (Sign(line.symbol - line.values[i], _times(k, s)) for i, s, k in bounds))


# What the rest implies


@lru_cache(maxsize=1 << 12)
def _term(f: Formula) -> Term:
    if isinstance(f, Sign):
        return terms.from_sympy(*small([has_sign(*f)]))
    return (terms.every if f.is_all else terms.some)(map(_term, f.parts))


def _length(f: Formula) -> int:
    return sum(4 + size(x) for x in _leaves(f))


class _Pruner:
    """A part stays unless the solver shows that it is redundant (Dillig, Dillig and Aiken)."""

    def __init__(self, conditions: Conditions) -> None:
        self._conditions, self._domain, self._patience = conditions, readable(conditions), PATIENCE

    def _never(self, *parts: Formula) -> bool:
        from .solver import solve

        try:
            question = self._patience > 0 and terms.every([self._domain, *map(_term, parts)])
            return self._patience > 0 and solve(question, SHARE) is None
        except (Undecided, OutOfWork):
            self._patience -= 1
            return False

    def pruned(self, f: Formula) -> Formula:
        """The shortest of f, f beside what it implies, and f beside what implies it."""
        f = self._within(f, Junction(True))
        factors = terms.ordered({y for x in _leaves(f) for y in sympy.Mul.make_args(x)})
        is_plain = all(isinstance(x, Sign) and not x.x.is_Mul for x in getattr(f, "parts", [f]))
        if is_plain or not 1 < len(factors) <= MAX_FACTORS or len(symbols_of(factors)) < 2:
            return f
        pool = factors + [x * y for x, y in combinations(factors, 2) if len(factors) <= 4]
        inner, outer = (joined(True, [*self._implied(g, pool), g]) for g in (f, _negated(f)))
        found = (self._within(g, Junction(True)) for g in (inner, _negated(outer)))
        return min(f, *found, key=_length)

    def _implied(self, f: Formula, pool: list[Expr]) -> Iterator[Sign]:
        for x in pool:
            signs = frozenset(s for s in ANY if not self._never(f, Sign(x, frozenset({s}))))
            if signs and signs != ANY:
                yield Sign(x, signs)

    def _within(self, f: Formula, context: Formula) -> Formula:
        """f, where it matters only in this context."""
        for truth, opposite in ((False, f), (True, _negated(f))):
            if self._never(context, opposite):
                return Junction(truth)
        if isinstance(f, Sign):
            return f
        parts = sorted(f.parts, key=_length, reverse=True)
        for i, part in enumerate(parts):
            if self._patience > 0:
                others = joined(f.is_all, parts[:i] + parts[i + 1 :])
                rest = others if f.is_all else _negated(others)
                parts[i] = self._within(part, joined(True, [context, rest]))
        found = joined(f.is_all, parts)
        is_nested = not all(isinstance(part, Sign) for part in parts if _leaves(part))
        return self._within(found, context) if is_nested and _length(found) < _length(f) else found


def _written(f: Formula) -> Expr:
    """With no negative term, so p·q + 1 ≤ p; but a symbol is compared with a constant."""
    if isinstance(f, Junction):
        return (sympy.And if f.is_all else sympy.Or)(*map(_written, f.parts))
    constant, varying = f.x.as_independent(*f.x.free_symbols, as_Add=True)
    right = -sympy.Add(*(t for t in sympy.Add.make_args(f.x) if t.could_extract_minus_sign()))
    left, right = (varying, -constant) if varying.is_Symbol else (f.x + right, right)
    relation = has_sign(sympy.Dummy(), f.signs).func(left, right, evaluate=False)
    is_backwards = not left.free_symbols or (
        right.free_symbols and f.signs in (POSITIVE, NONNEGATIVE)
    )
    return relation.reversed if is_backwards else relation
