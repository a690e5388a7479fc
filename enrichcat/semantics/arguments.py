"""What copresheaves and profunctors ask of their arguments."""

import reprlib
from typing import Any, cast

from ..errors import UnknownObject
from ..theory import EnrichedCategory, Quantale, require_base, title
from ..theory.categories import require_category
from ..theory.structures.listing import as_key
from ..theory.structures.variables import A, V


def quantale(category: EnrichedCategory[A, V]) -> Quantale[V]:
    """The category's base, which must have joins."""
    require_category(category, "this argument")
    require_base(category.base, Quantale)
    return cast(Quantale[V], category.base)


def member(category: EnrichedCategory[A, V], a: Any) -> A:
    """An object as the category lists it. Anything else is an error."""
    if (listed := as_key(category.canonical(a))) not in category:
        raise UnknownObject(f"{reprlib.repr(listed)} is not an object of {title(category)}")
    return listed
