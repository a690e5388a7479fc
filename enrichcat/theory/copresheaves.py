"""Copresheaves: maps f from objects to a quantale, with C(a, b) ⊗ f(a) ≤ f(b).

One is held as a table of its support wherever that is known, and otherwise as a function.
Reference: Bradley, Terilla and Vlassopoulos, arXiv 2106.07890.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import islice, starmap
from types import MappingProxyType
from typing import Any, Generic, Protocol, Self, TypeAlias, runtime_checkable

from .. import scalars
from ..errors import EnrichcatError, InvalidInput, surely
from ..escape import plain
from ..markers import spell
from ..prover import symbolic
from ..scalars import EVERYWHERE, Domain, Memo
from .accelerators.homs import accelerator
from .accelerators.supports import arrows_from, respects
from .bases import membership
from .categories import EnrichedCategory, member, quantale
from .checking.checker import check, once, run
from .checking.reports import Counterexample, show
from .laws import Checkable, Law, title
from .sets import infinite
from .structures.listing import as_key, listing
from .structures.variables import A, B, V

INSIDE, ACTION = "values lie in the base", "C(a, b) ⊗ f(a) ≤ f(b)"
UNVALIDATED = scalars.Assumed("a copresheaf was not validated at every object of its category")

SHOWN = 6  # the values that a repr spells out
SEARCHED = 1_000  # the objects at which it computes a value, to find them


@runtime_checkable
class ObjectMap(Protocol[A, B, V]):
    """As much of a functor as a pullback needs."""

    source: EnrichedCategory[A, V]
    target: EnrichedCategory[B, V]

    @property
    def domain(self) -> Domain: ...

    def image(self, a: A) -> B: ...


class Copresheaf(Checkable, Generic[A, V]):
    """A function or a dictionary with C(a, b) ⊗ f(a) ≤ f(b). A key left out means bottom.

    Anything else is refused, unless ``validate=False`` leaves that question to ``check``.
    Symbols range over ``domain``.

    >>> from enrichcat import COST, FiniteCategory
    >>> road = FiniteCategory.free({("a", "b"): 2}, base=COST)
    >>> f = Copresheaf(road, {"b": 1})
    >>> f("a"), f("b")
    (inf, Fraction(1, 1))
    """

    _fixed_ = ("category", "base")

    @symbolic
    def __init__(
        self,
        category: EnrichedCategory[A, V],
        function: Callable[[A], V] | Mapping[A, V],
        *,
        domain: Domain = EVERYWHERE,
        validate: bool = True,
    ) -> None:
        self.base, self.category = quantale(category), category
        self.domain = category.domain & domain
        self._values: dict[A, V] | Callable[[A], V]
        if isinstance(function, Mapping):
            self._hold(lambda: self._sparse((member(category, a), v) for a, v in function.items()))
        elif callable(function):
            self._values = function
            if validate and listing(category.objects) is not None:
                self._hold(self._tabulate)
        else:
            raise InvalidInput(
                f"a copresheaf needs a function or a dictionary, not {type(function).__name__}"
            )
        if validate:
            self._validate()

    @symbolic
    def laws(self) -> Sequence[Law]:
        """Each value lies in the base, and C(a, b) ⊗ f(a) ≤ f(b)."""
        C, V, f = self.category, self.base, self
        return (
            membership(INSIDE, V, lambda a: (f(a), V.unit), of=self),
            Law(
                ACTION,
                lambda a, b: (V.tensor(C.hom(a, b), f(a)), f(b)),
                V.leq,
                premise=lambda a, b: C._linked_(a, b) and not V.is_bottom(f(a)),
                of=self,
            ),
        )

    @symbolic
    def __call__(self, a: Any) -> V:
        C = self.category
        a = as_key(C.canonical(a))
        if isinstance(self._values, dict) and a in self._values:
            return self._values[a]
        if a not in C and accelerator(C).is_sparse() and not accelerator(C).homs_to(a):
            return self.base.bottom  # such as an unseen phrase, to which every hom is 0
        return self.at(member(C, a))

    @symbolic
    def at(self, a: A) -> V:
        """f(a), for an object as the category lists it."""
        if isinstance(self._values, dict):
            return self._values.get(a, self.base.bottom)
        with scalars.only(self.domain):
            return self.base.canonical(self._values(a))

    @property
    def support(self) -> Mapping[A, V]:
        """{a: f(a)}, without the bottom values."""
        scalars.note(self)
        return MappingProxyType(self._values if isinstance(self._values, dict) else self._table())

    def is_tabulated(self) -> bool:
        """Is the support at hand, without a visit to every object?"""
        return isinstance(self._values, dict)

    def hom(self, other: "Copresheaf[A, V]") -> V:
        """Ĉ(f, g) = ⋀ [f(c), g(c)], over the support of f."""
        V, terms = self.base, []
        with scalars.scope(self._domain_with(other)):
            for c, value in self.support.items():
                terms.append(V.implies(value, other.at(c)))
                if V.is_bottom(terms[-1]):
                    return terms[-1]
            return V.meet(terms)

    def __le__(self, other: "Copresheaf[A, V]") -> bool:
        with scalars.scope(self._domain_with(other)):
            scalars.note(other)
            return all(self.base.leq(value, other.at(c)) for c, value in self.support.items())

    # Limits and colimits

    def meet(
        self, *others: "Copresheaf[A, V]", weights: Iterable[V] | None = None
    ) -> "Copresheaf[A, V]":
        """The product ⋀ [wᵢ, fᵢ], with units for weights by default: min(f/w₁, g/w₂, 1)."""
        parts, domain = [self, *others], self._domain_with(*others)
        if weights is not None:
            parts = [f._power(w, domain) for w, f in self._weighted(weights, parts, domain)]
        tables = [f.support for f in parts if f.is_tabulated()]
        common = None
        if tables:
            common = [a for a in min(tables, key=len) if all(a in table for table in tables)]
        return _pointwise(partial(_meet, parts), parts, domain, common)

    def join(
        self, *others: "Copresheaf[A, V]", weights: Iterable[V] | None = None
    ) -> "Copresheaf[A, V]":
        """The coproduct ⋁ wᵢ ⊗ fᵢ, with units for weights by default: max(w₁f, w₂g)."""
        parts, domain = [self, *others], self._domain_with(*others)
        weights = [self.base.unit] * len(parts) if weights is None else weights
        terms = self._weighted(weights, parts, domain)
        return coproduct(self.category, terms, domain)._vouched_by(*parts)

    __and__, __or__ = meet, join

    def implies(self, other: "Copresheaf[A, V]") -> "Copresheaf[A, V]":
        """(f ⇒ g)(c) = Ĉ(hᶜ ∧ f, g). This need not be right adjoint to ∧."""
        domain, V = self._domain_with(other), self.base
        self.category.listed_objects()
        if not V.leq(V.top, V.unit):
            raise InvalidInput(f"implication needs a base whose unit is its top, not {title(V)}")
        return _pointwise(Memo(partial(_implies, self, other), domain), [self, other], domain)

    def pullback(self, F: ObjectMap[B, A, V]) -> "Copresheaf[B, V]":
        """f ∘ F, for a functor that ends in this copresheaf's category."""
        if not isinstance(F, ObjectMap):
            raise InvalidInput(f"this needs a functor, not {type(F).__name__}")
        require_on(F.target, self)
        domain = F.domain & self.domain
        return Copresheaf(F.source, partial(_pullback, self, F), domain=domain, validate=False)

    def _power(self, weight: V, domain: Domain) -> "Copresheaf[A, V]":
        """[w, f]. Its support is that of f, unless [w, bottom] is more than bottom."""
        V = self.base
        with scalars.only(domain):
            same = self.is_tabulated() and V.is_bottom(V.implies(weight, V.bottom))
        some = self.support if same else None
        return _pointwise(partial(_power, weight, self), [self], domain, some)

    # How it is held

    @staticmethod
    def _of(
        category: EnrichedCategory[B, V], support: dict[B, V], made: scalars.Scope
    ) -> "Copresheaf[B, V]":
        """From a support that needs no tidying, and the record of what went into it."""
        return Copresheaf._maker(category, made)(support)

    @staticmethod
    def _maker(
        category: EnrichedCategory[B, V], made: scalars.Scope
    ) -> Callable[[dict[B, V]], "Copresheaf[B, V]"]:
        """The same for many supports, at little cost for each."""
        domain = category.domain & made.footing()
        parts = {"base": category.base, "category": category, "domain": domain}

        def make(support: dict[B, V]) -> Copresheaf[B, V]:
            f: Copresheaf[B, V] = object.__new__(Copresheaf)
            vars(f).update(parts, _values=support, _exact_=made.exact)
            return f

        return make

    def _hold(self, table: Callable[[], dict[A, V]]) -> Self:
        """Keep a table of the support, with the floats and the domains that went into it."""
        with scalars.only(self.domain) as seen:
            self._values = table()
        return self._resting_on(seen)

    def _resting_on(self, seen: scalars.Scope) -> Self:
        self.domain, self._exact_ = self.domain & seen.footing(), self._exact_ and seen.exact
        return self

    def _sparse(self, items: Iterable[tuple[A, V]]) -> dict[A, V]:
        V, items = self.base, list(items)
        scalars.note(*(value for _, value in items))
        return {as_key(a): V.canonical(value) for a, value in items if not V.is_bottom(value)}

    def _tabulate(self) -> dict[A, V]:
        return self._sparse((a, self.at(a)) for a in self.category.listed_objects())

    def _values_now(self) -> Mapping[A, V]:
        """The support for a proof, which asks a function afresh."""
        if self.is_tabulated():
            return self.support
        with scalars.only(self.domain):
            return self._tabulate()

    @cached_property
    def _table(self) -> Memo[dict[A, V]]:
        return Memo(self._tabulate, self.domain)

    # Whether it obeys its laws

    @cached_property
    def _is_vouched(self) -> bool:
        """Was it validated, or made by a construction that gives only copresheaves?"""
        return False

    @symbolic
    def _vouched_by(self, *parts: "Copresheaf[Any, V]") -> Self:
        """Mark it as a copresheaf by a theorem, if these are."""
        self._is_vouched = all(f._is_vouched for f in parts)
        return self

    def _validate(self) -> None:
        """Refuse it if it breaks a law. It is vouched for only if every case is known to hold."""
        failure = self._failure() if self.is_tabulated() else None
        is_shown = listing(self.category.objects) is not None
        if not (failure or is_shown) and infinite(self.category.objects()):
            report = check(self)
            failure, is_shown = next(iter(report.counterexamples), None), report.verdict == "proved"
        if failure:
            raise InvalidInput(f"this is no copresheaf: {failure}")
        self._is_vouched = is_shown

    def _is_valid(self) -> bool:
        """Does it pass validation? A function is asked afresh in each check."""
        if not self._is_vouched and listing(self.category.objects) is None:
            scalars.note(UNVALIDATED)
        if self._is_vouched or not self._is_listed():
            return True
        if self.is_tabulated():
            return self._kept_failure() is None
        return once((id(self), Counterexample), lambda: (self._failure(), self))[0] is None

    @cached_property
    def _kept_failure(self) -> Memo[Counterexample | None]:
        return Memo(self._failure, self.domain)

    def _failure(self) -> Counterexample | None:
        inside, action = Copresheaf.laws(self)
        with scalars.only(self.domain):
            support = self._values_now()
            _, arrows = arrows_from(self.category, support)
            suspects = (arrow[:2] for arrow in arrows if not respects(self.base, support, arrow))
            for law, cases in ((inside, zip(support)), (action, suspects)):
                if not (report := run(law, cases, "")):
                    return report.counterexamples[0]
        return None

    def _domain_with(self, *others: "Copresheaf[A, V]") -> Domain:
        domain = self.domain
        for other in others:
            require_on(self.category, other)
            domain &= other.domain
        return domain

    def _weighted(
        self, weights: Iterable[V], parts: list["Copresheaf[A, V]"], domain: Domain
    ) -> list[tuple[V, "Copresheaf[A, V]"]]:
        if not isinstance(weights, Iterable) or len(weights := list(weights)) != len(parts):
            raise InvalidInput(f"{len(parts)} copresheaves need a list of {len(parts)} weights")
        with scalars.only(domain):
            return list(zip(map(self.base.require, weights), parts, strict=True))

    def _carrier_(self) -> Checkable:
        return self.category

    def _is_listed(self) -> bool:
        return self.is_tabulated() or listing(self.category.objects) is not None

    def __eq__(self, other: object) -> bool:
        if self is other or not isinstance(other, Copresheaf) or self.category != other.category:
            return self is other
        if not (self._is_listed() and other._is_listed()):
            return super().__eq__(other)

        def same(u: V, v: V) -> bool:
            return u == v or (scalars.is_exact((u, v)) and surely(self.base.equivalent, u, v))

        ours, theirs = self.support, other.support
        try:
            with scalars.only(self.domain & other.domain):
                return ours.keys() == theirs.keys() and all(same(ours[a], theirs[a]) for a in ours)
        except InvalidInput:  # their domains are disjoint
            return False

    def __hash__(self) -> int:
        return hash(frozenset(self.support) if self._is_listed() else Copresheaf)

    def __repr__(self) -> str:
        with suppress(EnrichcatError):
            return f"<Copresheaf {self._shown()}>"
        return f"<Copresheaf on {title(self.category)}>"

    def _shown(self, *, bare: bool = False) -> str:
        """The first of the support. If it is `bare`, names have no quotes, and True is implied."""

        def entry(a: A, value: V) -> str:
            if not bare:
                return f"{spell(a)!r}: {show(value)}"
            return show(a) if value is True else f"{show(a)}: {show(value)}"

        if isinstance(self._values, dict):
            return braced(starmap(entry, self._values.items()), len(self._values))
        objects = self.category.listed_objects()
        values = ((a, self.at(a)) for a in islice(objects, SEARCHED))
        entries = (entry(a, value) for a, value in values if not self.base.is_bottom(value))
        return braced(entries, is_partial=len(objects) > SEARCHED)


