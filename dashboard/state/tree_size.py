"""The size at which a table's single tree starts."""

from dataclasses import replace

from .data import Data
from .project import Project
from .settings import TreeSettings


def usual_tree_settings(data: Data) -> TreeSettings:
    is_sized = Project(data.origin).is_for_analysis and (data.dataset.validation or data.dataset.test)
    return TreeSettings(max_leaf_nodes="auto" if is_sized else None)


def sized_afresh(settings: TreeSettings, usual: TreeSettings) -> TreeSettings:
    """`settings` with the size that a new table starts on. A limit on the leaves goes with a kind of split."""
    if settings.max_leaf_nodes is None and usual.max_leaf_nodes is None:
        return settings
    return replace(settings, max_leaf_nodes=usual.max_leaf_nodes, categorical_split=usual.categorical_split)
