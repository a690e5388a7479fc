"""Word vectors from a corpus: the leading eigenvectors of its words' associations."""

from itertools import combinations
from zlib import crc32

import numpy as np

from ...errors import InvalidInput, TooLarge
from ...numerics.threads import threaded
from ...operators.terms.parts import Sparse
from ...progress import track
from ...scalars.arrays import Array
from .index import Windows
from .vectors import WordVectors, lengths, unit, whole

DIMENSION, MAX_LEARNT = 300, 1024
WORDS_PER_AXIS = 8  # with fewer, the default dimension shrinks, or all words would be unlike
MIN_COUNT, MAX_WORDS = 5, 100_000
REACH = 4  # the greatest distance between two words that meet
CHANCE = 0.5  # the mutual information that is put down to chance
DENSE = 1000  # words up to which the matrix is simply diagonalised
STEPS, SPARE = 8, 20  # of subspace iteration; its axes beyond those that are kept
FAINT = 1e-4  # a share of the largest eigenvalue, or of the longest vector, that counts as 0


def learn(windows: Windows, dimension: int | None, min_count: int | None) -> WordVectors:
    """Unit vectors for the commonest words, centred on their mean."""
    least = MIN_COUNT if min_count is None else whole("min_count", min_count)
    if dimension is not None and whole("dimension", dimension, 2) > MAX_LEARNT:
        raise TooLarge(f"dimension {dimension:,} is past the limit of {MAX_LEARNT:,}")
    commonest = np.argsort(-windows.occurrences, kind="stable")[:MAX_WORDS]
    words = commonest[windows.occurrences[commonest] >= least]
    wanted = dimension or max(2, min(DIMENSION, len(words) // WORDS_PER_AXIS))

    def require(axes: int, cause: str) -> None:
        if axes < (dimension or 2):
            raise InvalidInput(
                f"the corpus is too small for vectors of dimension {dimension or 2}: {cause}. "
                "Use more text, a lower dimension or min_count, or vectors of your own"
            )

    require(len(words) - 1, f"{len(words):,} of its words are seen {least} times or more")
    rows = leading(associations(meetings(windows, words)), wanted)
    require(rows.shape[1], f"the company that its words keep gives only {rows.shape[1]}")
    kept = np.flatnonzero(lengths(rows) > FAINT * lengths(rows).max())
    kept = kept[np.argsort(words[kept])]
    rows = unit(rows[kept])
    rows = unit(rows - rows.mean(axis=0))
    return WordVectors(windows.vocabulary, words[kept].astype(np.int32), rows, crc32(rows.data))


def meetings(windows: Windows, words: Array) -> Sparse:
    """How often each two of these words lie within reach of each other."""
    from scipy.sparse import csr_array

    n, last = len(words), windows.length - 1
    places = np.full(len(windows.vocabulary), n, dtype=np.int32)
    places[words] = np.arange(n)

    def count(sites: tuple[int, int]) -> Sparse:
        a, b = (places.take(windows.words[:, site]) for site in sites)
        both = np.flatnonzero((a < n) & (b < n))
        return csr_array((windows.counts[both].astype(np.float32), (a[both], b[both])), (n, n))

    # In running text each meeting ends one window, though several hold it.
    pairs = [(i, j) for i, j in combinations(range(last + 1), 2) if j - i <= REACH]
    pairs = [(i, j) for i, j in pairs if j == last or not windows.running]
    total: Sparse = sum(threaded(count, pairs, "Counting neighbours"))
    return total + total.T


def associations(counts: Sparse) -> Sparse:
    """Positive pointwise mutual information, trusted by the cube root of the count.

    Each entry is then divided by the geometric mean of its row's and its column's lengths.
    """
    sizes, totals = np.diff(counts.indptr), counts.sum(axis=1)
    expected = np.repeat(totals / max(totals.sum(), 1), sizes) * totals[counts.indices]
    matrix = counts.copy()
    matrix.data = np.maximum(np.log(counts.data / expected) - CHANCE, 0) * np.cbrt(counts.data)
    matrix.eliminate_zeros()
    roots = matrix.power(2).sum(axis=1) ** 0.25
    matrix.data /= np.repeat(roots, np.diff(matrix.indptr)) * roots[matrix.indices]
    return matrix


def leading(matrix: Sparse, count: int) -> Array:
    """As columns, the eigenvectors of the largest positive eigenvalues. Approximate if large."""
    n = matrix.shape[0]
    if not matrix.nnz:
        return np.empty((n, 0), dtype=np.float32)
    if n <= max(DENSE, 2 * count):
        values, vectors = np.linalg.eigh(matrix.toarray())
    else:
        values, vectors = _iterated(matrix, count + SPARE)
    kept = np.flatnonzero(values > FAINT * values[-1])[::-1][:count]
    return np.asarray(vectors.take(kept, axis=1))


def _iterated(matrix: Sparse, width: int) -> tuple[Array, Array]:
    """Rising eigenvalues and their vectors, by subspace iteration from a seeded start."""
    n = matrix.shape[0]
    # A shift by less than the typical eigenvalue lets the positive ones outgrow the negative.
    shift = 0.7 * float(np.linalg.norm(matrix.data)) / n**0.5

    image = np.random.default_rng(0).standard_normal((n, width), dtype=np.float32)
    image = matrix @ image + shift * image
    for _ in track(range(STEPS), "Learning word vectors", STEPS):
        axes = _orthonormal(image)
        image = matrix @ axes + shift * axes
    values, turn = np.linalg.eigh(axes.T @ image)
    return values - shift, image @ (turn / np.maximum(values, shift))


def _orthonormal(columns: Array) -> Array:
    """Axes that span the columns, from their inner products, which is far quicker than QR."""
    values, turn = np.linalg.eigh((columns.T @ columns).astype(float))
    kept = values > 1e-6 * values[-1]
    return np.asarray(columns @ (turn[:, kept] / np.sqrt(values[kept])).astype(np.float32))
