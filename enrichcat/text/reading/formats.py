"""Records and their fields, in JSON Lines, CSV, TSV, CoNLL-U or Python; tables of counts."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import partial
from html import unescape
from itertools import chain, groupby, islice, zip_longest
from numbers import Integral, Number
from os.path import isfile, splitext
from typing import Any, Protocol, TypeAlias

from ...errors import InvalidInput, TooLarge
from . import sources
from .splitting import nfc

Placed: TypeAlias = tuple[str, Any]  # an item, after its place in the input

Field: TypeAlias = str | int | None  # a name, or a column's number from 0

DEFAULT = "text"
LISTED = 20  # fields in a message


class Frame(Protocol):
    """A DataFrame, of pandas or of polars."""

    @property
    def columns(self) -> Iterable[Any]: ...


def matching_fields(fields: Sequence[object], field: Field) -> list[int]:
    """Where a field is among others. Case and outer spaces count only if they must."""
    wanted = DEFAULT if field is None else field
    if isinstance(wanted, int) and wanted not in fields:
        return [wanted] if 0 <= wanted < len(fields) else []
    exact = [i for i, each in enumerate(fields) if each == wanted]
    return exact or [i for i, each in enumerate(fields) if _plain(each) == _plain(wanted)]


def field_position(fields: Sequence[object], field: Field, name: str) -> int:
    if len(found := matching_fields(fields, field)) == 1:
        return found[0]
    listed = ", ".join(f"{each!r:.40}" for each in fields[:LISTED])
    raise InvalidInput(
        f"{name} has {'more than one' if found else 'no'} field called "
        f"{DEFAULT if field is None else field!r}: choose among {listed or 'none'} "
        "with field= (--field), which in a table with no header is a column's number, from 0"
    )


def _plain(field: object) -> str:
    return nfc(str(field)).strip().casefold()


def field_value(record: object, field: Field, place: str) -> object:
    """What a record has in a field: text, or a list of words. A missing value is an empty text."""
    if isinstance(record, tuple | list):
        record = record._asdict() if hasattr(record, "_asdict") else dict(enumerate(record))
    if not isinstance(record, Mapping):
        raise InvalidInput(f"{place}: {record!r:.40} is not a record with fields")
    if (key := DEFAULT if field is None else field) not in record:
        key = list(record)[field_position(list(record), field, place)]
    return _cell(record[key])


def _cell(content: object) -> object:
    if content is None or type(content).__name__ == "NAType":  # pandas's own missing value
        return ""
    if not isinstance(content, str) and isinstance(content, Number):
        return str(content) if content == content else ""
    return content


def unpacked(given: Any, field: Field) -> tuple[list[object], bool]:
    """The items of a collection, or the field of each record; and whether they were records."""
    if all(hasattr(given, name) for name in ("shape", "dtypes", "columns")):
        column = field_position(list(given.columns), field, "the DataFrame")
        return list(map(_cell, getattr(given, "iloc", given)[:, column])), True  # pandas, polars
    is_column = hasattr(given, "to_list") or hasattr(given, "to_pylist")  # a Series, or Arrow's
    given = given.to_pylist() if hasattr(given, "to_pylist") else given
    if isinstance(given, bytes) or not isinstance(given, Iterable):
        raise InvalidInput(f"{given!r:.40} is not text, nor a collection of texts")
    if isinstance(given, Mapping):
        raise InvalidInput("a mapping's values would be lost: use from_weights, or pass its keys")
    items = [given] if isinstance(given, str) else list(given)
    if field is not None or any(isinstance(x, Mapping) or hasattr(x, "_asdict") for x in items[:1]):
        return [field_value(item, field, place) for place, item in placed(items, "record")], True
    if is_column and not all(isinstance(item, Integral) for item in items):
        return list(map(_cell, items)), True
    return items, False


def placed(items: Iterable[object], what: str = "line") -> Iterator[Placed]:
    return ((f"{what} {number}", item) for number, item in enumerate(items, start=1))


# Delimited tables, as spreadsheets and programs write them.


TITLES = 10  # lines that may stand above the header
# A whole cell in quotes, in a table with tabs. Any quote inside it is doubled.
_QUOTED = re.compile(r'("(?<![^\t\n]")(?:[^"]++|"")*+")(?![^\t\n])')


Row: TypeAlias = tuple[str, list[str]]  # cells, after their place


def table_rows(
    read: Callable[[], Iterable[str]], name: str, is_header: Callable[..., Any], counts: bool
) -> tuple[str, Iterator[Row]]:
    """The delimiter, and the rows that are not empty, from the header on if there is one.

    A table with tabs is read twice, so that it need not be held.
    """
    csv.field_size_limit(2**31 - 1)  # a cell may hold a book
    top = list(islice(rest := (f"{line}\n" for line in read()), TITLES))
    headers = (at for at, cells in _openings(top, name) if is_header(cells))
    start, delimiter = next(headers, None) or (0, _delimiter(top, name))
    quoted = delimiter != "\t" or _has_quoted_cells(islice(read(), start, None), name, counts)
    dialect: Any = {"delimiter": delimiter, "quotechar": '"' if quoted else None, "strict": True}
    return delimiter, _placed_rows(_reader(chain(top[start:], rest), **dialect), start, name)


_reader = partial(csv.reader, skipinitialspace=True)


def _openings(top: list[str], name: str) -> Iterator[tuple[tuple[int, str], list[str]]]:
    """Each line and delimiter at which a table may start, with its cells. A title fills one."""
    delimiters = ",;\t" if extension(name) == ".csv" else "\t,;"
    for start, line in enumerate(top):
        for delimiter in sorted(delimiters, key=line.count, reverse=True):
            *above, cells = (next(_reader([x], delimiter=delimiter)) for x in top[: start + 1])
            if max(map(_filled, above), default=0) < min(_filled(cells), 2):
                yield (start, delimiter), cells


def _delimiter(top: list[str], name: str) -> str:
    """With no header to show it, that of a CSV file is the one that splits its rows evenly."""
    if extension(name) != ".csv":
        return "\t"
    widths = {d: {len(row) for row in _reader(top, delimiter=d) if _filled(row)} for d in ",;\t"}
    even = [d for d, found in widths.items() if len(found) == 1 and found != {1}]
    if len(even) > 1:
        raise InvalidInput(f"{name} splits at {even[0]!r} and at {even[1]!r}: give it a header")
    return even[0] if even else ","


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _has_quoted_cells(lines: Iterable[str], name: str, counts: bool) -> bool:
    """Some programs quote the cells between tabs, and some do not. Only the whole file tells.

    The first kind leaves no stray quote. It quotes the cells that need it, and perhaps every row
    or, as Excel does, just the cells with commas.
    """
    is_open, doubles, every_row, for_commas = False, False, True, True
    spanning, tabs = "", set[int]()
    for block in sources.batched(filter(str.strip, lines)):
        text = '"' * is_open + block + "\n"  # a cell may run on from one block to the next
        is_open = text.count('"') % 2 == 1
        parts, rows = _QUOTED.split(text + '"' * is_open), block.split("\n")
        if '"' in (outside := "".join(parts[::2])):
            return False
        cells, quoting = parts[1::2], [row for row in rows if '"' in row]
        doubles |= '""' in "\0".join(cells)
        every_row &= len(quoting) == len(rows)
        for_commas &= "," not in outside and all("," in cell for cell in cells)
        spanning = spanning or next((cell for cell in cells if "\t" in cell or "\n" in cell), "")
        tabs |= {row.count("\t") for row in quoting + ([] if tabs else rows[:1])}
    if not spanning:
        return doubles or every_row or for_commas
    if is_open or counts or len(tabs) > 1:  # a sequence holds no tab or line end
        return not is_open and len(tabs) > 1  # as plain text, the lines would not be rows
    raise InvalidInput(
        f"{name}: {spanning!r:.60} may be one quoted cell, or several cells with quotes as "
        "text: save the table as CSV or JSON Lines"
    )


def _placed_rows(reader: Any, skipped: int, name: str) -> Iterator[Row]:
    line = skipped + 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield f"{name}, line {line}", cells
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise InvalidInput(
            f"{name}, line {line}: a quoted cell does not end properly ({error}): "
            "double the quotes inside it"
        ) from None


def fitted(rows: Iterable[Row], width: int, delimiter: str) -> Iterator[Row]:
    """Rows that each have so many cells, apart from empty ones at the end."""
    for place, cells in rows:
        if width > 1 and (len(cells) < width or any(map(str.strip, cells[width:]))):
            raise InvalidInput(
                f"{place} has {len(cells)} of {width} cells: give each row as many as the first, "
                f"and put quotes round a text with {delimiter!r} or a line end in it"
            )
        yield place, cells if width > 1 else [f"{delimiter} ".join(cells)]  # only punctuation


# Files of records, known by their extensions. Each format gives the text of one field.


COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
JSON = (".jsonl", ".ndjson", ".json")
CONLLU = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
CONLLU_FIELDS, TAGS = (*CONLLU, DEFAULT), range(3, 10)


def extension(path: str) -> str:
    """
    >>> extension("news/Day 1.JSONL.gz")
    '.jsonl'
    """
    stem, last = splitext(path.lower())
    return splitext(stem)[1] if last in COMPRESSED else last


def has_records(path: str) -> bool:
    return extension(path) in FORMATS


def check_field(paths: Iterable[str], field: Field) -> None:
    if field is not None and not any(map(has_records, paths)):
        raise InvalidInput(
            f"field {field!r} needs a file of records, whose name ends in {', '.join(FORMATS)}: "
            "open another table, such as Parquet, as a DataFrame for Corpus.from_text"
        )


def has_tags(path: str, field: Field) -> bool:
    """Whether the field is a column of CoNLL-U that is not words, such as ``nmod:poss``."""
    return extension(path) == ".conllu" and field_position(CONLLU_FIELDS, field, path) in TAGS


def _lines(path: str, encoding: str) -> Iterator[str]:
    """Files that ``cat`` has joined may have a byte-order mark on any line."""
    return (line.removeprefix("\ufeff") for line in sources.lines(sources.decoded(path, encoding)))


def items(path: str, encoding: str, field: Field) -> Iterator[Placed]:
    """The text of each record, or each line of a plain file."""
    if has_records(path):
        return FORMATS[extension(path)](partial(_lines, path, encoding), field, path)
    lines = sources.lines(sources.file_blocks(path, encoding))
    return placed(lines, f"{sources.named([path])}, line")


def _table(read: Callable[[], Iterable[str]], field: Field, name: str) -> Iterator[Placed]:
    """A numbered field means no header. One that comes again, as ``cat`` leaves it, is no row."""
    named = not isinstance(field, int)
    read = read if isfile(name) else list(read()).copy  # a pipe can be read only once
    delimiter, rows = table_rows(read, name, lambda x: named and matching_fields(x, field), False)
    for place, first in islice(rows, 1):
        column = field_position(first, field, name)
        body = fitted(rows if named else chain([(place, first)], rows), len(first), delimiter)
        header = first if named and len(first) > 1 else None
        yield from ((at, cells[column]) for at, cells in body if cells != header)


_decode = json.JSONDecoder(parse_float=Decimal, strict=False).decode


def json_records(lines: Iterable[str], name: str) -> Iterator[Placed]:
    """The value on each line; or else the file's one value, which may list rows or columns."""
    filled = ((n, line) for n, line in enumerate(map(str.strip, lines), start=1) if line)
    top = list(islice(filled, 2))
    if len(top) != 1 and all(line[0] + line[-1] in ("{}", "[]", '""') for _, line in top[:1]):
        return ((at := f"{name}, line {n}", _parsed(line, at)) for n, line in chain(top, filled))
    whole = _parsed("\n".join(line for _, line in chain(top, filled)), name)
    if extension(name) == ".json" and isinstance(whole, dict):
        columns = list(map(_column, whole.values()))
        if all(isinstance(column, list) for column in columns):
            whole = [dict(zip(whole, row, strict=True)) for row in zip_longest(*columns)]
    return placed(whole if isinstance(whole, list) else [whole], f"{name}, record")


