"""Categories enriched in a monoidal category V (Kelly, §1.2).

Each hom C(a, b) is an object of V. Composition and the identities are then arrows of V,

    C(a, b) ⊗ C(b, c) → C(a, c)        1 → C(a, a)

and the laws say that the diagrams of associativity and of the two units commute.
"""

import reprlib
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property, partial, reduce
from itertools import pairwise, product
from types import MappingProxyType
from typing import Any, ClassVar

from attrs import frozen

from ...errors import InvalidInput, TooLarge, UnknownObject
from ...escape import plain
from ...prover import symbolic
from ..bases import require_base, require_same
from ..categories import (
    DecidedPreorder,
    Derived,
    EnrichedCategory,
    Opposite,
    Preorder,
    Product,
    Restriction,
)
from ..laws import Law
from ..objects import as_key, listing
from ..structures import title
from .bases import MonoidalFunctor, require_monoidal, typing
from .concrete import FINITE_SETS, VECTOR_SPACES, Concrete
from .diagrams import Along, ChangeBackend, Diagram, VCategoryBackend, composable, spelled

MAX_DRAWN = 1_000  # arrows of a category that is drawn


class VCategory(EnrichedCategory):
    """A category over a base that has arrows. Define ``hom``, ``composition`` and ``unit``.

    Its ``base`` is ``FINITE_SETS`` unless you set another. Define ``arrows`` too, and a
    counterexample uses your names for them.

    >>> import enrichcat as ec
    >>> class Clock(VCategory):  # one object, whose arrows are the hours
    ...     def objects(self): return ["*"]
    ...     def hom(self, a, b): return 12
    ...     def composition(self, a, b, c):
    ...         return self.base.arrow([(f + g) % 12 for f in range(12) for g in range(12)], 12)
    ...     def unit(self, a): return self.base.arrow([0], 12)
    >>> print(ec.check(Clock()).verdict, ec.magnitude(Clock()))
    proved 1/12
    """

    base: Any = FINITE_SETS
    _synonyms: Mapping[Any, Any] = MappingProxyType({})  # generators that a relation has renamed
    _backend_: ClassVar[Any] = VCategoryBackend

    @abstractmethod
    def composition(self, a: Any, b: Any, c: Any) -> Any:
        """The arrow C(a, b) ⊗ C(b, c) → C(a, c) of the base."""

    @abstractmethod
    def unit(self, a: Any) -> Any:
        """The arrow 1 → C(a, a) of the base, which picks out the identity of a."""

    @symbolic
    def laws(self) -> Sequence[Law]:
        """The data have the right ends, composition is associative, and it has its units."""
        V, C, m, j = require_monoidal(self.base), self.hom, self.composition, self.unit
        then, times, given = V.compose, V.tensor_arrows, composable(self)

        def one(a: Any, b: Any) -> Any:
            return V.identity(C(a, b))

        def names(*chain: Any) -> list[Sequence[Any]]:
            return [self.arrows(a, b) for a, b in (*pairwise(chain), (chain[0], chain[-1]))]

        diagram = partial(Diagram, holds=V.equal, given=given, base=V, names=names)
        units = typing("the ends of units", V, lambda a: (j(a), V.unit, C(a, a)))
        compositions = typing(
            "the ends of composition",
            V,
            lambda a, b, c: (m(a, b, c), V.tensor(C(a, b), C(b, c)), C(a, c)),
            given=given,
        )
        left = diagram(
            "left identity",
            lambda a, b: (then(times(j(a), one(a, b)), m(a, a, b)), one(a, b)),
            sentence="the identity then {0} is {1}, and not {2}",
        )
        right = diagram(
            "right identity",
            lambda a, b: (then(times(one(a, b), j(b)), m(a, b, b)), one(a, b)),
            sentence="{0} then the identity is {1}, and not {2}",
        )
        associativity = diagram(
            "associativity",
            lambda a, b, c, d: (
                then(times(m(a, b, c), one(c, d)), m(a, c, d)),
                then(times(one(a, b), m(b, c, d)), m(a, b, d)),
            ),
            sentence="({0} then {1}) then {2} is {3}, but {0} then ({1} then {2}) is {4}",
        )
        return (
            units,
            *(law.as_axiom(Along.CHAINS, self) for law in (compositions, left, right)),
            associativity.as_axiom(Along.ASSOCIATIVITY, self),
        )

    # Arrows by name, over finite sets or vector spaces

    def arrows(self, a: Any, b: Any) -> Sequence[Any]:
        """The names of the arrows from a to b or, over vector spaces, of a basis of them.

        No two arrows share a name. By default they are (a, b, 0), (a, b, 1), and so on.
        """
        return [(a, b, i) for i in range(concrete(self).size(self.hom(a, b)))]

    def arrow(self, f: Any) -> Any:
        """The name of an arrow that is given as a path [f, g, …], or by a synonym."""
        if isinstance(f, list) and f:
            return reduce(self.compose, f[1:], self.arrow(f[0]))
        return f if isinstance(f, Mapping) else self._synonyms.get(as_key(f), f)

    def ends(self, f: Any) -> tuple[Any, Any]:
        """The source and the target of an arrow, or of a combination {name: coefficient}."""
        names = list(f) if isinstance(f := self.arrow(f), Mapping) else [f]
        if strangers := [name for name in names if name not in self._ends]:
            raise UnknownObject(f"{reprlib.repr(strangers[0])} is not an arrow of {title(self)}")
        if len(set(map(self._ends.get, names))) != 1:
            raise InvalidInput(f"{spelled(f):.80} needs one or more terms, all with the same ends")
        return self._ends[names[0]]

    def compose(self, f: Any, g: Any) -> Any:
        """The name of f and then g. Over vector spaces it is {name: coefficient}."""
        if self.base == VECTOR_SPACES and {} in (f, g):  # 0, which has any ends
            return {}
        (a, b), (start, c), V = self.ends(f), self.ends(g), concrete(self)
        if b != start:
            raise InvalidInput(f"{spelled(g):.60} does not start where {spelled(f):.60} ends")
        both = V.tensor_arrows(self._pick_([f], a, b), self._pick_([g], b, c))
        return self._name_(V.compose(both, self.composition(a, b, c)), a, c)

    def identity_arrow(self, a: Any) -> Any:
        """The name of the identity of a."""
        return self._name_(self.unit(a), a, a)

    @cached_property
    def _ends(self) -> dict[Any, tuple[Any, Any]]:
        pairs = product(self.listed_objects(), repeat=2)
        return {f: pair for pair in pairs for f in self.arrows(*pair)}

    def _pick_(self, names: Iterable[Any], a: Any, b: Any) -> Any:
        """The arrow into C(a, b) that has these images."""
        V, places = concrete(self), {f: i for i, f in enumerate(self.arrows(a, b))}
        images = []
        for f in names:
            try:
                images.append(V.renamed(self.arrow(f), places))
            except (KeyError, TypeError):
                raise InvalidInput(plain(f"{spelled(f)} is no arrow from {a} to {b}")) from None
        return V.arrow(images, len(places))

    def _name_(self, f: Any, a: Any, b: Any) -> Any:
        """What an arrow 1 → C(a, b) picks out."""
        return concrete(self).renamed(self.base.image(f, 0), self.arrows(a, b))

    # Constructions

    def op(self) -> "VCategory":
        """The same objects and arrows, with every arrow reversed."""
        return self.category if isinstance(self, VOpposite) else VOpposite(self)

    def restrict(self, objects: Iterable[Any]) -> "VCategory":
        """Just these objects, with all the arrows between them."""
        return VRestriction(self, objects)

    def __mul__(self, other: Any) -> "VCategory":
        """The product, whose objects and arrows are pairs. Over vector spaces it is ⊗."""
        return VProduct(self, other) if isinstance(other, EnrichedCategory) else NotImplemented

    def change_base(self, change: Any) -> "VCategory":
        """The same objects, with a ``MonoidalFunctor``, such as ``LINEARIZE``, on the rest."""
        return VChanged(self, change)

    def support(self) -> Preorder:
        """The preorder in which a ≤ b when there is an arrow from a to b, other than 0."""
        if not self.base._defines_("is_bottom"):
            raise InvalidInput(
                f"support() needs the empty homs: define {title(self.base)}.is_bottom"
            )
        return DecidedPreorder(self._linked_, listing(self.objects))

    def hom_at_least(self, a: Any, b: Any, value: Any) -> bool:
        """This needs a base that is a preorder."""
        require_base(self.base)
        return super().hom_at_least(a, b, value)

    def underlying(self) -> Preorder:
        """For an ordinary category, the same as ``support()``."""
        return self.support() if self.base == FINITE_SETS else super().underlying()

    def _quiver_(self) -> list[tuple[Any, Any, str]]:
        """The arrows that a diagram shows, with their labels. Without names, it shows the homs."""
        if not isinstance(self.base, Concrete):
            pairs = product(self.listed_objects(), repeat=2)
            return [(a, b, spelled(self.hom(a, b))) for a, b in pairs if self._linked_(a, b)]
        if (count := len(self._ends)) > MAX_DRAWN:
            raise TooLarge(f"{count:,} arrows pass a diagram's limit of {MAX_DRAWN:,}")
        shown = generators(self) if self.base == FINITE_SETS else proper_arrows(self)
        return [(*self.ends(f), spelled(f)) for f in shown]


