"""Running text, from files or Python values, cut into lines, sentences, paragraphs or files."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby, islice, pairwise
from numbers import Integral
from typing import Literal, NamedTuple, TypeAlias, TypeVar

import numpy as np

from ...errors import InvalidInput
from ...markers import Phrase
from . import formats, sequences, sources
from .sources import Blocks, Source
from .splitting import Splitter, nfc
from .vocabulary import Lines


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
        self._asked, self._paths = checked_boundary(boundary), list(sources.files(paths))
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
        lines, blocks = first_lines(blocks)
        boundary = choose_boundary(lines, splitter, name)
    return cut_into_units(blocks, boundary), boundary


def _of_records(
    texts: Iterator[str], splitter: Splitter, boundary: str | None, name: str
) -> tuple[Blocks, str]:
    """A record ends a paragraph, and by default a line end inside one is only a space."""
    if boundary is None:
        first = list(islice(texts, WORDS_SEEN))
        refuse_single_words(first, splitter, name)
        texts, boundary = chain(first, texts), "paragraph"
    blocks = map(sources.with_plain_line_ends, sources.batched(f"{text}\n\n" for text in texts))
    return cut_into_units(blocks, boundary), boundary


def from_values(
    text: object, field: str | None, splitter: Splitter, boundary: str | None
) -> Running:
    """From a string, strings, lists of words, token numbers, records or a DataFrame."""
    boundary = checked_boundary(boundary)
    if field is None and isinstance(text, np.ndarray) and _is_one_line_of_numbers(text):
        lines = Lines.from_numbers(text)
        return Running(lines, splitter.agreeing(lines.vocabulary.words[1:-1]), boundary or "line")
    items, are_records = formats.unpacked(text, field)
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
    split: Iterator[Phrase] = (s for _, s in sequences.phrases(formats.placed(items), splitter))
    if boundary is None:
        first = list(islice(split, WORDS_SEEN))
        refuse_single_words(first, splitter, "the text")
        split, boundary = chain(first, split), "line"
    if are_records:
        split = chain.from_iterable((s, ()) for s in split)
    lines = Lines.from_words(join_into_units(split, boundary))
    return Running(lines, splitter.agreeing(lines.vocabulary.words[1:-1]), boundary)


# Units, which are padded and which no window leaves: lines, sentences, paragraphs or files.


T = TypeVar("T")

BOUNDARIES = ("line", "sentence", "paragraph", "file")
HEAD = 2**18  # characters at the start of a text, by which its boundary is chosen
HEAD_LINES = 5000  # or lines, if they end sooner
MANY = 10  # lines of one word each
WORDS_SEEN = 200  # lines that are enough to tell a list of words


def checked_boundary(boundary: str | None) -> str | None:
    if boundary is not None and boundary not in BOUNDARIES:
        raise InvalidInput(f"boundary is one of {', '.join(BOUNDARIES)}, not {boundary!r}")
    return boundary


def cut_into_units(blocks: Blocks, boundary: str) -> Blocks:
    """One document, with a line for each unit."""
    if boundary == "line":
        return blocks
    joined_lines = map(" ".join, _groups(sources.lines(blocks), boundary, _is_filled))
    return map(_sentences, joined_lines) if boundary == "sentence" else joined_lines


def join_into_units(lines: Iterable[Phrase], boundary: str) -> Iterable[Phrase]:
    """As ``units``, for lines that are already split into words. Each is taken as a sentence."""
    if boundary in ("line", "sentence"):
        return lines
    return (tuple(chain.from_iterable(group)) for group in _groups(lines, boundary, bool))


def _groups(
    lines: Iterable[T], boundary: str, filled: Callable[[T], bool]
) -> Iterable[Iterable[T]]:
    if boundary == "file":
        return [lines]
    return (run for kept, run in groupby(lines, key=filled) if kept)


def _is_filled(line: str) -> bool:
    return bool(line.replace("\ufeff", "").strip())


def _sentences(paragraph: str) -> str:
    from sentencex import segment

    return "\n".join(segment("en", " ".join(paragraph.split())))


def first_lines(blocks: Blocks) -> tuple[list[str], Blocks]:
    """The first lines, with blank ones empty; and the blocks, all still to be read."""
    rest, taken, size = iter(blocks), [], 0
    for block in rest:
        taken.append(block)
        if (size := size + len(block) + 1) > HEAD:
            break
    lines = "\n".join(taken)[:HEAD].replace("\ufeff", "").split("\n", HEAD_LINES)
    whole = lines[:-1] if size > HEAD or len(lines) > HEAD_LINES else lines
    return list(map(str.rstrip, whole)), chain(taken, rest)


def choose_boundary(lines: Sequence[str], splitter: Splitter, name: str) -> str:
    """The boundary of a plain text that begins with these lines."""
    refuse_single_words(lines, splitter, name)
    if _is_record(next(filter(None, lines), "")):
        raise InvalidInput(
            f"{name} looks like JSON Lines: read it from a file whose name ends in .jsonl, or "
            f"pass {_option('line')} to take it as prose"
        )
    if (shape := line_shape(lines)) == "unclear":
        raise InvalidInput(
            f"cannot tell where the lines of {name} run on: pass {_option('line')} if each stands "
            'alone, or if they are wrapped, "paragraph" (between blank lines), "sentence" or "file"'
        )
    return "paragraph" if shape == "wrapped" else "line"


def refuse_single_words(lines: Iterable[str | Phrase], splitter: Splitter, name: str) -> None:
    """Only END would ever follow a word."""
    seen = list(islice(filter(None, lines), WORDS_SEEN))
    if len(seen) < MANY or any(isinstance(x, str) and " " in x.strip() for x in seen[:MANY]):
        return
    sizes = [len(splitter.phrase(line)) for line in seen]
    if sizes.count(1) >= MANY and sum(size <= 1 for size in sizes) >= 0.8 * len(sizes):
        raise InvalidInput(
            f"the lines of {name} are single words: pass {_option('file')} to run them together, "
            '"paragraph" if blank lines end its sentences, or "line" to keep each alone'
        )


def _is_record(line: str) -> bool:
    try:
        return line.startswith('{"') and bool(json.loads(line))
    except (ValueError, RecursionError):
        return False


def _option(boundary: str) -> str:
    return f'boundary="{boundary}" (--boundary {boundary})'


# Whether a text's line ends are its author's, or only where it met the right margin.


Shape: TypeAlias = Literal["lines", "wrapped", "unclear"]

SAMPLE = 300  # breaks that are looked at
FEW = 10  # breaks: so few may all be full by chance
SLACK = 4  # columns by which an edited line may pass the margin
NARROWEST, NARROW = 30, 50  # columns: between them, verse is nearly as even as wrapped prose

_WIDE = "[\u2e80-\ua4cf\uac00-\ud7a3\uff00-\uff60]"  # characters of two columns
_STOP = re.compile(r"""[.!?…。！？؟।॥][\s"'’”»«“)\]」』_*]*$""")
_OPENING = "\"'‘“„«»([¿¡_*—-"


