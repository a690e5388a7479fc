"""Ordinary and linear categories, from tables, monoids, quivers and structure constants."""

import reprlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import chain, product
from typing import Any, Self

from ... import scalars
from ...errors import InvalidInput, TooLarge
from ...escape import plain
from ..categories import Derived, EnrichedCategory
from ..objects import Roster, as_key, listed, roster_of
from ..quantales import TRUTH
from ..structures import title
from .categories import Path, VCategory, proper_arrows
from .concrete import VECTOR_SPACES, terms
from .diagrams import MAX_ARROWS, spelled

MAX_PAIRS = 1_000_000  # of arrows that compose
MAX_PATHS, MAX_STEPS = 100_000, 2_000_000  # that a presentation may meet, and may take
SHOWN = 8  # arrows that a repr spells out

POINT = "*"  # the one object of a monoid or of an algebra

Quiver = Mapping[Any, tuple[Any, Any]]  # {name: (source, target)}


class _Tabulated(VCategory):
    _fixed_ = ("base", "domain", "_objects", "_homs", "_compositions", "_units")

    def __init__(
        self,
        arrows: Quiver,
        compose: Callable[[Any, Any], Any],
        identities: Mapping[Any, Any],
        *,
        domain: scalars.Domain = scalars.EVERYWHERE,
    ) -> None:
        arrows = _quiver(arrows)
        _require_few(arrows.values())
        homs: dict[Any, dict[Any, list[Any]]] = {a: {} for a in identities}
        for f, (a, b) in arrows.items():
            if missing := [x for x in (a, b) if x not in identities]:
                raise InvalidInput(f"the object {reprlib.repr(missing[0])} has no identity")
            homs[a].setdefault(b, []).append(f)
        self._objects, self._homs = Roster(identities), homs
        with scalars.only(domain) as seen:
            self._units = {a: self._pick_([one], a, a) for a, one in identities.items()}
            chains = ((a, b, c) for a in homs for b in homs[a] for c in homs[b])
            self._compositions = {chain: self._tabulate(compose, *chain) for chain in chains}
        self._rests_on_(seen.origin())

    def _tabulate(self, compose: Callable[[Any, Any], Any], a: Any, b: Any, c: Any) -> Any:
        places, images = {h: i for i, h in enumerate(self.arrows(a, c))}, []
        for f, g in product(self._homs[a][b], self._homs[b][c]):
            h = compose(f, g)
            try:
                images.append(self.base.renamed(h, places))
            except (KeyError, TypeError):
                said = f"{spelled(f)} then {spelled(g)} is said to be {spelled(h)}"
                raise InvalidInput(plain(f"{said}, which is no arrow from {a} to {c}")) from None
        return self.base.arrow(images, len(places))

    def objects(self) -> Sequence[Any]:
        return self._objects

    def arrows(self, a: Any, b: Any) -> Sequence[Any]:
        self._objects.position(a), self._objects.position(b)
        return tuple(self._homs[a].get(b, ()))

    def hom(self, a: Any, b: Any) -> int:
        return len(self.arrows(a, b))

    def composition(self, a: Any, b: Any, c: Any) -> Any:
        return self._compositions.get((a, b, c)) or self.base.arrow([], self.hom(a, c))

    def unit(self, a: Any) -> Any:
        self._objects.position(a)
        return self._units[a]

    def __repr__(self) -> str:
        """A small one shows its arrows but for the identities, and how they compose."""
        count = sum(len(names) for row in self._homs.values() for names in row.values())
        if max(count, len(self._objects)) > SHOWN:
            return f"<{title(self)} with {count:,} arrows>"
        own, s = {f: self.ends(f) for f in proper_arrows(self)}, spelled
        pairs = [(f, g) for f in own for g in own if own[f][1] == own[g][0]]
        parts = (
            map(s, self._objects),
            (f"{s(f)}: {s(a)} → {s(b)}" for f, (a, b) in own.items()),
            (f"{s(f)} then {s(g)} = {s(self.compose(f, g))}" for f, g in pairs),
        )
        return plain(f"<{title(self)} on {' | '.join(filter(None, map(', '.join, parts)))}>")


