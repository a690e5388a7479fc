"""A conjecture, in one line."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from inspect import isroutine, signature
from typing import Any

from .. import scalars
from ..errors import InvalidInput, Undecided
from ..prover import by_value, modelled, symbolic
from .checking.reports import Report, Verdict
from .laws import Checkable, Conjecture, Law, title
from .sets import is_described
from .structures.listing import listed


class ForAll(Checkable):
    """The claim that a function is true for all the elements of some sets, one for each argument.

    A set is one of sympy's, ``Operators(n)``, or any finite collection.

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
        domain: scalars.Domain = scalars.EVERYWHERE,
    ) -> None:
        if not callable(function):
            raise InvalidInput(f"ForAll needs a function first, not {type(function).__name__}")
        try:
            with suppress(ValueError):  # compiled functions may have no signature
                signature(function).bind(*sets)
        except TypeError as error:
            raise InvalidInput(f"ForAll needs one set for each argument: {error}") from None
        self.function, self.sets, self.domain = function, tuple(map(_Elements, sets)), domain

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
