"""Claims that a shortcut could take for proved, though the definitions do not bear them out."""

import copy
import pickle
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
import pytest
import sympy
from attrs import evolve

import enrichcat as ec
from enrichcat import COST, Copresheaf, FiniteCategory, Functor, InvalidInput, Law, check
from enrichcat.theory.backends.constructions import is_strong

HALF = Fraction(1, 2)
PLACES = range(120)  # so many pairs that a sample will miss the one that fails
ROAD = {(3, 4): HALF}
CLONES = [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))]
t = sympy.Symbol("t", positive=True)


def verdict(thing, **options):
    return str(check(thing, **options).verdict)


def discrete(objects=PLACES):
    return FiniteCategory(objects, {})


def one_road():
    return FiniteCategory(PLACES, ROAD)


def inclusion(C, D):
    return Functor(C, D, lambda a: a)


class Ruler(ec.EnrichedCategory):
    base = COST

    def __init__(self, *laws):
        self.more = laws

    def objects(self):
        return range(3)

    def hom(self, a, b):
        return abs(a - b)

    def laws(self):
        return (*super().laws(), *self.more)


# The middle of a composite


def corpus():
    return ec.Corpus.from_sequences(["red fox hides", "grey fox hunts"])


def test_the_second_functor_gets_objects_as_its_source_spells_them():
    class Head(ec.EnrichedFunctor):
        source, target = ec.TextCategory(corpus()), discrete(["fox", "x"])

        def __call__(self, phrase):
            return phrase[-1]

    both = Functor(one_road(), Head.source, lambda a: "fox" if a == 3 else ("red", "fox")) >> Head()
    assert both(3) == both(4) == "fox"


def test_an_operator_that_the_middle_does_not_list():
    full, thin = (ec.PositiveOperator.diagonal([1, x]) for x in (1, 0))

    class OnlyFull(ec.OperatorCategory):
        def objects(self):
            return [full]

    F = Functor(one_road(), OnlyFull(), lambda a: thin if a == 4 else full)
    with pytest.raises(InvalidInput, match="outside its target"):
        check(F >> Functor(F.target, discrete([1, 2]), lambda A: A.rank()))


def test_a_phrase_that_the_middle_does_not_list():
    class OnlyWords(ec.TextCategory):
        def objects(self):
            return [phrase for phrase in super().objects() if len(phrase) == 1]

    F = Functor(one_road(), OnlyWords(corpus()), lambda a: "red fox" if a == 4 else "fox")
    with pytest.raises(InvalidInput, match="outside its target"):
        check(F >> Functor(F.target, discrete([1, 2]), len))


def test_a_point_that_shares_only_a_coordinate_with_an_object():
    class Diagonal(Ruler):
        def objects(self):
            return np.array([[n, n] for n in range(3)])

        def hom(self, a, b):
            return int(abs(a[0] - b[0]))

    with pytest.raises(InvalidInput, match="outside its target"):
        check(Functor(Ruler(), Diagonal(), lambda n: (n, -1)))


class Roads(ec.EnrichedCategory):
    def objects(self):
        return PLACES

    def hom(self, a, b):
        return self.roads.get((a, b), int(a == b))


def assert_no_proof_across(with_road, without):
    try:
        both = inclusion(one_road(), with_road) >> inclusion(without, discrete())
    except InvalidInput as error:
        assert "do not meet" in str(error)
    else:
        assert verdict(both) == "refuted"


def test_middles_that_differ_only_in_a_cache():
    editions = iter([ROAD, {}])

    class Fetched(Roads):
        @cached_property
        def roads(self):
            return next(editions)

    old, new = Fetched(), Fetched()
    assert old.roads != new.roads
    assert_no_proof_across(old, new)


def test_middles_that_differ_only_where_their_equality_does_not_look():
    @dataclass
    class Atlas(Roads):
        name: str

    old, new = Atlas("atlas"), Atlas("atlas")
    old.roads, new.roads = ROAD, {}
    assert_no_proof_across(old, new)


# Laws that are not the axioms


def test_a_law_that_a_copresheaf_adds():
    class Nowhere0(Copresheaf):
        def laws(self):
            return [*super().laws(), Law("nowhere 0", lambda a: (self(a) != 0, True), of=self)]

    C = discrete(range(2500))
    assert verdict(Nowhere0(C, dict.fromkeys(range(1, 2500), 1))) == "refuted"


def test_an_axiom_with_another_comparison():
    class Rigid(Functor):
        def laws(self):
            return [evolve(axiom, holds=COST.equivalent) for axiom in super().laws()]

    long, short = (FiniteCategory(PLACES, {(3, 4): length}, COST) for length in (5, 4))
    assert verdict(inclusion(long, short)) == "proved"
    assert verdict(Rigid(long, short, lambda a: a)) == "refuted"


def test_matrices_do_not_commute():
    X, Y = sympy.symbols("X Y", commutative=False)
    try:
        assert verdict(Ruler(Law("commuting", lambda: (X * Y, Y * X)))) != "proved"
    except InvalidInput as error:
        assert "commut" in str(error)


