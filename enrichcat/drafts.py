"""Files that are written whole or not at all, with nothing left behind."""

import os
import shutil
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]


@contextmanager
def unwinding() -> Iterator[None]:
    """A signal that would end the process at once does so only after this block has cleaned up.

    A program's own handlers are left alone. Only the main thread can handle a signal.
    """
    received: list[int] = []

    def stop(number: int, _: object) -> None:
        received.append(number)
        if len(received) == 1:  # another must not cut the cleaning short
            raise SystemExit(128 + number)

    is_main = threading.current_thread() is threading.main_thread()
    taken = [each for each in SIGNALS if is_main and signal.getsignal(each) == signal.SIG_DFL]
    try:
        for each in taken:
            signal.signal(each, stop)
        yield
    finally:
        for each in taken:
            signal.signal(each, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])


def draft_beside(target: Path) -> Path:
    return target.with_name(f".enrichcat-{os.urandom(8).hex()}.draft")


@contextmanager
def replacing(target: Path, confirm: Callable[[], object] = lambda: None) -> Iterator[IO[bytes]]:
    """Write a draft, and rename it once it is on the disk, unless ``confirm`` then raises."""
    draft = draft_beside(target)
    with unwinding():
        try:
            with draft.open("xb") as stream:
                if target.exists():
                    shutil.copymode(target, draft)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            confirm()
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
