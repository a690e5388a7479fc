"""Reading a labelled operator: its entries, and its forms as a matrix, as text and as LaTeX."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import cached_property, reduce
from operator import and_
from typing import Any

import numpy as np

from .. import escape, scalars
from ..errors import InvalidInput, TooLarge, UnknownObject, surely
from ..markers import spell
from ..numerics.eigen import Sparse
from ..prover import by_value
from ..scalars import Domain, Scalar
from ..scalars.arrays import Array
from ..scalars.precision import DOUBLE, Precision
from .terms import inputs
from .terms.amplitudes import Rows
from .terms.combination import ONE, Combination
from .terms.inputs import Basis, Unlabelled
from .terms.parts import Label, Vector

MAX_SYMPY = 500  # labels of a sympy matrix
MAX_NUMPY = 5000  # labels of a dense array
MAX_SPARSE = 100_000_000  # entries of a sparse array
MAX_SHOWN = 8  # labels of a matrix that is shown
MAX_READ = 1000  # entries that `repr` will look at


class Hermitian(scalars.Holder):
    """A sum of parts, on a basis that holds their labels."""

    def __init__(self, basis: Basis, parts: Combination, domain: Domain) -> None:
        self._basis, self._sum, self._domain = basis, parts, domain

    @property
    @by_value
    def basis(self) -> Basis:
        """The labels of the rows and columns.

        >>> from enrichcat import PositiveOperator
        >>> PositiveOperator.diagonal({"x": 1, "y": 0}).basis
        ('x', 'y')
        """
        return self._basis

    @property
    def domain(self) -> Domain:
        """The values that its symbols may take.

        >>> from enrichcat import PositiveOperator
        >>> from sympy import Symbol
        >>> print(PositiveOperator.diagonal([Symbol("t", real=True)]).domain)
        t > 0
        """
        return self._domain

    @property
    @by_value
    def exact(self) -> bool:
        """Whether it holds no float.

        >>> from enrichcat import PositiveOperator
        >>> PositiveOperator([[1]]).exact, PositiveOperator([[1.0]]).exact
        (True, False)
        """
        return self._sum.exact

    _exact_ = exact

    @property
    def _precision_(self) -> Precision:
        return self._sum.precision

    @property
    def support(self) -> Basis:
        """The labels with a non-zero diagonal entry, in the order of the basis.

        >>> from enrichcat import PositiveOperator
        >>> PositiveOperator.diagonal({"x": 1, "y": 0}).support
        ('x',)
        """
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
        with scope_of(self):
            return self._sum.entries([x], [y]).get((x, y), Fraction(0) if self.exact else 0.0)

    __iter__ = None  # indexing does not make it a sequence

    def column(self, x: Label) -> Vector:
        """A·x without its zeros: for a word's column in a density, its ambiance vector.

        >>> from enrichcat import PositiveOperator
        >>> PositiveOperator([[2, 1], [1, 2]], basis="xy").column("x")
        {'x': Fraction(2, 1), 'y': Fraction(1, 1)}
        """
        (x,) = self._known([x])
        with scope_of(self):
            entries = self._sum.entries(self.support, [x])
        return {y: entries[y, x] for y in self.support if entries.get((y, x), 0) != 0}

    def trace(self) -> Scalar:
        """tr A, the sum of the diagonal.

        >>> from enrichcat import PositiveOperator
        >>> PositiveOperator.diagonal([1, 2]).trace()
        Fraction(3, 1)
        """
        scalars.note(self._precision_)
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
        """The exact matrix, on the whole basis or on the labels given as `basis`.

        >>> from enrichcat import PositiveOperator
        >>> PositiveOperator.pure([1, 2]).to_sympy().tolist()
        [[1, sqrt(2)], [sqrt(2), 2]]
        """
        labels = self._chosen(basis, MAX_SYMPY)
        import sympy

        with scope_of(self):
            return sympy.Matrix(self._sum.table(labels))

    def to_numpy(self, basis: Iterable[Label] | None = None) -> Array:
        """The matrix of doubles, on the whole basis or on the labels given as `basis`.

        >>> from enrichcat import PositiveOperator
        >>> PositiveOperator.diagonal({"x": 1, "y": 4}).to_numpy(["y"])
        array([[4.]])
        """
        scalars.note(self._precision_)
        return self._sum.array(self._chosen(basis, MAX_NUMPY))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        """`np.asarray(A)` is `A.to_numpy()`."""
        if copy is False:
            raise ValueError("an operator's matrix is always a copy")
        return np.asarray(self.to_numpy(), dtype)

    def to_sparse(self) -> Sparse:
        """The matrix of doubles on the whole basis, as a `scipy.sparse.csr_array`.

        >>> from enrichcat import PositiveOperator
        >>> PositiveOperator.diagonal([1, 0, 4]).to_sparse().nnz
        2
        """
        if (count := sum(part.size() for _, part in self._sum.terms)) > MAX_SPARSE:
            raise TooLarge(
                f"up to {count:,} entries pass the limit of {MAX_SPARSE:,}: use column(x)"
            )
        return self._sum.sparse(self._basis)

    def to_latex(self) -> str:
        """The labelled matrix on the support, for math mode. A large one is abridged.

        >>> from enrichcat import PositiveOperator
        >>> "begin{array}" in PositiveOperator.pure({"x": 1, "y": 2}).to_latex()
        True
        """
        with scalars.only(self._domain):
            return _as_latex(self._sum, self.support)

    def _latex(self, printer: object) -> str:
        """For `sympy.latex`."""
        return self.to_latex()

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {self.to_latex()}$"


@contextmanager
def scope_of(*operators: Hermitian) -> Iterator[None]:
    """Work where all their symbols are defined, and to the coarsest of their precisions.

    A number that is taken out is a plain float, so this is how a check learns of its format.
    """
    if not any(each._domain or each._precision_ is not DOUBLE for each in operators):
        yield  # opening a scope would double the time of most decisions
        return
    with scalars.scope(reduce(and_, [each._domain for each in operators])) as here:
        for each in operators:
            here.record(each._precision_)
        yield


def as_text(operator: Combination, basis: Basis) -> str:
    """The entries on the support if they are few, and otherwise only the size."""
    small = sum(part.size() for _, part in operator.terms[:MAX_READ]) < MAX_READ
    labels = basis if len(basis) <= MAX_SHOWN or not small else operator.labels
    if not small or len(labels) > MAX_SHOWN:
        return f"<PositiveOperator on {len(basis):,} labels>"
    entries = operator.entries(labels, labels)
    rows = ("[" + ", ".join(str(entries.get((x, y), 0)) for y in labels) + "]" for x in labels)
    named = "" if isinstance(labels, Unlabelled) else f", basis={list(labels)!r}"
    return f"PositiveOperator([{', '.join(rows)}]{named})"


def _as_latex(operator: Combination, support: Sequence[Label]) -> str:
    """A labelled array. Of a large support it shows the heaviest labels."""
    if not support:
        return "0"
    labels = list(support)
    if abridged := len(labels) > MAX_SHOWN:
        heaviest = sorted(labels, key=lambda x: 0 if operator.symbolic else -operator.diagonal[x])
        labels = heaviest[:MAX_SHOWN]
    entries = operator.entries(labels, labels)
    names = [escape.latex(spell(x)) for x in labels]
    cells = [[_number(entries.get((x, y), 0)) for y in labels] for x in labels]
    rows = [["{}", *names], *([name, *row] for name, row in zip(names, cells, strict=True))]
    if abridged:
        rows = [[*row, r"\cdots"] for row in rows]
        rows.append(
            [rf"\text{{{len(support) - MAX_SHOWN:,} more}}", *[r"\vdots"] * MAX_SHOWN, r"\ddots"]
        )
    head, *body = map(" & ".join, rows)
    columns, lines = "r|" + "c" * (len(rows[0]) - 1), r" \\ ".join(body)
    return rf"\begin{{array}}{{{columns}}} {head} \\ \hline {lines} \end{{array}}"


def _number(x: Scalar) -> str:
    """Floats, and long sums of roots, to four digits."""
    value = scalars.to_sympy(x)
    long = value.is_Add and len(value.args) > 4
    if scalars.is_symbolic(x) or (scalars.is_exact(x) and not long):
        return escape.formula(value)
    return (r"{\approx}" if scalars.is_exact(x) else "") + escape.formula(value.evalf(4))
