"""A tree or a forest as an ONNX model. Only this file may be imported without the `onnx` extra."""

from importlib.util import find_spec

from ...errors import InputError
from ...models import Predictor


def why_no_onnx() -> str:
    """A sentence on what to install, or nothing."""
    return "" if find_spec("onnx") else "Writing ONNX needs the onnx package: install it with pip install onnx."


def to_onnx(predictor: Predictor) -> bytes:
    """Return a file that takes the table's columns by name, and answers under the predictor's rule and cut-off."""
    if reason := why_no_onnx():
        raise InputError(reason)
    from .model import model_bytes

    return model_bytes(predictor)
