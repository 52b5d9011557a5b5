"""The folder of `serve --keep`: it has a folder for each browser, with a project file for each workspace."""

import hashlib
import os
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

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


class KeepFolder:
    def __init__(self, path: Path, max_bytes: int = KEEP_GB * 1024**3, most: int = MOST_KEPT) -> None:
        self.path, self._max_bytes, self._most = path.expanduser().resolve(), max_bytes, most
        try:
            self.path.mkdir(0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot keep projects in “{path}”: {(error.strerror or '').lower()}.") from None
        check_writable(self.path / "project")

    @property
    def name(self) -> str:
        """A name for this folder that gives nothing away."""
        return _hashed(str(self.path))[:12]

    def write(self, browser_id: str, workspace_id: str, workspace: Workspace) -> None:
        if sum(len(content) for _, content in workspace.project.files) > self._max_bytes:
            raise InputError("The project is larger than all that this server keeps.")
        path = self._file(browser_id, workspace_id)
        with suppress(OSError):  # writing the file then says what is wrong
            path.parent.mkdir(0o700, exist_ok=True)
        with replacing(path) as file:
            os.chmod(file.name, 0o600)
            saving.save(file, workspace, compress=False)

    def read(self, browser_id: str, workspace_id: str, known: Data | None = None) -> Workspace | None:
        """Return a kept project, whose idle days then count from now, or None if there is none."""
        path = self._file(browser_id, workspace_id)
        try:
            with path.open("rb") as file:
                workspace = saving.load(file, known)
            os.utime(path)
        except OSError:
            return None
        return workspace

    def summaries(self, browser_id: str) -> dict[str, Summary]:
        """A browser's projects by their workspaces' ids, the most recent first."""
        files = _by_age(self._folder(browser_id), f"*{PROJECT_ENDING}")
        return {path.stem: _summary(path, status.st_mtime_ns) for path, status in files}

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
                path.unlink(missing_ok=True)
        for path, status in _by_age(self.path, f"{FOLDERS}/.glasswood-*"):
            if now - status.st_mtime > DRAFT_SECONDS:
                path.unlink(missing_ok=True)
        for folder in self.path.glob(FOLDERS):
            with suppress(OSError):  # it is not empty
                folder.rmdir()

    def _folder(self, browser_id: str) -> Path:
        # The id opens the work, so a listing of the folder must not show it.
        return self.path / _hashed(browser_id)

    def _file(self, browser_id: str, workspace_id: str) -> Path:
        return self._folder(browser_id) / f"{workspace_id}{PROJECT_ENDING}"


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