class OrdinaryCategory(_Tabulated):
    """A category with finitely many arrows, which is one enriched in ``FINITE_SETS``.

    It is usually made by ``from_arrows``, ``free``, ``from_monoid`` or ``from_preorder``.
    ``check`` says whether it is a category.

    Parameters
    ----------
    arrows
        {name: (source, target)} for every arrow, the identities too.
    compose
        A function that gives the name of f and then g.
    identities
        {object: the name of its identity}.

    >>> signs = OrdinaryCategory({1: ("*", "*"), -1: ("*", "*")}, int.__mul__, {"*": 1})
    >>> signs.hom("*", "*"), signs.compose(-1, -1)
    (2, 1)
    """

    @classmethod
    def from_arrows(
        cls,
        arrows: Quiver,
        table: Mapping[tuple[Any, Any], Any] | None = None,
        *,
        objects: Iterable[Any] = (),
    ) -> Self:
        """The category with these arrows, and an identity for each object.

        Parameters
        ----------
        arrows
            {name: (source, target)}.
        table
            {(f, g): h}, where f and then g is h, for every two that compose. For an identity,
            write None or its object.
        objects
            Any objects that no arrow touches.

        >>> inverse = {("f", "g"): None, ("g", "f"): None}
        >>> OrdinaryCategory.from_arrows({"f": ("a", "b"), "g": ("b", "a")}, inverse)
        <OrdinaryCategory on a, b | f: a → b, g: b → a | f then g = id(a), g then f = id(b)>
        """
        arrows, table = _quiver(arrows), {} if table is None else table
        ones = {a: Path(a) for a in _objects(arrows, objects)}
        if not isinstance(table, Mapping):
            raise InvalidInput(f"the table must be {{(f, g): h}}, not {reprlib.repr(table)}")
        for key in table:
            if not (isinstance(key, tuple) and len(key) == 2):
                raise InvalidInput(f"a key of the table is a pair (f, g), not {reprlib.repr(key)}")
            _path_ends(arrows, key)

        def compose(f: Any, g: Any) -> Any:
            if f not in arrows or g not in arrows:
                return f if f in arrows else g
            if (f, g) not in table:
                raise InvalidInput(f"the table lacks the pair {(f, g)!r}: say what f then g is")
            h, a = as_key(table[f, g]), arrows[f][0]
            return ones[a] if h not in arrows and h in (None, a) else h

        return cls({one: (a, a) for a, one in ones.items()} | arrows, compose, ones)

    @classmethod
    def free(
        cls,
        arrows: Quiver,
        relations: Iterable[tuple[Sequence[Any], Sequence[Any]]] = (),
        *,
        objects: Iterable[Any] = (),
    ) -> Self:
        """The paths in a quiver, of which some are made equal. An arrow is named by its shortest.

        Parameters
        ----------
        arrows
            {name: (source, target)} for the generators.
        relations
            Pairs of paths that are equal. A path is a list of names, and [] is an identity.
        objects
            Any objects that no arrow touches.

        >>> OrdinaryCategory.free({"r": ("*", "*")}, [(["r", "r", "r"], [])]).arrows("*", "*")
        (id(*), 'r', r;r)
        """
        arrows = _quiver(arrows)
        *parts, synonyms = _Paths(arrows, relations, _objects(arrows, objects)).category()
        category = cls(*parts)
        category._synonyms = synonyms
        return category

    @classmethod
    def from_monoid(cls, elements: Iterable[Any], multiply: Callable[[Any, Any], Any]) -> Self:
        """One object "*", whose arrows are the elements. f and then g is ``multiply(f, g)``.

        >>> OrdinaryCategory.from_monoid(range(4), lambda a, b: a * b % 4).identity_arrow("*")
        1
        """
        if not callable(multiply):
            raise InvalidInput("multiply must be a function: for a table, lambda f, g: table[f][g]")
        elements = listed(elements)
        _require_few([(POINT, POINT)] * min(len(elements), MAX_ARROWS + 1))
        elements = roster_of(list(map(as_key, elements)))
        if not elements:
            raise InvalidInput("a monoid has at least one element, its unit")

        def kept(e: Any) -> int:
            return sum((multiply(e, x) == x) + (multiply(x, e) == x) for x in elements)

        # Where no element is a unit, `check` says how the nearest to one fails.
        unit = max([e for e in elements if multiply(e, e) == e] or elements, key=kept)
        return cls(dict.fromkeys(elements, (POINT, POINT)), multiply, {POINT: unit})

    @classmethod
    def from_preorder(cls, preorder: EnrichedCategory) -> VCategory:
        """One arrow (a, b) wherever a ≤ b. It is a category just when that is a preorder.

        >>> import enrichcat as ec
        >>> OrdinaryCategory.from_preorder(ec.Preorder.from_pairs([(1, 2)])).arrows(1, 2)
        ((1, 2),)
        """
        if getattr(preorder, "base", None) != TRUTH:
            raise InvalidInput(
                "this needs a preorder: take support() or underlying() of a category"
            )
        return Thin(preorder)


