"""A table of awkward texts is read back whole or refused, whatever wrote it."""

import csv
from random import Random

import pandas as pd
import pytest

import enrichcat as ec

PIECES = ["oak", "é", "7", "text", " ", '"', '"', "'", ",", ";", "\\", "#", "\t", "\n", "\r\n"]


def by_csv(**options):
    def write(path, rows):
        with path.open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream, **options).writerows(rows)

    return write


def by_pandas(**options):
    return lambda path, rows: pd.DataFrame(rows).to_csv(path, header=False, index=False, **options)


def by_joining(path, rows):
    path.write_bytes("".join("\t".join(row) + "\n" for row in rows).encode())


WRITERS = {
    "csv.csv": by_csv(),
    "csv with semicolons.csv": by_csv(delimiter=";"),
    "csv.tsv": by_csv(delimiter="\t"),
    "csv, all quoted.tsv": by_csv(delimiter="\t", quoting=csv.QUOTE_ALL),
    "pandas.csv": by_pandas(),
    "pandas.tsv": by_pandas(sep="\t"),
    "joined.tsv": by_joining,
}


def awkward(random, writer):
    """Joining cannot keep a line end in a text, nor tell a text that is a quoted cell from one."""
    while True:
        text = "".join(random.choices(PIECES, k=random.randint(0, 5)))
        is_cell = text.startswith('"') and text.endswith('"') and '""' in text
        if writer != "joined.tsv" or not (is_cell or "\t" in text or "\n" in text):
            return text


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("has_header", [True, False])
def test_a_table_is_read_whole_or_refused(tmp_path, writer, has_header):
    random, path, refused = Random(0), tmp_path / writer, 0
    for trial in range(TRIALS := 60):
        before = 1500 if trial % 20 == 0 else random.choice([1, 12])
        texts = ["old oak"] * before + [
            awkward(random, writer) for _ in range(random.randint(1, 4))
        ]
        if trial % 2:
            random.shuffle(texts)
        width = random.randint(2, 3)
        column = random.randrange(width)
        rows = [
            [text if i == column else f"x{i}{n}" for i in range(width)]
            for n, text in enumerate(["text"] * has_header + texts)
        ]
        WRITERS[writer](path, rows)
        options = {"length": 2, "tokenize": "whitespace", "boundary": "line"}
        try:
            found = ec.Corpus.read(path, field=None if has_header else column, **options)
        except ec.InvalidInput:
            refused += 1
        else:
            assert found == ec.Corpus.from_text(texts, **options), rows[-5:]
    assert refused <= (0 if has_header and writer.endswith(".csv") else TRIALS // 10)


@pytest.mark.parametrize("text", ["old\noak", "old\toak", "old\roak"])
@pytest.mark.parametrize("column", range(3))
def test_a_joined_text_that_breaks_its_row_is_refused(tmp_path, text, column):
    rows = [[cell if i == column else "x" for i in range(3)] for cell in ("text", "elm", text)]
    by_joining(path := tmp_path / "a.tsv", rows)
    with pytest.raises(ec.InvalidInput, match=r"line [34] has . of 3 cells"):
        ec.Corpus.read(path)
