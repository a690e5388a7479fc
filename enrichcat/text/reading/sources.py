"""Files, folders and standard input as blocks of whole lines."""

import gzip
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from io import StringIO, TextIOWrapper
from itertools import chain, groupby
from os import PathLike, fspath
from os.path import realpath
from pathlib import Path
from typing import IO, TypeAlias, TypeVar

from ...errors import InvalidInput
from ...markers import Phrase
from .splitting import nfc

T = TypeVar("T")
Source: TypeAlias = str | PathLike[str]
Blocks: TypeAlias = Iterable[str]  # each is some lines, with a line end between two

BOUNDARIES = ("line", "paragraph", "file")
BATCH = 2**19  # characters
MAGIC = b"\x89enrichcat\0\n"  # begins a saved corpus, and is not text in any usual encoding


def files(sources: Sequence[Source]) -> Iterator[str]:
    """Each source, a folder giving its files that are neither hidden nor empty, in order."""
    if not sources:
        raise InvalidInput("name at least one file to read")
    for source in sources:
        if not isinstance(source, str | PathLike):
            raise InvalidInput(f"{source!r:.40} is not a path: give each file as its own argument")
        if source in ("-", "") or not Path(source).is_dir():
            yield fspath(source)
            continue
        try:
            inside = list(_inside(Path(source)))
        except OSError as error:
            raise InvalidInput(f"cannot read {error.filename}: {error.strerror}") from error
        if not inside:
            raise InvalidInput(f"the folder {source} holds no text")
        yield from inside


def _inside(folder: Path) -> Iterator[str]:
    """Unlike ``rglob``, it does not pass over a locked folder or a broken link in silence."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if path.is_dir() and not path.is_symlink():
            yield from _inside(path)
        elif path.stat().st_size and path.is_file():
            yield str(path)


def named(sources: Sequence[Source]) -> str:
    """The first few, for a message."""
    return ", ".join("standard input" if source == "-" else str(source) for source in sources[:3])


def is_saved(path: Source) -> bool:
    """Does a file begin as a saved corpus does? It may still be damaged. Pipes are not read."""
    try:
        if path == "-" or not real_path(path).is_file():
            return False
        with open(path, "rb") as stream:
            return stream.read(len(MAGIC)) == MAGIC
    except OSError:
        return False


def real_path(path: Source) -> Path:
    if not isinstance(path, str | PathLike) or "\0" in str(path):
        raise InvalidInput(f"{path!r:.40} is not a path")
    return Path(realpath(path))


def file_blocks(path: str, encoding: str) -> Iterator[str]:
    """The text of a file, of a ``.gz`` file, or of standard input for ``-``."""
    name = named([path])
    advice = "name its encoding with --encoding (encoding= in Python)"
    try:
        with _open(path, encoding) as stream:
            empty = True
            for block in _blocks(stream):
                if "\0" in block:
                    raise _not_text(path, f"{name} holds NUL bytes: if it is text, {advice}")
                empty = False
                yield block
    except UnicodeError:
        raise _not_text(path, f"{name} is not in {encoding}: {advice}") from None
    except LookupError:
        raise InvalidInput(f"there is no text encoding called {encoding}") from None
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InvalidInput(f"cannot read {name}: {cause}") from error
    if empty:
        raise InvalidInput(f"{name} is empty")


def _not_text(path: str, message: str) -> InvalidInput:
    if is_saved(path):
        message = f"{path} is a saved corpus: name it as a source itself (Corpus.load in Python)"
    return InvalidInput(message)


def _open(path: str, encoding: str) -> IO[str]:
    if path == "-":
        return _Borrowed(sys.stdin.buffer, encoding)
    if path.lower().endswith(".gz"):
        return gzip.open(path, "rt", encoding=encoding)
    return open(path, encoding=encoding)


class _Borrowed(TextIOWrapper):
    def close(self) -> None:
        """The stream is not ours to close."""


def text_blocks(texts: Iterable[str]) -> Iterator[str]:
    """Strings with any kind of line end. Each ends a line, whether or not it has a line end."""
    whole = "".join(text if text.endswith("\n") else f"{text}\n" for text in texts)
    return _blocks(StringIO(whole, newline=None))


def _blocks(stream: IO[str]) -> Iterator[str]:
    while block := stream.read(BATCH):
        yield (block + stream.readline()).removesuffix("\n")


def lines(blocks: Blocks) -> Iterator[str]:
    return chain.from_iterable(block.split("\n") for block in blocks)


def checked_boundary(boundary: str) -> str:
    if boundary not in BOUNDARIES:
        raise InvalidInput(f"boundary is one of {', '.join(BOUNDARIES)}, not {boundary!r}")
    return boundary


def file_units(paths: Sequence[Source], encoding: str, boundary: str) -> Blocks:
    documents = [file_blocks(path, encoding) for path in files(paths)]
    return chain.from_iterable(units(blocks, boundary) for blocks in documents)


def units(blocks: Blocks, boundary: str) -> Blocks:
    """One document, with a line for each unit that no window may leave."""
    if boundary == "line":
        return blocks
    groups = _groups(lines(blocks), boundary, lambda line: bool(nfc(line).strip()))
    return map(" ".join, groups)


def joined(lines: Iterable[Phrase], boundary: str) -> Iterable[Phrase]:
    """As ``units``, for lines that are already split into words."""
    if boundary == "line":
        return lines
    return (tuple(chain.from_iterable(group)) for group in _groups(lines, boundary, bool))


def _groups(
    lines: Iterable[T], boundary: str, filled: Callable[[T], bool]
) -> Iterable[Iterable[T]]:
    if boundary == "file":
        return [lines]
    return (run for kept, run in groupby(lines, key=filled) if kept)


def batched(blocks: Blocks) -> Iterator[str]:
    """The same lines, with small blocks run together."""
    batch: list[str] = []
    size = 0
    for block in blocks:
        batch.append(block)
        if (size := size + len(block) + 1) >= BATCH:
            yield "\n".join(batch)
            batch, size = [], 0
    if batch:
        yield "\n".join(batch)
