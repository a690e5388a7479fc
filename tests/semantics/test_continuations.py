import os
import runpy
from fractions import Fraction as F
from pathlib import Path
from random import Random

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import enrichcat as ec
from enrichcat import END, ContinuationCategory, check, magnitude


def steady(words):
    return {"a": F(1, 2), "b": F(1, 4), END: F(1, 4)}


@st.composite
def models(draw):
    seed, spare = draw(st.integers(0, 10**6)), draw(st.integers(0, 1))

    def next_token(words):
        random = Random(f"{seed}{words}")
        counts = {word: random.randint(word == "a", 3) for word in ("a", "b", END)}
        return {word: F(n, sum(counts.values()) + spare) for word, n in counts.items()}

    return ContinuationCategory(
        next_token, draw(st.integers(0, 3)), draw(st.sampled_from(["", "x y"]))
    )


def test_worked_values():
    C = ContinuationCategory(steady, 2)
    assert len(C.objects()) == 10
    assert [magnitude(C, t) for t in (1, 2, 3)] == [7, F(71, 8), F(305, 32)]
    assert (C.hom("", "a b"), C.hom("a", ("a", END)), C.hom("a", "b a")) == (F(1, 8), F(1, 4), 0)
    t = sympy.Symbol("t")
    assert magnitude(C, t).subs(t, 3) == F(305, 32)


@given(models(), st.integers(2, 4))
def test_tsallis_formula_against_a_direct_solve(C, t):
    texts = C.objects()
    Z = sympy.Matrix([[C.hom(a, b) ** t for b in texts] for a in texts])
    inner = [x for x in texts if len(x) < len(C.prompt) + C.depth and END not in x]
    entropy = sum(F(1 - sum(p**t for p in C.distribution(x).values()), t - 1) for x in inner)
    direct = sum(Z.LUsolve(sympy.ones(len(texts), 1)))
    assert magnitude(C, t) == direct == (t - 1) * entropy + len(texts) - len(inner)


@pytest.mark.slow
@given(models())
def test_it_is_a_category_and_its_shortcuts_agree(C):
    assert check(C).verdict == "proved"
    for a in C.objects():
        assert C.homs_from(a) == {b: C.hom(a, b) for b in C.objects() if C.hom(a, b)}
        assert C.homs_to(a) == {b: C.hom(b, a) for b in C.objects() if C.hom(b, a)}


def test_the_model_is_asked_once_for_each_unfinished_text():
    asked = []
    ContinuationCategory(lambda words: asked.append(words) or steady(words), 2, "x")
    assert sorted(asked) == [("x",), ("x", "a"), ("x", "b")]
    assert ContinuationCategory(steady, 2, ("x", END)).objects() == (("x", END),)


def test_unknown_texts():
    C = ContinuationCategory(steady, 2)
    assert C.hom("a", "a c") == C.hom("a", ("a", END, "a")) == 0
    for a, b in [("c", "c"), ("a", "a a a")]:  # past the depth the answer is not 0
        with pytest.raises(ec.UnknownObject, match="within depth 2"):
            C.hom(a, b)


def test_floats_and_symbols():
    C = ContinuationCategory(lambda words: {"a": 0.5, "b": 0.50001}, 2)
    assert magnitude(C) == pytest.approx(3.99997)
    assert check(C).verdict == "tested"
    p, q = sympy.symbols("p q")
    C = ContinuationCategory(lambda words: {"a": p, END: 1 - p}, 2)
    assert magnitude(C) == 3
    assert check(C).verdict == "proved"
    assert check(ContinuationCategory(lambda words: {"a": p, "b": q}, 2)).verdict == "proved"


@pytest.mark.parametrize("kind", [np.float32, np.float16])
def test_short_floats_keep_their_tolerance(kind):
    C = ContinuationCategory(lambda words: dict.fromkeys("abcdefghijk", kind(1 / 11)), 1)
    assert C._precision_.epsilon == np.finfo(kind).eps
    assert check(C).verdict == "tested"


def test_other_homs_lose_the_forest():
    class Squared(ContinuationCategory):
        def hom(self, a, b):
            return super().hom(a, b) ** 2

    assert magnitude(Squared(steady, 2)) == F(71, 8)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ({"a": F(2, 3), "b": F(1, 2)}, "sum to 7/6"),
        ({"a": 1, "b": F(1, 10**30)}, "more than 1"),
        ({"a": 0.6, "b": 0.401}, "more than 1"),
        ({"a": -0.5}, r"outside \[0, 1\]"),
        ({"a": float("nan")}, "no real number"),
        ([0.5, 0.5], "not a dictionary"),
    ],
)
def test_bad_probabilities(answer, message):
    with pytest.raises(ec.InvalidInput, match=rf"after \('b',\).*{message}"):
        ContinuationCategory(lambda words: answer if words == ("b",) else steady(words), 2)


@pytest.mark.parametrize("depth", [-1, 1.5, "2", 10**9])
def test_bad_depths(depth):
    with pytest.raises(ec.InvalidInput, match="depth"):
        ContinuationCategory(steady, depth)


def test_too_many_objects_are_refused_after_a_few_calls():
    asked = []
    with pytest.raises(ec.TooLarge, match="2,000,000 objects"):
        ContinuationCategory(lambda words: asked.append(words) or steady(words), 100)
    assert len(asked) <= 100
    assert len(ContinuationCategory(steady, 2, max_objects=10).objects()) == 10
    with pytest.raises(ec.TooLarge):
        ContinuationCategory(steady, 2, max_objects=9)


def test_size_is_judged_by_the_whole_descent():
    def narrowing(words):
        return {"then": 1} if words else dict.fromkeys(range(200), F(1, 200))

    def lopsided(words):
        return dict.fromkeys(range(200), F(1, 200)) if words in ((), (0,)) else {}

    assert len(ContinuationCategory(narrowing, 10).objects()) == 2001
    with pytest.raises(ec.TooLarge):
        ContinuationCategory(lopsided, 2, max_objects=300)


@pytest.mark.skipif(os.environ.get("ENRICHCAT_MODELS") != "1", reason="set ENRICHCAT_MODELS=1")
def test_distilgpt2():
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "language_model.py"))
    texts, tokenizer, torch = example["texts"], example["tokenizer"], example["torch"]
    assert len(texts.objects()) == 40
    # A hom is the model's own probability, found here in one pass over the whole text.
    last = texts.objects()[-1]
    ids = torch.tensor([tokenizer.bos_token_id, *tokenizer.convert_tokens_to_ids(list(last))])
    logs = example["model"](ids[None]).logits[0, :-1].log_softmax(1).gather(1, ids[1:, None])
    assert texts.hom(texts.prompt, last) == pytest.approx(logs[-3:].sum().exp().item(), rel=1e-3)
