"""Corpora beyond one machine's memory, built and checked on Dask.

>>> with connect(workers=2) as client:  # doctest: +SKIP
...     corpus = build(client, "texts/", output="big.corpus")
...     print(check(client, corpus).verdict)
proved
"""

import asyncio
import json
import logging
import shutil
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import count, islice, pairwise
from operator import getitem
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from .. import scalars, theory
from ..drafts import draft_beside, unwinding
from ..errors import EnrichcatError, InvalidInput, TooLarge, require
from ..markers import Word
from ..numerics.sorting import argsort
from ..progress import track
from ..scalars import Domain, Scope, arrays
from ..scalars.arrays import Array
from ..theory import Report
from .category import TextCategory
from .corpus import Corpus
from .functor import DensityFunctor
from .index.audit import RUNNER, Job
from .index.forest import SHIFT, Forest, Level, Shard, end_to_end, stacked
from .reading import boundaries, sequences, sources
from .reading.sequences import admit
from .reading.sources import Source
from .reading.splitting import Splitter, Tokenizer
from .reading.vocabulary import Lines, Vocabulary
from .storage import SavedShards, destination, failing, write

__all__ = ["build", "check", "connect"]

Client: TypeAlias = Any  # distributed.Client, which is optional
Future: TypeAlias = Any

CONNECTING = 5  # seconds to wait for a scheduler
STAFFING = 60  # seconds to wait for its first worker, or for another when all have gone
PATIENCE = 2  # seconds to wait for a result before looking for the workers
MAX_WORKERS = 256  # of a local cluster
MIN_MEMORY = 2 * 10**8  # bytes: with less, a worker may pause before its first task, for ever


@contextmanager
def connect(
    scheduler: str | None = None, workers: int | None = None, *, memory: str | int = "auto"
) -> Iterator[Client]:
    """A Dask client for a ``with`` block, of a scheduler or of new workers on this machine.

    Parameters
    ----------
    scheduler
        An address such as "tcp://host:8786". Without one, workers start here, on loopback only.
    workers
        The number of those workers, by default one for each core that this process may use.
    memory
        The limit for each, such as "2GB".
    """
    distributed = require("distributed", "dask")
    if scheduler is not None and (workers, memory) != (None, "auto"):
        raise InvalidInput("a scheduler has its own workers: leave out their number and memory")
    cluster = _local(workers, memory) if scheduler is None else nullcontext(_reached(scheduler))
    with (
        unwinding(),
        cluster as address,
        distributed.Client(address, set_as_default=False) as client,
    ):
        yield client


def _reached(address: str) -> str:
    """A client's own timeout leaves out the handshake, which another kind of server never ends."""
    from distributed.comm import core
    from distributed.security import Security

    async def greet() -> None:
        async with asyncio.timeout(CONNECTING):
            line = await core.connect(address, **Security().get_connection_args("client"))
            await line.close()

    try:
        with ThreadPoolExecutor(1) as thread:  # in a notebook, this thread has a loop already
            thread.submit(asyncio.run, greet()).result()
    except (OSError, ValueError, TypeError, MemoryError) as error:  # the last, on a garbled reply
        raise InvalidInput(f"cannot reach a Dask scheduler at {address!r}") from error
    return address


@contextmanager
def _local(workers: int | None, memory: str | int) -> Iterator[object]:
    from dask.utils import parse_bytes
    from distributed import LocalCluster

    try:
        memory = memory if memory == "auto" else parse_bytes(memory)
    except (ValueError, AttributeError):
        raise InvalidInput(f'the workers\' memory is a size like "2GB", not {memory!r}') from None
    if isinstance(memory, int) and memory < MIN_MEMORY:
        raise InvalidInput(f"workers need at least {MIN_MEMORY:,} bytes each, not {memory:,}")
    if workers is not None and not (isinstance(workers, int) and 1 <= workers <= MAX_WORKERS):
        raise InvalidInput(f"workers is a whole number from 1 to {MAX_WORKERS}, not {workers!r}")
    with (
        TemporaryDirectory(prefix="enrichcat-") as spill,
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            memory_limit=memory,
            local_directory=spill,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            silence_logs=logging.CRITICAL,
        ) as cluster,
    ):
        yield cluster


@contextmanager
def working(client: Client) -> Iterator[None]:
    """Wait for a worker, and put the ways in which a cluster fails in one line each."""
    distributed = require("distributed", "dask")
    if not isinstance(client, distributed.Client):
        raise InvalidInput(f"this needs a Dask Client, not {type(client).__name__}")
    try:
        client.wait_for_workers(1, timeout=STAFFING)
    except TimeoutError:
        raise InvalidInput(f"no worker joined the scheduler in {STAFFING} seconds") from None
    try:
        yield
    except (distributed.KilledWorker, MemoryError) as error:
        raise TooLarge("every worker that tried one task died: give each more memory") from error
    except (distributed.CancelledError, distributed.comm.CommClosedError) as error:
        raise EnrichcatError("the cluster went away before the work was done") from error


