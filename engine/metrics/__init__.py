"""Measures of a model's answers, from plain labels and numbers."""

from .confusion import Answers, Baseline, ConfusionMatrix, baseline_of
from .curves import Calibration, Curves, RankingScores, calibration, curves, ranking_scores
from .cutoffs import Costs, Saving, cheapest_cutoff, cost_curve, cutoff_for_capacity, saving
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
    "Answers",
    "Baseline",
    "Calibration",
    "ConfusionMatrix",
    "Costs",
    "Curves",
    "Normalisation",
    "RankingScores",
    "Residuals",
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
