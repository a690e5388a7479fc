"""Copresheaves: maps f from objects to a quantale, with f(a) ⊗ C(a, b) ≤ f(b).

One is held as a table of its support wherever that is known, and otherwise as a function.
Reference: Bradley, Terilla and Vlassopoulos, arXiv 2106.07890.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, Protocol, Self, TypeAlias, runtime_checkable

from .. import scalars
from ..errors import InvalidInput
from ..prover import symbolic
from ..scalars import EVERYWHERE, Domain, Memo
from .backends.constructions import is_strong
from .backends.profunctors import CopresheafBackend, arrows_from, disrespected
from .backends.protocol import backend_of, once
from .bases import membership
from .categories import EnrichedCategory, member, quantale, reversed_base
from .changes import BaseChange
from .checking.checker import check, run
from .laws import Axiom, Law
from .matrices.vectors import Vector
from .objects import A, B, V, W, alike, as_key, listing
from .reports import Counterexample
from .sets import infinite
from .structures import Checkable, title

INSIDE, ACTION = "values lie in the base", "f(a) ⊗ C(a, b) ≤ f(b)"
UNVALIDATED = scalars.Assumed("a copresheaf was not validated at every object of its category")


@runtime_checkable
class ObjectMap(Protocol[A, B, V]):
    """As much of a functor as a pullback needs."""

    source: EnrichedCategory[A, V]
    target: EnrichedCategory[B, V]

    @property
    def domain(self) -> Domain: ...

    def image(self, a: A) -> B: ...


class Copresheaf(Vector[A, V]):
    """A value f(a) of the base for each object, with f(a) ⊗ C(a, b) ≤ f(b).

    Parameters
    ----------
    category
        A category over a quantale.
    function
        A function of an object, or {object: value}, where a key that is left out means bottom.
    domain
        Where its symbols range, if it has any.
    validate
        Whether to refuse it at once if it breaks the law, or to leave that question to ``check``.

    >>> from enrichcat import COST, FiniteCategory
    >>> road = FiniteCategory.free({("a", "b"): 2}, base=COST)
    >>> f = Copresheaf(road, {"b": 1})
    >>> f("a"), f("b")
    (inf, Fraction(1, 1))
    """

    category: EnrichedCategory[A, V]
    _backend_ = CopresheafBackend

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
        """Each value lies in the base, and f(a) ⊗ C(a, b) ≤ f(b)."""
        C, V, f = self.category, self.base, self
        inside = membership(INSIDE, V, lambda a: (f(a), V.unit))
        action = Law(
            ACTION,
            lambda a, b: (V.tensor(f(a), C.hom(a, b)), f(b)),
            V.leq,
            premise=lambda a, b: C._linked_(a, b) and not V.is_bottom(f(a)),
        )
        return inside.as_axiom(Axiom.MEMBERSHIP, self), action.as_axiom(Axiom.ACTION, self)

    @symbolic
    def __call__(self, a: Any) -> V:
        C = self.category
        a = as_key(C.canonical(a))
        if isinstance(self._values, dict) and a in self._values:
            return self._values[a]
        if a not in C and backend_of(C).is_sparse() and not backend_of(C).homs_to(a):
            return self.base.bottom  # such as an unseen phrase, to which every hom is 0
        return self._given(member(C, a))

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
        """The product ⋀ [wᵢ, fᵢ], with units for weights by default: min(f/w₁, g/w₂, 1).

        Where the base does not commute, this implication is ``under``.
        """
        parts, domain = [self, *others], self._domain_with(*others)
        if weights is None:
            terms = [(self.base.unit, f) for f in parts]
            return weighted_meet(self.category, terms, domain, _unweighted)
        reversed_base(self.category)  # which refuses a false claim to commute
        return weighted_meet(self.category, self._weighted(weights, parts, domain), domain)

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
        value = Memo(partial(_implies, self, other), domain)
        return _pointwise(self.category, value, [self, other], domain)

    def pullback(self, F: ObjectMap[B, A, V]) -> "Copresheaf[B, V]":
        """f ∘ F, for a functor that ends in this copresheaf's category."""
        if not isinstance(F, ObjectMap):
            raise InvalidInput(f"this needs a functor, not {type(F).__name__}")
        require_on(F.target, self)
        domain = F.domain & self.domain
        return Copresheaf(F.source, partial(_pullback, self, F), domain=domain, validate=False)

    def change_base(self, change: BaseChange[V, W]) -> "Copresheaf[A, W]":
        """The change applied to every value: a copresheaf on ``category.change_base(change)``.

        >>> from enrichcat import NEG_EXP, COST, FiniteCategory
        >>> road = FiniteCategory.free({("a", "b"): 2}, base=COST)
        >>> Copresheaf(road, {"b": 1}).change_base(NEG_EXP)
        <Copresheaf {'b': exp(-1)}>
        """
        C, value = self.category.change_base(change), partial(_changed, self, change)
        f = Copresheaf(C, value, domain=self.domain, validate=False)._rests_on_(self)
        if self.is_tabulated() and backend_of(C).keeps_bottom:
            f._hold(lambda: f._sparse((a, value(a)) for a in self.support))
        return f._vouched_by(self) if is_strong(change) else f

    # Whether it obeys its laws

    @cached_property
    def _is_vouched(self) -> bool:
        """Was it validated, or made by a construction that gives only copresheaves?"""
        return False

    @symbolic
    def _vouched_by(self, *parts: "Copresheaf[Any, Any]") -> Self:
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
        self._is_vouched, self._is_inside = is_shown, self.is_tabulated()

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
            scalars.note(self, self.category)
            support = self._values_now()
            _, arrows = arrows_from(self.category, support)
            suspects = disrespected(self.base, support, arrows)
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