def _column(value: Any) -> Any:
    """pandas writes a column as an object, from each row's number to its cell."""
    return [*value.values()] if isinstance(value, dict) and "".join(value).isdecimal() else value


def _parsed(text: str, place: str) -> Any:
    try:
        return _decode(text)
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise InvalidInput(f"{place} is not JSON: {error}") from None


def _json(read: Callable[[], Iterable[str]], field: Field, name: str) -> Iterator[Placed]:
    return ((at, json_text(record, field, at)) for at, record in json_records(read(), name))


def json_text(record: object, field: Field, place: str) -> str:
    """The field of an object. A string, a list of words or a null stands for itself."""
    is_bare = field is None and isinstance(record, str | list | None)
    value = _cell(record) if is_bare else field_value(record, field, place)
    if isinstance(value, str):
        return value
    if isinstance(value, list) and all(type(x) in (str, int) for x in value):
        if len((text := " ".join(map(str, value))).split()) <= len(value) - value.count(""):
            return text
        raise InvalidInput(f"{place}: {value!r:.40} lists texts, not words: make each a record")
    raise InvalidInput(f"{place}: {value!r:.40} is not text, nor a list of words")


def _conllu(read: Callable[[], Iterable[str]], field: Field, name: str) -> Iterator[Placed]:
    """Each sentence as it was written, or one column of its words."""
    column = CONLLU_FIELDS[field_position(CONLLU_FIELDS, field, name)]
    numbered = enumerate(map(str.strip, read()), start=1)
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
        if (last := token["id"].rpartition("-")[2]).isdecimal() and int(last) > covered:
            covered = int(last)
            pieces += [token["form"], "" if "SpaceAfter=No" in token["misc"].split("|") else " "]
    return "".join(pieces).strip()


