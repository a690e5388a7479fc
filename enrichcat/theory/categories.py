"""Enriched categories (Definition 5.2), and preorders as those over the truth values.

A V-category gives each two objects a value C(a, b) of the base V, with

    1 ≤ C(a, a)        C(a, b) ⊗ C(b, c) ≤ C(a, c)
"""

import reprlib
from abc import abstractmethod
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial, singledispatch
from itertools import islice
from typing import Any, ClassVar, Generic, cast

import numpy as np
from attrs import frozen

from .. import drawing, scalars
from ..errors import EnrichcatError, InvalidInput, NoLimit, UnknownObject
from ..escape import plain
from ..prover import by_value, symbolic
from .backends.categories import CategoryBackend, StoredBackend, agreements
from .backends.constructions import (
    ChangeBackend,
    OppositeBackend,
    ProductBackend,
    RestrictionBackend,
    SumBackend,
)
from .backends.protocol import backend_of, is_lawful
from .bases import (
    MonoidalPreorder,
    Quantale,
    admitted,
    category_of,
    membership,
    require_base,
    require_commuting,
    require_same,
)
from .changes import AboveBottom, AtLeastUnit, BaseChange
from .laws import Axiom, Law
from .limits import cones, representing
from .matrices.closure import closure
from .matrices.matrix import Matrix
from .objects import (
    MAX_LISTED,
    A,
    B,
    Computed,
    Roster,
    V,
    W,
    as_key,
    listed,
    listing,
    pair,
    roster_of,
)
from .quantales import TRUTH, UNIT_INTERVAL
from .reports import show
from .sets import Listed, infinite, is_described, region, tuples
from .structures import Checkable, require_members, title

CORNER = 12  # the objects between which the homs are tried, if a base only claims to commute

Tagged = tuple[int, Any]  # (0, a) for an object a of one category, and (1, b) for b of a second


