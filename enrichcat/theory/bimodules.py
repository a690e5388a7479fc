"""As much of a profunctor as its collage and its nucleus need."""

from typing import Protocol

from ..scalars import Domain
from .accelerators.coded import Matrix
from .bases import Quantale
from .categories import EnrichedCategory
from .copresheaves import Copresheaf
from .structures.variables import A, B, V


class Bimodule(Protocol[A, B, V]):
    source: EnrichedCategory[A, V]
    target: EnrichedCategory[B, V]
    base: Quantale[V]
    domain: Domain

    def __call__(self, a: A, b: B) -> V: ...

    def row(self, a: A) -> Copresheaf[B, V]: ...

    def op(self) -> "Bimodule[B, A, V]": ...

    def _matrix(self) -> Matrix: ...
