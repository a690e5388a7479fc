"""Categories enriched in finite sets, against the textbook's loops over arrows."""

import pickle
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import enrichcat as ec
from enrichcat import OrdinaryCategory, VFunctor, VTransformation, strategies
from enrichcat.theory.monoidal import diagrams
from tests.monoidal.examples import (
    SQUARE,
    arrows_of,
    cyclic,
    is_category,
    parallel,
    symmetric,
    table_of,
)

small = strategies.ordinary_categories(max_set=2)


@pytest.mark.parametrize(
    ("category", "chi"),
    [
        (parallel(2), 0),
        (parallel(3), -1),
        (cyclic(7), Fraction(1, 7)),
        (symmetric(3), Fraction(1, 6)),
        (OrdinaryCategory.free(SQUARE), 0),
        (OrdinaryCategory.free(SQUARE, relations=[(["f", "h"], ["g", "k"])]), 1),
        (OrdinaryCategory.from_preorder(ec.Preorder.from_pairs(product("ab", "cd"))), 0),
    ],
)
def test_euler_characteristics(category, chi):
    for each in category, category.op(), category.change_base(ec.LINEARIZE):
        assert ec.check(each).verdict == "proved"
        assert ec.magnitude(each) == chi
        assert ec.magnitude(each, 1.0) == pytest.approx(chi)


def test_weights_and_mobius():
    assert ec.weighting(parallel(2)) == {"a": -1, "b": 1}
    assert ec.mobius(parallel(2)) == {("a", "a"): 1, ("a", "b"): -2, ("b", "b"): 1}


def test_isomorphic_objects_share_their_weight():
    both_ways = OrdinaryCategory.from_preorder(ec.Preorder.from_pairs([(0, 1), (1, 0)]))
    groupoid = both_ways * cyclic(3)
    assert set(ec.weighting(groupoid).values()) == {Fraction(1, 6)}
    with pytest.raises(ec.NoMagnitude, match="isomorphic"):
        ec.mobius(groupoid)


def test_a_wrong_entry_is_refuted_with_its_arrows():
    arrows = {"f": (0, 1), "g": (1, 2), "h": (2, 3), "x": (0, 2), "y": (1, 3)}
    arrows |= {"u": (0, 3), "v": (0, 3)}
    table = {("f", "g"): "x", ("g", "h"): "y", ("x", "h"): "u", ("f", "y"): "v"}
    [found] = ec.check(OrdinaryCategory.from_arrows(arrows, table)).counterexamples
    assert str(found) == "associativity fails: (f then g) then h is u, but f then (g then h) is v"
    assert (found.objects, found.left, found.right) == (("f", "g", "h"), "u", "v")
    mended = OrdinaryCategory.from_arrows(arrows, table | {("f", "y"): "u"})
    assert ec.check(mended).verdict == "proved"


@pytest.mark.parametrize("few", [0, 2_000], ids=["by the backend", "plainly"])
@given(C=small, data=st.data())
def test_a_changed_table_has_the_verdict_of_the_loops(few, C, data):
    ends, table = arrows_of(C), table_of(C)
    ones = {a: C.identity_arrow(a) for a in C.objects()}
    assert is_category(ends, table, ones)
    pair = data.draw(st.sampled_from(list(table)))
    table[pair] = data.draw(st.sampled_from(C.arrows(*ends[table[pair]])))
    changed = OrdinaryCategory(ends, lambda f, g: table[f, g], ones)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(diagrams, "FEW", few)
        patch.setattr("enrichcat.theory.checking.checker.FEW", few)
        patch.setattr("enrichcat.theory.checking.cases.Cases.sample", lambda *_: iter(()))
        reports = [ec.check(x) for x in (changed, changed.op(), changed.change_base(ec.LINEARIZE))]
    expected = "proved" if is_category(ends, table, ones) else "refuted"
    assert [report.verdict for report in reports] == [expected] * 3
    for found in reports[0].counterexamples:
        if found.law == "associativity":
            f, g, h = found.objects
            assert found.left == table[table[f, g], h] != table[f, table[g, h]] == found.right


@pytest.mark.slow
def test_one_fault_among_many_objects_is_found():
    C = OrdinaryCategory.free({f"f{i}": (i, i + 1) for i in range(12)}) * cyclic(2)
    ends, table = arrows_of(C), table_of(C)
    ones = {a: C.identity_arrow(a) for a in C.objects()}
    assert "a table of composition" in ec.check(C).method
    name, turn = table[("f3", 1), ("f4", 1)]
    table[("f3", 1), ("f4", 1)] = name, 1 - turn
    assert ec.check(OrdinaryCategory(ends, lambda f, g: table[f, g], ones)).verdict == "refuted"


