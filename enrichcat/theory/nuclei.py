"""The nucleus of a profunctor Φ from C to D: its category of concepts.

    f↑(b) = ⋀ [f(a), Φ(a, b)], over a        g↓(a) = ⋀ [g(b), Φ(a, b)], over b

A concept is an extent f and an intent g with f↑ = g and g↓ = f. Over the truth values these are
formal concepts. Each side is the greatest with f(a) ⊗ g(b) ≤ Φ(a, b), so where the base does not
commute, the implication in f↑ is `under`.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import chain, repeat
from random import Random
from typing import Any, Generic, Protocol, Self, TypeAlias, cast

from .. import scalars
from ..errors import InvalidInput
from ..scalars import Domain, Holder, Memo
from .backends.categories import CategoryBackend
from .backends.profunctors import homs_between
from .backends.protocol import is_lawful
from .bases import Quantale
from .categories import EnrichedCategory, PreorderOfHoms, weights_of
from .copresheaves import Copresheaf, Terms, require_on, weighted_meet
from .matrices.lattices import Lattice, lattice_tables
from .matrices.matrix import DENSE, Matrix
from .matrices.products import residual
from .objects import A, B, Computed, V, listing
from .structures import title

MAX_CONCEPTS = 1_000_000  # that are listed

Sides: TypeAlias = tuple[Copresheaf[A, V], Copresheaf[B, V]]


class Bimodule(Protocol[A, B, V]):
    """As much of a profunctor as its nucleus needs."""

    source: EnrichedCategory[A, V]
    target: EnrichedCategory[B, V]
    base: Quantale[V]
    domain: Domain

    def __call__(self, a: A, b: B) -> V: ...

    def row(self, a: A) -> Copresheaf[B, V]: ...

    def op(self) -> "Bimodule[B, A, V]": ...

    def _stored(self) -> Matrix: ...


class Concept(Holder, Generic[A, B, V]):
    """An extent and an intent, each of which determines the other.

    ``c & d`` is the meet of two concepts, ``c | d`` is their join, and ``c <= d`` compares them.

    >>> import enrichcat as ec
    >>> road = ec.FiniteCategory.free({("a", "b"): 2}, base=ec.COST)
    >>> concept = ec.isbell(road).closure({"a": 0})
    >>> concept.extent, concept.intent
    (<Copresheaf {'a': 0}>, <Copresheaf {'a': 0, 'b': 2}>)
    """

    __slots__ = ("_known", "_nucleus", "_place", "_unpack")

    _known: Sides[A, V, B]

    def __init__(self, nucleus: Any, unpack: Callable[[int], Sides[A, V, B]], place: int) -> None:
        self._nucleus = nucleus
        self._unpack, self._place = unpack, place  # a listed concept is unpacked when it is read

    @property
    def _sides(self) -> Sides[A, V, B]:
        try:
            return self._known
        except AttributeError:
            self._known = self._unpack(self._place)
            return self._known

    @property
    def extent(self) -> Copresheaf[A, V]:
        """How far each object of the source belongs to it. This is a copresheaf on Cᵒᵖ."""
        return self._sides[0]

    @property
    def intent(self) -> Copresheaf[B, V]:
        """How far each object of the target holds of it."""
        return self._sides[1]

    @property
    def domain(self) -> Domain:
        """The values that its symbols may take."""
        return self.extent.domain & self.intent.domain

    @property
    def _exact_(self) -> bool:
        return scalars.is_exact(self._sides)

    @property
    def _precision_(self) -> scalars.Precision:
        return scalars.coarsest(side._precision_ for side in self._sides)

    @property
    def _slack_(self) -> Any:
        return max(side._slack_ for side in self._sides)

    def __and__(self, other: "Concept[A, B, V]") -> "Concept[A, B, V]":
        return self._with(other, Nucleus.limit)

    def __or__(self, other: "Concept[A, B, V]") -> "Concept[A, B, V]":
        return self._with(other, Nucleus.colimit)

    def __le__(self, other: "Concept[A, B, V]") -> bool:
        return self.extent <= other.extent if isinstance(other, Concept) else NotImplemented

    def _with(self, other: object, limit: Callable[..., "Concept"]) -> "Concept":
        if not isinstance(other, Concept):
            return cast(Concept, NotImplemented)
        if (nucleus := self._nucleus or other._nucleus) is None:
            raise InvalidInput("a pickled concept has left its nucleus: use nucleus.limit([c, d])")
        return limit(nucleus, [self, other])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Concept) and self._sides == other._sides

    def __hash__(self) -> int:
        return hash(self._sides)

    def __reduce__(self) -> tuple[Any, ...]:
        """Without the nucleus, whose profunctor may be large, or a function with no name."""
        return _concept, (None, *self._sides)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __str__(self) -> str:
        return " | ".join(side._shown(bare=True) for side in self._sides)

    def __repr__(self) -> str:
        return f"<Concept {self}>"


def _concept(nucleus: Any, extent: Copresheaf[A, V], intent: Copresheaf[B, V]) -> Concept[A, B, V]:
    return Concept(nucleus, [(extent, intent)].__getitem__, 0)


class NucleusBackend(CategoryBackend):
    definitions = ("hom", "objects", "canonical")

    def is_lawful(self) -> bool:
        return is_lawful(self.structure.base)

    def limit(self, weights: Mapping[Concept, Any]) -> list[Concept]:
        """Its extent is the weighted meet of the extents."""
        N = self.structure
        extent = _weighted_meet(N._opposite.target, [(w, c.extent) for c, w in weights.items()])
        return [_concept(N, extent, N._up(extent.support))]

    def colimit(self, weights: Mapping[Concept, Any]) -> list[Concept]:
        """Its intent is the weighted meet of the intents."""
        N = self.structure
        intent = _weighted_meet(N.profunctor.target, [(w, c.intent) for c, w in weights.items()])
        return [_concept(N, N._down(intent.support), intent)]

    def chain(self, random: Random, length: int) -> tuple[Concept, ...] | None:
        """The closures of ever more objects, weighted by values of the profunctor."""
        N, P, weights = self.structure, self.structure.profunctor, {}
        if not (objects := P.source.listed_objects()):
            return (N.closure({}),) * length
        links = []
        for a in random.choices(objects, k=length):
            weights[a] = random.choice([N.base.unit, *P.row(a).support.values()])
            links.append(N.closure(weights))
        return tuple(links)

    def matrix(
        self, chosen: Sequence[Any] | None = None, budget: float = math.inf
    ) -> Matrix | None:
        N = self.structure
        if not budget or (concepts := N.objects() if chosen is None else chosen) is None:
            return None
        found = homs_between(N.base.op(), concepts, map(N._extent, concepts), budget)
        return found or super().matrix(chosen, budget)


class Nucleus(EnrichedCategory[Concept[A, B, V], V], Generic[A, B, V]):
    """The concepts of a profunctor, with the hom ⋀ [f(a), f′(a)] between their extents.

    Parameters
    ----------
    profunctor
        One whose two categories list their objects. ``profunctor.nucleus()`` calls this.

    >>> from enrichcat import Preorder, Profunctor
    >>> foods, kinds = (Preorder.from_pairs([], each) for each in (["fig", "yam"], ["raw", "ripe"]))
    >>> eaten = Profunctor(foods, kinds, [[True, True], [False, True]])
    >>> list(eaten.nucleus().objects())
    [<Concept {fig} | {raw, ripe}>, <Concept {fig, yam} | {ripe}>]
    """

    _fixed_ = ("profunctor", "base", "domain")
    _backend_ = NucleusBackend

    def __init__(self, profunctor: Bimodule[A, B, V]) -> None:
        profunctor.source.listed_objects()
        profunctor.target.listed_objects()
        self.profunctor, self.base, self.domain = profunctor, profunctor.base, profunctor.domain

    def hom(self, a: Concept[A, B, V], b: Concept[A, B, V]) -> V:
        return self._extent(a).hom(self._extent(b))

    def closure(self, extent: Mapping[A, V] | Iterable[A]) -> Concept[A, B, V]:
        """The least concept whose extent is above {a: value}, or has these objects."""
        with scalars.only(self.domain):
            intent = self._up(weights_of(self.profunctor.source, extent))
            return _concept(self, self._down(intent.support), intent)

    def coclosure(self, intent: Mapping[B, V] | Iterable[B]) -> Concept[A, B, V]:
        """The greatest concept whose intent is above {b: value}, or has these objects."""
        with scalars.only(self.domain):
            extent = self._down(weights_of(self.profunctor.target, intent))
            return _concept(self, extent, self._up(extent.support))

    def objects(self) -> Sequence[Concept[A, B, V]] | None:
        """Over a finite base, all the concepts. None comes after one that is above it."""
        return None if listing(self.base.values) is None else self._concepts()

    def __contains__(self, a: object) -> bool:
        if not isinstance(a, Concept):
            return False
        f, g = a.extent, a.intent
        if (f.category, g.category) != (self._opposite.target, self.profunctor.target):
            return False
        with scalars.scope(self.domain & a.domain):
            scalars.note(a)
            return g <= self._up(f.support) <= g and f <= self._down(g.support) <= f

    def _up(self, f: Mapping[A, V]) -> Copresheaf[B, V]:
        return polar(self.profunctor, f, self._matrices()[0])

    def _down(self, g: Mapping[B, V]) -> Copresheaf[A, V]:
        return polar(self._opposite, g, self._matrices()[1])

    def _extent(self, concept: Concept[A, B, V]) -> Copresheaf[A, V]:
        if not isinstance(concept, Concept):
            raise InvalidInput(f"a nucleus's objects are concepts, not {type(concept).__name__}")
        require_on(self._opposite.target, concept.extent)
        return concept.extent

    @cached_property
    def _opposite(self) -> Bimodule[B, A, V]:
        return self.profunctor.op()

    @cached_property
    def _matrices(self) -> Memo[tuple[Matrix | None, Matrix | None]]:
        return Memo(partial(_both_ways, self.profunctor), self.domain)

    @cached_property
    def _concepts(self) -> Memo[Sequence[Concept[A, B, V]]]:
        return Memo(partial(_Concepts, self), self.domain)

    def _title_(self) -> str:
        return f"Nucleus({title(self.profunctor.source)} ⇸ {title(self.profunctor.target)})"


class ConceptLattice(Nucleus[A, B, bool], PreorderOfHoms[Concept[A, B, bool]]):
    """A nucleus over the truth values."""


def polar(P: Bimodule[A, B, V], f: Mapping[A, V], whole: Matrix | None) -> Copresheaf[B, V]:
    """f↑ = ⋀ [f(a), P(a, −)], as a table. For the opposite profunctor it is ↓."""
    with scalars.scope() as seen:
        scalars.note(P, *f.values())
        found = whole and residual(Matrix.of_rows(P.base.op(), [None], whole.objects, [f]), whole)
        terms = [] if found else [(weight, P.row(a)) for a, weight in f.items()]
        values = found.support(0) if found else _weighted_meet(P.target, terms)._support()
    return Copresheaf._of(P.target, values, seen.origin())


def _weighted_meet(C: EnrichedCategory, terms: Terms) -> Copresheaf:
    """⋀ [w, f], as a table."""
    with scalars.scope() as seen:
        scalars.note(*chain.from_iterable(terms))
        values = dict(weighted_meet(C, terms, scalars.ambient())._values_now())
    return Copresheaf._of(C, values, seen.origin())


def _both_ways(P: Bimodule) -> tuple[Matrix | None, Matrix | None]:
    """The matrix and its transpose, where they are worth having."""
    if len(P.source.listed_objects()) * len(P.target.listed_objects()) not in DENSE:
        return None, None
    return (whole := P._stored()), whole.transposed


class _Concepts(Computed[Concept]):
    """The concepts over a finite base. They are those of u ⊗ v ≤ Φ(a, b)."""

    def __init__(self, nucleus: Nucleus) -> None:
        P = nucleus.profunctor
        V, C, D = lattice_tables(P.base), P.source.op(), P.target
        with scalars.scope() as seen:
            lattice = Lattice(P._stored(), lambda u, w, v: V.leq[V.tensor[u, v], w], MAX_CONCEPTS)
        sources, targets = tuple(C.listed_objects()), tuple(D.listed_objects())
        origin = seen.origin()

        def sides(i: int) -> Sides:
            f, g = lattice.extent(i, sources), lattice.intent(i, targets)
            return Copresheaf._of(C, f, origin), Copresheaf._of(D, g, origin)

        super().__init__(len(lattice), partial(Concept, nucleus, sides))
        self._nucleus, self._sides = nucleus, sides

    def __iter__(self) -> Iterator[Concept]:
        return map(Concept, repeat(self._nucleus), repeat(self._sides), self._indices)

    def __repr__(self) -> str:
        return f"<{len(self):,} concepts>"
