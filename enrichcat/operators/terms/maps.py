"""The linear maps behind channels, and operators on which to try them.

Each kind of map has a form of its own, so that sparse operators stay sparse.
"""

import reprlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import combinations, islice
from random import Random

import numpy as np
from attrs import field, frozen

from ... import scalars
from ...errors import surely
from ...scalars import EVERYWHERE, Domain, Scalar
from ...scalars.arrays import Array
from ...scalars.precision import DOUBLE, Precision, coarsest
from ..positive import PositiveOperator, from_part
from .amplitudes import diagonal_rows
from .combination import ONE, Combination, Term, require_in_range
from .inputs import Basis, Unlabelled, ordered, require_comparable, union
from .parts import (
    ExplicitMatrix,
    Label,
    Part,
    Vectors,
    as_array,
    as_floats,
    inner,
    real_if_possible,
)

CANCELLED = 1e-4  # an image with less of its greatest possible trace may be mostly rounding
WIDTH = 3  # labels that one example uses
TRIED = 6  # pairs of labels that are offered against a channel


@frozen(slots=False, kw_only=True)
class Map(ABC):
    """A ↦ Σ K A K*. `precision` is the format of its floats, unless it is `exact`."""

    domain: Domain = EVERYWHERE
    exact: bool = True
    precision: Precision = DOUBLE

    @property
    def scales_traces(self) -> bool:
        """Whether Σ K*K is exactly a multiple of the identity."""
        return True

    @property
    @abstractmethod
    def shown(self) -> Basis:
        """Labels on which it shows what it does."""

    @abstractmethod
    def _image(self, A: PositiveOperator) -> tuple[Basis, Sequence[Term]]: ...

    def __call__(self, A: PositiveOperator) -> PositiveOperator:
        domain = A.domain & self.domain
        with scalars.only(domain):
            return PositiveOperator._of(*self._image(A), domain, A._precision_, self.precision)


def _split(A: PositiveOperator, labels: Basis) -> tuple[Combination, Combination]:
    """The block of A on these labels, and its block on all the others."""
    require_comparable(A.basis, labels)
    if A.basis == labels or (chosen := frozenset(labels)).issuperset(A._sum.labels):
        return A._sum, Combination([])
    return A._sum.block(chosen.__contains__), A._sum.block(lambda x: x not in chosen)


def _widened(basis: Basis, labels: Basis) -> Basis:
    """The basis, in its own order if it has all these labels."""
    return basis if basis == labels or set(labels).issubset(basis) else union([basis, labels])


@frozen(slots=False)
class Kraus(Map):
    """Kraus operators that are written out. `rows` holds them one below another."""

    rows: Vectors
    outputs: Basis

    @property
    def shown(self) -> Basis:
        return self.rows.basis

    def _each(self, rows: Array) -> Array:
        return rows.reshape(-1, len(self.outputs), len(self.shown))

    @cached_property
    def effect(self) -> Array:
        """Σ K*K."""
        return _product(self.rows.conjugate.T, self.rows.array)

    @cached_property
    def _multiple(self) -> Scalar | None:
        """The c with Σ K*K = c·1, if there surely is one. Floats have their tolerance."""
        effect, c = self.effect, scalars.scalar(self.effect[0, 0])
        if effect.dtype != object:
            gaps = abs(effect - c * np.eye(len(effect)))
            return abs(c) if gaps.max() <= self.precision.tolerance * abs(c) else None
        with scalars.only(self.domain):
            entries = np.ndenumerate(effect)
            even = all(surely(scalars.equal, x, c if i == j else 0) for (i, j), x in entries)
        return c if even else None

    @property
    def scales_traces(self) -> bool:
        return self.exact and self._multiple is not None

    def _image(self, A: PositiveOperator) -> tuple[Basis, Sequence[Term]]:
        inside, outside = _split(A, self.shown)
        terms = [(ONE, self._conjugated(inside))] if inside.terms else []
        if outside.terms:
            terms += outside.times(ONE if self._multiple is None else self._multiple).terms
        if self.shown == self.outputs:
            return _widened(A.basis, self.outputs), terms
        inputs = frozenset(self.shown)
        others = [x for x in A.basis if x not in inputs]
        return ordered([*self.outputs, *others]) if others else self.outputs, terms

    def _conjugated(self, A: Combination) -> Part:
        """Σ K A K*."""
        if not (A.symbolic or self.rows.symbolic or (A.exact and self.exact)):
            return self._in_floats(A)
        matrix = A.matrix(self.shown, self.shown)
        left = np.hstack([_product(K, matrix) for K in self._each(self.rows.array)])
        right = np.hstack(list(self._each(self.rows.conjugate))).T
        return ExplicitMatrix(self.outputs, _product(left, right))

    @cached_property
    def _floats(self) -> tuple[Array, float]:
        """The K, and about ‖Σ K*K‖."""
        rows = as_floats(self.rows.array, 1)
        return self._each(rows), float((abs(rows) ** 2).sum(axis=0).max())

    def _in_floats(self, A: Combination) -> Part:
        (K, gain), matrix = self._floats, A.array(self.shown)
        require_in_range(greatest := gain * float(A.trace()))
        image = (K @ matrix @ K.conj().transpose(0, 2, 1)).sum(axis=0)
        if image.trace().real >= CANCELLED * greatest:
            return ExplicitMatrix(self.outputs, real_if_possible((image + image.conj().T) / 2))
        rows, signs = ExplicitMatrix(self.shown, matrix).factor(1)  # squares stay positive
        vectors = rows[signs > 0] @ K.transpose(0, 2, 1)
        return Vectors(self.outputs, vectors.reshape(-1, len(self.outputs)))

    def __str__(self) -> str:
        count = len(self.rows.array) // len(self.outputs)
        return f"{count} Kraus operator{'s' * (count > 1)} on {_listed(self.shown)}"


