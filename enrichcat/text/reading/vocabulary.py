"""Words as numbers, in sorted order: START is 0, and END is the last. Texts as such numbers."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, compress, count, repeat
from random import Random
from typing import NamedTuple, TypeAlias

import numpy as np
from attrs import field, frozen

from ...errors import InvalidInput
from ...markers import END, START, Phrase, Word
from ...numerics.sorting import pick
from ...numerics.threads import threaded
from ...scalars.arrays import Array, spans
from . import sources
from .sources import Blocks
from .splitting import SEPARATORS, Splitter

UNSEEN = 2**31 - 1  # the number of every other word


def _between_markers(words: Iterable[str]) -> tuple[Word, ...]:
    return (START, *words, END)


@frozen(repr=False)
class Vocabulary:
    """Made from words that are distinct and sorted."""

    words: tuple[Word, ...] = field(converter=_between_markers)

    @classmethod
    def of(cls, words: Iterable[Word]) -> "Vocabulary":
        return cls(sorted(word for word in set(words) if isinstance(word, str)))

    def __len__(self) -> int:
        return len(self.words)

    def number(self, word: Word) -> int:
        """By bisection, so that a first query need not wait for a table of all the words."""
        if not isinstance(word, str):
            return {START: 0, END: len(self) - 1}.get(word, UNSEEN)
        place = bisect_left(self.words, word, 1, len(self.words) - 1)
        return place if self.words[place] == word else UNSEEN

    @cached_property
    def ids(self) -> dict[Word, int]:
        return dict(zip(self.words, count()))

    @cached_property
    def _array(self) -> Array:
        return np.array(self.words, dtype=object)

    def encode(self, words: Iterable[Word]) -> Array:
        return np.fromiter(map(self.ids.get, words, repeat(UNSEEN)), dtype=np.int32)

    def spell(self, ids: Array) -> list[Word]:
        return list(self._array[ids].tolist())

    def decode(self, columns: Iterable[Array]) -> list[Phrase]:
        """The phrases whose first words are the first column, and so on."""
        return list(zip(*map(self.spell, columns), strict=True))


# Running text as word numbers, and its padded windows.


class Block(NamedTuple):
    """Some lines: their words end to end, and how many each has."""

    words: Array
    lengths: Array


class Lines(NamedTuple):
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
    odd = np.fromiter((not (x.isascii() and x.isalnum()) for x in pieces), bool)
    phrases = list(map(splitter.split, compress(pieces, odd.tolist())))
    sizes = np.ones(len(pieces), dtype=int)
    sizes[odd] = list(map(len, phrases))
    words = np.array(pieces, dtype=object).repeat(sizes)
    words[odd.repeat(sizes)] = list(chain.from_iterable(phrases))
    # With ``return_index`` the sort is stable, and so quick on words that are nearly in order.
    distinct, _, numbers = np.unique(words, return_index=True, return_inverse=True)
    return Vocabulary(distinct.tolist()), Block(numbers.astype(np.int32) + 1, sizes)  # after START


# Numbering the pieces of a text with arrays, so that Python sees each distinct piece only once.
#
# A piece is a run of bytes between ASCII characters that no word holds. Its key is its UTF-8 in two
# 64-bit integers, filled out with 0xFF, a byte that UTF-8 never uses. A piece too long for that has
# a blank first half, and its number in a dictionary as the second.

Keys: TypeAlias = tuple[Array, Array]  # the first halves, and the second

FILLING = np.array([-(256**n) for n in range(8)] + [0])  # for the bytes after the first n
BLANK = -1


class Pieces(NamedTuple):
    """Some lines of pieces."""

    numbers: Array  # end to end, each an index into the keys
    lengths: Array  # the pieces in each line
    keys: Keys  # distinct


class Cutter:
    """Cuts blocks of one text, on any thread, and then merges what it found in them."""

    def __init__(self, separators: Sequence[range]) -> None:
        self._separators = separators
        self._long: dict[bytes, int] = defaultdict(count().__next__)

    def cut(self, text: str) -> Pieces:
        data = b"".join([b"\n", text.encode(), b"\n" * 16])
        octets = np.frombuffer(data, dtype=np.uint8)[:-15]
        apart = np.zeros(len(octets), dtype=bool)
        for span in self._separators:
            apart |= octets - span.start < len(span)  # smaller bytes wrap round
        edges = np.flatnonzero(apart[1:] != apart[:-1])
        starts = edges[::2] + 1
        lengths = np.diff(starts.searchsorted(np.flatnonzero(octets == ord("\n"))))
        numbers, keys = _distinct(*self._keys(data, starts, edges[1::2] - edges[::2]))
        return Pieces(numbers, lengths, keys)

    def _keys(self, data: bytes, starts: Array, sizes: Array) -> Keys:
        eight: Array = np.ndarray(len(data) - 7, dtype="<i8", buffer=data, strides=(1,))
        heads = eight[starts]
        heads |= FILLING.take(sizes, mode="clip")
        tails, over = np.full(len(starts), BLANK), np.flatnonzero(sizes > 8)
        starts, sizes = starts[over], sizes[over]
        tails[over] = eight[starts + 8] | FILLING.take(sizes - 8, mode="clip")
        if len(long := np.flatnonzero(sizes > 16)):
            spans = zip(starts[long].tolist(), (starts + sizes)[long].tolist(), strict=True)
            heads[over[long]], tails[over[long]] = BLANK, [self._long[data[a:b]] for a, b in spans]
        return heads, tails

    def merge(self, blocks: Sequence[Pieces]) -> tuple[list[str], list[Array]]:
        """The distinct pieces, nearly sorted, and where each block's keys are among them."""
        halves = zip(*(block.keys for block in blocks), strict=True)
        numbers, (heads, tails) = _distinct(*map(np.concatenate, halves))
        order = np.argsort((heads.astype("<i8").view(np.uint8) + 1).view(">u8"))  # filling first
        ends = np.cumsum([len(block.keys[0]) for block in blocks])
        places = pick(np.argsort(order).astype(np.int32), numbers)
        return self._spell(heads[order], tails[order]), np.split(places, ends[:-1])

    def _spell(self, heads: Array, tails: Array) -> list[str]:
        long = heads == BLANK
        ends = np.full(len(heads), FILLING[1] | ord("\n"))
        cells = np.stack([heads, np.where(long, BLANK, tails), ends], axis=1).astype("<i8")
        pieces = cells.tobytes().translate(None, b"\xff").decode().split("\n")[:-1]
        numbered = {number: piece for piece, number in self._long.items()}
        for i, number in zip(np.flatnonzero(long).tolist(), tails[long].tolist(), strict=True):
            pieces[i] = numbered[number].decode()
        return pieces


