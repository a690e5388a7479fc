"""Strict monoidal categories, and the strict monoidal functors between them.

A monoidal preorder is the case with at most one arrow between two objects.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import wraps
from typing import Any

from ...errors import InvalidInput
from ...prover import symbolic
from ..laws import Law, same
from ..objects import listing
from ..structures import Checkable, title


class MonoidalCategory(Checkable):
    """A base whose homs are its objects, with an associative ⊗ on both objects and arrows.

    Give it ``unit``, ``tensor``, ``ends``, ``identity``, ``compose`` and ``tensor_arrows``. Its
    laws range over ``arrows()``. Opposites and products need ``swap``, and magnitude ``size``.

    >>> from enrichcat.theory import check
    >>> class Signs(MonoidalCategory):  # one object, whose arrows are 1 and -1
    ...     unit = "*"
    ...     def tensor(self, a, b): return "*"
    ...     def ends(self, f): return "*", "*"
    ...     def identity(self, a): return 1
    ...     def compose(self, f, g): return f * g
    ...     def tensor_arrows(self, f, g): return f * g
    ...     def arrows(self): return [1, -1]
    >>> print(check(Signs()).verdict)
    proved
    """

    unit: Any

    @abstractmethod
    def tensor(self, a: Any, b: Any) -> Any:
        """The object a ⊗ b."""

    @abstractmethod
    def ends(self, f: Any) -> tuple[Any, Any]:
        """The source and the target of an arrow."""

    @abstractmethod
    def identity(self, a: Any) -> Any:
        """The identity arrow of an object."""

    @abstractmethod
    def compose(self, f: Any, g: Any) -> Any:
        """The arrow f and then g."""

    @abstractmethod
    def tensor_arrows(self, f: Any, g: Any) -> Any:
        """The arrow f ⊗ g."""

    def arrows(self) -> Iterable[Any] | None:
        """All the arrows, if they can be listed."""
        return None

    def equal(self, f: Any, g: Any) -> bool:
        """Are two parallel arrows the same? Matrices are compared entry by entry."""
        return same(*(h.tolist() if hasattr(h, "tolist") else h for h in (f, g)))

    def swap(self, a: Any, b: Any) -> Any:
        """The symmetry a ⊗ b → b ⊗ a."""
        raise InvalidInput(f"opposites and products need a symmetry: define {title(self)}.swap")

    def size(self, a: Any) -> Any:
        """A number for each object, with |1| = 1 and |a ⊗ b| = |a| |b|."""
        raise InvalidInput(f"a magnitude needs the size of a hom: define {title(self)}.size")

    def is_bottom(self, a: Any) -> bool:
        """Is it initial, as the empty set is? A proof relies on this only in a built-in base."""
        return False

    def objects(self) -> Iterable[Any] | None:
        return self.arrows()

    def _linked_(self, f: Any, g: Any) -> bool:
        return same(self.ends(f)[1], self.ends(g)[0])

    def _defines_(self, method: str) -> bool:
        return getattr(type(self), method) is not getattr(MonoidalCategory, method)

    def laws(self) -> Sequence[Law]:
        """Those of a category, that ⊗ is a functor, and that it is strictly a monoid."""
        if not hasattr(self, "unit") or callable(self.unit):
            raise InvalidInput(f"{title(self)} has no unit: set `unit` as an attribute")
        return (*self._typing(), *self._equations(), *self._symmetry(), *self._sizes())

    def _typing(self) -> Iterator[Law]:
        ends, one = self.ends, self.identity
        yield typing("the ends of identities", self, lambda f: (one(a := ends(f)[0]), a, a))
        yield typing(
            "the ends of composites",
            self,
            lambda f, g: (self.compose(f, g), ends(f)[0], ends(g)[1]),
            given=self._linked_,
        )
        yield typing(
            "the ends of tensors",
            self,
            lambda f, g: (self.tensor_arrows(f, g), *map(self.tensor, ends(f), ends(g))),
        )

        if (arrows := listing(self.arrows)) is not None:

            def made(f: Any, g: Any) -> tuple[list[Any], Any]:
                composites = [self.compose(f, g)] if self._linked_(f, g) else []
                return [*map(one, ends(f)), self.tensor_arrows(f, g), *composites], "arrows()"

            def are_listed(some: Any, _: object) -> bool:
                return all(any(self._identical(f, g) for g in arrows) for f in some)

            yield Law("the unit is listed", lambda: ([one(self.unit)], "arrows()"), are_listed)
            yield Law("the arrows are all listed", made, are_listed)

    def _equations(self) -> Iterator[Law]:
        then, times, one, meet = self.compose, self.tensor_arrows, self.identity, self._linked_
        equal, source = self._identical, self._source
        yield Law("left identity", lambda f: (then(one(source(f)), f), f), equal)
        yield Law("right identity", lambda f: (then(f, one(self.ends(f)[1])), f), equal)
        yield Law(
            "associativity",
            lambda f, g, h: (then(then(f, g), h), then(f, then(g, h))),
            equal,
            given=lambda f, g, h: meet(f, g) and meet(g, h),
        )
        yield Law(
            "tensors of identities",
            lambda f, g: (times(one(a := source(f)), one(b := source(g))), one(self.tensor(a, b))),
            equal,
        )
        yield Law(
            "interchange",
            lambda f, g, h, k: (times(then(f, g), then(h, k)), then(times(f, h), times(g, k))),
            equal,
            given=lambda f, g, h, k: meet(f, g) and meet(h, k),
        )
        yield Law("left unit", lambda f: (times(one(self.unit), f), f), equal)
        yield Law("right unit", lambda f: (times(f, one(self.unit)), f), equal)
        yield Law(
            "associativity of the tensor",
            lambda f, g, h: (times(times(f, g), h), times(f, times(g, h))),
            equal,
        )

    def _symmetry(self) -> Iterator[Law]:
        then, times, one, swap = self.compose, self.tensor_arrows, self.identity, self.swap

        def typed(f: Any, g: Any) -> tuple[Any, Any, Any]:
            a, b = map(self._source, (f, g))
            return swap(a, b), self.tensor(a, b), self.tensor(b, a)

        def natural(f: Any, g: Any) -> tuple[Any, Any]:
            before, after = map(swap, self.ends(f), self.ends(g))
            return then(times(f, g), after), then(before, times(g, f))

        def twice(f: Any, g: Any) -> tuple[Any, Any]:
            a, b = map(self._source, (f, g))
            return then(swap(a, b), swap(b, a)), one(self.tensor(a, b))

        def hexagon(f: Any, g: Any, h: Any) -> tuple[Any, Any]:
            a, b, c = map(self._source, (f, g, h))
            steps = times(swap(a, b), one(c)), times(one(b), swap(a, c))
            return swap(a, self.tensor(b, c)), then(*steps)

        if self._defines_("swap"):
            yield typing("the ends of the swap", self, typed)
            yield Law("the swap is natural", natural, self._identical)
            yield Law("the swap is its own inverse", twice, self._identical)
            yield Law("the hexagon", hexagon, self._identical)

    def _sizes(self) -> Iterator[Law]:
        def multiply(f: Any, g: Any) -> tuple[Any, Any]:
            a, b = map(self._source, (f, g))
            return self.size(self.tensor(a, b)), self.size(a) * self.size(b)

        if self._defines_("size"):
            yield Law("the unit has size 1", lambda: (self.size(self.unit), 1))
            yield Law("sizes multiply", multiply)

    def _source(self, f: Any) -> Any:
        return self.ends(f)[0]

    def _identical(self, f: Any, g: Any) -> bool:
        return same(tuple(self.ends(f)), tuple(self.ends(g))) and self.equal(f, g)


@symbolic
def typing(name: str, V: MonoidalCategory, claim: Callable[..., Any], **options: Any) -> Law:
    """The law that an arrow has the right ends. The claim gives it, its source and its target."""

    @wraps(claim)
    def sides(*case: Any) -> tuple[Any, Any]:
        arrow, *ends = claim(*case)
        return list(V.ends(arrow)), ends

    return Law(name, sides, prerequisite=True, **options)


class MonoidalFunctor(Checkable):
    """A change of base that keeps ⊗, its unit, composites and identities exactly.

    Parameters
    ----------
    source, target
        Two monoidal categories.
    on_objects, on_arrows
        The two maps, as functions.

    >>> import enrichcat as ec
    >>> ec.LINEARIZE(ec.FINITE_SETS.arrow([1, 0], 2))
    LinearMap([[0, 1], [1, 0]])
    """

    _fixed_ = ("source", "target", "on_objects", "_on_arrows")

    def __init__(
        self,
        source: MonoidalCategory,
        target: MonoidalCategory,
        on_objects: Callable[[Any], Any],
        on_arrows: Callable[[Any], Any],
    ) -> None:
        self.source, self.target = require_monoidal(source), require_monoidal(target)
        self.on_objects, self._on_arrows = on_objects, on_arrows

    def __call__(self, f: Any) -> Any:
        """The image of an arrow."""
        return self._on_arrows(f)

    def laws(self) -> Sequence[Law]:
        V, W, F, F0, equal = self.source, self.target, self, self.on_objects, self.target._identical
        return (
            typing("the ends of images", W, lambda f: (F(f), *map(F0, V.ends(f)))),
            Law("the unit", lambda: (F0(V.unit), W.unit)),
            Law(
                "identities", lambda f: (F(V.identity(a := V._source(f))), W.identity(F0(a))), equal
            ),
            Law(
                "composites",
                lambda f, g: (F(V.compose(f, g)), W.compose(F(f), F(g))),
                equal,
                given=V._linked_,
            ),
            Law(
                "tensors",
                lambda f, g: (F(V.tensor_arrows(f, g)), W.tensor_arrows(F(f), F(g))),
                equal,
            ),
        )

    def _carrier_(self) -> Checkable:
        return self.source

    def _title_(self) -> str:
        return f"{type(self).__name__}({title(self.source)} → {title(self.target)})"


def require_monoidal(base: object) -> MonoidalCategory:
    if not isinstance(base, MonoidalCategory):
        raise InvalidInput(f"this needs an instance of a MonoidalCategory, not {base!r}")
    return base
