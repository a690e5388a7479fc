"""Running text, from files or Python values, cut into lines, sentences, paragraphs or files."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice, pairwise
from numbers import Integral
from typing import NamedTuple, TypeAlias

import numpy as np

from ...errors import InvalidInput
from ...markers import Phrase
from . import formats, sequences, sources
from .formats import Field
from .sources import Blocks, Source
from .splitting import AT_SPACES, Splitter, nfc
from .vocabulary import Lines

Running: TypeAlias = tuple[Lines, Splitter, str]  # with the boundary that was taken


class Files:
    """Blocks with a line for each unit of some files. Each file may have its own boundary."""

    def __init__(
        self,
        paths: Sequence[Source],
        encoding: str,
        field: Field,
        splitter: Splitter,
        boundary: str | None,
    ) -> None:
        self._asked, self._paths = checked_boundary(boundary), list(sources.files(paths))
        self._encoding, self._field = encoding, field
        self._taken: set[str] = set()
        formats.check_field(self._paths, field)
        has_tags = any(formats.has_tags(path, field) for path in self._paths)
        self.splitter = AT_SPACES if has_tags and splitter.tokenize == "words" else splitter

    def __iter__(self) -> Iterator[str]:
        return sources.each(self._paths, self._units)

    def _units(self, path: str) -> Blocks:
        blocks, asked = sources.file_blocks(path, self._encoding), self._asked
        if are_records := formats.has_records(path):
            blocks = _apart(text for _, text in formats.texts(path, self._encoding, self._field))
        elif formats.extension(path) in formats.MARKDOWN and asked != "line":
            blocks, asked = _apart(formats.markdown_prose("\n".join(blocks))), asked or "paragraph"
        units, boundary = _cut(blocks, self.splitter, asked, sources.named([path]), are_records)
        self._taken.add(boundary)
        return units

    def boundary(self) -> str:
        """The one that was taken, once the files have been read."""
        return min(self._taken) if len(self._taken) == 1 else "mixed"

    def read(self) -> Running:
        return Lines.from_text(self, self.splitter), self.splitter, self.boundary()


def from_values(text: object, field: Field, splitter: Splitter, boundary: str | None) -> Running:
    """From a string, strings, lists of words, token numbers, records or a DataFrame."""
    boundary = checked_boundary(boundary)
    if (
        field is None
        and isinstance(text, np.ndarray)
        and text.ndim == 1
        and text.dtype.kind in "iu"
    ):
        return _as_spelled(Lines.from_numbers(text), splitter, boundary)
    items, are_records = formats.unpacked(text, field)
    strings = [item for item in items if isinstance(item, str)]
    if len(strings) < len(items):
        is_flat = all(isinstance(item, Integral) for item in items)
        return _of_words([items] if is_flat else items, splitter, boundary, are_records)
    are_documents = boundary is None and any("\n" in string.rstrip() for string in strings)
    blocks = _apart(strings) if are_records or are_documents else sources.text_blocks(strings)
    units, boundary = _cut(blocks, splitter, boundary, "the text", are_records)
    return Lines.from_text(units, splitter), splitter, boundary


def _of_words(
    items: Iterable[object], splitter: Splitter, boundary: str | None, are_records: bool
) -> Running:
    """Each line is already split into words, and is taken as a sentence."""
    split: Iterator[Phrase] = (s for _, s in sequences.phrases(formats.placed(items), splitter))
    if boundary is None:
        refuse_single_words(first := list(islice(split, WORDS_SEEN)), splitter, "the text")
        split = chain(first, split)
    if boundary == "file" or (boundary == "paragraph" and not are_records):
        runs = groupby(split, key=lambda line: boundary == "file" or bool(line))
        split = (tuple(chain.from_iterable(run)) for _, run in runs)
    return _as_spelled(Lines.from_words(split), splitter, boundary)


def _as_spelled(lines: Lines, splitter: Splitter, boundary: str | None) -> Running:
    return lines, splitter.agreeing(lines.vocabulary.words[1:-1]), boundary or "line"


def _apart(texts: Iterable[str]) -> Iterator[str]:
    """Blocks in which each text ends a paragraph."""
    return map(sources.with_plain_line_ends, sources.batched(f"{text}\n\n" for text in texts))


# Units, which are padded and which no window leaves: lines, sentences, paragraphs or files.


BOUNDARIES = ("line", "sentence", "paragraph", "file")
HEAD = 2**18  # characters at the start of a text, by which its boundary is chosen: under a block
HEAD_LINES = 5000  # or lines, if they end sooner
MANY = 10  # lines of one word each
WORDS_SEEN = 200  # lines that are enough to tell a list of words


def checked_boundary(boundary: str | None) -> str | None:
    if boundary is not None and boundary not in BOUNDARIES:
        raise InvalidInput(f"boundary is one of {', '.join(BOUNDARIES)}, not {boundary!r}")
    return boundary


def _cut(
    blocks: Blocks, splitter: Splitter, boundary: str | None, name: str, are_records: bool
) -> tuple[Blocks, str]:
    """One document with a line for each unit, and the boundary that was taken."""
    if boundary is None:
        lines, blocks = first_lines(blocks)
        refuse_single_words(lines, splitter, name)
        boundary = "paragraph" if are_records else choose_boundary(lines, name)
    if boundary == "line":
        return blocks, boundary
    runs = groupby(sources.lines(blocks), key=_is_filled if boundary != "file" else lambda _: True)
    units = (" ".join(run) for is_filled, run in runs if is_filled)
    return map(_sentences, units) if boundary == "sentence" else units, boundary


def _is_filled(line: str) -> bool:
    return bool(line.replace("\ufeff", "").strip())


# Quotation marks, brackets and marks of emphasis; but not an apostrophe inside a word.
_ENCLOSING = re.compile(r"""["“”„«»‹›()\[\]「」『』（）《》_*`]|['‘’](?:(?<!\w.)|(?!\w))""")
_CLOSING = re.compile(r"""(["'’”“»«›)\]」』）》_*`]| »)*(?= |$)|[’”)」』）》]*""")


