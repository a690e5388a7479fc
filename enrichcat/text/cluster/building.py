"""Building a saved corpus on a cluster.

1. The client copies the text into chunks beside the output, from which a lost task starts again.
2. Workers count each chunk as one machine would, with word numbers of the chunk's own.
3. The client merges the vocabularies, and chooses cuts from a sample of the contexts.
4. Workers renumber each chunk and divide it. Dask brings the pieces of a slice together.
5. The client glues the slices of one shard at a time, and writes it.
"""

import json
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count, islice, pairwise
from operator import getitem
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...drafts import draft_beside, unwinding
from ...errors import EnrichcatError, InvalidInput, TooLarge
from ...markers import Word
from ...progress import track
from ...scalars import EVERYWHERE, arrays
from ...scalars.arrays import Array
from ..corpus import Corpus
from ..index.forest import Forest
from ..index.shards import Shard
from ..reading import running, sequences, sources
from ..reading.sources import Source
from ..reading.splitting import Splitter, Tokenizer
from ..reading.vocabulary import Vocabulary
from ..storage.container import destination, failing
from ..storage.layout import Parts, write
from .chunks import Chunk, chunks
from .slices import Cut, cuts, divide, glue
from .tasks import Client, Future, result, results, working

SLICE = 10**7  # sequences times their length, in a full slice
SAMPLES = 1024  # contexts sampled for each full slice
SLICES = 64  # aimed for, where the text is too short for that many full ones
MAX_CHUNKS = 1000  # each has a piece for every slice, and each piece is a task


class Summary(NamedTuple):
    """What the client learns of a chunk."""

    words: Sequence[Word]
    windows: int
    sample: Array


def build(
    client: Client,
    *paths: Source,
    output: Source,
    length: int = 5,
    encoding: str = "utf-8",
    tokenize: Tokenizer = "words",
    boundary: str | None = None,
    field: str | None = None,
) -> Corpus:
    """As ``Corpus.read``, saved at ``output`` and loaded. The workers must see its folder."""
    splitter, length = Splitter(tokenize), sequences.checked_length(length)
    files = running.Files(paths, encoding, field, splitter, boundary)
    with unwinding(), _scratch(output) as folder, working(client):
        stride = max(1, SLICE // length // SAMPLES)
        tables, summaries = [], []
        for chunk in _spooled(chunks(sources.lines(files), splitter, length), folder):
            counted = client.submit(_count, chunk, splitter, length, stride)
            summaries.append(client.submit(getitem, counted, 0))
            tables.append(client.submit(getitem, counted, 1))
        vocabulary, numberings, total, sample = _merge(client, summaries)
        if not total:
            raise InvalidInput(f"there is no word in {sources.named(paths)}")
        # A shorter text gets thinner slices: more workers share them, and a query verifies less.
        step = np.clip(sample.shape[1] // SLICES, SAMPLES // 16, SAMPLES)
        at = cuts(sample, step)
        slices = _slices(client, _shuffle(client, tables, numberings, at))
        continuations = np.arange(1, len(vocabulary), dtype=np.int32)[:, None]
        forest = Forest((), [cut[0] for cut in at if len(cut) == 1], continuations, total)
        parts = Parts(vocabulary, forest, length, splitter, files.boundary(), EVERYWHERE)
        write(parts, _shards(slices, at, total), output)
    return Corpus.load(output, tokenize=tokenize)


@contextmanager
def _scratch(output: Source) -> Iterator[Path]:
    folder = draft_beside(destination(output))
    with failing(f"save {output}"):
        folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _spooled(portions: Iterable[Chunk], folder: Path) -> Iterator[Path]:
    for number, chunk in enumerate(track(portions, "Reading")):
        if number == MAX_CHUNKS:
            raise TooLarge(f"the text passes the limit of {MAX_CHUNKS:,} chunks: lower the length")
        with failing(f"write in {folder.parent}"):
            (path := folder / str(number)).write_text(json.dumps(chunk), "ascii")
        yield path


def _count(path: Path, splitter: Splitter, length: int, stride: int) -> tuple[Summary, Array]:
    with failing(f"read {path.parent.parent} from a worker, which must share that folder"):
        chunk = Chunk(*json.loads(path.read_bytes()))
    words, windows, table = chunk.tabulate(splitter, length)
    return Summary(words, windows, table[:-2, ::stride].copy()), table


def _merge(client: Client, futures: list[Future]) -> tuple[Vocabulary, list[Array], int, Array]:
    """The vocabulary, each chunk's words in it, the number of windows, and a sample of contexts."""
    met: dict[Word, int] = defaultdict(count().__next__)
    arrivals, samples, total = [], [], 0
    for _ in track(range(len(futures)), "Counting", len(futures)):
        words, windows, sample = result(client, futures.pop(0))
        arrivals.append(np.fromiter(map(met.__getitem__, words), dtype=np.int32))
        samples.append(arrivals[-1][sample])
        total += windows
    vocabulary = Vocabulary.of(met)
    number = vocabulary.encode(met)
    return vocabulary, [number[each] for each in arrivals], total, number[np.hstack(samples)]


def _shuffle(
    client: Client, tables: list[Future], numberings: list[Array], at: Sequence[Cut]
) -> list[list[Future]]:
    """For each slice, its piece of every chunk. It lets go of the tables, so that Dask can."""
    pieces = []
    while tables:
        divided = client.submit(_divide, tables.pop(), numberings.pop(), at, pure=False)
        pieces.append(client.map(getitem, [divided] * len(at), range(len(at)), priority=1))
    return list(map(list, zip(*pieces, strict=True)))


def _divide(table: Array, numbering: Array, at: Sequence[Cut]) -> list[Array]:
    """Renumbering keeps the order of the words, so the table stays sorted."""
    table = np.vstack([numbering[table[:-1]], table[-1]])
    return [table[:, part].copy() for part in divide(table[:-2], at)]


def _slices(client: Client, pieces: list[list[Future]]) -> Iterator[Shard]:
    futures = (client.submit(_slice, pieces.pop(0)) for _ in range(len(pieces)))
    return track(results(client, futures), "Indexing", len(pieces))


def _slice(pieces: Sequence[Array]) -> Shard:
    *contexts, words = np.hstack([piece[:-1] for piece in pieces])
    counts = arrays.join([piece[-1] for piece in pieces])
    return Shard.build([*contexts, words - 1], counts)  # START has no column


def _shards(slices: Iterator[Shard], at: Sequence[Cut], total: int) -> Iterator[Shard]:
    """Glue the slices, and end by comparing their weight with the input's windows."""
    weight, starts = 0, [i for i, cut in enumerate(at) if len(cut) == 1]
    for start, stop in pairwise([*starts, len(at)]):
        shard = glue(list(islice(slices, stop - start)))
        weight += arrays.total(shard.matrix.weights)
        yield shard
    if weight != total:
        raise EnrichcatError(f"the shards hold {weight:,} windows of the text's {total:,}")
