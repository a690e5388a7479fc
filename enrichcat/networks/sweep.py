"""The reduced-density sweep (Bradley, Stoudenmire and Terilla, arXiv 1910.07425).

From left to right, a site's tensor is the top eigenvectors of the density of (word, summary so
far), and projecting onto them gives the next summaries. Nothing is renormalised on the way, so the
discarded weights add up to 1 − ⟨ψ_net|ψ⟩².

What is left of ψ at one site is a matrix A that is sparse by blocks.
A has a row for each distinct rest of a sequence, and a column for each (word, bond). Where a word
comes before a rest, the row holds a *summary*: one vector for all that came before the two.
The reduced density of the sweep is AᵀA.
"""

from collections import deque
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from attrs import frozen

from ..errors import TooLarge
from ..numerics.eigen import largest
from ..numerics.sorting import argsort, changes, groups
from ..progress import track
from ..scalars.arrays import Array, spans
from .contraction import Chain, advance, squares

MAX_BOND = 2_048
MAX_NUMBERS = 2**30  # in the tensors and one site's summaries together: 8 GB
MAX_DENSE = 5_000  # the side of the largest density that is formed
NEGLIGIBLE = 1e-28  # a direction with this share of the weight holds only rounding error
SUMMARIES = 2**15  # in a chunk, unless the vocabulary is so large that it would outweigh them
FEW_WORDS = 128  # up to here, a dense product for each pair of words beats one sparse product


def sweep(columns: Sequence[Array], amplitudes: Array, bond: int) -> tuple[Chain, list[float]]:
    """Left-orthonormal tensors of norm 1, and the weight discarded at each bond.

    The rows of the columns are distinct, and each column uses all of its numbers from 0 up.
    """
    live = argsort(columns[::-1])  # from now on, sequences that end alike are neighbours
    same = (~changed[:-1] for changed in changes([column[live] for column in columns[::-1]]))
    shared = sum(same, np.zeros(len(live), dtype=np.uint8))  # last words, with the row before
    alphabets = [int(column.max()) + 1 for column in columns]
    _admit(alphabets, np.cumsum(np.bincount(shared, minlength=len(columns))).tolist(), bond)
    pieces, weight = deque([amplitudes[live, None]]), float(squares(amplitudes))
    tensors, discarded = [], []
    for site in track(range(len(columns) - 1), "Fitting the network", len(columns) - 1):
        starts = np.flatnonzero(shared < len(columns) - 1 - site)
        matrix = Summaries(pieces, columns[site][live], starts, alphabets[site])
        tensor = _leading(matrix, bond).reshape(matrix.alphabet, matrix.width, -1)
        pieces, live, shared = matrix.project(tensor), live[starts], shared[starts]
        weights = np.sum([squares(piece.T) for piece in pieces], axis=0)
        if not (wanted := weights > NEGLIGIBLE * weight).all():
            tensor = tensor.compress(wanted, axis=2)
            pieces = deque(pieces.popleft()[:, wanted] for _ in range(len(pieces)))
        tensors.append(tensor)
        kept = float(weights.sum())
        discarded.append(max(0.0, weight - kept))
        weight = kept
    return [*tensors, np.concatenate(pieces)[:, :, None] / np.sqrt(weight)], discarded


def _admit(alphabets: Sequence[int], endings: Sequence[int], bond: int) -> None:
    """Refuse a fit that is too large. ``endings[k]`` counts the distinct last k + 1 words."""
    width, numbers = 1, 0
    for alphabet, rests in zip(alphabets, [*endings[-2::-1], 1], strict=True):
        side = alphabet * width
        width = min(bond, side, rests)
        numbers += side * width
        if width > MAX_BOND:
            raise TooLarge(f"a bond of {width:,} is past the limit of {MAX_BOND:,}")
        if (needed := numbers + rests * width) > MAX_NUMBERS:
            raise TooLarge(
                f"a bond of {bond:,} on this corpus needs at least {needed:,} numbers, "
                f"past the limit of {MAX_NUMBERS:,}: take a smaller bond or length"
            )


def _leading(A: "Summaries", bond: int) -> Array:
    """Orthonormal top eigenvectors of AᵀA, found on whichever side of A is shorter."""
    from scipy.linalg import qr

    rows, columns = A.shape
    if columns <= rows:
        density = A.density() if columns <= MAX_DENSE else lambda x: A.pull(A.push(x))
        _, vectors = largest(density, columns, bond)
        return np.ascontiguousarray(vectors)
    density = A.codensity() if rows <= MAX_DENSE else lambda y: A.push(A.pull(y))
    _, vectors = largest(density, rows, bond)
    spanning = np.array([A.pull(y) for y in vectors.T]).T
    return np.ascontiguousarray(qr(spanning, mode="economic", overwrite_a=True)[0])


