"""Long work on a thread of its own, so that it outlives the script run that began it."""

import os
import sys
import threading
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

from engine.forests import Progress

from .memory import Footprint

T = TypeVar("T")

NICENESS = 10  # a click then gets about nine tenths of a core that it shares with long work


class Cancelled(Exception):
    """Raised inside the work, at its next report of progress."""


class Job(Generic[T]):
    """Runs `work(progress)`. `stamp` says what the result will be a result of.

    `footprint` is that of the result; until then, the work's own `nbytes`, if it keeps one. `preview` is the
    work's own too: whatever it can already tell of its result.
    """

    def __init__(self, work: Callable[[Progress], T], stamp: Hashable) -> None:
        self.stamp = stamp
        self.done = self.total = 0
        self.footprint = Footprint()
        self.cancelled = False
        self.was_stopped_for_room = False
        self.preview: Any = None
        self.result: T | None = None
        self.error: Exception | None = None
        self._ended = threading.Event()
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    def wait(self, seconds: float = 0) -> bool:
        """Whether the work has ended, after waiting up to `seconds` for it."""
        return self._ended.wait(seconds)

    def cancel(self) -> None:
        """Stop the work at its next report of progress. Work that has already ended keeps its result."""
        if not self.wait():
            self.cancelled = True

    def _run(self, work: Callable[[Progress], T]) -> None:
        def report(done: int, total: int) -> None:
            if self.cancelled:
                raise Cancelled
            self.done, self.total, self.footprint = done, total, Footprint(small=getattr(work, "nbytes", 0))
            self.preview = getattr(work, "preview", None)

        try:
            if sys.platform == "linux":  # elsewhere it would slow the whole server, not this thread and its own
                os.nice(NICENESS)
            self.result = work(report)
        except Cancelled:
            pass
        except Exception as error:
            self.error = error
        finally:
            self.footprint = Footprint.of(self.result)
            self._ended.set()
