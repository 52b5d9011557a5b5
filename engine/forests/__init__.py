"""A forest of trees, and the rules by which they vote."""

from .ballots import Ballots, row_ballots, typed_ballots
from .classifier import ForestClassifier, reweighted
from .voting import RULES, tally

__all__ = ["RULES", "Ballots", "ForestClassifier", "reweighted", "row_ballots", "tally", "typed_ballots"]
