"""The paper's statements and the slowest searches on a book, and beside their definitions on a
few of its verses. No other tool does either."""

import random
from functools import partial
from time import perf_counter

from .bench_cli import command
from .harness import Case
from .texts import real

VERSES = 60  # over 2,000 phrases, below which the checker tries every case anyway
OF_PHRASES = ("Lemma 3.1", "Proposition 3.1", "Proposition 3.2", "Corollary 3.1")


def _text(path, length, verses=None):
    from enrichcat import Corpus, TextCategory

    if verses is None:
        return TextCategory(Corpus.read(path, length=length))
    return TextCategory(Corpus.from_text(path.read_text().splitlines()[:verses], length))


def statements(path, plain):
    """Those about single phrases, which the plain laws can still prove on so little text."""
    from enrichcat import check
    from enrichcat.text.accelerators.statements import array_proofs
    from enrichcat.text.paper import STATEMENTS

    def work():
        proofs = array_proofs(text)
        for name in OF_PHRASES:
            claim = proofs.equip(STATEMENTS[name](text))
            assert check(claim, plain=plain).verdict == "proved"
        return f"{len(text.objects()):,} phrases"

    text = _text(path, 4, VERSES)
    return work


def first_search(path, word):
    """With the reading of the text, and the index that the first search builds."""
    from enrichcat import DensityFunctor

    def work():
        assert len(DensityFunctor(_text(path, 3)).below(word)) == 20

    return work


def slowest_search(path, length, direction):
    """Of the 3 most frequent words and 20 others, drawn evenly in the logarithm of their rank."""
    from enrichcat import DensityFunctor

    text, draw = _text(path, length), random.Random(0).random
    words = sorted(text.state.known_words(), key=text.weight, reverse=True)
    chosen = words[:3] + [words[int(len(words) ** draw()) - 1] for _ in range(20)]
    find = getattr(DensityFunctor(text), direction)

    def seconds(word):
        start = perf_counter()
        assert not find(word).undecided
        return perf_counter() - start

    slowest = max(sorted(chosen, key=seconds)[-5:], key=seconds)  # a first run may import or index
    return lambda: (find(slowest), slowest)[1]


def all_below(path, plain):
    from enrichcat import DensityFunctor

    rho, s = DensityFunctor(text := _text(path, 3, VERSES)), ("and",)

    def by_definition():
        own = rho(s)
        return {t for t in text.objects() if not text.order.leq(s, t) and rho(t) <= own}

    def work():
        found = by_definition() if plain else set(rho.below(s, None, markers=True))
        assert found == expected

    expected = by_definition()
    return work


def cases(folder):
    book = real(folder, "kjv.txt").resolve()
    yield Case("check --all, kjv", partial(command, "proved", book, "check", "--all"))
    for name, job in (("Section 3 of the paper", statements), ('all below "and"', all_below)):
        peers = (("the definitions", partial(job, book, True)),)
        yield Case(f"{name}, {VERSES} verses", partial(job, book, False), peers, seconds=1)
    yield Case('read and search below "lord", kjv', partial(first_search, book, "lord"), seconds=1)
    for length in (3, 5):
        for direction in ("below", "above"):
            job = partial(slowest_search, book, length, direction)
            yield Case(f"slowest top 20 {direction}, kjv, length {length}", job, seconds=0.5)
