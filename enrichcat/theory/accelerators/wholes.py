"""Whole matrices of profunctors, found without a visit to each row."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from attrs import evolve

from ... import scalars
from ...errors import InvalidInput
from ..categories import EnrichedCategory, quantale
from ..copresheaves import ObjectMap
from ..structures.listing import Roster, flatten
from .array_bounds import arithmetic_of
from .coded import Matrix
from .homs import accelerator, table_of
from .tables import MAX_HOMS, Table


def of_entries(C: EnrichedCategory, D: EnrichedCategory, matrix: Any) -> Matrix:
    """From an array or a list of rows."""
    (entries, shape), height, width = flatten(matrix), *_shape(C, D)
    if shape != (height, width) and (height or shape[0]):
        raise InvalidInput(
            f"{height} and {width} objects need a {height} × {width} matrix, "
            f"not {shape[0]} × {shape[1]}"
        )
    return Matrix.of(quantale(C), entries.copy(), (height, width))


def of_function(C: EnrichedCategory, D: EnrichedCategory, function: Callable[..., Any]) -> Matrix:
    targets = list(D.listed_objects())
    entries = [function(a, b) for a in C.listed_objects() for b in targets]
    return Matrix.of(quantale(C), entries, _shape(C, D))


def of_homs(C: EnrichedCategory) -> Matrix:
    return Matrix.of_table(quantale(C), table_of(C))


def of_images(F: ObjectMap) -> Matrix:
    """D(Fa, d)."""
    C, D = F.source, F.target
    images = [D.canonical(F.image(a)) for a in C.listed_objects()]
    if (table := stored(D)) is None:
        targets: Sequence[Any] = list(D.listed_objects())
        homs = accelerator(D).homs((image, d) for image in images for d in targets)
        return Matrix.of(quantale(D), homs, _shape(C, D))
    whole, place = Matrix.of_table(quantale(D), table), Roster(table.objects).position
    return evolve(whole, codes=whole.codes[np.array(list(map(place, images)), int)])


def equal_columns(F: ObjectMap) -> dict[int, int]:
    """{d: the first x with C(c, x) == D(Fc, d) for all c}, by position, as far as tables show."""
    C, D = F.source, F.target
    if not arithmetic_of(C.base) or (table := stored(C)) is None or stored(D) is None:
        return {}
    homs, wanted = Matrix.of_table(quantale(C), table), of_images(F)
    scalars.note(homs.values, wanted.values)
    if object not in (homs.values.dtype, wanted.values.dtype):
        ours, theirs = homs.entries(), wanted.entries()
    else:
        names: dict[Any, int] = {}
        ours, theirs = (
            np.array([names.setdefault(v, len(names)) for v in M.values.tolist()])[M.codes]
            for M in (homs, wanted)
        )
    first = {ours[:, x].tobytes(): x for x in reversed(range(ours.shape[1]))}
    columns = enumerate(column.tobytes() for column in theirs.T)
    return {d: first[column] for d, column in columns if column in first}


def stored(C: EnrichedCategory) -> Table | None:
    """The table of a category that holds one, if it fits in a matrix."""
    table = accelerator(C).table(None, 0)
    return table if table and len(table.objects) ** 2 <= MAX_HOMS else None


def _shape(C: EnrichedCategory, D: EnrichedCategory) -> tuple[int, int]:
    return len(C.listed_objects()), len(D.listed_objects())
