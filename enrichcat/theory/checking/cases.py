"""The cases of a law: all of them, or a seeded sample."""

from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, groupby, product
from math import prod
from random import Random
from typing import Any

from ...errors import InvalidInput, Undecided
from ..laws import Case, Law
from ..objects import alike, listing
from ..sets import Listed, Region, infinite
from ..structures import Checkable, title

PROBES = 20  # the random objects tried as the next link of a chain


def ranges(law: Law, carrier: Checkable) -> tuple[Checkable, ...]:
    """What each argument of the law ranges over. An axiom keeps to its own structure."""
    return law.over or (carrier if law.of is None else law.of._carrier_(),) * law.arity


class Cases:
    """`chosen` has the objects to use in place of an owner's own, under the owner's id."""

    def __init__(
        self, law: Law, carrier: Checkable, chosen: Mapping[int, Sequence[Any]], probes: int
    ) -> None:
        ranged = ranges(law, carrier)
        spaces = {id(x): x for x in ranged}
        made = {key: _Space(x, chosen.get(key), probes) for key, x in spaces.items()}
        self._spaces = [made[id(owner)] for owner in ranged]
        self._pools = [space.objects for space in self._spaces if space.objects is not None]

    def number_at_most(self, limit: float) -> bool:
        size = prod(map(len, self._pools))
        return not size or (len(self._pools) == len(self._spaces) and size <= limit)

    def regions(self) -> list[Region] | None:
        """Where each argument ranges, if that is known and some of the ranges are infinite."""
        if not any(space.region for space in self._spaces):
            return None
        if any(space.region is None and not space.objects for space in self._spaces):
            return None
        return [space.region or Listed(space.objects or ()) for space in self._spaces]

    def has(self, case: Case) -> bool:
        return all(space.has(a) for space, a in zip(self._spaces, case, strict=True))

    def every(self) -> Iterator[Case]:
        return product(*self._pools) if all(map(len, self._pools)) else iter(())

    def sample(self, count: int, random: Random) -> Iterator[Case]:
        """Chains, so that premises hold. Every fourth case is of unrelated objects."""
        runs = [(space, len(list(run))) for space, run in groupby(self._spaces)]
        for turn in range(count):
            lengths = runs if turn % 4 < 3 else [(space, 1) for space in self._spaces]
            yield tuple(chain(*(space.chain(random, n) for space, n in lengths)))


class _Space:
    """Where one argument of a law ranges."""

    def __init__(self, owner: Checkable, chosen: Sequence[Any] | None, probes: int) -> None:
        self.owner, self.probes = owner, probes
        self.objects = listing(owner.objects) if chosen is None else chosen
        self.whole = chosen is None
        self.region = infinite(owner.objects()) if self.objects is None else None
        if self.objects is None and not (self.region or self.owner._chain_(Random(0), 1)):
            raise InvalidInput(
                f"{title(owner)} does not list what its laws range over, so not every case can "
                "be tried: give it a set such as sympy.Reals, pass some as objects=, or "
                "pass a strategy to enrichcat.testing.assert_laws"
            )

    def has(self, a: Any) -> bool:
        with suppress(ValueError):  # `in` cannot search a list of arrays
            if self.whole and isinstance(self.owner, Container) and a in self.owner:
                return True
        if self.objects is None:
            return a in self.region if self.region else not isinstance(self.owner, Container)
        tidy = getattr(self.owner, "canonical", lambda x: x)
        return any(alike(a, b) or alike(tidy(a), tidy(b)) for b in self.objects)

    def chain(self, random: Random, length: int) -> Case:
        if self.whole and (known := self.owner._chain_(random, length)):
            return known
        links = [self._draw(random)]
        while len(links) < length:
            probes = (self._draw(random) for _ in range(PROBES))
            links.append(next((b for b in probes if self._will_do(links[-1], b)), links[-1]))
        return tuple(links)

    def _draw(self, random: Random) -> Any:
        return self.region.draw(random) if self.region else random.choice(self.objects or ())

    def _will_do(self, a: object, b: object) -> bool:
        """Is b linked to a? Once the probes are spent, any object will do."""
        self.probes -= 1
        try:
            return self.probes < 0 or self.owner._linked_(a, b)
        except (Undecided, ArithmeticError):  # the law itself will meet that
            return True
