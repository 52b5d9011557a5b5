"""A tree or a forest as an ONNX model. Only this file may be imported without the `onnx` extra."""

from importlib.util import find_spec

import numpy as np

from ...errors import InputError
from ...models import Predictor

MOST_BYTES = 2**31 - 1  # protobuf's limit on one file
NODE_BYTES = 32  # at most, besides its values


def why_no_onnx(predictor: Predictor) -> str:
    """A sentence on what stands in the way, or nothing."""
    if not find_spec("onnx"):
        return "Writing ONNX needs the onnx package: run pip install onnx."
    if "" in predictor.schema.names:
        return "ONNX needs a name for every column, and one has none: name it and refit."
    trees, n_values = predictor.model.trees, len(predictor.target) + predictor.has_ranges
    n_stops = sum(np.count_nonzero(np.isnan(tree.thresholds)) for tree in trees)
    if NODE_BYTES * sum(map(len, trees)) + 8 * n_values * n_stops > MOST_BYTES:
        return "This model would pass ONNX's limit of 2 GB: grow fewer trees, or larger leaves."
    return ""


def to_onnx(predictor: Predictor) -> bytes:
    """Return a file that takes the table's columns by name, and answers under the predictor's rule and cut-off."""
    if reason := why_no_onnx(predictor):
        raise InputError(reason)
    from .model import model_bytes

    return model_bytes(predictor)
