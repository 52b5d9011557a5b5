"""What the file keeps of the training table: the task, how the table was read, and its columns' values."""

import math
from itertools import pairwise

import numpy as np

from ...arrays import Array
from ...encoding import Profiles, Schema
from ...errors import MAX_CLASSES
from ...reading import ReadingSettings
from ...scoring import Task
from ...trees.plain_arrays import owners
from .archive import PROFILE_ARRAYS, Archive, require
from .manifest import Json
from .values import field, plain_value


def task_to_json(task: Task) -> Json:
    return {
        "target": task.target,
        "cuts": task.cuts,
        "reading": task.reading.to_json(),
        "marks_missing": task.marks_missing,
        "positive": task.positive,
    }


def read_task(written: Json, version: int, n_classes: int) -> Task:
    if version == 1:
        # It learned a cell shown as 45% as 0.45, and -999.0 as a number even where -999 meant missing.
        reading_then = {"missing": written["missing"], "formatted": False, "missing_by_value": False}
        written = written | {"reading": reading_then, "marks_missing": False, "positive": None}
    target, cuts = field(written, "target", str, None), field(written, "cuts", list, None)
    if cuts is not None:
        are_numbers = 0 < len(cuts) < MAX_CLASSES and all(type(c) in (int, float) and math.isfinite(c) for c in cuts)
        require(are_numbers and all(low < high for low, high in pairwise(cuts)), "its bands are not valid")
    reading, positive = ReadingSettings.from_json(written["reading"]), field(written, "positive", int, None)
    for word in reading.missing:
        plain_value(word)
    require(positive is None or 0 <= positive < n_classes, "its class of interest is not one of its classes")
    marks_missing = field(written, "marks_missing", bool)
    return Task(target and plain_value(target), cuts and tuple(cuts), reading, marks_missing, positive)


def profile_arrays(profiles: Profiles | None) -> dict[str, Array]:
    if profiles is None:
        return {}
    return {
        "column_values": profiles.counts,
        "column_missing": profiles.missing_shares,
        "value_number": profiles.values,
        "value_rank": profiles.ranks,
    }


def read_profiles(archive: Archive, schema: Schema) -> Profiles | None:
    """None for a model that was first saved in format 1."""
    if PROFILE_ARRAYS.keys().isdisjoint(archive.names):
        return None
    counts, missing, values, ranks = (archive.whole(name).copy() for name in PROFILE_ARRAYS)
    require(len(counts) == len(missing) == len(schema.columns), "its column arrays differ in length")
    require(len(values) == len(ranks) == counts.sum(dtype=np.int64), "its training values have the wrong length")
    require(not counts[[not column.numeric for column in schema.columns]].any(), "a categorical column has numbers")
    ascend = (values[1:] > values[:-1]) | (np.diff(owners(counts)) > 0)
    require(np.isfinite(values).all() and ascend.all(), "its training values are out of order")
    require([((shares >= 0) & (shares <= 1)).all() for shares in (missing, ranks)], "a share is not valid")
    return Profiles(counts, values, ranks, missing)
