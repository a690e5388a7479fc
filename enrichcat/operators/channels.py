"""Channels Φ(A) = Σ K A K*, as functors between categories of operators.

A channel keeps the Loewner order, so it is a functor on 𝓖. It is one on 𝓓 just when Σ K*K is a
multiple of the identity, for then it scales every trace alike.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from random import Random
from typing import Any

from attrs import evolve

from .. import scalars
from ..errors import Undecided
from ..scalars import EVERYWHERE, Domain, DomainLike, Scalar
from ..scalars.precision import precision_of
from ..theory import EnrichedFunctor, Law, Proposal, Report, Verdict, is_lawful, proposal, shortcut
from ..theory.backends.functors import FunctorBackend
from ..theory.checking.checker import PATIENCE, SAMPLE, run
from ..theory.laws import Case
from ..theory.structures import Checkable
from .categories import GradedOperatorCategory, OperatorCategory, require_operators
from .positive import PositiveOperator
from .terms import inputs as reading
from .terms import maps
from .terms.maps import Depolarizing, Kraus, Map, Relabelling, Succession
from .terms.parts import Label

BY_ORDER = "a channel keeps the Loewner order"
BY_EFFECT = "a channel keeps the Loewner order, and Σ K*K is a multiple of the identity"
BY_VECTORS = "two vectors whose traces the channel scales differently"
SAMPLES = 12  # pairs of operators on which the plain law is tried beside the theorem
TRIALS = 100  # and where the theorem does not apply


class ChannelBackend(FunctorBackend):
    def decider(self, law: Law) -> Callable[..., bool] | None:
        return super().decider(law) if self.structure._exact_ else None  # it only spares floats

    def prove(self, law: Law, objects: Sequence[Any] | None, budget: int) -> Proposal | None:
        return _by_effect(self.structure, law, budget) if objects is None else None


class Channel(EnrichedFunctor[PositiveOperator, PositiveOperator, Scalar]):
    """Φ(A) = Σ K A K* over some Kraus operators K, as a map from 𝓓 to itself, or from 𝓖 to itself.

    The block of A on any other labels passes through, scaled by c if Σ K*K = c·1.

    Parameters
    ----------
    kraus
        A list of matrices K, all of one size.
    inputs
        A label for each column of K. Without them, it acts on matrices without labels.
    outputs
        A label for each row of K. By default, the inputs.
    graded
        Whether it is a map of 𝓖, and not of 𝓓.
    domain
        The values that its symbols may take.

    Examples
    --------
    >>> from enrichcat import check
    >>> swap = Channel([[[0, 1], [1, 0]]], inputs="xy")
    >>> swap(PositiveOperator.diagonal({"x": 1, "y": 2})).born()
    {'x': Fraction(2, 3), 'y': Fraction(1, 3)}
    >>> print(check(swap).verdict, check(Channel([[[1, 0], [0, 2]]])).verdict)
    proved refuted
    """

    domain: Domain = EVERYWHERE
    _fixed_ = ("source", "target", "graded", "domain", "_map")
    _backend_ = ChannelBackend

    def __init__(
        self,
        kraus: Iterable[Any],
        inputs: Iterable[Label] | None = None,
        outputs: Iterable[Label] | None = None,
        graded: bool = False,
        *,
        domain: DomainLike = EVERYWHERE,
    ) -> None:
        with scalars.scope(domain := Domain.of(domain)) as here:
            rows, ends, precision = reading.kraus(kraus, inputs, outputs)
        if rows.symbolic:
            domain = here.domain.without_poles(filter(scalars.is_symbolic, rows.array.flat))
        linear = Kraus(rows, ends, domain=domain, exact=rows.exact, precision=precision)
        self._become(linear, graded)

    def _become(self, linear: Map, graded: bool) -> "Channel":
        self._map, self.graded = linear, bool(graded)
        self.source = self.target = GradedOperatorCategory() if graded else OperatorCategory()
        self.domain, self._exact_, self._precision_ = linear.domain, linear.exact, linear.precision
        return self

    @staticmethod
    def _of(linear: Map, graded: bool) -> "Channel":
        return object.__new__(Channel)._become(linear, graded)

    @staticmethod
    def dephasing(basis: Iterable[Label] | int | None = None, *, graded: bool = False) -> "Channel":
        """The channel that keeps the diagonal alone.

        Parameters
        ----------
        basis
            The labels on which it acts, or the size of a matrix without labels. By default, all.
        graded
            Whether it is a map of 𝓖, and not of 𝓓.

        Examples
        --------
        >>> Channel.dephasing()(PositiveOperator.pure([1, 4]))
        PositiveOperator([[1, 0], [0, 4]])
        """
        labels = None if basis is None else reading.sized_basis(basis)
        return Channel._of(Relabelling({}, labels), graded)

    @staticmethod
    def depolarizing(basis: Iterable[Label] | int, p: Scalar, *, graded: bool = False) -> "Channel":
        """A ↦ (1 − p)·A + p·tr A·1/n, which mixes A with the uniform operator on n labels.

        Parameters
        ----------
        basis
            The n labels, or n itself for a matrix without labels.
        p
            A number from 0 to 1. A symbolic p ranges over (0, 1).
        graded
            Whether it is a map of 𝓖, and not of 𝓓.

        Examples
        --------
        >>> Channel.depolarizing(2, 1)(PositiveOperator.diagonal([2, 0]))
        PositiveOperator([[1, 0], [0, 1]])
        """
        labels, precision = reading.sized_basis(basis), precision_of(p)
        p, domain = reading.probability(p)
        exact = scalars.is_exact(p)
        noise = Depolarizing(labels, p, domain=domain, exact=exact, precision=precision)
        return Channel._of(noise, graded)

    @staticmethod
    def relabel(names: Mapping[Label, Label], *, graded: bool = False) -> "Channel":
        """The Kraus operators |f(y)⟩⟨y|, which add up the diagonal under new names.

        Parameters
        ----------
        names
            {y: f(y)}. A label that is left out keeps its name.
        graded
            Whether it is a map of 𝓖, and not of 𝓓.

        Examples
        --------
        >>> A = PositiveOperator.pure({"barks": 1, "runs": 2, "dog": 1})
        >>> Channel.relabel({"barks": "verb", "runs": "verb"})(A)
        PositiveOperator([[1, 0], [0, 3]], basis=['dog', 'verb'])
        """
        return Channel._of(Relabelling(reading.renaming(names), None), graded)

    def __call__(self, a: PositiveOperator) -> PositiveOperator:
        require_operators(a)
        return self._map(a)

    def __rshift__(self, other: EnrichedFunctor[PositiveOperator, Any, Scalar]) -> Any:
        """First this, then the other. Two channels make a channel."""
        if type(self) is type(other) is Channel and self.target == other.source:
            return Channel._of(Succession.of(self._map, other._map), self.graded)
        return super().__rshift__(other)

    @shortcut("__call__", "image")
    def is_lawful(self) -> bool:
        """Whether it is a functor by the theorem: on 𝓓, whether Σ K*K is exactly c·1."""
        scalars.note(self)
        return is_lawful(self.target) and (self.graded or self._map.scales_traces)

    def _carrier_(self) -> Checkable:
        return self  # its source has no labels from which to make examples

    def _chain_(self, random: Random, length: int) -> Case:
        return maps.falling(self._map.shown, random, length)

    def _linked_(self, a: PositiveOperator, b: PositiveOperator) -> bool:
        return self.source._linked_(a, b)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} on {'𝓖' if self.graded else '𝓓'}: {self._map}>"


def _by_effect(channel: Any, law: Law, budget: int) -> Proposal:
    """By the theorem, or by a pair of operators that Σ K*K points to, or else by a short trial."""
    if is_lawful(channel):
        method = BY_ORDER if channel.graded else BY_EFFECT
        return proposal(method, 1, samples=SAMPLES)
    for case in maps.uneven(channel._map):
        with suppress(Undecided):
            if law.failure(*case):
                return Proposal(Report(Verdict.REFUTED, BY_VECTORS, 1), [case])
    random = Random(0)
    cases = (channel._chain_(random, 2) for _ in range(min(TRIALS, budget)))
    found = run(law, cases, SAMPLE, PATIENCE)
    if found.verdict is not Verdict.PROVED:
        return Proposal(found, [each.objects for each in found.counterexamples])
    tested = evolve(found, verdict=Verdict.TESTED, reason="Σ K*K was not shown to be exactly c·1")
    return Proposal(tested, samples=SAMPLES)
