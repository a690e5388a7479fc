"""Positive semidefinite operators with labelled bases, and the Loewner order on them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, reduce
from operator import and_
from typing import Any

import numpy as np

from .. import scalars
from ..errors import InvalidInput, TooLarge, Undecided
from ..prover import by_value
from ..scalars import EVERYWHERE, Domain, DomainLike, Scalar
from ..scalars.compare import spelled
from ..scalars.precision import DOUBLE, Precision, coarsest, precision_of
from . import spectra
from .hermitian import Hermitian, as_text, scope_of
from .order import deciding
from .order.decision import Decision
from .terms import inputs
from .terms.amplitudes import Rows
from .terms.combination import ONE, Combination, Term, require_in_range, tensor
from .terms.inputs import Basis
from .terms.parts import Dense, Label, Part, Vector

MAX_PAIRS = 1_000_000  # labels of a tensor product


class PositiveOperator(Hermitian):
    """A Hermitian matrix A with v*Av ≥ 0 for every v. Its rows and columns have labels.

    Operators are immutable, and `==` compares their values. `B <= A` is the Loewner order. They
    can be added, and multiplied or divided by a number ≥ 0. `A[x, y]` is an entry.

    Parameters
    ----------
    matrix
        A list of rows, or a matrix of numpy's, scipy's, sympy's or pandas'. Exact entries stay
        exact. Floats are compared with the tolerance of the format that they came in.
    basis
        The labels. By default, a DataFrame's own, or else 0, 1, ….
    domain
        Where its symbols range, as in `(p >= 0) & (p <= 1)`. It must be positive throughout.

    Examples
    --------
    >>> A = PositiveOperator([[2, 1], [1, 2]], basis=["barks", "runs"])
    >>> A["barks", "runs"], A.trace(), A.rank()
    (Fraction(1, 1), Fraction(4, 1), 2)
    >>> PositiveOperator.pure({"barks": 1, "runs": 1}) <= A
    True
    """

    __array_ufunc__ = None  # so that numpy's numbers leave `*` and `<=` to this class

    def __init__(
        self, matrix: Any, basis: Iterable[Label] | None = None, *, domain: DomainLike = EVERYWHERE
    ) -> None:
        with scalars.scope(domain):
            part, precision = inputs.hermitian(matrix, basis)
            super().__init__(part.basis, Combination([(ONE, part)], precision), _defined(part))
        with scalars.only(self._domain):
            positive = deciding.decide(Combination([]), self._sum)
        if positive.holds is False or positive.values:
            raise InvalidInput(f"the matrix is not positive: {_objection(positive)}")
        if positive.holds is None:
            raise Undecided(f"the matrix was not shown to be positive: {positive.reason}")

    @staticmethod
    def _of(
        basis: Basis, terms: Sequence[Term], domain: Domain, *precisions: Precision
    ) -> "PositiveOperator":
        operator = object.__new__(PositiveOperator)
        Hermitian.__init__(operator, basis, Combination(terms, coarsest(precisions)), domain)
        return operator

    @staticmethod
    def from_vectors(rows: Any, basis: Iterable[Label] | None = None) -> "PositiveOperator":
        """Σ v v* over some vectors v.

        Parameters
        ----------
        rows
            The vectors: each a sequence of numbers, or {label: number}.
        basis
            The labels. By default, those that the vectors name, or else 0, 1, ….

        Examples
        --------
        >>> PositiveOperator.from_vectors([{"x": 1, "y": 2}, {"y": 1}])
        PositiveOperator([[1, 2], [2, 5]], basis=['x', 'y'])
        """
        part, precision = inputs.vectors(rows, basis)
        return from_part(part, ONE, _defined(part), precision)

    @staticmethod
    def pure(distribution: Any) -> "PositiveOperator":
        """ψψ* for ψ = Σ √π(x)·x, given {x: π(x)} or a list of weights. They are not normalised.

        >>> PositiveOperator.pure({"x": 1, "y": 4})
        PositiveOperator([[1, 2], [2, 4]], basis=['x', 'y'])
        """
        part, domain, precision = inputs.distribution(distribution, pure=True)
        return from_part(part, ONE, domain, precision)

    @staticmethod
    def diagonal(distribution: Any) -> "PositiveOperator":
        """diag(π), given {x: π(x)} or a list of weights. They are not normalised.

        >>> PositiveOperator.diagonal({"x": 1, "y": 4})
        PositiveOperator([[1, 0], [0, 4]], basis=['x', 'y'])
        """
        part, domain, precision = inputs.distribution(distribution, pure=False)
        return from_part(part, ONE, domain, precision)

    @staticmethod
    def sum(operators: Iterable["PositiveOperator"]) -> "PositiveOperator":
        """The sum of any number of operators, in linear time.

        >>> PositiveOperator.sum(PositiveOperator.diagonal({x: 1}) for x in "xyx")
        PositiveOperator([[2, 0], [0, 1]], basis=['x', 'y'])
        """
        operators = list(operators)
        domain = reduce(and_, (each._domain for each in operators), EVERYWHERE)
        terms = Combination.net(term for each in operators for term in each._sum.terms).terms
        basis = inputs.union(each._basis for each in operators)
        return PositiveOperator._of(basis, terms, domain, *(each._precision_ for each in operators))

    def normalized(self) -> "PositiveOperator":
        """The density A / tr A.

        >>> PositiveOperator.diagonal([1, 3]).normalized()
        PositiveOperator([[1/4, 0], [0, 3/4]])
        """
        trace = self._nonzero(self.trace())
        domain = self._domain
        if isinstance(trace, float):
            require_in_range(trace)
        else:
            domain = _without_poles(domain, [scalars.divide(1, trace)])
        terms = [(scalars.divide(c, trace), part) for c, part in self._sum.terms]
        return self._of(self._basis, terms, domain, self._precision_)

    def born(self) -> dict[Label, Scalar]:
        """The Born distribution: the diagonal of A / tr A, without its zeros.

        >>> PositiveOperator.pure({"x": 1, "y": 3}).born()
        {'x': Fraction(1, 4), 'y': Fraction(3, 4)}
        """
        scalars.note(self._precision_)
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
        """The number of non-zero eigenvalues. Raises `Undecided` if it varies with the symbols.

        It is exact for exact entries. With floats, an eigenvalue within the tolerance counts as 0.

        >>> PositiveOperator.pure([1, 2, 3]).rank()
        1
        """
        with scope_of(self):
            return spectra.rank(self._sum)

    def spectrum(self, k: int | None = None) -> list[tuple[Scalar, Vector]]:
        """The non-zero eigenvalues, largest first, each with a unit eigenvector {label: number}.

        They are exact for a small exact operator, and floats otherwise. With symbols, those are
        listed that are not always 0, and they are in order as far as one order holds throughout.

        Parameters
        ----------
        k
            How many of the largest to find. By default, all.

        Examples
        --------
        >>> PositiveOperator([[1, 1], [1, 1]], basis="xy").spectrum()
        [(Fraction(2, 1), {'x': sqrt(2)/2, 'y': sqrt(2)/2})]
        """
        if k is not None and not (isinstance(k, int | np.integer) and k >= 0):
            raise InvalidInput(f"k must be a whole number ≥ 0, not {k!r}")
        with scope_of(self):
            return spectra.spectrum(self._sum, k)

    def characteristic_polynomial(self, variable: Any = None) -> Any:
        """det(λ − A) on the support of A, as an expression of sympy's. Its roots are eigenvalues.

        It can be written down where they cannot, as for a cubic with symbols. Floats are read as
        the decimals that they print as.

        Parameters
        ----------
        variable
            The symbol to use. By default it is `Symbol("lambda")`.

        Examples
        --------
        >>> PositiveOperator([[2, 1], [1, 2]]).characteristic_polynomial()
        lambda**2 - 4*lambda + 3
        """
        import sympy

        from .order import algebra

        if not isinstance(
            x := sympy.Symbol("lambda") if variable is None else variable, sympy.Symbol
        ):
            raise InvalidInput(f"the variable must be a symbol of sympy's, not {variable!r:.60}")
        with scope_of(self):
            return algebra.characteristic_polynomial(self._sum, x, self.support)

    def entropy(self) -> Scalar:
        """The von Neumann entropy −tr ρ ln ρ of ρ = A / tr A: a float, or a formula in the symbols.

        >>> round(PositiveOperator.diagonal([1, 1]).entropy(), 4)
        0.6931
        """
        with scope_of(self):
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
                (scalars.tidy(c * k), tensor(a, b, pair))
                for c, a in self._sum.terms
                for k, b in other._sum.terms
                if a.labels and b.labels
            ]
        basis = inputs.Unlabelled(pairs) if numbered else pairs
        return self._of(basis, terms, domain, self._precision_, other._precision_)

    def partial_trace(
        self, keep: int | Sequence[int], dims: Iterable[int] | None = None
    ) -> "PositiveOperator":
        """The partial trace, which sums over some places of labels that are tuples.

        Parameters
        ----------
        keep
            The place to keep, or a sequence of places, counted from 0.
        dims
            For a matrix without labels, the size of each factor in Kronecker's order.

        Examples
        --------
        >>> PositiveOperator.pure({("x", "u"): 1, ("y", "v"): 4}).partial_trace(0)
        PositiveOperator([[1, 0], [0, 4]], basis=['x', 'y'])
        """
        if dims is None:
            split = inputs.splitter(self._basis, keep)
        else:
            split = inputs.numbered_splitter(self._basis, keep, dims)
        basis = inputs.ordered(split(x)[0] for x in self._basis)
        basis = basis if dims is None else inputs.Unlabelled(basis)
        with scalars.only(self._domain):
            terms = [(c, part.traced(split, basis)) for c, part in self._sum.terms]
        return self._of(basis, terms, self._domain, self._precision_)

    def subs(self, values: Mapping[Any, Any]) -> "PositiveOperator":
        """The operator with {symbol: value} put in. Values outside the domain are an error.

        >>> from sympy import Symbol
        >>> t = Symbol("t", positive=True)
        >>> PositiveOperator.diagonal([t, 1]).subs({t: 3})
        PositiveOperator([[3, 0], [0, 1]])
        """
        left = self._domain.subs(values)
        with scalars.scope(left) as here:
            terms: list[Term] = [
                (scalars.substitute(c, values), part.subs(values) if part.symbolic else part)
                for c, part in self._sum.terms
            ]
        terms = [(c, part) for c, part in terms if c != 0]
        if Combination(terms).symbolic:
            left = _without_poles(here.domain, map(scalars.scalar, values.values()))
        return self._of(self._basis, terms, left, self._precision_, precision_of(*values.values()))

    def __repr__(self) -> str:
        with scalars.only(self._domain):
            return as_text(self._sum, self._basis)

    def __add__(self, other: "PositiveOperator") -> "PositiveOperator":
        return self.sum([self, other]) if isinstance(other, PositiveOperator) else NotImplemented

    def __radd__(self, zero: int) -> "PositiveOperator":
        return self if type(zero) is int and zero == 0 else NotImplemented

    def __mul__(self, factor: Scalar) -> "PositiveOperator":
        precision = precision_of(factor)
        if not (type(factor) is Fraction and factor.numerator >= 0):
            if isinstance(factor, PositiveOperator):
                return NotImplemented
            with scope_of(self):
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
        return self._of(self._basis, product.terms, domain, self._precision_, precision)

    __rmul__ = __mul__

    def __truediv__(self, divisor: Scalar) -> "PositiveOperator":
        quotient = self.__mul__(scalars.divide(1, divisor))
        precisions = self._precision_, precision_of(divisor)
        return self._of(self._basis, quotient._sum.terms, quotient._domain, *precisions)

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
        """`==` for exact operators; with floats, equality within the tolerance of `<=`.

        >>> A, B = PositiveOperator([[0.1 + 0.2]]), PositiveOperator([[0.3]])
        >>> A == B, A.isclose(B)
        (False, True)
        """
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


def from_part(
    part: Part, scale: Scalar = ONE, domain: Domain = EVERYWHERE, precision: Precision = DOUBLE
) -> PositiveOperator:
    """scale · part, for the package's own use: both must be positive, and nothing is checked."""
    terms = [] if isinstance(part, Rows) and not len(part.rows) else [(scalars.scalar(scale), part)]
    return PositiveOperator._of(part.basis, terms, domain, precision, precision_of(scale))


