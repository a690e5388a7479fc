"""Equality by value, for things that are made of arrays."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from ...scalars.arrays import Array
from ...scalars.precision import precision_of

SAMPLED = 256  # entries of a long array that its hash looks at


class ByValue(ABC):
    """Equal to any other of its class with equal labels, exactness, precision and arrays."""

    basis: tuple[object, ...]

    @property
    @abstractmethod
    def exact(self) -> bool: ...

    @abstractmethod
    def _arrays(self) -> tuple[Array, ...]: ...

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        if type(other) is not type(self) or self._hash != other._hash:
            return False
        alike = self.exact == other.exact and self.basis == other.basis
        alike = alike and precision_of(*self._arrays()) is precision_of(*other._arrays())
        return alike and all(map(np.array_equal, self._arrays(), other._arrays()))

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        samples = (x.flat[:: 1 + x.size // SAMPLED].tolist() for x in self._arrays())
        return hash((self.basis[:: 1 + len(self.basis) // SAMPLED], *map(tuple, samples)))

    def __getstate__(self) -> dict[str, object]:
        """Without the hash, which differs from one process to the next."""
        return {name: value for name, value in vars(self).items() if name != "_hash"}
