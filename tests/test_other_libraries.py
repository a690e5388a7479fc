"""Tables and graphs as pandas, scipy and networkx hold them, and operators handed back."""

from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import sympy
from scipy import sparse

import enrichcat as ec
from enrichcat import COST, FiniteCategory, PositiveOperator

SHUFFLED = pd.DataFrame([[1, 3], [2, 1]], index=["x", "y"], columns=["y", "x"])


def test_a_series_keeps_its_labels():
    weights = {"runs": 1, "barks": 2}
    for make in PositiveOperator.diagonal, PositiveOperator.pure:
        assert make(pd.Series(weights)) == make(weights)
        assert make(pd.Series(weights)).exact
        assert make(pd.Series([1, 2])) == make([1, 2])
    rows = [pd.Series(weights), pd.Series({"barks": 1})]
    assert PositiveOperator.from_vectors(rows) == PositiveOperator.from_vectors(map(dict, rows))
    assert len(ec.ContinuationCategory(lambda _: pd.Series(weights) / 3, 1).objects()) == 3


def test_a_frame_is_read_by_its_labels():
    A = PositiveOperator([[3, 1], [1, 2]], "xy")
    assert PositiveOperator(SHUFFLED) == PositiveOperator(SHUFFLED, "yx") == A
    assert PositiveOperator(pd.DataFrame({"x": [3, 1], "y": [1, 2]})) == A
    assert PositiveOperator(pd.DataFrame([[3, 1], [1, 2]]), "xy") == A
    assert ec.loewner(SHUFFLED, A).holds
    vectors = PositiveOperator.from_vectors([[3, 1], [1, 2]], "xy")
    assert PositiveOperator.from_vectors(SHUFFLED) == vectors
    assert PositiveOperator.from_vectors(SHUFFLED, "xy") == vectors


def test_a_frame_of_homs():
    frame = pd.DataFrame([[5, 0], [0, 7]], index=["x", "y"], columns=["y", "x"])
    C = FiniteCategory("xy", [[0, 5], [7, 0]], COST)
    assert FiniteCategory.from_numpy(frame, base=COST) == FiniteCategory.free(frame, COST) == C
    assert FiniteCategory.free(frame.stack(), COST) == C
    assert FiniteCategory("yx", frame, COST).hom("x", "y") == 5


def test_a_frame_keeps_its_precision():
    v = np.array([0.1, 0.3, 0.7], "float32")
    frame = pd.DataFrame(np.outer(v, v), index=list("abc"), columns=list("abc"))
    assert (
        PositiveOperator(frame).rank() == PositiveOperator(frame.astype({"a": float})).rank() == 1
    )


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: PositiveOperator(SHUFFLED, "xz"), "do not match at 'z'"),
        (lambda: PositiveOperator(SHUFFLED.rename(columns={"x": "w"})), "do not match at 'x'"),
        (lambda: PositiveOperator(SHUFFLED.iloc[:1]), "not square"),
        (lambda: PositiveOperator.diagonal(pd.Series([1, 2], ["x", "x"])), "'x' is repeated"),
        (lambda: PositiveOperator(PositiveOperator([[1]])), "not a PositiveOperator"),
        (lambda: FiniteCategory.free(sparse.csr_array((2, 3)), COST), "not 2 × 3"),
        (lambda: FiniteCategory.free(sparse.csr_array([[0, -1], [0, 0]]), COST), "weight -1"),
        (lambda: FiniteCategory.from_networkx(nx.Graph([(0, 1, {"km": 4})]), weight="k"), "'km'"),
    ],
)
def test_refusals(make, cause):
    with pytest.raises(ec.InvalidInput, match=cause):
        make()


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "lil", "dok", "dia", "bsr"])
@pytest.mark.parametrize("kind", [int, np.float32])
def test_a_sparse_graph(form, kind):
    random = np.random.default_rng(0)
    weights = (random.integers(1, 9, (30, 30)) * (random.random((30, 30)) < 0.1)).astype(kind)
    C = FiniteCategory.free(sparse.csr_array(weights).asformat(form), COST)
    assert (C.to_numpy() == sparse.csgraph.shortest_path(weights)).all()
    assert ec.check(C).verdict == ("proved" if kind is int else "tested")


def test_a_stored_zero_is_an_edge():
    graph = sparse.coo_matrix(([0, 2], ([0, 1], [1, 2])), (3, 3))
    assert FiniteCategory.free(graph, COST, objects="abc").hom("a", "c") == 2


def test_a_function_for_weights():
    graph = nx.MultiDiGraph([(0, 1, {"km": 4}), (0, 1, {"km": 3}), (1, 2, {"km": 5}), (0, 2, {})])
    C = FiniteCategory.from_networkx(graph, COST, weight=lambda a, b, edge: edge.get("km"))
    assert C.hom(0, 2) == 8
    assert FiniteCategory.from_networkx(graph, COST).hom(0, 2) == 1


def test_an_operator_for_numpy_and_sympy():
    A = PositiveOperator([[2, 1], [1, 2]], ["a_b", "c"])
    assert np.asarray(A).tolist() == [[2, 1], [1, 2]]
    assert np.array(A, complex).dtype == complex
    assert np.linalg.eigvalsh(A) == pytest.approx([1, 3])
    assert sympy.latex(A) == A.to_latex()
    assert np.float64(2) * A == sympy.Integer(2) * A == A + A


def test_the_version():
    changelog = (Path(__file__).parents[1] / "CHANGELOG.md").read_text(encoding="utf-8")
    assert changelog.split("\n## ")[1].split()[0] == ec.__version__
