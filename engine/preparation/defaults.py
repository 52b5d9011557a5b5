"""The options with which a user's own table starts, in the dashboard and in `train`. `Recipe` has the rows' shares.

The library's classifiers, the samples and tables too small to split keep the textbook's: full ID3 and majority voting.
"""

from ..models import AUTO, ForestOptions, TreeOptions
from ..voting import MAJORITY, SMOOTHED
from .dataset import FEWEST_ROWS_TO_SPLIT, Dataset


def usual_tree_options(dataset: Dataset) -> TreeOptions:
    return TreeOptions() if _is_tiny(dataset) else TreeOptions(max_leaf_nodes=AUTO, categorical_split=AUTO)


def usual_forest_options(dataset: Dataset) -> ForestOptions:
    # On a tiny table, smoothing would give every row the same answer.
    return ForestOptions(voting=(MAJORITY if _is_tiny(dataset) else SMOOTHED).name, random_state=0)


def usually_learns_all_rows(dataset: Dataset) -> bool:
    """Whether the model that goes into use is fitted again on all the rows. Otherwise it would miss the latest."""
    return dataset.split.kind == "time"


def _is_tiny(dataset: Dataset) -> bool:
    return sum(len(rows.y) for rows in dataset.own_parts) < FEWEST_ROWS_TO_SPLIT
