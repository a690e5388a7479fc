"""Categories given by a table of homs, and the free category on a weighted graph."""

import math
import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from random import Random
from typing import Any, Self

import numpy as np

from .. import scalars
from ..errors import InvalidInput, Undecided, require
from ..escape import plain
from ..numerics import labelled
from ..scalars.arrays import Array
from ..scalars.coarse_arrays import doubles
from .accelerators.array_bounds import arithmetic_of, screen_for
from .accelerators.homs import Accelerator, accelerates, accelerator, table_of
from .accelerators.paths import closure
from .accelerators.shortcuts import is_lawful
from .accelerators.tables import Table
from .bases import MonoidalPreorder, Quantale, require_base
from .categories import EnrichedCategory, require_category
from .checking.reports import show
from .laws import title
from .quantales import TRUTH
from .structures.edges import graph_of, roster_of
from .structures.equality import alike
from .structures.listing import Roster, flatten
from .structures.variables import A, V

SHOWN = 6  # the most objects whose matrix a repr spells out


class FiniteCategory(EnrichedCategory[A, V]):
    """A table of homs. ``check`` says whether it is a category.

    The matrix is an array or a list of rows, with C(a, b) in the row of a. It may also be
    ``{(a, b): hom}``, where a hom left out is bottom, or the unit on the diagonal.
    A DataFrame is read by its labels. The base is ``UNIT_INTERVAL`` by default. Symbols range
    over ``domain``.

    >>> FiniteCategory("ab", [[1, 0.5], [0, 1]]).hom("a", "b")
    0.5
    """

    _fixed_ = ("base", "domain", "_objects", "_table")

    def __init__(
        self,
        objects: Iterable[A],
        matrix: Any,
        base: MonoidalPreorder[V] | None = None,
        *,
        domain: scalars.Domain = scalars.EVERYWHERE,
    ) -> None:
        require_base(base := self._base(base))
        if isinstance(objects, set | frozenset) and not isinstance(matrix, Mapping):
            raise InvalidInput("a set has no order: list the objects as the matrix's rows run")
        self.base, self._objects = base, roster_of(objects)
        with scalars.only(domain) as seen:
            self._table = _table(self._objects, matrix, base)
            scalars.note(self._table.values, tuple(self._objects))
        self.domain, self._exact_ = seen.footing(), seen.exact

    def hom(self, a: A, b: A) -> V:
        hom: V = self._table.hom(self._objects.position(a), self._objects.position(b))
        return hom

    def objects(self) -> Sequence[A]:
        return self._objects

    @classmethod
    def _base(cls, given: MonoidalPreorder | None) -> Any:
        """The base that was given, or else that of the class."""
        return cls.base if given is None else given

    @classmethod
    def of(cls, category: EnrichedCategory[A, V]) -> Self:
        """Any category that lists its objects, with its homs computed once and for all."""
        require_category(category, "what is tabulated")
        with scalars.only(category.domain) as seen:
            table = table_of(category)
        return cls._of_table(table, seen)

    @classmethod
    def _of_table(cls, table: Table, made: scalars.Scope) -> Self:
        """It rests on all that went into the table, though a float may have left no trace."""
        category = cls(table.objects, table, table.base, domain=made.footing())
        category._exact_ &= made.exact
        return category

    @classmethod
    def free(
        cls,
        edges: Mapping[tuple[A, A], V] | Array,
        base: Quantale[V] | None = None,
        *,
        objects: Iterable[A] | None = None,
        domain: scalars.Domain = scalars.EVERYWHERE,
    ) -> Self:
        """The least category above a graph: C(a, b) joins the tensors along all paths from a to b.

        The objects are the ends of the edges, sorted, unless ``objects`` lists them. The graph
        may also be a square array or DataFrame of weights, with the bottom where there is no edge,
        or a sparse matrix, whose stored entries are the edges.

        >>> from enrichcat.theory import COST
        >>> FiniteCategory.free({("a", "b"): 2, ("b", "c"): 3}, base=COST).hom("a", "c")
        Fraction(5, 1)
        """
        require_base(base := cls._base(base), Quantale)
        with scalars.only(domain) as seen:
            if isinstance(edges, np.ndarray) or labelled.is_frame(edges):
                graph = table_of(FiniteCategory.from_numpy(edges, objects, base))
            elif labelled.is_sparse(edges):
                graph = _sparse_graph(edges, base, objects)
            else:
                roster = None if objects is None else roster_of(objects)
                graph = graph_of(labelled.as_mapping(edges), base, roster)
            for code in np.flatnonzero(~screen_for(base, graph.values).inside).tolist():
                _require_weight(graph, code)
            table = closure(base, graph)
        return cls._of_table(table, seen)

    @classmethod
    def from_numpy(
        cls,
        matrix: Any,
        objects: Iterable[A] | None = None,
        base: MonoidalPreorder | None = None,
    ) -> Self:
        """The table in a square array. The objects are a DataFrame's labels, or 0, 1, 2, …."""
        if labelled.is_frame(matrix):
            matrix, objects = labelled.square(matrix, objects if objects is None else [*objects])
        numbers: Iterable[Any] = range(flatten(matrix)[1][0])
        return cls(numbers if objects is None else objects, matrix, base)

    @classmethod
    def from_networkx(
        cls,
        graph: Any,
        base: Quantale | None = None,
        *,
        weight: str | Callable[[Any, Any, dict[str, Any]], Any] | None = "weight",
    ) -> Self:
        """The free category on a graph. Undirected edges go both ways; parallel ones are joined.

        ``weight`` names an attribute of the edges, or is a function of an edge's two ends and its
        attributes, which may return None to leave it out. Each parallel edge is asked on its own.
        An edge without a weight has 1, as in networkx, or the unit if the base has no 1.
        """
        require_base(base := cls._base(base), Quantale)
        if not isinstance(graph, require("networkx", "graphs").Graph):
            raise InvalidInput(f"from_networkx needs a networkx graph, not {type(graph).__name__}")
        default = 1 if arithmetic_of(base) is not None else base.unit
        if not callable(weight) and weight not in (None, "weight"):
            _require_attribute(graph, weight)
        edges: dict[tuple[Any, Any], Any] = {}
        for a, b, data in graph.to_directed(as_view=True).edges(data=True):
            hom = weight(a, b, data) if callable(weight) else data.get(weight, default)
            if hom is None and callable(weight):
                continue
            if (a, b) in edges:
                hom = base.join([base.require(hom), base.require(edges[a, b])])
            edges[a, b] = hom
        return cls.free(edges, base, objects=graph.nodes)

    @property
    def matrix(self) -> Array:
        """The homs as they are: an array of floats, or else of Python objects."""
        table = table_of(self)
        return np.asanyarray(table.values[table.dense()])

    def subs(self, values: Mapping[Any, scalars.Scalar]) -> Self:
        """The table with values for the symbols in its homs. They must lie in its domain."""
        if not isinstance(values, Mapping):
            raise InvalidInput(f"subs needs {{symbol: value}}, not {type(values).__name__}")
        with scalars.only(scalars.EVERYWHERE):
            domain = self.domain.subs(values)
        with scalars.only(domain) as seen:
            table = self._table if is_lawful(self.base) else self._table.filled()
            homs = [scalars.substitute(hom, values) for hom in table.values.tolist()]
            table = table.revalued(self.base, homs)
        seen.exact &= self._exact_
        return self._of_table(table, seen)

    def to_numpy(self) -> Array:
        """The homs as floats, or as booleans over ``TRUTH``, or else as they are."""
        table = table_of(self)
        values = table.values
        if all(map(scalars.is_number, values.tolist() if values.dtype == object else ())):
            with suppress(TypeError):  # symbols stay
                values = values.astype(bool if self.base == TRUTH else float)
        return np.asarray(values[table.dense()])

    def to_networkx(self, *, weight: str = "weight") -> Any:
        """A directed graph, with an edge for each hom but bottoms and units on the diagonal."""
        table, V, graph = table_of(self), self.base, require("networkx", "graphs").DiGraph()
        graph.add_nodes_from(table.objects)
        for i, a in enumerate(table.objects):
            for j, hom in zip(*table.row(i), strict=True):
                if not (V.is_bottom(hom) or (i == j and alike(hom, V.unit))):
                    graph.add_edge(a, table.objects[j], **{weight: hom})
        return graph

    def _parts_(self) -> dict[str, Any]:
        table = self._table if is_lawful(self.base) else self._table.filled()
        arrows = (table.rows.tobytes(), table.cols.tobytes(), table.values[table.codes].tolist())
        return {**super()._parts_(), "_table": arrows, "_exact_": None}

    def __repr__(self) -> str:
        name, base, objects = type(self).__name__, title(self.base), self._objects
        if len(objects) > SHOWN or not isinstance(accelerator(self), _Stored):
            return f"<{name} over {base}, {len(objects):,} objects>"
        rows = ", ".join(f"[{', '.join(map(show, row))}]" for row in self.matrix.tolist())
        return plain(f"{name}({objects!r}, [{rows}], base={base})")


