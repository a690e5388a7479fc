"""Where symbols range."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import attrs

from ..errors import InvalidInput
from .kinds import Scalar, is_symbolic, replaced, scalar


@attrs.frozen(cache_hash=True, repr=False)
class Domain:
    """The real values of the symbols that meet their assumptions and make `conditions` positive.

    A domain is never empty: none is made until one of its points has been found.

    >>> from sympy.abc import p
    >>> print(Domain.where_positive([p, 1 - p]))
    p > 0, 1 - p > 0
    """

    conditions: tuple[Any, ...] = attrs.field(default=(), eq=frozenset)
    _point: Mapping[Any, Any] = attrs.field(init=False, eq=False)

    @_point.default
    def _find_point(self) -> Mapping[Any, Any]:
        if not self.conditions:
            return {}
        from .exact.points import inhabitant

        return inhabitant(self.conditions)

    @staticmethod
    def where_positive(expressions: Iterable[Scalar]) -> "Domain":
        """Raises `InvalidInput` if that is nowhere, and `Undecided` if no point is found."""
        from .compare import sign

        conditions = []
        for x in dict.fromkeys(map(scalar, expressions)):
            if is_symbolic(x):
                conditions.append(x)
            elif sign(x) <= 0:
                raise InvalidInput(f"{x} is not positive")
        return _domain(tuple(conditions))

    def __and__(self, other: "Domain") -> "Domain":
        if not other or other is self:
            return self
        return _domain(tuple(dict.fromkeys(self.conditions + other.conditions))) if self else other

    def __bool__(self) -> bool:
        return bool(self.conditions)

    def without_poles(self, expressions: Iterable[Any]) -> "Domain":
        """The part of the domain on which none of these expressions divides by zero."""
        powers = (part for x in expressions for part in x.find(lambda part: part.is_Pow))
        divisors = {x.base for x in powers if is_symbolic(x.base) and not x.exp.is_nonnegative}
        if not divisors:
            return self
        from .exact.signs import possible

        vanishing = (x for x in sorted(divisors, key=str) if 0 in possible(x, self.conditions))
        return self & Domain.where_positive(x**2 for x in vanishing)

    def point(self) -> dict[Any, Scalar]:
        """Rational values of the symbols, inside the domain."""
        return {symbol: scalar(value) for symbol, value in self._point.items()}

    def subs(self, values: Mapping[Any, Any]) -> "Domain":
        """What is left once some symbols have values. Values outside the domain are an error."""
        from .arithmetic import assignment, substitute, tidy
        from .compare import is_real, sign
        from .scope import scope

        left = [tidy(replaced(c, assignment(c, values))) for c in self.conditions]
        for condition, value in zip(self.conditions, left, strict=True):
            if not is_symbolic(value) and not (is_real(value) and sign(value) > 0):
                raise InvalidInput(f"these values are outside the domain: {condition} > 0 fails")
        domain = Domain.where_positive(filter(is_symbolic, left))
        with scope(domain):
            for symbol in self._point:
                substitute(symbol, values)  # which checks the symbol's own assumptions
        return domain

    def __str__(self) -> str:
        return ", ".join(f"{condition} > 0" for condition in self.conditions) or "everywhere"

    def __repr__(self) -> str:
        return f"<Domain: {self}>"


EVERYWHERE = Domain()


@lru_cache(maxsize=256)
def _domain(conditions: tuple[Any, ...]) -> Domain:
    return Domain(conditions)
