"""The reading options, and the corpus that a command's sources hold."""

import os
from collections.abc import Sequence
from functools import reduce
from operator import add
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple

from typer import Argument, Option

from ..errors import InvalidInput
from .output import counted, number

if TYPE_CHECKING:
    from ..text import Corpus, State, TextCategory

SOURCES_HELP = (
    "Text, JSON Lines, CSV, TSV or CoNLL-U files, compressed or not; folders; saved corpora; "
    "or - for standard input."
)

CHOSEN = ("line", "paragraph", "mixed")  # the boundaries that files get by default

Sources = Annotated[list[str], Argument(metavar="SOURCE", help=SOURCES_HELP)]
Containment = Annotated[
    Literal["suffix", "prefix", "anywhere"],
    Option(help="Where a phrase lies in a longer one: at its end, at its start, or anywhere."),
]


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
        str | None, Option(metavar="NAME", help="The field of each record.  [default: text]")
    ] = None
    encoding: Annotated[str, Option(metavar="NAME", help="The files' encoding.")] = "utf-8"
    sequences: Annotated[
        bool, Option("--sequences", help="Each line is one sequence, and all have one length.")
    ] = False
    counts: Annotated[
        bool, Option("--counts", help="Each row is one sequence, and then its weight.")
    ] = False

    def given(self, *names: str) -> dict[str, Any]:
        """Those of the options that are set, as keywords."""
        return {name: value for name in names if (value := getattr(self, name)) is not None}

    def keywords(self) -> dict[str, Any]:
        """For reading running text."""
        return self.given("length", "encoding", "tokenize", "boundary", "field")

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
        is_free = bool(texts) and saved.boundary in CHOSEN
        reading = (self._replace(boundary=None) if is_free else self)._following(saved, name)
        if is_free:
            reading = reading._replace(boundary=self.boundary)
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
            return Corpus.read(*paths, **self.keywords())
        read = Corpus.read_counts if self.counts else Corpus.read_sequences
        corpus = read(*paths, **self.given("encoding", "tokenize", "field"))
        self._following(corpus, "the text")
        return corpus

    def _following(self, corpus: "Corpus", name: str) -> "Reading":
        """These options, completed by a corpus's own. They must not contradict it."""
        own = _settings(corpus)
        if (self.sequences or self.counts) and not own["sequences"]:
            flag = "--counts" if self.counts else "--sequences"
            raise InvalidInput(f"{flag} contradicts {name}, which is running text")
        for option, value in self.given("length", "tokenize", "boundary").items():
            if value != own[option] and (option, value) != ("tokenize", corpus.splitter.kind):
                fact = f"has {option} {own[option]}" if own[option] else "holds sequences"
                raise InvalidInput(f"--{option} {value} contradicts {name}, which {fact}")
        return self._replace(**own)


def _settings(corpus: "Corpus") -> dict[str, Any]:
    return {
        "length": corpus.length,
        "tokenize": str(corpus.splitter),
        "boundary": corpus.boundary,
        "sequences": corpus.boundary is None,
    }


def account(corpus: "State", containment: str | None = None) -> tuple[dict[str, Any], str]:
    """How the text was read: as data, and in a sentence."""
    from ..text import Corpus

    assert isinstance(corpus, Corpus)  # the command line makes no other state
    words, total = len(corpus.vocabulary) - 2, corpus.total
    data = {**_settings(corpus), "vocabulary": words, "total": number(total)}
    noun = "window" if corpus.boundary else "sequence"
    amount = counted(int(str(total)), noun) if str(total).isdigit() else f"weighted {noun}s"
    how = [f"tokenize {corpus.splitter}"]
    if corpus.boundary:
        how.append(f"boundary {corpus.boundary}")
    if containment:
        data["containment"] = containment
        how.append(f"containment {containment}")
    size = f"{amount} of length {corpus.length} over {counted(words, 'word')}"
    return data, f"Read {size} ({', '.join(how)})."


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
