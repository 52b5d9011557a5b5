"""The options with which a user's own table starts, in the dashboard and in `train`. `Recipe` has the rows' shares.

The library's classifiers, the lessons and tables too small to split keep the textbook's: a full tree, and equal votes.
"""

from dataclasses import replace

from ..criteria import VARIANCE_REDUCTION
from ..models import AUTO, ForestOptions, TreeOptions
from ..voting import EQUAL, SMOOTHED
from .dataset import FEWEST_ROWS_TO_SPLIT, Dataset

# By the kind of target.
TEXTBOOK_TREES = {"classes": TreeOptions(), "number": TreeOptions(criterion=VARIANCE_REDUCTION.name)}
TEXTBOOK_FORESTS = {
    "classes": ForestOptions(random_state=0),
    "number": ForestOptions.for_numbers(voting=EQUAL.name, random_state=0),
}


def usual_tree_options(dataset: Dataset, is_lesson: bool = False) -> TreeOptions:
    textbook = TEXTBOOK_TREES[dataset.kind]
    return (
        textbook if is_lesson or _is_tiny(dataset) else replace(textbook, max_leaf_nodes=AUTO, categorical_split=AUTO)
    )


def usual_forest_options(dataset: Dataset, is_lesson: bool = False) -> ForestOptions:
    # On a tiny table, smoothing would give every row the same answer.
    textbook = TEXTBOOK_FORESTS[dataset.kind]
    return textbook if is_lesson or _is_tiny(dataset) else replace(textbook, voting=SMOOTHED.name)


def usually_learns_all_rows(dataset: Dataset) -> bool:
    """Whether the model that goes into use is fitted again on all the rows. Otherwise it would miss the latest."""
    return dataset.split.kind == "time"


def _is_tiny(dataset: Dataset) -> bool:
    return sum(len(rows.y) for rows in dataset.own_parts) < FEWEST_ROWS_TO_SPLIT
