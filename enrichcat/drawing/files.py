"""Pictures as files."""

import os
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import TypeAlias

from ..drafts import replacing
from ..errors import InvalidInput

Target: TypeAlias = str | PathLike[str]

FORMATS = ("svg", "png", "pdf")
DIAGRAMS = (*FORMATS, "tex")  # a Hasse diagram may also be TikZ
DPI = 160


def picture_format(path: Target, formats: tuple[str, ...] = FORMATS) -> str:
    if (suffix := Path(path).suffix[1:].lower()) not in formats:
        endings = f".{', .'.join(formats[:-1])} or .{formats[-1]}"
        raise InvalidInput(f"this picture's name ends in {endings}, and {path} does not")
    return suffix


def save(path: Target, render: Callable[[str], bytes], formats: tuple[str, ...] = FORMATS) -> None:
    """An old picture is replaced only by a whole new one. Links are followed."""
    picture, target = render(picture_format(path, formats)), Path(os.path.realpath(path))
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            target.write_bytes(picture)  # a pipe takes it, and a folder or a locked file refuses
        else:
            with replacing(target) as stream:
                stream.write(picture)
    except OSError as error:
        raise InvalidInput(f"cannot write {path}: {error.strerror}") from error
