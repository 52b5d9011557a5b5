"""Summaries of a confusion matrix: shares, averages, commonest mistakes, and its class of interest."""

from typing import Literal

import numpy as np
import pandas as pd

from ..errors import InputError
from ..wording import category_text
from .confusion import ConfusionMatrix, rates, ratio, weighted_mean

Normalisation = Literal["counts", "row", "column", "total"]
FEWEST_OF_INTEREST = 10
NO_AND_YES = (("0", "1"), ("no", "yes"), ("n", "y"), ("false", "true"))


def normalised(matrix: ConfusionMatrix, by: Normalisation) -> pd.DataFrame:
    """Return the counts, or each as a share of its row, its column or the total."""
    counts = matrix.counts
    if by == "counts":
        return counts
    wholes = counts.to_numpy().sum(axis={"row": 1, "column": 0, "total": None}[by], keepdims=True)
    return pd.DataFrame(ratio(counts.to_numpy(), wholes), counts.index, counts.columns)


def difference(first: ConfusionMatrix, second: ConfusionMatrix, by: Normalisation = "counts") -> pd.DataFrame:
    """Return `second` minus `first`, cell by cell."""
    if not first.counts.index.equals(second.counts.index):
        raise InputError("Two confusion matrices can be compared only if they have the same classes in the same order.")
    return normalised(second, by) - normalised(first, by)


def averages(matrix: ConfusionMatrix) -> pd.DataFrame:
    """Return the macro, weighted and micro averages of precision, recall, specificity and f1."""
    classes = matrix.per_class()
    micro = {name: float(rate) for name, rate in rates(*classes[["tp", "tn", "fp", "fn"]].sum()).items()}
    macro = {name: classes[name].mean() for name in micro}
    weighted = {name: weighted_mean(classes[name], classes["support"]) for name in micro}
    return pd.DataFrame([macro, weighted, micro], index=pd.Index(["macro", "weighted", "micro"], name="average"))


def ranked_confusions(matrix: ConfusionMatrix) -> pd.DataFrame:
    """Return the mistakes, commonest first: actual, predicted, rows, and their share of the actual class."""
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
    """Return the indices, ascending, of the `most` classes that take part in the most mistakes."""
    classes = matrix.per_class()
    return np.sort(np.argsort(-(classes["fp"] + classes["fn"]).to_numpy(), kind="stable")[:most])


def usual_positive(counts: pd.Series) -> int:
    """Return the index of the class of interest until one is chosen, given each class's number of rows.

    Of 0 and 1, no and yes, or false and true, it is the second. Otherwise it is the rarest, and of equals the last.
    Among more than two, classes with under `FEWEST_OF_INTEREST` rows are skipped, unless all are that small.
    """
    names = [category_text(label).casefold() for label in counts.index.tolist()]
    for no, yes in NO_AND_YES:
        if sorted(names) == [no, yes]:
            return names.index(yes)
    counts = counts.reset_index(drop=True)
    if len(counts) > 2 and counts.max() >= FEWEST_OF_INTEREST:
        counts = counts[counts >= FEWEST_OF_INTEREST]
    return int(counts[::-1].idxmin())
