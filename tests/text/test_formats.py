"""Records, tables of counts, compressed files, and files that are not text."""

import io
import json
import os
import tarfile
import tracemalloc
import zipfile
from fractions import Fraction
from threading import Thread

import numpy as np
import pandas as pd
import pytest
from xopen import xopen

import enrichcat as ec
from enrichcat.text.reading import formats

TEXTS = ["The café, it's open", '"No" was all; she left']
EXPECTED = ec.Corpus.from_text(TEXTS)
CSV = 'id,text\n1,"The café, it\'s open"\n2,"""No"" was all; she left"\n'
JSONL = "".join(json.dumps({"id": 7, "text": text}) + "\n" for text in TEXTS)


def token(number, form, lemma="_", misc="_"):
    return f"{number}\t{form}\t{lemma}\tX\t_\t_\t0\tdep\t_\t{misc}\n"


CONLLU = (
    f"# sent_id = 1\n{token(1, 'The', 'the')}{token(2, 'café', 'café', 'SpaceAfter=No')}"
    + token(3, ",", ",")
    + token("4-5", "it's")
    + f"{token(4, 'it', 'it')}{token(5, 's', 'be')}{token('5.1', 'ghost')}"
    + token(6, "open", "open")
    + f"\n# text = {TEXTS[1]}\n# text_fr = Non\n{token(1, 'No', 'no')}"
)
FILES = {
    "a.csv": CSV,
    "excel.CSV": '\ufeffId;Text \r\n1;The café, it\'s open\r\n;\r\n2;"""No"" was all; she left"',
    "titled.csv": "sep=,\nA survey,\n\n" + CSV,
    "broken.csv": CSV.replace(" it's", "\r\nit's").replace(" she", "\u2028she"),
    "twice.csv": CSV + "\ufeffid,text\n3,\n",
    "one column.csv": 'text\nThe café, it\'s open\n"""No"" was all; she left"\n',
    "quoted.tsv": 'id\ttext\n1\t"The café,\nit\'s open"\n2\t"""No"" was all; she left"\n',
    "raw.tsv": "text\tid\n" + "".join(f"{text}\t1\n" for text in TEXTS),
    "a.jsonl": JSONL,
    "untidy.ndjson": "\ufeff" + JSONL.replace("text", "TEXT") + '\n{"text": null}',
    "separator.jsonl": JSONL.replace(" she", "\u2028she"),
    "words.jsonl": "\n".join(json.dumps({"text": text.split()}) for text in TEXTS),
    "list.json": json.dumps([{"text": text} for text in TEXTS], indent=2),
    "strings.json": json.dumps([*TEXTS, None]),
    "strings.jsonl": "\n".join(map(json.dumps, TEXTS)),
    "columns.json": json.dumps({"id": [1, 2], "text": TEXTS}),
    "pandas.json": pd.DataFrame({"id": [1, 2], "text": TEXTS}).to_json(),
    "object.json": json.dumps({"id": 1, "text": "\n\n".join(TEXTS)}, indent=2),
    "a.conllu": CONLLU,
}


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (path := tmp_path / name).write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        return path

    return save


@pytest.mark.parametrize("name", FILES)
def test_a_file_of_records_is_its_texts(saved, name):
    assert ec.Corpus.read(saved(name, FILES[name])) == EXPECTED


def test_another_field(saved):
    for name, content in (("a.csv", CSV), ("a.jsonl", JSONL)):
        path = saved(name, content.replace("text", "Body"))
        with pytest.raises(ec.InvalidInput, match="'id', 'Body' with field="):
            ec.Corpus.read(path)
        assert ec.Corpus.read(path, field="body") == EXPECTED
    lemmas = ec.Corpus.read(saved("a.conllu", CONLLU), field="lemma")
    assert lemmas == ec.Corpus.from_text(["the café it be open", "no"])
    with pytest.raises(ec.InvalidInput, match="needs a file of records"):
        ec.Corpus.read(saved("a.txt", CSV), field="text")


def test_boundaries_in_records(saved):
    path = saved("a.csv", 'text\n"a b\nc\n\nd"\ne f\n')
    for boundary, units in [
        (None, ["a b c", "d", "e f"]),
        ("line", ["a b", "c", "d", "e f"]),
        ("file", ["a b c d e f"]),
    ]:
        assert ec.Corpus.read(path, boundary=boundary) == ec.Corpus.from_text(units)


