"""Generated prose: English grammar round invented words, which follow Zipf's law."""

from functools import cache
from itertools import accumulate, product
from random import Random

SYLLABLES = [c + v for c in "bdfgklmnprstv" for v in "aeiou"]
GRAMMAR = {
    "sentence": ["clause", "clause , joint clause", "clause place", "place , clause"],
    "clause": ["thing verb thing", "thing verb", "thing is adjective", "it verb thing place"],
    "thing": ["the noun", "the noun", "a noun", "the adjective noun", "the noun of thing", "noun"],
    "place": ["in thing", "to thing", "with thing", "of thing"],
    "joint": ["and", "but", "if", "when", "because"],
}


@cache
def _lexicon():
    stems = ["".join(pair) for pair in product(SYLLABLES, repeat=2)]
    Random(0).shuffle(stems)
    return {
        "noun": ["object", "king", *stems[:2500]],
        "verb": [f"{stem}s" for stem in stems[2500:3300]],
        "adjective": [f"{stem}nic" for stem in stems[3300:4000]],
    }


@cache
def _zipf(size):
    return list(accumulate(1 / rank for rank in range(1, size + 1)))


def _words(symbol, random):
    if symbol in GRAMMAR:
        return [w for part in random.choice(GRAMMAR[symbol]).split() for w in _words(part, random)]
    choices = _lexicon().get(symbol, [symbol])
    return random.choices(choices, cum_weights=_zipf(len(choices)))


def sentences(count, seed=0):
    """Each has about a dozen words, a capital and a full stop."""
    random = Random(seed)
    spaced = (" ".join(_words("sentence", random)) for _ in range(count))
    return [f"{text.replace(' ,', ',').capitalize()}." for text in spaced]


def paragraphs(count, seed=0):
    """Each is one line of one to six sentences."""
    random, rest = Random(seed), iter(sentences(6 * count, seed))
    return [" ".join(next(rest) for _ in range(random.randint(1, 6))) for _ in range(count)]


@cache
def prose(count=6000):
    """So many sentences, one a line, with a blank line after every fifth."""
    return "".join(f"{s}\n" if i % 5 else f"{s}\n\n" for i, s in enumerate(sentences(count), 1))