class EnrichedCategory(Checkable, Generic[A, V]):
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
    _backend_: ClassVar[Any] = CategoryBackend

    @abstractmethod
    def hom(self, a: A, b: A) -> V:
        """C(a, b)."""

    def objects(self) -> Iterable[A] | None:
        """All the objects: a collection, a set of sympy's, or None where they are not known."""
        return None

    @symbolic
    def laws(self) -> Sequence[Law]:
        """Each hom lies in the base, 1 ≤ C(a, a), and C(a, b) ⊗ C(b, c) ≤ C(a, c)."""
        V, C = self.base, self.hom
        require_base(V)
        inside = membership("homs lie in the base", V, lambda a, b: (C(a, b), V.unit))
        identity = Law("identity", lambda a: (V.unit, C(a, a)), V.leq)
        composition = Law(
            "composition",
            lambda a, b, c: (V.tensor(C(a, b), C(b, c)), C(a, c)),
            V.leq,
            premise=lambda a, b, c: self._linked_(a, b) and self._linked_(b, c),
        )
        return (
            inside.as_axiom(Axiom.MEMBERSHIP, self),
            identity.as_axiom(Axiom.IDENTITY, self),
            composition.as_axiom(Axiom.COMPOSITION, self),
            *agreements(self, EnrichedCategory),
        )

    # Its objects

    def __init_subclass__(cls, **options: Any) -> None:
        """A class that has other objects than its base does not have its base's members."""
        if "objects" in vars(cls) and "__contains__" not in vars(cls):
            cls.__contains__ = EnrichedCategory.__contains__  # type: ignore[method-assign]
        super().__init_subclass__(**options)

    def listed_objects(self) -> Sequence[A]:
        """The objects, for work that needs them all."""
        if (objects := listing(self.objects)) is None:
            raise InvalidInput(
                f"{title(self)} does not list its objects: "
                "define objects() as a finite collection, or take some with restrict(objects)"
            )
        return objects

    @symbolic
    def canonical(self, a: Any) -> A:
        """An object as ``objects()`` lists it, where it may be written in several ways."""
        itself: A = a
        return itself

    @symbolic
    def __contains__(self, a: object) -> bool:
        return self.canonical(a) in _members(self.objects)

    @symbolic
    def _linked_(self, a: A, b: A) -> bool:
        return not self.base.is_bottom(self.hom(a, b))

    def __repr__(self) -> str:
        return f"<{title(self)} over {title(self.base)}>"

    # Other ways to ask for homs. A proof uses an override only if it is marked as a shortcut.

    def homs(self, pairs: Iterable[tuple[A, A]]) -> list[V]:
        """The hom of each pair."""
        return self._unless("homs").homs(pairs)

    def hom_at_least(self, a: A, b: A, value: V) -> bool:
        """Is value ≤ C(a, b)?"""
        return self._unless("hom_at_least").hom_at_least(a, b, value)

    def homs_from(self, a: A) -> dict[A, V]:
        """{b: C(a, b)}, without the bottom homs."""
        return self._unless("homs_from").homs_from(a)

    def homs_to(self, b: A) -> dict[A, V]:
        """{a: C(a, b)}, without the bottom homs."""
        return self._unless("homs_to").homs_to(b)

    def _unless(self, shortcut: str) -> CategoryBackend:
        """The backend on which a shortcut of this name falls back, if it calls `super`."""
        return cast(CategoryBackend, backend_of(self, [shortcut]))

    # Constructions. All are lazy, and over the truth values each is a Preorder.

    def identity(self) -> Any:
        """The functor that leaves every object as it is."""
        return identity_of(self)

    def op(self) -> "EnrichedCategory[A, V]":
        """The same objects, with every hom reversed. It is over the reversed base."""
        if isinstance(self, Opposite):
            return cast(EnrichedCategory[A, V], self.category)
        return _over_base(Opposite, OppositePreorder, self)

    def restrict(self, objects: Iterable[A]) -> "EnrichedCategory[A, V]":
        """Just these objects, with the homs between them. They may be a set of sympy's."""
        return _over_base(Restriction, RestrictedPreorder, self, objects)

    def __mul__(self, other: "EnrichedCategory[B, V]") -> "EnrichedCategory[tuple[A, B], V]":
        """The tensor product: pairs, with the hom C(a, b) ⊗ D(x, y) from (a, x) to (b, y).

        The base must commute.
        """
        if not isinstance(other, EnrichedCategory):
            return NotImplemented
        return _over_base(Product, ProductPreorder, self, other)

    def __add__(self, other: "EnrichedCategory[B, V]") -> "EnrichedCategory[Tagged, V]":
        """The coproduct: these objects as (0, a) and the other's as (1, b), with bottom between.

        >>> both = Preorder.from_pairs([("a", "b")]) + Preorder.from_pairs([], "a")
        >>> list(both.objects()), both.leq((0, "a"), (1, "a"))
        ([(0, 'a'), (0, 'b'), (1, 'a')], False)
        """
        if not isinstance(other, EnrichedCategory):
            return NotImplemented
        return _over_base(Sum, SumPreorder, self, other)

    def change_base(self, change: BaseChange[V, W]) -> "EnrichedCategory[A, W]":
        """The same objects, with the change applied to every hom."""
        return _over_base(Changed, ChangedPreorder, self, change)

    def underlying(self) -> "Preorder[A]":
        """The preorder in which a ≤ b when 1 ≤ C(a, b)."""
        return ChangedPreorder(self, AtLeastUnit(self.base))

    def support(self) -> "Preorder[A]":
        """a ≤ b when C(a, b) is not bottom. This is transitive if ⊗ has no zero divisors."""
        return ChangedPreorder(self, AboveBottom(self.base))

    # Limits: by a formula where there is one, and else by a search through the listed objects

    def limit(self, weights: Mapping[A, V] | Iterable[A]) -> A:
        """An x with C(c, x) = ⋀ [w(d), C(c, d)] for every c, or else ``NoLimit``.

        The weights are {d: w(d)}. A list of objects has the unit for each: in a preorder, the
        limit is then their meet.

        >>> divisors = Preorder.from_function(lambda a, b: b % a == 0, [1, 2, 3, 4, 6, 12])
        >>> divisors.limit([4, 6]), divisors.colimit([4, 6])
        (2, 12)
        """
        return _limit(self, quantale(self).implies, weights, f"{title(self)} has no limit")

    def colimit(self, weights: Mapping[A, V] | Iterable[A]) -> A:
        """An x with C(x, c) = ⋀ [w(d), C(d, c)] for every c, or else ``NoLimit``.

        Where the base does not commute, this implication is ``under``.
        """
        return _limit(self.op(), quantale(self).under, weights, f"{title(self)} has no colimit")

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