class Thin(Derived, VCategory):
    """A relation as a category. Where it lacks a composite or a unit, those have the wrong ends."""

    def hom(self, a: Any, b: Any) -> int:
        return int(self.category.hom(a, b))

    def arrows(self, a: Any, b: Any) -> Sequence[Any]:
        return ((a, b),) * self.hom(a, b)

    def composition(self, a: Any, b: Any, c: Any) -> Any:
        pairs = self.hom(a, b) * self.hom(b, c)
        return self.base.arrow([0] * pairs, pairs or self.hom(a, c))

    def unit(self, a: Any) -> Any:
        return self.base.identity(1)

    def _title_(self) -> str:
        return f"OrdinaryCategory.from_preorder({title(self.category)})"


class LinearCategory(_Tabulated):
    """A category enriched in ``VECTOR_SPACES``, with a named basis for each hom.

    It is usually made by ``from_algebra``, or by ``change_base(LINEARIZE)``.

    Parameters
    ----------
    arrows
        {name: (source, target)} for every basis arrow.
    compose
        A function that gives f and then g, as a name or as {name: coefficient}.
    identities
        {object: its identity}, in the same form.
    domain
        Where its symbols range, if it has any.

    >>> loops = dict.fromkeys(range(2), ("*", "*"))
    >>> dual = LinearCategory(loops, lambda f, g: {f + g: 1} if f + g < 2 else {}, {"*": 0})
    >>> dual.compose({0: 2, 1: 1}, {0: 2, 1: 1})
    {0: Fraction(4, 1), 1: Fraction(4, 1)}
    """

    base: Any = VECTOR_SPACES

    @classmethod
    def from_algebra(
        cls,
        table: Any,
        unit: Any,
        *,
        basis: Iterable[Any] | None = None,
        domain: scalars.Domain = scalars.EVERYWHERE,
    ) -> Self:
        """One object "*", whose arrows are an algebra. f and then g is f·g.

        Parameters
        ----------
        table
            The structure constants: ``table[i][j]`` is the vector eᵢ·eⱼ.
        unit
            The vector that is the unit.
        basis
            Names for the basis vectors. By default they are "e0", "e1", and so on.
        domain
            Where its symbols range, if it has any.

        >>> LinearCategory.from_algebra([[[1, 0], [0, 1]], [[0, 1], [-1, 0]]], [1, 0], basis="1i")
        <LinearCategory on * | i: * → * | i then i = -1>
        """
        rows = [listed(row) for row in listed(table)]
        names = roster_of([f"e{i}" for i in range(len(rows))] if basis is None else basis)
        if {len(rows), *map(len, rows)} != {size := len(names)}:
            raise InvalidInput(
                f"an algebra of dimension {size} needs {size} rows of {size} vectors"
            )

        def named(vector: Any) -> dict[Any, Any]:
            return VECTOR_SPACES.renamed(dict(terms(vector, size)), names)

        def compose(f: Any, g: Any) -> Any:
            return named(rows[names.position(f)][names.position(g)])

        return cls(
            dict.fromkeys(names, (POINT, POINT)), compose, {POINT: named(unit)}, domain=domain
        )


def _quiver(arrows: Quiver) -> dict[Any, tuple[Any, Any]]:
    if not isinstance(arrows, Mapping):
        raise InvalidInput(f"arrows come as {{name: (source, target)}}, not {reprlib.repr(arrows)}")
    for f, ends in arrows.items():
        if not (isinstance(ends, Sequence) and len(ends) == 2):
            raise InvalidInput(f"the arrow {f!r} needs (source, target), not {reprlib.repr(ends)}")
    return {f: (as_key(a), as_key(b)) for f, (a, b) in arrows.items()}


def _objects(arrows: Quiver, given: Iterable[Any]) -> Roster:
    return Roster(map(as_key, chain(listed(given), *arrows.values())))


def _path_ends(arrows: Quiver, path: Sequence[Any]) -> tuple[Any, Any]:
    for i, f in enumerate(path):
        if as_key(f) not in arrows:
            raise InvalidInput(f"{reprlib.repr(f)}, in {reprlib.repr(path)}, is not an arrow")
        if i and arrows[path[i - 1]][1] != arrows[f][0]:
            raise InvalidInput(f"{f!r} does not start where {path[i - 1]!r} ends")
    return arrows[path[0]][0], arrows[path[-1]][1]


