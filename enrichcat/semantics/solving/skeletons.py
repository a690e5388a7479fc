"""Objects that repeat another's homs add nothing to the magnitude, and make Z singular."""

import numpy as np

from ...scalars.arrays import Array
from ...theory.accelerators.tables import Table


def skeleton(table: Table) -> tuple[Table, Array]:
    """The table without the objects that repeat an earlier one's row and column, and for each
    object of the whole table, the position in it of the one that stands for it."""
    first = _originals(table)
    kept = first == np.arange(len(first))
    if kept.all():
        return table, first
    positions = np.flatnonzero(kept).tolist()
    return table.restricted(positions, positions), (np.cumsum(kept) - 1)[first]


def _originals(table: Table) -> Array:
    size, values, unit = len(table.objects), table.values, table.base.unit
    first = np.arange(size)
    is_unit = values == (unit if values.dtype == object else float(unit))
    if values.dtype != object and np.count_nonzero(is_unit) <= size:
        return first  # each float has a code of its own, so the units are just the diagonal
    backward = np.flatnonzero(is_unit[table.codes] & (table.cols < table.rows))
    later, earlier = table.rows[backward], table.cols[backward]
    mutual = is_unit[table.lookup(earlier, later)]
    later, firsts = np.unique(later[mutual], return_index=True)
    for a, b in zip(later.tolist(), earlier[mutual][firsts].tolist(), strict=True):
        if _same_row(table, a, b) and _same_row(table.transposed, a, b):
            first[a] = first[b]
    return first


def _same_row(table: Table, a: int, b: int) -> bool:
    one, other = (slice(table.starts[x], table.starts[x + 1]) for x in (a, b))
    return np.array_equal(table.cols[one], table.cols[other]) and np.array_equal(
        table.values[table.codes[one]], table.values[table.codes[other]]
    )
