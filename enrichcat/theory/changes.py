"""Changes of base: monotone maps f with 1 ≤ f(1) and f(a) ⊗ f(b) ≤ f(a ⊗ b).

Such a map, applied to every hom, takes V-categories and V-functors to W-ones.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from .. import scalars
from ..errors import InvalidInput
from .bases import MonoidalPreorder, Quantale, membership, require_base
from .laws import Checkable, Law, Structure, despite_rounding, title
from .quantales import COST, TRUTH, UNIT_INTERVAL


class BaseChange(Structure):
    """A lax monoidal monotone map from one base to another.

    >>> from fractions import Fraction
    >>> NEG_LOG(Fraction(2, 3)), NEG_LOG(0)
    (log(3/2), inf)
    """

    def __init__(
        self, source: MonoidalPreorder, target: MonoidalPreorder, function: Callable[[Any], Any]
    ) -> None:
        require_base(source)
        require_base(target)
        if not callable(function):
            raise InvalidInput(f"a change of base needs a function, not {type(function).__name__}")
        self.source, self.target, self._function = source, target, function

    def __call__(self, value: Any) -> Any:
        scalars.note(value)
        return self.target.canonical(self._function(value))

    def carrier(self) -> Checkable:
        return self.source

    def _title_(self) -> str:
        return f"{type(self).__name__}({title(self.source)} → {title(self.target)})"

    def as_call(self) -> str:
        """How the title of a changed category ends."""
        return f"change_base(to {title(self.target)})"

    def laws(self) -> Sequence[Law]:
        V, W, f = self.source, self.target, self
        return (
            membership("images lie in the target", W, lambda a: (f(V.require(a)), W.unit)),
            Law("monotonicity", lambda a, b: (f(a), f(b)), W.leq, given=V.leq),
            Law("lax unit", lambda: (W.unit, f(V.unit)), W.leq),
            Law("lax tensor", lambda a, b: (W.tensor(f(a), f(b)), f(V.tensor(a, b))), W.leq),
        )


def _neg_log(p: Any) -> Any:
    if p == 0:
        return math.inf
    if scalars.is_exact(p) or scalars.is_symbolic(p):
        return scalars.log(scalars.divide(1, p))
    return 0.0 if scalars.equal(p, 1) else -scalars.log(p)  # what passes for 1 must cost nothing


class _NegLog(BaseChange):
    def laws(self) -> Sequence[Law]:
        return [despite_rounding(law) for law in super().laws()]

    def _title_(self) -> str:
        return "NEG_LOG"


NEG_LOG: BaseChange = _NegLog(UNIT_INTERVAL, COST, _neg_log)


class _Test(BaseChange):
    """A question about the values of a base, as a change to the truth values."""

    def __init__(self, base: MonoidalPreorder, test: Callable[[Any, Any], bool]) -> None:
        super().__init__(base, TRUTH, partial(test, base))
        self._test = test

    def _parts(self) -> Any:
        return self.source, self._test

    def as_call(self) -> str:
        return "underlying()" if self._test is _reaches_unit else "support()"


def _reaches_unit(base: MonoidalPreorder, value: Any) -> bool:
    return bool(base.leq(base.unit, value))


def _exceeds_bottom(base: MonoidalPreorder, value: Any) -> bool:
    if isinstance(base, Quantale):
        return not base.leq(value, base.bottom)
    return not base.is_bottom(value)


def at_least_unit(base: MonoidalPreorder) -> BaseChange:
    return _Test(base, _reaches_unit)


def not_bottom(base: MonoidalPreorder) -> BaseChange:
    """This is a change of base only where ⊗ has no zero divisors."""
    return _Test(base, _exceeds_bottom)
