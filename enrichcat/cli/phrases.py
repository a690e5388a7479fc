"""The commands about phrases: ``show``, ``compare``, ``search``, ``similar`` and ``senses``."""

from heapq import nlargest
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ..errors import InvalidInput
from ..markers import Phrase
from .options import PHRASE_HELP, Containment, Count, Limit, Reading, Sources, Typed, parse, whole
from .output import (
    EXIT_CODES,
    Answer,
    Figures,
    cell,
    combination,
    counted,
    figure,
    number,
    phrase_data,
    quoted,
    table,
    vector_data,
    word_data,
    written,
)

if TYPE_CHECKING:
    from ..operators import Decision
    from ..text import TextCategory

EIGENVECTORS, EXAMPLES = 3, 3  # how many eigenvectors and contexts are shown
VECTOR_TERMS, WITNESS_TERMS = 5, 8  # words that are printed of an eigenvector and of a witness
HOMS = {"text": "text (L)", "operators": "operators (D)", "graded": "graded (G)"}


def show(
    sources: Sources,
    phrase: Typed,
    reading: Reading,
    limit: Limit = 10,
    containment: Containment = "suffix",
) -> Answer:
    """Describe a phrase and its density.

    Prints its count, its likeliest continuations, the longer phrases that it is a mixture of,
    and its density's rank, entropy and leading eigenvectors.

    Example: enrichcat show book.txt "the king"
    """
    from ..text import DensityFunctor

    text = reading.numeric_text(sources, containment)
    rho, s = DensityFunctor(text, normalized=True), parse(text, phrase)
    density, count, probability = rho(s), text.weight(s), text.probability(s)
    born, parts = density.born(), rho.decompose(s)
    likeliest, heaviest = _largest(born, limit), _largest(parts, limit)
    figures = Figures(rank=density.rank, entropy=density.entropy)
    spectrum = density.spectrum(EIGENVECTORS)
    data = {
        **phrase_data(text, s),
        "count": number(count),
        "probability": number(probability),
        "support": len(born),
        "continuations": [{"word": word_data(y), "probability": number(p)} for y, p in likeliest],
        "parts": len(parts),
        "decomposition": [{**phrase_data(text, t), "weight": number(w)} for t, w in heaviest],
        "rank": figures.values.get("rank"),
        "entropy": figures.number("entropy"),
        "eigenvectors": [
            {"eigenvalue": number(x), "vector": vector_data(dict(_largest(v, limit)))}
            for x, v in spectrum
        ],
        "omitted": figures.omitted,
    }
    facts = [
        ("count", figure(count)),
        ("probability", figure(probability)),
        ("rank", figures.figure("rank")),
        ("entropy (nats)", figures.figure("entropy")),
    ]
    lines = [
        f"The phrase {quoted(text, s)}:",
        *table(facts),
        f"Its likeliest continuations ({len(likeliest):,} of {len(born):,}):",
        *table((cell(text, (y,)), figure(p)) for y, p in likeliest),
        f"The phrases that it is a mixture of ({len(heaviest):,} of {len(parts):,}):",
        *table((cell(text, t), figure(w)) for t, w in heaviest),
        "Its largest eigenvalues, with their eigenvectors:",
        *table((figure(x), combination(text, v, VECTOR_TERMS)) for x, v in spectrum),
        *figures.notes(),
    ]
    return Answer(data, lines).about(text.state, containment)


def _largest(values: dict[Any, Any], limit: int) -> list[tuple[Any, Any]]:
    """By size. Ties keep their order."""
    return nlargest(limit, values.items(), key=lambda item: abs(item[1]))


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
    (there, row), (back, back_row) = _direction(text, s, t), _direction(text, t, s)
    data = {
        "a": {**phrase_data(text, s), "count": number(text.weight(s))},
        "b": {**phrase_data(text, t), "count": number(text.weight(t))},
        "a_to_b": there.data,
        "b_to_a": back.data,
        "fidelity": figures.number("fidelity"),
        "shared_contexts": len(shared),
        "shared_examples": [phrase_data(text, c) for c in shared[:EXAMPLES]],
        "omitted": figures.omitted,
    }
    examples = ", ".join(quoted(text, c) for c in shared[:EXAMPLES])
    if shared:
        examples = f", such as {examples}" if len(shared) > EXAMPLES else f": {examples}"
    lines = [
        *table([("from", "to", *HOMS.values()), row, back_row]),
        f"The fidelity of their densities is {figures.figure('fidelity')}.",
        f"They share {counted(len(shared), 'context')}{examples}.",
        *there.lines,
        *back.lines,
        *figures.notes(),
    ]
    return Answer(data, lines, there.code or back.code).about(text.state, containment)


def _direction(text: "TextCategory", s: Phrase, t: Phrase) -> tuple[Answer, list[str]]:
    """The homs from s to t, also as a row. They run against the Loewner order: is ρ̂_t ≤ ρ̂_s?"""
    from ..operators import GradedOperatorCategory, loewner
    from ..scalars import divide
    from ..text.containment import relating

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
    code = EXIT_CODES["undecided"] if decision.holds is None else 0
    return Answer(data, lines, code), [upper, lower, *map(homs.figure, HOMS)]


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
        v = combination(text, {y: x / size for y, x in witness.items()}, WITNESS_TERMS)
        why = f"v'Mv is larger for its operator M, at the witness v = {v}"
    return f"{lower} is not below {upper}: {why}."


