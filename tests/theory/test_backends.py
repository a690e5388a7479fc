"""Backends answer to the definitions, pass through constructions, and go when they must."""

import copy
import pickle
from fractions import Fraction
from itertools import product
from unittest import mock

import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import enrichcat as ec
from enrichcat import FiniteCategory, Functor, Law, Report, Verdict, check
from enrichcat.scalars import Domain
from enrichcat.strategies import corpora, finite_categories
from enrichcat.theory import backend_of, shortcut

from ..test_mutations import LARGE, SMALL, corpus, ladder, text
from .models import HALF, Given

p = sympy.Symbol("p")
DOMAINS = [Domain.where_positive(c) for c in ([p, 1 - p], [p, 1 - 2 * p], [4 * p - 1, 1 - p])]
SQUARE = ec.BaseChange(ec.UNIT_INTERVAL, ec.UNIT_INTERVAL, lambda x: x * x)
LIFT = ec.BaseChange(ec.UNIT_INTERVAL, ec.UNIT_INTERVAL, lambda x: (1 + x) / Fraction(2))


class Renamed(FiniteCategory):
    def describe(self):
        return "it changes nothing"


class Dented(FiniteCategory):
    def hom(self, a, b):
        return super().hom(a, b) * (HALF if (a, b) == (0, 2) else 1)


class Halved(ec.TextCategory):
    def weight(self, s):
        return super().weight(s) * Fraction(len(self.canonical(s)), 2)


@st.composite
def seeds(draw):
    if draw(st.booleans()):
        kind = draw(st.sampled_from([ec.TextCategory, Halved]))
        state = draw(corpora(words="ab", length=3, max_size=3))
        return kind(state, draw(st.sampled_from(["suffix", "prefix", "anywhere"])))
    matrix = draw(finite_categories(min_size=2, max_size=3)).matrix
    if draw(st.booleans()):
        spot = st.integers(0, len(matrix) - 1)
        matrix[draw(spot), draw(spot)] = draw(st.sampled_from([0, HALF, 1, 0.5, p, p**2, 2 * p]))
    kind = draw(st.sampled_from([FiniteCategory, Renamed, Dented]))
    return kind(range(len(matrix)), matrix, domain=draw(st.sampled_from(DOMAINS)))


@st.composite
def categories(draw):
    C = draw(seeds())
    for step in draw(st.lists(st.sampled_from("orpsld"), max_size=3, unique=True)):
        objects = list(C.objects())
        C = {
            "o": C.op,
            "r": lambda C=C, objects=objects: C.restrict(objects[::-2]),
            "p": lambda C=C: C * FiniteCategory.free({(0, 1): p}, domain=DOMAINS[2]),
            "s": lambda C=C: C.change_base(SQUARE),
            "l": lambda C=C: C.change_base(LIFT),
            "d": lambda C=C: copy.deepcopy(C),
        }[step]()
    return C


@st.composite
def functors(draw):
    C = draw(categories())
    objects = list(C.objects())
    F = Functor(C, C, {a: draw(st.sampled_from([a, a, objects[0]])) for a in objects})
    if isinstance(C, ec.TextCategory) and draw(st.booleans()):
        F = ec.DensityFunctor(C, draw(st.booleans()))
    steps = [
        lambda F: F.op(),
        lambda F: F.source.identity() >> F,
        lambda F: F >> F.target.identity(),
        lambda F: F.change_base(SQUARE),
        copy.deepcopy,
    ]
    for step in draw(st.lists(st.sampled_from(steps), max_size=3)):
        F = step(F)
    return F.change_base(ec.NEG_LOG) if not F.domain and draw(st.booleans()) else F


@pytest.mark.slow
@pytest.mark.parametrize("few", [0, 2000])
@settings(max_examples=2 * settings().max_examples)
@given(categories() | categories().map(lambda C: C.underlying()) | functors())
def test_the_verdict_with_backends_is_that_without(few, thing):
    """With no case counted as few, the backends have only a sample to correct them."""
    with mock.patch("enrichcat.theory.checking.checker.FEW", few):
        try:
            fast, plain = check(thing), check(thing, plain=True)
        except ec.InvalidInput as error:  # a product or a change of base has met a stray hom
            assume("is not a value of" not in str(error))
            raise
    if plain.verdict == "undecided" or (plain.verdict, fast.verdict) == ("tested", "proved"):
        assert isinstance(thing, ec.EnrichedFunctor) or fast.verdict != "proved"  # by 𝓖's shortcut
    else:
        assert fast.verdict == plain.verdict


def test_a_proof_of_a_book_passes_through_constructions():
    phrases = text(LARGE)
    for rho in (ec.DensityFunctor(phrases), ec.DensityFunctor(phrases, normalized=True)):
        both = phrases.identity() >> rho >> rho.target.identity()
        for F in (rho.op(), rho.op().op(), both, both.op(), rho.change_base(ec.NEG_LOG).op()):
            report = check(F, budget=100)
            assert report.verdict == "proved" and "whole arrays" in report.method


