"""A forest of trees: bagging, tuning, and adding up votes under the rules of `engine.voting`."""

from .aggregation import Aggregator, Progress
from .bagging import OnTree
from .ballots import Ballots, row_ballots, typed_ballots
from .by_hand import tally
from .classifier import ForestClassifier, Model, fit_watched, out_of_bag_shares, reweighted
from .members import bootstrap_counts, root_columns, shuffled_trees
from .smoothing import SMOOTHINGS, smoothing_steps
from .tuning import TUNED

__all__ = [
    "SMOOTHINGS",
    "TUNED",
    "Aggregator",
    "Ballots",
    "ForestClassifier",
    "Model",
    "OnTree",
    "Progress",
    "bootstrap_counts",
    "fit_watched",
    "out_of_bag_shares",
    "reweighted",
    "root_columns",
    "row_ballots",
    "shuffled_trees",
    "smoothing_steps",
    "tally",
    "typed_ballots",
]
