"""Clusters of unit vectors, by spherical k-means from seeded starts, and how many there are."""

import numpy as np

from ...scalars.arrays import Array
from .vectors import lengths, unit

STARTS, ROUNDS = 16, 15
AXES = 48  # the strongest directions of the points, in which they are clustered
MOST = 6  # clusters, where their number is not given
APART = 0.35  # the greatest cosine between the centres of two distinct clusters
LEAST_SHARE = 0.05
SEVERAL, TIGHT = 10, 0.5  # a cluster has so many points, or else such a mean cosine within it


def classifier(points: Array, shares: Array, count: int | None) -> Array:
    """A row for each cluster, heaviest first. A vector belongs to the row that it meets most.

    Without a count, it is the clearest split into distinct clusters, if there is one.
    """
    # Strong directions are stretched, and a crowd of near copies, such as an idiom, counts less.
    values, axes = np.linalg.eigh(points.T @ points)
    stretch = (axes * np.maximum(values, 0) ** 0.25)[:, -AXES:]
    stretched = unit(points @ stretch)
    crowds = np.square(np.square(np.maximum(points @ points.T, 0))) @ shares.astype(points.dtype)

    def rows(k: int) -> Array:
        return np.asarray(_best(stretched, shares / crowds, k) @ stretch.T)

    if count is not None:
        return rows(count)
    splits = map(rows, range(2, min(MOST, len(points) // 2) + 1))
    distinct = (split for split in splits if _are_distinct(points, shares, split))
    return max(distinct, key=lambda split: _margin(points, split), default=points[:1])


def _margin(points: Array, rows: Array) -> float:
    """How much nearer a point is to the rest of its cluster than to any other, on average."""
    members = _members(points, rows)
    sums = members @ points
    own = np.einsum("ij,ij->i", points, unit(members.T @ sums - points))
    other = np.where(members.T, -1, points @ unit(sums).T).max(axis=1)
    return float((own - other).mean())


def _are_distinct(points: Array, shares: Array, rows: Array) -> bool:
    members = _members(points, rows)
    sizes, sums = members.sum(axis=1), members @ points
    pairs = lengths(sums) ** 2 - sizes  # the sum of the cosines within each cluster
    is_real = (sizes >= SEVERAL) | (pairs > TIGHT * np.maximum(sizes * (sizes - 1), 1))
    is_large = members @ shares >= LEAST_SHARE * shares.sum()
    return bool((is_real & is_large).all() and np.triu(unit(sums) @ unit(sums).T, 1).max() < APART)


def _members(points: Array, centres: Array) -> Array:
    """A row for each centre, with 1 for the points nearest to it. Centres may come in a stack."""
    nearest = (centres @ points.T).argmax(axis=-2, keepdims=True)
    return np.asarray(nearest == np.arange(centres.shape[-2])[:, None], dtype=points.dtype)


def _best(points: Array, shares: Array, k: int) -> Array:
    """The centres of the tightest of several runs: fewer than k if the points do not differ."""
    weighted = points * shares.astype(points.dtype)[:, None]
    members = _members(points, _seeds(points, shares, min(k, len(points))))
    for _ in range(ROUNDS):
        before, members = members, _members(points, unit(members @ weighted))
        if np.array_equal(before, members):
            break
    best = members[lengths(members @ weighted).sum(axis=1).argmax()]
    heaviest = np.argsort(-(best @ shares), kind="stable")[: best.any(axis=1).sum()]
    return unit(best[heaviest] @ weighted)


def _seeds(points: Array, shares: Array, k: int) -> Array:
    """For each run, k points, each likelier the further it lies from those before it."""
    random, gaps, seeds = np.random.default_rng(0), np.ones((STARTS, len(points))), []
    for _ in range(k):
        seeds.append(points[(shares * gaps / random.exponential(size=gaps.shape)).argmax(axis=1)])
        gaps = np.minimum(gaps, 1 - seeds[-1] @ points.T)
    return np.stack(seeds, axis=1)
