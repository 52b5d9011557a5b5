"""Growing a visitor's forest within the server's memory."""

from dataclasses import asdict, dataclass, replace

from engine.errors import InputError
from engine.forests import ForestClassifier
from engine.preparation import Rows

from .job import Progress
from .memory import MAX_BYTES, MAX_GB, footprint
from .settings import ForestSettings

MOST_BYTES_A_ROW = 300  # generous, for a full tree on noise with many classes
N_TRIAL_TREES = 2


@dataclass(eq=False)
class ForestWork:
    """Work for a job. `nbytes` estimates what the trees grown so far hold; it stays 0 for a forest sure to fit."""

    settings: ForestSettings
    training: Rows
    validation: Rows | None
    nbytes: int = 0

    def __call__(self, progress: Progress) -> ForestClassifier:
        n_trees = self.settings.n_estimators
        tree_bytes = self._tree_bytes() if n_trees * len(self.training.y) * MOST_BYTES_A_ROW > MAX_BYTES else 0
        if n_trees * tree_bytes > MAX_BYTES:
            raise InputError(
                f"{n_trees:,} trees would take more than the {MAX_GB} GB that a forest can have here. "
                f"Grow at most {MAX_BYTES // tree_bytes:,}, or limit their depth."
            )

        def report(done: int, total: int) -> None:
            self.nbytes = done * tree_bytes
            progress(done, total)

        X_val, y_val = (self.validation.X, self.validation.y) if self.validation else (None, None)
        forest = ForestClassifier(**asdict(self.settings))
        return forest.fit(self.training.X, self.training.y, X_val, y_val, progress=report)

    def _tree_bytes(self) -> int:
        """A tree's size depends on how noisy the rows are, so it has to be tried."""
        trial = ForestClassifier(**asdict(replace(self.settings, n_estimators=N_TRIAL_TREES)))
        trees = trial.fit(self.training.X, self.training.y).estimators_
        return footprint([tree.tree_.flat for tree in trees]) // N_TRIAL_TREES
