"""Single phrases, looked up without numpy, against counting."""

import copy
import pickle
from itertools import product
from random import Random

import pytest

import enrichcat as ec


@pytest.mark.parametrize("containment", ["suffix", "prefix", "anywhere"])
@pytest.mark.parametrize("length", [2, 3, 5])
def test_every_phrase_seen_or_not(containment, length, monkeypatch, tmp_path):
    monkeypatch.setattr("enrichcat.text.index.forest.SHARD", 4)
    random = Random(length)
    sequences = [(*random.choices("bce", k=length - 1), "d") for _ in range(12)]
    ec.Corpus.from_sequences(sequences).save(tmp_path / "saved")
    text = ec.TextCategory(ec.Corpus.load(tmp_path / "saved"), containment)
    phrases = [s for k in range(1, length) for s in product(["a", *"bcde", ec.END], repeat=k)]
    counts = [sum(text.containment.leq(s, x[:-1]) for x in sequences) for s in phrases]
    assert list(map(text.weight, phrases)) == counts
    for index in (text.index, copy.deepcopy(text.index), pickle.loads(pickle.dumps(text.index))):
        assert list(map(index.weight, phrases)) == counts
