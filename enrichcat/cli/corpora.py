"""The commands that take a whole corpus, here or on a cluster: ``check`` and ``build``."""

from collections.abc import Mapping, Sequence
from os.path import getsize
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from ..errors import InvalidInput
from .options import RUNNING, Cluster, Containment, Reading, Sources, spare
from .output import EXIT_CODES, Answer, counted, table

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
    from ..text import DensityFunctor, check_paper
    from ..theory import check

    if not cluster.is_wanted():
        text = reading.text(sources, containment)
        found = verdicts(check_paper(text)) if every else _verdict(check(DensityFunctor(text)))
        return _introduced(text, found)
    if every or containment != "suffix":
        raise InvalidInput("a cluster checks only Theorem 5.1, and only under suffix")
    return _on_cluster(sources, reading, cluster)


def _on_cluster(sources: Sequence[str], reading: Reading, cluster: Cluster) -> Answer:
    from tempfile import TemporaryDirectory

    from ..drafts import unwinding
    from ..text import TextCategory
    from ..text.cluster import build, check

    with (
        unwinding(),
        TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        cluster.connect() as client,
    ):
        if _is_running_text(sources, reading):
            corpus = build(client, *sources, output=f"{folder}/corpus", **reading.given(*RUNNING))
        else:
            corpus = reading.corpus(sources)
        return _introduced(TextCategory(corpus), _verdict(check(client, corpus)))


def _introduced(text: "TextCategory", answer: Answer) -> Answer:
    phrases = len(text.listed_objects())
    data, line = {**answer.data, "phrases": phrases}, f"It has {counted(phrases, 'phrase')}."
    return Answer(data, [line, *answer.lines], answer.code).about(text.state, text.containment)


def _verdict(report: "Report") -> Answer:
    return Answer(report.to_dict(), repr(report).splitlines(), EXIT_CODES[report.verdict])


def verdicts(reports: Mapping[str, "Report"]) -> Answer:
    """Several statements, one a line. Together they have the weakest verdict."""
    from ..theory import Report

    whole = Report.merge(reports.values())
    data: dict[str, Any] = {name: report.to_dict() for name, report in reports.items()}
    rows = [(name, r.verdict, counted(r.cases, "case"), r.reason) for name, r in reports.items()]
    failures = [f"{name}: {each}" for name, r in reports.items() for each in r.counterexamples]
    code = EXIT_CODES[whole.verdict]
    return Answer({**whole.to_dict(), "statements": data}, table(rows) + failures, code)


def build(
    sources: Sources,
    output: Annotated[str, Option("--output", "-o", metavar="PATH", help="Where to save it.")],
    reading: Reading,
    cluster: Cluster,
    embed: Annotated[
        bool, Option("--embed", help="Also learn and save word vectors, for similar and senses.")
    ] = False,
) -> Answer:
    """Save a corpus, which any command takes as its source.

    Saved corpora among the sources are merged. The output may replace an older saved corpus, but
    no other file, and never a source.

    Example: enrichcat build books/ -o books.ec
    """
    from ..text.storage import destination

    if output == "-":
        raise InvalidInput("a corpus cannot be saved to standard output: name a file with -o")
    spare(sources, output)
    destination(output)  # refuses now what it would refuse after the work
    if not cluster.is_wanted():
        corpus = reading.corpus(sources)
    elif _is_running_text(sources, reading):
        from ..text.cluster import build

        with cluster.connect() as client:
            corpus = build(client, *sources, output=output, **reading.given(*RUNNING))
    else:
        raise InvalidInput("a cluster builds from running text, not sequences or saved corpora")
    if embed:
        (state := corpus.embed()).save(output)
    elif not cluster.is_wanted():  # a cluster has saved it
        corpus.save(output)
    data = {"output": output, "bytes": (size := getsize(output)), "vectors": None}
    answer = Answer(data, [f"Saved {counted(size, 'byte')} in {output}."])
    return (answer.with_vectors(state) if embed else answer).about(corpus)


def _is_running_text(sources: Sequence[str], reading: Reading) -> bool:
    """Only that can be read by a cluster."""
    from ..text.reading.sources import is_saved

    return not (reading.sequences or reading.counts or any(map(is_saved, sources)))
