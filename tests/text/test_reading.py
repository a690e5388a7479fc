"""Text as people save it, and input that makes no sense."""

import gzip
import io
import pickle
import re
from fractions import Fraction
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

import enrichcat as ec
from enrichcat.text.reading.splitting import TOKENIZERS, Splitter

CLEAN = "Le café de Zoë ferme\ntôt, l'été\n\nun café crème\n"
SAVED = {
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "byte-order mark": "\ufeff" + CLEAN,
    "decomposed": normalize("NFD", CLEAN),
    "no-break spaces": CLEAN.replace(" ", "\xa0"),
    "tabs and doubled spaces": CLEAN.replace(" ", " \t ").replace("\n", " \n"),
    "blank lines": "\n\ufeff\n" + CLEAN.replace("\n\n", "\n \n\xa0\n") + "\n\n",
    "no last line end": CLEAN.rstrip(),
}


def words(corpus):
    return list(corpus.known_words())


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("tokenize", [*TOKENIZERS, str.split])
@pytest.mark.parametrize("boundary", ["line", "paragraph", "file"])
def test_a_file_as_people_save_it(tmp_path, saved, tokenize, boundary):
    options = {"length": 3, "tokenize": tokenize, "boundary": boundary}
    (path := tmp_path / "a b [1].txt").write_bytes(SAVED[saved].encode())
    clean = ec.Corpus.from_text(CLEAN, **options)
    assert ec.Corpus.read(path, **options) == clean
    assert ec.Corpus.from_text(SAVED[saved], **options) == clean
    assert ec.Corpus.from_text(SAVED[saved].splitlines(keepends=True), **options) == clean
    assert ec.Corpus.from_text(SAVED[saved].splitlines(), **options) == clean


def test_sequences_as_people_save_them(tmp_path):
    (path := tmp_path / "s").write_bytes("\ufeffCafe\u0301\xa0noir \r\n\r\nthé  vert".encode())
    expected = {("Café", "noir"): 1, ("thé", "vert"): 1}
    assert ec.Corpus.read_sequences(path).weights() == expected
    assert ec.Corpus.from_sequences([["Cafe\u0301", "noir"], "", "thé vert"]).weights() == expected


def test_boundaries():
    lines = ["a b", "c", "", "d"]
    for given_lines in (lines, [line.split() for line in lines]):
        ends = {
            boundary: ec.TextCategory(ec.Corpus.from_text(given_lines, 3, boundary=boundary))
            for boundary in ("line", "paragraph", "file")
        }
        assert [text.weight(ec.END) for text in ends.values()] == [3, 2, 1]


AWKWARD = " \t\xa0\u2028\x85\x1f\u2000\u3000\ufeff\xad\u200c\u0301'’-_.aAeΣσİß1²٣हि्가😀"
AWKWARD += "´\u2060\ufe0f\u200d美กั"


@pytest.mark.parametrize("tokenize", TOKENIZERS)
@given(st.lists(st.text(AWKWARD, max_size=12), max_size=8))
def test_a_phrase_is_split_as_the_corpus_was(tokenize, lines):
    split = Splitter(tokenize)
    text = "\n".join(["x", *lines])
    one_by_one = [split(split.fold(line).strip()) for line in re.split("[\n\x85\u2028]", text)]
    expected = ec.Corpus.from_text(one_by_one, 3, boundary="line")
    assert ec.Corpus.from_text(text, 3, tokenize=tokenize, boundary="line") == expected


@pytest.mark.parametrize("tokenize", ["words", "whitespace"])
def test_words_of_every_size_stay_apart(tokenize, small_shards):
    stems = [unit * n for unit in ("a", "é", "犬", "\0", "a\x1b") for n in range(40)]
    line = " ".join(
        stem + end for stem in stems for end in ("", "a", "b", *map(chr, range(11, 13)))
    )
    lines = [line, "".join(f"x{chr(code)}y" for code in range(128) if chr(code) not in "\r\n")] * 3
    expected = ec.Corpus.from_text(list(map(Splitter(tokenize), lines)), 2)
    assert ec.Corpus.from_text(lines, 2, tokenize=tokenize) == expected