def _product(left: Array, right: Array) -> Array:
    """The product of two matrices. Exact entries are multiplied out, and zeros cost little."""
    if left.dtype != object and right.dtype != object:
        return np.asarray(left @ right)
    rows = [(row[used], used) for row in left for used in [np.flatnonzero(row != 0)]]
    cells = (inner(row, column[used]) for row, used in rows for column in right.T)
    return as_array(cells).reshape(len(left), right.shape[1])


@frozen(slots=False, cache_hash=True)
class Relabelling(Map):
    """The Kraus operators |f(y)⟩⟨y| for y in `inputs`, or for every y."""

    names: Mapping[Label, Label] = field(hash=False)
    inputs: Basis | None

    @property
    def shown(self) -> Basis:
        some = islice(self.names.items(), 3)
        return self.inputs or ordered(x for pair in some for x in pair) or ("x", "y", "z")

    def _image(self, A: PositiveOperator) -> tuple[Basis, Sequence[Term]]:
        inside, outside = (
            (A._sum, Combination([])) if self.inputs is None else _split(A, self.inputs)
        )
        basis, place = _renamed(self, A.basis)
        terms = [(c, _diagonal(part, basis, place)) for c, part in inside.terms]
        return basis, [*(term for term in terms if term[1].labels), *outside.terms]

    def __str__(self) -> str:
        if self.names:
            return f"relabelling {reprlib.repr(self.names)}"
        return "dephasing" + (f" {_listed(self.inputs)}" if self.inputs else "")


@lru_cache(maxsize=8, typed=True)  # the operators of a corpus share one long basis
def _renamed(f: Relabelling, basis: Basis) -> tuple[Basis, dict[Label, int]]:
    """The new basis, and the place in it of each old label's image."""
    images = tuple(f.names.get(x, x) for x in basis)
    new = basis if set(images) == set(basis) else ordered(images)
    if isinstance(basis, Unlabelled) and new == tuple(range(len(new))):
        new = Unlabelled(new)
    place = {x: i for i, x in enumerate(new)}
    return new, {x: place[y] for x, y in zip(basis, images, strict=True)}


def _diagonal(part: Part, basis: Basis, place: Mapping[Label, int]) -> Part:
    """The diagonal of a part, with each weight moved to its label's new place."""
    sums: dict[int, Scalar] = {}
    for x, weight in part.diagonal().items():
        if not isinstance(weight, float) or weight > 0:  # rounding may leave one below 0
            sums[place[x]] = sums.get(place[x], 0) + weight
    columns = sorted(sums)
    weights = [sums[j] for j in columns]
    if part.symbolic and not part.has_positive_diagonal:  # rows must have positive weights
        matrix = np.full((len(columns),) * 2, scalars.scalar(0))
        np.fill_diagonal(matrix, as_array(map(scalars.tidy, weights)))
        return ExplicitMatrix(tuple(basis[j] for j in columns), matrix)
    return diagonal_rows(basis, columns, weights)


