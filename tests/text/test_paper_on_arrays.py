"""Past a few thousand phrases the paper is proved on arrays, and each such proof can be lost."""

from fractions import Fraction
from functools import cache
from math import inf
from random import Random

import numpy as np
import pytest

import enrichcat as ec
from enrichcat.text import paper
from enrichcat.text.index.trie import TrieIndex
from enrichcat.text.statements import array_proofs
from enrichcat.theory.checking.checker import backend_for
from tests.test_mutations import mutate

from .oracle import ENTANGLED

STATEMENTS = dict(paper.STATEMENTS)
SAMPLED = {"Proposition 4.1", "Proposition 5.2"}
PROVED = [name for name in STATEMENTS if name not in SAMPLED]
BY_THE_INDEX = PROVED[1:]  # Proposition 2.1 reads the reduced density instead
OF_EXTENSIONS = {"Lemma 3.1", "Proposition 3.2"}


@cache
def lines():
    random, words = Random(0), [f"w{i}" for i in range(200)]
    shares = [1 / (rank + 1) for rank in range(len(words))]
    return [random.choices(words, shares, k=12) for _ in range(300)]


def large(containment="suffix", sites=(-1,), kind=ec.TextCategory):
    text = kind(ec.Corpus.from_text(lines(), 3 + len(sites)), containment, sites)
    assert len(text.objects()) > paper.SMALL
    return text


@pytest.fixture
def verdicts(monkeypatch):
    """Of some statements alone."""

    def some(text, names):
        monkeypatch.setattr(paper, "STATEMENTS", {name: STATEMENTS[name] for name in names})
        return {name: str(report.verdict) for name, report in ec.check_paper(text).items()}

    return some


def lost(found):
    return bool(found) and set(found.values()) <= {"refuted", "undecided"}


@pytest.mark.slow
@pytest.mark.parametrize("containment", ["suffix", "prefix", "anywhere"])
@pytest.mark.parametrize("sites", [(-1,), (-1, 1)])
def test_all_but_two_are_proved(containment, sites, verdicts, monkeypatch):
    monkeypatch.setattr("enrichcat.text.index.forest.SHARD", 1024)
    names = set(STATEMENTS) - (OF_EXTENSIONS if containment == "anywhere" else set())
    expected = {name: "tested" if name in SAMPLED else "proved" for name in names}
    assert verdicts(large(containment, sites), STATEMENTS) == expected


@pytest.mark.parametrize("scale", [Fraction(1, 7), 10**30, 0.5])
@pytest.mark.slow
def test_only_exact_weights_are_proved(scale, verdicts):
    weights = {s: scale * weight for s, weight in large().state.weights().items()}
    found = verdicts(ec.TextCategory(ec.Corpus.from_weights(weights)), PROVED)
    assert set(found.values()) == {"tested" if type(scale) is float else "proved"}


@pytest.mark.parametrize("containment", ["suffix", "prefix", "anywhere"])
@pytest.mark.parametrize("damage", ["count", "entry", "bound"])
def test_one_wrong_number_in_the_index(damage, containment, verdicts):
    text = large(containment)
    [shard] = text.index.forest.shards
    level = shard.levels[1]
    wide = int((level.bounds[1:] - level.bounds[:-1]).argmax())
    array = {"count": level.weights, "entry": shard.matrix.weights, "bound": level.bounds}[damage]
    array[wide] += 1
    assert lost(verdicts(text, BY_THE_INDEX))


@pytest.mark.parametrize("containment", ["suffix", "prefix", "anywhere"])
@pytest.mark.parametrize(
    "made",
    [lambda C: C, lambda C: C.op(), lambda C: C.change_base(ec.NEG_LOG), lambda C: C.support()],
)
def test_the_category_and_what_is_made_of_it_are_proved_on_arrays(made, containment):
    report = ec.check(made(text := large(containment)), budget=100)
    assert report.verdict == "proved" and report.method.startswith("whole arrays")
    text.index.forest.shards[0].levels[1].weights[100] += 10**6
    assert ec.check(made(text), budget=100).verdict in ("refuted", "undecided")


def test_a_change_of_base_that_no_theorem_vouches_for_is_not_carried():
    steep = ec.BaseChange(ec.UNIT_INTERVAL, ec.COST, lambda p: (1 / p - 1) ** 2 if p else inf)
    assert ec.check(large().change_base(steep), budget=2000).verdict == "refuted"


def relabel(shard):
    """Move a row's only entry to the next continuation. Every count and trace stays right."""
    indptr, columns, _ = shard.matrix
    starts = indptr[:-1][indptr[1:] - indptr[:-1] == 1]
    columns[next(i for i in starts[100:] if columns[i] < columns.max())] += 1


@pytest.mark.parametrize("containment", ["prefix", "anywhere"])
def test_a_wrong_continuation_loses_the_diagonal_alone(containment, verdicts):
    text = large(containment)
    relabel(text.index.forest.shards[0])
    found = verdicts(text, PROVED)
    assert lost({"": found.pop("Proposition 3.1")})
    assert set(found.values()) == {"proved"}