FORMATS = {**dict.fromkeys(JSON, _json), ".csv": _table, ".tsv": _table, ".conllu": _conllu}


# Markup. Markdown is read by its specification, and the rest is only recognised.


MARKDOWN = (".md", ".markdown")
MARKUP = {  # the extensions of each kind, and how it begins under any name
    "HTML": (".html .htm .xhtml", r"<!doctype html|<!--|<(html|head|body|div|p|h1)[\s>]"),
    "XML": (".xml .tei .tmx .svg", r"""<\?xml|<!doctype|<[\w:]+\s+[\w:]+=["']"""),
    "LaTeX": (".tex", r"\\documentclass"),
    "subtitles": (".srt .vtt .ass .ssa .sbv .sub .ttml", r"WEBVTT\s|\d+\n[\d:,.]+ --> "),
    "CoNLL": (".conll .conllx", r"(#.*\n)*1(\t[^\t\n]+){9}\n"),
    "JSON": (".ipynb", r'[\s\[]*\{\s*"[^"]*"\s*:'),
}


_FRONT_MATTER = re.compile(r"\A---\n[\w-]+:.*?\n---$", re.S | re.M)
_NOT_PROSE = re.compile(r"(?is)<!--.*?-->|<(script|style|pre)\b.*?</\1>|<br\b[^<>]*>")
_BLOCK = re.compile(r"(?i)</?(?:p|h[1-6r]|[oud]l|li|t[dh]|d[td]|div|summary|figcaption)\b[^<>]*>")
_INLINE = re.compile(r"(?a)<[^<>]*>|https?://[!-;=-~]*[\w/]")  # other tags, and addresses


