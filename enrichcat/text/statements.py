"""The paper's statements for a whole corpus, from a few passes over arrays that they all share.

The audit shows that each count is a trace, that rows nest, and that every weight is positive. Under
``suffix`` and ``prefix`` it also shows that the phrases of one length partition the rows, so the
extensions of a phrase partition its own. A recount ties those rows to the words.

Propositions 4.1 and 5.2 are about all phrases and all operators. No array bears on them.
"""

from collections.abc import Callable
from enum import Enum
from functools import cached_property

import numpy as np
from attrs import evolve

from ..operators import PositiveOperator, Rows
from ..scalars import arrays, divide
from ..theory import Axiom, Checkable, Claim, Law, Proposal, backend_of, proposal
from ..theory.backends.protocol import redefines
from ..theory.checking.checker import backend_for
from .backends import BY_ARRAYS, SAMPLES, DensityBackend, Identity, by_audit, damage, damaged
from .category import TextCategory
from .containment import ANYWHERE, PREFIX
from .corpus import Corpus
from .functor import DensityFunctor
from .index import audit
from .index.trie import TrieIndex
from .reading.sequences import Sequences
from .state import Audit

BY_PARTS = "whole arrays: counts equal traces, and the parts of a phrase partition its rows"
BY_RECOUNT = "whole arrays: a phrase's rows hold just the sequences whose contexts contain it"
BY_COLUMNS = "whole arrays: the density's factor is M, as counted from the sequences"


def array_proofs(text: TextCategory) -> "ArrayProofs | None":
    """None unless the weights are rational, and every definition is as the arrays assume."""
    corpus, index = text.state, text.index
    if not (isinstance(corpus, Corpus) and type(index) is TrieIndex):
        return None
    backends = [backend_of(DensityFunctor(text, normalized)) for normalized in (False, True)]
    covered = (
        not redefines(corpus, Corpus, ("table", "reduced_density", "index"))
        and not redefines(text, TextCategory, ("contexts", "extensions", "order", "laws"))
        and all(isinstance(each, DensityBackend) and each.is_as_audited() for each in backends)
        and index.containment == text.containment
        and all(index.amplitudes(i).rational for i in range(len(index.forest.shards)))
    )
    return ArrayProofs(text, corpus, index) if covered else None


class ArrayProofs:
    """Routes for one run through the paper. Each pass is made once, when a law first needs it."""

    def __init__(self, text: TextCategory, corpus: Corpus, index: TrieIndex) -> None:
        self._text, self._corpus, self._index = text, corpus, index

    def routed(self, statement: Checkable) -> Checkable:
        """The same laws, with a route for each that the arrays settle."""
        routes: dict[Enum | None, Callable[[Law], Proposal]] = {
            Axiom.FUNCTORIALITY: self._by_nesting,
            Identity.TRACE: self._by_nesting,
            Identity.AMBIANCE: self._by_columns,
            Identity.DIAGONAL: self._by_recount,
            **dict.fromkeys([Identity.SUM, Identity.MIXTURE, Identity.RANK], self._by_parts),
        }

        def routed(law: Law) -> Law:
            if (route := routes.get(law.key)) is None:
                return law
            return evolve(law, route=lambda *_: route(law), decide=backend_for(law).decider(law))

        laws = statement.laws()
        is_covered = any(law.key in routes for law in laws)
        return Claim("", statement, *map(routed, laws)) if is_covered else statement

    def _by_nesting(self, law: Law) -> Proposal:
        return by_audit(law, self._audit, BY_ARRAYS)

    def _by_parts(self, law: Law) -> Proposal:
        return by_audit(law, self._audit, BY_PARTS, self._misplaced)

    def _by_recount(self, law: Law) -> Proposal:
        return by_audit(law, self._audit, BY_RECOUNT, self._misplaced or self._unlike_sequences())

    def _by_columns(self, law: Law) -> Proposal:
        density = self._corpus.reduced_density(self._text.open_sites)
        cases = len(density.basis) ** 2
        if flaw := self._unlike_columns(density):
            return damaged(BY_COLUMNS, cases, flaw)
        return proposal(BY_COLUMNS, cases, samples=SAMPLES)

    @cached_property
    def _audit(self) -> Audit:
        return self._index.audit()

    @cached_property
    def _table(self) -> Sequences:
        return self._corpus.table()

    @cached_property
    def _misplaced(self) -> str:
        anywhere = self._text.containment == ANYWHERE
        return damage(self._audit) or audit.misplaced(
            self._index.forest, self._text.depth, anywhere=anywhere
        )

    def _unlike_sequences(self) -> str:
        opened = self._text.open_sites
        closed = [site for site in range(self._corpus.length) if site not in opened]
        reading = closed if self._text.containment == PREFIX else closed[::-1]
        return audit.unlike_sequences(self._index.forest, self._table, reading, opened)

    def _unlike_columns(self, density: PositiveOperator) -> str:
        """The density is a scale times Σ m mᵀ over some rows m, which must be all those of M."""
        match density._sum.terms:
            case [(scale, Rows() as part)] if scale == divide(1, arrays.total(self._table.weights)):
                if np.array_equal(part.numbers(), np.arange(len(part.matrix.indptr) - 1)):
                    vocabulary, opened = self._corpus.vocabulary, self._text.open_sites
                    return audit.unlike_columns(part.matrix, vocabulary, self._table, opened)
        return "the density is not a sum over every context"
