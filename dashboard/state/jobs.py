"""Long work on a thread of its own, so that it outlives the script run that began it."""

import os
import sys
import threading
import time
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

from engine.threads import Progress

T = TypeVar("T")

NICENESS = 10  # a click then gets about nine tenths of a core that it shares with long work
UNWATCHED_SECONDS = 60  # after which a visitor's work waits for them to open a tab
SECONDS_TO_ESTIMATE = 2  # the pace of less work than this says little


class Cancelled(Exception):
    """Raised inside the work, at its next report of progress."""


class Job(Generic[T]):
    """Runs `work(progress)`. `key` identifies the work's inputs.

    `nbytes` and `preview` are the work's attributes of those names, if it has them: the size of the trees that it has
    grown, and what it can already tell of its result.
    """

    def __init__(
        self, work: Callable[[Progress], T], key: Hashable, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.key, self._clock = key, clock
        self.done = self.total = self.nbytes = 0
        self.cancelled = False
        self.was_stopped_for_room = False
        self.preview: Any = None
        self.result: T | None = None
        self.error: Exception | None = None
        self._paced_from: tuple[float, int] | None = None  # a time, and the work done by then
        self._finish_at: float | None = None
        self._ended, self._may_run = threading.Event(), threading.Event()
        self._may_run.set()
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    def wait(self, seconds: float = 0) -> bool:
        """Whether the work has ended, after waiting up to `seconds` for it."""
        return self._ended.wait(seconds)

    def cancel(self) -> None:
        """Stop the work at its next report of progress. Work that has already ended keeps its result."""
        if not self.wait():
            self.cancelled = True
            self.resume()

    def pause(self) -> None:
        """Hold the work at its next report of progress."""
        self._may_run.clear()
        if self.cancelled:
            self.resume()

    def resume(self) -> None:
        self._may_run.set()

    @property
    def seconds_left(self) -> float | None:
        """The time that the rest will take at the pace so far; None until that is known, or once it has run out."""
        finish_at, now = self._finish_at, self._clock()
        return finish_at - now if finish_at and finish_at > now else None

    def _note_progress(self, done: int, total: int) -> None:
        # The pace is measured from a report, so that reading and compiling beforehand do not count.
        now, paced_from = self._clock(), self._paced_from
        if paced_from is None or total != self.total or not paced_from[1] or done < paced_from[1]:
            self._paced_from, self._finish_at = (now, done), None
        elif done > paced_from[1] and now - paced_from[0] >= SECONDS_TO_ESTIMATE:
            self._finish_at = now + (now - paced_from[0]) * (total - done) / (done - paced_from[1])
        self.done, self.total = done, total

    def _run(self, work: Callable[[Progress], T]) -> None:
        def report(done: int, total: int) -> None:
            if not self._may_run.is_set():
                self._may_run.wait()
                self._paced_from = None
            if self.cancelled:
                raise Cancelled
            self._note_progress(done, total)
            self.nbytes, self.preview = getattr(work, "nbytes", 0), getattr(work, "preview", None)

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
    """A workspace's jobs, by their labels. `tabs` has the ids of the browser tabs that have shown the workspace."""

    def __init__(self) -> None:
        self.tabs: set[str] = set()
        self._watched_at: float | None = None

    def pause_if_unwatched(self, is_open: Callable[[str], bool], now: float) -> None:
        """Pause the jobs once none of the tabs has been open for a minute, and resume them when one is."""
        if self._watched_at is None or any(map(is_open, list(self.tabs))):
            self._watched_at = now
        for job in list(self.values()):
            if now - self._watched_at > UNWATCHED_SECONDS:
                job.pause()
            else:
                job.resume()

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
