"""Proofs for all values, beside CrossHair and Hypothesis on the same laws.

Hypothesis only samples. CrossHair follows paths too, and its remark says if it reached the end.
"""

import math
from fractions import Fraction
from functools import partial
from inspect import Parameter, Signature
from itertools import starmap

from .harness import Case

PATIENCE = 4  # seconds that CrossHair has for a law


def root(x):
    import sympy

    return sympy.sqrt(x)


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
    "√abs(a − b)": lambda a, b: root(abs(a - b)),
    "(a − b)² (false)": lambda a, b: (a - b) ** 2,
    "wrong at 22/7 (false)": lambda a, b: abs(a - b) * (3 if a == Fraction(22, 7) else 1),
}
ON_THE_PLANE = {
    "1-norm": lambda a, b: abs(a[0] - b[0]) + abs(a[1] - b[1]),
    "2-norm": lambda a, b: root((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2),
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


def structure(name):
    import sympy
    from sympy import Integers, Interval, Reals

    import enrichcat as ec

    def made(kind, **members):
        own = {key: staticmethod(x) if callable(x) else x for key, x in members.items()}
        return type("Own", (kind,), own)()

    def norm(tensor):
        order = {"values": lambda: Interval(0, 1), "leq": lambda a, b: a <= b}
        return made(ec.MonoidalPreorder, unit=1, tensor=tensor, **order)

    def space(points, hom, base=ec.COST):
        return made(ec.EnrichedCategory, base=base, objects=lambda: points, hom=hom)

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


def ours(name):
    import enrichcat as ec
    import enrichcat.theory.checking.universal

    thing = structure(name)

    def work():
        report = ec.check(thing)
        assert report.verdict == ("refuted" if "false" in name else "proved")
        return f"{report.verdict}, {report.cases} cases"

    return work


def chief_law(name):
    """Associativity or the triangle inequality, and the types of its arguments."""
    if name in NORMS:
        f = NORMS[name]

        def associative(*abc):
            a, b, c = abc
            return not all(0 <= x <= 1 for x in abc) or f(f(a, b), c) == f(a, f(b, c))

        return associative, [Fraction] * 3
    if name in DISTANCES:
        d = DISTANCES[name]
        return (lambda a, b, c: d(a, c) <= d(a, b) + d(b, c)), [Fraction] * 3
    if name in ON_THE_PLANE:
        d = ON_THE_PLANE[name]
        return (lambda *x: d(x[:2], x[4:]) <= d(x[:2], x[2:4]) + d(x[2:4], x[4:])), [Fraction] * 6
    if name == "min(1, b/a)":

        def composes(a, b, c):
            return min(a, b, c) <= 0 or min(1, b / a) * min(1, c / b) <= min(1, c / a)

        return composes, [Fraction] * 3
    return (lambda n, m: (3 * n <= m) == (n <= m // 3)), [int] * 2


def by_hypothesis(name):
    import hypothesis
    from hypothesis import strategies as st

    law, kinds = chief_law(name)
    fractions = st.fractions(0, 1) if name in NORMS else st.fractions()
    cases = st.tuples(*(st.integers() if kind is int else fractions for kind in kinds))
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

    law, kinds = chief_law(name)
    parameter = partial(Parameter, kind=Parameter.POSITIONAL_OR_KEYWORD)
    signature = Signature(starmap(lambda i, t: parameter(f"x{i}", annotation=t), enumerate(kinds)))
    options = DEFAULT_OPTIONS.overlay(
        per_condition_timeout=PATIENCE, max_uninteresting_iterations=0
    )

    def work():
        tree = RootNode()

        def failure(space, before, after, answer, error, stack):
            return True if error is None and not answer else None

        run = explore_paths(lambda bound: bool(law(*bound.args)), signature, options, tree, failure)
        if any(run):
            return "refuted"
        return "confirmed" if tree.child.is_exhausted() else f"no answer in {PATIENCE} s"

    return work


def cases(corpora):
    with_peers = [*NORMS, *DISTANCES, *ON_THE_PLANE, *OTHERS[1:3]]
    for name in [*with_peers, OTHERS[0], OTHERS[3], *BASES, *EVERYDAY]:
        yield Case(f"all the laws: {name}", partial(ours, name), seconds=1e-9)  # one cold run
        if name in with_peers:
            yield Case("  its chief law, by Hypothesis", partial(by_hypothesis, name), seconds=1e-9)
            yield Case("  its chief law, by CrossHair", partial(by_crosshair, name), seconds=1e-9)
