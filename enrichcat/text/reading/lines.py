"""Running text as word numbers, and its padded windows."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, compress, count
from typing import NamedTuple

import numpy as np
from attrs import frozen

from ...errors import InvalidInput
from ...markers import Word
from ...numerics.sorting import changes
from ...numerics.threads import threaded
from ...scalars.arrays import Array, spans
from . import sources
from .interning import Cutter
from .sources import Blocks
from .splitting import SEPARATORS, Splitter
from .vocabulary import Vocabulary


class Block(NamedTuple):
    """Some lines: their words end to end, and how many each has."""

    words: Array
    lengths: Array


@frozen(eq=False)
class Lines:
    vocabulary: Vocabulary
    blocks: Sequence[Block]

    @classmethod
    def from_words(cls, lines: Iterable[Sequence[Word]]) -> "Lines":
        lengths: list[int] = []
        met: dict[Word, int] = defaultdict(count().__next__)

        def numbered(line: Sequence[Word]) -> Iterable[int]:
            lengths.append(len(line))
            return map(met.__getitem__, line)

        words = np.fromiter(chain.from_iterable(map(numbered, lines)), dtype=np.int32)
        vocabulary = Vocabulary.of(met)
        return cls(vocabulary, [Block(vocabulary.encode(met)[words], np.array(lengths, int))])

    @classmethod
    def from_numbers(cls, tokens: Array) -> "Lines":
        """One line of token numbers, each spelled in digits."""
        distinct, places = np.unique(tokens, return_inverse=True)
        spelled = list(map(str, distinct.tolist()))
        vocabulary = Vocabulary.of(spelled)
        return cls(vocabulary, [Block(vocabulary.encode(spelled)[places], np.array([len(tokens)]))])

    @classmethod
    def from_text(cls, texts: Blocks, splitter: Splitter) -> "Lines":
        try:
            if callable(splitter.tokenize):
                lines = sources.lines(texts)
                return cls.from_words(splitter(x) for x in lines if splitter.fold(x).strip())
            split = _characters if splitter.tokenize == "characters" else _words
            return split(sources.batched(texts), splitter)
        except UnicodeEncodeError:
            raise InvalidInput("the text holds a lone surrogate: it was decoded wrongly") from None

    def size(self) -> tuple[int, int]:
        """How many words there are, and how many lines have one."""
        words = sum(len(block.words) for block in self.blocks)
        return words, sum(int(np.count_nonzero(block.lengths)) for block in self.blocks)

    def windows(self, length: int) -> int:
        """How many windows of this length the padded lines have."""
        words, lines = self.size()
        return words + (length - 1) * lines

    def padded(self, length: int) -> Array:
        """The lines that have a word, end to end, each between ``length - 1`` of either marker."""
        start, blank, end = 0, -1, len(self.vocabulary) - 1
        pattern = np.array([start, blank, end], dtype=np.int32)  # a line has a run of each
        sizes = [len(w) + 2 * (length - 1) * np.count_nonzero(n) for w, n in self.blocks]
        ends = np.cumsum(sizes)
        tokens = np.empty(ends[-1], dtype=np.int32)

        def pad(i: int) -> None:
            words, lengths = self.blocks[i]
            if len(words) and (words.min() == start or words.max() == end):
                raise InvalidInput("running text is padded for you: leave START and END out of it")
            runs = np.full((np.count_nonzero(lengths), 3), length - 1)
            runs[:, 1] = lengths[lengths > 0]
            part = tokens[ends[i] - sizes[i] : ends[i]]
            part[:] = np.repeat(np.tile(pattern, len(runs)), runs.ravel())
            part[part == blank] = words

        threaded(pad, range(len(sizes)), "Padding")
        return tokens


def _characters(texts: Blocks, splitter: Splitter) -> Lines:
    def points(text: str) -> Block:
        lines = [splitter.fold(line).strip() for line in text.split("\n")]
        data = "".join(lines).encode("utf-32-le")
        return Block(np.frombuffer(data, "<u4"), np.fromiter(map(len, lines), int))

    blocks = threaded(points, texts, "Reading")
    met = np.zeros(0x110000, dtype=bool)
    for block in blocks:
        met[block.words] = True
    number = np.cumsum(met, dtype=np.int32)
    vocabulary = Vocabulary(map(chr, np.flatnonzero(met).tolist()))
    return Lines(vocabulary, [Block(number[words], lengths) for words, lengths in blocks])


def _words(texts: Blocks, splitter: Splitter) -> Lines:
    """Cut the text where no word can cross, and then split each distinct piece only once."""
    cutter = Cutter(SEPARATORS[splitter.kind])
    blocks = threaded(lambda b: cutter.cut(splitter.fold(b)), texts, "Reading")
    if not blocks:
        return Lines(Vocabulary(()), [])
    pieces, places = cutter.merge(blocks)
    vocabulary, (words, sizes) = _split(pieces, splitter)
    starts = np.cumsum(sizes) - sizes

    def spell(i: int) -> Block:
        (numbers, lengths, _), own = blocks[i], places[i]
        if (sizes.take(own) == 1).all():
            return Block(words.take(starts.take(own)).take(numbers), lengths)
        own = own.take(numbers)
        counts = sizes.take(own)
        words_before = np.append(0, np.cumsum(counts))  # each piece
        pieces_before = np.append(0, np.cumsum(lengths))  # each line
        spelled = words.take(spans(starts.take(own), counts))
        return Block(spelled, np.diff(words_before[pieces_before]))

    return Lines(vocabulary, threaded(spell, range(len(blocks)), "Splitting"))


def _split(pieces: list[str], splitter: Splitter) -> tuple[Vocabulary, Block]:
    """The words of each piece. Most pieces are ASCII letters and digits, and so a word already."""
    plain = np.fromiter(map(str.isalnum, pieces), bool)
    plain &= np.fromiter(map(str.isascii, pieces), bool)
    others = [splitter.split(piece) for piece in compress(pieces, (~plain).tolist())]
    sizes = np.ones(len(pieces), dtype=int)
    sizes[~plain] = list(map(len, others))
    words = np.repeat(np.array(pieces, dtype=object), sizes)
    words[np.repeat(~plain, sizes)] = list(chain.from_iterable(others))
    order = np.argsort(words, kind="stable")  # they are nearly in order already
    ordered = words[order]
    [begins] = changes([ordered])
    numbers = np.empty(len(words), dtype=np.int32)
    numbers[order] = np.cumsum(begins[:-1])
    return Vocabulary(ordered[begins[:-1]].tolist()), Block(numbers, sizes)
