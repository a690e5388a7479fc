"""What the commands read, what they refuse, and what they never overwrite."""

import errno
import gzip
import io
import os
import unicodedata
from fractions import Fraction
from pathlib import Path
from textwrap import fill

import pytest

import enrichcat as ec
from tests.display.pictures import needs_dot
from tests.prose import paragraphs

CLEAN = "le café est chaud\nun café est noir\nle thé est noir\nयह हिन्दी भाषा है\nهذا كتاب جديد جدا\n"
SAVED_AS = {
    "windows.txt": CLEAN.replace("\n", "\r\n").encode(),
    "old mac.txt": CLEAN.replace("\n", "\r").encode(),
    "[bom] 50%.txt": CLEAN.encode("utf-8-sig"),
    "décomposé.txt": unicodedata.normalize("NFD", CLEAN).encode(),
    "no-break $HOME.txt": CLEAN.replace(" ", "\xa0").encode(),
    "blank 'lines'": CLEAN.replace("\n", "\n \n\n").rstrip().encode(),
    "packed.txt.gz": gzip.compress(CLEAN.encode()),
}
COMMANDS = [
    ("check",),
    ("show", "हिन्दी"),
    ("compare", unicodedata.normalize("NFD", "café"), "le\xa0thé"),
    ("search", "est", "--below"),
    pytest.param(("draw", "كتاب", "-o", "out.svg"), marks=needs_dot),
    ("build", "-o", "out.ec"),
]


@pytest.mark.slow
@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
@pytest.mark.parametrize("options", [(), ("--sequences", "--containment", "anywhere")], ids=len)
def test_text_as_people_save_it(shell, command, options):
    def outcome(source):
        own = options[:1] if command[0] == "build" else options
        data = shell.json(command[0], source, *command[1:], *own)
        return data, [path.read_bytes() for path in Path().glob("out.*")]

    Path("clean.txt").write_bytes(CLEAN.encode())
    Path("folder").mkdir()
    for i, line in enumerate(CLEAN.splitlines()):
        Path(f"folder/{i}.txt").write_bytes(line.encode())
    for name, content in SAVED_AS.items():
        Path(name).write_bytes(content)
    shell.text("build", "clean.txt", "-o", "saved", *options[:1])
    expected = outcome("clean.txt")
    for source in (*SAVED_AS, "folder", "saved"):
        assert outcome(source) == expected, source


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (None, (), "in.txt"),
        (b"", (), "in.txt is empty"),
        (b"caf\xe9 noir", (), "in.txt is not in utf-8: name its encoding with --encoding"),
        (b"\n \n", ("--sequences",), "no word in in.txt"),
        (b"a b", ("--encoding", "klingon"), "klingon"),
        (b"a b\n\na b c", ("--sequences",), "line 3"),
        (b"a b", ("--sequences", "--length", 3), "--length 3 contradicts"),
        (b"a b", ("--sequences", "--boundary", "file"), "--boundary file contradicts"),
        (b"a b", ("--length", 1), "at least 2"),
        (b"a b", ("--length", 10**6), "limit"),
        (b"a b", ("--length", "five"), "--length"),
        (b"a b", ("--containment", "infix"), "--containment"),
        (b"a b", ("--lenght", 3), "--lenght"),
        (b"a b", ("--workers", 1, "--all"), "only Theorem 5.1"),
        (b"a b", ("--workers", 1, "--containment", "prefix"), "only under suffix"),
        (b"a b", ("--memory", "1GB"), "--workers"),
    ],
)
def test_bad_input(shell, content, options, cause):
    if content is not None:
        Path("in.txt").write_bytes(content)
    assert cause in shell.error("check", "in.txt", *options)


def test_bad_phrases(shell):
    assert '"black dog"' in shell.error("show", "animals.txt", "black dgo")
    assert "no word" in shell.error("show", "animals.txt", "?!")
    assert "length 6" in shell.error("show", "animals.txt", "a b c d e")
    assert "Missing argument: show takes SOURCE PHRASE" in shell.error("show", "animals.txt")
    assert "compare takes SOURCE A B" in shell.error("compare", "animals.txt", "dog")


