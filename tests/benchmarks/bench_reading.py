"""Wrapped books, records and compressed files, beside the same text in plain lines."""

import csv
import json
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import fill

from .harness import Case
from .texts import real


def _write(source, path, width):
    from xopen import xopen

    lines = source.read_text(encoding="utf-8").splitlines()
    with xopen(path, "wt") as stream:
        if path.suffix == ".csv":
            csv.writer(stream).writerows([("id", "text"), *enumerate(lines)])
        elif path.suffix == ".jsonl":
            stream.writelines(json.dumps({"text": line}) + "\n" for line in lines)
        else:
            stream.writelines(f"{fill(x, width, break_on_hyphens=False)}\n\n" for x in lines)


def read(source, boundary=None):
    from enrichcat import Corpus

    def work():
        corpus = Corpus.read(source, boundary=boundary)
        assert corpus.forest.total and corpus.boundary == (boundary or "line")

    return work


def rewritten(source, name, width=10**6, workers=0):
    """The text in another form, which must give the same corpus."""
    from enrichcat import Corpus
    from enrichcat.text import cluster

    folder = TemporaryDirectory()
    _write(source, path := Path(folder.name, name), width)

    def build():
        if not workers:
            return Corpus.read(path)
        with cluster.connect(workers=workers) as client:
            return cluster.build(client, path, output=Path(folder.name, "corpus"))

    assert build() == (plain := Corpus.read(source, boundary="line"))

    def work(folder=folder):  # it lasts as long as the work
        assert build().forest.total == plain.total

    return work


def cases(folder):
    for name in ("kjv.txt", "kjv.tok", "gcide.txt"):
        told = (("boundary given", partial(read, real(folder, name), "line")),)
        yield Case(f"{name}, boundary chosen", partial(read, real(folder, name)), told, 0.95)
    book = real(folder, "kjv.txt")
    plain = (("plain lines", partial(read, book, "line")),)
    for width in (60, 72, 80):
        job = partial(rewritten, book, "kjv.txt", width)
        yield Case(f"kjv wrapped at {width}", job, plain)
        yield Case(f"kjv wrapped at {width}, on two workers", partial(job, workers=2), seconds=1)
    for name in ("kjv.csv", "kjv.jsonl", "kjv.txt.zst"):
        yield Case(name, partial(rewritten, book, name), plain)
    yield Case("kjv.txt by sentences", partial(read, book, "sentence"), plain)
