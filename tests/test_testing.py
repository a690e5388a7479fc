from fractions import Fraction

import pytest
from hypothesis import strategies as st

from enrichcat import COST, FiniteCategory, Functor, InvalidInput, Law, Undecided
from enrichcat.testing import assert_laws

from .theory.models import Divides, Given, Integers

NUMBERS = st.integers(1, 1000)


@pytest.mark.parametrize(
    ("mutant", "message"),
    [
        (Given(None, Fraction), r"homs lie in the base fails at \(2, 1\): left 2"),
        (Given(None, lambda a, b: int(a < b)), r"identity fails at \(1\): left 1, right 0"),
        (
            Given(None, lambda a, b: (a - b) ** 2, COST),
            r"composition fails at \([13], 2, [13]\): left 2, right 4",
        ),
        (
            Functor(Divides(), Divides(), lambda n: n + 1),
            r"functoriality fails at \(1, 2\): left 1/2, right 0",
        ),
        (FiniteCategory("ab", [[1, 0], [0, 0]]), r"identity fails at \(b\)"),
    ],
)
def test_a_mutant_is_caught_and_shrunk(mutant, message):
    listed = mutant._carrier_().objects() is not None
    with pytest.raises(AssertionError, match=message):
        assert_laws(mutant, objects=None if listed else st.integers(1, 30))


def test_a_lawful_category_is_tested():
    report = assert_laws(Divides(), objects=NUMBERS)
    assert report.verdict == "tested" and report.cases > 100


def test_chains_reach_what_lone_objects_miss():
    near = Given(None, lambda a, b: int(b in (a, a * 1009)))
    chains = NUMBERS.map(lambda n: [n, n * 1009, n * 1009**2])
    for each in (chains, chains.map(lambda chain: chain[::-1])):
        with pytest.raises(AssertionError, match=r"composition fails at \(1, 1009, 1018081\)"):
            assert_laws(near, chains=each)
    with pytest.raises(AssertionError, match="vacuous for composition"):
        assert_laws(near, objects=NUMBERS)


def test_a_law_whose_condition_never_holds_is_vacuous():
    class Guarded(Integers):
        def laws(self):
            return (*super().laws(), Law("never", lambda a: (0, 1), given=lambda a: a < 0))

    with pytest.raises(AssertionError, match="vacuous for never"):
        assert_laws(Guarded(), objects=NUMBERS)


def test_an_undecided_case_does_not_pass():
    def hom(a, b):
        raise Undecided("too hard")

    with pytest.raises(Undecided, match="too hard"):
        assert_laws(Given(None, hom), objects=NUMBERS)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [((Divides(),), "objects="), ((Divides(), [1, 2]), "sampled_from"), (("text",), "not str")],
)
def test_bad_input(arguments, message):
    with pytest.raises(InvalidInput, match=message):
        assert_laws(*arguments)
