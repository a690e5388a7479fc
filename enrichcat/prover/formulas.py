"""A function as one formula, into which each of its calls substitutes its arguments.

The function is run on unknowns, and its paths are joined into if-then-else terms. Paths whose
results differ in more than their numbers stay apart, and the caller takes a path for each.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

import sympy

from .. import scalars
from ..scalars.exact import terms
from ..scalars.exact.terms import Node, Term
from ..scalars.kinds import Expr
from .marks import Compound
from .numbers import Number, exactly, is_infinite, is_rational
from .paths import Host, Outcome, Stop, current, explore, unknown
from .views import UNMADE, WRITABLE, Record, View, like, subject

MAX_SHOWN = 5_000  # parts of a formula that is written out


class Mutable(Exception):
    """A value that a call could change, so that the call cannot be run apart from its caller."""


def mapped(change: Callable[[Number], Any], x: Any) -> Any:
    """The value, with each number in it changed."""
    if isinstance(x, tuple):
        return like(x, [mapped(change, part) for part in x])
    if isinstance(x, Compound):
        return type(x)(*mapped(change, x.parts))
    return change(x) if isinstance(x, Number) else x


def _shape(x: Any, of_number: Callable[[Term], Any]) -> Any:
    if isinstance(x, Number):
        return Number, of_number(x._read())
    if isinstance(x, tuple):
        kind = subject(x).kind if type(x) is Record else tuple
        return kind, *(_shape(part, of_number) for part in x)
    if isinstance(x, Compound):
        return type(x), _shape(x.parts, of_number)
    if x is None or x is NotImplemented or type(x) in (bool, int, str):
        return type(x), x
    if type(x) in WRITABLE or (isinstance(x, View) and subject(x).target is not UNMADE):
        return id(x)
    if isinstance(x, BaseException) and all(type(each) is str for each in x.args):
        return type(x), x.args
    raise Mutable


def _assumption(x: Term) -> str:
    return "integer" if terms.sort(x) is int else "rational" if is_rational(x) else "real"


def signature(arguments: Any) -> tuple[Hashable, list[Term]]:
    """What a formula may depend on, and the terms to substitute into it. Raises `Mutable`."""
    varying: list[Term] = []

    def of_number(x: Term) -> Any:
        if type(x) is not Node:
            return type(x), x
        varying.append(x)
        return _assumption(x)

    return _shape(arguments, of_number), varying


def _numbers_in(x: Any) -> list[Term]:
    found: list[Term] = []
    mapped(lambda number: found.append(number._term), x)
    return found


def terms_in(outcomes: Sequence[Outcome]) -> list[Term]:
    """Their guards, and the numbers in their values."""
    return [x for each in outcomes for x in [each.guard, *_numbers_in(each.value)]]


def _joined(outcomes: Sequence[Outcome]) -> Outcome:
    """Results of one shape as one result."""
    guards = [each.guard for each in outcomes]

    def by_cases(values: Sequence[Term]) -> Number:
        return Number(terms.by_cases(list(zip(values, guards, strict=True))))

    columns = map(by_cases, zip(*(_numbers_in(each.value) for each in outcomes), strict=True))
    return Outcome(terms.some(guards), mapped(lambda _: next(columns), outcomes[0].value))


class Formula(NamedTuple):
    """What comes of a function at `arguments`, whose varying numbers are the `unknowns`."""

    unknowns: Sequence[Expr]
    arguments: Any
    paths: Sequence[Outcome]
    cases: Sequence[Outcome]  # the paths, joined
    may_differ: bool  # Python's own run could round, or compare forms
    met: scalars.Scope  # what took part, and so does in each call

    def __call__(self, values: Sequence[Term]) -> Any:
        current().host.may_differ |= self.may_differ
        scalars.note(self.met)
        substitute = terms.substitution(dict(zip(self.unknowns, values, strict=True)))
        guards = [exactly(substitute, case.guard) for case in self.cases]
        value = self.cases[current().branch(guards)].value
        if isinstance(value, Stop):
            current().end(value)
        if isinstance(value, BaseException):
            raise value
        return mapped(lambda x: Number(exactly(substitute, x._term)), value)


def formula_of(host: Host, run: Callable[[Any], Any], arguments: Any) -> Formula | None:
    """None if a result is mutable."""
    unknowns: list[Expr] = []

    def generalized(x: Number) -> Number:
        if type(x._term) is not Node:
            return x
        unknowns.append(unknown(len(unknowns), _assumption(x._term)))
        return Number(terms.symbol(unknowns[-1]))

    def attempt() -> tuple[Hashable, Any]:
        value = run(general)
        return _shape(value, lambda x: x if is_infinite(x) else None), value

    general, paths, shapes = mapped(generalized, arguments), [], dict[Hashable, list[Outcome]]()
    before, host.may_differ = host.may_differ, False
    with scalars.scope() as met:
        outcomes = explore(host, attempt)
    may_differ, host.may_differ = host.may_differ, before
    for guard, result in outcomes:
        is_error = isinstance(result, BaseException)
        if isinstance(result, Mutable) or (is_error and {*map(type, result.args)} - {str}):
            return None
        shape, value = (_shape(result, id), result) if is_error else result
        paths.append(Outcome(guard, value))
        shapes.setdefault(shape, []).append(paths[-1])
    return Formula(unknowns, general, paths, list(map(_joined, shapes.values())), may_differ, met)


# For people to read


def as_lambda(formula: Formula, names: Sequence[str]) -> tuple[str, Expr] | None:
    """Its constant arguments in words, and its value, where it has one, in terms of the others."""
    cases = [case for case in formula.cases if not isinstance(case.value, BaseException)]
    parts = [x for x in terms_in(cases) if type(x) is Node]
    if not cases or sum(x.size for x in parts) > MAX_SHOWN:
        return None
    taken, symbols = {str(s) for x in parts for s in x.symbols}, dict[Expr, Term]()
    given = dict(zip(names, formula.arguments[0], strict=False)) | dict(formula.arguments[1])
    variables = {name: _variables(name, x, taken, symbols) for name, x in given.items()}
    renamed = terms.substitution(symbols)
    fixed = (
        name for name, x in given.items() if variables[name] is None and not isinstance(x, View)
    )
    said = ", ".join(f"{name} = {_shown(given[name], renamed)}" for name in fixed)
    varying = tuple(each for each in variables.values() if each is not None)
    return said, sympy.Lambda(varying, _body(cases, renamed))


def _variables(name: str, x: Any, taken: set[str], symbols: dict[Expr, Term]) -> Expr | None:
    """Symbols for an argument's unknowns, named after it. They are entered in `symbols`."""
    if isinstance(x, Compound):
        return _variables(name, x.parts[0], taken, symbols)
    if isinstance(x, tuple):
        inner = [_variables(f"{name}_{i}", part, taken, symbols) for i, part in enumerate(x)]
        return sympy.Tuple(*(each for each in inner if each is not None)) or None
    if not (isinstance(x, Number) and type(x._term) is Node):
        return None
    while name in taken:
        name += "'"
    symbols[x._term.args[0]] = terms.symbol(fresh := sympy.Symbol(name))
    return fresh


def _body(cases: Sequence[Outcome], renamed: Callable[[Term], Term]) -> Expr:
    if all(type(case.value) is bool for case in cases):
        return terms.to_sympy(renamed(terms.some(case.guard for case in cases if case.value)))
    guards = [*(terms.to_sympy(renamed(case.guard)) for case in cases[:-1]), sympy.true]
    values = (_shown(case.value, renamed) for case in cases)
    return terms.piecewise(list(zip(values, guards, strict=True)))


def _shown(x: Any, renamed: Callable[[Term], Term]) -> Expr:
    if isinstance(x, Number):
        return terms.to_sympy(renamed(x._term))
    if isinstance(x, Compound):
        return _shown(x.parts[0], renamed)
    if isinstance(x, tuple):
        return sympy.Tuple(*(_shown(part, renamed) for part in x))
    is_object = isinstance(x, View) or type(x) in WRITABLE
    return sympy.Symbol(f"<{type(x).__name__}>" if is_object else repr(x))
