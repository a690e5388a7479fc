"""``enrichcat compare``: the homs between two phrases, and why they are what they are."""

from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Argument

from ..markers import Phrase
from .output import EXIT_CODES, Answer, Figures, counted, figure, number, table
from .phrases import PHRASE_HELP, combination, parse, phrase_data, quoted, vector_data
from .sources import Containment, Reading, Sources, account

if TYPE_CHECKING:
    from ..operators import Decision
    from ..text import TextCategory

EXAMPLES, TERMS = 3, 8  # shared contexts that are named; words of a witness that are printed
HOMS = {"text": "text (L)", "operators": "operators (D)", "graded": "graded (G)"}


def compare(
    sources: Sources,
    a: Annotated[str, Argument(metavar="A", help=PHRASE_HELP)],
    b: Annotated[str, Argument(metavar="B", help="Another phrase.")],
    reading: Reading,
    containment: Containment = "suffix",
) -> Answer:
    """Relate two phrases, both ways, and say why.

    Prints the homs between the phrases (L), between their operators (D), and between their
    densities, graded (G), and the densities' fidelity. Exits with 3 if the order is undecided.

    Example: enrichcat compare book.txt dog "black cat"
    """
    from ..operators import fidelity

    text = reading.numeric_text(sources, containment)
    s, t = parse(text, a), parse(text, b)
    figures = Figures(fidelity=lambda: fidelity(text.operator(s), text.operator(t)))
    shared = sorted(set(text.contexts(s)).intersection(text.contexts(t)))
    there, back = _direction(text, s, t), _direction(text, t, s)
    how, sentence = account(text.state, containment)
    data = {
        "a": {**phrase_data(text, s), "count": number(text.weight(s))},
        "b": {**phrase_data(text, t), "count": number(text.weight(t))},
        "a_to_b": there.data,
        "b_to_a": back.data,
        "fidelity": figures.number("fidelity"),
        "shared_contexts": len(shared),
        "shared_examples": [phrase_data(text, c) for c in shared[:EXAMPLES]],
        "omitted": figures.omitted,
        "reading": how,
    }
    examples = ", ".join(quoted(text, c) for c in shared[:EXAMPLES])
    if shared:
        examples = f", such as {examples}" if len(shared) > EXAMPLES else f": {examples}"
    lines = [
        sentence,
        *table([("from", "to", *HOMS.values()), there.row, back.row]),
        f"The fidelity of their densities is {figures.figure('fidelity')}.",
        f"They share {counted(len(shared), 'context')}{examples}.",
        *there.lines,
        *back.lines,
        *figures.notes(),
    ]
    undecided = None in (there.data["below"], back.data["below"])
    return Answer(data, lines, EXIT_CODES["undecided"] if undecided else 0)


class _Direction(NamedTuple):
    data: dict[str, Any]
    row: tuple[str, ...]
    lines: list[str]


def _direction(text: "TextCategory", s: Phrase, t: Phrase) -> _Direction:
    """The homs from s to t. They run against the Loewner order: is ρ̂_t ≤ ρ̂_s?"""
    from ..operators import GradedOperatorCategory, loewner
    from ..scalars import divide
    from ..text.hints import relating

    A, B = text.operator(s), text.operator(t)
    decision = loewner(B, A)
    homs = Figures(
        text=lambda: text.hom(s, t),
        operators=lambda: divide(B.trace(), A.trace()) if decision else 0,
        graded=lambda: GradedOperatorCategory().hom(A.normalized(), B.normalized()),
    )
    others = [] if text.order.leq(s, t) else relating(s, t)
    reason = _reason(text, s, t, decision)
    data = {
        **{name: homs.number(name) for name in HOMS},
        "below": decision.holds,
        "reason": reason,
        "witness": decision.witness and vector_data(decision.witness),
        "other_containments": others,
        "omitted": homs.omitted,
    }
    upper, lower = quoted(text, s), quoted(text, t)
    lines = [reason, *homs.notes()]
    if others:
        lines.append(
            f"{upper} is inside {lower}, but not under {text.containment}: "
            f"--containment {' or '.join(others)} would relate them."
        )
    return _Direction(data, (upper, lower, *map(homs.figure, HOMS)), lines)


def _reason(text: "TextCategory", s: Phrase, t: Phrase, decision: "Decision") -> str:
    upper, lower = quoted(text, s), quoted(text, t)
    if decision.holds is None:
        return f"Whether {lower} is below {upper} is undecided: {decision.reason}."
    if decision.holds and text.order.leq(s, t):
        return f"{lower} is below {upper}: each of its contexts is also a context of {upper}."
    if decision.holds:
        return (
            f"{lower} is below {upper} without extending it: whatever follows it follows {upper} "
            "at least as often, and the difference of their operators is positive."
        )
    witness = decision.witness or {}
    if len(witness) == 1:
        [y] = witness
        ours, theirs = (figure(text.operator(x)[y, y] * text.index.total) for x in (t, s))
        why = f"{quoted(text, (y,))} follows it more often ({ours} against {theirs})"
    else:
        size = max(map(abs, witness.values()), default=1)
        v = combination(text, {y: x / size for y, x in witness.items()}, TERMS)
        why = f"v'Mv is larger for its operator M, at the witness v = {v}"
    return f"{lower} is not below {upper}: {why}."
