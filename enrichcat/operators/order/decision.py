"""The answer to "is B ≤ A?", with its evidence."""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple, TypeAlias, overload

from attrs import field, frozen

from ... import scalars
from ...errors import Undecided
from ...escape import plain
from ...prover import by_value
from ...scalars import Domain, Scalar
from ...scalars.allowance import SIMPLIFYING, allowing
from ..terms.amplitudes import Rows
from ..terms.parts import Label, Vector


class Square(NamedTuple):
    """The operator weight · v v*. `context` names the row of a corpus that v is, if it is one."""

    weight: Scalar
    vector: Vector
    context: Label = None


Squares: TypeAlias = Sequence[Square]


class RowSquares(Sequence[Square]):
    """The squares of some rows of amplitude matrices, each made when it is asked for."""

    def __init__(self, terms: Sequence[tuple[Scalar, Rows]]) -> None:
        self._terms = terms
        self._starts = [0, *accumulate(len(part.rows) for _, part in terms)]

    def __len__(self) -> int:
        return self._starts[-1]

    @overload
    def __getitem__(self, index: int) -> Square: ...
    @overload
    def __getitem__(self, index: slice) -> list[Square]: ...
    def __getitem__(self, index: int | slice) -> Square | list[Square]:
        at = range(len(self))[index]
        if isinstance(at, range):
            return [self[i] for i in at]
        term = bisect_right(self._starts, at) - 1
        weight, part = self._terms[term]
        row, name = int(part.rows[at - self._starts[term]]), part.matrix.context
        return Square(weight, part.matrix.vector(row), name(row) if name else None)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sequence):
            return NotImplemented
        return len(self) == len(other) and all(a == b for a, b in zip(self, other, strict=True))

    def __repr__(self) -> str:
        return repr(self[:]) if len(self) <= 8 else f"<{len(self):,} squares>"


@frozen(eq=False, repr=False, slots=False)
class Decision:
    """Whether B ≤ A, with the evidence. `loewner` makes one, and `bool` gives its answer.

    Attributes
    ----------
    holds
        None if B ≤ A is undecided or depends on symbols. `bool` then raises `Undecided`.
    reason
        How the answer was found, or why none was.
    values
        Values of the symbols at which B ≤ A fails, if some were found.
    domain
        The values of the symbols that the answer speaks of.

    Examples
    --------
    >>> from enrichcat import loewner
    >>> loewner([[2, 0], [0, 1]], [[1, 0], [0, 1]])
    <B ≤ A fails: the diagonal of B exceeds that of A at 0>
    """

    holds: bool | None
    reason: str
    values: Mapping[Any, Scalar] | None = None
    domain: Domain = field(factory=scalars.ambient)
    _witness: Callable[[], Vector | None] | None = field(default=None, alias="witness")
    _certificate: Callable[[], Squares | None] | None = field(default=None, alias="certificate")
    _condition: Any = field(default=None, alias="condition")

    @cached_property
    def witness(self) -> Vector | None:
        """For a "no" on numbers, a rational v with v*(A − B)v < 0, as {label: number}."""
        with scalars.only(self.domain):
            return self._witness() if self._witness else None

    @cached_property
    def certificate(self) -> Squares | None:
        """For a "yes" on small operators or by shared rows, squares that add up to A − B."""
        with scalars.only(self.domain):
            return self._certificate() if self._certificate else None

    @cached_property
    def condition(self) -> Any:
        """What B ≤ A says of the symbols, within their domain. None if that is not known."""
        import sympy

        from ...scalars.exact.conditions import of_term, simplified
        from ...scalars.exact.terms import from_sympy

        if self.holds is not None or self._condition is None:
            return sympy.sympify(self.holds)
        with suppress(Undecided), allowing(SIMPLIFYING):
            return simplified(of_term(from_sympy(self._condition)), self.domain.conditions)
        return self._condition

    @by_value
    def __bool__(self) -> bool:
        if self.holds is not None:
            return self.holds
        if (path := scalars.current_path()) is None or self._condition is None:
            raise Undecided(self.reason, values=self.values)
        with scalars.scope(self.domain):
            return bool(path(self._condition))

    def __getstate__(self) -> dict[str, object]:
        """A copy holds the evidence itself, in place of the means to find it."""
        evidence = {"witness": self.witness, "certificate": self.certificate}
        return vars(self) | evidence | {"_witness": None, "_certificate": None}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Decision):
            return NotImplemented
        return hash(self) == hash(other) and self.__getstate__() == other.__getstate__()

    def __hash__(self) -> int:
        return hash((self.holds, self.reason))

    def __repr__(self) -> str:
        answer = {True: "holds", False: "fails", None: "is undecided"}[self.holds]
        return f"<B ≤ A {answer}: {plain(self.reason)}>"
