"""Enriched functors (Definition 5.3), and monotone maps as those between preorders."""

import reprlib
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

from attrs import evolve

from .. import scalars
from ..errors import InvalidInput, UnknownObject
from .accelerators.shortcuts import vouched
from .bases import require_same
from .categories import EnrichedCategory, require_category
from .changes import BaseChange
from .checking.checker import run
from .laws import Checkable, Law, title
from .quantales import TRUTH
from .reports import Report
from .sequences import Roster, as_key, listing

BY_GENERATORS = "generating arrows, as the target is a category"


class EnrichedFunctor(Checkable):
    """A map of objects with C(a, b) ≤ D(Fa, Fb). Set ``source`` and ``target``; define the call."""

    source: EnrichedCategory
    target: EnrichedCategory

    @abstractmethod
    def __call__(self, a: Any) -> Any:
        """The image of an object."""

    @cached_property
    def domain(self) -> scalars.Domain:  # type: ignore[override]
        self._require_ends()
        return self.source.domain & self.target.domain

    def _require_ends(self) -> None:
        require_category(getattr(self, "source", None), "a functor's source")
        require_category(getattr(self, "target", None), "a functor's target")
        require_same(self.source.base, self.target.base, "the functor")

    def image(self, a: Any) -> Any:
        """F(a). It is an error if the target has no such object."""
        if (image := self(a)) not in self.target:
            raise InvalidInput(
                f"the functor takes {reprlib.repr(a)} to {reprlib.repr(image)}, which is outside "
                "its target: change that image, or give it a target that has this object"
            )
        return image

    def __rshift__(self, other: "EnrichedFunctor") -> "EnrichedFunctor":
        """First this, then the other."""
        if not isinstance(other, EnrichedFunctor):
            return NotImplemented
        require_meeting(self.target, other.source, "F >> G needs G to start where F ends")
        return _functor(self.source, other.target, partial(_compose, self, other))

    def op(self) -> "EnrichedFunctor":
        """The same map, between the opposite categories."""
        return _functor(self.source.op(), self.target.op(), self)

    def change_base(self, change: BaseChange) -> "EnrichedFunctor":
        """The same map, between the categories over the new base."""
        return _functor(self.source.change_base(change), self.target.change_base(change), self)

    def carrier(self) -> Checkable:
        return self.source

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {title(self.source)} → {title(self.target)}>"

    def laws(self) -> Sequence[Law]:
        self._require_ends()
        C, D, F = self.source, self.target, self.image
        at_least, lawful = vouched(D, "hom_at_least"), vouched(C.base, "is_lawful")()

        def decide(a: Any, b: Any) -> bool:
            scalars.note(hom := C.hom(a, b))
            images = F(a), F(b)
            return bool((lawful and C.base.is_bottom(hom)) or at_least(*images, hom))

        law = Law(
            "functoriality",
            lambda a, b: (C.hom(a, b), D.hom(F(a), F(b))),
            D.base.leq,
            premise=C.linked,
            decide=decide,
        )
        return (evolve(law, route=partial(_route, self, law)),)


def _route(
    F: EnrichedFunctor, law: Law, objects: Sequence[Any] | None, budget: int
) -> Report | None:
    report = _on_generators(F, law, budget) if objects is None else None
    return _on_table(F, law, objects, budget) if report is None else report


def _on_generators(F: EnrichedFunctor, law: Law, budget: int) -> Report | None:
    if not vouched(F.target, "is_lawful")():
        return None
    arrows = vouched(F.source, "generators")()
    if arrows is None or len(arrows) > budget:
        return None
    objects = listing(F.source.objects)
    if objects is None or len(objects) > budget:
        return None
    scalars.note([F.image(a) for a in objects])  # some may lie on no arrow
    report = run(law, arrows, BY_GENERATORS, complete=True)
    return evolve(report, cases=report.cases + len(objects))


def _on_table(
    F: EnrichedFunctor, law: Law, objects: Sequence[Any] | None, budget: int
) -> Report | None:
    from .checking import routes
    from .checking.tabulation import table_for_proof

    source = table_for_proof(F.source, objects, budget)
    if source is None:
        return None
    images = [F.image(a) for a in source.objects]
    scalars.note(images)
    if len(source.rows) > len(images) + 100 and (target := table_for_proof(F.target, None, 0)):
        roster = Roster(target.objects)
        positions = [roster.position(F.target.canonical(b)) for b in images]
        if (report := routes.images(law, source, target, positions, budget)) is not None:
            return report
    if len(source.rows) > budget:
        return None
    at_least = vouched(F.target, "hom_at_least")
    return routes.arrows(law, source, lambda a, b, hom: at_least(images[a], images[b], hom))


class Functor(EnrichedFunctor):
    """A functor given by a function or a dictionary.

    >>> from enrichcat.theory import COST, FiniteCategory, check
    >>> far, near = (FiniteCategory.free({(0, 1): d}, base=COST) for d in (5, 2))
    >>> print(check(Functor(near, far, {0: 0, 1: 1})).counterexamples[0])
    functoriality fails at (0, 1): left 2, right 5
    """

    def __init__(
        self,
        source: EnrichedCategory,
        target: EnrichedCategory,
        function: Callable[[Any], Any] | Mapping[Any, Any],
    ) -> None:
        self.source, self.target = source, target
        self._require_ends()
        if isinstance(function, Mapping):
            function = partial(_look_up, {source.canonical(a): b for a, b in function.items()})
        if not callable(function):
            raise InvalidInput(
                f"a functor needs a function or a dictionary, not {type(function).__name__}"
            )
        self._function = function

    def __call__(self, a: Any) -> Any:
        return self._function(self.source.canonical(a))


class MonotoneMap(Functor):
    """A functor between preorders: a ≤ b gives f(a) ≤ f(b)."""

    def _require_ends(self) -> None:
        super()._require_ends()
        if self.source.base != TRUTH:
            raise InvalidInput(
                "a monotone map runs between preorders: take underlying() or support() of each "
                "category, or use Functor"
            )


def identity(category: EnrichedCategory) -> Functor:
    return _functor(category, category, category.canonical)


def require_meeting(one: EnrichedCategory, other: EnrichedCategory, need: str) -> None:
    if one != other:
        raise InvalidInput(
            f"these functors do not meet: {need}, but {one!r} and {other!r} are different "
            "categories. Build both functors on the same one"
        )


def _functor(
    source: EnrichedCategory, target: EnrichedCategory, function: Callable[[Any], Any]
) -> Functor:
    return (MonotoneMap if source.base == TRUTH else Functor)(source, target, function)


def _compose(F: EnrichedFunctor, G: EnrichedFunctor, a: Any) -> Any:
    return G(F.image(a))


def _look_up(images: Mapping[Any, Any], a: Any) -> Any:
    if as_key(a) not in images:
        raise UnknownObject(f"the functor's dictionary has no image for {reprlib.repr(a)}")
    return images[a]
