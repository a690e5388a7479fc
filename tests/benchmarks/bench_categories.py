"""Tables of homs, Yoneda, concepts and magnitude, beside numpy and compiled tools.

Both sides start from the same array or graph, so making the categories is timed.
"""

from fractions import Fraction
from functools import partial
from math import isclose
from random import Random
from time import process_time
from timeit import timeit

import numpy as np

from .harness import Case

CONCEPTS = {(200, 40): 13_003, (2000, 40): 344_010}


def _distances(size):
    """Between random points of a cube."""
    from scipy.spatial.distance import cdist

    points = np.random.default_rng(0).random((size, 3))
    return cdist(points, points)


def floats(size):
    return np.exp(-_distances(size))


def ratios(size):
    """min(1, w_b/w_a): the homs are distinct, and a sixth of all triangles are exact ties."""
    random = Random(0)
    weights = [random.randrange(1, 10**6) for _ in range(size)]
    return [[min(Fraction(b, a), Fraction(1)) for b in weights] for a in weights]


def check_table(make, size, verdict):
    from enrichcat import FiniteCategory, check

    matrix = make(size)

    def work():
        report = check(FiniteCategory(range(size), matrix))
        assert report.verdict == verdict and report.cases >= size**3

    return work


def numpy_loop(size):
    matrix = floats(size)

    def work():
        assert ((matrix >= 0) & (matrix <= 1)).all() and (matrix.diagonal() == 1).all()
        for row in matrix:
            assert np.all(row[:, None] * matrix <= row * (1 + 1e-9))

    return work


def triple_loop(size):
    matrix = ratios(size)

    def work():
        for row in matrix:
            for first, onward in zip(row, matrix, strict=True):
                for second, direct in zip(onward, row, strict=True):
                    assert first * second <= direct

    return work


def _roads(size):
    """About five from each place, with float costs."""
    random = np.random.default_rng(0)
    present = random.random((size, size)) < 5 / size
    np.fill_diagonal(present, False)
    return {(a, b): 1 + 99 * random.random() for a, b in np.argwhere(present).tolist()}


def free(size):
    from enrichcat import COST, FiniteCategory

    edges = _roads(size)
    far = shortest_paths(size)()

    def work():
        assert isclose(FiniteCategory.free(edges, COST, objects=range(size)).hom(0, size - 1), far)

    return work


def shortest_paths(size):
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import shortest_path

    edges = _roads(size)

    def work():
        graph = csr_array((list(edges.values()), np.transpose(list(edges))), (size, size))
        return shortest_path(graph)[0, -1]

    return work


def embedding(size):
    import enrichcat as ec

    D = _distances(size)

    def work():
        report = ec.check(ec.FullyFaithful(ec.yoneda(ec.FiniteCategory(range(size), D, ec.COST))))
        assert report.verdict == "tested" and report.cases == size**2

    return work


def numpy_embedding(size):
    D = _distances(size)

    def work():
        homs = np.array([np.maximum((D - row).max(axis=1), 0) for row in D])
        assert np.allclose(homs, D.T)

    return work


def extensions(size):
    """Both extensions of ten functions, from half of the points to all of them."""
    import enrichcat as ec

    D = _distances(size)

    def work():
        space = ec.FiniteCategory(range(size), D, ec.COST)
        half = space.restrict(range(0, size, 2))
        F = ec.Functor(half, space, lambda a: a)
        for f in map(ec.yoneda(half), range(0, 20, 2)):
            least, greatest = ec.left_kan(F, f).support, ec.right_kan(F, f).support
            assert len(least) == len(greatest) == size and least[1] >= greatest[1]

    return work


def numpy_extensions(size):
    D, images = _distances(size), np.arange(0, size, 2)
    functions = D[0:20:2, images]

    def work():
        forth, back = D[images], D[:, images]
        for f in functions:
            least, greatest = (f[:, None] + forth).min(axis=0), (f - back).max(axis=1).clip(0)
            assert least[1] >= greatest[1]

    return work


def _relation(shape):
    return np.random.default_rng(0).random(shape) < 1 / 4


def concepts(shape, read):
    import enrichcat as ec

    matrix = _relation(shape)

    def work():
        things, traits = (ec.Preorder.from_pairs([], range(n)) for n in shape)
        found = list(ec.Profunctor(things, traits, matrix).nucleus().objects())
        assert len(found) == CONCEPTS[shape]
        assert not read or all(len(c.extent.support) + len(c.intent.support) for c in found)

    return work


def eclat(shape):
    """It gives the intents alone, and leaves out the least and the greatest concept."""
    import fim

    matrix = _relation(shape)

    def work():
        rows = [row.nonzero()[0].tolist() for row in matrix]
        assert len(fim.eclat(rows, target="c", supp=-1)) == CONCEPTS[shape] - 2

    return work


def in_close(shape):
    """It leaves out the least concept."""
    from fca_algorithms_cpp import inclose

    matrix = _relation(shape)

    def work():
        things, traits = (list(map(str, range(n))) for n in shape)
        found = inclose(things, traits, matrix.astype(int).tolist())
        assert len(found) == CONCEPTS[shape] - 1 and all(len(c.X) + len(c.Y) for c in found)

    return work


def magnitude(size):
    import enrichcat as ec

    D, expected = _distances(size), solve(size)()

    def work():
        space = ec.FiniteCategory(range(size), D, ec.COST)
        assert isclose(ec.magnitude(space), expected, rel_tol=1e-10)

    return work


def solve(size):
    D = _distances(size)
    return lambda: np.linalg.solve(np.exp(-D), np.ones(size)).sum()


