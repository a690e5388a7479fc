"""How a string is split into words."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from numbers import Integral
from operator import index
from typing import Any, TypeAlias
from unicodedata import normalize

from attrs import field, frozen
from numpy import ndarray

from ...errors import InvalidInput
from ...markers import Marker, Phrase, Word

Tokenizer: TypeAlias = str | Callable[[str], Iterable[str]]

FIRST_WORDS = "words-0.1"  # the rule by which corpora in format 1 were split
TOKENIZERS = ("words", "whitespace", "characters", FIRST_WORDS)

# ASCII characters that are part of no word, once the text is folded.
SEPARATORS = {
    "words": (range(39), range(40, 48), range(58, 97), range(123, 128)),
    "whitespace": (range(9, 14), range(28, 33)),
}


def nfc(text: str) -> str:
    """Composed accents, and no byte-order mark."""
    return normalize("NFC", text.replace("\ufeff", ""))


def word(item: Any) -> Word:
    """One word as it is given, in NFC. A token number is spelled in digits."""
    if isinstance(item, Marker):
        return item
    if isinstance(item, str):
        return nfc(item)
    if not isinstance(item, bool):
        with suppress(TypeError):
            return str(index(item))
    raise InvalidInput(f"{item!r:.40} is not text")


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

    @property
    def kind(self) -> str:
        """Its name, with every rule for words called "words"."""
        if callable(self.tokenize):
            return "function"
        return "words" if self.tokenize == FIRST_WORDS else self.tokenize

    def fold(self, text: str) -> str:
        """The text with the differences that splitting ignores taken out."""
        if self.tokenize in ("words", FIRST_WORDS):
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
        if self.tokenize == FIRST_WORDS:
            return tuple(_compiled(_FIRST_WORD).findall(text))
        return find_words(text)

    def phrase(self, phrase: object) -> Phrase:
        """A phrase, from a string to split or from its words."""
        if type(phrase) is tuple and _is_ascii(phrase):  # the commonest case needs no tidying
            return phrase
        if isinstance(phrase, str):
            return self(phrase)
        if isinstance(phrase, Marker | Integral):
            return (word(phrase),)
        if isinstance(phrase, bytes) or not isinstance(phrase, Iterable):
            raise InvalidInput(f"{phrase!r:.40} is not text")
        items = phrase.tolist() if isinstance(phrase, ndarray) else tuple(phrase)
        if len({isinstance(item, str) for item in items if not isinstance(item, Marker)}) > 1:
            other = next(item for item in items if not isinstance(item, str | Marker))
            raise InvalidInput(f"{other!r:.40} is not text")  # as in a row (7, "its text")
        return tuple(map(word, items))

    def agreeing(self, words: Iterable[Word]) -> "Splitter":
        """For words that came already split: this splitter, unless it would alter one of them."""
        fine = self.kind != "words" or all(self(str(w)) == (w,) for w in words)
        return self if fine else AT_SPACES

    def renewed(self, words: Iterable[Word]) -> "Splitter":
        """Today's rule for words in place of the first, if that would alter none of these."""
        today = Splitter("words")
        return today if self.tokenize == FIRST_WORDS and today.agreeing(words) == today else self

    def __str__(self) -> str:
        return str(getattr(self.tokenize, "__name__", self.tokenize))


AT_SPACES = Splitter("whitespace")


# What a word is, in a text that is already in lower case and NFC.


_JOINER = r"[\u200c\u200d]"  # part of the spelling of Persian and Hindi words
_INVISIBLE = rf"[[\p{{Cf}}\p{{Variation_Selector}}\u034f\u20e3]--{_JOINER}]"  # U+20E3 is a keycap
_UNJOINED = r"[\p{Latin}\p{Greek}\p{Cyrillic}\p{Common}]"  # these never spell with one
_IDLE_JOINERS = rf"{_JOINER}(?<={_UNJOINED}[\p{{M}}{_JOINER}]{{1,16}}|{_JOINER}{{2}})"

# The letters of scripts that are written without spaces.
_UNSPACED = (
    r"[[\p{L}\p{Nl}]&&[\p{Han}\p{Hiragana}\p{Katakana}\p{Bopomofo}\p{Yi}\p{Javanese}\p{Balinese}"
    r"\p{Line_Break=Complex_Context}ーｰ〆ﾞﾟ]]"
)
_SPACED = rf"[[\p{{L}}\p{{Nd}}]--{_UNSPACED}]"
_RUN = rf"{_SPACED}[{_SPACED}\p{{M}}]*"
_WORD = rf"{_UNSPACED}\p{{M}}*|{_RUN}(?:'{_RUN}|{_JOINER}[{_SPACED}\p{{M}}]+)*"
_LAST_SIGMA = r"(?<=\p{L}\p{M}*)σ(?![\p{L}\p{M}])"

_ASCII_WORD = "[a-zA-Z0-9]+(?:'[a-zA-Z0-9]+)*"  # the same, where it is all that can occur
_FIRST_RUN = r"[\p{L}\p{M}\p{Nd}]+"
_FIRST_WORD = rf"{_FIRST_RUN}(?:['\u200c\u200d]{_FIRST_RUN})*"


def find_words(text: str) -> tuple[str, ...]:
    """Runs of letters and digits, or in a script without spaces each letter with its marks.

    >>> find_words("don´t ta\\u2060ble οδοσ.αθηνα 美國")
    ("don't", 'table', 'οδος', 'αθηνα', '美', '國')
    """
    if text.isascii():
        return tuple(_compiled(_ASCII_WORD).findall(text))
    if not text.isalpha():
        text = _compiled(_IDLE_JOINERS).sub("", _compiled(_INVISIBLE).sub("", text))
        text = normalize("NFC", text.replace("´", "'").replace("i\u0307", "i"))  # from İ
    found = _compiled(_WORD).findall(text)
    return tuple(map(_with_sigmas, found) if "σ" in text or "ς" in text else found)


def _with_sigmas(word: str) -> str:
    """Each by its place in the word alone: ``lower`` looks past a full stop to choose."""
    return str(_compiled(_LAST_SIGMA).sub("ς", word.replace("ς", "σ")))


@cache
def _compiled(pattern: str) -> Any:
    import regex

    return regex.compile(pattern, regex.VERSION1)