@frozen(repr=False, cache_hash=True)
class Path:
    """The name of an identity, or of a composite of two or more generators."""

    start: Any
    steps: tuple[Any, ...] = ()

    def __repr__(self) -> str:
        return ";".join(map(spelled, self.steps)) or f"id({spelled(self.start)})"


def concrete(C: VCategory) -> Concrete:
    if not isinstance(C.base, Concrete):
        raise InvalidInput(
            f"arrows have names only over FINITE_SETS and VECTOR_SPACES, not over {title(C.base)}"
        )
    return C.base


@symbolic
class VOpposite(Opposite, VCategory):
    """Cᵒᵖ composes f and g as C composes g and f."""

    _backend_: ClassVar[Any] = VCategoryBackend
    category: VCategory

    def __init__(self, category: VCategory) -> None:
        self.category, self.base, self.domain = category, category.base, category.domain

    def composition(self, a: Any, b: Any, c: Any) -> Any:
        swap = self.base.swap(self.hom(a, b), self.hom(b, c))
        return self.base.compose(swap, self.category.composition(c, b, a))

    def unit(self, a: Any) -> Any:
        return self.category.unit(a)

    def arrows(self, a: Any, b: Any) -> Sequence[Any]:
        return self.category.arrows(b, a)


@symbolic
class VRestriction(Restriction, VCategory):
    """A full subcategory."""

    _backend_: ClassVar[Any] = VCategoryBackend
    category: VCategory

    def composition(self, a: Any, b: Any, c: Any) -> Any:
        return self.category.composition(*map(self.member, (a, b, c)))

    def unit(self, a: Any) -> Any:
        return self.category.unit(self.member(a))

    def arrows(self, a: Any, b: Any) -> Sequence[Any]:
        return self.category.arrows(self.member(a), self.member(b))


