"""The backends of functors, of what is made from them, and of full faithfulness."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np
from attrs import evolve

from ...errors import surely
from ..laws import Axiom, Case, GaveUp, Law, Proposal, proposal
from ..matrices.arithmetic import screen_for
from ..matrices.matrix import DENSE, Matrix
from ..matrices.triangles import failing, unclear
from ..objects import listing, object_array
from ..reports import Report, Verdict
from .bases import has_arrays
from .categories import (
    CategoryBackend,
    Positions,
    by_matrix,
    is_matrix_of,
    matrix_for_proof,
    outside,
)
from .constructions import is_strong
from .protocol import FEW, Backend, Objects, backend_of, doubted, is_lawful

BY_THEOREM = "a functor by a theorem"
BY_GENERATORS = "generating arrows, as the target is a category"
BY_MATRICES = "the tables of the objects and of their images"
VISITS = 2_400  # allowed to its sample, where each hom may visit every object


class FunctorBackend(Backend):
    """C(a, b) ≤ D(Fa, Fb), along generating arrows or on the source's matrix."""

    definitions: ClassVar[tuple[str, ...]] = ()

    def decider(self, law: Law) -> Callable[..., bool] | None:
        F, at_least = self.structure, backend_of(self.structure.target).hom_at_least
        if law.key is not Axiom.FUNCTORIALITY:
            return None
        return lambda a, b: at_least(F.image(a), F.image(b), F.source.hom(a, b))

    def theorem(self, budget: int) -> Proposal | None:
        """An answer for all objects, from how the functor was made."""
        return None

    def prove(self, law: Law, objects: Objects, budget: int) -> Proposal | None:
        if law.key is not Axiom.FUNCTORIALITY:
            return None
        whole = objects is None and (self.theorem(budget) or self._on_generators(law, budget))
        return whole or self._on_matrix(objects, budget)

    def _on_generators(self, law: Law, budget: int) -> Proposal | None:
        F, decide = self.structure, FunctorBackend.decider(self, law)
        arrows = backend_of(F.source).generators() if is_lawful(F.target) else None
        if decide is None or arrows is None or len(arrows) > budget:
            return None
        if (objects := listing(F.source.objects)) is None or len(objects) > budget:
            return None
        for a in objects:  # some may lie on no arrow
            F.image(a)
        suspects = doubted(law, decide, map(tuple, arrows))
        return proposal(BY_GENERATORS, len(arrows) + len(objects), suspects=suspects)

    def _on_matrix(self, objects: Objects, budget: int) -> Proposal | None:
        F, C, D = self.structure, self.structure.source, self.structure.target
        if (source := matrix_for_proof(C, objects, budget)) is None:
            return None
        images, cases = [F.image(a) for a in source.objects], len(source.objects) ** 2
        many = len(source.rows) > len(images) + 100 and is_lawful(C.base)
        inside = many and not any(True for _ in outside(source, budget))  # or ⊗ 1 may change a hom
        if inside and (target := matrix_for_proof(D, None, 0)):
            places = [target.find(D.canonical(image)) for image in images]
            premises = is_matrix_of(C, source), is_matrix_of(D, target)
            return by_matrix(
                source, _above_images(source, target, places, budget), cases, *premises
            )
        if len(source.rows) > budget:
            return None
        at_least, homs = backend_of(D).hom_at_least, source.values[source.codes].tolist()
        arrows = zip(source.rows.tolist(), source.cols.tolist(), homs, strict=True)
        suspects = ((a, b) for a, b, u in arrows if not surely(at_least, images[a], images[b], u))
        return by_matrix(source, suspects, cases, is_matrix_of(C, source))