@symbolic
class DecidedPreorder(PreorderOfHoms[A]):
    """a ≤ b when a function says so."""

    _fixed_ = ("_function", "_objects")

    def __init__(self, leq: Callable[[A, A], object], objects: Iterable[A] | None) -> None:
        if not callable(leq):
            raise InvalidInput(f"leq must be a function of two objects, not {type(leq).__name__}")
        self._function, self._objects = leq, None if objects is None else roster_of(objects)

    def hom(self, a: A, b: A) -> bool:
        return bool(self._function(a, b))

    def objects(self) -> Sequence[A] | None:
        return self._objects

    def _title_(self) -> str:
        return "Preorder"


class GeneratedPreorder(PreorderOfHoms[A]):
    """a ≤ b when a path of the pairs leads from a to b."""

    _fixed_ = ("_homs", "_objects")
    _backend_ = StoredBackend

    def __init__(self, pairs: Iterable[tuple[A, A]], objects: Iterable[A] | None) -> None:
        if not isinstance(pairs, Iterable):
            raise InvalidInput(f"the pairs must come in a collection, not {reprlib.repr(pairs)}")
        edges = dict.fromkeys(map(_pair, pairs), True)
        graph = Matrix.of_edges(TRUTH, edges, None if objects is None else roster_of(objects))
        self._homs, self._objects = closure(TRUTH, graph), Roster(graph.objects)
        self._exact_ = scalars.is_exact(tuple(self._objects))

    def hom(self, a: A, b: A) -> bool:
        return bool(self._homs.hom(self._objects.position(a), self._objects.position(b)))

    def objects(self) -> Sequence[A]:
        return self._objects

    def _title_(self) -> str:
        return "Preorder"


def _pair(given: Any) -> tuple[Any, Any]:
    if not (isinstance(given, tuple | list) and len(given) == 2):
        raise InvalidInput(f"a preorder is made from pairs (a, b), not from {reprlib.repr(given)}")
    return as_key(given[0]), as_key(given[1])


# Constructions. Each is written once for every base, and asks for a hom when it is asked for one.


class Derived(EnrichedCategory[A, V]):
    """Made from a category, and by default on the same objects."""

    _fixed_ = ("category", "other", "change", "base", "domain", "_objects")

    def __init__(self, category: EnrichedCategory[A, Any]) -> None:
        require_members(category)
        self.category, self.domain = category, category.domain

    def objects(self) -> Iterable[A] | None:
        return self.category.objects()

    @symbolic
    def canonical(self, a: Any) -> A:
        return self.category.canonical(a)

    @symbolic
    def __contains__(self, a: object) -> bool:
        return a in self.category


class Opposite(Derived[A, V]):
    """Cᵒᵖ(a, b) = C(b, a)."""

    _backend_ = OppositeBackend
    category: EnrichedCategory[A, V]

    def __init__(self, category: EnrichedCategory[A, V]) -> None:
        super().__init__(category)
        self.base = reversed_base(category)

    @symbolic
    def hom(self, a: A, b: A) -> V:
        return self.category.hom(b, a)

    def _title_(self) -> str:
        return f"{title(self.category)}.op()"


class Restriction(Derived[A, V]):
    """C(a, b), on some of the objects alone."""

    _backend_ = RestrictionBackend
    category: EnrichedCategory[A, V]

    def __init__(self, category: EnrichedCategory[A, V], objects: Iterable[A]) -> None:
        super().__init__(category)
        self.base = category.base
        self._objects = objects if infinite(objects) else Roster(map(self._known, listed(objects)))

    @symbolic
    def hom(self, a: A, b: A) -> V:
        return self.category.hom(self.member(a), self.member(b))

    def objects(self) -> Iterable[A]:
        return self._objects

    @symbolic
    def member(self, a: A) -> A:
        """The object as it is listed here. Any other is an error."""
        if isinstance(self._objects, Roster):
            return cast(A, self._objects[self._objects.position(self.canonical(a))])
        if a not in region(self._objects):
            raise UnknownObject(f"{reprlib.repr(a)} is not an object of {title(self)}")
        return self._known(a)

    @symbolic
    def _known(self, a: A) -> A:
        if (a := self.canonical(a)) not in self.category:
            raise UnknownObject(f"{reprlib.repr(a)} is not an object of {title(self.category)}")
        return a

    @symbolic
    def __contains__(self, a: object) -> bool:
        return a in self.category and EnrichedCategory.__contains__(self, a)

    def _title_(self) -> str:
        some = self._objects
        said = f"{len(some):,} objects" if isinstance(some, Roster) else some
        return f"{title(self.category)}.restrict({said})"


