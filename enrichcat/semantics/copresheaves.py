"""Copresheaves: maps f from objects to a quantale, with C(a, b) ⊗ f(a) ≤ f(b).

One is held as a table of its support wherever that is known, and otherwise as a function.
Reference: Bradley, Terilla and Vlassopoulos, arXiv 2106.07890.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import islice
from types import MappingProxyType
from typing import Any, cast

from attrs import evolve

from .. import scalars
from ..errors import InvalidInput, Undecided
from ..markers import spell
from ..theory import Checkable, EnrichedCategory, EnrichedFunctor, Law, Report, title, vouched
from ..theory.bases import membership
from ..theory.sequences import as_key
from .arguments import member, quantale, require_functor
from .supports import settle_action, settle_values

Values = dict[Any, Any] | Callable[[Any], Any]


class Copresheaf(Checkable):
    """A function or a dictionary with C(a, b) ⊗ f(a) ≤ f(b). A key left out means bottom.

    Anything else is refused, unless ``validate=False`` leaves that question to ``check``.
    Symbols range over ``domain``.

    >>> from enrichcat import COST, FiniteCategory
    >>> road = FiniteCategory.free({("a", "b"): 2}, base=COST)
    >>> f = Copresheaf(road, {"b": 1})
    >>> f("a"), f("b")
    (inf, Fraction(1, 1))
    """

    def __init__(
        self,
        category: EnrichedCategory,
        function: Callable[[Any], Any] | Mapping[Any, Any],
        *,
        domain: scalars.Domain = scalars.EVERYWHERE,
        validate: bool = True,
    ) -> None:
        self.base, self.category = quantale(category), category
        self.domain = category.domain & domain
        self._values: Values = function  # type: ignore[assignment]
        if isinstance(function, Mapping):
            self._values = self._sparse((member(category, a), v) for a, v in function.items())
        elif not callable(function):
            raise InvalidInput(
                f"a copresheaf needs a function or a dictionary, not {type(function).__name__}"
            )
        if validate and (self.is_tabulated() or category.objects() is not None):
            self._validate()

    @staticmethod
    def trusted(category: EnrichedCategory, values: Values, domain: scalars.Domain) -> "Copresheaf":
        """One that is a copresheaf by a theorem. A table is taken as it is, without bottoms."""
        f = Copresheaf(category, {}, domain=domain, validate=False)
        f._values = values
        return f

    def _sparse(self, items: Iterable[tuple[Any, Any]]) -> dict[Any, Any]:
        V = self.base
        with scalars.scope(self.domain):
            return {as_key(a): V.canonical(v) for a, v in items if not V.is_bottom(v)}

    def _validate(self) -> None:
        with scalars.scope(self.domain):
            for law, settle in self._plain_laws():
                if not (report := cast(Report, settle(law, self, math.inf))):
                    raise InvalidInput(f"this is no copresheaf: {report.counterexamples[0]}")

    # Values

    def is_tabulated(self) -> bool:
        """Is the support at hand, without a visit to every object?"""
        return isinstance(self._values, dict)

    @property
    def support(self) -> Mapping[Any, Any]:
        """{a: f(a)}, without the bottom values."""
        if not isinstance(self._values, dict):
            self._values = self._sparse((a, self.at(a)) for a in self.category.listed_objects())
        return MappingProxyType(self._values)

    def at(self, a: Any) -> Any:
        """f(a), for an object as the category lists it."""
        if isinstance(self._values, dict):
            return self._values.get(a, self.base.bottom)
        with scalars.scope(self.domain):
            return self.base.canonical(self._values(a))

    def __call__(self, a: Any) -> Any:
        C = self.category
        a = as_key(C.canonical(a))
        if isinstance(self._values, dict) and a in self._values:
            return self._values[a]
        if a not in C and vouched(C, "is_sparse")() and not vouched(C, "homs_to")(a):
            return self.base.bottom  # such as an unseen phrase, to which every hom is 0
        return self.at(member(C, a))

    # Limits and colimits

    def meet(self, *others: "Copresheaf", weights: Iterable[Any] | None = None) -> "Copresheaf":
        """The product ⋀ [wᵢ, fᵢ], with units for weights by default: min(f/w₁, g/w₂, 1)."""
        parts, domain = self._company(others)
        with scalars.scope(domain):
            if weights is not None:
                parts = [f._power(w, domain) for w, f in self._weighted(weights, parts)]

        def value(a: Any) -> Any:
            return self.base.meet([f.at(a) for f in parts])

        tables = [f.support for f in parts if f.is_tabulated()]
        if not tables:
            return self.trusted(self.category, value, domain)
        common = [a for a in min(tables, key=len) if all(a in table for table in tables)]
        return self._on(common, value, domain)

    def join(self, *others: "Copresheaf", weights: Iterable[Any] | None = None) -> "Copresheaf":
        """The coproduct ⋁ wᵢ ⊗ fᵢ, with units for weights by default: max(w₁f, w₂g)."""
        parts, domain = self._company(others)
        with scalars.scope(domain):
            terms = self._weighted(
                [self.base.unit] * len(parts) if weights is None else weights, parts
            )
        return coproduct(self.category, terms, domain)

    def implies(self, other: "Copresheaf") -> "Copresheaf":
        """(f ⇒ g)(c) = Ĉ(hᶜ ∧ f, g). This need not be right adjoint to ∧."""
        (_, domain), C, V = self._company([other]), self.category, self.base
        C.listed_objects()
        if not V.leq(V.top, V.unit):
            raise InvalidInput(f"implication needs a base whose unit is its top, not {title(V)}")

        @cache
        def value(c: Any) -> Any:
            return representable(C, c).meet(self).hom(other)

        return self.trusted(C, value, domain)

    def pullback(self, F: EnrichedFunctor) -> "Copresheaf":
        """f ∘ F, for a functor that ends in this copresheaf's category."""
        require_functor(F)
        require_on(F.target, self)
        at, canonical = self.at, self.category.canonical
        return self.trusted(F.source, lambda a: at(canonical(F.image(a))), F.domain & self.domain)

    def hom(self, other: "Copresheaf") -> Any:
        """Ĉ(f, g) = ⋀ [f(c), g(c)], over the support of f."""
        (_, domain), V = self._company([other]), self.base
        terms = []
        with scalars.scope(domain):
            for c, value in self.support.items():
                terms.append(V.implies(value, other.at(c)))
                if V.is_bottom(terms[-1]):
                    return terms[-1]
            return V.meet(terms)

    __and__, __or__ = meet, join

    def __le__(self, other: "Copresheaf") -> bool:
        (_, domain), leq = self._company([other]), self.base.leq
        with scalars.scope(domain):
            return all(leq(value, other.at(c)) for c, value in self.support.items())

    def _company(self, others: Sequence[Any]) -> tuple[list["Copresheaf"], scalars.Domain]:
        domain = self.domain
        for other in others:
            require_on(self.category, other)
            domain &= other.domain
        return [self, *others], domain

    def _weighted(self, weights: Any, parts: list["Copresheaf"]) -> list[tuple[Any, "Copresheaf"]]:
        if not isinstance(weights, Iterable) or len(weights := list(weights)) != len(parts):
            raise InvalidInput(f"{len(parts)} copresheaves need a list of {len(parts)} weights")
        return list(zip(map(self.base.require, weights), parts, strict=True))

    def _power(self, weight: Any, domain: scalars.Domain) -> "Copresheaf":
        """[w, f]. Its support is that of f, unless [w, bottom] is more than bottom."""
        V = self.base

        def value(a: Any) -> Any:
            return V.implies(weight, self.at(a))

        if self.is_tabulated() and V.is_bottom(V.implies(weight, V.bottom)):
            return self._on(self.support, value, domain)
        return self.trusted(self.category, value, domain)

    def _on(self, some: Iterable[Any], value: Any, domain: scalars.Domain) -> "Copresheaf":
        with scalars.scope(domain):
            return self.trusted(self.category, self._sparse((a, value(a)) for a in some), domain)

    # Laws

    def _plain_laws(self) -> list[tuple[Law, Callable[..., Report | None]]]:
        C, V, f = self.category, self.base, self
        action = Law(
            "C(a, b) ⊗ f(a) ≤ f(b)",
            lambda a, b: (V.tensor(C.hom(a, b), f(a)), f(b)),
            V.leq,
            premise=lambda a, b: C.linked(a, b) and not V.is_bottom(f(a)),
        )
        inside = membership("values lie in the base", V, lambda a: (f(a), V.unit))
        return [(inside, settle_values), (action, settle_action)]

    def laws(self) -> Sequence[Law]:
        def route(law: Law, settle: Any, chosen: Sequence[Any] | None, budget: int) -> Any:
            if chosen is not None or self.category.objects() is None:
                return None
            near = self.is_tabulated() or len(self.category.listed_objects()) <= budget
            lawful = vouched(self.base, "is_lawful")() and type(self) is Copresheaf
            return settle(law, self, budget) if near and lawful and self.support else None

        return [evolve(law, route=partial(route, law, how)) for law, how in self._plain_laws()]

    def carrier(self) -> Checkable:
        return self.category

    def _is_comparable(self) -> bool:
        return self.is_tabulated() or self.category.objects() is not None

    def __eq__(self, other: object) -> bool:
        if self is other or not isinstance(other, Copresheaf):
            return self is other
        if self.category != other.category or not all(
            map(Copresheaf._is_comparable, (self, other))
        ):
            return False
        ours, theirs = self.support, other.support
        with scalars.scope(self.domain & other.domain), suppress(Undecided):
            return ours.keys() == theirs.keys() and all(
                u == (v := theirs[a]) or (scalars.is_exact((u, v)) and self.base.equivalent(u, v))
                for a, u in ours.items()
            )
        return False

    def __hash__(self) -> int:
        return hash(frozenset(self.support)) if self._is_comparable() else id(self)

    def __repr__(self) -> str:
        if not self.is_tabulated():
            return f"<Copresheaf on {title(self.category)}>"
        shown = [f"{spell(a)!r}: {value}" for a, value in islice(self.support.items(), 6)]
        more = f", … {len(self.support):,} in all" * (len(self.support) > len(shown))
        return f"<Copresheaf {{{', '.join(shown)}{more}}}>"


