"""Enriched functors (Definition 5.3), and monotone maps as those between preorders.

A V-functor F from C to D is a map of objects with C(a, b) ≤ D(Fa, Fb).
"""

import math
import reprlib
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import islice, product, starmap
from random import Random
from typing import Any, ClassVar, Generic

import numpy as np

from .. import scalars
from ..errors import EnrichcatError, InvalidInput, NoAdjoint, NoLimit, TooLarge, UnknownObject
from ..escape import plain
from ..prover import symbolic
from .backends.bases import has_arrays
from .backends.categories import CategoryBackend, matrix_of, stored
from .backends.functors import (
    ChangedFunctorBackend,
    CompositeBackend,
    FunctorBackend,
    IdentityBackend,
    OppositeFunctorBackend,
)
from .backends.protocol import CELLS, Objects, backend_of, is_lawful
from .bases import admitted, require_same
from .categories import EnrichedCategory, identity_of, quantale, require_category
from .changes import BaseChange
from .laws import Axiom, Case, Law
from .limits import representing
from .matrices.lattices import monotone_maps
from .matrices.matrix import DENSE, Matrix, require_room
from .matrices.products import residual
from .matrices.vectors import SHOWN
from .objects import A, B, Computed, V, W, X, alike, as_key, listing
from .profunctors import Profunctor
from .quantales import TRUTH
from .reports import show
from .structures import Checkable, title

FEW = 16  # objects, up to which an adjoint is found without arrays
HASHED = 16  # the images that go into a hash
MAX_FUNCTORS = 100_000  # that are listed


