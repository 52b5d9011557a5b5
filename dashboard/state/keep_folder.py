"""The folder in which work is kept: it has a folder for each browser, with a project file for each workspace.

Several servers may share it, and each file has one writer. A file's name holds the token of the server that owns it,
and a server holds a lock on its token for as long as it runs. Only a stopped server's files can be taken over.
"""

import hashlib
import os
import secrets
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from engine import InputError
from engine.storage import PROJECT_ENDING, check_writable, replacing

from . import saving
from .data import Data
from .project_schema import Summary
from .workspace import Workspace

KEEP_DAYS = 30
KEEP_GB = 5
MOST_KEPT = 2_000
DRAFT_SECONDS = 600  # a draft this old was left by a server that was killed
FOLDERS = "[0-9a-f]" * 32
LOCK_PREFIX = ".glasswood-server-"


def usual_folder() -> Path:
    """Where work is kept unless another folder is chosen."""
    return Path(os.environ.get("GLASSWOOD_KEEP") or user_data_path("glasswood", appauthor=False) / "projects")


class KeepFolder:
    def __init__(self, path: Path, max_bytes: int = KEEP_GB * 1024**3, most: int = MOST_KEPT) -> None:
        self.path, self._max_bytes, self._most = path.expanduser().resolve(), max_bytes, most
        self._token = secrets.token_hex(8)
        self._running = self._lock_of(self._token)
        self._make(self.path)
        check_writable(self.path / "project")

    @property
    def name(self) -> str:
        """A name for this folder that gives nothing away."""
        return _hashed(str(self.path))[:12]

    def close(self) -> None:
        """Leave this server's files to other servers, as the end of its process also does."""
        self._running.release()

    def write(self, browser_id: str, workspace_id: str, workspace: Workspace) -> None:
        if sum(len(content) for _, content in workspace.project.files) > self._max_bytes:
            raise InputError("The project is larger than all that this server keeps.")
        path = self._own_file(browser_id, workspace_id)
        self._make(path.parent)
        with replacing(path) as file:
            os.chmod(file.name, 0o600)
            saving.keep(file, workspace)

    def claim(self, browser_id: str, workspace_id: str) -> bool:
        """Become a kept project's writer. It fails if there is no such project, or another running server owns it."""
        own = self._own_file(browser_id, workspace_id)
        if path := self._file(browser_id, workspace_id):
            token = path.stem.partition(".")[2]  # the first release's files have none
            with suppress(OSError):  # another server has just taken it
                if not (token and self._is_running(token)):
                    path.rename(own)
        return own.exists()

    def read(self, browser_id: str, workspace_id: str, known: Data | None = None) -> Workspace | None:
        """Return a kept project, whose idle days then count from now, or None if there is none."""
        if path := self._file(browser_id, workspace_id):
            with suppress(OSError):
                os.utime(path)
                with path.open("rb") as file:
                    return saving.load(file, known)
        return None

    def summaries(self, browser_id: str) -> dict[str, Summary]:
        """A browser's projects by their workspaces' ids, the most recent first."""
        files = _by_age(self._folder(browser_id), f"*{PROJECT_ENDING}")
        return {_workspace_id(path): _summary(path, status.st_mtime_ns) for path, status in files}

    def delete(self, browser_id: str) -> None:
        folder = self._folder(browser_id)
        for path in [*folder.glob(f"*{PROJECT_ENDING}"), *folder.glob(".glasswood-*")]:
            path.unlink(missing_ok=True)

    def prune(self) -> None:
        """Delete the projects that are too old, and the oldest while the rest are too large or too many.

        Those that hold only a view of a sample go before any with a visitor's own work.
        """
        now, total, files = time.time(), 0, _by_age(self.path, f"{FOLDERS}/*{PROJECT_ENDING}")
        files.sort(key=lambda each: not _summary(each[0], each[1].st_mtime_ns).has_own_work)
        for count, (path, status) in enumerate(files):
            total += status.st_size
            if total > self._max_bytes or count >= self._most or now - status.st_mtime > KEEP_DAYS * 86_400:
                with suppress(OSError):  # Windows deletes no file that is open, so it waits for the next time
                    path.unlink()
        for path, status in _by_age(self.path, f"{FOLDERS}/.glasswood-*"):
            if now - status.st_mtime > DRAFT_SECONDS:
                with suppress(OSError):
                    path.unlink()
        for folder, status in _by_age(self.path, FOLDERS):
            if now - status.st_mtime > DRAFT_SECONDS:  # another server may be about to write in a newer one
                with suppress(OSError):  # it is not empty
                    folder.rmdir()
        for path, status in _by_age(self.path, f"{LOCK_PREFIX}*"):
            with suppress(OSError):
                if now - status.st_mtime > DRAFT_SECONDS and not self._is_running(path.name.removeprefix(LOCK_PREFIX)):
                    path.unlink()

    def _make(self, folder: Path) -> None:
        """Make the whole folder, this server's lock in it and `folder`, wherever they are absent or were deleted."""
        try:
            self.path.mkdir(0o700, parents=True, exist_ok=True)
            folder.mkdir(0o700, exist_ok=True)
            if not os.path.exists(self._running.lock_file):
                self._running.release()
                self._running.acquire()
        except OSError as error:
            cause = (error.strerror or "").lower().removesuffix(".")  # Windows ends its own with a full stop
            raise InputError(f"Cannot keep projects in “{self.path}”: {cause}.") from None

    def _lock_of(self, token: str) -> FileLock:
        return FileLock(self.path / f"{LOCK_PREFIX}{token}", mode=0o600, thread_local=False)

    def _is_running(self, token: str) -> bool:
        try:
            with self._lock_of(token).acquire(blocking=False):
                return False
        except Timeout:
            return True

    def _folder(self, browser_id: str) -> Path:
        # The id opens the work, so a listing of the folder must not show it.
        return self.path / _hashed(browser_id)

    def _own_file(self, browser_id: str, workspace_id: str) -> Path:
        return self._folder(browser_id) / f"{workspace_id}.{self._token}{PROJECT_ENDING}"

    def _file(self, browser_id: str, workspace_id: str) -> Path | None:
        """A workspace's file under any server's token."""
        files = _by_age(self._folder(browser_id), f"*{PROJECT_ENDING}")
        return next((path for path, _ in files if _workspace_id(path) == workspace_id), None)


def _workspace_id(path: Path) -> str:
    return path.name.partition(".")[0]


def _hashed(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:32]


def _by_age(folder: Path, pattern: str) -> list[tuple[Path, os.stat_result]]:
    """The matching files with their status, the newest first."""
    found = []
    for path in folder.glob(pattern):
        with suppress(OSError):  # it has just been deleted
            found.append((path, path.stat()))
    return sorted(found, key=lambda each: -each[1].st_mtime_ns)


@lru_cache(2 * MOST_KEPT)
def _summary(path: Path, modified: int) -> Summary:
    try:
        with path.open("rb") as file:
            return saving.summary_in(file)
    except (OSError, InputError):  # opening it will say why
        return Summary("a project that cannot be read", {}, has_own_work=True)
