"""Records and their fields, in JSON Lines, CSV, TSV, CoNLL-U or Python; tables of counts."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import chain, groupby, islice, tee
from numbers import Real
from os.path import splitext
from typing import Any, NamedTuple, Protocol, TypeAlias, runtime_checkable

from ...errors import InvalidInput
from . import sources
from .splitting import nfc

Placed: TypeAlias = tuple[str, object]  # an item, after its place in the input

DEFAULT = "text"
LISTED = 20  # fields in a message


@runtime_checkable
class Frame(Protocol):
    """A DataFrame, of pandas or of polars."""

    @property
    def columns(self) -> Iterable[Any]: ...

    def __getitem__(self, column: Any, /) -> Any: ...


@runtime_checkable
class ArrowTable(Protocol):
    def to_pylist(self) -> list[Any]: ...


@runtime_checkable
class NamedRow(Protocol):
    """A named tuple, as from ``itertuples``."""

    def _asdict(self) -> dict[str, Any]: ...


def matching_fields(fields: Sequence[object], field: str | None) -> list[int]:
    """Where a field is among others. Case and outer spaces count only if they must."""
    wanted = DEFAULT if field is None else field
    exact = [i for i, each in enumerate(fields) if each == wanted]
    return exact or [i for i, each in enumerate(fields) if _plain(each) == _plain(wanted)]


def field_position(fields: Sequence[object], field: str | None, name: str) -> int:
    if len(found := matching_fields(fields, field)) == 1:
        return found[0]
    listed = ", ".join(f"{each!r:.40}" for each in fields[:LISTED])
    raise InvalidInput(
        f"{name} has {'more than one' if found else 'no'} field called "
        f"{DEFAULT if field is None else field!r}: choose among {listed or 'none'} "
        "with field= (--field)"
    )


def _plain(field: object) -> str:
    return nfc(str(field)).strip().casefold()


def field_value(record: object, field: str | None, place: str) -> object:
    """What a record has in a field: text, or a list of words. A missing value is an empty text."""
    if isinstance(record, tuple) and isinstance(record, NamedRow):
        record = record._asdict()
    if not isinstance(record, Mapping):
        raise InvalidInput(f"{place}: {record!r:.40} is not a record with fields")
    if (key := DEFAULT if field is None else field) not in record:
        key = list(record)[field_position(list(record), field, place)]
    return _cell(record[key])


def _cell(content: object) -> object:
    if isinstance(content, str):
        return content
    if content is None or type(content).__name__ == "NAType":  # pandas's own missing value
        return ""
    if isinstance(content, Real):
        return str(content) if content == content else ""
    return content


def unpacked(given: object, field: str | None) -> tuple[list[object], bool]:
    """The items of a collection, or the field of each record; and whether they were records."""
    if isinstance(given, ArrowTable):
        given = given.to_pylist()
    if isinstance(given, Frame):
        columns = list(given.columns)
        return list(
            map(_cell, given[columns[field_position(columns, field, "the DataFrame")]])
        ), True
    if isinstance(given, bytes) or not isinstance(given, Iterable):
        raise InvalidInput(f"{given!r:.40} is not text, nor a collection of texts")
    if isinstance(given, Mapping):
        raise InvalidInput("a mapping's values would be lost: use from_weights, or pass its keys")
    items = [given] if isinstance(given, str) else list(given)
    if items and isinstance(items[0], Mapping | NamedRow):
        return [field_value(item, field, place) for place, item in placed(items, "record")], True
    if field is not None:
        raise InvalidInput(f"field={field!r} needs records or a DataFrame")
    return items, False


def placed(items: Iterable[object], what: str = "line") -> Iterator[Placed]:
    return ((f"{what} {number}", item) for number, item in enumerate(items, start=1))


# Delimited tables, as spreadsheets and programs write them.


TITLES = 10  # lines that may stand above the header
TRIED = 1000  # rows of a table with tabs, to see whether its quotes are only text


class Row(NamedTuple):
    place: str
    cells: list[str]


def table_rows(
    lines: Iterable[str], delimiters: str, is_header: Callable[[list[str]], bool], name: str
) -> tuple[str, Iterator[Row]]:
    """The delimiter, and the rows that are not empty, from the header on if there is one."""
    csv.field_size_limit(2**31 - 1)  # a cell may hold a book
    rest = (line.removeprefix("\ufeff") + "\n" for line in lines)
    top = list(islice(rest, TITLES))
    start, delimiter = _header(top, delimiters, is_header)
    return delimiter, _csv_rows(chain(top[start:], rest), delimiter, start, name)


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


def _csv_rows(lines: Iterator[str], delimiter: str, skipped: int, name: str) -> Iterator[Row]:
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


# Files of records, known by their extensions. Each format gives the text of one field.


Texts: TypeAlias = Iterator[tuple[str, str]]  # each after its place
Format: TypeAlias = Callable[[Iterable[str], str | None, str], Texts]  # of lines, field and name

COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
JSON = (".jsonl", ".ndjson", ".json")
DELIMITERS = {".csv": ",;\t", ".tsv": "\t,;"}
CONLLU = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")


def extension(path: str) -> str:
    """
    >>> extension("news/Day 1.JSONL.gz")
    '.jsonl'
    """
    stem, last = splitext(path.lower())
    return splitext(stem)[1] if last in COMPRESSED else last


def has_records(path: str) -> bool:
    return extension(path) in FORMATS


def check_field(paths: Iterable[str], field: str | None) -> None:
    if field is not None and not any(map(has_records, paths)):
        raise InvalidInput(
            f"field {field!r} needs a file of records, whose name ends in {', '.join(FORMATS)}"
        )


def texts(path: str, encoding: str, field: str | None) -> Texts:
    """The text of each record in a file."""
    return FORMATS[extension(path)](sources.lines(sources.decoded(path, encoding)), field, path)


def items(path: str, encoding: str, field: str | None) -> Iterator[Placed]:
    """The text of each record, or each line of a plain file."""
    if has_records(path):
        return texts(path, encoding, field)
    lines = sources.lines(sources.file_blocks(path, encoding))
    return placed(lines, f"{sources.named([path])}, line")


def _table(delimiters: str, lines: Iterable[str], field: str | None, name: str) -> Texts:
    delimiter, rows = table_rows(lines, delimiters, lambda x: bool(matching_fields(x, field)), name)
    if header := next(rows, None):
        column = field_position(header.cells, field, name)
        yield from ((at, cells[column]) for at, cells in fitted(header, rows, delimiter))


def json_records(lines: Iterable[str], name: str) -> Iterator[Placed]:
    """A record on each line, or one list of them all."""
    numbered = enumerate((line.removeprefix("\ufeff") for line in lines), start=1)
    filled = ((number, line) for number, line in numbered if line.strip())
    for started, (number, line) in enumerate(filled):
        if not started and line.lstrip().startswith("["):
            whole = _parsed("\n".join(chain([line], (x for _, x in filled))), name)
            assert isinstance(whole, list)
            yield from placed(whole, f"{name}, record")
        else:
            yield (place := f"{name}, line {number}"), _parsed(line, place)


def _parsed(text: str, place: str) -> object:
    try:
        return json.loads(text.strip(), strict=False)
    except (ValueError, RecursionError) as error:
        cause = error.msg if isinstance(error, json.JSONDecodeError) else error
        raise InvalidInput(f"{place} is not JSON with a record on each line: {cause}") from None


def _json(lines: Iterable[str], field: str | None, name: str) -> Texts:
    for place, record in json_records(lines, name):
        yield place, json_text(record, field, place)


def json_text(record: object, field: str | None, place: str) -> str:
    value = field_value(record, field, place)
    if isinstance(value, list) and all(type(word) in (str, int) for word in value):
        return " ".join(map(str, value))
    if not isinstance(value, str):
        raise InvalidInput(f"{place}: {value!r:.40} is not text, nor a list of words")
    return value


def _conllu(lines: Iterable[str], field: str | None, name: str) -> Texts:
    """Each sentence as it was written, or one column of its words."""
    fields = (DEFAULT, *CONLLU)
    column = fields[field_position(fields, field, name)]
    numbered = enumerate((line.removeprefix("\ufeff").strip() for line in lines), start=1)
    for filled, sentence in groupby(numbered, key=lambda each: bool(each[1])):
        written, tokens, place = "", [], ""
        for number, line in sentence if filled else ():
            place = f"{name}, line {number}"
            if line.startswith("#"):
                key, _, value = line[1:].partition("=")
                written = value.strip() if key.strip() == "text" else written
            elif len(cells := line.split("\t")) == len(CONLLU):
                tokens.append(dict(zip(CONLLU, cells, strict=True)))
            else:
                raise InvalidInput(f"{place} is not CoNLL-U, which has ten cells between tabs")
        if column == DEFAULT:
            yield place, written or _written(tokens)
        else:
            yield place, " ".join(token[column] for token in tokens if token["id"].isdigit())


def _written(tokens: Iterable[dict[str, str]]) -> str:
    """A token numbered 1-2 stands for those words, and one numbered 1.1 was never written."""
    pieces, covered = [], 0
    for token in tokens:
        last = token["id"].rpartition("-")[2]
        if last.isdecimal() and int(last) > covered:
            covered = int(last)
            pieces += [token["form"], "" if "SpaceAfter=No" in token["misc"] else " "]
    return "".join(pieces).strip()


FORMATS: dict[str, Format] = {
    **dict.fromkeys(JSON, _json),
    **{name: partial(_table, delimiters) for name, delimiters in DELIMITERS.items()},
    ".conllu": _conllu,
}


# Tables of sequences and their weights.


WEIGHTS = ("count", "counts", "weight", "frequency", "freq", "probability", "n")
_NUMBER = re.compile(
    r"[+-]?(\d{1,999}/0*[1-9]\d{0,999}|(?=\.?\d)\d{,999}\.?\d{,999}(e[+-]?\d{1,3})?)"
)
_THOUSANDS = re.compile(r"[1-9]\d{,2}\.\d{3}")


class Count(NamedTuple):
    place: str
    sequence: str
    weight: int | Fraction


def read_counts(path: str, encoding: str, field: str | None) -> Iterator[Count]:
    name, kind = sources.named([path]), extension(path)
    lines = sources.lines(sources.decoded(path, encoding))
    if kind in JSON:
        return _from_records(lines, field, name)
    if kind in DELIMITERS:
        delimiter, rows = table_rows(lines, DELIMITERS[kind], _is_header, name)
        return _from_rows(rows, delimiter, field)
    numbered = enumerate((line.replace("\ufeff", "").split() for line in lines), start=1)
    spaced = (Row(f"{name}, line {n}", [" ".join(x[:-1]), x[-1]]) for n, x in numbered if x)
    return _from_rows(spaced, " ", field)


def _from_records(lines: Iterable[str], field: str | None, name: str) -> Iterator[Count]:
    for place, record in json_records(lines, name):
        sequence = json_text(record, field, place)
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
        for place, cells in fitted(first, rows, delimiter):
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
    return next((i for name in WEIGHTS for i in matching_fields(fields, name)), None)


def _columns(header: Row, field: str | None) -> tuple[Sequence[int], int]:
    """Those of the words and of the weight. Without a text field, words fill the named columns."""
    place, fields = header
    weight = _weight_column(fields)
    assert weight is not None
    others = [i for i, name in enumerate(fields) if i != weight and name.strip()]
    stems = {fields[i].strip().rstrip("0123456789").casefold() for i in others}
    if field is None and len(stems) == 1:  # one column, or such as word1 and word2
        return others, weight
    return [field_position(fields, field, place)], weight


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