@accelerates(FiniteCategory)
class _Stored(Accelerator):
    category: FiniteCategory

    def table(self, chosen: Sequence[Any] | None = None, budget: float = math.inf) -> Table | None:
        if chosen is None:
            return self.category._table
        positions = list(map(self.category._objects.position, chosen))
        if len(set(positions)) < len(positions):
            return super().table(chosen, budget)
        return self.category._table.restricted(chosen, positions)

    def is_sparse(self) -> bool:
        return self.category._objects.is_hashable()

    def homs_from(self, a: Any) -> dict[Any, Any]:
        return self._row(self.category._table, a)

    def homs_to(self, b: Any) -> dict[Any, Any]:
        return self._row(self.category._table.transposed, b)

    def _row(self, table: Table, a: Any) -> dict[Any, Any]:
        objects = self.category._objects
        cols, homs = table.row(objects.position(a))
        ends = objects if len(cols) == len(objects) else map(objects.__getitem__, cols.tolist())
        if is_lawful(table.base) and objects.is_hashable():  # then no bottom is stored
            return dict(zip(ends, homs, strict=True))
        return self.above_bottom(ends, homs)

    def chain(self, random: Random, length: int) -> tuple[Any, ...] | None:
        table, objects = self.category._table, self.category._objects
        links = [random.randrange(len(objects))]
        while len(links) < length:
            onward = table.cols[table.starts[links[-1]] : table.starts[links[-1] + 1]]
            links.append(onward[random.randrange(len(onward))] if len(onward) else links[-1])
        return tuple(objects[i] for i in links)


