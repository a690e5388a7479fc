"""The options that move the work onto a Dask cluster."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Option

from ..errors import InvalidInput
from .sources import Reading

if TYPE_CHECKING:
    from ..text import Corpus


class Cluster(NamedTuple):
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Work on the Dask cluster at this address.")
    ] = None
    workers: Annotated[
        int | None, Option(min=1, metavar="N", help="Work on a local Dask cluster of N workers.")
    ] = None
    memory: Annotated[
        str | None, Option(metavar="SIZE", help="The limit of each local worker, such as 2GB.")
    ] = None

    def is_wanted(self) -> bool:
        if self.scheduler is not None and self.workers:
            raise InvalidInput("choose one of --scheduler and --workers")
        if self.memory and not self.workers:
            raise InvalidInput("--memory limits local workers, so it needs --workers")
        return self.scheduler is not None or bool(self.workers)

    def connect(self) -> AbstractContextManager[Any]:
        from ..text.cluster import connect

        return connect(
            **{name: value for name, value in self._asdict().items() if value is not None}
        )


def is_running_text(sources: Sequence[str], reading: Reading) -> bool:
    """Only that can be read by a cluster."""
    from ..text.reading.sources import is_saved

    return not (reading.sequences or reading.counts or any(map(is_saved, sources)))


def build_on(client: Any, sources: Sequence[str], reading: Reading, output: str) -> "Corpus":
    from ..text.cluster import build

    return build(client, *sources, output=output, **reading.keywords())
