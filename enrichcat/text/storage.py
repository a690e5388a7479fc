"""Saved corpora and networks: one versioned file, free of pickle, checksummed and memory-mapped.

It holds a header, the parts, and a directory in JSON. The header locates the directory and has
its checksum, and the directory does the same for the parts. docs/saved-corpora.md has the format.
"""

import json
import mmap
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import cache, partial
from operator import call
from pathlib import Path
from struct import Struct
from typing import IO, Any, NoReturn, TypeAlias, TypeVar
from zlib import crc32

import numpy as np
from attrs import frozen

from ..drafts import replacing
from ..errors import DamagedCorpus, InvalidInput
from ..scalars import Domain, Scalar, to_sympy
from ..scalars.arrays import Array
from ..scalars.precision import DOUBLE, Precision
from .index.forest import Forest, Level, Shard, Weights
from .index.views import Extra, IndexedState
from .reading.sources import MAGIC, Source, is_saved, real_path
from .reading.splitting import FIRST_WORDS, Splitter, Tokenizer
from .reading.vocabulary import Vocabulary

VERSION = 3  # the newest format, which brought networks
CORPUS_VERSION = 2  # a corpus needs nothing newer, so that earlier releases can open it
HEADER = Struct("<12sIQQI")  # magic, version, and the directory's span
ALIGNMENT = 64

Span: TypeAlias = tuple[int, int, int]  # offset, size, CRC-32


@contextmanager
def failing(action: str) -> Iterator[None]:
    """Put what the operating system refuses in one line."""
    try:
        yield
    except OSError as error:
        raise InvalidInput(f"cannot {action}: {error.strerror or error}") from error


def destination(path: Source) -> Path:
    """The file that a save would make or replace, with links followed."""
    target = real_path(path)
    if target.is_dir() or not os.path.basename(path):
        raise InvalidInput(f"{os.fspath(path)!r} is a folder, not a saved corpus: name a file")
    if os.path.lexists(target) and not is_saved(target):
        raise InvalidInput(f"{path} exists and is not a saved corpus: remove it, or save elsewhere")
    return target


class Writer:
    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        stream.write(bytes(HEADER.size))

    def part(self, content: bytes | memoryview) -> Span:
        self._stream.write(bytes(-self._stream.tell() % ALIGNMENT))
        return self._stream.tell(), self._stream.write(content), crc32(content)

    def json(self, value: object) -> Span:
        text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
        return self.part(text.encode("utf-8", "surrogatepass"))

    def finish(self, directory: object, version: int) -> None:
        span = self.json(directory)
        self._stream.seek(0)
        self._stream.write(HEADER.pack(MAGIC, version, *span))


@contextmanager
def writing(path: Source) -> Iterator[Writer]:
    """Maps of the old file stay valid. Something else may come to the path meanwhile."""
    target = destination(path)
    with failing(f"save {path}"), replacing(target, lambda: destination(target)) as stream:
        yield Writer(stream)


class Reader:
    def __init__(self, path: Source, kind: str = "corpus") -> None:
        self.path, self._name = real_path(path), path
        with failing(f"read {path}"):
            if not self.path.is_file():
                self.path.stat()
                raise InvalidInput(f"{path} is not a saved {kind}")
            with open(path, "rb") as stream:
                self.header = stream.read(HEADER.size)
                if not self.header.startswith(MAGIC):
                    raise InvalidInput(f"{path} is not a saved {kind}")
                self._map = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
        if len(self.header) < HEADER.size:
            raise self.damaged("it is cut short")
        _, version, offset, size, checksum = HEADER.unpack(self.header)
        if version > VERSION:
            raise DamagedCorpus(
                f"{path} has format version {version}, newer than {VERSION}: upgrade enrichcat"
            )
        if version < 1 or offset + size < len(self._map):
            raise self.damaged("its header does not describe it")
        self.version: int = version
        with self.parsing():
            self.directory = self.json((offset, size, checksum))
            if self.directory.get("version", 1) != version:  # no checksum covers the header's
                raise self.damaged("its directory is not in the format that its header names")
            found = self.directory.get("kind", "corpus")
        if found != kind:
            raise InvalidInput(f"{path} is a saved {found!s:.20}, not a {kind}")

    def part(self, span: Span) -> memoryview:
        offset, size, checksum = span
        if offset + size > self._map.size():  # as it is now: reading past the end would crash
            raise self.damaged("it is cut short")
        content = memoryview(self._map)[offset : offset + size]
        if crc32(content) != checksum:
            raise self.damaged(f"the {size:,} bytes at {offset:,} fail their checksum")
        return content

    def json(self, span: Span) -> Any:
        return json.loads(str(self.part(span), "utf-8", "surrogatepass"))

    def splitter(self, tokenize: Tokenizer | None) -> Splitter:
        """How the text was split. ``tokenize`` hands back the function that did it, if one did."""
        with self.parsing():
            how = self.directory["tokenize"]
            if (self.version, how) == (1, "words"):
                how = FIRST_WORDS
            saved = Splitter(how if isinstance(how, str) else _Absent(how["function"], self.header))
        if not isinstance(how, str):
            return saved if tokenize is None else Splitter(tokenize)
        if tokenize not in (None, how, saved.kind):
            raise InvalidInput(
                f"{self._name} was split with tokenize={how!r}, which cannot be changed"
            )
        return saved

    def damaged(self, how: str) -> DamagedCorpus:
        return DamagedCorpus(f"{self._name} is damaged: {how}")

    @contextmanager
    def parsing(self) -> Iterator[None]:
        """Content that passes its checksum may still not follow the format."""
        try:
            yield
        except DamagedCorpus:
            raise
        except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError) as error:
            raise self.damaged("its content does not follow the format") from error


