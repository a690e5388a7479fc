"""Operators of floats beside QuTiP, and their order beside one `eigvalsh`.

Each call gets operands of its own, made beforehand, so that none profits from an earlier answer.
"""

from functools import partial

from .harness import RUNS, Case
from .texts import real

CALLS = {4: 500, 64: 30, 512: 1}  # in one run, at each size
KRAUS = 4  # operators in a channel


def densities(size, field, rank=None):
    """Endless random densities, the same for everyone."""
    import numpy as np

    random = np.random.default_rng(size)
    while True:
        F = random.normal(size=(size, rank or size))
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


def calling(function, make, operands, size, right, tolerance):
    """Runs of calls on fresh operands. The first answer of each run is checked."""
    import numpy as np

    runs = []
    for _ in range(RUNS):
        given = [operands() for _ in range(CALLS[size])]
        runs.append((right(*given[0]), [tuple(map(make, each)) for each in given]))
    function(*map(make, operands()))  # loads what is imported on first use

    def work():
        answer, made = runs.pop()
        found = [function(*each) for each in made]
        assert np.abs(np.subtract(found[0], answer, dtype=complex)).max() <= tolerance

    return work


def spectral(name, job, size, field, rank=None):
    make, entropy, fidelity, channel = library(name)
    matrices, blocks = densities(size, field, rank), kraus(size, field)
    function, right, arity = {
        "entropy": (entropy, entropy_of, 1),
        "fidelity": (fidelity, fidelity_of, 2),
        "channel": (channel(blocks), lambda a: sum(K @ a @ K.conj().T for K in blocks), 1),
    }[job]
    tolerance = 1e-4 if name == "QuTiP" else 1e-11  # its roots of a singular matrix lose digits
    operands = lambda: [next(matrices) for _ in range(arity)]  # noqa: E731
    return calling(function, make, operands, size, right, tolerance)


def order(name, size, field, holds):
    from operator import le

    import numpy as np

    from enrichcat import PositiveOperator

    matrices = densities(size, field)

    def operands():
        a, b = next(matrices), next(matrices)
        pair = (b, a + b) if holds else (b, a)
        return [pair[1] - pair[0]] if name == "eigvalsh" else pair

    if name == "eigvalsh":
        function, make = lambda gap: np.linalg.eigvalsh(gap)[0] > -1e-9, np.asarray
    else:
        function, make = le, PositiveOperator
    return calling(function, make, operands, size, lambda *_: holds, 0)


def relabelled_book(path):
    from enrichcat import Channel, Corpus, DensityFunctor, TextCategory, check

    corpus = Corpus.read(path, tokenize="whitespace")
    classes = {word: word[0] for word in corpus.known_words()}

    def work():
        functor = DensityFunctor(TextCategory(corpus)) >> Channel.relabel(classes)
        assert check(functor).verdict == "proved"

    return work


def cases(folder):
    def beside_qutip(name, job, size, *rest):
        ours, theirs = (partial(spectral, who, job, size, *rest) for who in ("ours", "QuTiP"))
        return Case(f"{job}, {name}, {CALLS[size]} × size {size}", ours, (("QuTiP", theirs),), 2)

    for job in "fidelity", "entropy", "channel":
        for size in CALLS:
            yield from (beside_qutip(field, job, size, field) for field in ("real", "complex"))
        if job != "channel":
            yield beside_qutip("real of rank 8", job, 64, "real", 8)
    for size, goal in (4, 1 / 3), (512, 2):
        for holds in True, False:
            ours, peer = (partial(order, who, size, "real", holds) for who in ("ours", "eigvalsh"))
            name = f"B <= A {'holds' if holds else 'fails'}, {CALLS[size]} × size {size}"
            yield Case(name, ours, (("eigvalsh", peer),), goal)
    yield Case("prove a relabelled kjv", partial(relabelled_book, real(folder, "kjv.tok")))
