"""Magnitude beside a plain solve and beside reading the text; the meanings of words in a book."""

from functools import partial
from math import isclose

from .harness import Case
from .texts import real


def _distances(size, shape):
    import numpy as np
    from scipy.spatial.distance import cdist

    points = np.random.default_rng(0).random((size, 3))
    distances = cdist(points, points)
    if shape == "uphill":  # climbing costs more than descending
        distances += np.maximum(0, points[:, 2] - points[:, 2, None]) / 2
    return distances


def points(size, shape):
    import numpy as np

    import enrichcat as ec

    distances = _distances(size, shape)
    expected = np.linalg.solve(np.exp(-distances), np.ones(size)).sum()
    space = ec.FiniteCategory(range(size), distances, ec.COST)

    def work():
        assert isclose(ec.magnitude(space), expected, rel_tol=1e-10)

    return work


def solve(size, shape):
    """The peer is handed Z ready made."""
    import numpy as np

    Z = np.exp(-_distances(size, shape))

    def work():
        assert np.linalg.solve(Z, np.ones(size)).sum() > 1

    return work


def _text(path):
    import enrichcat as ec

    return ec.TextCategory(ec.Corpus.read(path, tokenize="whitespace"))


def book(path, t):
    import enrichcat as ec

    text = _text(path)
    size, edges = text.index.branches()
    expected = size - sum(((children / parents) ** t).sum() for children, parents in edges)

    def work():
        assert isclose(ec.magnitude(text, t), expected)
        return f"{size:,} objects"

    return work


def read(path):
    import enrichcat as ec

    return lambda: ec.Corpus.read(path, tokenize="whitespace").forest


def weights(path):
    import enrichcat as ec

    text = _text(path)

    def work():
        assert sum(ec.weighting(text).values()) == ec.magnitude(text)

    return work


def meaning(path, word):
    import enrichcat as ec

    text = _text(path)

    def work():
        h = ec.yoneda(text)(word)
        assert h(word) == 1
        return f"{len(h.support):,} phrases"

    return work


def combine(path):
    import enrichcat as ec

    h = ec.yoneda(_text(path))
    f, g = h("king"), h("the king")

    def work():
        assert len((f & g).support) + len((f | g).support) == len(f.support) + len(g.support)
        return f"{len(f.support):,} and {len(g.support):,} phrases"

    return work


def model(depth):
    import enrichcat as ec

    def work():
        tree = ec.ContinuationCategory(lambda words: dict.fromkeys("abcdefghij", 0.1), depth)
        assert isclose(ec.magnitude(tree), 10**depth)
        return f"{len(tree.objects()):,} objects"

    return work


def cases(folder):
    for size, shape, goal in ((4000, "metric", 1), (4000, "uphill", 1), (500, "metric", None)):
        peer = ("numpy.linalg.solve", partial(solve, size, shape))
        name = f"magnitude of {size:,} points, {shape}"
        yield Case(name, partial(points, size, shape), (peer,), goal)
    kjv = real(folder, "kjv.tok")
    for t in (1, 2, 1.5):
        peer = ("Corpus.read", partial(read, kjv))
        yield Case(f"magnitude of kjv.tok, t = {t}", partial(book, kjv, t), (peer,), 1)
    yield Case("exact weighting of kjv.tok", partial(weights, kjv))
    yield Case('meaning of "king" in kjv.tok', partial(meaning, kjv, "king"))
    yield Case("meet and join of two meanings in kjv.tok", partial(combine, kjv))
    yield Case("a model's tree and its magnitude, depth 5", partial(model, 5))
