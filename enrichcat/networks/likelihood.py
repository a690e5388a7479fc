"""Maximum likelihood by natural gradient: raise the mean of ln ψ(x)² over a corpus.

The tensors stay left-orthonormal, Σ_w T[w]ᵀ·T[w] = 1, so that ψ has norm 1. Let l be the product
of a sequence's matrices before one site, and r that of those after it. Then

    G[w] = Σ π(x)·lᵀ·rᵀ / ψ(x),  over the sequences x with the word w at that site,

is the gradient of Σ π(x)·ln |ψ(x)| by T[w]. In this gauge the Fisher metric has one block for each
site, which is the density R on the bond to its right. So the natural gradient is

    (1 − T·Tᵀ)·G·R⁻¹.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from ..errors import TooLarge
from ..numerics.sorting import ranks
from ..progress import track
from ..scalars.arrays import Array
from .classes import pairs
from .contraction import Chain, mirrored, squares, stacked, turned
from .sweep import sweep

MAX_NUMBERS = 2**28  # in the cores and the products of one batch together
MAX_SWEEP = 2**27  # roughly, the work at one site of a sweep that is worth trying as a start

RATE = 0.1  # of the first stage. Each stage has half the rate of the one before
STAGES = 6
STEPS = 20  # in a round, unless they would go through the corpus more than once
GAIN = 0.001  # in nats for each site. A stage ends with the first round that gains less
DAMPING = 0.05  # added to a density's eigenvalues, as a share of their mean
TRUST = 3.0  # the most that one sequence may change its own amplitude, as a share of it
NOISE = 0.1  # in the matrices at the start
RAREST = 1e-20  # added to each word's frequency, so that single precision can hold its matrix
HELD_OUT = 10, 10_000  # the least and the most. Between the two, it is a tenth of the corpus


class Batch(NamedTuple):
    """Sequences as a row of word numbers for each site, and their weights, which add up to 1."""

    columns: Array
    weights: Array


class Layer(NamedTuple):
    """A batch at one site, sorted by word so that each word takes one product of matrices."""

    order: Array  # of the rows of the layer before
    runs: list[tuple[int, slice]]  # each word, and its rows
    vectors: Array  # l, scaled to length 1
    lengths: Array  # of vector·T[word]
    weights: Array


def learn(columns: Array, counts: Array, bond: int, random: np.random.Generator) -> Chain:
    """Left-orthonormal tensors of norm 1. Each row of the columns uses all its numbers from 0."""
    frequencies = [np.bincount(column, counts) / counts.sum() + RAREST for column in columns]
    widths = _widths(list(map(len, frequencies)), bond)
    size = int(np.clip(128 * max(widths), 4096, 16384))
    _admit(frequencies, widths, size)
    counts, judge = _hold_out(columns, counts, random)
    running, steps = np.cumsum(counts), int(np.clip(counts.sum() / size, 5, STEPS))

    def rounds(chain: Chain) -> Iterator[tuple[int, Chain]]:
        """The stage, and the best chain so far."""
        stage, score, best = 0, log_likelihood(chain, judge), chain
        while stage < STAGES:
            for _ in range(steps):
                rows, times = _draw(running, size, random)
                batch = Batch(columns[:, rows], times / size)
                chain = step(chain, batch, frequencies, RATE / 2**stage)
            if (gain := log_likelihood(chain, judge) - score) > 0:
                score, best = score + gain, chain
            stage += not gain > GAIN * len(chain)
            yield stage, best

    starts = [_from_pairs(columns, counts, frequencies, widths)]
    side = max(len(words) * width for words, width in zip(frequencies, widths, strict=False))
    if side * (len(counts) + side**2) <= MAX_SWEEP:  # it sees what pairs cannot, such as parity
        rank, distinct = ranks(list(columns))
        starts.append(sweep(list(columns[:, distinct]), np.bincount(rank, counts) ** 0.5, bond)[0])
    shaken = (_shaken(chain, frequencies, random) for chain in starts)
    best = max(shaken, key=lambda chain: log_likelihood(chain, judge))
    for state in track(rounds(best), "Learning the network", STAGES, done=itemgetter(0)):
        _, best = state
    return _canonical([tensor.astype(float) for tensor in best])


def _layers(chain: Chain, batch: Batch) -> Iterator[tuple[Layer, Array]]:
    """Each site's layer, and the unit vectors that leave it."""
    rows = np.arange(len(batch.weights))
    vectors = np.ones((len(rows), 1), chain[0].dtype)
    for tensor, column in zip(chain, batch.columns, strict=True):
        order = np.argsort(words := column.take(rows), kind="stable")
        rows, vectors = rows.take(order), vectors.take(order, axis=0)
        bounds = pairwise([0, *np.cumsum(np.bincount(words)).tolist()])
        runs = [(word, slice(a, b)) for word, (a, b) in enumerate(bounds) if a < b]
        products = np.empty((len(rows), tensor.shape[2]), tensor.dtype)
        for word, run in runs:
            np.dot(vectors[run], tensor[word], products[run])
        lengths = np.sqrt(squares(products)) + 1e-12
        products *= 1 / lengths[:, None]
        yield Layer(order, runs, vectors, lengths, batch.weights.take(rows)), products
        vectors = products


def log_likelihood(chain: Chain, batch: Batch) -> float:
    """Σ π(x)·ln ψ(x)². The lengths along the way multiply up to |ψ(x)|."""
    return 2 * sum(float(at.weights @ np.log(at.lengths)) for at, _ in _layers(chain, batch))


