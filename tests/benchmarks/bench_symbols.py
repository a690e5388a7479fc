"""The Loewner order on random symbolic pairs: the slowest, and how many get an answer."""

import signal
from collections import Counter
from functools import partial
from itertools import pairwise
from random import Random
from time import process_time

from .harness import Case

ANSWERS = ("holds", "fails", "depends, with values", "neither proved nor refuted")


def pair(seed):
    """B and A, up to 3×3, in one to three symbols. A third have roots, poles and high powers."""
    import sympy

    random, t = Random(seed), sympy.Symbol("t", real=True)
    symbols = random.sample(
        [*sympy.symbols("p q r", positive=True), t], random.choice([1, 1, 2, 3])
    )
    n, wild = random.choice([1, 2, 2, 3, 3]), seed % 3 == 0
    half = sympy.S.Half

    def term():
        x = random.choice(symbols)
        powers = [0, 1, 1, 2] + wild * [3, 5, 6, 12, -1, -2, *([half, -half] if x != t else [])]
        factors = [1, 1, 2, 3, half, -1] + wild * [sympy.sqrt(k) for k in (2, 3, 5)]
        other = random.choice([1, 1, *symbols])
        return random.choice(factors) * x ** random.choice(powers) * other

    def entry():
        return sum(term() for _ in range(random.randint(1, 3)))

    def symmetric():
        upper = sympy.Matrix(n, n, lambda i, j: entry() if i <= j else 0)
        return upper + upper.upper_triangular(1).T

    def gram():
        factor = sympy.Matrix(random.randint(1, n), n, lambda *_: term())
        return factor.T * factor

    def diagonal():
        return sympy.diag(*(random.randint(0, 9) + term() ** 2 for _ in range(n)))

    B = random.choice([symmetric, gram, partial(sympy.zeros, n)])()
    return B, random.choice([symmetric, gram])() + random.choice([0, 1, 1]) * diagonal()


def answer(B, A):
    from enrichcat import loewner

    decision = loewner(B, A)
    if decision.holds is None:
        return ANSWERS[2 if decision.values else 3]
    return ANSWERS[not decision.holds]


def random_pairs(count):
    """A timer's signal stands in for Ctrl-C: Python answers both at the same moments."""
    pairs, moments = [pair(seed) for seed in range(count)], []

    def work():
        signal.signal(signal.SIGALRM, lambda *_: moments.append(process_time()))
        signal.setitimer(signal.ITIMER_REAL, 0.05, 0.05)
        answers, slowest = Counter(), 0
        for B, A in pairs:
            start = process_time()
            answers[answer(B, A)] += 1
            slowest = max(slowest, process_time() - start)
        signal.setitimer(signal.ITIMER_REAL, 0)
        deaf = max(b - a for a, b in pairwise(moments))
        shares = "; ".join(f"{name}: {answers[name]}" for name in ANSWERS)
        return f"slowest {slowest:.1f} s; longest call into a library {deaf:.1f} s; {shares}"

    return work


def cases(folder):
    yield Case("1,000 random symbolic pairs, up to 3×3", partial(random_pairs, 1000))
