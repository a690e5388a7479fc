"""A corpus as the parts of a file. Each level of each shard is verified when it is first used."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from operator import call
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple, NoReturn, TypeVar

import numpy as np
from attrs import frozen

from ...errors import InvalidInput
from ...scalars import Domain
from ...scalars.arrays import Array
from ...scalars.precision import DOUBLE, precision_of
from ..index.forest import Forest
from ..index.shards import Level, Shard, Weights
from ..reading.sources import Source
from ..reading.splitting import FIRST_WORDS, Splitter, Tokenizer
from ..reading.vocabulary import Vocabulary
from . import values
from .container import VERSION, Reader, Writer, writing

T = TypeVar("T")

MACHINE_TYPES = {
    name: np.dtype(name).newbyteorder("<") for name in ("int32", "int64", "float32", "float64")
}


class Extra(NamedTuple):
    """Something that is kept beside a corpus: named arrays, and facts that JSON can hold."""

    about: Mapping[str, Any]
    arrays: Mapping[str, Array]


class Parts(NamedTuple):
    """What a corpus is made of, in the order that it takes them."""

    vocabulary: Vocabulary
    forest: Forest
    length: int
    splitter: Splitter
    boundary: str | None
    domain: Domain
    extras: Mapping[str, Extra] = MappingProxyType({})


def write(parts: Parts, shards: Iterable[Shard], path: Source) -> None:
    """Write one file. The shards are given apart from their forest, and may come one at a time."""
    vocabulary, forest, length, splitter, boundary, domain, extras = parts
    with writing(path) as file:

        def put(shard: Shard) -> object:
            levels = [
                [_put(file, array) for array in (level.keys, level.weights, level.bounds)]
                for level in shard.levels
            ]
            return {"levels": levels, "matrix": [_put(file, array) for array in shard.matrix]}

        function = callable(splitter.tokenize)
        file.finish(
            {
                "version": VERSION,
                "length": length,
                "tokenize": {"function": str(splitter)} if function else splitter.tokenize,
                "boundary": boundary,
                "total": values.encode(forest.total),
                "domain": list(map(values.encode, domain.conditions)),
                "words": file.json(vocabulary.words[1:-1]),
                "continuations": _put(file, forest.continuations[:, 0]),
                "firsts": list(map(int, forest.firsts)),
                "shards": list(map(put, shards)),
                "extras": {name: _put_extra(file, extra) for name, extra in extras.items()},
            }
        )


def read(path: Source, tokenize: Tokenizer | None) -> Parts:
    """Map a saved corpus. ``tokenize`` hands back the function that split it, if one did."""
    file = Reader(path)
    with file.parsing():
        about = file.directory
        if about.get("version", 1) != file.version:  # no checksum covers the header's
            raise file.damaged("its directory is not in the format that its header names")
        length, boundary, firsts = about["length"], about["boundary"], about["firsts"]
        if {len(shard["levels"]) for shard in about["shards"]} != {length - 1}:
            raise file.damaged("its shards do not have its length")
        continuations = _get(file, about["continuations"])[:, None]
        sizes = [[_count(keys) for keys, *_ in shard["levels"]] for shard in about["shards"]]
        total = values.decode(about["total"])
        forest = Forest(SavedShards(file), firsts, continuations, total, sizes)
        vocabulary = Vocabulary(file.json(about["words"]))
        domain = Domain.where_positive(map(values.decode, about["domain"]))
        extras = {name: _extra(file, entry) for name, entry in about.get("extras", {}).items()}
        how = about["tokenize"]
        if (file.version, how) == (1, "words"):
            how = FIRST_WORDS
        splitter = Splitter(how if isinstance(how, str) else _Absent(how["function"], file.header))
    if isinstance(how, str) and tokenize not in (None, how, splitter.kind):
        raise InvalidInput(f"{path} was split with tokenize={how!r}, which cannot be changed")
    if tokenize is not None and not isinstance(how, str):
        splitter = Splitter(tokenize)
    return Parts(vocabulary, forest, length, splitter, boundary, domain, extras)


@frozen
class _Absent:
    """Stands for a tokenizer that stayed behind, so that no string is split another way."""

    name: str
    header: bytes  # of its file, since two functions may share a name

    @property
    def __name__(self) -> str:
        return self.name

    def __call__(self, text: str) -> NoReturn:
        raise InvalidInput(
            f"this corpus was split by the function {self.name}, which a file cannot hold: "
            "pass it to Corpus.load as tokenize=, or give phrases as tuples of words"
        )


def _put(file: Writer, array: Array) -> object:
    """Short floats are spelled out, so that each weight keeps its format's tolerance."""
    return _put_array(file, array) if precision_of(array) is DOUBLE else _put_values(file, array)