def test_a_cell_may_hold_a_book(saved):
    assert (
        ec.Corpus.read(saved("a.csv", f"id,text\n1,{'la ' * 10**5}"), length=2).total == 10**5 + 1
    )


def test_sequences_in_records(saved):
    expected = ec.Corpus.from_sequences(["a b", "c d"])
    assert ec.Corpus.read_sequences(saved("a.csv", "n,s\n1,a b\n2,c d"), field="s") == expected
    assert ec.Corpus.from_sequences(pd.DataFrame({"text": ["a b", "c d"]})) == expected


FRAME = pd.DataFrame({"id": [1, 2, 3], "Text": [*TEXTS, None]})


@pytest.mark.parametrize(
    "given",
    [FRAME, FRAME.convert_dtypes(), FRAME.to_dict("records"), list(FRAME.itertuples())],
    ids=["frame", "nullable", "dicts", "rows"],
)
def test_records_in_python(given):
    assert ec.Corpus.from_text(given) == EXPECTED
    with pytest.raises(ec.InvalidInput, match="'id', 'Text' with field="):
        ec.Corpus.from_text(given, field="body")


def test_records_of_words():
    given = [{"ids": np.array([1, 2])}, {"ids": [3, 4]}]
    expected = ec.Corpus.from_text(["1 2", "3 4"])
    assert ec.Corpus.from_text(given, field="ids", boundary="paragraph") == expected


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,text\n1,well, then\n", "line 2 has 3 of 2 cells"),
        ("a.tsv", "id\ttext\n1\tone line\nand the next\n", "line 3 has 1 of 2 cells"),
        ("a.tsv", 'id\ttext\n1\t"Sit.\n2\tEat."\n', "may be one quoted cell"),
        ("a.jsonl", '{"text": ["a b", "c d"]}', "lists texts, not words"),
        ("a.json", '{\n"text": "a",\n}', "not JSON: .* line [23]"),
        ("a.csv", 'id,text\n1,a\n2,"b\n3,c\n', "line 3: a quoted cell"),
        ("a.csv", "Text,TEXT\na,b\n", "more than one field"),
        ("a.csv", "id,body\n1,text\n2,b\n", "no field called 'text'.* column's number"),
        ("a.csv", "text\n" + "word\n" * 20, "single words"),
        ("a.jsonl", JSONL + '{"text": "cut', "line 3 is not JSON"),
        ("a.jsonl", JSONL + "7", "line 3: 7 is not a record"),
        ("a.jsonl", '{"text": {"en": "a"}}', "record 1: .* is not text"),
        ("a.conllu", "1 The the\n", "line 1 is not CoNLL-U"),
        ("a.txt", JSONL, "looks like JSON"),
    ],
)
def test_bad_records(saved, name, content, message):
    with pytest.raises(ec.InvalidInput, match=message):
        ec.Corpus.read(saved(name, content))


COUNTS = {
    "a.tsv": "the king\t900\nthe cat\t0.25\n",
    "a.txt": "the king 400\n\nthe  cat\t1/4\nthe king 5e2\nno one 0\n",
    "quoted.tsv": '"text"\t"n"\n"the king"\t900\n"the cat"\t0.25\n',
    "a.csv": "\ufeffthe,king,900\r\nthe,cat,.25\r\n",
    "named.csv": "Count;id;Text\n900.0;1;the king\n0.250;2;the cat\n",
    "pandas.csv": ",word1,word2,freq\n0,the,king,900\n1,the,cat,0.25\n",
    "series.csv": ",count\nthe king,900\nthe cat,0.25\n",
    "columns.json": '{"text": ["the king", "the cat"], "count": [900, 25e-2]}',
    "a.jsonl": '{"text": "the king", "count": 900}\n{"text": ["the", "cat"], "weight": 0.25}',
}


@pytest.mark.parametrize("name", COUNTS)
def test_counts(saved, name):
    weights = ec.Corpus.read_counts(saved(name, COUNTS[name])).weights()
    assert weights == {("the", "king"): 900, ("the", "cat"): Fraction(1, 4)}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a b,9oo\nc d,1", "line 1: the weight '9oo'"),
        ('a b,"1,900"', "the weight '1,900'"),
        ("a,b,900\nc d,2", "line 2 has 2 of 3 cells"),
        ("a b;0,25", "splits at ',' and at ';'"),
        ("a b;1.900", "thousands or decimals"),
        ("0,1,2\nold,oak,5", "add a header"),
        ("a b,-1", "negative"),
        ("a b,1/0", "not a number"),
        ("a b,1e999999999", "not a number"),
        ("a b,1\na b c,1", "line 2 has 3 words"),
        ("id,phrase,count\n1,a b,2", "field="),
        ("text,count\n", "at least one sequence"),
    ],
)
def test_bad_counts(saved, content, message):
    with pytest.raises(ec.InvalidInput, match=message):
        ec.Corpus.read_counts(saved("a.csv", content))


