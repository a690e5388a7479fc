"""Channels Φ(A) = Σ K A K*, as functors between categories of operators.

A channel keeps the Loewner order, so it is a functor on 𝓖. It is one on 𝓓 just when Σ K*K is a
multiple of the identity, for then it scales every trace alike.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from random import Random
from typing import Any

from attrs import evolve

from .. import scalars
from ..errors import Undecided
from ..scalars import EVERYWHERE, Domain, Scalar
from ..theory import EnrichedFunctor, Law, Report, Screening, Verdict, is_lawful, shortcut
from ..theory.checking.checker import PATIENCE, SAMPLE, equip, run
from ..theory.checking.routes import equip_functor
from ..theory.laws import Case, Checkable
from .categories import GradedOperatorCategory, OperatorCategory, require_operators
from .maps import examples, reading
from .maps.kinds import Depolarizing, Map, Relabelling, Succession
from .positive import PositiveOperator
from .terms.parts import Label

BY_ORDER = "a channel keeps the Loewner order"
BY_EFFECT = "a channel keeps the Loewner order, and Σ K*K is a multiple of the identity"
BY_VECTORS = "two vectors whose traces the channel scales differently"
SAMPLES = 12  # pairs of operators on which the plain law is tried beside the theorem
TRIALS = 100  # and where the theorem does not apply


class Channel(EnrichedFunctor[PositiveOperator, PositiveOperator, Scalar]):
    """Φ(A) = Σ K A K* over the Kraus operators K: a map of 𝓓, or if `graded`, of 𝓖.

    Each K has a column for each of the `inputs`, and a row for each of the `outputs`, which are
    the inputs by default. The block of A on any other labels passes through, scaled by c if
    Σ K*K = c·1. Symbols range over `domain`.

    >>> from enrichcat import check
    >>> swap = Channel([[[0, 1], [1, 0]]], inputs="xy")
    >>> swap(PositiveOperator.diagonal({"x": 1, "y": 2})).born()
    {'x': Fraction(2, 3), 'y': Fraction(1, 3)}
    >>> print(check(swap).verdict, check(Channel([[[1, 0], [0, 2]]])).verdict)
    proved refuted
    """

    domain: Domain = EVERYWHERE
    _fixed_ = ("source", "target", "graded", "domain", "_map")

    def __init__(
        self,
        kraus: Iterable[Any],
        inputs: Iterable[Label] | None = None,
        outputs: Iterable[Label] | None = None,
        graded: bool = False,
        *,
        domain: Domain = EVERYWHERE,
    ) -> None:
        self._become(reading.kraus(kraus, inputs, outputs, domain), graded)

    def _become(self, linear: Map, graded: bool) -> "Channel":
        self._map, self.graded = linear, bool(graded)
        self.source = self.target = GradedOperatorCategory() if graded else OperatorCategory()
        self.domain, self._exact_ = linear.domain, linear.exact
        return self

    @staticmethod
    def _of(linear: Map, graded: bool) -> "Channel":
        return object.__new__(Channel)._become(linear, graded)

    @staticmethod
    def dephasing(basis: Iterable[Label] | int | None = None, *, graded: bool = False) -> "Channel":
        """Keeps the diagonal alone: on these labels, on a matrix of this size, or everywhere."""
        return Channel._of(Relabelling({}, None if basis is None else reading.basis(basis)), graded)

    @staticmethod
    def depolarizing(basis: Iterable[Label] | int, p: Scalar, *, graded: bool = False) -> "Channel":
        """(1 − p)·A + p·tr A·1/n on n labels, for p in [0, 1]. A symbolic p ranges over (0, 1)."""
        return Channel._of(Depolarizing(reading.basis(basis), *reading.probability(p)), graded)

    @staticmethod
    def relabel(names: Mapping[Label, Label], *, graded: bool = False) -> "Channel":
        """The Kraus operators |f(y)⟩⟨y|, for {y: f(y)}. A label that is left out keeps its name.

        >>> A = PositiveOperator.pure({"barks": 1, "runs": 2, "dog": 1})
        >>> Channel.relabel({"barks": "verb", "runs": "verb"})(A)
        PositiveOperator([[1, 0], [0, 3]], basis=['dog', 'verb'])
        """
        return Channel._of(Relabelling(reading.names(names), None), graded)

    def __call__(self, a: PositiveOperator) -> PositiveOperator:
        require_operators(a)
        return self._map(a)

    def __rshift__(self, other: EnrichedFunctor[PositiveOperator, Any, Scalar]) -> Any:
        """First this, then the other. Two channels make a channel."""
        if type(self) is type(other) is Channel and self.target == other.source:
            return Channel._of(Succession(self._map, other._map), self.graded)
        return super().__rshift__(other)

    @shortcut("__call__", "image")
    def is_lawful(self) -> bool:
        """Whether it is a functor by the theorem: on 𝓓, whether Σ K*K is exactly c·1."""
        scalars.note(self)
        return is_lawful(self.target) and (self.graded or self._map.scales_traces)

    def _carrier_(self) -> Checkable:
        return self  # its source has no labels from which to make examples

    def _chain_(self, random: Random, length: int) -> Case:
        return examples.falling(self._map.shown, random, length)

    def _linked_(self, a: PositiveOperator, b: PositiveOperator) -> bool:
        return self.source._linked_(a, b)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} on {'𝓖' if self.graded else '𝓓'}: {self._map}>"


@equip.register
def _equip(channel: Channel, axiom: Law) -> Law:
    if axiom.name != "functoriality":
        return axiom
    law = equip_functor(channel, axiom) if channel._exact_ else axiom  # a decider spares floats
    return evolve(law, route=partial(_by_effect, channel, axiom))


def _by_effect(
    channel: Channel, law: Law, objects: Sequence[Any] | None, budget: int
) -> Screening | Report | None:
    """By the theorem, or by a pair of operators that Σ K*K points to, or else by a short trial."""
    if objects is not None:
        return None
    if is_lawful(channel):
        method = BY_ORDER if channel.graded else BY_EFFECT
        return Screening(Report(Verdict.PROVED, method, 1), samples=SAMPLES)
    for case in examples.uneven(channel._map):
        with suppress(Undecided):
            if law.failure(*case):
                return Screening(Report(Verdict.REFUTED, BY_VECTORS, 1), [case])
    random = Random(0)
    cases = (channel._chain_(random, 2) for _ in range(min(TRIALS, budget)))
    found = run(law, cases, SAMPLE, PATIENCE)
    if found.verdict is not Verdict.PROVED:
        return found
    tested = evolve(found, verdict=Verdict.TESTED, reason="Σ K*K was not shown to be exactly c·1")
    return Screening(tested, samples=SAMPLES)
