"""A corpus's phrases: looked up in a forest, or under a user's containment, found by a scan."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, lru_cache, partial
from itertools import accumulate, chain, pairwise
from random import Random
from typing import Any, NamedTuple

import numpy as np

from ...errors import TooLarge
from ...markers import Phrase, Word
from ...operators import Amplitudes, Rows
from ...scalars import Scalar, arrays
from ...scalars.arrays import Array
from ...theory import Preorder
from ...theory.backends.categories import Branches
from ..containment import ANYWHERE, PREFIX, Containment
from ..reading.vocabulary import Vocabulary
from ..state import Audit, PhraseIndex
from .audit import audit
from .catalogue import ABSENT, Catalogue
from .forest import SHIFT, Forest, Level

FEW = 32  # phrases below which arrays cost more to set up than they save


class Place(NamedTuple):
    shard: int
    length: int
    node: int


class TrieIndex(PhraseIndex):
    def __init__(self, forest: Forest, vocabulary: Vocabulary, containment: Containment) -> None:
        self.forest, self.vocabulary, self.containment = forest, vocabulary, containment
        self.total = forest.total
        self._step = 1 if containment == PREFIX else -1  # the direction of reading
        self._amplitudes: dict[int, Amplitudes] = {}

    def locate(self, s: Phrase) -> Place | None:
        """In Python's own integers, since a call into numpy costs more than a search."""
        words = list(map(self._number, s[:: self._step]))
        shard, node = bisect_right(self.forest.firsts, words[0]) - 1, 0
        for k, word in enumerate(words):
            keys, key = self._keys(shard, k), node << SHIFT | word
            node = bisect_left(keys, key)
            if node == len(keys) or keys[node] != key:
                return None
        return Place(shard, len(s), node)

    @cached_property
    def _number(self) -> Callable[[Word], int]:
        return lru_cache(2**16)(self.vocabulary.number)

    @cached_property
    def _recent_weight(self) -> Callable[[Phrase], Scalar]:
        """A table of homs asks for a phrase's weight once for each phrase that contains it."""
        return lru_cache(2**12)(self.weight)

    @cached_property
    def _keys(self) -> Callable[[int, int], memoryview]:
        shards = self.forest.shards
        return cache(lambda i, k: np.require(shards[i].levels[k].keys, np.int64, "A").data)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.forest, self.vocabulary, self.containment)

    def phrases(self, shard: int, length: int, nodes: Array) -> list[Phrase]:
        """The phrases at some nodes."""
        return self.vocabulary.decode(self.forest.shards[shard].words(length, nodes)[:: self._step])

    def weight(self, s: Phrase) -> Scalar:
        place = self.locate(s)
        return self._level(place).weights.item(place.node) if place else 0

    def rows(self, s: Phrase) -> Rows | None:
        place = self.locate(s)
        return place and Rows(self.amplitudes(place.shard), self._level(place).rows(place.node))

    def _level(self, place: Place) -> Level:
        return self.forest.shards[place.shard].levels[place.length - 1]

    def weights(self, phrases: Sequence[Phrase]) -> list[Scalar]:
        """Phrases of one shard and one length are looked up together."""
        if len(phrases) < FEW:
            return [self._recent_weight(s) for s in phrases]
        lengths = np.fromiter(map(len, phrases), dtype=int, count=len(phrases))
        words = self.vocabulary.encode(chain.from_iterable(phrases)).astype(np.int64)
        starts = np.cumsum(lengths) - (lengths if self._step == 1 else 1)
        shards = np.searchsorted(self.forest.firsts, words[starts], side="right") - 1
        order = np.lexsort((words[starts], lengths, shards))
        apart = np.flatnonzero(np.diff(shards[order]) | np.diff(lengths[order])) + 1
        weights = np.zeros(len(phrases), dtype=object)
        for group in np.split(order, apart):
            shard, length = self.forest.shards[shards[group[0]]], lengths[group[0]]
            at = starts[group]
            nodes, found = shard.find([words[at + k * self._step] for k in range(length)])
            weights[group[found]] = shard.levels[length - 1].weights[nodes[found]]
        return list(weights.tolist())

    @cached_property
    def basis(self) -> tuple[Any, ...]:
        """The continuations: words for one open site, tuples for several."""
        sites = self.forest.continuations.T
        if len(sites) == 1:
            return tuple(self.vocabulary.spell(sites[0]))
        return tuple(self.vocabulary.decode(sites))

    def amplitudes(self, shard: int) -> Amplitudes:
        if shard not in self._amplitudes:
            indptr, columns, weights = self.forest.shards[shard].matrix
            context = partial(self._context, shard)
            self._amplitudes[shard] = Amplitudes(self.basis, indptr, columns, weights, context)
        return self._amplitudes[shard]

    def extensions(self, s: Phrase) -> list[Phrase]:
        place = self.locate(s)
        if place is None or len(s) == len(self.forest.shards[place.shard].levels):
            return []
        children = self.forest.shards[place.shard].children(len(s), place.node)
        longer = self.phrases(place.shard, len(s) + 1, children)
        if self.containment != ANYWHERE:
            return longer
        size = len(s) + 1
        runs = {c[i : i + size] for c in self.contexts(s) for i in range(len(c) - len(s))}
        return sorted({*longer, *(t for t in runs if t[:-1] == s)})

    def contexts(self, s: Phrase) -> list[Phrase]:
        place = self.locate(s)
        return self.row_contexts(place.shard, self._level(place).rows(place.node)) if place else []

    def row_contexts(self, shard: int, rows: range | Array | None = None) -> list[Phrase]:
        return self.vocabulary.decode(self.forest.shards[shard].contexts(rows)[:: self._step])

    def random_context(self, random: Random) -> Phrase:
        shard = random.randrange(len(self.forest.shards))
        row = random.randrange(len(self.forest.shards[shard].matrix.indptr) - 1)
        return self._context(shard, row)

    def _context(self, shard: int, row: int) -> Phrase:
        return self.row_contexts(shard, range(row, row + 1))[0]

    def objects(self) -> Sequence[Phrase]:
        return self._objects

    @cached_property
    def _objects(self) -> Sequence[Phrase]:
        return Phrases(self)

    def branches(self) -> Branches | None:
        edges = (
            (longer.weights, shorter.weights.take(longer.keys >> SHIFT))
            for shard in self.forest.shards
            for shorter, longer in pairwise(shard.levels)
        )
        return None if self.containment == ANYWHERE else (len(self._objects), edges)

    def catalogue(self) -> Catalogue:
        return self._catalogue

    @cached_property
    def _catalogue(self) -> Catalogue:
        shards = self.forest.shards
        words = np.full((len(self._objects), len(shards[0].levels)), ABSENT, dtype=np.int32)
        weights, sizes, rows, done, offset = [], [], [], 0, 0
        for shard in shards:
            own = np.arange(len(shard.matrix.indptr) - 1, dtype=np.int32)
            for length, level in enumerate(shard.levels, start=1):
                columns = shard.words(length, np.arange(count := len(level.keys)))
                words[done : done + count, :length] = np.stack(columns[:: self._step], axis=1)
                weights.append(level.weights)
                sizes.append(np.diff(level.bounds))
                rows.append(offset + (own if level.postings is None else level.postings))
                done += count
            offset += len(own)
        selections = np.concatenate(sizes), np.concatenate(rows)
        matrices = [shard.matrix for shard in shards]
        return Catalogue(
            self.vocabulary, words, np.concatenate(weights), selections, matrices, self.total
        )

    def audit(self) -> Audit:
        return audit(self.forest, len(self.vocabulary), self.phrases)


