"""Decision trees: their structure, and how they are grown, pruned and walked."""

from .branches import Side
from .ensemble import Ensemble
from .node_stats import MEANS, SHARES, SPREAD, VOTES, NodeValues, smoothed
from .pruning import prune
from .routing import Block, EncodedTable, find_stops
from .tree import Tree

__all__ = [
    "MEANS",
    "SHARES",
    "SPREAD",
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
