"""Networks: learnt from the King James Bible less every tenth verse, and fitted to bits."""

from functools import partial
from itertools import pairwise
from math import log

from .harness import Case
from .texts import real

SITES, SEQUENCES, BOND = 20, 10_000, 32
BATCH, STEPS, RATE, NOISE = 4096, 1200, 0.02, 0.03  # of the peer


def _corpora(path, length, tokenize):
    import enrichcat as ec

    verses = path.read_text("utf-8").splitlines()
    parts = [verse for number, verse in enumerate(verses) if number % 10], verses[::10]
    return [ec.Corpus.from_text(x, length, tokenize=tokenize, boundary="line") for x in parts]


def learn(path, length, tokenize, bond, least):
    """From the corpus to the held-out likelihood, which must be at least so much."""
    import enrichcat as ec

    corpus, held_out = _corpora(path, length, tokenize)
    own = len(corpus) * (length + 1)

    def work():
        network = ec.MatrixProductState.learn(corpus, bond=bond)
        score = network.log_likelihood(held_out, skip_unknown=tokenize == "words")
        assert score >= least
        return f"{score:.2f} nats, with {network.size:,} numbers for the corpus's {own:,}"

    return work


def _torch_score(chain, columns):
    """The mean of ln ψ(x)² − ln ⟨ψ|ψ⟩. Sorting by letter is quicker than gathering matrices."""
    import torch

    rows = torch.arange(columns.shape[1])
    vectors, norm = torch.ones(len(rows), 1), torch.ones(1, 1)
    for tensor, column in zip(chain, columns, strict=True):
        letters, order = column[rows].sort()
        runs = vectors.index_select(0, order).split(
            letters.bincount(minlength=len(tensor)).tolist()
        )
        vectors = torch.cat([run @ T for run, T in zip(runs, tensor, strict=True) if len(run)])
        rows, norm = rows[order], tensor.flatten(0, 1).T @ (norm @ tensor).flatten(0, 1)
    return 2 * (vectors.abs() + 1e-30).log().mean() - norm.log().sum()


def learn_torch(path, bond, goal):
    """The same model by Adam, with a rate that falls to 0, until it is as good or the rate is 0."""
    import numpy as np
    import torch

    corpus, held_out = _corpora(path, 12, "characters")
    letters = corpus.vocabulary

    def windows(source):
        columns, counts = source.table()
        numbers = letters.encode(source.vocabulary.words).astype(np.uint8)
        return torch.from_numpy(np.repeat(numbers[np.array(columns)], counts, axis=1))

    known, unknown = windows(corpus), windows(held_out)

    def work():
        torch.manual_seed(0)
        roots = [(x.bincount(minlength=len(letters)) / len(x)).sqrt()[:, None, None] for x in known]
        widths = [1, *[bond] * 11, 1]
        free = [
            (torch.eye(a, b) + NOISE / bond**0.5 * torch.randn(len(letters), a, b)).requires_grad_()
            for a, b in pairwise(widths)
        ]
        adam = torch.optim.Adam(free, RATE, betas=(0.9, 0.99), fused=True)
        schedule = torch.optim.lr_scheduler.LinearLR(adam, 1, 0, STEPS)
        for done in range(1, STEPS + 1):
            chain = list(map(torch.mul, roots, free))
            adam.zero_grad()
            (-_torch_score(chain, known[:, torch.randint(known.shape[1], [BATCH])])).backward()
            torch.nn.utils.clip_grad_norm_(free, 1)
            adam.step()
            schedule.step()
            if done % (STEPS // 4) == 0:
                with torch.no_grad():
                    if (score := _torch_score(chain, unknown).item()) >= goal:
                        break
        assert score > -12 * log(len(letters))
        return f"{score:.2f} nats after {done:,} steps of Adam"

    return work


def _bits():
    import numpy as np

    return np.random.default_rng(0).integers(2, size=(SEQUENCES, SITES))


def network():
    import enrichcat as ec

    sequences = _bits().astype(str).tolist()

    def work():
        fitted = ec.MatrixProductState.fit(ec.Corpus.from_sequences(sequences), bond=BOND)
        assert max(fitted.bonds) == BOND and len(fitted.sample(200, seed=0)) == 200

    return work


def network_quimb():
    import numpy as np
    from quimb.tensor import MatrixProductState

    bits = _bits()

    def work():
        counts = np.bincount(np.ravel_multi_index(bits.T, (2,) * SITES), minlength=2**SITES)
        psi = np.sqrt(counts / SEQUENCES)
        fitted = MatrixProductState.from_dense(psi, dims=2, max_bond=BOND, cutoff=0.0)
        assert fitted.max_bond() == BOND and len(list(fitted.sample(200, seed=0))) == 200

    return work


def cases(folder):
    book = real(folder, "kjv.txt")
    letters = partial(learn, book, 12, "characters")
    name = "learn a network from kjv, 12 characters, bond"
    yield Case(
        f"{name} 32",
        partial(letters, 32, -22),
        "torch",
        partial(learn_torch, book, 32, -21.5),
        once=True,
    )
    yield Case(f"{name} 64", partial(letters, 64, -20), once=True)
    yield Case(
        "learn a network from kjv, 4 words, bond 32",
        partial(learn, book, 4, "words", 32, -19.5),
        once=True,
    )
    name = f"fit a network to {SEQUENCES:,} strings of {SITES} bits, and draw 200"
    yield Case(name, network, "quimb", network_quimb)