@given(st.sets(st.tuples(st.integers(0, 3), st.integers(0, 3))), st.booleans())
def test_a_relation_has_the_verdict_and_the_magnitude_of_its_category(pairs, closed):
    P = ec.Preorder.from_function(lambda a, b: (a, b) in pairs, range(4))
    P = ec.Preorder.from_pairs(pairs, range(4)) if closed else P
    C = OrdinaryCategory.from_preorder(P)
    assert ec.check(C).verdict == ec.check(P).verdict
    if ec.check(P):
        assert ec.magnitude(C) == ec.magnitude(P)
        assert ec.FiniteCategory.of(C.support()) == ec.FiniteCategory.of(P)


@pytest.mark.slow
@given(small, strategies.ordinary_categories(max_size=2, max_set=2))
def test_products(C, D):
    assert ec.check(C * D).verdict == "proved"
    for ((f, g), h), ((x, y), z) in zip(table_of(C).items(), table_of(D).items(), strict=False):
        assert (C * D).compose((f, x), (g, y)) == (h, z)
        assert C.op().compose(g, f) == h
    try:
        expected = ec.magnitude(C) * ec.magnitude(D)
    except ec.NoMagnitude:
        assume(False)
    assert ec.magnitude(C * D) == expected


def test_the_symmetric_group_by_its_table_and_by_its_presentation():
    orders = {(i, j): {0: 1, 1: 3}.get(j - i, 2) for i in range(4) for j in range(i, 4)}
    relations = [([i, j] * order, []) for (i, j), order in orders.items()]
    coxeter = OrdinaryCategory.free(dict.fromkeys(range(4), ("*", "*")), relations)
    assert coxeter.hom("*", "*") == 120
    group = symmetric(5)
    assert ec.check(coxeter).verdict == ec.check(group).verdict == "proved"
    swaps = {i: (*range(i), i + 1, i, *range(i + 2, 5)) for i in range(4)}
    F = VFunctor.from_arrows(coxeter, group, swaps)
    assert ec.check(F).verdict == "proved"
    assert len({F.arrow(f) for f in coxeter.arrows("*", "*")}) == 120


@given(small)
def test_a_category_is_presented_by_its_table(C):
    relations = [([f, g], [h]) for (f, g), h in table_of(C).items()]
    relations += [([C.identity_arrow(a)], []) for a in C.objects()]
    presented = OrdinaryCategory.free(arrows_of(C), relations)
    assert all(presented.hom(a, b) == C.hom(a, b) for a, b in product(C.objects(), repeat=2))
    assert ec.check(presented).verdict == "proved"


@given(small, small, st.data())
def test_a_functor_and_a_transformation_have_the_verdicts_of_the_loops(C, D, data):
    def pick(items):
        assume(items)
        return data.draw(st.sampled_from(list(items)))

    on = {a: pick(D.objects()) for a in C.objects()}
    images = {f: pick(D.arrows(on[a], on[b])) for f, (a, b) in arrows_of(C).items()}
    F, then = VFunctor.from_arrows(C, D, images), table_of(D)
    is_functor = all(then[images[f], images[g]] == images[h] for (f, g), h in table_of(C).items())
    is_functor &= all(images[C.identity_arrow(a)] == D.identity_arrow(on[a]) for a in on)
    for each in F, F.op(), F.change_base(ec.LINEARIZE), C.identity() >> F >> D.identity():
        assert ec.check(each).verdict == ("proved" if is_functor else "refuted")
    assert F >> D.identity() == F
    assert ec.check(F.support()).verdict == "proved"
    alpha = {a: pick(D.arrows(on[a], on[a])) for a in on}
    squares = (
        then[images[f], alpha[b]] == then[alpha[a], images[f]] for f, (a, b) in arrows_of(C).items()
    )
    assert bool(ec.check(VTransformation(F, F, alpha))) == all(squares)


def test_functors_differ_by_their_arrows():
    double = VFunctor.from_arrows(cyclic(5), cyclic(5), {1: 2})
    assert double != cyclic(5).identity() == double >> double >> double >> double
    [found] = ec.check(VFunctor.from_arrows(cyclic(3), cyclic(4), {1: 1})).counterexamples
    assert str(found) == "functoriality fails: F(1 then 2) is 0, but F(1) then F(2) is 3"
    with pytest.raises(ec.UnknownObject, match="no image was given for f1"):
        VFunctor.from_arrows(parallel(2), parallel(2), {"f0": "f1"})


def test_a_path_or_a_merged_generator_names_its_arrow():
    C = OrdinaryCategory.free({"f": (0, 1), "g": (0, 1), "h": (1, 2)}, [(["f"], ["g"])])
    assert C.compose("g", "h") == C.arrow(["f", "h"]) == C.arrows(0, 2)[0]
    assert VFunctor.from_arrows(C, C, {"f": "g", "g": "f", "h": "h"}) == C.identity()
    with pytest.raises(ec.InvalidInput, match="different images"):
        VFunctor.from_arrows(C, cyclic(2), {"f": 0, "g": 1, "h": 0})


