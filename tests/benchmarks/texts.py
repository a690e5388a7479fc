"""The texts that the benchmarks read. Each is written into the folder on first use.

The real ones come from the Debian packages bible-kjv, bible-kjv-text and dict-gcide.
"""

import gzip
import re
import subprocess
from pathlib import Path


def _kept(path, lines):
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f"{path.name}.draft")
        with draft.open("w", encoding="utf-8") as stream:
            stream.writelines(f"{line}\n" for line in lines())
        draft.rename(path)
    return path


def _verses():
    printed = subprocess.check_output(["bible", "-f", "gen1:1-rev22:21"], input="", text=True)
    return (line.partition(" ")[2] for line in printed.splitlines())


def _entries():
    text = gzip.decompress(Path("/usr/share/dictd/gcide.dict.dz").read_bytes()).decode("latin-1")
    return (" ".join(paragraph.split()) for paragraph in re.split(r"\n\n+", text))


def real(folder, name):
    """``kjv.txt`` or ``gcide.txt``; or as ``.tok``, their lower-case ASCII words alone."""
    stem, _, kind = name.partition(".")
    if kind == "txt":
        return _kept(folder / name, {"kjv": _verses, "gcide": _entries}[stem])

    def lines():
        with real(folder, f"{stem}.txt").open(encoding="utf-8") as stream:
            yield from filter(None, (" ".join(re.findall("[a-z0-9]+", x.lower())) for x in stream))

    return _kept(folder / name, lines)


def distinct(folder):
    """The words of ``kjv.tok`` in lines of 25, each with its number so that no two are equal."""

    def lines():
        words = real(folder, "kjv.tok").read_text(encoding="utf-8").split()
        words = [f"{word}{i}" for i, word in enumerate(words)]
        return (" ".join(words[i : i + 25]) for i in range(0, len(words), 25))

    return _kept(folder / "distinct.tok", lines)


def table(folder):
    """``kjv.txt`` with a header, and a number before each verse."""

    def lines():
        yield "verse\ttext"
        verses = real(folder, "kjv.txt").read_text(encoding="utf-8").splitlines()
        yield from (f"{i}\t{verse}" for i, verse in enumerate(verses))

    return _kept(folder / "kjv.tsv", lines)