class EnrichedFunctor(Checkable, Generic[A, B, V]):
    """A map of objects with C(a, b) ≤ D(Fa, Fb). Set ``source`` and ``target``; define the call.

    Two are equal if they have the same ends and the same images, or else the same making.

    >>> import enrichcat as ec
    >>> road = ec.FiniteCategory.free({("a", "b"): 2}, base=ec.COST)
    >>> class Collapse(EnrichedFunctor):
    ...     source = target = road
    ...     def __call__(self, a): return "b"
    >>> print(ec.check(Collapse()).verdict)
    proved
    """

    source: EnrichedCategory[A, V]
    target: EnrichedCategory[B, V]
    _backend_: ClassVar[Any] = FunctorBackend

    @abstractmethod
    @symbolic
    def __call__(self, a: A) -> B:
        """The image of an object."""

    def laws(self) -> Sequence[Law]:
        """C(a, b) ≤ D(Fa, Fb)."""
        return (self._functoriality_(),)

    @symbolic
    def _functoriality_(self) -> Law:
        """No value is below the bottom of a lawful base, so such a hom of C needs none of D."""
        require_ends(self)
        C, D, F = self.source, self.target, self.image
        law = Law(
            "functoriality",
            lambda a, b: (C.hom(a, b), D.hom(F(a), F(b))),
            D.base.leq,
            given=C._linked_ if is_lawful(C.base) else None,
            premise=C._linked_,
        )
        return law.as_axiom(Axiom.FUNCTORIALITY, self)

    @symbolic
    def image(self, a: A) -> B:
        """F(a). It is an error if the target has no such object."""
        if (image := self(a)) not in self.target:
            raise InvalidInput(
                f"the functor takes {reprlib.repr(a)} to {reprlib.repr(image)}, which is outside "
                "its target: change that image, or give it a target that has this object"
            )
        return image

    def __rshift__(self, other: "EnrichedFunctor[B, X, V]") -> "EnrichedFunctor[A, X, V]":
        """First this, then the other."""
        return Composite(self, other) if isinstance(other, EnrichedFunctor) else NotImplemented

    def op(self) -> "EnrichedFunctor[A, B, V]":
        """The same map, between the opposite categories."""
        return OppositeFunctor(self)

    def change_base(self, change: BaseChange[V, W]) -> "EnrichedFunctor[A, B, W]":
        """The same map, between the categories over the new base."""
        return ChangedFunctor(self, change)

    def right_adjoint(self) -> "EnrichedFunctor[B, A, V]":
        """A G with C(c, Gd) = D(Fc, d), or else ``NoAdjoint``. C and D must list their objects.

        >>> from enrichcat.theory import Preorder
        >>> few, many = (Preorder.from_function(int.__le__, range(n)) for n in (5, 13))
        >>> triple = MonotoneMap(few, many, lambda n: 3 * n)
        >>> triple.right_adjoint()(7), triple.left_adjoint()(7)
        (2, 3)
        """
        images = _adjoint_images(self, "right", "C(c, x) = D(Fc, d)")
        return _from_images(self.target, self.source, images)

    def left_adjoint(self) -> "EnrichedFunctor[B, A, V]":
        """A G with C(Gd, c) = D(d, Fc), or else ``NoAdjoint``. C and D must list their objects."""
        images = _adjoint_images(self.op(), "left", "C(x, c) = D(d, Fc)")
        return _from_images(self.target, self.source, images)

    def companion(self) -> Profunctor[A, B, V]:
        """The profunctor (a, d) ↦ D(Fa, d). F ⊣ G just when it is G's conjoint."""
        return self._companion

    def conjoint(self) -> Profunctor[B, A, V]:
        """The profunctor (d, a) ↦ D(d, Fa)."""
        return self._conjoint

    @cached_property
    def _companion(self) -> Profunctor[A, B, V]:
        return Profunctor._represented(self)

    @cached_property
    def _conjoint(self) -> Profunctor[B, A, V]:
        return Profunctor._represented(self.op()).op()

    @property
    def domain(self) -> scalars.Domain:
        """The values that its symbols may take. They lie in both categories' domains."""
        if "source" not in self._fixed_:  # fixed ends are examined once, and not at each image
            require_ends(self)
        own: scalars.Domain = vars(self).get("_domain", scalars.EVERYWHERE)
        return self.source.domain & self.target.domain & own

    @domain.setter
    def domain(self, value: scalars.Domain) -> None:
        self._domain = value

    def _carrier_(self) -> Checkable:
        return self.source

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, EnrichedFunctor):
            return False
        if (self.source, self.target) != (other.source, other.target):
            return False
        if super().__eq__(other):
            return True
        objects, tidy = listing(self.source.objects), self.target.canonical
        return objects is not None and all(alike(tidy(self(a)), tidy(other(a))) for a in objects)

    def __hash__(self) -> int:
        with suppress(EnrichcatError, TypeError):  # an image may be missing, or unhashable
            objects = islice(listing(self.source.objects) or (), HASHED)
            return hash(tuple(self.target.canonical(self(a)) for a in objects))
        return hash(EnrichedFunctor)

    def __repr__(self) -> str:
        """A small one shows its map and its two categories."""
        objects = listing(self.source.objects)
        if objects is None or len(objects) > SHOWN:
            return f"<{type(self).__name__}: {title(self.source)} → {title(self.target)}>"
        images = ", ".join(f"{show(a)} ↦ {self._shown_image(a)}" for a in objects)
        return plain(f"<{type(self).__name__} {{{images}}}: {self.source!r} → {self.target!r}>")

    def _shown_image(self, a: A) -> str:
        try:
            return show(self(a))
        except EnrichcatError:
            return "?"


def _adjoint_images(F: EnrichedFunctor[A, B, V], side: str, equation: str) -> dict[B, A]:
    """For each d, an object x with C(c, x) = D(Fc, d)."""
    require_ends(F)
    C, D, found = F.source, F.target, {}
    require_room(len(C.listed_objects()) * len(D.listed_objects()))
    with scalars.only(F.domain):
        images, homs = list(map(F.image, C.listed_objects())), backend_of(D).homs
        known = _equal_columns(F) if len(images) > FEW else {}
        for place, d in enumerate(D.listed_objects()):
            if place in known:
                x = [C.listed_objects()[known[place]]]
            elif not (x := representing(C, homs((image, d) for image in images))):
                raise NoAdjoint(
                    f"the functor has no {side} adjoint: at d = {plain(show(d)):.60}, "
                    f"no object x of its source has {equation} for every c"
                )
            found[as_key(d)] = x[0]
    return found