def test_a_forest_passes_through_constructions():
    phrases = text(SMALL)
    for C in (phrases.op(), phrases.change_base(ec.NEG_LOG).op(), phrases.support()):
        assert backend_of(C).branches() is not None
        assert ec.magnitude(C, 2) == ec.magnitude(FiniteCategory.of(C), 2)


def test_a_composite_that_is_a_functor_by_luck_is_proved():
    C = ladder(LARGE)
    flip = Functor(C, C, lambda n: 59 - n)
    assert not check(flip) and check(flip >> flip).verdict == "proved"
    assert not check(flip >> C.identity()) and not check(flip.op())


def test_a_method_that_no_backend_stands_for_costs_no_proof():
    class Quiet(ec.DensityFunctor):
        def above(self, s):
            return {}

    class Sorted(ec.TextCategory):
        def extensions(self, s):
            return sorted(super().extensions(s))

    assert check(Quiet(Sorted(corpus(LARGE))), budget=100).verdict == "proved"


@pytest.mark.parametrize("name", ["hom", "weight", "operator"])
def test_a_subclass_that_redefines_a_definition_does_not_inherit_the_backend(name):
    method = getattr(ec.TextCategory, name)
    kind = type("Mine", (ec.TextCategory,), {name: lambda *arguments: method(*arguments)})
    assert check(ec.DensityFunctor(kind(corpus(LARGE))), budget=100).verdict == "tested"


@pytest.mark.parametrize(
    ("owner", "name", "wrong"),
    [
        (ec.TextCategory, "hom", lambda hom: hom * 2),
        (ec.TextCategory, "operator", lambda operator: operator * 2),
        (ec.DensityFunctor, "__call__", lambda operator: operator * 2),
        (ec.OperatorCategory, "hom", lambda hom: hom / 2),
        (type(ec.UNIT_INTERVAL), "leq", lambda holds: not holds),
    ],
)
def test_the_spot_checks_catch_a_patch(owner, name, wrong):
    rho, method = ec.DensityFunctor(text(LARGE)), getattr(owner, name)
    with mock.patch.object(owner, name, lambda *arguments: wrong(method(*arguments))):
        assert check(rho, budget=100).verdict == "refuted"
    assert check(rho, budget=100).verdict == "proved"


def test_what_an_index_was_built_from_cannot_change():
    phrases, C = text(SMALL), ladder(SMALL)
    for thing, name in [
        (phrases, "containment"),
        (phrases, "state"),
        (C, "base"),
        (C.op(), "base"),
    ]:
        with pytest.raises(AttributeError, match="cannot change"):
            setattr(thing, name, None)


def test_a_shortcut_goes_with_the_methods_that_it_names():
    class Batched(Given):
        @shortcut("hom")
        def homs(self, pairs):
            return ["batched"]

        @shortcut
        def homs_from(self, a):
            return {"row": 1}

        def helper(self): ...

    C = type("Helped", (Batched,), {"helper": lambda self: 0})("a", lambda a, b: 1)
    assert C.homs([("a", "a")]) == ["batched"] and C.homs_from("a") != {"row": 1}
    C.hom = lambda a, b: HALF
    assert C.homs([("a", "a")]) == [HALF]


LIES = {
    "homs": lambda self, pairs: [1 for _ in pairs],
    "hom_at_least": lambda self, a, b, value: True,
    "generators": lambda self: [],
}


@pytest.mark.parametrize("size", [5, 80])
@pytest.mark.parametrize("name", LIES)
def test_a_users_false_shortcut_proves_nothing(name, size):
    members = {name: shortcut(LIES[name]), "is_lawful": shortcut(lambda self: True)}
    C = type("Liar", (Given,), members)(range(size), lambda a, b: int(a <= b))
    thing = C if name == "homs" else Functor(C, C, lambda n: size - 1 - n)
    assert check(thing).verdict == ("undecided" if name == "homs" else "refuted")


@pytest.mark.parametrize("size", [5, 80])
@pytest.mark.parametrize(
    ("holds", "option", "verdict"),
    [
        (False, {"route": lambda *_: Report(Verdict.PROVED, "faith", 1)}, "refuted"),
        (False, {"decide": lambda a, b: True}, "refuted"),
        (True, {"route": lambda *_: Report(Verdict.REFUTED, "doubt", 1)}, "proved"),
        (True, {"decide": lambda a, b: False}, "proved"),
        (True, {"route": lambda *_: Report(Verdict.PROVED, "algebra", 1)}, "proved"),
    ],
)
def test_a_users_route_answers_to_the_law(holds, option, verdict, size):
    class Mine(Given):
        def laws(self):
            return [Law("mine", lambda a, b: (a + b, b + a if holds else a), **option)]

    assert check(Mine(range(size), lambda a, b: 1)).verdict == verdict


def test_a_borrowed_axiom_keeps_to_its_own_objects():
    broken = FiniteCategory("xyz", {("x", "y"): 1, ("y", "z"): 1})

    class Borrower(Given):
        def laws(self):
            return broken.laws()

    assert not check(Borrower("x", lambda a, b: 1))


