"""Proofs for all values, beside CrossHair and Hypothesis on one of the laws.

Hypothesis only samples. CrossHair follows paths too, and its remark says if it reached the end.
"""

import math
from fractions import Fraction
from functools import partial
from inspect import signature
from time import perf_counter

import sympy
from sympy import Integers, Interval, Reals

import enrichcat as ec

from .harness import Case, Part

PATIENCE = 4  # seconds that CrossHair has for a law


def hamacher(a, b, gamma):
    return a * b / (gamma + (1 - gamma) * (a + b - a * b))


NORMS = {
    "minimum": min,
    "Łukasiewicz": lambda a, b: max(0, a + b - 1),
    "nilpotent minimum": lambda a, b: min(a, b) if a + b > 1 else 0,
    "mean (false)": lambda a, b: (a + b) / 2,
}
DISTANCES = {
    "max(b − a, 0)": lambda a, b: max(b - a, 0),
    "abs(a − b)": lambda a, b: abs(a - b),
    "√abs(a − b)": lambda a, b: sympy.sqrt(abs(a - b)),
    "(a − b)² (false)": lambda a, b: (a - b) ** 2,
    "wrong at 22/7 (false)": lambda a, b: abs(a - b) * (3 if a == Fraction(22, 7) else 1),
}
ON_THE_PLANE = {
    "1-norm": lambda a, b: abs(a[0] - b[0]) + abs(a[1] - b[1]),
    "2-norm": lambda a, b: sympy.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2),
    "∞-norm": lambda a, b: max(abs(a[0] - b[0]), abs(a[1] - b[1])),
}
BASES = ("UNIT_INTERVAL", "COST", "GODEL", "LUKASIEWICZ")
OTHERS = ("Hamacher, for all γ", "min(1, b/a)", "3n ⊣ ⌊m/3⌋", "𝓓 on Operators(2)")


EVERYDAY = {  # name: (the points, a distance between them), as people write them
    "0.5 · abs(a − b)": ("Reals", lambda a, b: 0.5 * abs(a - b)),
    "math.dist in 3": ("Reals**3", math.dist),
    "taxicab in 6": ("Reals**6", lambda a, b: sum(abs(x - y) for x, y in zip(a, b, strict=True))),
    "Hausdorff on triples": ("Reals**3", lambda A, B: max(min(abs(a - b) for b in B) for a in A)),
    "abs(log(a/b))": ("Interval.open(0, oo)", lambda a, b: abs(math.log(a / b))),
    "abs(1/a − 1/b)": ("Naturals", lambda a, b: abs(Fraction(1, a) - Fraction(1, b))),
}


def made(kind, **members):
    own = {key: staticmethod(x) if callable(x) else x for key, x in members.items()}
    return type("Own", (kind,), own)()


def norm(tensor):
    order = {"values": lambda: Interval(0, 1), "leq": lambda a, b: a <= b}
    return made(ec.MonoidalPreorder, unit=1, tensor=tensor, **order)


def space(points, hom, base=ec.COST):
    return made(ec.EnrichedCategory, base=base, objects=lambda: points, hom=hom)


