"""Find a small forest on which majority and performance voting differ. Whether a rule is right has no say in it."""

from itertools import product

import numpy as np

from ..models import ForestOptions, Predictor
from ..preparation import Dataset, train_forest
from ..targets import Classes
from ..threads import Progress
from ..voting import PERFORMANCE
from .scored_forest import ScoredForest
from .voting_results import VotingResults

N_TREES = 10  # few enough to add up by hand
# Each is a depth, and the columns drawn at a node. Weak trees differ more in accuracy, and so in weight.
SHAPES = ((1, 1), (2, 1), (2, "sqrt"), (3, "sqrt"))
N_SEEDS = 4


def teaching_forest(dataset: Dataset, target: Classes, progress: Progress | None = None) -> ScoredForest | None:
    """Return the tried forest whose weights change most answers, under `target`'s cut-off; None if they change none.

    Overturning a majority counts before settling a tie. Seeds are tried only until some majority is overturned.
    Progress is in forests.
    """
    best, most = None, (0, 0)
    for done, (seed, (depth, n_drawn)) in enumerate(product(range(N_SEEDS), SHAPES)):
        if done % len(SHAPES) == 0 and most[0]:
            break
        options = ForestOptions(n_estimators=N_TREES, max_depth=depth, max_features=n_drawn, random_state=seed)
        scored = ScoredForest.of(Predictor.of(train_forest(dataset, options).with_target(target)), dataset)
        if scored and (changes := _changes(scored.results())) > most:
            best, most = scored, changes
        if progress:
            progress(done + 1, N_SEEDS * len(SHAPES))
    return best


def _changes(results: VotingResults) -> tuple[int, int]:
    changed = results.changed_by(PERFORMANCE.name)
    return int(np.count_nonzero(results.leads[changed])), len(changed)