def test_what_a_word_is():
    text = "हिन्दी भाषा, اللُّغَةُ العربية می\u200cخواهم. Don’t 'quote' well-known x_1 hy\xadphen"
    assert set(words(ec.Corpus.from_text(text))) == {
        *("हिन्दी", "भाषा", normalize("NFC", "اللُّغَةُ"), "العربية", "می\u200cخواهم"),
        *("don't", "quote", "well", "known", "x", "1", "hyphen"),
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("we ❤\ufe0fit 1\ufe0f\u20e3 👩\u200d💻 \u0301", "we it 1"),
        (
            "ta\u2060b\u200ble ta\u200dble \u200etable\u200f cafe\u2060\u0301",
            "table table table café",
        ),
        ("İstanbul I\u0307stanbul", "istanbul istanbul"),
        ("ΟΔΟΣ.ΑΘΗΝΑ οδοσ Σ", "οδος αθηνα οδος σ"),
        ("İ\u200c1", "i1"),
        ("和Σ", "和 σ"),
        ("it´s ´so´", "it's so"),
        ("去了iPhone店、コーヒー2杯", "去 了 iphone 店 コ ー ヒ ー 2 杯"),
        ("กินข้าว", "กิ น ข้ า ว"),
        ("한국어 문장", "한국어 문장"),
    ],
)
def test_the_rules_for_words(text, expected):
    assert Splitter("words")(text) == tuple(expected.split())
    assert ec.Corpus.from_text(text) == ec.Corpus.from_text([expected.split()])


@given(st.text(AWKWARD, max_size=12))
def test_a_word_splits_into_itself(text):
    split = Splitter("words")
    assert all(split(word) == (word,) for word in split(text))


@pytest.mark.parametrize(("text", "phrase"), [("ΟΔΟΣ:ΝΕΑ", "Οδος"), ("我们在北京学习。", "北京")])
def test_a_phrase_of_the_text_is_found(text, phrase):
    assert ec.TextCategory(ec.Corpus.from_text(text)).weight(phrase) == 1


def test_no_word_is_a_marker():
    text = ec.TextCategory(ec.Corpus.from_text("<s> a </s> b <END>", 2, tokenize="whitespace"))
    rho = ec.DensityFunctor(text)
    assert rho("</s>").born() == {"b": 1}
    assert rho("<END>").born() == {ec.END: 1}
    assert rho("a").basis == ("</s>", "<END>", "<s>", "a", "b", ec.END)


def test_lists_of_words_keep_their_spelling():
    text = ec.TextCategory(ec.Corpus.from_text([["Mr.", "Dog"], ["a", "Dog"]]))
    assert text.hom("Dog", "Mr. Dog") == Fraction(1, 2)
    assert ec.TextCategory(ec.Corpus.from_text([["a", "dog"]])).hom("Dog", "A dog!") == 1


def test_phrases_in_any_form():
    text = ec.TextCategory(ec.Corpus.from_text("un café"))
    pairs = [("CAFÉ", ["un", "café"]), (("cafe\u0301",), ("un", "cafe\u0301"))]
    assert text.homs(pairs * 20) == [1] * 40
    letters = ec.TextCategory(ec.Corpus.from_text("to be", tokenize="characters"))
    assert letters.hom(" ", "o ") == 1


def test_more_than_65536_words():
    text = ec.TextCategory(ec.Corpus.from_text(" ".join(f"w{i}" for i in range(70_000))))
    assert ec.DensityFunctor(text)("w69997 w69998").born() == {"w69999": 1}
    assert ec.check(ec.DensityFunctor(text)).verdict == "proved"


def test_files_folders_gzip_and_standard_input(tmp_path, monkeypatch):
    (tmp_path / "in" / ".git").mkdir(parents=True)
    (tmp_path / "in" / ".git" / "config").write_text("hidden")
    (tmp_path / "in" / "empty.txt").touch()
    (tmp_path / "in" / "a.txt").write_text("one two")
    (tmp_path / "in" / "b.txt.gz").write_bytes(gzip.compress(b"three\r\nfour"))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"five")))
    corpus = ec.Corpus.read(tmp_path / "in", "-", boundary="file")
    assert corpus == ec.Corpus.from_text(["one two", "three four", "five"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "cannot read .*book.*No such file"),
        (b"", "book.* is empty"),
        (b" \n...\n", "no word in .*book"),
        ("café".encode("latin-1"), "book.*--encoding"),
        ("cafe".encode("utf-16"), "book.*--encoding"),
        ("cafe".encode("utf-16-le"), "book.*--encoding"),
    ],
)
def test_bad_files(tmp_path, content, message):
    if content is not None:
        (tmp_path / "book").write_bytes(content)
    with pytest.raises(ec.InvalidInput, match=message):
        ec.Corpus.read(tmp_path / "book")


def test_other_encodings_and_broken_gzip(tmp_path):
    (path := tmp_path / "book").write_bytes("café".encode("utf-16"))
    assert words(ec.Corpus.read(path, encoding="utf-16")) == ["café"]
    with pytest.raises(ec.InvalidInput, match="no text encoding called klingon"):
        ec.Corpus.read(path, encoding="klingon")
    (path := tmp_path / "book.gz").write_bytes(gzip.compress(b"words " * 99)[:-9])
    with pytest.raises(ec.InvalidInput, match=r"cannot read .*book\.gz"):
        ec.Corpus.read(path)


