"""How a string is split into words."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, TypeAlias
from unicodedata import normalize

from attrs import field, frozen

from ...errors import InvalidInput
from ...markers import Marker, Phrase, Word

Tokenizer: TypeAlias = str | Callable[[str], Iterable[str]]

TOKENIZERS = ("words", "whitespace", "characters")

_LETTERS = r"[\p{L}\p{M}\p{Nd}]+"
_WORD = rf"{_LETTERS}(?:['\u200c\u200d]{_LETTERS})*"  # the joiners stand in Persian and Hindi words

# ASCII characters that are part of no word, once the text is folded.
SEPARATORS = {
    "words": (range(39), range(40, 48), range(58, 97), range(123, 128)),
    "whitespace": (range(9, 14), range(28, 33)),
}


def nfc(text: str) -> str:
    """Composed accents, and no byte-order mark."""
    return normalize("NFC", text.replace("\ufeff", ""))


def word(item: object) -> Word:
    """One word as it is given, in NFC."""
    if isinstance(item, Marker):
        return item
    if not isinstance(item, str):
        raise InvalidInput(f"{item!r:.40} is not text")
    return nfc(item)


@cache
def _word_finder() -> Callable[[str], list[str]]:
    import regex

    return regex.compile(_WORD).findall


def _is_ascii(words: tuple[Any, ...]) -> bool:
    try:
        return "".join(words).isascii()
    except TypeError:
        return False


def _tokenizer(tokenize: Tokenizer) -> Tokenizer:
    if not callable(tokenize) and tokenize not in TOKENIZERS:
        raise InvalidInput(f"tokenize is {', '.join(TOKENIZERS)} or a function, not {tokenize!r}")
    return tokenize


@frozen
class Splitter:
    """A way to split.

    >>> Splitter("words")("Don’t stop—naïve!")
    ("don't", 'stop', 'naïve')
    """

    tokenize: Tokenizer = field(converter=_tokenizer)

    def fold(self, text: str) -> str:
        """The text with the differences that splitting ignores taken out."""
        if self.tokenize == "words":
            return nfc(nfc(text).lower().replace("’", "'").replace("\xad", ""))
        if self.tokenize == "characters":
            guarded = f".{nfc(text)}."  # so that a space at either end survives
            return " ".join(guarded.split())[1:-1]
        return nfc(text)

    def __call__(self, text: str) -> Phrase:
        return self.split(self.fold(text))

    def split(self, text: str) -> Phrase:
        """The words of a folded text."""
        if callable(self.tokenize):
            return tuple(map(word, self.tokenize(text)))
        if self.tokenize == "characters":
            return tuple(text)
        if self.tokenize == "whitespace":
            return tuple(text.split())
        return tuple(_word_finder()(text))

    def phrase(self, phrase: object) -> Phrase:
        """A phrase, from a string to split or from its words."""
        if isinstance(phrase, str):
            return self(phrase)
        if type(phrase) is tuple and _is_ascii(phrase):  # the commonest case needs no tidying
            return phrase
        if isinstance(phrase, Marker):
            return (phrase,)
        if isinstance(phrase, bytes) or not isinstance(phrase, Iterable):
            raise InvalidInput(f"{phrase!r:.40} is not text")
        return tuple(map(word, phrase))

    def agreeing(self, words: Iterable[Word]) -> "Splitter":
        """For words that came already split: this splitter, unless it would alter one of them."""
        fine = self.tokenize != "words" or all(self(str(w)) == (w,) for w in words)
        return self if fine else Splitter("whitespace")

    def __str__(self) -> str:
        return str(getattr(self.tokenize, "__name__", self.tokenize))
