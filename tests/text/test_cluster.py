import gzip
import os
import socket
from collections import Counter
from pathlib import Path
from textwrap import fill

import numpy as np
import psutil
import pytest
import sympy
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st

import enrichcat as ec
from enrichcat.errors import DamagedCorpus, EnrichcatError, InvalidInput, TooLarge
from enrichcat.text import cluster, storage
from enrichcat.text.index.forest import Shard
from enrichcat.text.reading.splitting import Splitter
from tests.prose import paragraphs
from tests.prose import prose as generated

pytestmark = pytest.mark.slow

PROSE = generated(1500)


@pytest.fixture(scope="module")
def client():
    with cluster.connect(workers=2) as client:
        yield client


@pytest.fixture(autouse=True)
def small_tasks(monkeypatch):
    monkeypatch.setattr(cluster, "CHUNK", 40_000)
    monkeypatch.setattr(cluster, "SLICE", 6_000)
    monkeypatch.setattr(cluster, "SLICES", 4)


@pytest.fixture
def prose(tmp_path):
    (path := tmp_path / "prose.txt").write_text(PROSE, "utf-8")
    return path


@pytest.fixture
def output(tmp_path):
    return tmp_path / "built"


def proof(corpus, normalized=False):
    return ec.check(ec.DensityFunctor(ec.TextCategory(corpus), normalized))


def arrays(shard):
    levels = [array for level in shard.levels for array in level[:3]]
    return [array.tolist() for array in (*levels, *shard.matrix)]


def assert_same(built, expected):
    assert built == expected
    assert (built.total, built.splitter) == (expected.total, expected.splitter)
    assert proof(built) == proof(expected)
    assert proof(built).verdict == "proved"


@given(st.lists(st.tuples(*[st.integers(0, 2)] * 4), min_size=1), st.integers(1, 5))
def test_glued_slices_are_the_shard_built_whole(sequences, step):
    table = np.array(sorted(sequences), dtype=np.int32).T
    parts = cluster.divide(table[:-1], cluster.cuts(table[:-1, ::2], step))
    glued = cluster.glue([Shard.build(list(table[:, part]), None) for part in parts])
    assert arrays(glued) == arrays(Shard.build(list(table), None))


pieces = st.sampled_from(["a", "B,c", "don’t", "ΟΔΟΣ", "İ", "e\u0301", "\u0301", "...", "", "\t"])


@given(
    st.lists(st.lists(pieces, min_size=15).map(" ".join), max_size=3),
    st.sampled_from(["words", "whitespace"]),
    st.integers(2, 4),
)
def test_chunks_of_long_lines_have_each_window_once(lines, tokenize, length):
    lines = [*lines, "a b c d " * 4]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cluster, "CHUNK", 8)
        portions = list(cluster.chunks(lines, Splitter(tokenize), length))
    assert len(portions) > len(lines)
    counted = Counter()
    for chunk in portions:
        words, windows, table = chunk.tabulate(Splitter(tokenize), length)
        assert table[-1].sum() == windows
        for *context, last, count in table.T:
            counted[tuple(words[i] for i in (*reversed(context), last))] += count
    assert (
        counted == ec.Corpus.from_text(lines, length, tokenize=tokenize, boundary="line").weights()
    )


def test_glued_counts_do_not_overflow():
    halves = [Shard.build(np.array([[1], [y], [0]]), np.int32([2**31 - 1])) for y in (1, 2)]
    assert cluster.glue(halves).levels[0].weights.tolist() == [2**32 - 2]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"length": 2, "tokenize": "whitespace", "boundary": "paragraph"},
        {"length": 2, "tokenize": "characters"},
        {"length": 3, "tokenize": lambda line: line.split(","), "boundary": "file"},
    ],
)
def test_a_cluster_builds_what_one_machine_does(client, prose, output, options):
    built = cluster.build(client, prose, output=output, **options)
    assert_same(built, expected := ec.Corpus.read(prose, **options))
    assert built.boundary == expected.boundary
    assert cluster.check(client, built) == proof(expected)
    assert set(output.parent.iterdir()) == {prose, output}


def test_operators_are_those_of_one_machine(client, prose, output):
    corpora = cluster.build(client, prose, output=output), ec.Corpus.read(prose)
    assert len(corpora[0]._forest.shards) > 2
    ours, theirs = (ec.DensityFunctor(ec.TextCategory(corpus)) for corpus in corpora)
    for s in ("the", "of the", [ec.START], [ec.END], ["object", ec.END, ec.END]):
        assert ours(s).born() == theirs(s).born()
        assert ours.decompose(s) == theirs.decompose(s)


