"""The closure of a weighted graph: the join, over all paths, of the tensor along each.

Any quantale is served by spreading values along the edges. A listed one has its tables.
For numbers, floats go first: they give the answer where they can hold it, and otherwise show which
edges matter.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from ... import scalars
from ...errors import InvalidInput, Undecided
from ...scalars.arrays import Array
from ..backends.protocol import is_lawful
from ..bases import Quantale
from ..objects import object_array
from .arithmetic import MINIMUM, SUM, TINY, Arithmetic, Fractions, arithmetic_of
from .matrix import MAX_HOMS, Matrix, require_room

FEW = 12  # objects for which arrays are not worth their setting up
EXTRA_ROUNDS = 1_000  # allowed for cycles that keep improving a hom
TIGHT = 1e-10  # far more than the relative error of floats along any path in a dense table

Edges: TypeAlias = Mapping[int, Sequence[tuple[int, Any]]]


def closure(V: Quantale, graph: Matrix) -> Matrix:
    size, A = len(graph.objects), arithmetic_of(V)
    reach = _typical_reach(graph) if size > FEW else 0
    require_room(reach * size)
    guide, labels = None, (graph.objects, graph.objects)
    is_dense = size**2 <= MAX_HOMS and 300 * reach > size
    if is_dense and graph.numbers is not None and graph.base._tables_.is_worth(size**3):
        return Matrix.of_numbers(graph.base, *labels, _listed_closure(graph))
    if is_dense and A and not A.is_signed:
        if graph.values.dtype != object:
            best = _float_closure(A, graph, A.sign * graph.values)
            return Matrix.of_entries(V, *labels, (A.sign * best + 0.0).ravel())
        numbers = Fractions.of(A, graph.values)
        if not np.isnan(numbers.floats).any():
            best = _float_closure(A, graph, numbers.floats)
            if numbers.are_integers() or (A is MINIMUM and numbers.size < 2**26):
                return _read_back(A, graph, numbers.floats, best)
            if not ((best > 0) & (best < TINY)).any():
                guide = numbers.floats[graph.codes], best
    weights, rows, cols, homs = graph.values[graph.codes], list[int](), list[int](), list[Any]()
    edges = _edges(graph, weights, slice(None)) if guide is None else {}
    lawful = is_lawful(V) and V.leq(V.top, V.unit)  # then no cycle helps
    rises = len(V._tables_.values) if not A and V._tables_ else 2  # that one hom may need
    rounds = size if lawful else size * rises + EXTRA_ROUNDS
    sinks = bool(A and A.is_signed) and not any(map(scalars.is_symbolic, graph.values.tolist()))
    for a in range(size):
        if A and guide is not None:
            edges = _edges(graph, weights, _tight(A, graph, guide[0], guide[1][a]))
        with scalars.only(scalars.ambient()):  # a short format's tolerance would pass over paths
            row = _spread(V, a, edges, rounds, lawful, sinks)
        rows += [a] * len(row)
        cols += row
        homs += row.values()
        require_room(len(homs))
    found = homs if graph.values.dtype == object else np.array(homs, float)
    return Matrix.of_places(V, *labels, rows, cols, found)


def _edges(graph: Matrix, weights: Array, chosen: Array | slice) -> Edges:
    edges = defaultdict(list)
    parts = (each[chosen].tolist() for each in (graph.rows, graph.cols, weights))
    for a, b, weight in zip(*parts, strict=True):
        edges[a].append((b, weight))
    return edges


def _spread(
    V: Quantale, start: int, edges: Edges, rounds: int, lawful: bool, sinks: bool
) -> dict[int, Any]:
    """The homs from one object. Each round lengthens the paths by an edge.

    Where it `sinks`, a cycle that gains once does so without end. Each path then keeps its objects,
    as the bits of a trail.
    """
    best, fresh = {start: V.unit}, {start: (V.unit, sinks << start)}
    for _ in range(rounds):
        reached, fresh = fresh, {}
        for a, (hom, trail) in reached.items():
            for b, weight in edges.get(a, ()):
                if lawful and b == start:
                    continue
                new = V.tensor(hom, weight)
                if _adds_nothing(V, new, best[b]) if b in best else lawful and V.is_bottom(new):
                    continue
                if b in best:
                    new = V.top if trail >> b & 1 else V.join([best[b], new])
                best[b], fresh[b] = new, (new, trail | sinks << b)
        if not fresh:
            return best
    if lawful:
        return best
    raise InvalidInput("the free category does not settle: going round a cycle keeps raising a hom")


def _adds_nothing(V: Quantale, new: Any, old: Any) -> bool:
    try:
        return V.leq(new, old)
    except Undecided:
        return bool(V.join([old, new]) == old)


def _sparse(graph: Matrix, weights: Array) -> Any:
    from scipy.sparse import csr_array

    size = len(graph.objects)
    return csr_array((weights, graph.cols, graph.starts.astype(np.int32)), shape=(size, size))


def _typical_reach(graph: Matrix) -> float:
    """How many objects a path can lead to, from most places: a guess at the size of a row."""
    from scipy.sparse.csgraph import breadth_first_order

    size = len(graph.objects)
    if 8 * len(graph.rows) > size**2:
        return size
    matrix = _sparse(graph, np.ones(len(graph.rows)))
    starts: Iterable[int] = np.linspace(0, size - 1, 15).astype(int).tolist()
    return float(np.median([len(breadth_first_order(matrix, a, True, False)) for a in starts]))


def _listed_closure(graph: Matrix) -> Array:
    """Over two values it is a matter of which objects can be reached."""
    tables = graph.base._tables_
    if len(tables.values) > 2 or 10 * len(graph.rows) > len(graph.objects) ** 2:
        return np.asarray(tables.closure(graph.numbers))
    from scipy.sparse.csgraph import dijkstra

    steps = dijkstra(_sparse(graph, np.zeros(len(graph.rows))))
    return np.asarray(np.where(np.isinf(steps), tables.joins.empty, tables.meets.empty))


def _float_closure(A: Arithmetic, graph: Matrix, floats: Array) -> Array:
    direct, size = floats[graph.dense()], len(graph.objects)
    np.fill_diagonal(direct, A.top)
    if A.length is None or 10 * len(graph.rows) > size**2:
        return _floyd_warshall(A, direct)
    from scipy.sparse.csgraph import dijkstra

    lengths = _sparse(graph, np.maximum(A.length(floats[graph.codes]), 0))
    if A is SUM:
        return -dijkstra(lengths)
    distances, before = dijkstra(lengths, return_predecessors=True)
    # Tensor along the best paths by doubling, since logarithms would blur the last digits.
    each = np.arange(size)
    before = np.where(before < 0, each[:, None], before)
    best = np.where(np.isinf(distances), A.bottom, direct[before, each])
    while (before != each[:, None]).any():
        best = A.tensor(np.take_along_axis(best, before, 1), best)
        before = np.take_along_axis(before, before, 1)
    return best


@np.errstate(all="ignore")
def _floyd_warshall(A: Arithmetic, best: Array) -> Array:
    """In place, a band of rows at a time, so that the work stays in the cache."""
    for k in range(len(best)):
        np.maximum(best, A.tensor(best[:, k, None], best[k]), out=best)
    return best


def _tight(A: Arithmetic, graph: Matrix, weights: Array, best: Array) -> Array:
    """The edges that may end a best path, given the closure's row in floats."""
    through = A.combine(best[graph.rows], weights)
    return np.flatnonzero((through >= A.bound(best, -TIGHT)[graph.cols]) & (through > A.bottom))


def _read_back(A: Arithmetic, graph: Matrix, floats: Array, best: Array) -> Matrix:
    """The exact closure, where each float is a whole number or stands for one of the weights."""
    V, (rows, cols) = graph.base, np.nonzero(best > A.bottom)
    distinct, codes = np.unique(best[rows, cols], return_inverse=True)
    weights = dict(zip(floats.tolist(), graph.values.tolist(), strict=True))
    exact = (weights.get(x, A.sign * int(x)) for x in distinct.tolist())
    values = object_array(map(V.canonical, exact))
    return Matrix.coded(V, graph.objects, graph.objects, rows, cols, codes, values)
