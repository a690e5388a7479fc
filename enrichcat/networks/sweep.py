"""The reduced-density sweep (Bradley, Stoudenmire and Terilla, arXiv 1910.07425).

From left to right, a site's tensor is the top eigenvectors of the density of (word, summary so
far), and projecting onto them gives the next summaries. Nothing is renormalised on the way, so the
discarded weights add up to 1 − ⟨ψ_net|ψ⟩².
"""

from collections import deque
from collections.abc import Sequence

import numpy as np

from ..errors import TooLarge
from ..numerics.eigen import largest
from ..numerics.sorting import argsort, changes
from ..progress import track
from ..scalars.arrays import Array
from .summaries import Summaries
from .tensors import Chain, squares

MAX_BOND = 2_048
MAX_NUMBERS = 2**30  # in the tensors and one site's summaries together: 8 GB
MAX_DENSE = 5_000  # the side of the largest density that is formed
NEGLIGIBLE = 1e-28  # a direction with this share of the weight holds only rounding error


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


def _leading(A: Summaries, bond: int) -> Array:
    """Orthonormal top eigenvectors of AᵀA, found on whichever side of A is shorter."""
    from scipy.linalg import qr

    rows, columns = A.shape
    if columns <= rows:
        density = A.density() if columns <= MAX_DENSE else lambda x: A.pull(A.push(x))
        _, vectors = largest(density, columns, bond)
        return np.ascontiguousarray(vectors)
    density = A.codensity() if rows <= MAX_DENSE else lambda y: A.push(A.pull(y))
    _, vectors = largest(density, rows, bond)
    spanning = A.pull_all(np.ascontiguousarray(vectors))
    return np.ascontiguousarray(qr(spanning, mode="economic", overwrite_a=True)[0])
