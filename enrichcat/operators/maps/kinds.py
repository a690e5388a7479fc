"""The linear maps behind channels. Each has a form of its own, so that sparse stays sparse."""

import reprlib
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import islice

import numpy as np
from attrs import field, frozen

from ... import scalars
from ...scalars import EVERYWHERE, Domain, Scalar
from ...scalars.arrays import Array
from ..inputs import Basis, Unlabelled, ordered, require_comparable, union
from ..positive import PositiveOperator
from ..terms.amplitudes import diagonal_rows
from ..terms.combination import Combination, Term
from ..terms.parts import ExplicitMatrix, Label, Part, as_array


class Map(ABC):
    """A ↦ Σ K A K*."""

    domain: Domain = EVERYWHERE
    exact = True
    scales_traces = True  # whether Σ K*K is exactly a multiple of the identity

    @property
    @abstractmethod
    def shown(self) -> Basis:
        """Labels on which it shows what it does."""

    @property
    def effect(self) -> Array | None:
        """Σ K*K on those labels, where it is written out."""
        return None

    @abstractmethod
    def _image(self, A: PositiveOperator) -> tuple[Basis, Sequence[Term]]: ...

    def __call__(self, A: PositiveOperator) -> PositiveOperator:
        if not (A.domain or self.domain or scalars.ambient()):  # a scope costs as much as the rest
            return PositiveOperator._of(*self._image(A), EVERYWHERE)
        domain = A.domain & self.domain
        with scalars.only(domain):
            return PositiveOperator._of(*self._image(A), domain)


def split(A: PositiveOperator, labels: Basis) -> tuple[Combination, Combination]:
    """The block of A on these labels, and its block on all the others."""
    require_comparable(A.basis, labels)
    if A.basis == labels or (chosen := frozenset(labels)).issuperset(A._sum.labels):
        return A._sum, Combination([])
    return A._sum.block(chosen.__contains__), A._sum.block(lambda x: x not in chosen)


def widened(basis: Basis, labels: Basis) -> Basis:
    """The basis, in its own order if it has all these labels."""
    return basis if basis == labels or set(labels).issubset(basis) else union([basis, labels])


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
            (A._sum, Combination([])) if self.inputs is None else split(A, self.inputs)
        )
        basis, place = _renamed(self, A.basis)
        terms = [(c, _diagonal(part, basis, place)) for c, part in inside.terms]
        return basis, [*(term for term in terms if term[1].labels), *outside.terms]

    def __str__(self) -> str:
        if self.names:
            return f"relabelling {reprlib.repr(self.names)}"
        return "dephasing" + (f" {listed(self.inputs)}" if self.inputs else "")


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
    domain: Domain

    @property
    def exact(self) -> bool:  # type: ignore[override]
        return scalars.is_exact(self.p)

    @property
    def shown(self) -> Basis:
        return self.inputs

    @cached_property
    def _identity(self) -> Part:
        return diagonal_rows(self.inputs, range(len(self.inputs)), [1] * len(self.inputs))

    def _image(self, A: PositiveOperator) -> tuple[Basis, Sequence[Term]]:
        inside, outside = split(A, self.inputs)
        share = scalars.divide(self.p * inside.trace(), len(self.inputs))
        noise = [] if isinstance(share, float) and share < 0 else [(share, self._identity)]
        terms = [*inside.times(1 - self.p).terms, *noise, *outside.terms]
        return widened(A.basis, self.inputs), Combination.net(terms).terms

    def __str__(self) -> str:
        return f"depolarizing {listed(self.inputs)} by {self.p}"


@frozen(slots=False)
class Succession(Map):
    """One map, and then another."""

    first: Map
    second: Map

    @cached_property
    def domain(self) -> Domain:  # type: ignore[override]
        return self.first.domain & self.second.domain

    @property
    def exact(self) -> bool:  # type: ignore[override]
        return self.first.exact and self.second.exact

    @property
    def scales_traces(self) -> bool:  # type: ignore[override]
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


def listed(labels: Basis) -> str:
    return reprlib.repr(list(labels))