def _above_images(source: Matrix, target: Matrix, places: Sequence[Any], budget: int) -> Positions:
    """Where C(a, b) ⊗ 1 ≤ D(Fa, Fb) may fail, if F takes the objects to these places."""
    V, place = source.base, np.array(places, np.int64)
    values = np.concatenate([source.values, target.values])
    values = np.concatenate([values, object_array([V.unit]).astype(values.dtype)])
    found = target.lookup(place[source.rows], place[source.cols]) + len(source.values)
    codes = (source.codes, np.full(len(found), len(values) - 1), found)
    screen = screen_for(V, values)
    return failing(V, values, screen, [unclear(screen, (source.rows, source.cols), codes)], budget)


class IdentityBackend(FunctorBackend):
    definitions = ("__call__", "image")

    def is_lawful(self) -> bool:
        return is_lawful(self.structure.source.base)


class OppositeFunctorBackend(FunctorBackend):
    """The opposite of a functor is a functor."""

    definitions = ("__call__", "image")

    def theorem(self, budget: int) -> Proposal | None:
        answer = _answer(self.structure.functor, budget)
        return answer and evolve(answer, suspects=(case[::-1] for case in answer.suspects))


class ChangedFunctorBackend(FunctorBackend):
    """A monotone map keeps the inequality, where the target's homs lie in its base."""

    definitions = ("__call__", "image")

    def theorem(self, budget: int) -> Proposal | None:
        F = self.structure.functor
        is_kept = is_strong(self.structure.change) and is_lawful(F.target)
        return _proof(F, budget) if is_kept else None


class CompositeBackend(FunctorBackend):
    """A composite of functors is a functor."""

    definitions = ("__call__", "image")

    def theorem(self, budget: int) -> Proposal | None:
        F, G = self.structure.functor, self.structure.other
        if not (F.target is G.source or (is_lawful(F.target) and is_lawful(G.source))):
            return None  # categories of a user's that are equal may still have other homs
        if not (first := _proof(F, budget)) or not (second := _proof(G, budget)):
            return None
        return Proposal(
            Report.merge([first.report, second.report]),
            premises=(*first.premises, *second.premises),
            samples=min(first.samples, second.samples),
        )


def _answer(F: Any, budget: int) -> Proposal | None:
    """What F's own backend says of it, with F's law as one more premise."""
    if not is_lawful(F.source.base):
        return None
    if is_lawful(F):
        return proposal(BY_THEOREM, 1)
    answer: Proposal | None = backend_of(F).prove(law := F._functoriality_(), None, budget)
    return answer and evolve(answer, premises=(*answer.premises, law))


def _proof(F: Any, budget: int) -> Proposal | None:
    """The same, if it casts no doubt on F."""
    answer = _answer(F, budget)
    if answer is None or answer.report.verdict is not Verdict.PROVED:
        return None
    try:
        return None if any(True for _ in answer.suspects) else answer
    except GaveUp:
        return None


class FaithfulnessBackend(Backend):
    """It compares the source's matrix with that of the images."""

    def prove(self, law: Law, objects: Objects, budget: int) -> Proposal | None:
        F, C = self.structure.F, self.structure.F.source
        size = len((listing(C.objects) if objects is None else objects) or ())
        if size**2 <= FEW or size**2 not in DENSE or not has_arrays(C.base):
            return None
        if type(backend_of(F.target)).matrix is CategoryBackend.matrix:
            return None  # it would compute every hom, where the plain law stops at a failure
        if (ours := matrix_for_proof(C, objects, budget)) is None or not ours.has_array():
            return None
        theirs = matrix_for_proof(F.target, [F.image(a) for a in ours.objects], budget)
        if theirs is None or not theirs.has_array():
            return None
        places = [*ours.exceeding(theirs).tolist(), *theirs.exceeding(ours).tolist()]
        suspects: list[Case] = [(ours.objects[i], ours.objects[j]) for i, j in places[: budget + 1]]
        premises, samples = [is_matrix_of(C, ours)], max(4, VISITS // size)
        return proposal(BY_MATRICES, size**2, suspects=suspects, premises=premises, samples=samples)