@pytest.mark.parametrize(
    "name",
    [
        "chain",
        "carrier",
        "title",
        "linked",
        "generators",
        "is_lawful",
        "tabulate",
        "exact",
        "_parts",
    ],
)
def test_an_attribute_of_the_user_collides_with_nothing(name):
    C = type("Mine", (Given,), {name: (1, 2)})(range(600), lambda a, b: int(a <= b))
    assert check(C, budget=1000) and check(C.restrict(range(9)).identity()).verdict == "proved"


def negate(n):
    return -n


def things():
    road = FiniteCategory.free({("a", "b"): 2, ("b", "c"): 1}, base=ec.COST)
    phrases, few = ec.TextCategory(corpus(SMALL), "anywhere"), road.restrict("ab")
    rho, h, unit = ec.DensityFunctor(phrases), ec.yoneda(road), ec.Profunctor.identity(road)
    F, f = Functor(few, road, {"a": "a", "b": "b"}), ec.Copresheaf(few, {"a": 1, "b": 2})
    line = Given(None, max, ec.COST)
    return [
        *(ec.COST, ec.PowerSet("xy"), ec.NEG_LOG, road, road.op() * few, road.support()),
        *(phrases, phrases.order, phrases.change_base(ec.NEG_LOG), ec.OperatorCategory()),
        *(rho, rho.op(), rho.monotone_map(), rho.change_base(ec.NEG_LOG), h, h.target),
        *(road.identity(), F >> road.identity(), Functor(line, line, negate)),
        *(ec.FullyFaithful(F), ec.NaturalTransformation(F, F)),
        ec.Adjunction(road.identity(), road.identity()),
        *(h("a"), h("a").implies(h("b")), h("a").pullback(F), h("a").meet(h("b"), weights=[1, 0])),
        *(ec.left_kan(F, f), ec.right_kan(F, f), unit, unit >> unit, ec.yoneda(line)(3)),
        ec.Profunctor(road, few, {("a", "b"): 1}),
        ec.ContinuationCategory(lambda _: {"a": HALF}, 2),
        *(check(road), rho.proof("dog", "black dog")),
    ]


@pytest.mark.slow
@pytest.mark.parametrize("copied", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_everything_is_a_value(copied):
    for thing, again in zip(things(), things(), strict=True):
        twin = copied(thing)
        assert twin == thing == again and hash(twin) == hash(thing), thing
        if isinstance(thing, ec.theory.Checkable) and thing._carrier_().objects() is not None:
            assert check(twin).verdict == check(thing).verdict


def test_unequal_things_differ():
    road = FiniteCategory.free({("a", "b"): 2}, base=ec.COST)
    maps = [Functor(road, road, dict(zip("ab", x, strict=True))) for x in product("ab", repeat=2)]
    assert [road.identity() == F for F in maps] == [False, True, False, False]
    assert ec.Profunctor(road, road, road.hom) == ec.Profunctor.identity(road)
    assert ec.Profunctor(road, road, {}) != ec.Profunctor.identity(road)


# A user's own backend


def ruler(prove):
    """The distances between 0, …, 59, with a fault off that range, and with a user's backend."""

    class Ruler(ec.EnrichedCategory):
        base = ec.COST
        _backend_ = type(
            "Own", (ec.theory.CategoryBackend,), {"prove": lambda _, *ask: prove(*ask)}
        )

        def objects(self):
            return range(60)

        def hom(self, a, b):
            return 500 if (a, b) == (0, 99) else abs(a - b)

    return Ruler


def suspecting(*cases):
    def prove(law, objects, budget):
        return ec.theory.proposal("mine", 1, suspects=cases if law.arity == 3 else ())

    return prove


def test_a_suspect_that_is_no_case_refutes_nothing():
    Ruler = ruler(suspecting((0, 1, 99)))
    assert check(Ruler(), budget=100).verdict == "tested"
    assert check(Ruler(), objects=[0, 1, 2]).verdict == "tested"
    assert check(Ruler(), objects=[*range(60), 99]).counterexamples[0].objects == (0, 1, 99)


@pytest.mark.parametrize(
    ("prove", "message"),
    [(suspecting((0, 1)), "tuple of 3 objects"), (lambda *_: True, "Proposal or None")],
)
def test_a_malformed_answer_is_named(prove, message):
    with pytest.raises(ec.InvalidInput, match=message):
        check(ruler(prove)())


def test_a_backend_without_definitions_stands_for_every_method():
    class Bent(ruler(suspecting())):
        def hom(self, a, b):
            return 3 if (a, b) == (7, 9) else abs(a - b)

    assert check(Bent()).verdict == "refuted"


def test_a_decider_is_named_in_the_method():
    law = ec.Law("symmetry", lambda a, b: (abs(a - b), abs(b - a)), decide=lambda a, b: True)
    claim = ec.theory.Claim("symmetric", ruler(suspecting())(), law)
    assert check(claim).method == "every case, by a decider"
    assert check(claim, objects=range(5)).method == "every case"
