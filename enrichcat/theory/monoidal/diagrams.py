"""Laws that say that a diagram commutes, and the backend that finds the few worth trying."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import Enum
from itertools import accumulate
from typing import Any, ClassVar

import numpy as np
from attrs import field, frozen

from ...escape import plain
from ..backends.categories import CategoryBackend
from ..backends.protocol import FEW, Backend, Objects, is_lawful, once
from ..laws import Case, Law, Proposal, proposal
from ..objects import listing
from ..reports import Counterexample, show
from .concrete import FINITE_SETS, LINEARIZE, Concrete

MAX_ARROWS = 10_000  # in a table


class Along(Enum):
    """The laws that claim something only along a chain of objects with arrows between them."""

    CHAINS, ASSOCIATIVITY = range(2)


@frozen
class Mismatch(Counterexample):
    """Its `objects` are the arrows at fault, and its sides are what the two paths make of them."""

    sentence: str = ""

    def __str__(self) -> str:
        said = self.sentence.format(*map(spelled, (*self.objects, self.left, self.right)))
        where = "".join(f", at {symbol} = {show(value)}" for symbol, value in self.values.items())
        return plain(f"{self.law} fails: {said}{where}")


@frozen
class Diagram(Law):
    """Two parallel arrows of the base are equal.

    `names` gives the arrows of each hom in their source, and last those of their target. The
    `sentence` has a place for one arrow of each of the former, and then for the two results.
    """

    base: Any = field(kw_only=True)
    names: Callable[..., Sequence[Sequence[Any]]] = field(kw_only=True)
    sentence: str = field(kw_only=True)

    def counterexample(self, objects: Case, sides: Sequence[Any], values: Any) -> Counterexample:
        if not isinstance(V := self.base, Concrete):
            return super().counterexample(objects, sides, values)
        *factors, results = self.names(*objects)
        i = V.witness(sides[0], sides[1], values) or 0
        places = np.unravel_index(i, list(map(len, factors)))
        arrows = tuple(names[int(place)] for names, place in zip(factors, places, strict=True))
        left, right = (V.renamed(V.image(f, i), results) for f in sides)
        return Mismatch(self.name, arrows, left, right, values, self.sentence)


def spelled(name: object) -> str:
    """An arrow, a pair of them, or a linear combination, as people write it.

    >>> spelled({"i": 2, ("j", "k"): -1})
    '2·i − (j, k)'
    """
    if type(name) is tuple:
        return f"({', '.join(map(spelled, name))})"
    if not isinstance(name, Mapping):
        return show(name)
    terms = (_coefficient(x) + spelled(f) for f, x in name.items())
    return " + ".join(terms).replace("+ -", "− ") or "0"


def _coefficient(x: object) -> str:
    written = f"({x})" if getattr(x, "is_Add", False) else show(x)
    return {"1": "", "-1": "-"}.get(written, f"{written}·")


def composable(C: Any) -> Callable[..., bool] | None:
    """The `given` of a diagram along some objects. Only one arrow leaves an initial object."""
    return (lambda *chain: all(map(C._linked_, chain, chain[1:]))) if is_lawful(C.base) else None


class DiagramBackend(Backend):
    """It lists the chains along which arrows compose, in place of all the tuples of objects."""

    definitions: ClassVar[tuple[str, ...]] = ()  # it asks the structure for all that it uses

    def faithful(self, C: Any) -> Any:
        """A category whose diagrams commute just where those of C do."""
        return C

    def prove(self, law: Law, objects: Objects, budget: int) -> Proposal | None:
        C = self.structure._carrier_()
        objects = listing(C.objects) if objects is None else objects
        if objects is None or not is_lawful(C.base) or len(objects) ** 2 > 4 * budget:
            return None
        if (cases := len(objects) ** law.arity) <= FEW:
            return None
        homs = once((id(C), Along), lambda: _homs(C, objects))
        C = self.faithful(C)
        is_tabled = C.base == FINITE_SETS and sum(sum(row.values()) for row in homs) <= MAX_ARROWS
        if law.key is Along.ASSOCIATIVITY and is_tabled:
            method, chains = "a table of composition", _unassociative(C, objects, homs)
        else:
            method, chains = "every chain of arrows", _chains(homs, law.arity)
        return proposal(method, cases, suspects=(tuple(objects[i] for i in c) for c in chains))


class VCategoryBackend(DiagramBackend, CategoryBackend):
    """A category has its homs in batches too."""

    definitions: ClassVar[tuple[str, ...]] = ()


class ChangeBackend(VCategoryBackend):
    definitions = ("hom", "composition", "unit")

    def faithful(self, C: Any) -> Any:
        return C.category if C.change is LINEARIZE else C


# For each object by its position, the homs from it that are not 0.
Homs = Sequence[Mapping[int, int]]


def _homs(C: Any, objects: Sequence[Any]) -> Homs:
    return [{j: n for j, b in enumerate(objects) if (n := C.hom(a, b)) != 0} for a in objects]


def _chains(homs: Homs, length: int) -> Iterator[Case]:
    if length == 1:
        return zip(range(len(homs)))
    return ((*chain, b) for chain in _chains(homs, length - 1) for b in homs[chain[-1]])


def _unassociative(C: Any, objects: Sequence[Any], homs: Homs) -> Iterator[Case]:
    """The objects along some f, g and h with (f then g) then h ≠ f then (g then h)."""
    pairs = list(_chains(homs, 2))
    sizes = [homs[a][b] for a, b in pairs]
    first = dict(zip(pairs, accumulate(sizes, initial=0), strict=False))
    sources, targets = np.repeat(np.array(pairs, int).reshape(-1, 2), sizes, axis=0).T
    table = np.zeros((len(sources), len(sources)), np.int16)
    for a, b, c in _chains(homs, 3):
        f, g, m, n = first[a, b], first[b, c], homs[a][b], homs[b][c]
        images = C.composition(objects[a], objects[b], objects[c]).at(np.arange(m * n))
        table[f : f + m, g : g + n] = first[a, c] + images.reshape(m, n)
    for g, (b, c) in enumerate(zip(sources, targets, strict=True)):
        F, H = np.flatnonzero(targets == b), np.flatnonzero(sources == c)
        for f, h in np.argwhere(table[np.ix_(table[F, g], H)] != table[np.ix_(F, table[g, H])])[:1]:
            yield sources[F[f]], b, c, targets[H[h]]