def _put_array(file: Writer, array: Array) -> object:
    if (kind := array.dtype.name) in MACHINE_TYPES:
        return [kind, *file.part(np.ascontiguousarray(array, MACHINE_TYPES[kind]).data)]
    return _put_values(file, array)


def _put_values(file: Writer, array: Array) -> object:
    return ["json", *file.json(list(map(values.encode, array.tolist())))]


def _get(file: Reader, entry: Any) -> Array:
    kind, offset, size, checksum = entry
    if kind == "json":
        return np.fromiter(map(values.decode, file.json((offset, size, checksum))), dtype=object)
    return np.frombuffer(file.part((offset, size, checksum)), MACHINE_TYPES[kind])


def _put_extra(file: Writer, extra: Extra) -> object:
    arrays = {name: [a.shape, _put_array(file, a.ravel())] for name, a in extra.arrays.items()}
    return {"about": dict(extra.about), "arrays": arrays}


def _extra(file: Reader, entry: Any) -> Extra:
    def array(shape: Sequence[int], content: Any) -> Array:
        with file.parsing():
            return _get(file, content).reshape(shape)

    makers = {name: partial(array, *each) for name, each in entry["arrays"].items()}
    return Extra(entry["about"], _LazyArrays(makers))


def _count(entry: Any) -> int:
    """The length of an array of machine numbers, without a look at it."""
    kind, _, size, _ = entry
    return int(size // MACHINE_TYPES[kind].itemsize)


def _arrays(file: Reader, kind: Callable[..., T], entries: Any) -> T:
    with file.parsing():
        return kind(*(_get(file, entry) for entry in entries))


def _shard(file: Reader, i: int) -> Shard:
    with file.parsing():
        entry = file.directory["shards"][i]
        levels = _Lazy(partial(_arrays, file, Level, level) for level in entry["levels"])
        return Shard(levels, _arrays(file, Weights, entry["matrix"]))


class _Lazy(Sequence[T]):
    """Items that are each made on first use. A copy or a pickle is a plain tuple."""

    def __init__(self, makers: Iterable[Callable[[], T]]) -> None:
        self._makers = list(map(cache, makers))

    def __len__(self) -> int:
        return len(self._makers)

    def __getitem__(self, i: Any) -> Any:
        return tuple(map(call, self._makers[i])) if isinstance(i, slice) else self._makers[i]()

    def __iter__(self) -> Iterator[T]:
        return map(call, self._makers)

    def __reduce__(self) -> tuple[object, ...]:
        return tuple, (tuple(self),)


class _LazyArrays(Mapping[str, Array]):
    """As ``_Lazy``, by name. A copy or a pickle is a plain dictionary."""

    def __init__(self, makers: Mapping[str, Callable[[], Array]]) -> None:
        self._makers = {name: cache(maker) for name, maker in makers.items()}

    def __len__(self) -> int:
        return len(self._makers)

    def __getitem__(self, name: str) -> Array:
        return self._makers[name]()

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __reduce__(self) -> tuple[object, ...]:
        return dict, (dict(self),)


class SavedShards(_Lazy[Shard]):
    def __init__(self, file: Reader) -> None:
        super().__init__(partial(_shard, file, i) for i in range(len(file.directory["shards"])))
        self._file = file

    def address(self, i: int) -> Callable[[], Shard]:
        """A small function with which another process reads a shard from the same file."""
        return partial(_reopened, self._file.path, self._file.header, i)


def _reopened(path: Path, header: bytes, i: int) -> Shard:
    if (file := Reader(path)).header != header:
        raise InvalidInput(f"{path} is no longer the corpus that was loaded: load it again")
    return _shard(file, i)
