import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from enrichcat.numerics.eigen import conjugate_gradients, pivoted_cholesky
from enrichcat.numerics.sorting import connected


@pytest.mark.parametrize("links", [0, 100, 300, 900])
def test_connected_blocks_are_scipys(links):
    starts, ends = np.random.default_rng(links).integers(400, size=(2, links))
    graph = coo_array((np.ones(links), (starts, ends)), shape=(400, 400))
    _, block = connected_components(graph, directed=False)
    assert connected(400, starts, ends).tolist() == [list(block).index(b) for b in block]


@pytest.mark.parametrize("scaled", [False, True])
def test_the_steps_add_up_to_the_solution(scaled):
    rows = np.random.default_rng(0).normal(size=(40, 20))
    matrix, targets = rows.T @ rows, rows[:3].T * [1, 0, 1e-9]
    diagonal = matrix.diagonal()[:, None] if scaled else 1
    steps = conjugate_gradients(matrix.dot, targets, 1e-12, lambda b: b / diagonal)
    solution = sum(step.length * step.direction for step in steps)
    assert solution == pytest.approx(np.linalg.solve(matrix, targets), rel=1e-8, abs=0)


def test_a_negative_direction_is_the_last_step():
    matrix = np.diag([3.0, 2, -1])
    *_, last = conjugate_gradients(matrix.dot, np.ones((3, 1)), 1e-12)
    assert last.direction.T @ matrix @ last.direction < 0 == last.length


@pytest.mark.parametrize("unit", [0, 1j])
def test_pivoted_cholesky_stops_at_the_rank(unit):
    rows = np.random.default_rng(0).normal(size=(3, 7, 2)) @ [1, unit]
    matrix = rows.conj().T @ rows
    factor, order = pivoted_cholesky(matrix, 1e-9)
    assert len(factor) == 3
    assert factor.conj().T @ factor == pytest.approx(matrix[np.ix_(order, order)])
    assert len(pivoted_cholesky(matrix * 1e-20, 1e-9)[0]) == 0
