"""Units, which are padded and which no window leaves: lines, sentences, paragraphs or files."""

import json
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, groupby, islice
from typing import TypeVar

from ...errors import InvalidInput
from ...markers import Phrase
from . import sources, wrapping
from .sources import Blocks
from .splitting import Splitter

T = TypeVar("T")

BOUNDARIES = ("line", "sentence", "paragraph", "file")
HEAD = 2**18  # characters at the start of a text, by which its boundary is chosen
HEAD_LINES = 5000  # or lines, if they end sooner
MANY = 10  # lines of one word each
WORDS_SEEN = 200  # lines that are enough to tell a list of words


def checked(boundary: str | None) -> str | None:
    if boundary is not None and boundary not in BOUNDARIES:
        raise InvalidInput(f"boundary is one of {', '.join(BOUNDARIES)}, not {boundary!r}")
    return boundary


def units(blocks: Blocks, boundary: str) -> Blocks:
    """One document, with a line for each unit."""
    if boundary == "line":
        return blocks
    joined_lines = map(" ".join, _groups(sources.lines(blocks), boundary, _is_filled))
    return map(_sentences, joined_lines) if boundary == "sentence" else joined_lines


def joined(lines: Iterable[Phrase], boundary: str) -> Iterable[Phrase]:
    """As ``units``, for lines that are already split into words. Each is taken as a sentence."""
    if boundary in ("line", "sentence"):
        return lines
    return (tuple(chain.from_iterable(group)) for group in _groups(lines, boundary, bool))


def _groups(
    lines: Iterable[T], boundary: str, filled: Callable[[T], bool]
) -> Iterable[Iterable[T]]:
    if boundary == "file":
        return [lines]
    return (run for kept, run in groupby(lines, key=filled) if kept)


def _is_filled(line: str) -> bool:
    return bool(line.replace("\ufeff", "").strip())


def _sentences(paragraph: str) -> str:
    from sentencex import segment

    return "\n".join(segment("en", " ".join(paragraph.split())))


def head(blocks: Blocks) -> tuple[list[str], Blocks]:
    """The first lines, with blank ones empty; and the blocks, all still to be read."""
    rest, taken, size = iter(blocks), [], 0
    for block in rest:
        taken.append(block)
        if (size := size + len(block) + 1) > HEAD:
            break
    lines = "\n".join(taken)[:HEAD].replace("\ufeff", "").split("\n", HEAD_LINES)
    whole = lines[:-1] if size > HEAD or len(lines) > HEAD_LINES else lines
    return list(map(str.rstrip, whole)), chain(taken, rest)


def chosen(lines: Sequence[str], splitter: Splitter, name: str) -> str:
    """The boundary of a plain text that begins with these lines."""
    refuse_single_words(lines, splitter, name)
    if _is_record(next(filter(None, lines), "")):
        raise InvalidInput(
            f"{name} looks like JSON Lines: read it from a file whose name ends in .jsonl, or "
            f"pass {_option('line')} to take it as prose"
        )
    if (shape := wrapping.shape(lines)) == "unclear":
        raise InvalidInput(
            f"cannot tell where the lines of {name} run on: pass {_option('line')} if each stands "
            'alone, or if they are wrapped, "paragraph" (between blank lines), "sentence" or "file"'
        )
    return "paragraph" if shape == "wrapped" else "line"


def refuse_single_words(lines: Iterable[str | Phrase], splitter: Splitter, name: str) -> None:
    """Only END would ever follow a word."""
    seen = list(islice(filter(None, lines), WORDS_SEEN))
    if len(seen) < MANY or any(isinstance(x, str) and " " in x.strip() for x in seen[:MANY]):
        return
    sizes = [len(splitter.phrase(line)) for line in seen]
    if sizes.count(1) >= MANY and sum(size <= 1 for size in sizes) >= 0.8 * len(sizes):
        raise InvalidInput(
            f"the lines of {name} are single words: pass {_option('file')} to run them together, "
            '"paragraph" if blank lines end its sentences, or "line" to keep each alone'
        )


def _is_record(line: str) -> bool:
    try:
        return line.startswith('{"') and bool(json.loads(line))
    except (ValueError, RecursionError):
        return False


def _option(boundary: str) -> str:
    return f'boundary="{boundary}" (--boundary {boundary})'
