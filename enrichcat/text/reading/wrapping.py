"""Whether a text's line ends are its author's, or only where it met the right margin."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple, TypeAlias

from .splitting import nfc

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


def shape(lines: Sequence[str]) -> Shape:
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
