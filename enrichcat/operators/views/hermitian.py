"""Reading a labelled operator: its entries, its diagonal, and its forms as a matrix."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from ... import scalars
from ...errors import InvalidInput, TooLarge, UnknownObject, surely
from ...prover import by_value
from ...scalars import Domain, Scalar
from ...scalars.arrays import Array
from .. import inputs
from ..inputs import Basis
from ..order.decision import Vector
from ..terms.amplitudes import Rows
from ..terms.combination import Combination, Term
from ..terms.parts import Label, Sparse
from . import showing

MAX_SYMPY = 500  # labels of a sympy matrix
MAX_NUMPY = 5000  # labels of a dense array
MAX_SPARSE = 100_000_000  # entries of a sparse array

ONE = Fraction(1)


class Hermitian(scalars.Holder):
    """A sum of parts, on a basis that holds their labels."""

    def __init__(self, basis: Basis, terms: Sequence[Term] | Combination, domain: Domain) -> None:
        self._basis, self._domain = basis, domain
        self._sum = terms if isinstance(terms, Combination) else Combination(terms)

    @property
    @by_value
    def basis(self) -> Basis:
        """The labels of the rows and columns."""
        return self._basis

    @property
    def domain(self) -> Domain:
        """The values that its symbols may take."""
        return self._domain

    @property
    @by_value
    def exact(self) -> bool:
        """Whether it holds no float."""
        return self._sum.exact

    _exact_ = exact

    @property
    def support(self) -> Basis:
        """The labels with a non-zero diagonal entry, in the order of the basis."""
        return self._support

    @cached_property
    def _support(self) -> Basis:
        return tuple(self._weights()[1])

    def _weights(self) -> tuple[Scalar, Mapping[Label, Scalar]]:
        """The diagonal, as a scale and weights in the order of the basis, without its zeros."""
        scale, weights = self._written_weights()
        if not self._sum.symbolic or all(isinstance(part, Rows) for _, part in self._sum.terms):
            return scale, weights
        with scalars.only(self._domain):
            zeros = {x for x, w in weights.items() if surely(scalars.identical, scale * w, 0)}
        return scale, {x: w for x, w in weights.items() if x not in zeros}

    def _written_weights(self) -> tuple[Scalar, Mapping[Label, Scalar]]:
        terms = self._sum.terms
        if len(terms) == 1 and terms[0][1].basis is self._basis:
            return terms[0][0], terms[0][1].diagonal()
        diagonal = self._sum.diagonal
        rows = [part for _, part in terms if isinstance(part, Rows) and part.basis is self._basis]
        if len(rows) == len(terms):  # a corpus's basis is too long to scan
            columns = {j for part in rows for j in part.column_sums[0].tolist()}
            return ONE, {self._basis[j]: diagonal[self._basis[j]] for j in sorted(columns)}
        return ONE, {x: diagonal[x] for x in self._basis if x in diagonal}

    def _known(self, given: Iterable[Label]) -> list[Label]:
        labels = [inputs.label(x) for x in given]
        if outside := [x for x in labels if x not in self._sum.place]:
            basis = self._basis if len(outside) < 4 else set(self._basis)
            for x in outside:
                if x not in basis:
                    raise UnknownObject(f"{x!r} is not in the operator's basis")
        return labels

    def __getitem__(self, at: tuple[Label, Label]) -> Scalar:
        if not isinstance(at, tuple) or len(at) != 2:
            raise InvalidInput("an entry has two labels: write A[x, y], or A.column(x)")
        x, y = self._known(at)
        with scalars.scope(self._domain):
            return self._sum.entries([x], [y]).get((x, y), self._zero)

    __iter__ = None  # indexing does not make it a sequence

    @property
    def _zero(self) -> Scalar:
        return Fraction(0) if self.exact else 0.0

    def column(self, x: Label) -> Vector:
        """A·x without its zeros: for a word's column in a density, its ambiance vector."""
        (x,) = self._known([x])
        with scalars.scope(self._domain):
            entries = self._sum.entries(self._support, [x])
        return {y: entries[y, x] for y in self._support if entries.get((y, x), 0) != 0}

    def trace(self) -> Scalar:
        """The sum of the diagonal."""
        return self._sum.trace()

    def _chosen(self, basis: Iterable[Label] | None, limit: int) -> list[Label]:
        labels = self._basis if basis is None else inputs.labels(basis)
        if len(labels) > limit:
            raise TooLarge(
                f"a dense matrix on {len(labels):,} labels passes the limit of {limit:,}: "
                "choose labels with basis=, such as some of .support, or use to_sparse()"
            )
        return list(labels) if basis is None else self._known(labels)

    def to_sympy(self, basis: Iterable[Label] | None = None) -> Any:
        """The exact matrix, on the whole basis or on the labels given."""
        labels = self._chosen(basis, MAX_SYMPY)
        import sympy

        with scalars.scope(self._domain):
            return sympy.Matrix(self._sum.table(labels))

    def to_numpy(self, basis: Iterable[Label] | None = None) -> Array:
        """The matrix of floats, on the whole basis or on the labels given."""
        labels = self._chosen(basis, MAX_NUMPY)
        return self._sum.array(labels)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        """`np.asarray(A)` is `A.to_numpy()`."""
        if copy is False:
            raise ValueError("an operator's matrix is always a copy")
        return np.asarray(self.to_numpy(), dtype)

    def to_sparse(self) -> Sparse:
        """The matrix of floats on the whole basis, as a `scipy.sparse.csr_array`."""
        if (count := sum(part.size() for _, part in self._sum.terms)) > MAX_SPARSE:
            raise TooLarge(
                f"up to {count:,} entries pass the limit of {MAX_SPARSE:,}: use column(x)"
            )
        return self._sum.sparse(self._basis)

    def to_latex(self) -> str:
        """The labelled matrix on the support, for math mode. A large one is abridged."""
        with scalars.only(self._domain):
            return showing.latex(self._sum, self.support)

    def _latex(self, printer: object) -> str:
        """For `sympy.latex`."""
        return self.to_latex()

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {self.to_latex()}$"
