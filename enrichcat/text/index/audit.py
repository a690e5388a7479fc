"""The array work behind the proof of Theorem 5.1: one pass over every phrase and extension.

For each phrase it compares the stored weight, which gives 𝓛's homs, with the sum of the matrix
entries in its rows, which is its operator's trace. For each one-word extension it checks that the
longer phrase's rows are among the shorter's, so that the operators differ by a sum of squares.
It trusts nothing about how the arrays were built.
"""

from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from functools import partial, reduce
from itertools import pairwise
from operator import and_, or_
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ... import scalars
from ...markers import Phrase
from ...numerics.sorting import argsort, changes, pick, ranks
from ...numerics.threads import threaded
from ...operators import Amplitudes
from ...scalars import Scalar, arrays
from ...scalars.arrays import Array
from ..reading.sequences import Sequences
from ..reading.vocabulary import Vocabulary
from ..state import Audit
from .forest import SHIFT, WORD, Forest, Level, Shard, Weights
from .substrings import batches, shorter_runs, weigh

Spell: TypeAlias = Callable[[int, int, Array], list[Phrase]]  # from a shard, a length and nodes

KEPT = 10  # suspects of one kind in one level of a shard
DEEPEST = 32  # words in a context, past which sorting costs less than looking at every place


class _Flaw(Exception):
    """The arrays do not describe phrases and operators at all."""


class Finding(NamedTuple):
    """The audit of one shard. Its suspects are a length and nodes."""

    phrases: int = 0
    arrows: int = 0
    mass: Scalar = 0
    miscounted: Sequence[tuple[int, Array]] = ()
    unnested: Sequence[tuple[int, Array, Array]] = ()  # the shorter phrases, and the longer
    flaw: str = ""


Job: TypeAlias = Callable[[Shard], Any]
Runner: TypeAlias = Callable[[Sequence[Job], Sequence[Shard]], list[Any]]  # each job on its shard


def on_threads(jobs: Sequence[Job], shards: Sequence[Shard]) -> list[Any]:
    return threaded(lambda i: jobs[i](shards[i]), range(len(jobs)), "Checking")


RUNNER: ContextVar[Runner] = ContextVar("runner", default=on_threads)  # a cluster has its own


def audit(forest: Forest, words: int, spell: Spell) -> Audit:
    firsts = [range(*limits) for limits in pairwise([*forest.firsts, words])]
    if forest.firsts[0] != 0 or len(firsts) != len(forest.shards):
        return Audit(0, 0, flaw="a shard is missing")
    jobs = [partial(_examine, own, words, len(forest.continuations)) for own in firsts]
    found: list[Finding] = RUNNER.get()(jobs, forest.shards)
    flaws = [part.flaw for part in found if part.flaw]
    if not scalars.equal(sum(part.mass for part in found), forest.total):
        flaws.append("the weights do not add up to their total")
    miscounted = [
        s for i, part in enumerate(found) for at in part.miscounted for s in spell(i, *at)
    ]
    unnested = [
        arrow
        for i, part in enumerate(found)
        for length, shorter, longer in part.unnested
        for arrow in zip(spell(i, length, shorter), spell(i, length + 1, longer), strict=True)
    ]
    phrases, arrows = sum(part.phrases for part in found), sum(part.arrows for part in found)
    return Audit(phrases, arrows, miscounted, unnested, flaws[0] if flaws else "")


def _examine(firsts: range, words: int, continuations: int, shard: Shard) -> Finding:
    try:
        _inspect_matrix(shard.matrix, continuations)
        _inspect_levels(shard, firsts, words)
        return _compare(shard)
    except _Flaw as flaw:
        return Finding(flaw=str(flaw))


def _compare(shard: Shard) -> Finding:
    traces = arrays.sums(shard.matrix.weights, shard.matrix.indptr)
    miscounted, unnested = [], []
    for length, level in enumerate(shard.levels, start=1):
        if wrong := arrays.unequal(level.weights, _selected(level, traces)):
            miscounted.append((length, np.array(wrong[:KEPT])))
    _inspect_links(shard)
    for length, parents in () if _lists_its_runs(shard) else _extensions(shard):
        if len(strays := _strays(shard.levels[length - 1], shard.levels[length], parents)[:KEPT]):
            unnested.append((length, parents[strays], strays))
    phrases = sum(len(level.keys) for level in shard.levels)
    arrows = phrases - len(shard.levels[0].keys) + sum(map(len, shard.links))
    flaw = "" if arrays.positive(shard.matrix.weights) else "a weight is not positive"
    return Finding(phrases, arrows, arrays.total(traces), miscounted, unnested, flaw)


def _selected(level: Level, traces: Array) -> Array:
    """For each phrase, the sum of the traces of its rows."""
    if level.postings is None:
        return arrays.sums(traces, level.bounds)
    return weigh(traces, level.bounds, level.postings)


def _extensions(shard: Shard) -> Iterator[tuple[int, Array]]:
    """A length, and for each phrase one word longer, the node of a phrase that it extends."""
    for length, longer in enumerate(shard.levels[1:], start=1):
        yield length, longer.keys >> SHIFT
        if longer.postings is not None:  # under anywhere, a phrase also grows at its other end
            yield length, shard.links[length - 1].astype(np.int64)