@pytest.mark.parametrize(
    "option", [("--length", 5), ("--tokenize", "words"), ("--boundary", "file"), ("--sequences",)]
)
def test_options_may_not_contradict_a_saved_corpus(shell, option):
    own = ("--length", 3, "--tokenize", "whitespace")
    shell.text("build", "animals.txt", "-o", "saved", *own)
    assert shell.json("check", "saved", *own) == shell.json("check", "animals.txt", *own)
    assert option[0] in shell.error("check", "saved", *option)


def test_saved_corpora_and_text_merge(shell):
    shell.text("build", "animals.txt", "-o", "once", "--length", 3)
    shell.text("build", "once", "animals.txt", "once", "-o", "thrice")
    assert ec.Corpus.load("thrice") == ec.Corpus.read(*["animals.txt"] * 3, length=3)
    shell.text("build", "animals.txt", "-o", "longer")
    assert "different lengths" in shell.error("check", "once", "longer")


def test_text_cannot_follow_every_saved_corpus(shell):
    (ec.Corpus.from_text("a") + ec.Corpus.from_text("b", boundary="file")).save("mixed")
    ec.Corpus.from_text("a", tokenize=str.split).save("own")
    ec.Corpus.from_text("b", tokenize=str.split).save("other")
    assert shell.json("check", "mixed", "animals.txt")["reading"]["boundary"] == "mixed"
    assert "split by a function" in shell.error("check", "own", "animals.txt")
    assert "split and another split" in shell.error("check", "own", "other")


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_a_saved_corpus_in_a_folder_is_named_as_one(shell, encoding):
    Path("folder").mkdir()
    shell.text("build", "animals.txt", "-o", "folder/old")
    assert "old is a saved corpus" in shell.error("check", "folder", "--encoding", encoding)


def test_a_dash_is_always_standard_input(shell, monkeypatch):
    ec.Corpus.from_text("another text").save("-")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"one two three")))
    assert shell.json("check", "-")["reading"]["vocabulary"] == 3


def test_a_closed_standard_input(shell, monkeypatch):
    (closed := io.TextIOWrapper(io.BytesIO())).close()
    for stdin in (None, closed):
        monkeypatch.setattr("sys.stdin", stdin)
        assert "standard input is closed" in shell.error("check", "-")


def test_the_boundary_that_was_taken_is_said(shell):
    Path("book.txt").write_text("\n\n".join(fill(p, 72) for p in paragraphs(20)))
    assert "boundary paragraph" in shell.text("check", "book.txt")
    assert "boundary line" in shell.text("check", "book.txt", "--boundary", "line")
    assert "boundary line" in shell.text("build", "animals.txt", "-o", "saved")
    assert "boundary mixed" in shell.text("build", "saved", "book.txt", "-o", "both")
    assert ec.Corpus.load("both") == ec.Corpus.load("saved") + ec.Corpus.from_text(paragraphs(20))


def test_fields_and_counts(shell):
    Path("a.csv").write_text("id,pair,count\n1,the king,900\n2,the cat,1\n")
    assert "'id', 'pair', 'count' with field= (--field)" in shell.error("check", "a.csv")
    assert shell.json("check", "a.csv", "--field", "pair")["reading"]["vocabulary"] == 3
    assert shell.json("show", "a.csv", "the", "--counts", "--field", "pair")["count"] == "901"


def test_a_field_in_digits_is_a_column(shell):
    Path("a.tsv").write_text("1\tthe king\n0\tthe cat\n")
    assert shell.json("show", "a.tsv", "the", "--field", 1)["count"] == "2"


