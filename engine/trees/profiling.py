"""Give newly grown trees a schema that remembers their training values."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Array
from ..encoding import Schema, learn_profiles
from ..kernels import layout
from .tree import FlatTree, Tree


def numeric_splits(flat: FlatTree) -> tuple[Array, Array]:
    """Return the column and the threshold of each split on a numeric column."""
    splits = flat.nodes.compress(flat.nodes["kind"] < layout.MASK)
    return splits["feature"], splits["test"].view(np.float64)


def with_profiles(
    schema: Schema, frame: pd.DataFrame, counted: Array, trees: Sequence[Tree], n_jobs: int | None = None
) -> Schema:
    """Return the schema with profiles of the rows on which these trees grew."""
    tested, thresholds = map(np.concatenate, zip(*(numeric_splits(tree.flat) for tree in trees), strict=True))
    numeric = [column.numeric for column in schema.columns]
    return replace(schema, profiles=learn_profiles(frame, numeric, counted, tested, thresholds, n_jobs))
