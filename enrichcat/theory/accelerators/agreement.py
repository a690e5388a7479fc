"""The laws that other ways to ask for a hom agree with `hom`."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ..laws import Law
from .shortcuts import vouched


def agreements(C: Any, inherited: type) -> Iterator[Law]:
    """One for each override that no shortcut vouches for."""
    V = C.base

    def batch(a: object, b: object) -> tuple[list[object], list[object]]:
        pairs = [(a, b), (b, a), (a, a)]
        return list(C.homs(pairs)), [C.hom(*pair) for pair in pairs]

    def at_least(a: object, b: object) -> tuple[list[bool], list[bool]]:
        hom = C.hom(a, b)
        values = (hom, V.unit, C.hom(b, a), V.tensor(hom, hom))
        return [C.hom_at_least(a, b, v) for v in values], [V.leq(v, hom) for v in values]

    def entry(row: Mapping[Any, Any], key: object, hom: object) -> tuple[object, object]:
        """What the row has there, and what it should have: a bottom may be left out."""
        found = [row[C.canonical(key)]] if C.canonical(key) in row else []
        return found, [hom] if found or not V.is_bottom(hom) else []

    def equivalent(left: list[object], right: list[object]) -> bool:
        return len(left) == len(right) and all(map(V.equivalent, left, right))

    laws: dict[str, tuple[Callable[..., Any], Callable[..., bool]]] = {
        "homs": (batch, equivalent),
        "hom_at_least": (at_least, list.__eq__),
        "homs_from": (lambda a, b: entry(C.homs_from(a), b, C.hom(a, b)), equivalent),
        "homs_to": (lambda a, b: entry(C.homs_to(b), a, C.hom(a, b)), equivalent),
    }
    for name, (sides, holds) in laws.items():
        method = getattr(C, name)
        if callable(method) and method not in (
            getattr(inherited, name).__get__(C),
            vouched(C, name),
        ):
            yield Law(f"{name} agrees with hom", sides, holds)
