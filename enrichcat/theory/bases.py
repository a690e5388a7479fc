"""Bases of enrichment: symmetric monoidal preorders (Definition 5.1), and quantales.

A base (V, ≤, ⊗, 1) is a preorder with a monotone, associative, commutative product and its unit.
A quantale also has all joins, over which ⊗ distributes.
"""

import reprlib
from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from inspect import ismethod
from typing import Any, Generic

from .. import scalars
from ..errors import InvalidInput, Undecided
from ..prover import symbolic
from ..scalars.arrays import Array
from .laws import Law
from .objects import V, factors, listing, object_array
from .sets import Region, infinite
from .structures import Checkable, title


@symbolic
class MonoidalPreorder(Checkable, Generic[V]):
    """A base. Give it ``unit``, ``leq`` and ``tensor``; its values may be of any type.

    >>> from enrichcat.theory import check
    >>> class Clearance(MonoidalPreorder):
    ...     unit = 2
    ...     def leq(self, a, b): return a <= b
    ...     def tensor(self, a, b): return min(a, b)
    ...     def values(self): return range(3)
    >>> print(check(Clearance()).verdict)
    proved
    """

    unit: V

    @abstractmethod
    def leq(self, a: V, b: V) -> bool:
        """Is a ≤ b?"""

    @abstractmethod
    def tensor(self, a: V, b: V) -> V:
        """a ⊗ b."""

    def values(self) -> Iterable[V] | None:
        """All the values: a collection, or a set of sympy's."""
        return None

    def contains(self, value: object) -> bool:
        """Is this one of the values?"""
        if (values := listing(self.values)) is None:
            return (whole := _infinite(self.values)) is None or value in whole
        return value in values

    def canonical(self, value: V) -> V:
        """A value in its usual form, where it has several. Anything else stays as it is."""
        return value

    def require(self, value: V) -> V:
        """The value in its usual form. It is an error if the base lacks it."""
        if not self.contains(value):
            raise InvalidInput(f"{reprlib.repr(value)} is not a value of {title(self)}")
        return self.canonical(value)

    def equivalent(self, a: V, b: V) -> bool:
        """Is a ≤ b ≤ a?"""
        return self.leq(a, b) and self.leq(b, a)

    def is_bottom(self, value: V) -> bool:
        """Does this hom say nothing at all? A proof relies on it only if the base is lawful."""
        values = listing(self.values)
        return values is not None and all(self.leq(value, other) for other in values)

    def objects(self) -> Iterable[V] | None:
        values = listing(self.values)
        return self.values() if values is None else values

    def _linked_(self, a: V, b: V) -> bool:
        return self.leq(a, b)

    def laws(self) -> Sequence[Law]:
        require_base(self)
        leq, times, equivalent, one = self.leq, self.tensor, self.equivalent, self.unit
        return (
            membership("the unit lies in the base", self, lambda: (one, one)),
            membership(
                "tensors lie in the base",
                self,
                lambda a, b: (times(self.require(a), self.require(b)), one),
            ),
            Law("reflexivity", lambda a: (a, a), leq),
            Law(
                "transitivity",
                lambda a, b, c: (a, c),
                leq,
                given=lambda a, b, c: leq(a, b) and leq(b, c),
            ),
            Law(
                "monotonicity",
                lambda a, b, c: (times(a, c), times(b, c)),
                leq,
                given=lambda a, b, c: leq(a, b),
            ),
            Law("unit", lambda a: (times(one, a), a), equivalent),
            Law("commutativity", lambda a, b: (times(a, b), times(b, a)), equivalent),
            Law(
                "associativity",
                lambda a, b, c: (times(times(a, b), c), times(a, times(b, c))),
                equivalent,
            ),
        )


def _infinite(values: Callable[[], Any]) -> Region | None:
    return infinite(values())


@symbolic
def membership(
    name: str, base: MonoidalPreorder, sides: Callable[..., tuple[Any, Any]], **options: Any
) -> Law:
    """The law that the left side is a value of the base. The right side is just its unit."""
    return Law(name, sides, lambda value, _: base.contains(value), prerequisite=True, **options)