class Phrases(Sequence[Phrase]):
    """Every phrase of an index, shortest first, spelled out only on demand."""

    def __init__(self, index: TrieIndex) -> None:
        self._index = index
        sizes = index.forest.sizes()
        self._depth = len(sizes[0])
        self._parts = [(i, k + 1) for k in range(self._depth) for i in range(len(sizes))]
        self._sizes = [sizes[i][length - 1] for i, length in self._parts]
        self._starts = [0, *accumulate(self._sizes)]

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, position: Any) -> Any:
        chosen = range(len(self))[position]
        if isinstance(chosen, range):
            return [self[i] for i in chosen]
        part = bisect_right(self._starts, chosen) - 1
        return self._index.phrases(*self._parts[part], np.array([chosen - self._starts[part]]))[0]

    def __iter__(self) -> Iterator[Phrase]:
        for part, size in zip(self._parts, self._sizes, strict=True):
            for start in range(0, size, 2**14):
                yield from self._index.phrases(*part, np.arange(start, min(size, start + 2**14)))

    def __contains__(self, s: object) -> bool:
        return isinstance(s, tuple) and 0 < len(s) <= self._depth and bool(self._index.locate(s))

    def __repr__(self) -> str:
        return f"<{len(self):,} phrases>"


# A corpus's phrases under a user's containment, found by asking it about every context.


