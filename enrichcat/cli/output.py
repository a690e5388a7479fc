r"""What a command prints. Its own words are ASCII, and users' words stay text.

``<START>`` and ``<END>`` name the markers. A real word spelled like one takes a backslash:
``\<END>``. In JSON a word is a string, and a marker is an object: ``{"marker": "END"}``.
"""

import errno
import os
import re
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TextIO

from ..errors import TooLarge, Undecided
from ..escape import plain
from ..markers import Marker, Phrase, Word

if TYPE_CHECKING:
    from ..text import Corpus, EmbeddedState, TextCategory

EXIT_CODES = {"proved": 0, "tested": 0, "refuted": 1, "undecided": 3}
BAD_INPUT, FAULT = 2, 70
WIDEST = 32  # characters of an exact number that people would still read
MARKER = r"(\\*)<(START|END)>"


class Answer(NamedTuple):
    data: dict[str, Any]  # for --json
    lines: list[str]  # for people
    code: int = 0

    def about(self, corpus: Any, containment: object = None) -> "Answer":
        """This answer, after an account of how the corpus was read."""
        words, total = len(corpus.vocabulary) - 2, corpus.total
        data = {**settings(corpus), "vocabulary": words, "total": number(total)}
        data |= {"containment": str(containment)} if containment else {}
        noun = "window" if corpus.boundary else "sequence"
        amount = counted(int(str(total)), noun) if str(total).isdigit() else f"weighted {noun}s"
        how = (f"{k} {data[k]}" for k in ("tokenize", "boundary", "containment") if data.get(k))
        size = f"{amount} of length {corpus.length} over {counted(words, 'word')}"
        sentence = f"Read {size} ({', '.join(how)})."
        return Answer({**self.data, "reading": data}, [sentence, *self.lines], self.code)

    def with_vectors(self, state: "EmbeddedState") -> "Answer":
        """This answer, after an account of a state's word vectors."""
        words, dimension = len(state.vectors), state.vectors.dimension
        sentence = f"Embedded {counted(words, 'word')} in {counted(dimension, 'dimension')}."
        vectors = {"words": words, "dimension": dimension}
        return Answer({**self.data, "vectors": vectors}, [sentence, *self.lines], self.code)


def settings(corpus: "Corpus") -> dict[str, Any]:
    """The reading options that give a corpus."""
    how = {"tokenize": str(corpus.splitter), "boundary": corpus.boundary}
    return {"length": corpus.length, **how, "sequences": corpus.boundary is None}


def write(stream: TextIO, lines: Iterable[str]) -> None:
    """Print lines in any locale. A reader that has left changes nothing, not even the exit code."""
    if not stream:  # it was closed before the program began
        return
    text = "".join(f"{plain(line)}\n" for line in lines)
    encoding = stream.encoding or "utf-8"
    try:
        print(text.encode(encoding, "backslashreplace").decode(encoding), end="", file=stream)
        stream.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # Python flushes again at exit
        if not isinstance(error, BrokenPipeError) and error.errno != errno.EINVAL:  # on Windows
            raise


def table(rows: Iterable[Sequence[object]]) -> list[str]:
    """Indented columns.

    >>> table([("dog", 1), ("black cat", 2)])
    ['  dog        1', '  black cat  2']
    """
    from rich.cells import cell_len, set_cell_size

    cells = [[plain(str(cell)) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    return ["  " + "  ".join(map(set_cell_size, row, widths)).rstrip() for row in cells]


def number(value: Any) -> str | float:
    """For JSON: an exact number is a string, and an approximate one is a float."""
    from .. import scalars

    return str(value) if scalars.is_exact(value) else float(value)


def figure(value: Any) -> str:
    """For people: an exact number, beside its decimal where that helps.

    >>> from fractions import Fraction
    >>> figure(Fraction(2, 3)), figure(Fraction(1)), figure(0.123456)
    ('2/3 (0.6667)', '1', '~0.1235')
    >>> figure(3 * 10**400), figure(Fraction(1, 10**400))
    ('~3.000e+400', '~1.000e-400')
    """
    from .. import scalars

    exact, near = str(value), scalars.rounded(value)
    if not scalars.is_exact(value) or len(exact) > WIDEST:
        fits = isinstance(value, float) or scalars.fits_float(abs(value))
        return f"~{float(near):.4g}" if fits else f"~{scalars.to_sympy(value).evalf(4)!s}"
    return exact if exact.isdigit() else f"{exact} ({float(near):.4g})"


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "word"), counted(1200, "word")
    ('1 word', '1,200 words')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


class Figures:
    """Named figures, of which some may pass a limit of work. The rest are still worth printing."""

    def __init__(self, **jobs: Callable[[], Any]) -> None:
        self.values: dict[str, Any] = {}
        self.omitted: dict[str, str] = {}
        for name, job in jobs.items():
            try:
                self.values[name] = job()
            except (TooLarge, Undecided) as error:
                self.omitted[name] = str(error)

    def number(self, name: str) -> str | float | None:
        return number(self.values[name]) if name in self.values else None

    def figure(self, name: str) -> str:
        return figure(self.values[name]) if name in self.values else "omitted"

    def notes(self) -> list[str]:
        return [f"Omitted {name}: {reason}" for name, reason in self.omitted.items()]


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
