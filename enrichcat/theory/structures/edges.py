"""The objects and the weighted edges that users give, as a roster and a table."""

import reprlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np

from ...errors import InvalidInput, Undecided
from ..accelerators.tables import Table
from ..bases import MonoidalPreorder, Quantale, require_base
from .listing import Roster, listed


def roster_of(objects: Iterable[Any]) -> Roster:
    if isinstance(objects, Roster):
        return objects
    objects = listed(objects)
    roster = Roster(objects)
    if len(roster) < len(objects):
        twice = next(a for i, a in enumerate(objects) if roster.position(a) != i)
        raise InvalidInput(f"the object {reprlib.repr(twice)} is listed twice")
    return roster


def graph_of(edges: Mapping[Any, Any], base: MonoidalPreorder, objects: Roster | None) -> Table:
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
