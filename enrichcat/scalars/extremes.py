"""Maxima and minima of numbers. Where symbols leave one open, it is sympy's Max or Min."""

from collections.abc import Iterable
from functools import partial, reduce

from ..errors import surely
from .compare import leq as leq_of_numbers
from .kinds import Expr, Scalar, is_exact, is_symbolic, scalar, to_sympy
from .rewriting import levelled
from .scope import ambient, note


def is_float(x: Scalar) -> bool:
    return not (is_exact(x) or is_symbolic(x))


def branches(x: Scalar, kind: str) -> tuple[Expr, ...]:
    """The arguments of x, if it has symbols and is sympy's "Max" or "Min"."""
    if not is_symbolic(x):
        return ()
    import sympy

    return x.args if type(x) is getattr(sympy, kind) else ()


def leq(a: Scalar, b: Scalar) -> bool:
    """a ≤ b, by the rules of a lattice where those settle it.

    >>> from sympy import Min
    >>> from sympy.abc import p, q
    >>> leq(Min(p, q, 1), Min(p, 2))
    True
    """
    if (is_symbolic(a) or is_symbolic(b)) and _follows(a, b):
        note(a, b)
        return True
    return leq_of_numbers(a, b)


def _follows(a: Scalar, b: Scalar) -> bool:
    """A maximum is below b if all its branches are, and a minimum if any is; and dually."""
    every = [(x, b) for x in branches(a, "Max")] or [(a, y) for y in branches(b, "Min")]
    if every and all(surely(leq, *pair) for pair in every):
        return True
    some = [(x, b) for x in branches(a, "Min")] + [(a, y) for y in branches(b, "Max")]
    return any(surely(leq, *pair) for pair in some) and _is_real(a) and _is_real(b)


def _is_real(x: Scalar) -> bool:
    """One branch settles nothing where another has no value."""
    from .exact.signs import unreal_part

    return not is_symbolic(x) or unreal_part(x, ambient().conditions) is None


def _extreme(a: Scalar, b: Scalar, greater: bool) -> Scalar:
    a, b = levelled(scalar(a), scalar(b))
    if (is_float(a) or is_float(b)) and not (is_symbolic(a) or is_symbolic(b)):
        note(a, b)
        return (max if greater else min)(a, b)  # no tolerance here
    for low, high in ((a, b), (b, a)):
        if surely(leq, low, high):
            return high if greater else low
    import sympy

    from .exact.rules import functions

    kind = sympy.Max if greater else sympy.Min
    parts = [to_sympy(part) for x in (a, b) for part in branches(x, kind.__name__) or [x]]
    roots = (power for x in parts for power in x.atoms(sympy.Pow) if not power.exp.is_Integer)
    is_plain = not any(map(functions, parts)) and all(root.free_symbols for root in roots)
    return kind(*parts, evaluate=is_plain)  # or sympy would judge them


def _extreme_of(values: list[Scalar], greater: bool) -> Scalar:
    if all(isinstance(x, float) for x in values):
        note(*(values := list(map(scalar, values))))
        return (max if greater else min)(values)
    return scalar(reduce(partial(_extreme, greater=greater), values))


def greatest(values: Iterable[Scalar], default: Scalar = None) -> Scalar:
    return _extreme_of(values, True) if (values := list(values)) else default


def least(values: Iterable[Scalar], default: Scalar = None) -> Scalar:
    return _extreme_of(values, False) if (values := list(values)) else default