class Break(NamedTuple):
    """A line end with text on both sides."""

    line: str
    word: str  # the first of the next line

    @classmethod
    def between(cls, line: str, following: str) -> "Break":
        word = nfc(following).split(None, 1)[0]
        return cls(nfc(line).rstrip(), word[0] if _columns(word[0]) > 1 else word)

    def is_meant(self) -> bool:
        """It comes after a sentence or before a capital, as in a list of sentences or in verse."""
        word = self.word.lstrip(_OPENING)
        shouted = word.isupper() and self.line.isupper()
        return (word[:1].isupper() and not shouted) or _stops(self.line)


def line_shape(lines: Sequence[str]) -> Shape:
    """What the lines of a text's beginning look like. Blank ones are empty."""
    filled = list(filter(None, lines))
    pairs = [pair for pair in pairwise(lines) if all(pair)]
    has_paragraphs = 0 < len(pairs) < len(filled) - 1
    if is_double_spaced := not pairs:
        pairs = list(pairwise(filled))
    breaks = [Break.between(*pair) for pair in pairs[:: 1 + len(pairs) // SAMPLE]]
    if sum(map(Break.is_meant, breaks)) >= 0.75 * len(breaks):
        return "lines"
    ends_a_sentence = _stops(filled[-1])
    if len(breaks) < FEW and not ends_a_sentence:
        return "lines"
    full = _share_of_full(breaks)
    if full < 1 / 2 or _are_sequences(filled[:SAMPLE]):
        return "lines"
    if has_paragraphs:
        return "wrapped" if full >= 2 / 3 else "unclear"
    if full == 1 and ends_a_sentence and not is_double_spaced:  # one paragraph
        return "wrapped"
    return "lines" if len(breaks) < FEW else "unclear"


def _share_of_full(breaks: Sequence[Break]) -> float:
    """How much of the text before the breaks is in full lines, at the margin that fits best.

    A line is full if it keeps to the margin, and the next word would have reached it.
    """
    widths = [_columns(each.line) for each in breaks]
    reaches = [width + 1 + _columns(each.word) for each, width in zip(breaks, widths, strict=True)]

    def share(margin: int) -> float:
        pairs = zip(widths, reaches, strict=True)
        full = sum(w for w, reach in pairs if w <= margin + SLACK and reach >= margin) / sum(widths)
        is_convincing = margin >= NARROWEST and full >= 0.97 and len(breaks) >= FEW
        return full if margin >= NARROW or is_convincing else 0

    longest = sorted(widths, reverse=True)[: 2 + len(widths) // 8]  # a few may pass the margin
    return max(map(share, set(longest)))


def _are_sequences(lines: Sequence[str]) -> bool:
    """Nearly all have one number of words, or of characters."""
    words = Counter(n for line in lines if (n := len(line.split())) > 1)
    characters = Counter(map(len, lines))
    commonest = max([*words.values(), *characters.values()])
    return commonest >= max(len(lines) - len(lines) // 30, 3)


def _stops(line: str) -> bool:
    return _STOP.search(line[-8:]) is not None


def _columns(text: str) -> int:
    return len(text) if text.isascii() else len(text) + len(re.findall(_WIDE, text))
