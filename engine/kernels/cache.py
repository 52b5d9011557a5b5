"""Compiled kernels on disk, in a folder named for all of the kernels' sources.

numba's own cache watches only a kernel's file, so it goes stale when a step in another file changes.
numba has no public way to change that, hence the subclasses, and the upper bound on its version.
"""

import hashlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba import config
from numba.core import caching
from platformdirs import user_cache_path


@cache
def cache_folder() -> Path:
    """Return the folder for this version of the kernels: under NUMBA_CACHE_DIR if that is set, else the user's own."""
    digest = hashlib.sha256(f"bounds checked: {bool(vars(config)['BOUNDSCHECK'])}".encode())
    for source in sorted(Path(__file__).parent.rglob("*.py")):
        digest.update(source.read_bytes())
    root = vars(config)["CACHE_DIR"] or user_cache_path("glasswood", appauthor=False)
    return Path(root, f"kernels-{digest.hexdigest()[:16]}")


class _Locator(caching.InTreeCacheLocator):
    def get_cache_path(self) -> str:
        return str(cache_folder())


class _Files(caching.CompileResultCacheImpl):
    _locator_classes = [_Locator]  # noqa: RUF012


class _KernelCache(caching.FunctionCache):
    """A cache that is damaged or full costs a compilation, and nothing else."""

    _impl_class = _Files

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # unpickling a damaged file can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            super().save_overload(sig, data)


def keep_on_disk(dispatcher: Any) -> None:
    """Make a compiled function use the cache. If its folder cannot be written, each start compiles."""
    with suppress(RuntimeError):
        dispatcher._cache = _KernelCache(dispatcher.py_func)