@pytest.mark.parametrize(("cause", "code"), [(errno.EINVAL, 0), (errno.EPIPE, 0), (errno.EIO, 2)])
def test_a_closed_pipe_on_any_system(shell, monkeypatch, cause, code):
    class Failing(io.TextIOWrapper):
        def write(self, text):
            raise OSError(cause, os.strerror(cause))

    with Failing(io.FileIO("out", "w")) as stream, monkeypatch.context() as patch:
        patch.setattr("sys.stdout", stream)
        assert shell("check", "animals.txt").code == code


def test_a_corpus_in_format_1_is_extended(shell):
    old = Path(__file__).parents[1] / "text/data/version-1-scripts.corpus"
    shell.text("build", old, "animals.txt", "-o", "new", "--tokenize", "words")
    assert shell.json("show", "new", "他去了美國工作")["count"] == "1"


def test_the_output_is_a_file(shell):
    assert "standard output" in shell.error("build", "animals.txt", "-o", "-")
    for output in ("new/", ".", ""):
        assert "name a file" in shell.error("build", "animals.txt", "-o", output)
    assert os.listdir() == ["animals.txt"]


def test_a_total_with_thousands_of_digits(shell):
    ec.Corpus.from_weights({"a x": 1, "a y": Fraction(1, 10**5000)}).save("saved")
    assert shell.json("check", "saved")["reading"]["total"] == f"1{'0' * 4999}1/1{'0' * 5000}"


def test_a_closed_output_keeps_the_exit_code(shell, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("sys.stdout", None)
        assert shell("check", "animals.txt").code == 0


def test_a_saved_corpus_with_symbols(shell):
    ec.Corpus.generic("ab", 2).save("saved")
    assert shell.json("check", "saved")["verdict"] == "proved"
    for command, *arguments in (("show", "a"), ("compare", "a", "b"), ("search", "a", "--above")):
        assert "subs" in shell.error(command, "saved", *arguments)


def test_a_damaged_corpus_is_never_proved(shell):
    shell.text("build", "animals.txt", "-o", "saved")
    Path("saved").write_bytes(Path("saved").read_bytes()[:-20])
    assert "saved" in shell.error("check", "saved")


def test_no_input_is_destroyed(shell):
    Path("folder").mkdir()
    Path("words.svg").write_text("a text with an odd name")
    os.link("words.svg", "hard.svg")
    Path("soft.svg").symlink_to("words.svg")
    Path("folder/inside.txt").symlink_to("../words.svg")
    shell.text("build", "animals.txt", "-o", "saved")
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    for command in ("draw", "build"):
        for output in ("words.svg", "./folder/../words.svg", "hard.svg", "soft.svg"):
            for source in ("words.svg", "folder"):
                assert "source" in shell.error(command, source, "-o", output)
        assert "inside the source" in shell.error(command, "folder", "-o", "folder/new.svg")
        assert "no folder" in shell.error(command, "animals.txt", "-o", "absent/new.svg")
    assert "source" in shell.error("build", "saved", "animals.txt", "-o", "saved")
    assert "not a saved corpus" in shell.error("build", "animals.txt", "-o", "words.svg")
    assert ".svg" in shell.error("draw", "words.svg", "-o", "animals.txt")
    assert "unseen" in shell.error("draw", "animals.txt", "zebra", "-o", "words.svg")
    assert before == {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.slow
def test_local_workers(shell):
    shell.text("build", "animals.txt", "-o", "saved", "--length", 3, "--workers", 1)
    assert ec.Corpus.load("saved") == ec.Corpus.read("animals.txt", length=3)


@pytest.mark.slow
def test_a_scheduler(shell):
    from enrichcat.text.cluster import connect

    with connect(workers=1) as client:
        remote = ("--scheduler", client.scheduler.address)
        shell.text("build", "animals.txt", "-o", "saved", *remote)
        for source in (("saved",), ("animals.txt",), ("animals.txt", "--sequences")):
            assert shell.json("check", *source, *remote) == shell.json("check", *source)
        assert "running text" in shell.error("build", "saved", "-o", "again", *remote)
        assert "one of" in shell.error("check", "saved", *remote, "--workers", 1)
