import copy
import errno
import os
import pickle
import stat
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import sympy
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st

import enrichcat as ec
from enrichcat.errors import DamagedCorpus, InvalidInput
from enrichcat.text import storage
from enrichcat.text.index import forest
from enrichcat.text.reading.sources import is_saved
from tests.prose import prose

load, save = ec.Corpus.load, ec.Corpus.save
KEPT = Path(__file__).parent / "data" / "version-1.corpus"
PROSE = prose(1500)

p, x = sympy.Symbol("p", positive=True), sympy.Symbol("x")
WEIGHTS = {
    "counts": [1, 2, 3],
    "long": [2**40, 1, 3],
    "huge": [10**5000, 1, 2**63],
    "fractions": [Fraction(1, 3), 2, Fraction(5, 7)],
    "floats": [0.1, 1e-300, 3],
    "roots": [sympy.sqrt(2), 1 + sympy.cbrt(5), sympy.CRootOf(x**5 - x - 1, 0)],
    "constants": [sympy.pi, sympy.E, sympy.log(3)],
    "symbols": [p, 1 - p, sympy.Symbol("n", integer=True, positive=True) ** 2],
    "names": [sympy.Symbol("1/0)", positive=True), sympy.Dummy("p", positive=True), p],
    "functions": [sympy.exp(p), sympy.sqrt(p + 1) / 3, sympy.Max(p, 2)],
    "floats and symbols": [0.1 * p, 0.25, p],
}


def weighted(weights):
    return ec.Corpus.from_weights(dict(zip(["a u x", "a u y", "b u x"], weights, strict=True)))


def proof(corpus):
    return ec.check(ec.DensityFunctor(ec.TextCategory(corpus)))


def facts(corpus):
    weights = [(s, w, type(w)) for s, w in corpus.weights().items()]
    return weights, corpus.total, corpus.length, corpus.splitter, corpus.boundary, corpus.domain


@pytest.fixture
def path(tmp_path):
    return tmp_path / "saved"


@pytest.fixture
def roses(path):
    corpus = ec.Corpus.from_text(["A red rose", "a red door"], 3)
    corpus.save(path)
    return corpus


@pytest.mark.parametrize("kind", WEIGHTS)
def test_every_kind_of_weight_comes_back(kind, path):
    corpus = weighted(WEIGHTS[kind])
    corpus.save(path)
    assert facts(loaded := ec.Corpus.load(path)) == facts(corpus)
    assert proof(loaded) == proof(corpus)


@pytest.mark.parametrize("tokenize", ["words", "whitespace", "characters"])
@pytest.mark.parametrize("boundary", ["line", "paragraph"])
def test_text_in_many_shards_comes_back(tokenize, boundary, path, monkeypatch):
    monkeypatch.setattr(forest, "SHARD", 1000)
    corpus = ec.Corpus.from_text(PROSE[:30_000], 4, tokenize=tokenize, boundary=boundary)
    save(corpus, path)
    loaded = load(path)
    assert len(loaded._forest.shards) > 1
    assert facts(loaded) == facts(corpus)
    assert proof(loaded).verdict == "proved"
    for containment in ("suffix", "prefix", "anywhere"):
        ours, theirs = (ec.TextCategory(c, containment) for c in (loaded, corpus))
        assert ours.extensions("a") == theirs.extensions("a")
        assert ours.operator("a").born() == theirs.operator("a").born()
    assert loaded + corpus == corpus + corpus


letters = st.characters() | st.sampled_from('\0\n\\"\ud83d\ude00')


@given(st.lists(st.tuples(st.text(letters), st.text(letters) | st.just(ec.END)), min_size=1))
def test_any_words_come_back(tmp_path_factory, sequences):
    path = tmp_path_factory.mktemp("words") / "saved"
    save(corpus := ec.Corpus.from_sequences(sequences), path)
    assert facts(load(path)) == facts(corpus)


def test_a_function_stays_behind_and_nothing_takes_its_place(path):
    def commas(line):
        return line.split(",")

    save(corpus := ec.Corpus.from_text("New York,is,big", 3, tokenize=commas), path)
    save(load(path), path)
    text = ec.TextCategory(load(path))
    assert text.hom(("is",), ("New York", "is")) == 1
    assert proof(load(path)).verdict == "proved"
    with pytest.raises(InvalidInput, match="split by the function commas"):
        text.probability("New York")
    assert facts(ec.Corpus.load(path, tokenize=commas)) == facts(corpus)


def test_a_built_in_way_of_splitting_is_not_overridden(roses, path):
    assert load(path, tokenize="words").splitter == roses.splitter
    with pytest.raises(InvalidInput, match="cannot be changed"):
        load(path, tokenize=str.split)


