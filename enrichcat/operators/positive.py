"""Positive semidefinite operators with labelled bases, and the Loewner order on them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from .. import scalars
from ..errors import InvalidInput, TooLarge, Undecided
from ..prover import by_value
from ..scalars import EVERYWHERE, Domain, Scalar
from ..scalars.arrays import Array
from . import inputs, spectra
from .inputs import Basis
from .order import deciding
from .order.decision import Decision, Vector
from .order.floats import require_in_range
from .terms import products
from .terms.amplitudes import Amplitudes, Rows
from .terms.combination import Combination, Term
from .terms.frames import Frame, Framed
from .terms.parts import Dense, Label, Part
from .views import showing
from .views.hermitian import ONE, Hermitian

MAX_PAIRS = 1_000_000  # labels of a tensor product


class PositiveOperator(Hermitian):
    """A Hermitian matrix A with v*Av ≥ 0 for every v. Its rows and columns have labels.

    >>> A = PositiveOperator([[2, 1], [1, 2]], basis=["barks", "runs"])
    >>> A["barks", "runs"], A.trace(), A.rank()
    (Fraction(1, 1), Fraction(4, 1), 2)
    >>> PositiveOperator.pure({"barks": 1, "runs": 1}) <= A
    True

    With symbols, the matrix must be positive on the whole of `domain`.
    """

    __array_ufunc__ = None  # so that numpy's numbers leave `*` and `<=` to this class

    def __init__(
        self, matrix: Any, basis: Iterable[Label] | None = None, *, domain: Domain = EVERYWHERE
    ) -> None:
        with scalars.scope(domain):
            part = inputs.hermitian(matrix, basis)
            super().__init__(part.basis, [(ONE, part)], _defined(part))
        with scalars.only(self._domain):
            positive = deciding.decide(Combination([]), self._sum)
        if positive.holds is False or positive.values:
            raise InvalidInput(f"the matrix is not positive: {showing.objection(positive)}")
        if positive.holds is None:
            raise Undecided(f"the matrix was not shown to be positive: {positive.reason}")

    @staticmethod
    def _of(
        basis: Basis, terms: Sequence[Term] | Combination, domain: Domain
    ) -> "PositiveOperator":
        operator = object.__new__(PositiveOperator)
        Hermitian.__init__(operator, basis, terms, domain)
        return operator

    @staticmethod
    def from_squares(rows: Part, scale: Scalar, domain: Domain = EVERYWHERE) -> "PositiveOperator":
        """scale · Σ m mᵀ over some rows m, for a positive scale. Nothing is checked."""
        return PositiveOperator._of(rows.basis, [(scalars.scalar(scale), rows)], domain)

    @staticmethod
    def from_rows(
        matrix: Amplitudes, rows: range | Array, scale: Scalar, domain: Domain = EVERYWHERE
    ) -> "PositiveOperator":
        """scale · Σ m_c m_cᵀ over increasing rows c, for a positive scale. Nothing is checked."""
        terms = [(scalars.scalar(scale), Rows(matrix, rows))] if len(rows) else []
        return PositiveOperator._of(matrix.basis, terms, domain)

    @staticmethod
    def from_frame(frame: Frame, coordinates: Array) -> "PositiveOperator":
        """Σ v vᵀ over real vectors, each a row of coordinates in a frame. Nothing is checked."""
        return PositiveOperator._of(frame.basis, [(ONE, Framed(frame, coordinates))], EVERYWHERE)

    @staticmethod
    def from_vectors(rows: Any, basis: Iterable[Label] | None = None) -> "PositiveOperator":
        """Σ v v* over the rows v, which are sequences of numbers or {label: number}."""
        part = inputs.vectors(rows, basis)
        return PositiveOperator._of(part.basis, [(ONE, part)], _defined(part))

    @staticmethod
    def pure(distribution: Any) -> "PositiveOperator":
        """ψψ* for ψ = Σ √π(x)·x, given {x: π(x)}. The weights are taken as they are."""
        part, domain = inputs.distribution(distribution, pure=True)
        return PositiveOperator.from_rows(part.matrix, part.rows, ONE, domain)

    @staticmethod
    def diagonal(distribution: Any) -> "PositiveOperator":
        """diag(π), given {x: π(x)}. The weights are taken as they are."""
        part, domain = inputs.distribution(distribution, pure=False)
        return PositiveOperator.from_rows(part.matrix, part.rows, ONE, domain)

    @staticmethod
    def sum(operators: Iterable["PositiveOperator"]) -> "PositiveOperator":
        """The sum of any number of operators, in linear time."""
        operators, domain = list(operators), EVERYWHERE
        for each in operators:
            domain &= each._domain
        terms = Combination.net(term for each in operators for term in each._sum.terms).terms
        return PositiveOperator._of(inputs.union(each._basis for each in operators), terms, domain)

    def normalized(self) -> "PositiveOperator":
        """The density A / tr A."""
        trace = self._nonzero(self.trace())
        domain = self._domain
        if isinstance(trace, float):
            require_in_range(trace)
        else:
            domain = _without_poles(domain, [scalars.divide(1, trace)])
        return self._of(self._basis, self._sum.over_trace(trace), domain)

    def born(self) -> dict[Label, Scalar]:
        """The Born distribution: the diagonal of A / tr A, without its zeros."""
        scale, weights = self._weights()
        total = self._nonzero(
            sum(weights.values()) if len(weights) < 64 else scalars.total(weights.values())
        )
        total = total * (scale / scale) if isinstance(scale, float) else total
        return {x: scalars.divide(weight, total) for x, weight in weights.items()}

    @staticmethod
    def _nonzero(trace: Scalar) -> Scalar:
        if trace == 0:
            raise InvalidInput("the zero operator cannot be normalised")
        return trace

    @by_value
    def rank(self) -> int:
        """Exact for exact entries. Raises `Undecided` if it varies with the symbols."""
        with scalars.scope(self._domain):
            return spectra.rank(self._sum)

    def spectrum(self, k: int | None = None) -> list[tuple[Scalar, Vector]]:
        """The non-zero eigenvalues, or the k largest, each with a unit eigenvector. Largest first.

        They are exact for a small exact operator, and floats otherwise.

        >>> PositiveOperator([[1, 1], [1, 1]], basis="xy").spectrum()
        [(Fraction(2, 1), {'x': sqrt(2)/2, 'y': sqrt(2)/2})]
        """
        if k is not None and not (isinstance(k, int | np.integer) and k >= 0):
            raise InvalidInput(f"k must be a whole number ≥ 0, not {k!r}")
        with scalars.scope(self._domain):
            return spectra.spectrum(self._sum, k)

    def entropy(self) -> Scalar:
        """−tr ρ ln ρ for ρ = A / tr A: a float, or an expression in the symbols."""
        with scalars.scope(self._domain):
            return spectra.entropy(self.normalized()._sum)

    def tensor(self, other: "PositiveOperator") -> "PositiveOperator":
        """A ⊗ B, on pairs of labels. Two matrices without labels give their Kronecker product.

        >>> PositiveOperator.diagonal({"x": 2}).tensor(PositiveOperator.diagonal({"y": 3}))
        PositiveOperator([[6]], basis=[('x', 'y')])
        """
        if not isinstance(other, PositiveOperator):
            raise InvalidInput(f"expected a PositiveOperator, not {type(other).__name__}")
        pair, domain = inputs.pairing(self._basis, other._basis), self._domain & other._domain
        xs, ys = self._basis, other._basis
        numbered = type(xs) is type(ys) is inputs.Unlabelled
        if len(xs) * len(ys) > MAX_PAIRS and not numbered:
            xs, ys = tuple(self._sum.labels), tuple(other._sum.labels)
        if (count := len(xs) * len(ys)) > MAX_PAIRS:
            raise TooLarge(f"{count:,} pairs of labels pass the limit of {MAX_PAIRS:,}")
        if not ((self.exact and other.exact) or self._sum.symbolic or other._sum.symbolic):
            require_in_range(Fraction(float(self.trace())) * Fraction(float(other.trace())))
        pairs = tuple(pair(x, y) for x in xs for y in ys)
        with scalars.only(domain):
            terms = [
                (scalars.tidy(c * k), products.tensor(a, b, pair))
                for c, a in self._sum.terms
                for k, b in other._sum.terms
                if a.labels and b.labels
            ]
        return self._of(inputs.Unlabelled(pairs) if numbered else pairs, terms, domain)

    def partial_trace(
        self, keep: int | Sequence[int], dims: Iterable[int] | None = None
    ) -> "PositiveOperator":
        """Sum over each place of the labels, which are tuples, but those to keep.

        A matrix without labels needs `dims`, the size of each factor in Kronecker's order.
        """
        if dims is None:
            split = inputs.splitter(self._basis, keep)
        else:
            split = inputs.numbered_splitter(self._basis, keep, dims)
        basis = inputs.ordered(split(x)[0] for x in self._basis)
        basis = basis if dims is None else inputs.Unlabelled(basis)
        with scalars.only(self._domain):
            terms = [(c, part.traced(split, basis)) for c, part in self._sum.terms]
        return self._of(basis, terms, self._domain)

    def subs(self, values: Mapping[Any, Any]) -> "PositiveOperator":
        """With values for some symbols. Values outside the domain are an error."""
        left = self._domain.subs(values)
        with scalars.scope(left) as here:
            terms: list[Term] = [
                (scalars.substitute(c, values), part.subs(values) if part.symbolic else part)
                for c, part in self._sum.terms
            ]
        terms = [(c, part) for c, part in terms if c != 0]
        if not Combination(terms).symbolic:
            return self._of(self._basis, terms, left)
        domain = _without_poles(here.domain, map(scalars.scalar, values.values()))
        return self._of(self._basis, terms, domain)

    def __repr__(self) -> str:
        with scalars.only(self._domain):
            return showing.text(self._sum, self._basis)

    def __add__(self, other: "PositiveOperator") -> "PositiveOperator":
        return self.sum([self, other]) if isinstance(other, PositiveOperator) else NotImplemented

    def __radd__(self, zero: int) -> "PositiveOperator":
        return self if type(zero) is int and zero == 0 else NotImplemented

    def __mul__(self, factor: Scalar) -> "PositiveOperator":
        if not (type(factor) is Fraction and factor.numerator >= 0):
            if isinstance(factor, PositiveOperator):
                return NotImplemented
            with scalars.scope(self._domain):
                if not inputs.is_nonnegative(factor := scalars.scalar(factor)):
                    raise InvalidInput(
                        f"a multiple of a positive operator needs a factor ≥ 0, not {factor}"
                    )
                factor = 0 if scalars.identical(factor, 0) else factor
        domain = self._domain
        if scalars.is_symbolic(factor):
            domain = _without_poles(domain & scalars.ambient(), [factor])
        product = self._sum.times(factor)
        if not product.exact and not product.symbolic and self.trace() != 0:
            require_in_range(product.trace() or math.inf)  # a product that is 0 has underflowed
        return self._of(self._basis, product.terms, domain)

    __rmul__ = __mul__

    def __truediv__(self, divisor: Scalar) -> "PositiveOperator":
        return self.__mul__(scalars.divide(1, divisor))

    @by_value
    def __le__(self, other: "PositiveOperator") -> bool:
        return bool(loewner(self, other)) if isinstance(other, PositiveOperator) else NotImplemented

    @by_value
    def __ge__(self, other: "PositiveOperator") -> bool:
        return bool(loewner(other, self)) if isinstance(other, PositiveOperator) else NotImplemented

    @by_value
    def __eq__(self, other: object) -> bool:
        if not isinstance(other, PositiveOperator):
            return NotImplemented
        try:
            inputs.require_comparable(self._basis, other._basis)
            domain = self._domain & other._domain
        except InvalidInput:
            return False
        if (
            self is not other
            and scalars.current_path()
            and (self._sum.symbolic or other._sum.symbolic)
        ):
            return self <= other <= self  # case by case
        with scalars.only(domain):
            return self is other or deciding.equal(self._sum, other._sum)

    @by_value
    def isclose(self, other: "PositiveOperator") -> bool:
        """`==` for exact operators; with floats, equality within the tolerance of `<=`."""
        return self == other if self.exact and other.exact else self <= other <= self

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """Of the support and the leading bits of the trace, which do not depend on the writing."""
        trace = self.trace()
        if not self.exact and not self._sum.symbolic:
            trace = sum(map(Fraction, self._sum.diagonal.values()))
        with scalars.only(self._domain):
            return hash((frozenset(self.support), scalars.fingerprint(trace)))

    def __getstate__(self) -> dict[str, object]:
        return {name: vars(self)[name] for name in ("_basis", "_sum", "_domain")}


def loewner(B: Any, A: Any) -> Decision:
    """The Loewner order: B ≤ A when A − B is positive, that is, v*Bv ≤ v*Av for every v.

    Each is an operator or a Hermitian matrix. With symbols, this is asked where both are defined.

    >>> answer = loewner([[1, 1], [1, 1]], [[1, 0], [0, 2]])
    >>> answer.holds, answer.witness
    (False, {0: Fraction(1, 1), 1: Fraction(1, 1)})
    """
    B, A = _operand(B), _operand(A)
    inputs.require_comparable(B._basis, A._basis)
    scalars.note(B, A)
    if not (A._domain or B._domain):  # opening a scope would double the time of most decisions
        return deciding.decide(B._sum, A._sum)
    with scalars.scope(A._domain & B._domain):
        return deciding.decide(B._sum, A._sum)


def _operand(x: Any) -> Hermitian:
    if isinstance(x, Hermitian):
        return x
    part = inputs.hermitian(x, None)
    return Hermitian(part.basis, [(ONE, part)], _defined(part))


def _defined(part: Dense) -> Domain:
    """Where, on the ambient domain, all of its entries have values."""
    return _without_poles(scalars.ambient(), part.array.flat) if part.symbolic else EVERYWHERE


def _without_poles(domain: Domain, values: Iterable[Scalar]) -> Domain:
    return domain.without_poles(filter(scalars.is_symbolic, values))
