"""Clusters of unit vectors, by spherical k-means from seeded starts, and how many there are."""

import numpy as np

from ...scalars.arrays import Array
from .vectors import lengths, unit

STARTS, ROUNDS = 8, 20
MOST = 6  # clusters, where their number is not given
APART = 0.35  # the greatest cosine between the centres of two distinct clusters
LEAST_SHARE = 0.05
SEVERAL, TIGHT = 10, 0.5  # a cluster has so many points, or else such a mean cosine within it


def classifier(points: Array, shares: Array, count: int | None) -> Array:
    """A row for each cluster, heaviest first. A vector belongs to the row that it meets most.

    Without a count, there are as many as can be distinct.
    """
    # Strong directions are stretched, and a crowd of near copies, such as an idiom, counts less.
    values, axes = np.linalg.eigh(points.T @ points)
    stretch = axes * np.maximum(values, 0) ** 0.25
    stretched = unit(points @ stretch)
    crowds = np.square(np.square(np.maximum(points @ points.T, 0))) @ shares.astype(points.dtype)

    def rows(k: int) -> Array:
        return np.asarray(_best(stretched, shares / crowds, k) @ stretch.T)

    if count is not None:
        return rows(count)
    tries = map(rows, range(min(MOST, len(points) // 2), 1, -1))
    return next((each for each in tries if _are_distinct(points, shares, each)), points[:1])


def _are_distinct(points: Array, shares: Array, rows: Array) -> bool:
    members = _members(points, rows)
    sizes, sums = members.sum(axis=1), members @ points
    pairs = lengths(sums) ** 2 - sizes  # the sum of the cosines within each cluster
    is_real = (sizes >= SEVERAL) | (pairs > TIGHT * np.maximum(sizes * (sizes - 1), 1))
    is_large = members @ shares >= LEAST_SHARE * shares.sum()
    return bool((is_real & is_large).all() and np.triu(unit(sums) @ unit(sums).T, 1).max() < APART)


def _members(points: Array, centres: Array) -> Array:
    """A row for each centre, with 1 for the points that are nearest to it."""
    nearest = (points @ centres.T).argmax(axis=1)
    return np.asarray(nearest == np.arange(len(centres))[:, None], dtype=points.dtype)


def _best(points: Array, shares: Array, k: int) -> Array:
    """The tightest of several runs. It has fewer than k centres if the points do not differ."""
    random, weighted = np.random.default_rng(0), points * shares.astype(points.dtype)[:, None]
    runs = []
    for _ in range(STARTS if k > 1 else 1):
        members = _members(points, _seeds(points, shares, k, random))
        for _ in range(ROUNDS):
            before, members = members, _members(points, unit(members @ weighted))
            if np.array_equal(before, members):
                break
        heaviest = np.argsort(-(members @ shares), kind="stable")
        runs.append(members[heaviest[: members.any(axis=1).sum()]] @ weighted)
    return unit(max(runs, key=lambda sums: (len(sums), lengths(sums).sum())))


def _seeds(points: Array, shares: Array, k: int, random: np.random.Generator) -> Array:
    """Up to k points, each likelier the further it lies from those before it."""
    chosen: list[int] = []
    gaps = np.ones(len(points))
    while len(chosen) < k and (odds := shares * gaps * (gaps > 1e-5)).any():
        chosen.append(random.choice(len(points), p=odds / odds.sum()))
        gaps = np.minimum(gaps, 1 - points @ points[chosen[-1]])
    return points[chosen]
