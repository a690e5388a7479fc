"""What copresheaves and profunctors ask of their arguments."""

import reprlib
from typing import Any, cast

from ..errors import InvalidInput, UnknownObject
from ..theory import EnrichedCategory, EnrichedFunctor, Quantale, require_base, title
from ..theory.categories import require_category
from ..theory.sequences import as_key


def quantale(category: EnrichedCategory) -> Quantale:
    """The category's base, which must have joins."""
    require_category(category, "this argument")
    require_base(category.base, Quantale)
    return cast(Quantale, category.base)


def member(category: EnrichedCategory, a: Any) -> Any:
    """An object as the category lists it. Anything else is an error."""
    if (a := as_key(category.canonical(a))) not in category:
        raise UnknownObject(f"{reprlib.repr(a)} is not an object of {title(category)}")
    return a


def require_functor(F: object) -> None:
    if not isinstance(F, EnrichedFunctor):
        raise InvalidInput(f"this needs a functor, not {type(F).__name__}")
