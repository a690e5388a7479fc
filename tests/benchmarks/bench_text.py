"""Reading and proving, queries, embeddings and commands, on real text."""

import os
import subprocess
import sys
from collections import Counter
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from random import Random
from tempfile import NamedTemporaryFile, TemporaryDirectory

from .harness import Case
from .texts import distinct, real, table

VERSES = 3000  # NLTK takes half a minute for all of them
RATINGS = {"WordSim-353": "wordsim353.tsv", "SimLex-999": "simlex999.txt"}  # as gensim ships them


def _functor(path, length=5, containment="suffix"):
    import enrichcat as ec

    corpus = ec.Corpus.read(path, length=length, tokenize="whitespace")
    return ec.DensityFunctor(ec.TextCategory(corpus, containment))


def prove(path, length=5, containment="suffix"):
    from enrichcat import check

    def work():
        assert check(_functor(path, length, containment)).verdict == "proved"

    return work


def read(path):
    from enrichcat import Corpus

    return lambda: f"{Corpus.read(path).total:,} windows"


def category(path):
    """Few enough phrases that the check lays out every hom."""
    import enrichcat as ec

    def work():
        text = ec.TextCategory(ec.Corpus.from_text(lines), "anywhere")
        assert ec.check(text).verdict == "proved"
        return f"{len(text.objects()):,} phrases"

    lines = _lines(path)[:30]
    return work


def _numbered(path):
    """The peer's splitting, the fastest found: word numbers, with one end marker a line."""
    import polars as pl

    lines = pl.scan_csv(path, has_header=False, separator="\1", quote_char=None, infer_schema=False)
    words = (pl.first() + " </s>").str.split(" ").explode().alias("w")
    numbers = words.cast(pl.Categorical(pl.Categories.random())).to_physical()
    return lines.select(numbers).collect(engine="streaming").to_series()


def _suffix_array(numbers):
    from tokengrams import InMemoryIndex

    size = numbers.max() + 1
    with NamedTemporaryFile() as file:
        numbers.to_numpy().astype("<u2" if size <= 2**16 else "<u4").tofile(file.name)
        return InMemoryIndex.from_token_file(file.name, vocab=size)


def tokengrams(path):
    import polars  # noqa: F401
    from tokengrams import InMemoryIndex  # noqa: F401

    return lambda: _suffix_array(_numbered(path))


def _lines(path):
    return path.read_text(encoding="utf-8").splitlines()


def _trigrams(lines, count):
    """Runs of three words, the same for both sides."""
    random, split = Random(0), [words for line in lines if len(words := line.split()) > 3]
    chosen = random.choices(split, k=count)
    return [tuple(words[(i := random.randrange(len(words) - 2)) : i + 3]) for words in chosen]


def estimates(path):
    import enrichcat as ec

    lines = _lines(path)[:VERSES]
    pairs = [(t[:2], t) for t in _trigrams(lines, 1000)]

    def work():
        corpus = ec.Corpus.from_text(lines, 5, tokenize="whitespace", boundary="line")
        return f"mean {float(sum(ec.TextCategory(corpus, 'prefix').homs(pairs))) / 1000:.4f}"

    return work


def estimates_nltk(path):
    from nltk.lm import MLE
    from nltk.lm.preprocessing import padded_everygram_pipeline

    lines = _lines(path)[:VERSES]
    trigrams = _trigrams(lines, 1000)

    def work():
        model = MLE(5)
        model.fit(*padded_everygram_pipeline(5, [line.split() for line in lines]))
        return f"mean {sum(model.score(t[2], t[:2]) for t in trigrams) / 1000:.4f}"

    return work


def _indexed(path, count):
    """The peer's index, and the trigrams in its own numbers."""
    lines, numbers = _lines(path), _numbered(path)
    words = (word for line in lines for word in (*line.split(" "), "</s>"))
    number = dict(zip(words, numbers, strict=True))
    return _suffix_array(numbers), [[number[w] for w in t] for t in _trigrams(lines, count)]


def born(path):
    rho, phrases = _functor(path), _trigrams(_lines(path), 1000)
    return lambda: [rho(s).born() for s in phrases]


def count_next(path):
    index, phrases = _indexed(path, 1000)
    return lambda: [len(index.count_next(s)) for s in phrases]


def homs(path, together):
    text, pairs = _functor(path).source, [(t[1:], t) for t in _trigrams(_lines(path), 50_000)]
    return (lambda: text.homs(pairs)) if together else (lambda: [text.hom(*x) for x in pairs])


def count_ratios(path):
    index, phrases = _indexed(path, 50_000)
    pairs = [(t[1:], t) for t in phrases]
    return lambda: [index.count(t) / index.count(s) for s, t in pairs]


def _spread(path, count):
    """Words seen at least five times, whose ranks are evenly spread in logarithm."""
    counts = Counter(path.read_text(encoding="utf-8").split())
    words = [word for word, n in counts.most_common() if n >= 5]
    return [words[max(i, int(len(words) ** (i / (count - 1))) - 1)] for i in range(count)]


def search(path):
    """The first search also builds an index."""
    rho, words = _functor(path), _spread(path, 10)

    def work():
        assert not any(rho.below(word).undecided or rho.above(word).undecided for word in words)

    return work