def test_a_weight_that_a_file_cannot_hold_is_refused(roses, path):
    class exp(sympy.Function):  # not sympy's own
        pass

    for weight in (exp(p), sympy.Function("f")(p), sympy.Integral(p, (p, 0, x))):
        with pytest.raises(InvalidInput, match="cannot save a weight"):
            storage.encode(weight)
    with pytest.raises(InvalidInput, match="cannot save a weight"):
        save(weighted([sympy.Piecewise((1, p > 1), (2, True)), 1, 2]), path)
    assert load(path) == roses


@pytest.mark.parametrize("tree", [["sympify", "1"], ["sqrt", ["Pi"]], ["exp", "1 + 1"], "1", []])
def test_only_the_listed_nodes_are_read(tree):
    with pytest.raises(ValueError, match="not an expression"):
        storage.decode(tree)


def test_the_kept_file_of_version_1_reads_the_same():
    corpus = load(KEPT)
    roses = ec.Corpus.from_text(["A red rose", "a red door"], 3, tokenize="words-0.1")
    assert facts(corpus) == facts(roses)
    assert ec.TextCategory(corpus, "prefix").hom("Red", "red rose") == Fraction(1, 2)
    assert proof(corpus).verdict == "proved"


def test_the_kept_file_of_version_1_with_symbols_reads_the_same():
    expected = weighted([p / 3, 1 - p, sympy.sqrt(2)])
    assert facts(load(KEPT.with_name("version-1-symbols.corpus"))) == facts(expected)


SCRIPTS = ["他去了美國工作。 Then home", "İki don´t ta\u2060ble", "ΟΔΟΣ.ΑΘΗΝΑ"]


def test_version_1_keeps_the_rule_that_split_it(path):
    old = load(KEPT.with_name("version-1-scripts.corpus"), tokenize="words")
    assert facts(old) == facts(ec.Corpus.from_text(SCRIPTS, 3, tokenize="words-0.1"))
    save(old, path)
    assert storage.Reader(path).version == 2
    for corpus in (old, load(path)):
        text = ec.TextCategory(corpus)
        for phrase in ("他去了美國工作 then", "İki", "don´t", "ta\u2060ble", "ΟΔΟΣ.ΑΘΗΝΑ"):
            assert text.weight(phrase) == 1


def test_version_1_adds_to_a_new_corpus_unless_its_words_differ(roses):
    assert facts(load(KEPT) + roses) == facts(roses + load(KEPT)) == facts(roses + roses)
    with pytest.raises(InvalidInput, match=r"words-0\.1 and words"):
        load(KEPT.with_name("version-1-scripts.corpus")) + roses


def test_the_kept_file_of_version_2_reads_the_same():
    corpus = load(KEPT.with_name("version-2.corpus"))
    assert facts(corpus) == facts(ec.Corpus.from_text(SCRIPTS, 3))
    assert ec.TextCategory(corpus).weight("美國") == 1


def test_a_header_with_the_wrong_version_is_noticed(roses, path):
    path.write_bytes(path.read_bytes().replace(b"\n\2", b"\n\1", 1))
    with pytest.raises(DamagedCorpus, match="format"):
        load(path)


def test_extra_arrays_are_kept_and_verified_when_used(roses, path):
    arrays = {
        "single": np.arange(6, dtype="f4").reshape(2, 3).T,
        "exact": np.array([[Fraction(1, 3)], [2]], dtype=object),
        "none": np.empty((0, 4)),
    }
    save(evolve(roses, extras={"vectors": storage.Extra({"seed": 0}, arrays)}), path)
    save(load(path), path)
    for corpus in (load(path), pickle.loads(pickle.dumps(load(path)))):
        about, kept = corpus._extras["vectors"]
        assert corpus == roses and about == {"seed": 0}
        for name, array in arrays.items():
            np.testing.assert_array_equal(kept[name], array, strict=True)
    assert not (load(path) + roses)._extras
    path.write_bytes(path.read_bytes().replace(arrays["single"].tobytes(), bytes(24)))
    assert load(path) == roses
    with pytest.raises(DamagedCorpus, match="checksum"):
        load(path)._extras["vectors"].arrays["single"]


def test_saving_over_a_live_corpus_leaves_it_whole(roses, path):
    live = load(path)
    save(live, path)
    unread = load(path)
    save(other := ec.Corpus.from_text("something else", 2), path)
    assert live == unread == roses
    assert load(path) == other


def test_a_loaded_corpus_can_be_copied_and_pickled(roses, path):
    assert copy.deepcopy(load(path)) == pickle.loads(pickle.dumps(load(path))) == roses


