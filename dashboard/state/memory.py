"""Measuring what objects keep alive, and remembering results within a budget."""

import sys
import threading
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from cachetools import Cache, LRUCache

from engine.trees import ID3Classifier, Tree

T = TypeVar("T")

MAX_GB = 2  # for all visitors together, and so for any one forest
MAX_BYTES = MAX_GB * 1024**3
LARGE_BYTES = 1024


class Uncounted:
    """A class whose instances are measured elsewhere, and so not through the results that refer to them."""


@dataclass(frozen=True)
class Footprint:
    """The memory that some objects keep alive. It is true only for as long as they are kept.

    `large` has the size of each large part by its identity, so that a part that several objects share counts once.
    """

    large: Mapping[int, int] = field(default_factory=dict)
    small: int = 0
    nbytes: int = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "nbytes", self.small + sum(self.large.values()))

    @classmethod
    def of(cls, root: object) -> "Footprint":
        large, small, seen, waiting = {}, 0, set(), [root]
        while waiting:
            item = waiting.pop()
            if id(item) in seen or callable(item) or isinstance(item, Uncounted | ModuleType):
                continue
            seen.add(id(item))
            size, parts = _size_and_parts(item)
            waiting.extend(parts)
            if size >= LARGE_BYTES or isinstance(item, Tree):
                large[id(item)] = size
            else:
                small += size
        return cls(large, small)

    @classmethod
    def union(cls, footprints: Iterable["Footprint"]) -> "Footprint":
        large: dict[int, int] = {}
        small = 0
        for each in {id(each): each for each in footprints}.values():
            large.update(each.large)
            small += each.small
        return cls(large, small)


def _size_and_parts(item: object) -> tuple[int, list]:
    if isinstance(item, Tree):
        return item.nbytes, [item.schema]
    if isinstance(item, ID3Classifier):  # a forest has thousands, each little more than its tree
        return LARGE_BYTES, [item.tree_] if hasattr(item, "tree_") else []
    if isinstance(item, np.ndarray):
        return (0, [item.base]) if isinstance(item.base, np.ndarray) else (item.nbytes, [])
    if isinstance(item, pd.DataFrame | pd.Series | pd.Index):
        return int(np.sum(item.memory_usage())), []
    if isinstance(item, list | tuple):
        return sys.getsizeof(item), list(item)
    return sys.getsizeof(item), list((item if isinstance(item, dict) else getattr(item, "__dict__", {})).values())


class Memo:
    """The results used most recently. The newest `fewest` stay whatever their size, or a page would thrash."""

    def __init__(self, max_bytes: int = 512 * 1024**2, most: int = 256, fewest: int = 16) -> None:
        self._max_bytes, self._fewest = max_bytes, fewest
        self._results: LRUCache[Hashable, tuple[Any, Footprint]] = LRUCache(most)
        # A rerun starts before the run that it interrupts has ended; it should wait for a result, not repeat it.
        self._lock = threading.RLock()
        self.footprint = Footprint()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._results

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        with self._lock:
            if key in self._results:
                return self._results[key][0]
            result = compute()
            self._results[key] = result, Footprint.of(result)
            while self._measure() > self._max_bytes and len(self._results) > self._fewest:
                self._results.popitem()
            return result

    def _measure(self) -> int:
        # Reading through the LRU cache itself would count as a use of every result.
        self.footprint = Footprint.union(Cache.__getitem__(self._results, key)[1] for key in self._results)
        return self.footprint.nbytes
