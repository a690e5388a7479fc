"""Operators on which to try a channel."""

from collections.abc import Iterator
from itertools import combinations, islice
from random import Random

import numpy as np

from ... import scalars
from ...errors import surely
from ...scalars import Scalar
from ...scalars.arrays import Array
from ..inputs import Basis
from ..positive import PositiveOperator
from ..terms.parts import Vectors, as_array
from ..views.hermitian import ONE
from .kinds import Map

WIDTH = 3  # labels that one example uses
TRIED = 6  # pairs of labels that are offered against a channel


def _square(basis: Basis, vector: dict[int, Scalar]) -> PositiveOperator:
    """v v*, for v as {place: number}."""
    row = as_array(scalars.scalar(vector.get(i, 0)) for i in range(len(basis)))
    return PositiveOperator._of(basis, [(ONE, Vectors(basis, row[None]))], scalars.ambient())


def falling(basis: Basis, random: Random, length: int) -> tuple[PositiveOperator, ...]:
    """Random exact operators on a few of the labels, each above the next."""
    places = random.sample(range(len(basis)), min(WIDTH, len(basis)))
    vectors = ({i: random.choice([-2, -1, 1, 2, 3]) for i in places} for _ in range(length))
    squares = [_square(basis, vector) for vector in vectors]
    return tuple(PositiveOperator.sum(squares[i:]) for i in range(length))


def uneven(linear: Map) -> Iterator[tuple[PositiveOperator, PositiveOperator]]:
    """Pairs uu* + vv* ≥ uu*, for u and v of one length at which Σ K*K takes different values.

    The hom in 𝓓 is ½, and that of the images is less if u has the smaller value.
    """
    if (effect := linear.effect) is None:
        return
    for i, j in islice(_telling(effect), TRIED):
        pairs: list[tuple[dict[int, Scalar], dict[int, Scalar]]] = [({i: 1}, {j: 1})]
        turns = [1] if scalars.is_real(effect[i, j]) else [1, scalars.sqrt(-1)]
        pairs += [({i: 1, j: turn}, {i: 1, j: -turn}) for turn in turns]
        for pair in pairs:
            u, v = (_square(linear.shown, vector) for vector in pair)
            yield from ((u + v, u), (u + v, v))


def _telling(effect: Array) -> Iterator[tuple[int, int]]:
    """Pairs of places on which a Hermitian matrix may not be a multiple of the identity."""
    if effect.dtype != object:
        gaps = abs(np.asarray(effect))
        np.fill_diagonal(gaps, 0)
        yield int(effect.diagonal().real.argmin()), int(effect.diagonal().real.argmax())
        yield divmod(int(gaps.argmax()), len(gaps))
        return
    for i, j in combinations(range(len(effect)), 2):
        sides = (effect[i, i], effect[j, j]), (effect[i, j], 0)
        if not all(surely(scalars.equal, *pair) for pair in sides):
            yield i, j
