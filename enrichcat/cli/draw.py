"""``enrichcat draw``: a picture of a text or of one phrase."""

from os.path import exists
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from ..errors import InvalidInput
from ..markers import Phrase
from .options import SOURCES_HELP, Count, Place, Reading, parse, spare, whole
from .output import Answer, phrase_data, quoted

if TYPE_CHECKING:
    from ..text import TextCategory

Kind = Literal["category", "functor", "operator", "spectrum", "tensor", "state", "senses"]


def draw(
    arguments: Annotated[
        list[str],
        Argument(
            metavar="SOURCE... [PHRASE]",
            help=f"{SOURCES_HELP} The last of several is the phrase, unless it is a path that "
            "exists and has a dot or a slash.",
        ),
    ],
    output: Annotated[str, Option("--output", "-o", metavar="FILE", help="The picture to write.")],
    reading: Reading,
    kind: Annotated[
        Kind,
        Option(
            help="The Hasse diagram of the phrases; the same beside their operators; an operator's "
            "heat map, spectrum or tensor diagram; the tensor diagram of the state; or a "
            "phrase's contexts, coloured by sense."
        ),
    ] = "category",
    limit: Annotated[int | None, whole("The most neighbours, labels or eigenvalues.")] = None,
    count: Count = None,
    containment: Annotated[
        Place | None, Option(help="Where a phrase lies.  [default: suffix, or anywhere for senses]")
    ] = None,
) -> Answer:
    """Draw a text, or one phrase, as .svg, .png or .pdf, or a category or a functor as TikZ (.tex).

    With a phrase, a diagram shows its neighbourhood. Without one, it shows the whole category,
    or if that is large, the neighbourhood of the commonest word; and the operator is the reduced
    density of the last word.

    Example: enrichcat draw book.txt king --kind functor -o king.svg
    """
    from ..display.diagrams import MAX_OBJECTS
    from ..drawing.files import DIAGRAMS, FORMATS, picture_format
    from ..text import TextCategory

    typed = arguments[-1]
    has_phrase = len(arguments) > 1 and not _is_path(typed)
    sources = arguments[:-1] if has_phrase else arguments
    file_format = picture_format(output, DIAGRAMS if kind in ("category", "functor") else FORMATS)
    spare(sources, output)
    if kind == "senses" and (limit or not has_phrase):
        raise InvalidInput("--kind senses needs a phrase, and takes --count rather than --limit")
    if count and kind != "senses":
        raise InvalidInput("--count is the number of senses, for --kind senses")
    containment = containment or ("anywhere" if kind == "senses" else "suffix")
    corpus = reading.corpus(sources)
    text = TextCategory(corpus.embed() if kind == "senses" else corpus, containment)
    s = parse(text, typed) if has_phrase else None
    if s and kind == "state":
        raise InvalidInput("--kind state draws the whole text, and takes no phrase")
    if not s and kind in ("category", "functor") and len(text.listed_objects()) > MAX_OBJECTS:
        s = _commonest(text)
    _picture(text, s, kind, count, **({"limit": limit} if limit else {})).save(output)
    phrase = phrase_data(text, s) if s else {"phrase": None, "words": None}
    data = {"output": output, "format": file_format, "kind": kind, **phrase}
    subject = f" for {quoted(text, s)}" if s else ""
    return Answer(data, [f"Drew the {kind}{subject} in {output}."]).about(corpus, containment)


def _is_path(argument: str) -> bool:
    """So that a folder called ``dog`` does not hide the phrase, nor the current one a full stop."""
    shaped = bool(Path(argument).suffix) or ("/" in argument and argument != "/")
    return argument == "-" or (shaped and exists(argument))


def _commonest(text: "TextCategory") -> Phrase:
    words = [(word,) for word in text.state.known_words()]
    weights = text.index.weights(words)
    return words[weights.index(max(weights))]


def _picture(text: "TextCategory", s: Any, kind: Kind, count: int | None, **limit: Any) -> Any:
    from .. import display
    from ..text import DensityFunctor

    corpus: Any = text.state
    match kind:
        case "category":
            return display.draw_category(text, s, **limit)
        case "functor":
            return display.draw_functor(DensityFunctor(text), s, **limit)
        case "senses":
            senses = DensityFunctor(text).senses(s, count)
            return display.plot_senses(senses, title=f"The senses of {quoted(text, s)}")
        case "state":
            return display.draw_state(corpus)
        case "tensor":
            return display.draw_phrase(text, s) if s else display.draw_density(corpus, -1)
    density = text.operator(s, normalized=True) if s else corpus.reduced_density(-1)
    title = f"The density of {quoted(text, s) if s else 'the last word'}"
    plot = display.plot_operator if kind == "operator" else display.plot_spectrum
    return plot(density, title=title, **limit)
