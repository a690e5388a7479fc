"""Claims for ``check`` to prove or refute: about functors, and conjectures of any kind.

A claim about functors does not include the functors' own laws.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from inspect import isroutine, signature
from typing import Any

from .. import scalars
from ..errors import InvalidInput, Undecided
from ..prover import by_value, modelled, symbolic
from .backends.functors import FaithfulnessBackend
from .backends.protocol import backend_of
from .bases import MonoidalPreorder
from .functors import EnrichedFunctor, require_functors, require_meeting
from .laws import Axiom, Conjecture, Law
from .objects import listed
from .reports import Report, Verdict
from .sets import is_described
from .structures import Checkable, title


class _AboutFunctors(Checkable):
    def __init__(self, F: EnrichedFunctor, G: EnrichedFunctor) -> None:
        require_functors(F, G)
        self.F, self.G, self.domain = F, G, F.domain & G.domain

    def _carrier_(self) -> Checkable:
        return self.F.source


class NaturalTransformation(_AboutFunctors):
    """F ⇒ G: for every a, 1 ≤ D(Fa, Ga).

    Parameters
    ----------
    F, G
        Two functors with one source and one target.

    >>> import enrichcat as ec
    >>> road = ec.FiniteCategory.free({("a", "b"): 2}, base=ec.COST)
    >>> print(ec.check(NaturalTransformation(road.identity(), road.identity())).verdict)
    proved
    """

    def __init__(self, F: EnrichedFunctor, G: EnrichedFunctor) -> None:
        super().__init__(F, G)
        require_meeting(F.source, G.source, "F ⇒ G needs them to share a source")
        require_meeting(F.target, G.target, "F ⇒ G needs them to share a target")

    @symbolic
    def laws(self) -> Sequence[Law]:
        F, G, D, V = self.F.image, self.G.image, self.F.target, self.F.target.base
        at_least = backend_of(D).hom_at_least
        law = Law(
            "naturality",
            lambda a: (V.unit, D.hom(F(a), G(a))),
            V.leq,
            decide=lambda a: at_least(F(a), G(a), V.unit),
        )
        return (law,)


class Adjunction(_AboutFunctors):
    """F ⊣ G: for every a and b, D(Fa, b) and C(a, Gb) are equivalent.

    Parameters
    ----------
    F
        The left adjoint, from C to D.
    G
        The right adjoint, from D to C.

    >>> from enrichcat.theory import MonotoneMap, Preorder, check
    >>> class Integers(Preorder):
    ...     def leq(self, a, b):
    ...         return a <= b
    >>> double = MonotoneMap(Integers(), Integers(), lambda n: 2 * n)
    >>> halve = MonotoneMap(Integers(), Integers(), lambda n: n // 2)
    >>> print(check(Adjunction(double, halve), objects=range(-9, 9)).verdict)
    tested
    """

    def __init__(self, F: EnrichedFunctor, G: EnrichedFunctor) -> None:
        super().__init__(F, G)
        require_meeting(F.target, G.source, "F ⊣ G needs G to start where F ends")
        require_meeting(G.target, F.source, "F ⊣ G needs G to end where F starts")

    @symbolic
    def laws(self) -> Sequence[Law]:
        F, G, C, D = self.F.image, self.G.image, self.F.source, self.F.target
        law = _equivalence(
            "adjunction", C.base, lambda a, b: (D.hom(F(a), b), C.hom(a, G(b))), (C, D)
        )
        return (law,)


class FullyFaithful(_AboutFunctors):
    """For every a and b, C(a, b) and D(Fa, Fb) are equivalent.

    Parameters
    ----------
    F
        A functor from C to D.

    >>> import enrichcat as ec
    >>> road = ec.FiniteCategory.free({("a", "b"): 2}, base=ec.COST)
    >>> print(ec.check(FullyFaithful(ec.yoneda(road))).verdict)
    proved
    """

    _backend_ = FaithfulnessBackend

    def __init__(self, F: EnrichedFunctor) -> None:
        super().__init__(F, F)

    @symbolic
    def laws(self) -> Sequence[Law]:
        F, C, D = self.F.image, self.F.source, self.F.target

        def sides(a: Any, b: Any) -> tuple[Any, Any]:
            return C.hom(a, b), D.hom(F(a), F(b))

        law = _equivalence("full faithfulness", C.base, sides, (C, C))
        return (law.as_axiom(Axiom.FULL_FAITHFULNESS, self),)


@symbolic
def _equivalence(
    name: str,
    V: MonoidalPreorder,
    sides: Callable[[Any, Any], tuple[Any, Any]],
    over: tuple[Checkable, Checkable],
) -> Law:
    """Two bottoms are equivalent, which tests nothing."""
    return Law(
        name,
        sides,
        V.equivalent,
        over=(over[0], over[0]) if over[0] == over[1] else over,
        premise=lambda a, b: not all(map(V.is_bottom, sides(a, b))),
    )


class ForAll(Checkable):
    """The claim that a function is true for all the elements of some sets, one for each argument.

    A set is one of sympy's, ``Operators(n)``, or any finite collection.

    Parameters
    ----------
    function
        The claim. It returns a truth value, a comparison of sympy's, or a report.
    *sets
        Where each of its arguments ranges.
    domain
        Where its symbols range, if it has any.

    >>> from sympy import Interval
    >>> from enrichcat.theory import check
    >>> print(check(ForAll(lambda a, b: a * b <= a, Interval(0, 1), Interval(0, 1))).verdict)
    proved
    """

    _fixed_ = ("function", "sets", "domain")

    def __init__(
        self,
        function: Callable[..., object],
        *sets: Iterable[Any],
        domain: scalars.DomainLike = scalars.EVERYWHERE,
    ) -> None:
        if not callable(function):
            raise InvalidInput(f"ForAll needs a function first, not {type(function).__name__}")
        try:
            with suppress(ValueError):  # compiled functions may have no signature
                signature(function).bind(*sets)
        except TypeError as error:
            raise InvalidInput(f"ForAll needs one set for each argument: {error}") from None
        self.function, self.sets = function, tuple(map(_Elements, sets))
        self.domain = scalars.Domain.of(domain)

    @symbolic
    def laws(self) -> Sequence[Law]:
        """The function is true."""
        function = self.function

        def sides(*elements: Any) -> tuple[object, bool]:
            answer = function(*elements)
            return answer if isinstance(answer, bool | Report) else _truth(answer), True

        return (Conjecture("the claim", sides, lambda answer, _: _truth(answer), over=self.sets),)

    def _carrier_(self) -> Checkable:
        return self.sets[0] if self.sets else self


class _Elements(Checkable):
    def __init__(self, given: Iterable[Any]) -> None:
        self._given = given if is_described(given) else listed(given)

    def objects(self) -> Iterable[Any]:
        return self._given

    def laws(self) -> Sequence[Law]:
        return ()

    def _title_(self) -> str:
        return "a set"


@by_value
@modelled(lambda answer: answer + 0 != 0)  # only a number can do that
def _truth(answer: object) -> bool:
    """What a claim's function returned. A report is true only if it is a proof."""
    if isinstance(answer, Report) and answer.verdict is Verdict.TESTED:
        raise Undecided(f"{answer.claim} is only tested: {answer.reason}")
    if isinstance(answer, Checkable):
        raise InvalidInput(f"a claim is true or false: return check(...) of this {title(answer)}")
    if isinstance(answer, Iterator | list | tuple | set | frozenset | dict | str):
        raise InvalidInput(f"a claim is true or false, not a {type(answer).__name__}: use all(...)")
    if isroutine(answer):
        raise InvalidInput("a claim is true or false, not a function: call it")
    return scalars.truth(answer)
