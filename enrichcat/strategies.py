"""Hypothesis strategies for values, categories, functors, copresheaves, corpora and operators.

Each builds valid values directly, with no filtering, and keeps their numbers small and exact.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import permutations
from typing import TYPE_CHECKING, Any

from . import scalars
from .errors import require
from .operators import PositiveOperator
from .semantics import yoneda
from .text import Corpus
from .theory import (
    COST,
    TRUTH,
    UNIT_INTERVAL,
    Copresheaf,
    EnrichedCategory,
    FiniteCategory,
    Functor,
    MonoidalPreorder,
    OrdinaryCategory,
    PowerSet,
    Preorder,
    Quantale,
    Relations,
    title,
)
from .theory.bases import Reversed
from .theory.enumeration import FinitePreorder
from .theory.objects import listing
from .theory.quantales import Cost, ExtendedReals, Godel, Lukasiewicz, UnitInterval
from .theory.sets import infinite

if TYPE_CHECKING:
    import hypothesis
    from hypothesis.strategies import DrawFn, SearchStrategy
else:
    hypothesis = require("hypothesis", "hypothesis")

st = hypothesis.strategies
InvalidArgument = hypothesis.errors.InvalidArgument

__all__ = [
    "copresheaves",
    "corpora",
    "finite_categories",
    "functors",
    "loewner_chains",
    "ordinary_categories",
    "positive_operators",
    "preorders",
    "values",
]

MAX_PERMUTED = 100  # objects of a functor's target

_PROBABILITIES = [Fraction(p, q) for q in range(1, 13) for p in range(q + 1) if math.gcd(p, q) == 1]


def values(base: MonoidalPreorder = UNIT_INTERVAL) -> SearchStrategy[Any]:
    """Values of a built-in base, or of one that gives its ``values()``.

    They shrink towards 0, the empty set, or the first that is listed.

    Parameters
    ----------
    base
        The base whose values are drawn.

    Examples
    --------
    >>> from hypothesis import given, settings
    >>> @settings(max_examples=5, deadline=None)
    ... @given(values())
    ... def test(x):
    ...     assert 0 <= x <= 1
    >>> test()
    """
    _require(isinstance(base, MonoidalPreorder), f"base={base!r} is not a base")
    if isinstance(base, UnitInterval | Godel | Lukasiewicz):
        return st.sampled_from(_PROBABILITIES[:3]) | st.sampled_from(_PROBABILITIES)
    if isinstance(base, Cost):
        whole = st.sampled_from([*map(Fraction, range(6)), math.inf])
        return whole | st.builds(Fraction, st.integers(0, 40), st.integers(1, 4))
    if isinstance(base, ExtendedReals):
        return values(COST) | values(COST).map(operator.neg)
    if isinstance(base, PowerSet | Relations):
        return st.frozensets(st.sampled_from(base._elements) if base.items else st.nothing())
    if isinstance(base, Reversed):
        return values(base.op())
    if described := infinite(base.values()):
        return st.randoms(use_true_random=False).map(described.draw)
    listed = listing(base.values)
    if not listed:
        raise InvalidArgument(f"{title(base)} lists no values(): write a strategy for them")
    return st.sampled_from(listed)


def finite_categories(
    base: Quantale = UNIT_INTERVAL,
    *,
    elements: SearchStrategy[Any] | None = None,
    min_size: int = 1,
    max_size: int = 5,
) -> SearchStrategy[FiniteCategory]:
    """Free categories on the objects 0, 1, 2, …, whose edges have weights from ``elements``.

    Some graphs are symmetric, some have no cycle, and some are in layers.
    They shrink towards fewer objects and fewer edges.

    Parameters
    ----------
    base
        A quantale, since a free category needs joins.
    elements
        A strategy for the weights, by default ``values(base)``.
    min_size, max_size
        Bounds on the number of objects.

    Examples
    --------
    >>> from hypothesis import given, settings
    >>> @settings(max_examples=5, deadline=None)
    ... @given(finite_categories())
    ... def test(C):
    ...     assert C.hom(0, 0) == 1
    >>> test()
    """
    return _free(base, _sizes(min_size, max_size), _weights(base, elements))


# Hypothesis shows what a composite strategy draws by its repr, and what `map` gives as a call.
@st.composite
def _free(draw: DrawFn, base: Quantale, sizes: Any, weights: Any) -> FiniteCategory:
    size = draw(sizes)
    return FiniteCategory.free(draw(_graphs(size, weights)), base, objects=range(size))


def preorders(*, min_size: int = 1, max_size: int = 5) -> SearchStrategy[Preorder]:
    """Preorders on 0, 1, 2, …. They shrink towards fewer objects and fewer relations.

    Parameters
    ----------
    min_size, max_size
        Bounds on the number of objects.

    Examples
    --------
    >>> from hypothesis import given, settings
    >>> @settings(max_examples=5, deadline=None)
    ... @given(preorders())
    ... def test(P):
    ...     assert P.leq(0, 0)
    >>> test()
    """
    tables = finite_categories(TRUTH, elements=st.just(True), min_size=min_size, max_size=max_size)
    return tables.map(FinitePreorder.of)


def ordinary_categories(*, max_size: int = 3, max_set: int = 3) -> SearchStrategy[OrdinaryCategory]:
    """Ordinary categories on 0, 1, 2, …, as generated by a few functions between small sets.

    They shrink towards fewer objects and fewer arrows.

    Parameters
    ----------
    max_size
        The most objects.
    max_set
        The most elements of each set, from 1 to 4.

    Examples
    --------
    >>> from hypothesis import given, settings
    >>> @settings(max_examples=5, deadline=None)
    ... @given(ordinary_categories())
    ... def test(C):
    ...     assert C.hom(0, 0) >= 1
    >>> test()
    """
    _require(max_size >= 1 and 1 <= max_set <= 4, "max_size must be from 1, and max_set 1 to 4")

    @st.composite
    def concrete(draw: DrawFn) -> OrdinaryCategory:
        sizes = draw(st.lists(st.integers(1, max_set), min_size=1, max_size=max_size))
        objects = st.sampled_from(range(len(sizes)))
        ends = draw(st.lists(st.tuples(objects, objects), max_size=len(sizes) + 2))
        maps = [
            (a, b, draw(st.tuples(*[st.integers(0, sizes[b] - 1)] * sizes[a]))) for a, b in ends
        ]
        return _generated_by(sizes, maps)

    return concrete()


def _generated_by(sizes: list[int], maps: list[Any]) -> OrdinaryCategory:
    """A function is (source, target, images). The arrows are named f0, f1, …, identities first."""

    def then(f: Any, g: Any) -> Any:
        return f[0], g[1], tuple(g[2][x] for x in f[2])

    found = [(a, a, tuple(range(n))) for a, n in enumerate(sizes)]
    for f in found:  # which grows
        found += dict.fromkeys(h for g in maps if g[0] == f[1] and (h := then(f, g)) not in found)
    names = {f: f"f{i}" for i, f in enumerate(found)}
    functions = dict(zip(names.values(), names, strict=True))
    return OrdinaryCategory(
        {name: f[:2] for f, name in names.items()},
        lambda f, g: names[then(functions[f], functions[g])],
        {a: f"f{a}" for a in range(len(sizes))},
    )


def functors(
    base: Quantale | None = None,
    *,
    source: EnrichedCategory | None = None,
    target: EnrichedCategory | None = None,
    elements: SearchStrategy[Any] | None = None,
    min_size: int = 1,
    max_size: int = 4,
) -> SearchStrategy[Functor]:
    """Functors. A category that is not given is drawn to fit; one that is must list its objects.

    The base is that of the given categories, or else ``UNIT_INTERVAL``.
    They shrink towards a constant functor between small categories.

    Parameters
    ----------
    base
        A quantale.
    source, target
        Categories to keep fixed.
    elements
        A strategy for the weights, by default ``values(base)``.
    min_size, max_size
        Bounds on the number of objects of a category that is drawn.

    Examples
    --------
    >>> from hypothesis import given, settings
    >>> @settings(max_examples=5, deadline=None)
    ... @given(functors())
    ... def test(F):
    ...     assert F(0) in F.target
    >>> test()
    """
    given = [each for each in (source, target) if each is not None]
    for each in given:
        _require_listed(each)
    V: Any = base or (given[0].base if given else UNIT_INTERVAL)
    _require(all(each.base == V for each in given), f"both categories must be over {V!r}")
    _require(target is None or len(target.listed_objects()) > 0, "the target has no object")
    if source is not None and target is not None:
        return _between(source, target)
    sizes, weights = _sizes(min_size, max_size), _weights(V, elements)
    _require(max_size > 0 or target is not None, "a target needs an object, but max_size=0")
    if source is not None:
        return _out_of(source, _sizes(max(min_size, 1), max_size), weights)
    if target is not None:
        return _into(target, sizes, weights)
    targets = finite_categories(V, elements=elements, min_size=max(min_size, 1), max_size=max_size)
    return targets.flatmap(lambda drawn: _into(drawn, sizes, weights))


@st.composite
def _into(draw: DrawFn, D: Any, sizes: Any, weights: Any) -> Functor:
    """Any edges will do that lie below the homs between the images."""
    V, size, objects = D.base, draw(sizes), D.listed_objects()
    images = [objects[i] for i in draw(_maps(size, len(objects)))]
    edges = {
        (a, b): V.meet([weight, D.hom(images[a], images[b])])
        for (a, b), weight in draw(_graphs(size, weights)).items()
    }
    C = FiniteCategory.free(edges, V, objects=range(size), domain=D.domain)
    return Functor(C, D, dict(enumerate(images)))


@st.composite
def _out_of(draw: DrawFn, C: Any, sizes: Any, weights: Any) -> Functor:
    """Any edges will do that lie above the homs of the source."""
    V, size, objects = C.base, draw(sizes), C.listed_objects()
    images = dict(zip(objects, draw(_maps(len(objects), size)), strict=True))
    edges = draw(_graphs(size, weights))
    for a, x in images.items():
        for b, hom in C.homs_from(a).items():
            edges[x, images[b]] = V.join([hom, edges.get((x, images[b]), V.bottom)])
    return Functor(C, FiniteCategory.free(edges, V, objects=range(size), domain=C.domain), images)


@st.composite
def _between(draw: DrawFn, C: EnrichedCategory, D: EnrichedCategory) -> Functor:
    """Give each object the first image that fits, from a drawn one on, and back up if none does."""
    objects, options = list(C.listed_objects()), list(D.listed_objects())
    starts = [draw(st.integers(0, len(options) - 1)) for _ in objects]
    images: list[Any] = []

    def fitting(a: Any, start: int) -> Iterator[Any]:
        placed = list(zip(objects, images, strict=False))
        for x in options[start:] + options[:start]:
            if all(
                D.hom_at_least(x, y, C.hom(a, b)) and D.hom_at_least(y, x, C.hom(b, a))
                for b, y in (*placed, (a, x))
            ):
                yield x

    pending: list[Iterator[Any]] = []
    while (turn := len(images)) < len(objects):
        if len(pending) == turn:
            pending.append(fitting(objects[turn], starts[turn]))
        try:
            images.append(next(pending[-1]))
        except StopIteration:
            _require(turn > 0, f"there is no functor from {C!r} to {D!r}")
            del pending[-1], images[-1]
    return Functor(C, D, dict(zip(objects, images, strict=True)))


def copresheaves(
    category: EnrichedCategory, *, elements: SearchStrategy[Any] | None = None, max_size: int = 4
) -> SearchStrategy[Copresheaf]:
    """Joins of up to ``max_size`` representables, with weights from ``elements``.

    Every copresheaf is a join of representables. They shrink towards the one that is all bottom.

    Parameters
    ----------
    category
        A category over a quantale, which lists its objects.
    elements
        A strategy for the weights, by default ``values(base)``.
    max_size
        The most representables in a join.

    Examples
    --------
    >>> from hypothesis import given, settings
    >>> C = FiniteCategory.free({("a", "b"): 1})
    >>> @settings(max_examples=5, deadline=None)
    ... @given(copresheaves(C))
    ... def test(f):
    ...     assert f("a") <= f("b")
    >>> test()
    """
    _require_listed(category)
    _sizes(0, max_size)
    return _joins(category, _weights(category.base, elements), max_size)


@st.composite
def _joins(draw: DrawFn, C: EnrichedCategory, weights: Any, most: int) -> Copresheaf:
    h, bottom = yoneda(C), Copresheaf(C, {})
    if not (objects := C.listed_objects()):
        return bottom
    terms = draw(st.lists(st.tuples(weights, st.integers(0, len(objects) - 1)), max_size=most))
    ws = [C.base.unit, *(w for w, _ in terms)]
    return bottom.join(*(h(objects[i]) for _, i in terms), weights=ws)


def corpora(
    *,
    words: Sequence[str] = ("a", "b", "c"),
    length: int | None = None,
    weights: SearchStrategy[Any] | None = None,
    min_size: int = 1,
    max_size: int = 10,
) -> SearchStrategy[Corpus]:
    """Corpora of ``min_size`` to ``max_size`` distinct sequences, by default of length 2 to 4.

    They shrink towards one short sequence of the first word, with weight 1.

    Parameters
    ----------
    words
        The vocabulary.
    length
        The number of words in each sequence.
    weights
        A strategy for the weight of a sequence, by default a whole number from 1 to 6.
    min_size, max_size
        Bounds on the number of distinct sequences.

    Examples
    --------
    >>> from hypothesis import given, settings
    >>> @settings(max_examples=5, deadline=None)
    ... @given(corpora(length=3))
    ... def test(corpus):
    ...     assert corpus.length == 3
    >>> test()
    """
    _sizes(min_size, max_size, least=1)
    _require(length is None or length >= 2, f"length={length} is below 2")
    distinct = list(dict.fromkeys(words))
    lengths = [n for n in ([length] if length else (2, 3, 4)) if len(distinct) ** n >= min_size]
    _require(bool(lengths), f"{len(distinct)} words do not make min_size={min_size} sequences")

    @st.composite
    def tables(draw: DrawFn) -> dict[tuple[str, ...], Any]:
        n, k = draw(st.sampled_from(lengths)), len(distinct)
        numbers = st.sampled_from(range(k**n)) if k**n < 10_000 else st.integers(0, k**n - 1)
        counts = st.integers(1, 6) if weights is None else weights
        table = draw(
            st.dictionaries(numbers, counts, min_size=min_size, max_size=min(max_size, k**n))
        )
        return {tuple(distinct[x // k**i % k] for i in range(n)): w for x, w in table.items()}

    # A corpus's repr does not list its sequences, so a failing example is shown as this call.
    return tables().map(Corpus.from_weights)


def positive_operators(*, min_size: int = 1, max_size: int = 3) -> SearchStrategy[PositiveOperator]:
    """Sums of a few v v*, often singular, and sometimes with square roots.

    Within one test, all that are drawn with these bounds have one size, as do ``loewner_chains``.
    They shrink towards the smallest zero matrix.

    Parameters
    ----------
    min_size, max_size
        Bounds on the side of a matrix.

    Examples
    --------
    >>> from hypothesis import given, settings
    >>> @settings(max_examples=5, deadline=None)
    ... @given(positive_operators())
    ... def test(A):
    ...     assert A <= 2 * A
    >>> test()
    """
    return _operators(_dimension(min_size, max_size))


def loewner_chains(
    *, length: int = 3, min_size: int = 1, max_size: int = 3
) -> SearchStrategy[tuple[PositiveOperator, ...]]:
    """Operators A₁ ≥ A₂ ≥ …, so that homs run from each to the next. Some steps are ties.

    They shrink towards a chain of zeros.

    Parameters
    ----------
    length
        The number of operators.
    min_size, max_size
        Bounds on the side of a matrix.

    Examples
    --------
    >>> from hypothesis import given, settings
    >>> @settings(max_examples=5, deadline=None)
    ... @given(loewner_chains(length=2))
    ... def test(chain):
    ...     assert chain[1] <= chain[0]
    >>> test()
    """
    _require(length >= 1, f"length={length} is below 1")
    return _chains(_dimension(min_size, max_size), length)


@st.composite
def _operators(draw: DrawFn, sizes: Any) -> PositiveOperator:
    size = draw(sizes)
    return _operator(size, draw(_vectors(size, size + 1)))


@st.composite
def _chains(draw: DrawFn, sizes: Any, length: int) -> tuple[PositiveOperator, ...]:
    size = draw(sizes)
    steps = [draw(_vectors(size, 2)) for _ in range(length)]
    return tuple(_operator(size, [v for step in steps[i:] for v in step]) for i in range(length))


def _vectors(size: int, most: int) -> SearchStrategy[list[Any]]:
    entries = st.sampled_from([0, 1, -1, 2, 0, 1, -2, 3, Fraction(1, 2), scalars.sqrt(2)])
    return st.lists(st.lists(entries, min_size=size, max_size=size), max_size=most)


def _operator(size: int, vectors: list[Any]) -> PositiveOperator:
    return PositiveOperator.from_vectors(vectors or [[0] * size])


def _dimension(min_size: int, max_size: int) -> SearchStrategy[int]:
    return st.shared(_sizes(min_size, max_size, least=1), key=(__name__, min_size, max_size))


def _sizes(min_size: int, max_size: int, least: int = 0) -> SearchStrategy[int]:
    _require(
        isinstance(min_size, int) and isinstance(max_size, int) and least <= min_size <= max_size,
        f"sizes need {least} ≤ min_size ≤ max_size, not {min_size=} and {max_size=}",
    )
    return st.integers(min_size, max_size)


def _weights(base: MonoidalPreorder, elements: SearchStrategy[Any] | None) -> SearchStrategy[Any]:
    _require(isinstance(base, Quantale), f"base={base!r} is not a Quantale, so it has no joins")
    return values(base) if elements is None else elements


@st.composite
def _graphs(draw: DrawFn, size: int, weights: SearchStrategy[Any]) -> dict[Any, Any]:
    """Edges at random soon close up into one cycle, so most graphs are then given a shape."""
    if not (pairs := list(permutations(range(size), 2))):
        return {}
    shape = draw(st.sampled_from(["any", "symmetric", "acyclic", "layered"]))
    edges = draw(st.dictionaries(st.sampled_from(pairs), weights))
    if shape == "any":
        return edges
    if shape == "symmetric":
        return {pair: w for (a, b), w in edges.items() for pair in ((a, b), (b, a))}
    place = draw(st.permutations(range(size)))
    if shape == "acyclic":
        return {(a, b): w for (a, b), w in edges.items() if place[a] < place[b]}
    layers, usual = draw(st.sampled_from([2, -2, 3])), draw(weights)  # below 0, upside down
    layer = [int(i * layers / size) for i in place]
    return {(a, b): edges.get((a, b), usual) for a, b in pairs if layer[a] < layer[b]}


def _maps(size: int, count: int) -> SearchStrategy[list[int]]:
    """Images below ``count`` for ``size`` objects. Half are as near to a bijection as can be."""
    spread = st.permutations(range(count)).map(lambda xs: [xs[a % count] for a in range(size)])
    any_map = st.lists(st.integers(0, count - 1), min_size=size, max_size=size)
    return any_map | spread if count <= MAX_PERMUTED else any_map


def _require_listed(category: EnrichedCategory) -> None:
    _require(isinstance(category, EnrichedCategory), f"{category!r} is not a category")
    _require(listing(category.objects) is not None, f"{category!r} lists no objects: restrict it")


def _require(condition: bool, message: str) -> None:
    if not condition:
        raise InvalidArgument(message)
