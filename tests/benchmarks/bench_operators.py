"""Operators of floats beside QuTiP and numpy, and the exact Loewner order.

Both sides start from the same arrays, so making the operators is timed.
"""

from collections import Counter, defaultdict
from functools import partial
from itertools import islice
from random import Random

from .harness import Case
from .texts import real

CALLS = {4: 500, 64: 30, 512: 1}  # in one run, at each size
KRAUS = 4  # operators in a channel


def densities(size, field):
    """Endless random densities, the same for everyone."""
    import numpy as np

    random = np.random.default_rng(size)
    while True:
        F = random.normal(size=(size, size))
        F = F + 1j * random.normal(size=F.shape) if field == "complex" else F
        matrix = F @ F.conj().T
        yield (matrix + matrix.conj().T) / (2 * matrix.trace().real)


def kraus(size, field):
    """The blocks of a random isometry."""
    import numpy as np

    matrices = densities(size, field)
    tall = np.vstack([next(matrices) for _ in range(KRAUS)])
    return np.split(np.linalg.qr(tall)[0], KRAUS)


def entropy_of(a):
    import numpy as np

    values = np.linalg.eigvalsh(a)
    return -sum(x * np.log(x) for x in values if x > 1e-14)


def fidelity_of(a, b):
    import numpy as np

    roots = [v * np.sqrt(w * (w > 1e-14)) for w, v in map(np.linalg.eigh, (a, b))]
    return np.linalg.norm(roots[0].conj().T @ roots[1], "nuc") ** 2


def library(name):
    """How it makes an operator, and what it calls each job."""
    if name == "QuTiP":
        import qutip

        def channel(matrices):
            pairs = [(K, K.dag()) for K in map(qutip.Qobj, matrices)]
            return lambda A: sum(K @ A @ adjoint for K, adjoint in pairs).full()

        return qutip.Qobj, qutip.entropy_vn, lambda A, B: qutip.fidelity(A, B) ** 2, channel
    from enrichcat import Channel, PositiveOperator, fidelity

    def channel(matrices):
        apply = Channel(matrices)
        return lambda A: apply(A).to_numpy()

    return PositiveOperator, PositiveOperator.entropy, fidelity, channel


def spectral(name, job, size, field):
    import numpy as np

    make, entropy, fidelity, channel = library(name)
    matrices, blocks = densities(size, field), kraus(size, field)
    prepare, right, arity = {
        "entropy": (lambda: entropy, entropy_of, 1),
        "fidelity": (lambda: fidelity, fidelity_of, 2),
        "channel": (partial(channel, blocks), lambda a: sum(K @ a @ K.conj().T for K in blocks), 1),
    }[job]
    operands = [list(islice(matrices, arity)) for _ in range(CALLS[size])]
    first = right(*operands[0])
    tolerance = 1e-4 if name == "QuTiP" else 1e-11  # its roots of a singular matrix lose digits

    def work():
        function = prepare()
        found = [function(*map(make, each)) for each in operands]
        assert np.abs(np.subtract(found[0], first, dtype=complex)).max() <= tolerance

    return work


def order(name, size, holds):
    """Where it fails, A − B has a positive diagonal and just one negative eigenvalue."""
    import numpy as np

    from enrichcat import PositiveOperator

    matrices, floor = densities(size, "real"), np.eye(size) / size

    def pair():
        b, gap = next(matrices) + 4 * floor, next(matrices) + floor
        if not holds:
            v = np.random.default_rng(0).normal(size=size)
            gap -= 1.5 * (v @ gap @ v) * np.outer(v, v) / (v @ v) ** 2
            assert gap.diagonal().min() > 0
        return b, b + gap

    def leq(b, a):
        if name == "numpy":
            return np.linalg.eigvalsh(a - b)[0] > -1e-9
        return PositiveOperator(b) <= PositiveOperator(a)

    def work():
        assert all(leq(b, a) == holds for b, a in pairs)

    pairs = [pair() for _ in range(CALLS[size])]
    return work