def _distinct(heads: Array, tails: Array) -> tuple[Array, Keys]:
    """Each key's number among the distinct keys, and those keys."""
    twins = _twins(heads, tails, 0)
    chosen = np.flatnonzero(twins == np.arange(len(twins)))
    numbers = np.empty(len(twins), dtype=np.int32)
    numbers[chosen] = np.arange(len(chosen))
    return pick(numbers, twins), (heads.take(chosen), tails.take(chosen))


def _twins(heads: Array, tails: Array, turn: int) -> Array:
    """For each key, the position of one that stands for all those equal to it.

    Every key writes its position to its slot in a hash table, and reads back the one that stayed.
    Those that find a different key there go round again, with another hash.
    """
    random = Random(turn)
    a, b = random.getrandbits(63) | 1, random.getrandbits(63) | 1
    bits = len(heads).bit_length()
    slots = tails * a
    slots += heads
    slots ^= slots >> 32
    slots *= b
    slots = (slots.view(np.uint64) >> 63 - bits).view(np.int64)
    table = np.empty(2 << bits, dtype=np.int32)
    table[slots] = np.arange(len(heads), dtype=np.int32)
    twins = pick(table, slots).astype(np.intp)
    lost = np.flatnonzero((pick(heads, twins) != heads) | (pick(tails, twins) != tails))
    if len(lost):
        twins[lost] = lost.take(_twins(heads.take(lost), tails.take(lost), turn + 1))
    return twins