# Numbers and expressions as JSON trees: ``[tag, argument, ...]``.
#
# Reading builds only the nodes named here. It parses no formula and evaluates none.
# Integers are in hexadecimal, which has no limit of length.


CONSTANTS = ("Pi", "Exp1", "ImaginaryUnit", "GoldenRatio", "EulerGamma", "Catalan")
OPERATIONS = ("Add", "Mul", "Pow")


def encode(x: Scalar) -> Any:
    """
    >>> encode(Fraction(1, 255))
    ['fraction', '0x1', '0xff']
    """
    match x:
        case int():
            return ["int", hex(x)]
        case Fraction():
            return ["fraction", hex(x.numerator), hex(x.denominator)]
        case float():
            return ["float", x.hex()]
    tree = _tree(to_sympy(x))
    if decode(tree) != x:
        raise _refusal(x)
    return tree


def decode(tree: Any) -> Scalar:
    match tree:
        case ["int", n]:
            return int(n, 16)
        case ["fraction", p, q]:
            return Fraction(int(p, 16), int(q, 16))
        case ["float", digits, *_]:  # version 0.2 named a short format after the digits
            return float.fromhex(digits)
    return _expression(tree)


def _tree(x: Any) -> Any:
    import sympy

    kind, name = type(x), type(x).__name__
    if x.is_Rational:
        return ["Rational", hex(x.p), hex(x.q)]
    if x.is_Float:
        return ["Float", _tree(sympy.Rational(x)), x._prec]
    if kind is sympy.Symbol:
        return ["Symbol", x.name, x.assumptions0]
    if kind is sympy.Dummy:
        return ["Dummy", x.name, x.assumptions0, hex(x.dummy_index)]
    if isinstance(x, sympy.CRootOf):
        return ["CRootOf", [_tree(c) for c in x.poly.all_coeffs()], x.index]
    if name in CONSTANTS:
        return [name]
    if kind is _operation(name):
        return [name, *map(_tree, x.args)]
    raise _refusal(x)


def _expression(tree: Any) -> Any:
    import sympy

    match tree:
        case ["Rational", p, q]:
            return sympy.Rational(int(p, 16), int(q, 16))
        case ["Float", value, int(bits)]:
            return sympy.Float(_expression(value), precision=bits)
        case ["Symbol", str(name), facts]:
            return sympy.Symbol(name, **facts)
        case ["Dummy", str(name), facts, number]:
            return sympy.Dummy(name, int(number, 16), **facts)
        case ["CRootOf", coefficients, int(index)]:
            polynomial = sympy.Poly(list(map(_expression, coefficients)), sympy.Symbol("x"))
            return sympy.CRootOf(polynomial, index, radicals=False)
        case [name] if name in CONSTANTS:
            return getattr(sympy.S, name)
        case [name, *arguments] if operation := _operation(name):
            return operation(*map(_expression, arguments), evaluate=False)
    raise ValueError(f"{tree!r:.40} is not an expression")


def _operation(name: str) -> Any:
    """The class of sums, of products, of powers, or of one of sympy's mathematical functions."""
    import sympy

    if name in OPERATIONS:
        return getattr(sympy, name)
    function = getattr(sympy.functions, name, None)
    return function if isinstance(function, sympy.FunctionClass) else None


def _refusal(x: Any) -> InvalidInput:
    return InvalidInput(
        f"cannot save a weight with {x!s:.60} in it: "
        "a file holds numbers, symbols, roots and sympy's own functions of them"
    )


# A corpus as the parts of a file. Each level of each shard is verified when it is first used.


T = TypeVar("T")
S = TypeVar("S", bound=IndexedState)

