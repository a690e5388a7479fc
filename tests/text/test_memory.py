"""A job that memory cannot hold is refused before it starts."""

import pickle
import sys
import tracemalloc

import pytest

import enrichcat as ec
from enrichcat.cli import main
from enrichcat.numerics import memory
from enrichcat.text.index.forest import Forest
from tests.prose import prose


@pytest.fixture
def room(monkeypatch):
    monkeypatch.setattr(memory, "TRIFLE", 0)
    return lambda size: monkeypatch.setattr(memory, "free", lambda: size)


@pytest.mark.parametrize("containment", ["suffix", "prefix", "anywhere"])
@pytest.mark.parametrize("length", [5, pytest.param(16, marks=pytest.mark.slow)])
def test_the_estimate_is_near_the_peak(room, small_shards, containment, length):
    def job():
        return ec.TextCategory(corpus or ec.Corpus.from_text(text, length), containment).index

    text = prose()
    corpus = None if containment == "suffix" else ec.Corpus.from_text(text, length)
    fresh = corpus and ec.Corpus.from_text(text, length)
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    corpus = fresh
    room(peak // 2)
    with pytest.raises(ec.TooLarge, match=r"needs about .* GB of memory"):
        job()
    room(peak * 2)
    job()


def test_a_command_looks_ahead_to_its_containment(room, tmp_path, monkeypatch, capsys):
    (path := tmp_path / "text").write_text(prose(300))
    room(10**8)
    assert main(["check", str(path), "--length", "64"]) == 0
    monkeypatch.delattr(Forest, "from_padded")
    assert main(["check", str(path), "--length", "128", "--containment", "anywhere"]) == 2
    assert "under anywhere needs about" in capsys.readouterr().err


def test_a_sum_is_refused(room):
    corpus = ec.Corpus.from_text(prose(100))
    ec.TextCategory(corpus)  # which sorts it
    room(1000)
    with pytest.raises(ec.TooLarge, match="adding"):
        corpus + corpus


@pytest.mark.skipif(sys.platform != "linux", reason="cgroups are Linux's")
@pytest.mark.parametrize(
    ("controller", "limit", "held", "none"),
    [("", "memory.max", "anon", "max"), ("memory", "memory.limit_in_bytes", "total_rss", 2**62)],
)
def test_the_tightest_cgroup_above_the_process(
    tmp_path, monkeypatch, controller, limit, held, none
):
    for group, most in (("", none), ("batch", 5000), ("batch/job", 9000), ("other", 10)):
        (folder := tmp_path / controller / group).mkdir(exist_ok=True)
        (folder / limit).write_text(f"{most}\n")
        (folder / "memory.stat").write_text(f"file 7\n{held} 1000\n")
    (tmp_path / "own").write_text(f"3:cpu:/other\n0:{controller}:/batch/job\n")
    monkeypatch.setattr(memory, "MEMBERSHIP", tmp_path / "own")
    monkeypatch.setattr(memory, "CGROUPS", tmp_path)
    assert memory.free() == 4000


def test_no_machine_has_an_exabyte():
    memory.require(memory.TRIFLE, "this", "wait")
    with pytest.raises(ec.TooLarge):
        memory.require(10**18, "this", "wait")


def test_the_record_of_an_audit_keeps_no_array():
    """A cluster's workers send their records back to the client."""
    index = ec.TextCategory(ec.Corpus.from_text(prose())).index
    with ec.scalars.scope() as seen:
        assert index.audit().phrases > 10_000
    assert len(pickle.dumps(seen)) < 1000
