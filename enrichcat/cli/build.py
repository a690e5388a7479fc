"""``enrichcat build``: read once, and save the corpus for the other commands."""

from os.path import getsize
from typing import Annotated

from typer import Option

from ..errors import InvalidInput
from .cluster import Cluster, build_on, is_running_text
from .output import Answer, counted
from .similar import account_of_vectors
from .sources import Reading, Sources, account, spare


def build(
    sources: Sources,
    output: Annotated[
        str, Option("--output", "-o", metavar="PATH", help="Where to save the corpus.")
    ],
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
    from ..text.storage.container import destination

    if output == "-":
        raise InvalidInput("a corpus cannot be saved to standard output: name a file with -o")
    spare(sources, output)
    destination(output)  # refuses now what it would refuse after the work
    if not cluster.is_wanted():
        corpus = reading.corpus(sources)
    elif is_running_text(sources, reading):
        with cluster.connect() as client:
            corpus = build_on(client, sources, reading, output)
    else:
        raise InvalidInput(
            "a cluster builds from running text, not from sequences or saved corpora"
        )
    how, sentence = account(corpus)
    vectors, lines = None, [sentence]
    if embed:
        (state := corpus.embed()).save(output)
        vectors, sentence = account_of_vectors(state)
        lines.append(sentence)
    elif not cluster.is_wanted():  # a cluster has saved it
        corpus.save(output)
    size = getsize(output)
    data = {"output": output, "bytes": size, "reading": how, "vectors": vectors}
    return Answer(data, [*lines, f"Saved {counted(size, 'byte')} in {output}."])