@pytest.mark.parametrize(
    "content",
    [
        "oak\t1850\t31\t4\noak\t1851\t20\t2",
        "old oak\tNOUN\t31",
        "1\told oak\t31\n2\told elm\t5",
        "old oak 2 500\nold elm 3 100",
        "old oak\t2\xa0500",
    ],
)
@pytest.mark.parametrize("name", ["a.tsv", "a.txt"])
def test_other_columns_and_thousands_are_never_words(saved, name, content):
    with pytest.raises(ec.InvalidInput, match=r"line 1: (cannot tell which|the weight)"):
        ec.Corpus.read_counts(saved(name, content))


@pytest.mark.parametrize(
    ("content", "field", "expected"),
    [
        ("route 66\t5", None, {"route 66": 5}),
        ("17\t4\t5", None, {"17 4": 5}),
        ("in\t1850\t5\nin\ttown\t2", None, {"in 1850": 5, "in town": 2}),
        ("old oak\tNOUN\t31", 0, {"old oak": 31}),
        ('" no\t3\nyes "\t4', None, {'" no': 3, 'yes "': 4}),
    ],
)
def test_counts_without_a_header(saved, content, field, expected):
    corpus = ec.Corpus.read_counts(saved("a.tsv", content), field=field)
    assert corpus == ec.Corpus.from_weights(expected)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (['"oak, elm"', "old ash"], ["oak, elm", "old ash"]),
        (['"oak, elm"', "ash, yew"], None),  # Excel would have quoted both
        (['"oak, elm"', '"old ash"', "old yew"], None),  # or only the first
    ],
)
def test_excel_quotes_just_the_cells_with_commas(saved, cells, expected):
    path = saved("a.tsv", "text\tcount\r\n" + "".join(f"{cell}\t1\r\n" for cell in cells))
    expected = ec.Corpus.from_sequences(expected or cells)
    assert ec.Corpus.read_counts(path) == ec.Corpus.read_sequences(path) == expected


def test_a_quoted_cell_may_cross_blocks(saved, small_shards):
    texts = ["old oak", 'the "tall"\nelm\n\n' * 2000, "old ash"]
    content = pd.DataFrame({"text": texts}).to_csv(sep="\t")
    assert [text for _, text in formats.items(str(saved("a.tsv", content)), "utf-8", None)] == texts
    with pytest.raises(ec.InvalidInput, match="line 4 has 1 of 2 cells"):
        ec.Corpus.read(saved("a.tsv", content.replace('\n"\n', "\n")))


def test_a_table_with_tabs_is_not_held(saved, small_shards):
    path = saved("a.tsv", "id\ttext\n" + f'1\t"{"old oak, " * 200}"\n' * 3000)
    assert next(formats.items(str(path), "utf-8", None))[1] == "old oak, " * 200
    tracemalloc.start()
    rows = sum(1 for _ in formats.items(str(path), "utf-8", None))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert rows == 3000
    assert peak < path.stat().st_size / 4


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_table_from_a_named_pipe(tmp_path):
    os.mkfifo(path := tmp_path / "a.tsv")
    Thread(target=path.write_text, args=(FILES["quoted.tsv"], "utf-8"), daemon=True).start()
    assert ec.Corpus.read(path) == EXPECTED


@pytest.mark.parametrize("mark", ["\t", ";", " "])
def test_a_point_marks_decimals_only_if_some_weight_shows_it(saved, mark):
    name, table = "a.csv" if mark == ";" else "a.txt", f"old oak{mark}1.200\nold elm{mark}"
    with pytest.raises(ec.InvalidInput, match=r"line 1: .* thousands or decimals"):
        ec.Corpus.read_counts(saved(name, table + "30"))
    assert ec.Corpus.read_counts(saved(name, table + "0.300")).total == Fraction(3, 2)


def test_a_weight_in_json_keeps_every_digit(saved):
    for digits in ("0." + "7" * 40, "3e-500", "2.5E+400"):
        path = saved("a.jsonl", f'{{"text": "a b", "n": {digits}}}')
        assert ec.Corpus.read_counts(path).total == Fraction(digits)


