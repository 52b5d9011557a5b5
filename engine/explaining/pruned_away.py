"""What pruning removes from a tree, and why."""

import numpy as np
import pandas as pd

from ..trees.pruning import judge
from ..trees.tree import Tree


def pruned_away(full: Tree, confidence: float) -> pd.DataFrame:
    """Return a row for each subtree that becomes a leaf, the largest first. Nodes are numbered as in the full tree.

    `as_subtree` and `as_leaf` are the mistakes that pruning expects of it, with what lies below already pruned.
    """
    as_leaf, as_subtree, replaced = judge(full, confidence)
    within_another = np.zeros(len(full), dtype=bool)
    for level in list(full.levels())[1:]:
        within_another[level] = within_another[full.parents[level]] | replaced[full.parents[level]]
    nodes = np.flatnonzero(replaced & ~within_another)
    table = pd.DataFrame(
        {
            "node": nodes,
            "n_removed": full.sizes[nodes] - 1,
            "n_rows": full.n_rows[nodes].astype(np.int64),
            "as_subtree": as_subtree[nodes],
            "as_leaf": as_leaf[nodes],
        }
    )
    return table.sort_values("n_removed", ascending=False, kind="stable", ignore_index=True)