PAIR = ec.Corpus.from_sequences(["a b c"])


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: ec.Corpus.from_sequences(["a b", "", "a b c"]), "line 3 has 3 words"),
        (lambda: ec.Corpus.from_sequences(["a b", 7]), "line 2: 7 is not text"),
        (lambda: ec.Corpus.from_sequences([["a", None]]), "line 1: None is not text"),
        (lambda: ec.Corpus.from_sequences(["a"]), "at least 2"),
        (lambda: ec.Corpus.from_sequences([]), "at least one sequence"),
        (lambda: ec.Corpus.from_text(["a", b"b"]), "line 2: b'b' is not text"),
        (lambda: ec.Corpus.from_text(["a", float("nan")]), "line 2: nan is not text"),
        (lambda: ec.Corpus.from_text([["a", ec.END]]), "START and END"),
        (lambda: ec.Corpus.from_text(""), "no word"),
        (lambda: ec.Corpus.from_text("a \udc80"), "surrogate"),
        (lambda: ec.Corpus.from_text("a", length=1), "at least 2"),
        (lambda: ec.Corpus.from_text("a", length=10**9), "limit of 128"),
        (lambda: ec.Corpus.from_text("a", length=2.5), "whole number"),
        (lambda: ec.Corpus.from_text("a", tokenize="word"), "tokenize"),
        (lambda: ec.Corpus.from_text("a", boundary="page"), "boundary"),
        (lambda: ec.Corpus.from_weights({"a b": -1}), "'a b' is negative"),
        (lambda: ec.Corpus.from_weights({"a b": float("nan")}), "'a b' is nan"),
        (lambda: ec.Corpus.from_weights({"a b": float("inf")}), "'a b' is inf"),
        (lambda: ec.Corpus.from_weights({"a b": "1"}), "not a finite number"),
        (lambda: ec.Corpus.from_weights({"a b": 0}), "positive weight"),
        (lambda: ec.Corpus.from_weights({"a b": 1e308, "a c": 1e308}), "more than a float"),
        (lambda: ec.Corpus.generic("ab", 40), "limit"),
        (lambda: ec.Corpus.read(), "at least one file"),
        (lambda: PAIR + ec.Corpus.from_sequences(["a b"]), "different lengths"),
        (lambda: PAIR + ec.Corpus.from_text("a", 3), "ways of splitting"),
        (lambda: PAIR.reduced_density(1, given={-2: "b"}), "pin"),
        (lambda: ec.TextCategory(PAIR, open_sites=(2, -1)), "repeat"),
        (lambda: ec.TextCategory(PAIR, open_sites=(0, 1, 2)), "no context"),
        (lambda: ec.TextCategory(PAIR, open_sites=(3,)), "no site 3"),
        (lambda: ec.TextCategory(PAIR, open_sites=()), "at least one"),
        (lambda: ec.TextCategory(PAIR, "inside"), "containment"),
        (lambda: ec.TextCategory(PAIR).hom("b", "x a b"), "length 4"),
        (lambda: ec.TextCategory(PAIR).hom("", "b"), "at least one word"),
    ],
)
def test_bad_input(attempt, message):
    with pytest.raises(ec.InvalidInput, match=message) as caught:
        attempt()
    assert "\n" not in str(caught.value)


def test_unseen_phrases(dogs):
    assert dogs.probability("green dog") == dogs.hom("dog", "green dog") == 0
    with pytest.raises(KeyError, match="known under anywhere"):
        dogs.hom("black", "black dog")
    with pytest.raises(ec.UnknownObject, match="known under prefix, anywhere"):
        dogs.extensions("small")
    with pytest.raises(ec.UnknownObject, match='nearest known: "black dog", "dog"') as caught:
        ec.DensityFunctor(dogs)("blak dog")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_a_broken_link_in_a_folder_is_not_passed_over(tmp_path):
    (tmp_path / "one.txt").write_text("a b")
    (tmp_path / "loop").symlink_to(tmp_path)
    assert ec.Corpus.read(tmp_path) == ec.Corpus.from_text("a b")
    (tmp_path / "two.txt").symlink_to("absent.txt")
    with pytest.raises(ec.InvalidInput, match=r"cannot read .*two\.txt"):
        ec.Corpus.read(tmp_path)


@pytest.mark.parametrize("make", [ec.Corpus.from_sequences, ec.Corpus.from_text])
def test_counts_in_a_mapping_are_not_dropped(make):
    with pytest.raises(ec.InvalidInput, match="from_weights"):
        make({"a b": 3, "c d": 1})
