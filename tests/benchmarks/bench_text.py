"""From a file to a proof of Theorem 5.1, and queries, beside tools that count n-grams."""

import random
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

from .harness import Case
from .texts import awkward, generated, real, tenfold

SHAPES = ("one huge line", "very short lines", "one word repeated", "all words distinct")


def prove(path, length=5, tokenize="whitespace", containment="suffix", normalized=False):
    from enrichcat import Corpus, DensityFunctor, TextCategory, check

    def work():
        text = TextCategory(Corpus.read(path, length=length, tokenize=tokenize), containment)
        assert check(DensityFunctor(text, normalized)).verdict == "proved"

    return work


def _numbered(path, characters=False):
    """The peers' splitting, the fastest found: word numbers, with one end marker a line."""
    import numpy as np
    import polars as pl

    if characters:
        return pl.Series("w", np.fromfile(path, dtype=np.uint8).astype(np.uint32))
    lines = pl.scan_csv(path, has_header=False, separator="\1", quote_char=None, infer_schema=False)
    words = (pl.first() + " </s>").str.split(" ").explode().alias("w")
    numbers = words.cast(pl.Categorical(pl.Categories.random())).to_physical()
    return lines.select(numbers).collect(engine="streaming").to_series()


def _suffix_array(numbers):
    from tokengrams import InMemoryIndex

    size = numbers.max() + 1
    with tempfile.NamedTemporaryFile() as file:
        numbers.to_numpy().astype("<u2" if size <= 2**16 else "<u4").tofile(file.name)
        return InMemoryIndex.from_token_file(file.name, vocab=size)


def tokengrams(path, characters=False):
    import polars  # noqa: F401
    from tokengrams import InMemoryIndex  # noqa: F401

    return lambda: _suffix_array(_numbered(path, characters))


def polars(path, length=5, characters=False):
    import polars as pl

    def work():
        shifted = {f"w{i}": pl.first().shift(-i) for i in range(length)}
        frame = _numbered(path, characters).to_frame().lazy().select(**shifted)
        return pl.collect_all(frame.group_by(list(shifted)[:n]).len() for n in range(1, length + 1))

    return work


def nltk(path):
    from nltk.lm import MLE
    from nltk.lm.preprocessing import padded_everygram_pipeline

    def work():
        lines = [line.lower().split() for line in path.read_text(encoding="utf-8").splitlines()]
        MLE(5).fit(*padded_everygram_pipeline(5, lines))

    return work


def _runs(path, count, size):
    lines = random.Random(0).choices(path.read_text(encoding="utf-8").splitlines(), k=4 * count)
    split = [words for line in lines if len(words := line.split()) > size][:count]
    choose = random.Random(1).randrange
    return [tuple(words[(i := choose(len(words) - size)) : i + size]) for words in split]


def _peer_runs(path, count, size):
    numbers = _numbered(path)
    array, starts = numbers.to_numpy(), random.Random(0).choices(range(len(numbers)), k=count)
    return _suffix_array(numbers), [array[i : i + size].tolist() for i in starts]


def _functor(path, length=5):
    from enrichcat import Corpus, DensityFunctor, TextCategory

    return DensityFunctor(TextCategory(Corpus.read(path, length=length)))


def born(path):
    rho, phrases = _functor(path), [" ".join(s) for s in _runs(path, 1000, 3)]
    return lambda: [rho(s).born() for s in phrases]


def count_next(path):
    index, phrases = _peer_runs(path, 1000, 3)
    return lambda: [len(index.count_next(s)) for s in phrases]


def homs(path, form):
    text, pairs = _functor(path).source, [(t[1:], t) for t in _runs(path, 100_000, 3)]
    if form == "strings":
        pairs = [(" ".join(s), " ".join(t)) for s, t in pairs]
    if form == "single calls":
        return lambda: [text.hom(s, t) for s, t in pairs]
    return lambda: text.homs(pairs)


def counts(path):
    index, phrases = _peer_runs(path, 100_000, 3)
    pairs = [(t[1:], t) for t in phrases]
    return lambda: [(index.count(s), index.count(t)) for s, t in pairs]


def paper(path, containment):
    from enrichcat import TextCategory, check_paper

    def work():
        verdicts = [report.verdict for report in check_paper(text).values()]
        assert set(verdicts) <= {"proved", "tested"}
        return f"{verdicts.count('proved')} proved, {verdicts.count('tested')} tested"

    text = TextCategory(_functor(path).source.state, containment)
    return work


