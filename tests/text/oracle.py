"""The definitions, written slowly and obviously, and corpora to try them on."""

from fractions import Fraction
from itertools import product

import numpy as np
import sympy
from hypothesis import strategies as st

EXAMPLE_1 = ["big mountain", "tall mountain", "cold winter", "chilly winter"]
EXAMPLE_2 = [
    "small black dog barks",
    "small white dog barks",
    "big black dog runs",
    "big white cat runs",
    "small black cat runs",
]
ENTANGLED = {"a u x": 1, "a u y": 2, "b u x": 3, "b u y": 1, "a v x": 2, "b v y": 1}

CONTAINS = {
    "suffix": lambda s, t: t[len(t) - len(s) :] == s and len(s) <= len(t),
    "prefix": lambda s, t: t[: len(s)] == s,
    "anywhere": lambda s, t: s in runs(t),
}


def runs(t):
    return {t[i:j] for i in range(len(t)) for j in range(i + 1, len(t) + 1)}


def gapped(s, t):
    rest = iter(t)
    return all(word in rest for word in s)


@st.composite
def distributions(draw, weights=None, lengths=(2, 4)):
    """{sequence: weight}, on few words so that contexts are shared."""
    length = draw(st.integers(*lengths))
    sequences = st.tuples(*[st.sampled_from("abc")] * length)
    weights = st.integers(1, 6) if weights is None else weights
    return draw(st.dictionaries(sequences, weights, min_size=1, max_size=14))


@st.composite
def models(draw, containments=tuple(CONTAINS), **options):
    """Weights, a containment and open sites."""
    weights = draw(distributions(**options))
    sites = range(len(next(iter(weights))))
    opened = draw(st.lists(st.sampled_from(sites), min_size=1, max_size=sites[-1], unique=True))
    return weights, draw(st.sampled_from(containments)), tuple(opened)


class Oracle:
    """A dense ψ, its projector, and partial traces of that."""

    def __init__(self, weights, containment, open_sites):
        self.contains = CONTAINS.get(containment, containment)
        self.length = len(next(iter(weights)))
        self.open = [site % self.length for site in open_sites]
        self.pi = {x: Fraction(w) / sum(weights.values()) for x, w in weights.items()}
        self.words = sorted({word for x in weights for word in x})
        self.basis = sorted({self.continuation(x) for x in weights})
        self.psi = np.zeros((len(self.words),) * self.length, dtype=object)
        for x, p in self.pi.items():
            self.psi[tuple(map(self.words.index, x))] = sympy.sqrt(sympy.Rational(p))

    def continuation(self, x):
        return tuple(x[site] for site in self.open) if len(self.open) > 1 else x[self.open[0]]

    def context(self, x):
        return tuple(word for site, word in enumerate(x) if site not in self.open)

    def phrases(self):
        every = {s for x in self.pi for s in runs(self.context(x))}
        return {s for s in every if self.probability(s)}

    def probability(self, s):
        return sum(p for x, p in self.pi.items() if self.contains(s, self.context(x)))

    def hom(self, s, t):
        return self.probability(t) / self.probability(s) if self.contains(s, t) else 0

    def density(self, s=None):
        """Σ ψ(x)·ψ(x′) over the pairs of sequences with one context, which contains s."""
        rho = sympy.zeros(len(self.basis))
        cells = product(self.words, repeat=self.length)
        psi = {x: value for x, value in zip(cells, self.psi.flat, strict=True) if value}
        for x, y in product(psi, repeat=2):
            c = self.context(x)
            if c == self.context(y) and (s is None or self.contains(s, c)):
                i, j = (self.basis.index(self.continuation(z)) for z in (x, y))
                rho[i, j] += psi[x] * psi[y]
        return rho


def equal(a, b):
    return (sympy.Matrix(a) - sympy.Matrix(b)).expand().is_zero_matrix
