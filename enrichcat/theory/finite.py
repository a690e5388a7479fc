"""Categories given by a table of homs, and the free category on a weighted graph."""

import math
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain
from random import Random
from typing import Any, Self

import numpy as np

from .. import scalars
from ..errors import InvalidInput, Undecided, require
from ..escape import plain
from .accelerators.array_bounds import Array
from .accelerators.matrices import flatten
from .accelerators.paths import closure
from .accelerators.shortcuts import has_shortcut, shortcut, vouched
from .accelerators.tables import Table
from .bases import MonoidalPreorder, Quantale, require_base
from .categories import EnrichedCategory, require_category
from .laws import title
from .quantales import TRUTH, UNIT_INTERVAL
from .reports import show
from .sequences import Roster, identical, listed

SHOWN = 6  # the most objects whose matrix a repr spells out


class FiniteCategory(EnrichedCategory):
    """A table of homs. ``check`` says whether it is a category.

    The matrix is an array or a list of rows, with C(a, b) in the row of a. It may also be
    ``{(a, b): hom}``, where a hom left out is bottom, or the unit on the diagonal.
    The base is ``UNIT_INTERVAL`` by default. Symbols range over ``domain``.

    >>> FiniteCategory("ab", [[1, 0.5], [0, 1]]).hom("a", "b")
    0.5
    """

    base: MonoidalPreorder = UNIT_INTERVAL

    def __init__(
        self,
        objects: Iterable[Any],
        matrix: Any,
        base: MonoidalPreorder | None = None,
        *,
        domain: scalars.Domain = scalars.EVERYWHERE,
    ) -> None:
        require_base(base := self._base(base))
        if isinstance(objects, set | frozenset) and not isinstance(matrix, Mapping):
            raise InvalidInput("a set has no order: list the objects as the matrix's rows run")
        self.base, self.domain, self._objects = base, domain, _roster(objects)
        with scalars.scope() as seen:
            self._table = _table(self._objects, matrix, base)
            scalars.note(self._table.values)
        self._exact_ = seen.exact  # floats may have left no trace, as 1.0 for True does

    @classmethod
    def _base(cls, given: MonoidalPreorder | None) -> Any:
        """The base that was given, or else that of the class."""
        return cls.base if given is None else given

    @classmethod
    def of(cls, category: EnrichedCategory) -> Self:
        """Any category that lists its objects, with its homs computed once and for all."""
        require_category(category, "what is tabulated")
        objects = category.listed_objects()
        with scalars.scope(category.domain) as seen:
            table = vouched(category, "tabulate")(None, math.inf)
        made = cls(objects, table, category.base, domain=category.domain)
        made._exact_ &= seen.exact
        return made

    @classmethod
    def free(
        cls,
        edges: Mapping[tuple[Any, Any], Any] | Array,
        base: Quantale | None = None,
        *,
        objects: Iterable[Any] | None = None,
        domain: scalars.Domain = scalars.EVERYWHERE,
    ) -> Self:
        """The least category above a graph: C(a, b) joins the tensors along all paths from a to b.

        The objects are the ends of the edges, sorted, unless ``objects`` lists them. The graph
        may also be a square array of weights, with the bottom where there is no edge.

        >>> from enrichcat.theory import COST
        >>> FiniteCategory.free({("a", "b"): 2, ("b", "c"): 3}, base=COST).hom("a", "c")
        Fraction(5, 1)
        """
        require_base(base := cls._base(base), Quantale)
        with scalars.scope(domain) as seen:
            if isinstance(edges, np.ndarray):
                graph = FiniteCategory.from_numpy(edges, objects, base)._table
            else:
                graph = _graph(edges, base, None if objects is None else _roster(objects))
            for code in np.flatnonzero(~vouched(base, "screen")(graph.values).inside).tolist():
                _require_weight(graph, code)
            made = cls(graph.objects, closure(base, graph), base, domain=domain)
        made._exact_ &= seen.exact
        return made

    @classmethod
    def from_numpy(
        cls,
        matrix: Any,
        objects: Iterable[Any] | None = None,
        base: MonoidalPreorder | None = None,
    ) -> Self:
        """The table in a square array. The objects are 0, 1, 2, … unless they are given."""
        return cls(range(flatten(matrix)[1][0]) if objects is None else objects, matrix, base)

    @classmethod
    def from_networkx(
        cls, graph: Any, base: Quantale | None = None, *, weight: str | None = "weight"
    ) -> Self:
        """The free category on a graph. Undirected edges go both ways; parallel ones are joined.

        An edge without a weight has 1, as in networkx, or the unit if the base has no 1.
        """
        require_base(base := cls._base(base), Quantale)
        if not isinstance(graph, require("networkx", "graphs").Graph):
            raise InvalidInput(f"from_networkx needs a networkx graph, not {type(graph).__name__}")
        numeric = vouched(base, "arithmetic")() is not None
        edges: dict[tuple[Any, Any], Any] = {}
        for a, b, data in graph.to_directed(as_view=True).edges(data=True):
            hom = data.get(weight, 1 if numeric else base.unit)
            if (a, b) in edges:
                hom = base.join([base.require(hom), base.require(edges[a, b])])
            edges[a, b] = hom
        return cls.free(edges, base, objects=graph.nodes)

    @property
    def matrix(self) -> Array:
        """The homs as they are: an array of floats, or else of Python objects."""
        table = self._current()
        return np.asarray(table.values[table.dense()])

    def to_numpy(self) -> Array:
        """The homs as floats, or as booleans over ``TRUTH``, or else as they are."""
        table = self._current()
        values = table.values
        if all(map(scalars.is_number, values.tolist() if values.dtype == object else ())):
            with suppress(TypeError):  # symbols stay
                values = values.astype(bool if self.base == TRUTH else float)
        return np.asarray(values[table.dense()])

    def to_networkx(self, *, weight: str = "weight") -> Any:
        """A directed graph, with an edge for each hom but bottoms and units on the diagonal."""
        table, V, graph = self._current(), self.base, require("networkx", "graphs").DiGraph()
        graph.add_nodes_from(table.objects)
        for i, a in enumerate(table.objects):
            for j, hom in table.row(i).items():
                if not (V.is_bottom(hom) or (i == j and identical(hom, V.unit))):
                    graph.add_edge(a, table.objects[j], **{weight: hom})
        return graph

    def _current(self) -> Table:
        """The stored table, unless a subclass has other homs."""
        table: Table = vouched(self, "tabulate")(None, math.inf)
        return table

    def _stored(self) -> Table:
        scalars.note(self)
        return self._table

    @cached_property
    def _rows(self) -> dict[int, dict[int, Any]]:
        return {}

    def objects(self) -> Sequence[Any]:
        return self._objects

    def hom(self, a: Any, b: Any) -> Any:
        table, i, j = self._stored(), self._objects.position(a), self._objects.position(b)
        if table.is_full():
            return table.values.item(table.codes[i * len(self._objects) + j])
        if i not in self._rows:
            self._rows[i] = table.row(i)
        return self._rows[i].get(j, table.values.item(0))

    def _row(self, table: Table, a: Any) -> dict[Any, Any]:
        row = table.row(self._objects.position(a))
        return self._sparse(map(self._objects.__getitem__, row), row.values())

    @shortcut
    def is_sparse(self) -> bool:
        return self._objects.is_hashable()

    @shortcut
    def homs_from(self, a: Any) -> dict[Any, Any]:
        return self._row(self._stored(), a)

    @shortcut
    def homs_to(self, b: Any) -> dict[Any, Any]:
        return self._row(self._stored().transposed, b)

    @shortcut
    def tabulate(
        self, objects: Sequence[Any] | None = None, budget: float = math.inf
    ) -> Table | None:
        if objects is None:
            return self._stored()
        positions = list(map(self._objects.position, objects))
        if len(set(positions)) < len(positions):
            return EnrichedCategory.tabulate(self, objects, budget)
        return self._stored().restricted(objects, positions)

    @shortcut
    def chain(self, random: Random, length: int) -> tuple[Any, ...] | None:
        table, links = self._table, [random.randrange(len(self._objects))]
        while len(links) < length:
            onward = table.cols[table.starts[links[-1]] : table.starts[links[-1] + 1]]
            links.append(onward[random.randrange(len(onward))] if len(onward) else links[-1])
        return tuple(self._objects[i] for i in links)

    def _parts(self) -> Any:
        table = self._table
        table = table if vouched(self.base, "is_lawful")() else table.filled()
        homs = table.values[table.codes].tolist()
        arrows = (table.rows.tobytes(), table.cols.tobytes(), homs)
        return {**super()._parts(), "_table": arrows, "_exact_": None}

    def __repr__(self) -> str:
        name, base, objects = type(self).__name__, title(self.base), self._objects
        if len(objects) > SHOWN or not has_shortcut(self, "tabulate"):
            return f"<{name} over {base}, {len(objects):,} objects>"
        rows = ", ".join(f"[{', '.join(map(show, row))}]" for row in self.matrix.tolist())
        return plain(f"{name}({objects!r}, [{rows}], base={base})")


