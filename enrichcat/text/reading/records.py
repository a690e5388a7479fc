"""Records and their fields, whether from a file, a DataFrame or a list."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Real
from typing import Any, Protocol, TypeAlias, runtime_checkable

from ...errors import InvalidInput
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


def matches(fields: Sequence[object], field: str | None) -> list[int]:
    """Where a field is among others. Case and outer spaces count only if they must."""
    wanted = DEFAULT if field is None else field
    exact = [i for i, each in enumerate(fields) if each == wanted]
    return exact or [i for i, each in enumerate(fields) if _plain(each) == _plain(wanted)]


def position(fields: Sequence[object], field: str | None, name: str) -> int:
    if len(found := matches(fields, field)) == 1:
        return found[0]
    listed = ", ".join(f"{each!r:.40}" for each in fields[:LISTED])
    raise InvalidInput(
        f"{name} has {'more than one' if found else 'no'} field called "
        f"{DEFAULT if field is None else field!r}: choose among {listed or 'none'} "
        "with field= (--field)"
    )


def _plain(field: object) -> str:
    return nfc(str(field)).strip().casefold()


def value(record: object, field: str | None, place: str) -> object:
    """What a record has in a field: text, or a list of words. A missing value is an empty text."""
    if isinstance(record, tuple) and isinstance(record, NamedRow):
        record = record._asdict()
    if not isinstance(record, Mapping):
        raise InvalidInput(f"{place}: {record!r:.40} is not a record with fields")
    if (key := DEFAULT if field is None else field) not in record:
        key = list(record)[position(list(record), field, place)]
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
        return list(map(_cell, given[columns[position(columns, field, "the DataFrame")]])), True
    if isinstance(given, bytes) or not isinstance(given, Iterable):
        raise InvalidInput(f"{given!r:.40} is not text, nor a collection of texts")
    if isinstance(given, Mapping):
        raise InvalidInput("a mapping's values would be lost: use from_weights, or pass its keys")
    items = [given] if isinstance(given, str) else list(given)
    if items and isinstance(items[0], Mapping | NamedRow):
        return [value(item, field, place) for place, item in numbered(items, "record")], True
    if field is not None:
        raise InvalidInput(f"field={field!r} needs records or a DataFrame")
    return items, False


def numbered(items: Iterable[object], what: str = "line") -> Iterator[Placed]:
    return ((f"{what} {number}", item) for number, item in enumerate(items, start=1))