def search(
    sources: Sources,
    phrase: Typed,
    reading: Reading,
    below: Annotated[bool, Option("--below", help="Find operators below the phrase's.")] = False,
    above: Annotated[bool, Option("--above", help="Find operators above the phrase's.")] = False,
    limit: Limit = 20,
    min_words: Annotated[int, whole("Only phrases of at least N words.")] = 1,
    max_words: Annotated[int | None, whole("Only phrases of at most N words.")] = None,
    min_count: Annotated[int | None, whole("Only phrases seen at least N times.")] = None,
    markers: Annotated[bool, Option("--markers", help="Include <START> and <END>.")] = False,
    containment: Containment = "suffix",
) -> Answer:
    """Find phrases below or above one, in the Loewner order.

    Phrases that containment already relates to it are left out, and the largest hom comes first.
    If t is below s, whatever follows t follows s at least as often. That compares continuations,
    not meanings. Exits with 3 if a candidate is undecided.

    Example: enrichcat search book.txt king --below --max-words 1
    """
    from ..text import DensityFunctor

    if below == above:
        raise InvalidInput("search needs one of --below and --above")
    if max_words and max_words < min_words:
        raise InvalidInput(f"--max-words {max_words} is less than --min-words {min_words}")
    text = reading.numeric_text(sources, containment)
    rho, s = DensityFunctor(text), parse(text, phrase)
    direction, find = ("below", rho.below) if below else ("above", rho.above)
    length = (min_words, max_words or max(min_words, text.depth))
    found = find(s, limit, length=length, min_count=min_count, markers=markers)
    rows = [(t, hom, text.weight(t)) for t, hom in found.items()]
    results = [{**phrase_data(text, t), "hom": number(x), "count": number(n)} for t, x, n in rows]
    doubts = [{**phrase_data(text, t), "reason": why} for t, why in found.undecided.items()]
    data = {**phrase_data(text, s), "direction": direction, "results": results, "undecided": doubts}
    cells = [(cell(text, t), figure(hom), n) for t, hom, n in rows]
    lines = [
        f"Phrases {direction} {quoted(text, s)} in the Loewner order, and not by containment:",
        *table([("phrase", "hom", "count"), *cells] if cells else [("none",)]),
        *(f"Undecided for {quoted(text, t)}: {why}" for t, why in found.undecided.items()),
    ]
    return Answer(data, lines, EXIT_CODES["undecided"] if doubts else 0).about(
        text.state, containment
    )


def similar(
    sources: Sources,
    phrase: Typed,
    reading: Reading,
    limit: Limit = 10,
    containment: Containment = "anywhere",
) -> Answer:
    """Find the words that are used most like a phrase.

    Word vectors are learnt from the text, unless `enrichcat build --embed` saved them with it.
    Similarity is symmetric, and opposites often score high: it is not entailment.

    Example: enrichcat similar book.txt king
    """
    from ..text import DensityFunctor, TextCategory

    corpus = reading.corpus(sources)
    text = TextCategory(state := corpus.embed(), containment)
    found = DensityFunctor(text).similar(s := parse(text, phrase), limit)
    results = [{**phrase_data(text, t), "similarity": number(x)} for t, x in found.items()]
    cells = [(cell(text, t), f"{x:.3f}") for t, x in found.items()]
    lines = [
        f"Words like {quoted(text, s)}:",
        *table([("word", "similarity"), *cells] if cells else [("none",)]),
    ]
    data = {**phrase_data(text, s), "results": results}
    return Answer(data, lines).with_vectors(state).about(corpus, containment)


def senses(
    sources: Sources,
    phrase: Typed,
    reading: Reading,
    count: Count = None,
    containment: Containment = "anywhere",
) -> Answer:
    """Split the uses of a phrase into senses.

    Each has its share of the phrase's probability, its typical words, and passages to read. Word
    vectors are learnt from the text, unless `enrichcat build --embed` saved them with it.

    Example: enrichcat senses book.txt bank
    """
    from ..text import DensityFunctor, TextCategory

    corpus = reading.corpus(sources)
    text = TextCategory(state := corpus.embed(), containment)
    found = DensityFunctor(text).senses(s := parse(text, phrase), count)
    lines = [f"{quoted(text, s)} has {counted(len(found), 'sense')}:"]
    for place, sense in enumerate(found, start=1):
        words = ", ".join(written(text, (word,)) for word in sense.words) or "no typical word"
        lines.append(f"  {place}. {float(sense.share):.0%}  {words}")
        lines += [f"       {quoted(text, context)}" for context in sense.contexts[:EXAMPLES]]
    results = [
        {
            "share": number(sense.share),
            "words": list(map(word_data, sense.words)),
            "contexts": [phrase_data(text, context) for context in sense.contexts],
        }
        for sense in found
    ]
    data = {**phrase_data(text, s), "senses": results}
    return Answer(data, lines).with_vectors(state).about(corpus, containment)
