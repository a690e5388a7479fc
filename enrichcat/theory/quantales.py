"""The bases that come with the package. Each is a quantale."""

import math
import reprlib
import sys
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from fractions import Fraction
from functools import cache, cached_property
from typing import Any

from .. import scalars
from ..prover import modelled, symbolic
from ..scalars import Scalar, scalar
from ..scalars.arithmetic import levelled
from ..scalars.arrays import Array
from ..scalars.compare import branches, greatest, is_float, least, leq
from .backends.bases import TablesBackend
from .bases import Quantale
from .laws import Law, despite_rounding
from .matrices.arithmetic import (
    MINIMUM,
    PRODUCT,
    SHORTFALL,
    SIGNED_SUM,
    SUM,
    Arithmetic,
    Screen,
    bit_screen,
)
from .objects import Computed, V, alike, as_key, listed

ZERO, ONE = Fraction(0), Fraction(1)


class _Lawful(TablesBackend):
    """The built-in bases are quantales by a theorem, on which a proof may lean."""

    definitions = (
        *("unit", "leq", "tensor", "_times", "equivalent", "contains", "canonical", "values"),
        *("bottom", "top", "is_bottom", "join", "meet", "implies", "under", "commutative"),
    )
    doubts_lists = False

    def is_lawful(self) -> bool:
        return True


def _computing(arithmetic: Arithmetic) -> type[TablesBackend]:
    return type("NumbersBackend", (_Lawful,), {"arithmetic": arithmetic})


class _SetsBackend(_Lawful):
    def screen(self, values: Array) -> Screen:
        V, bit = self.structure, {item: 1 << i for i, item in enumerate(self.structure.items)}
        return bit_screen(
            [sum(bit[x] for x in v) if V.contains(v) else None for v in values.tolist()]
        )


@symbolic
def _like(constant: Scalar, *operands: Scalar) -> Scalar:
    """Floats in give floats out."""
    return constant if scalars.is_exact(operands) else float(constant)


@cache
def _between(low: Scalar, high: Scalar) -> Iterable[Scalar]:
    """The closed interval, as a set of sympy's."""
    import sympy

    ends = [sympy.FiniteSet(x) for x in (low, high) if math.isinf(x)]  # an interval leaves them out
    closed: Iterable[Scalar] = sympy.Union(sympy.Interval(low, high), *ends)
    return closed


@modelled(lambda a, b: False)
def _are_fractions(a: Scalar, b: Scalar) -> bool:
    return type(a) is type(b) is Fraction


class _Standard(Quantale[V]):
    def _title_(self) -> str:
        return _NAMES.get(type(self)) or super()._title_()


@symbolic
class _Numbers(_Standard[Scalar]):
    _JOIN = "Max"  # what sympy calls a join that symbols leave open

    @abstractmethod
    def _times(self, a: Scalar, b: Scalar) -> Scalar: ...

    def tensor(self, a: Scalar, b: Scalar) -> Scalar:
        """a ⊗ b. An open join stays outermost, where it can be compared."""
        if _are_fractions(a, b):
            return self._times(a, b)
        for one, other in ((a, b), (b, a)):
            if parts := branches(one, self._JOIN):
                return self.join(self.tensor(part, other) for part in parts)
        return self._times(*levelled(scalar(a), scalar(b)))

    def canonical(self, value: Any) -> Any:
        return scalar(value) if scalars.is_number(value) else value

    def laws(self) -> Sequence[Law]:
        return [despite_rounding(law) for law in super().laws()]


@symbolic
class _Interval(_Numbers):
    """The numbers from 0 to 1, in their usual order."""

    bottom, unit, top = ZERO, ONE, ONE

    def values(self) -> Iterable[Scalar]:
        return _between(0, 1)

    def leq(self, a: Scalar, b: Scalar) -> bool:
        return leq(a, b)

    def contains(self, value: object) -> bool:
        return scalars.is_real(value) and leq(0, value) and leq(value, 1)

    def is_bottom(self, value: object) -> bool:
        return alike(value, 0)

    def join(self, values: Iterable[Scalar]) -> Scalar:
        return greatest(values, ZERO)

    def meet(self, values: Iterable[Scalar]) -> Scalar:
        return least(values, ONE)


