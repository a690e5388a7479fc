"""Numbers: fractions, exact real and complex constants, expressions in symbols, and floats.

Exact input is compared exactly; floats get a relative tolerance; symbols stand for real numbers
and range over the ambient `Domain`. Work on fractions and floats never imports sympy.

| file | job |
|---|---|
| `precision`, `differences` | the formats of floats, and their tolerances |
| `kinds` | what kind of number a value is, and its canonical form |
| `domain`, `scope` | where symbols range, and the record of what an answer rests on |
| `arithmetic`, `compare`, `arrays` | operations on numbers, their order, and arrays of them |
| `allowance` | the limit on the solver's work |
| `exact` | all that needs sympy, flint or z3 |
"""

from .arithmetic import (
    conjugate,
    divide,
    exp,
    fingerprint,
    levelled,
    log,
    power,
    rounded,
    sqrt,
    substitute,
    tidy,
    times,
    total,
)
from .compare import TOLERANCE, equal, identical, is_real, is_zero, leq, sign, truth
from .domain import EVERYWHERE, Domain, DomainLike, is_condition
from .kinds import Holder, Scalar, fits_float, is_exact, is_number, is_symbolic, scalar, to_sympy
from .precision import DOUBLE, Precision, coarsest, precision_of
from .scope import (
    Assumed,
    Memo,
    Origin,
    Scope,
    Slack,
    along,
    ambient,
    aside,
    current_path,
    note,
    noting,
    only,
    scope,
    slack,
    trusted,
)

__all__ = [
    "DOUBLE",
    "EVERYWHERE",
    "TOLERANCE",
    "Assumed",
    "Domain",
    "DomainLike",
    "Holder",
    "Memo",
    "Origin",
    "Precision",
    "Scalar",
    "Scope",
    "Slack",
    "along",
    "ambient",
    "aside",
    "coarsest",
    "conjugate",
    "current_path",
    "divide",
    "equal",
    "exp",
    "fingerprint",
    "fits_float",
    "identical",
    "is_condition",
    "is_exact",
    "is_number",
    "is_real",
    "is_symbolic",
    "is_zero",
    "leq",
    "levelled",
    "log",
    "note",
    "noting",
    "only",
    "power",
    "precision_of",
    "rounded",
    "scalar",
    "scope",
    "sign",
    "slack",
    "sqrt",
    "substitute",
    "tidy",
    "times",
    "to_sympy",
    "total",
    "trusted",
    "truth",
]
