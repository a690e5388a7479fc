r"""Phrases on the command line, in tables and in JSON.

``<START>`` and ``<END>`` name the markers. A real word spelled like one takes a backslash:
``\<END>``. In JSON a word is a string, and a marker is an object: ``{"marker": "END"}``.
"""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ..errors import InvalidInput
from ..markers import Marker, Phrase, Word
from .output import number

if TYPE_CHECKING:
    from ..text import TextCategory

PHRASE_HELP = "A phrase, in quotes if it has several words. <START> and <END> name the markers."
MARKER = r"(\\*)<(START|END)>"

Typed = Annotated[str, Argument(metavar="PHRASE", help=PHRASE_HELP)]
Limit = Annotated[int, Option(min=1, metavar="N", help="The most rows in a list.")]


def parse(text: "TextCategory", typed: str) -> Phrase:
    """The phrase, split as the corpus was."""
    # In an ASCII locale, Python hands over the bytes of other scripts undecoded.
    typed = typed.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
    splitter = text.state.splitter
    pattern = rf"(?<!\S){MARKER}(?!\S)" if splitter.tokenize == "whitespace" else MARKER

    def words() -> Iterator[Word]:
        start = 0
        for found in re.finditer(pattern, typed):
            yield from splitter(typed[start : found.start()])
            backslashes, marker = found.groups()
            yield from splitter(found[0][1:]) if backslashes else [Marker[marker]]
            start = found.end()
        yield from splitter(typed[start:])

    if not (phrase := tuple(words())):
        raise InvalidInput(f'there is no word in the phrase "{typed}" under --tokenize {splitter}')
    return text.canonical(phrase)


def written(text: "TextCategory", phrase: Phrase) -> str:
    """The phrase as it would be typed."""
    words = ("\\" + w if isinstance(w, str) and re.fullmatch(MARKER, w) else str(w) for w in phrase)
    return ("" if text.state.splitter.tokenize == "characters" else " ").join(words)


def quoted(text: "TextCategory", phrase: Phrase) -> str:
    return f'"{written(text, phrase)}"'


def cell(text: "TextCategory", phrase: Phrase) -> str:
    """For a table: in quotes only where a space would be lost."""
    bare = written(text, phrase)
    return bare if bare == bare.strip() else quoted(text, phrase)


def word_data(word: Word) -> str | dict[str, str]:
    return {"marker": word.name} if isinstance(word, Marker) else word


def phrase_data(text: "TextCategory", phrase: Phrase) -> dict[str, Any]:
    return {"phrase": written(text, phrase), "words": list(map(word_data, phrase))}


def vector_data(vector: dict[Word, Any]) -> list[dict[str, Any]]:
    return [{"word": word_data(word), "coefficient": number(x)} for word, x in vector.items()]


def combination(text: "TextCategory", vector: dict[Word, Any], limit: int) -> str:
    """A vector as a sum of words, the largest terms first."""
    terms = sorted(vector.items(), key=lambda term: -abs(float(term[1])))
    shown = [
        f"{'-' if x < 0 else '+'} {abs(float(x)):.3g} {quoted(text, (word,))}"
        for word, x in terms[:limit]
    ]
    more = [f"+ {len(terms) - limit:,} more"] if len(terms) > limit else []
    return " ".join(shown + more).removeprefix("+ ")
