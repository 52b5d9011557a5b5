"""Take over from ID3: decide some nodes by hand, and let it grow the rest."""

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from ..encoding import as_frame
from ..errors import InputError
from ..splitters import AT_RANDOM, Splitter
from ..trees import Ensemble, Tree, prune
from ..trees.grower import grow
from ..trees.settings import Override
from ..trees.training import Training
from .fitted import FittedModel


@dataclass(frozen=True)
class Edit:
    """Split a node on a column, at its best threshold unless one is given. With no column, make the node a leaf."""

    node: int
    feature: str | None = None
    threshold: float | None = None


def take_over(model: FittedModel, X: Any, y: Any, edits: Iterable[Edit], splitter: Splitter = AT_RANDOM) -> FittedModel:
    """Return a single tree with the edits applied in turn. Each edit's node is numbered as in the tree before it.

    Only a forest's tree needs the `splitter`, to draw its sample again.
    """
    tree = model.tree
    if tree.growth.seed is not None:
        model.check_splitter(splitter)
    frame = tree.schema.select(as_frame(X))
    labels = tree.target.encode(y, len(frame))
    training = Training.prepare(tree.schema, frame, tree.target, labels, tree.growth, n_jobs=-1, splitter=splitter)
    entries = training.entries(tree.growth)
    for edit in edits:
        override = _as_override(tree, edit)
        depth = len(override.branch_path)
        elsewhere = [each for each in tree.growth.overrides if each.branch_path[:depth] != override.branch_path]
        tree = grow(training, replace(tree.growth, overrides=(*elsewhere, override)), entries).tree
        if edit.feature is not None and tree.is_leaf(tree.follow(override.branch_path)):
            raise _cannot_split(edit, tree)
        if model.options.prune_confidence is not None:
            tree = prune(tree, model.options.prune_confidence)
    return replace(model, ensemble=Ensemble([tree]))


def carried_over(old: FittedModel, new: FittedModel, X: Any, y: Any, edits: Iterable[Edit]) -> tuple[Edit, ...]:
    """Return those of the edits to `old` that apply to `new`, numbered for it.

    An edit applies where `new` has a node under the same conditions, and its settings allow the split.
    """
    kept = []
    for edit in edits:
        if (node := _same_node(old.tree, edit.node, new.tree)) is not None:
            with suppress(InputError):
                new = take_over(new, X, y, [moved := replace(edit, node=node)])
                kept.append(moved)
        old = take_over(old, X, y, [edit])
    return tuple(kept)


def _same_node(tree: Tree, node: int, other: Tree) -> int | None:
    found = 0
    for branch_index, condition in zip(tree.branch_path(node), tree.conditions(node), strict=True):
        children = other.children(found)
        if branch_index >= len(children) or other.branch_into(children[branch_index]) != condition:
            return None
        found = children[branch_index]
    return found


def _as_override(tree: Tree, edit: Edit) -> Override:
    branch_path = tree.branch_path(tree.check(edit.node))
    if edit.feature is None:
        return Override(branch_path)
    if edit.feature not in tree.schema.feature_names:
        raise InputError(f"The tree has no column “{edit.feature}”.")
    index = tree.schema.feature_names.index(edit.feature)
    if edit.threshold is None:
        return Override(branch_path, index)
    if not tree.schema.features[index].numeric:
        raise InputError(f"“{edit.feature}” holds categories, so it takes no threshold.")
    if not math.isfinite(edit.threshold):
        raise InputError("A threshold must be a finite number.")
    return Override(branch_path, index, float(edit.threshold))


def _cannot_split(edit: Edit, tree: Tree) -> InputError:
    feature = next(each for each in tree.schema.features if each.name == edit.feature)
    min_rows = tree.growth.min_samples_leaf
    at = "" if edit.threshold is None else f" at {feature.threshold_text(edit.threshold)}"
    why = "they would all go the same way" if min_rows == 1 else f"a branch would have fewer than {min_rows} rows"
    return InputError(f"“{edit.feature}”{at} cannot split this node's rows: {why}.")
