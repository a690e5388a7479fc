"""Contractions of a chain of tensors: amplitudes, samples, and the operators of phrases.

A tensor T has the axes (word, near bond, far bond), so T[w] is a matrix, and an amplitude is the
product of one matrix from each site. A chain is *readable* if Σ_w T[w]·T[w]ᵀ = 1 at each site.
Then the sites ahead trace out to nothing: the squared norm of the product so far is the
probability of the words so far.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache, reduce
from itertools import chain, product
from math import prod
from random import Random
from typing import Any, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np

from ..errors import TooLarge
from ..markers import Phrase, Word, spell
from ..numerics.sorting import changes, groups
from ..operators import Frame, Framed
from ..scalars.arrays import Array
from ..text import PhraseIndex
from .classes import Classes

Chain: TypeAlias = Sequence[Array]

MAX_CONTINUATIONS = 10**6  # labels of an operator on several open sites
MAX_CONTRACTION = 2**28  # numbers in one array on the way to an operator
MAX_CONTEXTS = 10**5  # listed for one phrase
MAX_SQUEEZED = 2**11  # numbers in one matrix of a tensor that is rotated onto fewer words
KEPT = 2**24  # numbers in each cache
CHUNK = 2**21  # numbers in the arrays of one step of work

# A word less likely than this, given the words read before it, is rounding error. Even 100,000
# such words together stay within the tolerance that the laws allow to floats.
NOISE_FLOOR = 1e-14


def advance(vectors: Array, words: Array, tensor: Array) -> Array:
    """Each vector times the matrix of its own word."""
    result = np.empty((len(vectors), tensor.shape[2]))
    for word, positions in groups(words):
        result[positions] = vectors.take(positions, axis=0) @ tensor[word]
    return result


def squares(vectors: Array) -> Array:
    """The squared norms along the last axis."""
    return np.asarray(np.einsum("...i,...i->...", vectors, vectors))


def stacked(tensor: Array) -> Array:
    """The matrices of all the words, one above the other."""
    return tensor.reshape(-1, tensor.shape[-1])


def mirrored(chain: Chain) -> Chain:
    """The same state, from its other end."""
    return [tensor.transpose(0, 2, 1) for tensor in reversed(chain)]


def turned(chain: Chain) -> Chain:
    """A readable chain of the same state that starts from the other end, by a sweep of QR."""
    from scipy.linalg import qr

    isometries = []
    rest: Array = np.ones((1, 1))
    for tensor in chain:
        isometry, rest = qr(stacked(rest @ tensor), mode="economic", overwrite_a=True)
        isometries.append(np.ascontiguousarray(isometry).reshape(len(tensor), -1, len(rest)))
    isometries[-1] *= rest
    return mirrored(isometries)


def amplitudes(chain: Chain, columns: Sequence[Array], floor: float) -> Array:
    """The amplitude of each row of word numbers, and 0 if a word is less likely than the floor.

    The chain is readable. Neighbouring rows that start alike share that part of the work.
    """
    step = max(1, CHUNK // max(tensor.shape[2] for tensor in chain))
    result = np.empty(len(columns[0]))
    for start in range(0, len(result), step):
        part = [column[start : start + step] for column in columns]
        owner = np.zeros(len(part[0]), dtype=int)
        vectors: Array = np.ones((1, 1))
        weights: Array = np.ones(1)
        for tensor, words, changed in zip(chain, part, changes(part), strict=True):
            parents = owner[fresh := changed[:-1]]
            vectors = advance(vectors.take(parents, axis=0), words[fresh], tensor)
            least, weights = floor * weights[parents], squares(vectors)
            vectors[weights < least] = 0
            owner = np.cumsum(fresh) - 1
        result[start : start + step] = vectors[owner, 0]
    return result


def transfer(left: Array, environment: Array, right: Array) -> Array:
    """Σ_w left[w]ᵀ·environment·right[w]."""
    return np.asarray(stacked(left).T @ stacked(environment @ right))


def schmidt_weights(chain: Chain) -> Iterator[Array]:
    """At each bond of a readable chain, the spectrum of the density on either side."""
    environment: Array = np.ones((1, 1))
    for tensor in chain[:-1]:
        yield np.linalg.eigvalsh(environment := transfer(tensor, environment, tensor))


class Sampler:
    """Exact samples from a readable chain, one site at a time.

    After words with the product v, the next word w and the far bond b have the joint probability
    (v·T[w])_b². Drawing b first, then w given b, and forgetting b, gives w its own marginal. It
    costs about bond³ + vocabulary × bond, where weighing every word would cost vocabulary × bond².
    """

    def __init__(self, chain: Chain) -> None:
        self._chain = chain
        # Each tensor with its words rotated onto as few as hold each far bond's weight.
        self._brief = [np.asarray(np.linalg.qr(t.transpose(2, 0, 1), mode="r")) for t in chain]

    def draw(self, count: int, random: np.random.Generator) -> Array:
        """Word numbers: a row for each site, and a column for each sample."""
        pairs = list(zip(self._chain, self._brief, strict=True))
        step = max(1, CHUNK // max(len(tensor) + brief[..., 0].size for tensor, brief in pairs))
        words = np.empty((len(pairs), count), dtype=np.int32)
        for start in range(0, count, step):
            vectors = np.ones((min(step, count - start), 1))
            for row, (tensor, brief) in zip(words, pairs, strict=True):
                bonds = _choose(squares(np.tensordot(vectors, brief, (1, 2))), random)
                chosen = _choose(advance(vectors, bonds, tensor.T) ** 2, random)
                vectors = advance(vectors, chosen, tensor)
                vectors /= np.sqrt(squares(vectors))[:, None]
                row[start : start + step] = chosen
        return words


def _choose(weights: Array, random: np.random.Generator) -> Array:
    """A column for each row, in proportion to its weight."""
    running = np.cumsum(weights, axis=1)
    marks = random.random((len(running), 1)) * running[:, -1:]
    return np.asarray(np.argmax(running > marks, axis=1))


class NetworkIndex(PhraseIndex):
    """A network's phrases under ``suffix`` or ``prefix``, by contraction.

    The chain is read from the end at which a phrase is pinned. The words of the phrase pick one
    matrix each, the open sites keep their words as labels, and the other sites are traced out.
    Open sites at the two ends of the chain are contracted once, into a frame for all the operators.
    """

    total = 1.0

    def __init__(
        self,
        cores: Chain,
        classes: Sequence[Classes],
        alphabets: Sequence[Mapping[Word, int]],
        open_sites: tuple[int, ...],
        step: int,
    ) -> None:
        """The cores are readable, in the direction of the step. The rest are in site order."""
        sites = range(len(cores))[::step]
        self._classes, self._alphabets, self._step = classes[::step], alphabets[::step], step
        self._open = [sites.index(site) for site in open_sites]
        self._closed = [i for i in range(len(sites)) if i not in self._open]
        labels = prod(len(self._alphabets[i]) for i in self._open)
        if len(open_sites) > 1 and labels > MAX_CONTINUATIONS:
            raise TooLarge(
                f"the open sites {open_sites} of this network have {labels:,} continuations, "
                f"past the limit of {MAX_CONTINUATIONS:,}"
            )
        self._chain = tensors = list(cores)  # by word at an open site, and by class at the others
        for site in self._open:
            tensors[site] = expanded(cores[site], self._classes[site])
        first, last = self._closed[0], self._closed[-1]
        self._head, self._start = np.linalg.qr(_opened(np.ones((1, 1)), tensors[:first]))
        self._middle = prod(len(tensors[site]) for site in self._open if first < site < last)
        footprint = len(self._start) * self._middle * max(t.shape[2] for t in tensors)
        self._core = lru_cache(len(sites) + KEPT // (footprint + 2**7))(self._pinned)
        self._factor = lru_cache(KEPT // min(footprint**2 + 2**7, KEPT // 64))(self._traced)
        self.breadth = max(len(self._alphabets[site]) for site in self._closed)
        self._squeezed = cache(lambda site: _squeezed(tensors[site]))
        self._draws = WeakKeyDictionary[Random, Iterator[Phrase]]()

    def _pinned(self, words: Phrase) -> tuple[Array, float] | None:
        """The product up to the last of these words, as they are read, and its weight, if seen."""
        if not words:
            return self._start, 1.0
        site = self._closed[len(words) - 1]
        number, before = self._alphabets[site].get(words[-1]), self._core(words[:-1])
        if number is None or before is None:
            return None
        core = _opened(before[0], self._chain[self._after(len(words) - 1) : site])
        classes = self._classes[site]
        core = core @ self._chain[site][classes.of[number]] * classes.roots[number]
        weight = float(np.vdot(core, core))
        return (core, weight) if weight > NOISE_FLOOR * before[1] else None

    def _after(self, count: int) -> int:
        """The site that the product of so many words has come to."""
        return self._closed[count - 1] + 1 if count else self._closed[0]

    def _traced(self, words: Phrase) -> Array:
        """A Gram factor, by row, by axis of the head and label of the middle, and by last bond."""
        found = self._core(words)
        assert found is not None
        factor: Array = found[0][None]
        last = max(self._open)
        for site in range(self._after(len(words)), min(last, self._closed[-1]) + 1):
            if site in self._open:
                grown = _grown(factor, self._chain[site])
                factor = grown.reshape(len(grown), -1, grown.shape[-1])
            else:
                grown = _grown(factor, self._squeezed(site)).swapaxes(1, 2)
                factor = _fewer(grown.reshape(-1, *grown.shape[2:]))
        if last > self._closed[-1]:
            return factor
        return factor.swapaxes(1, 2).reshape(-1, factor.shape[1], 1)  # the rest traces out to 1

    def weight(self, s: Phrase) -> float:
        return found[1] if (found := self._core(s[:: self._step])) else 0.0

    def rows(self, s: Phrase) -> Framed | None:
        if not self.weight(s):
            return None
        factor = self._factor(s[:: self._step])
        if self._middle == 1:
            frame, coordinates = self._frame, factor.reshape(len(factor), -1)
        else:
            axes, triangle = np.linalg.qr(self._spread(factor).T)
            frame, coordinates = Frame(self._basis, axes.T), triangle.T
        return Framed(frame, coordinates)

    @cached_property
    def _tail(self) -> Array:
        """The open sites at the far end, with an orthonormal row for each bond that leads in."""
        last = self._closed[-1]
        width = self._chain[last].shape[2]
        return _opened(np.eye(width), self._chain[last + 1 :]).reshape(width, -1)

    @cached_property
    def _frame(self) -> Frame:
        size = len(self._start) * len(self._tail)
        _admit(size * len(self._basis))
        return Frame(self._basis, self._spread(np.eye(size).reshape(size, -1, len(self._tail))))

    def _spread(self, factor: Array) -> Array:
        """A factor's rows, with an entry for each continuation."""
        _admit(len(factor) * len(self._basis))
        rows: Array = self._head @ (factor @ self._tail).reshape(len(factor), len(self._start), -1)
        read = sorted(self._open)
        rows = rows.reshape(len(rows), *(len(self._alphabets[site]) for site in read))
        return rows.transpose(0, *(1 + read.index(i) for i in self._open)).reshape(len(rows), -1)

    @cached_property
    def _basis(self) -> tuple[Any, ...]:
        """The continuations: words for one open site, tuples for several."""
        alphabets = [self._alphabets[site] for site in self._open]
        return tuple(alphabets[0] if len(alphabets) == 1 else product(*alphabets))

    def extensions(self, s: Phrase) -> list[Phrase]:
        if len(s) == len(self._closed):
            return []
        words = s[:: self._step]
        longer = [(*words, word)[:: self._step] for word in self._alphabets[self._closed[len(s)]]]
        return [t for t, weight in zip(longer, self.weights(longer), strict=True) if weight]

    def contexts(self, s: Phrase) -> list[Phrase]:
        found = [s]
        for site in self._closed[len(s) :]:
            if len(found) * len(self._alphabets[site]) > MAX_CONTEXTS:
                raise TooLarge(
                    f"the network gives {spell(s)!r} too many contexts to list: "
                    f"the candidates pass the limit of {MAX_CONTEXTS:,}"
                )
            found = list(chain.from_iterable(map(self.extensions, found)))
        return found

    def random_context(self, random: Random) -> Phrase:
        """A context by its own probability. Each generator has a stock, as batches cost less."""
        while (context := next(self._draws.get(random, iter(())), None)) is None:
            generator = np.random.default_rng(random.getrandbits(64))
            drawn = self._sampler.draw(64, generator)
            columns = [
                self._words[site][self._classes[site].draw(drawn[site], generator)]
                for site in self._closed
            ]
            seen = filter(self._core, zip(*columns, strict=True))
            self._draws[random] = (words[:: self._step] for words in seen)
        return context

    @cached_property
    def _sampler(self) -> Sampler:
        return Sampler(self._chain[: self._closed[-1] + 1])

    @cached_property
    def _words(self) -> list[Array]:
        return [np.array(list(alphabet), dtype=object) for alphabet in self._alphabets]