def representable(category: EnrichedCategory, a: Any) -> Copresheaf:
    """hᵃ = C(a, −)."""
    if category.objects() is None:
        return Copresheaf.trusted(category, partial(category.hom, a), category.domain)
    homs = vouched(category, "homs_from")(a)
    if not vouched(category, "is_sparse")():  # a user's homs may be written in any way
        homs = {b: category.base.canonical(hom) for b, hom in homs.items()}
    return Copresheaf.trusted(category, homs, category.domain)


def coproduct(
    category: EnrichedCategory, terms: Iterable[tuple[Any, Copresheaf]], domain: scalars.Domain
) -> Copresheaf:
    """⋁ w ⊗ f, over any number of pairs (w, f)."""
    V, lazy = quantale(category), []
    table: dict[Any, Any] = {}
    overlaps = defaultdict(list)
    with scalars.scope(domain):
        for w, f in terms:
            if not f.is_tabulated():
                lazy.append((w, f))
                continue
            part = f.support
            if not (w == V.unit and scalars.is_exact(w)):
                part = f._sparse((a, V.tensor(w, value)) for a, value in part.items())
            for a in part.keys() & table.keys():
                overlaps[a].append(table[a])
            table.update(part.copy())  # type: ignore[attr-defined]
        table |= {a: V.join([*values, table[a]]) for a, values in overlaps.items()}

    def value(a: Any) -> Any:
        return V.join([table.get(a, V.bottom), *(V.tensor(w, f.at(a)) for w, f in lazy)])

    return Copresheaf.trusted(category, value if lazy else table, domain)


def require_on(category: EnrichedCategory, f: object) -> None:
    if not isinstance(f, Copresheaf):
        raise InvalidInput(f"this needs a Copresheaf, not {type(f).__name__}")
    if f.category != category:
        raise InvalidInput(
            f"this needs a copresheaf on {category!r}, and was given one on another category, "
            f"{f.category!r}"
        )
