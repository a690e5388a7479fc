"""Embedded states against their definition, and similar phrases and senses on a made-up text."""

import pickle
from collections import Counter
from copy import deepcopy
from fractions import Fraction

import numpy as np
import pytest
import sympy
from attrs import evolve

import enrichcat as ec
from enrichcat.text.containment import BUILT_IN
from enrichcat.text.embeddings import index, learning
from enrichcat.text.embeddings.index import Directions
from enrichcat.text.storage import Extra
from tests.text.topics import TOPICS, lines

VECTORS = {"a": [1, 0, 2], "b": [0, Fraction(1, 2), -1], "c": [-1, 0, -2], "unused": [1]}
FLOATS = {word: list(map(float, vector)) for word, vector in VECTORS.items()}
SMALL = ec.Corpus.from_text("a b a c\nd d\nb a b a\nc a d", length=3)


def functor(state, containment="anywhere", **options):
    return ec.DensityFunctor(ec.TextCategory(state, containment, **options))


def by_definition(corpus, s, leq, opened, weighted):
    """Σ π(x)·v_x v_xᵀ, in sympy."""
    weights, seen = corpus.weights(), Counter()
    for x, weight in weights.items():
        for word in x:
            seen[word] += weight if isinstance(word, str) else 0
    total = sympy.zeros(3)
    for x, weight in weights.items():
        if leq(s, tuple(word for site, word in enumerate(x) if site not in opened)):
            v = sympy.zeros(3, 1)
            for word in filter(VECTORS.__contains__, x):
                frequency = sympy.Rational(seen[word], seen.total())
                v += sympy.Matrix(VECTORS[word]) / (1 + 2000 * frequency * int(weighted))
            v = v if any(v) else sympy.Matrix([0, 0, 1])
            total += sympy.Rational(weight, corpus.total) * v * v.T / v.dot(v)
    return total


@pytest.fixture(scope="module")
def book():
    return ec.Corpus.from_text(lines(), boundary="line")


@pytest.fixture(scope="module")
def rho(book):
    return functor(book.embed())


@pytest.mark.parametrize("weighted", [True, False])
@pytest.mark.parametrize("opened", [(2,), (1,), (0, 2)])
@pytest.mark.parametrize("containment", [*BUILT_IN, lambda s, t: {*s} <= {*t}])
def test_operators_follow_the_definition(containment, opened, weighted):
    plain = ec.TextCategory(SMALL, containment, opened)
    exact, floats = (
        functor(SMALL.embed(vectors, weighted=weighted), containment, open_sites=opened)
        for vectors in (VECTORS, FLOATS)
    )
    assert list(exact.text.objects()) == list(plain.objects())
    for s in plain.objects():
        wanted = by_definition(SMALL, s, plain.containment.leq, opened, weighted)
        assert exact.text.weight(s) == plain.weight(s)
        assert exact(s).exact
        assert exact(s).to_sympy() == wanted
        assert np.allclose(floats(s).to_numpy(), np.array(wanted, float))


@pytest.mark.parametrize("containment", BUILT_IN)
@pytest.mark.parametrize(("vectors", "verdict"), [(VECTORS, "proved"), (FLOATS, "tested")])
@pytest.mark.slow
def test_the_paper_holds(containment, vectors, verdict):
    reports = ec.check_paper(ec.TextCategory(SMALL.embed(vectors), containment))
    assert str(reports["Theorem 5.1"].verdict) == verdict
    assert {str(report.verdict) for report in reports.values()} <= {"proved", "tested"}


def test_symbolic_weights_and_roots():
    p, q = sympy.symbols("p q", positive=True)
    corpus = ec.Corpus.from_weights({"a u x": p, "b u x": q})
    rho = functor(corpus.embed({"a": [1, 0], "b": [1, sympy.sqrt(3)]}), "suffix")
    assert sympy.simplify(rho("u")[1, 1] - 3 * q / (4 * (p + q))) == 0
    assert str(ec.check(rho).verdict) == "proved"
    with pytest.raises(ec.InvalidInput, match="subs"):
        rho.senses("u")


