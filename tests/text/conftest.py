import pytest

import enrichcat as ec
from tests.text.oracle import ENTANGLED, EXAMPLE_2


@pytest.fixture
def dogs():
    return ec.TextCategory(ec.Corpus.from_sequences(EXAMPLE_2))


@pytest.fixture
def entangled():
    return ec.TextCategory(ec.Corpus.from_weights(ENTANGLED))


@pytest.fixture
def small_shards(monkeypatch):
    """Many shards and many batches, on little text."""
    monkeypatch.setattr("enrichcat.text.index.forest.SHARD", 4096)
    monkeypatch.setattr("enrichcat.text.reading.sources.BATCH", 8192)
