"""A matrix product state: ψ(x₀ … xₙ) = T₀[x₀]·T₁[x₁] ⋯ Tₙ[xₙ], with small matrices."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import count, repeat
from operator import index
from typing import Any, SupportsIndex

import numpy as np

from ..errors import InvalidInput, TooLarge, require
from ..markers import Phrase, Word, spell
from ..numerics.sorting import argsort
from ..scalars import arrays
from ..scalars.arrays import Array
from ..text import Corpus, PhraseIndex, State
from ..text.containment import PREFIX, SUFFIX, built_in
from ..text.reading.splitting import Splitter
from ..theory import Preorder
from . import contraction
from .contraction import Chain, NetworkIndex, Sampler
from .sweep import sweep

MAX_SAMPLED = 10**8  # words in one call of sample


class MatrixProductState(State):
    """A compressed state ψ(x₀ … xₙ) = T₀[x₀] ⋯ Tₙ[xₙ]. Make one with ``fit``.

    It gives weight to sequences that its corpus lacks.

    Attributes
    ----------
    tensors
        For each site, an array with the axes (word, left bond, right bond).
    alphabets
        For each site, the words that number the first axis of its tensor.
    discarded
        ``discarded[k]`` is the weight that the fit dropped between the sites k and k + 1.

    Examples
    --------
    >>> corpus = Corpus.from_sequences(["black dog", "white dog", "black cat"])
    >>> network = MatrixProductState.fit(corpus, bond=1)
    >>> round(network.probability("white cat"), 4)
    0.0764
    >>> round(network.overlap(corpus) ** 2 + sum(network.discarded), 12)
    1.0
    """

    NOISE_FLOOR = contraction.NOISE_FLOOR

    def __init__(
        self,
        chain: Chain,
        alphabets: Sequence[Sequence[Word]],
        splitter: Splitter,
        discarded: Sequence[float],
    ) -> None:
        """The tensors are left-orthonormal, so they are readable from the right."""
        self.tensors, self.alphabets = tuple(chain), tuple(map(tuple, alphabets))
        self.length, self.splitter, self.discarded = len(chain), splitter, tuple(discarded)
        for tensor in self.tensors:
            tensor.setflags(write=False)

    @classmethod
    def fit(cls, corpus: Corpus, bond: int) -> "MatrixProductState":
        """Sweep from left to right, keeping the top ``bond`` eigenvectors of each density.

        Parameters
        ----------
        corpus
            A corpus whose weights are numbers.
        bond
            The largest side of a matrix. With at least ``len(corpus)``, nothing is discarded.

        Examples
        --------
        >>> network = MatrixProductState.fit(Corpus.from_sequences(["a x", "b y"]), bond=2)
        >>> network
        <MatrixProductState: length 2, bond 2, 8 numbers>
        """
        if not isinstance(corpus, Corpus):
            raise InvalidInput(f"a network is fitted to a Corpus, not {type(corpus).__name__}")
        bond = _whole("bond", bond, least=1)
        alphabets, columns, amplitudes = _numbered(corpus)
        chain, discarded = sweep(columns, amplitudes, bond)
        return cls(chain, alphabets, corpus.splitter, discarded)

    @property
    def bonds(self) -> tuple[int, ...]:
        """The dimension between each site and the next.

        >>> network = MatrixProductState.fit(Corpus.from_sequences(["a x", "b y"]), bond=2)
        >>> network.bonds
        (2,)
        """
        return tuple(tensor.shape[2] for tensor in self.tensors[:-1])

    @property
    def size(self) -> int:
        """How many numbers the tensors hold.

        >>> network = MatrixProductState.fit(Corpus.from_sequences(["a x", "b y"]), bond=2)
        >>> network.size
        8
        """
        return sum(tensor.size for tensor in self.tensors)

    @cached_property
    def _ids(self) -> list[dict[Word, int]]:
        return [dict(zip(alphabet, count())) for alphabet in self.alphabets]

    @cached_property
    def _backwards(self) -> Chain:
        return contraction.mirrored(self.tensors)

    @cached_property
    def _forwards(self) -> Chain:
        return contraction.turned(self._backwards)

    def _encode(self, words: Sequence[Iterable[Word]]) -> list[Array]:
        """The numbers of some words for each site, and −1 for those that the site lacks."""
        pairs = zip(self._ids, words, strict=True)
        return [np.fromiter(map(ids.get, some, repeat(-1)), np.int32) for ids, some in pairs]

    def _amplitudes(self, columns: Sequence[Array]) -> Array:
        result = np.zeros(len(columns[0]))
        order = argsort(columns[::-1])
        order = order[np.all([column >= 0 for column in columns], axis=0)[order]]
        result[order] = contraction.amplitudes(self._backwards, [c[order] for c in columns[::-1]])
        return result

    def probability(self, sequence: Any) -> float:
        """ψ(x)², for a whole sequence x. For a phrase, ask a ``TextCategory``.

        >>> network = MatrixProductState.fit(Corpus.from_sequences(["a x", "b y"]), bond=2)
        >>> round(network.probability("a x"), 9)
        0.5
        """
        return self.probabilities([sequence])[0]

    def probabilities(self, sequences: Iterable[Any]) -> list[float]:
        """ψ(x)² for each of many whole sequences, far sooner than one at a time.

        >>> network = MatrixProductState.fit(Corpus.from_sequences(["a x", "b y"]), bond=2)
        >>> [round(p, 9) for p in network.probabilities(["a x", "a y"])]
        [0.5, 0.0]
        """
        if isinstance(sequences, str) or not isinstance(sequences, Iterable):
            raise InvalidInput(f"expected a collection of sequences, not {sequences!r:.40}")
        if not (phrases := list(map(self._sequence, sequences))):
            return []
        columns = self._encode(list(zip(*phrases, strict=True)))
        return list((self._amplitudes(columns) ** 2).tolist())

    def _sequence(self, given: Any) -> Phrase:
        if len(s := self.splitter.phrase(given)) != self.length:
            raise InvalidInput(
                f"this network's sequences have {self.length} words, "
                f"and {spell(s)!r:.60} has {len(s)}"
            )
        return s

    def overlap(self, state: "Corpus | MatrixProductState") -> float:
        """⟨ψ|φ⟩ = Σ ψ(x)·φ(x). Its square is the fidelity.

        Parameters
        ----------
        state
            A corpus or a network of the same length. Words are matched by name.

        Examples
        --------
        >>> network = MatrixProductState.fit(Corpus.from_sequences(["a x", "b y"]), bond=2)
        >>> round(network.overlap(Corpus.from_sequences(["a x"])) ** 2, 9)
        0.5
        """
        if not isinstance(state, Corpus | MatrixProductState):
            raise InvalidInput(
                f"an overlap needs a Corpus or a MatrixProductState, not {type(state).__name__}"
            )
        if state.length != self.length:
            raise InvalidInput(f"the states' lengths differ: {self.length} and {state.length}")
        if isinstance(state, Corpus):
            alphabets, columns, amplitudes = _numbered(state)
            pairs = zip(self._encode(alphabets), columns, strict=True)
            return float(amplitudes @ self._amplitudes([ours[theirs] for ours, theirs in pairs]))
        environment = np.ones((1, 1))
        for A, B, at in zip(
            self.tensors, state.tensors, self._encode(state.alphabets), strict=True
        ):
            environment = contraction.transfer(A[at[at >= 0]], environment, B[at >= 0])
        return float(environment.item())

    def sample(self, count: int, seed: int | None = None) -> list[Phrase]:
        """Independent sequences, each with the probability ψ(x)².

        Parameters
        ----------
        count
            How many to draw.
        seed
            The same seed gives the same sequences.

        Examples
        --------
        >>> network = MatrixProductState.fit(Corpus.from_sequences(["a x", "b y"]), bond=2)
        >>> sorted(set(network.sample(50, seed=0)))
        [('a', 'x'), ('b', 'y')]
        """
        if (count := _whole("count", count, least=0)) * self.length > MAX_SAMPLED:
            raise TooLarge(f"{count:,} samples pass the limit of {MAX_SAMPLED:,} words in one call")
        random = np.random.default_rng(None if seed is None else _whole("seed", seed, least=0))
        pairs = zip(self.alphabets, self._sampler.draw(count, random)[::-1].tolist(), strict=True)
        return list(zip(*(map(words.__getitem__, at) for words, at in pairs), strict=True))

    @cached_property
    def _sampler(self) -> Sampler:
        return Sampler(self._backwards)

    def entropies(self) -> tuple[float, ...]:
        """The entanglement entropy −Σ λ ln λ at each bond, which is at most ln(bond).

        >>> network = MatrixProductState.fit(Corpus.from_sequences(["a x", "b y"]), bond=2)
        >>> [round(entropy, 3) for entropy in network.entropies()]
        [0.693]
        """
        spectra = (x[x > self.NOISE_FLOOR] for x in contraction.schmidt_weights(self._backwards))
        return tuple(max(0.0, float(-x @ np.log(x))) for x in spectra)[::-1]

    def to_quimb(self) -> Any:
        """A copy as a ``quimb.tensor.MatrixProductState``. Site k's index numbers its alphabet.

        It needs the ``quimb`` extra.

        >>> network = MatrixProductState.fit(Corpus.from_sequences(["a x", "b y"]), bond=2)
        >>> network.to_quimb().max_bond()  # doctest: +SKIP
        2
        """
        first, *middle, last = (tensor.copy() for tensor in self.tensors)
        quimb = require("quimb.tensor", "quimb")
        return quimb.MatrixProductState([first[:, 0], *middle, last[:, :, 0]], shape="plr")

    def index(self, containment: Preorder, open_sites: tuple[int, ...]) -> PhraseIndex:
        if (known := built_in(containment)) == SUFFIX:
            return NetworkIndex(self._backwards, self._ids, open_sites, step=-1)
        if known == PREFIX:
            return NetworkIndex(self._forwards, self._ids, open_sites, step=1)
        raise InvalidInput(
            f"a network supports suffix and prefix, not {known or 'a custom containment'}: "
            "only those two pin a phrase to fixed sites"
        )

    def known_words(self) -> Sequence[str]:
        return sorted({word for words in self.alphabets for word in words if isinstance(word, str)})

    def __eq__(self, other: object) -> bool:
        """Equal words and tensors. One vector ψ has many chains: compare those by ``overlap``."""
        if not isinstance(other, MatrixProductState):
            return NotImplemented
        alike = self.alphabets == other.alphabets and self.splitter == other.splitter
        return self is other or (alike and all(map(np.array_equal, self.tensors, other.tensors)))

    def __hash__(self) -> int:
        return hash((self.bonds, self.size))

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.tensors, self.alphabets, self.splitter, self.discarded)

    def __repr__(self) -> str:
        shape = f"length {self.length}, bond {max(self.bonds)}, {self.size:,} numbers"
        return f"<MatrixProductState: {shape}>"


def _numbered(corpus: Corpus) -> tuple[list[list[Word]], list[Array], Array]:
    """The words that occur at each site, the sequences as places among them, and √π."""
    table, alphabets, columns = corpus.table(), [], []
    amplitudes = np.sqrt(arrays.approximate(table.weights, corpus.total))
    for column in table.columns:
        occurs = np.bincount(column) > 0
        alphabets.append(corpus.vocabulary.spell(np.flatnonzero(occurs)))
        places = (np.cumsum(occurs) - 1).astype(np.min_scalar_type(len(alphabets[-1])))
        columns.append(places[column])
    return alphabets, columns, amplitudes


def _whole(name: str, value: int, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, SupportsIndex) or value < least:
        raise InvalidInput(f"{name} is a whole number of at least {least}, not {value!r:.40}")
    return index(value)
