"""Measures of a classifier's answers."""

from .significance import holm, mcnemar_p, wilson_interval

__all__ = ["holm", "mcnemar_p", "wilson_interval"]
