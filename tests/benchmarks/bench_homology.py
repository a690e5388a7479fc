"""Magnitude homology beside gramag, which is in Rust and works modulo 2; weights beside numpy."""

from contextlib import suppress
from functools import partial

from .bench_semantics import _distances, solve
from .harness import Case


def _graph(name):
    import networkx as nx

    return {
        "the Petersen graph": nx.petersen_graph,
        "the dodecahedron": nx.dodecahedral_graph,
        "a random graph of 60 nodes": partial(
            nx.connected_watts_strogatz_graph, 60, 4, 0.3, seed=0
        ),
        "the complete graph of 20 nodes": partial(nx.complete_graph, 20),
    }[name]()


def _series(graph, length):
    """The magnitude's coefficients, from w = 1 − (Z − 1)w, one power of q at a time."""
    import networkx as nx

    distances = nx.floyd_warshall_numpy(graph)
    w = [(distances == 0).sum(axis=1)]
    for l in range(1, length + 1):
        w.append(-sum((distances == d) @ w[l - d] for d in range(1, l + 1)))
    return [int(each.sum()) for each in w]


def _checked(ranks, series):
    assert [sum(row[::2]) - sum(row[1::2]) for row in ranks] == series
    return f"ranks add up to {sum(map(sum, ranks)):,}"


def homology(name, length):
    import enrichcat as ec

    graph = _graph(name)
    series, lengths = _series(graph, length), range(length + 1)

    def work():
        C = ec.FiniteCategory.from_networkx(graph, ec.COST)
        ranks = [[ec.magnitude_homology(C, k, l) for k in range(l + 1)] for l in lengths]
        return _checked(ranks, series)

    return work


def gramag(name, length):
    from gramag import MagGraph

    graph = _graph(name)
    series, edges = _series(graph, length), list(graph.to_directed().edges)

    def work():
        peer = MagGraph(edges)
        peer.populate_paths(l_max=length)
        return _checked(peer.rank_homology(), series)

    return work


def refusal(name, length):
    import enrichcat as ec

    C = ec.FiniteCategory.from_networkx(_graph(name), ec.COST)

    def work():
        with suppress(ec.TooLarge):
            raise AssertionError(ec.magnitude_homology(C, length, length))

    return work


def weights(size, shape):
    import numpy as np

    import enrichcat as ec

    distances = _distances(size, shape)
    expected = np.linalg.solve(np.exp(-distances), np.ones(size))
    space = ec.FiniteCategory(range(size), distances, ec.COST)

    def work():
        assert np.allclose(list(ec.weighting(space).values()), expected, rtol=0, atol=1e-9)

    return work


def subsets(size):
    import enrichcat as ec

    edges = {(a, a | 1 << i): True for a in range(2**size) for i in range(size)}
    lattice = ec.FiniteCategory.free(edges, ec.TRUTH)

    def work():
        assert len(ec.mobius(lattice)) == 3**size

    return work


def cases(folder):
    graphs = ("the Petersen graph", 6), ("the dodecahedron", 7), ("a random graph of 60 nodes", 5)
    for name, length in graphs:
        ours, peer = partial(homology, name, length), partial(gramag, name, length)
        yield Case(f"homology of {name} up to length {length}", ours, (("gramag", peer),), 2)
    yield Case("refusing 6·10¹² chains", partial(refusal, "the complete graph of 20 nodes", 9))
    for size, shape in ((4000, "metric"), (4000, "uphill"), (500, "metric")):
        peer = ("numpy.linalg.solve", partial(solve, size, shape))
        yield Case(f"weighting of {size:,} points, {shape}", partial(weights, size, shape), (peer,))
    yield Case("Möbius function of the subsets of 10 things", partial(subsets, 10))
