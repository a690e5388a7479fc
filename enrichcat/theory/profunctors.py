"""Profunctors: values Φ(a, b) with C(a′, a) ⊗ Φ(a, b) ⊗ D(b, b′) ≤ Φ(a′, b′).

One is held by its rows: Φ(a, −) is a copresheaf on D.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any, Generic, TypeAlias, TypeVar

from .. import drawing, scalars
from ..errors import EnrichcatError, InvalidInput
from ..markers import spell
from ..prover import symbolic
from ..scalars import EVERYWHERE, Domain, Memo
from ..scalars.arrays import Array
from .accelerators import matrices, wholes
from .accelerators.coded import Matrix
from .accelerators.tables import require_room
from .bases import membership, require_same
from .categories import EnrichedCategory, member, quantale
from .checking.reports import show
from .collages import Collage, CollagePreorder
from .copresheaves import INSIDE, SEARCHED, Copresheaf, ObjectMap, braced, coproduct, representable
from .laws import Checkable, Law, title
from .nuclei import ConceptLattice, Nucleus
from .quantales import TRUTH
from .structures.listing import listing
from .structures.variables import A, B, V, X

Y = TypeVar("Y")

Rows: TypeAlias = Mapping[A, dict[B, V]]  # the support of each row that has one
Given: TypeAlias = Callable[[A, B], V] | Mapping[tuple[A, B], V] | Sequence[Sequence[V]] | Array

SMALL = 1_000  # objects a side, up to which a composite is one product of whole matrices

LEFT_ACTION, RIGHT_ACTION = "C(x, a) ⊗ Φ(a, b) ≤ Φ(x, b)", "Φ(a, b) ⊗ D(b, y) ≤ Φ(a, y)"


class Profunctor(Checkable, Generic[A, B, V]):
    """A function of two objects, a matrix, or ``{(a, b): value}`` with bottom for other pairs.

    ``check`` says whether it is a profunctor. Symbols range over ``domain``.

    >>> from enrichcat import COST, FiniteCategory
    >>> west, east = (FiniteCategory.free({pair: 1}, base=COST) for pair in [(0, 1), (2, 3)])
    >>> bridge = Profunctor(west, east, lambda a, b: b - a)
    >>> print((Profunctor.identity(west) >> bridge)(0, 3))
    3
    """

    _fixed_ = ("source", "target", "base")

    _table: Rows[A, B, V] | None = None  # where it was given by its support
    _whole: Callable[[], Matrix] | None = None  # a quicker way to its matrix than by rows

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
        if isinstance(function, Mapping):
            with scalars.only(self.domain) as seen:
                self._hold_table(self._by_rows(function), seen)
        elif callable(function):
            self._hold(partial(_computed_row, target, function, self.domain))
            self._whole = partial(wholes.of_function, source, target, function)
        elif isinstance(function, Iterable) and not isinstance(function, str):
            with scalars.only(self.domain) as seen:
                self._hold_matrix(wholes.of_entries(source, target, function), seen)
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
        return (
            membership(INSIDE, V, lambda a, b: (P(a, b), V.unit), over=(C, D), of=self),
            Law(
                LEFT_ACTION,
                lambda x, a, b: (V.tensor(C.hom(x, a), P(a, b)), P(x, b)),
                V.leq,
                over=(C, C, D),
                premise=lambda x, a, b: C._linked_(x, a) and not V.is_bottom(P(a, b)),
                of=self,
            ),
            Law(
                RIGHT_ACTION,
                lambda a, b, y: (V.tensor(P(a, b), D.hom(b, y)), P(a, y)),
                V.leq,
                over=(C, D, D),
                premise=lambda a, b, y: D._linked_(b, y) and not V.is_bottom(P(a, b)),
                of=self,
            ),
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
        return self._matrix().entries()

    @staticmethod
    def identity(category: EnrichedCategory[A, V]) -> "Profunctor[A, A, V]":
        """The hom, which is the unit of composition."""
        hom = Profunctor(category, category, {})._hold(partial(representable, category))
        hom._whole = partial(wholes.of_homs, category)
        return hom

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
            for a in source.listed_objects() if given._table is None else given._table:
                for value in given.row(a).support.values():
                    given.base.require(value)
        return Profunctor.identity(source) >> given >> Profunctor.identity(target)

    @staticmethod
    def _represented(F: ObjectMap[A, B, V]) -> "Profunctor[A, B, V]":
        """(a, d) ↦ D(Fa, d)."""
        made = Profunctor(F.source, F.target, {}, domain=F.domain)._hold(partial(_image_row, F))
        made._whole = Memo(partial(wholes.of_images, F), F.domain)
        return made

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
            lazy = Profunctor(self.source, other.target, {}, domain=domain)
            return lazy._hold(partial(_composite_row, self, other))
        with scalars.only(domain) as seen:
            whole = matrices.product(self._matrix(), other._matrix())
        return Profunctor(self.source, other.target, {})._hold_matrix(whole, seen)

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
        objects = self.source.listed_objects() if self._table is None else self._table
        return all(self.row(a) <= other.row(a) for a in objects)

    def op(self) -> "Profunctor[B, A, V]":
        """(b, a) ↦ Φ(a, b), from Dᵒᵖ to Cᵒᵖ."""
        source, target = self.target.op(), self.source.op()
        made = Profunctor(source, target, partial(_swapped, self), domain=self.domain)
        if self._table is not None:
            return made._hold_table(_transposed(self._table), self._record())
        whole = partial(_transposed_matrix, self)
        made._whole = Memo(whole, self.domain) if isinstance(self._whole, Memo) else whole
        return made

    def restrict(
        self, sources: Iterable[A] | None = None, targets: Iterable[B] | None = None
    ) -> "Profunctor[A, B, V]":
        """Φ between just these objects. None keeps all those of its side."""
        C = self.source if sources is None else self.source.restrict(sources)
        D = self.target if targets is None else self.target.restrict(targets)
        made = Profunctor(C, D, self, domain=self.domain)
        if self._table is None:
            return made
        kept = self._table if sources is None else C.listed_objects()
        rows = {a: {b: v for b, v in self._table.get(a, {}).items() if b in D} for a in kept}
        return made._hold_table(rows, self._record())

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

    # How it is held

    def _hold(self, row: Callable[[A], Copresheaf[B, V]]) -> "Profunctor[A, B, V]":
        self._rows, self._table, self._whole = Memo(row, self.domain), None, None
        return self

    def _hold_table(self, rows: Rows[A, B, V], made: scalars.Scope) -> "Profunctor[A, B, V]":
        """Keep supports that need no tidying, with the floats and domains that went into them."""
        self.domain, self._exact_ = self.domain & made.footing(), made.exact
        self._hold(partial(_given_row, self.target, rows, self._record()))._table = rows
        return self

    def _hold_matrix(self, whole: Matrix, made: scalars.Scope) -> "Profunctor[A, B, V]":
        self.domain, self._exact_ = self.domain & made.footing(), made.exact
        places = {a: i for i, a in enumerate(self.source.listed_objects())}
        self._hold(partial(_listed_row, self.target, whole, places, self._record()))
        self._whole = Memo(partial(_kept, whole), self.domain)
        return self

    def _record(self) -> scalars.Scope:
        return scalars.Scope(self.domain, self._exact_)

    def _by_rows(self, values: Mapping[tuple[A, B], V]) -> Rows[A, B, V]:
        if not all(isinstance(pair, tuple) and len(pair) == 2 for pair in values):
            raise InvalidInput("a profunctor's dictionary must be {(a, b): value}")
        rows: dict[A, dict[B, V]] = defaultdict(dict)
        scalars.note(*values.values())
        for (a, b), value in values.items():
            row, column = rows[member(self.source, a)], member(self.target, b)
            if not self.base.is_bottom(value):
                row[column] = self.base.canonical(value)
        return dict(rows)

    def _matrix(self) -> Matrix:
        sources, targets = self.source.listed_objects(), self.target.listed_objects()
        require_room(len(sources) * len(targets))
        with scalars.only(self.domain):
            scalars.note(self)
            if self._whole is not None:
                return self._whole()
            if self._table is not None:
                return Matrix.of_rows(self.base, [self._table.get(a, {}) for a in sources], targets)
            return Matrix.of_rows(self.base, [self.row(a)._values_now() for a in sources], targets)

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

        if (rows := self._table) is not None:
            count = sum(map(len, rows.values()))
            return braced(entries((a, b) for a in rows for b in rows[a]), count)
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
    return P.base.tensor(P(a, b), Q(x, y))


@symbolic
def _swapped(P: Profunctor[A, B, V], b: B, a: A) -> V:
    return P(a, b)


@symbolic
def _image_row(F: ObjectMap[A, B, V], a: A) -> Copresheaf[B, V]:
    return representable(F.target, member(F.target, F.image(a)))


def _given_row(
    D: EnrichedCategory[B, V], rows: Rows[A, B, V], made: scalars.Scope, a: A
) -> Copresheaf[B, V]:
    return Copresheaf._of(D, rows.get(a, {}), made)


@symbolic
def _computed_row(
    D: EnrichedCategory[B, V], function: Callable[[A, B], V], domain: Domain, a: A
) -> Copresheaf[B, V]:
    return Copresheaf(D, partial(function, a), domain=domain, validate=False)


def _listed_row(
    D: EnrichedCategory[B, V], whole: Matrix, places: Mapping[A, int], made: scalars.Scope, a: A
) -> Copresheaf[B, V]:
    return Copresheaf._of(D, whole.row(places[a], D.listed_objects()), made)


def _transposed(rows: Rows[A, B, V]) -> Rows[B, A, V]:
    columns: dict[B, dict[A, V]] = defaultdict(dict)
    for a, row in rows.items():
        for b, value in row.items():
            columns[b][a] = value
    return dict(columns)


def _transposed_matrix(P: Profunctor) -> Matrix:
    return P._matrix().T


def _kept(whole: Matrix) -> Matrix:
    return whole