def search(path, length, direction):
    """Times one search: the median one over 50 words whose ranks are evenly spread in log."""
    rho = _functor(path, length)
    words = sorted(rho.source.state.known_words(), key=rho.source.weight, reverse=True)
    ranks = [max(i, int(len(words) ** (i / 49)) - 1) for i in range(50)]
    find, times = getattr(rho, direction), {}
    for word in (words[rank] for rank in [-1, *ranks]):
        start = perf_counter()
        assert not find(word).undecided
        times[word] = perf_counter() - start
    middle, worst = sorted(times, key=times.get)[len(times) // 2], max(times, key=times.get)
    remark = f"median {median(times.values()) * 1000:.0f} ms; worst {times[worst]:.2f} s ({worst})"
    return lambda: (find(middle), remark)[1]


def add(path):
    corpus = _functor(path).source.state
    return lambda: corpus + corpus


def python(code):
    return lambda: subprocess.run([sys.executable, "-c", code], check=True)


def cases(folder: Path):
    book, words, large = (real(folder, name) for name in ("kjv.txt", "kjv.tok", "gcide.tok"))
    fit = (("NLTK", partial(nltk, book)),)

    def counters(path, length=5, characters=False):
        return (
            ("tokengrams", partial(tokengrams, path, characters)),
            ("Polars", partial(polars, path, length, characters)),
        )

    for path in (words, large):
        spaces = partial(prove, path)
        yield Case(f"read and prove {path.name}", spaces, counters(path), 2)
        by_words = partial(prove, path, tokenize="words")
        yield Case(f"{path.name} split as words", by_words, (("at spaces", spaces),), 1 / 1.5)
    yield Case("read and prove kjv.txt", partial(prove, book, tokenize="words"), fit, 25)
    yield Case(
        "read and prove gcide.txt", partial(prove, real(folder, "gcide.txt"), tokenize="words")
    )
    huge = partial(prove, generated(folder, 57_400_000))
    tenth = (("gcide.tok", partial(prove, large)),)
    yield Case("57 million words", huge, tenth, 1 / 15, seconds=10)  # the first run is the slowest
    for path in (words, large, tenfold(folder)):
        suffix = (("suffix", partial(prove, path)),)
        for containment, goal in (("prefix", 0.95), ("anywhere", 1 / 3)):
            job = partial(prove, path, containment=containment)
            yield Case(f"{path.name}, {containment}", job, suffix, goal, seconds=5)
    yield Case("kjv.tok, normalised", partial(prove, words, normalized=True), counters(words))
    for length in (2, 12):
        yield Case(
            f"kjv.tok, length {length}", partial(prove, words, length), counters(words, length)
        )
    yield Case(
        "kjv.tok, characters", partial(prove, words, 5, "characters"), counters(words, 5, True)
    )
    for shape in SHAPES:
        peers = counters(path := awkward(folder, shape))
        if shape == "one word repeated":
            peers = peers[1:]  # tokengrams had not sorted these suffixes after 25 s
        yield Case(shape, partial(prove, path), peers)
    following = (("count_next", partial(count_next, large)),)
    yield Case("gcide.tok, 1,000 × born()", partial(born, large), following, 10)
    for form in ("tuples", "strings", "single calls"):
        peer, goal = (("2 × count", partial(counts, large)),), None if form == "strings" else 1
        yield Case(f"gcide.tok, 100,000 homs, {form}", partial(homs, large, form), peer, goal)
    for length in (5, 3):
        for direction in ("below", "above"):
            job, goal = partial(search, book, length, direction), 100 if length == 5 else None
            yield Case(f"kjv.txt, length {length}, top 20 {direction}", job, fit, goal)
    for containment in ("suffix", "anywhere"):
        yield Case(f"kjv.txt, check_paper, {containment}", partial(paper, book, containment))
    yield Case("kjv.txt, a + a", partial(add, book))
    numpy = (("import numpy", partial(python, "import numpy")),)
    yield Case("import enrichcat", partial(python, "import enrichcat"), numpy, 0.5)
    yield Case(
        "import Corpus and check", partial(python, "from enrichcat import Corpus, check"), numpy
    )
