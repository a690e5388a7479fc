"""Profunctors: values Φ(a, b) with C(a′, a) ⊗ Φ(a, b) ⊗ D(b, b′) ≤ Φ(a′, b′).

One is held by its rows: Φ(a, −) is a copresheaf on D.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import islice
from typing import Any

from attrs import evolve

from .. import scalars
from ..errors import InvalidInput
from ..theory import Checkable, EnrichedCategory, Law, Report, require_same, run, title, vouched
from ..theory.bases import membership
from ..theory.sequences import listing
from .arguments import member, quantale
from .copresheaves import Copresheaf, coproduct, representable
from .supports import BY_SUPPORT

SMALL = 500  # objects a side, up to which a composite is one product of whole matrices

Rows = Callable[[Any], Copresheaf]
Cases = Callable[[Any, Any], Iterator[tuple[Any, Any, Any]]]


class Profunctor(Checkable):
    """A function of two objects, or ``{(a, b): value}`` where a pair left out means bottom.

    ``check`` says whether it is a profunctor. Symbols range over ``domain``.

    >>> from enrichcat import COST, FiniteCategory
    >>> west, east = (FiniteCategory.free({pair: 1}, base=COST) for pair in [(0, 1), (2, 3)])
    >>> bridge = Profunctor(west, east, lambda a, b: b - a)
    >>> print((Profunctor.identity(west) >> bridge)(0, 3))
    3
    """

    def __init__(
        self,
        source: EnrichedCategory,
        target: EnrichedCategory,
        function: Callable[[Any, Any], Any] | Mapping[tuple[Any, Any], Any],
        *,
        domain: scalars.Domain = scalars.EVERYWHERE,
    ) -> None:
        self.source, self.target, self.base = source, target, quantale(source)
        require_same(self.base, quantale(target), "the profunctor")
        self.domain = source.domain & target.domain & domain
        row = partial(Copresheaf, target, domain=self.domain, validate=False)
        if isinstance(function, Mapping):
            rows = {a: row(values) for a, values in _by_rows(source, function).items()}
            self._rows: Rows = lambda a: rows[a] if a in rows else row({})
        elif callable(function):
            self._rows = cache(lambda a: row(partial(function, a)))
        else:
            raise InvalidInput(
                f"a profunctor needs a function or a dictionary, not {type(function).__name__}"
            )

    @staticmethod
    def identity(category: EnrichedCategory) -> "Profunctor":
        """The hom, which is the unit of composition."""
        made = Profunctor(category, category, {})
        made._rows = cache(partial(representable, category))
        return made

    def row(self, a: Any) -> Copresheaf:
        """Φ(a, −)."""
        return self._rows(member(self.source, a))

    def __call__(self, a: Any, b: Any) -> Any:
        return self.row(a)(b)

    def __rshift__(self, other: "Profunctor") -> "Profunctor":
        """(Φ >> Ψ)(a, c) = ⋁ Φ(a, b) ⊗ Ψ(b, c), over b."""
        if not isinstance(other, Profunctor):
            return NotImplemented
        if self.target != other.source:
            raise InvalidInput(
                "these profunctors do not meet: P >> Q needs Q to start where P ends, "
                f"but {self.target!r} and {other.source!r} are different categories"
            )
        made = Profunctor(self.source, other.target, {}, domain=self.domain & other.domain)
        sides = listing(self.source.objects), listing(self.target.objects)
        if all(side and len(side) <= SMALL for side in (*sides, listing(other.target.objects))):
            with scalars.scope(made.domain):
                product = self.base.matmul(self._matrix(), other._matrix()).tolist()
            ends = other.target.listed_objects()
            rows = dict(zip(self.source.listed_objects(), product, strict=True))
            row = partial(Copresheaf, other.target, domain=made.domain, validate=False)
            made._rows = cache(lambda a: row(dict(zip(ends, rows[a], strict=True))))
            return made

        def composite(a: Any) -> Copresheaf:
            terms = [(value, other._rows(b)) for b, value in self._rows(a).support.items()]
            return coproduct(other.target, terms, made.domain)

        made._rows = cache(composite)
        return made

    def _matrix(self) -> list[list[Any]]:
        ends = self.target.listed_objects()
        return [list(map(self._rows(a).at, ends)) for a in self.source.listed_objects()]

    def laws(self) -> Sequence[Law]:
        C, D, V, P = self.source, self.target, self.base, self
        D = C if C == D else D
        inside = membership("values lie in the base", V, lambda a, b: (P(a, b), V.unit))
        left = Law(
            "C(x, a) ⊗ Φ(a, b) ≤ Φ(x, b)",
            lambda x, a, b: (V.tensor(C.hom(x, a), P(a, b)), P(x, b)),
            V.leq,
            over=(C, C, D),
            premise=lambda x, a, b: C.linked(x, a) and not V.is_bottom(P(a, b)),
        )
        right = Law(
            "Φ(a, b) ⊗ D(b, y) ≤ Φ(a, y)",
            lambda a, b, y: (V.tensor(P(a, b), D.hom(b, y)), P(a, y)),
            V.leq,
            over=(C, D, D),
            premise=lambda a, b, y: D.linked(b, y) and not V.is_bottom(P(a, b)),
        )
        before, after = cache(vouched(C, "homs_to")), cache(vouched(D, "homs_from"))
        routed: list[tuple[Law, Cases]] = [
            (left, lambda a, b: ((x, a, b) for x in before(a))),
            (right, lambda a, b: ((a, b, y) for y in after(b))),
        ]
        return [
            evolve(inside, over=(C, D)),
            *(evolve(law, route=partial(self._on_support, law, cases)) for law, cases in routed),
        ]

    def _on_support(
        self, law: Law, around: Cases, chosen: Sequence[Any] | None, budget: int
    ) -> Report | None:
        A, B = listing(self.source.objects), listing(self.target.objects)
        if chosen is not None or A is None or B is None or len(A) * len(B) > budget:
            return None
        if not vouched(self.base, "is_lawful")():
            return None
        support = ((a, b) for a in A for b in B if not self.base.is_bottom(self(a, b)))
        cases = list(islice((case for pair in support for case in around(*pair)), budget + 1))
        return run(law, cases, BY_SUPPORT, complete=True) if len(cases) <= budget else None

    def carrier(self) -> Checkable:
        return self.source

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {title(self.source)} ⇸ {title(self.target)}>"


def _by_rows(source: EnrichedCategory, values: Mapping[Any, Any]) -> dict[Any, dict[Any, Any]]:
    if not all(isinstance(pair, tuple) and len(pair) == 2 for pair in values):
        raise InvalidInput("a profunctor's dictionary must be {(a, b): value}")
    rows: dict[Any, dict[Any, Any]] = defaultdict(dict)
    for (a, b), value in values.items():
        rows[member(source, a)][b] = value
    return rows
