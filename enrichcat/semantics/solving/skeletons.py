"""Objects that repeat another's homs add nothing to the magnitude, and make Z singular."""

import numpy as np

from ...theory.accelerators.tables import Table


def skeleton(table: Table) -> Table:
    """The table without the objects that repeat an earlier one's row and column."""
    size, values, unit = len(table.objects), table.values, table.base.unit
    is_unit = values == (unit if values.dtype == object else float(unit))
    if values.dtype != object and np.count_nonzero(is_unit) <= size:
        return table  # each float has a code of its own, so the units are just the diagonal
    backward = np.flatnonzero(is_unit[table.codes] & (table.cols < table.rows))
    later, earlier = table.rows[backward], table.cols[backward]
    mutual = is_unit[table.lookup(earlier, later)]
    later, firsts = np.unique(later[mutual], return_index=True)
    kept = np.ones(size, bool)
    for a, b in zip(later.tolist(), earlier[mutual][firsts].tolist(), strict=True):
        kept[a] = not (_same_row(table, a, b) and _same_row(table.transposed, a, b))
    positions = np.flatnonzero(kept).tolist()
    return table if kept.all() else table.restricted(positions, positions)


def _same_row(table: Table, a: int, b: int) -> bool:
    one, other = (slice(table.starts[x], table.starts[x + 1]) for x in (a, b))
    return np.array_equal(table.cols[one], table.cols[other]) and np.array_equal(
        table.values[table.codes[one]], table.values[table.codes[other]]
    )
