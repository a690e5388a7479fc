"""Theorem 5.1 with the shards audited on workers, by the code that one machine runs."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ... import scalars, theory
from ...errors import InvalidInput
from ...progress import track
from ...scalars import Domain, Scope
from ...theory import Report
from ..category import TextCategory
from ..corpus import Corpus
from ..functor import DensityFunctor
from ..index.audit import RUNNER, Job
from ..index.shards import Shard
from ..storage.layout import SavedShards
from .tasks import Client, results, working


def check(client: Client, corpus: Corpus, normalized: bool = False) -> Report:
    """``check(DensityFunctor(TextCategory(corpus), normalized))``, a task a shard.

    Workers read a loaded corpus from its file. Any other is sent to them a shard at a time.
    """
    if not isinstance(corpus, Corpus):
        raise InvalidInput(f"a cluster checks a Corpus, not {type(corpus).__name__}")
    token = RUNNER.set(partial(_on_workers, client))
    try:
        with working(client):
            return theory.check(DensityFunctor(TextCategory(corpus), normalized))
    finally:
        RUNNER.reset(token)


def _on_workers(client: Client, jobs: Sequence[Job], shards: Sequence[Shard]) -> list[Any]:
    futures = (
        client.submit(
            _run,
            job,
            shards.address(i) if isinstance(shards, SavedShards) else shards[i],
            scalars.ambient(),
            pure=False,
        )
        for i, job in enumerate(jobs)
    )
    found, scopes = zip(*track(results(client, futures), "Checking", len(jobs)), strict=True)
    scalars.note(*scopes)  # floats on a worker weaken the verdict here
    return list(found)


def _run(job: Job, shard: Shard | Callable[[], Shard], domain: Domain) -> tuple[Any, Scope]:
    with scalars.only(domain) as seen:
        return job(shard if isinstance(shard, Shard) else shard()), seen