def _equal_columns(F: EnrichedFunctor) -> dict[int, int]:
    """{d: the first x with C(c, x) == D(Fc, d) for all c}, by position, as far as matrices show."""
    if not has_arrays(F.source.base) or not (homs := stored(F.source)) or not stored(F.target):
        return {}
    names: dict[Any, int] = {}

    def named(M: Matrix) -> Any:
        scalars.note(M.values)
        M.require_values()
        keys = (v if isinstance(v, Hashable) else id(v) for v in M.values.tolist())
        return np.array([names.setdefault(key, len(names)) for key in keys])[M.dense()]

    ours, theirs = named(homs), named(F.companion()._stored())
    first = {ours[:, x].tobytes(): x for x in reversed(range(ours.shape[1]))}
    columns = enumerate(column.tobytes() for column in theirs.T)
    return {d: first[column] for d, column in columns if column in first}


def _from_images(
    C: EnrichedCategory, D: EnrichedCategory, images: Mapping[Any, Any]
) -> EnrichedFunctor:
    return (MonotoneMap if C.base == TRUTH else Functor)(C, D, images)


class Functor(EnrichedFunctor[A, B, V]):
    """A functor given by a function or a dictionary.

    Parameters
    ----------
    source, target
        Two categories over one base.
    function
        The map of objects: a function, or {object: image}.

    >>> from enrichcat.theory import COST, FiniteCategory, check
    >>> far, near = (FiniteCategory.free({(0, 1): d}, base=COST) for d in (5, 2))
    >>> print(check(Functor(near, far, {0: 0, 1: 1})).counterexamples[0])
    functoriality fails at (0, 1): left 2, right 5
    """

    _fixed_ = ("source", "target", "_images")

    def __init__(
        self,
        source: EnrichedCategory[A, V],
        target: EnrichedCategory[B, V],
        function: Callable[[A], B] | Mapping[A, B],
    ) -> None:
        self.source, self.target = source, target
        require_ends(self)
        if isinstance(function, Mapping):
            function = {source.canonical(a): b for a, b in function.items()}
        elif not callable(function):
            raise InvalidInput(
                f"a functor needs a function or a dictionary, not {type(function).__name__}"
            )
        self._images = function

    @symbolic
    def __call__(self, a: A) -> B:
        a = self.source.canonical(a)
        if not isinstance(self._images, Mapping):
            return self._images(a)
        if as_key(a) not in self._images:
            raise UnknownObject(f"the functor's dictionary has no image for {reprlib.repr(a)}")
        return self._images[a]


class MonotoneMap(Functor[A, B, bool]):
    """A functor between preorders: a ≤ b gives f(a) ≤ f(b).

    Parameters
    ----------
    source, target
        Two preorders.
    function
        The map: a function, or {object: image}.

    >>> import enrichcat as ec
    >>> line = ec.Preorder.from_function(lambda a, b: a <= b, range(4))
    >>> print(ec.check(MonotoneMap(line, line, lambda n: n // 2)).verdict)
    proved
    """

    def __init__(
        self,
        source: EnrichedCategory[A, bool],
        target: EnrichedCategory[B, bool],
        function: Callable[[A], B] | Mapping[A, B],
    ) -> None:
        super().__init__(source, target, function)
        if source.base != TRUTH:
            raise InvalidInput(
                "a monotone map runs between preorders: take underlying() or support() of each "
                "category, or use Functor"
            )


class _Derived(EnrichedFunctor):
    _fixed_ = ("source", "target", "functor", "other", "change")

    functor: EnrichedFunctor

    @symbolic
    def __call__(self, a: object) -> object:
        return self.functor(self.source.canonical(a))

    def _carrier_(self) -> Checkable:
        """Itself, if examples come from the functor and not from its source, as for a channel."""
        return self.source if self.functor._carrier_() is self.functor.source else self

    def _chain_(self, random: Random, length: int) -> Case | None:
        return self.functor._chain_(random, length)

    def _linked_(self, a: object, b: object) -> bool:
        return self.source._linked_(a, b)


