"""How good a model is, measured on rows that it did not learn from."""

from .assessment import Assessment, Segments, assess
from .breakdown import AMOUNTS, Breakdown, breakdown
from .comparison import VotingComparison, compare_rules, rule_verdict
from .cross_validation import N_FOLDS, CrossValidation, cross_validate
from .cutoffs import (
    at_cheapest,
    cutoff_curves,
    cutoff_for_costs,
    judge_under,
    offered_cutoff,
    saved_cutoff,
    saved_policy,
    under_capacity,
    with_policy,
)
from .fair_scores import answered_unseen, fair_role, fair_score, importance_rows, training_voters
from .forest_size import RunningScore, score_by_size
from .groups import group_rows, observed
from .judges import ByAccuracy, ByCost, ByError, Judge, LossBaseline, judge_of
from .outcomes import Outcomes, outcomes_of, residuals_of
from .routed_rows import RoutedRows, compare_trees
from .scored_forest import ScoredForest
from .scores import UNSEEN, ClassScore, NumberScore, Score, matrix_of, score_of
from .shuffling import ForestPair, grow_pair, score_by_share
from .significance import Significance, changes_text, loss_significance, significance
from .teaching import teaching_forest
from .tree_weights import WeightSpread, overturnable_lead, weight_table
from .voting_results import VotingResults, voting_results
from .weak_spots import WeakSpots, weak_spots
