"""Calls an ONNX model as docs/exporting.md says to."""

import numpy as np
import onnxruntime
import pandas as pd


def session_of(model):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def as_input(cells, wanted):
    if wanted.type == "tensor(string)":
        return cells.astype("str").fillna("").to_numpy(object)
    if cells.dtype.kind == "M":
        cells = (cells - pd.Timestamp(0)).dt.total_seconds()
    return cells.to_numpy(float, na_value=np.nan)


def in_onnx(model, X):
    """Return each output by its name. `model` is the file's bytes or its path."""
    session = session_of(model)
    outputs = session.run(None, {each.name: as_input(X[each.name], each) for each in session.get_inputs()})
    return dict(zip((each.name for each in session.get_outputs()), outputs, strict=True))