def markdown_prose(text: str) -> Iterator[str]:
    """Each paragraph, heading, item and cell, without markup. A block of code is not prose."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("js-default", {"html": True})  # with tables, and deep lists
    tokens = parser.parse(_FRONT_MATTER.sub("", text.removeprefix("\ufeff")))
    if any(token.level >= parser.options.maxNesting - 1 for token in tokens):  # it stops there
        raise TooLarge('this Markdown nests lists or quotes too deeply: pass boundary="line"')
    html = _NOT_PROSE.sub(" ", parser.renderer.render(tokens, parser.options, {}))
    return (" ".join(unescape(_INLINE.sub("", block)).split()) for block in _BLOCK.split(html))


# Tables of sequences and their weights.


WEIGHTS = ("count", "counts", "weight", "frequency", "freq", "probability", "n")
_NUMBER = re.compile(
    r"[+-]?(\d{1,999}/0*[1-9]\d{0,999}|(?=\.?\d)\d{,999}\.?\d{,999}(e[+-]?\d{1,3})?)"
)
_FIGURE = re.compile(r"\W*\d[\d\W]*")  # such as a year, a date or a rank
_THOUSANDS = re.compile(r"[1-9]\d{,2}\.\d{3}")


Count: TypeAlias = tuple[str, str, int | Fraction]  # a place, a sequence and its weight


def read_counts(path: str, encoding: str, field: Field) -> Iterable[Count]:
    """Under another name than a table's, a file has tabs if its first row does, or else spaces."""
    name, lines = sources.named([path]), list(_lines(path, encoding))
    if (kind := extension(path)) in JSON:
        return (_count(record, field, place) for place, record in json_records(lines, name))
    if kind in (".csv", ".tsv") or "\t" in next(filter(None, map(str.strip, lines)), ""):
        delimiter, rows = table_rows(lines.copy, name, _names_weights, counts=True)
        return _from_rows(list(rows), delimiter, field)
    split = enumerate(map(str.split, lines), start=1)
    spaced = [(f"{name}, line {n}", [" ".join(x[:-1]), x[-1]]) for n, x in split if x]
    return _from_rows(spaced, " ", field)