@pytest.mark.parametrize("damage", ["entry", "continuation", "bound"])
def test_one_wrong_number_in_the_reduced_density(damage, verdicts):
    text = large()
    [shard] = text.state._views.trie(text.containment, text.open_sites, whole=True).forest.shards
    indptr = shard.matrix.indptr
    if damage == "entry":
        shard.matrix.weights[100] += 1
    elif damage == "bound":
        indptr[(indptr[1:] - indptr[:-1]).argmax() + 1] -= 1
    else:
        relabel(shard)
    assert lost(verdicts(text, ["Proposition 2.1"]))


def test_a_phrase_that_selects_a_context_without_it(verdicts):
    """Its rows still hold those of its extensions, and add up to its count."""
    text = large("anywhere")
    [shard] = text.index.forest.shards
    words = shard.levels[0]
    rows = words.rows(len(words.keys) - 1)
    stray = len(shard.matrix.indptr) - 2
    while stray in rows:
        stray -= 1
    words.weights[-1] += shard.levels[-1].weights[stray]
    postings = np.concatenate([words.postings[: -len(rows)], np.sort([*rows, stray])])
    words.bounds[-1] += 1
    object.__setattr__(shard, "levels", (words._replace(postings=postings), *shard.levels[1:]))
    assert lost(verdicts(text, ["Proposition 3.1", "Corollary 3.1"]))
    assert verdicts(text, ["Theorem 5.1"]) == {"Theorem 5.1": "proved"}


@pytest.mark.slow
@pytest.mark.parametrize("containment", ["suffix", "prefix", "anywhere"])
def test_no_damage_to_any_array_gives_a_wrong_proof(containment, monkeypatch):
    """After each change of one number, what a route claims must hold in every case."""
    monkeypatch.setattr("enrichcat.text.backends.FEW", 0)
    text = ec.TextCategory(ec.Corpus.from_weights(ENTANGLED), containment)
    whole = text.state._views.trie(ec.text.containment.SUFFIX, text.open_sites, whole=True)
    indexes = (text.index, whole)
    parts = [part for i in indexes for x in i.forest.shards for part in (*x.levels, x.matrix)]
    arrays = [a for part in parts for a in part if a is not None and a.flags.writeable]
    seen = set()
    for array, i, change in ((a, i, c) for a in arrays for i in range(len(a)) for c in (1, -1)):
        array[i] += change
        proofs = array_proofs(text)
        for name in PROVED:
            seen |= claimed(text, proofs, name)
        array[i] -= change
    assert seen == {"proved", "undecided"}


def claimed(text, proofs, name):
    """What the routes alone say of a statement, with each proof held against the plain law."""
    try:
        claim = STATEMENTS[name](text)
        laws = proofs.routed(claim).laws() if claim else ()
        found = {str(backend_for(law).prove(law, None, 1).report.verdict) for law in laws}
    except (IndexError, ValueError):  # the arrays no longer spell sequences
        return set()
    assert found != {"proved"} or ec.check(claim, plain=True).verdict == "proved"
    return found


MUTANTS = {
    "Proposition 2.1": (
        ec.Corpus.reduced_density,
        "divide(1, self.total)",
        "divide(2, self.total)",
    ),
    "Lemma 3.1": (TrieIndex.extensions, "return longer", "return longer[1:] or longer"),
    "Proposition 3.1": (ec.PositiveOperator.born, "divide(weight, total)", "divide(1, total + 1)"),
    "Proposition 3.2": (ec.TextCategory.hom, "self.weight(t) if", "self.weight(s) if"),
    "Corollary 3.1": (ec.TextCategory.contexts, "contexts(s))", "contexts(s)) * 2"),
    "Proposition 4.2": (ec.loewner, "decide(B._sum, A._sum)", "decide(A._sum, B._sum)"),
    "Proposition 5.1": (ec.TextCategory.hom, "self.weight(t) if", "self.weight(t) + 1 if"),
}


@pytest.mark.parametrize("name", MUTANTS)
def test_a_wrong_definition_loses_the_proof(name, verdicts, monkeypatch):
    mutate(monkeypatch, *MUTANTS[name])
    assert lost(verdicts(large(), [name]))


@pytest.mark.parametrize(
    "method", ["hom", "weight", "operator", "probability", "contexts", "extensions", "canonical"]
)
def test_a_subclass_gets_no_route(method):
    def same(self, *given, **named):
        return getattr(ec.TextCategory, method)(self, *given, **named)

    assert array_proofs(large(kind=type("Plain", (ec.TextCategory,), {}))) is not None
    assert array_proofs(large(kind=type("Changed", (ec.TextCategory,), {method: same}))) is None


def test_other_states_and_orders_get_no_route():
    corpus = ec.Corpus.from_weights(ENTANGLED)
    assert array_proofs(ec.TextCategory(corpus, lambda s, t: t[-len(s) :] == s)) is None
    assert array_proofs(ec.TextCategory(large().state.embed(dimension=4))) is None


def test_single_words_have_only_their_identities(verdicts):
    text = ec.TextCategory(ec.Corpus.from_text([list(map(str, range(paper.SMALL + 1)))], 2))
    assert set(verdicts(text, PROVED).values()) == {"proved"}
