"""Decision trees: their structure, and how they are grown, pruned and walked."""

from .branches import Side
from .ensemble import Ensemble
from .node_stats import MEANS, SHARES, SPREAD, VOTES, NodeValues, smoothed
from .pruning import prune, pruned_away
from .routing import Block, EncodedTable, find_stops
from .tree import Tree