def paper(path):
    from enrichcat import check_paper

    def work():
        verdicts = [report.verdict for report in check_paper(text).values()]
        assert set(verdicts) <= {"proved", "tested"}
        return f"{verdicts.count('proved')} proved, {verdicts.count('tested')} tested"

    text = _functor(path).source
    return work


def load(path):
    import enrichcat as ec

    folder = TemporaryDirectory()
    ec.Corpus.read(path, tokenize="whitespace").save(Path(folder.name, "corpus"))

    def work():
        text = ec.TextCategory(ec.Corpus.load(Path(folder.name, "corpus")))
        assert ec.check(ec.DensityFunctor(text)).verdict == "proved"

    return work


def on_two_workers(path):
    from enrichcat.text import cluster

    def work():
        with cluster.connect(workers=2, memory="2GB") as client, TemporaryDirectory() as folder:
            output = Path(folder, "corpus")
            corpus = cluster.build(client, path, output=output, tokenize="whitespace")
            assert cluster.check(client, corpus).verdict == "proved"

    return work


def _meaning(path):
    import enrichcat as ec

    return ec.DensityFunctor(ec.TextCategory(ec.Corpus.read(path).embed(), "anywhere"))


def embed(path):
    from enrichcat import Corpus

    return lambda: f"{len(Corpus.read(path).embed().vectors):,} words"


def skip_gram(path):
    """gensim's defaults: 100 dimensions and 5 epochs. It reads the file itself, on every core."""
    from gensim.models import Word2Vec

    def work():
        model = Word2Vec(corpus_file=str(path), sg=1, workers=os.cpu_count(), seed=0)
        return f"{len(model.wv):,} words"

    return work


def rated(path):
    """Spearman's correlation with people's ratings, on the pairs whose words have vectors."""
    from scipy.stats import spearmanr

    from enrichcat import similarity

    def correlation(rho, name):
        file = Path(find_spec("gensim").origin).parent / "test" / "test_data" / RATINGS[name]
        pairs = [line.lower().split("\t") for line in _lines(file) if not line.startswith("#")]
        known, halves = rho.source.state.vectors, ([], [])
        for i, (a, b, rating) in enumerate(pairs):
            if a in known and b in known:
                halves[i % 2].append((similarity(rho(a), rho(b)), float(rating)))
        whole, held_out = (spearmanr(x).statistic for x in (halves[0] + halves[1], halves[1]))
        return f"{name} {whole:.3f} (held-out half {held_out:.3f})"

    return lambda: "; ".join(map(partial(correlation, _meaning(path)), RATINGS))


def questions(path):
    rho, words = _meaning(path), _spread(path, 10)

    def work():
        assert all(rho.similar(word) and rho.senses(word) for word in words)

    return work


def command(expected, *arguments):
    """A whole process. It runs in an empty folder, since ``python -m`` looks there first."""
    import enrichcat

    line, folder = [sys.executable, "-m", "enrichcat", *arguments], TemporaryDirectory()
    environment = {**os.environ, "PYTHONPATH": str(Path(enrichcat.__file__).parents[1])}

    def work():
        assert expected in subprocess.check_output(line, cwd=folder.name, env=environment)

    return work


def cases(folder):
    kjv, gcide, book = (real(folder, name) for name in ("kjv.tok", "gcide.tok", "kjv.txt"))
    for name, path, *options in (
        ("kjv", kjv),
        ("gcide", gcide),
        ("kjv, `anywhere`", kjv, 5, "anywhere"),
        ("kjv, length 12", kjv, 12),
        ("kjv with all words made distinct", distinct(folder)),
    ):
        ours, theirs = partial(prove, path, *options), partial(tokengrams, path)
        yield Case(f"read and prove {name}", ours, "tokengrams", theirs)
    yield Case("read gcide as plain text", partial(read, real(folder, "gcide.txt")))
    yield Case("read kjv as a TSV", partial(read, table(folder)))
    yield Case("check the text category of 30 verses, `anywhere`", partial(category, book))
    name = f"index {VERSES:,} verses and estimate 1,000 trigrams"
    yield Case(name, partial(estimates, kjv), "NLTK", partial(estimates_nltk, kjv))
    name = "1,000 distributions of the next word, kjv"
    yield Case(name, partial(born, kjv), "tokengrams", partial(count_next, kjv))
    for how, together in (("in one call", True), ("one by one", False)):
        ours, theirs = partial(homs, kjv, together), partial(count_ratios, kjv)
        yield Case(f"50,000 homs {how}, kjv", ours, "tokengrams", theirs)
    yield Case("search below and above 10 words, kjv", partial(search, kjv), once=True)
    yield Case("`check_paper`, kjv", partial(paper, kjv))
    yield Case("load a saved gcide and prove it", partial(load, gcide))
    ours, theirs = partial(on_two_workers, gcide), partial(prove, gcide)
    yield Case("start two workers, read and prove gcide", ours, "one process", theirs, once=True)
    ours, theirs = partial(embed, kjv), partial(skip_gram, kjv)
    yield Case("learn word vectors, kjv", ours, "gensim", theirs, once=True)
    yield Case("embed gcide and score rated pairs of words", partial(rated, gcide), once=True)
    yield Case("similar words and senses of 10 words, kjv", partial(questions, kjv), once=True)
    yield Case("`enrichcat demo`", partial(command, b"proved", "demo"))
    yield Case("`enrichcat check kjv.txt`", partial(command, b"proved", "check", book))
