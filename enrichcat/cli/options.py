"""The arguments and options that commands share, and the corpus and the phrases that they name."""

import os
import re
from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import reduce
from operator import add
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple

from typer import Argument, Option

from ..errors import InvalidInput
from ..markers import Marker, Phrase, Word
from .output import MARKER, settings

if TYPE_CHECKING:
    from ..text import Corpus, TextCategory

SOURCES_HELP = (
    "Text, Markdown, JSON, CSV, TSV or CoNLL-U files, compressed or not; folders; saved corpora; "
    "or - for standard input."
)

PHRASE_HELP = "A phrase, in quotes if it has several words. <START> and <END> name the markers."
CONTAINMENT_HELP = "Where a phrase lies in a longer one: at its end, at its start, or anywhere."
RUNNING = ("length", "encoding", "tokenize", "boundary", "field")  # the options of running text
CHOSEN = ("line", "paragraph", "mixed")  # the boundaries that files get by default


def whole(help: str) -> Any:
    """An option that takes a whole number from 1."""
    return Option(min=1, metavar="N", help=help)


Sources = Annotated[list[str], Argument(metavar="SOURCE", help=SOURCES_HELP)]
Typed = Annotated[str, Argument(metavar="PHRASE", help=PHRASE_HELP)]
Place = Literal["suffix", "prefix", "anywhere"]
Containment = Annotated[Place, Option(help=CONTAINMENT_HELP)]
Limit = Annotated[int, whole("The most rows in a list.")]
Count = Annotated[int | None, whole("How many senses.  [default: the clearest split]")]


class Reading(NamedTuple):
    """How to read text. What is left as None follows a saved source, or else the default."""

    length: Annotated[
        int | None,
        Option(metavar="N", help="Words in a window: a context and one more.  [default: 5]"),
    ] = None
    tokenize: Annotated[
        Literal["words", "whitespace", "characters", "words-0.1"] | None,
        Option(
            help="How to split text. Words lose their case and punctuation.  "
            "[default: words, or whitespace with --sequences or --counts]"
        ),
    ] = None
    boundary: Annotated[
        Literal["line", "sentence", "paragraph", "file"] | None,
        Option(
            help="What no window may cross.  "
            "[default: paragraph for a hard-wrapped file or for records, or else line]"
        ),
    ] = None
    field: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="The field of each record; or in a table with no header, a column's number "
            "from 0.  [default: text]",
        ),
    ] = None
    encoding: Annotated[str, Option(metavar="NAME", help="The files' encoding.")] = "utf-8"
    sequences: Annotated[
        bool, Option("--sequences", help="Each line is one sequence, and all have one length.")
    ] = False
    counts: Annotated[
        bool, Option("--counts", help="Each row is one sequence, and then its weight.")
    ] = False

    def given(self, *names: str) -> dict[str, Any]:
        """Those of the options that are set, as keywords. A field in digits is a number."""
        values = self._asdict()
        if self.field and self.field.isdecimal():
            values["field"] = int(self.field)
        return {name: values[name] for name in names if values[name] is not None}

    def corpus(self, sources: Sequence[str]) -> "Corpus":
        """The sum of the sources. Text beside a saved corpus is split as that was."""
        from ..text import Corpus
        from ..text.reading.sources import is_saved

        names = list(filter(is_saved, sources))
        texts = [source for source in sources if source not in names]
        if not names:
            return self._read(texts)
        saved = reduce(add, map(Corpus.load, names))
        name = f"the saved corpus {' + '.join(names)}"
        # How further text is cut need not be how a corpus with a chosen boundary was.
        free = ["boundary"] if texts and saved.boundary in CHOSEN else []
        reading = self._following(saved, name, *free)
        if texts and callable(saved.splitter.tokenize):
            raise InvalidInput(
                f"{name} was split by a function, so {texts[0]} cannot be read as it was"
            )
        return saved + reading._read(texts) if texts else saved

    def text(self, sources: Sequence[str], containment: str) -> "TextCategory":
        from ..text import TextCategory
        from ..text.index.needs import planning

        with planning(containment):
            corpus = self.corpus(sources)
        return TextCategory(corpus, containment)

    def numeric_text(self, sources: Sequence[str], containment: str) -> "TextCategory":
        """For a command that sorts its figures by size."""
        from ..scalars import is_symbolic

        text = self.text(sources, containment)
        if text.domain or is_symbolic(text.index.total):
            raise InvalidInput("this needs numbers for weights: save the corpus after subs(values)")
        return text

    def _read(self, paths: Sequence[str]) -> "Corpus":
        from ..text import Corpus

        if not (self.sequences or self.counts):
            return Corpus.read(*paths, **self.given(*RUNNING))
        read = Corpus.read_counts if self.counts else Corpus.read_sequences
        corpus = read(*paths, **self.given("encoding", "tokenize", "field"))
        self._following(corpus, "the text")
        return corpus

    def _following(self, corpus: "Corpus", name: str, *free: str) -> "Reading":
        """These options, completed by a corpus's own. Only the free may contradict it."""
        own = settings(corpus) | {option: getattr(self, option) for option in free}
        if (self.sequences or self.counts) and not own["sequences"]:
            flag = "--counts" if self.counts else "--sequences"
            raise InvalidInput(f"{flag} contradicts {name}, which is running text")
        for option, value in self.given("length", "tokenize", "boundary").items():
            if value != own[option] and (option, value) != ("tokenize", corpus.splitter.kind):
                fact = f"has {option} {own[option]}" if own[option] else "holds sequences"
                raise InvalidInput(f"--{option} {value} contradicts {name}, which {fact}")
        return self._replace(**own)


