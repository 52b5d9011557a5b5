"""One decision tree: its structure, and how it is grown, pruned and walked."""

from .branches import Side, category_text, number_text
from .classifier import ID3Classifier
from .decision import Cutoff, read_cutoff, winners
from .editing import Edit, take_over
from .estimator import cutoff_of, with_cutoff
from .pruning import prune
from .routing import find_stops
from .tree import Tree, class_names

__all__ = [
    "Cutoff",
    "Edit",
    "ID3Classifier",
    "Side",
    "Tree",
    "category_text",
    "class_names",
    "cutoff_of",
    "find_stops",
    "number_text",
    "prune",
    "read_cutoff",
    "take_over",
    "winners",
    "with_cutoff",
]