def test_a_large_check_is_a_sample_that_can_fail(book, rho, monkeypatch):
    assert str(ec.check(rho).verdict) == "tested"
    right = Directions.rows
    monkeypatch.setattr(Directions, "rows", lambda *arguments: right(*arguments)[:, ::-1] * 1.01)
    assert str(ec.check(functor(book.embed())).verdict) == "refuted"


def test_similarity_is_the_cosine_of_centred_densities():
    A, B = ec.PositiveOperator([[2, 1], [1, 2]]), ec.PositiveOperator([[3, 1], [1, 1]])
    assert ec.similarity(A, B) == sympy.sqrt(2) / 2
    assert ec.similarity(A, 5 * A) == 1
    assert ec.similarity(1.0 * A, B) == pytest.approx(0.5**0.5)
    x, y = (ec.PositiveOperator.diagonal({label: 1}) for label in "xy")
    assert ec.similarity(x, y) == -1
    C = ec.PositiveOperator([[2, 1j], [-1j, 2]])
    assert (ec.similarity(C, C), ec.similarity(A, C)) == pytest.approx((1, 0))
    for one in (1, 1.0):
        with pytest.raises(ec.InvalidInput, match="identity"):
            ec.similarity(A, ec.PositiveOperator.diagonal([one, one]))


@pytest.mark.parametrize("s", ["river3", "money1", "bank", "the music2"])
def test_similar_agrees_with_every_word(rho, s):
    others = [(word,) for word in rho.text.state.vectors if word not in s.split()]
    every = {t: ec.similarity(rho(s), rho(t)) for t in others}
    best = sorted(every, key=every.get, reverse=True)
    assert list(found := rho.similar(s, 5)) == best[:5]
    assert found == pytest.approx({t: every[t] for t in found}, abs=1e-4)
    assert rho.similar(s, None) == pytest.approx(every, abs=1e-4)


def test_similar_words_share_a_topic(rho):
    for topic in TOPICS:
        assert all(word.startswith(topic) for (word,) in rho.similar(f"{topic}0"))
    assert list(rho.similar("river1", among=["the money2", "the river2"])) == [
        ("the", "river2"),
        ("the", "money2"),
    ]


def test_a_sample_of_a_common_word_is_close(rho, monkeypatch):
    monkeypatch.setattr(index, "FULL", 400)
    sampled = rho.similar("bank", among=["the"])["the",]
    assert sampled == pytest.approx(ec.similarity(rho("bank"), rho("the")), abs=0.05)


@pytest.mark.parametrize("containment", BUILT_IN)
def test_senses_are_the_topics_and_add_up(rho, containment):
    rho = functor(rho.text.state, containment)
    senses = rho.senses("bank")
    assert [{word[:5] for word in x.words} for x in senses] == [{"money"}, {"river"}]
    assert [x.share for x in senses] == pytest.approx([0.6, 0.4], abs=0.08)
    assert sum(x.share for x in senses) == 1
    assert sum(x.operator for x in senses).isclose(rho("bank"))
    for x in senses:
        assert rho.target.hom(rho("bank"), x.operator) == pytest.approx(x.share)
        assert sum(x.weights().values()) == x.share * rho.text.weight("bank")
    assert len(rho.senses("bank", 3)) == 3


@pytest.mark.parametrize("s", ["bank", "the", "the bank", "river1"])
def test_contexts_are_real_passages(rho, s):
    passages = [" ".join(c) for sense in rho.senses(s, 3) for c in sense.contexts]
    assert all(s in x and any(f" {x} " in f" {line} " for line in lines()) for x in passages)
    assert max(len(x.split()) for x in passages) > 5  # longer than one window


