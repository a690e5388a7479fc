"""The category of a language model: a prompt and its continuations, up to a depth.

The hom from a text to a continuation is the product of the next-token probabilities on the way.
Reference: Bradley and Vigneaux, arXiv 2501.06662.
"""

import reprlib
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from random import Random
from statistics import median_low
from typing import Any, TypeAlias

import numpy as np

from .. import scalars
from ..errors import InvalidInput, TooLarge, Undecided, UnknownObject
from ..markers import END
from ..numerics.labelled import as_mapping
from ..progress import track
from ..scalars import Scalar
from ..scalars.precision import SINGLE, precision_of
from ..theory import CategoryBackend, EnrichedCategory, is_lawful, title
from ..theory.backends.categories import Branches

MAX_OBJECTS = 2_000_000
MAX_DEPTH = 1_000
PROBES = 5  # random descents that estimate the size before the tree is grown
# Doubles may sum to this much over 1, since a softmax in single precision is often handed over as
# Python's floats.
ROUNDING = 10 * SINGLE.tolerance

ONE = Fraction(1)
Text: TypeAlias = tuple[Any, ...]
Model: TypeAlias = Callable[[Text], Mapping[Any, Scalar]]


class TreeBackend(CategoryBackend):
    """The homs along the tree of continuations."""

    definitions = ("hom", "objects", "canonical", "_known", "_is_reached", "__contains__", "base")

    def is_sparse(self) -> bool:
        return True

    def homs_from(self, a: Text) -> dict[Text, Scalar]:
        found, after = [(self.structure._known(a), ONE)], self.structure._next
        for text, hom in found:
            found += [((*text, word), hom * p) for word, p in after.get(text, {}).items()]
        return {text: scalars.scalar(hom) for text, hom in found if hom != 0}

    def homs_to(self, b: Text) -> dict[Text, Scalar]:
        C = self.structure
        if not C._is_reached(b := C.canonical(b)):
            return {}
        found = [(b, ONE)]
        for k in reversed(range(len(C.prompt), len(b))):
            found.append((b[:k], C._next[b[:k]][b[k]] * found[-1][1]))
        return {text: scalars.scalar(hom) for text, hom in reversed(found) if hom != 0}

    def generators(self) -> Collection[tuple[Text, Text]]:
        return [(text[:-1], text) for text in self.structure.objects()[1:]]

    def is_lawful(self) -> bool:
        return is_lawful(self.structure.base)

    def branches(self) -> Branches:
        homs = [p for distribution in self.structure._next.values() for p in distribution.values()]
        floats = all(issubclass(kind, float) for kind in set(map(type, homs)))
        children = np.array(homs) if floats else np.fromiter(homs, object)
        return len(self.structure.objects()), [(children, np.ones_like(children))]


