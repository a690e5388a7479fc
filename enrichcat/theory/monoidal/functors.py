"""Functors and natural transformations between categories over a monoidal category (Kelly, §1.2).

A functor has an arrow C(a, b) → D(Fa, Fb) that keeps composition and the units. A natural
transformation has a component 1 → D(Fa, Ga) that commutes with every arrow of C.
"""

import reprlib
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import pairwise, product
from typing import Any

from ...errors import InvalidInput, UnknownObject
from ...prover import symbolic
from ..bases import require_same
from ..categories import identity_of
from ..functors import EnrichedFunctor, MonotoneMap, require_meeting
from ..laws import Law
from ..objects import alike, listing
from ..structures import Checkable
from .bases import typing
from .categories import VCategory, generated, proper_arrows
from .concrete import FINITE_SETS, Concrete
from .diagrams import Along, Diagram, DiagramBackend, composable, spelled


@symbolic
class VFunctor(EnrichedFunctor):
    """A map of objects, with an arrow C(a, b) → D(Fa, Fb) of the base for each two.

    ``from_arrows`` makes one from the names of the arrows.

    Parameters
    ----------
    source, target
        Two categories over one base that has arrows.
    on_objects
        A function, or {object: image}.
    on_homs
        A function of two objects a and b, which gives that arrow.

    >>> import enrichcat as ec
    >>> parity = ec.OrdinaryCategory.from_monoid([0, 1], int.__xor__)
    >>> to_zero = ec.FINITE_SETS.arrow([0, 0], 2)
    >>> trivial = VFunctor(parity, parity, {"*": "*"}, lambda a, b: to_zero)
    >>> print(ec.check(trivial).verdict, trivial.arrow(1))
    proved 0
    """

    _fixed_ = ("source", "target", "_on_objects", "on_homs")
    _backend_ = DiagramBackend
    source: VCategory
    target: VCategory

    def __init__(
        self,
        source: VCategory,
        target: VCategory,
        on_objects: Callable[[Any], Any] | Mapping[Any, Any],
        on_homs: Callable[[Any, Any], Any],
    ) -> None:
        _require_ends(source, target)
        self.source, self.target, self.on_homs = source, target, on_homs
        self._on_objects = _function(on_objects, "image")

    def __call__(self, a: Any) -> Any:
        return self._on_objects(self.source.canonical(a))

    def laws(self) -> Sequence[Law]:
        """Its arrows have the right ends, and keep the units and composition."""
        C, D, V, F0, F = self.source, self.target, self.source.base, self.image, self.on_homs

        def names(*chain: Any) -> list[Sequence[Any]]:
            ends = F0(chain[0]), F0(chain[-1])
            return [*(C.arrows(a, b) for a, b in pairwise(chain)), D.arrows(*ends)]

        diagram = partial(Diagram, holds=V.equal, base=V)
        typed = typing(
            "the ends of images",
            V,
            lambda a, b: (F(a, b), C.hom(a, b), D.hom(F0(a), F0(b))),
            given=composable(C),
        )
        identities = diagram(
            "identities",
            lambda a: (V.compose(C.unit(a), F(a, a)), D.unit(F0(a))),
            names=lambda a: [[a], *names(a)],
            sentence="the identity of {0} goes to {1}, and not to {2}",
        )
        composites = diagram(
            "functoriality",
            lambda a, b, c: (
                V.compose(C.composition(a, b, c), F(a, c)),
                V.compose(V.tensor_arrows(F(a, b), F(b, c)), D.composition(F0(a), F0(b), F0(c))),
            ),
            given=composable(C),
            names=names,
            sentence="F({0} then {1}) is {2}, but F({0}) then F({1}) is {3}",
        )
        return (
            typed.as_axiom(Along.CHAINS, self),
            identities,
            composites.as_axiom(Along.CHAINS, self),
        )

    @classmethod
    def from_arrows(
        cls,
        source: VCategory,
        target: VCategory,
        arrows: Mapping[Any, Any],
        objects: Mapping[Any, Any] | None = None,
    ) -> "VFunctor":
        """The functor with these images. ``check`` says whether it is one.

        Parameters
        ----------
        source, target
            Two ordinary categories, or two linear ones.
        arrows
            {arrow: image}. The identities and, in an ordinary category, the composites may be
            left out. In a linear category an image may be {arrow: coefficient}, and 0 is {}.
        objects
            {object: image}, for any object that the arrows do not show.

        >>> import enrichcat as ec
        >>> def cycle(n): return ec.OrdinaryCategory.from_monoid(range(n), lambda a, b: (a + b) % n)
        >>> VFunctor.from_arrows(cycle(3), cycle(6), {1: 2}).arrow(2)
        4
        """
        _require_ends(C := source, D := target)
        if not isinstance(arrows, Mapping):
            raise InvalidInput(f"the images come as {{arrow: image}}, not {reprlib.repr(arrows)}")
        F, images = dict(objects or {}), dict[Any, Any]()
        for f, image in arrows.items():
            if images.setdefault(C.arrow(f), D.arrow(image)) != D.arrow(image):
                raise InvalidInput(f"{f!r} is {C.arrow(f)!r}, but they are given different images")
        if len(D.listed_objects()) == 1:
            F = dict.fromkeys(C.listed_objects(), D.listed_objects()[0]) | F
        for f, image in images.items():
            if image != {}:  # which is 0, and has no ends
                F = dict(zip(C.ends(f), D.ends(image), strict=True)) | F
        F0 = _function(F, "image under objects=")
        for f in C._ends.keys() - proper_arrows(C):
            images.setdefault(f, D.identity_arrow(F0(C.ends(f)[0])))
        composites = generated(C, list(images), C.compose) if C.base == FINITE_SETS else {}
        for h, factors in composites.items():
            if factors and h not in images:
                images[h] = D.compose(*map(images.get, factors))
        image_of = _function(images, "image")
        homs = {
            (a, b): D._pick_([image_of(f) for f in C.arrows(a, b)], F0(a), F0(b))
            for a, b in product(C.listed_objects(), repeat=2)
        }
        return cls(C, D, F, partial(_of_pair, homs))

    def arrow(self, f: Any) -> Any:
        """The image of an arrow, by name."""
        a, b = self.source.ends(f)
        image = self.source.base.compose(self.source._pick_([f], a, b), self.on_homs(a, b))
        return self.target._name_(image, self.image(a), self.image(b))

    def __rshift__(self, other: Any) -> "VFunctor":
        """First this, then the other."""
        if not isinstance(other, VFunctor):
            return NotImplemented
        require_meeting(self.target, other.source, "F >> G needs G to start where F ends")
        F, G = self, other

        def on_homs(a: Any, b: Any) -> Any:
            return F.source.base.compose(F.on_homs(a, b), G.on_homs(F(a), F(b)))

        return VFunctor(F.source, G.target, lambda a: G(F.image(a)), on_homs)

    def op(self) -> "VFunctor":
        """The same maps, between the opposite categories."""
        return VFunctor(self.source.op(), self.target.op(), self, lambda a, b: self.on_homs(b, a))

    def change_base(self, change: Any) -> "VFunctor":
        """The same map of objects, with a ``MonoidalFunctor`` applied to its arrows."""
        C, D = self.source.change_base(change), self.target.change_base(change)
        return VFunctor(C, D, self, lambda a, b: change(self.on_homs(a, b)))

    def support(self) -> MonotoneMap:
        """The map of objects, between the preorders of "there is an arrow"."""
        return MonotoneMap(self.source.support(), self.target.support(), self)

    def __eq__(self, other: object) -> bool:
        if not (isinstance(other, VFunctor) and super().__eq__(other)):
            return False
        pairs = product(listing(self.source.objects) or (), repeat=2)
        return all(alike(self.on_homs(*pair), other.on_homs(*pair)) for pair in pairs)

    __hash__ = EnrichedFunctor.__hash__


