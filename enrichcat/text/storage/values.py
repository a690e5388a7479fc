"""Numbers and expressions as JSON trees: ``[tag, argument, ...]``.

Reading builds only the nodes named here. It parses no formula and evaluates none.
Integers are in hexadecimal, which has no limit of length.
"""

from fractions import Fraction
from typing import Any

from ...errors import InvalidInput
from ...scalars import Scalar, to_sympy
from ...scalars.precision import DOUBLE, Precision, at_precision, precision_of

CONSTANTS = ("Pi", "Exp1", "ImaginaryUnit", "GoldenRatio", "EulerGamma", "Catalan")
OPERATIONS = ("Add", "Mul", "Pow")


def encode(x: Scalar) -> Any:
    """
    >>> encode(Fraction(1, 255))
    ['fraction', '0x1', '0xff']
    """
    match x:
        case int():
            return ["int", hex(x)]
        case Fraction():
            return ["fraction", hex(x.numerator), hex(x.denominator)]
        case float():
            short = [] if precision_of(x) is DOUBLE else [precision_of(x).name]
            return ["float", x.hex(), *short]
    tree = _tree(to_sympy(x))
    if decode(tree) != x:
        raise _refusal(x)
    return tree


def decode(tree: Any) -> Scalar:
    match tree:
        case ["int", n]:
            return int(n, 16)
        case ["fraction", p, q]:
            return Fraction(int(p, 16), int(q, 16))
        case ["float", digits]:
            return float.fromhex(digits)
        case ["float", digits, name]:
            return at_precision(float.fromhex(digits), Precision[name])
    return _expression(tree)


def _tree(x: Any) -> Any:
    import sympy

    kind, name = type(x), type(x).__name__
    if x.is_Rational:
        return ["Rational", hex(x.p), hex(x.q)]
    if x.is_Float:
        return ["Float", _tree(sympy.Rational(x)), x._prec]
    if kind is sympy.Symbol:
        return ["Symbol", x.name, x.assumptions0]
    if kind is sympy.Dummy:
        return ["Dummy", x.name, x.assumptions0, hex(x.dummy_index)]
    if kind is sympy.CRootOf:
        return ["CRootOf", [_tree(c) for c in x.poly.all_coeffs()], x.index]
    if name in CONSTANTS:
        return [name]
    if kind is _operation(name):
        return [name, *map(_tree, x.args)]
    raise _refusal(x)


def _expression(tree: Any) -> Any:
    import sympy

    match tree:
        case ["Rational", p, q]:
            return sympy.Rational(int(p, 16), int(q, 16))
        case ["Float", value, int(bits)]:
            return sympy.Float(_expression(value), precision=bits)
        case ["Symbol", str(name), facts]:
            return sympy.Symbol(name, **facts)
        case ["Dummy", str(name), facts, number]:
            return sympy.Dummy(name, int(number, 16), **facts)
        case ["CRootOf", coefficients, int(index)]:
            polynomial = sympy.Poly(list(map(_expression, coefficients)), sympy.Symbol("x"))
            return sympy.CRootOf(polynomial, index, radicals=False)
        case [name] if name in CONSTANTS:
            return getattr(sympy.S, name)
        case [name, *arguments] if operation := _operation(name):
            return operation(*map(_expression, arguments), evaluate=False)
    raise ValueError(f"{tree!r:.40} is not an expression")


def _operation(name: str) -> Any:
    """The class of sums, of products, of powers, or of one of sympy's mathematical functions."""
    import sympy

    if name in OPERATIONS:
        return getattr(sympy, name)
    function = getattr(sympy.functions, name, None)
    return function if isinstance(function, sympy.FunctionClass) else None


def _refusal(x: Any) -> InvalidInput:
    return InvalidInput(
        f"cannot save a weight with {x!s:.60} in it: "
        "a file holds numbers, symbols, roots and sympy's own functions of them"
    )
