"""A corpus remembers the format of its floats, and passes it on."""

from pathlib import Path

import numpy as np
import pytest
import sympy

import enrichcat as ec
from enrichcat.scalars.precision import DOUBLE, SINGLE, precision_of

WEIGHTS = {"a u x": 0.1, "a u y": 0.3, "b u x": 0.7, "b u y": 2.1, "c v x": 0.3, "c v y": 0.9}


def corpus_of(kind):
    return ec.Corpus.from_weights({s: kind(w) for s, w in WEIGHTS.items()})


def are_proportional(corpus):
    """They are in decimals, but not in the nearest short floats."""
    rho = ec.DensityFunctor(ec.TextCategory(corpus))
    return (3 * rho("b u")).isclose(7 * rho("c v"))


@pytest.mark.parametrize("kind", [np.float32, np.float16])
def test_what_is_made_from_a_corpus_keeps_its_precision(kind, tmp_path):
    corpus, precision = corpus_of(kind), precision_of(kind(1))
    corpus.save(tmp_path / "plain")
    (state := corpus.embed({"a": [1, 0], "b": [0, 1]})).save(tmp_path / "embedded")
    loaded = [ec.Corpus.load(tmp_path / name) for name in ("plain", "embedded")]
    for each in corpus, corpus.subs({}), corpus_of(float) + corpus, *loaded:
        assert are_proportional(each)
        assert each.reduced_density(-1)._precision_ is precision
        assert {type(w) for w in each.weights().values()} == {float}
    assert not are_proportional(corpus_of(lambda w: float(kind(w))))
    rho = ec.DensityFunctor(ec.TextCategory(state))
    assert rho("u")._precision_ is rho.senses("u")[0].operator._precision_ is precision
    assert ec.check(rho).verdict == "tested"


def test_a_short_value_for_a_symbol_counts(tmp_path):
    p = sympy.Symbol("p", positive=True)
    corpus = ec.Corpus.from_weights({"a x": p, "a y": 1})
    assert corpus.subs({p: 0.1})._precision_ is DOUBLE
    assert corpus.subs({p: np.float32(0.1)})._precision_ is SINGLE
    ec.Corpus.from_weights({"a x": p, "a y": np.float32(0.1)}).save(tmp_path / "mixed")
    assert ec.Corpus.load(tmp_path / "mixed")._precision_ is SINGLE


def test_a_file_that_names_the_format_beside_each_weight():
    corpus = ec.Corpus.load(Path(__file__).parent / "data" / "version-2-float32.corpus")
    assert corpus == corpus_of(np.float32)
    assert corpus._precision_ is SINGLE
    assert are_proportional(corpus)
