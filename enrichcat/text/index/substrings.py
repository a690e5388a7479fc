"""The trie of every run of words inside a context, for the containment ``anywhere``."""

import numpy as np

from ...numerics import memory
from ...numerics.sorting import argsort, changes
from ...scalars import arrays
from . import needs
from .shards import SHIFT, Level, Shard


def with_runs(shard: Shard) -> Shard:
    """The same matrix, under a trie in which a phrase lists the rows that hold it anywhere."""
    count, depth = len(shard.levels[-1].keys), len(shard.levels)
    needs.admit_runs(count, depth)
    words = np.stack(shard.contexts(), axis=1)
    row_weights = shard.levels[-1].weights
    nodes = np.zeros_like(words)  # of the run so far that starts at each place in each context
    levels = []
    for k in range(depth):
        places = depth - k
        # Sequences that are not windows of a text may hold more phrases than could be foreseen.
        memory.require(
            needs.RUN_CELL * count * places, "indexing under anywhere", "lower the length"
        )
        columns = [nodes[:, :places].ravel(), words[:, k:].ravel()]
        order = argsort(columns)
        parents, further = (column.take(order) for column in columns)
        rows = (order // places).astype(np.int32)
        _, begins_node, begins_row = changes([parents, further, rows])
        nodes = np.empty((count, places), dtype=np.int32)
        nodes.ravel()[order] = np.cumsum(begins_node[:-1], dtype=np.int32) - 1
        first = begins_node[:-1]
        keys = parents[first].astype(np.int64) << SHIFT | further[first]
        postings, bounds = rows[begins_row[:-1]], np.flatnonzero(begins_node[begins_row])
        weights = arrays.sums(row_weights.take(postings), bounds).astype(row_weights.dtype)
        levels.append(Level(keys, weights, bounds.astype(np.int32), postings))
    return Shard(tuple(levels), shard.matrix)
