"""Concept lattices beside compiled miners; Yoneda, Kan extensions and profunctors beside numpy."""

from fractions import Fraction
from functools import partial

from .harness import Case

CONCEPTS = {(200, 40): 13_003, (2000, 40): 344_010}


def _relation(shape):
    import numpy as np

    return np.random.default_rng(0).random(shape) < 1 / 4


def nucleus(shape, depth):
    """From the array to the sequence of concepts, which makes each one when it is asked for."""
    import enrichcat as ec

    matrix = _relation(shape)
    things, traits = (ec.Preorder.from_pairs([], range(n)) for n in shape)

    def work():
        concepts = ec.Profunctor(things, traits, matrix).nucleus().objects()
        if depth == "in a Python list":
            concepts = list(concepts)
        elif depth == "every one read":
            assert all(len(c.extent.support) + len(c.intent.support) for c in concepts)
        assert len(concepts) == CONCEPTS[shape], len(concepts)
        return f"{len(concepts):,} concepts"

    return work


def eclat(shape):
    """It gives the intents alone, and leaves out the least and the greatest concept."""
    import fim

    rows = [row.nonzero()[0].tolist() for row in _relation(shape)]

    def work():
        assert len(fim.eclat(rows, target="c", supp=-1)) == CONCEPTS[shape] - 2

    return work


def in_close(shape, read=False):
    """It gives handles that are unpacked when they are read, and leaves out the least concept."""
    from fca_algorithms_cpp import inclose

    rows = _relation(shape).astype(int).tolist()
    things, traits = (list(map(str, range(n))) for n in shape)

    def work():
        concepts = inclose(things, traits, rows)
        if read:
            assert all(len(c.X) + len(c.Y) for c in concepts)
        assert len(concepts) == CONCEPTS[shape] - 1

    return work


def _distances(size, exact=False):
    """Between points of a cube. Exact ones are along the axes, in whole thousandths."""
    import numpy as np
    from scipy.spatial.distance import cdist

    points = np.random.default_rng(0).random((size, 3))
    if not exact:
        return cdist(points, points)
    whole = cdist(*[np.rint(1000 * points)] * 2, "cityblock").astype(int)
    return [[Fraction(d, 1000) for d in row] for row in whole.tolist()]


def _space(size, exact=False):
    import enrichcat as ec

    return ec.FiniteCategory(range(size), _distances(size, exact), ec.COST)


def _min_plus(left, right):
    import numpy as np

    return np.array([(row[:, None] + right).min(axis=0) for row in left])


def embedding(size, exact=False):
    import enrichcat as ec

    space = _space(size, exact)

    def work():
        report = ec.check(ec.FullyFaithful(ec.yoneda(space)))
        assert report.verdict == ("proved" if exact else "tested") and report.cases == size**2

    return work


def numpy_embedding(size):
    import numpy as np

    D = _distances(size)

    def work():
        homs = np.array([np.maximum((D - row).max(axis=1), 0) for row in D])
        assert np.allclose(homs, D.T)

    return work


def extensions(size, exact=False):
    """Both extensions of ten functions, from half of the points to all of them."""
    import enrichcat as ec

    space = _space(size, exact)
    half = space.restrict(range(0, size, 2))
    functions = list(map(ec.yoneda(half), range(0, 20, 2)))

    def work():
        F = ec.Functor(half, space, lambda a: a)
        for f in functions:
            least, greatest = ec.left_kan(F, f).support, ec.right_kan(F, f).support
            assert len(least) == len(greatest) == size and least[1] >= greatest[1]

    return work


def numpy_extensions(size):
    import numpy as np

    D, images = _distances(size), np.arange(0, size, 2)
    functions = D[0:20:2, images]

    def work():
        forth, back = D[images], D[:, images]
        for f in functions:
            least, greatest = (f[:, None] + forth).min(axis=0), (f - back).max(axis=1).clip(0)
            assert least[1] >= greatest[1]

    return work


def _profunctor(size, given):
    import enrichcat as ec

    space = _space(size, given == "exact")
    tolls = space.matrix + 1
    if given == "a dictionary":
        tolls = {(a, b): d for a, row in enumerate(tolls.tolist()) for b, d in enumerate(row)}
    elif given == "a function":
        rows = tolls.tolist()
        return ec.Profunctor(space, space, lambda a, b: rows[a][b])
    return ec.Profunctor(space, space, tolls)


def composite(size, given):
    P = _profunctor(size, given)

    def work():
        assert (P >> P).matrix[0, 0] == 2

    return work


def numpy_composite(size):
    P = _distances(size) + 1

    def work():
        assert _min_plus(P, P)[0, 0] == 2

    return work


def actions(size, given):
    import enrichcat as ec

    P = _profunctor(size, given)

    def work():
        report = ec.check(P)
        assert report.verdict == ("proved" if given == "exact" else "tested")
        assert report.cases > 2 * size**3

    return work


def numpy_actions(size):
    D = _distances(size)
    P = D + 1

    def work():
        assert (_min_plus(D, P) >= P - 1e-9).all() and (_min_plus(P, D) >= P - 1e-9).all()

    return work


def cases(folder):
    for shape in CONCEPTS:
        name = "the concepts of a random {} × {} relation".format(*shape)
        peers = (("pyfim", partial(eclat, shape)), ("fca-algorithms-cpp", partial(in_close, shape)))
        for depth in ("listed", "in a Python list"):
            goal = 2 if shape == (200, 40) else None
            yield Case(f"{name}, {depth}", partial(nucleus, shape, depth), peers, goal)
    peer = ("fca-algorithms-cpp", partial(in_close, (200, 40), read=True))
    name = "the concepts of a random 200 × 40 relation, every one read"
    yield Case(name, partial(nucleus, (200, 40), "every one read"), (peer,))

    def beside_numpy(name, ours, peer, size, *options):
        floats = size == 300 and not {True, "exact"} & set(options)
        peers = (("numpy", partial(peer, size)),)
        return Case(name, partial(ours, size, *options), peers, 1 / 5 if floats else None)

    for size, exact in ((300, False), (1000, False), (300, True)):
        points = f"{size:,} {'exact' if exact else 'float'} points"
        yield beside_numpy(
            f"Yoneda is fully faithful, {points}", embedding, numpy_embedding, size, exact
        )
        yield beside_numpy(
            f"twenty Kan extensions, {points}", extensions, numpy_extensions, size, exact
        )
    for given in ("an array", "a dictionary", "a function", "exact"):
        yield beside_numpy(f"P >> P, 300 points, {given}", composite, numpy_composite, 300, given)
        yield beside_numpy(f"check(P), 300 points, {given}", actions, numpy_actions, 300, given)
