"""Adjoints that are read off tables are those that the definition finds."""

import numpy as np
import pytest

from enrichcat import COST, TRUTH, FiniteCategory, Functor, NoAdjoint
from enrichcat.theory import functors

HOMS = {
    "order": (TRUTH, lambda a, b: a <= b),
    "integers": (COST, lambda a, b: np.maximum(a - b, 0)),
    "floats": (COST, lambda a, b: np.maximum(a - b, 0) / 7),
}


def ladder(heights, kind):
    (base, hom), heights = HOMS[kind], np.array(heights)
    return FiniteCategory(range(len(heights)), hom(heights[:, None], heights), base)


@pytest.mark.parametrize("kind", HOMS)
@pytest.mark.parametrize("side", [Functor.left_adjoint, Functor.right_adjoint])
def test_tables_agree_with_the_definition(kind, side, monkeypatch):
    C, D = ladder([n // 2 for n in range(40)], kind), ladder(range(19, -1, -1), kind)
    F = Functor(C, D, lambda a: 19 - a // 2)
    quick = list(map(side(F), range(20)))
    monkeypatch.setattr(functors, "_equal_columns", lambda F: {})
    assert quick == list(map(side(F), range(20))) == list(range(38, -1, -2))


@pytest.mark.parametrize("kind", HOMS)
def test_one_missing_value_leaves_no_adjoint(kind):
    F = Functor(ladder(range(1, 20), kind), ladder(range(20), kind), lambda a: a + 1)
    with pytest.raises(NoAdjoint, match="d = 0"):
        F.right_adjoint()
