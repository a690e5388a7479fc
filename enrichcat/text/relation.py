"""Which continuations follow which contexts, as a profunctor between two sets."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from .. import scalars
from ..errors import InvalidInput
from ..markers import Phrase, Word
from ..scalars import Scalar
from ..theory import TRUTH, UNIT_INTERVAL, EnrichedCategory, Profunctor, Quantale, shortcut
from ..theory.matrices.matrix import Matrix
from ..theory.objects import Roster
from .reading.splitting import Splitter
from .state import State

Label = Word | Phrase  # a word for one site, and a phrase for several, as an operator's labels are


class Labels(EnrichedCategory[Label, Any]):
    """What occurs at some sites, with no arrows but the identities."""

    _fixed_ = ("base", "_objects", "_splitter")

    base: Quantale

    def __init__(self, labels: Iterable[Label], splitter: Splitter, base: Quantale) -> None:
        self.base, self._objects, self._splitter = base, Roster(sorted(labels)), splitter

    def hom(self, a: Label, b: Label) -> Any:
        return self.base.unit if self._listed(a) == self._listed(b) else self.base.bottom

    def objects(self) -> Sequence[Label]:
        return self._objects

    def canonical(self, a: Any) -> Label:
        """A string is split as the corpus was."""
        is_listed = isinstance(a, Word | tuple) and a in self._objects
        return a if is_listed else _label(self._splitter.phrase(a))

    @shortcut
    def homs_from(self, a: Label) -> dict[Label, Any]:
        return {self._listed(a): self.base.unit}

    @shortcut
    def homs_to(self, b: Label) -> dict[Label, Any]:
        return {self._listed(b): self.base.unit}

    def __repr__(self) -> str:
        return f"<{len(self._objects):,} labels, with no arrows between them>"

    def _listed(self, a: Any) -> Label:
        self._objects.position(label := self.canonical(a))
        return label


def relation(
    state: State, weights: Mapping[Phrase, Scalar], open_sites: Sequence[int], graded: bool
) -> Profunctor[Label, Label, Any]:
    """Φ(s, x) = π(x | s) if it is graded, and otherwise whether that is positive."""
    closed = [site for site in range(state.length) if site not in open_sites]
    if not (open_sites and closed):
        raise InvalidInput(f"the open sites {open_sites} leave no context, or no continuation")
    rows: dict[Label, dict[Label, Any]] = defaultdict(dict)
    for sequence, weight in weights.items():
        s, x = (_label(tuple([sequence[i] for i in sites])) for sites in (closed, open_sites))
        rows[s][x] = weight if graded else True
    with scalars.only(state.domain) as seen:
        if graded:
            scalars.note(state._precision_, *weights.values())
            share = cache(scalars.divide)
            for s, row in rows.items():
                total = scalars.total(row.values())
                rows[s] = {x: share(weight, total) for x, weight in row.items()}
    base: Quantale = UNIT_INTERVAL if graded else TRUTH
    continuations = {x for row in rows.values() for x in row}
    ends = Labels(rows, state.splitter, base), Labels(continuations, state.splitter, base)
    sources, targets = (each.objects() for each in ends)
    matrix = Matrix.of_rows(base, sources, targets, [rows[s] for s in sources])
    return Profunctor(*ends, matrix)._rests_on_(seen.origin())


def _label(phrase: Phrase) -> Label:
    return phrase[0] if len(phrase) == 1 else phrase
