"""``enrichcat similar``: the words whose densities are most like a phrase's."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from .output import Answer, counted, number, table
from .phrases import Limit, Typed, cell, parse, phrase_data, quoted
from .sources import Containment, Reading, Sources, account

if TYPE_CHECKING:
    from ..markers import Phrase
    from ..text import DensityFunctor, EmbeddedState


def similar(
    sources: Sources,
    phrase: Typed,
    reading: Reading,
    limit: Limit = 10,
    containment: Containment = "anywhere",
) -> Answer:
    """Find the words that are used most like a phrase.

    Word vectors are learnt from the text, unless `enrichcat build --embed` saved them with it.
    Similarity is symmetric, and opposites often score high: it is not entailment.

    Example: enrichcat similar book.txt king
    """
    rho, s, how, lines = embedded(reading, sources, containment, phrase)
    text, found = rho.text, rho.similar(s, limit)
    results = [{**phrase_data(text, t), "similarity": number(x)} for t, x in found.items()]
    cells = [(cell(text, t), f"{x:.3f}") for t, x in found.items()]
    lines += [
        f"Words like {quoted(text, s)}:",
        *table([("word", "similarity"), *cells] if cells else [("none",)]),
    ]
    return Answer({**phrase_data(text, s), "results": results, **how}, lines)


def embedded(
    reading: Reading, sources: Sequence[str], containment: str, typed: str
) -> tuple["DensityFunctor", "Phrase", dict[str, Any], list[str]]:
    """The functor of the embedded text, the phrase, and how they came about: as data, and lines."""
    from ..text import DensityFunctor, TextCategory

    corpus = reading.corpus(sources)
    state = corpus.embed()
    text = TextCategory(state, containment)
    s = parse(text, typed)
    (how, read), (vectors, made) = account(corpus, containment), account_of_vectors(state)
    return DensityFunctor(text), s, {"reading": how, "vectors": vectors}, [read, made]


def account_of_vectors(state: "EmbeddedState") -> tuple[dict[str, int], str]:
    """A state's vectors: as data, and in a sentence."""
    words, dimension = len(state.vectors), state.vectors.dimension
    sentence = f"Embedded {counted(words, 'word')} in {counted(dimension, 'dimension')}."
    return {"words": words, "dimension": dimension}, sentence
