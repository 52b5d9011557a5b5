"""Choose how many columns a node draws, by the out-of-bag Brier score of a pilot forest for each candidate."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from ..arrays import TIE
from ..trees.settings import GrowthParams
from ..trees.training import Training
from .bagging import OnTree, count_drawn, grow_trees
from .smoothing import RowSample, first_lowest, smoothing_sample, smoothing_scores

TUNED = "tuned"
CANDIDATES = {"square root": "sqrt", "half": 0.5, "all": None}
MOST_PILOT_ROWS, MOST_PILOT_TREES = 8_000, 100


def candidates(n_columns: int) -> dict[int, str]:
    """Each number of columns to try, ascending, with its name. With few columns, some coincide."""
    found: dict[int, str] = {}
    for name, max_features in CANDIDATES.items():
        found.setdefault(count_drawn(max_features, n_columns), name)
    return found


def count_pilot_trees(n_trees: int, n_columns: int) -> int:
    return min(n_trees, MOST_PILOT_TREES) * len(candidates(n_columns))


def run_pilots(
    frame: pd.DataFrame,
    training: Training,
    plans: Sequence[GrowthParams],
    n_jobs: int | None,
    on_tree: OnTree,
) -> pd.DataFrame:
    """A row for each candidate, indexed by `max_features`: its name, its best smoothing and the scores at that."""
    rows = RowSample.draw(frame, training, MOST_PILOT_ROWS)
    # The sample's weights already include those of the classes.
    plans = [replace(plan, shuffled=False, class_weights=None) for plan in plans[:MOST_PILOT_TREES]]
    weights = None if training.chances is None else rows.weights
    pilot = Training.prepare(training.schema, rows.X, training.target, rows.labels, plans[0], weights, n_jobs)
    sample, tried = smoothing_sample(rows.X, pilot, len(plans)), {}
    for n_drawn, name in candidates(len(training.schema.features)).items():
        ensemble, bags = grow_trees(pilot, [replace(plan, n_drawn=n_drawn) for plan in plans], n_jobs, on_tree)
        scores = smoothing_scores(ensemble, bags, sample, n_jobs)
        smoothing = first_lowest(scores["brier"])
        tried[n_drawn] = {"columns": name, "smoothing": smoothing, **scores.loc[smoothing]}
    return pd.DataFrame.from_dict(tried, orient="index").rename_axis("max_features")


def best_candidate(tried: pd.DataFrame) -> int:
    """The one with the lowest Brier score, of those that are no less accurate than the first, which is the default.

    More columns sharpen the shares, and the Brier score can reward that even where more rows are answered wrongly.
    """
    is_less_accurate = tried["accuracy"] < tried["accuracy"].iloc[0] - TIE
    return int(first_lowest(tried["brier"][~is_less_accurate]))