def result(client: Client, future: Future) -> Any:
    """Dask alone would wait for ever on a cluster that has lost all its workers."""
    patience = PATIENCE
    while True:
        try:
            return future.result(timeout=patience)
        except TimeoutError:
            if future.status == "error":  # the task's own
                raise
        if future.status == "finished":  # a timeout cuts a transfer short, so give the next longer
            patience *= 2
        try:
            client.wait_for_workers(1, timeout=STAFFING)
        except TimeoutError:
            raise EnrichcatError(
                f"all the workers went away, and none joined in {STAFFING} seconds"
            ) from None


def results(client: Client, futures: Iterable[Future]) -> Iterator[Any]:
    """Each result in order. The futures are drawn only a little ahead, so that few pile up."""
    ahead = 2 * sum(client.nthreads().values())
    waiting: deque[Future] = deque()
    for future in futures:
        waiting.append(future)
        if len(waiting) > ahead:
            yield result(client, waiting.popleft())
    while waiting:
        yield result(client, waiting.popleft())


# Chunks: portions of a text that are small enough to count in one task.
#
# A unit is what no window may leave: a line, a sentence, a paragraph or a file. A chunk is some
# whole units, or a stretch of a long one. The chunks together have each window of the text once.


CHUNK = 2 * 10**7  # windows times their length
LETTERS = 4  # in a short word, with its space


class Chunk(NamedTuple):
    units: list[str]
    starts: bool = True  # if not, it begins by repeating the context that came before
    ends: bool = True

    def tabulate(self, splitter: Splitter, length: int) -> tuple[Sequence[Word], int, Array]:
        """Its words, its number of windows, and the distinct windows as sorted columns.

        A column has a context read backwards, its continuation, and their count.
        """
        lines = Lines.from_text(self.units, splitter)
        if not (windows := lines.windows(length)):
            return lines.vocabulary.words, 0, np.empty((length + 1, 0), dtype=np.int32)
        admit(windows, length)
        (*contexts, words), counts = Forest.from_padded(lines.padded(length), length).table()
        table = np.stack([*reversed(contexts), words, counts])
        earliest, continuation, start, end = -3, -2, 0, len(lines.vocabulary) - 1
        if not self.starts:
            table, windows = table[:, table[earliest] != start], windows - (length - 1)
        if not self.ends:
            table, windows = table[:, table[continuation] != end], windows - (length - 1)
        return lines.vocabulary.words, windows, table


def chunks(units: Iterable[str], splitter: Splitter, length: int) -> Iterator[Chunk]:
    spaced = splitter.kind in ("words", "whitespace")  # then no word crosses a space
    letters = LETTERS if spaced else 1
    most, padding = CHUNK // length * letters, length * letters  # in characters
    held: list[str] = []
    size = 0
    for unit in units:
        if spaced and len(unit) > most:
            yield from _stretches(unit, most, splitter, length - 1)
            continue
        held.append(unit)
        size += len(unit) + padding
        if size >= most:
            yield Chunk(held)
            held, size = [], 0
    if held:
        yield Chunk(held)


def _stretches(unit: str, most: int, splitter: Splitter, depth: int) -> Iterator[Chunk]:
    """Cut a long unit at spaces, wherever a whole context is in sight just before."""
    start, stop, context = 0, 0, ""
    while (stop := unit.find(" ", stop + most)) >= 0:
        _, _, tail = unit[max(start, stop - 200 * depth) : stop].partition(" ")
        if len(words := splitter(tail)) >= depth:
            yield Chunk([context + unit[start:stop]], starts=not start, ends=False)
            start, context = stop, " ".join(map(str, words[-depth:]))
    yield Chunk([context + unit[start:]], starts=not start)


# Slices: ranges of contexts that are small enough to sort in one task.
#
# Contexts are read backwards. A cut is the beginning of one, and a slice runs from one cut to the
# next. A shard has all the contexts with some first words, so a common word's takes many slices.


Cut: TypeAlias = tuple[int, ...]


def cuts(sample: Array, step: int) -> list[Cut]:
    """A cut at about every ``step`` contexts of a sample, which has one in each column.

    No slice is empty. The cuts of a single word begin the shards.

    >>> cuts(np.array([[1, 2, 2, 2, 2, 2, 3], [5, 1, 2, 3, 4, 5, 1]]), 2)
    [(0,), (2,), (2, 4), (3,)]
    """
    ordered = sample[:, argsort(list(sample))[::step]]
    marks = dict.fromkeys(map(tuple, ordered.T.tolist()))
    at: list[Cut] = [(0,)]
    for before, mark in pairwise(marks):
        at.append(mark if mark[0] == before[0] else mark[:1])  # a new word is cut at its start
    return at


