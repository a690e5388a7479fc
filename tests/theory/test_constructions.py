import math
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from enrichcat import (
    COST,
    GODEL,
    LUKASIEWICZ,
    NEG_LOG,
    TRUTH,
    UNIT_INTERVAL,
    BaseChange,
    FiniteCategory,
    InvalidInput,
    Preorder,
    UnknownObject,
    check,
)
from enrichcat.strategies import finite_categories
from enrichcat.testing import assert_laws
from enrichcat.theory.objects import Computed

from .models import BASES, HALF, HALF_RUN, Divides, Given, Integers, places


def agrees(C, hom):
    """Every way of asking C for a hom gives this function's answer."""
    V, objects = C.base, list(C.objects())
    pairs = list(product(objects, repeat=2))
    expected = [hom(a, b) for a, b in pairs]
    assert [C.hom(a, b) for a, b in pairs] == C.homs(iter(pairs)) == expected
    assert FiniteCategory.of(C).matrix.ravel().tolist() == expected
    for x in objects:
        assert x in C
        assert C.homs_from(x) == {b: v for b in objects if not V.is_bottom(v := hom(x, b))}
        assert C.homs_to(x) == {a: v for a in objects if not V.is_bottom(v := hom(a, x))}
    assert all(C.hom_at_least(a, b, V.unit) == V.leq(V.unit, hom(a, b)) for a, b in pairs)
    assert isinstance(C, Preorder) == (V == TRUTH)
    return assert_laws(C).verdict == "proved"


@pytest.mark.slow
@pytest.mark.parametrize("base", BASES, ids=repr)
@HALF_RUN
@given(data=st.data())
def test_constructions_are_as_defined_and_lawful(base, data):
    C, D = (data.draw(finite_categories(base, max_size=n)) for n in (4, 3))
    some = data.draw(st.lists(st.sampled_from(list(C.objects())), min_size=1))
    assert agrees(C.op(), lambda a, b: C.hom(b, a))
    assert agrees(C.restrict(some), C.hom)
    assert agrees(C + D, lambda a, b: (C, D)[a[0]].hom(a[1], b[1]) if a[0] == b[0] else base.bottom)
    if base.commutative:
        assert agrees(C * D, lambda a, b: base.tensor(C.hom(a[0], b[0]), D.hom(a[1], b[1])))
    assert agrees(C.underlying(), lambda a, b: base.leq(base.unit, C.hom(a, b)))


@given(finite_categories(max_size=4))
def test_changes_of_base(C):
    assert agrees(C.change_base(NEG_LOG), lambda a, b: NEG_LOG(C.hom(a, b)))
    assert agrees(C.support(), lambda a, b: C.hom(a, b) > 0)
    lift = BaseChange(UNIT_INTERVAL, UNIT_INTERVAL, lambda p: max(p, HALF))  # it moves the bottom
    assert agrees(C.change_base(lift), lambda a, b: max(C.hom(a, b), HALF))


@pytest.mark.parametrize(
    ("category", "objects"),
    [
        (Divides().op(), st.integers(1, 12)),
        (Divides().change_base(NEG_LOG), st.integers(1, 12)),
        (Divides().support(), st.integers(1, 12)),
        (Divides() * Divides().op(), st.tuples(st.integers(1, 4), st.integers(1, 4))),
        ((Integers() * Integers()).underlying(), st.tuples(st.integers(), st.integers())),
    ],
    ids=repr,
)
def test_constructions_on_infinite_categories(category, objects):
    assert assert_laws(category, objects=objects).verdict == "tested"


def test_constructions_ask_for_nothing_until_asked():
    def refuse(*_):
        raise AssertionError

    C = Given(Computed(10**9, refuse), refuse)
    made = (C * C.op()).change_base(NEG_LOG).support().op()
    assert len(made.objects()) == 10**18 and len(repr(made)) < 120


def test_a_support_need_not_be_transitive():
    path = {("a", "b"): HALF, ("b", "c"): HALF}
    C = FiniteCategory.free(path, LUKASIEWICZ)
    assert check(C).verdict == "proved"
    assert places(check(C.support())) == [("a", "b", "c")]
    assert check(FiniteCategory.free(path, GODEL).support()).verdict == "proved"


def test_a_change_need_not_be_defined_at_an_unused_bottom():
    C = FiniteCategory("ab", [[1, HALF], [HALF, 1]])
    assert check(C.change_base(BaseChange(UNIT_INTERVAL, COST, lambda p: -math.log(p))))


def test_a_product_of_sparse_categories_is_sparse():
    C = FiniteCategory.free({(n, n + 1): HALF for n in range(0, 40, 2)})
    assert check(C * C.op()).verdict == "proved"
    assert check((C * C).restrict(list((C * C).objects())[::2])).verdict == "proved"


def test_a_restriction_has_only_its_objects():
    C = Divides().restrict([4, 2, 4])
    assert list(C.objects()) == [4, 2] and 8 not in C and C.hom(2, 4) == Fraction(1, 2)
    for attempt in (lambda: C.hom(2, 8), lambda: C.restrict([8]), lambda: check(C, objects=[8])):
        with pytest.raises(UnknownObject, match="8"):
            attempt()


def test_categories_made_alike_are_equal():
    C = Divides()
    assert C.op().op() is C
    assert C.restrict([1, 2]).support() == Divides().restrict((1, 2)).support()
    assert C.restrict([1, 2]) != C.restrict([1, 3])
    assert C.support() != C.underlying()
    assert len({C * C.op(), Divides() * Divides().op()}) == 1


def test_bases_do_not_mix():
    with pytest.raises(InvalidInput, match=r"UNIT_INTERVAL and TRUTH.*change_base"):
        Divides() * Integers()
    with pytest.raises(InvalidInput, match="over TRUTH"):
        Integers().change_base(NEG_LOG)
    with pytest.raises(InvalidInput, match="BaseChange"):
        Divides().change_base(COST)
