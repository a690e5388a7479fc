"""The formula of a random function agrees with the function itself."""

import math
import operator
from fractions import Fraction as Q
from itertools import product

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import enrichcat as ec
from enrichcat.prover import models
from enrichcat.prover.numbers import Number
from enrichcat.prover.paths import unknown
from enrichcat.prover.translator import Translator
from enrichcat.scalars.exact import terms

CONSTANTS = ["0", "1", "2", "-1", "Q(1, 2)", "Q(22, 7)", "self.rate", "RATES[1]"]
BREAKPOINTS = [Q(0), Q(1), Q(2), Q(-1), Q(1, 2), Q(22, 7), Q(3, 2), Q(-2, 3)]
GRID = sorted({*BREAKPOINTS, *(Q(n, 3) for n in range(-7, 8, 2))})

PROGRAM = """
RATES = [3, Q(-2, 3)]

def helper(a, b, self):
    return {helper} if {helper_test} else b

class Parent:
    rate = Q(3, 2)

    def part(self, a, b):
        return {part}

class Child(Parent):
    @property
    def steps(self):
        return range(2)

    def part(self, a, b):
        return super().part(b, a) + 1

    def value(self, a, b):
        kept = []
        for i in self.steps:
            if {loop_test}:
                kept.append({kept})
            a, b = b + i, self.part(a, b)
        try:
            return helper(sum(kept), Q(1) * {value} / b, self)
        except ZeroDivisionError:
            return len(kept)
"""
FORMS = [
    *("({} + {})", "({} - {})", "({} * {})", "max({}, {})", "min([{}, {}])", "abs({} - {})"),
    *("({} // 2 + {} % 3)", "(math.floor({}) + round({}))", "sorted([{}, {}])[0]"),
    "({0} if {0} < {1} else -{1})",
]
EXPRESSIONS = st.recursive(
    st.sampled_from(["a", "b", "a", "b", *CONSTANTS]),
    lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner),
    max_leaves=3,
)
TESTS = st.builds(
    "{} {} {}".format,
    st.sampled_from("ab"),
    st.sampled_from(["<", "<=", "==", "!=", ">"]),
    st.sampled_from(["a", "b", *CONSTANTS]),
)


@settings(max_examples=40)
@given(
    st.fixed_dictionaries(
        dict.fromkeys(["helper", "part", "kept", "value"], EXPRESSIONS)
        | dict.fromkeys(["helper_test", "loop_test"], TESTS)
    )
)
@pytest.mark.slow
def test_the_formula_agrees_with_the_function(pieces):
    names = {"Q": Q, "math": math, "__name__": "program"}
    exec(PROGRAM.format(**pieces), names)
    function, translator = names["Child"]().value, Translator(strict=True)
    x, y = unknown(0, "real"), unknown(1, "real")
    arguments = [Number(terms.symbol(each)) for each in (x, y)]
    outcomes = translator.run(lambda: translator.lift(function)(*arguments))
    for a, b in product(GRID, GRID):
        at = terms.at({x: sympy.S(a), y: sympy.S(b)})
        [value] = [value for guard, value in outcomes if at(guard)]
        assert at(value._term) == function(a, b)


@pytest.mark.parametrize(
    ("name", "claim"),
    [
        (max, lambda a, b: max(a, b) <= a),
        (operator.add, lambda a, b: operator.add(a, b) <= a),
    ],
)
def test_a_wrong_model_loses_the_proof(monkeypatch, name, claim):
    monkeypatch.setitem(models.MODELS, id(name), lambda a, b: a)
    report = ec.check(ec.ForAll(claim, sympy.Reals, sympy.Reals), budget=50)
    assert report.verdict != "proved"
