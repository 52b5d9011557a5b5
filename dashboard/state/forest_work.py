"""Growing forests within the server's memory."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from engine.errors import InputError
from engine.evaluation import RunningScore
from engine.forests import OnTree
from engine.models import FittedModel
from engine.preparation import Dataset, train_forest
from engine.threads import Progress
from engine.trees import Tree

from .settings import ForestSettings

T = TypeVar("T")

MAX_GB = 2  # for all visitors together, and so for any one forest
MAX_BYTES = MAX_GB * 1024**3
LEEWAY = 1.15  # a forest's size is judged from its trees so far, and one that was just advised must not be refused
LEAST_PREVIEWED = 10_000  # on fewer training rows, a forest has grown before a preview could be read


class GrowingWork(Generic[T]):
    """Work for a job: `grow(progress, on_tree)`, which holds `n_held` trees at a time.

    As the trees arrive, `nbytes` counts them and `preview`, if there is one, scores them.
    """

    def __init__(self, grow: Callable[[Progress, OnTree], T], n_held: int, preview: RunningScore | None = None) -> None:
        self._grow, self._n_held, self.preview = grow, n_held, preview
        self._n_grown = self.nbytes = 0

    def __call__(self, progress: Progress) -> T:
        return self._grow(progress, self._take)

    def _take(self, tree: Tree) -> None:
        self._count(tree)
        if self.preview:
            self.preview.add(tree)

    def _count(self, tree: Tree) -> None:
        if self._n_grown == self._n_held:
            self._n_grown = self.nbytes = 0
        self._n_grown += 1
        self.nbytes += tree.nbytes
        most = MAX_BYTES * self._n_grown // self.nbytes
        if self._n_held > most * LEEWAY:
            raise InputError(
                f"{self._n_held:,} trees would take more than the {MAX_GB} GB that a forest can have here. "
                f"Grow at most {most:,}, or limit their depth."
            )


def growing_forest(settings: ForestSettings, dataset: Dataset) -> GrowingWork[FittedModel]:
    """On a large table, the forest is previewed on the rows that it will be scored on."""
    grow, scored = partial(train_forest, dataset, settings.options), dataset.scored
    preview = RunningScore(scored.X, scored.y) if len(dataset.training.y) >= LEAST_PREVIEWED else None
    return GrowingWork(grow, settings.n_estimators, preview)
