"""Files of records, known by their extensions. Each format gives the text of one field."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, groupby
from os.path import splitext
from typing import TypeAlias

from ...errors import InvalidInput
from . import records, sources, tables
from .records import Placed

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
    return records.numbered(lines, f"{sources.named([path])}, line")


def _table(delimiters: str, lines: Iterable[str], field: str | None, name: str) -> Texts:
    delimiter, rows = tables.rows(
        lines, delimiters, lambda x: bool(records.matches(x, field)), name
    )
    if header := next(rows, None):
        column = records.position(header.cells, field, name)
        yield from ((at, cells[column]) for at, cells in tables.fitted(header, rows, delimiter))


def json_records(lines: Iterable[str], name: str) -> Iterator[Placed]:
    """A record on each line, or one list of them all."""
    numbered = enumerate((line.removeprefix("\ufeff") for line in lines), start=1)
    filled = ((number, line) for number, line in numbered if line.strip())
    for started, (number, line) in enumerate(filled):
        if not started and line.lstrip().startswith("["):
            whole = _parsed("\n".join(chain([line], (x for _, x in filled))), name)
            assert isinstance(whole, list)
            yield from records.numbered(whole, f"{name}, record")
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
    value = records.value(record, field, place)
    if isinstance(value, list) and all(type(word) in (str, int) for word in value):
        return " ".join(map(str, value))
    if not isinstance(value, str):
        raise InvalidInput(f"{place}: {value!r:.40} is not text, nor a list of words")
    return value


def _conllu(lines: Iterable[str], field: str | None, name: str) -> Texts:
    """Each sentence as it was written, or one column of its words."""
    fields = (records.DEFAULT, *CONLLU)
    column = fields[records.position(fields, field, name)]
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
        if column == records.DEFAULT:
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
