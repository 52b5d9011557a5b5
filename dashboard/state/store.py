"""All visitors' workspaces, in memory only, bounded by age, number and total size."""

import secrets
import threading
import time
from collections import OrderedDict
from collections.abc import Callable

from .data import Data
from .memory import MAX_BYTES
from .workspace import Workspace

IDLE_HOURS = 4
FIRST_SAMPLE = "play_football"


class Store:
    def __init__(
        self, max_bytes: int = MAX_BYTES, most: int = 500, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._max_bytes, self._most, self._clock = max_bytes, most, clock
        self._workspaces: OrderedDict[str, tuple[Workspace, float]] = OrderedDict()
        self._lock = threading.Lock()
        # The file named on the command line, if any.
        self.opening: Data | None = None

    def fresh(self) -> Workspace:
        return Workspace(self.opening or Data.from_sample(FIRST_SAMPLE))

    def add(self, workspace: Workspace) -> str:
        """Keep a workspace, and return the unguessable id that is the only way to it."""
        workspace_id = secrets.token_urlsafe(32)
        with self._lock:
            self._workspaces[workspace_id] = workspace, self._clock()
        return workspace_id

    def find(self, workspace_id: str | None) -> Workspace | None:
        with self._lock:
            if workspace_id is None or workspace_id not in self._workspaces:
                return None
            workspace, last_used = self._workspaces[workspace_id]
            if self._has_expired(last_used):
                return None
            self._workspaces[workspace_id] = workspace, self._clock()
            self._workspaces.move_to_end(workspace_id)
            return workspace

    def sweep(self) -> None:
        """Drop the expired workspaces and, while the rest are too big or too many, the one idle for longest.

        The one in use stays whatever its size.
        """
        with self._lock:
            sizes = {workspace_id: workspace.nbytes for workspace_id, (workspace, _) in self._workspaces.items()}
            total = sum(sizes.values())
            for workspace_id, (workspace, last_used) in list(self._workspaces.items()):
                # Dropping a visitor who holds less than an even share would free next to nothing.
                is_heavy = total > self._max_bytes and sizes[workspace_id] > self._max_bytes / self._most
                is_in_the_way = is_heavy or len(self._workspaces) > self._most
                if self._has_expired(last_used) or (is_in_the_way and workspace_id != next(reversed(sizes))):
                    workspace.cancel_jobs()
                    total -= sizes[workspace_id]
                    del self._workspaces[workspace_id]

    def _has_expired(self, last_used: float) -> bool:
        return self._clock() - last_used > IDLE_HOURS * 3600


STORE = Store()
