"""The trie of every run of words inside a context, for the containment ``anywhere``."""

import numpy as np

from ...errors import TooLarge
from ...numerics.sorting import argsort, changes
from ...scalars import arrays
from .shards import SHIFT, Level, Shard

MAX_RUNS = 5 * 10**8  # runs inside the distinct contexts


def with_runs(shard: Shard) -> Shard:
    """The same matrix, under a trie in which a phrase lists the rows that hold it anywhere."""
    words = np.stack(shard.contexts(), axis=1)
    count, depth = words.shape
    if (runs := count * depth * (depth + 1) // 2) > MAX_RUNS:
        raise TooLarge(
            f"the contexts hold {runs:,} runs, past the limit of {MAX_RUNS:,} for anywhere: "
            "lower the length"
        )
    row_weights = shard.levels[-1].weights
    nodes = np.zeros_like(words)  # of the run so far that starts at each place in each context
    levels = []
    for k in range(depth):
        places = depth - k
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
