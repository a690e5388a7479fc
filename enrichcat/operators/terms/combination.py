"""Real linear combinations of parts: operators, and the differences between them."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ... import scalars
from ...errors import InvalidInput
from ...numerics.blocks import groups
from ...scalars import Scalar, times
from ...scalars.arrays import Array, spans
from ...scalars.precision import Precision, at_precision, coarsest, precision_of
from .amplitudes import Amplitudes, Rows
from .parts import Entries, ExplicitMatrix, Label, Part, Sparse

Term: TypeAlias = tuple[Scalar, Part]

RANGE = 1e290  # sizes within this factor of 1 leave floats room for sums and for a tolerance


class Combination:
    """Σ coefficient · part, over `terms`."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self.terms = terms

    @staticmethod
    def net(terms: Iterable[Term]) -> "Combination":
        """The sum, in which each row of an amplitude matrix occurs at most once."""
        alike: dict[Amplitudes | Part, list[Term]] = defaultdict(list)
        for c, part in terms:
            alike[part.matrix if isinstance(part, Rows) else part].append((c, part))
        merged = chain.from_iterable(map(_merge, alike.values()))
        return Combination([term for term in merged if term[0] != 0])

    def __getstate__(self) -> dict[str, object]:
        return {"terms": self.terms}

    def __sub__(self, other: "Combination") -> "Combination":
        return Combination.net([*self.terms, *((-c, part) for c, part in other.terms)])

    def times(self, factor: Scalar) -> "Combination":
        terms = self.terms if factor else ()
        return Combination([(scalars.tidy(times(factor, c)), part) for c, part in terms])

    def over_trace(self, trace: Scalar) -> "Combination":
        """The quotient by its trace."""
        if self.written is None:
            return Combination([(scalars.divide(c, trace), part) for c, part in self.terms])
        quotient = Combination([(c / trace, part) for c, part in self.terms])
        quotient.exact, quotient.symbolic, quotient.precision = False, False, self.precision
        return quotient

    def block(self, keep: Callable[[Label], bool]) -> "Combination":
        """Its entries between the labels to keep."""
        blocks = ((c, part.block(keep)) for c, part in self.terms if any(map(keep, part.labels)))
        return Combination(list(blocks))

    def trace(self) -> Scalar:
        if written := self.written:
            return at_precision(sum(written.matrix.diagonal().real.tolist()), self.precision)
        traces = [times(c, part.trace()) for c, part in self.terms]
        return scalars.tidy(traces[0] if len(traces) == 1 else scalars.total(traces))

    @property
    def is_diagonal(self) -> bool:
        """Whether each term is known to be."""
        return all(part.is_diagonal for _, part in self.terms)

    @cached_property
    def exact(self) -> bool:
        return all(part.exact and scalars.is_exact(c) for c, part in self.terms)

    @cached_property
    def symbolic(self) -> bool:
        return any(part.symbolic or scalars.is_symbolic(c) for c, part in self.terms)

    @cached_property
    def precision(self) -> Precision:
        """The coarsest of any float in it."""
        return coarsest(p for c, part in self.terms for p in (precision_of(c), part.precision))

    @cached_property
    def written(self) -> "Written | None":
        """Its matrix, if it is a sum of matrices of floats on one basis, well within range."""
        matrix, size = None, 0.0
        for c, part in self.terms:
            if type(part) is not ExplicitMatrix or part.array.dtype.hasobject:
                return None
            if part.basis != self.terms[0][1].basis or not isinstance(c, Fraction | float):
                return None
            if not (1 / RANGE < (size := _as_float(c) * part.peak) < RANGE / len(self.terms)):
                return None
            array = np.asarray(part.array) if c == 1 else np.asarray(part.array) * float(c)
            matrix = array if matrix is None else matrix + array
        if matrix is None:
            return None
        peak = size if len(self.terms) == 1 else float(abs(matrix.diagonal()).max())
        return Written(self.terms[0][1].basis, matrix, peak)

    @cached_property
    def place(self) -> Mapping[Label, int]:
        """The labels outside which it is zero, numbered."""
        labels = dict.fromkeys(chain.from_iterable(part.labels for _, part in self.terms))
        return {label: i for i, label in enumerate(labels)}

    @cached_property
    def labels(self) -> list[Label]:
        return list(self.place)

    @cached_property
    def diagonal(self) -> Mapping[Label, Scalar]:
        return _add([(c, part.diagonal()) for c, part in self.terms])

    def diagonal_on(self, labels: Collection[Label]) -> Mapping[Label, Scalar]:
        """The diagonal at a few labels."""
        diagonals = ((c, part.diagonal()) for c, part in self.terms)
        return _add([(c, {x: own[x] for x in labels if x in own}) for c, own in diagonals])

    def entries(self, xs: Collection[Label], ys: Collection[Label]) -> Entries:
        return _add([(c, part.entries(xs, ys)) for c, part in self.terms])

    def table(self, xs: Sequence[Label], ys: Sequence[Label] | None = None) -> list[list[Any]]:
        """Rows xs and columns ys, as sympy expressions."""
        ys = xs if ys is None else ys
        entries = {at: scalars.to_sympy(x) for at, x in self.entries(xs, ys).items()}
        zero = scalars.to_sympy(0)
        return [[entries.get((x, y), zero) for y in ys] for x in xs]

    def _numeric(self) -> Iterator[tuple[int, Scalar, Part]]:
        """For each term: the sign and the size of its coefficient, and its part."""
        if self.symbolic:
            raise InvalidInput("this needs numbers: give the symbols values with subs first")
        for c, part in self.terms:
            sign = scalars.sign(c) if scalars.is_exact(c) else 1 if c > 0 else -1
            yield sign, sign * c, part

    def _floats(self, labels: Sequence[Label]) -> Iterator[tuple[Array, Array | Sparse]]:
        """For each term, the places of the labels that it has, and its entries there."""
        place = {label: i for i, label in enumerate(labels)}
        for sign, size, part in self._numeric():
            places = np.array([place.get(x, -1) for x in part.labels], dtype=int)
            kept = np.flatnonzero(places >= 0)
            yield places[kept], sign * part.floats(size, kept)

    def array(self, labels: Sequence[Label]) -> Array:
        """The dense matrix of floats on these labels."""
        if (written := self.written) and written.basis == tuple(labels):
            return written.matrix.copy()
        total = np.zeros((len(labels),) * 2)
        for places, block in self._floats(labels):
            total = total.astype(np.result_type(total, block.dtype), copy=False)
            total[np.ix_(places, places)] += dense(block)
        return total

    def sparse(self, labels: Sequence[Label]) -> Sparse:
        """The sparse matrix of floats on these labels."""
        from scipy.sparse import coo_array, csr_array

        shape = len(labels), len(labels)
        total: Sparse = csr_array(shape)
        for places, block in self._floats(labels):
            block = coo_array(block)
            total += csr_array((block.data, (places[block.row], places[block.col])), shape)
        return total

    def factor(self, place: Mapping[Label, int]) -> tuple[Sparse, Array]:
        """Sparse float rows F over the places, and signs s, such that this is Σ sᵢ Fᵢ Fᵢ*."""
        from scipy.sparse import csr_array, vstack

        blocks, signs = [csr_array((0, len(place)))], [np.zeros(0)]
        for sign, size, part in self._numeric():
            rows, own = part.factor(size)
            places = np.array([place[x] for x in part.labels], dtype=int)
            rows = csr_array(rows)
            data = rows.data, places[rows.indices], rows.indptr
            blocks.append(csr_array(data, shape=(len(own), len(place))))
            signs.append(sign * own)
        return vstack(blocks, format="csr"), np.concatenate(signs)


