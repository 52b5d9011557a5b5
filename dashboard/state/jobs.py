"""Long work on a thread of its own, so that it outlives the script run that began it."""

import os
import sys
import threading
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

from engine.threads import Progress

T = TypeVar("T")

NICENESS = 10  # a click then gets about nine tenths of a core that it shares with long work


class Cancelled(Exception):
    """Raised inside the work, at its next report of progress."""


class Job(Generic[T]):
    """Runs `work(progress)`. `key` identifies the work's inputs.

    `nbytes` and `preview` are the work's attributes of those names, if it has them: the size of the trees that it has
    grown, and what it can already tell of its result.
    """

    def __init__(self, work: Callable[[Progress], T], key: Hashable) -> None:
        self.key = key
        self.done = self.total = self.nbytes = 0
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
            self.done, self.total, self.nbytes = done, total, getattr(work, "nbytes", 0)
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
            self._ended.set()


class Jobs(dict[str, Job]):
    """A workspace's jobs, by their labels."""

    def drop(self, label: str) -> None:
        if job := self.pop(label, None):
            job.cancel()

    def drop_all(self) -> None:
        for label in list(self):
            self.drop(label)

    def free_memory(self) -> None:
        """Drop the finished jobs' results, and stop those that are growing trees."""
        for label, job in list(self.items()):
            if job.wait() and not job.cancelled:
                self.drop(label)
            elif job.nbytes and not job.cancelled:
                job.was_stopped_for_room = True
                job.cancel()

    @property
    def nbytes(self) -> int:
        return sum(job.nbytes for job in list(self.values()) if not job.cancelled)