def _roster(objects: Iterable[Any]) -> Roster:
    if isinstance(objects, Roster):
        return objects
    objects = listed(objects)
    roster = Roster(objects)
    if len(roster) < len(objects):
        twice = next(a for i, a in enumerate(objects) if roster.position(a) != i)
        raise InvalidInput(f"the object {reprlib.repr(twice)} is listed twice")
    return roster


def _table(objects: Roster, matrix: Any, base: MonoidalPreorder) -> Table:
    if isinstance(matrix, Table):
        return matrix
    if isinstance(matrix, Mapping):
        return _graph({(a, a): base.unit for a in objects} | dict(matrix), base, objects)
    (homs, (height, width)), size = flatten(matrix), len(objects)
    if not height == width == size:
        raise InvalidInput(f"{size} objects need a {size} × {size} matrix, not {height} × {width}")
    return Table.square(base, objects, homs)


def _graph(edges: Mapping[Any, Any], base: MonoidalPreorder, objects: Roster | None) -> Table:
    require_base(base, Quantale)
    if not isinstance(edges, Mapping) or not (
        all(issubclass(kind, tuple) for kind in set(map(type, edges)))
        and set(map(len, edges)) <= {2}
    ):
        raise InvalidInput("a graph must be a dictionary {(a, b): weight}")
    ends = list(chain.from_iterable(edges))
    nodes = list(dict.fromkeys(ends))
    if objects is None:
        with suppress(TypeError, Undecided):  # objects need have no order
            nodes = sorted(nodes)
        objects = Roster(nodes)
    place = {a: objects.position(a) for a in nodes}
    positions = np.fromiter(map(place.__getitem__, ends), np.int32, len(ends))
    return Table.of(base, objects, positions[::2], positions[1::2], list(edges.values()))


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