def test_a_column_by_its_number(saved):
    rows = [("x", text) for text in TEXTS]
    files = {
        "a.csv": CSV.removeprefix("id,text\n"),
        "b.csv": '1;The café, it\'s open\n2;"""No"" was all; she left"',
        "a.tsv": "\n".join(map("\t".join, rows)),
        "a.json": json.dumps(rows),
    }
    for name, content in files.items():
        assert ec.Corpus.read(saved(name, content), field=1) == EXPECTED
        with pytest.raises(ec.InvalidInput, match="no field called 2"):
            ec.Corpus.read(saved(name, content), field=2)
    for given in (rows, pd.DataFrame(rows), pd.DataFrame(rows, columns=["a", "a"]), FRAME):
        assert ec.Corpus.from_text(given, field=1) == EXPECTED


def test_a_series_is_a_column():
    assert ec.Corpus.from_text(FRAME["Text"]) == EXPECTED
    assert ec.Corpus.from_text(FRAME.convert_dtypes()["Text"]) == EXPECTED
    assert ec.Corpus.from_text(pd.Series([5, 6])) == ec.Corpus.from_text("5 6")


def test_polars():
    frame = pytest.importorskip("polars").DataFrame({"text": [*TEXTS, None]})
    assert ec.Corpus.from_text(frame) == ec.Corpus.from_text(frame["text"]) == EXPECTED
    with pytest.raises(ec.InvalidInput, match=r"LazyFrame.* is not text"):
        ec.Corpus.from_text(frame.lazy())


def test_a_tag_is_one_word(saved):
    tags = ["Gloss=so|CorrectSpaceAfter=No", "SpaceAfter=No", "_"]
    path = saved("a.conllu", "".join(token(n, "ab", misc=x) for n, x in enumerate(tags, 1)))
    assert ec.Corpus.read(path) == ec.Corpus.from_text("ab abab")
    ec.Corpus.read(path, field="misc").save(output := path.with_name("tags"))
    assert ec.Corpus.load(output) == ec.Corpus.from_text([tags])
    assert ec.TextCategory(ec.Corpus.load(output)).weight("SpaceAfter=No _") == 1


@pytest.mark.parametrize(
    ("kind", "name", "content"),
    [
        ("HTML", "a.HTM", "<!DOCTYPE html>\n<p>old oak</p>"),
        ("XML", "a.xml", '<?xml version="1.0"?><s>old oak</s>'),
        ("HTML", "a.html", "<!-- saved -->\n<html>old oak"),
        ("HTML", "a.html", "<div>" + "<p>old oak</p>" * 20_000),
        ("XML", "a.xml", '<doc id="1">\nold oak\n</doc>'),
        ("LaTeX", "a.tex", r"\documentclass{book} old oak"),
        ("subtitles", "a.srt", "\ufeff1\r\n00:01:02,000 --> 00:01:03,500\r\nold oak"),
        ("subtitles", "a.vtt", "WEBVTT\n\n01:02.000 --> 01:03.500\nold oak"),
        ("CoNLL", "a.conll", CONLLU),
        ("JSON", "a.ipynb", '{\n "cells": []\n}'),
    ],
    ids=lambda value: value[:12],
)
def test_markup_is_refused_until_it_has_a_boundary(saved, kind, name, content):
    for path in (saved("unnamed", content), saved(name, "old oak"), saved(name + ".txt", content)):
        with pytest.raises(ec.InvalidInput, match=f"looks like {kind}"):
            ec.Corpus.read(path)
    prose = ec.Corpus.from_text(content, boundary="line")
    assert ec.Corpus.read(saved(name, content), boundary="line") == prose


MARKDOWN = """# The *old* oak
It stood [by the
gate](gate.html). Nobody <b>felled</b> `it`.

```python
fell(oak)
```
- one &amp; all
- two

| tree | age |
|---|---|
| tall elm | 90 |

<p align="center">The end</p>
"""