@pytest.mark.parametrize(
    "text",
    [
        "word",
        "la la la\n" * 3000,
        "\n".join(f"w{i} v{i}" for i in range(3000)),
        "a b c " * 30_000,
        "...\n" * 3000 + "at last",
    ],
    ids=["one word", "one word repeated", "all distinct", "one line", "a chunk with no word"],
)
def test_awkward_texts(client, tmp_path, output, text):
    (path := tmp_path / "text").write_text(text)
    assert_same(cluster.build(client, path, output=output), ec.Corpus.read(path))


def test_folders_archives_and_encodings(client, tmp_path, output):
    (folder := tmp_path / "texts").mkdir()
    (folder / "a.gz").write_bytes(gzip.compress("naïve\r\ncafé au lait".encode("utf-16")))
    (folder / "b.txt").write_text("un\u2028café", "utf-16")
    options = {"encoding": "utf-16", "boundary": "file"}
    built = cluster.build(client, folder, output=output, **options)
    assert_same(built, ec.Corpus.read(folder, **options))


@pytest.mark.parametrize("width", [60, 72, 80])
def test_a_wrapped_book_is_its_paragraphs(client, tmp_path, output, width):
    (path := tmp_path / "book").write_text("\n\n".join(fill(p, width) for p in paragraphs(300)))
    built = cluster.build(client, path, output=output)
    assert built == ec.Corpus.from_text(paragraphs(300), boundary="line")
    assert built.boundary == "paragraph"


def test_records(client, tmp_path, output):
    (path := tmp_path / "a.csv").write_text("id,body\n1,a red rose\n2,美國\n", "utf-8")
    built = cluster.build(client, path, output=output, field="body")
    assert built == ec.Corpus.from_text(["a red rose", "美 國"])


