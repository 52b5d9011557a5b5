"""A model's arrays on their way to and from the file, one tree at a time so that no copy of a forest is made."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...arrays import Array
from ...encoding import Profiles, Schema, Tallies
from ...encoding.profiles import EXACT, MOST_DECIMALS
from ...errors import MAX_TREES
from ...models import FittedModel
from ...targets import Target
from ...trees import Tree
from ...trees.plain_arrays import Arrays, from_plain, owners, plain_array
from ...trees.settings import GrowthParams
from .archive import (
    LIST_ARRAYS,
    NODE_ARRAYS,
    PROFILE_ARRAYS,
    RANGE_ARRAYS,
    STATS_ARRAYS,
    TALLY_ARRAYS,
    TREE_ARRAYS,
    Archive,
    Pieces,
    require,
)
from .checks import NUMERIC, check_tree

NO_SEED = -1
# For each array of lists, the array that says how many entries each node has in it.
LENGTHS = dict.fromkeys(LIST_ARRAYS, "node_categories") | dict.fromkeys(["mix_class", "mix_weight"], "node_classes")


def model_arrays(model: FittedModel) -> dict[str, Pieces]:
    trees, profiles = model.trees, model.schema.profiles
    arrays: dict[str, Any] = {
        "tree_nodes": [len(tree) for tree in trees],
        "tree_seed": [NO_SEED if tree.growth.seed is None else tree.growth.seed for tree in trees],
        "tree_shuffled": [tree.growth.shuffled for tree in trees],
    }
    if profiles:
        parts = profiles.counts, profiles.missing_shares, profiles.values, profiles.ranks, profiles.decimals
        arrays |= zip(PROFILE_ARRAYS, parts, strict=True)
    if tallies := profiles and profiles.tallies:
        counts = [tallies.n_rows], tallies.at_most, tallies.category_rows, tallies.n_singles
        arrays |= zip(TALLY_ARRAYS, counts, strict=True)
    if model.bagging:
        for prefix, scores in (("", model.bagging.tree_scores), ("out_of_bag_", model.bagging.out_of_bag.tree_scores)):
            arrays |= {prefix + name: getattr(scores, name) for name in model.target.tree_scores}
        if ranges := model.bagging.ranges:
            arrays |= zip(RANGE_ARRAYS, (ranges.plain, ranges.smoothed), strict=True)
    return _node_pieces(trees) | {name: Pieces.of(array) for name, array in arrays.items()}


def _node_pieces(trees: Sequence[Tree]) -> dict[str, Pieces]:
    """Every array of nodes and of their lists, each made only as it is written."""

    def pieces(name: str) -> Iterator[Array]:
        return (plain_array(tree, name) for tree in trees)

    names = _node_names(trees[0].target)
    totals = {name: sum(int(counts.sum()) for counts in pieces(name)) for name in set(LENGTHS.values()) & set(names)}
    n_nodes = sum(map(len, trees))
    return {name: Pieces(totals[LENGTHS[name]] if name in LENGTHS else n_nodes, pieces(name)) for name in names}


def _node_names(target: Target) -> list[str]:
    """The arrays of nodes and of their lists. A list comes after the array that gives its lengths."""
    return [*NODE_ARRAYS, *LIST_ARRAYS, *STATS_ARRAYS[target.kind]]


def read_trees(archive: Archive, schema: Schema, target: Target, shared: GrowthParams, n_correcting: int) -> list[Tree]:
    """The last `n_correcting` of them are a correction."""
    sizes, seeds, shuffled = map(archive.whole, TREE_ARRAYS)
    require(
        len(sizes) == len(seeds) == len(shuffled) <= MAX_TREES + n_correcting,
        "it has too many trees, or they differ in number",
    )
    require((seeds >= NO_SEED) & (seeds < 2**32) & (shuffled <= (seeds != NO_SEED)), "a tree's seed is not valid")
    n_categories = np.array([NUMERIC if each.numeric else len(each.categories) for each in schema.features])
    trees: list[Tree] = []
    for arrays, seed, is_shuffled in zip(
        _each_tree(archive, sizes, target), seeds.tolist(), shuffled.tolist(), strict=True
    ):
        check_tree(arrays, n_categories, target)
        growth = replace(shared, seed=None if seed == NO_SEED else seed, shuffled=bool(is_shuffled))
        growth = replace(growth, corrects=len(trees) >= len(sizes) - n_correcting)
        trees.append(Tree(from_plain(arrays, n_categories), schema, target, growth))
        for override in growth.overrides:
            trees[-1].follow(override.branch_path)  # raises if the path leads nowhere
    return trees


def _each_tree(archive: Archive, sizes: Array, target: Target) -> Iterator[Arrays]:
    """Each tree's stretch of the arrays. `sizes` holds the trees' numbers of nodes."""
    require(sizes > 0, "a tree has no nodes")
    readers = {name: archive.reader(name) for name in _node_names(target)}
    for n_nodes in sizes.tolist():
        arrays: Arrays = {}
        for name, reader in readers.items():
            arrays[name] = reader.take(int(arrays[LENGTHS[name]].sum(dtype=np.int64)) if name in LENGTHS else n_nodes)
        yield arrays
    for name, reader in readers.items():
        require(not reader.n_left, f"{name} has the wrong length")


def read_profiles(archive: Archive, schema: Schema) -> Profiles | None:
    """None for a model that was first saved in format 1."""
    if PROFILE_ARRAYS.keys().isdisjoint(archive.names):
        return None
    arrays = {name: archive.whole(name).copy() for name in PROFILE_ARRAYS if name in archive.names}
    counts, missing, values, ranks = (arrays[name] for name in list(PROFILE_ARRAYS)[:4])
    decimals = arrays.get("column_decimals", np.full(len(counts), EXACT, dtype=np.int8))  # format 2 rounded nothing
    require(len(counts) == len(missing) == len(decimals) == len(schema.columns), "its column arrays differ in length")
    require((decimals >= EXACT) & (decimals <= MOST_DECIMALS + 1), "a column's decimals are not valid")
    require(len(values) == len(ranks) == counts.sum(dtype=np.int64), "its training values have the wrong length")
    require(not counts[[not column.numeric for column in schema.columns]].any(), "a categorical column has numbers")
    ascend = (values[1:] > values[:-1]) | (np.diff(owners(counts)) > 0)
    require(np.isfinite(values).all() and ascend.all(), "its training values are out of order")
    require([((shares >= 0) & (shares <= 1)).all() for shares in (missing, ranks)], "a share is not valid")
    return Profiles(counts, values, ranks, missing, decimals, _read_tallies(archive, schema, counts))


def _read_tallies(archive: Archive, schema: Schema, n_values: Array) -> Tallies | None:
    if TALLY_ARRAYS.keys().isdisjoint(archive.names):
        return None
    n_rows, at_most, category_rows, n_singles = (archive.whole(name).copy() for name in TALLY_ARRAYS)
    n_categories = np.array([len(column.categories) for column in schema.columns], dtype=np.int64)
    lengths = len(n_rows), len(at_most), len(category_rows), len(n_singles)
    expected = 1, n_values.sum(dtype=np.int64), n_categories.sum(), len(n_categories)
    require(lengths == expected, "its training counts have the wrong length")
    sums = np.bincount(owners(n_categories), category_rows, len(n_categories)) + n_singles
    require(0 < n_rows[0] < 2**32 and (sums <= n_rows[0]).all(), "its training counts are not valid")
    ascend = (at_most[1:] >= at_most[:-1]) | (np.diff(owners(n_values)) > 0)
    is_whole = at_most[np.cumsum(n_values, dtype=np.int64)[n_values > 0] - 1] == 1
    require((at_most >= 0).all() and ascend.all() and is_whole.all(), "a share is not valid")
    return Tallies(int(n_rows[0]), at_most, n_categories, category_rows, n_singles)