@symbolic
class VProduct(Product, VCategory):
    """(f, h) and then (g, k) is (f then g, h then k)."""

    _backend_: ClassVar[Any] = VCategoryBackend
    category: VCategory
    other: VCategory

    def __init__(self, category: VCategory, other: Any) -> None:
        require_same(category.base, other.base, "the product")
        self.category, self.other = category, other
        self.base, self.domain = category.base, category.domain & other.domain

    def composition(self, a: Any, b: Any, c: Any) -> Any:
        V, C, D, ((a, x), (b, y), (c, z)) = self.base, self.category, self.other, (a, b, c)
        times, swap = V.tensor_arrows, V.swap(D.hom(x, y), C.hom(b, c))
        regroup = times(times(V.identity(C.hom(a, b)), swap), V.identity(D.hom(y, z)))
        return V.compose(regroup, times(C.composition(a, b, c), D.composition(x, y, z)))

    def unit(self, a: Any) -> Any:
        return self.base.tensor_arrows(self.category.unit(a[0]), self.other.unit(a[1]))

    def arrows(self, a: Any, b: Any) -> Sequence[Any]:
        return list(product(self.category.arrows(a[0], b[0]), self.other.arrows(a[1], b[1])))


@symbolic
class VChanged(Derived, VCategory):
    """F(C(a, b)), with F applied to composition and to the units, for a monoidal functor F."""

    _backend_: ClassVar[Any] = ChangeBackend
    category: VCategory

    def __init__(self, category: VCategory, change: MonoidalFunctor) -> None:
        if not isinstance(change, MonoidalFunctor) or change.source != category.base:
            raise InvalidInput(f"change_base needs a MonoidalFunctor from {title(category.base)}")
        super().__init__(category)
        self.change, self.base = change, change.target

    def hom(self, a: Any, b: Any) -> Any:
        return self.change.on_objects(self.category.hom(a, b))

    def composition(self, a: Any, b: Any, c: Any) -> Any:
        return self.change(self.category.composition(a, b, c))

    def unit(self, a: Any) -> Any:
        return self.change(self.category.unit(a))

    def arrows(self, a: Any, b: Any) -> Sequence[Any]:
        """They keep their names, if they stay as many."""
        C = self.category
        keeps = isinstance(C.base, Concrete) and self.hom(a, b) == C.hom(a, b)
        return C.arrows(a, b) if keeps else super().arrows(a, b)

    def _title_(self) -> str:
        return f"{title(self.category)}.change_base(to {title(self.base)})"


def proper_arrows(C: VCategory) -> list[Any]:
    """The names of all the arrows but the identities."""
    ones = {a: C.identity_arrow(a) for a in C.listed_objects()}
    return [f for f, (a, _) in C._ends.items() if ones[a] not in (f, {f: 1})]


def generated(C: VCategory, some: Iterable[Any], compose: Any) -> dict[Any, Any]:
    """{h: (f, g)} for each composite h of some arrows. g is one of those, and f comes before h.

    An identity has no factors.
    """
    found: dict[Any, Any] = dict.fromkeys(map(C.identity_arrow, C.listed_objects()), ())
    leaving = defaultdict(list)
    for g in some:
        leaving[C.ends(g)[0]].append(g)
    for f in (queue := list(found)):
        for g in leaving[C._ends[f][1]]:
            if (h := compose(f, g)) not in found:
                found[h] = f, g
                queue.append(h)
    return found


def generators(C: VCategory) -> list[Any]:
    """Each arrow that is no composite of those before it, the shortest first."""
    chosen: list[Any] = []
    compose, known = cache(C.compose), dict[Any, Any]()

    def length(f: Any) -> tuple[bool, int, bool]:
        a, c = C.ends(f)
        between = sum(C._linked_(a, b) and C._linked_(b, c) for b in C.listed_objects())
        return isinstance(f, Path), between, a == c

    for f in sorted(proper_arrows(C), key=length):
        if f not in known:
            chosen.append(f)
            known = generated(C, chosen, compose)
    return chosen