def test_markdown_is_its_prose(saved):
    path, rest = saved("a.md", MARKDOWN), ["one all", "two", "tree", "age", "tall elm", "90"]
    rest += ["The old oak", "The end"]
    first, second = "It stood by the gate.", "Nobody felled it."
    assert ec.Corpus.read(path) == ec.Corpus.from_text([f"{first} {second}", *rest])
    assert ec.Corpus.read(path, boundary="sentence") == ec.Corpus.from_text([first, second, *rest])
    assert ec.Corpus.read(path, boundary="line") == ec.Corpus.from_text(MARKDOWN, boundary="line")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("---\ntitle: Trees\ndate: 2020-01-01\n---\nold oak", ["old oak"]),
        ("---\nold oak\n\n---\nelm", ["old oak", "elm"]),
        ("old<br>oak, t*al*l `<elm>`", ["old oak tall elm"]),
        ("old <https://example.org/a>\nhttps://example.org/b?c=d&e\noak", ["old oak"]),
        ("<div>old&nbsp;oak<!-- a > b --></div>\n<style>p {}</style>", ["old oak"]),
        ("".join("  " * n + "- old oak\n" for n in range(20)), ["old oak"] * 20),
    ],
    ids=["front matter", "rules", "inline", "addresses", "html", "deep"],
)
def test_markdown_loses_no_word_and_adds_none(saved, content, expected):
    assert ec.Corpus.read(saved("a.md", content)) == ec.Corpus.from_text(expected, boundary="line")


@pytest.mark.parametrize(
    "text", ["".join("  " * n + "- oak\n" for n in range(60)), ">" * 120 + "oak"]
)
def test_markdown_too_deep_for_its_parser_is_refused(saved, text):
    with pytest.raises(ec.InvalidInput, match="too deeply"):
        ec.Corpus.read(saved("a.md", text + "\n\nelm"))


def test_markers_in_angle_brackets_are_not_markup(saved):
    path = saved("a.txt", text := "<s> the <unk> oak </s>")
    assert ec.Corpus.read(path) == ec.Corpus.from_text(text, boundary="line")


@pytest.mark.parametrize("read", [ec.Corpus.read, ec.Corpus.read_sequences, ec.Corpus.read_counts])
def test_a_folder_names_every_file_at_fault(saved, tmp_path, read):
    saved("fine.txt", "old oak 3")
    names = [saved(f"bad {n}.txt", b"caf\xe9 noir 1").name for n in range(13)]
    with pytest.raises(ec.InvalidInput, match="13 files are refused") as caught:
        read(tmp_path)
    assert all(name in str(caught.value) for name in names)
    assert "fine.txt" not in str(caught.value)


@pytest.mark.parametrize("kind", ["gz", "bz2", "xz", "zst"])
def test_compression(tmp_path, saved, monkeypatch, kind):
    for name, content in (("a.csv", CSV), ("a.txt", "\n".join(TEXTS))):
        with xopen(path := tmp_path / f"{name}.{kind}", "wt", threads=0) as stream:
            stream.write(content)
        assert ec.Corpus.read(path) == EXPECTED
    packed = path.read_bytes()
    monkeypatch.setattr("sys.stdin", stdin := io.TextIOWrapper(io.BytesIO(packed)))
    assert ec.Corpus.read("-") == ec.Corpus.read(saved("unnamed", packed)) == EXPECTED
    assert not stdin.closed
    for damaged in (packed[:-5], packed[:12] + bytes(20) + packed[32:]):
        with pytest.raises(ec.InvalidInput, match=f"a.txt.{kind}"):
            ec.Corpus.read(saved(path.name, damaged))


def written(write):
    write(stream := io.BytesIO())
    return stream.getvalue()


def zipped(stream):
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("a.txt", "some words")


def tarred(stream):
    with tarfile.open(fileobj=stream, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("a.txt"))


BINARY = {
    "a zip archive": written(zipped),
    "a tar archive": written(tarred),
    "Parquet": b"PAR1\x15\x04\0\0PAR1",
    "PDF": b"%PDF-1.4\n1 0 obj\n",
    "PNG": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    "a binary file": written(lambda stream: np.save(stream, np.arange(9))),
}


@pytest.mark.parametrize("kind", BINARY)
@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_a_binary_file_is_called_what_it_is(saved, kind, encoding):
    with pytest.raises(ec.InvalidInput, match=kind) as caught:
        ec.Corpus.read(saved("file", BINARY[kind]), encoding=encoding)
    assert "--encoding" not in str(caught.value)


@pytest.mark.parametrize("text", ["BMW cars", "MZ is a name", "ID3 tags"])
def test_text_that_begins_as_a_binary_file_does(saved, text):
    assert ec.Corpus.read(saved("file", text)) == ec.Corpus.from_text(text)
