"""What a word is, in a text that is already in lower case and NFC."""

from functools import cache
from typing import Any
from unicodedata import normalize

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


def words(text: str) -> tuple[str, ...]:
    """Runs of letters and digits, or in a script without spaces each letter with its marks.

    >>> words("don´t ta\\u2060ble οδοσ.αθηνα 美國")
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


def first_words(text: str) -> tuple[str, ...]:
    """Runs of letters, marks and digits, in any script."""
    return tuple(_compiled(_FIRST_WORD).findall(text))


@cache
def _compiled(pattern: str) -> Any:
    import regex

    return regex.compile(pattern, regex.VERSION1)
