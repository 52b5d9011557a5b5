"""How good a model is, measured on rows that it did not learn from."""

from .comparison import VotingComparison, compare, compare_voting, verdict
from .cross_validation import N_FOLDS, CrossValidation, cross_validate
from .decisions import Decisions, decide
from .forest_size import accuracy_by_size, yardsticks
from .shuffling import Twins, accuracy_by_share, grow_twins
from .sway import WEIGHTED_RULES, Sway, sway, tree_table
from .tree_trial import Trial, compare_trees

__all__ = [
    "N_FOLDS",
    "WEIGHTED_RULES",
    "CrossValidation",
    "Decisions",
    "Sway",
    "Trial",
    "Twins",
    "VotingComparison",
    "accuracy_by_share",
    "accuracy_by_size",
    "compare",
    "compare_trees",
    "compare_voting",
    "cross_validate",
    "decide",
    "grow_twins",
    "sway",
    "tree_table",
    "verdict",
    "yardsticks",
]
