"""Send the training table to each worker of a Dask cluster once. This needs the `cluster` extra."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from uuid import uuid4

from distributed import Client, WorkerPlugin, get_worker

from ..trees.training import Training


class _Holder(WorkerPlugin):
    """Scattered data dies with its worker and is dropped from idle ones. A plugin stays, and reaches late joiners."""

    def __init__(self, training: Training) -> None:
        self.training = training


def _fetch(name: str) -> Training:
    holder = get_worker().plugins[name]
    assert isinstance(holder, _Holder)
    return holder.training


@contextmanager
def on_every_worker(client: Client, training: Training) -> Iterator[Callable[[], Training]]:
    """Yields a small function with which a task finds the table on its own worker."""
    name = f"glasswood-{uuid4().hex}"
    client.register_plugin(_Holder(training), name=name)
    try:
        yield partial(_fetch, name)
    finally:
        client.unregister_worker_plugin(name)