def test_one_topic_is_one_sense(rho):
    assert [x.share for x in rho.senses("music0")] == [1]


def test_exact_senses():
    corpus = ec.Corpus.from_weights({"a bank x": 2, "b bank x": 1, "c bank x": 1, "d bank x": 1})
    vectors = {"a": [1, 0], "b": [9, 1], "c": [0, 1], "d": [1, 9], "bank": [1, 1]}
    rho = functor(corpus.embed(vectors))
    first, second = rho.senses("bank")
    assert (first.share, {*first.words}, {*second.words}) == (Fraction(3, 5), {*"ab"}, {*"cd"})
    assert first.operator + second.operator == rho("bank")
    with pytest.raises(ec.InvalidInput, match="too few different contexts for 5"):
        rho.senses("bank", 5)


def test_a_rare_word_is_known_by_its_contexts():
    text = [*lines(), "river1 river2 eddy river3", "hapax"]
    rho = functor(ec.Corpus.from_text(text, boundary="line").embed())
    assert "eddy" not in rho.text.state.vectors
    assert all(word.startswith("river") for (word,) in rho.similar("eddy"))
    assert [(x.share, x.words, x.contexts) for x in rho.senses("hapax")] == [(1, (), (("hapax",),))]
    assert rho("hapax").trace() == pytest.approx(rho.text.probability("hapax"))
    with pytest.raises(ec.InvalidInput, match="nor any word beside it has a vector"):
        rho.similar("hapax")
    for ask in (rho.similar, rho.senses):
        with pytest.raises(ec.UnknownObject, match='nearest known: "bank"'):
            ask("banc")


def test_two_books_share_a_space(rho):
    other = ec.Corpus.from_text(lines(seed=1), boundary="line")
    shared = functor(other.embed(rho.text.state.vectors))
    assert ec.similarity(rho("river1"), shared("river1")) > 0.9
    assert ec.similarity(rho("river1"), shared("money1")) < 0.3
    with pytest.raises(ec.InvalidInput, match="learnt apart"):
        ec.similarity(rho("river1"), functor(other.embed())("river1"))


def test_meetings_are_counted_once(book):
    state, wanted = book.embed(), Counter()
    for line in map(str.split, lines()):
        for k in range(1, 5):
            wanted.update([*zip(line, line[k:], strict=False), *zip(line[k:], line, strict=False)])
    words = book.known_words()
    counts = learning.meetings(state._windows, book.vocabulary.encode(words)).todok()
    assert {(words[i], words[j]): n for (i, j), n in counts.items()} == wanted


def test_iteration_finds_the_leading_eigenvectors(book, monkeypatch):
    dense = book.embed(dimension=len(TOPICS)).vectors.rows
    monkeypatch.setattr(learning, "DENSE", 0)
    iterated = book.embed(dimension=len(TOPICS)).vectors.rows
    assert np.allclose(dense @ dense.T, iterated @ iterated.T, atol=0.01)


@pytest.mark.parametrize("vectors", [None, {"bank": [1, Fraction(1, 3)], "river1": [0, 1]}])
def test_values_survive_copies_and_files(book, vectors, tmp_path, monkeypatch):
    state = book.embed(vectors)
    assert state == book.embed(vectors) != book.embed(dimension=3)
    senses = functor(state).senses("bank")
    for thing in (state, state.vectors, functor(state), senses[0], functor(state)("the bank")):
        for copy in (deepcopy(thing), pickle.loads(pickle.dumps(thing))):
            assert copy == thing
            assert hash(copy) == hash(thing)
    state.save(tmp_path / "book.ec")
    monkeypatch.setattr(learning, "meetings", None)
    loaded = ec.Corpus.load(tmp_path / "book.ec").embed()
    assert (loaded, loaded.vectors.space) == (state, state.vectors.space)
    assert functor(loaded).senses("bank") == senses


