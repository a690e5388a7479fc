"""What a command prints. Its own words are ASCII, and users' words stay text."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TextIO

from ..errors import TooLarge, Undecided
from ..escape import plain

EXIT_CODES = {"proved": 0, "tested": 0, "refuted": 1, "undecided": 3}
BAD_INPUT, FAULT = 2, 70
WIDEST = 32  # characters of an exact number that people would still read


class Answer(NamedTuple):
    data: dict[str, Any]  # for --json
    lines: list[str]  # for people
    code: int = 0


def write(stream: TextIO, lines: Iterable[str]) -> None:
    """Print lines in any locale. A reader that has left changes nothing, not even the exit code."""
    if not stream:  # it was closed before the program began
        return
    text = "".join(f"{plain(line)}\n" for line in lines)
    encoding = stream.encoding or "utf-8"
    try:
        print(text.encode(encoding, "backslashreplace").decode(encoding), end="", file=stream)
        stream.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # Python flushes again at exit
        if not isinstance(error, BrokenPipeError):
            raise


def table(rows: Iterable[Sequence[object]]) -> list[str]:
    """Indented columns.

    >>> table([("dog", 1), ("black cat", 2)])
    ['  dog        1', '  black cat  2']
    """
    from rich.cells import cell_len, set_cell_size

    cells = [[plain(str(cell)) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    return ["  " + "  ".join(map(set_cell_size, row, widths)).rstrip() for row in cells]


def number(value: Any) -> str | float:
    """For JSON: an exact number is a string, and an approximate one is a float."""
    from .. import scalars

    return str(value) if scalars.is_exact(value) else float(value)


def figure(value: Any) -> str:
    """For people: an exact number, beside its decimal where that helps.

    >>> from fractions import Fraction
    >>> figure(Fraction(2, 3)), figure(Fraction(1)), figure(0.123456)
    ('2/3 (0.6667)', '1', '~0.1235')
    >>> figure(3 * 10**400), figure(Fraction(1, 10**400))
    ('~3.000e+400', '~1.000e-400')
    """
    from .. import scalars

    exact, near = str(value), scalars.rounded(value)
    if not scalars.is_exact(value) or len(exact) > WIDEST:
        fits = isinstance(value, float) or scalars.fits_float(abs(value))
        return f"~{float(near):.4g}" if fits else f"~{scalars.to_sympy(value).evalf(4)!s}"
    return exact if exact.isdigit() else f"{exact} ({float(near):.4g})"


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "word"), counted(1200, "word")
    ('1 word', '1,200 words')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


class Figures:
    """Named figures, of which some may pass a limit of work. The rest are still worth printing."""

    def __init__(self, **jobs: Callable[[], Any]) -> None:
        self.values: dict[str, Any] = {}
        self.omitted: dict[str, str] = {}
        for name, job in jobs.items():
            try:
                self.values[name] = job()
            except (TooLarge, Undecided) as error:
                self.omitted[name] = str(error)

    def number(self, name: str) -> str | float | None:
        return number(self.values[name]) if name in self.values else None

    def figure(self, name: str) -> str:
        return figure(self.values[name]) if name in self.values else "omitted"

    def notes(self) -> list[str]:
        return [f"Omitted {name}: {reason}" for name, reason in self.omitted.items()]