class Cluster(NamedTuple):
    """The options that move the work onto a Dask cluster."""

    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Work on the Dask cluster at this address.")
    ] = None
    workers: Annotated[int | None, whole("Work on a local Dask cluster of N workers.")] = None
    memory: Annotated[
        str | None, Option(metavar="SIZE", help="The limit of each local worker, such as 2GB.")
    ] = None

    def is_wanted(self) -> bool:
        if self.scheduler is not None and self.workers:
            raise InvalidInput("choose one of --scheduler and --workers")
        if self.memory and not self.workers:
            raise InvalidInput("--memory limits local workers, so it needs --workers")
        return self.scheduler is not None or bool(self.workers)

    def connect(self) -> AbstractContextManager[Any]:
        from ..text.cluster import connect

        return connect(**{k: value for k, value in self._asdict().items() if value is not None})


def parse(text: "TextCategory", typed: str) -> Phrase:
    """The phrase, split as the corpus was."""
    # In an ASCII locale, Python hands over the bytes of other scripts undecoded.
    typed = typed.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
    splitter, words, start = text.state.splitter, list[Word](), 0
    pattern = rf"(?<!\S){MARKER}(?!\S)" if splitter.tokenize == "whitespace" else MARKER
    for found in re.finditer(pattern, typed):
        backslashes, marker = found.groups()
        words += splitter(typed[start : found.start()])
        words += splitter(found[0][1:]) if backslashes else [Marker[marker]]
        start = found.end()
    if not (phrase := (*words, *splitter(typed[start:]))):
        raise InvalidInput(f'there is no word in the phrase "{typed}" under --tokenize {splitter}')
    return text.canonical(phrase)


def spare(sources: Sequence[str], output: str) -> None:
    """Refuse an output that would replace an input, or be read as one the next time."""
    from ..text.reading.sources import files

    target = Path(os.path.realpath(output))
    if not target.parent.is_dir():
        raise InvalidInput(f"cannot write {output}: there is no folder {Path(output).parent}")
    for source in sources:
        if source != "-" and Path(os.path.realpath(source)) in target.parents:
            raise InvalidInput(f"{output} is inside the source {source}: choose another -o")
    if target.exists():
        for source in (*sources, *files(sources)):
            file = 0 if source == "-" else source
            if os.path.exists(file) and os.path.samefile(file, target):
                raise InvalidInput(f"{output} is one of the sources: choose another -o")