def test_saved_vectors_that_do_not_fit():
    extra = Extra({}, {"numbers": np.array([1, 99]), "rows": np.eye(2)})
    with pytest.raises(ec.DamagedCorpus, match="do not fit"):
        evolve(SMALL, extras={"vectors": extra}).embed()


@pytest.mark.parametrize("scale", [1e-300, 1e300])
def test_the_scale_of_vectors_is_no_matter(scale):
    scaled = {word: scale * np.array(vector) for word, vector in FLOATS.items()}
    assert functor(SMALL.embed(scaled))("b").isclose(functor(SMALL.embed(FLOATS))("b"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "too small for vectors of dimension 2: 1 of its words"),
        ({"dimension": 50, "min_count": 1}, "too small for vectors of dimension 50"),
        ({"dimension": 0}, "dimension is a whole number"),
        ({"dimension": 2.5}, "dimension is a whole number"),
        ({"dimension": 10**6}, "past the limit"),
        ({"vectors": 100}, "mapping from words"),
        ({"vectors": "vectors.txt"}, "mapping from words"),
        ({"vectors": {"z": [1]}}, "cover none"),
        ({"vectors": {"a": [1, 2], "b": [1]}}, "ragged: 'a' has 2 numbers, and 'b' has 1"),
        ({"vectors": {"a": [1, float("nan")]}}, "'a' is not finite"),
        ({"vectors": {"a": [Fraction(1), float("inf")]}}, "finite"),
        ({"vectors": {"a": [1, sympy.oo]}}, "finite"),
        ({"vectors": {"a": [1, [2]]}}, "real numbers"),
        ({"vectors": {"a": [1j, 2]}}, "real numbers"),
        ({"vectors": {"a": ["1", "2"]}}, "real numbers"),
        ({"vectors": {"a": [None]}}, "real numbers"),
        ({"vectors": {"a": []}}, "real numbers"),
        ({"vectors": {"a": [0, 0]}}, "all zero"),
        ({"vectors": VECTORS, "dimension": 2}, "dimension 3, not 2"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(ec.InvalidInput, match=message):
        SMALL.embed(**arguments)


@pytest.mark.parametrize("text", ["a\nb\nc\n" * 9, "la " * 99, "a b\nc\n" * 9])
def test_texts_that_teach_nothing(text):
    with pytest.raises(ec.InvalidInput, match="too small"):
        ec.Corpus.from_text(text, boundary="line").embed()


def test_a_large_exact_operator_is_refused(book):
    with pytest.raises(ec.TooLarge, match="use floats"):
        functor(book.embed({"bank": [1, 2]}))("the")


def test_a_plain_corpus_names_embed():
    rho = functor(SMALL)
    for ask in (rho.similar, rho.senses, lambda s: ec.similarity(rho(s), rho("b"))):
        with pytest.raises(ec.InvalidInput, match=r"embed\(\)"):
            ask("a")


def test_vectors_with_capitals_reach_a_corpus_without_any():
    vectors = {"McCoy": [1, 0], "MCCOY": [5, 5], "Bill": [9, 9], "bill": [0, 1], "O’Hara": [1, 1]}
    found = ec.Corpus.from_text("McCoy and O'Hara pay the bill").embed(vectors).vectors
    expected = {"bill": [0, 1], "mccoy": [1, 0], "o'hara": [1, 1]}
    assert {word: list(vector) for word, vector in found.items()} == expected
    assert list(ec.Corpus.from_sequences(["mccoy Bill"]).embed(vectors).vectors) == ["Bill"]


def test_vectors_may_be_the_rows_of_a_data_frame():
    pandas = pytest.importorskip("pandas")
    corpus, vectors = ec.Corpus.from_text("old oak"), {"old": [1, 0, 2], "oak": [0, 1, 1]}
    frame = pandas.DataFrame.from_dict(vectors, orient="index")
    assert corpus.embed(frame).vectors == corpus.embed(vectors).vectors
