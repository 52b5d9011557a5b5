"""Measures of a classifier's answers."""

from .confusion import ConfusionMatrix
from .significance import holm, mcnemar_p, wilson_interval

__all__ = ["ConfusionMatrix", "holm", "mcnemar_p", "wilson_interval"]
