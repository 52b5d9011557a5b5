"""What has been worked out from a project. All of it can be dropped, and is then worked out again."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

from cachetools import LRUCache

from engine.models import FittedModel

from .data import Data, Upload
from .fields import Scope
from .settings import ForestSettings

T = TypeVar("T")
Source = TypeVar("Source")

RESULT_BYTES = 512 * 1024**2
FEWEST_RESULTS, MOST_RESULTS = 32, 256  # with fewer, a page would push out its own results
MOST_TREES = 6


class Memo:
    """The results used most recently. When a scope changes, its results go, and so do the models that they hold."""

    def __init__(self, size: int) -> None:
        self._results: LRUCache[tuple[Scope, Hashable, Hashable], Any] = LRUCache(size)
        self._scope_keys: dict[Scope, Hashable] = {}
        # A rerun starts before the run that it interrupts has ended; it should wait for a result, not repeat it.
        self._lock = threading.RLock()

    def get(self, scope: Scope, scope_key: Hashable, key: Hashable, compute: Callable[[], T]) -> T:
        with self._lock:
            if self._scope_keys.get(scope) != scope_key:
                self._scope_keys[scope] = scope_key
                for lapsed in [each for each in self._results if each[0] is scope]:
                    del self._results[lapsed]
            if (scope, scope_key, key) not in self._results:
                self._results[scope, scope_key, key] = compute()
            return self._results[scope, scope_key, key]


@dataclass(frozen=True)
class CachedModel(Generic[Source]):
    """A model, and the settings or the file that it was made from."""

    source: Source
    model: FittedModel

    @cached_property
    def nbytes(self) -> int:
        return self.model.nbytes


class Caches:
    """The results, trees and forest that go with one `Data`, and the opened model."""

    def __init__(self, data: Data, opened: CachedModel[Upload] | None = None) -> None:
        # Results are not measured. One can be about as large as its table, so a large table gets room for fewer.
        self._n_results = min(max(RESULT_BYTES // (8 * data.table.frame.size), FEWEST_RESULTS), MOST_RESULTS)
        self.results, self.trees = Memo(self._n_results), Memo(MOST_TREES)
        self.forest: CachedModel[ForestSettings] | None = None
        self.reweighted: tuple[Hashable, FittedModel] | None = None
        self.on_all_rows: CachedModel[Any] | None = None
        self.opened = opened

    def drop_results(self) -> None:
        self.results = Memo(self._n_results)
