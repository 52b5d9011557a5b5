"""All visitors' workspaces, bounded by age, number and total size, and their copies on disk if any are kept."""

import logging
import secrets
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from engine import InputError

from .data import FIRST_SAMPLE, Data
from .forest_work import MAX_BYTES
from .keep_folder import KeepFolder
from .project_schema import Summary
from .saving import packed_sizes, summary_of
from .streamlit_internals import is_tab_open
from .workspace import Workspace

IDLE_HOURS = 4
TEND_SECONDS = 1
PRUNE_SECONDS = 3600
REST_PER_SECOND_SAVING = 10  # so a large project that keeps changing takes under a tenth of a core


@dataclass(eq=False)
class Entry:
    """A workspace in memory. `kept` and `kept_address` are its project's version and address when last saved.

    It `is_fresh` if it began with nothing that is not to be had again, and is not saved again before `rests_until`.
    """

    workspace: Workspace
    browser_id: str
    last_used: float
    kept: int
    kept_address: dict[str, str]
    is_fresh: bool
    rests_until: float = 0


class Store:
    def __init__(
        self, max_bytes: int = MAX_BYTES, most: int = 500, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._max_bytes, self._most, self._clock = max_bytes, most, clock
        self._entries: dict[str, Entry] = {}  # the one idle for longest comes first
        self._lock = threading.Lock()
        self._disk_lock = threading.RLock()
        # What the command line named, if anything: a table or a project to start on, and a digest of its file.
        self.opening: Workspace | None = None
        self.opening_digest = ""
        self.folder: KeepFolder | None = None

    def fresh(self) -> Workspace:
        return self.opening.copy() if self.opening else Workspace(Data.from_sample(FIRST_SAMPLE))

    @property
    def shared_data(self) -> Data | None:
        """The data that every visitor starts on, which a project of the same table can share."""
        return self.opening.data if self.opening else None

    def add(self, workspace: Workspace, browser_id: str = "", is_changed: bool = False) -> str:
        """Keep a workspace for a browser, and return its id. Unless `is_changed`, it is saved only once it changes."""
        workspace_id = secrets.token_hex(16)
        self._enter(workspace_id, workspace, browser_id, workspace.history.version - is_changed, not is_changed)
        return workspace_id

    def find(self, workspace_id: str, browser_id: str = "") -> Workspace | None:
        """Return a browser's workspace, from memory or else from the folder. A damaged file raises.

        One that another running server owns is not found: `add_copy` opens it.
        """
        with self._lock:
            entry = self._entries.get(workspace_id)
            if entry and entry.browser_id != browser_id:
                return None
            if entry and (self.folder or not self._has_expired(entry)):
                entry.last_used = self._clock()
                self._entries[workspace_id] = self._entries.pop(workspace_id)
                return entry.workspace
        if self.folder is None or not self.folder.claim(browser_id, workspace_id):
            return None
        workspace = self.folder.read(browser_id, workspace_id, self.shared_data)
        return workspace and self._enter(workspace_id, workspace, browser_id, workspace.history.version, False)

    def add_copy(self, workspace_id: str, browser_id: str) -> str | None:
        """Open a kept project as a new workspace, and return its id, or None if there is no such project."""
        workspace = self.folder.read(browser_id, workspace_id, self.shared_data) if self.folder else None
        return self.add(workspace, browser_id) if workspace else None

    def is_open(self, workspace_id: str) -> bool:
        """Whether a workspace is in this server's memory."""
        return workspace_id in self._entries

    def is_untouched(self, workspace_id: str) -> bool:
        """Whether a workspace is still just as its link, the server's file or its original gave it."""
        entry = self._entries.get(workspace_id)
        return entry is not None and entry.is_fresh and not entry.workspace.history.version

    def summaries(self, browser_id: str) -> dict[str, Summary]:
        """A browser's workspaces by their ids, the most recently used first."""
        entries = [(key, entry) for key, entry in self._listed()[::-1] if entry.browser_id == browser_id]
        found = {key: summary_of(entry.workspace) for key, entry in entries}
        on_disk = self.folder.summaries(browser_id) if self.folder else {}
        return found | {key: summary for key, summary in on_disk.items() if key not in found}

    def forget(self, browser_id: str) -> None:
        """Delete all of a browser's work, in memory and on disk."""
        with self._disk_lock:
            for key, entry in self._listed():
                if entry.browser_id == browser_id:
                    self._drop(key)
            if self.folder:
                self.folder.delete(browser_id)

    def _enter(self, workspace_id: str, workspace: Workspace, browser_id: str, kept: int, is_fresh: bool) -> Workspace:
        entry = Entry(workspace, browser_id, self._clock(), kept, workspace.address, is_fresh)
        with self._lock:
            return self._entries.setdefault(workspace_id, entry).workspace

    def _listed(self) -> list[tuple[str, Entry]]:
        with self._lock:
            return list(self._entries.items())

    def _drop(self, workspace_id: str) -> None:
        with self._lock:
            entry = self._entries.pop(workspace_id, None)
        if entry:
            entry.workspace.close()

    # Saving

    def save(self, only_rested: bool = False) -> None:
        """Write the projects that have changed to the folder, if there is one."""
        with self._disk_lock:
            due = [each for each in self._listed() if not only_rested or each[1].rests_until <= self._clock()]
            was_written = [self._save(key, entry) for key, entry in due]
            if self.folder and any(was_written):
                self.folder.prune()

    def _save(self, workspace_id: str, entry: Entry) -> bool:
        if self.folder is None:
            return False
        workspace = entry.workspace
        version, address = workspace.history.version, workspace.address
        # The address follows a change by a moment, and it is how a tab finds its project again.
        is_moved = entry.kept > 0 and address != entry.kept_address
        if version == entry.kept and not is_moved:
            return False
        began = self._clock()
        try:
            self.folder.write(entry.browser_id, workspace_id, workspace)
        except InputError as error:
            if not workspace.is_unkept:
                logging.getLogger("glasswood").warning("A project was not kept. %s", error)
            workspace.is_unkept = True
            return False
        finally:
            entry.rests_until = began + (self._clock() - began) * (1 + REST_PER_SECOND_SAVING)
        entry.kept, entry.kept_address, workspace.is_unkept = version, address, False
        return True

    # Making room

    def tend(self) -> None:
        """Save, sweep and pause unwatched work for as long as the server runs."""
        pruned_at = self._clock()
        while True:
            time.sleep(TEND_SECONDS)
            try:
                self.save(only_rested=True)
                self.sweep()
                for _, entry in self._listed():
                    entry.workspace.jobs.pause_if_unwatched(is_tab_open, self._clock())
                if self.folder and self._clock() - pruned_at > PRUNE_SECONDS:
                    pruned_at = self._clock()
                    with self._disk_lock:
                        self.folder.prune()
            except Exception:
                logging.getLogger("glasswood").exception("Tidying the workspaces failed")

    @property
    def nbytes(self) -> int:
        """The bytes of all the workspaces' uploads, tables and forests. One that is shared counts once."""
        return _total(entry.workspace.sizes | packed_sizes(entry.workspace.data) for _, entry in self._listed())

    def sweep(self) -> None:
        """Drop the expired workspaces, and make room: the longest idle give way first, and the latest keeps all."""
        for key, entry in self._listed():
            if self._has_expired(entry):
                self._evict(key, entry)
        idle = self._listed()[:-1]
        by_worth = sorted(idle, key=lambda each: summary_of(each[1].workspace).has_own_work)
        for key, entry in by_worth[: max(0, len(idle) + 1 - self._most)]:
            self._evict(key, entry)
        share = self._max_bytes / self._most  # freeing less than this is not worth anyone's wait
        heavy = [(key, entry) for key, entry in idle if sum(entry.workspace.sizes.values()) > share]
        for _, entry in heavy:
            if self.nbytes > self._max_bytes:
                entry.workspace.drop_caches()
        for key, entry in heavy:
            if (work := self._work_bytes()) > self._max_bytes and work - self._work_bytes(without=entry) > share:
                self._evict(key, entry)

    def _work_bytes(self, without: Entry | None = None) -> int:
        holders = [self.opening, *(entry.workspace for _, entry in self._listed() if entry is not without)]
        return _total(each.work_sizes | packed_sizes(each.data) for each in holders if each)

    def _evict(self, workspace_id: str, entry: Entry) -> None:
        with self._disk_lock:
            if self._entries.get(workspace_id) is entry:
                self._save(workspace_id, entry)
                self._drop(workspace_id)

    def _has_expired(self, entry: Entry) -> bool:
        return self._clock() - entry.last_used > IDLE_HOURS * 3600


def _total(sizes: Iterable[dict[int, int]]) -> int:
    return sum({key: size for each in sizes for key, size in each.items()}.values())


STORE = Store()