@frozen(slots=False)
class Depolarizing(Map):
    """(1 − p)·A + p·tr A·1/n, on the block of n inputs."""

    inputs: Basis
    p: Scalar

    @property
    def shown(self) -> Basis:
        return self.inputs

    @cached_property
    def _identity(self) -> Part:
        return diagonal_rows(self.inputs, range(len(self.inputs)), [1] * len(self.inputs))

    def _image(self, A: PositiveOperator) -> tuple[Basis, Sequence[Term]]:
        inside, outside = _split(A, self.inputs)
        share = scalars.divide(self.p * inside.trace(), len(self.inputs))
        noise = [] if isinstance(share, float) and share < 0 else [(share, self._identity)]
        terms = [*inside.times(1 - self.p).terms, *noise, *outside.terms]
        return _widened(A.basis, self.inputs), Combination.net(terms).terms

    def __str__(self) -> str:
        return f"depolarizing {_listed(self.inputs)} by {self.p}"


@frozen(slots=False)
class Succession(Map):
    """One map, and then another."""

    first: Map
    second: Map

    @staticmethod
    def of(f: Map, g: Map) -> "Succession":
        exact, precision = f.exact and g.exact, coarsest([f.precision, g.precision])
        return Succession(f, g, domain=f.domain & g.domain, exact=exact, precision=precision)

    @property
    def scales_traces(self) -> bool:
        return self.first.scales_traces and self.second.scales_traces

    @property
    def shown(self) -> Basis:
        """Those of the first, unless it only dephases, and so has no labels of its own."""
        return (self.second if self.first == Relabelling({}, None) else self.first).shown

    def _image(self, A: PositiveOperator) -> tuple[Basis, Sequence[Term]]:
        image = self.second(self.first(A))
        return image.basis, image._sum.terms

    def __str__(self) -> str:
        return f"{self.first}, then {self.second}"


def _listed(labels: Basis) -> str:
    return reprlib.repr(list(labels))


def _square(basis: Basis, vector: dict[int, Scalar]) -> PositiveOperator:
    """v v*, for v as {place: number}."""
    row = as_array(scalars.scalar(vector.get(i, 0)) for i in range(len(basis)))
    return from_part(Vectors(basis, row[None]), ONE, scalars.ambient())


def falling(basis: Basis, random: Random, length: int) -> tuple[PositiveOperator, ...]:
    """Random exact operators on a few of the labels, each above the next."""
    places = random.sample(range(len(basis)), min(WIDTH, len(basis)))
    vectors = ({i: random.choice([-2, -1, 1, 2, 3]) for i in places} for _ in range(length))
    squares = [_square(basis, vector) for vector in vectors]
    return tuple(PositiveOperator.sum(squares[i:]) for i in range(length))


def uneven(linear: Map) -> Iterator[tuple[PositiveOperator, PositiveOperator]]:
    """Pairs uu* + vv* ≥ uu*, for u and v of one length at which Σ K*K takes different values.

    The hom in 𝓓 is ½, and that of the images is less if u has the smaller value.
    """
    if not isinstance(linear, Kraus):
        return
    effect = linear.effect
    for i, j in islice(_telling(effect), TRIED):
        pairs: list[tuple[dict[int, Scalar], dict[int, Scalar]]] = [({i: 1}, {j: 1})]
        turns = [1] if scalars.is_real(effect[i, j]) else [1, scalars.sqrt(-1)]
        pairs += [({i: 1, j: turn}, {i: 1, j: -turn}) for turn in turns]
        for pair in pairs:
            u, v = (_square(linear.shown, vector) for vector in pair)
            yield from ((u + v, u), (u + v, v))


def _telling(effect: Array) -> Iterator[tuple[int, int]]:
    """Pairs of places on which a Hermitian matrix may not be a multiple of the identity."""
    if effect.dtype != object:
        gaps = abs(effect)
        np.fill_diagonal(gaps, 0)
        yield int(effect.diagonal().real.argmin()), int(effect.diagonal().real.argmax())
        yield divmod(int(gaps.argmax()), len(gaps))
        return
    for i, j in combinations(range(len(effect)), 2):
        sides = (effect[i, i], effect[j, j]), (effect[i, j], 0)
        if not all(surely(scalars.equal, *pair) for pair in sides):
            yield i, j
