"""Where symbols range."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import attrs

from ..errors import InvalidInput
from .kinds import Conditions, Expr, Point, Scalar, is_exact, is_expression, is_symbolic, scalar


@attrs.frozen(cache_hash=True, repr=False)
class Domain:
    """The real values of the symbols that meet their assumptions and make `conditions` positive.

    Make one with `where_positive`, and pass it as the `domain=` of a table, an operator or a claim.
    `a & b` is the intersection of two. A domain is never empty: none is made until one of its
    points has been found.

    >>> from sympy.abc import p
    >>> Domain.where_positive([p]) & Domain.where_positive([1 - p])
    <Domain: p > 0, 1 - p > 0>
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

    def __and__(self, other: "Domain") -> "Domain":
        if not other or other is self:
            return self
        return _domain(tuple(dict.fromkeys(self.conditions + other.conditions))) if self else other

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
        """Rational values of the symbols, inside the domain.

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
        from .exact.constants import has_real_roots, lowest_terms, replaced
        from .exact.solving import admitted, assignment

        points = [assignment(c, values) for c in self.conditions]
        left = list(map(replaced, self.conditions, points))
        left = [scalar(lowest_terms(x) if is_exact(x) else x) for x in left]
        for condition, point, value in zip(self.conditions, points, left, strict=True):
            is_met = is_symbolic(value) or _is_positive(value)
            if not (is_met and has_real_roots(condition, point)):
                raise InvalidInput(f"these values are outside the domain: {condition} > 0 fails")
        domain = Domain.where_positive(filter(is_symbolic, left))
        for symbol in self._point:
            admitted(symbol, values, domain.conditions)
        return domain

    def __str__(self) -> str:
        return ", ".join(f"{condition} > 0" for condition in self.conditions) or "everywhere"

    def __repr__(self) -> str:
        return f"<Domain: {self}>"


EVERYWHERE = Domain()


@lru_cache(maxsize=256)
def _domain(conditions: Conditions) -> Domain:
    return Domain(conditions)


def _is_positive(constant: Scalar) -> bool:
    if not is_expression(constant):
        return not isinstance(constant, complex) and constant > 0
    from .exact.signs import possible

    return possible(constant, ()) == {1}
