"""An answer that varies with the symbols, as one `Piecewise`: each path's, where it is taken."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import sympy

from .. import scalars
from ..errors import EnrichcatError, Undecided
from ..scalars import Scalar
from ..scalars.allowance import SIMPLIFYING, allowing, timed
from ..scalars.exact import terms
from ..scalars.exact.conditions import of_term, simplified
from ..scalars.exact.polynomials import size
from .paths import Outcome, Pole, Stop
from .translator import Translator


def in_pieces(compute: Callable[[], Sequence[Scalar]]) -> list[Scalar]:
    """Some numbers, from code whose comparisons may go either way on the domain.

    >>> from sympy.abc import p
    >>> in_pieces(lambda: [p if scalars.leq(p, 1) else 0])
    [Piecewise((p, p <= 1), (0, True))]
    """
    with scalars.scope() as seen, allowing(1):
        outcomes = Translator(strict=False).run(timed()(compute))
    outcomes = [each for each in outcomes if not isinstance(each.value, Pole)]
    domain, known = seen.footing(), dict[Any, Any]()

    def where(some: Sequence[Outcome]) -> Any:
        if (guard := terms.some(each.guard for each in some)) not in known:
            known[guard] = simplified(of_term(guard), domain.conditions)
        return known[guard]

    def joined(place: int) -> Scalar:
        paths: dict[Scalar, list[Outcome]] = {}
        for each in outcomes:
            paths.setdefault(scalars.to_sympy(each.value[place]), []).append(each)
        general = max(paths, key=size)
        for value in [x for x in paths if x != general]:
            if _agree(general, value, domain, where(paths[value])):
                paths[general] += paths.pop(value)
        pieces = [(value, where(some)) for value, some in paths.items()]
        *first, (last, _) = sorted(pieces, key=lambda x: (x[0] == 0, sympy.count_ops(x[1])))
        return scalars.scalar(terms.piecewise([*first, (last, sympy.true)]))

    with allowing(SIMPLIFYING):
        outcomes = [each for each in outcomes if where([each]) is not sympy.false]
        for error in (each.value for each in outcomes if isinstance(each.value, BaseException)):
            is_doubt = isinstance(error, Stop | ArithmeticError)
            raise Undecided(f"its cases could not be settled: {error}") if is_doubt else error
        return list(map(joined, range(len(outcomes[0].value))))


def _agree(general: Scalar, special: Scalar, domain: scalars.Domain, condition: Any) -> bool:
    """Whether the general formula has a value, and the right one, in a special case too."""
    with suppress(EnrichcatError), scalars.aside(), scalars.only(case := domain & condition):
        return case.without_poles([general]) == case and scalars.equal(general, special)
    return False
