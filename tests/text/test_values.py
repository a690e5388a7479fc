"""A corpus is a value: it cannot change, and a copy is as good as the original."""

import copy
import pickle

import pytest
import sympy

import enrichcat as ec
from enrichcat import scalars
from enrichcat.display import draw_category
from enrichcat.text.reading.splitting import Splitter
from enrichcat.text.reading.vocabulary import Vocabulary

TEXT = "a rose is a rose\nis a rose red\nred is red"
p, q = sympy.symbols("p q", real=True)


def pickled(value):
    return pickle.loads(pickle.dumps(value))


copies = pytest.mark.parametrize("copied", [pickled, copy.deepcopy, copy.copy])


def answers(corpus, containment):
    text = ec.TextCategory(corpus, containment)
    return list(text.objects()), ec.magnitude(text), text.operator(("rose",)).to_sympy()


@copies
@pytest.mark.parametrize("loaded", [False, True])
@pytest.mark.parametrize(
    "containment", ["suffix", "prefix", "anywhere", lambda s, t: s == t[-1:] or s == t]
)
def test_a_copy_gives_the_same_answers(copied, loaded, containment, tmp_path):
    corpus = ec.Corpus.from_text(TEXT, 3)
    if loaded:
        corpus.save(tmp_path / "saved")
        corpus = ec.Corpus.load(tmp_path / "saved")
    expected = answers(corpus, containment)
    twin = copied(corpus)
    assert twin == corpus and hash(twin) == hash(corpus)
    assert answers(twin, containment) == expected


def test_a_pickle_holds_no_views():
    corpus = ec.Corpus.from_text(TEXT, 3)
    size = len(pickle.dumps(corpus))
    answers(corpus, "anywhere")
    assert len(pickle.dumps(corpus)) == size


@copies
def test_the_parts_compare_by_value(copied):
    diagram = draw_category(ec.FiniteCategory.free({("a", "b"): 1}))
    for value in (Splitter("words"), Splitter(str.split), Vocabulary("ab"), diagram):
        assert copied(value) == value and hash(copied(value)) == hash(value)
    assert Vocabulary("ab") != Vocabulary("ac")
    assert copied(Vocabulary("ab")).encode("ba").tolist() == [2, 1]


def test_a_tokenizer_that_stayed_behind_is_known_by_its_file(tmp_path):
    ec.Corpus.from_text("a,b c", 2, tokenize=lambda s: s.split(",")).save(tmp_path / "commas")
    ec.Corpus.from_text("a,b c", 2, tokenize=lambda s: s.split()).save(tmp_path / "spaces")
    commas, spaces = (ec.Corpus.load(tmp_path / name) for name in ("commas", "spaces"))
    assert (commas + pickled(commas)).total == 2 * commas.total
    with pytest.raises(ec.InvalidInput, match="ways of splitting"):
        commas + spaces


@pytest.mark.parametrize(
    "name", ["vocabulary", "_source", "length", "splitter", "boundary", "domain"]
)
def test_attributes_cannot_be_rebound(name):
    corpus = ec.Corpus.from_text(TEXT, 3)
    with pytest.raises(AttributeError):
        setattr(corpus, name, None)


def test_weights_and_amplitudes_do_not_depend_on_who_asks():
    def work():
        corpus = ec.Corpus.from_weights({"a x": (p - q) ** 2, "a y": abs(p) - p, "b x": 1})
        return corpus.weights(), corpus.amplitudes(), corpus.subs({q: 0}).weights()

    expected = work()
    with scalars.scope(scalars.Domain.where_positive([p - q, p])):
        assert work() == expected
