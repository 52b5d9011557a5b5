"""Former names, until their last callers have moved."""

from ..voting import VOTING_RULES
from .scores import TreeScores as Marks

RULES = tuple(VOTING_RULES)

__all__ = ["RULES", "Marks"]
