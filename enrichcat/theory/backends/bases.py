"""The backend of a base that lists its values: its laws, settled on its compiled tables."""

from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from itertools import product
from random import Random
from typing import Any, ClassVar

import numpy as np

from ... import scalars
from ...errors import surely
from ...scalars.arrays import Array
from ..laws import Law, Proposal, proposal
from ..matrices.arithmetic import BaseBackend, Screen, arithmetic_of
from ..matrices.tables import Semilattice, Tables, disorders, where_not
from ..reports import Report, Verdict
from .protocol import CELLS, Objects, is_lawful, once

BY_TABLES = "the tables of the base's operations"
SAMPLES = 30  # of each law, on which the checker is to try the plain one
LISTS = 200  # longer than two, on which a base's own join and meet are compared with the tables

Fault = tuple[int, ...]  # the numbers of some values, among which a law fails


class BaseAxiom(Enum):
    """The laws of a base that its tables settle, and two that ask it about more than a pair."""

    TABULATED, JOIN_OF_THREE, MEET_OF_THREE = "", "join", "meet"


class TablesBackend(BaseBackend):
    """It knows nothing of a base that has no `_tables_`."""

    definitions: ClassVar[tuple[str, ...]] = ("equivalent",)
    doubts_lists = True  # whether the base's own join and meet are called at every triple

    def is_lawful(self) -> bool:
        return hasattr(self.structure, "join") and self.structure._fault_ == ()

    def screen(self, values: Array) -> Screen:
        if self.arithmetic is not None:
            return super().screen(values)
        V, tables = self.structure, self.structure._tables_
        numbers = numbers_of(V, values) if tables and tables.is_worth(len(values) ** 3) else None
        if numbers is None or tables.tensor is None:
            return super().screen(values)
        leq, times = tables.leq, tables.tensor
        inside = np.ones(len(values), bool)
        return Screen(inside, (numbers,), lambda u, v, w: leq[times[u[0], v[0]], w[0]])

    def prove(self, law: Law, objects: Objects, budget: int) -> Proposal | None:
        V = self.structure
        once((id(V), Tables), V._forget_)  # a check of the base takes nothing from earlier work
        if objects is not None or V._tables_ is None:
            return None
        values, cases = V._tables_.values, len(V._tables_.values) ** law.arity
        if len(values) ** 2 > CELLS * budget or V._fault_ is None:
            return None
        scalars.note(values)
        if V._fault_:
            suspects = product(values[list(V._fault_)].tolist(), repeat=law.arity)
            reason = "another law fails, so this one was not tried on every case"
            report = Report(Verdict.TESTED, BY_TABLES, SAMPLES, reason=reason)
            return Proposal(report, suspects, samples=SAMPLES)
        if not (self.doubts_lists and law.key and (name := law.key.value) and V._defines_(name)):
            return proposal(BY_TABLES, cases, samples=SAMPLES)
        if cases > CELLS * budget:
            return None
        return proposal(BY_TABLES, cases, suspects=_odd_triples(V, name), samples=SAMPLES)


def tables_of(base: Any) -> Any:
    """Those of a listed base, if they show it to be a quantale."""
    return base._tables_ if is_lawful(base) else None


def has_arrays(base: Any) -> bool:
    return bool(arithmetic_of(base) or tables_of(base))


def numbers_of(base: Any, values: Array) -> Array | None:
    """Their places in the base's list, if it has them all."""
    numbers = base._tables_ and base._tables_.numbers(values.tolist())
    if numbers is None or not all(surely(base.contains, value) for value in values.tolist()):
        return None
    return np.array(numbers, int)


def first_fault(V: Any) -> Fault | None:
    """Values among which a law fails; () if every law holds; None if the tables cannot tell."""
    tables = V._tables_
    if tables is None or tables.tensor is None:
        return None
    if numbers_of(V, np.append(tables.values, np.fromiter([V.unit], object))) is None:
        return None
    for fault in _faults(V, tables):
        return fault or None
    return ()


def _faults(V: Any, tables: Any) -> Iterator[Fault]:
    """An empty one is a failure that cannot be placed."""
    leq, times, each = tables.leq, tables.tensor.astype(np.int16), np.arange(len(tables.values))
    yield from disorders(leq)
    kind = (leq & leq.T).argmax(axis=0).astype(np.int16)  # the first of each value's equivalents
    kinds, unit = kind[times], tables.number(V.unit)
    yield from where_not((kinds[unit] == kind) & (kinds[:, unit] == kind))
    if V.commutative:
        yield from where_not(kinds == kinds.T)
    for a in each:
        yield from where_not(kinds[times[a]] == kinds[a].take(times), a)
    if hasattr(V, "join") and tables.implies is not None and tables.under is not None:
        yield from _own_operations(V, tables, kind)  # ⊗ has both adjoints, so it keeps joins
        return
    sides = [(a, row) for a in each for row in (times[a], times[:, a])]
    for a, row in sides:
        yield from where_not(~leq | leq[row][:, row], a)
    if hasattr(V, "join"):
        joins = Semilattice(leq)
        yield from where_not(joins.table >= 0)
        for a, row in sides:
            yield from where_not(kind[row][joins.table] == joins.table[row][:, row], a)
            yield from where_not(kind[row[[joins.empty]]] == joins.empty, a)
        yield ()


def _own_operations(V: Any, tables: Any, kind: Array) -> Iterator[Fault]:
    """Where what the base defines for itself is not what its order and its product give."""
    values, random = tables.values.tolist(), Random(0)
    pairwise = {
        "join": (lambda a, b: V.join([a, b]), tables.joins.table),
        "meet": (lambda a, b: V.meet([a, b]), tables.meets.table),
        "implies": (V.implies, tables.implies),
        "under": (V.under, tables.under),
    }
    for name in filter(V._defines_, pairwise):
        function, right = pairwise[name]
        if (found := tables.at_each_pair(function)) is None:
            yield ()
        for a, b in where_not(kind[found] == right):
            yield a, b, right[a, b]
    lists = [[], *([a] for a in range(len(values)))]
    lists += [random.choices(range(len(values)), k=random.randint(3, 9)) for _ in range(LISTS)]
    for function, joins in ((V.join, tables.joins), (V.meet, tables.meets)):
        for some in lists:
            found = tables.number(function([values[a] for a in some]))
            if found is None or kind[found] != joins.item(*some):
                yield ()
    ends = tables.numbers([V.bottom, V.top])
    if ends is None or kind[ends].tolist() != [tables.joins.empty, tables.meets.empty]:
        yield ()
    if list(map(V.is_bottom, values)) != (kind == tables.joins.empty).tolist():
        yield ()


def _odd_triples(V: Any, name: str) -> Iterator[tuple[Any, ...]]:
    """Where the base's own join, or meet, of three values is not the one in its tables."""
    tables, function = V._tables_, getattr(V, name)
    values, table = tables.values.tolist(), getattr(tables, f"{name}s").table
    rows = tables.values[table].tolist()
    for (a, b), ab in zip(product(values, repeat=2), table.flat, strict=True):
        found = [function([a, b, c]) for c in values]
        with suppress(ValueError):  # which arrays raise
            if found == rows[ab]:
                continue
        each = zip(values, found, rows[ab], strict=True)
        yield from ((a, b, c) for c, u, v in each if not V.equivalent(u, v))
