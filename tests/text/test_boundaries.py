"""Which line ends are the author's, and which are only the margin's."""

from random import Random
from textwrap import fill

import numpy as np
import pytest

import enrichcat as ec
from tests.prose import paragraphs, sentences

PARAGRAPHS = paragraphs(60)
WORDS = " ".join(sentences(400)).lower().replace(".", "").replace(",", "").split()


def wrapped(width, texts=PARAGRAPHS, between="\n\n", **options):
    return between.join(fill(text, width, **options) for text in texts) + "\n"


def by_line(lines):
    return ec.Corpus.from_text(lines, boundary="line")


def ragged(mean, spread):
    """Lines of about one width, with no capitals or stops, in stanzas."""
    random, words, lines = Random(0), iter(WORDS), []
    for number in range(200):
        width, line = random.gauss(mean, spread), next(words)
        while len(line) < width:
            line += f" {next(words)}"
        lines += [line] if number % 8 else ["", line]
    return lines


BOOKS = {
    **{f"at {width}": wrapped(width) for width in (40, 60, 72, 80, 120)},
    "windows": "\ufeff" + wrapped(72).replace("\n", "\r\n"),
    "indented": wrapped(72, initial_indent="    ", subsequent_indent="  "),
    "capitals": wrapped(72).upper(),
    "no punctuation": wrapped(72, [p.lower().replace(".", "") for p in PARAGRAPHS]),
    "spaces on blank lines": wrapped(72, between=" \n\xa0\n\n"),
    "one long line": wrapped(72).replace("\n", " ", 1),
}


@pytest.mark.parametrize("book", BOOKS)
def test_a_wrapped_book_is_its_paragraphs(tmp_path, book, small_shards):
    (path := tmp_path / "book").write_bytes(BOOKS[book].encode())
    assert (corpus := ec.Corpus.read(path)) == by_line(PARAGRAPHS)
    assert corpus.boundary == "paragraph"
    assert (
        ec.Corpus.from_text(BOOKS[book]) == ec.Corpus.from_text(BOOKS[book].splitlines()) == corpus
    )


def test_short_wrapped_texts():
    texts = [" ".join(sentences(4, seed)) for seed in range(20)]
    for text in texts:
        assert ec.Corpus.from_text(fill(text, 70)) == by_line(text)
    assert ec.Corpus.from_text([fill(text, 70) for text in texts]) == by_line(texts)


def test_a_wrapped_book_without_spaces():
    random = Random(0)
    texts = [
        "".join(random.choices("山水人天日月木火，", k=random.randint(50, 200))) for _ in range(20)
    ]
    assert ec.Corpus.from_text(wrapped(35, texts)) == by_line(texts)


STANDING = {
    "sentences": sentences(200),
    "paragraphs": PARAGRAPHS,
    "bare sentences": [s.lower().rstrip(".") for s in sentences(200)],
    "verse": [line.capitalize() for line in ragged(60, 2)],
    "bare verse": ragged(36, 4),
    "captions": ragged(60, 12),
    "so many words": [" ".join(WORDS[i : i + 15]) for i in range(0, 3000, 15)],
    "so many letters": ["".join(Random(i).choices("acgt", k=70)) + " x" for i in range(50)],
    "a few": ["the old miller walked down to the river and the heron watched", "from the bank"],
}


@pytest.mark.parametrize("kind", STANDING)
def test_lines_that_stand_alone_stay(kind):
    assert (corpus := ec.Corpus.from_text(STANDING[kind])) == by_line(STANDING[kind])
    assert corpus.boundary == "line"


@pytest.mark.parametrize(
    "text",
    [wrapped(72, between="\n", initial_indent="   "), wrapped(72).replace("\n", "\n\n")],
    ids=["no blank lines", "double spaced"],
)
def test_an_unclear_text_is_refused_until_it_is_told(text):
    with pytest.raises(ec.InvalidInput, match=r"cannot tell .* boundary="):
        ec.Corpus.from_text(text)
    assert ec.Corpus.from_text(text, boundary="file") == by_line(" ".join(PARAGRAPHS))
    ends = ec.TextCategory(by_line(text)).weight((ec.END,) * 3)
    assert ends == len(list(filter(None, text.splitlines())))


BOOK, LIST = wrapped(72) + "\n", "".join(f"Sack {n} is full.\n" for n in range(1000))


