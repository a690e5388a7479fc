"""Files, folders and standard input as blocks of whole lines."""

import re
import sys
from codecs import BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_BE
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from io import BufferedReader, RawIOBase, StringIO
from itertools import chain
from os import PathLike, fspath
from os.path import realpath
from pathlib import Path
from typing import IO, BinaryIO, TypeAlias, TypeVar, cast

from ...errors import InvalidInput

T = TypeVar("T")
Source: TypeAlias = str | PathLike[str]
Blocks: TypeAlias = Iterable[str]  # each is some lines, with a line end between two

BATCH = 2**19  # characters
CAUSES = 10  # files whose faults a message gives in full
LINE_ENDS = ("\r", "\x85", "\u2028", "\u2029")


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
        elif not path.exists() or (path.is_file() and path.stat().st_size):
            yield str(path)


def each(paths: Iterable[str], read: Callable[[str], Iterable[T]]) -> Iterator[T]:
    """All that is read from the files. One error, at the end, names every file at fault."""
    faults: dict[str, str] = {}
    for path in paths:
        try:
            yield from (item for item in read(path) if not faults)
        except InvalidInput as error:
            faults.setdefault(path, str(error))
    if faults:
        count = f"{len(faults):,} files are refused: " if len(faults) > 1 else ""
        causes = list(dict.fromkeys(faults.values()))[:CAUSES]
        raise InvalidInput(count + "; ".join([*causes, *list(faults)[CAUSES:]]))


def named(sources: Sequence[Source]) -> str:
    """The first few, for a message."""
    return ", ".join("standard input" if source == "-" else str(source) for source in sources[:3])


def is_saved(path: Source) -> bool:
    """Does a file begin as a saved corpus does? It may still be damaged. Pipes are not read."""
    with suppress(OSError):
        if path != "-" and real_path(path).is_file():
            with open(path, "rb") as stream:
                return stream.read(len(MAGIC)) == MAGIC
    return False


def real_path(path: Source) -> Path:
    if not isinstance(path, str | PathLike) or "\0" in str(path):
        raise InvalidInput(f"{path!r:.40} is not a path")
    return Path(realpath(path))


def file_blocks(path: str, encoding: str) -> Iterator[str]:
    """The text of a file, compressed or not, or of standard input for ``-``."""
    return map(with_plain_line_ends, decoded(path, encoding))


def decoded(path: str, encoding: str) -> Iterator[str]:
    """As ``file_blocks``, but only CR and LF end a line, as in a file of records."""
    from xopen import xopen

    name, head = named([path]), b""
    advice = "name its encoding with --encoding (encoding= in Python)"
    undecodable, nuls = f"not in {encoding}: {advice}", f"not text, as it has NULs: {advice}"
    try:
        with _opened(path) as raw, xopen(raw, "rt", threads=0, encoding=encoding) as stream:
            if not (head := cast(BufferedReader, stream.buffer).peek(HEAD)[:HEAD]):
                raise InvalidInput(f"{name} is empty")
            for block in _blocks(stream):
                if "\0" in block or head.startswith(DOCUMENTS):
                    raise InvalidInput(f"{name} is {complaint(head) or nuls}")
                yield block
    except (InvalidInput, MemoryError):
        raise
    except UnicodeError:
        raise InvalidInput(f"{name} is {complaint(head) or undecodable}") from None
    except LookupError:
        raise InvalidInput(f"there is no text encoding called {encoding}") from None
    except Exception as error:  # each decompressor has errors of its own
        cause = getattr(error, "strerror", None) or error
        raise InvalidInput(f"cannot read {name}: {cause}") from error


def _opened(path: str) -> BinaryIO:
    if path != "-":
        return open(path, "rb", buffering=HEAD)
    if sys.stdin is None or sys.stdin.closed:
        raise InvalidInput("standard input is closed")
    return _Borrowed(cast(RawIOBase, sys.stdin.buffer), HEAD)


class _Borrowed(BufferedReader):
    """Above another buffer, it fills each read, however slowly a pipe is fed."""

    def close(self) -> None:
        """The stream is not ours to close."""


def with_plain_line_ends(text: str) -> str:
    if "\r" in text:
        text = text.replace("\r\n", "\n")
    for end in LINE_ENDS:
        text = text.replace(end, "\n")
    return text


def text_blocks(texts: Iterable[str]) -> Iterator[str]:
    """Strings with any kind of line end. Each ends a line, whether or not it has a line end."""
    ends = ("\n", *LINE_ENDS)
    whole = "".join(text if text.endswith(ends) else f"{text}\n" for text in texts)
    return _blocks(StringIO(with_plain_line_ends(whole)))


def _blocks(stream: IO[str]) -> Iterator[str]:
    while block := stream.read(BATCH):
        yield (block + stream.readline()).removesuffix("\n")


def lines(blocks: Blocks) -> Iterator[str]:
    return chain.from_iterable(block.split("\n") for block in blocks)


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


# What to say of a file that is not text.


MAGIC = b"\x89enrichcat\0\n"  # begins a saved corpus, and is not text in any usual encoding
HEAD = 8192  # bytes that tell a file's kind
DOCUMENTS = (b"%PDF-", b"{\\rtf", b"%!PS")  # these may well decode as text
ARCHIVES = ("zip", "tar", "rar", "7z", "gz", "bz2", "xz", "zst", "lz", "lz4", "Z")


def complaint(head: bytes) -> str | None:
    """What a file that begins so is, unless it may be text in another encoding."""
    from filetype import guess_extension

    if head.startswith(MAGIC):
        return "a saved corpus: name it as a source itself (Corpus.load in Python)"
    if head.startswith((b"PAR1", b"ARROW1")):
        return "a Parquet or Arrow table: open it as a DataFrame, for Corpus.from_text"
    if head.startswith((BOM_UTF16_LE, BOM_UTF16_BE, BOM_UTF32_BE)):
        return None
    if (kind := guess_extension(head)) in ARCHIVES:
        return f"a {kind} archive: unpack it, and name its files or their folder"
    is_binary = re.search(rb"[\1-\6]|\0\0", head) is not None
    if kind and (is_binary or head.startswith(DOCUMENTS)):
        return f"a binary file ({kind.upper()}), not text: export its text first"
    return "a binary file, not text" if is_binary else None
