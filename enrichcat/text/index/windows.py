"""Running text that is not yet sorted, since the order depends on the containment asked for."""

from functools import cached_property

import numpy as np
from attrs import frozen

from ...numerics import memory
from ...scalars.arrays import Array
from .forest import Forest


@frozen(eq=False, slots=False)
class Windows:
    tokens: Array  # padded lines, end to end
    length: int
    need: int  # bytes, to grow a forest

    @cached_property
    def total(self) -> int:
        return int(np.count_nonzero(self.tokens[self.length - 1 :]))

    @cached_property
    def forest(self) -> Forest:
        """The corpus's own forest, which reads contexts backwards."""
        return self.passing_forest(forwards=False)

    def passing_forest(self, *, forwards: bool) -> Forest:
        """A forest with the last site open. A new one is not kept here."""
        if not forwards and "forest" in vars(self):
            return self.forest
        memory.require(self.need, "indexing this text", "lower the length")
        return Forest.from_padded(self.tokens, self.length, forwards=forwards)


def forest_of(source: Forest | Windows) -> Forest:
    return source.forest if isinstance(source, Windows) else source
