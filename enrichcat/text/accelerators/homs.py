"""A text category's homs in batches, by rows, and along one-word extensions."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from random import Random
from typing import Any, TypeAlias

from attrs import evolve

from ...markers import Phrase
from ...operators import Rows
from ...scalars import Scalar, divide
from ...theory import Accelerator, Law, Screening, accelerates, accelerator, is_lawful
from ...theory.accelerators.homs import Branches
from ...theory.checking.checker import FEW, once
from ..category import PhraseOrder, TextCategory
from ..containment import ANYWHERE, Containment, built_in
from ..index.trie import TrieIndex
from .audited import screening

Chain: TypeAlias = tuple[Phrase, ...] | None

BY_COUNTS = "whole arrays: counts are positive and shrink along extensions, and their ratios cancel"
SAMPLES = 40  # cases for the plain law
LIGHT, DRAWS = 100, 5  # the most contexts of a phrase that is cheap to try; tries at drawing one


@accelerates(TextCategory, "weight", "_seen_weight", "__contains__", "base")
class TextHoms(Accelerator[Phrase, Scalar]):
    category: TextCategory

    def __init__(self, text: TextCategory) -> None:
        self.category, self.index, self.order = text, text.index, built_in(text.containment)

    def homs(self, pairs: Iterable[tuple[Phrase, Phrase]]) -> list[Scalar]:
        phrases, weights = self._weigh([s for a, b in pairs for s in (a, b)])
        ratio, leq = cache(divide), self.category.containment.leq  # ratios repeat often
        homs = []
        for i in range(0, len(phrases), 2):
            s, t = phrases[i], phrases[i + 1]
            whole = weights[i] or self.category._seen_weight(s)  # which refuses it
            homs.append(ratio(weights[i + 1] if leq(s, t) else 0, whole))
        return homs

    def _weigh(self, given: list[Any]) -> tuple[list[Phrase], list[Scalar]]:
        """Phrases and their weights. A tuple that is seen as it stands needs no tidying."""
        canonical, fits = self.category.canonical, range(1, self.category.depth + 1)
        phrases = [s if type(s) is tuple and len(s) in fits else canonical(s) for s in given]
        weights = self.index.weights(phrases)
        for i in [i for i, weight in enumerate(weights) if weight == 0]:
            if (s := canonical(phrases[i])) != phrases[i]:
                phrases[i], weights[i] = s, self.index.weight(s)
        return phrases, weights

    def is_sparse(self) -> bool:
        return self.order is not None and self.index.objects() is not None

    def homs_from(self, a: Phrase) -> dict[Phrase, Scalar]:
        if self.order is None or self.index.objects() is None:
            return super().homs_from(a)
        self.category._seen_weight(s := self.category.canonical(a))
        parts = set(chain.from_iterable(map(self.order.parts, self.index.contexts(s))))
        above = sorted((t for t in parts if self.order.leq(s, t)), key=lambda t: (len(t), t))
        return dict(zip(above, self.homs((s, t) for t in above), strict=True))

    def homs_to(self, b: Phrase) -> dict[Phrase, Scalar]:
        if self.order is None:
            return super().homs_to(b)
        t = self.category.canonical(b)
        below = self.order.parts(t) if self.index.weight(t) != 0 else []
        return dict(zip(below, self.homs((s, t) for s in below), strict=True))

    def proof(self, axiom: Law) -> Screening | None:
        """Counts are positive traces of nested rows, so homs are ratios in (0, 1] that cancel."""
        is_large = self.order is not None and len(self.index.objects() or ()) > FEW
        if not (is_large and is_lawful(self.category.base)):
            return None
        audit = once(self.index, self.index.audit)
        return audit and evolve(screening(axiom, audit, BY_COUNTS), samples=SAMPLES)

    def generators(self) -> Collection[tuple[Phrase, Phrase]] | None:
        if self.order is None or (objects := self.index.objects()) is None:
            return None
        return Extensions(objects, self.order)

    def branches(self) -> Branches | None:
        return None if self.order is None else self.index.branches()

    def chain(self, random: Random, length: int) -> Chain:
        """Random parts of a random context, each inside the next."""
        t, links = self.index.random_context(random), []
        for _ in range(length):
            if self.order:
                t = self.order.random_part(t, random)
            elif parts := self._own_parts(t):
                t = random.choice(parts)
            else:
                return None
            links.append(t)
        return tuple(reversed(links))

    def _own_parts(self, t: Phrase) -> list[Phrase]:
        text = self.category
        text.objects()  # refuses a corpus that is too large to scan for each sample
        return [s for s in ANYWHERE.parts(t) if text.containment.leq(s, t) and s in text]

    def light_chain(self, random: Random, length: int) -> Chain:
        """It ends in an extension with few contexts, whose hom is neither 0 nor 1."""
        if self.order is None or (arrow := self._light_extension(random)) is None:
            return self.chain(random, length)
        links = list(arrow)
        while len(links) < length:
            links.insert(0, self.order.random_part(links[0], random))
        return tuple(links[:length])

    def _light_extension(self, random: Random) -> tuple[Phrase, Phrase] | None:
        """A draw from a corpus may fall among the extensions of a frequent word: draw again."""
        for _ in range(DRAWS):
            arrow = self.index.light_extension(random)
            rows = (
                self.index.rows(arrow[0]) if arrow and isinstance(self.index, TrieIndex) else None
            )
            if not isinstance(rows, Rows) or len(rows.rows) <= LIGHT:
                break
        return arrow


class Extensions(Collection[tuple[Phrase, Phrase]]):
    """The one-word extensions s ≤ t among phrases listed shortest first, as a lazy collection."""

    def __init__(self, phrases: Sequence[Phrase], order: Containment) -> None:
        self._phrases, self._order = phrases, order

    def __iter__(self) -> Iterator[tuple[Phrase, Phrase]]:
        return ((s, t) for t in self._phrases for s in self._order.shortenings(t))

    def __len__(self) -> int:
        longer = len(self._phrases) - bisect_right(self._phrases, 1, key=len)
        return longer * len(self._order.ends)

    def __contains__(self, arrow: Any) -> bool:
        s, t = arrow
        return t in self._phrases and s in self._order.shortenings(t)


@accelerates(PhraseOrder, "leq", "base")
class OrderHoms(Accelerator[Phrase, bool]):
    """The order has the text category's arrows, while that is as it was defined."""

    def __init__(self, order: PhraseOrder) -> None:
        self.category, self.text = order, accelerator(order.text, shortcuts=())

    def is_sparse(self) -> bool:
        return isinstance(self.text, TextHoms) and self.text.is_sparse()

    def homs_from(self, a: Phrase) -> dict[Phrase, bool]:
        if not self.is_sparse():
            return super().homs_from(a)
        return dict.fromkeys(self.text.homs_from(a), True)

    def homs_to(self, b: Phrase) -> dict[Phrase, bool]:
        if not self.is_sparse():
            return super().homs_to(b)
        return dict.fromkeys(self.text.homs_to(b), True)

    def generators(self) -> Collection[tuple[Phrase, Phrase]] | None:
        return self.text.generators()

    def chain(self, random: Random, length: int) -> Chain:
        return self.text.chain(random, length)

    def light_chain(self, random: Random, length: int) -> Chain:
        return self.text.light_chain(random, length)