def braced(entries: Iterable[str], count: int | None = None, *, is_partial: bool = False) -> str:
    """The first few entries, and a mark if there may be more."""
    shown = list(islice(entries, SHOWN + 1))
    if is_partial or len(shown) > SHOWN:
        shown[SHOWN:] = ["…" if count is None else f"… {count:,} in all"]
    return plain(f"{{{', '.join(shown)}}}")


Terms: TypeAlias = Sequence[tuple[V, Copresheaf[A, V]]]  # copresheaves, each with a weight


@symbolic
def representable(category: EnrichedCategory[A, V], a: A) -> Copresheaf[A, V]:
    """hᵃ = C(a, −)."""
    if listing(category.objects) is None:
        return Copresheaf(category, partial(category.hom, a), validate=False)._vouched_by()
    h = Copresheaf(category, {}, validate=False)

    def table() -> dict[A, V]:
        fast = accelerator(category)
        homs = fast.homs_from(a)
        return homs if fast.is_sparse() else h._sparse(homs.items())  # a user's may be untidy

    return h._hold(table)._vouched_by()


def coproduct(
    category: EnrichedCategory[A, V], terms: Terms[V, A], domain: Domain
) -> Copresheaf[A, V]:
    """⋁ w ⊗ f, over any number of pairs (w, f)."""
    base, join = quantale(category), Copresheaf(category, {}, domain=domain, validate=False)

    def table() -> dict[A, V]:
        joined: dict[A, V] = {}
        overlaps = defaultdict(list)
        for w, f in terms:
            scalars.note(w, f)
            if isinstance(part := f._values, dict):
                if w != base.unit or not scalars.is_exact(w):
                    part = f._sparse((a, base.tensor(w, value)) for a, value in part.items())
                for a in part.keys() & joined.keys():
                    overlaps[a].append(joined[a])
                joined.update(part)
        return joined | {a: base.join([*values, joined[a]]) for a, values in overlaps.items()}

    join._hold(table)
    if not (lazy := [(w, f) for w, f in terms if not f.is_tabulated()]):
        return join
    every = [(base.unit, join), *lazy] if join.support else lazy
    return _pointwise(partial(_join, every), [join], join.domain)


