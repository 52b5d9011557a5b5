"""A forest of trees, and the rules by which they vote."""

from .classifier import ForestClassifier, reweighted
from .voting import RULES, tally

__all__ = ["RULES", "ForestClassifier", "reweighted", "tally"]