@frozen(eq=False, slots=False)
class Chunk:
    """Some whole rows of A. Row r has the summaries from bounds[r] up to bounds[r + 1]."""

    vectors: Array
    words: Array
    bounds: Array
    alphabet: int

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @cached_property
    def rows(self) -> Array:
        """The row of each summary."""
        return np.repeat(np.arange(len(self)), np.diff(self.bounds))

    @cached_property
    def sparse(self) -> Any:
        from scipy.sparse import bsr_array

        shape = len(self), self.alphabet * self.vectors.shape[1]
        return bsr_array((self.vectors[:, None], self.words, self.bounds), shape=shape)

    def pull(self, y: Array) -> Array:
        """Aᵀy. The sparse matrix's own transpose would copy the summaries."""
        from scipy.sparse import csc_array

        spread = y.take(self.rows), self.words, np.arange(len(self.words) + 1, dtype=np.int32)
        by_word = csc_array(spread, shape=(self.alphabet, len(self.words)))
        return np.ravel(by_word @ self.vectors)

    def add_density(self, density: Array) -> None:
        """Add AᵀA to a matrix."""
        if self.alphabet > FEW_WORDS:
            matrix = self.sparse.tocsr()
            product = (matrix.T @ matrix).tocoo()
            density[product.coords] += product.data
            return
        blocks = density.reshape(2 * (self.alphabet, self.vectors.shape[1]))
        for word, positions in groups(self.words):
            own = self.vectors.take(positions, axis=0)
            blocks[word, :, word] += own.T @ own
        each = np.arange(len(self.words))
        later = self.bounds[self.rows + 1] - each - 1
        first, second = np.repeat(each, later), spans(each + 1, later)
        for key, pairs in groups(self.words[first] * self.alphabet + self.words[second]):
            v, w = divmod(key, self.alphabet)
            block = self.vectors[first[pairs]].T @ self.vectors[second[pairs]]
            blocks[v, :, w] += block
            blocks[w, :, v] += block.T

    def project(self, tensor: Array) -> Array:
        """A times the tensor: the summaries of each row move on one site, and merge."""
        from scipy.sparse import csr_array

        count = len(self.words)
        merge = csr_array((np.ones(count), np.arange(count), self.bounds), (len(self), count))
        return np.asarray(merge @ advance(self.vectors, self.words, tensor))


class Summaries:
    """A, in chunks. Each is let go as its successor is made, so only one site is ever held."""

    def __init__(self, pieces: deque[Array], words: Array, starts: Array, alphabet: int) -> None:
        """Use up the pieces, whose rows are the summaries. A's rows begin at the ``starts``."""
        self.alphabet, self.width = alphabet, pieces[0].shape[1]
        self.shape = len(starts), alphabet * self.width
        bounds = np.append(starts, len(words)).astype(np.int32)
        marks = np.arange(0, len(words), max(SUMMARIES, 8 * alphabet))
        cuts = np.unique(np.searchsorted(bounds, [*marks, len(words)]))
        self._cuts, self._chunks = cuts[1:-1], deque[Chunk]()
        for a, b in pairwise(cuts):
            own = words[bounds[a] : bounds[b]].astype(np.int32)
            vectors = _taken(pieces, len(own))
            self._chunks.append(Chunk(vectors, own, bounds[a : b + 1] - bounds[a], alphabet))

    def push(self, x: Array) -> Array:
        """Ax."""
        return np.concatenate([chunk.sparse @ x for chunk in self._chunks])

    def pull(self, y: Array) -> Array:
        """Aᵀy."""
        return np.asarray(sum(map(Chunk.pull, self._chunks, np.split(y, self._cuts))))

    def density(self) -> Array:
        """AᵀA."""
        density = np.zeros((self.shape[1], self.shape[1]))
        for chunk in self._chunks:
            chunk.add_density(density)
        return density

    def codensity(self) -> Array:
        """AAᵀ, the density on the rests. It has the same eigenvalues, but for zeros."""
        chunks, firsts = self._chunks, [0, *self._cuts]
        rows = np.concatenate([c.rows + first for c, first in zip(chunks, firsts, strict=True)])
        vectors = np.concatenate([chunk.vectors for chunk in chunks])
        density = np.zeros((self.shape[0], self.shape[0]))
        for _, positions in groups(np.concatenate([chunk.words for chunk in chunks])):
            own = vectors[positions]
            density[np.ix_(rows[positions], rows[positions])] += own @ own.T
        return density

    def project(self, tensor: Array) -> deque[Array]:
        """The next site's summaries, in pieces. This uses up the chunks."""
        return deque(self._chunks.popleft().project(tensor) for _ in range(len(self._chunks)))


def _taken(pieces: deque[Array], count: int) -> Array:
    """Remove so many rows from the front."""
    parts = []
    while count:
        piece = pieces.popleft()
        if len(piece) > count:
            pieces.appendleft(piece[count:])
        parts.append(piece[:count])
        count -= len(parts[-1])
    return np.concatenate(parts)
