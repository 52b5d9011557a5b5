"""Take over from ID3: decide some nodes by hand, and let it grow the rest."""

import copy
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..encoding import as_frame, label_codes
from ..errors import InputError
from .branches import number_text
from .classifier import ID3Classifier
from .grower import grow
from .pruning import prune
from .settings import Override
from .training import Training
from .tree import Tree


@dataclass(frozen=True)
class Edit:
    """Split a node on a column, at its best threshold unless one is given. With no column, make the node a leaf."""

    node: int
    feature: str | None = None
    threshold: float | None = None


def take_over(model: ID3Classifier, X: Any, y: Any, edits: Iterable[Edit]) -> ID3Classifier:
    """A new model with the edits applied in turn. Each edit's node is numbered as in the tree before it."""
    tree = model.tree_
    frame = tree.schema.select(as_frame(X))
    labels = label_codes(y, tree.classes, len(frame)).astype(np.uint16)
    training = Training.prepare(tree.schema, frame, labels, len(tree.classes), tree.growth, n_jobs=-1)
    entries = training.entries(tree.growth, training.repeats(tree.growth))
    for edit in edits:
        override = _as_override(tree, edit)
        depth = len(override.turns)
        elsewhere = [each for each in tree.growth.overrides if each.turns[:depth] != override.turns]
        growth = replace(tree.growth, overrides=(*elsewhere, override))
        tree = replace(tree, flat=grow(training, growth, entries).arrays, growth=growth)
        if edit.feature is not None and tree.is_leaf(tree.follow(override.turns)):
            raise _cannot_split(edit, growth.min_samples_leaf)
        if model.prune_confidence is not None:
            tree = prune(tree, model.prune_confidence)
    return copy.copy(model)._hold(tree, model.sizing_)


def _as_override(tree: Tree, edit: Edit) -> Override:
    turns = tree.turns(tree.check(edit.node))
    if edit.feature is None:
        return Override(turns)
    if edit.feature not in tree.schema.names:
        raise InputError(f"The tree has no column “{edit.feature}”.")
    place = tree.schema.names.index(edit.feature)
    if edit.threshold is None:
        return Override(turns, place)
    if not tree.schema.columns[place].numeric:
        raise InputError(f"“{edit.feature}” holds categories, so it takes no threshold.")
    if not math.isfinite(edit.threshold):
        raise InputError("A threshold must be a finite number.")
    return Override(turns, place, float(edit.threshold))


def _cannot_split(edit: Edit, min_rows: int) -> InputError:
    at = "" if edit.threshold is None else f" at {number_text(edit.threshold)}"
    why = "they would all go the same way" if min_rows == 1 else f"a branch would have fewer than {min_rows} rows"
    return InputError(f"“{edit.feature}”{at} cannot split this node's rows: {why}.")