class Written(NamedTuple):
    """A matrix of floats that must not be changed, and the largest entry on its diagonal."""

    basis: tuple[Label, ...]
    matrix: Array
    peak: float


def _as_float(c: Fraction | float) -> float:
    try:
        return float(c)
    except OverflowError:
        return math.inf


def dense(matrix: Array | Sparse) -> Array:
    """A dense or sparse array as a dense one."""
    return np.asarray(matrix if isinstance(matrix, np.ndarray) else matrix.toarray())


def _add(terms: Sequence[tuple[Scalar, Mapping[Any, Scalar]]]) -> dict[Any, Scalar]:
    sums = defaultdict(list)
    for c, values in terms:
        same = c == 1 and scalars.is_exact(c)
        for key, x in values.items():
            sums[key].append(x if same else times(c, x))
    return {key: scalars.total(values) for key, values in sums.items()}


def _merge(terms: list[Term]) -> list[Term]:
    """Terms with one dense part, or with rows of one matrix."""
    if len(terms) == 1:
        return terms
    first = terms[0][1]
    if not isinstance(first, Rows):
        return [(scalars.tidy(scalars.total(c for c, _ in terms)), first)]
    selections = [(c, part.rows) for c, part in terms if isinstance(part, Rows)]
    if len(terms) == 2 and _apart(selections[0][1], selections[1][1]):
        return terms
    alike = defaultdict(list)
    for c, selection in selections:
        alike[c, type(c)].append(selection)
    # Each coefficient, the rows that have it, and how often each does.
    uses = [(c, *np.unique(_joined(rows), return_counts=True)) for (c, _), rows in alike.items()]
    every = np.concatenate([numbers for _, numbers, _ in uses])
    rows, _ = np.unique(every, return_counts=True)  # with counts it sorts, which beats its hashing
    # Rows of one kind have had the same terms so far, and so share a coefficient.
    kinds, coefficients = np.zeros(len(rows), dtype=np.int64), [scalars.scalar(0)]
    for c, numbers, counts in uses:
        places, base = np.searchsorted(rows, numbers), len(terms) + 1
        for pair, at in groups(kinds[places] * base + counts):
            kind, count = divmod(pair, base)
            kinds[places[at]] = len(coefficients)
            coefficients.append(coefficients[kind] + count * c)
    return [
        (scalars.tidy(coefficients[k]), Rows(first.matrix, rows[at])) for k, at in groups(kinds)
    ]


def _apart(a: range | Array, b: range | Array) -> bool:
    return bool(a[-1] < b[0] or b[-1] < a[0])


def _joined(selections: list[range | Array]) -> Array:
    ranges = [(rows.start, len(rows)) for rows in selections if isinstance(rows, range)]
    arrays = [rows for rows in selections if not isinstance(rows, range)]
    return np.concatenate([spans(*np.array(ranges, dtype=np.int64).reshape(-1, 2).T), *arrays])
