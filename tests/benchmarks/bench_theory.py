"""The generic checker and the free category, beside the loops that a user would write."""

from fractions import Fraction
from functools import partial

from .harness import Case


def floats(size):
    """exp(−distance) between random points."""
    import numpy as np

    points = np.random.default_rng(0).random((size, 3))
    return np.exp(-np.linalg.norm(points[:, None] - points, axis=2))


def ratios(size, digits=6):
    """min(1, w_b/w_a): the homs are distinct, and a sixth of all triangles are exact ties."""
    from random import Random

    random = Random(0)
    weights = [random.randrange(1, 10**digits) for _ in range(size)]
    return [[min(Fraction(b, a), Fraction(1)) for b in weights] for a in weights]


def long_ratios(size):
    return ratios(size, digits=30)


def check_table(make, size, verdict):
    from enrichcat import FiniteCategory, check

    matrix = make(size)

    def work():
        report = check(FiniteCategory(range(size), matrix))
        assert report.verdict == verdict and "table" in report.method

    return work


def blocked_loop(size, height):
    import numpy as np

    matrix = floats(size)

    def work():
        assert ((matrix >= 0) & (matrix <= 1)).all() and (matrix.diagonal() == 1).all()
        bound = matrix * (1 + 1e-9)
        for top in range(0, size, height):
            band = slice(top, top + height)
            for a in range(size):
                assert np.all(matrix[a, band, None] * matrix[band] <= bound[a])

    return work


def triple_loop(make, size):
    matrix = make(size)

    def work():
        for row in matrix:
            for first, onward in zip(row, matrix, strict=True):
                for second, direct in zip(onward, row, strict=True):
                    assert first * second <= direct

    return work


def graph(size, degree, kind=float):
    import numpy as np

    random = np.random.default_rng(0)
    present = random.random((size, size)) < degree / size
    np.fill_diagonal(present, False)
    return np.where(present, (1 + 99 * random.random((size, size))).astype(kind), 0)


def free(size, degree, kind=float, probabilities=False):
    import numpy as np
    from scipy.sparse.csgraph import dijkstra

    from enrichcat import COST, UNIT_INTERVAL, FiniteCategory

    costs = graph(size, degree, kind)
    weights = np.exp(-costs / 100) if probabilities else costs
    edges = {(a, b): weights.item(a, b) for a, b in np.argwhere(costs).tolist()}
    base, far = UNIT_INTERVAL if probabilities else COST, dijkstra(costs, indices=0)[-1]

    def work():
        hom = FiniteCategory.free(edges, base, objects=range(size)).hom(0, size - 1)
        assert np.isclose(float(hom), np.exp(-far / 100) if probabilities else far)

    return work


def floyd_warshall(size, degree, kind=float):
    from scipy.sparse.csgraph import floyd_warshall

    costs = graph(size, degree, kind)

    def work():
        assert floyd_warshall(costs)[0, 0] == 0

    return work


def forest(size):
    """Each object has an arrow from each of its few ancestors."""
    from enrichcat import FiniteCategory, check

    edges = {(b // 10, b): Fraction(1, 2 + b % 7) for b in range(1, size)}

    def work():
        assert check(FiniteCategory.free(edges)).verdict == "proved"

    return work


def metric_of_phrases(path):
    from enrichcat import NEG_LOG, Corpus, TextCategory, check

    text = TextCategory(Corpus.read(path))

    def work():
        assert check(text.change_base(NEG_LOG)).verdict == "proved"

    return work


def cases(folder):
    yield Case(
        "check 1,000 objects, dense floats",
        partial(check_table, floats, 1000, "tested"),
        tuple((f"numpy, {h} rows a block", partial(blocked_loop, 1000, h)) for h in (64, 1000)),
        goal=1,
    )
    for name, make in (("6-digit ratios", ratios), ("30-digit ratios", long_ratios)):
        yield Case(
            f"check 300 objects, exact {name}",
            partial(check_table, make, 300, "proved"),
            (("a triple loop over the short ratios", partial(triple_loop, ratios, 300)),),
            goal=50,
        )
    for name, degree, kind, probabilities in (
        ("float costs, 5 edges each", 5, float, False),
        ("integer costs, 5 edges each", 5, int, False),
        ("probabilities, 5 edges each", 5, float, True),
        ("float costs, every edge", 1000, float, False),
    ):
        yield Case(
            f"free on 1,000 objects, {name}",
            partial(free, 1000, degree, kind, probabilities),
            (("scipy floyd_warshall", partial(floyd_warshall, 1000, degree, kind)),),
            goal=1,
        )
    for size in (10_000, 100_000):
        yield Case(f"free and check, an exact tree of {size:,} objects", partial(forest, size))
    yield Case(
        "check −ln of the phrases of kjv.txt", partial(metric_of_phrases, folder / "kjv.txt")
    )
