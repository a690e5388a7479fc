"""Tables of sequences and their weights."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, islice
from typing import NamedTuple

from ...errors import InvalidInput
from . import formats, records, sources, tables
from .tables import Row

WEIGHTS = ("count", "counts", "weight", "frequency", "freq", "probability", "n")
_NUMBER = re.compile(
    r"[+-]?(\d{1,999}/0*[1-9]\d{0,999}|(?=\.?\d)\d{,999}\.?\d{,999}(e[+-]?\d{1,3})?)"
)
_THOUSANDS = re.compile(r"[1-9]\d{,2}\.\d{3}")


class Count(NamedTuple):
    place: str
    sequence: str
    weight: int | Fraction


def read(path: str, encoding: str, field: str | None) -> Iterator[Count]:
    name, extension = sources.named([path]), formats.extension(path)
    lines = sources.lines(sources.decoded(path, encoding))
    if extension in formats.JSON:
        return _from_records(lines, field, name)
    if extension in formats.DELIMITERS:
        delimiter, rows = tables.rows(lines, formats.DELIMITERS[extension], _is_header, name)
        return _from_rows(rows, delimiter, field)
    numbered = enumerate((line.replace("\ufeff", "").split() for line in lines), start=1)
    spaced = (Row(f"{name}, line {n}", [" ".join(x[:-1]), x[-1]]) for n, x in numbered if x)
    return _from_rows(spaced, " ", field)


def _from_records(lines: Iterable[str], field: str | None, name: str) -> Iterator[Count]:
    for place, record in formats.json_records(lines, name):
        sequence = formats.json_text(record, field, place)
        assert isinstance(record, dict)
        if (column := _weight_column(list(record))) is None:
            raise InvalidInput(f"{place} has no weight: call its field one of {', '.join(WEIGHTS)}")
        yield Count(place, sequence, _number(str(list(record.values())[column]), place))


def _from_rows(rows: Iterator[Row], delimiter: str, field: str | None) -> Iterator[Count]:
    for first in islice(rows, 1):
        if _is_header(first.cells):
            words, weight = _columns(first, field)
        elif field is None:
            weight = max(i for i, cell in enumerate(first.cells) if cell.strip())
            words, rows = range(weight), chain([first], rows)
            first = Row(first.place, [""] * (weight + 1))
        else:
            raise InvalidInput(f"{first.place} is not a header, so there is no field {field!r}")
        for place, cells in tables.fitted(first, rows, delimiter):
            if delimiter == ";" and _THOUSANDS.fullmatch(cells[weight].strip()):
                raise InvalidInput(
                    f"{place}: the point in {cells[weight]} may mark thousands or decimals: "
                    "leave it out, or add a last 0"
                )
            yield Count(place, " ".join(cells[i] for i in words), _number(cells[weight], place))


def _is_header(cells: list[str]) -> bool:
    """It names the weights, and holds none."""
    has_number = any(_NUMBER.fullmatch(cell.strip()) for cell in cells)
    return _weight_column(cells) is not None and not has_number


def _weight_column(fields: Sequence[str]) -> int | None:
    return next((i for name in WEIGHTS for i in records.matches(fields, name)), None)


def _columns(header: Row, field: str | None) -> tuple[Sequence[int], int]:
    """Those of the words and of the weight. Without a text field, words fill the named columns."""
    place, fields = header
    weight = _weight_column(fields)
    assert weight is not None
    others = [i for i, name in enumerate(fields) if i != weight and name.strip()]
    stems = {fields[i].strip().rstrip("0123456789").casefold() for i in others}
    if field is None and len(stems) == 1:  # one column, or such as word1 and word2
        return others, weight
    return [records.position(fields, field, place)], weight


def _number(cell: str, place: str) -> int | Fraction:
    """Exactly what is written."""
    if not _NUMBER.fullmatch(digits := cell.strip().lower()):
        raise InvalidInput(
            f"{place}: the weight {cell!r:.40} is not a number such as 1200, 0.25 or 1/3. "
            f"It comes last, or under a header called {', '.join(WEIGHTS)}"
        )
    number = int(digits) if digits.isdecimal() else Fraction(digits)
    if number < 0:
        raise InvalidInput(f"{place}: the weight {digits} is negative")
    return number.numerator if number.denominator == 1 else number
