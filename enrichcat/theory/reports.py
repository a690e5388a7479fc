"""What a check found. A verdict is never more than what was shown."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import StrEnum
from functools import cache
from html import escape
from typing import Any

from attrs import field, frozen

from .. import scalars
from ..errors import Undecided
from ..escape import plain
from ..markers import Word, spell
from ..prover import by_value

MAX_COUNTEREXAMPLES = 10  # kept for each law


class Verdict(StrEnum):
    """From the weakest to the strongest.

    >>> Verdict.PROVED == "proved"
    True
    """

    REFUTED = "refuted"  # with a counterexample
    UNDECIDED = "undecided"  # with the reason
    TESTED = "tested"  # no failure in a sample, a subset, or floats
    PROVED = "proved"  # every case, in exact arithmetic


@frozen
class Counterexample:
    """A law, the objects at which it fails, and its two sides there.

    Where the sides hold symbols, ``values`` sets them so that it fails.

    >>> import enrichcat as ec
    >>> print(ec.check(ec.FiniteCategory("a", [[0]])).counterexamples[0])
    identity fails at (a): left 1, right 0
    """

    law: str
    objects: tuple[Any, ...]
    left: Any
    right: Any
    values: Mapping[Any, Any] = field(factory=dict, hash=False)

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON."""
        return {
            "law": self.law,
            "objects": [show(each) for each in self.objects],
            "left": show(self.left),
            "right": show(self.right),
            "values": {str(symbol): show(value) for symbol, value in self.values.items()},
        }

    def __str__(self) -> str:
        at = ", ".join(map(show, self.objects))
        where = "".join(f", {symbol} = {show(value)}" for symbol, value in self.values.items())
        sides = f"left {show(self.left)}, right {show(self.right)}"
        return plain(f"{self.law} fails at ({at}): {sides}{where}")


class Deferred(Mapping[str, Any]):
    """A dictionary that is made when it is first read."""

    def __init__(self, make: Callable[[], dict[str, Any]]) -> None:
        self._made = cache(make)

    def __getitem__(self, key: str) -> Any:
        return self._made()[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._made())

    def __len__(self) -> int:
        return len(self._made())

    def __repr__(self) -> str:
        return repr(self._made())

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (self._made(),)


@frozen(repr=False)
class Report:
    """What a check found: its `verdict`, the `method`, and how many `cases` that covered.

    A refuted one has `counterexamples`, and `reason` says why any other is no proof. A report is
    true when proved or tested, and false when refuted. ``bool`` of an undecided one raises.

    >>> import enrichcat as ec
    >>> report = ec.check(ec.FiniteCategory("ab", [[1, 0.5], [0, 1]]))
    >>> print(report.verdict, "because", report.reason)
    tested because floats took part
    """

    verdict: Verdict
    method: str
    cases: int
    counterexamples: tuple[Counterexample, ...] = ()
    reason: str = ""  # why the verdict is no stronger
    domain: str = ""  # the values of the symbols that it covers
    claim: str = ""
    vacuous: tuple[str, ...] = ()  # the laws of which every case that was tried was vacuous
    formulas: Mapping[str, Any] = field(factory=dict, hash=False)  # of the functions translated

    @classmethod
    def merge(cls, reports: Iterable["Report"]) -> "Report":
        """One report for several parts of a claim. The weakest verdict wins."""
        parts = list(reports)
        verdict = min((r.verdict for r in parts), key=list(Verdict).index, default=Verdict.PROVED)
        return cls(
            verdict,
            _distinct(r.method for r in parts),
            sum(r.cases for r in parts),
            tuple(c for r in parts for c in r.counterexamples),
            _distinct(r.reason for r in parts if r.verdict is verdict),
            _distinct(r.domain for r in parts),
            _distinct(r.claim for r in parts),
            tuple(name for r in parts for name in r.vacuous),
            {name: formula for r in parts for name, formula in r.formulas.items()},
        )

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON. Exact numbers become strings."""
        return {
            "claim": self.claim,
            "verdict": str(self.verdict),
            "method": self.method,
            "cases": self.cases,
            "reason": self.reason,
            "domain": self.domain,
            "formulas": {name: _written(formula) for name, formula in self.formulas.items()},
            "counterexamples": [each.to_dict() for each in self.counterexamples],
        }

    @by_value
    def __bool__(self) -> bool:
        if self.verdict is Verdict.UNDECIDED:
            raise Undecided(self.reason)
        return self.verdict is not Verdict.REFUTED

    def _rows(self) -> list[tuple[str, str]]:
        rows = [
            (self.claim or "verdict", str(self.verdict)),
            ("method", self.method),
            ("cases", f"{self.cases:,}"),
            ("reason", self.reason),
            ("domain", self.domain),
            *(("formula", f"{name}: {_written(each)}") for name, each in self.formulas.items()),
            *(("counterexample", str(each)) for each in self.counterexamples),
        ]
        return [(plain(key), plain(value)) for key, value in rows if value]

    def __repr__(self) -> str:
        return "\n  ".join(f"{key}: {value}" for key, value in self._rows())

    def _repr_html_(self) -> str:
        cells = (f"<th>{escape(key)}</th><td>{escape(value)}</td>" for key, value in self._rows())
        rows = "".join(f"<tr>{row}</tr>" for row in cells)
        return f'<table class="tex2jax_ignore mathjax_ignore">{rows}</table>'


def _written(formula: Any) -> str:
    return f"{', '.join(map(str, formula.signature))} ↦ {formula.expr}"


def _distinct(texts: Iterable[str]) -> str:
    return "; ".join(dict.fromkeys(filter(None, texts)))


def show(thing: object) -> str:
    """An object or a value, as people write it."""
    if isinstance(thing, set | frozenset):
        return "{" + ", ".join(sorted(map(show, thing))) + "}"
    if isinstance(thing, Report):
        return str(thing.verdict)
    if isinstance(thing, list):
        return "[" + ", ".join(map(show, thing)) + "]"
    if type(thing) is tuple and not all(isinstance(word, Word) for word in thing):
        return "(" + ", ".join(map(show, thing)) + ")"
    try:
        return spell(thing)
    except ValueError:  # Python refuses to write an integer of thousands of digits
        return f"≈{scalars.to_sympy(thing).evalf(15)}"