class Changed(Derived[A, W], Generic[A, V, W]):
    """f(C(a, b)), for a change of base f."""

    _backend_ = ChangeBackend

    def __init__(self, category: EnrichedCategory[A, V], change: BaseChange[V, W]) -> None:
        if not isinstance(change, BaseChange):
            raise InvalidInput("change_base needs a BaseChange(source, target, function)")
        if change.source != category.base:
            raise InvalidInput(
                f"this change starts from the base {title(change.source)}, but the category is "
                f"over {title(category.base)}: use a BaseChange from that one"
            )
        super().__init__(category)
        self.change, self.base = change, change.target

    @symbolic
    def hom(self, a: A, b: A) -> W:
        with scalars.scope(self.domain):
            return self.change(admitted(self.category.base, self.category.hom(a, b)))

    def _title_(self) -> str:
        return f"{title(self.category)}.{self.change._as_call_()}"


class Product(EnrichedCategory[tuple[A, B], V], Generic[A, B, V]):
    """(C ⊗ D)((a, x), (b, y)) = C(a, b) ⊗ D(x, y)."""

    _fixed_ = Derived._fixed_
    _backend_ = ProductBackend

    def __init__(self, category: EnrichedCategory[A, V], other: EnrichedCategory[B, V]) -> None:
        require_same(category.base, other.base, "the product")
        require_members(category)
        require_members(other)
        if any(reversed_base(factor) is not factor.base for factor in (category, other)):
            raise InvalidInput(
                f"the product needs a base that commutes, and {title(category.base)} does not"
            )
        self.category, self.other = category, other
        self.base, self.domain = category.base, category.domain & other.domain

    @symbolic
    def hom(self, a: tuple[A, B], b: tuple[A, B]) -> V:
        V, (c, x), (d, y) = self.base, pair(a), pair(b)
        with scalars.scope(self.domain):
            return V.tensor(admitted(V, self.category.hom(c, d)), admitted(V, self.other.hom(x, y)))

    def objects(self) -> Iterable[tuple[A, B]] | None:
        firsts, seconds = listing(self.category.objects), listing(self.other.objects)
        if firsts is not None and seconds is not None:
            return Computed(len(firsts) * len(seconds), partial(_nth_pair, firsts, seconds))
        first, second = (
            infinite(factor.objects()) if own is None else Listed(own)
            for factor, own in ((self.category, firsts), (self.other, seconds))
        )
        return first and second and tuples(first, second)

    @symbolic
    def canonical(self, a: Any) -> tuple[A, B]:
        first, second = pair(a)
        return self.category.canonical(first), self.other.canonical(second)

    @symbolic
    def __contains__(self, a: object) -> bool:
        return isinstance(a, tuple) and len(a) == 2 and a[0] in self.category and a[1] in self.other

    def _title_(self) -> str:
        return f"({title(self.category)} * {title(self.other)})"


