"""Measures of a classifier's answers."""

from .answers import Answers, fixed_and_broken
from .baseline import Baseline, baseline_of
from .confusion import LARGEST_COUNT, ConfusionMatrix
from .curves import Curves, curves, predicted_at
from .label_files import label_columns, labelled_rows
from .significance import holm, mcnemar_p, wilson_interval
from .summaries import Normalisation, averages, difference, most_confused, normalised, ranked_confusions

__all__ = [
    "LARGEST_COUNT",
    "Answers",
    "Baseline",
    "ConfusionMatrix",
    "Curves",
    "Normalisation",
    "averages",
    "baseline_of",
    "curves",
    "difference",
    "fixed_and_broken",
    "holm",
    "label_columns",
    "labelled_rows",
    "mcnemar_p",
    "most_confused",
    "normalised",
    "predicted_at",
    "ranked_confusions",
    "wilson_interval",
]