@symbolic
class UnitInterval(_Interval):
    """Probabilities: ([0, 1], ≤, ×, 1), with [a, b] = min(1, b/a).

    >>> UNIT_INTERVAL.implies(Fraction(1, 2), Fraction(1, 3))
    Fraction(2, 3)
    """

    _backend_ = _computing(PRODUCT)

    def _times(self, a: Scalar, b: Scalar) -> Scalar:
        product = scalar(a * b)
        # A float that has begun to underflow has too few digits for a relative tolerance.
        return 0.0 if is_float(product) and abs(product) < sys.float_info.min else product

    def implies(self, a: Scalar, b: Scalar) -> Scalar:
        one = _like(ONE, a, b)
        return one if scalars.is_zero(a) else least([one, scalars.divide(b, a)])


@symbolic
class Godel(_Interval):
    """Bottlenecks: ([0, 1], ≤, min, 1), with [a, b] = 1 if a ≤ b, and b otherwise.

    >>> GODEL.tensor(Fraction(1, 2), Fraction(1, 3))
    Fraction(1, 3)
    """

    _backend_ = _computing(MINIMUM)

    def _times(self, a: Scalar, b: Scalar) -> Scalar:
        return least([a, b])

    def implies(self, a: Scalar, b: Scalar) -> Scalar:
        return _like(ONE, a, b) if self.leq(a, b) else scalar(b)


@symbolic
class Lukasiewicz(_Interval):
    """Shortfalls that add up: a ⊗ b = max(0, a + b − 1), with [a, b] = min(1, 1 − a + b).

    >>> LUKASIEWICZ.tensor(Fraction(3, 4), Fraction(1, 2))
    Fraction(1, 4)
    """

    _backend_ = _computing(SHORTFALL)

    def leq(self, a: Scalar, b: Scalar) -> bool:
        return leq(1 + a, 1 + b) if is_float(a) or is_float(b) else leq(a, b)  # floats round near 1

    def _times(self, a: Scalar, b: Scalar) -> Scalar:
        return greatest([_like(ZERO, a, b), a + b - 1])

    def implies(self, a: Scalar, b: Scalar) -> Scalar:
        a, b = levelled(a, b)
        return least([_like(ONE, a, b), 1 - a + b])


@symbolic
class _Lengths(_Numbers):
    """Numbers up to ∞ that add. The lesser number is the greater value, so a join is a minimum."""

    bottom, unit, _JOIN = math.inf, ZERO, "Min"

    def leq(self, a: Scalar, b: Scalar) -> bool:
        """a ≥ b. Floats may come from differences, and are allowed the slack of those too."""
        return leq(b, a) or ((is_float(a) or is_float(b)) and _is_within_slack(b, a))

    def _times(self, a: Scalar, b: Scalar) -> Scalar:
        return math.inf if math.inf in (a, b) else scalar(a + b)

    def is_bottom(self, value: object) -> bool:
        return alike(value, math.inf)

    def join(self, values: Iterable[Scalar]) -> Scalar:
        return least(values, math.inf)

    def meet(self, values: Iterable[Scalar]) -> Scalar:
        return greatest(values, self.top)


