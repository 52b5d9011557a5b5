"""Decision trees: their structure, and how they are grown, pruned and walked."""

from .branches import Side
from .ensemble import Ensemble
from .node_stats import SHARES, VOTES, NodeValues, smoothed
from .pruning import prune
from .routing import Block, EncodedTable, find_stops
from .tree import Tree

__all__ = [
    "SHARES",
    "VOTES",
    "Block",
    "EncodedTable",
    "Ensemble",
    "NodeValues",
    "Side",
    "Tree",
    "find_stops",
    "prune",
    "smoothed",
]
