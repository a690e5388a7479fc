"""Changes of base: monotone maps f with 1 ≤ f(1) and f(a) ⊗ f(b) ≤ f(a ⊗ b).

Such a map, applied to every hom, takes V-categories and V-functors to W-ones. It is *strong* if
both inequalities are equalities.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic

from .. import scalars
from ..errors import InvalidInput
from ..prover import symbolic
from ..scalars import Scalar
from ..scalars.compare import is_float
from .backends.protocol import is_lawful, shortcut
from .bases import MonoidalPreorder, Quantale, membership, require_base
from .laws import Law, despite_rounding
from .objects import V, W, listing
from .quantales import COST, GODEL, TRUTH, UNIT_INTERVAL
from .structures import Checkable, title


@symbolic
class BaseChange(Checkable, Generic[V, W]):
    """A lax monoidal monotone map from one base to another.

    Parameters
    ----------
    source, target
        The two bases.
    function
        The map f. It is a change of base if it is monotone, 1 ≤ f(1) and f(a) ⊗ f(b) ≤ f(a ⊗ b).

    >>> from fractions import Fraction
    >>> NEG_LOG(Fraction(2, 3)), NEG_LOG(0)
    (log(3/2), inf)
    """

    _fixed_ = ("source", "target", "_function")

    def __init__(
        self, source: MonoidalPreorder[V], target: MonoidalPreorder[W], function: Callable[[V], W]
    ) -> None:
        require_base(source)
        require_base(target)
        if not callable(function):
            raise InvalidInput(f"a change of base needs a function, not {type(function).__name__}")
        self.source, self.target, self._function = source, target, function

    def __call__(self, value: V) -> W:
        return self.target.canonical(self._function(value))

    def laws(self) -> Sequence[Law]:
        V, W, f = self.source, self.target, self
        return (
            membership("images lie in the target", W, lambda a: (f(V.require(a)), W.unit)),
            Law("monotonicity", lambda a, b: (f(a), f(b)), W.leq, given=V.leq),
            Law("lax unit", lambda: (W.unit, f(V.unit)), W.leq),
            Law("lax tensor", lambda a, b: (W.tensor(f(a), f(b)), f(V.tensor(a, b))), W.leq),
        )

    def _carrier_(self) -> Checkable:
        return self.source

    def _title_(self) -> str:
        return f"{type(self).__name__}({title(self.source)} → {title(self.target)})"

    def _as_call_(self) -> str:
        """How the title of a changed category ends."""
        return f"change_base(to {title(self.target)})"


@symbolic
def _neg_log(p: Scalar) -> Scalar:
    if p == 0:
        return math.inf
    if scalars.is_exact(p) or scalars.is_symbolic(p):
        return scalars.log(scalars.divide(1, p))
    tolerance = scalars.trusted(p).tolerance
    cost = 0.0 if scalars.equal(p, 1) else -scalars.log(p)  # what passes for 1 must cost nothing
    if p != 1 and isinstance(cost, float) and cost < 100 * math.sqrt(tolerance):
        scalars.note(scalars.Slack(tolerance))  # p's relative error is its cost's absolute error
    return cost


class _Isomorphism(BaseChange[Scalar, Scalar]):
    """One of the two between probabilities and costs."""

    def laws(self) -> Sequence[Law]:
        return [despite_rounding(law) for law in super().laws()]

    @shortcut("__call__")
    def is_strong(self) -> bool:
        is_ours = type(self) in (NegLog, NegExp)
        return is_ours and is_lawful(self.source) and is_lawful(self.target)


class NegLog(_Isomorphism):
    """p ↦ −ln p, from probabilities to costs."""

    def __init__(self) -> None:
        super().__init__(UNIT_INTERVAL, COST, _neg_log)

    def _title_(self) -> str:
        return "NEG_LOG"


@symbolic
def _neg_exp(cost: Scalar) -> Scalar:
    p = UNIT_INTERVAL.tensor(scalars.exp(-cost), 1)  # which drops what has begun to underflow
    if is_float(p) and p:
        _require_digits(cost)
    return p


def _require_digits(cost: Scalar) -> None:
    """A cost's absolute error is its probability's relative error."""
    if cost * (precision := scalars.trusted(cost)).epsilon > precision.tolerance:
        raise InvalidInput(
            f"the cost {cost} has too few digits in {precision.dtype} for exp: give it as a double"
        )


class NegExp(_Isomorphism):
    """d ↦ exp(−d), from costs to probabilities."""

    def __init__(self) -> None:
        super().__init__(COST, UNIT_INTERVAL, _neg_exp)

    def _title_(self) -> str:
        return "NEG_EXP"


NEG_LOG: BaseChange[Scalar, Scalar] = NegLog()
NEG_EXP: BaseChange[Scalar, Scalar] = NegExp()


class AtLeastUnit(BaseChange[V, bool]):
    """v ↦ whether 1 ≤ v."""

    def __init__(self, base: MonoidalPreorder[V]) -> None:
        super().__init__(base, TRUTH, partial(_reaches_unit, base))

    @shortcut("__init__", "__call__")
    def is_strong(self) -> bool:
        """Where the unit is the top, a ⊗ b reaches it only if both factors do."""
        V = self.source
        return is_lawful(V) and isinstance(V, Quantale) and V.leq(V.top, V.unit)

    def _as_call_(self) -> str:
        return "underlying()"


@symbolic
def _reaches_unit(base: MonoidalPreorder[V], value: V) -> bool:
    return bool(base.leq(base.unit, value))


class AboveBottom(BaseChange[V, bool]):
    """v ↦ whether v is not bottom. This is a change of base only where ⊗ has no zero divisors."""

    def __init__(self, base: MonoidalPreorder[V]) -> None:
        is_told = isinstance(base, Quantale) or type(base).is_bottom != MonoidalPreorder.is_bottom
        if not is_told and listing(base.values) is None:
            raise InvalidInput(
                f"support() needs the bottom of {title(base)}: define is_bottom, or list its values"
            )
        super().__init__(base, TRUTH, partial(_exceeds_bottom, base))

    @shortcut("__init__", "__call__")
    def is_strong(self) -> bool:
        return is_lawful(self.source) and self.source in (UNIT_INTERVAL, COST, GODEL, TRUTH)

    def _as_call_(self) -> str:
        return "support()"


@symbolic
def _exceeds_bottom(base: MonoidalPreorder[V], value: V) -> bool:
    if isinstance(base, Quantale):
        return not base.leq(value, base.bottom)
    return not base.is_bottom(value)
