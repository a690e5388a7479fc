"""The paper's statements for a whole corpus, from a few passes over arrays that they all share.

The audit shows that each count is a trace, that rows nest, and that every weight is positive. Under
``suffix`` and ``prefix`` it also shows that the phrases of one length partition the rows, so the
extensions of a phrase partition its own. ``recount`` ties those rows to the words.

Propositions 4.1 and 5.2 are about all phrases and all operators. No array bears on them.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from attrs import evolve

from ...operators import LoewnerOrder, PositiveOperator, Rows
from ...scalars import arrays, divide
from ...theory import Checkable, Claim, Law, Report, Screening, Verdict
from ...theory.accelerators.shortcuts import Pin
from ...theory.checking.checker import equipped
from ..category import PhraseOrder, TextCategory
from ..containment import ANYWHERE, PREFIX
from ..corpus import Corpus
from ..functor import DensityFunctor
from ..index import recount
from ..index.phrases import Audit
from ..index.trie import TrieIndex
from ..reading.sequences import Sequences
from .audited import SAMPLES, damage, damaged, screening
from .theorem import BY_ARRAYS, is_as_audited

BY_PARTS = "whole arrays: counts equal traces, and the parts of a phrase partition its rows"
BY_RECOUNT = "whole arrays: a phrase's rows hold just the sequences whose contexts contain it"
BY_COLUMNS = "whole arrays: the density's factor is M, as counted from the sequences"

_CORPUS = Pin(Corpus, ("table", "reduced_density", "index"))
_INDEX = Pin(TrieIndex)
_TEXT = Pin(TextCategory, ("canonical", "objects", "contexts", "extensions", "order", "laws"))
_ORDER = Pin(PhraseOrder, ("leq", "hom", "objects"))
_LOEWNER = Pin(LoewnerOrder, ("leq", "hom"))
_FUNCTOR = Pin(DensityFunctor, ("laws", "monotone_map"))


def array_proofs(text: TextCategory) -> "ArrayProofs | None":
    """None unless the weights are rational, and every definition is as the arrays assume."""
    corpus, index = text.state, text.index
    if not (isinstance(corpus, Corpus) and isinstance(index, TrieIndex)):
        return None
    rho = DensityFunctor(text)
    pinned = (
        (_CORPUS, corpus),
        (_INDEX, index),
        (_TEXT, text),
        (_ORDER, text.order),
        (_LOEWNER, LoewnerOrder()),
        (_FUNCTOR, rho),
    )
    covered = (
        all(pin.holds(thing) for pin, thing in pinned)
        and is_as_audited(rho)
        and is_as_audited(DensityFunctor(text, normalized=True))
        and index.containment == text.containment
        and all(index.amplitudes(i).rational for i in range(len(index.forest.shards)))
    )
    return ArrayProofs(text, corpus, index) if covered else None


class ArrayProofs:
    """Routes for one run through the paper. Each pass is made once, when a law first needs it."""

    def __init__(self, text: TextCategory, corpus: Corpus, index: TrieIndex) -> None:
        self._text, self._corpus, self._index = text, corpus, index

    def equip(self, statement: Checkable) -> Checkable:
        """The same laws, with a route for each that the arrays settle."""
        routes = self._routes()

        def routed(law: Law) -> Law:
            if (route := routes.get(law.name)) is None:
                return law
            return evolve(equipped(law), route=lambda objects, budget: route(law))

        laws = statement.laws()
        if routes.keys().isdisjoint(law.name for law in laws):
            return statement
        return Claim("", statement, *map(routed, laws))

    def _routes(self) -> dict[str, Callable[[Law], Screening]]:
        return {
            "ambiance vectors have the inner products of M's columns": self._by_columns,
            "sum over extensions": self._by_parts,
            "trace": self._by_nesting,
            "the diagonal is the distribution of continuations": self._by_recount,
            "mixture of extensions": self._by_parts,
            "mixture of contexts": self._by_parts,
            "a context has rank 1": self._by_parts,
            "functoriality": self._by_nesting,
        }

    def _by_nesting(self, law: Law) -> Screening:
        return screening(law, self._audit, BY_ARRAYS)

    def _by_parts(self, law: Law) -> Screening:
        return screening(law, self._audit, BY_PARTS, self._misplaced)

    def _by_recount(self, law: Law) -> Screening:
        return screening(law, self._audit, BY_RECOUNT, self._misplaced or self._unlike_sequences())

    def _by_columns(self, law: Law) -> Screening:
        density = self._corpus.reduced_density(self._text.open_sites)
        cases = len(density.basis) ** 2
        if flaw := self._unlike_columns(density):
            return damaged(BY_COLUMNS, cases, flaw)
        return Screening(Report(Verdict.PROVED, BY_COLUMNS, cases), samples=SAMPLES)

    @cached_property
    def _audit(self) -> Audit:
        return self._index.audit()

    @cached_property
    def _table(self) -> Sequences:
        return self._corpus.table()

    @cached_property
    def _misplaced(self) -> str:
        anywhere = self._text.containment == ANYWHERE
        return damage(self._audit) or recount.misplaced(
            self._index.forest, self._text.depth, anywhere=anywhere
        )

    def _unlike_sequences(self) -> str:
        opened = self._text.open_sites
        closed = [site for site in range(self._corpus.length) if site not in opened]
        reading = closed if self._text.containment == PREFIX else closed[::-1]
        return recount.unlike_sequences(self._index.forest, self._table, reading, opened)

    def _unlike_columns(self, density: PositiveOperator) -> str:
        """The density is a scale times Σ m mᵀ over some rows m, which must be all those of M."""
        match density._sum.terms:
            case [(scale, Rows() as part)] if scale == divide(1, arrays.total(self._table.weights)):
                if np.array_equal(part.numbers(), np.arange(len(part.matrix.indptr) - 1)):
                    vocabulary, opened = self._corpus.vocabulary, self._text.open_sites
                    return recount.unlike_columns(part.matrix, vocabulary, self._table, opened)
        return "the density is not a sum over every context"