def _nth_pair(firsts: Sequence[A], seconds: Sequence[B], n: int) -> tuple[A, B]:
    return firsts[n // len(seconds)], seconds[n % len(seconds)]


class Sum(EnrichedCategory[Tagged, V]):
    """C's homs between the (0, a), D's between the (1, b), and bottom between the two sides."""

    _fixed_: ClassVar[tuple[str, ...]] = Derived._fixed_
    _backend_ = SumBackend

    def __init__(self, category: EnrichedCategory[A, V], other: EnrichedCategory[B, V]) -> None:
        require_same(quantale(category), quantale(other), "the sum")
        self.category, self.other = category, other
        self.base, self.domain = category.base, category.domain & other.domain

    def hom(self, a: Tagged, b: Tagged) -> V:
        (i, x), (j, y) = self.canonical(a), self.canonical(b)
        if i == j:
            return self._side(i).hom(x, y)
        return self._across(x, y) if i < j else Sum._across(self, x, y)

    def _across(self, a: Any, b: Any) -> V:
        return cast(Quantale[V], self.base).bottom

    def objects(self) -> Sequence[Tagged] | None:
        firsts, seconds = listing(self.category.objects), listing(self.other.objects)
        if firsts is None or seconds is None:
            return None
        return Computed(len(firsts) + len(seconds), partial(_nth_tagged, firsts, seconds))

    def canonical(self, a: Any) -> Tagged:
        if a not in self:
            raise UnknownObject(
                "the objects of a collage or a sum are (0, a) for the first category's and (1, b) "
                f"for the second's, and {reprlib.repr(a)} is not one"
            )
        return a[0], self._side(a[0]).canonical(a[1])

    def __contains__(self, a: object) -> bool:
        return isinstance(a, tuple) and len(a) == 2 and a[0] in (0, 1) and a[1] in self._side(a[0])

    def _side(self, tag: int) -> EnrichedCategory[Any, V]:
        return self.other if tag else self.category

    def _title_(self) -> str:
        return f"({title(self.category)} + {title(self.other)})"


def _nth_tagged(firsts: Sequence[A], seconds: Sequence[B], n: int) -> Tagged:
    return (0, firsts[n]) if n < len(firsts) else (1, seconds[n - len(firsts)])


class _ValuesBackend(CategoryBackend):
    definitions = ("hom", "objects", "canonical")

    def is_lawful(self) -> bool:
        return is_lawful(self.structure.base)

    def limit(self, weights: Mapping[Any, Any]) -> list[Any]:
        V = self.structure.base
        return [V.meet([V.implies(w, d) for d, w in weights.items()])]

    def colimit(self, weights: Mapping[Any, Any]) -> list[Any]:
        V = self.structure.base
        return [V.join([V.tensor(d, w) for d, w in weights.items()])]


@symbolic
class Values(EnrichedCategory[V, V]):
    """A quantale over itself: the hom from a to b is the greatest x with a ⊗ x ≤ b."""

    _fixed_ = ("base", "domain")
    _backend_ = _ValuesBackend
    base: Any

    def __init__(self, base: Quantale[V]) -> None:
        require_base(base)
        self.base, self.domain = base, base.domain

    def hom(self, a: V, b: V) -> Any:
        return self.base.under(self.base.require(a), self.base.require(b))

    def objects(self) -> Any:
        return self.base.objects()

    def canonical(self, a: Any) -> Any:
        return self.base.canonical(a)

    def __contains__(self, a: object) -> bool:
        return bool(self.base.contains(a))

    def _title_(self) -> str:
        return f"{title(self.base)}.category()"


# fmt: off
class OppositePreorder(Opposite, PreorderOfHoms): ...
class RestrictedPreorder(Restriction, PreorderOfHoms): ...
class ChangedPreorder(Changed, PreorderOfHoms): ...
class ProductPreorder(Product, PreorderOfHoms): ...
class SumPreorder(Sum, PreorderOfHoms): ...
class ValuesPreorder(Values, PreorderOfHoms): ...
# fmt: on


def _over_base(category: type, preorder: type, *parts: object) -> EnrichedCategory:
    """A construction as a category, or as a preorder if it is over the truth values."""
    made: EnrichedCategory = category(*parts)
    return preorder(*parts) if made.base == TRUTH else made


category_of.register(Quantale, partial(_over_base, Values, ValuesPreorder))


def reversed_base(C: EnrichedCategory[Any, V]) -> MonoidalPreorder[V]:
    """The base of Cᵒᵖ. One that only claims to commute is held to that on some of C's homs."""
    require_base(C.base)
    if getattr(C.base, "_only_claims_to_commute_", False):
        homs, fast = None, backend_of(C)
        with suppress(EnrichcatError), scalars.aside():
            homs = fast.matrix(None, 0) or fast.matrix([*islice(listing(C.objects) or (), CORNER)])
        require_commuting(C.base, homs.values.tolist() if homs else ())
    return C.base.op()


def _limit(
    C: EnrichedCategory[A, V],
    implies: Callable[[V, V], V],
    given: Mapping[A, V] | Iterable[A],
    lack: str,
) -> A:
    with scalars.only(C.domain):
        weights = weights_of(C, given)
        if found := backend_of(C).limit(weights) or representing(C, cones(C, implies, weights)):
            return cast(A, found[0])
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


@by_value
def _members(method: Callable[[], Any]) -> Container[Any]:
    """What `objects` gives, in a form that answers `in` rightly."""
    objects = method()
    if objects is None:
        return _Everything()
    if is_described(objects):
        return region(objects)
    if isinstance(objects, np.ndarray):  # whose `in` would settle for one coordinate
        return _Rows(objects)
    if isinstance(objects, Container) and not isinstance(objects, str):
        return objects
    if isinstance(objects, Iterator) and objects is method():
        listing(method)  # which refuses it
    return cast(Container[Any], islice(objects, MAX_LISTED))


@symbolic
class _Everything:
    def __contains__(self, a: object) -> bool:
        return True


@frozen
class _Rows:
    array: Any

    def __contains__(self, a: Any) -> bool:
        return any(np.array_equal(a, row) for row in self.array)
