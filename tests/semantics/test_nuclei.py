"""Concepts and copresheaves beside a search through every function to the base."""

import copy
import pickle
from fractions import Fraction
from itertools import combinations, product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import enrichcat as ec
from enrichcat import CopresheafCategory, FiniteCategory, Preorder, Profunctor, check, isbell
from enrichcat.strategies import finite_categories, values
from enrichcat.theory import nuclei

from ..theory.models import BASES, HALF_RUN, ONE_SIDED, Divisors, Parities

FINITE = [ec.TRUTH, ec.PowerSet("xy"), Divisors(), Parities(), *ONE_SIDED]


def relation(rows, columns, related):
    return Profunctor(Preorder.from_pairs([], rows), Preorder.from_pairs([], columns), related)


def free(data, V):
    C, D = (data.draw(finite_categories(V, max_size=3)) for _ in range(2))
    pairs = product(C.objects(), D.objects())
    return Profunctor.free(C, D, {pair: data.draw(values(V)) for pair in pairs})


def sides(concept):
    return tuple(tuple(map(f, f.category.objects())) for f in (concept.extent, concept.intent))


def closed(P, f):
    V, A, B = P.base, P.source.objects(), P.target.objects()
    g = tuple(V.meet([V.under(u, P(a, b)) for a, u in zip(A, f, strict=True)]) for b in B)
    return tuple(V.meet([V.implies(v, P(a, b)) for b, v in zip(B, g, strict=True)]) for a in A), g


@pytest.mark.parametrize("n", range(9))
def test_inequality_has_a_concept_for_each_subset(n):
    assert len(relation(range(n), range(n), int.__ne__).nucleus().objects()) == 2**n


def test_a_crown_completes_to_a_cube():
    crown = Preorder.from_pairs((f"a{i}", f"b{j}") for i in "123" for j in "123" if i != j)
    assert len(isbell(crown).objects()) == 8


def test_the_centre_of_a_tripod():
    space = FiniteCategory("abc", [[0, 3, 4], [3, 0, 5], [4, 5, 0]], ec.COST)
    completion = isbell(space)
    centre = completion.closure({"a": 1, "b": 2, "c": 3})
    assert sides(centre) == ((1, 2, 3), (1, 2, 3))
    assert [completion.hom(centre, completion.embedding()(a)) for a in "abc"] == [1, 2, 3]
    assert completion.objects() is None
    assert check(completion, budget=50).verdict == "tested"


