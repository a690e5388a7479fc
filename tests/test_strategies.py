import math
from itertools import pairwise, permutations

import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from enrichcat import (
    COST,
    TRUTH,
    UNIT_INTERVAL,
    FiniteCategory,
    OperatorCategory,
    Preorder,
    check,
    magnitude,
)
from enrichcat.strategies import (
    copresheaves,
    corpora,
    finite_categories,
    functors,
    loewner_chains,
    positive_operators,
    preorders,
    values,
)

from .theory.models import BASES, HALF_RUN, Divides, Parities, broken_laws


@pytest.mark.slow
@pytest.mark.parametrize("base", BASES, ids=repr)
@HALF_RUN
@given(data=st.data())
def test_what_is_drawn_is_valid(base, data):
    assert base.contains(data.draw(values(base)))
    C, D = (data.draw(finite_categories(base, min_size=2, max_size=3)) for _ in "CD")
    assert 2 <= len(C.objects()) <= 3 and not broken_laws(C)
    ends = [{}, {"source": C}, {"target": D}, {"source": C, "target": C}]
    if base != Parities():  # where a constant map need not be a functor
        ends.append({"source": C, "target": D})
    given_ends = data.draw(st.sampled_from(ends))
    F = data.draw(functors(base, **given_ends))
    assert all(getattr(F, end) is category for end, category in given_ends.items())
    assert check(F).verdict == check(F.source).verdict == check(F.target).verdict == "proved"


@given(preorders())
def test_preorders_are_preorders(P):
    assert isinstance(P, Preorder) and P.leq(0, 0) and not broken_laws(P)


@given(corpora(words="xy", length=3, min_size=2, max_size=4))
def test_corpora_keep_to_their_options(corpus):
    assert 2 <= len(corpus.weights()) <= 4
    assert all(len(s) == 3 and set(s) <= {"x", "y"} for s in corpus.weights())


@given(positive_operators(), positive_operators(), loewner_chains(length=4))
def test_operators_of_one_test_have_one_size(A, B, chain):
    assert len(chain) == 4 and len({each.basis for each in (A, B, *chain)}) == 1
    assert all(smaller <= larger for larger, smaller in pairwise(chain))


def triples(C):
    return [(C.hom(a, b), C.hom(b, c), C.hom(a, c)) for a, b, c in permutations(C.objects(), 3)]


def commute(A, B):
    A, B = A.to_numpy(), B.to_numpy()
    return abs(A @ B - B @ A).max() < 1e-9


def is_injective(F):
    return len({F(a) for a in F.source.objects()}) == len(F.source.objects()) > 2


def is_metric_space(C):
    distances = {C.hom(a, b) for a, b in permutations(C.objects(), 2)}
    return (C.matrix == C.matrix.T).all() and len(distances - {0, math.inf}) > 2


LINE = FiniteCategory.free({(0, 1): 1, (1, 2): 1}, COST)
PAIRS = st.tuples(positive_operators(), positive_operators())
CASES = {
    "an infinite cost": (values(COST), lambda cost: cost == math.inf),
    "a zero hom": (finite_categories(), lambda C: (C.matrix == 0).any()),
    "a tie": (finite_categories(), lambda C: any(0 < u * v == w < u for u, v, w in triples(C))),
    "slack": (finite_categories(), lambda C: any(0 < u * v < w for u, v, w in triples(C))),
    "a cycle": (preorders(min_size=2), lambda P: P.leq(0, 1) and P.leq(1, 0)),
    "a negative Euler characteristic": (preorders(), lambda P: magnitude(P) < 0),
    "a circle": (preorders(), lambda P: magnitude(P) == 0),
    "a metric space": (finite_categories(COST), is_metric_space),
    "a bijection": (functors(), lambda F: is_injective(F) and len(F.source.objects()) == 4),
    "an embedding": (functors(), lambda F: is_injective(F) and F.source.matrix.sum() > 4),
    "an embedding between given ones": (functors(source=LINE, target=LINE), is_injective),
    "a singular operator": (positive_operators(), lambda A: 0 < A.rank() < len(A.basis)),
    "a regular operator": (positive_operators(), lambda A: A.rank() == len(A.basis) > 1),
    "a square root": (positive_operators(), lambda A: "sqrt" in str(A.to_sympy())),
    "operators that do not commute": (PAIRS, lambda pair: not commute(*pair)),
    "incomparable operators": (PAIRS, lambda p: not (p[0] <= p[1] or p[1] <= p[0])),
    "a tie in a chain": (loewner_chains(), lambda c: c[0] == c[1] and c[1].trace() != 0),
    "a strict chain that does not commute": (
        loewner_chains(),
        lambda c: (
            all(OperatorCategory().hom(A, B) not in (0, 1) for A, B in pairwise(c))
            and not commute(c[0], c[1])
        ),
    ),
    "a density off the diagonal": (
        corpora(),
        lambda corpus: not corpus.reduced_density([-1]).to_sympy().is_diagonal(),
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_a_default_run_reaches(name):
    strategy, condition = CASES[name]
    run = settings(max_examples=100, phases=[Phase.generate])
    assert condition(find(strategy, condition, settings=run))


def smallest(strategy, condition=lambda _: True):
    return find(strategy, condition, settings=settings(max_examples=100))


@pytest.mark.slow
def test_shrinking_ends_at_readable_values():
    assert smallest(values(UNIT_INTERVAL)) == 0
    assert smallest(corpora()).weights() == {("a", "a"): 1}
    assert smallest(positive_operators()).to_numpy().tolist() == [[0]]
    path = smallest(finite_categories(max_size=4), lambda C: any(u * v for u, v, _ in triples(C)))
    assert len(path.objects()) == 3 and set(path.matrix.flat) == {0, 1}


@pytest.mark.parametrize(
    "make",
    [
        lambda: values("cost"),
        lambda: finite_categories(min_size=3, max_size=2),
        lambda: functors(TRUTH, source=LINE),
        lambda: functors(source=Divides()),
        lambda: corpora(length=1),
        lambda: corpora(words="a", min_size=2),
        lambda: positive_operators(min_size=0),
        lambda: loewner_chains(length=0),
    ],
)
def test_bad_arguments(make):
    with pytest.raises(InvalidArgument):
        make()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("strategy", "shown"),
    [
        (corpora(), "from_weights({('a', 'a'): 1})"),
        (loewner_chains(length=1), "(PositiveOperator([[0]]),)"),
        (copresheaves(FiniteCategory("a", [[1]])), "<Copresheaf"),
    ],
)
def test_a_failing_example_is_readable(strategy, shown):
    @given(strategy)
    def fails(drawn):
        raise ValueError

    with pytest.raises(ValueError) as failure:
        fails()
    assert f"drawn={shown}" in failure.value.__notes__[0]
