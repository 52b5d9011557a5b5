"""Labels and categories to JSON and back, each in its own type."""

import math
import re
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Array
from ...errors import MAX_CLASSES, InputError
from .archive import Damaged, require

# NumPy's names for the types of a `classes_` array.
CLASS_TYPES = re.compile(r"object|str|bool|u?int(8|16|32|64)|float(16|32|64)|(datetime|timedelta)64\[(D|s|ms|us|ns)]")


def field(record: Any, name: str, *kinds: type | None) -> Any:
    """One entry of a JSON object, which must be of one of these kinds."""
    allowed = [kind or type(None) for kind in kinds]
    require(isinstance(record, dict) and name in record and type(record[name]) in allowed, f"its {name} is not valid")
    return record[name]


def to_json(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float) and math.isinf(value):
        return {"infinity": 1 if value > 0 else -1}
    if isinstance(value, pd.Interval):
        return {"left": to_json(value.left), "right": to_json(value.right), "closed": value.closed}
    if not isinstance(value, str | int | float):
        raise InputError(f"A model file cannot hold a {type(value).__name__} such as {value}: make it text and refit.")
    return value


def plain_value(written: Any) -> Any:
    """Text, a boolean or a number."""
    if isinstance(written, dict):
        return math.copysign(math.inf, field(written, "infinity", int))
    require(isinstance(written, str | int | float) and written == written, "a label is not text or a number")
    if isinstance(written, str):
        written.encode()  # JSON can spell half of a surrogate pair, which nothing could print
    return written


def label(written: Any) -> Any:
    """A plain value, or an interval such as `pandas.cut` makes."""
    if isinstance(written, dict) and "closed" in written:
        return pd.Interval(plain_value(written["left"]), plain_value(written["right"]), written["closed"])
    return plain_value(written)


def classes_to_json(classes: Array) -> dict[str, Any]:
    kind = "str" if classes.dtype.kind == "U" else classes.dtype.name
    if not CLASS_TYPES.fullmatch(kind):
        raise InputError(f"A model file cannot hold classes of type {classes.dtype}: make them text and refit.")
    values = classes.astype(np.int64) if classes.dtype.kind in "mM" else classes
    return {"type": kind, "values": [to_json(value) for value in values]}


def read_classes(written: Any) -> Array:
    kind, values = field(written, "type", str), field(written, "values", list)
    if not CLASS_TYPES.fullmatch(kind) or not 2 <= len(values) <= MAX_CLASSES:
        raise Damaged("its classes are not valid")
    labels = [label(value) for value in values]
    classes = np.array(labels, dtype=kind)
    require(classes_to_json(classes)["values"] == values, "its classes are not of their stated type")
    require(classes[:-1] < classes[1:], "its classes are out of order")
    return classes
