"""Rows whose classes are known, with a model's answers, as every page downloads them."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from ..preparation.dataset import ROW_NUMBER
from ..trees import category_text

ACTUAL, PREDICTION = "actual", "prediction"


def answered_rows(
    keys: pd.DataFrame, X: pd.DataFrame, actual: Any, predicted: Any, shares: pd.DataFrame | None = None
) -> pd.DataFrame:
    """Each row's number and identifier, its actual and predicted class, each class's share, and then its cells.

    All five hold the same rows in the same order. `keys` is as `Rows.keys` gives it, and `shares` has a column a class.
    """
    answers = {ACTUAL: np.asarray(actual), PREDICTION: np.asarray(predicted)}
    if shares is not None:
        answers |= dict(zip(share_names(shares.columns.tolist()), shares.to_numpy().T, strict=True))
    cells = X.drop(columns=keys.columns[1:], errors="ignore")
    number, *names = unused_names([ROW_NUMBER, *answers], [*keys.columns[1:], *cells.columns])
    added = pd.DataFrame(dict(zip(names, answers.values(), strict=True)))
    parts = [keys.set_axis([number, *keys.columns[1:]], axis=1), added, cells]
    return pd.concat([part.reset_index(drop=True) for part in parts], axis=1)


def share_names(classes: Iterable[Any]) -> list[str]:
    return [f"share_{category_text(label)}" for label in classes]


def unused_names(wanted: list[str], taken: Iterable[str]) -> list[str]:
    """The wanted names, all ending in `_2`, `_3` and so on if any of them is taken."""
    names, attempt, used = wanted, 1, set(taken)
    while not used.isdisjoint(names):
        attempt += 1
        names = [f"{name}_{attempt}" for name in wanted]
    return names
