"""Saving and loading, beside building the same corpus."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from .harness import Case
from .texts import real

BUILD = (
    "import sys, enrichcat as ec; "
    "ec.Corpus.read(sys.argv[1], tokenize='whitespace').save(sys.argv[2])"
)


def _saved(text):
    """A folder that lasts while it is held, with a corpus that another process built."""
    folder = TemporaryDirectory()
    path = Path(folder.name, "corpus")
    subprocess.run([sys.executable, "-c", BUILD, text, path], check=True)
    return folder


def _ask(corpus):
    import enrichcat as ec

    assert 0 < ec.TextCategory(corpus).hom("the", "of the") < 1


def _prove(corpus):
    import enrichcat as ec

    assert ec.check(ec.DensityFunctor(ec.TextCategory(corpus))).verdict == "proved"


def reading(text, use):
    from enrichcat import Corpus

    use(Corpus.from_text("of the, in the"))
    return lambda: use(Corpus.read(text, tokenize="whitespace"))


def loading(text, use):
    from enrichcat.text import Corpus

    use(Corpus.from_text("of the, in the"))
    folder = _saved(text)
    return lambda: use(Corpus.load(Path(folder.name, "corpus")))


def saving(text):
    from enrichcat import Corpus

    corpus, folder = Corpus.read(text, tokenize="whitespace"), TemporaryDirectory()

    def work():
        corpus.save(path := Path(folder.name, "corpus"))
        return f"{path.stat().st_size / 1e6:.0f} MB on disk"

    return work


def writing(text):
    folder = _saved(text)
    content = Path(folder.name, "corpus").read_bytes()

    def work():
        with Path(folder.name, "copy").open("wb") as stream:
            stream.write(content)
            os.fsync(stream.fileno())

    return work


def cases(folder):
    for name in ("kjv.tok", "gcide.tok"):
        text = real(folder, name)
        for what, use, goal in (("one hom", _ask, 5), ("Theorem 5.1", _prove, None)):
            peers = (("Corpus.read", partial(reading, text, use)),)
            yield Case(f"load and {what}, {name}", partial(loading, text, use), peers, goal)
        peers = (("writing as many bytes", partial(writing, text)),)
        yield Case(f"save, {name}", partial(saving, text), peers)