@pytest.mark.slow
@pytest.mark.parametrize("V", FINITE, ids=repr)
@HALF_RUN
@given(data=st.data())
def test_every_concept_is_listed_once_and_they_have_all_limits(V, data):
    P = free(data, V)
    N = P.nucleus()
    concepts, functions = list(N.objects()), product(V.values(), repeat=len(P.source.objects()))
    assert len(set(concepts)) == len(concepts)
    assert set(map(sides, concepts)) == {closed(P, f) for f in functions}
    assert not any(V.leq(V.unit, N.hom(d, c)) for c, d in combinations(concepts, 2))
    some = data.draw(st.lists(st.sampled_from(concepts), max_size=4, unique=True))
    assert check(N.restrict(concepts[:8])).verdict == "proved"
    weights = {c: data.draw(values(V)) for c in some}
    meet, join = N.limit(weights), N.colimit(weights)
    for x in concepts[:: len(concepts) // 6 + 1]:
        assert N.hom(x, meet) == V.meet([V.implies(w, N.hom(x, c)) for c, w in weights.items()])
        assert N.hom(join, x) == V.meet([V.under(w, N.hom(c, x)) for c, w in weights.items()])
    for c, d in combinations(some[:3], 2):
        assert c & d == next(x for x in reversed(concepts) if x <= c and x <= d)
        assert c | d == next(x for x in concepts if c <= x and d <= x)
    for a in P.source.objects():
        assert meet.extent(a) == V.meet([V.implies(w, c.extent(a)) for c, w in weights.items()])
    for b in P.target.objects():
        assert join.intent(b) == V.meet([V.under(w, c.intent(b)) for c, w in weights.items()])


@pytest.mark.parametrize(("height", "width"), [(9, 150), (150, 9), (70, 70), (64, 128)])
def test_relations_of_several_words(height, width):
    random = Random(height)
    rows = [frozenset(b for b in range(width) if random.random() < 0.1) for _ in range(height)]
    intents = {frozenset(range(width))}
    for row in rows:
        intents |= {row & intent for intent in intents}
    concepts = relation(range(height), range(width), lambda a, b: b in rows[a]).nucleus().objects()
    assert len(concepts) == len(intents)
    assert {(frozenset(c.extent.support), frozenset(c.intent.support)) for c in concepts} == {
        (frozenset(a for a, row in enumerate(rows) if intent <= row), intent) for intent in intents
    }


@pytest.mark.slow
@pytest.mark.parametrize("V", BASES, ids=repr)
@HALF_RUN
@given(data=st.data())
def test_closure_and_the_embedding(V, data):
    P = free(data, V)
    N, f = P.nucleus(), [data.draw(values(V)) for _ in P.source.objects()]
    concept = N.closure(dict(zip(P.source.objects(), f, strict=True)))
    assert sides(concept) == closed(P, f)
    assert concept in N and N.coclosure(concept.intent.support) == concept
    embedding = isbell(P.source).embedding()
    assert check(ec.FullyFaithful(embedding)).verdict != "refuted"


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_they_are_values(clone):
    N = isbell(Preorder.from_pairs([(0, 1), (0, 2)]))
    assert clone(N) == N and list(clone(N).objects()) == [clone(c) for c in N.objects()]
    assert clone(N.embedding()) == N.embedding()
    assert N.leq(N.closure([0]), N.closure([1])) and not N.leq(N.closure([1]), N.closure([2]))


def test_floats_are_noticed():
    N = isbell(FiniteCategory("ab", [[0, 1], [1, 0]], ec.COST))
    for near, verdict in ((Fraction(1, 2), "proved"), (0.5, "tested")):
        concepts = [N.closure({"a": near, "b": near}), N.closure(["a"])]
        assert check(N.restrict(concepts)).verdict == verdict


def test_bad_input(monkeypatch):
    N = relation(range(12), range(12), int.__ne__).nucleus()
    other = isbell(Preorder.from_pairs([], range(12))).closure([0])
    assert other not in N and 3 not in N
    with pytest.raises(ec.InvalidInput, match="objects are concepts"):
        N.hom(0, 1)
    with pytest.raises(ec.UnknownObject):
        N.closure([12])
    with pytest.raises(ec.InvalidInput, match="not a value"):
        relation([0], [0], [[7]]).nucleus().objects()
    monkeypatch.setattr(nuclei, "MAX_CONCEPTS", 1000)
    with pytest.raises(ec.TooLarge, match="over 1,000 concepts"):
        N.objects()
    assert set(N.closure([3]).extent.support) == {3}


@pytest.mark.parametrize(("n", "size"), [(1, 3), (2, 6), (3, 20), (4, 168), (5, 7581)])
def test_the_free_distributive_lattices(n, size):
    subsets = Preorder.from_function(lambda a, b: a & b == a, range(2**n))
    assert len(CopresheafCategory(subsets).objects()) == size


def test_copresheaves_on_a_chain_and_on_too_wide_a_category():
    chain = CopresheafCategory(Preorder.from_function(int.__le__, range(13)))
    assert [len(f.support) for f in chain.objects()] == list(range(14))
    assert CopresheafCategory(Preorder.from_pairs([], range(40))).objects() is None


@pytest.mark.parametrize("V", FINITE, ids=repr)
@HALF_RUN
@given(data=st.data())
def test_every_copresheaf_is_listed_once(V, data):
    """Even on a table that is no category."""
    objects = range(data.draw(st.integers(0, 3)))
    pairs = list(product(objects, repeat=2))
    C = FiniteCategory(objects, {pair: data.draw(values(V)) for pair in pairs}, V)
    listed = [tuple(map(f, objects)) for f in CopresheafCategory(C).objects()]
    assert len(listed) == len(set(listed))
    assert set(listed) == {
        f
        for f in product(V.values(), repeat=len(objects))
        if all(V.leq(V.tensor(f[a], C.hom(a, b)), f[b]) for a, b in pairs)
    }