def singular(n):
    """A Gram matrix of rank n/2, with entries made of √2, √3, √5 and √7."""
    import sympy

    random, roots = Random(n), [sympy.sqrt(k) for k in (1, 2, 3, 5, 7)]
    factor = sympy.Matrix(n // 2, n, lambda *_: random.randint(-3, 3) * random.choice(roots))
    return factor.T * factor


def exact(n):
    import sympy

    from enrichcat import loewner

    def decide(matrix):
        assert loewner(sympy.zeros(matrix.rows), matrix).holds

    decide(singular(4))  # loads what is imported on first use
    return partial(decide, singular(n))


def hard_pairs(path, length, words=10, each=25):
    """For each common word, phrases without it whose continuations are no more frequent.

    They are the heaviest such phrases and as many random ones, found by plain counting.
    """
    from enrichcat import END, START

    lines = [line.split() for line in path.read_text().splitlines()]
    following = defaultdict(Counter)
    for line in filter(None, lines):
        padded = (START,) * (length - 1) + tuple(line) + (END,) * (length - 1)
        for i in range(length - 1, len(padded)):
            for size in range(1, length):
                following[padded[i - size : i]][padded[i]] += 1
    phrases = sorted(following, key=lambda t: -following[t].total())
    for word, _ in Counter(word for line in lines for word in line).most_common(words):
        own, shuffled = following[word,], Random(word).sample(phrases, len(phrases))

        def passes(t, word=word, own=own):
            return word not in t and all(n <= own[y] for y, n in following[t].items())

        for candidates in (phrases, shuffled):
            yield from ((word, t) for t in islice(filter(passes, candidates), each))


def density(path, length):
    from enrichcat import Corpus, DensityFunctor, TextCategory

    corpus = Corpus.read(path, length=length, tokenize="whitespace")
    return DensityFunctor(TextCategory(corpus))


def book(path):
    from enrichcat import loewner

    pairs, rho = list(hard_pairs(path, 3)), density(path, 3)

    def work():
        answers = Counter(loewner(rho(phrase), rho(word)).holds for word, phrase in pairs)
        assert None not in answers
        return f"{answers[True]} hold and {answers[False]} fail"

    return work


def top_ten(path, ours):
    from scipy.sparse.linalg import eigsh

    rho = density(path, 3)

    def work():
        if ours:
            values = [value for value, _ in rho("the").spectrum(10)]
        else:
            values = eigsh(rho("the").to_sparse(), 10)[0]
        assert 0 < sum(values) < rho("the").trace()

    return work


def generic():
    from enrichcat import Corpus, DensityFunctor, TextCategory, check

    def prove(length):
        assert check(DensityFunctor(TextCategory(Corpus.generic("ab", length)))).verdict == "proved"

    prove(2)  # loads what is imported on first use
    return partial(prove, 4)


def cases(folder):
    for job, size, field in (
        ("entropy", 4, "real"),
        ("entropy", 512, "complex"),
        ("fidelity", 4, "real"),
        ("fidelity", 512, "complex"),
        ("channel", 64, "complex"),
    ):
        ours, theirs = (partial(spectral, who, job, size, field) for who in ("ours", "QuTiP"))
        yield Case(f"{job}, {field} floats, {CALLS[size]} of size {size}", ours, "QuTiP", theirs)
    for size, holds in ((4, True), (512, True), (512, False)):
        ours, theirs = (partial(order, who, size, holds) for who in ("ours", "numpy"))
        answer = "holds" if holds else "fails off the diagonal"
        yield Case(f"B ≤ A {answer}, floats, {CALLS[size]} of size {size}", ours, "numpy", theirs)
    yield Case("0 ≤ A exactly, singular with square roots, size 32", partial(exact, 32), once=True)
    kjv = real(folder, "kjv.tok")
    name = "B ≤ A exactly, 500 pairs of phrases that the diagonal does not settle, kjv"
    yield Case(name, partial(book, kjv), once=True)
    ours, theirs = (partial(top_ten, kjv, own) for own in (True, False))
    yield Case('ten eigenpairs of the operator of "the", kjv', ours, "scipy", theirs)
    yield Case("Theorem 5.1 with 16 symbols as weights", generic, once=True)
