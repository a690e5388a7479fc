"""Categories given by a table of homs, and the free category on a weighted graph."""

import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, Self

import numpy as np

from .. import scalars
from ..errors import InvalidInput, Undecided, require
from ..escape import plain
from ..numerics import labelled
from ..prover import by_value
from ..scalars.arrays import Array, has_symbols
from .backends.categories import StoredBackend, matrix_of
from .backends.protocol import backend_of, is_lawful
from .bases import MonoidalPreorder, Quantale, require_base
from .categories import EnrichedCategory, require_category
from .matrices.arithmetic import arithmetic_of, screen_for
from .matrices.closure import closure
from .matrices.matrix import Matrix
from .objects import A, Roster, V, alike, flatten, roster_of
from .quantales import TRUTH
from .reports import show
from .structures import title

SHOWN = 6  # the most objects whose matrix a repr spells out


class FiniteCategory(EnrichedCategory[A, V]):
    """A table of homs. ``check`` says whether it is a category.

    Parameters
    ----------
    objects
        The objects, in the order of the rows.
    matrix
        An array or a list of rows, with C(a, b) in the row of a. A DataFrame is read by its labels.
        In ``{(a, b): hom}``, a hom that is left out is bottom, or the unit on the diagonal.
    base
        Where the homs lie. It is ``UNIT_INTERVAL`` by default.
    domain
        Where its symbols range, if it has any.

    >>> FiniteCategory("ab", [[1, 0.5], [0, 1]]).hom("a", "b")
    0.5
    """

    _fixed_ = ("base", "domain", "_objects", "_homs")
    _backend_ = StoredBackend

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
            self._homs = _table(self._objects, matrix, base)
            scalars.note(self._homs.values, tuple(self._objects))
        self._rests_on_(seen.origin())

    @by_value
    def hom(self, a: A, b: A) -> V:
        hom: V = self._homs.hom(self._objects.position(a), self._objects.position(b))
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
            table = matrix_of(category)
        return cls._of(table, seen)

    @classmethod
    def _of(cls, table: Matrix, made: scalars.Scope) -> Self:
        """It rests on all that went into the table, though a float may have left no trace."""
        return cls(table.objects, table, table.base, domain=made.footing())._rests_on_(
            made.origin()
        )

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

        Parameters
        ----------
        edges
            ``{(a, b): weight}``; or a square array or DataFrame of weights, with the bottom where
            there is no edge; or a sparse matrix, whose stored entries are the edges.
        base
            A quantale. It is ``UNIT_INTERVAL`` by default.
        objects
            By default, the ends of the edges, sorted.
        domain
            Where its symbols range, if it has any.

        >>> from enrichcat.theory import COST
        >>> FiniteCategory.free({("a", "b"): 2, ("b", "c"): 3}, base=COST).hom("a", "c")
        Fraction(5, 1)
        """
        require_base(base := cls._base(base), Quantale)
        with scalars.only(domain) as seen:
            if isinstance(edges, np.ndarray) or labelled.is_frame(edges):
                graph = matrix_of(FiniteCategory.from_numpy(edges, objects, base))
            elif labelled.is_sparse(edges):
                graph = _sparse_graph(edges, base, objects)
            else:
                roster = None if objects is None else roster_of(objects)
                graph = Matrix.of_edges(base, labelled.as_mapping(edges), roster)
            for code in np.flatnonzero(~screen_for(base, graph.values).inside).tolist():
                _require_weight(graph, code)
            try:
                table = closure(base, graph)
            except TypeError as error:
                if not has_symbols(graph.values):
                    raise
                raise Undecided(
                    f"{title(base)} cannot branch on symbols: have it ask ec.scalars.leq"
                ) from error
        return cls._of(table, seen)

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
        return matrix_of(self).entries(self._precision_)

    def subs(self, values: Mapping[Any, scalars.Scalar]) -> Self:
        """The table with values for the symbols in its homs. They must lie in its domain."""
        if not isinstance(values, Mapping):
            raise InvalidInput(f"subs needs {{symbol: value}}, not {type(values).__name__}")
        with scalars.only(scalars.EVERYWHERE):
            domain = self.domain.subs(values)
        with scalars.only(domain) as seen:
            scalars.note(scalars.Origin(domain, self._exact_, self._precision_, self._slack_))
            table = self._homs if is_lawful(self.base) else self._homs.filled()
            homs = [scalars.substitute(hom, values) for hom in table.values.tolist()]
            table = table.revalued(self.base, homs)
        return self._of(table, seen)

    def to_numpy(self) -> Array:
        """The homs as floats, or as booleans over ``TRUTH``, or else as they are."""
        table = matrix_of(self)
        values = table.values
        if all(map(scalars.is_number, values.tolist() if values.dtype == object else ())):
            with suppress(TypeError):  # symbols stay
                values = values.astype(bool if self.base == TRUTH else self._precision_.dtype)
        return np.asarray(values[table.dense()])

    def to_networkx(self, *, weight: str = "weight") -> Any:
        """A directed graph, with an edge for each hom but bottoms and units on the diagonal."""
        table, V, graph = matrix_of(self), self.base, require("networkx", "graphs").DiGraph()
        graph.add_nodes_from(table.objects)
        for i, a in enumerate(table.objects):
            for j, hom in zip(*table.row(i), strict=True):
                if not (V.is_bottom(hom) or (i == j and alike(hom, V.unit))):
                    graph.add_edge(a, table.objects[j], **{weight: hom})
        return graph

    def _parts_(self) -> dict[str, Any]:
        return {**super()._parts_(), "_exact_": None, "_precision_": None, "_slack_": None}

    def __repr__(self) -> str:
        name, base, objects = type(self).__name__, title(self.base), self._objects
        if len(objects) > SHOWN or not isinstance(backend_of(self), StoredBackend):
            return f"<{name} over {base}, {len(objects):,} objects>"
        rows = ", ".join(f"[{', '.join(map(show, row))}]" for row in self.matrix.tolist())
        return plain(f"{name}({objects!r}, [{rows}], base={base})")


def _table(objects: Roster, matrix: Any, base: MonoidalPreorder) -> Matrix:
    if isinstance(matrix, Matrix):
        return matrix
    if isinstance(matrix, Mapping):
        return Matrix.of_edges(base, {(a, a): base.unit for a in objects} | dict(matrix), objects)
    if labelled.is_frame(matrix):
        matrix, _ = labelled.square(matrix, objects)
    (homs, (height, width)), size = flatten(matrix), len(objects)
    if not height == width == size:
        raise InvalidInput(f"{size} objects need a {size} × {size} matrix, not {height} × {width}")
    return Matrix.of_entries(base, objects, objects, homs)


def _sparse_graph(matrix: Any, base: MonoidalPreorder, objects: Iterable[Any] | None) -> Matrix:
    roster = roster_of(range(matrix.shape[0]) if objects is None else objects)
    if matrix.shape != (size := len(roster), size):
        shape = " × ".join(map(str, matrix.shape))
        raise InvalidInput(f"{size} objects need a {size} × {size} matrix, not {shape}")
    edges = matrix.tocoo(copy=True)
    edges.sum_duplicates()  # as scipy reads them
    if matrix.format in ("bsr", "dia"):  # their zeros are padding
        edges.eliminate_zeros()
    return Matrix.of_places(base, roster, roster, edges.row, edges.col, edges.data)


def _require_attribute(graph: Any, name: object) -> None:
    names = dict.fromkeys(key for *_, data in graph.edges(data=True) for key in data)
    if name not in names and graph.number_of_edges():
        has = f"they have {reprlib.repr(list(names))}" if names else "they have none"
        raise InvalidInput(f"no edge has the attribute {name!r}: {has}")


def _require_weight(graph: Matrix, code: int) -> None:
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