def _require_few(ends: Collection[tuple[Any, Any]]) -> None:
    leaving = Counter(a for a, _ in ends)
    if len(ends) > MAX_ARROWS or sum(leaving[b] for _, b in ends) > MAX_PAIRS:
        raise TooLarge(
            f"a table holds at most {MAX_ARROWS:,} arrows, and {MAX_PAIRS:,} pairs that compose"
        )


class _Paths:
    """The Todd–Coxeter enumeration: number the paths, and merge those that the relations equate.

    The paths 0, 1, … are first the identities. It ends just when the category is finite.
    """

    def __init__(self, arrows: Quiver, relations: Iterable[Any], objects: Roster) -> None:
        self.arrows, self.objects, self.steps = arrows, objects, 0
        self.ends, self.merged = [(a, a) for a in objects], list(range(len(objects)))
        self.onward: list[dict[Any, int]] = [{} for _ in objects]
        equations = defaultdict(list)
        for pair in relations.items() if isinstance(relations, Mapping) else listed(relations):
            for a in self._start(pair):
                equations[a].append(pair)
        for f, (a, _) in arrows.items():  # so that every path is prolonged by every generator
            equations[a].append(([f], [f]))
        for n, (_, end) in enumerate(self.ends):  # which grows
            for left, right in equations[end] if self.merged[n] == n else ():
                self._merge(self._follow(n, left), self._follow(n, right))

    def _start(self, relation: Any) -> list[Any]:
        """Where both paths start. There is nowhere if both are empty."""
        is_pair = isinstance(relation, tuple | list) and len(relation) == 2
        if not (is_pair and all(isinstance(path, list | tuple) for path in relation)):
            raise InvalidInput(
                f"a relation is a pair of lists of names, not {reprlib.repr(relation)}"
            )
        ends = {_path_ends(self.arrows, path) for path in relation if path}
        if len(ends) > 1 or (not all(relation) and any(a != b for a, b in ends)):
            raise InvalidInput(
                f"the two paths of {reprlib.repr(relation)} do not have the same ends"
            )
        return [a for a, _ in ends]

    def _find(self, n: int) -> int:
        while (above := self.merged[n]) != n:
            self.merged[n] = n = self.merged[above]
        return n

    def _follow(self, n: int, path: Sequence[Any]) -> int:
        start = self.ends[n][0]
        self.steps += len(path)
        if self.steps > MAX_STEPS or len(self.ends) > MAX_PATHS:
            raise TooLarge(
                f"this category is infinite, or too large: it was not listed within {MAX_PATHS:,} "
                f"paths and {MAX_STEPS:,} steps. Is there a cycle that no relation ends?"
            )
        for f in path:
            if (n := self.onward[self._find(n)].setdefault(f, len(self.ends))) == len(self.ends):
                self.ends.append((start, self.arrows[f][1]))
                self.merged.append(n)
                self.onward.append({})
        return self._find(n)

    def _merge(self, m: int, n: int) -> None:
        equal = [(m, n)]
        while equal:
            m, n = sorted(map(self._find, equal.pop()))
            if m != n:
                self.merged[n] = m
                equal += [(self.onward[m].setdefault(f, x), x) for f, x in self.onward[n].items()]

    def category(self) -> tuple[Any, ...]:
        """The arrows, their composition, the identities, and the name that each generator has."""
        _require_few([ends for n, ends in enumerate(self.ends) if self.merged[n] == n])
        paths = {n: Path(a) for n, a in enumerate(self.objects)}
        tree = defaultdict(list)  # from each object, breadth first: (path, its parent, last step)
        for n in (queue := list(paths)):
            for f, longer in self.onward[n].items():
                if (m := self._find(longer)) not in paths:
                    paths[m] = Path(paths[n].start, (*paths[n].steps, f))
                    tree[paths[n].start].append((m, n, f))
                    queue.append(m)
        names = {n: path.steps[0] if len(path.steps) == 1 else path for n, path in paths.items()}
        table = {}
        for n, name in names.items():
            after = {self.objects.position(end := self.ends[n][1]): n}
            for m, parent, f in tree[end]:
                after[m] = self._find(self.onward[after[parent]][f])
            table[name] = {names[m]: names[x] for m, x in after.items()}
        arrows = {name: self.ends[n] for n, name in names.items()}
        starts = {f: self.objects.position(a) for f, (a, _) in self.arrows.items()}
        synonyms = {f: names[self._find(self.onward[n][f])] for f, n in starts.items()}
        return arrows, lambda f, g: table[f][g], {a: Path(a) for a in self.objects}, synonyms
