"""Choose how many columns a node draws, by the Brier score or squared error of a pilot forest for each candidate.

A pilot is scored out of bag or, under a split by time, on later rows than it learned from.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import TIE
from ..splitters import TRAINING, TimeSplitter
from ..trees.settings import GrowthParams
from ..trees.training import Training
from .bagging import OnTree, count_drawn, grow_trees
from .smoothing import RowSample, first_lowest, smoothing_sample, smoothing_scores

TUNED = "tuned"
CANDIDATES = {"square root": "sqrt", "half": 0.5, "all": None}
MOST_PILOT_ROWS, MOST_PILOT_TREES = 8_000, 100
LATER_SHARE = 0.2  # of a pilot's rows, held out under a split by time if there are no validation rows


def candidates(n_columns: int) -> dict[int, str]:
    """Each number of columns to try, ascending, with its name. With few columns, some coincide."""
    found: dict[int, str] = {}
    for name, max_features in CANDIDATES.items():
        found.setdefault(count_drawn(max_features, n_columns), name)
    return found


def count_pilot_trees(n_trees: int, n_candidates: int) -> int:
    return min(n_trees, MOST_PILOT_TREES) * n_candidates


def run_pilots(
    frame: pd.DataFrame,
    training: Training,
    plans: Sequence[GrowthParams],
    tries: Mapping[int, str],
    later: RowSample | None,
    n_jobs: int | None,
    on_tree: OnTree,
) -> pd.DataFrame:
    """A row for each of the `tries`, indexed by `max_features`: its name, its best smoothing and the scores at that.

    `later` are the validation rows of a split by time.
    """
    rows = RowSample.of(frame, training).draw(MOST_PILOT_ROWS)
    splitter = training.splitter.take(rows.positions)
    if later is None and isinstance(splitter, TimeSplitter) and splitter.times.any():
        is_earlier = splitter.hold_out(rows.labels, LATER_SHARE, 0, 0) == TRAINING
        rows, later = rows.take(np.flatnonzero(is_earlier)), rows.take(np.flatnonzero(~is_earlier))
        splitter = splitter.take(is_earlier)
    # The sample's weights already include those of the classes.
    plans = [replace(plan, shuffled=False, class_weights=None) for plan in plans[:MOST_PILOT_TREES]]
    weights = None if training.chances is None else rows.weights
    pilot = Training.prepare(training.schema, rows.X, training.target, rows.labels, plans[0], weights, n_jobs, splitter)
    sample, tried = smoothing_sample(later or RowSample.of(rows.X, pilot), len(plans)), {}
    for n_drawn, name in tries.items():
        ensemble, bags = grow_trees(pilot, [replace(plan, n_drawn=n_drawn) for plan in plans], n_jobs, on_tree)
        scores = smoothing_scores(ensemble, None if later else bags, sample, n_jobs)
        smoothing = first_lowest(scores.iloc[:, 0])
        tried[n_drawn] = {"columns": name, "smoothing": smoothing, **scores.loc[smoothing]}
    return pd.DataFrame.from_dict(tried, orient="index").rename_axis("max_features")


def best_candidate(tried: pd.DataFrame) -> int:
    """The one with the lowest Brier score, of those that are no less accurate than the first, which is the default.

    More columns sharpen the shares, and the Brier score can reward that even where more rows are answered wrongly.
    For a number, the squared error alone decides.
    """
    if "error" in tried:
        return int(first_lowest(tried["error"]))
    is_less_accurate = tried["accuracy"] < tried["accuracy"].iloc[0] - TIE
    return int(first_lowest(tried["brier"][~is_less_accurate]))
