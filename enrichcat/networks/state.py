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
from ..scalars import arrays, divide, rounded
from ..scalars.arrays import Array
from ..scalars.precision import DOUBLE, Precision
from ..text import Corpus, PhraseIndex, State, storage
from ..text.containment import PREFIX, SUFFIX, built_in
from ..text.reading.sources import Source
from ..text.reading.splitting import Splitter, Tokenizer
from ..text.reading.vocabulary import Vocabulary
from ..theory import Preorder
from . import contraction, likelihood
from .classes import Classes, cluster
from .contraction import Chain, NetworkIndex, Sampler
from .sweep import sweep

MAX_SAMPLED = 10**8  # words in one call of sample
MAX_CLASSES = 2**11


class MatrixProductState(State):
    """A state ψ(x₀ … xₙ) = T₀[x₀] ⋯ Tₙ[xₙ], which gives weight to sequences that its corpus lacks.

    Make one with ``learn`` to predict, or with ``fit`` to compress.

    Attributes
    ----------
    alphabets
        For each site, the words that number the first axis of its tensor.
    discarded
        ``discarded[k]`` is the weight that ``fit`` dropped between the sites k and k + 1.
        After ``learn`` it is empty.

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
        cores: Chain,
        alphabets: Sequence[Sequence[Word]],
        splitter: Splitter,
        discarded: Sequence[float] = (),
        classes: Sequence[Classes] = (),
        precision: Precision = DOUBLE,
    ) -> None:
        """The cores are left-orthonormal, so they are readable from the right."""
        self._cores, self.alphabets = tuple(cores), tuple(map(tuple, alphabets))
        self._classes = tuple(classes or (Classes.singletons(len(core)) for core in cores))
        self.length, self.splitter, self.discarded = len(cores), splitter, tuple(discarded)
        self._precision_ = precision
        for core in self._cores:
            core.setflags(write=False)

    @classmethod
    def learn(
        cls, corpus: Corpus, bond: int = 32, seed: int = 0, *, classes: int = 256
    ) -> "MatrixProductState":
        """Maximise the likelihood Σ π(x)·ln ψ(x)², until held-out sequences gain no more.

        Parameters
        ----------
        corpus
            A corpus whose weights are numbers. A weight counts as so many occurrences.
        bond
            The largest side of a matrix.
        seed
            The same seed gives the same network.
        classes
            The most matrices at one site. If it has more words, words that have like neighbours
            share a matrix, up to a factor.

        Examples
        --------
        >>> corpus = Corpus.from_weights({"a x": 3, "b y": 1})
        >>> round(MatrixProductState.learn(corpus, bond=2).probability("a x"), 2)
        0.75
        """
        alphabets, columns, shares = _numbered(corpus)
        random = np.random.default_rng(_whole("seed", seed, least=0))
        bond = _whole("bond", bond, least=1)
        if (most := _whole("classes", classes, least=3)) > MAX_CLASSES:
            raise TooLarge(f"{most:,} classes are past the limit of {MAX_CLASSES:,}")
        # Where most weights are below 1, the median stands for one occurrence.
        once = min(float(np.median(shares)), float(rounded(divide(1, corpus.total))))
        counts = shares / max(once, 2.0**-53)
        grouped = cluster(columns, counts, most, random)
        pairs = zip(grouped, columns, strict=True)
        labels = np.array([each.of.astype(np.uint16)[column] for each, column in pairs])
        cores = likelihood.learn(labels, counts, bond, random)
        return cls(cores, alphabets, corpus.splitter, (), grouped, corpus._precision_)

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
        alphabets, columns, shares = _numbered(corpus)
        chain, discarded = sweep(columns, np.sqrt(shares), _whole("bond", bond, least=1))
        return cls(chain, alphabets, corpus.splitter, discarded, precision=corpus._precision_)

    @cached_property
    def tensors(self) -> tuple[Array, ...]:
        """For each site, an array with the axes (word, left bond, right bond).

        >>> network = MatrixProductState.fit(Corpus.from_sequences(["a x", "b y"]), bond=2)
        >>> [tensor.shape for tensor in network.tensors]
        [(2, 1, 2), (2, 2, 1)]
        """
        return tuple(map(contraction.expanded, self._cores, self._classes))

    @property
    def bonds(self) -> tuple[int, ...]:
        """The dimension between each site and the next.

        >>> network = MatrixProductState.fit(Corpus.from_sequences(["a x", "b y"]), bond=2)
        >>> network.bonds
        (2,)
        """
        return tuple(core.shape[2] for core in self._cores[:-1])

    @property
    def size(self) -> int:
        """How many numbers are stored. Where words share matrices, each has a class and a factor.

        >>> network = MatrixProductState.fit(Corpus.from_sequences(["a x", "b y"]), bond=2)
        >>> network.size
        8
        """
        words = sum(len(each.of) for each in self._classes if each.shared)
        return sum(core.size for core in self._cores) + 2 * words

    @cached_property
    def _ids(self) -> list[dict[Word, int]]:
        return [dict(zip(alphabet, count())) for alphabet in self.alphabets]

    @cached_property
    def _backwards(self) -> Chain:
        return contraction.mirrored(self._cores)

    @cached_property
    def _forwards(self) -> Chain:
        return contraction.turned(self._backwards)

    def _encode(self, words: Sequence[Iterable[Word]]) -> list[Array]:
        """The numbers of some words for each site, and −1 for those that the site lacks."""
        pairs = zip(self._ids, words, strict=True)
        return [np.fromiter(map(ids.get, some, repeat(-1)), np.int32) for ids, some in pairs]

    def _table(self, corpus: Corpus) -> tuple[Array, Array]:
        """A corpus's sequences as a row of our numbers for each site, and π."""
        alphabets, columns, shares = _numbered(corpus)
        self._compare(corpus)
        return np.array(list(map(np.take, self._encode(alphabets), columns))), shares

    def _compare(self, state: State) -> None:
        if state.length != self.length:
            raise InvalidInput(f"the states' lengths differ: {self.length} and {state.length}")

    def _amplitudes(self, columns: Array, floor: float = NOISE_FLOOR) -> Array:
        result: Array = (columns.min(axis=0) >= 0).astype(float)
        labels = []
        for each, column in zip(self._classes[::-1], columns[::-1], strict=True):
            result *= each.roots[column]
            labels.append(each.of.astype(np.int32)[column])
        order = argsort(labels)
        result[order] *= contraction.amplitudes(self._backwards, [c[order] for c in labels], floor)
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
        columns = np.array(self._encode(list(zip(*phrases, strict=True))))
        return list((self._amplitudes(columns) ** 2).tolist())

    def _sequence(self, given: Any) -> Phrase:
        if len(s := self.splitter.phrase(given)) != self.length:
            raise InvalidInput(
                f"this network's sequences have {self.length} words, "
                f"and {spell(s)!r:.60} has {len(s)}"
            )
        return s

    def log_likelihood(self, corpus: Corpus, *, skip_unknown: bool = False) -> float:
        """Σ π(x)·ln ψ(x)²: the mean for a sequence of the corpus, in nats.

        Parameters
        ----------
        corpus
            A corpus of the same length, such as some held-out text. Words are matched by name.
        skip_unknown
            A word that the network lacks at its site makes the mean −∞. If this is true, the
            sequences with such a word are left out.

        Examples
        --------
        >>> network = MatrixProductState.fit(Corpus.from_sequences(["a x", "b y"]), bond=2)
        >>> held_out = Corpus.from_sequences(["a x", "c x"])
        >>> network.log_likelihood(held_out)
        -inf
        >>> round(network.log_likelihood(held_out, skip_unknown=True), 3)
        -0.693
        """
        columns, shares = self._table(corpus)
        if skip_unknown:
            if not (known := columns.min(axis=0) >= 0).any():
                raise InvalidInput("every sequence of the corpus has a word that the network lacks")
            columns, shares = columns[:, known], shares[known]
        with np.errstate(divide="ignore"):
            logarithms = 2 * np.log(abs(self._amplitudes(columns, floor=0)))
        return float(np.average(logarithms, weights=shares))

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
        if isinstance(state, Corpus):
            columns, shares = self._table(state)
            return float(np.sqrt(shares) @ self._amplitudes(columns))
        self._compare(state)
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
        drawn = map(
            Classes.draw, self._classes, self._sampler.draw(count, random)[::-1], repeat(random)
        )
        pairs = zip(self.alphabets, (numbers.tolist() for numbers in drawn), strict=True)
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

    def save(self, path: Source) -> None:
        """Write the network whole or not at all, and only over a saved network or corpus.

        >>> import tempfile
        >>> network = MatrixProductState.fit(Corpus.from_sequences(["a x", "b y"]), bond=2)
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     network.save(f"{folder}/pairs")
        ...     MatrixProductState.load(f"{folder}/pairs") == network
        True
        """
        vocabulary = Vocabulary(self.known_words())
        with storage.writing(path) as file:
            sites = []
            for core, words, each in zip(self._cores, self.alphabets, self._classes, strict=True):
                parts = core.ravel(), vocabulary.encode(words), each.of, each.roots
                sites.append([core.shape, *(storage.put_array(file, part) for part in parts)])
            directory = {
                "version": storage.VERSION,
                "kind": "network",
                "tokenize": storage.tokenizer(self.splitter),
                "precision": self._precision_.name,
                "discarded": self.discarded,
                "words": file.json(vocabulary.words[1:-1]),
                "sites": sites,
            }
            file.finish(directory, storage.VERSION)

    @classmethod
    def load(cls, path: Source, *, tokenize: Tokenizer | None = None) -> "MatrixProductState":
        """Read a saved network, and verify all of it.

        Parameters
        ----------
        path
            A file that ``save`` wrote.
        tokenize
            The function that split the text, if one did, since a file cannot hold it.

        Examples
        --------
        >>> import tempfile
        >>> network = MatrixProductState.fit(Corpus.from_sequences(["a x", "b y"]), bond=2)
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     network.save(f"{folder}/pairs")
        ...     MatrixProductState.load(f"{folder}/pairs")
        <MatrixProductState: length 2, bond 2, 8 numbers>
        """
        file = storage.Reader(path, "network")
        about, splitter = file.directory, file.splitter(tokenize)
        with file.parsing():
            vocabulary, cores, alphabets, classes = (
                Vocabulary(file.json(about["words"])),
                [],
                [],
                [],
            )
            for shape, *parts in about["sites"]:
                core, words, of, roots = (storage.get_array(file, part).copy() for part in parts)
                cores.append(core.reshape(shape))
                alphabets.append(vocabulary.spell(words))
                classes.append(Classes(of, roots))
            precision = Precision[about["precision"]]
            network = cls(cores, alphabets, splitter, about["discarded"], classes, precision)
            if not network._is_canonical():
                raise file.damaged("its tensors are not a left-orthonormal chain")
        return network

    def _is_canonical(self) -> bool:
        """Do the bonds match, and is each core and each factor an isometry?"""
        width = 1
        for core, words, each in zip(self._cores, self.alphabets, self._classes, strict=True):
            matrix, norms = contraction.stacked(core), np.bincount(each.of, each.roots**2)
            if (len(norms), width, len(words)) != (*core.shape[:2], len(each.of)):
                return False
            if not (each.shared or each == Classes.singletons(len(words))):
                return False
            width = core.shape[2]
            if not (np.allclose(matrix.T @ matrix, np.eye(width)) and np.allclose(norms, 1)):
                return False
        return width == 1 and self.length > 1

    def index(self, containment: Preorder, open_sites: tuple[int, ...]) -> PhraseIndex:
        if (known := built_in(containment)) == SUFFIX:
            return NetworkIndex(self._backwards, self._classes, self._ids, open_sites, step=-1)
        if known == PREFIX:
            return NetworkIndex(self._forwards, self._classes, self._ids, open_sites, step=1)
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
        ours, theirs = ((n.alphabets, n.splitter, n._classes) for n in (self, other))
        return ours == theirs and all(map(np.array_equal, self._cores, other._cores))

    def __hash__(self) -> int:
        return hash((self.bonds, self.size))

    def __reduce__(self) -> tuple[object, ...]:
        words = self.alphabets, self.splitter
        return type(self), (self._cores, *words, self.discarded, self._classes, self._precision_)

    def __repr__(self) -> str:
        shape = f"length {self.length}, bond {max(self.bonds)}, {self.size:,} numbers"
        return f"<MatrixProductState: {shape}>"


def _numbered(corpus: Corpus) -> tuple[list[list[Word]], list[Array], Array]:
    """The words that occur at each site, the sequences as places among them, and π."""
    if not isinstance(corpus, Corpus):
        raise InvalidInput(f"this needs a Corpus, not {type(corpus).__name__}")
    table, alphabets, columns = corpus.table(), [], []
    shares = arrays.approximate(table.weights, corpus.total)
    for column in table.columns:
        occurs = np.bincount(column) > 0
        alphabets.append(corpus.vocabulary.spell(np.flatnonzero(occurs)))
        places = (np.cumsum(occurs) - 1).astype(np.min_scalar_type(len(alphabets[-1])))
        columns.append(places[column])
    return alphabets, columns, shares


def _whole(name: str, value: int, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, SupportsIndex) or value < least:
        raise InvalidInput(f"{name} is a whole number of at least {least}, not {value!r:.40}")
    return index(value)
