"""Fast forms of the product of matrices, and of its right adjoint:

    (M ∗ N)(a, c) = ⋁ M(a, b) ⊗ N(b, c)        [M, N](a, c) = ⋀ [M(a, b), N(b, c)]        over b

Over a base that lists its values, its tables do the work. Over numbers floats do, where they can
hold every number exactly, or where the input has floats. Otherwise they show which terms can decide
an entry, and the base takes each distinct term once.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from attrs import evolve

from ... import scalars
from ...scalars.arrays import Array
from ..backends.protocol import is_lawful
from ..bases import Quantale, matmul_over
from ..objects import factors, object_array
from .arithmetic import BLOCK, MARGIN, MINIMUM, Arithmetic
from .matrix import Matrix, require_room

WHOLE = 2**49  # integers below this survive a few roundings, and their sums are exact

Terms: TypeAlias = Iterable[tuple[Array, Array]]  # for each row a: the b and the c of its terms
Kernel: TypeAlias = Callable[[Arithmetic, Array, Array], Array]


@matmul_over.register
def matmul(V: Quantale, left: Any, right: Any) -> Array:
    """As `Quantale.matmul`."""
    (M, N), sizes = factors(left, right)
    height, inner, width = map(range, sizes)
    found = product(Matrix.of_entries(V, height, inner, M), Matrix.of_entries(V, inner, width, N))
    return found.entries(scalars.trusted())


def product(M: Matrix, N: Matrix) -> Matrix:
    """M ∗ N."""
    V, A, x, y = _operands(M, N)
    if A is None or x is None or y is None:
        found = _on_tables(M, N, "joins", "tensor")
        return found or _by_terms(M, N, _nonzero_terms(M, N), V.tensor, V.join)
    if A.is_signed and not (M.is_exact and N.is_exact):
        _note_slack(A, x, y)
    if float in (M.values.dtype, N.values.dtype):
        return _of_floats(M, N, A.sign * _float_product(A, x, y))
    return _on_integers(_float_product, A, M, N) or _by_terms(
        M, N, _greatest_terms(A, x, y), V.tensor, V.join
    )


def residual(M: Matrix, N: Matrix) -> Matrix | None:
    """[M, N], if arrays can stand for the entries."""
    V, A, x, y = _operands(M, N)
    if A is None or x is None or y is None:
        return _on_tables(M, N, "meets", "implies")
    if M.is_exact and N.is_exact:
        return _on_integers(_float_residual, A, M, N) or _by_terms(
            M, N, _least_terms(A, x, y), V.implies, V.meet
        )
    tolerance = scalars.trusted().tolerance
    if A.sign < 0:
        _note_slack(A, x, y)
    x = x * (1 - tolerance) if A is MINIMUM else x  # [u, v] is the top once u ≤ v within that
    return _of_floats(M, N, A.sign * _float_residual(A, x, y))


def _operands(M: Matrix, N: Matrix) -> tuple[Quantale, Arithmetic | None, Any, Any]:
    require_room(len(M.objects) * len(N.columns))
    scalars.note(*(each.values for each in (M, N) if each.floats is None or not each.is_exact))
    for each in (M, N):
        if not each.has_array():
            each.require_values()
    return M.base, M.arithmetic, M.floats, N.floats


def _on_tables(M: Matrix, N: Matrix, gather: str, operation: str) -> Matrix | None:
    tables = M.base._tables_
    if (x := M.numbers) is None or (y := N.numbers_in(tables)) is None:
        return None
    if not tables.is_worth(x.size * y.shape[1]):
        return None
    found = getattr(tables, gather).fold(getattr(tables, operation), x, y)
    return Matrix.of_numbers(M.base, M.objects, N.columns, found)


# On floats


def _note_slack(A: Arithmetic, x: Array, y: Array) -> None:
    """A difference is only as precise as its terms."""
    scalars.note(scalars.Slack(scalars.trusted().tolerance * max(_largest(A, x), _largest(A, y))))


def _of_floats(M: Matrix, N: Matrix, entries: Array) -> Matrix:
    return Matrix.of_entries(M.base, M.objects, N.columns, (entries + 0.0).ravel())


@np.errstate(all="ignore")
def _fold(
    best: np.ufunc, term: Callable[..., Array], start: float, A: Arithmetic, x: Array, y: Array
) -> Array:
    """The best of term(x[a, b], y[b, c]) over b, where a bottom of x changes nothing."""
    found = np.full((len(x), y.shape[1]), float(start))
    if y.shape[1] == 1:  # a single column needs no loop
        return np.asarray(best(found, best.reduce(term(x, y.T), axis=1, keepdims=True)))
    height = max(1, BLOCK // y.shape[1])
    for top in range(0, len(y), height):
        band = slice(top, top + height)
        for a in np.flatnonzero((x[:, band] > A.bottom).any(axis=1)).tolist():
            best(found[a], best.reduce(term(x[a, band, None], y[band]), axis=0), out=found[a])
    return found


def _float_product(A: Arithmetic, x: Array, y: Array) -> Array:
    """`fmax` passes over the NaN that bottom ⊗ top gives, where both are infinite."""
    return _fold(np.fmax, A.combine, A.bottom + A.offset, A, x, y) - A.offset


def _float_residual(A: Arithmetic, x: Array, y: Array) -> Array:
    """`fmin` passes over the NaN that [bottom, bottom] gives."""
    return _fold(np.fmin, partial(_implies, A), A.top - A.offset, A, x, y) + A.offset


def _implies(A: Arithmetic, x: Array, y: Array) -> Array:
    """[x, y] − offset, not yet cut off at the top."""
    if A.combine is np.minimum:
        return np.where(x <= y, A.top, y)
    return np.asarray(y - x if A.combine is np.add else y / x)


# On whole numbers


def _on_integers(kernel: Kernel, A: Arithmetic, M: Matrix, N: Matrix) -> Matrix | None:
    """The exact result, if whole numbers can stand for the values: their ranks, or numerators."""
    if not (M.is_exact and N.is_exact):
        return None
    assert M.floats is not None and N.floats is not None
    back: Callable[[float], Any]
    if A is MINIMUM:
        values = {M.base.bottom, M.base.top, *M.values.tolist(), *N.values.tolist()}
        ranked = sorted(values, key=lambda value: (float(value), value))
        rank = {value: float(i) for i, value in enumerate(ranked)}
        x, y = (np.array([rank[v] for v in each.values.tolist()])[each.dense()] for each in (M, N))
        back, A = partial(_ranked, ranked), evolve(MINIMUM, top=len(ranked) - 1)
    elif A.combine is np.add and (unit := _common_denominator(A, M, N)):
        x, y = np.rint(M.floats * unit), np.rint(N.floats * unit)
        back, A = partial(_quotient, unit), evolve(A, offset=A.offset * unit, top=A.top * unit)
    else:
        return None
    found = A.sign * kernel(A, x, y)
    distinct, codes = np.unique(found, return_inverse=True)
    exact = object_array(map(back, distinct.tolist()))
    return Matrix.of_codes(M.base, M.objects, N.columns, codes, exact)


def _common_denominator(A: Arithmetic, M: Matrix, N: Matrix) -> int | None:
    """The least one, unless it makes some numerator too long to be read off a float."""
    unit = 1
    for denominator in {*M.fractions.denominators, *N.fractions.denominators} - {0}:
        if (unit := math.lcm(unit, denominator)) >= WHOLE:
            return None
    largest = max(_largest(A, each.fractions.floats) for each in (M, N))
    return unit if largest * unit < WHOLE else None


def _largest(A: Arithmetic, x: Array) -> float:
    """The greatest finite size."""
    return float(np.abs(x).max(where=np.isfinite(x), initial=0 if A.is_signed else A.top))


def _quotient(unit: int, x: float) -> Any:
    return x if math.isinf(x) else Fraction(int(x), unit)


def _ranked(values: list[Any], x: float) -> Any:
    return values[int(x)]


# Term by term


@np.errstate(all="ignore")
def _by_terms(
    M: Matrix,
    N: Matrix,
    terms: Terms,
    operation: Callable[[Any, Any], Any],
    gather: Callable[[list[Any]], Any],
) -> Matrix:
    """gather(operation(M(a, b), N(b, c)) for the b of these terms)."""
    values, size = [gather([])], len(N.values)
    first, second = M.dense(), N.dense()
    codes = np.zeros((len(first), second.shape[1]), np.int32)
    fractions: dict[tuple[int, int], int] = {}
    done: dict[int, int] = {}

    def code(value: Any) -> int:
        found = len(values)
        if type(value) is Fraction:
            found = fractions.setdefault(value.as_integer_ratio(), found)
        if found == len(values):
            values.append(value)
        return found

    for a, (b, c) in enumerate(terms):
        keys = first[a, b].astype(int) * size + second[b, c]
        distinct, inverse = np.unique(keys, return_inverse=True)
        for key in (pairs := distinct.tolist()):
            if key not in done:
                done[key] = code(operation(M.values.item(key // size), N.values.item(key % size)))
        results = np.fromiter(map(done.__getitem__, pairs), int, len(pairs))[inverse]
        columns, results = np.divmod(np.unique(c * len(values) + results), len(values))
        codes[a, columns] = results
        starts = np.flatnonzero(np.diff(columns, prepend=-1))
        stops = np.append(starts[1:], len(columns))
        for k in np.flatnonzero(stops - starts > 1).tolist():
            several = [values[i] for i in results[starts[k] : stops[k]].tolist()]
            codes[a, columns[starts[k]]] = code(gather(several))
    return Matrix.of_codes(M.base, M.objects, N.columns, codes, object_array(values))


def _greatest_terms(A: Arithmetic, x: Array, y: Array) -> Iterator[tuple[Array, Array]]:
    """The tensors that floats cannot tell from the greatest in their entry."""
    error = MARGIN * (_largest(A, x) + _largest(A, y)) * A.is_signed  # of a sum that may cancel
    for a, best in enumerate(_float_product(A, x, y)):
        b = np.flatnonzero(x[a] > A.bottom)
        terms = A.combine(x[a, b, None], y[b])
        k, c = np.nonzero((terms >= A.bound(best, -MARGIN) - error) & (terms > A.bottom))
        yield b[k], c


def _least_terms(A: Arithmetic, x: Array, y: Array) -> Iterator[tuple[Array, Array]]:
    """The implications that floats cannot tell from the least. One bottom is as good as many."""
    error = MARGIN * (_largest(A, x) + _largest(A, y))  # of a difference, which may cancel
    for a, best in enumerate(_float_residual(A, x, y) - A.offset):
        b = np.flatnonzero(x[a] > A.bottom)
        terms = _implies(A, x[a, b, None], y[b])
        near = terms <= (best + error if A.combine is np.add else best * (1 + MARGIN))
        if not A.offset and len(lowest := np.flatnonzero(best == A.bottom)):
            near[:, lowest] = np.arange(len(b))[:, None] == near[:, lowest].argmax(axis=0)
        k, c = np.nonzero(near)
        yield b[k], c


def _nonzero_terms(M: Matrix, N: Matrix) -> Iterator[tuple[Array, Array]]:
    """All the tensors, but for those that a lawful base's bottom absorbs."""
    first, second = ((each.dense() != 0) | (not is_lawful(M.base)) for each in (M, N))
    for row in first:
        b = np.flatnonzero(row)
        k, c = np.nonzero(second[b])
        yield b[k], c