def gradients(chain: Chain, batch: Batch, caution: float) -> Iterator[Array]:
    """G at each site, from the last to the first. It is exact if the caution is 0.

    A term has no bound as ψ(x) nears 0. Caution caps it, which also lets ψ(x) change its sign.
    """
    layers = []
    for layer, after in _layers(chain, batch):  # noqa: B007
        layers.append(layer)
    for tensor in reversed(chain):
        order, runs, before, lengths, weights = layers.pop()
        after *= 1 / lengths[:, None]  # r/ψ, on the scale of the unit vector before it
        weights = weights / (1 + caution * weights * tensor.shape[2] * squares(after))
        before *= weights.astype(tensor.dtype)[:, None]
        gradient, products = np.zeros_like(tensor), np.empty_like(before)
        for word, run in runs:
            np.dot(before[run].T, after[run], gradient[word])
            np.dot(after[run], tensor[word].T, products[run])
        before[order] = products
        after = before
        yield gradient


def step(chain: Chain, batch: Batch, frequencies: Sequence[Array], rate: float) -> Chain:
    """Move each tensor along its natural gradient."""
    moved, density = [], np.ones((1, 1), chain[0].dtype)
    slopes = gradients(chain, batch, rate / TRUST)
    for T, G, frequency in zip(chain[::-1], slopes, frequencies[::-1], strict=True):
        TR = (stacked(T) @ density).reshape(T.shape)
        # ⟨G[w], T[w]⟩ is w's frequency in the batch. Put in the corpus's, or rare words fade away.
        lack = 2 * (frequency - _inner(G, T)) / (frequency + _inner(TR, T))
        G += lack.astype(T.dtype)[:, None, None] * TR
        damped = density + DAMPING / len(density) * np.eye(len(density), dtype=T.dtype)
        change = stacked(G) @ (rate * np.linalg.inv(damped))
        change -= stacked(T) @ (stacked(T).T @ change)
        moved.append(_orthonormal(stacked(T) + change).reshape(T.shape))
        density = (TR @ T.transpose(0, 2, 1)).sum(axis=0)
    return moved[::-1]


def _inner(left: Array, right: Array) -> Array:
    """The inner product of each word's two matrices."""
    return np.asarray(np.einsum("wij,wij->w", left, right))


def _orthonormal(matrix: Array) -> Array:
    """Gram–Schmidt, for columns that are nearly orthonormal already."""
    return np.asarray(matrix @ np.linalg.inv(np.linalg.cholesky(matrix.T @ matrix)).T)


def _canonical(chain: Chain) -> Chain:
    """The same state, left-orthonormal and of norm 1."""
    *most, last = mirrored(turned(chain))
    return [*most, last / np.linalg.norm(last)]


def _from_pairs(
    columns: Array, counts: Array, frequencies: Sequence[Array], widths: Sequence[int]
) -> Chain:
    """The Markov chain of the pairs, with each matrix of √π(v, w) cut down to its bond."""
    entering, leaving = [np.sqrt(frequencies[0])[:, None]], []
    for (left, right), width in zip(pairwise(columns), widths[1:-1], strict=True):
        amplitudes = np.sqrt(pairs(left, right, counts).toarray() / counts.sum())
        U, values, V = np.linalg.svd(amplitudes, full_matrices=False)
        roots = np.sqrt(values)[:, None] * np.eye(len(values), width)
        leaving.append(U @ roots)
        entering.append(V.T @ roots)
    leaving.append(np.sqrt(frequencies[-1])[:, None])
    sites = zip(entering, leaving, frequencies, strict=True)
    return [np.einsum("wi,wj,w->wij", a, b, frequency**-0.5) for a, b, frequency in sites]


def _shaken(chain: Chain, frequencies: Sequence[Array], random: np.random.Generator) -> Chain:
    """With noise, so that no amplitude is 0 and no bond is idle, and in single precision."""
    noisy = []
    for tensor, frequency in zip(chain, frequencies, strict=True):
        scales = NOISE * np.sqrt(frequency / max(tensor.shape[1:]))[:, None, None]
        noisy.append(tensor + random.normal(0, scales, tensor.shape))
    return [tensor.astype(np.float32) for tensor in _canonical(noisy)]


def _draw(running: Array, count: int, random: np.random.Generator) -> tuple[Array, Array]:
    """One draw from each of so many equal parts of a running sum: the rows, and how often."""
    marks = (np.arange(count) + random.random(count)) * (running[-1] / count)
    return np.unique(running[:-1].searchsorted(marks, side="right"), return_counts=True)


def _hold_out(columns: Array, counts: Array, random: np.random.Generator) -> tuple[Array, Batch]:
    """The counts to learn from, and the sequences to judge by. A tiny corpus judges itself."""
    least, most = HELD_OUT
    if (size := int(min(counts.sum() / 10, most))) < least:
        return counts, Batch(columns, counts / counts.sum())
    rows, times = _draw(np.cumsum(counts), size, random)
    left = np.maximum(counts - np.bincount(rows, times, len(counts)), 0)
    return left, Batch(columns[:, rows], times / size)


def _widths(alphabets: Sequence[int], bond: int) -> list[int]:
    """The bonds, with a 1 at each end. None is more than the sequences on one side of it."""
    left, right = (
        list(accumulate(sizes, lambda width, size: min(width * size, bond), initial=1))
        for sizes in (alphabets, alphabets[::-1])
    )
    return list(map(min, left, right[::-1]))


def _admit(frequencies: Sequence[Array], widths: Sequence[int], batch: int) -> None:
    sites = zip(frequencies, pairwise(widths), strict=True)
    if (numbers := sum(a * (len(words) * b + batch) for words, (a, b) in sites)) > MAX_NUMBERS:
        raise TooLarge(
            f"learning with a bond of {max(widths):,} on this corpus needs {numbers:,} numbers, "
            f"past the limit of {MAX_NUMBERS:,}: take a smaller bond or length, or fewer classes"
        )