def _pointwise(
    value: Callable[[A], V],
    parts: Sequence[Copresheaf[A, V]],
    domain: Domain,
    support: Iterable[A] | None = None,
) -> Copresheaf[A, V]:
    """A formula in some copresheaves. It is tabulated if it is known to vanish off a support."""
    f = Copresheaf(parts[0].category, value, domain=domain, validate=False)
    if support is not None:
        f._hold(lambda: f._sparse((a, value(a)) for a in support))
    f._exact_ = f._exact_ and scalars.is_exact(parts)
    return f._vouched_by(*parts)


@symbolic
def _meet(parts: Sequence[Copresheaf[A, V]], c: A) -> V:
    return parts[0].base.meet([f.at(c) for f in parts])


@symbolic
def _join(terms: Terms[V, A], c: A) -> V:
    V = terms[0][1].base
    return V.join([V.tensor(w, f.at(c)) for w, f in terms])


@symbolic
def _power(w: V, f: Copresheaf[A, V], c: A) -> V:
    return f.base.implies(w, f.at(c))


def _implies(f: Copresheaf[A, V], g: Copresheaf[A, V], c: A) -> V:
    return (representable(f.category, c) & f).hom(g)


@symbolic
def _pullback(f: Copresheaf[B, V], F: ObjectMap[A, B, V], c: A) -> V:
    return f(F.image(c))


def require_on(category: EnrichedCategory, f: object) -> None:
    if not isinstance(f, Copresheaf):
        raise InvalidInput(f"this needs a Copresheaf, not {type(f).__name__}")
    if f.category != category:
        raise InvalidInput(
            f"this needs a copresheaf on {category!r}, and was given one on another category, "
            f"{f.category!r}"
        )
