"""Enriched categories (Definition 5.2), and preorders as those over the truth values."""

import math
import pkgutil
from abc import abstractmethod
from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from itertools import islice
from random import Random
from typing import TYPE_CHECKING, Any

from .. import scalars
from ..errors import InvalidInput
from .accelerators.shortcuts import has_shortcut, vouched
from .bases import MonoidalPreorder, require_base
from .changes import BaseChange, at_least_unit, not_bottom
from .laws import Law, Structure, require_members, title
from .quantales import TRUTH, UNIT_INTERVAL
from .sequences import MAX_LISTED, as_key, listed, listing

if TYPE_CHECKING:
    from .accelerators.tables import Table
    from .functors import EnrichedFunctor


class EnrichedCategory(Structure):
    """A value C(a, b) of the base for each pair, with 1 ≤ C(a,a) and C(a,b) ⊗ C(b,c) ≤ C(a,c).

    Define ``hom``. Define ``objects`` too, and ``check`` can prove the laws.

    >>> from fractions import Fraction
    >>> from enrichcat.theory import check
    >>> class Divides(EnrichedCategory):
    ...     def hom(self, a, b):
    ...         return Fraction(a, b) if b % a == 0 else 0
    >>> print(check(Divides().restrict(range(1, 30))).verdict)
    proved
    """

    base: MonoidalPreorder = UNIT_INTERVAL

    @abstractmethod
    def hom(self, a: Any, b: Any) -> Any:
        """C(a, b)."""

    # Other ways to ask for homs. A proof uses an override only if it is marked as a shortcut.

    def homs(self, pairs: Iterable[tuple[Any, Any]]) -> list[Any]:
        """The hom of each pair."""
        return [self.hom(a, b) for a, b in pairs]

    def hom_at_least(self, a: Any, b: Any, value: Any) -> bool:
        """Is value ≤ C(a, b)?"""
        hom = self.hom(a, b)
        scalars.note(hom)
        if not self.domain:
            return self.base.leq(value, hom)
        with scalars.scope(self.domain):
            return self.base.leq(value, hom)

    def homs_from(self, a: Any) -> dict[Any, Any]:
        """{b: C(a, b)}, without the bottom homs."""
        objects = self.listed_objects()
        return self._sparse(objects, vouched(self, "homs")([(a, b) for b in objects]))

    def homs_to(self, b: Any) -> dict[Any, Any]:
        """{a: C(a, b)}, without the bottom homs."""
        objects = self.listed_objects()
        return self._sparse(objects, vouched(self, "homs")([(a, b) for a in objects]))

    def _sparse(self, objects: Iterable[Any], homs: Collection[Any]) -> dict[Any, Any]:
        scalars.note(*homs)
        pairs = zip(objects, homs, strict=True)
        return {as_key(x): v for x, v in pairs if not self.base.is_bottom(v)}

    def is_sparse(self) -> bool:
        """Do ``homs_from`` and ``homs_to`` cost only as much as they return?"""
        return has_shortcut(self, "homs_from") and has_shortcut(self, "homs_to")

    def tabulate(
        self, objects: Sequence[Any] | None = None, budget: float = math.inf
    ) -> "Table | None":
        """The homs between some objects, or all, unless over ``budget`` must be computed."""
        from .checking.tabulation import tabulate

        return tabulate(self, objects, budget)

    def generators(self) -> Collection[tuple[Any, Any]] | None:
        """Arrows, if known, such that each hom but bottom is the product along a path of them."""
        return None

    def is_lawful(self) -> bool:
        """Is this a category by a theorem, so that a proof may lean on it?"""
        return False

    # Objects

    def listed_objects(self) -> Sequence[Any]:
        """The objects, for work that needs them all."""
        if (objects := listing(self.objects)) is None:
            raise InvalidInput(
                f"{title(self)} does not list its objects: "
                "define objects(), or take some with restrict(objects)"
            )
        return objects

    def canonical(self, a: Any) -> Any:
        """An object as ``objects()`` lists it, where it may be written in several ways."""
        return a

    def __contains__(self, a: Any) -> bool:
        objects, a = self.objects(), self.canonical(a)
        if isinstance(objects, str):
            objects = tuple(objects)
        if objects is None or isinstance(objects, Container):
            return objects is None or a in objects
        if isinstance(objects, Iterator) and objects is self.objects():
            objects = self.listed_objects()  # which refuses it
        return a in islice(objects, MAX_LISTED)

    def linked(self, a: Any, b: Any) -> bool:
        return not self.base.is_bottom(self.hom(a, b))

    def chain(self, random: Random, length: int) -> tuple[Any, ...] | None:
        if not vouched(self, "is_sparse")() or not (objects := listing(self.objects)):
            return None
        links = [random.choice(objects)]
        while len(links) < length:
            links.append(random.choice(list(vouched(self, "homs_to")(links[-1])) or links))
        return tuple(reversed(links))

    # Constructions. All are lazy.

    def identity(self) -> "EnrichedFunctor":
        """The functor that leaves every object as it is."""
        from .functors import identity

        return identity(self)

    def op(self) -> "EnrichedCategory":
        """The same objects, with every hom reversed."""
        from .constructions import Opposite

        return Opposite.of(self)

    def restrict(self, objects: Iterable[Any]) -> "EnrichedCategory":
        """Just these objects, with the homs between them."""
        from .constructions import Restriction

        return Restriction.of(self, listed(objects))

    def __mul__(self, other: "EnrichedCategory") -> "EnrichedCategory":
        """The tensor product: pairs, with the hom C(a, b) ⊗ D(x, y) from (a, x) to (b, y)."""
        from .constructions import Product

        return Product.of(self, other) if isinstance(other, EnrichedCategory) else NotImplemented

    def change_base(self, change: BaseChange) -> "EnrichedCategory":
        """The same objects, with the change applied to every hom."""
        from .constructions import Changed

        return Changed.of(self, change)

    def underlying(self) -> "Preorder":
        """The preorder in which a ≤ b when 1 ≤ C(a, b)."""
        from .constructions import ChangedPreorder

        return ChangedPreorder(self, at_least_unit(self.base))

    def support(self) -> "Preorder":
        """a ≤ b when C(a, b) is not bottom. This is transitive if ⊗ has no zero divisors."""
        from .constructions import ChangedPreorder

        return ChangedPreorder(self, not_bottom(self.base))

    def laws(self) -> Sequence[Law]:
        from .checking.tabulation import category_laws

        return category_laws(self)

    def __repr__(self) -> str:
        return f"<{title(self)} over {title(self.base)}>"

    def _repr_svg_(self) -> str | None:
        drawing: str | None = pkgutil.resolve_name("enrichcat.display:inline_svg")(self)
        return drawing


class Preorder(EnrichedCategory):
    """A reflexive and transitive relation. Define ``leq``.

    >>> class Divisibility(Preorder):
    ...     def leq(self, a, b):
    ...         return b % a == 0
    >>> Divisibility().op().leq(6, 3)
    True
    """

    base: MonoidalPreorder = TRUTH

    @abstractmethod
    def leq(self, a: Any, b: Any) -> bool:
        """Is a ≤ b?"""

    def hom(self, a: Any, b: Any) -> bool:
        return bool(self.leq(a, b))


def require_category(thing: object, role: str) -> None:
    if not isinstance(thing, EnrichedCategory):
        shown = f"the class {thing.__name__}" if isinstance(thing, type) else type(thing).__name__
        raise InvalidInput(f"{role} must be a category, not {shown}")
    require_members(thing)
    require_base(thing.base)