def test_a_semigroup_without_a_unit_is_refuted():
    report = ec.check(OrdinaryCategory.from_monoid("ab", lambda f, g: f))
    assert str(report.counterexamples[0]) == (
        "left identity fails: the identity then b is a, and not b"
    )


LOOP = {"f": ("a", "a")}


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: OrdinaryCategory.from_arrows(SQUARE, {}), r"lacks the pair \('f', 'h'\)"),
        (lambda: OrdinaryCategory.from_arrows(LOOP, {("f", "f"): "g"}), "f then f is said to be g"),
        (lambda: OrdinaryCategory.from_arrows(SQUARE, {("h", "f"): "g"}), "does not start where"),
        (lambda: OrdinaryCategory.from_arrows(LOOP, {("f", "x"): "f"}), "'x'.* is not an arrow"),
        (lambda: OrdinaryCategory.from_arrows(LOOP, {"ff": "f"}), "is a pair"),
        (lambda: OrdinaryCategory.from_arrows([("a", "b")], {}), "arrows come as"),
        (lambda: OrdinaryCategory.from_arrows({"f": 1}, {}), "needs .source, target."),
        (lambda: OrdinaryCategory.free(SQUARE, [(["f"], ["g"])]), "the same ends"),
        (lambda: OrdinaryCategory.free(SQUARE, [(["f"], [])]), "the same ends"),
        (lambda: OrdinaryCategory.free(SQUARE, [["f"]]), "a pair of lists"),
        (lambda: OrdinaryCategory.from_monoid(range(3), int.__add__), "1 then 2 is said to be 3"),
        (lambda: OrdinaryCategory.free(LOOP, [["f", "f"]]), "a pair of lists"),
        (lambda: OrdinaryCategory.from_monoid([0], [[0]]), "must be a function"),
        (lambda: VFunctor.from_arrows(cyclic(2), cyclic(2), [1]), "the images come as"),
        (lambda: cyclic(2).compose({0: 1}, 1), "is no arrow from"),
        (lambda: OrdinaryCategory.from_monoid([], max), "at least one"),
        (lambda: parallel(2).compose("f0", "f1"), "does not start where"),
        (lambda: parallel(2).change_base(ec.NEG_LOG), "MonoidalFunctor from FINITE_SETS"),
    ],
)
def test_bad_input(make, message):
    with pytest.raises(ec.InvalidInput, match=message):
        make()


@pytest.mark.parametrize(
    "make",
    [
        lambda: OrdinaryCategory.free(LOOP),
        lambda: OrdinaryCategory.free(LOOP, [(["f"] * 5_000, [])]),
        lambda: OrdinaryCategory.free({(i, k): (i, i + 1) for i in range(40) for k in "ab"}),
        lambda: OrdinaryCategory.from_monoid(range(10**9), max),
    ],
)
def test_too_large(make):
    with pytest.raises(ec.TooLarge):
        make()


@pytest.mark.parametrize(
    "use",
    [
        ec.yoneda,
        ec.isbell,
        ec.FiniteCategory.of,
        lambda C: ec.FiniteCategory("a", [[1]], C.base),
        lambda C: ec.Copresheaf(C, {}),
        lambda C: ec.Profunctor(C, C, {}),
        lambda C: ec.Functor(C, C, str),
        lambda C: ec.magnitude_homology(C, 1, 1),
        lambda C: C.limit(["a"]),
        lambda C: C + C,
        lambda C: ec.FunctorCategory(C, C),
        lambda C: C.hom_at_least("a", "b", 1),
        lambda C: C.identity().right_adjoint(),
        lambda C: C.identity().companion(),
        lambda C: ec.FullyFaithful(C.identity()),
        lambda C: ec.display.draw_functor(C.identity()),
    ],
)
def test_what_needs_a_quantale_says_so(use):
    with pytest.raises(ec.InvalidInput, match="FINITE_SETS has arrows in place of an order"):
        use(parallel(2))


def test_it_is_a_value():
    C = OrdinaryCategory.free(SQUARE)
    assert pickle.loads(pickle.dumps(C)) == C == OrdinaryCategory.free(SQUARE)
    assert pickle.loads(pickle.dumps(C.identity())) == C.identity()
    assert cyclic(4) != OrdinaryCategory.from_monoid(range(4), int.__xor__)


def test_a_diagram_has_parallel_arrows_and_no_composites():
    pytest.importorskip("graphviz")
    assert ec.display.draw_category(parallel(3)).source.count("a0 -> a1") == 3
    assert ec.display.draw_category(OrdinaryCategory.free(SQUARE)).source.count("->") == 4
    assert ec.display.draw_category(cyclic(6)).source.count("->") == 1
    assert ec.display.draw_category(OrdinaryCategory.free(SQUARE), "b").source.count("->") == 3
