"""One file of checksummed parts, written whole or not at all, and mapped when read.

It holds a header, the parts, and a directory in JSON. The header locates the directory and has
its checksum, and the directory does the same for the parts.
"""

import json
import mmap
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from struct import Struct
from typing import IO, Any, TypeAlias
from zlib import crc32

from ...drafts import replacing
from ...errors import DamagedCorpus, InvalidInput
from ..reading.binary import MAGIC
from ..reading.sources import Source, is_saved, real_path

VERSION = 2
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

    def finish(self, directory: object) -> None:
        span = self.json(directory)
        self._stream.seek(0)
        self._stream.write(HEADER.pack(MAGIC, VERSION, *span))


@contextmanager
def writing(path: Source) -> Iterator[Writer]:
    """Maps of the old file stay valid. Something else may come to the path meanwhile."""
    target = destination(path)
    with failing(f"save {path}"), replacing(target, lambda: destination(target)) as stream:
        yield Writer(stream)


class Reader:
    def __init__(self, path: Source) -> None:
        self.path, self._name = real_path(path), path
        with failing(f"read {path}"):
            if not self.path.is_file():
                self.path.stat()
                raise InvalidInput(f"{path} is not a saved corpus")
            with open(path, "rb") as stream:
                self.header = stream.read(HEADER.size)
                if not self.header.startswith(MAGIC):
                    raise InvalidInput(f"{path} is not a saved corpus")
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