def test_equal_expressions_inside_tuples():
    law = Law("squares", lambda a: ((a, (t - 1) * (t + 1)), (a, t**2 - 1)))
    assert verdict(Ruler(law)) == "proved"


# Values outside the base, and bases that were altered


@pytest.mark.parametrize(
    ("base", "stray"), [(ec.GODEL, 3), (ec.PowerSet("ab"), frozenset("az"))], ids=["godel", "sets"]
)
def test_a_hom_outside_the_base(base, stray):
    homs = [[base.top for _ in PLACES] for _ in PLACES]
    target = FiniteCategory(PLACES, homs, base)
    homs[3][4] = stray
    assert verdict(inclusion(FiniteCategory(PLACES, homs, base), target)) == "refuted"


def test_a_bottom_that_does_not_absorb():
    class Budget(type(COST)):
        def __init__(self):
            self.bottom = 50

    assert verdict(FiniteCategory(range(30), {(3, 4): 1, (3, 5): 99}, Budget())) == "refuted"


def test_a_change_of_base_that_has_no_value_at_bottom():
    halving = ec.BaseChange(COST, ec.UNIT_INTERVAL, lambda n: Fraction(1, 2**n))
    assert verdict(Ruler().change_base(halving)) == "proved"


# Copresheaves


@pytest.mark.slow
def test_a_function_is_asked_afresh():
    values = dict.fromkeys(range(2500), HALF)
    C = FiniteCategory(range(2500), {(3, 4): 1})
    f = Copresheaf(C, values.get, validate=False)
    point = Functor(discrete([0]), ec.CopresheafCategory(C), lambda _: f)
    assert verdict(f) == verdict(point) == "proved"
    values[4] = 0
    assert verdict(f) == "refuted"
    with pytest.raises(InvalidInput, match="outside its target"):
        check(point)


ARROW = FiniteCategory.free({(0, 1): 2}, COST)
BROKEN = Copresheaf(ARROW, {0: 0}, validate=False)
STRETCH = Functor(ARROW, FiniteCategory.free({(0, 1): 9}, COST), lambda a: a)
NO_COPRESHEAVES = {
    "a table": lambda: BROKEN,
    "a function": lambda: Copresheaf(ARROW, lambda a: 5 * a, validate=False),
    "a value outside the base": lambda: Copresheaf(ARROW, {1: -1}, validate=False),
    "a meet": lambda: BROKEN & ec.yoneda(ARROW)(0),
    "a join": lambda: BROKEN | Copresheaf(ARROW, {}),
    "a power": lambda: BROKEN.meet(weights=[1]),
    "a pullback along no functor": lambda: ec.yoneda(STRETCH.target)(0).pullback(STRETCH),
    "a row of no profunctor": lambda: ec.Profunctor(ARROW, ARROW, {(0, 0): 0}).row(0),
    "a copy": lambda: copy.deepcopy(BROKEN),
}


@pytest.mark.parametrize("make", NO_COPRESHEAVES.values(), ids=NO_COPRESHEAVES)
def test_a_functor_to_what_is_no_copresheaf(make):
    f, hat = make(), ec.CopresheafCategory(ARROW)
    assert verdict(f) == "refuted" and f not in hat
    with pytest.raises(InvalidInput, match="outside its target"):
        check(Functor(ARROW, hat, lambda _: f))


def test_a_copresheaf_that_was_not_validated_is_admitted():
    f = Copresheaf(ARROW, {0: 0, 1: 2}, validate=False)
    assert verdict(Functor(ARROW, ec.CopresheafCategory(ARROW), lambda _: f)) == "proved"


def test_lawful_constructions_are_not_validated(monkeypatch):
    f, g, F = Copresheaf(ARROW, {1: 1}), ec.yoneda(ARROW)(0), ARROW.identity()
    monkeypatch.setattr(Copresheaf, "_failure", lambda _: pytest.fail("it was validated"))
    made = [f, g, f & g, f | g, f.implies(g), ec.left_kan(F, f), ec.right_kan(F, f)]
    assert all(each in ec.CopresheafCategory(ARROW) for each in made)


# True claims keep their proofs


class Shrinking(ec.EnrichedFunctor):
    """A functor only where t > 2."""

    source, target = (FiniteCategory([0, 1], {(0, 1): length}, COST) for length in (t, 2))

    def __init__(self):
        self.domain = ec.scalars.Domain.where_positive([t - 2])

    def __call__(self, a):
        return a


@pytest.mark.parametrize("clone", CLONES, ids=["deepcopy", "pickle"])
def test_copies_keep_their_value(clone):
    assert verdict(clone(Shrinking())) == "proved"
    pairs = (ARROW * ARROW).objects()
    assert clone(pairs) == pairs


def test_constructions_on_an_identity():
    same = discrete().identity()
    assert verdict(same) == verdict(same.op()) == verdict(same >> same) == "proved"


def test_a_subclass_with_another_function_is_no_strong_change():
    class Steep(type(ec.NEG_LOG)):
        def __init__(self):
            ec.BaseChange.__init__(self, ec.UNIT_INTERVAL, ec.COST, lambda x: (1 - x) ** 2)

    assert is_strong(ec.NEG_LOG) and not is_strong(Steep())
