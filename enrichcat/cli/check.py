"""``enrichcat check``: Theorem 5.1, or the whole paper, on a text."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from ..errors import InvalidInput
from .cluster import Cluster, build_on, is_running_text
from .output import EXIT_CODES, Answer, counted, table
from .sources import Containment, Reading, Sources, account

if TYPE_CHECKING:
    from ..text import TextCategory
    from ..theory import Report


def check(
    sources: Sources,
    reading: Reading,
    cluster: Cluster,
    every: Annotated[bool, Option("--all", help="Check every statement of the paper.")] = False,
    containment: Containment = "suffix",
) -> Answer:
    """Prove Theorem 5.1 on a text, exactly.

    The theorem says that taking a phrase to its reduced density is an enriched functor.
    Exits with 0 if it is proved or tested, 1 if refuted, and 3 if undecided.

    Example: enrichcat check book.txt --length 4
    """
    from .. import theory
    from ..text import DensityFunctor, check_paper

    if cluster.is_wanted():
        if every or containment != "suffix":
            raise InvalidInput("a cluster checks only Theorem 5.1, and only under suffix")
        return _on_cluster(sources, reading, cluster)
    text = reading.text(sources, containment)
    answer = verdicts(check_paper(text)) if every else _verdict(theory.check(DensityFunctor(text)))
    return _introduced(text, answer)


def _on_cluster(sources: Sequence[str], reading: Reading, cluster: Cluster) -> Answer:
    from tempfile import TemporaryDirectory

    from ..drafts import unwinding
    from ..text import TextCategory
    from ..text.cluster import check

    with (
        unwinding(),
        TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        cluster.connect() as client,
    ):
        if is_running_text(sources, reading):
            corpus = build_on(client, sources, reading, f"{folder}/corpus")
        else:
            corpus = reading.corpus(sources)
        return _introduced(TextCategory(corpus), _verdict(check(client, corpus)))


def _introduced(text: "TextCategory", answer: Answer) -> Answer:
    how, sentence = account(text.state, str(text.containment))
    phrases = len(text.listed_objects())
    return Answer(
        {**answer.data, "phrases": phrases, "reading": how},
        [sentence, f"It has {counted(phrases, 'phrase')}.", *answer.lines],
        answer.code,
    )


def _verdict(report: "Report") -> Answer:
    return Answer(report.to_dict(), repr(report).splitlines(), EXIT_CODES[report.verdict])


def verdicts(reports: Mapping[str, "Report"]) -> Answer:
    """Several statements, one a line. Together they have the weakest verdict."""
    from ..theory import Report

    whole = Report.merge(reports.values())
    data: dict[str, Any] = {name: report.to_dict() for name, report in reports.items()}
    rows = [(name, r.verdict, counted(r.cases, "case"), r.reason) for name, r in reports.items()]
    failures = [f"{name}: {each}" for name, r in reports.items() for each in r.counterexamples]
    return Answer(
        {**whole.to_dict(), "statements": data}, table(rows) + failures, EXIT_CODES[whole.verdict]
    )
