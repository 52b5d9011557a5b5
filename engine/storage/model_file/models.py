"""A whole model to a manifest and arrays, and back."""

import math
import os
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO, TextIOBase
from pathlib import Path
from typing import IO, Any

import numpy as np

from ...checks import check_choice, check_number, check_whole
from ...errors import MAX_TREES, InputError
from ...forests import ForestClassifier, Model
from ...forests.out_of_bag import OutOfBag, Smoothing
from ...forests.scores import TreeScores
from ...scoring.task import task_of, trees_of, with_task
from ...trees.classifier import ID3Classifier
from ...trees.estimator import cutoff_of
from ...trees.plain_arrays import Arrays, from_plain
from ...trees.tree import Tree
from ...voting import voting_rule
from ..files import replacing
from . import manifest as parts
from .archive import SCORE_ARRAYS, TREE_ARRAYS, Archive, Damaged, Pieces, require, write_archive
from .checks import NUMERIC, check_tree
from .manifest import Json
from .nodes import each_tree, node_pieces
from .training import profile_arrays, read_profiles, read_task, task_to_json
from .values import classes_to_json, field, read_classes

NO_SEED = -1


def save_model(model: Model, path: str | os.PathLike | IO[bytes]) -> None:
    """Write a fitted tree or forest to a path or a binary file. A failed write leaves the path's old file whole."""
    if not isinstance(model, Model) or not hasattr(model, "classes_"):
        raise InputError("Only a fitted ID3Classifier or ForestClassifier can be saved.")
    manifest, arrays = _manifest(model), _arrays(model)
    if isinstance(path, str | os.PathLike):
        with replacing(path) as file:
            write_archive(file, manifest, arrays)
    else:
        write_archive(_binary(path, "write"), manifest, arrays)


def load_model(path: str | os.PathLike | IO[bytes]) -> Model:
    """Read a tree or a forest from a path or a binary file. Nothing in the file is run, and all of it is checked."""
    try:
        if isinstance(path, str | os.PathLike):
            with Path(path).expanduser().open("rb") as file:
                return _checked_model(Archive(_seekable(file), may_be_large=True))
        return _checked_model(Archive(_seekable(_binary(path, "read")), may_be_large=False))
    except OSError as error:
        raise InputError(f"Cannot open “{path}”: {(error.strerror or str(error)).lower()}.") from None


def _seekable(file: IO[bytes]) -> IO[bytes]:
    """The file itself if a zip can be read from it in place, and otherwise a copy of the rest of it."""
    return file if hasattr(file, "seekable") and file.seekable() and not file.tell() else BytesIO(file.read())


def _checked_model(archive: Archive) -> Model:
    try:
        return _model(archive)
    except Damaged:
        raise
    except InputError as error:
        raise Damaged(str(error).rstrip(".")[:200]) from None
    except (LookupError, TypeError, ValueError, OverflowError):
        raise Damaged("a part is missing or of the wrong kind") from None


def _binary(file: Any, method: str) -> IO[bytes]:
    if isinstance(file, TextIOBase) or not hasattr(file, method):
        raise InputError(f"Give a path or a file opened in binary mode, not {type(file).__name__}.")
    return file


def _manifest(model: Model) -> Json:
    first = trees_of(model)[0]
    manifest: Json = {
        "kind": "forest" if isinstance(model, ForestClassifier) else "tree",
        "options": parts.options_to_json(model.get_params()),
        "task": task_to_json(task_of(model)),
        "classes": classes_to_json(first.classes),
        "named_columns": first.schema.named,
        "columns": parts.columns_to_json(first.schema),
        "growth": parts.growth_to_json(first.growth),
    }
    if isinstance(model, ForestClassifier):
        score = None if math.isnan(model.out_of_bag_.score) else model.out_of_bag_.score
        manifest["weighed_on"] = model.tree_scores_.source
        manifest["out_of_bag"] = {"score": score, "rows_left_out": model.out_of_bag_.n_left_out}
        manifest["smoothing"] = model.smoothing_ if model.out_of_bag_.smoothing.was_chosen else None
    return manifest


