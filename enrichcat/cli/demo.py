"""``enrichcat demo``: the paper's examples, worked out as it runs."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from ..markers import spell
from .corpora import verdicts
from .output import Answer, table

if TYPE_CHECKING:
    from ..operators import PositiveOperator
    from ..text import Corpus, DensityFunctor

WEATHER = ["big mountain", "tall mountain", "cold winter", "chilly winter"]
ANIMALS = [
    "small black dog barks",
    "small white dog barks",
    "big black dog runs",
    "big white cat runs",
    "small black cat runs",
]
WEIGHTS = {"a u x": 1, "a u y": 2, "b u x": 3, "b u y": 1, "a v x": 2, "b v y": 1}


def demo() -> Answer:
    """Work through the paper's examples.

    They are from Bradley and Vlassopoulos, "Language Modeling with Reduced Densities".
    """
    from ..text import Corpus, DensityFunctor, TextCategory, check_paper

    animals = DensityFunctor(TextCategory(Corpus.from_sequences(ANIMALS)))
    weighted = DensityFunctor(TextCategory(Corpus.from_weights(WEIGHTS)))
    answer = verdicts(check_paper(animals.text))
    lines = [
        "Bradley and Vlassopoulos, Language Modeling with Reduced Densities (arXiv 2007.03834)",
        *_densities(Corpus.from_sequences(WEATHER)),
        *_phrases(animals),
        *_roots(weighted),
        *_heading("The paper's statements, checked on Examples 2 to 4"),
        *answer.lines,
        "",
        "Now try a text of your own: enrichcat check FILE",
    ]
    return answer._replace(lines=lines)


def _densities(corpus: "Corpus") -> Iterator[str]:
    yield from _heading("Example 1: a reduced density knows more than the marginal on its diagonal")
    yield ", ".join(WEATHER)
    first = corpus.reduced_density(0)
    yield from _matrix("The first word's density", first, ["big", "tall", "cold", "chilly"])
    yield from _matrix("The last word's density", corpus.reduced_density(1))


def _phrases(rho: "DensityFunctor") -> Iterator[str]:
    yield from _heading("Examples 2 to 4: each phrase s has an operator rho(s) on the next word")
    yield from (f"  {sequence}" for sequence in ANIMALS)
    for s in ("dog", "black dog", "black cat"):
        yield from _matrix(f"rho({s})", rho(s))
    parts = " + ".join(f"{w} {spell(t)}" for t, w in rho.decompose("dog").items())
    yield from ("", f"Scaled to trace 1, they mix: dog = {parts}")
    yield from _homs(rho, [("dog", "black dog"), ("black dog", "dog"), ("dog", "black cat")])
    yield 'So the operators relate "dog" to "black cat", and the text does not.'


def _roots(rho: "DensityFunctor") -> Iterator[str]:
    yield from _heading("Off the diagonal, the entries are exact square roots")
    yield "Weights: " + ", ".join(f"{s} = {weight}" for s, weight in WEIGHTS.items())
    for s in ("u", "v"):
        yield from _matrix(f"rho({s})", rho(s))
    yield from _homs(rho, [("u", "a u"), ("u", "v")])
    yield "So a smaller diagonal is not enough to put rho(v) below rho(u)."


def _heading(title: str) -> list[str]:
    return ["", title, "-" * len(title)]


def _matrix(name: str, A: "PositiveOperator", basis: Sequence[Any] = ()) -> list[str]:
    labels = basis or A.basis
    rows = [(x, *(A[x, y] for y in labels)) for x in labels]
    return ["", f"{name}:", *table([("", *labels), *rows])]


def _homs(rho: "DensityFunctor", pairs: Sequence[tuple[str, str]]) -> list[str]:
    rows = [(s, t, rho.source.hom(s, t), rho.target.hom(rho(s), rho(t))) for s, t in pairs]
    return ["", *table([("from", "to", "hom of phrases", "hom of operators"), *rows])]
