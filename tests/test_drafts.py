"""A write that fails or is stopped loses nothing, and leaves nothing."""

import os
import signal
import subprocess
import sys

import pytest

import enrichcat as ec
from enrichcat import drafts
from enrichcat.drawing import files

pytestmark = pytest.mark.skipif(os.name != "posix", reason="signals, links and limits")

SAVE = "ec.Corpus.from_text('something new').save('old.svg')"
DRAW = "files.save('old.svg', lambda _: bytes(10**5))"


def run(folder, *lines):
    program = [
        "import os, resource, signal, enrichcat as ec",
        "from enrichcat.drawing import files",
        "for each in signal.SIGHUP, signal.SIGTERM: signal.signal(each, signal.SIG_DFL)",  # nohup
    ]
    command = [sys.executable, "-B", "-c", "\n".join([*program, *lines])]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.fixture
def old(tmp_path):
    ec.Corpus.from_text("a red rose").save(path := tmp_path / "old.svg")
    content = path.read_bytes()
    yield path
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == content


@pytest.mark.parametrize(("job", "name"), [(SAVE, "SIGTERM"), (DRAW, "SIGHUP")])
def test_a_signal_ends_the_process_after_the_draft_is_removed(old, job, name):
    done = run(old.parent, f"os.fsync = lambda _: signal.raise_signal(signal.{name})", job)
    assert (done.returncode, done.stderr) == (-signal.Signals[name], "")


def test_a_picture_that_does_not_fit_leaves_the_old_one(old):
    done = run(old.parent, "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))", DRAW)
    assert "cannot write old.svg: File too large" in done.stderr


def test_a_picture_keeps_its_link_and_its_mode(tmp_path):
    (path := tmp_path / "a.svg").touch(0o600)
    (link := tmp_path / "link.svg").symlink_to(path)
    files.save(link, lambda _: b"new")
    assert link.is_symlink() and path.read_bytes() == b"new"
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_handler_of_the_program_stays():
    seen = []
    before = signal.signal(signal.SIGTERM, lambda number, _: seen.append(number))
    try:
        with drafts.unwinding():
            signal.raise_signal(signal.SIGTERM)
    finally:
        signal.signal(signal.SIGTERM, before)
    assert seen == [signal.SIGTERM]