@symbolic
class Cost(_Lengths):
    """Distances: ([0, ∞], ≥, +, 0). Cheaper is greater, so a join is a minimum.

    >>> COST.leq(5, 3), COST.join([5, 3]), COST.bottom
    (True, Fraction(3, 1), inf)
    """

    top = ZERO
    _backend_ = _computing(SUM)

    def values(self) -> Iterable[Scalar]:
        return _between(0, math.inf)

    def contains(self, value: object) -> bool:
        return scalars.is_real(value) and leq(0, value)

    def implies(self, a: Scalar, b: Scalar) -> Scalar:
        zero = _like(ZERO, a, b)
        if math.inf in (a, b):
            return zero if a == math.inf else math.inf
        if is_float(zero) and not any(map(scalars.is_symbolic, (a, b))):
            return _difference(*levelled(scalar(a), scalar(b)))
        return greatest([zero, scalar(b) - scalar(a)])


@symbolic
class ExtendedReals(_Lengths):
    """Gains and losses: ([−∞, ∞], ≥, +, 0), with ∞ + (−∞) = ∞, and [a, b] = b − a.

    >>> print(EXTENDED_REALS.implies(5, 3), EXTENDED_REALS.tensor(math.inf, -math.inf))
    -2 inf
    """

    top = -math.inf
    _backend_ = _computing(SIGNED_SUM)

    def values(self) -> Iterable[Scalar]:
        return _between(-math.inf, math.inf)

    def contains(self, value: object) -> bool:
        return scalars.is_real(value)

    def _times(self, a: Scalar, b: Scalar) -> Scalar:
        if math.inf in (a, b) or -math.inf in (a, b):
            return math.inf if math.inf in (a, b) else -math.inf
        if is_float(a) or is_float(b):
            _slack_of(a, b)
        return scalar(a + b)

    def implies(self, a: Scalar, b: Scalar) -> Scalar:
        return -math.inf if a == math.inf or b == -math.inf else self.tensor(-scalar(a), b)


def _slack_of(*terms: Scalar) -> float:
    """A difference is only as precise as its terms: 1000.001 − 1000 has lost six digits."""
    scalars.note(*terms)
    size = max(abs(float(x)) for x in terms if not scalars.is_symbolic(x))
    scalars.note(scalars.Slack(slack := scalars.trusted().tolerance * size))
    return slack


def _difference(a: Scalar, b: Scalar) -> float:
    """max(0, b − a)."""
    return float(b - a) if b - a > _slack_of(a, b) else 0.0


def _is_within_slack(less: Scalar, more: Scalar) -> bool:
    """A law adds two homs and compares them with a third, and each may be off by the slack."""
    return bool(scalars.slack()) and leq(less, more + 3 * scalars.slack())


@symbolic
class Truth(_Standard[bool]):
    """({False, True}, ⇒, and, True). Its categories are the preorders.

    >>> TRUTH.implies(True, False)
    False
    """

    bottom, unit, top = False, True, True
    _backend_ = _Lawful

    def leq(self, a: bool, b: bool) -> bool:
        return bool(b or not a)

    def tensor(self, a: bool, b: bool) -> bool:
        return bool(a and b)

    def values(self) -> Sequence[bool]:
        return (False, True)

    def canonical(self, value: bool) -> bool:
        return bool(value) if value in (False, True) else value

    def is_bottom(self, value: bool) -> bool:
        return alike(value, 0)

    def join(self, values: Iterable[bool]) -> bool:
        return any(values)

    def meet(self, values: Iterable[bool]) -> bool:
        return all(values)

    def implies(self, a: bool, b: bool) -> bool:
        return self.leq(a, b)


