"""Delimited tables, as spreadsheets and programs write them."""

import csv
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, tee
from typing import NamedTuple

from ...errors import InvalidInput

TITLES = 10  # lines that may stand above the header
TRIED = 1000  # rows of a table with tabs, to see whether its quotes are only text


class Row(NamedTuple):
    place: str
    cells: list[str]


def rows(
    lines: Iterable[str], delimiters: str, is_header: Callable[[list[str]], bool], name: str
) -> tuple[str, Iterator[Row]]:
    """The delimiter, and the rows that are not empty, from the header on if there is one."""
    csv.field_size_limit(2**31 - 1)  # a cell may hold a book
    rest = (line.removeprefix("\ufeff") + "\n" for line in lines)
    top = list(islice(rest, TITLES))
    start, delimiter = _header(top, delimiters, is_header)
    return delimiter, _parsed(chain(top[start:], rest), delimiter, start, name)


def _header(
    top: list[str], delimiters: str, is_header: Callable[[list[str]], bool]
) -> tuple[int, str]:
    """The line at which the table starts, and its delimiter. A title fills at most one cell."""
    for start, line in enumerate(top):
        for delimiter in sorted(delimiters, key=line.count, reverse=True):
            above = [_filled(_cells(each, delimiter)) for each in top[:start]]
            cells = _cells(line, delimiter)
            if is_header(cells) and max(above, default=0) < min(_filled(cells), 2):
                return start, delimiter
    first = next(filter(str.strip, top), "")
    everywhere = [d for d in delimiters if all(d in line for line in top if line.strip())]
    return 0, max(everywhere or delimiters, key=lambda d: len(_cells(first, d)))


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _parsed(lines: Iterator[str], delimiter: str, skipped: int, name: str) -> Iterator[Row]:
    quoted = True
    if delimiter == "\t":
        lines, quoted = _tried(lines)
    quote = '"' if quoted else None
    reader = csv.reader(
        lines, delimiter=delimiter, quotechar=quote, skipinitialspace=True, strict=True
    )
    line = skipped + 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield Row(f"{name}, line {line}", cells)
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise InvalidInput(
            f"{name}, line {line}: a quoted cell does not end properly ({error}): "
            "double the quotes inside it"
        ) from None


def _tried(lines: Iterator[str]) -> tuple[Iterator[str], bool]:
    """The same lines, and whether they quote their cells. Many tables with tabs do not."""
    lines, trial = tee(lines)
    try:
        list(islice(csv.reader(trial, delimiter="\t", strict=True), TRIED))
    except csv.Error:
        return lines, False
    return lines, True


def fitted(header: Row, body: Iterable[Row], delimiter: str) -> Iterator[Row]:
    """Rows with a cell for each field. A header that comes again, as ``cat`` leaves it, is none."""
    width = len(header.cells)
    for place, cells in body:
        if width == 1:  # so a delimiter is only punctuation
            yield Row(place, [f"{delimiter} ".join(cells)])
        elif any(map(str.strip, cells[width:])):
            raise InvalidInput(
                f"{place} has {len(cells)} cells, and the header has {width}: "
                f"put quotes round a text with {delimiter!r} in it"
            )
        elif cells != header.cells:
            yield Row(place, cells[:width] + [""] * (width - len(cells)))
