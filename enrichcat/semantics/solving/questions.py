"""What a solver is asked for: Z⁻¹, its sums by rows, or its whole sum."""

from collections.abc import Callable
from enum import Enum
from typing import Any, TypeAlias

from ...errors import TooLarge
from ...scalars import Scalar
from ...theory.accelerators.tables import Table

# The entries of the answer, each under its place when they are counted row after row. Only an
# inverse may leave out zeros. A solver gives None if there is no answer.
Answer: TypeAlias = dict[int, Scalar]


class Question(Enum):
    """Each solves ZX = B, where B is a column of ones or, for the inverse, the identity."""

    TOTAL = "magnitude"  # which needs a coweighting too
    WEIGHTS = "weighting"
    INVERSE = "Möbius function"

    def right_side(self, size: int) -> list[list[int]]:
        """The rows of B."""
        if self is Question.INVERSE:
            return [[int(i == j) for j in range(size)] for i in range(size)]
        return [[1]] * size

    def answer(self, solution: list[Any], add: Callable[[list[Any]], Any] = sum) -> Answer:
        """From the entries of X."""
        return {0: add(solution)} if self is Question.TOTAL else dict(enumerate(solution))

    def require_few(self, table: Table, limits: tuple[int, int], kind: str) -> None:
        """The second limit is that of an inverse."""
        if len(table.objects) > (limit := limits[self is Question.INVERSE]):
            raise TooLarge(
                f"an exact {self.value} in {kind} is limited to {limit:,} objects, and here are "
                f"{len(table.objects):,}: pass a float such as t=1.0"
            )
