"""One decision tree: its structure, and how it is grown, pruned and walked."""

from .branches import Side, category_text, number_text
from .classifier import ID3Classifier
from .editing import Edit, take_over
from .pruning import prune
from .routing import find_stops
from .tree import Tree, class_names

__all__ = [
    "Edit",
    "ID3Classifier",
    "Side",
    "Tree",
    "category_text",
    "class_names",
    "find_stops",
    "number_text",
    "prune",
    "take_over",
]