def divide(contexts: Array, at: Sequence[Cut]) -> list[slice]:
    """Which of some sorted contexts, one in each column, fall in each slice."""
    positions = range(contexts.shape[1])
    starts = [bisect_left(positions, cut, key=lambda i: tuple(contexts[:, i])) for cut in at]
    return [slice(*ends) for ends in pairwise([*starts, len(positions)])]


def glue(slices: Sequence[Shard]) -> Shard:
    """One shard from its slices in order. Neighbours may share the phrases along their seam."""
    if len(slices) == 1:
        return slices[0]
    levels, offsets = [], [0] * len(slices)
    for parts in zip(*(each.levels for each in slices), strict=True):
        level, offsets = _glue_level(parts, offsets)
        levels.append(level)
    return Shard(tuple(levels), stacked([each.matrix for each in slices]))


def _glue_level(parts: Sequence[Level], parents: Sequence[int]) -> tuple[Level, list[int]]:
    """The level and each slice's first node in it, given the same for the level before."""
    keys = np.concatenate([p.keys + (n << SHIFT) for p, n in zip(parts, parents, strict=True)])
    weights = arrays.join([part.weights for part in parts])
    seams = np.cumsum([len(part.keys) for part in parts[:-1]])
    shared = keys[seams] == keys[seams - 1]
    repeats = seams[shared]
    for node in repeats[::-1]:
        weights[node - 1] += weights[node]
    bounds = end_to_end([part.bounds for part in parts])
    level = Level(np.delete(keys, repeats), np.delete(weights, repeats), np.delete(bounds, repeats))
    return level, [0, *(seams - np.cumsum(shared)).tolist()]


# Building a saved corpus on a cluster.
#
# 1. The client copies the text into chunks beside the output, from which a lost task starts again.
# 2. Workers count each chunk as one machine would, with word numbers of the chunk's own.
# 3. The client merges the vocabularies, and chooses cuts from a sample of the contexts.
# 4. Workers renumber each chunk and divide it. Dask brings the pieces of a slice together.
# 5. The client glues the slices of one shard at a time, and writes it.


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
    field: str | int | None = None,
) -> Corpus:
    """As ``Corpus.read``, saved at ``output`` and loaded. The workers must see its folder.

    Parameters
    ----------
    client
        A Dask client, such as ``connect`` gives.
    output
        The path of the saved corpus. The other parameters are those of ``Corpus.read``.
    """
    files = boundaries.Files(paths, encoding, field, Splitter(tokenize), boundary)
    splitter, length = files.splitter, sequences.checked_length(length)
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
        outline = Corpus(vocabulary, forest, length, splitter, files.boundary())
        write(outline, _shards(slices, at, total), output)
    return Corpus.load(output, tokenize=splitter.tokenize)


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


# Theorem 5.1 with the shards audited on workers, by the code that one machine runs.


def check(client: Client, corpus: Corpus, normalized: bool = False) -> Report:
    """``check(DensityFunctor(TextCategory(corpus), normalized))``, a task a shard.

    Workers read a loaded corpus from its file. Any other is sent to them a shard at a time.

    Parameters
    ----------
    client
        A Dask client, such as ``connect`` gives.
    corpus
        The corpus, which is checked under "suffix" with the last site open.
    normalized
        Whether to check Inequality 11 in place of Theorem 5.1.
    """
    if not isinstance(corpus, Corpus):
        raise InvalidInput(f"a cluster checks a Corpus, not {type(corpus).__name__}")
    token = RUNNER.set(partial(_on_workers, client))
    try:
        with working(client):
            return theory.check(DensityFunctor(TextCategory(corpus), normalized))
    finally:
        RUNNER.reset(token)


def _on_workers(client: Client, jobs: Sequence[Job], shards: Sequence[Shard]) -> list[Any]:
    futures = (
        client.submit(
            _run,
            job,
            shards.address(i) if isinstance(shards, SavedShards) else shards[i],
            scalars.ambient(),
            pure=False,
        )
        for i, job in enumerate(jobs)
    )
    found, scopes = zip(*track(results(client, futures), "Checking", len(jobs)), strict=True)
    scalars.note(*scopes)  # floats on a worker weaken the verdict here
    return list(found)


def _run(job: Job, shard: Shard | Callable[[], Shard], domain: Domain) -> tuple[Any, Scope]:
    with scalars.only(domain) as seen:
        return job(shard if isinstance(shard, Shard) else shard()), seen
