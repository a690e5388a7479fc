"""Operators in a proof for all values: small real matrices, whose entries are symbolic numbers."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from itertools import combinations_with_replacement
from math import isqrt
from operator import add, eq, sub
from typing import Any

from ..prover import Compound
from ..prover.numbers import Number, term
from ..prover.paths import holds, stop
from ..scalars.exact import terms
from .positive import PositiveOperator, from_part
from .terms import inputs
from .terms.inputs import MAX_UNKNOWN


class UnknownOperator(Compound):
    """Its parts are its upper triangle, row after row, and its labels, or None if it has none."""

    kind = PositiveOperator
    exact = True

    @staticmethod
    def of(x: Any) -> "UnknownOperator":
        """From the view of an operator."""
        if isinstance(x, UnknownOperator):
            return x
        if not hasattr(x, "normalized") or len(x.basis) > MAX_UNKNOWN:
            stop(f"a proof follows only operators, of a size up to {MAX_UNKNOWN}")
        entries = tuple(x[place] for place in combinations_with_replacement(x.basis, 2))
        if not all(isinstance(entry, Number) for entry in entries):
            stop("a proof follows only real operators")
        return UnknownOperator(entries, x.basis if type(x.basis) is tuple else None)

    @staticmethod
    def concrete(*parts: Any) -> PositiveOperator:
        return from_part(inputs.hermitian(_rows(parts[0]), parts[1])[0])

    @property
    def basis(self) -> tuple[Any, ...]:
        return self.parts[1] or tuple(map(Number, range(len(_rows(self.parts[0])))))

    def __getitem__(self, at: tuple[Any, Any]) -> Any:
        i, j = map(self.basis.index, at)
        return _rows(self.parts[0])[i][j]

    def trace(self) -> Any:
        return reduce(add, (row[i] for i, row in enumerate(_rows(self.parts[0]))))

    def normalized(self) -> "UnknownOperator":
        return self.__truediv__(self.trace())

    def _paired(self, operation: Callable[[Any, Any], Any], other: Any) -> Iterable[Any]:
        other = self.of(other)
        if len(self.basis) != len(other.basis) or self.parts[1] != other.parts[1]:
            stop("a proof follows only operators on one basis")
        return map(operation, self.parts[0], other.parts[0])

    def __add__(self, other: Any) -> "UnknownOperator":
        return UnknownOperator(tuple(self._paired(add, other)), self.parts[1])

    def __radd__(self, other: Any) -> "UnknownOperator":
        return self if type(other) is int and other == 0 else self.__add__(other)

    def __mul__(self, factor: Any) -> "UnknownOperator":
        if term(factor) is None or type(term(factor)) is float or factor < 0:
            stop("a multiple of a positive operator needs a factor ≥ 0")
        return UnknownOperator(tuple(factor * x for x in self.parts[0]), self.parts[1])

    __rmul__ = __mul__

    def __truediv__(self, divisor: Any) -> "UnknownOperator":
        return self.__mul__(Number(1) / divisor)

    def __ge__(self, other: Any) -> bool:
        return is_positive(self._paired(sub, other))

    def __le__(self, other: Any) -> bool:
        return self.of(other) >= self

    def __eq__(self, other: object) -> bool:
        return all(self._paired(eq, other))

    isclose = __eq__

    def __hash__(self) -> int:
        stop("a look-up needs the value of an operator")

    def __repr__(self) -> str:
        stop("a text needs the value of an operator")

    __iter__ = None

    def __getattr__(self, name: str) -> Any:
        stop(f"`{name}` of an operator is not modelled")


def _rows(triangle: Sequence[Any]) -> list[list[Any]]:
    span = range(isqrt(2 * len(triangle)))
    upper = dict(zip(combinations_with_replacement(span, 2), triangle, strict=True))
    return [[upper[min(i, j), max(i, j)] for j in span] for i in span]


def is_positive(triangle: Iterable[Number]) -> bool:
    return holds(terms.semidefinite(*(term(x) for row in _rows(list(triangle)) for x in row)))
