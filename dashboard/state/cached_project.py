"""A project with what follows from it, and the ways in which all that is dropped."""

import secrets
from collections.abc import Callable, Hashable
from typing import TypeVar

from engine.preparation import Dataset

from .caches import Caches, OpenedModel
from .choices.shared import SharedChoices
from .data import FIRST_SAMPLE, Data
from .fields import Scope
from .history import History
from .job import Job
from .memory import Footprint, Memo
from .project import Project
from .tree_size import sized_afresh, usual_tree_settings

T = TypeVar("T")


class CachedProject(History):
    """`project` is the state. `data`, the caches and `jobs` follow from it."""

    def __init__(self, data: Data, project: Project) -> None:
        super().__init__(project)
        self.data = data
        self.caches = Caches()
        self.jobs: dict[str, Job] = {}
        self.is_first_visit = False
        self._opened: OpenedModel | None = None
        self._measured = -1, Footprint()
        self._salt = secrets.randbits(64)

    def use(self, data: Data) -> None:
        """Switch to other data, and drop everything that depended on the old."""
        with self._lock:
            if self._is_stale():
                self._unsaved = {}  # among them any further changes that this tab has asked for
                return
            project = self.project.changed(origin=data.origin)
            if project.stamp("table") != self.stamp("table"):
                project = project.changed(tree_settings=sized_afresh(project.tree_settings, usual_tree_settings(data)))
            self._switch(data, project)

    def undo_loss(self) -> None:
        """Put the project back as it was before the last loss. Whatever that displaces is the next loss."""
        if (loss := self.loss) is None:
            return
        data = Data.from_origin(loss.before.origin, self.data)
        with self._lock:
            self.loss, self._salt = None, secrets.randbits(64)
            self._switch(data, loss.undone(self.project))

    def _switch(self, data: Data, project: Project) -> None:
        if data is not self.data:
            self.cancel_jobs()
            self.data, self.caches, self.is_first_visit = data, Caches(), False
        self._become(project)

    def _files_replaced(self) -> None:
        self.drop_results()
        if self._opened and self._opened.file != self.project[SharedChoices.opened_file]:
            self._opened = None

    @property
    def dataset(self) -> Dataset:
        return self.data.dataset

    def key(self, name: str, scope: Scope = "data") -> str:
        """A key to reset a widget that cannot be set, such as an editor. It changes with its scope and the project."""
        return f"{name}-{hash((self._salt, self.stamp(scope))) % 16**12:x}"

    def memo(self, scope: Scope, key: Hashable, compute: Callable[[], T]) -> T:
        """`compute()`, remembered for as long as its scope and the data are unchanged and there is room."""
        return self.caches.results.get((self.stamp(scope), key), compute)

    def drop_job(self, label: str) -> None:
        if job := self.jobs.pop(label, None):
            job.cancel()

    def cancel_jobs(self) -> None:
        for label in list(self.jobs):
            self.drop_job(label)

    # Memory, for the store

    @property
    def work_footprints(self) -> list[Footprint]:
        """The memory that cannot be freed without dropping the workspace."""
        if self._measured[0] != self.version:
            self._measured = self.version, Footprint.of((self.project, self.loss))
        return [self.data.footprint, self._measured[1]]

    @property
    def footprints(self) -> list[Footprint]:
        holders = [*self.jobs.values(), self._opened]
        return [*self.work_footprints, *self.caches.footprints, *(each.footprint for each in holders if each)]

    @property
    def derived_bytes(self) -> int:
        """The memory that could be freed without losing any work."""
        return Footprint.union(self.footprints).nbytes - Footprint.union(self.work_footprints).nbytes

    def drop_results(self) -> None:
        self.caches.results = Memo()

    def drop_models(self) -> None:
        """Drop all that has been worked out, but let running jobs go on."""
        self.caches, self._opened = Caches(), None
        for label, job in list(self.jobs.items()):
            if job.wait() and not job.cancelled:
                self.drop_job(label)

    def stop_growing(self) -> None:
        for job in list(self.jobs.values()):
            if job.footprint.nbytes and not job.wait():
                job.was_stopped_for_room = True
                job.cancel()

    def close(self) -> None:
        """Let go of everything. An open tab's widgets may go on referring to the workspace for hours."""
        with self._lock:
            data = Data.from_sample(FIRST_SAMPLE)
            self._switch(data, Project(data.origin))
            self.cancel_jobs()
            self.caches, self.loss, self._unsaved = Caches(), None, {}
