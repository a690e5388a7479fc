"""Bases of enrichment: monoidal preorders (Definition 5.1), and quantales.

A base (V, ≤, ⊗, 1) is a preorder with a monotone, associative product and its unit. The product
commutes, unless the base says otherwise. A quantale also has all joins, over which ⊗ distributes.
"""

import reprlib
from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property, singledispatch
from inspect import ismethod
from itertools import combinations, islice
from random import Random
from typing import Any, ClassVar, Generic, Self, cast

import numpy as np

from .. import scalars
from ..errors import InvalidInput, TooLarge, Undecided, surely
from ..prover import by_value, modelled, symbolic
from ..scalars.arrays import Array
from ..scalars.kinds import OPEN_SCOPE
from .backends.bases import BaseAxiom, Fault, TablesBackend, first_fault
from .backends.protocol import is_lawful, redefines
from .laws import Law, same
from .matrices.tables import MAX_VALUES, Tables, is_listed, is_stray, looked_up, tables_for
from .monoidal.bases import MonoidalCategory
from .objects import Roster, V, listing
from .sets import Region, infinite
from .structures import Checkable, title

TRIED = 30  # values on which a base's claim to commute is tried, where they cannot all be
ROUNDING = 1e-12  # by which a ⊗ b and b ⊗ a may differ as floats, where their terms cancel