def _arrays(model: Model) -> dict[str, Pieces]:
    trees = trees_of(model)
    arrays: dict[str, Any] = {
        "tree_nodes": [len(tree) for tree in trees],
        "tree_seed": [NO_SEED if tree.growth.seed is None else tree.growth.seed for tree in trees],
        "tree_shuffled": [tree.growth.shuffled for tree in trees],
        **profile_arrays(trees[0].schema.profiles),
    }
    if isinstance(model, ForestClassifier):
        for prefix, scores in (("", model.tree_scores_), ("out_of_bag_", model.out_of_bag_.tree_scores)):
            arrays[f"{prefix}accuracy"], arrays[f"{prefix}information"] = scores.accuracy, scores.information
    return node_pieces(trees) | {name: Pieces.of(array) for name, array in arrays.items()}


def _model(archive: Archive) -> Model:
    manifest = archive.manifest
    is_forest = check_choice("kind", manifest["kind"], ("tree", "forest")) == "forest"
    arrays = {name: archive.whole(name) for name in [*TREE_ARRAYS, *(SCORE_ARRAYS if is_forest else ())]}
    n_trees = check_whole("The number of trees", len(arrays["tree_nodes"]), 1, MAX_TREES if is_forest else 1)
    require([len(array) == n_trees for array in arrays.values()], "its tree arrays differ in length")
    options, trees = parts.read_options(field(manifest, "options", dict)), list(_trees(archive, arrays))
    model = _forest(options, trees, manifest, arrays) if is_forest else ID3Classifier(**options)._hold(trees[0])
    cutoff_of(model)  # checks it
    return with_task(model, read_task(field(manifest, "task", dict), manifest["format_version"], len(model.classes_)))


def _trees(archive: Archive, arrays: Arrays) -> Iterator[Tree]:
    manifest = archive.manifest
    classes = read_classes(manifest["classes"])
    schema = parts.read_schema(field(manifest, "columns", list), field(manifest, "named_columns", bool))
    schema = replace(schema, profiles=read_profiles(archive, schema))
    growth = parts.read_growth(field(manifest, "growth", dict), schema, len(classes))
    n_categories = np.array([NUMERIC if each.categories is None else len(each.categories) for each in schema.columns])
    seeds, shuffled = arrays["tree_seed"], arrays["tree_shuffled"]
    require((seeds >= NO_SEED) & (seeds < 2**32) & (shuffled <= (seeds != NO_SEED)), "a tree's seed is not valid")
    stretches = each_tree(archive, arrays["tree_nodes"])
    for stretch, seed, is_shuffled in zip(stretches, seeds.tolist(), shuffled.tolist(), strict=True):
        check_tree(stretch, n_categories, len(classes))
        own_growth = replace(growth, seed=None if seed == NO_SEED else seed, shuffled=bool(is_shuffled))
        tree = Tree(from_plain(stretch, n_categories), schema, classes, own_growth)
        for override in growth.overrides:
            tree.follow(override.turns)  # raises if the path leads nowhere
        yield tree


def _forest(options: Json, trees: list[Tree], manifest: Json, arrays: Arrays) -> ForestClassifier:
    forest = ForestClassifier(**options)
    voting_rule(forest.voting)
    check_number("weight_power", forest.weight_power, 0, 100)
    require(forest.n_jobs is None or (type(forest.n_jobs) is int and forest.n_jobs), "its n_jobs is not valid")
    require([not ((arrays[name] < 0) | (arrays[name] > 1)).any() for name in SCORE_ARRAYS], "a weight is not valid")

    def scores(source: str, prefix: str) -> TreeScores:
        return TreeScores(source, arrays[f"{prefix}accuracy"].copy(), arrays[f"{prefix}information"].copy())

    written = field(manifest, "out_of_bag", dict)
    score = math.nan if written["score"] is None else check_number("score", written["score"], 0, 1)
    n_left_out = check_whole("rows_left_out", written["rows_left_out"], 0)
    source = check_choice("weighed_on", manifest["weighed_on"], ("validation", "out-of-bag"))
    stored = None if manifest["format_version"] == 1 else manifest["smoothing"]
    smoothing = Smoothing(None if stored is None else check_number("smoothing", stored, 0))
    out_of_bag = OutOfBag(scores("out-of-bag", "out_of_bag_"), score, n_left_out, smoothing)
    return forest._hold(trees, out_of_bag, scores(source, ""))