def _strays(shorter: Level, longer: Level, parents: Array) -> Array:
    """The longer phrases that select a row which their parent does not."""
    if longer.postings is None:
        early = longer.bounds[:-1] < pick(shorter.bounds, parents)
        return np.flatnonzero(early | (longer.bounds[1:] > pick(shorter.bounds[1:], parents)))
    held, wanted = _incidences(shorter, np.arange(len(shorter.keys))), _incidences(longer, parents)
    sought = np.sort(wanted)  # searching in order stays in the cache
    found = held.take(held[:-1].searchsorted(sought))
    lacking = np.flatnonzero(np.isin(wanted, sought[found != sought]))
    return np.unique(longer.bounds.searchsorted(lacking, side="right") - 1)


def _incidences(level: Level, names: Array) -> Array:
    """A key for each phrase and each of its rows, with the phrase under the given name."""
    assert level.postings is not None
    return np.repeat(names << SHIFT, np.diff(level.bounds)) | level.postings


def _lists_its_runs(shard: Shard) -> bool:
    """Does each phrase list exactly the rows in which it is a run? If so, all extensions nest.

    Both shortenings of a run are runs of the same row, since shortening at one end commutes with
    shortening at the other. The levels and the links must be known to be well formed.
    """
    levels, links, rows = shard.levels, shard.links, len(shard.matrix.indptr) - 1
    if not links or len(levels) > DEEPEST or len(levels[-1].keys) != rows:
        return False
    runs = np.arange(rows, dtype=np.int32)[:, None]
    for level, link in zip(levels[:0:-1], links[::-1], strict=True):
        if not _lists(level, runs):
            return False
        runs = shorter_runs(runs, (level.keys >> SHIFT).astype(np.int32), link)
    return _lists(levels[0], runs)


def _lists(level: Level, runs: Array) -> bool:
    """Every listed row has its phrase at some place, and that accounts for every place.

    No place is counted twice, since it holds one phrase, which lists a row only once.
    """
    if (postings := level.postings) is None:
        return False

    def places(batch: tuple[int, Array]) -> int | None:
        start, bounds = batch
        nodes = np.repeat(
            np.arange(start, start + len(bounds) - 1, dtype=np.int32), np.diff(bounds)
        )
        listed = runs.take(postings[bounds[0] : bounds[-1]], axis=0, mode="wrap")
        met = np.ascontiguousarray(listed.T) == nodes
        return int(np.count_nonzero(met)) if met.any(axis=0).all() else None

    counts = threaded(places, batches(level.bounds), "Checking")
    return None not in counts and sum(filter(None, counts)) == runs.size


def _inspect_matrix(matrix: Weights, width: int) -> None:
    indptr, columns, weights = matrix
    _need(len(columns) == len(weights) and _partitions(indptr, len(weights)), "rows overlap")
    _need(_sets(columns, indptr, width), "a row's continuations are out of order")


def _inspect_levels(shard: Shard, firsts: range, words: int) -> None:
    rows, parents = len(shard.matrix.indptr) - 1, 1
    for keys, weights, bounds, postings in shard.levels:
        _need(0 < len(keys) == len(weights) == len(bounds) - 1, "a level's arrays differ in length")
        _need(_increasing(keys), "phrases are out of order")
        _need(keys[0] >= 0 and keys[-1] >> SHIFT < parents, "a phrase extends nothing")
        _need((keys & WORD).max() < words, "a word is not in the vocabulary")
        _need(_partitions(bounds, rows if postings is None else len(postings)), "phrases overlap")
        _need(postings is None or _sets(postings, bounds, rows), "a phrase's rows are out of order")
        parents = len(keys)
    roots = shard.levels[0].keys
    _need(roots.item(0) in firsts and roots.item(-1) in firsts, "a word is in the wrong shard")


def _inspect_links(shard: Shard) -> None:
    """Under anywhere, a phrase's link must be the same phrase without its first word."""
    if all(level.postings is None for level in shard.levels):
        return
    _need(len(shard.links) == len(shard.levels) - 1, "links are missing")
    above = np.zeros(len(shard.levels[0].keys), dtype=np.int32)
    for (shorter, longer), links in zip(pairwise(shard.levels), shard.links, strict=True):
        _need(len(links) == len(longer.keys), "a level's arrays differ in length")
        _need(links.min() >= 0 and links.max() < len(shorter.keys), "a link leads nowhere")
        # A phrase's link is its parent's link, and then its own last word.
        wanted = pick(above, longer.keys >> SHIFT).astype(np.int64) << SHIFT | longer.keys & WORD
        _need((pick(shorter.keys, links) == wanted).all(), "a link is wrong")
        above = links


def _increasing(values: Array) -> bool:
    return bool((values[1:] > values[:-1]).all())


def _partitions(bounds: Array, size: int) -> bool:
    return bool(len(bounds) > 1 and bounds[0] == 0 and bounds[-1] == size and _increasing(bounds))


def _sets(values: Array, bounds: Array, limit: int) -> bool:
    """Do the values increase from each bound to the next, and stay below the limit?"""
    fine = np.ones(len(values) + 1, dtype=bool)
    fine[1:-1] = values[1:] > values[:-1]
    fine[bounds] = True
    return bool(fine.all() and values.min() >= 0 and values.max() < limit)


def _need(condition: object, flaw: str) -> None:
    if not condition:
        raise _Flaw(flaw)


# Comparing whole arrays with a corpus's sequences, for the statements that an audit leaves open.
#
# Each function says what is wrong, or returns "". All but ``unlike_columns`` expect a forest that
# has passed its audit.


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
