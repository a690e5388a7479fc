"""The answer to "is B ≤ A?", with its evidence."""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from itertools import accumulate
from typing import Any, NamedTuple, TypeAlias, TypeVar, overload

import attrs

from ... import scalars
from ...errors import Undecided
from ...escape import plain
from ...prover import by_value
from ...scalars import Domain, Scalar
from ..terms.amplitudes import Rows
from ..terms.parts import Label

T = TypeVar("T")
Vector: TypeAlias = dict[Label, Scalar]


class Square(NamedTuple):
    """The operator weight · v v*. `context` names the row of a corpus that v is, if it is one."""

    weight: Scalar
    vector: Vector
    context: Label = None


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


def _nothing() -> None:
    return None


def _given(value: T) -> T:
    return value


@attrs.frozen(eq=False, repr=False)
class Decision:
    """Whether B ≤ A.

    `holds` is None if that is undecided or depends on symbols, and `bool` then raises `Undecided`.
    `reason` says how the answer was found, or why none was. `values` sets the symbols so that
    B ≤ A fails, where such values were found. All of this is said of the symbols' `domain`.
    """

    holds: bool | None
    reason: str
    values: Mapping[Any, Scalar] | None = attrs.field(default=None, kw_only=True)
    domain: Domain = attrs.field(factory=scalars.ambient, kw_only=True)
    _witness: Callable[[], Vector | None] = attrs.field(
        default=_nothing, kw_only=True, alias="witness"
    )
    _certificate: Callable[[], Sequence[Square] | None] = attrs.field(
        default=_nothing, kw_only=True, alias="certificate"
    )
    _condition: Any = attrs.field(default=None, kw_only=True, alias="condition")

    @cached_property
    def witness(self) -> Vector | None:
        """For a "no" on numbers, a rational v with v*(A − B)v < 0, as {label: number}."""
        with scalars.only(self.domain):
            return self._witness()

    @cached_property
    def certificate(self) -> Sequence[Square] | None:
        """For a "yes" on small operators or by shared rows, squares that add up to A − B."""
        with scalars.only(self.domain):
            return self._certificate()

    @property
    def condition(self) -> Any:
        """What B ≤ A says of the symbols, within their domain. None if that is not known."""
        import sympy

        return self._condition if self.holds is None else sympy.sympify(self.holds)

    @by_value
    def __bool__(self) -> bool:
        if self.holds is not None:
            return self.holds
        if (path := scalars.current_path()) is None or self._condition is None:
            raise Undecided(self.reason, values=self.values)
        with scalars.scope(self.domain):
            return bool(path(self._condition))

    def _answer(self) -> dict[str, object]:
        """All but the evidence, which takes work to find."""
        return {
            "holds": self.holds,
            "reason": self.reason,
            "values": self.values,
            "domain": self.domain,
            "condition": self._condition,
        }

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Decision):
            return NotImplemented
        return (
            self._answer() == other._answer()
            and self.witness == other.witness
            and self.certificate == other.certificate
        )

    def __hash__(self) -> int:
        return hash((self.holds, self.reason))

    def __reduce__(self) -> tuple[object, ...]:
        """A copy holds the evidence itself, in place of the means to find it."""
        evidence = {"witness": self.witness, "certificate": self.certificate}
        fields: dict[str, Any] = {name: partial(_given, x) for name, x in evidence.items()}
        fields |= self._answer()
        return _decision, (fields,)

    def __repr__(self) -> str:
        answer = {True: "holds", False: "fails", None: "is undecided"}[self.holds]
        return f"<B ≤ A {answer}: {plain(self.reason)}>"


def _decision(fields: dict[str, Any]) -> Decision:
    return Decision(**fields)
