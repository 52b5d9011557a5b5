"""A whole model to a manifest and arrays, and back."""

import math
import os
from dataclasses import replace
from io import BytesIO, TextIOBase
from pathlib import Path
from typing import IO, Any

import msgspec
import numpy as np

from ...arguments import check_whole
from ...errors import MAX_TREES, InputError
from ...forests.ranges import MOST_KEPT, Ranges
from ...forests.scores import OutOfBag, Source, TreeScores
from ...forests.smoothing import Smoothing
from ...models import FittedModel, ForestOptions
from ...models.fitted import Bagging
from ...targets import Classes, Target
from ...trees import Ensemble
from ..files import replacing
from .archive import HIGHEST_SCORES, RANGE_ARRAYS, Archive, Damaged, require, write_archive
from .arrays import model_arrays, read_profiles, read_trees
from .manifest import Manifest, StoredForest


def write_model(model: FittedModel, path: str | os.PathLike | IO[bytes]) -> None:
    """Write to a path or a binary file. A failed write leaves the path's old file whole."""
    manifest, arrays = msgspec.to_builtins(Manifest.of(model)), model_arrays(model)
    if isinstance(path, str | os.PathLike):
        with replacing(path) as file:
            write_archive(file, manifest, arrays)
    else:
        write_archive(_binary(path, "write"), manifest, arrays)


def read_model(path: str | os.PathLike | IO[bytes]) -> FittedModel:
    """Read from a path or a binary file. Nothing in the file is run, and all of it is checked."""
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


def _checked_model(archive: Archive) -> FittedModel:
    try:
        return _model(archive)
    except Damaged:
        raise
    except (InputError, msgspec.ValidationError) as error:
        raise Damaged(str(error).rstrip(".")[:200]) from None
    except (LookupError, TypeError, ValueError, OverflowError, AttributeError):
        raise Damaged("a part is missing or of the wrong kind") from None


def _binary(file: Any, method: str) -> IO[bytes]:
    if isinstance(file, TextIOBase) or not hasattr(file, method):
        raise InputError(f"Give a path or a file opened in binary mode, not {type(file).__name__}.")
    return file


def _model(archive: Archive) -> FittedModel:
    manifest = Manifest.parse(archive.manifest)
    schema, target = manifest.load_schema(), manifest.target.load()
    schema = replace(schema, profiles=read_profiles(archive, schema))
    options = manifest.load_options()
    require(isinstance(target, options.target_type), "its criterion does not suit its target")
    n_correcting = 0
    if isinstance(options, ForestOptions) and options.correction:
        n_correcting = check_whole("n_estimators", options.n_estimators, 1, MAX_TREES)
    trees = read_trees(archive, schema, target.as_learned, manifest.growth.load(schema, target), n_correcting)
    n_members = check_whole("The number of trees", len(trees) - n_correcting, 1, MAX_TREES if manifest.forest else 1)
    bagging = _bagging(archive, manifest.forest, target, n_members) if manifest.forest else None
    model = FittedModel(Ensemble(trees), target, options, bagging, provenance=manifest.provenance)
    model.check_rule(options.rule)
    return replace(model, split=manifest.split.load(), learned_all_rows=manifest.split.learned_all_rows)


def _bagging(archive: Archive, stored: StoredForest, target: Target, n_trees: int) -> Bagging:
    def scores(source: Source, prefix: str) -> TreeScores:
        arrays = {name: archive.whole(prefix + name).copy() for name in target.tree_scores}
        for name, array in arrays.items():
            require(len(array) == n_trees, "its tree arrays differ in length")
            require(~((array < 0) | (array > HIGHEST_SCORES[name])), "a weight is not valid")
        return TreeScores.of(source, **arrays)

    score = math.nan if stored.out_of_bag_score is None else stored.out_of_bag_score
    require(not (score < 0 and isinstance(target, Classes)), "its out-of-bag score is not valid")
    out_of_bag = OutOfBag(scores("out-of-bag", "out_of_bag_"), score, stored.rows_left_out)
    ranges = None if stored.added_spread is None else _ranges(archive, stored.added_spread)
    smoothing = Smoothing(stored.smoothing)
    return Bagging(scores(stored.weighed_on, ""), out_of_bag, smoothing, None, stored.correction_smoothing, ranges)


def _ranges(archive: Archive, added_spread: float) -> Ranges:
    arrays = [archive.whole(name).copy() for name in RANGE_ARRAYS]
    for errors in arrays:
        is_sorted = np.isfinite(errors).all() and (np.diff(errors) >= 0).all()
        require(is_sorted and len(errors) <= MOST_KEPT, "its ranges are not valid")
    return Ranges(added_spread, *arrays)
