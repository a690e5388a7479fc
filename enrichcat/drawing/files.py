"""Pictures as files."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import TypeAlias

from ..errors import InvalidInput

Target: TypeAlias = str | PathLike[str]

FORMATS = ("svg", "png", "pdf")
DPI = 160


def picture_format(path: Target) -> str:
    if (suffix := Path(path).suffix[1:].lower()) not in FORMATS:
        raise InvalidInput(f"a picture's name ends in .svg, .png or .pdf, and {path} does not")
    return suffix


def save(path: Target, render: Callable[[str], bytes]) -> None:
    """The file is opened only once the picture is whole."""
    picture = render(picture_format(path))
    try:
        Path(path).write_bytes(picture)
    except OSError as error:
        raise InvalidInput(f"cannot write {path}: {error.strerror}") from error
