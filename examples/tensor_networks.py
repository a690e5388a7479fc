"""What a matrix product state learns: parity from a few strings, and text from its windows.

    python examples/tensor_networks.py [FILE] [--length 5] [--bonds 2 4 8] [--words] [--phrase P]

Without a file, the text is made up from a grammar. It prints a table, and draws
networks-parity.png and networks-text.png in the current folder.
"""

from argparse import ArgumentParser
from itertools import product
from pathlib import Path
from random import Random

import numpy as np
from matplotlib.figure import Figure

import enrichcat as ec

fit, learn = ec.MatrixProductState.fit, ec.MatrixProductState.learn

NETWORK = {"color": "tab:blue", "marker": "o", "label": "network"}
CORPUS = {"color": "tab:orange", "linestyle": "--", "label": "corpus"}


def parity(fractions=(0.025, 0.05, 0.1, 0.2, 0.4), draws=10):
    """Fit bond 2 to some of the 16-bit strings of even parity, and compare with them all."""
    even = ["".join(bits) for bits in product("01", repeat=16) if bits.count("1") % 2 == 0]
    truth = fit(ec.Corpus.from_sequences(even, tokenize="characters"), bond=2)
    assert sum(truth.discarded) < 1e-12  # so it is the uniform state on all of them

    def distance(fraction, seed):
        some = Random(seed).sample(even, int(fraction * len(even)))
        network = fit(ec.Corpus.from_sequences(some, tokenize="characters"), bond=2)
        return -np.log(network.overlap(truth))

    distances = np.array([[distance(f, seed) for seed in range(draws)] for f in fractions])
    means = distances.mean(axis=1)
    print(
        "Parity:", ", ".join(f"{d:.4f} at {f:.1%}" for f, d in zip(fractions, means, strict=True))
    )
    assert means[fractions.index(0.2)] < 0.006
    whole = ec.Corpus.from_sequences(even, tokenize="characters")
    for fraction in fractions:
        some = Random(0).sample(even, int(fraction * len(even)))
        corpus = ec.Corpus.from_sequences(some, tokenize="characters")
        swept, learnt = (make(corpus, bond=2).log_likelihood(whole) for make in (fit, learn))
        print(f"  log-likelihood at {fraction:.1%}: fit {swept:.3f}, learn {learnt:.3f}")

    axes = Figure(figsize=(5.5, 3.6), layout="constrained").subplots()
    axes.loglog(fractions, -np.log(fractions) / 2, **CORPUS)
    axes.loglog(fractions, means, **NETWORK | {"label": f"network, bond 2: mean of {draws} draws"})
    axes.loglog(fractions, distances, ".", color=NETWORK["color"], alpha=0.3)
    axes.set_xticks(fractions, [f"{100 * f:g}%" for f in fractions])
    axes.set_xticks([], minor=True)
    axes.set(xlabel="share of the even strings seen", ylabel="distance, −ln overlap")
    axes.set_title("Learning the parity of 16 bits")
    axes.legend()
    axes.figure.savefig("networks-parity.png")


def mixed(p, counts, uniform):
    """The log-likelihood of a model that has zeros, in its best mixture with the uniform one."""
    shares = np.geomspace(1e-6, 0.95, 100)
    return max(np.average(np.log((1 - e) * p + e * uniform), weights=counts) for e in shares)