class OppositeFunctor(_Derived):
    """Fᵒᵖ(a) = F(a), from Cᵒᵖ to Dᵒᵖ."""

    _backend_ = OppositeFunctorBackend

    def __init__(self, F: EnrichedFunctor) -> None:
        self.functor = F
        self.source, self.target = map(EnrichedCategory.op, (F.source, F.target))

    def _chain_(self, random: Random, length: int) -> Case | None:
        chain = self.functor._chain_(random, length)
        return chain and chain[::-1]


class ChangedFunctor(_Derived):
    """F(a), between the categories whose homs have been changed."""

    _backend_ = ChangedFunctorBackend

    def __init__(self, F: EnrichedFunctor, change: BaseChange) -> None:
        self.functor, self.change = F, change
        self.source = EnrichedCategory.change_base(F.source, change)
        self.target = EnrichedCategory.change_base(F.target, change)


class Composite(_Derived):
    """(F >> G)(a) = G(F(a))."""

    _backend_ = CompositeBackend

    def __init__(self, F: EnrichedFunctor, G: EnrichedFunctor) -> None:
        require_meeting(F.target, G.source, "F >> G needs G to start where F ends")
        self.functor, self.other, self.source, self.target = F, G, F.source, G.target

    @symbolic
    def __call__(self, a: object) -> object:
        image = self.functor.image(self.source.canonical(a))
        return self.other(self.other.source.canonical(image))


class Identity(EnrichedFunctor):
    """a ↦ a."""

    _fixed_ = ("source", "target")
    _backend_ = IdentityBackend

    def __init__(self, category: EnrichedCategory) -> None:
        self.source = self.target = category

    @symbolic
    def __call__(self, a: object) -> object:
        return self.source.canonical(a)


identity_of.register(EnrichedCategory, Identity)


class _FunctorsBackend(CategoryBackend):
    """Limits are taken at each object, where the target has them and the base commutes."""

    definitions = ("hom", "objects", "canonical")

    def is_lawful(self) -> bool:
        return is_lawful(self.structure.base) and is_lawful(self.structure.target)

    def matrix(self, chosen: Objects = None, budget: float = math.inf) -> Matrix | None:
        """⋀ [1, D(d, Gc)], over the pairs (c, d) with Fc = d, is one residual of matrices."""
        FC, C, D = self.structure, self.structure.source, self.structure.target
        if not budget or (functors := FC.objects() if chosen is None else chosen) is None:
            return None
        size, objects, homs = len(functors), C.listed_objects(), backend_of(D).matrix(None, budget)
        pairs = range(len(objects) * len(homs.objects) if homs else 0)
        pays = size * len(pairs) in DENSE and size**2 <= min(CELLS * budget, DENSE.stop)
        if not (pays and all(map(FC._is_between, functors))):
            return super().matrix(chosen, budget)
        scalars.note(*functors)
        places = [[homs.find(D.canonical(F.image(c))) for c in objects] for F in functors]
        rows = [{c * len(homs.objects) + d: D.base.unit for c, d in enumerate(F)} for F in places]
        codes = homs.dense()[:, places].transpose(2, 0, 1)
        columns = Matrix.of_codes(D.base, pairs, functors, codes, homs.values)
        found = residual(Matrix.of_rows(D.base, functors, pairs, rows), columns)
        return found or super().matrix(chosen, budget)

    def limit(self, weights: Mapping[Any, Any]) -> list[Any]:
        return self._pointwise(self.structure.target.limit, weights)

    def colimit(self, weights: Mapping[Any, Any]) -> list[Any]:
        return self._pointwise(self.structure.target.colimit, weights)

    def _pointwise(self, limit: Callable[[Any], Any], weights: Mapping[Any, Any]) -> list[Any]:
        C, D, V = self.structure.source, self.structure.target, self.structure.base

        def at(c: Any) -> Any:
            images = defaultdict(list)
            for F, w in weights.items():
                images[as_key(F(c))].append(w)
            return limit({d: V.join(ws) for d, ws in images.items()})

        with suppress(NoLimit):
            if V.op() is V:
                return [_from_images(C, D, {c: at(c) for c in C.listed_objects()})]
        return []


