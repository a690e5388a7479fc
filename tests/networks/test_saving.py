import numpy as np
import pytest

from enrichcat import Corpus, InvalidInput, MatrixProductState
from enrichcat.errors import DamagedCorpus
from enrichcat.text import storage

from . import oracle

fit, load = MatrixProductState.fit, MatrixProductState.load
ROSES = Corpus.from_text(["A red rose", "a red door", "ein Röschen"], length=3)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "saved"


@pytest.mark.parametrize(
    "make",
    [
        lambda: fit(ROSES, bond=2),
        lambda: fit(Corpus.from_weights({"a x": np.float32(0.1), "b y": 1}), bond=1),
        lambda: MatrixProductState.learn(oracle.random_corpus((9, 3, 9), 99), bond=2, classes=4),
    ],
)
def test_a_network_comes_back_whole(path, make):
    (network := make()).save(path)
    loaded = load(path)
    assert loaded == network
    for name in "discarded", "size", "_precision_":
        assert getattr(loaded, name) == getattr(network, name)
    assert loaded.sample(20, seed=0) == network.sample(20, seed=0)


def test_a_tokenizer_is_handed_back(path):
    def commas(line):
        return line.split(",")

    fit(Corpus.from_sequences(["New York,is"], tokenize=commas), bond=1).save(path)
    assert load(path, tokenize=commas).probability("New York,is") == pytest.approx(1)
    assert load(path).probability(("New York", "is")) == pytest.approx(1)
    with pytest.raises(InvalidInput, match="commas"):
        load(path).probability("New York,is")


def test_a_network_and_a_corpus_are_told_apart(path):
    ROSES.save(path)
    with pytest.raises(InvalidInput, match="a saved corpus, not a network"):
        load(path)
    fit(ROSES, bond=2).save(path)
    with pytest.raises(InvalidInput, match="a saved network, not a corpus"):
        Corpus.load(path)


def test_another_file_is_neither_read_nor_replaced(path):
    path.write_text("my notes")
    with pytest.raises(InvalidInput, match="not a saved network"):
        load(path)
    with pytest.raises(InvalidInput, match="save elsewhere"):
        fit(ROSES, bond=2).save(path)
    assert path.read_text() == "my notes"


def test_a_changed_byte_in_any_part_is_noticed(path):
    fit(ROSES, bond=2).save(path)
    whole, sites = path.read_bytes(), storage.Reader(path, "network").directory["sites"]
    for at in [12, len(whole) - 1, *(part[1] for _, *parts in sites for part in parts)]:
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        with pytest.raises(DamagedCorpus):
            load(path)


@pytest.mark.parametrize("spoil", [lambda T: 2 * T, lambda T: T[:, :1], lambda T: T * np.nan])
def test_tensors_that_are_no_unit_vector_are_refused(path, spoil):
    network = fit(ROSES, bond=2)
    first, middle, last = network.tensors
    MatrixProductState([first, spoil(middle), last], network.alphabets, network.splitter).save(path)
    with pytest.raises(DamagedCorpus, match="left-orthonormal"):
        load(path)