Terms: TypeAlias = Sequence[tuple[V, Copresheaf[A, V]]]  # copresheaves, each with a weight


@symbolic
def representable(category: EnrichedCategory[A, V], a: A) -> Copresheaf[A, V]:
    """hᵃ = C(a, −)."""
    if listing(category.objects) is None:
        return Copresheaf(category, partial(category.hom, a), validate=False)._vouched_by()
    h = Copresheaf(category, {}, validate=False)

    def table() -> dict[A, V]:
        fast = backend_of(category)
        homs = fast.homs_from(a)
        h._is_inside = fast.is_inside()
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
            if f.is_tabulated():
                part = f.support
                if not alike(w, base.unit) or not scalars.is_exact(w):
                    part = f._sparse((a, base.tensor(w, value)) for a, value in part.items())
                for a in part.keys() & joined.keys():
                    overlaps[a].append(joined[a])
                joined.update(part)
        return joined | {a: base.join([*values, joined[a]]) for a, values in overlaps.items()}

    join._hold(table)._is_inside = True
    if not (lazy := [(w, f) for w, f in terms if not f.is_tabulated()]):
        return join
    every = [(base.unit, join), *lazy] if join.support else lazy
    return _pointwise(category, partial(_join, every), [join], join.domain)


def weighted_meet(
    category: EnrichedCategory[A, V], terms: Terms[V, A], domain: Domain, power: Any = None
) -> Copresheaf[A, V]:
    """⋀ [w, f], over any number of pairs (w, f). The implication is `under`, or else `power`."""
    V = quantale(category)
    power = power or V.under
    value = partial(_meet, V, power, terms)
    meet = _pointwise(category, value, [f for _, f in terms], domain)
    with scalars.only(domain):  # [w, f] has the support of f, unless [w, bottom] is not bottom
        tables = [
            f.support for w, f in terms if f.is_tabulated() and V.is_bottom(power(w, V.bottom))
        ]
    if tables:
        common = (a for a in min(tables, key=len) if all(a in table for table in tables))
        meet._hold(lambda: meet._sparse((a, value(a)) for a in common))._is_inside = True
    return meet


def _pointwise(
    category: EnrichedCategory[A, V], value: Callable[[A], V], parts: Any, domain: Domain
) -> Copresheaf[A, V]:
    """A formula in some copresheaves."""
    f = Copresheaf(category, value, domain=domain, validate=False)
    return f._rests_on_(*parts)._vouched_by(*parts)


@symbolic
def _meet(V: Any, power: Callable[..., Any], terms: Terms[Any, A], c: A) -> Any:
    return V.meet([power(w, f.at(c)) for w, f in terms])


@symbolic
def _join(terms: Terms[V, A], c: A) -> V:
    V = terms[0][1].base
    return V.join([V.tensor(w, f.at(c)) for w, f in terms])


@symbolic
def _unweighted(unit: V, value: V) -> V:
    """[1, v], for which a base need not define its implication."""
    return value


def _implies(f: Copresheaf[A, V], g: Copresheaf[A, V], c: A) -> V:
    return (representable(f.category, c) & f).hom(g)


@symbolic
def _changed(f: Copresheaf[A, V], change: BaseChange[V, W], c: A) -> W:
    return change(f.at(c))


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
