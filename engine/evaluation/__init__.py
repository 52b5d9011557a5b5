"""How good a model is, measured on rows that it did not learn from."""

from .assessment import Assessment, Segments, assess
from .breakdown import AMOUNTS, Breakdown, breakdown
from .comparison import VotingComparison, compare_rules, rule_verdict
from .cross_validation import N_FOLDS, CrossValidation, cross_validate
from .forest_size import RunningScore, score_by_size
from .groups import group_rows
from .held_out import cutoff_curves, matrix_of
from .judges import ByAccuracy, ByCost, ByError, Judge, LossBaseline, judge_of
from .observed import observed
from .outcomes import Outcomes, outcomes_of, residuals_of
from .policies import (
    at_cheapest,
    cutoff_for_costs,
    judge_under,
    saved_cutoff,
    saved_policy,
    under_capacity,
    with_policy,
)
from .routed_rows import RoutedRows, compare_trees
from .scored_forest import ScoredForest
from .scores import (
    UNSEEN,
    ClassScore,
    NumberScore,
    Score,
    answered_unseen,
    fair_role,
    fair_rows,
    fair_score,
    offered_cutoff,
    score_of,
    training_voters,
)
from .shuffling import ForestPair, grow_pair, score_by_share
from .significance import Significance, changes_text, loss_significance, significance
from .teaching import teaching_forest
from .voting_results import VotingResults, WeightSpread, reach, voting_results, weight_table
from .weak_spots import WeakSpots, weak_spots

__all__ = [
    "AMOUNTS",
    "N_FOLDS",
    "UNSEEN",
    "Assessment",
    "Breakdown",
    "ByAccuracy",
    "ByCost",
    "ByError",
    "ClassScore",
    "CrossValidation",
    "ForestPair",
    "Judge",
    "LossBaseline",
    "NumberScore",
    "Outcomes",
    "RoutedRows",
    "RunningScore",
    "Score",
    "ScoredForest",
    "Segments",
    "Significance",
    "VotingComparison",
    "VotingResults",
    "WeakSpots",
    "WeightSpread",
    "answered_unseen",
    "assess",
    "at_cheapest",
    "breakdown",
    "changes_text",
    "compare_rules",
    "compare_trees",
    "cross_validate",
    "cutoff_curves",
    "cutoff_for_costs",
    "fair_role",
    "fair_rows",
    "fair_score",
    "group_rows",
    "grow_pair",
    "judge_of",
    "judge_under",
    "loss_significance",
    "matrix_of",
    "observed",
    "offered_cutoff",
    "outcomes_of",
    "reach",
    "residuals_of",
    "rule_verdict",
    "saved_cutoff",
    "saved_policy",
    "score_by_share",
    "score_by_size",
    "score_of",
    "significance",
    "teaching_forest",
    "training_voters",
    "under_capacity",
    "voting_results",
    "weak_spots",
    "weight_table",
    "with_policy",
]
