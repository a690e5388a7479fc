"""Where symbols range."""

import reprlib
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, TypeAlias

import attrs

from ..errors import InvalidInput
from .kinds import (
    Conditions,
    Expr,
    Point,
    Scalar,
    is_a,
    is_exact,
    is_expression,
    is_symbolic,
    scalar,
)


@attrs.frozen(cache_hash=True, repr=False)
class Domain:
    """The real values of the symbols that meet their assumptions and the `conditions`.

    Whatever has a `domain=` makes one, by `of`, from a condition of sympy's. `a & b` is the
    intersection of two. A domain is never empty: none is made until one of its points is found.

    >>> from sympy.abc import p
    >>> Domain.of(p > 0) & (p <= 1)
    <Domain: p > 0, 1 - p >= 0>
    """

    conditions: Conditions = attrs.field(default=(), eq=frozenset)
    _point: Point = attrs.field(init=False, eq=False)

    @_point.default
    def _find_point(self) -> Point:
        if not self.conditions:
            return {}
        from .exact.solving import inhabitant

        return inhabitant(self.conditions)

    @staticmethod
    def of(given: "DomainLike") -> "Domain":
        """The values that meet a condition. It raises `InvalidInput` if there are none.

        Parameters
        ----------
        given
            Comparisons of sympy's, joined by `&`, `|` and `~`; or {symbol: set}, where a set is an
            `Interval`, a `FiniteSet` or a union of those; or a list of conditions that all hold.

        Examples
        --------
        >>> from sympy import Interval
        >>> from sympy.abc import p
        >>> print(Domain.of({p: Interval(0, 1)}))
        p >= 0, 1 - p >= 0
        """
        if isinstance(given, Domain):
            return given
        from .exact.solving import as_conditions

        if (conditions := as_conditions(_formula(given), {})) is None:
            raise InvalidInput(f"no values of the symbols give {given}")
        return _domain(conditions)

    @staticmethod
    def where_positive(expressions: Iterable[Scalar]) -> "Domain":
        """The values of the symbols at which each of the expressions is strictly positive.

        It raises `InvalidInput` if there are none, and `Undecided` if none is found.

        >>> from sympy.abc import p
        >>> print(Domain.where_positive([p, 1 - p]))
        p > 0, 1 - p > 0
        """
        conditions = []
        for x in dict.fromkeys(map(scalar, expressions)):
            if is_symbolic(x):
                conditions.append(x)
            elif not _is_positive(x):
                raise InvalidInput(f"{x} is not positive")
        return _domain(tuple(conditions))

    def __and__(self, other: "DomainLike") -> "Domain":
        if not (other := Domain.of(other)) or other is self:
            return self
        return _domain(tuple(dict.fromkeys(self.conditions + other.conditions))) if self else other

    @property
    def exact(self) -> bool:
        """Whether it holds no float."""
        return _is_exact(self)

    def __bool__(self) -> bool:
        return bool(self.conditions)

    def without_poles(self, expressions: Iterable[Expr]) -> "Domain":
        """The part of the domain on which these expressions have no pole.

        It raises `Undecided` if one holds a function whose poles are not known.

        >>> from sympy.abc import p
        >>> print(Domain.where_positive([p]).without_poles([1 / (p - 1)]))
        p > 0, (p - 1)**2 > 0
        """
        if not (expressions := list(expressions)):
            return self
        from .exact.signs import pole_conditions

        return self & Domain.where_positive(pole_conditions(expressions, self.conditions))

    def point(self) -> dict[Expr, Scalar]:
        """Values of the symbols inside the domain: rational ones, if they can be found.

        >>> from sympy.abc import p
        >>> Domain.where_positive([p, 1 - p]).point()
        {p: Fraction(1, 2)}
        """
        return {symbol: scalar(value) for symbol, value in self._point.items()}

    def subs(self, values: Mapping[Any, Any]) -> "Domain":
        """What is left once some symbols have values. Values outside the domain are an error.

        Parameters
        ----------
        values
            A number or an expression for each of some symbols, which may be given by name.

        Examples
        --------
        >>> from sympy.abc import p, q
        >>> print(Domain.where_positive([p, q - p]).subs({"q": 2}))
        p > 0, 2 - p > 0
        """
        if not self.conditions:
            return self
        from .exact.rules import as_formula
        from .exact.solving import admitted, as_conditions, assignment

        kept: list[Expr] = []
        for formula in map(as_formula, self.conditions):
            if (left := as_conditions(formula, assignment(formula, values))) is None:
                raise InvalidInput(f"these values are outside the domain: {formula} fails")
            kept += left
        domain = _domain(tuple(dict.fromkeys(kept)))
        for symbol in self._point:
            admitted(symbol, values, domain.conditions)
        return domain

    def __str__(self) -> str:
        return (
            ", ".join(f"{c} > 0" if is_expression(c) else str(c) for c in self.conditions)
            or "everywhere"
        )

    def __repr__(self) -> str:
        return f"<Domain: {self}>"


EVERYWHERE = Domain()
DomainLike: TypeAlias = Any  # what `Domain.of` takes, and sympy has no types


def is_condition(x: object) -> bool:
    """Whether x is a condition of sympy's, or {symbol: set}."""
    if isinstance(x, Mapping):
        return bool(x) and all(is_a(values, "sympy", "Set") for values in x.values())
    return is_a(x, "sympy.logic.boolalg", "Boolean") and not is_expression(x)


def _formula(given: DomainLike) -> Expr:
    import sympy

    if isinstance(given, Mapping):
        return sympy.And(*(_membership(*item) for item in given.items()))
    if isinstance(given, list | tuple):
        return sympy.And(*map(_formula, given))
    if not (isinstance(given, bool) or is_condition(given)):
        raise InvalidInput(
            f"a domain is a condition such as p <= 1, or {{symbol: set}}, not {reprlib.repr(given)}"
        )
    return sympy.to_nnf(sympy.S(given), simplify=False)


def _membership(symbol: Expr, values: Expr) -> Expr:
    import sympy

    parts = values.args if isinstance(values, sympy.Union) else [values]
    if not isinstance(symbol, sympy.Symbol):
        raise InvalidInput(f"the keys of a domain are sympy's symbols, not {reprlib.repr(symbol)}")
    if not all(isinstance(part, sympy.Interval | sympy.FiniteSet) for part in parts):
        raise InvalidInput(
            f"{symbol} may range over an Interval, a FiniteSet or a union, not {values!s:.60}: "
            "for whole numbers, declare the symbol with integer=True"
        )
    return values.as_relational(symbol)


@lru_cache(maxsize=256)
def _domain(conditions: Conditions) -> Domain:
    return Domain(conditions)


@lru_cache(maxsize=256)
def _is_exact(domain: Domain) -> bool:
    return is_exact(domain.conditions)


def _is_positive(constant: Scalar) -> bool:
    if not is_expression(constant):
        return not isinstance(constant, complex) and constant > 0
    from .exact.signs import possible

    return possible(constant, ()) == {1}
