"""Many trees: bagging, their scores on rows that they did not see, smoothing and tuning."""

from .bagging import OnTree
from .scores import TreeScores, collect_ballots
from .smoothing import NUMBER_SMOOTHINGS, SMOOTHINGS, smoothing_steps
from .tuning import TUNED