def _count(record: object, field: Field, place: str) -> Count:
    if not isinstance(record, dict) or not (found := _weight_columns(list(record))):
        raise InvalidInput(f"{place} has no weight: call its field one of {', '.join(WEIGHTS)}")
    return place, json_text(record, field, place), _number([*record.values()][found[0]], place)


def _from_rows(rows: list[Row], delimiter: str, field: Field) -> list[Count]:
    if not rows:
        return []
    header = rows[0][1] if _names_weights(rows[0][1]) else None
    words, weight = _columns(*rows[0], field) if header else _unnamed(rows, delimiter, field)
    rows = [x for x in fitted(rows, len(header or ()) or weight + 1, delimiter) if x[1] != header]
    pointed = [(at, x[weight].strip()) for at, x in rows if "." in x[weight] and delimiter != ","]
    if pointed and all(_THOUSANDS.fullmatch(cell) for _, cell in pointed):
        raise InvalidInput(
            f"{pointed[0][0]}: the point in {pointed[0][1]} may mark thousands or decimals: "
            "leave it out, or add a last 0"
        )
    return [(at, " ".join(x[i] for i in words), _number(x[weight], at)) for at, x in rows]


def _unnamed(rows: list[Row], delimiter: str, field: Field) -> tuple[Sequence[int], int]:
    """With no header, the weight is last, after one cell of words or a cell for each word."""
    place, first = rows[0]
    weight = max(i for i, cell in enumerate(first) if cell.strip())
    _number(first[weight], place)
    before = [cells[0].split() if delimiter == " " else cells[:weight] for _, cells in rows]
    figures = {all(map(_FIGURE.fullmatch, column)) for column in zip(*before, strict=False)}
    has_phrase = field is None and weight > 1 and any(" " in x.strip() for x in before[0])
    may_be_header = first == list(map(str, range(len(first))))  # as pandas numbers its columns
    if (False in figures and (True in figures or may_be_header)) or has_phrase:
        raise InvalidInput(
            f"{place}: cannot tell which of {first!r:.80} are words and which is the weight: "
            "add a header that calls their columns text (or word1, word2) and count"
        )
    words = range(weight) if field is None else [field_position(first[:weight], field, place)]
    return words, weight


def _names_weights(cells: list[str]) -> bool:
    """A header names the weights, and holds none."""
    return bool(_weight_columns(cells)) and not any(_NUMBER.fullmatch(x.strip()) for x in cells)


def _weight_columns(fields: Sequence[str]) -> list[int]:
    return [i for name in WEIGHTS for i in matching_fields(fields, name)]


def _columns(place: str, fields: list[str], field: Field) -> tuple[Sequence[int], int]:
    """Those of the words and of the weight. Without a text field, words fill the named columns."""
    weight = _weight_columns(fields)[0]
    others = [i for i, name in enumerate(fields) if i != weight and name.strip()] or [0]
    stems = {fields[i].strip().rstrip("0123456789").casefold() for i in others}
    if field is None and len(stems) == 1:  # one column, or such as word1 and word2
        return others, weight
    return [field_position(fields, field, place)], weight


def _number(cell: object, place: str) -> int | Fraction:
    """Exactly what is written."""
    if not _NUMBER.fullmatch(digits := str(cell).strip().lower()):
        raise InvalidInput(
            f"{place}: the weight {str(cell)!r:.40} is not a number such as 1200, 0.25 or 1/3. "
            f"It comes last, or under a header called {', '.join(WEIGHTS)}"
        )
    number = int(digits) if digits.isdecimal() else Fraction(digits)
    if number < 0:
        raise InvalidInput(f"{place}: the weight {digits} is negative")
    return number.numerator if number.denominator == 1 else number
