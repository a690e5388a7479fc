"""What a matrix product state learns: parity from a few strings, and text from its windows.

    python examples/tensor_networks.py [FILE] [--length 5] [--bonds 1 2 4 8 16]

Without a file, the text is made up from a grammar. It prints a table, and draws
networks-parity.png and networks-text.png in the current folder.
"""

from argparse import ArgumentParser
from itertools import product
from pathlib import Path
from random import Random

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

import enrichcat as ec

fit = ec.MatrixProductState.fit

BY_LINE = {"tokenize": "characters", "boundary": "line"}
NETWORK = {"color": "tab:blue", "marker": "o", "label": "network"}
CORPUS = {"color": "tab:orange", "linestyle": "--", "label": "corpus"}
BOTH = {"color": "tab:green", "marker": "s", "label": "half of each"}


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


def score(p, counts, uniform):
    """The share of held-out windows that are unseen, and the log-likelihood of a window, in nats.

    One unseen window would make the likelihood 0. So each model is mixed with the uniform
    distribution, in the proportion that suits it best.
    """
    shares = np.geomspace(1e-6, 0.95, 100)
    mixed = (np.average(np.log((1 - e) * p + e * uniform), weights=counts) for e in shares)
    return np.average(p == 0, weights=counts), max(mixed)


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


def text(lines, length, bonds):
    """Fit windows of characters, holding out every tenth line."""
    kept = [line for number, line in enumerate(lines) if number % 10]
    corpus = ec.Corpus.from_text(kept, length, **BY_LINE)
    held_out = ec.Corpus.from_text(lines[::10], length, **BY_LINE).weights()
    windows, counts = list(held_out), list(held_out.values())
    uniform = float(len(set("".join(lines))) + 2) ** -length  # with the two markers

    seen, total = corpus.weights(), corpus.total
    frequencies = np.array([seen.get(window, 0) / total for window in windows])
    own = score(frequencies, counts, uniform)
    own_size = len(corpus) * (length + 1)  # each distinct window, with its count
    print("\n| model | numbers | fidelity | unseen | log-likelihood | with the corpus |")
    print("|---" * 6 + "|")
    line = "| {} | {:,} | {:.3f} | {:.2%} | {:.2f} | {:.2f} |".format
    rows = []
    for bond in bonds:
        network = fit(corpus, bond=bond)
        fidelity = network.overlap(corpus) ** 2
        assert abs(fidelity + sum(network.discarded) - 1) < 1e-9
        p = np.array(network.probabilities(windows))
        _, together = score((p + frequencies) / 2, counts, uniform)
        rows.append((network.size, fidelity, *score(p, counts, uniform), together))
        print(line(f"bond {bond}", *rows[-1]))
    print(line("corpus", own_size, 1, *own, own[1]))
    draw(length, bonds, rows, (own_size, 1, *own))


def draw(length, bonds, rows, own):
    *columns, together = np.transpose(rows)
    figure = Figure(figsize=(8, 5.5), layout="constrained")
    figure.suptitle(f"Windows of {length} characters")
    panels = figure.subplots(2, 2, sharex=True).flat
    titles = "numbers stored", "fidelity", "held-out windows unseen", "held-out log-likelihood"
    for axes, title, ours, theirs in zip(panels, titles, columns, own, strict=True):
        axes.semilogx(bonds, ours, **NETWORK)
        axes.axhline(theirs, **CORPUS)
        axes.set_title(title)
        axes.set_xticks(bonds, map(str, bonds))
        axes.set_xticks([], minor=True)
    panels[0].set_yscale("log")
    panels[2].set_xlabel("bond")
    panels[3].plot(bonds, together, **BOTH)
    panels[3].set(xlabel="bond", ylabel="nats a window")
    figure.legend(handles=panels[3].lines, loc="outside lower center", ncols=3)
    panels[2].yaxis.set_major_formatter(PercentFormatter(1))
    figure.savefig("networks-text.png")


parser = ArgumentParser(description=__doc__.splitlines()[0])
parser.add_argument("file", nargs="?", type=Path, help="a text in UTF-8")
parser.add_argument("--length", type=int, default=5, help="characters in a window")
parser.add_argument("--bonds", type=int, nargs="+", default=[1, 2, 4, 8, 16])
options = parser.parse_args()
source = options.file.read_text("utf-8") if options.file else made_up(4000)

parity()
text([line for line in source.splitlines() if line.strip()], options.length, options.bonds)