class _Subsets(_Standard[Set[Any]]):
    """The subsets of some `_elements`, by inclusion."""

    _fixed_ = ("items",)
    bottom: frozenset[Any] = frozenset()

    def __init__(self, items: Iterable[Any]) -> None:
        order = sorted(items, key=repr) if isinstance(items, set | frozenset) else listed(items)
        self.items = tuple(dict.fromkeys(map(as_key, order)))

    @cached_property
    def _elements(self) -> Sequence[Any]:
        return self.items

    @cached_property
    def _whole(self) -> frozenset[Any]:
        return frozenset(self._elements)

    @property
    def top(self) -> frozenset[Any]:
        """The set of all the elements."""
        return self._whole

    def leq(self, a: Set[Any], b: Set[Any]) -> bool:
        return frozenset(a) <= frozenset(b)

    def values(self) -> Sequence[frozenset[Any]]:
        return Computed(1 << len(self._elements), self._subset)

    def _subset(self, bits: int) -> frozenset[Any]:
        return frozenset(x for i, x in enumerate(self._elements) if bits >> i & 1)

    def contains(self, value: Any) -> bool:
        return isinstance(value, set | frozenset) and value <= self.top

    def canonical(self, value: Any) -> Any:
        return frozenset(value) if isinstance(value, set) else value

    def is_bottom(self, value: Any) -> bool:
        return isinstance(value, set | frozenset) and not value

    def join(self, values: Iterable[Set[Any]]) -> frozenset[Any]:
        return frozenset().union(*values)

    def meet(self, values: Iterable[Set[Any]]) -> frozenset[Any]:
        return self.top.intersection(*values)

    def _parts_(self) -> dict[str, Any]:
        return {**super()._parts_(), "items": self.top}  # their order is no part of the base

    def _title_(self) -> str:
        return f"{type(self).__name__}({reprlib.repr(list(self.items))})"


class PowerSet(_Subsets):
    """The subsets of some items: (𝒫(items), ⊆, ∩, items). A hom says who can get from a to b.

    Parameters
    ----------
    items
        What the subsets are made of. Each must be hashable.

    >>> sorted(PowerSet("abc").implies({"a", "b"}, {"b"}))
    ['b', 'c']
    """

    _backend_ = _SetsBackend

    @property
    def unit(self) -> frozenset[Any]:  # type: ignore[override]
        """All the items."""
        return self.top

    def tensor(self, a: Set[Any], b: Set[Any]) -> frozenset[Any]:
        return frozenset(a).intersection(b)

    def implies(self, a: Set[Any], b: Set[Any]) -> frozenset[Any]:
        return self.top.difference(a).union(b)


class Relations(_Subsets):
    """Sets of pairs of items, by inclusion: a ⊗ b has (i, k) if a has an (i, j) and b has (j, k).

    The unit is equality. This base does not commute.

    Parameters
    ----------
    items
        What the pairs are made of. Each must be hashable.

    >>> R = Relations("xyz")
    >>> R.tensor({("x", "y")}, {("y", "z")}), R.tensor({("y", "z")}, {("x", "y")})
    (frozenset({('x', 'z')}), frozenset())
    """

    _backend_ = _Lawful
    commutative = False

    @cached_property
    def _elements(self) -> Sequence[Any]:
        return [(i, j) for i in self.items for j in self.items]

    @property
    def unit(self) -> frozenset[Any]:  # type: ignore[override]
        """Each item, paired with itself."""
        return frozenset((i, i) for i in self.items)

    def tensor(self, a: Set[Any], b: Set[Any]) -> frozenset[Any]:
        onward = defaultdict(list)
        for j, k in b:
            onward[j].append(k)
        return frozenset([(i, k) for i, j in a for k in onward[j]])

    def implies(self, a: Set[Any], b: Set[Any]) -> frozenset[Any]:
        return self.top - self.tensor(self.top - b, {(k, j) for j, k in a})

    def under(self, a: Set[Any], b: Set[Any]) -> frozenset[Any]:
        return self.top - self.tensor({(j, i) for i, j in a}, self.top - b)


UNIT_INTERVAL, GODEL, LUKASIEWICZ = UnitInterval(), Godel(), Lukasiewicz()
COST, EXTENDED_REALS, TRUTH = Cost(), ExtendedReals(), Truth()
_NAMES = {
    UnitInterval: "UNIT_INTERVAL",
    Godel: "GODEL",
    Lukasiewicz: "LUKASIEWICZ",
    Cost: "COST",
    ExtendedReals: "EXTENDED_REALS",
    Truth: "TRUTH",
}
