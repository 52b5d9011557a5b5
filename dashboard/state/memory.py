"""Remembering results within a budget."""

import sys
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np
import pandas as pd

T = TypeVar("T")

MAX_GB = 2  # for all visitors together, and so for any one forest
MAX_BYTES = MAX_GB * 1024**3


def footprint(root: object) -> int:
    """Roughly how many bytes an object keeps alive."""
    total, seen, waiting = 0, set(), [root]
    while waiting:
        item = waiting.pop()
        if id(item) in seen or callable(item):
            continue
        seen.add(id(item))
        if isinstance(item, np.ndarray):
            total += item.nbytes
        elif isinstance(item, pd.DataFrame | pd.Series | pd.Index):
            total += int(np.sum(item.memory_usage()))
        else:
            total += sys.getsizeof(item)
            waiting.extend(_parts(item))
    return total


def _parts(item: object) -> list:
    if isinstance(item, list | tuple):
        return list(item)
    return list((item if isinstance(item, dict) else getattr(item, "__dict__", {})).values())


class Memo:
    """The results used most recently. The newest `fewest` stay whatever their size, or a page would thrash."""

    def __init__(self, max_bytes: int = 512 * 1024**2, most: int = 256, fewest: int = 16) -> None:
        self._max_bytes, self._most, self._fewest = max_bytes, most, fewest
        self._results: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        # A rerun starts before the run that it interrupts has ended; it should wait for a result, not repeat it.
        self._lock = threading.RLock()
        self.nbytes = 0

    def __contains__(self, key: Hashable) -> bool:
        return key in self._results

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        with self._lock:
            if key not in self._results:
                result = compute()
                self._results[key] = result, footprint(result)
                self.nbytes += self._results[key][1]
                self._trim()
            self._results.move_to_end(key)
            return self._results[key][0]

    def _trim(self) -> None:
        while len(self._results) > (self._fewest if self.nbytes > self._max_bytes else self._most):
            self.nbytes -= self._results.popitem(last=False)[1][1]
