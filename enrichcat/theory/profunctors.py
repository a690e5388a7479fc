"""Profunctors: values Φ(a, b) with C(a′, a) ⊗ Φ(a, b) ⊗ D(b, b′) ≤ Φ(a′, b′).

One is held by its rows: Φ(a, −) is a copresheaf on D.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Generic

from .. import scalars
from ..errors import InvalidInput
from ..scalars import EVERYWHERE, Domain, Memo
from .accelerators.matrices import matmul
from .bases import membership, require_same
from .categories import EnrichedCategory, member, quantale
from .copresheaves import Copresheaf, coproduct, representable
from .laws import Checkable, Law, title
from .structures.listing import listing
from .structures.variables import A, B, V, X

SMALL = 500  # objects a side, up to which a composite is one product of whole matrices

LEFT_ACTION, RIGHT_ACTION = "C(x, a) ⊗ Φ(a, b) ≤ Φ(x, b)", "Φ(a, b) ⊗ D(b, y) ≤ Φ(a, y)"


class Profunctor(Checkable, Generic[A, B, V]):
    """A function of two objects, or ``{(a, b): value}`` where a pair left out means bottom.

    ``check`` says whether it is a profunctor. Symbols range over ``domain``.

    >>> from enrichcat import COST, FiniteCategory
    >>> west, east = (FiniteCategory.free({pair: 1}, base=COST) for pair in [(0, 1), (2, 3)])
    >>> bridge = Profunctor(west, east, lambda a, b: b - a)
    >>> print((Profunctor.identity(west) >> bridge)(0, 3))
    3
    """

    _fixed_ = ("source", "target", "base")

    def __init__(
        self,
        source: EnrichedCategory[A, V],
        target: EnrichedCategory[B, V],
        function: Callable[[A, B], V] | Mapping[tuple[A, B], V],
        *,
        domain: Domain = EVERYWHERE,
    ) -> None:
        self.source, self.target, self.base = source, target, quantale(source)
        require_same(self.base, quantale(target), "the profunctor")
        self.domain = source.domain & target.domain & domain
        if isinstance(function, Mapping):
            self._hold(partial(_given_row, self._by_rows(function), self._copresheaf({})))
        elif callable(function):
            self._hold(partial(_computed_row, target, function, self.domain))
        else:
            raise InvalidInput(
                f"a profunctor needs a function or a dictionary, not {type(function).__name__}"
            )

    def laws(self) -> Sequence[Law]:
        """Each value lies in the base, and both categories act on them."""
        C, V, P = self.source, self.base, self
        D: EnrichedCategory[Any, Any] = C if self.target == C else self.target
        return (
            membership("values lie in the base", V, lambda a, b: (P(a, b), V.unit), over=(C, D)),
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

    def __call__(self, a: A, b: B) -> V:
        return self.row(a)(b)

    def row(self, a: A) -> Copresheaf[B, V]:
        """Φ(a, −)."""
        return self._rows(member(self.source, a))

    @staticmethod
    def identity(category: EnrichedCategory[A, V]) -> "Profunctor[A, A, V]":
        """The hom, which is the unit of composition."""
        return Profunctor(category, category, {})._hold(partial(representable, category))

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
            product = matmul(self.base, self._matrix(), other._matrix()).tolist()
        made = Profunctor(self.source, other.target, {}, domain=seen.footing())
        made._exact_, rows = seen.exact, zip(self.source.listed_objects(), product, strict=True)
        return made._hold(partial(_listed_row, other.target, dict(rows), made.domain))

    def _hold(self, row: Callable[[A], Copresheaf[B, V]]) -> "Profunctor[A, B, V]":
        self._rows = Memo(row, self.domain)
        return self

    def _copresheaf(self, values: Mapping[B, V]) -> Copresheaf[B, V]:
        return Copresheaf(self.target, values, domain=self.domain, validate=False)

    def _by_rows(self, values: Mapping[tuple[A, B], V]) -> dict[A, Copresheaf[B, V]]:
        if not all(isinstance(pair, tuple) and len(pair) == 2 for pair in values):
            raise InvalidInput("a profunctor's dictionary must be {(a, b): value}")
        rows: dict[A, dict[B, V]] = defaultdict(dict)
        for (a, b), value in values.items():
            rows[member(self.source, a)][b] = value
        return {a: self._copresheaf(row) for a, row in rows.items()}

    def _matrix(self) -> list[list[V]]:
        rows, ends = list(map(self.row, self.source.listed_objects())), self.target.listed_objects()
        scalars.note(*rows)
        return [list(map(row.at, ends)) for row in rows]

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
        return f"<{type(self).__name__}: {title(self.source)} ⇸ {title(self.target)}>"


def _composite_row(P: Profunctor[A, B, V], Q: Profunctor[B, X, V], a: A) -> Copresheaf[X, V]:
    """⋁ P(a, b) ⊗ Q(b, −)."""
    terms = [(value, Q.row(b)) for b, value in P.row(a).support.items()]
    return coproduct(Q.target, terms, P.domain & Q.domain)


def _given_row(
    rows: Mapping[A, Copresheaf[B, V]], bottom: Copresheaf[B, V], a: A
) -> Copresheaf[B, V]:
    return rows.get(a, bottom)


def _computed_row(
    D: EnrichedCategory[B, V], function: Callable[[A, B], V], domain: Domain, a: A
) -> Copresheaf[B, V]:
    return Copresheaf(D, partial(function, a), domain=domain, validate=False)


def _listed_row(
    D: EnrichedCategory[B, V], rows: Mapping[A, Sequence[V]], domain: Domain, a: A
) -> Copresheaf[B, V]:
    values = dict(zip(D.listed_objects(), rows[a], strict=True))
    return Copresheaf(D, values, domain=domain, validate=False)
