"""``enrichcat senses``: the clusters of a phrase's uses."""

from typing import Annotated

from typer import Option

from .output import Answer, counted, number
from .phrases import Typed, phrase_data, quoted, word_data, written
from .similar import embedded
from .sources import Containment, Reading, Sources

SHOWN = 3  # contexts of a sense that are printed for people

Count = Annotated[
    int | None,
    Option(min=1, metavar="N", help="How many senses.  [default: the clearest split]"),
]


def senses(
    sources: Sources,
    phrase: Typed,
    reading: Reading,
    count: Count = None,
    containment: Containment = "anywhere",
) -> Answer:
    """Split the uses of a phrase into senses.

    Each has its share of the phrase's probability, its typical words, and passages to read. Word
    vectors are learnt from the text, unless `enrichcat build --embed` saved them with it.

    Example: enrichcat senses book.txt bank
    """
    rho, s, how, lines = embedded(reading, sources, containment, phrase)
    text, found = rho.text, rho.senses(s, count)
    lines.append(f"{quoted(text, s)} has {counted(len(found), 'sense')}:")
    for place, sense in enumerate(found, start=1):
        words = ", ".join(written(text, (word,)) for word in sense.words) or "no typical word"
        lines.append(f"  {place}. {float(sense.share):.0%}  {words}")
        lines += [f"       {quoted(text, context)}" for context in sense.contexts[:SHOWN]]
    results = [
        {
            "share": number(sense.share),
            "words": list(map(word_data, sense.words)),
            "contexts": [phrase_data(text, context) for context in sense.contexts],
        }
        for sense in found
    ]
    return Answer({**phrase_data(text, s), "senses": results, **how}, lines)
