"""How good a model is, measured on rows that it did not learn from."""

from .comparison import VotingComparison, compare, compare_voting
from .cross_validation import N_FOLDS, CrossValidation, cross_validate
from .decisions import Decisions, decide
from .forest_size import RunningAccuracy, accuracy_by_size
from .shuffling import ForestPair, accuracy_by_share, grow_pair
from .significance import changes_text, significance
from .tree_trial import Trial, compare_trees
from .weight_spread import WeightSpread, weight_spread, weight_table

__all__ = [
    "N_FOLDS",
    "CrossValidation",
    "Decisions",
    "ForestPair",
    "RunningAccuracy",
    "Trial",
    "VotingComparison",
    "WeightSpread",
    "accuracy_by_share",
    "accuracy_by_size",
    "changes_text",
    "compare",
    "compare_trees",
    "compare_voting",
    "cross_validate",
    "decide",
    "grow_pair",
    "significance",
    "weight_spread",
    "weight_table",
]
