"""Enriched categories (Definition 5.2), and preorders as those over the truth values.

A V-category gives each two objects a value C(a, b) of the base V, with

    1 ≤ C(a, a)        C(a, b) ⊗ C(b, c) ≤ C(a, c)
"""

import reprlib
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import singledispatch
from typing import Any, cast

from .. import drawing, scalars
from ..errors import InvalidInput, NoLimit, UnknownObject
from ..escape import plain
from ..prover import symbolic
from .accelerators.agreement import agreements
from .accelerators.homs import inherited
from .bases import MonoidalPreorder, Quantale, membership, require_base
from .changes import AboveBottom, AtLeastUnit, BaseChange
from .checking.reports import show
from .constructions import Changed, Opposite, Product, Restriction
from .graphs import Graph
from .laws import Law, require_members, title
from .limits import cones, representing
from .quantales import TRUTH, UNIT_INTERVAL
from .relations import Decided, Generated
from .structures.listing import as_key, listed
from .structures.variables import A, B, V, W


class EnrichedCategory(Graph[A, V]):
    """A value C(a, b) of the base for each pair, with 1 ≤ C(a,a) and C(a,b) ⊗ C(b,c) ≤ C(a,c).

    Define ``hom``. Define ``objects`` too, and ``check`` can prove the laws.

    >>> from fractions import Fraction
    >>> from enrichcat.theory import check
    >>> class Divides(EnrichedCategory):
    ...     def hom(self, a, b):
    ...         return Fraction(a, b) if b % a == 0 else 0
    >>> print(check(Divides().restrict(range(1, 30))).verdict)
    proved
    """

    base: MonoidalPreorder[V] = UNIT_INTERVAL

    @symbolic
    def laws(self) -> Sequence[Law]:
        """Each hom lies in the base, 1 ≤ C(a, a), and C(a, b) ⊗ C(b, c) ≤ C(a, c)."""
        V, C = self.base, self.hom
        require_base(V)
        return (
            membership("homs lie in the base", V, lambda a, b: (C(a, b), V.unit), of=self),
            Law("identity", lambda a: (V.unit, C(a, a)), V.leq, of=self),
            Law(
                "composition",
                lambda a, b, c: (V.tensor(C(a, b), C(b, c)), C(a, c)),
                V.leq,
                premise=lambda a, b, c: self._linked_(a, b) and self._linked_(b, c),
                of=self,
            ),
            *agreements(self, EnrichedCategory),
        )

    # Other ways to ask for homs. A proof uses an override only if it is marked as a shortcut.

    def homs(self, pairs: Iterable[tuple[A, A]]) -> list[V]:
        """The hom of each pair."""
        return inherited(self, "homs").homs(pairs)

    def hom_at_least(self, a: A, b: A, value: V) -> bool:
        """Is value ≤ C(a, b)?"""
        return inherited(self, "hom_at_least").hom_at_least(a, b, value)

    def homs_from(self, a: A) -> dict[A, V]:
        """{b: C(a, b)}, without the bottom homs."""
        return inherited(self, "homs_from").homs_from(a)

    def homs_to(self, b: A) -> dict[A, V]:
        """{a: C(a, b)}, without the bottom homs."""
        return inherited(self, "homs_to").homs_to(b)

    # Constructions. All are lazy, and over the truth values each is a Preorder.

    def identity(self) -> Any:
        """The functor that leaves every object as it is."""
        return identity_of(self)

    def op(self) -> "EnrichedCategory[A, V]":
        """The same objects, with every hom reversed."""
        if isinstance(self, Opposite):
            return cast(EnrichedCategory[A, V], self.category)
        return _over_base(OppositeCategory, OppositePreorder, self)

    def restrict(self, objects: Iterable[A]) -> "EnrichedCategory[A, V]":
        """Just these objects, with the homs between them. They may be a set of sympy's."""
        return _over_base(RestrictedCategory, RestrictedPreorder, self, objects)

    def __mul__(self, other: "EnrichedCategory[B, V]") -> "EnrichedCategory[tuple[A, B], V]":
        """The tensor product: pairs, with the hom C(a, b) ⊗ D(x, y) from (a, x) to (b, y)."""
        if not isinstance(other, EnrichedCategory):
            return NotImplemented
        return _over_base(ProductCategory, ProductPreorder, self, other)

    def change_base(self, change: BaseChange[V, W]) -> "EnrichedCategory[A, W]":
        """The same objects, with the change applied to every hom."""
        return _over_base(ChangedCategory, ChangedPreorder, self, change)

    def underlying(self) -> "Preorder[A]":
        """The preorder in which a ≤ b when 1 ≤ C(a, b)."""
        return ChangedPreorder(self, AtLeastUnit(self.base))

    def support(self) -> "Preorder[A]":
        """a ≤ b when C(a, b) is not bottom. This is transitive if ⊗ has no zero divisors."""
        return ChangedPreorder(self, AboveBottom(self.base))

    # Limits, in a category that lists its objects

    def limit(self, weights: Mapping[A, V] | Iterable[A]) -> A:
        """An x with C(c, x) = ⋀ [w(d), C(c, d)] for every c, or else ``NoLimit``.

        The weights are {d: w(d)}. A list of objects has the unit for each: in a preorder, the
        limit is then their meet.

        >>> divisors = Preorder.from_function(lambda a, b: b % a == 0, [1, 2, 3, 4, 6, 12])
        >>> divisors.limit([4, 6]), divisors.colimit([4, 6])
        (2, 12)
        """
        return _limit(self, weights, f"{title(self)} has no limit")

    def colimit(self, weights: Mapping[A, V] | Iterable[A]) -> A:
        """An x with C(x, c) = ⋀ [w(d), C(d, c)] for every c, or else ``NoLimit``."""
        return _limit(self.op(), weights, f"{title(self)} has no colimit")

    def to_latex(self) -> str:
        """The table of homs, with C(a, b) in the row of a, as LaTeX for math mode."""
        objects = self.listed_objects()
        rows = (self.homs((a, b) for b in objects) for a in objects)
        return drawing.latex_table(objects, objects, rows)

    def _repr_svg_(self) -> str | None:
        return drawing.inline_svg(self)


