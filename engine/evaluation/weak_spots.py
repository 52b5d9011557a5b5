"""Rules for where a model is most wrong: found on half of some rows, and kept only if the other half confirms them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import TIE, Array
from ..encoding.schema import learn_column
from ..metrics import higher_mean_p
from ..models import TreeOptions, fit_tree
from ..reading import ReadingSettings
from ..trees import Tree, find_stops
from .outcomes import Outcomes
from .significance import beyond_chance

MOST_SPOTS = 5
MOST_CONDITIONS = 3
FEWEST_ROWS = 15  # of a spot, in the half that finds it
LEAST_SHARE = 0.01  # likewise
FEWEST_TO_SEARCH = 4 * FEWEST_ROWS
LEAST_RATIO = 1.25  # on many rows, a difference can be certain and still too small to matter
CAPPED_SHARE = 0.01  # of the losses, the greatest
CONDITION_COST = 4  # what each condition of a rule must add to its squared z-score, in the half that finds it
ROWS_A_CATEGORY = 20  # a column of rarer categories, such as names, would only fit noise


@dataclass(frozen=True, eq=False)
class WeakSpots:
    """`table` has a row a spot, the worst first, indexed by its node in `tree`. Its figures are of all the rows.

    Its columns are n_rows; loss, their mean loss; ratio, that over all the rows' mean loss; and miss, their error
    rate or mean absolute error. `stops` has each row's node, with the tree cut back to its spots. With too few rows
    to search, there is no tree.
    """

    outcomes: Outcomes
    table: pd.DataFrame
    tree: Tree | None
    stops: Array

    def rows_in(self, leaf: int) -> Array:
        return np.flatnonzero(self.stops == leaf)


def weak_spots(outcomes: Outcomes, X: pd.DataFrame, reading: ReadingSettings | None = None) -> WeakSpots:
    """Search the columns of X, whose rows are those of the outcomes.

    `reading` gives the rules their units. The rows of one group stay in one half, and count as one there.
    """
    losses, units = outcomes.losses, np.arange(len(outcomes)) if outcomes.groups is None else outcomes.groups
    X = X.iloc[:, [index for index, (_, values) in enumerate(X.items()) if _can_be_searched(values)]]
    finds = np.random.default_rng(0).permutation(units.max() + 1)[units] % 2 == 0
    tree, stops, confirmed = None, np.zeros(len(losses), int), []
    if len(losses) >= FEWEST_TO_SEARCH and X.shape[1] and not finds.all():
        # Roots, capped, lest the search chase a few outliers.
        sizes = np.sqrt(np.minimum(losses, np.quantile(losses, 1 - CAPPED_SHARE, method="higher") or np.inf))
        options = TreeOptions.for_numbers(
            categorical_split="binary",
            max_depth=MOST_CONDITIONS,
            max_leaf_nodes=None,
            min_samples_leaf=max(FEWEST_ROWS, round(LEAST_SHARE * np.count_nonzero(finds))),
        )
        model = fit_tree(X[finds], sizes[finds], options)
        tree = (model.reading_like(reading) if reading else model).tree
        suspects = _suspects(tree)
        pruned = [next((each for each in tree.path(node) if each in suspects), node) for node in range(len(tree))]
        stops = np.array(pruned)[find_stops(tree, X)]
        clear = _confirmed(suspects, stops[~finds], sizes[~finds], units[~finds])
        confirmed = [node for node in clear if _matters(outcomes, stops == node)]
    by_leaf = pd.DataFrame({"loss": losses, "miss": outcomes.misses}).groupby(stops)
    table = by_leaf.mean().assign(n_rows=by_leaf.size()).loc[confirmed]
    table = table.assign(ratio=table["loss"] / losses.mean()).nlargest(MOST_SPOTS, "ratio").rename_axis("node")
    return WeakSpots(outcomes, table[["n_rows", "loss", "ratio", "miss"]], tree, stops)


def _can_be_searched(values: pd.Series) -> bool:
    return len(learn_column("", values).categories) <= max(len(values) / ROWS_A_CATEGORY, ROWS_A_CATEGORY)


def _suspects(tree: Tree) -> list[int]:
    """Return the nodes that stand out most from the rest of the rows, none of them below another."""
    paths = [tree.path(node) for node in range(len(tree))]
    leads, n_rows = np.maximum(tree.means - tree.means[0], 0), tree.n_rows.astype(float)
    squared_z = leads**2 * n_rows / np.maximum(1 - n_rows / n_rows[0], TIE) / (tree.variances[0] or 1)
    merits = squared_z - CONDITION_COST * np.array([len(path) - 1 for path in paths])
    suspects: list[int] = []
    for node in np.argsort(-merits, kind="stable").tolist():
        if merits[node] > 0 and not any(other in paths[node] or node in paths[other] for other in suspects):
            suspects.append(node)
    return suspects


def _confirmed(suspects: list[int], stops: Array, losses: Array, units: Array) -> list[int]:
    """Return the leaves whose rows here have a clearly higher loss than the rest."""

    def by_unit(rows: Array) -> Array:
        return pd.Series(losses[rows]).groupby(units[rows]).mean().to_numpy()

    is_clear = beyond_chance(higher_mean_p(by_unit(stops == leaf), by_unit(stops != leaf)) for leaf in suspects)
    return [leaf for leaf, is_so in zip(suspects, is_clear, strict=True) if is_so]


def _matters(outcomes: Outcomes, rows: Array) -> bool:
    losses, misses = outcomes.losses, outcomes.misses
    return bool(losses[rows].mean() > LEAST_RATIO * losses.mean() and misses[rows].mean() > misses.mean())