def expanded(core: Array, classes: Classes) -> Array:
    """A matrix for each word, from a matrix for each class."""
    if not classes.shared:
        return core
    _admit(len(classes.of) * core[0].size)
    tensor: Array = core[classes.of]
    tensor *= classes.roots[:, None, None]
    tensor.setflags(write=False)
    return tensor


def _grown(factor: Array, tensor: Array) -> Array:
    """The factor times each word's matrix, with the word as the last axis but one."""
    _admit(factor[..., 0].size * tensor[:, 0].size)
    return (stacked(factor) @ tensor).swapaxes(0, 1).reshape(*factor.shape[:-1], len(tensor), -1)


def _opened(core: Array, tensors: Chain) -> Array:
    """The product carried through open sites: each row becomes a row for each of their words."""
    return reduce(lambda rows, tensor: stacked(_grown(rows, tensor)), tensors, core)


def _fewer(factor: Array) -> Array:
    """A factor with the same Gram matrix, and no more rows than a row has entries."""
    if len(factor) <= factor[0].size:
        return factor
    rows = factor.reshape(len(factor), -1)
    values, vectors = np.linalg.eigh(rows.T @ rows)
    kept = values > np.finfo(float).eps * values[-1]
    return np.reshape((vectors[:, kept] * np.sqrt(values[kept])).T, (-1, *factor.shape[1:]))


def _squeezed(tensor: Array) -> Array:
    """A tensor that traces out to the same, and sooner."""
    return _fewer(tensor) if tensor[0].size <= MAX_SQUEEZED else tensor


def _admit(numbers: int) -> None:
    if numbers > MAX_CONTRACTION:
        raise TooLarge(
            f"this contraction needs an array of {numbers:,} numbers, past the limit of "
            f"{MAX_CONTRACTION:,}: take a smaller bond, or open sites at one end"
        )
