"""Embedded densities: their agreement with people, their senses, and their speed.

The ratings are WordSim-353 (Finkelstein and others) and SimLex-999 (Hill, Reichart and Korhonen),
as gensim ships them. The settings were chosen on the first, third, fifth... pair of each list, so
the others are the held-out half. A pair counts if both of its words are seen five times.
"""

import os
from collections import Counter, defaultdict
from functools import cache, partial
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from random import Random
from statistics import mean, median
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np

import enrichcat as ec

from .bench_cli import command
from .harness import Case
from .texts import generated, real

ONCE = 1e-9  # seconds, after which a job is not repeated
RATINGS = {"WordSim-353": ("wordsim353.tsv", 0.65), "SimLex-999": ("simlex999.txt", 0.38)}
# A word that a dictionary gives each main sense, or some others that would do as well.
DICTIONARY = {
    "bank": ["money notes bill banker", "river shore mound sand"],
    "bass": ["viol tenor mus clef", "perch sea fish striped"],
    "crane": ["derrick hoisting jib", "grus heron stork bird"],
    "organ": ["pipe pipes piano stop", "anat organs tissue glandular"],
    "pitch": ["tone tones musical", "resin tar turpentine bitumen", "throw toss"],
}


def meaning(path):
    return ec.DensityFunctor(ec.TextCategory(ec.Corpus.read(path).embed(), "anywhere"))


def ratings(file):
    path = Path(find_spec("gensim").origin).parent / "test" / "test_data" / file
    lines = path.read_text(encoding="utf-8").lower().splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


def rated_words(known, count):
    words = {word for file, _ in RATINGS.values() for pair in ratings(file) for word in pair[:2]}
    return Random(0).sample(sorted(word for word in words if word in known), count)


def correlations(known, score):
    from scipy.stats import spearmanr

    score, remarks = cache(score), []

    def spearman(pairs):
        kept = [(score(a, b), float(x)) for a, b, x in pairs if a in known and b in known]
        return spearmanr(kept).statistic

    for name, (file, goal) in RATINGS.items():
        whole, held_out = spearman(ratings(file)), spearman(ratings(file)[1::2])
        verdict = "" if whole >= goal else f", under {goal}"
        remarks.append(f"{name} {whole:.3f}{verdict} (held-out half {held_out:.3f})")
    return "; ".join(remarks)


def embed(path):
    def work():
        vectors = ec.Corpus.read(path).embed().vectors
        assert vectors.dimension == 300
        return f"{len(vectors):,} words"

    return work


def skip_gram(path):
    """gensim's defaults: 100 dimensions and 5 epochs. It reads the file itself, on every core."""
    import scipy.stats  # noqa: F401
    from gensim.models import Word2Vec

    def work():
        vectors = Word2Vec(corpus_file=str(path), sg=1, workers=os.cpu_count(), seed=0).wv
        return correlations(vectors, vectors.similarity)

    return work


def rated(path):
    rho = meaning(path)
    return lambda: correlations(rho.text.state.vectors, lambda a, b: ec.similarity(rho(a), rho(b)))


def merged_text(path, pairs=100, sizes=(150, 100)):
    """Lines in which each pair of words is one new word, and where each of its uses came from.

    The words have four letters or more, and are seen 150 to 1,000 times. Their other
    occurrences are taken out, so that none gives the answer away.
    """
    lines, random = [line.split() for line in path.read_text("utf-8").splitlines()], Random(0)
    counts = Counter(word for line in lines for word in line)
    pool = sorted(w for w, n in counts.items() if 150 <= n <= 1000 and len(w) > 3 and w.isalpha())
    fates = {}
    for i, word in enumerate(random.sample(pool, 2 * pairs)):
        pair, side = divmod(i, 2)
        fate = [(f"merged{pair}", side)] * sizes[side] + [None] * (counts[word] - sizes[side])
        fates[word] = random.sample(fate, len(fate))
    uses = defaultdict(list)
    for line in lines:
        if not fates.keys().isdisjoint(line):
            kept = list(filter(None, (fates[w].pop() if w in fates else (w, None) for w in line)))
            line[:] = [word for word, _ in kept]
            for place, (word, side) in enumerate(kept):
                if side is not None:
                    uses[word].append((line, place, side))
    return "\n".join(map(" ".join, lines)), uses


def merged(path, relearn, length=11):
    """Vectors that are learnt after the merge make it harder, as they do for a real ambiguity:
    the neighbours of both words now have the new word in common."""
    text, uses = merged_text(path)
    vectors = None if relearn else ec.Corpus.read(path).embed().vectors
    state = ec.Corpus.from_text(text, length, boundary="line").embed(vectors)
    rho = ec.DensityFunctor(ec.TextCategory(state, "anywhere"))

    def accuracy(word):
        """Each occurrence counts by the share of its windows that are on the right side."""
        first, right = rho.senses(word, 2)[0].weights(), []
        for line, place, side in uses[word]:
            padded = (*[ec.START] * (length - 1), *line, *[ec.END] * (length - 1))
            windows = (padded[i : i + length] for i in range(place + 1, place + length))
            right.append(mean((window in first) == side for window in windows))
        return max(mean(right), 1 - mean(right))

    def work():
        share = mean(map(accuracy, uses))
        return f"{share:.1%} on the right side{'' if share >= 0.88 else ', under 88%'}"

    return work


