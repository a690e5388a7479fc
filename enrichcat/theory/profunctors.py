"""Profunctors: values Φ(a, b) with C(a′, a) ⊗ Φ(a, b) ⊗ D(b, b′) ≤ Φ(a′, b′).

One is held by its rows: Φ(a, −) is a copresheaf on D.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import chain, islice
from typing import Any, Generic, TypeAlias, TypeVar, cast

from attrs import evolve

from .. import drawing, scalars
from ..errors import EnrichcatError, InvalidInput
from ..markers import spell
from ..numerics import labelled
from ..prover import symbolic
from ..scalars import EVERYWHERE, Domain, Memo
from ..scalars.arrays import Array
from .backends.categories import matrix_of, stored
from .backends.profunctors import ProfunctorBackend
from .backends.protocol import backend_of, is_lawful
from .bases import admitted, membership, require_all, require_same
from .categories import EnrichedCategory, PreorderOfHoms, Sum, Tagged, member, quantale
from .changes import BaseChange
from .copresheaves import INSIDE, Copresheaf, ObjectMap, coproduct, representable
from .laws import Axiom, Law
from .matrices.matrix import LazyMatrix, Matrix, require_room
from .matrices.products import product
from .matrices.vectors import SEARCHED, braced
from .nuclei import ConceptLattice, Nucleus
from .objects import A, B, Roster, V, W, X, flatten, listing
from .quantales import TRUTH
from .reports import show
from .structures import Checkable, title

Y = TypeVar("Y")

Given: TypeAlias = (
    Callable[[A, B], V] | Mapping[tuple[A, B], V] | Sequence[Sequence[V]] | Array | Any
)

SMALL = 1_000  # objects a side, up to which a composite is one product of whole matrices


class Profunctor(Checkable, Generic[A, B, V]):
    """A value Φ(a, b) for a in C and b in D, with C(x, a) ⊗ Φ(a, b) ⊗ D(b, y) ≤ Φ(x, y).

    As with a functor, ``check`` says whether the law holds.

    Parameters
    ----------
    source, target
        C and D, over one quantale.
    function
        A function of two objects, a matrix, or ``{(a, b): value}`` with bottom for other pairs.
        A DataFrame is read by its labels.
    domain
        Where its symbols range, if it has any.

    >>> from enrichcat import COST, FiniteCategory
    >>> west, east = (FiniteCategory.free({pair: 1}, base=COST) for pair in [(0, 1), (2, 3)])
    >>> bridge = Profunctor(west, east, lambda a, b: b - a)
    >>> print((Profunctor.identity(west) >> bridge)(0, 3))
    3
    """

    _fixed_ = ("source", "target", "base")

    _backend_ = ProfunctorBackend
    _matrix: Matrix | LazyMatrix

    def __init__(
        self,
        source: EnrichedCategory[A, V],
        target: EnrichedCategory[B, V],
        function: Given[A, B, V],
        *,
        domain: Domain = EVERYWHERE,
    ) -> None:
        self.source, self.target, self.base = source, target, quantale(source)
        require_same(self.base, quantale(target), "the profunctor")
        self.domain = source.domain & target.domain & domain
        if isinstance(function, Matrix | LazyMatrix):
            self._matrix = function
        elif callable(function):
            rows = partial(_computed_row, target, function, self.domain)
            self._matrix = LazyMatrix(rows, partial(_tabulated, source, target, function))
        elif isinstance(function, Iterable) and not isinstance(function, str):
            with scalars.only(self.domain) as seen:
                read = _of_pairs if isinstance(function, Mapping) else _of_entries
                scalars.note((matrix := read(source, target, function)).values)
            self._rests_on_(seen.origin())._matrix = matrix
        else:
            raise InvalidInput(
                "a profunctor needs a function, a matrix or a dictionary, "
                f"not {type(function).__name__}"
            )

    @symbolic
    def laws(self) -> Sequence[Law]:
        """Each value lies in the base, and both categories act on them."""
        C, V, P = self.source, self.base, self
        D: EnrichedCategory[Any, Any] = C if self.target == C else self.target
        inside = membership(INSIDE, V, lambda a, b: (P(a, b), V.unit), over=(C, D))
        left = Law(
            "C(x, a) ⊗ Φ(a, b) ≤ Φ(x, b)",
            lambda x, a, b: (V.tensor(C.hom(x, a), P(a, b)), P(x, b)),
            V.leq,
            over=(C, C, D),
            premise=lambda x, a, b: C._linked_(x, a) and not V.is_bottom(P(a, b)),
        )
        right = Law(
            "Φ(a, b) ⊗ D(b, y) ≤ Φ(a, y)",
            lambda a, b, y: (V.tensor(P(a, b), D.hom(b, y)), P(a, y)),
            V.leq,
            over=(C, D, D),
            premise=lambda a, b, y: D._linked_(b, y) and not V.is_bottom(P(a, b)),
        )
        return (
            inside.as_axiom(Axiom.MEMBERSHIP, self),
            left.as_axiom(Axiom.LEFT_ACTION, self),
            right.as_axiom(Axiom.RIGHT_ACTION, self),
        )

    @symbolic
    def __call__(self, a: A, b: B) -> V:
        return self.row(a)(b)

    @symbolic
    def row(self, a: A) -> Copresheaf[B, V]:
        """Φ(a, −)."""
        return self._rows(member(self.source, a))

    @property
    def matrix(self) -> Array:
        """The values, with Φ(a, b) in the row of a: an array of floats, or of Python objects."""
        return self._stored().entries(self._precision_)

    @staticmethod
    def identity(category: EnrichedCategory[A, V]) -> "Profunctor[A, A, V]":
        """The hom, which is the unit of composition."""
        homs = LazyMatrix(partial(representable, category), partial(matrix_of, category))
        return Profunctor(category, category, homs)

    @staticmethod
    def free(
        source: EnrichedCategory[A, V],
        target: EnrichedCategory[B, V],
        bridges: Given[A, B, V],
        *,
        domain: Domain = EVERYWHERE,
    ) -> "Profunctor[A, B, V]":
        """The least profunctor above some bridges {(a, b): value}, which is C ∗ bridges ∗ D."""
        given = Profunctor(source, target, bridges, domain=domain)
        with scalars.only(given.domain):
            require_all(
                given.base, (v for a in given._sources() for v in given.row(a).support.values())
            )
        return Profunctor.identity(source) >> given >> Profunctor.identity(target)

    @staticmethod
    def _represented(F: ObjectMap[A, B, V]) -> "Profunctor[A, B, V]":
        """(a, d) ↦ D(Fa, d)."""
        homs = LazyMatrix(partial(_image_row, F), Memo(partial(_of_images, F), F.domain))
        return Profunctor(F.source, F.target, homs, domain=F.domain)

    def __rshift__(self, other: "Profunctor[B, X, V]") -> "Profunctor[A, X, V]":
        """(Φ >> Ψ)(a, c) = ⋁ Φ(a, b) ⊗ Ψ(b, c), over b."""
        if not isinstance(other, Profunctor):
            return NotImplemented
        if self.target != other.source:
            raise InvalidInput(
                "these profunctors do not meet: P >> Q needs Q to start where P ends, "
                f"but {self.target!r} and {other.source!r} are different categories"
            )
        domain = self.domain & other.domain
        sides = [listing(each.objects) for each in (self.source, self.target, other.target)]
        if not all(side and len(side) <= SMALL for side in sides):
            rows = LazyMatrix(partial(_composite_row, self, other))
            return Profunctor(self.source, other.target, rows, domain=domain)
        with scalars.only(domain) as seen:
            whole = product(self._stored(), other._stored())
        return Profunctor(self.source, other.target, whole)._rests_on_(seen.origin())

    def __mul__(self, other: "Profunctor[X, Y, V]") -> "Profunctor[tuple[A, X], tuple[B, Y], V]":
        """The tensor product: Φ(a, b) ⊗ Ψ(x, y), from (a, x) to (b, y)."""
        if not isinstance(other, Profunctor):
            return NotImplemented
        source, target = self.source * other.source, self.target * other.target
        domain = self.domain & other.domain
        return Profunctor(source, target, partial(_tensor, self, other), domain=domain)

    def __le__(self, other: "Profunctor[A, B, V]") -> bool:
        """Is Φ(a, b) ≤ Ψ(a, b) for all a and b?"""
        if not isinstance(other, Profunctor):
            return NotImplemented
        if (self.source, self.target) != (other.source, other.target):
            raise InvalidInput("P <= Q needs two profunctors with the same source and target")
        return all(self.row(a) <= other.row(a) for a in self._sources())

    def op(self) -> "Profunctor[B, A, V]":
        """(b, a) ↦ Φ(a, b), from Dᵒᵖ to Cᵒᵖ."""
        source, target = self.target.op(), self.source.op()
        if isinstance(self._matrix, Matrix):
            return Profunctor(source, target, self._matrix.op())._rests_on_(self)
        rows = partial(_computed_row, target, partial(_swapped, self), self.domain)
        swapped = LazyMatrix(rows, partial(_transposed, self))
        return Profunctor(source, target, swapped, domain=self.domain)

    def restrict(
        self, sources: Iterable[A] | None = None, targets: Iterable[B] | None = None
    ) -> "Profunctor[A, B, V]":
        """Φ between just these objects. None keeps all those of its side."""
        C = self.source if sources is None else self.source.restrict(sources)
        D = self.target if targets is None else self.target.restrict(targets)
        if not isinstance(whole := self._matrix, Matrix):
            return Profunctor(C, D, self, domain=self.domain)
        rows = whole.objects if sources is None else _kept(C, whole.objects)
        columns = whole.columns if targets is None else _kept(D, whole.columns)
        return Profunctor(C, D, whole.selected(rows, columns))._rests_on_(self)

    def change_base(self, change: BaseChange[V, W]) -> "Profunctor[A, B, W]":
        """The change applied to every value, between the two categories over the new base.

        >>> from enrichcat import COST, NEG_EXP, FiniteCategory
        >>> road = FiniteCategory.free({("a", "b"): 2}, base=COST)
        >>> Profunctor.identity(road).change_base(NEG_EXP)("a", "b")
        exp(-2)
        """
        C, D = self.source.change_base(change), self.target.change_base(change)
        values = LazyMatrix(partial(_changed_row, self, change), partial(_changed, self, change))
        return Profunctor(C, D, values, domain=self.domain)

    def collage(self) -> EnrichedCategory[tuple[int, Any], V]:
        """C's objects as (0, a) and D's as (1, b), with Φ from the first to the second."""
        return CollagePreorder(self) if self.base == TRUTH else Collage(self)  # type: ignore

    def nucleus(self) -> Nucleus[A, B, V]:
        """The category of its concepts. Both sides must list their objects."""
        return ConceptLattice(self) if self.base == TRUTH else Nucleus(self)  # type: ignore

    def to_latex(self) -> str:
        """The table of values, with Φ(a, b) in the row of a, as LaTeX for math mode."""
        rows, columns = self.source.listed_objects(), self.target.listed_objects()
        return drawing.latex_table(rows, columns, ((self(a, b) for b in columns) for a in rows))

    @cached_property
    def _rows(self) -> Memo[Copresheaf[B, V]]:
        whole = self._matrix
        return Memo(whole.row if isinstance(whole, LazyMatrix) else self._stored_row, self.domain)

    def _stored_row(self, a: A) -> Copresheaf[B, V]:
        whole = cast(Matrix, self._matrix)
        row = Copresheaf._of(self.target, whole.support(whole.find(a)), self)
        row._is_inside = not whole.strays
        return row

    def _sources(self) -> Sequence[A]:
        """The objects whose rows may be other than bottom."""
        is_stored = isinstance(self._matrix, Matrix)
        return cast(Matrix, self._matrix).objects if is_stored else self.source.listed_objects()

    def _stored(self) -> Matrix:
        """All of its values, on the objects as the two categories list them."""
        sources, targets = self.source.listed_objects(), self.target.listed_objects()
        require_room(len(sources) * len(targets))
        with scalars.only(self.domain):
            scalars.note(self)
            if isinstance(self._matrix, Matrix):
                return self._matrix.selected(sources, targets)
            if self._matrix.whole is not None:
                return self._matrix.whole()
            rows = [self.row(a)._values_now() for a in sources]
            return Matrix.of_rows(self.base, sources, targets, rows)

    def _carrier_(self) -> Checkable:
        return self.source

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Profunctor):
            return False
        if (self.source, self.target) != (other.source, other.target):
            return False
        if super().__eq__(other):
            return True
        objects = listing(self.source.objects)
        return objects is not None and all(self.row(a) == other.row(a) for a in objects)

    def __hash__(self) -> int:
        return hash(Profunctor)

    def __repr__(self) -> str:
        with suppress(EnrichcatError):
            return f"<{type(self).__name__} {self._shown()}>"
        return f"<{type(self).__name__}: {title(self.source)} ⇸ {title(self.target)}>"

    def _shown(self) -> str:
        def entries(pairs: Iterable[tuple[A, B]]) -> Iterator[str]:
            for a, b in pairs:
                if not self.base.is_bottom(value := self(a, b)):
                    yield f"({spell(a)!r}, {spell(b)!r}): {show(value)}"

        if isinstance(whole := self._matrix, Matrix):
            places = zip(whole.rows, whole.cols, strict=True)
            stored = ((whole.objects[i], whole.columns[j]) for i, j in places)
            return braced(entries(stored), len(whole.rows) if is_lawful(self.base) else None)
        sources, targets = self.source.listed_objects(), self.target.listed_objects()
        pairs = islice(((a, b) for a in sources for b in targets), SEARCHED)
        return braced(entries(pairs), is_partial=len(sources) * len(targets) > SEARCHED)


def _composite_row(P: Profunctor[A, B, V], Q: Profunctor[B, X, V], a: A) -> Copresheaf[X, V]:
    """⋁ P(a, b) ⊗ Q(b, −)."""
    terms = [(value, Q.row(b)) for b, value in P.row(a).support.items()]
    return coproduct(Q.target, terms, P.domain & Q.domain)


@symbolic
def _tensor(P: Profunctor, Q: Profunctor, first: tuple[Any, Any], second: tuple[Any, Any]) -> Any:
    (a, x), (b, y) = first, second
    return P.base.tensor(admitted(P.base, P(a, b)), admitted(P.base, Q(x, y)))


@symbolic
def _swapped(P: Profunctor[A, B, V], b: B, a: A) -> V:
    return P(a, b)


@symbolic
def _image_row(F: ObjectMap[A, B, V], a: A) -> Copresheaf[B, V]:
    return representable(F.target, member(F.target, F.image(a)))


@symbolic
def _computed_row(
    D: EnrichedCategory[B, V], function: Callable[[A, B], V], domain: Domain, a: A
) -> Copresheaf[B, V]:
    return Copresheaf(D, partial(function, a), domain=domain, validate=False)


def _kept(C: EnrichedCategory, labels: Sequence[Any]) -> Sequence[Any]:
    """The objects of a restriction, or if it lists none, the labels that it has."""
    objects = listing(C.objects)
    return [a for a in labels if a in C] if objects is None else objects


def _transposed(P: Profunctor) -> Matrix:
    return P._stored().op()


@symbolic
def _changed_row(P: Profunctor[A, B, V], change: BaseChange[V, W], a: A) -> Copresheaf[B, W]:
    return P.row(a).change_base(change)


def _changed(P: Profunctor, change: BaseChange) -> Matrix:
    (whole := P._stored().filled()).require_values()
    return whole.revalued(change.target, list(map(change, whole.values.tolist())))


def _of_pairs(C: EnrichedCategory, D: EnrichedCategory, values: Any) -> Matrix:
    if not all(isinstance(pair, tuple) and len(pair) == 2 for pair in values):
        raise InvalidInput("a profunctor's dictionary must be {(a, b): value}")
    rows: dict[Any, dict[Any, Any]] = defaultdict(dict)
    for (a, b), value in values.items():
        rows[member(C, a)][member(D, b)] = value
    columns = Roster(chain.from_iterable(rows.values()))
    return Matrix.of_rows(C.base, Roster(rows), columns, list(rows.values()))


def _of_entries(C: EnrichedCategory, D: EnrichedCategory, matrix: Any) -> Matrix:
    sources, targets = C.listed_objects(), D.listed_objects()
    if labelled.is_frame(matrix):
        rows = labelled.places(matrix.T, sources)
        matrix = labelled.entries(matrix, targets)[rows]
    entries, shape = flatten(matrix)
    if shape != (height := len(sources), width := len(targets)) and (height or shape[0]):
        raise InvalidInput(
            f"{height} and {width} objects need a {height} × {width} matrix, "
            f"not {shape[0]} × {shape[1]}"
        )
    return Matrix.of_entries(C.base, sources, targets, entries)


def _tabulated(C: EnrichedCategory, D: EnrichedCategory, function: Callable[..., Any]) -> Matrix:
    sources, targets = C.listed_objects(), list(D.listed_objects())
    entries = [function(a, b) for a in sources for b in targets]
    return Matrix.of_entries(C.base, sources, targets, entries)


def _of_images(F: ObjectMap) -> Matrix:
    """D(Fa, d)."""
    sources, D = F.source.listed_objects(), F.target
    images = [D.canonical(F.image(a)) for a in sources]
    if homs := stored(D):
        return evolve(homs.with_rows(images), objects=sources)
    targets = list(D.listed_objects())
    entries = backend_of(D).homs((image, d) for image in images for d in targets)
    return Matrix.of_entries(D.base, sources, targets, entries)


class Collage(Sum[V]):
    """The sum, with Φ from C to D. It is a category just when they are, and Φ is a profunctor."""

    _fixed_ = ("profunctor", "category", "other", "base", "domain")

    def __init__(self, profunctor: Profunctor[Any, Any, V]) -> None:
        self.category, self.other = profunctor.source, profunctor.target
        self.profunctor, self.base, self.domain = profunctor, profunctor.base, profunctor.domain

    def _across(self, a: Any, b: Any) -> V:
        return self.profunctor(a, b)

    def _title_(self) -> str:
        return f"Collage({title(self.category)}, {title(self.other)})"


class CollagePreorder(Collage[bool], PreorderOfHoms[Tagged]):
    """A collage over the truth values."""