def test_a_build_ends_when_all_its_workers_go(prose, output, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE", 0.1)
    merge = cluster._merge

    def merge_and_leave(client, futures):
        merged = merge(client, futures)
        monkeypatch.setattr(cluster, "STAFFING", 0.5)
        client.cluster.sync(client.cluster.workers[0].close)
        return merged

    monkeypatch.setattr(cluster, "_merge", merge_and_leave)
    with cluster.connect(workers=1) as own, pytest.raises(EnrichcatError, match="workers went"):
        cluster.build(own, prose, output=output)
    assert list(output.parent.iterdir()) == [prose]


def test_a_worker_killed_midway_changes_nothing(client, prose, output, monkeypatch):
    before = client.run(os.getpid)
    killed, glue = [], cluster.glue

    def glue_and_kill(parts):
        if not killed:
            holder, keys = max(client.has_what().items(), key=lambda item: len(item[1]))
            assert keys
            psutil.Process(before[holder]).kill()
            killed.append(holder)
        return glue(parts)

    monkeypatch.setattr(cluster, "glue", glue_and_kill)
    built = cluster.build(client, prose, output=output)
    assert_same(built, expected := ec.Corpus.read(prose))
    assert cluster.check(client, built) == proof(expected)
    assert killed[0] not in client.nthreads()
    client.wait_for_workers(2)


def test_lost_windows_are_noticed_and_the_old_corpus_stays(client, prose, output, monkeypatch):
    (old := ec.Corpus.from_text("a red rose")).save(output)
    monkeypatch.setattr(cluster, "glue", lambda parts: parts[0])
    with pytest.raises(EnrichcatError, match="the shards hold"):
        cluster.build(client, prose, output=output)
    assert ec.Corpus.load(output) == old
    assert set(output.parent.iterdir()) == {prose, output}


def test_bad_input_is_named_and_leaves_nothing(client, prose, output, monkeypatch):
    (dots := output.with_name("dots")).write_text("...")
    for path, target, cause in [
        (prose, prose, "not a saved corpus"),
        (prose, output / "inside", "cannot save"),
        (output.with_name("missing"), output, "cannot read"),
        (dots, output, "no word"),
    ]:
        with pytest.raises(InvalidInput, match=cause):
            cluster.build(client, path, output=target)
    with pytest.raises(InvalidInput, match="needs a Dask Client"):
        cluster.build(None, prose, output=output)
    monkeypatch.setattr(cluster, "MAX_CHUNKS", 1)
    with pytest.raises(TooLarge):
        cluster.build(client, prose, output=output)
    assert set(output.parent.iterdir()) == {prose, dots}


def test_a_folder_that_workers_cannot_see_is_named(client, prose, output, monkeypatch):
    monkeypatch.setattr(cluster, "_spooled", lambda *_: [output / "elsewhere" / "0"])
    with pytest.raises(InvalidInput, match="must share"):
        cluster.build(client, prose, output=output)


p = sympy.Symbol("p")


@pytest.mark.parametrize(
    ("weights", "verdict"), [((1, 2), "proved"), ((0.5, 2), "tested"), ((p, 1 - p), "proved")]
)
@pytest.mark.parametrize("normalized", [False, True])
def test_verdicts_are_those_of_one_machine(client, output, weights, verdict, normalized):
    corpus = ec.Corpus.from_weights(dict(zip(["a u x", "b u y"], weights, strict=True)))
    corpus.save(output)
    for each in (corpus, ec.Corpus.load(output)):
        assert (report := cluster.check(client, each, normalized)) == proof(corpus, normalized)
        assert report.verdict == verdict


def test_one_wrong_count_is_a_counterexample(client, output):
    corpus = ec.Corpus.from_text(PROSE)
    [shard] = corpus._forest.shards
    weights = shard.levels[2].weights.copy()
    weights[1234] += 1
    levels = [*shard.levels[:2], shard.levels[2]._replace(weights=weights), shard.levels[3]]
    corpus = evolve(corpus, source=evolve(corpus._forest, shards=[evolve(shard, levels=levels)]))
    corpus.save(output)
    loaded = ec.Corpus.load(output)
    assert (report := cluster.check(client, loaded)) == proof(loaded)
    assert report.verdict == "refuted"


def test_the_client_opens_only_the_shards_of_its_sample(client, output, monkeypatch):
    monkeypatch.setattr("enrichcat.text.index.forest.SHARD", 500)
    ec.Corpus.from_text(PROSE).save(output)
    opened, shard = [], storage._shard
    monkeypatch.setattr(storage, "_shard", lambda file, i: opened.append(i) or shard(file, i))
    loaded = ec.Corpus.load(output)
    assert cluster.check(client, loaded).verdict == "proved"
    assert 0 < len(opened) <= 18 < len(loaded._forest.shards)


def test_workers_notice_a_damaged_or_replaced_file(client, output):
    ec.Corpus.from_text("a red rose").save(output)
    loaded = ec.Corpus.load(output)
    with Path(output).open("r+b") as stream:
        stream.seek(storage.Reader(output).directory["shards"][0]["matrix"][2][1])
        stream.write(b"\7")
    with pytest.raises(DamagedCorpus):
        cluster.check(client, loaded)
    ec.Corpus.from_text("a red door").save(output)
    with pytest.raises(InvalidInput, match="load it again"):
        cluster.check(client, loaded)


def test_a_local_cluster_listens_on_loopback_only(client):
    pids = [os.getpid(), *client.run(os.getpid).values()]
    sockets = [each for pid in pids for each in psutil.Process(pid).net_connections()]
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}


def test_a_scheduler_is_reached_by_address_and_left_running(client):
    with cluster.connect(client.scheduler.address) as other:
        assert cluster.check(other, ec.Corpus.from_text("a red rose")).verdict == "proved"
    assert len(client.nthreads()) == 2


@pytest.mark.parametrize("listening", [False, True])
def test_an_unreachable_scheduler_is_named(monkeypatch, listening):
    monkeypatch.setattr(cluster, "CONNECTING", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        if listening:
            deaf.listen()
        address = "tcp://{}:{}".format(*deaf.getsockname())
        with pytest.raises(InvalidInput, match="cannot reach"), cluster.connect(address):
            pass


@pytest.mark.parametrize(
    "options",
    [
        {"workers": 0},
        {"workers": 10**6},
        {"memory": "plenty"},
        {"memory": "2"},
        {"scheduler": "", "workers": 1},
    ],
)
def test_bad_clusters_are_refused(options):
    with pytest.raises(InvalidInput, match="workers"), cluster.connect(**options):
        pass


@pytest.mark.slow
def test_dask_chooses_the_number_of_workers_and_tags_stay_whole(tmp_path, monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 300)
    monkeypatch.setattr("distributed.deploy.local.CPU_COUNT", 1)
    (path := tmp_path / "a.conllu").write_text("1\tits\tit\tX\t_\t_\t0\tnmod:poss\t_\t_\n")
    with cluster.connect() as client:
        assert len(client.nthreads()) == 1
        built = cluster.build(client, path, output=tmp_path / "saved", field="deprel")
    assert built == ec.Corpus.from_text([["nmod:poss"]])
    assert ec.TextCategory(built).weight("nmod:poss") == 1