def structure(name):
    if name in NORMS:
        return norm(NORMS[name])
    if name in DISTANCES:
        return space(Reals, DISTANCES[name])
    if name in ON_THE_PLANE:
        return space(Reals * Reals, ON_THE_PLANE[name])
    if name in EVERYDAY:
        points, distance = EVERYDAY[name]
        return space(sympy.sympify(points), distance)
    if name in BASES:
        return getattr(ec, name)
    gamma = sympy.Symbol("gamma", positive=True)
    Z = made(ec.Preorder, objects=lambda: Integers, leq=lambda a, b: a <= b)
    others = [
        norm(lambda a, b: hamacher(a, b, gamma)),
        space(Interval.open(0, sympy.oo), lambda a, b: min(1, b / a), ec.UNIT_INTERVAL),
        ec.Adjunction(
            ec.MonotoneMap(Z, Z, lambda n: 3 * n), ec.MonotoneMap(Z, Z, lambda m: m // 3)
        ),
        ec.OperatorCategory().restrict(ec.Operators(2)),
    ]
    return others[OTHERS.index(name)]


def _ready(names):
    """The structures, after another proof has loaded what is imported on first use."""
    assert ec.check(space(Interval(0, 1), lambda a, b: 0)).verdict == "proved"
    return {name: structure(name) for name in names}


def _seconds(name, thing):
    start = perf_counter()
    assert ec.check(thing).verdict == ("refuted" if "false" in name else "proved"), name
    return perf_counter() - start


def total(*names):
    things = _ready(names)
    return lambda: [_seconds(*each) for each in things.items()]


def slowest(*names):
    things = _ready(names)
    return lambda: max(Part(_seconds(name, thing), name) for name, thing in things.items())


def regions():
    """{name: (a question, its answer)}."""
    p, q = sympy.symbols("p q", real=True)
    s, t = sympy.symbols("s t", positive=True)
    corpus = ec.Corpus.from_weights({"a u x": s, "b u y": 1, "a v x": 1, "a v y": t})
    rho = ec.DensityFunctor(ec.TextCategory(corpus))
    things = {
        "three points": (
            ec.FiniteCategory("abc", [[0, 1, s], [1, 0, 1], [s, 1, 0]], ec.COST),
            s <= 2,
        ),
        "a slope": (space(Reals, lambda a, b: max(b - a, p * (a - b))), p >= 0),
        "two slopes": (space(Reals, lambda a, b: max(q * (b - a), p * (a - b))), p * q >= 0),
        "a bent line": (
            space(Interval(0, 1), lambda a, b: abs(a - b) + p * (a - b) ** 2),
            (p >= -1) & (p <= 0),
        ),
        "a t-norm": (norm(lambda a, b: max(0, (1 + p) * (a + b - 1) - p * a * b)), p >= -1),
        "two phrases": (ec.ForAll(lambda: rho("v") <= rho("u")), s * t + 1 <= s),
    }
    return {name: (partial(ec.where, thing), answer) for name, (thing, answer) in things.items()}


def formulas():
    p, (x, z) = sympy.Symbol("p", positive=True), sympy.symbols("x z", real=True)
    pair = ec.PositiveOperator.diagonal([p, 1]), ec.PositiveOperator.diagonal([1, 1])
    qubit = ec.PositiveOperator(sympy.Matrix([[1 + z, x], [x, 1 - z]]) / 2, domain=x**2 + z**2 <= 1)
    plain = sympy.Piecewise((2 / (1 + p), p >= 1), (0, True))
    values = [(1 + side * sympy.sqrt(x**2 + z**2)) / 2 for side in (1, -1)]
    return {
        "𝓖": (partial(ec.GradedOperatorCategory().hom, *pair), sympy.Min(1, p)),
        "𝓓": (partial(ec.OperatorCategory().hom, *pair), plain),
        "a qubit's spectrum": (lambda: [value for value, _ in qubit.spectrum()], values),
    }


def large_table():
    s = sympy.Symbol("s", positive=True)
    table = [[abs(i - j) for j in range(60)] for i in range(60)]
    table[0][7] = s
    ask = partial(ec.where, ec.FiniteCategory(range(60), table, ec.COST))
    return {"points on a line": (ask, sympy.Eq(s, 7))}


def slowest_answer(questions):
    def timed(name, ask, answer):
        start = perf_counter()
        assert ask() == answer, name
        return Part(perf_counter() - start, name)

    _ready(())
    asked = questions()
    return lambda: max(timed(name, *each) for name, each in asked.items())


def triangle(name):
    d = DISTANCES[name]

    def law(a: Fraction, b: Fraction, c: Fraction):
        return d(a, c) <= d(a, b) + d(b, c)

    return law


def by_hypothesis(name):
    import hypothesis
    from hypothesis import strategies as st

    law, cases = triangle(name), st.tuples(*[st.fractions()] * 3)
    settings = hypothesis.settings(
        max_examples=1000, database=None, deadline=None, derandomize=True
    )

    def work():
        try:
            hypothesis.find(cases, lambda case: not law(*case), settings=settings)
        except hypothesis.errors.NoSuchExample:
            return "passed 1,000 cases"
        return "refuted"

    return work


def by_crosshair(name):
    from crosshair.core import explore_paths
    from crosshair.core_and_libs import standalone_statespace  # noqa: F401  (loads its models)
    from crosshair.options import DEFAULT_OPTIONS
    from crosshair.statespace import RootNode

    law = triangle(name)
    options = DEFAULT_OPTIONS.overlay(
        per_condition_timeout=PATIENCE, max_uninteresting_iterations=0
    )

    def work():
        tree = RootNode()

        def failure(space, before, after, answer, error, stack):
            return True if error is None and not answer else None

        run = explore_paths(
            lambda bound: bool(law(*bound.args)), signature(law), options, tree, failure
        )
        if any(run):
            return "refuted"
        return "confirmed" if tree.child.is_exhausted() else f"no answer in {PATIENCE} s"

    return work


def cases(folder):
    twenty = partial(total, *NORMS, *DISTANCES, *ON_THE_PLANE, *OTHERS, *BASES)
    yield Case("twenty proofs and refutations for all values, in total", twenty, once=True)
    yield Case("the slowest of six everyday distances", partial(slowest, *EVERYDAY), once=True)
    for title, questions in (
        ("the slowest of six regions found by `where`", regions),
        ("the slowest of two homs and a spectrum with parameters", formulas),
        ("`where` on a table of 60 objects with one parameter", large_table),
    ):
        yield Case(title, partial(slowest_answer, questions), once=True)
    for verb, name, peer, theirs in (
        ("prove", "abs(a − b)", "Hypothesis", by_hypothesis),
        ("refute", "(a − b)² (false)", "CrossHair", by_crosshair),
    ):
        title = f"{verb} that {name.removesuffix(' (false)')} is a distance"
        yield Case(title, partial(total, name), peer, partial(theirs, name), once=True)
