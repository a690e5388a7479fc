"""One row of a matrix on its own: a dictionary of its support, or a function that is asked."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import islice, starmap
from types import MappingProxyType
from typing import Any, Generic, Self

from ... import scalars
from ...errors import EnrichcatError, InvalidInput, surely
from ...escape import plain
from ...markers import spell
from ...prover import symbolic
from ...scalars import Memo
from ..bases import Quantale, admitted, require_all
from ..objects import A, V, alike, as_key, listing
from ..reports import show
from ..structures import Checkable, title

SHOWN = 6  # the values that a repr spells out
SEARCHED = 1_000  # the objects at which it computes a value, to find them


class Vector(Checkable, Generic[A, V]):
    """A value of the base for each object of a category."""

    _fixed_ = ("category", "base")

    category: Any
    base: Quantale[V]
    _values: dict[A, V] | Callable[[A], V]

    @classmethod
    def _of(cls, category: Any, support: dict[Any, Any], origin: scalars.Holder) -> Self:
        """From a support that needs no tidying, and the record of what went into it."""
        made = object.__new__(cls)
        vars(made).update(base=category.base, category=category, _values=support, _is_inside=True)
        return made._rests_on_(category, origin)

    @symbolic
    def at(self, a: A) -> V:
        """f(a), for an object as the category lists it. A value outside the base is refused."""
        if self._is_inside and isinstance(self._values, dict):
            return self._given(a)
        with scalars.only(self.domain):
            return admitted(self.base, self._given(a))

    @property
    def support(self) -> Mapping[A, V]:
        """{a: f(a)}, without the bottom values. A value outside the base is refused."""
        if not self._is_inside:
            with scalars.only(self.domain):
                require_all(self.base, self._support().values())
            self._is_inside = True
        return MappingProxyType(self._support())

    # The values as they were given, which is how a check and a repr must see them

    @symbolic
    def _given(self, a: A) -> V:
        if isinstance(self._values, dict):
            return self._values.get(a, self.base.bottom)
        with scalars.only(self.domain):
            scalars.note(self)
            return self.base.canonical(self._values(a))

    def _support(self) -> dict[A, V]:
        scalars.note(self)
        return self._values if isinstance(self._values, dict) else self._table()

    @cached_property
    def _is_inside(self) -> bool:
        """Is the support known to lie in the base?"""
        return False

    def is_tabulated(self) -> bool:
        """Is the support at hand, without a visit to every object?"""
        return isinstance(self._values, dict)

    def _is_listed(self) -> bool:
        return self.is_tabulated() or listing(self.category.objects) is not None

    def _hold(self, table: Callable[[], dict[A, V]]) -> Self:
        """Keep a table of the support, with the floats and the domains that went into it."""
        with scalars.only(self.domain) as seen:
            scalars.note(self)
            self._values = table()
        return self._rests_on_(seen.origin())

    def _sparse(self, items: Iterable[tuple[A, V]]) -> dict[A, V]:
        V, items = self.base, list(items)
        scalars.note(*(value for _, value in items))
        return {as_key(a): V.canonical(value) for a, value in items if not V.is_bottom(value)}

    def _tabulate(self) -> dict[A, V]:
        return self._sparse((a, self._given(a)) for a in self.category.listed_objects())

    def _values_now(self) -> Mapping[A, V]:
        """The support for a proof, which asks a function afresh."""
        if self.is_tabulated():
            return self._support()
        with scalars.only(self.domain):
            return self._tabulate()

    @cached_property
    def _table(self) -> Memo[dict[A, V]]:
        return Memo(self._tabulate, self.domain)

    def __eq__(self, other: object) -> bool:
        if self is other or not isinstance(other, Vector) or self.category != other.category:
            return self is other
        if not (self._is_listed() and other._is_listed()):
            return super().__eq__(other)

        def same(u: V, v: V) -> bool:
            return alike(u, v) or (scalars.is_exact((u, v)) and surely(self.base.equivalent, u, v))

        ours, theirs = self._support(), other._support()
        try:
            with scalars.only(self.domain & other.domain):
                return ours.keys() == theirs.keys() and all(same(ours[a], theirs[a]) for a in ours)
        except InvalidInput:  # their domains are disjoint
            return False

    def __hash__(self) -> int:
        return hash(frozenset(self._support()) if self._is_listed() else Vector)

    def __repr__(self) -> str:
        with suppress(EnrichcatError):
            return f"<{type(self).__name__} {self._shown()}>"
        return f"<{type(self).__name__} on {title(self.category)}>"

    def _shown(self, *, bare: bool = False) -> str:
        """The first of the support. If it is `bare`, names have no quotes, and True is implied."""

        def entry(a: A, value: V) -> str:
            if not bare:
                return f"{spell(a)!r}: {show(value)}"
            return show(a) if value is True else f"{show(a)}: {show(value)}"

        if isinstance(self._values, dict):
            return braced(starmap(entry, self._values.items()), len(self._values))
        objects = self.category.listed_objects()
        values = ((a, self._given(a)) for a in islice(objects, SEARCHED))
        entries = (entry(a, value) for a, value in values if not self.base.is_bottom(value))
        return braced(entries, is_partial=len(objects) > SEARCHED)


def braced(entries: Iterable[str], count: int | None = None, *, is_partial: bool = False) -> str:
    """The first few entries, and a mark if there may be more."""
    shown = list(islice(entries, SHOWN + 1))
    if is_partial or len(shown) > SHOWN:
        shown[SHOWN:] = ["…" if count is None else f"… {count:,} in all"]
    return plain(f"{{{', '.join(shown)}}}")
