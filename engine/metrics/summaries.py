"""Other readings of a confusion matrix."""

from typing import Literal

import numpy as np
import pandas as pd

from ..errors import InputError
from .confusion import ConfusionMatrix, rates, ratio, weighted_mean

Normalisation = Literal["counts", "row", "column", "total"]


def normalised(matrix: ConfusionMatrix, by: Normalisation) -> pd.DataFrame:
    """The counts, or each as a share of its row, its column or the total."""
    counts = matrix.counts
    if by == "counts":
        return counts
    wholes = counts.to_numpy().sum(axis={"row": 1, "column": 0, "total": None}[by], keepdims=True)
    return pd.DataFrame(ratio(counts.to_numpy(), wholes), counts.index, counts.columns)


def difference(first: ConfusionMatrix, second: ConfusionMatrix, by: Normalisation = "counts") -> pd.DataFrame:
    """`second` minus `first`, cell by cell."""
    if not first.counts.index.equals(second.counts.index):
        raise InputError("Two confusion matrices can be compared only if they have the same classes in the same order.")
    return normalised(second, by) - normalised(first, by)


def averages(matrix: ConfusionMatrix) -> pd.DataFrame:
    """The macro, weighted and micro averages of precision, recall, specificity and f1."""
    classes = matrix.per_class()
    micro = {name: float(rate) for name, rate in rates(*classes[["tp", "tn", "fp", "fn"]].sum()).items()}
    macro = {name: classes[name].mean() for name in micro}
    weighted = {name: weighted_mean(classes[name], classes["support"]) for name in micro}
    return pd.DataFrame([macro, weighted, micro], index=pd.Index(["macro", "weighted", "micro"], name="average"))


def ranked_confusions(matrix: ConfusionMatrix) -> pd.DataFrame:
    """The mistakes that were made, commonest first: actual, predicted, rows, and their share of the actual class."""
    counts = matrix.counts
    cells = counts.to_numpy()
    actual, predicted = np.nonzero(cells * (1 - np.eye(len(cells), dtype=np.int8)))
    rows = cells[actual, predicted]
    mistakes = pd.DataFrame(
        {
            "actual": counts.index[actual],
            "predicted": counts.columns[predicted],
            "rows": rows,
            "share": rows / cells.sum(axis=1)[actual],
        }
    )
    return mistakes.sort_values(["rows", "share"], ascending=False, kind="stable", ignore_index=True)


def most_confused(matrix: ConfusionMatrix, most: int) -> np.ndarray:
    """The positions, in class order, of the `most` classes that take part in the most mistakes."""
    classes = matrix.per_class()
    return np.sort(np.argsort(-(classes["fp"] + classes["fn"]).to_numpy(), kind="stable")[:most])
