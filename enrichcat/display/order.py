"""Which objects a diagram shows, and which arrows of a functor's image."""

from collections.abc import Callable, Mapping
from functools import cmp_to_key
from typing import TYPE_CHECKING, Any, TypeVar

from ..drawing.hasse import Arrow, Base, Homs, certainly_leq, few_objects, hasse
from ..errors import InvalidInput, TooLarge, UnknownObject
from ..markers import Phrase
from ..theory import EnrichedCategory
from ..theory.structures.listing import listing

if TYPE_CHECKING:
    from ..text import TextCategory

T = TypeVar("T")

MAX_OBJECTS = 150  # in one diagram


def chosen(category: EnrichedCategory, around: Any, limit: int) -> list[Any]:
    """All the objects, or a neighbourhood with its centre first."""
    if around is not None:
        return neighbourhood(category, category.canonical(around), limit)
    if listing(category.objects) is None:
        raise InvalidInput("this category does not list its objects: draw restrict(objects)")
    if (objects := few_objects(category, MAX_OBJECTS)) is None:
        raise TooLarge(
            f"a diagram holds at most {MAX_OBJECTS} objects: "
            "name one with around=, or draw restrict(objects)"
        )
    return objects


def neighbourhood(category: EnrichedCategory, a: Any, limit: int) -> list[Any]:
    """The object, and up to ``limit`` others with the strongest homs to it and from it."""
    from ..text import TextCategory

    if isinstance(category, TextCategory):
        after = _likeliest_extensions(category, a, limit)
    elif a in category:
        after = _strongest(category.base, category.homs_from(a))
    else:
        raise UnknownObject(f"{a!r} is not an object of the category")
    before = [x for x in _strongest(category.base, category.homs_to(a)) if x != a]
    after = [x for x in after if x != a]
    before = before[: max(limit // 2, limit - len(after))]
    return list(dict.fromkeys([a, *before, *after]))[: limit + 1]


def _likeliest_extensions(text: "TextCategory", s: Phrase, limit: int) -> list[Phrase]:
    """Best first, so that the phrases of a large text are never all listed."""
    found, frontier = [s], dict[Phrase, object]()
    while len(found) <= limit:
        longer = [t for t in text.extensions(found[-1]) if t not in found]
        frontier.update(zip(longer, text.homs((s, t) for t in longer), strict=True))
        if not frontier:
            break
        found.append(max(frontier, key=_by_strength(text.base, frontier)))
        del frontier[found[-1]]
    return found


def _strongest(base: Base, homs: Mapping[T, object]) -> list[T]:
    return sorted(homs, key=_by_strength(base, homs), reverse=True)


def _by_strength(base: Base, homs: Mapping[T, object]) -> Callable[[T], Any]:
    """A sort key. Homs that are equivalent or incomparable tie."""

    def compare(a: T, b: T) -> int:
        return certainly_leq(base, homs[b], homs[a]) - certainly_leq(base, homs[a], homs[b])

    return cmp_to_key(compare)


def additions(
    base: Base,
    image: Homs,
    source: Homs,
    shared: list[Arrow],
    twins: list[int],
) -> list[Arrow]:
    """Arrows that complete the shared ones to a diagram of a functor's image.

    Twins are equal, and need no arrow. A reader looks for the arrows that the source lacks, so the
    first of them into each object is drawn even if implied, unless it merely prolongs another.
    """
    equal = [arrow for i, j in enumerate(twins) if i != j for arrow in ((i, j), (j, i))]
    distinct = set(twins)
    new = {(a, b) for a, b in image.keys() - source.keys() if a != b and {a, b} <= distinct}
    first = {b: (a, b) for a, b in sorted(new, reverse=True)}
    for b, c in shared:
        if c in first and (first[c][0], b) in new:
            del first[c]
    known = [*shared, *equal]
    return hasse(base, image, [*known, *first.values()])[len(known) :]
