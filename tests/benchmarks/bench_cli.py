"""Each command as a process of its own, start-up included, on five sentences and on a book."""

import subprocess
import sys
import tarfile
from functools import partial
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from .harness import Case
from .texts import real

ROOT = Path(__file__).parents[2]
RELEASE = "95d3611"  # the commit of version 0.1.0


def command(expected, source, name, *arguments, saved=False, commit=None):
    """The source is a file, or None for the paper's five sentences. A commit replaces the code."""
    from enrichcat.cli.demo import ANIMALS

    folder = TemporaryDirectory()
    if commit:  # `python -m` looks in its own folder first
        archive = subprocess.check_output(["git", "archive", commit, "enrichcat"], cwd=ROOT)
        with tarfile.open(fileobj=BytesIO(archive)) as files:
            files.extractall(folder.name, filter="data")

    def run(*words):
        line = [sys.executable, "-m", "enrichcat", *map(str, words)]
        return subprocess.run(line, cwd=folder.name, capture_output=True, text=True, check=True)

    if source is None:
        (source := Path(folder.name, "animals.txt")).write_text("\n".join(ANIMALS))
    if saved:
        run("build", source, "-o", source := "saved.ec")
    sources = [] if name in ("demo", "--help") else [source]

    def work():
        assert expected in run(name, *sources, *arguments).stdout

    return work


def cases(folder):
    book = real(folder, "kjv.txt").resolve()
    yield Case("--help", partial(command, "Usage", None, "--help"))
    yield Case("demo", partial(command, "proved", None, "demo"))
    for size, source, a, b in (
        ("5 lines", None, "dog", "black cat"),
        ("kjv", book, "king", "lord"),
    ):
        for expected, *words in (
            ("proved", "check"),
            ("Saved", "build", "-o", "out.ec"),
            ("eigenvalues", "show", a),
            ("fidelity", "compare", a, b),
            ("hom", "search", a, "--below"),
            ("Drew", "draw", a, "-o", "out.svg"),
        ):
            yield Case(f"{words[0]}, {size}", partial(command, expected, source, *words))
    for phrase, kind in (("dog", "diagonal"), ("black", "not diagonal")):
        show = partial(command, "eigenvalues", None, "show", phrase)
        release = (("version 0.1.0", partial(show, commit=RELEASE)),)
        yield Case(f"show, 5 lines, {kind}", show, release, 2)
    yield Case("check, saved kjv", partial(command, "proved", book, "check", saved=True))
    yield Case('show "the", saved kjv', partial(command, "lord", book, "show", "the", saved=True))
