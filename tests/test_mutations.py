"""Each definition is made wrong in its source, and a check that was proved no longer is.

The function keeps its identity, so no accelerator can tell, as if the file had been edited.
"""

import inspect
import textwrap
from fractions import Fraction
from functools import cache
from random import Random

import pytest

import enrichcat as ec
from enrichcat.theory import categories, quantales
from enrichcat.theory.checking.checker import EVERY_CASE

from .text.oracle import EXAMPLE_2

SMALL, LARGE = "small", "large"


@cache
def corpus(size):
    if size == SMALL:
        return ec.Corpus.from_sequences(EXAMPLE_2)
    random, words = Random(0), [f"w{i}" for i in range(300)]
    shares = [1 / (rank + 1) for rank in range(len(words))]
    return ec.Corpus.from_text([random.choices(words, shares, k=12) for _ in range(500)], 4)


def text(size):
    return ec.TextCategory(corpus(size))


def costs(size):
    return text(size).op().change_base(ec.NEG_LOG)


def theorem(size):
    return ec.DensityFunctor(text(size))


def inequality(size):
    return ec.DensityFunctor(text(size), normalized=True)


def ladder(size, step=Fraction(1, 2)):
    """Every triangle along it is a tie, so that no wrong product has room."""
    count = 3 if size == SMALL else 60
    homs = [[step ** (b - a) if a <= b else 0 for b in range(count)] for a in range(count)]
    return ec.FiniteCategory(range(count), homs)


def reversal(size):
    C = ladder(size)
    return ec.Functor(C.op(), C, lambda n: len(C.objects()) - 1 - n)


def inclusion(size):
    C = ladder(size)
    return ec.Functor(C.restrict(C.objects()[1:]), C, lambda n: n)


def projection(size):
    C = ladder(size)
    return ec.Functor(ladder(SMALL) * C, C, lambda pair: pair[1])


def metric(size):
    return ladder(size).change_base(ec.BaseChange(ec.UNIT_INTERVAL, ec.GODEL, lambda p: int(p > 0)))


MUTANTS = {
    "𝓛's hom": (ec.TextCategory.hom, "self.weight(t) if", "self.weight(s) if", theorem),
    "𝓛's hom, in 𝓛": (ec.TextCategory.hom, "self._seen_weight(s)", "self.weight(s) + 1", text),
    "𝓛's hom as a cost": (
        ec.TextCategory.hom,
        "self.weight(t) if",
        "self.weight(t) ** 2 / (self.weight(t) + 1) if",
        costs,
    ),
    "the weight in π": (ec.TextCategory.weight, "return ", "return 1 + ", theorem),
    "π": (ec.TextCategory.probability, "self.index.total", "self.index.total + 1", theorem),
    "ρ̂_s": (ec.TextCategory.operator, "divide(1, whole)", "divide(len(s), whole)", theorem),
    "ρ_s": (ec.TextCategory.operator, "self.weight(s) if", "self.weight(s) + 1 if", inequality),
    "the Loewner order": (ec.loewner, "decide(B._sum, A._sum)", "decide(A._sum, B._sum)", theorem),
    "𝓓's hom": (ec.OperatorCategory.hom, "ratio, a, b)", "ratio, a, b) ** 2", theorem),
    "𝓖's hom": (ec.GradedOperatorCategory.hom, "grade, a, b)", "grade, a, b) ** 2", inequality),
    "a base's product": (quantales.UnitInterval._times, "a * b", "min(a, b)", ladder),
    "a base's order": (quantales.UnitInterval.leq, "leq(a, b)", "leq(a, b * b)", ladder),
    "the opposite": (categories.Opposite.hom, "hom(b, a)", "hom(a, b)", reversal),
    "a restriction": (categories.Restriction.hom, "self.member(b)", "self.member(a)", inclusion),
    "a product": (categories.Product.hom, "hom(x, y)", "hom(y, x)", projection),
    "a change of base": (categories.Changed.hom, "hom(a, b)", "hom(b, a)", metric),
}


def mutate(monkeypatch, function, old, new):
    function = inspect.unwrap(function)
    source = textwrap.dedent(inspect.getsource(function))
    assert old in source
    namespace = dict(function.__globals__)
    exec("from __future__ import annotations\n" + source.replace(old, new), namespace)
    monkeypatch.setattr(function, "__code__", namespace[function.__name__].__code__)


@pytest.mark.parametrize("size", [SMALL, LARGE])
@pytest.mark.parametrize("name", MUTANTS)
def test_a_wrong_definition_loses_the_proof(name, size, monkeypatch):
    function, old, new, make = MUTANTS[name]
    before = ec.check(make(size))
    assert before.verdict == "proved"
    assert (before.method == EVERY_CASE) == (size == SMALL)
    mutate(monkeypatch, function, old, new)
    assert ec.check(make(size)).verdict in ("refuted", "undecided")


@pytest.mark.parametrize("size", [SMALL, LARGE])
@pytest.mark.parametrize(
    "place",
    ["enrichcat.text.index.trie.TrieIndex.rows", "enrichcat.operators.order.deciding.decide"],
)
def test_the_theorem_needs_operators_and_their_order(place, size, monkeypatch):
    monkeypatch.setattr(place, lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        ec.check(theorem(size))


def test_the_papers_example_needs_no_accelerator():
    reports = ec.check_paper(text(SMALL)).values()
    assert {(report.verdict, report.method) for report in reports} == {("proved", EVERY_CASE)}
