"""Bareiss's elimination, in which each entry stays a minor of the matrix and so grows slowly."""

from collections.abc import Callable, Iterator
from operator import mul

from .polynomials import Poly


def eliminated(
    rows: list[list[Poly]],
    i: int,
    j: int,
    over_previous: Callable[[Poly], Poly],
    times: Callable[[Poly, Poly], Poly] = mul,
) -> Iterator[list[Poly]]:
    """The other rows and columns, after a pivot on row i and column j.

    `over_previous` divides by the pivot before this one, which leaves no remainder.
    """
    top = rows[i]
    columns = [k for k in range(len(top)) if k != j]
    for row in rows[:i] + rows[i + 1 :]:
        yield [over_previous(times(top[j], row[k]) - times(row[j], top[k])) for k in columns]