MACHINE_TYPES = {
    name: np.dtype(name).newbyteorder("<") for name in ("int32", "int64", "float32", "float64")
}


def write(corpus: IndexedState, shards: Iterable[Shard], path: Source) -> None:
    """Write one file. The shards are given apart from their forest, and may come one at a time."""
    forest, extras = corpus._forest, dict(corpus._extras)
    if corpus._precision_ is not DOUBLE:
        extras["precision"] = Extra({"format": corpus._precision_.name}, {})
    with writing(path) as file:

        def put(shard: Shard) -> object:
            levels = [
                [put_array(file, array) for array in (level.keys, level.weights, level.bounds)]
                for level in shard.levels
            ]
            return {"levels": levels, "matrix": [put_array(file, array) for array in shard.matrix]}

        file.finish(
            {
                "version": CORPUS_VERSION,
                "length": corpus.length,
                "tokenize": tokenizer(corpus.splitter),
                "boundary": corpus.boundary,
                "total": encode(forest.total),
                "domain": list(map(encode, corpus.domain.conditions)),
                "words": file.json(corpus.vocabulary.words[1:-1]),
                "continuations": put_array(file, forest.continuations[:, 0]),
                "firsts": list(map(int, forest.firsts)),
                "shards": list(map(put, shards)),
                "extras": {name: _put_extra(file, extra) for name, extra in extras.items()},
            },
            CORPUS_VERSION,
        )


def tokenizer(splitter: Splitter) -> object:
    """The directory's entry for a splitter. Of a function, only the name is kept."""
    return {"function": str(splitter)} if callable(splitter.tokenize) else splitter.tokenize


def read(kind: type[S], path: Source, tokenize: Tokenizer | None) -> S:
    """Map a saved corpus."""
    file = Reader(path)
    with file.parsing():
        about = file.directory
        length, boundary, firsts = about["length"], about["boundary"], about["firsts"]
        if {len(shard["levels"]) for shard in about["shards"]} != {length - 1}:
            raise file.damaged("its shards do not have its length")
        continuations = get_array(file, about["continuations"])[:, None]
        sizes = [[_count(keys) for keys, *_ in shard["levels"]] for shard in about["shards"]]
        total = decode(about["total"])
        forest = Forest(SavedShards(file), firsts, continuations, total, sizes)
        vocabulary = Vocabulary(file.json(about["words"]))
        domain = Domain.where_positive(map(decode, about["domain"]))
        extras = {name: _extra(file, entry) for name, entry in about.get("extras", {}).items()}
        precision = _precision(about["total"], extras.pop("precision", None))
    splitter = file.splitter(tokenize)
    return kind(vocabulary, forest, length, splitter, boundary, domain, precision, extras)


def _precision(total: Any, extra: Extra | None) -> Precision:
    """The format in which the weights came. Version 0.2 named it beside every float instead."""
    if extra is not None:
        return Precision[extra.about["format"]]
    return Precision[total[2]] if total[0] == "float" and total[2:] else DOUBLE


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
            f"the text was split by the function {self.name}, which a file cannot hold: "
            "pass it to load() as tokenize=, or give phrases as tuples of words"
        )


def put_array(file: Writer, array: Array) -> object:
    if (kind := array.dtype.name) in MACHINE_TYPES:
        return [kind, *file.part(np.ascontiguousarray(array, MACHINE_TYPES[kind]).data)]
    return ["json", *file.json(list(map(encode, array.tolist())))]


def get_array(file: Reader, entry: Any) -> Array:
    kind, offset, size, checksum = entry
    if kind == "json":
        values = np.fromiter(map(decode, file.json((offset, size, checksum))), dtype=object)
        return values.astype(float) if set(map(type, values)) == {float} else values
    return np.frombuffer(file.part((offset, size, checksum)), MACHINE_TYPES[kind])


def _put_extra(file: Writer, extra: Extra) -> object:
    arrays = {name: [a.shape, put_array(file, a.ravel())] for name, a in extra.arrays.items()}
    return {"about": dict(extra.about), "arrays": arrays}


def _extra(file: Reader, entry: Any) -> Extra:
    def array(shape: Sequence[int], content: Any) -> Array:
        with file.parsing():
            return get_array(file, content).reshape(shape)

    makers = {name: partial(array, *each) for name, each in entry["arrays"].items()}
    return Extra(entry["about"], _LazyArrays(makers))


def _count(entry: Any) -> int:
    """The length of an array of machine numbers, without a look at it."""
    kind, _, size, _ = entry
    return int(size // MACHINE_TYPES[kind].itemsize)


def _arrays(file: Reader, kind: Callable[..., T], entries: Any) -> T:
    with file.parsing():
        return kind(*(get_array(file, entry) for entry in entries))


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
