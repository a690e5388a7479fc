"""Running text, from files or Python values, cut into lines, sentences, paragraphs or files."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice, pairwise, starmap
from numbers import Integral
from typing import TypeAlias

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
            blocks = _apart(text for _, text in formats.items(path, self._encoding, self._field))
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
    if isinstance(text, np.ndarray) and (text.ndim, field) == (1, None) and text.dtype.kind in "iu":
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
STRETCH = 2**17  # characters that are judged together: under a block
MANY = 10  # lines of one word each
WORDS_SEEN = 200  # lines that are enough to tell a list of words

_BLANK = re.compile(r"\n(?:[^\S\n]|\ufeff)++(?=\n)")  # a line that only looks empty


def checked_boundary(boundary: str | None) -> str | None:
    if boundary is not None and boundary not in BOUNDARIES:
        raise InvalidInput(f"boundary is one of {', '.join(BOUNDARIES)}, not {boundary!r}")
    return boundary


def _cut(
    blocks: Blocks, splitter: Splitter, boundary: str | None, name: str, are_records: bool
) -> tuple[Blocks, str]:
    """One document with a line for each unit, and the boundary that was taken."""
    if boundary is None:
        first = next(rest := iter(blocks), "")
        refuse_single_words(_stretch(first, 0), splitter, name)
        boundary = "paragraph" if are_records else _chosen(first, name)
        blocks = chain([first], rest)
        blocks = blocks if are_records else _confirmed(blocks, boundary, name)
    if boundary == "line":
        return blocks, boundary
    lines = sources.lines(_BLANK.sub("\n", f"\n{block}\n")[1:-1] for block in blocks)
    runs = groupby(lines, key=bool if boundary != "file" else lambda _: True)
    units = (" ".join(run) for is_filled, run in runs if is_filled)
    return map(_sentences, units) if boundary == "sentence" else units, boundary


# Quotation marks, brackets and marks of emphasis; but not an apostrophe inside a word.
_ENCLOSING = re.compile(r"""["“”„«»‹›()\[\]「」『』（）《》_*`'‘’](?<!\w['‘’](?=\w))""")
_CLOSING = re.compile(r"""(["'’”“»«›)\]」』）》_*`]| »)*(?= |$)|[’”)」』）》]*""")


def _sentences(paragraph: str) -> str:
    """sentencex ends no sentence inside quotes or brackets, so it is shown spaces for them."""
    from sentencex import segment

    is_tidy = paragraph.isprintable() and "  " not in paragraph
    text = paragraph.strip() if is_tidy else " ".join(paragraph.split())
    cuts, start = [0], 0
    for sentence in segment("en", _ENCLOSING.sub(" ", text))[:-1]:
        closing = _CLOSING.match(text, start + len(sentence.rstrip()))
        if closing and not (closing[0] and text[closing.end() : closing.end() + 2].islower()):
            cuts.append(closing.end())  # unless it goes on, as in: "Go!" she said.
        start += len(sentence)
    return "\n".join(text[a:b].lstrip() for a, b in pairwise([*cuts, len(text)]))


def _stretch(block: str, start: int) -> list[str]:
    """The lines that end within a stretch, with blank ones empty."""
    lines = block[start : start + STRETCH].replace("\ufeff", "").split("\n")
    return list(map(str.rstrip, lines[:-1] if len(block) > start + STRETCH else lines))


def _chosen(block: str, name: str) -> str:
    """The boundary of a plain text that begins with this block."""
    beginning = block[:STRETCH].lstrip("\ufeff \t\n")
    for kind, (extensions, start) in formats.MARKUP.items():
        if formats.extension(name) in extensions.split() or re.match(start, beginning, re.I):
            raise InvalidInput(
                f"{name} looks like {kind}: give its text as a plain file or as records "
                f"({', '.join(formats.FORMATS)}), or pass {_option('line')} to take it all as prose"
            )
    if (boundary := line_shape(_stretch(block, 0))) is None:
        raise _unclear(name)
    return boundary


def _confirmed(blocks: Blocks, boundary: str, name: str) -> Iterator[str]:
    """The same blocks, and then an error if a third of the text does not suit the boundary.

    A stretch is judged whenever the text has grown by a quarter, and stands for all that growth.
    """
    size, judged, against = 0, STRETCH, 0
    for block in blocks:
        for start in range(0, len(block) - STRETCH // 8, STRETCH):  # a scrap tells nothing
            if (size := size + min(STRETCH, len(block) - start)) > 1.25 * judged:
                against += (size - judged) * (line_shape(_stretch(block, start)) != boundary)
                judged = size
        yield block
    if against > judged / 3:
        raise _unclear(f"{name}, which does not go on as it begins,")


def _unclear(name: str) -> InvalidInput:
    return InvalidInput(
        f"cannot tell where the lines of {name} run on: pass {_option('line')} if each stands "
        'alone, or if they are wrapped, "paragraph" (between blank lines), "sentence" or "file"'
    )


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


def _is_meant(line: str, following: str) -> bool:
    """A break after a sentence or before a capital, as in a list of sentences or in verse."""
    word = following.split(None, 1)[0].lstrip(_OPENING)
    return (word[:1].isupper() and not (word.isupper() and line.isupper())) or _stops(line)


def line_shape(lines: Sequence[str]) -> str | None:
    """The unit: "paragraph" if the lines are wrapped, "line" if not, or None if it is unclear."""
    filled = list(filter(None, lines))
    pairs = list(filter(all, pairwise(lines)))
    has_paragraphs = 0 < len(pairs) < len(filled) - 1
    if is_double_spaced := not pairs:
        pairs = list(pairwise(filled))
    breaks = pairs[:: (step := 1 + len(pairs) // SAMPLE)]  # line ends with text on both sides
    if sum(starmap(_is_meant, breaks)) >= 0.75 * len(breaks):
        return "line"
    ends_a_sentence = _stops(filled[-1])
    if len(breaks) < FEW and not ends_a_sentence:
        return "line"
    if (full := _share_of_full(breaks)) < 1 / 2 or _are_sequences(filled[::step]):
        return "line"
    if has_paragraphs:
        return "paragraph" if full >= 2 / 3 else None
    if full == 1 and ends_a_sentence and not is_double_spaced:  # one paragraph
        return "paragraph"
    return "line" if len(breaks) < FEW else None


def _share_of_full(breaks: Sequence[tuple[str, str]]) -> float:
    """How much of the text before the breaks is in full lines, at the margin that fits best.

    A line is full if it keeps to the margin, and the next word would have reached it.
    """
    widths = [_columns(nfc(line)) for line, _ in breaks]
    words = (nfc(following).split(None, 1)[0] for _, following in breaks)
    needs = [1 + (2 if _columns(word[0]) > 1 else _columns(word)) for word in words]

    def share(margin: int) -> float:
        pairs = zip(widths, needs, strict=True)
        full = sum(w for w, need in pairs if margin - need <= w <= margin + SLACK) / sum(widths)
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
