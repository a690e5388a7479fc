"""Contractions of a chain of tensors.

A tensor T has the axes (word, near bond, far bond), so T[w] is a matrix, and an amplitude is the
product of one matrix from each site. A chain is *readable* if Σ_w T[w]·T[w]ᵀ = 1 at each site.
Then the sites ahead trace out to nothing: the squared norm of the product so far is the
probability of the words so far.
"""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np

from ..numerics.blocks import groups
from ..numerics.sorting import changes
from ..scalars.arrays import Array

Chain: TypeAlias = Sequence[Array]

CHUNK = 2**21  # numbers in the arrays of one step of work

# A word less likely than this, given the words read before it, is rounding error. Even 100,000
# such words together stay within the tolerance that the laws allow to floats.
NOISE_FLOOR = 1e-14


def advance(vectors: Array, words: Array, tensor: Array) -> Array:
    """Each vector times the matrix of its own word."""
    result = np.empty((len(vectors), tensor.shape[2]))
    for word, positions in groups(words):
        result[positions] = vectors.take(positions, axis=0) @ tensor[word]
    return result


def squares(vectors: Array) -> Array:
    """The squared norms along the last axis."""
    return np.asarray(np.einsum("...i,...i->...", vectors, vectors))


def stacked(tensor: Array) -> Array:
    """The matrices of all the words, one above the other."""
    return tensor.reshape(-1, tensor.shape[-1])


def mirrored(chain: Chain) -> Chain:
    """The same state, from its other end."""
    return [tensor.transpose(0, 2, 1) for tensor in reversed(chain)]


def turned(chain: Chain) -> Chain:
    """A readable chain of the same state that starts from the other end, by a sweep of QR."""
    from scipy.linalg import qr

    isometries = []
    rest: Array = np.ones((1, 1))
    for tensor in chain:
        isometry, rest = qr(stacked(rest @ tensor), mode="economic", overwrite_a=True)
        isometries.append(np.ascontiguousarray(isometry).reshape(len(tensor), -1, len(rest)))
    isometries[-1] *= rest
    return mirrored(isometries)


def amplitudes(chain: Chain, columns: Sequence[Array]) -> Array:
    """The amplitude of each row of word numbers, and 0 under the noise floor.

    The chain is readable. Neighbouring rows that start alike share that part of the work.
    """
    step = max(1, CHUNK // max(tensor.shape[2] for tensor in chain))
    result = np.empty(len(columns[0]))
    for start in range(0, len(result), step):
        part = [column[start : start + step] for column in columns]
        owner = np.zeros(len(part[0]), dtype=int)
        vectors: Array = np.ones((1, 1))
        weights: Array = np.ones(1)
        for tensor, words, changed in zip(chain, part, changes(part), strict=True):
            parents = owner[fresh := changed[:-1]]
            vectors = advance(vectors.take(parents, axis=0), words[fresh], tensor)
            floor, weights = NOISE_FLOOR * weights[parents], squares(vectors)
            vectors[weights < floor] = 0
            owner = np.cumsum(fresh) - 1
        result[start : start + step] = vectors[owner, 0]
    return result


def transfer(left: Array, environment: Array, right: Array) -> Array:
    """Σ_w left[w]ᵀ·environment·right[w]."""
    return np.asarray(stacked(left).T @ stacked(environment @ right))


def schmidt_weights(chain: Chain) -> Iterator[Array]:
    """At each bond of a readable chain, the spectrum of the density on either side."""
    environment: Array = np.ones((1, 1))
    for tensor in chain[:-1]:
        yield np.linalg.eigvalsh(environment := transfer(tensor, environment, tensor))