def ngrams(seen, held_out, words, orders, discount=0.75):
    """{n: (size, log-likelihood)} of n-grams that are counted for each position in the window.

    They are smoothed by interpolated absolute discounting. Each takes two numbers, as in a trie.
    """
    number = {word: i for i, word in enumerate(words)}
    columns = np.array([[number[word] for word in s] for s in [*seen, *held_out]]).T
    weights, tested = (
        np.append(list(seen.values()), np.zeros(len(held_out))),
        slice(len(seen), None),
    )
    sizes, logs = np.zeros(max(orders), int), np.zeros((max(orders), len(held_out)))
    for site, column in enumerate(columns):
        p, contexts = np.full(len(held_out), 1 / len(words)), np.zeros_like(column)
        for back in range(max(orders)):
            if back <= site:
                keys, grams = np.unique(contexts * len(words) + column, return_inverse=True)
                count = np.bincount(grams, weights)
                total, kinds = (
                    np.bincount(keys // len(words), x)[contexts[tested]] for x in (count, count > 0)
                )
                own = np.maximum(count[grams[tested]] - discount, 0)
                np.divide(own + discount * kinds * p, total, out=p, where=total > 0)
                sizes[back:] += 2 * np.count_nonzero(count)
                longer = contexts * len(words) + columns[site - back - 1]
                _, contexts = np.unique(longer, return_inverse=True)
            logs[back] += np.log(p)
    scores = np.average(logs, axis=1, weights=list(held_out.values()))
    return {n: (sizes[n - 1], scores[n - 1]) for n in orders}


def made_up(count):
    """Sentences from a small grammar, one a line."""
    choose = Random(0).choice
    slots = [
        "the, a, every, no, that",
        "old, grey, quiet, young, hungry, patient, small, clever",
        "miller, heron, king, fox, weaver, judge, sparrow, child",
        "watched, followed, found, painted, forgot, praised, crossed",
        "the river, a bridge, the orchard, his boat, her garden, some hills",
        "at dawn, in winter, by chance, with care, for years, once more",
    ]
    return "\n".join(" ".join(choose(x.split(", ")) for x in slots) for _ in range(count))


def text(lines, length, bonds, tokenize, phrase):
    """Score each model on every tenth line, which it has not seen."""
    kept = [line for number, line in enumerate(lines) if number % 10]
    corpus, rest = (
        ec.Corpus.from_text(part, length, tokenize=tokenize, boundary="line")
        for part in (kept, lines[::10])
    )
    words = {ec.START, ec.END, *corpus.known_words()}
    seen, held_out = corpus.weights(), {s: n for s, n in rest.weights().items() if words >= set(s)}
    counts, uniform = list(held_out.values()), float(len(words)) ** -length
    print(f"\n{1 - sum(counts) / rest.total:.2%} of the held-out windows have an unknown word.")

    models = {"learn": {}, "fit": {}}
    for bond in bonds:
        swept, network = fit(corpus, bond=bond), learn(corpus, bond=bond)
        p = np.array(swept.probabilities(held_out))
        models["fit"][f"`fit`, bond {bond}"] = swept.size, mixed(p, counts, uniform)
        score = network.log_likelihood(rest, skip_unknown=True)
        models["learn"][f"`learn`, bond {bond}"] = network.size, score
        fidelities = (each.overlap(corpus) ** 2 for each in (swept, network))
        print("Fidelity at bond {}: fit {:.3f}, learn {:.3f}".format(bond, *fidelities))
    smoothed = ngrams(seen, held_out, words, range(1, min(length, 5) + 1))
    models["n-grams"] = {f"{n}-grams": row for n, row in smoothed.items()}
    p = np.array([seen.get(s, 0) for s in held_out]) / corpus.total
    models["corpus"] = {"the corpus": (len(corpus) * (length + 1), mixed(p, counts, uniform))}

    print("\n| model | numbers | log-likelihood |\n|---|---|---|")
    axes = Figure(figsize=(5.5, 3.6), layout="constrained").subplots()
    for kind, rows in models.items():
        for name, (size, score) in rows.items():
            print(f"| {name} | {size:,} | {score:.2f} |")
        axes.semilogx(*np.transpose(list(rows.values())), marker="o", label=kind)
    axes.set(xlabel="numbers stored", ylabel="held-out log-likelihood, in nats")
    axes.set_title(f"Windows of {length} {tokenize}")
    axes.legend()
    axes.figure.savefig("networks-text.png")
    describe(phrase, corpus, network)


def describe(phrase, corpus, network):
    """The network's density for a phrase, on the likeliest continuations."""
    print(f"\nIs {phrase!r} in the corpus? {phrase in ec.TextCategory(corpus)}")
    density = ec.DensityFunctor(ec.TextCategory(network), normalized=True)(phrase)
    born = density.born()
    likeliest = sorted(born, key=born.get, reverse=True)[:4]
    for y in likeliest:
        print(f"{y!r:>10}", *(f"{density[y, z]:6.3f}" for z in likeliest))


parser = ArgumentParser(description=__doc__.splitlines()[0])
parser.add_argument("file", nargs="?", type=Path, help="a text in UTF-8")
parser.add_argument("--length", type=int, default=5, help="of a window")
parser.add_argument("--bonds", type=int, nargs="+", default=[2, 4, 8])
parser.add_argument("--words", action="store_true", help="split into words, not characters")
parser.add_argument("--phrase", default="fold", help="one that the text lacks")
options = parser.parse_args()
source = options.file.read_text("utf-8") if options.file else made_up(4000)

parity()
lines = [line for line in source.splitlines() if line.strip()]
tokenize = "words" if options.words else "characters"
text(lines, options.length, options.bonds, tokenize, options.phrase)
