"""Real linear combinations of parts: operators, and the differences between them."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain
from typing import Any, TypeAlias

import numpy as np

from ... import scalars
from ...errors import InvalidInput, TooLarge
from ...numerics.eigen import Sparse, dense
from ...numerics.sorting import groups
from ...scalars import Scalar, times
from ...scalars.arrays import Array, spans
from ...scalars.precision import DOUBLE, Precision, coarsest
from .amplitudes import Amplitudes, Rows, tensor_of_rows
from .parts import Entries, ExplicitMatrix, Label, Part, Vectors, as_floats, canonical

Term: TypeAlias = tuple[Scalar, Part]

ONE = Fraction(1)
RANGE = 1e290  # sizes within this factor of 1 leave floats room for sums and for a tolerance
SMALL = 256  # labels up to which an operator is simply written out as a matrix
MAX_DENSE = 6000  # rows or columns of a dense matrix of floats
MAX_FLOATS = 25_000_000  # numbers that one tensor product stores
MAX_EXACT = 1_000_000  # the same, where each is a Python object


def require_in_range(size: Scalar) -> None:
    """Refuse a size, other than 0, at which floats would overflow or lose their digits."""
    if size == 0 or (isinstance(size, float) and 1 / RANGE < size < RANGE):
        return
    if not (scalars.leq(1 / Fraction(RANGE), size) and scalars.leq(size, Fraction(RANGE))):
        raise TooLarge("this needs floats, and so a size between 1e-290 and 1e290: rescale first")


class Combination:
    """Σ coefficient · part, over `terms`. `precision` is the coarsest that its floats came in."""

    def __init__(self, terms: Sequence[Term], precision: Precision = DOUBLE) -> None:
        self.terms, self.precision = terms, precision

    @staticmethod
    def net(terms: Iterable[Term], precision: Precision = DOUBLE) -> "Combination":
        """The sum, in which each row of an amplitude matrix occurs at most once."""
        alike: dict[Amplitudes | Part, list[Term]] = defaultdict(list)
        for c, part in terms:
            alike[part.matrix if isinstance(part, Rows) else part].append((c, part))
        merged = chain.from_iterable(map(_merge, alike.values()))
        return Combination([term for term in merged if term[0] != 0], precision)

    def __getstate__(self) -> dict[str, object]:
        return {"terms": self.terms, "precision": self.precision}

    def __sub__(self, other: "Combination") -> "Combination":
        terms = [*self.terms, *((-c, part) for c, part in other.terms)]
        return Combination.net(terms, coarsest([self.precision, other.precision]))

    def times(self, factor: Scalar) -> "Combination":
        terms = [(scalars.tidy(times(factor, c)), part) for c, part in self.terms if factor]
        return Combination(terms, self.precision)

    def block(self, keep: Callable[[Label], bool]) -> "Combination":
        """Its entries between the labels to keep."""
        kept = ((c, part, tuple(filter(keep, part.labels))) for c, part in self.terms)
        terms = [(c, part.traced(lambda x: (x, None), basis)) for c, part, basis in kept if basis]
        return Combination(terms, self.precision)

    def trace(self) -> Scalar:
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
    def written(self) -> Array | None:
        """Its matrix on `labels`, not to be changed, if it sums matrices of floats on one basis."""
        total = None
        for c, part in self.terms:
            if type(part) is not ExplicitMatrix or part.array.dtype == object:
                return None
            if part.basis != self.terms[0][1].basis or scalars.is_symbolic(c):
                return None
            array = part.array if c == 1 else as_floats(part.array, c)
            total = array if total is None else total + array
        return total

    def peak(self) -> Scalar:
        """The size of the largest entry on its diagonal."""
        entries = (
            self.diagonal.values() if self.written is None else self.written.diagonal().tolist()
        )
        return max(map(abs, entries), default=0)

    def rounding(self) -> float:
        """How far its eigenvalues may have moved when its entries were put in a short format."""
        if self.precision is DOUBLE:
            return 0.0
        epsilon, floor = self.precision.epsilon, self.precision.floor
        return sum(
            abs(float(c)) * (epsilon * part.norm() + floor * math.sqrt(len(part.labels)))
            for c, part in self.terms
            if not part.exact
        )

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

    def matrix(self, xs: Sequence[Label], ys: Sequence[Label]) -> Array:
        """Rows xs and columns ys, as an array of scalars."""
        entries = self.entries(xs, ys)
        cells = (entries.get((x, y), 0) for x in xs for y in ys)
        return np.fromiter(cells, object).reshape(len(xs), len(ys))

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
        if self.written is not None and self.labels == list(labels):
            return self.written.copy()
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
            rows, own = part.factor(size, DOUBLE if part.exact else self.precision)
            places = np.array([place[x] for x in part.labels], dtype=int)
            rows = csr_array(rows)
            data = rows.data, places[rows.indices], rows.indptr
            blocks.append(csr_array(data, shape=(len(own), len(place))))
            signs.append(sign * own)
        return vstack(blocks, format="csr"), np.concatenate(signs)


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


def _joined(selections: list[range | Array]) -> Array:
    ranges = [(rows.start, len(rows)) for rows in selections if isinstance(rows, range)]
    arrays = [rows for rows in selections if not isinstance(rows, range)]
    return np.concatenate([spans(*np.array(ranges, dtype=np.int64).reshape(-1, 2).T), *arrays])


def tensor(a: Part, b: Part, pair: Callable[[Label, Label], Label]) -> Part:
    """a ⊗ b, on the labels pair(x, y). Rows stay sparse, and vectors stay vectors."""
    floats = not (a.symbolic or b.symbolic or (a.exact and b.exact))
    if isinstance(a, Rows) and isinstance(b, Rows):
        _admit(len(a.data()[0]) * len(b.data()[0]), MAX_EXACT)
        return tensor_of_rows(a, b, tuple(pair(x, y) for x in a.labels for y in b.labels))
    limit, width = MAX_FLOATS if floats else MAX_EXACT, len(a.labels) * len(b.labels)
    kind: type[Vectors | ExplicitMatrix]
    if isinstance(a, Vectors) and isinstance(b, Vectors) and len(a.array) * len(b.array) <= width:
        _admit(a.array.size * b.array.size, limit)
        kind, left, right = Vectors, a.array, b.array
    else:
        _admit(width**2, limit)
        kind, left, right = ExplicitMatrix, _matrix(a), _matrix(b)
    basis = tuple(pair(x, y) for x in a.labels for y in b.labels)
    if floats:
        return kind(basis, np.kron(as_floats(left, 1), as_floats(right, 1)))
    return kind(basis, canonical(np.kron(left.astype(object), right.astype(object))))


def _admit(count: int, limit: int) -> None:
    if count > limit:
        raise TooLarge(f"the tensor product needs {count:,} numbers, past the limit of {limit:,}")


def _matrix(part: Part) -> Array:
    if isinstance(part, ExplicitMatrix):
        return part.array
    return canonical(Combination([(ONE, part)]).matrix(part.labels, part.labels))