class Preorder(EnrichedCategory[A, bool]):
    """A reflexive and transitive relation. Define ``leq``.

    >>> class Divisibility(Preorder):
    ...     def leq(self, a, b):
    ...         return b % a == 0
    >>> Divisibility().op().leq(6, 3)
    True
    """

    base: MonoidalPreorder[bool] = TRUTH

    @abstractmethod
    @symbolic
    def leq(self, a: A, b: A) -> bool:
        """Is a ≤ b?"""

    @symbolic
    def hom(self, a: A, b: A) -> bool:
        return bool(self.leq(a, b))

    @staticmethod
    def from_function(
        leq: Callable[[B, B], object], objects: Iterable[B] | None = None
    ) -> "Preorder[B]":
        """a ≤ b when ``leq(a, b)``. ``check`` says whether that is a preorder."""
        return DecidedPreorder(leq, objects)

    @staticmethod
    def from_pairs(
        pairs: Iterable[tuple[B, B]], objects: Iterable[B] | None = None
    ) -> "Preorder[B]":
        """The least preorder with a ≤ b for each pair (a, b).

        The objects are those in the pairs, sorted, unless ``objects`` lists them.

        >>> Preorder.from_pairs([("ice", "water"), ("water", "steam")]).leq("ice", "steam")
        True
        """
        return GeneratedPreorder(pairs, objects)


class PreorderOfHoms(Preorder[A]):
    """The preorder of a class that defines ``hom`` instead."""

    @symbolic
    def leq(self, a: A, b: A) -> bool:
        return bool(self.hom(a, b))


# fmt: off
class OppositeCategory(Opposite, EnrichedCategory): ...
class RestrictedCategory(Restriction, EnrichedCategory): ...
class ChangedCategory(Changed, EnrichedCategory): ...
class ProductCategory(Product, EnrichedCategory): ...
class OppositePreorder(Opposite, PreorderOfHoms): ...
class RestrictedPreorder(Restriction, PreorderOfHoms): ...
class ChangedPreorder(Changed, PreorderOfHoms): ...
class ProductPreorder(Product, PreorderOfHoms): ...
class DecidedPreorder(Decided, PreorderOfHoms): ...
class GeneratedPreorder(Generated, PreorderOfHoms): ...
# fmt: on


def _over_base(category: type, preorder: type, *parts: object) -> EnrichedCategory:
    """A construction as a category, or as a preorder if it is over the truth values."""
    made: EnrichedCategory = category(*parts)
    return preorder(*parts) if made.base == TRUTH else made


def _limit(C: EnrichedCategory[A, V], given: Mapping[A, V] | Iterable[A], lack: str) -> A:
    with scalars.only(C.domain):
        weights = weights_of(C, given)
        if found := representing(C, cones(C, quantale(C), weights)):
            return found[0]
    some = [f"{show(d)}: {show(w)}" for d, w in list(weights.items())[:6]]
    more = ", …" * (len(weights) > len(some))
    raise NoLimit(plain(f"{lack} with the weights {{{', '.join(some)}{more}}}"))


@singledispatch
def identity_of(category: object) -> Any:
    """Functors are defined on top of categories, and register their identity here."""
    raise InvalidInput(f"only a category has an identity, not {type(category).__name__}")


def require_category(thing: object, role: str) -> None:
    if not isinstance(thing, EnrichedCategory):
        shown = f"the class {thing.__name__}" if isinstance(thing, type) else type(thing).__name__
        raise InvalidInput(f"{role} must be a category, not {shown}")
    require_members(thing)
    require_base(thing.base)


def quantale(category: EnrichedCategory[A, V]) -> Quantale[V]:
    """The category's base, which must have joins."""
    require_category(category, "this argument")
    require_base(category.base, Quantale)
    return cast(Quantale[V], category.base)


@symbolic
def member(category: EnrichedCategory[A, V], a: Any) -> A:
    """An object as the category lists it. Anything else is an error."""
    if (found := as_key(category.canonical(a))) not in category:
        raise UnknownObject(f"{reprlib.repr(found)} is not an object of {title(category)}")
    return found


def weights_of(category: EnrichedCategory[A, V], given: Mapping[A, V] | Iterable[A]) -> dict[A, V]:
    """{a: weight}, where objects that come in a list have the unit."""
    base, weights = quantale(category), dict[A, V]()
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise InvalidInput(
            f"this needs a list of objects or {{object: value}}, not {reprlib.repr(given)}"
        )
    items = given.items() if isinstance(given, Mapping) else ((a, base.unit) for a in listed(given))
    for written, value in items:
        a, weight = member(category, written), base.require(value)
        weights[a] = base.join([weights[a], weight]) if a in weights else weight
    return weights
