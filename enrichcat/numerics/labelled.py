"""Other libraries' tables: pandas' with their labels, and scipy's sparse ones.

A library that is not loaded has made none, so none is imported here.
"""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..errors import InvalidInput
from ..scalars.arrays import Array
from ..scalars.kinds import is_a
from ..scalars.precision import precision_of


def is_frame(x: object) -> bool:
    return is_a(x, "pandas", "DataFrame")


def is_series(x: object) -> bool:
    return is_a(x, "pandas", "Series")


def is_sparse(x: object) -> bool:
    sparse = sys.modules.get("scipy.sparse")
    return sparse is not None and bool(sparse.issparse(x))


def _labels(index: Any) -> list[Any]:
    if index.has_duplicates:
        raise InvalidInput(f"the label {index[index.duplicated()].tolist()[0]!r} is repeated")
    return list(index.tolist())


def as_mapping(x: Any) -> Any:
    """A Series as {label: value}, with each value of its own type. Anything else as it is."""
    return dict(zip(_labels(x.index), x.to_numpy(), strict=True)) if is_series(x) else x


def columns(frame: Any) -> list[Any] | None:
    """A DataFrame's column labels, or None if it only numbers them from 0."""
    labels = _labels(frame.columns)
    return None if labels == list(range(len(labels))) else labels


def entries(frame: Any, order: Sequence[Any] | None = None) -> Array:
    """A DataFrame's numbers, in their own formats. Labelled columns are put in the order given."""
    array: Array = frame.to_numpy()
    kinds = [np.zeros(0, kind) for kind in set(frame.dtypes) if isinstance(kind, np.dtype)]
    if precision_of(*kinds) is not precision_of(array):  # a short format was widened
        array = np.array([list(column.to_numpy()) for _, column in frame.items()], object).T
    return array[:, places(frame, order)]


def places(frame: Any, order: Sequence[Any] | None) -> list[int] | slice:
    """Where these labels stand among a DataFrame's columns, if it labels them."""
    own = columns(frame)
    return slice(None) if own is None or order is None else _places(own, order)


def square(frame: Any, order: Sequence[Any] | None = None) -> tuple[Array, Sequence[Any] | None]:
    """A square DataFrame's numbers and labels, with rows and columns in one order.

    That is the order given, or else its own. Where only one side has labels, they serve for both.
    """
    across, down = columns(frame), columns(frame.T)
    if frame.shape[0] != frame.shape[1]:
        raise InvalidInput(f"the DataFrame is {frame.shape[0]}×{frame.shape[1]}, not square")
    if (own := down or across) is None:
        return entries(frame), order
    order = own if order is None else order
    rows, others = (_places(side or _numbers_or(own), order) for side in (down, across))
    return entries(frame)[np.ix_(rows, others)], order


def _numbers_or(labels: list[Any]) -> list[Any]:
    """The labels of a side that counts from 0: those numbers, if the other side shuffles them."""
    numbers = list(range(len(labels)))
    return numbers if set(labels) == set(numbers) else labels


def _places(labels: list[Any], order: Sequence[Any]) -> list[int]:
    place = {x: i for i, x in enumerate(labels)}
    if odd := [x for x in order if x not in place] or list(place.keys() - set(order)):
        raise InvalidInput(
            f"the DataFrame's labels do not match at {odd[0]!r}: its rows, its columns and any "
            "labels that are given must agree, or else pass its to_numpy()"
        )
    return [place[x] for x in order]
