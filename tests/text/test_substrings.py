"""The index under ``anywhere``, and the forests that running text grows on first use."""

import pickle
from random import Random

import numpy as np
import pytest
from attrs import evolve

import enrichcat as ec
from enrichcat.text.containment import ANYWHERE
from enrichcat.text.index import substrings
from enrichcat.text.index.audit import _lists_its_runs
from enrichcat.text.index.forest import Forest
from tests.prose import prose


def scattered(seed, length):
    """Sequences that are not the windows of a text, with runs that repeat inside them."""
    random = Random(seed)
    return ec.Corpus.from_sequences(random.choices("abc", k=length) for _ in range(30))


@pytest.mark.parametrize("length", [2, 3, 6])
@pytest.mark.parametrize("deepest", [0, 32])
def test_each_phrase_lists_the_contexts_that_hold_it(length, deepest, monkeypatch):
    monkeypatch.setattr("enrichcat.text.index.audit.DEEPEST", deepest)
    monkeypatch.setattr(substrings, "BATCH", 7)
    monkeypatch.setattr("enrichcat.text.index.forest.SHARD", 8)
    weights = (corpus := scattered(length, length)).weights()
    text = ec.TextCategory(corpus, "anywhere")
    assert set(text.objects()) == {s for x in weights for s in ANYWHERE.parts(x[:-1])}
    for s in text.objects():
        holders = [x for x in weights if ANYWHERE.leq(s, x[:-1])]
        assert text.contexts(s) == sorted({x[:-1] for x in holders})
        assert text.weight(s) == sum(map(weights.get, holders))
    assert ec.check(ec.DensityFunctor(text)).verdict == "proved"


def test_any_change_of_a_listed_row_is_seen():
    [shard] = ec.TextCategory(scattered(0, 5), "anywhere").index.forest.shards
    rows = len(shard.levels[-1].keys)
    assert _lists_its_runs(shard)
    for k, level in enumerate(shard.levels):
        for i, row in enumerate(level.postings.tolist()):
            level.postings[i] = (row + 1) % rows
            node = level.bounds.searchsorted(i, side="right") - 1
            if len(set(level.rows(node))) == len(level.rows(node)):  # the audit sees repeats first
                assert not _lists_its_runs(shard)
            level.postings[i] = row
            fewer = level._replace(
                postings=np.delete(level.postings, i), bounds=level.bounds - (level.bounds > i)
            )
            levels = [*shard.levels[:k], fewer, *shard.levels[k + 1 :]]
            assert not _lists_its_runs(evolve(shard, levels=levels))


@pytest.mark.parametrize("deepest", [0, 32])
def test_a_wrong_row_of_the_right_weight_is_refuted(deepest, monkeypatch):
    monkeypatch.setattr("enrichcat.text.index.audit.DEEPEST", deepest)
    corpus = ec.Corpus.from_sequences(f"u{i} v{i} y{i}" for i in range(300))
    text = ec.TextCategory(corpus, "anywhere")
    level = text.index.forest.shards[0].levels[0]
    level.postings[level.bounds[text.index.locate(("u7",)).node]] += 1
    assert text.index.audit().unnested == [(("u7",), ("u7", "v7"))]
    assert ec.check(ec.DensityFunctor(text)).verdict == "refuted"


@pytest.mark.parametrize("containment", ["suffix", "prefix", "anywhere"])
def test_running_text_is_sorted_once_and_as_its_sequences_are(
    containment, small_shards, monkeypatch
):
    corpus, grown, grow = ec.Corpus.from_text(prose(), 3), [], Forest.from_padded
    monkeypatch.setattr(Forest, "from_padded", lambda *a, **k: grown.append(k) or grow(*a, **k))
    text = ec.TextCategory(corpus, containment)
    assert ec.check(ec.DensityFunctor(text)).verdict == "proved"
    assert corpus.total == text.index.total
    assert len(grown) == 1
    other = ec.TextCategory(ec.Corpus.from_weights(corpus.weights()), containment)
    phrases = list(text.objects())
    assert phrases == list(other.objects())
    assert text.index.weights(phrases) == other.index.weights(phrases)
    assert all(text.operator(s).born() == other.operator(s).born() for s in phrases[::97])


def test_a_corpus_that_is_not_yet_sorted_survives_pickle():
    corpus = ec.Corpus.from_text("the cat sat\nthe dog sat", 3)
    assert pickle.loads(pickle.dumps(corpus)) == corpus
