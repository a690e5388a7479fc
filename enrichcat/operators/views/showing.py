"""Operators as text and as LaTeX."""

from collections.abc import Sequence

from ... import escape, scalars
from ...markers import spell
from ...scalars import Scalar
from ..inputs import Basis, Unlabelled
from ..order.decision import Decision
from ..terms.combination import Combination
from ..terms.parts import Label

MAX_SHOWN = 8  # labels of a matrix that is shown
MAX_READ = 1000  # entries that `repr` will look at


def text(operator: Combination, basis: Basis) -> str:
    """The entries on the support if they are few, and otherwise only the size."""
    small = sum(part.size() for _, part in operator.terms[:MAX_READ]) < MAX_READ
    labels = basis if len(basis) <= MAX_SHOWN or not small else operator.labels
    if not small or len(labels) > MAX_SHOWN:
        return f"<PositiveOperator on {len(basis):,} labels>"
    entries = operator.entries(labels, labels)
    rows = ("[" + ", ".join(str(entries.get((x, y), 0)) for y in labels) + "]" for x in labels)
    named = "" if isinstance(labels, Unlabelled) else f", basis={list(labels)!r}"
    return f"PositiveOperator([{', '.join(rows)}]{named})"


def latex(operator: Combination, support: Sequence[Label]) -> str:
    """A labelled array. Of a large support it shows the heaviest labels."""
    if not support:
        return "0"
    labels = list(support)
    if abridged := len(labels) > MAX_SHOWN:
        heaviest = sorted(labels, key=lambda x: 0 if operator.symbolic else -operator.diagonal[x])
        labels = heaviest[:MAX_SHOWN]
    entries = operator.entries(labels, labels)
    names = [escape.latex(spell(x)) for x in labels]
    cells = [[_number(entries.get((x, y), 0)) for y in labels] for x in labels]
    rows = [["{}", *names], *([name, *row] for name, row in zip(names, cells, strict=True))]
    if abridged:
        rows = [[*row, r"\cdots"] for row in rows]
        rows.append(
            [rf"\text{{{len(support) - MAX_SHOWN:,} more}}", *[r"\vdots"] * MAX_SHOWN, r"\ddots"]
        )
    head, *body = map(" & ".join, rows)
    columns, lines = "r|" + "c" * (len(rows[0]) - 1), r" \\ ".join(body)
    return rf"\begin{{array}}{{{columns}}} {head} \\ \hline {lines} \end{{array}}"


def _number(x: Scalar) -> str:
    """Floats, and long sums of roots, to four digits."""
    value = scalars.to_sympy(x)
    long = value.is_Add and len(value.args) > 4
    if scalars.is_symbolic(x) or (scalars.is_exact(x) and not long):
        return escape.formula(value)
    return (r"{\approx}" if scalars.is_exact(x) else "") + escape.formula(value.evalf(4))


def objection(decision: Decision) -> str:
    """Why a matrix is not positive."""
    if decision.holds is None:
        return decision.reason.replace("it holds", "it is positive", 1)
    witness = decision.witness
    if witness is None:
        return "it has a negative eigenvalue for all values of the symbols"
    shown = "{" + ", ".join(f"{x!r}: {value}" for x, value in witness.items()) + "}"
    return f"v*Av < 0 at v = {shown}" if len(shown) < 80 else "it has a negative eigenvalue"