@pytest.mark.parametrize("content", [b"", b"my notes\n"])
def test_a_save_replaces_nothing_else(roses, tmp_path, content):
    (notes := tmp_path / "notes").write_bytes(content)
    for target, cause in ((notes, "exists and is"), (tmp_path, "is a folder,")):
        assert not is_saved(target)
        with pytest.raises(InvalidInput, match=f"{cause} not a saved corpus"):
            save(roses, target)
        with pytest.raises(InvalidInput, match="is not a saved corpus"):
            load(target)
    assert notes.read_bytes() == content


def test_a_file_that_appears_during_a_save_is_kept(roses, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: (tmp_path / "late").write_text("mine"))
    with pytest.raises(InvalidInput, match="not a saved corpus"):
        save(roses, tmp_path / "late")
    assert (tmp_path / "late").read_text() == "mine"


@pytest.mark.parametrize(
    ("mishap", "raised"),
    [(OSError(errno.ENOSPC, "disk full"), InvalidInput), (KeyboardInterrupt(), KeyboardInterrupt)],
)
@pytest.mark.parametrize("step", [(storage.Writer, "finish"), (os, "fsync")])
def test_a_failed_save_leaves_the_old_one_alone(roses, path, monkeypatch, mishap, raised, step):
    def fail(*_):
        raise mishap

    monkeypatch.setattr(*step, fail)
    with pytest.raises(raised):
        save(weighted([1, 2, 3]), path)
    assert load(path) == roses
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.skipif(os.name != "posix", reason="links, modes and pipes")
def test_links_and_permissions_are_kept_and_pipes_are_not_read(roses, path, tmp_path):
    path.chmod(0o600)
    (link := tmp_path / "link").symlink_to(path)
    save(other := weighted([1, 2, 3]), link)
    assert link.is_symlink() and load(path) == other
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    os.mkfifo(pipe := tmp_path / "pipe")
    assert not is_saved(pipe)


def test_bad_paths_are_named(roses, tmp_path):
    with pytest.raises(InvalidInput, match=r"cannot read .*missing"):
        load(tmp_path / "missing")
    with pytest.raises(InvalidInput, match=r"cannot save .*missing"):
        save(roses, tmp_path / "missing" / "saved")
    with pytest.raises(InvalidInput, match=r"cannot save .*saved"):
        save(roses, tmp_path / "saved" / "inside")
    with pytest.raises(InvalidInput, match="not a path"):
        load(0)


def test_every_truncation_is_noticed(roses, path):
    for size in reversed(range(path.stat().st_size)):
        os.truncate(path, size)
        cause = "cut short" if size >= len(storage.MAGIC) else "not a saved corpus"
        with pytest.raises(InvalidInput, match=cause):
            load(path)


def test_a_file_cut_short_after_loading_is_noticed(roses, path):
    live = load(path)
    os.truncate(path, 100)
    with pytest.raises(DamagedCorpus, match="cut short"):
        proof(live)


@pytest.mark.slow
def test_no_changed_byte_goes_unnoticed_except_in_padding(roses, path):
    whole, about = path.read_bytes(), storage.Reader(path).directory
    [shard] = about["shards"]
    entries = [about["words"], about["continuations"], *shard["matrix"]]
    entries += [entry for level in shard["levels"] for entry in level]
    spans = [(0, storage.HEADER.size), storage.HEADER.unpack_from(whole)[2:4]]
    spans += [entry[-3:-1] for entry in entries]
    used = {i for start, size in spans for i in range(start, start + size)}
    assert not any(whole[i] for i in range(len(whole)) if i not in used)
    for i in used:
        path.write_bytes(whole[:i] + bytes([whole[i] ^ 1]) + whole[i + 1 :])
        with pytest.raises(InvalidInput):
            proof(load(path))


def test_a_part_is_verified_only_when_it_is_used(path, monkeypatch):
    monkeypatch.setattr(forest, "SHARD", 1000)
    save(corpus := ec.Corpus.from_text(PROSE), path)
    _, offset, _, _ = storage.Reader(path).directory["shards"][-1]["levels"][0][1]
    with path.open("r+b") as stream:
        stream.seek(offset)
        stream.write(b"\xff\xff")
    text = ec.TextCategory(load(path))
    assert text.probability("a") == ec.TextCategory(corpus).probability("a")
    for _ in range(2):
        with pytest.raises(DamagedCorpus, match="checksum"):
            text.probability([ec.END])
    with pytest.raises(DamagedCorpus):
        save(text.state, path.with_name("laundered"))


def test_a_newer_file_is_refused(roses, path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(storage, "CORPUS_VERSION", storage.VERSION + 1)
        save(roses, path)
    with pytest.raises(DamagedCorpus, match="upgrade enrichcat"):
        load(path)


@pytest.mark.parametrize("directory", [[], {}, {"length": "five"}])
def test_a_directory_of_another_shape_is_refused(path, directory):
    with storage.writing(path) as file:
        file.finish(directory, 1)
    with pytest.raises(DamagedCorpus, match="format"):
        load(path)
