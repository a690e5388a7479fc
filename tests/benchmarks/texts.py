"""The texts that the benchmarks read. Each is written into the folder on first use.

The real ones come from the Debian packages bible-kjv, bible-kjv-text and dict-gcide.
"""

import gzip
import re
import subprocess
from pathlib import Path

import numpy as np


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


def generated(folder, words):
    """Lines of 25 words, drawn independently by Zipf's law from a vocabulary of 100·√words."""

    def lines():
        random, size = np.random.default_rng(0), int(100 * words**0.5)
        names = np.array([np.base_repr(i, 36).lower() for i in random.permutation(size)], object)
        for start in range(0, words, 10**6):
            draws = random.random((min(10**6, words - start) // 25, 25))
            yield from map(" ".join, names[(size**draws).astype(int) - 1].tolist())

    return _kept(folder / f"zipf-{words}.tok", lines)


def tenfold(folder):
    """Ten copies of ``kjv.tok``, each with its words relabelled by another permutation."""

    def lines():
        verses = [x.split() for x in real(folder, "kjv.tok").read_text("utf-8").splitlines()]
        words = sorted({word for verse in verses for word in verse})
        for seed in range(10):
            shuffled = np.random.default_rng(seed).permutation(words).tolist()
            label = dict(zip(words, shuffled, strict=True))
            yield from (" ".join(map(label.get, verse)) for verse in verses)

    return _kept(folder / "kjv-tenfold.tok", lines)


def awkward(folder, shape):
    """0.8 million words in a shape that prose does not have."""

    def lines():
        words = real(folder, "kjv.tok").read_text(encoding="utf-8").split()
        if shape == "one word repeated":
            words = ["la"] * len(words)
        if shape == "all words distinct":
            words = [f"{word}{i}" for i, word in enumerate(words)]
        width = {"one huge line": len(words), "very short lines": 2}.get(shape, 25)
        return (" ".join(words[i : i + width]) for i in range(0, len(words), width))

    return _kept(folder / f"{shape.replace(' ', '-')}.tok", lines)