MAX_SCANNED = 20_000  # contexts, past which the phrases are not listed


class ScanIndex(PhraseIndex):
    def __init__(self, whole: TrieIndex, containment: Preorder) -> None:
        """``whole`` has all the contexts in one shard."""
        self._whole, self._containment, self.total = whole, containment, whole.total
        self._contexts = whole.row_contexts(0)
        self._selected = lru_cache(maxsize=2**16)(self._select)

    def _select(self, s: Phrase) -> Array:
        """E(s) = {c : s ≤ c}."""
        return np.flatnonzero([bool(self._containment.leq(s, c)) for c in self._contexts])

    def weight(self, s: Phrase) -> Scalar:
        return arrays.total(self._whole.forest.shards[0].levels[-1].weights[self._selected(s)])

    def rows(self, s: Phrase) -> Rows | None:
        rows = self._selected(s)
        return Rows(self._whole.amplitudes(0), rows) if len(rows) else None

    def extensions(self, s: Phrase) -> list[Phrase]:
        return [t for t in self.objects() if len(t) == len(s) + 1 and self._containment.leq(s, t)]

    def contexts(self, s: Phrase) -> list[Phrase]:
        return [self._contexts[row] for row in self._selected(s)]

    def random_context(self, random: Random) -> Phrase:
        return random.choice(self._contexts)

    def objects(self) -> Sequence[Phrase]:
        return self._objects

    def catalogue(self) -> Catalogue:
        return self._catalogue

    @cached_property
    def _catalogue(self) -> Catalogue:
        phrases, vocabulary = self._objects, self._whole.vocabulary
        words = np.full((len(phrases), len(self._contexts[0])), ABSENT, dtype=np.int32)
        for row, s in zip(words, phrases, strict=True):
            row[: len(s)] = vocabulary.encode(s)
        rows = list(map(self._selected, phrases))
        selections = np.array(list(map(len, rows))), np.concatenate(rows)
        weights, matrix = arrays.pack(self.weights(phrases)), self._whole.forest.shards[0].matrix
        return Catalogue(vocabulary, words, weights, selections, [matrix], self.total)

    @cached_property
    def _objects(self) -> Sequence[Phrase]:
        """The runs of words in contexts that select some context."""
        if len(self._contexts) > MAX_SCANNED:
            raise TooLarge(
                f"a containment of your own lists its phrases for up to {MAX_SCANNED:,} contexts, "
                f"not {len(self._contexts):,}: name some with objects= or restrict()"
            )
        leq = self._containment.leq
        runs = {s: c for c in self._contexts for s in ANYWHERE.parts(c)}
        seen = (s for s, c in runs.items() if leq(s, c) or len(self._selected(s)))
        return tuple(sorted(seen, key=lambda s: (len(s), s)))