class FunctorCategory(EnrichedCategory[EnrichedFunctor[A, B, V], V], Generic[A, B, V]):
    """[C, D]: the functors from C to D, with the hom ⋀ D(Fc, Gc), over all objects c.

    Parameters
    ----------
    source, target
        C and D, over one quantale. C must list its objects.

    >>> from enrichcat import COST, FiniteCategory
    >>> road = FiniteCategory.free({("a", "b"): 2}, base=COST)
    >>> maps = FunctorCategory(road, road)
    >>> print(len(maps.objects()), maps.hom(road.identity(), Functor(road, road, lambda a: "b")))
    3 2
    """

    _fixed_ = ("source", "target", "base", "domain")
    _backend_ = _FunctorsBackend

    def __init__(self, source: EnrichedCategory[A, V], target: EnrichedCategory[B, V]) -> None:
        require_same(quantale(source), quantale(target), "the functor category")
        source.listed_objects()
        self.source, self.target = source, target
        self.base, self.domain = source.base, source.domain & target.domain

    def hom(self, a: EnrichedFunctor[A, B, V], b: EnrichedFunctor[A, B, V]) -> V:
        V, D = quantale(self), self.target
        if not (self._is_between(a) and self._is_between(b)):
            raise UnknownObject(f"the objects of {title(self)} are functors with those two ends")
        with scalars.scope(a.domain & b.domain):
            homs = (D.hom(a.image(c), b.image(c)) for c in self.source.listed_objects())
            return V.meet([admitted(V, hom) for hom in homs])

    def objects(self) -> Sequence[EnrichedFunctor[A, B, V]] | None:
        """All the functors, if D lists its objects and they are not over 100,000."""
        return self._all()

    def __contains__(self, a: Any) -> bool:
        if not self._is_between(a):
            return False
        pairs = product(self.source.listed_objects(), repeat=2)
        with scalars.scope(a.domain):
            return not any(starmap(a._functoriality_().failure, pairs))

    def _is_between(self, F: object) -> bool:
        return isinstance(F, EnrichedFunctor) and (F.source, F.target) == (self.source, self.target)

    @cached_property
    def _all(self) -> scalars.Memo[Sequence[EnrichedFunctor[A, B, V]] | None]:
        return scalars.Memo(partial(_all_functors, self.source, self.target), self.domain)

    def _title_(self) -> str:
        return f"FunctorCategory({title(self.source)}, {title(self.target)})"


def _all_functors(C: EnrichedCategory, D: EnrichedCategory) -> Sequence[EnrichedFunctor] | None:
    with suppress(TooLarge):
        if listing(D.objects) is not None:
            maps = monotone_maps(matrix_of(C), matrix_of(D), MAX_FUNCTORS).tolist()
            return Computed(len(maps), partial(_nth_functor, C, D, maps))
    return None


def _nth_functor(C: Any, D: Any, maps: Sequence[Sequence[int]], n: int) -> EnrichedFunctor:
    images = map(D.listed_objects().__getitem__, maps[n])
    return _from_images(C, D, dict(zip(map(as_key, C.listed_objects()), images, strict=True)))


def require_ends(F: EnrichedFunctor) -> None:
    require_category(getattr(F, "source", None), "a functor's source")
    require_category(getattr(F, "target", None), "a functor's target")
    require_same(F.source.base, F.target.base, "the functor")


def require_functors(*things: object) -> None:
    for thing in things:
        if not isinstance(thing, EnrichedFunctor):
            raise InvalidInput(f"this needs a functor, not {type(thing).__name__}")
        require_ends(thing)


def require_meeting(one: EnrichedCategory, other: EnrichedCategory, need: str) -> None:
    if one != other:
        raise InvalidInput(
            f"these functors do not meet: {need}, but {one!r} and {other!r} are different "
            "categories. Build both functors on the same one"
        )