@identity_of.register
def _identity(C: VCategory) -> VFunctor:
    return VFunctor(C, C, C.canonical, partial(_unchanged, C))


@symbolic
def _unchanged(C: VCategory, a: Any, b: Any) -> Any:
    return C.base.identity(C.hom(a, b))


@symbolic
class VTransformation(Checkable):
    """A natural transformation α: F ⇒ G. For each f from a to b, Ff then α(b) is α(a) then Gf.

    Parameters
    ----------
    F, G
        Two functors with one source and one target.
    components
        A function, or {object: α(a)}. Over finite sets or vector spaces α(a) is the name of an
        arrow from Fa to Ga. Over another base it is an arrow 1 → D(Fa, Ga).

    >>> import enrichcat as ec
    >>> C = ec.OrdinaryCategory.from_monoid("1ab", lambda f, g: g if f == "1" else f)
    >>> print(ec.check(VTransformation(C.identity(), C.identity(), {"*": "a"})).counterexamples[0])
    naturality fails: F(b) then α is b, but α then G(b) is a
    """

    _fixed_ = ("F", "G", "_components")
    _backend_ = DiagramBackend

    def __init__(
        self, F: VFunctor, G: VFunctor, components: Callable[[Any], Any] | Mapping[Any, Any]
    ) -> None:
        if not (isinstance(F, VFunctor) and isinstance(G, VFunctor)):
            raise InvalidInput(
                "this needs two VFunctors: over a preorder, use NaturalTransformation"
            )
        require_meeting(F.source, G.source, "F ⇒ G needs them to share a source")
        require_meeting(F.target, G.target, "F ⇒ G needs them to share a target")
        self.F, self.G, self.domain = F, G, F.domain & G.domain
        self._components = _function(components, "component")

    def component(self, a: Any) -> Any:
        """The arrow 1 → D(Fa, Ga) of the base."""
        D, given = self.F.target, self._components(a)
        is_named = isinstance(D.base, Concrete)
        return D._pick_([given], self.F.image(a), self.G.image(a)) if is_named else given

    def laws(self) -> Sequence[Law]:
        """The components have the right ends, and each square commutes."""
        F, G, alpha, C, D = self.F, self.G, self.component, self.F.source, self.F.target
        V, m = D.base, D.composition
        typed = typing(
            "the ends of components", V, lambda a: (alpha(a), V.unit, D.hom(F.image(a), G.image(a)))
        )
        naturality = Diagram(
            "naturality",
            lambda a, b: (
                V.compose(V.tensor_arrows(F.on_homs(a, b), alpha(b)), m(F(a), F(b), G(b))),
                V.compose(V.tensor_arrows(alpha(a), G.on_homs(a, b)), m(F(a), G(a), G(b))),
            ),
            V.equal,
            given=composable(C),
            base=V,
            names=lambda a, b: [C.arrows(a, b), D.arrows(F(a), G(b))],
            sentence="F({0}) then α is {1}, but α then G({0}) is {2}",
        )
        return typed, naturality.as_axiom(Along.CHAINS, self)

    def _carrier_(self) -> Checkable:
        return self.F.source


def _require_ends(source: object, target: object) -> None:
    if not (isinstance(source, VCategory) and isinstance(target, VCategory)):
        raise InvalidInput("a VFunctor runs between VCategories: over a preorder, use Functor")
    require_same(source.base, target.base, "the functor")


def _function(given: Any, what: str) -> Callable[[Any], Any]:
    if isinstance(given, Mapping):
        return partial(_look_up, dict(given), what)
    if not callable(given):
        raise InvalidInput(f"this needs a function or a dictionary, not {type(given).__name__}")
    return given  # type: ignore[no-any-return]


def _look_up(table: Mapping[Any, Any], what: str, key: Any) -> Any:
    if key not in table:
        raise UnknownObject(f"no {what} was given for {spelled(key):.80}")
    return table[key]


def _of_pair(table: Mapping[Any, Any], a: Any, b: Any) -> Any:
    return table[a, b]