def _sentences(paragraph: str) -> str:
    """sentencex ends no sentence inside quotes or brackets, so it is shown spaces for them."""
    from sentencex import segment

    text, cuts, start = " ".join(paragraph.split()), [0], 0
    for sentence in segment("en", _ENCLOSING.sub(" ", text))[:-1]:
        closing = _CLOSING.match(text, start + len(sentence.rstrip()))
        if closing and not (closing[0] and text[closing.end() : closing.end() + 2].islower()):
            cuts.append(closing.end())  # unless it goes on, as in: "Go!" she said.
        start += len(sentence)
    return "\n".join(text[a:b].lstrip() for a, b in pairwise([*cuts, len(text)]))


def first_lines(blocks: Blocks) -> tuple[list[str], Blocks]:
    """The first lines, with blank ones empty; and the blocks, all still to be read."""
    first = next(rest := iter(blocks), "")
    lines = first[:HEAD].replace("\ufeff", "").split("\n", HEAD_LINES)
    whole = lines[:-1] if len(first) > HEAD or len(lines) > HEAD_LINES else lines
    return list(map(str.rstrip, whole)), chain([first], rest)


def choose_boundary(lines: Sequence[str], name: str) -> str:
    """The boundary of a plain text that begins with these lines."""
    for kind in formats.markup(name, "\n".join(lines).lstrip()):
        raise InvalidInput(
            f"{name} looks like {kind}: give its text as a plain file or as records "
            f"({', '.join(formats.FORMATS)}), or pass {_option('line')} to take it all as prose"
        )
    if (boundary := line_shape(lines)) is None:
        raise InvalidInput(
            f"cannot tell where the lines of {name} run on: pass {_option('line')} if each stands "
            'alone, or if they are wrapped, "paragraph" (between blank lines), "sentence" or "file"'
        )
    return boundary


def refuse_single_words(lines: Iterable[str | Phrase], splitter: Splitter, name: str) -> None:
    """Only END would ever follow a word."""
    seen = list(islice(filter(None, lines), WORDS_SEEN))
    if any(isinstance(x, str) and " " in x.strip() for x in seen[:MANY]):
        return
    sizes = [len(splitter.phrase(line)) for line in seen]
    if sizes.count(1) >= MANY and sum(size <= 1 for size in sizes) >= 0.8 * len(sizes):
        raise InvalidInput(
            f"the lines of {name} are single words: pass {_option('file')} to run them together, "
            '"paragraph" if blank lines end its sentences, or "line" to keep each alone'
        )


def _option(boundary: str) -> str:
    return f'boundary="{boundary}" (--boundary {boundary})'


# Whether a text's line ends are its author's, or only where it met the right margin.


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


def line_shape(lines: Sequence[str]) -> str | None:
    """The unit: "paragraph" if the lines are wrapped, "line" if not, or None if it is unclear."""
    filled = list(filter(None, lines))
    pairs = [pair for pair in pairwise(lines) if all(pair)]
    has_paragraphs = 0 < len(pairs) < len(filled) - 1
    if is_double_spaced := not pairs:
        pairs = list(pairwise(filled))
    breaks = [Break.between(*pair) for pair in pairs[:: 1 + len(pairs) // SAMPLE]]
    if sum(map(Break.is_meant, breaks)) >= 0.75 * len(breaks):
        return "line"
    ends_a_sentence = _stops(filled[-1])
    if len(breaks) < FEW and not ends_a_sentence:
        return "line"
    if (full := _share_of_full(breaks)) < 1 / 2 or _are_sequences(filled[:SAMPLE]):
        return "line"
    if has_paragraphs:
        return "paragraph" if full >= 2 / 3 else None
    if full == 1 and ends_a_sentence and not is_double_spaced:  # one paragraph
        return "paragraph"
    return "line" if len(breaks) < FEW else None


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