def long(text, size):
    return text * (size // len(text) + 1)


@pytest.mark.parametrize(("first", "rest"), [(LIST, BOOK), (BOOK, LIST)], ids=["list", "book"])
@pytest.mark.parametrize("size", [150_000, 700_000])
def test_a_text_that_does_not_go_on_as_it_begins_is_refused(tmp_path, first, rest, size):
    (path := tmp_path / "text").write_text(text := long(first, size) + "\n" + long(rest, size))
    for read, given in ((ec.Corpus.read, path), (ec.Corpus.from_text, text)):
        with pytest.raises(ec.InvalidInput, match=r"does not go on as it begins.*boundary="):
            read(given)
    assert ec.Corpus.read(path, boundary="line") == by_line(text)


def test_a_long_book_may_end_in_an_index():
    text = long(BOOK, 2_500_000) + long(LIST, 300_000)
    assert ec.Corpus.from_text(text, length=2).boundary == "paragraph"


def test_each_file_is_decided_for_itself(tmp_path):
    (tmp_path / "book").write_text(wrapped(72))
    (tmp_path / "verse").write_text("\n".join(STANDING["verse"]))
    assert (corpus := ec.Corpus.read(tmp_path)) == by_line(PARAGRAPHS + STANDING["verse"])
    assert corpus.boundary == "mixed"


def test_sentences():
    expected = ["Mr. Darcy came in.", "Was it 3.5 miles?", "It was", "他去了。", "她来了。"]
    text = "Mr. Darcy came\nin. Was it 3.5 miles? It was\n\n他去了。她来了。"
    assert ec.Corpus.from_text(text, boundary="sentence") == by_line(expected)
    assert ec.Corpus.from_text(text.replace(" ", "\t "), boundary="sentence") == by_line(expected)
    one, other = (ec.Corpus.from_text(wrapped(n), boundary="sentence") for n in (60, 1000))
    assert one == other != by_line(PARAGRAPHS)


@pytest.mark.parametrize(
    "expected",
    [
        ['"Bar the door.', "Is it late?", 'Come up."', '"No!" said the cook.'],
        ["‘It is ’86.", "I don’t mind.’", "The boys' boots (all wet.", "All new.)", "_So._", "Go."],
        ["« Viens.", "Il pleut. »", "Elle part."],
        ["他说：“好。", "我去。”", "“走。”"],
    ],
)
def test_sentences_inside_quotes_and_brackets(expected):
    options = {"tokenize": "characters", "length": 3}
    found = ec.Corpus.from_text(" ".join(expected), boundary="sentence", **options)
    assert found == ec.Corpus.from_text(expected, boundary="line", **options)


@pytest.mark.parametrize("end", ["\x85", "\u2028", "\u2029"])
def test_every_line_end(tmp_path, end):
    (path := tmp_path / "text").write_text(f"a b{end}c d", "utf-8")
    assert ec.Corpus.read(path) == ec.Corpus.from_text(f"a b{end}c d") == by_line(["a b", "c d"])
    assert ec.Corpus.read_sequences(path).weights() == {("a", "b"): 1, ("c", "d"): 1}


@pytest.mark.parametrize("shape", [list, "\n".join, np.array, lambda words: [[w] for w in words]])
def test_a_flat_list_of_words_needs_a_boundary(shape):
    words = WORDS[:30]
    with pytest.raises(ec.InvalidInput, match='single words: pass boundary="file"'):
        ec.Corpus.from_text(shape(words))
    assert ec.Corpus.from_text(shape(words), boundary="file") == by_line(" ".join(words))
    assert ec.TextCategory(by_line(shape(words))).weight((ec.END,) * 3) == 30


def test_lines_without_spaces_need_not_be_single_words():
    assert ec.Corpus.from_text(WORDS[:30], tokenize="characters").boundary == "line"
    assert ec.Corpus.from_text(["他去了美國。"] * 30).boundary == "line"


def test_token_numbers_are_words():
    tokens = np.array([10, 2, 33, 2, 10, 2], dtype=np.uint16)
    line = by_line("10 2 33 2 10 2")
    for given in (tokens, tokens.tolist(), list(tokens), [tokens], tokens[None], [tokens.tolist()]):
        assert ec.Corpus.from_text(given) == line
    text = ec.TextCategory(ec.Corpus.from_text(tokens))
    assert text.weight(tokens[:2]) == text.weight((10, 2)) == text.weight("10 2") == 2
    assert text.weight(2) == 3
    rows = ec.Corpus.from_sequences(tokens.reshape(3, 2))
    assert rows == ec.Corpus.from_weights({(10, 2): 2, (33, 2): 1})
    for bad in (tokens / 2, [[True, False]], [(7, "a row with its number")]):
        with pytest.raises(ec.InvalidInput, match="is not text"):
            ec.Corpus.from_text(bad)
