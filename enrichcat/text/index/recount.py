"""Comparing whole arrays with a corpus's sequences, for the statements that an audit leaves open.

Each function says what is wrong, or returns "". All but ``unlike_columns`` expect a forest that
has passed its audit.
"""

from collections.abc import Sequence
from functools import reduce
from operator import and_, or_

import numpy as np

from ...numerics.sorting import argsort, changes, pick, ranks
from ...operators import Amplitudes
from ...scalars.arrays import Array
from ..reading.sequences import Sequences
from ..reading.vocabulary import Vocabulary
from .forest import Forest
from .shards import Level, Shard


def misplaced(forest: Forest, depth: int, *, anywhere: bool) -> str:
    """Does each context select its own row alone, and each phrase only contexts that contain it?

    Rows nest, so a phrase then selects all of those contexts too.
    """
    for shard in forest.shards:
        if len(shard.levels) != depth or not _has_own_rows(shard):
            return "a context does not have exactly one row"
        contexts = shard.contexts()
        for length, level in enumerate(shard.levels[:-1], start=1):
            if (level.postings is not None) != anywhere:
                return "the phrases are those of another containment"
            phrases = shard.words(length, np.arange(len(level.keys)))
            if not _are_inside(phrases, level, contexts):
                return "a phrase selects a context that does not contain it"
    return ""


def _has_own_rows(shard: Shard) -> bool:
    last, rows = shard.levels[-1], np.arange(len(shard.matrix.indptr))
    listed = last.postings is None or np.array_equal(last.postings, rows[:-1])
    return listed and np.array_equal(last.bounds, rows)


def _are_inside(phrases: list[Array], level: Level, contexts: list[Array]) -> bool:
    """At the start, in the order of reading; or at any place, if the level lists its rows."""
    sizes = np.diff(level.bounds)
    words, places = [column.repeat(sizes) for column in phrases], 1
    if level.postings is not None:
        contexts = [pick(column, level.postings) for column in contexts]
        places += len(contexts) - len(words)
    matches = (reduce(and_, map(np.equal, words, contexts[at:])) for at in range(places))
    return bool(reduce(or_, matches).all())


def unlike_sequences(
    forest: Forest, table: Sequences, reading: Sequence[int], opened: Sequence[int]
) -> str:
    """Are the forest's entries the table's sequences, each with its weight?"""
    labels = list(forest.continuations.T)
    if not np.array_equal(ranks(labels)[0], np.arange(len(forest.continuations))):
        return "the continuations are out of order"
    parts = zip(*(shard.sequences() for shard in forest.shards), strict=True)
    *contexts, columns = map(np.concatenate, parts)
    weights = np.concatenate([shard.matrix.weights for shard in forest.shards])
    entries = [*contexts, *(pick(words, columns) for words in labels), weights]
    same = all(map(np.array_equal, entries, _sorted(table, [*reading, *opened])))
    return "" if same else "its sequences are not those of the corpus"


def unlike_columns(
    matrix: Amplitudes, vocabulary: Vocabulary, table: Sequences, opened: Sequence[int]
) -> str:
    """Is this M, with a row for each context, sorted as read backwards?"""
    closed = [site for site in reversed(range(len(table.columns))) if site not in opened]
    *words, weights = _sorted(table, [*closed, *opened])
    contexts, continuations = words[: len(closed)], words[len(closed) :]
    *_, begins_row = changes(contexts)
    labels = matrix.basis if len(opened) > 1 else [(word,) for word in matrix.basis]
    numbers = [vocabulary.encode(site) for site in zip(*labels, strict=True)]
    same = (
        len(set(labels)) == len(labels)
        and np.array_equal(matrix.indptr, np.flatnonzero(begins_row))
        and np.array_equal(matrix.weights, weights)
        and 0 <= matrix.columns.min() <= matrix.columns.max() < len(labels)
        and all(map(np.array_equal, (pick(n, matrix.columns) for n in numbers), continuations))
    )
    return "" if same else "the density's rows are not those of the corpus"


def _sorted(table: Sequences, sites: Sequence[int]) -> list[Array]:
    """The words at these sites and then the weights, sorted by those words."""
    columns = [table.columns[site] for site in sites]
    order = argsort(columns)
    return [pick(column, order) for column in (*columns, table.weights)]