@symbolic
class MonoidalPreorder(Checkable, Generic[V]):
    """A base. Give it ``unit``, ``leq`` and ``tensor``; its values may be of any type.

    Set ``commutative = False`` if a ⊗ b may differ from b ⊗ a. A base must not change once used.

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
    commutative: bool = True
    _backend_: ClassVar[Any] = TablesBackend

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
        if is_listed(self, value):
            return True
        if (values := listing(self.values)) is None:
            return (whole := _infinite(self.values)) is None or value in whole
        if scalars.is_symbolic(value) and value not in values:  # it may equal one of them
            return any(same(value, each) for each in values if not scalars.is_symbolic(each))
        return value in (Roster(values) if isinstance(value, np.ndarray) else values)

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

    def op(self) -> Self:
        """The reversed base, whose product is b ⊗ a. A base that commutes is its own.

        >>> from enrichcat.theory import COST, Relations
        >>> Relations("ab").op(), COST.op()
        (<Relations(['a', 'b']).op()>, <COST>)
        """
        return cast(Self, _reversed(self))

    @cached_property
    def _reversed_(self) -> "MonoidalPreorder[V]":
        if not self.commutative:
            return ReversedQuantale(self) if isinstance(self, Quantale) else Reversed(self)
        if not is_lawful(self):
            _require_pairs_commute(self, _some_values(self))
        return self

    @cached_property
    def _only_claims_to_commute_(self) -> bool:
        return self.op() is self and not is_lawful(self) and self._tables_ is None

    @cached_property
    def _tables_(self) -> Tables | None:
        return tables_for(self)

    @cached_property
    def _fault_(self) -> Fault | None:
        with suppress(Exception), scalars.aside(), scalars.only(self.domain):
            return first_fault(self)
        return None  # the same error will meet whoever needs that value

    def _forget_(self) -> None:
        for name in ("_tables_", "_fault_", "_reversed_", "_only_claims_to_commute_"):
            vars(self).pop(name, None)

    def __setattr__(self, name: str, value: object) -> None:
        """It is compiled afresh, unless its own methods are keeping notes during a computation."""
        super().__setattr__(name, value)
        if OPEN_SCOPE.get() is None:
            self._forget_()

    def objects(self) -> Iterable[V] | None:
        values = listing(self.values)
        return self.values() if values is None else values

    def _linked_(self, a: V, b: V) -> bool:
        return self.leq(a, b)

    def laws(self) -> Sequence[Law]:
        require_base(self)
        leq, times, equivalent, one = self.leq, self.tensor, self.equivalent, self.unit
        laws = [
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
            Law(
                "associativity",
                lambda a, b, c: (times(times(a, b), c), times(a, times(b, c))),
                equivalent,
            ),
        ]
        if self.commutative:
            laws += [Law("commutativity", lambda a, b: (times(a, b), times(b, a)), equivalent)]
        else:
            laws += [
                Law(
                    "monotonicity on the right",
                    lambda a, b, c: (times(c, a), times(c, b)),
                    leq,
                    given=lambda a, b, c: leq(a, b),
                ),
                Law("unit on the right", lambda a: (times(a, one), a), equivalent),
            ]
        return [law.as_axiom(BaseAxiom.TABULATED, self) for law in laws]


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
    One that does not commute has a second implication, ``under``.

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
        least = looked_up(self, "joins", values) or self._least(self._above(values))
        if not least:
            raise InvalidInput(f"{title(self)} is no quantale: {reprlib.repr(values)} has no join")
        return least[0]

    def meet(self, values: Iterable[V]) -> V:
        """The greatest value below all of these."""
        values = list(values)
        if found := looked_up(self, "meets", values):
            return cast(V, found[0])
        return self.join([x for x in self._all("meet") if all(self.leq(x, v) for v in values)])

    def implies(self, a: V, b: V) -> V:
        """[a, b]: the greatest x with x ⊗ a ≤ b."""
        if found := looked_up(self, "implies", [a, b]):
            return cast(V, found[0])
        return self.join([x for x in self._all("implies") if self.leq(self.tensor(x, a), b)])

    def under(self, a: V, b: V) -> V:
        """The greatest x with a ⊗ x ≤ b. Where ⊗ commutes, this is [a, b].

        >>> from enrichcat.theory import Relations
        >>> sorted(Relations([0, 1]).under({(0, 0), (0, 1)}, {(0, 1)}))
        [(0, 1), (1, 1)]
        """
        if self.commutative:
            require_commuting(self, [a, b, x := self.implies(a, b)])
            return x
        if found := looked_up(self, "under", [a, b]):
            return cast(V, found[0])
        return self.join([x for x in self._all("under") if self.leq(self.tensor(a, x), b)])

    def category(self) -> Any:
        """The base as a category over itself: the hom from a to b is ``under(a, b)``.

        >>> from enrichcat.theory import COST
        >>> print(COST.category().hom(2, 5), COST.category().limit({7: 3}))
        3 4
        """
        return category_of(self)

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
            return not is_stray(self, value) and self.leq(value, self.bottom)
        return False

    def matmul(self, left: Any, right: Any) -> Array:
        """The product of two matrices: (M ∗ N)(a, c) = ⋁ M(a, b) ⊗ N(b, c), over b.

        >>> from enrichcat.theory import COST
        >>> COST.matmul([[1.0, 5.0]], [[7.0], [2.0]])
        array([[7.]])
        """
        with scalars.scope(self.domain):
            return matmul_over(self, left, right)

    def _defines_(self, method: str) -> bool:
        return _is_own(self, method)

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

        laws = [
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
            Law("meets commute", lambda a, b: (meet(a, b), meet(b, a)), leq),
            Law("a meet is a lower bound", lambda a, b: (meet(a, b), a), leq),
            Law(
                "a meet is greatest",
                lambda a, b, c: (a, meet(b, c)),
                leq,
                given=lambda a, b, c: leq(a, b) and leq(a, c),
            ),
            Law("a meet of one", lambda a: (meet(a), a), self.equivalent),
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
            *self._on_the_other_side(),
        ]
        joins = Law(
            "a join of three", lambda a, b, c: (join(a, b, c), join(a, join(b, c))), self.equivalent
        )
        meets = Law(
            "a meet of three", lambda a, b, c: (meet(a, b, c), meet(a, meet(b, c))), self.equivalent
        )
        return (
            *super().laws(),
            *(law.as_axiom(BaseAxiom.TABULATED, self) for law in laws),
            joins.as_axiom(BaseAxiom.JOIN_OF_THREE, self),
            meets.as_axiom(BaseAxiom.MEET_OF_THREE, self),
        )

    def _on_the_other_side(self) -> Sequence[Law]:
        """The laws that commutativity would give. A derived `under` obeys its own by the rest."""
        leq, times, under, join = self.leq, self.tensor, self.under, self.join
        products = [
            Law("bottom absorbs on the left", lambda a: (times(self.bottom, a), self.bottom), leq),
            Law(
                "distributivity on the left",
                lambda a, b, c: (times(join([a, b]), c), join([times(a, c), times(b, c)])),
                self.equivalent,
            ),
        ]
        implications = [
            membership("under lies in the base", self, lambda a, b: (under(a, b), self.unit)),
            Law("modus ponens for under", lambda a, b: (times(a, under(a, b)), b), leq),
            Law(
                "under is greatest",
                lambda a, b, c: (b, under(a, c)),
                leq,
                given=lambda a, b, c: leq(times(a, b), c),
            ),
        ]
        return [
            *([] if self.commutative else products),
            *(implications if self._defines_("under") else []),
        ]


class _ReversedBackend(TablesBackend):
    def is_lawful(self) -> bool:
        return is_lawful(self.structure.base)


@symbolic
class Reversed(MonoidalPreorder[V]):
    """The same values in the same order, with the product b ⊗ a."""

    _fixed_ = ("base",)
    _backend_ = _ReversedBackend
    commutative = False

    def __init__(self, base: Any) -> None:
        self.base, self.unit, self.domain = base, base.unit, base.domain

    def tensor(self, a: V, b: V) -> Any:
        return self.base.tensor(b, a)

    def leq(self, a: V, b: V) -> Any:
        return self.base.leq(a, b)

    def values(self) -> Any:
        return self.base.values()

    def contains(self, value: object) -> Any:
        return self.base.contains(value)

    def canonical(self, value: V) -> Any:
        return self.base.canonical(value)

    def is_bottom(self, value: V) -> Any:
        return self.base.is_bottom(value)

    def op(self) -> Any:
        return self.base

    def _title_(self) -> str:
        return f"{title(self.base)}.op()"


@symbolic
class ReversedQuantale(Reversed[V], Quantale[V]):
    """Its two implications change places."""

    def join(self, values: Iterable[V]) -> Any:
        return self.base.join(values)

    def meet(self, values: Iterable[V]) -> Any:
        return self.base.meet(values)

    def implies(self, a: V, b: V) -> Any:
        return self.base.under(a, b)

    def under(self, a: V, b: V) -> Any:
        return self.base.implies(a, b)


# Categories and matrices are defined on top of bases, and register these two here.


@singledispatch
def category_of(base: object) -> Any:
    raise InvalidInput(f"only a quantale is enriched in itself, not {type(base).__name__}")


@singledispatch
def matmul_over(base: object, left: Any, right: Any) -> Array:
    raise InvalidInput(f"only a quantale multiplies matrices, not {type(base).__name__}")


# What a base keeps, for code that a proof translates


@by_value
def _reversed(base: MonoidalPreorder) -> MonoidalPreorder:
    return base._reversed_


@by_value
def _is_own(base: Quantale, method: str) -> bool:
    return redefines(base, Quantale, [method])


# Guards


@by_value
@modelled(lambda base, value: value)
def admitted(base: MonoidalPreorder[V], value: V) -> V:
    """The value, unless the base surely lacks it. One case of the symbols does not show that."""
    with suppress(Undecided):
        if isinstance(base, MonoidalPreorder) and not scalars.current_path():
            base.require(value)
    return value


@by_value
@modelled(lambda *_: None)
def require_commuting(base: MonoidalPreorder, values: Iterable[Any]) -> None:
    """Hold a base to its claim to commute: on its own values, and on these if it lists none."""
    if base._only_claims_to_commute_:
        inside = (value for value in values if surely(base.contains, value))
        _require_pairs_commute(base, list(islice(inside, TRIED)))


def require_all(base: MonoidalPreorder, values: Iterable[Any]) -> None:
    for value in {id(value): value for value in values}.values():
        admitted(base, value)


def _some_values(base: MonoidalPreorder) -> Sequence[Any]:
    """All of them if they are few, and else a seeded sample."""
    random = Random(0)
    with suppress(TooLarge):
        if (values := listing(base.values)) is not None:
            return values if len(values) <= MAX_VALUES else random.choices(values, k=TRIED)
    whole = _infinite(base.values)
    return [whole.draw(random) for _ in range(TRIED)] if whole else []


def _require_pairs_commute(base: MonoidalPreorder, values: Sequence[Any]) -> None:
    for a, b in combinations(values, 2):
        with suppress(Undecided, ArithmeticError), scalars.aside():
            ab, ba = base.tensor(a, b), base.tensor(b, a)
            is_near = isinstance(ab, float) and abs(ab - ba) < ROUNDING
            if not (is_near or same(ab, ba) or base.equivalent(ab, ba)):
                raise InvalidInput(
                    f"{title(base)} claims to commute, but a ⊗ b is not b ⊗ a for "
                    f"{reprlib.repr(a)} and {reprlib.repr(b)}: set commutative = False in its class"
                )


def require_base(base: object, kind: type = MonoidalPreorder) -> None:
    if isinstance(base, type) and issubclass(base, MonoidalPreorder):
        raise InvalidInput(f"{base.__name__} is a class: the base must be an instance of it")
    if isinstance(base, MonoidalCategory):
        raise InvalidInput(
            f"this needs a quantale or a preorder as the base, to compare and join homs, but "
            f"{title(base)} has arrows in place of an order: use VCategory, VFunctor and "
            "VTransformation, or take a category's support()"
        )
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