def loewner(B: Any, A: Any) -> Decision:
    """The Loewner order: B ≤ A when A − B is positive, that is, v*Bv ≤ v*Av for every v.

    The answer is a `Decision`, whose `holds` is True, False or None. It has a `witness` against
    B ≤ A, or a `certificate` for it, and with symbols the `condition` under which it holds.

    Parameters
    ----------
    B, A
        Operators, or Hermitian matrices that need not be positive. With symbols, the question is
        asked where both are defined.

    Examples
    --------
    >>> answer = loewner([[1, 1], [1, 1]], [[1, 0], [0, 2]])
    >>> answer.holds, answer.witness
    (False, {0: Fraction(1, 1), 1: Fraction(1, 1)})
    """
    B, A = _operand(B), _operand(A)
    inputs.require_comparable(B._basis, A._basis)
    scalars.note(B, A)
    with scope_of(B, A):
        return deciding.decide(B._sum, A._sum)


def _operand(x: Any) -> Hermitian:
    if isinstance(x, Hermitian):
        return x
    part, precision = inputs.hermitian(x, None)
    return Hermitian(part.basis, Combination([(ONE, part)], precision), _defined(part))


def _objection(decision: Decision) -> str:
    """Why a matrix is not positive."""
    if decision.values:
        condition, point = str(decision.condition), spelled(decision.values)
        where = f"is positive only where {condition}, and " if len(condition) < 400 else ""
        return f"it {where}fails at {point}"
    witness = decision.witness
    if witness is None:
        return "it has a negative eigenvalue for all values of the symbols"
    shown = "{" + ", ".join(f"{x!r}: {value}" for x, value in witness.items()) + "}"
    return f"v*Av < 0 at v = {shown}" if len(shown) < 80 else "it has a negative eigenvalue"


def _defined(part: Dense) -> Domain:
    """Where, on the ambient domain, all of its entries have values."""
    return _without_poles(scalars.ambient(), part.array.flat) if part.symbolic else EVERYWHERE


def _without_poles(domain: Domain, values: Iterable[Scalar]) -> Domain:
    return domain.without_poles(filter(scalars.is_symbolic, values))