class ContinuationCategory(EnrichedCategory[Text, Scalar]):
    """The category of a prompt and its continuations under a language model.

    C(s, t) is the product of the next-token probabilities on the way from s to t, and 0 if t does
    not continue s.

    Parameters
    ----------
    next_token
        Takes a tuple of words, and gives {word or END: probability}. It is asked once for each
        text. The probabilities may sum to less than 1, and a word with probability 0 is left out.
    depth
        The most tokens that are added to the prompt.
    prompt
        A tuple of words, or a string, which is split at white space.
    max_objects
        The number of texts past which `TooLarge` is raised.

    Examples
    --------
    >>> coin = ContinuationCategory(lambda words: {"a": Fraction(1, 2), END: Fraction(1, 2)}, 2)
    >>> coin.objects()
    ((), ('a',), (END,), ('a', 'a'), ('a', END))
    >>> coin.hom((), ("a", END))
    Fraction(1, 4)
    """

    _fixed_ = ("depth", "prompt", "_next", "_objects")
    _backend_ = TreeBackend

    def __init__(
        self,
        next_token: Model,
        depth: int,
        prompt: str | Iterable[Any] = (),
        *,
        max_objects: int = MAX_OBJECTS,
    ) -> None:
        if not callable(next_token):
            raise InvalidInput(f"next_token must be a function, not {type(next_token).__name__}")
        if not isinstance(depth, int | np.integer) or depth < 0:
            raise InvalidInput(f"the depth must be a whole number, 0 or more, not {depth!r}")
        if depth > MAX_DEPTH:
            raise TooLarge(f"the depth {depth:,} passes the limit of {MAX_DEPTH:,}")
        self.depth, self.prompt = int(depth), self.canonical(prompt)
        if END in self.prompt[:-1]:
            raise InvalidInput("the prompt goes on after END")
        self._next: dict[Text, dict[Any, Scalar]] = {}
        with scalars.only(self.domain) as seen:
            self._objects = self._grow(next_token, max_objects)
        self.domain, self._exact_ = seen.footing(), seen.exact
        self._precision_ = seen.precision

    def _is_open(self, text: Text) -> bool:
        return len(text) < len(self.prompt) + self.depth and text[-1:] != (END,)

    def _ask(self, model: Model, text: Text) -> dict[Any, Scalar]:
        if text not in self._next:
            self._next[text] = _distribution(model(text), text)
        return self._next[text]

    def _estimate(self, model: Model, random: Random, limit: int) -> int:
        """The size, were every text of a level like the one on a random descent (Knuth)."""
        text, size, width = self.prompt, 1, 1
        while self._is_open(text) and size <= limit:
            size += width * len(words := self._ask(model, text))
            if not (onward := [word for word in words if word is not END]):
                break
            text, width = (*text, random.choice(onward)), width * len(onward)
        return size

    def _grow(self, model: Model, limit: int) -> tuple[Text, ...]:
        refusal = TooLarge(
            f"depth {self.depth} would give more than the limit of {limit:,} objects: "
            "lower the depth, keep fewer tokens at each step, or raise max_objects"
        )
        if median_low(self._estimate(model, Random(seed), limit) for seed in range(PROBES)) > limit:
            raise refusal
        texts = [self.prompt]
        for text in track(filter(self._is_open, texts), "Asking the model"):
            texts += [(*text, word) for word in self._ask(model, text)]
            if len(texts) > limit:
                raise refusal
        return tuple(texts)

    def objects(self) -> Sequence[Text]:
        """The texts, shortest first. Each starts with the prompt.

        >>> texts = ContinuationCategory(lambda words: {"ha": 0.5}, depth=2)
        >>> texts.objects()
        ((), ('ha',), ('ha', 'ha'))
        """
        return self._objects

    def canonical(self, a: Any) -> Text:
        """A text as a tuple of words. A string is split at white space.

        >>> texts = ContinuationCategory(lambda words: {"ha": 0.5}, depth=2)
        >>> texts.canonical("ha ha")
        ('ha', 'ha')
        """
        if isinstance(a, str):
            return tuple(unicodedata.normalize("NFC", a).split())
        if not isinstance(a, Iterable):
            raise InvalidInput(f"a text is a string or a tuple of words, not {reprlib.repr(a)}")
        return tuple(a)

    def __contains__(self, a: Any) -> bool:
        if not isinstance(a, Iterable):
            return False
        text = self.canonical(a)
        return text == self.prompt or (bool(text) and text[-1] in self._next.get(text[:-1], ()))

    def _known(self, a: Any) -> Text:
        if (text := self.canonical(a)) not in self:
            raise UnknownObject(
                f"{reprlib.repr(text)} is not a continuation of the prompt "
                f"{reprlib.repr(self.prompt)} that the model gives within depth {self.depth}"
            )
        return text

    def _is_reached(self, text: Text) -> bool:
        """Is its probability above 0? Past the depth the model was not asked."""
        if len(text) > (end := len(self.prompt) + self.depth) and text[:end] in self:
            return text[end - 1 : end] != (END,) and bool(self._known(text))
        return text in self

    def distribution(self, a: Any) -> dict[Any, Scalar]:
        """{word: probability} after the text a. It is empty at a leaf.

        >>> texts = ContinuationCategory(lambda words: {"ha": 0.5}, depth=2)
        >>> texts.distribution("ha"), texts.distribution("ha ha")
        ({'ha': 0.5}, {})
        """
        return dict(self._next.get(self._known(a), {}))

    def hom(self, a: Any, b: Any) -> Scalar:
        """The product of the next-token probabilities on the way from a to b.

        >>> texts = ContinuationCategory(lambda words: {"ha": 0.5}, depth=2)
        >>> texts.hom("", "ha ha")
        0.25
        """
        a, b = self._known(a), self.canonical(b)
        if b[: len(a)] != a or not self._is_reached(b):
            return Fraction(0)
        hom = ONE
        for k in range(len(a), len(b)):
            hom *= self._next[b[:k]][b[k]]
        return scalars.scalar(hom)

    def __repr__(self) -> str:
        prompt, size = reprlib.repr(self.prompt), len(self._objects)
        return f"<{title(self)}: {size:,} texts, to depth {self.depth} after {prompt}>"


def _distribution(given: Any, text: Text) -> dict[Any, Scalar]:
    """The positive probabilities. Where their symbols make them such is noted."""

    def refuse(why: str) -> InvalidInput:
        return InvalidInput(f"after {reprlib.repr(text)}, next_token gave {why}")

    if not isinstance(given := as_mapping(given), Mapping):
        raise refuse(f"a {type(given).__name__}, not a dictionary {{word: probability}}")
    kept, symbolic = {}, []
    for word, p in given.items():
        if not (type(p) is float and 0 < p <= 1):
            if not scalars.is_real(p):
                raise refuse(f"{word!r} the probability {reprlib.repr(p)}, which is no real number")
            scalars.note(precision_of(p))
            if scalars.is_symbolic(p := scalars.scalar(p)):
                symbolic.append(p)
            elif scalars.sign(p) < 0 or not scalars.leq(p, 1):
                raise refuse(f"{word!r} the probability {p}, which is outside [0, 1]")
            elif scalars.is_zero(p):
                continue
        kept[word] = p
    total = scalars.tidy(sum(kept.values()))
    scalars.note(total)
    limit = 1 if scalars.is_exact(total) else 1 + ROUNDING
    domain = scalars.Domain.where_positive(symbolic) if symbolic else scalars.EVERYWHERE
    try:
        with scalars.scope(domain):
            if not scalars.leq(total, limit):
                raise refuse(f"probabilities that sum to {total}, which is more than 1")
    except Undecided:
        scalars.note(scalars.Domain.where_positive([1 - total]))
    return kept