def _table(objects: Roster, matrix: Any, base: MonoidalPreorder) -> Table:
    if isinstance(matrix, Table):
        return matrix
    if isinstance(matrix, Mapping):
        return graph_of({(a, a): base.unit for a in objects} | dict(matrix), base, objects)
    if labelled.is_frame(matrix):
        matrix, _ = labelled.square(matrix, objects)
    (homs, (height, width)), size = flatten(matrix), len(objects)
    if not height == width == size:
        raise InvalidInput(f"{size} objects need a {size} × {size} matrix, not {height} × {width}")
    return Table.square(base, objects, homs)


def _sparse_graph(matrix: Any, base: MonoidalPreorder, objects: Iterable[Any] | None) -> Table:
    roster = roster_of(range(matrix.shape[0]) if objects is None else objects)
    if matrix.shape != (size := len(roster), size):
        shape = " × ".join(map(str, matrix.shape))
        raise InvalidInput(f"{size} objects need a {size} × {size} matrix, not {shape}")
    edges = matrix.tocoo(copy=True)
    edges.sum_duplicates()  # as scipy reads them
    if matrix.format in ("bsr", "dia"):  # their zeros are padding
        edges.eliminate_zeros()
    return Table.of(base, roster, edges.row, edges.col, doubles(edges.data))


def _require_attribute(graph: Any, name: object) -> None:
    names = dict.fromkeys(key for *_, data in graph.edges(data=True) for key in data)
    if name not in names and graph.number_of_edges():
        has = f"they have {reprlib.repr(list(names))}" if names else "they have none"
        raise InvalidInput(f"no edge has the attribute {name!r}: {has}")


def _require_weight(graph: Table, code: int) -> None:
    weight, V = graph.values.item(code), graph.base
    try:
        if not code or V.contains(weight):
            return
        why = "is not"
    except Undecided:
        why = "needs a domain= on which it is"
    e = np.argmax(graph.codes == code)
    edge = reprlib.repr((graph.objects[graph.rows[e]], graph.objects[graph.cols[e]]))
    raise InvalidInput(f"the weight {weight} of the edge {edge} {why} a value of {title(V)}")
