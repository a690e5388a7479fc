"""Relations that are given by a function or by pairs, as graphs over the truth values."""

import math
import reprlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from .. import scalars
from ..errors import InvalidInput
from ..prover import symbolic
from .accelerators.homs import Accelerator, accelerates
from .accelerators.paths import closure
from .accelerators.tables import Table
from .graphs import Graph
from .quantales import TRUTH
from .structures.edges import graph_of, roster_of
from .structures.listing import Roster, as_key
from .structures.variables import A


@symbolic
class Decided(Graph[A, bool]):
    """a ≤ b when a function says so."""

    _fixed_ = ("_function", "_objects")

    def __init__(self, leq: Callable[[A, A], object], objects: Iterable[A] | None) -> None:
        if not callable(leq):
            raise InvalidInput(f"leq must be a function of two objects, not {type(leq).__name__}")
        self._function, self._objects = leq, None if objects is None else roster_of(objects)

    def hom(self, a: A, b: A) -> bool:
        return bool(self._function(a, b))

    def objects(self) -> Sequence[A] | None:
        return self._objects

    def _title_(self) -> str:
        return "Preorder"


class Generated(Graph[A, bool]):
    """a ≤ b when a path of the pairs leads from a to b."""

    _fixed_ = ("_table", "_objects")

    def __init__(self, pairs: Iterable[tuple[A, A]], objects: Iterable[A] | None) -> None:
        if not isinstance(pairs, Iterable):
            raise InvalidInput(f"the pairs must come in a collection, not {reprlib.repr(pairs)}")
        edges = dict.fromkeys(map(_pair, pairs), True)
        graph = graph_of(edges, TRUTH, None if objects is None else roster_of(objects))
        self._table, self._objects = closure(TRUTH, graph), Roster(graph.objects)
        self._exact_ = scalars.is_exact(tuple(self._objects))

    def hom(self, a: A, b: A) -> bool:
        return bool(self._table.hom(self._objects.position(a), self._objects.position(b)))

    def objects(self) -> Sequence[A]:
        return self._objects

    def _parts_(self) -> dict[str, Any]:
        return {**super()._parts_(), "_table": (self._table.rows, self._table.cols)}

    def _title_(self) -> str:
        return "Preorder"


def _pair(given: Any) -> tuple[Any, Any]:
    if not (isinstance(given, tuple | list) and len(given) == 2):
        raise InvalidInput(f"a preorder is made from pairs (a, b), not from {reprlib.repr(given)}")
    return as_key(given[0]), as_key(given[1])


@accelerates(Generated)
class _Closed(Accelerator):
    category: Generated

    def table(self, chosen: Sequence[Any] | None = None, budget: float = math.inf) -> Table | None:
        return self.category._table if chosen is None else super().table(chosen, budget)