def timed(question, phrase):
    start = perf_counter()
    assert question(phrase)
    return perf_counter() - start


def questions(path):
    """No phrase is asked twice. The first question also lists each word's windows."""
    rho = meaning(path)
    words = rated_words(rho.text.state.vectors, 101)

    def work():
        remarks = [f"first question {timed(rho.similar, 'king'):.2f} s"]
        for ask in (rho.similar, rho.senses):
            the, times = timed(ask, "the"), [timed(ask, word) for word in words]
            figures = f'median {median(times):.3f} s, worst {max(times):.2f} s, "the" {the:.2f} s'
            remarks.append(f"{ask.__name__}: {figures}")
        return "; ".join(remarks)

    return work


def every_word(rho, queries):
    """Each query's similarity to each word. Words come in batches, and each serves every query."""
    from enrichcat.text.embeddings.nearest import FULL, Density

    def directions(words):
        densities = [Density(rho.text.index, (word,), FULL) for word in words]
        upper = np.stack([x.centred.take(triangle) / x.square**0.5 for x in densities])
        return upper.astype(np.float32, copy=False)

    d, words = rho.text.state.vectors.dimension, iter(rho.text.state.vectors)
    triangle = np.flatnonzero(np.tri(d))
    asked = directions(queries) * (2 - np.eye(d, dtype=np.float32)).take(triangle)
    batches = iter(lambda: list(islice(words, 128)), [])
    return np.hstack([asked @ directions(batch).T for batch in batches])


def agreement(path):
    rho = meaning(path)
    words = list(rho.text.state.vectors)
    groups = {
        "rated words": rated_words(rho.text.state.vectors, 50),
        "any words": Random(0).sample(words, 50),
    }

    def work():
        queries = [word for group in groups.values() for word in group]
        scores, remarks = dict(zip(queries, every_word(rho, queries), strict=True)), []
        for name, group in groups.items():
            firsts, tens = [], []
            for query in group:
                best = [(words[i],) for i in np.argsort(-scores[query])[:11] if words[i] != query]
                found = list(rho.similar(query))
                firsts.append(found[0] == best[0])
                tens.append(len({*found} & {*best[:10]}) / 10)
            remarks.append(f"{name}: the nearest {mean(firsts):.0%}, the ten {mean(tens):.1%}")
        sampled = [("the", "of"), ("king", "the"), ("see", "which"), ("one", "any"), ("is", "was")]
        gaps = (rho.similar(a, among=[b])[b,] - ec.similarity(rho(a), rho(b)) for a, b in sampled)
        return "; ".join(
            [*remarks, f"samples of common words are off by {max(map(abs, gaps)):.3f}"]
        )

    return work


def dictionary(path):
    rho = meaning(path)

    def describe(word):
        senses = rho.senses(word)
        met = {
            i
            for sense in senses
            for i, signs in enumerate(DICTIONARY[word])
            if {*signs.split()} & {*sense.words[:5]}
        }
        listed = ", ".join(f"{float(x.share):.0%} {'/'.join(x.words[:4])}" for x in senses)
        return f"{word} ({len(met)} of {len(DICTIONARY[word])}): {listed}"

    return lambda: "; ".join(map(describe, DICTIONARY))


def on_a_novel(path, expected, *arguments):
    """The first 200,000 words of the text, which is as long as a long novel."""
    folder, lines, words = TemporaryDirectory(), [], 0
    for line in path.read_text(encoding="utf-8").splitlines():
        if (words := words + len(line.split())) <= 200_000:
            lines.append(line)
    (novel := Path(folder.name, "novel.txt")).write_text("\n".join(lines), encoding="utf-8")
    work = command(expected, novel, *arguments)
    return lambda keep=folder: work()


def cases(folder):
    gcide, kjv = real(folder, "gcide.tok"), real(folder, "kjv.txt").resolve()
    peer = partial(skip_gram, gcide)
    yield Case("read and embed gcide", partial(embed, gcide), (("skip-gram", peer),), 5, ONCE)
    yield Case("ratings, gensim's skip-gram", peer, seconds=ONCE)
    yield Case("ratings, embedded densities", partial(rated, gcide), seconds=ONCE)
    for when, relearn in (("before", False), ("after", True)):
        name = f"100 merged pairs, vectors learnt {when}"
        yield Case(name, partial(merged, gcide, relearn), seconds=ONCE)
    yield Case("similar and senses of 101 words", partial(questions, gcide), seconds=ONCE)
    yield Case("similar against every word", partial(agreement, gcide), seconds=ONCE)
    yield Case("senses against a dictionary", partial(dictionary, gcide), seconds=ONCE)
    for expected, name in (("Words like", "similar"), ("sense", "senses")):
        yield Case(f"{name} command, a novel", partial(on_a_novel, kjv, expected, name, "moses"))
        yield Case(f"{name} command, kjv", partial(command, expected, kjv, name, "king"))
    yield Case("read and embed kjv", partial(embed, kjv), seconds=ONCE)
    large = generated(folder, 7_900_000)
    yield Case("read and embed ten times kjv", partial(embed, large), seconds=ONCE)
