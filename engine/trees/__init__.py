"""One decision tree: its structure, and how it is grown, pruned and walked."""

from .branches import Side, category_text, number_text
from .carrying import carried_over
from .classifier import ID3Classifier
from .decision import Cutoff, node_answer, read_cutoff, winners
from .editing import Edit, take_over
from .ensemble import Ensemble
from .estimator import cutoff_of, with_cutoff
from .pruning import prune
from .routing import Block, EncodedTable, find_stops
from .tree import Tree, class_names
from .values import SHARES, VOTES, NodeValues, smoothed

__all__ = [
    "SHARES",
    "VOTES",
    "Block",
    "Cutoff",
    "Edit",
    "EncodedTable",
    "Ensemble",
    "ID3Classifier",
    "NodeValues",
    "Side",
    "Tree",
    "carried_over",
    "category_text",
    "class_names",
    "cutoff_of",
    "find_stops",
    "node_answer",
    "number_text",
    "prune",
    "read_cutoff",
    "smoothed",
    "take_over",
    "winners",
    "with_cutoff",
]
