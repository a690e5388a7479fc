"""Laws about numbers, which the rounding of floats must not refute."""

import math
from fractions import Fraction

from attrs import asdict, frozen

from ..laws import Law
from .reports import Counterexample


@frozen
class _Forgiving(Law):
    def failure(self, *objects: object) -> Counterexample | None:
        found = super().failure(*objects)
        return found if found and super().failure(*map(_exact, objects)) else None


def _exact(x: object) -> object:
    return Fraction(x) if isinstance(x, float) and math.isfinite(x) else x


def despite_rounding(law: Law) -> Law:
    """The law, where a failure at floats counts only if their exact values fail too."""
    return _Forgiving(**asdict(law, recurse=False))
