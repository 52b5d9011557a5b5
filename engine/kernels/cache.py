"""The folder in which compiled kernels are kept. It is named for all of the kernels' sources.

numba's own cache watches only a kernel's file, so it goes stale when a step in another file changes.
"""

import hashlib
import os
import shutil
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

PACKAGE = Path(__file__).parent
UNUSED_DAYS = 30


@cache
def cache_folder() -> Path:
    """Return the folder for this version of the kernels: under NUMBA_CACHE_DIR if that is set, else the user's own."""
    digest = hashlib.sha256(f"bounds checked: {os.environ.get('NUMBA_BOUNDSCHECK', '0')}".encode())
    for source in [PACKAGE.parent / "arrays.py", *sorted(PACKAGE.rglob("*.py"))]:
        digest.update(source.read_bytes())
    root = os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("glasswood", appauthor=False)
    folder = Path(root, f"kernels-{digest.hexdigest()[:16]}")
    with suppress(OSError):
        os.utime(folder)  # a folder's time is when it was last used
    _remove_unused(folder)
    return folder


def _remove_unused(current: Path) -> None:
    """Remove other versions' folders once no program has started on them for a long time."""
    with suppress(OSError):
        for folder in current.parent.glob("kernels-" + "[0-9a-f]" * 16):
            if folder != current and folder.stat().st_mtime < time.time() - UNUSED_DAYS * 86_400:
                shutil.rmtree(folder, ignore_errors=True)
