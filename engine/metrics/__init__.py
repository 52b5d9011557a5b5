"""Measures of a model's answers, from plain labels and numbers."""

from .confusion import Answers, Baseline, ConfusionMatrix, baseline_of
from .curves import Calibration, Curves, RankingScores, calibration, curves, ranking_scores
from .cutoffs import (
    LEAST_COST,
    MOST_CAPACITY,
    MOST_COST,
    Capacity,
    Cost,
    Costs,
    Filling,
    RowCount,
    Saving,
    cheapest_cutoff,
    cost_curve,
    cutoff_for_capacity,
    fill,
    saving,
)
from .label_files import label_columns, label_pairs, starts_with_labels
from .residuals import Residuals
from .significance import holm, margin_of_mean, mcnemar_p, paired_p, wilson_interval
from .summaries import (
    Normalisation,
    averages,
    difference,
    most_confused,
    normalised,
    ranked_confusions,
    usual_positive,
)
from .typed import Typo, retyped

__all__ = [
    "LEAST_COST",
    "MOST_CAPACITY",
    "MOST_COST",
    "Answers",
    "Baseline",
    "Calibration",
    "Capacity",
    "ConfusionMatrix",
    "Cost",
    "Costs",
    "Curves",
    "Filling",
    "Normalisation",
    "RankingScores",
    "Residuals",
    "RowCount",
    "Saving",
    "Typo",
    "averages",
    "baseline_of",
    "calibration",
    "cheapest_cutoff",
    "cost_curve",
    "curves",
    "cutoff_for_capacity",
    "difference",
    "fill",
    "holm",
    "label_columns",
    "label_pairs",
    "margin_of_mean",
    "mcnemar_p",
    "most_confused",
    "normalised",
    "paired_p",
    "ranked_confusions",
    "ranking_scores",
    "retyped",
    "saving",
    "starts_with_labels",
    "usual_positive",
    "wilson_interval",
]
