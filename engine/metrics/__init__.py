"""Measures of a classifier's answers."""

from .confusion import Answers, Baseline, ConfusionMatrix, baseline_of
from .curves import Calibration, Curves, calibration, curves
from .cutoffs import Costs, Saving, cheapest_cutoff, cost_curve, cutoff_for_capacity, saving
from .label_files import label_columns, label_pairs, starts_with_labels
from .significance import holm, mcnemar_p, wilson_interval
from .summaries import (
    Normalisation,
    averages,
    difference,
    most_confused,
    normalised,
    ranked_confusions,
    rarest,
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
    "mcnemar_p",
    "most_confused",
    "normalised",
    "ranked_confusions",
    "rarest",
    "retyped",
    "saving",
    "starts_with_labels",
    "wilson_interval",
]
