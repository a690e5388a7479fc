"""Running text, from files or from Python values, cut into units."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from numbers import Integral
from typing import NamedTuple

import numpy as np

from ...markers import Phrase
from . import boundaries, formats, records, sequences, sources
from .lines import Lines
from .sources import Blocks, Source
from .splitting import Splitter


class Running(NamedTuple):
    lines: Lines
    splitter: Splitter
    boundary: str


class Files:
    """Blocks with a line for each unit of some files. Each file may have its own boundary."""

    def __init__(
        self,
        paths: Sequence[Source],
        encoding: str,
        field: str | None,
        splitter: Splitter,
        boundary: str | None,
    ) -> None:
        self._asked, self._paths = boundaries.checked(boundary), list(sources.files(paths))
        self._encoding, self._field, self._splitter = encoding, field, splitter
        self._taken: set[str] = set()
        formats.check_field(self._paths, field)

    def __iter__(self) -> Iterator[str]:
        for path in self._paths:
            name = sources.named([path])
            if formats.has_records(path):
                texts = (text for _, text in formats.texts(path, self._encoding, self._field))
                units, boundary = _of_records(texts, self._splitter, self._asked, name)
            else:
                blocks = sources.file_blocks(path, self._encoding)
                units, boundary = _of_prose(blocks, self._splitter, self._asked, name)
            self._taken.add(boundary)
            yield from units

    def boundary(self) -> str:
        """The one that was taken, once the files have been read."""
        return min(self._taken) if len(self._taken) == 1 else "mixed"

    def read(self) -> Running:
        return Running(Lines.from_text(self, self._splitter), self._splitter, self.boundary())


def _of_prose(
    blocks: Blocks, splitter: Splitter, boundary: str | None, name: str
) -> tuple[Blocks, str]:
    if boundary is None:
        lines, blocks = boundaries.head(blocks)
        boundary = boundaries.chosen(lines, splitter, name)
    return boundaries.units(blocks, boundary), boundary


def _of_records(
    texts: Iterator[str], splitter: Splitter, boundary: str | None, name: str
) -> tuple[Blocks, str]:
    """A record ends a paragraph, and by default a line end inside one is only a space."""
    if boundary is None:
        first = list(islice(texts, boundaries.WORDS_SEEN))
        boundaries.refuse_single_words(first, splitter, name)
        texts, boundary = chain(first, texts), "paragraph"
    blocks = map(sources.with_plain_line_ends, sources.batched(f"{text}\n\n" for text in texts))
    return boundaries.units(blocks, boundary), boundary


def given(text: object, field: str | None, splitter: Splitter, boundary: str | None) -> Running:
    """From a string, strings, lists of words, token numbers, records or a DataFrame."""
    boundary = boundaries.checked(boundary)
    if field is None and isinstance(text, np.ndarray) and _is_one_line_of_numbers(text):
        lines = Lines.from_numbers(text)
        return Running(lines, splitter.agreeing(lines.vocabulary.words[1:-1]), boundary or "line")
    items, are_records = records.unpacked(text, field)
    strings = [item for item in items if isinstance(item, str)]
    if len(strings) < len(items):
        is_flat = all(isinstance(item, Integral) for item in items)
        return _of_words([items] if is_flat else items, splitter, boundary, are_records)
    if are_records:
        units, boundary = _of_records(iter(strings), splitter, boundary, "the text")
    else:
        if boundary is None and any("\n" in string.rstrip() for string in strings):
            strings = [f"{string}\n\n" for string in strings]  # documents, which do not run on
        units, boundary = _of_prose(sources.text_blocks(strings), splitter, boundary, "the text")
    return Running(Lines.from_text(units, splitter), splitter, boundary)


def _is_one_line_of_numbers(array: np.ndarray) -> bool:
    return array.ndim == 1 and array.dtype.kind in "iu"


def _of_words(
    items: Iterable[object], splitter: Splitter, boundary: str | None, are_records: bool
) -> Running:
    split: Iterator[Phrase] = (s for _, s in sequences.phrases(records.numbered(items), splitter))
    if boundary is None:
        first = list(islice(split, boundaries.WORDS_SEEN))
        boundaries.refuse_single_words(first, splitter, "the text")
        split, boundary = chain(first, split), "line"
    if are_records:
        split = chain.from_iterable((s, ()) for s in split)
    lines = Lines.from_words(boundaries.joined(split, boundary))
    return Running(lines, splitter.agreeing(lines.vocabulary.words[1:-1]), boundary)
