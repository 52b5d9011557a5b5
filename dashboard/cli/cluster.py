"""Growing a forest on a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager

import joblib

from engine import InputError

PATIENCE_SECONDS = 10


@contextmanager
def on_cluster(address: str) -> Iterator[None]:
    try:
        import distributed
    except ImportError:
        raise InputError('--scheduler needs Dask: install it with pip install "dask[distributed]".') from None
    try:
        client = distributed.Client(address, timeout=PATIENCE_SECONDS)
    except (OSError, ValueError, TypeError):
        raise InputError(f"No Dask scheduler answers at “{address}”: check its address, and that it runs.") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
        except TimeoutError:
            raise InputError(f"The Dask scheduler at “{address}” has no workers: start at least one.") from None
        with joblib.parallel_config(backend="dask"):
            yield
