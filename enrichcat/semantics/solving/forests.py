"""The magnitude of a forest: its size, less the sum of hom^t over its edges.

A category that vouches for its generating arrows may offer them as a forest, through
``branches()``. That gives None, or the number of objects and some pairs of arrays
(children, parents), with the hom child/parent on each edge.
"""

import math
import operator
from collections import Counter, defaultdict
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from ... import scalars
from ...scalars import Scalar
from ...scalars.arrays import Array
from ...theory.accelerators.shortcuts import has_shortcut

Branches: TypeAlias = tuple[int, Iterable[tuple[Array, Array]]]

SHORT = 100  # terms of a formula, up to which it is put in lowest terms
HALF = 32  # bits of a key, which packs a parent and a child


def branches_of(category: Any) -> Branches | None:
    offered = has_shortcut(category, "generators") and hasattr(category, "branches")
    return category.branches() if offered else None


def forest_magnitude(branches: Branches, t: Scalar) -> Scalar:
    size, terms, keys = branches[0], [], []
    others: Counter[Any] = Counter()
    floats = not (scalars.is_exact(t) or scalars.is_symbolic(t))
    for children, parents in branches[1]:
        kinds = {children.dtype.kind, parents.dtype.kind}
        if "O" not in kinds and (floats or "f" in kinds) and not scalars.is_symbolic(t):
            terms.append(float(np.sum((children / parents) ** float(t))))
        elif kinds == {"i"} and parents.max(initial=0) < 2 ** (HALF - 1):
            proper = np.flatnonzero(children != parents)
            size -= len(children) - len(proper)
            keys.append(parents.take(proper).astype(np.int64) << HALF | children.take(proper))
        else:
            pairs = zip(children.tolist(), parents.tolist(), strict=True)
            others.update((child, parent, type(child)) for child, parent in pairs)
    if keys:
        distinct, counts = np.unique(np.concatenate(keys), return_counts=True)
        edges = distinct & (2**HALF - 1), distinct >> HALF, counts
        if isinstance(t, Fraction) and t.denominator == 1:
            terms += _by_parent(*edges, t.numerator)
        else:
            terms += _by_ratio(*edges, t)
    families = defaultdict(list)
    for (child, parent, _), count in others.items():
        families[parent].append(count * scalars.power(scalars.divide(child, parent), t))
    value = scalars.scalar(size - add([*terms, *map(add, families.values())]))
    return float(value) if floats and not scalars.is_symbolic(value) else value


def _by_parent(children: Array, parents: Array, counts: Array, t: int) -> list[Scalar]:
    """One fraction for each distinct parent. They come sorted."""
    starts = np.flatnonzero(np.diff(parents, prepend=0))
    sums = np.add.reduceat(counts * children.astype(object) ** t, starts) if len(starts) else ()
    return [Fraction(s, p**t) for s, p in zip(sums, parents[starts].tolist(), strict=True)]


def _by_ratio(children: Array, parents: Array, counts: Array, t: Scalar) -> list[Scalar]:
    common = np.gcd(children, parents)
    ratios: Counter[tuple[int, int]] = Counter()
    for *ratio, count in np.stack([children // common, parents // common, counts], 1).tolist():
        ratios[ratio[0], ratio[1]] += count
    return [count * scalars.power(Fraction(*ratio), t) for ratio, count in ratios.items()]


def add(terms: list[Scalar]) -> Scalar:
    """A long sum. Fractions are added in pairs, so that their denominators grow late."""
    kinds = set(map(type, terms))
    if not kinds <= {int, Fraction, float}:
        import sympy

        total = sympy.Add(*map(scalars.to_sympy, terms))
        return scalars.tidy(total) if len(sympy.Add.make_args(total)) <= SHORT else total
    if float in kinds:
        return math.fsum(terms)
    while len(terms) > 2:
        terms = [*map(operator.add, terms[::2], terms[1::2]), *terms[len(terms) // 2 * 2 :]]
    return sum(terms)