@symbolic
class Quantale(MonoidalPreorder[V]):
    """A base with joins, meets and an implication: a ⊗ b ≤ c iff a ≤ [b, c].

    Define ``join``, ``meet`` and ``implies``, or have them derived from a finite ``values()``.

    >>> class Clearance(Quantale):
    ...     unit = 2
    ...     def leq(self, a, b): return a <= b
    ...     def tensor(self, a, b): return min(a, b)
    ...     def values(self): return range(3)
    >>> Clearance().join([0, 1]), Clearance().implies(2, 1)
    (1, 1)
    """

    def join(self, values: Iterable[V]) -> V:
        """The least value above all of these."""
        values = list(values)
        least = self._least(self._above(values))
        if not least:
            raise InvalidInput(f"{title(self)} is no quantale: {reprlib.repr(values)} has no join")
        return least[0]

    def meet(self, values: Iterable[V]) -> V:
        """The greatest value below all of these."""
        values = list(values)
        return self.join([x for x in self._all("meet") if all(self.leq(x, v) for v in values)])

    def implies(self, a: V, b: V) -> V:
        """[a, b]: the greatest x with x ⊗ a ≤ b."""
        return self.join([x for x in self._all("implies") if self.leq(self.tensor(x, a), b)])

    @cached_property
    def bottom(self) -> V:
        """The least value."""
        with scalars.only(self.domain):
            return self.join([])

    @cached_property
    def top(self) -> V:
        """The greatest value."""
        with scalars.only(self.domain):
            return self.meet([])

    def is_bottom(self, value: V) -> bool:
        with suppress(InvalidInput, Undecided):  # there may be no bottom, or symbols
            return self.leq(value, self.bottom)
        return False

    def matmul(self, left: Any, right: Any) -> Array:
        """The product of two matrices: (M ∗ N)(a, c) = ⋁ M(a, b) ⊗ N(b, c), over b.

        >>> from enrichcat.theory import COST
        >>> COST.matmul([[1.0, 5.0]], [[7.0], [2.0]])
        array([[7.]])
        """
        (M, N), (height, inner, width) = factors(left, right)
        rows = [M[a * inner : (a + 1) * inner] for a in range(height)]
        columns = [N[c::width] for c in range(width)]
        with scalars.scope(self.domain):
            joins = [self.join([*map(self.tensor, u, v)]) for u in rows for v in columns]
        return object_array(joins).reshape(height, width)

    def _all(self, method: str) -> Sequence[V]:
        if (values := listing(self.values)) is None:
            raise InvalidInput(f"{title(self)} must define {method}(), or list its values()")
        return values

    def _above(self, values: Sequence[V]) -> list[V]:
        return [x for x in self._all("join") if all(self.leq(v, x) for v in values)]

    def _least(self, values: Sequence[V]) -> list[V]:
        return [x for x in values if all(self.leq(x, v) for v in values)]

    def _existence(self) -> Sequence[Law]:
        """A derived join needs a least upper bound to find."""

        def bounds(*values: V) -> tuple[list[V], list[V]]:
            return (above := self._above(values)), self._least(above)

        def found(_: list[V], least: list[V]) -> bool:
            return bool(least)

        return (
            Law("a bottom exists", lambda: bounds(), found, prerequisite=True),
            Law("joins exist", lambda a, b: bounds(a, b), found, prerequisite=True),
        )

    def laws(self) -> Sequence[Law]:
        leq, times, implies = self.leq, self.tensor, self.implies

        def join(*values: V) -> V:
            return self.join(list(values))

        def meet(*values: V) -> V:
            return self.meet(list(values))

        return (
            *super().laws(),
            *(self._existence() if type(self).join is Quantale.join else ()),
            membership("bottom lies in the base", self, lambda: (self.bottom, self.unit)),
            membership("top lies in the base", self, lambda: (self.top, self.unit)),
            membership("joins lie in the base", self, lambda a, b: (join(a, b), self.unit)),
            membership("meets lie in the base", self, lambda a, b: (meet(a, b), self.unit)),
            membership(
                "implications lie in the base", self, lambda a, b: (implies(a, b), self.unit)
            ),
            Law("bottom is least", lambda a: (self.bottom, a), leq),
            Law("top is greatest", lambda a: (a, self.top), leq),
            Law("joins commute", lambda a, b: (join(a, b), join(b, a)), leq),
            Law("a join is an upper bound", lambda a, b: (a, join(a, b)), leq),
            Law(
                "a join is least",
                lambda a, b, c: (join(a, b), c),
                leq,
                given=lambda a, b, c: leq(a, c) and leq(b, c),
            ),
            Law("a join of one", lambda a: (join(a), a), self.equivalent),
            Law(
                "a join of three",
                lambda a, b, c: (join(a, b, c), join(a, join(b, c))),
                self.equivalent,
            ),
            Law("meets commute", lambda a, b: (meet(a, b), meet(b, a)), leq),
            Law("a meet is a lower bound", lambda a, b: (meet(a, b), a), leq),
            Law(
                "a meet is greatest",
                lambda a, b, c: (a, meet(b, c)),
                leq,
                given=lambda a, b, c: leq(a, b) and leq(a, c),
            ),
            Law("a meet of one", lambda a: (meet(a), a), self.equivalent),
            Law(
                "a meet of three",
                lambda a, b, c: (meet(a, b, c), meet(a, meet(b, c))),
                self.equivalent,
            ),
            Law("bottom absorbs", lambda a: (times(a, self.bottom), self.bottom), leq),
            Law(
                "distributivity",
                lambda a, b, c: (times(a, join(b, c)), join(times(a, b), times(a, c))),
                self.equivalent,
            ),
            Law("modus ponens", lambda a, b: (times(implies(a, b), a), b), leq),
            Law(
                "an implication is greatest",
                lambda a, b, c: (a, implies(b, c)),
                leq,
                given=lambda a, b, c: leq(times(a, b), c),
            ),
        )


def require_base(base: object, kind: type = MonoidalPreorder) -> None:
    if isinstance(base, type) and issubclass(base, MonoidalPreorder):
        raise InvalidInput(f"{base.__name__} is a class: the base must be an instance of it")
    if not (isinstance(base, MonoidalPreorder) and isinstance(base, kind)):
        needed = "a Quantale, which has joins" if kind is Quantale else "a MonoidalPreorder"
        raise InvalidInput(f"the base must be {needed}, not {reprlib.repr(base)}")
    if not hasattr(base, "unit") or ismethod(base.unit):
        raise InvalidInput(f"{title(base)} has no unit: set `unit` as an attribute or a property")


def require_same(one: MonoidalPreorder, other: MonoidalPreorder, what: str) -> None:
    if one != other:
        raise InvalidInput(
            f"{what} mixes the bases {title(one)} and {title(other)}: "
            "bring both to one base with change_base"
        )