def _graph():
    import networkx as nx

    return nx.dodecahedral_graph()


def _series(graph, length):
    """The magnitude's coefficients, from w = 1 − (Z − 1)w, one power of q at a time."""
    import networkx as nx

    distances = nx.floyd_warshall_numpy(graph)
    w = [(distances == 0).sum(axis=1)]
    for l in range(1, length + 1):
        w.append(-sum((distances == d) @ w[l - d] for d in range(1, l + 1)))
    return [int(each.sum()) for each in w]


def _require_series(ranks, series):
    assert [sum(row[::2]) - sum(row[1::2]) for row in ranks] == series


def homology(length):
    import enrichcat as ec

    graph = _graph()
    series, lengths = _series(graph, length), range(length + 1)

    def work():
        C = ec.FiniteCategory.from_networkx(graph, ec.COST)
        ranks = [[ec.magnitude_homology(C, k, l) for k in range(l + 1)] for l in lengths]
        _require_series(ranks, series)

    return work


def gramag(length):
    from gramag import MagGraph

    graph = _graph()
    series, edges = _series(graph, length), list(graph.to_directed().edges)

    def work():
        peer = MagGraph(edges)
        peer.populate_paths(l_max=length)
        _require_series(peer.rank_homology(), series)

    return work


def _copy(name):
    """A built-in base, and a user's copy of it: of sets, or of so many fractions."""
    import enrichcat as ec

    class Shortfalls(ec.Quantale):
        unit = 1

        def values(self):
            return [Fraction(n, name - 1) for n in range(name)]

        def leq(self, a, b):
            return a <= b

        def tensor(self, a, b):
            return max(a + b - 1, 0)

    class Subsets(ec.Quantale):
        unit = frozenset(range(8))

        def values(self):
            return list(ec.PowerSet(range(8)).values())

        def leq(self, a, b):
            return a <= b

        def tensor(self, a, b):
            return a & b

    return (ec.PowerSet(range(8)), Subsets()) if name == "sets" else (ec.LUKASIEWICZ, Shortfalls())


def over_a_base(name, is_own, size=300):
    """Five jobs, each timed in the remark. So is the first use, which compiles the base."""
    import enrichcat as ec

    built_in, own = _copy(name)
    V, values, random, start = own if is_own else built_in, own.values(), Random(0), process_time()
    high = values[-len(values) // 5 :]
    edges = {(a, random.randrange(size)): random.choice(high) for a in [*range(size)] * 4}
    weights = [{a: random.choice(values) for a in random.sample(range(size), 9)} for _ in range(50)]
    C = ec.FiniteCategory.free(edges, V)
    ec.isbell(C).closure([0])
    first, hom = process_time() - start, ec.Profunctor.identity(C)

    def proves(thing):
        assert ec.check(thing).verdict == "proved"

    jobs = {
        "free": lambda: ec.FiniteCategory.free(edges, V),
        "check": lambda: proves(C),
        "Yoneda": lambda: proves(ec.FullyFaithful(ec.yoneda(C))),
        ">>": lambda: hom >> hom,
        "50 closures": lambda: list(map(ec.isbell(C).closure, weights)),
    }

    def work():
        times = [f"{job} {timeit(jobs[job], timer=process_time, number=1):.2f}" for job in jobs]
        return f"{', '.join(times)} s; first use {first:.2f} s"

    return work


def quantale(size):
    from enrichcat import check

    def work():
        assert check(_copy(size)[1]).verdict == "proved"

    return work


def divisibility(size):
    from enrichcat import Preorder, check

    def work():
        order = Preorder.from_function(lambda a, b: b % a == 0, range(1, size + 1))
        assert check(order).verdict == "proved"

    return work


def cases(folder):
    def beside(name, ours, peer, theirs, size):
        return Case(name, partial(ours, size), peer, partial(theirs, size))

    ours = partial(check_table, floats, verdict="tested")
    yield beside("check a table of 1,000 objects, floats", ours, "numpy", numpy_loop, 1000)
    ours = partial(check_table, ratios, verdict="proved")
    yield beside("check a table of 120 objects, fractions", ours, "a loop", triple_loop, 120)
    name = "the free category on 1,000 places with 5 roads each"
    yield beside(name, free, "scipy", shortest_paths, 1000)
    yield beside("Yoneda is fully faithful, 300 points", embedding, "numpy", numpy_embedding, 300)
    yield beside("twenty Kan extensions, 1,000 points", extensions, "numpy", numpy_extensions, 1000)
    name = "list the 344,010 concepts of a 2,000 × 40 relation"
    yield beside(name, partial(concepts, read=False), "pyfim", eclat, (2000, 40))
    name = "list and read the 13,003 concepts of a 200 × 40 relation"
    yield beside(name, partial(concepts, read=True), "fca-algorithms-cpp", in_close, (200, 40))
    yield beside("magnitude of 4,000 points", magnitude, "numpy", solve, 4000)
    name = "magnitude homology of the dodecahedron to length 6"
    yield beside(name, homology, "gramag", gramag, 6)
    for base, what in ((256, "Łukasiewicz on 256 values"), ("sets", "the subsets of 8 items")):
        ours, theirs = (partial(over_a_base, base, is_own) for is_own in (True, False))
        yield Case(f"a user's copy of {what}, 300 objects", ours, "the built-in base", theirs)
    yield Case("check a user's quantale of 100 values", partial(quantale, 100))
    yield Case("prove that divisibility on 1 to 2,000 is a preorder", partial(divisibility, 2000))
