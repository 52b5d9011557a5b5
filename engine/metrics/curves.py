"""One class against the rest, as the share of the vote needed to predict it goes from all to none."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import TIE
from .confusion import ratio


@dataclass(frozen=True, eq=False)
class Curves:
    """`points` has a row for each distinct share, highest first, after one that flags no row at all.

    Its columns are cutoff, tp, fp, the share of all rows flagged, false_positive_rate, recall and precision.
    `prevalence` is the precision of guessing.
    """

    points: pd.DataFrame
    roc_auc: float
    average_precision: float
    prevalence: float

    @property
    def n_rows(self) -> int:
        return int(self.points[["tp", "fp"]].iloc[-1].sum())

    @property
    def least_flagged(self) -> float:
        """The part of the rows that tie for the highest share, and so are flagged together or not at all."""
        return float(self.points["flagged"].iloc[1])

    def thinned(self, most: int) -> pd.DataFrame:
        """At most `most` points, both ends included, evenly spread along the ROC curve."""
        if len(self.points) <= most:
            return self.points
        travelled = (self.points["false_positive_rate"].fillna(0) + self.points["recall"].fillna(0)).to_numpy()
        return self.points.iloc[np.unique(np.searchsorted(travelled, np.linspace(0, travelled[-1], most)))]


def curves(is_member: np.ndarray, shares: np.ndarray) -> Curves:
    """A class's ROC, precision-recall and gains curves, from which rows belong to it and each row's share for it."""
    order = np.argsort(-shares)
    descending = shares[order]
    last_of_each = np.flatnonzero(-np.diff(descending, append=-np.inf) > TIE)
    tp = np.concatenate([[0], np.cumsum(is_member[order])[last_of_each]])
    fp = np.concatenate([[0], last_of_each + 1]) - tp
    recall, false_positive_rate, precision = ratio(tp, tp[-1]), ratio(fp, fp[-1]), ratio(tp, tp + fp)
    points = pd.DataFrame(
        {
            "cutoff": np.concatenate([[np.inf], descending[last_of_each]]),
            "tp": tp,
            "fp": fp,
            "flagged": (tp + fp) / len(shares),
            "false_positive_rate": false_positive_rate,
            "recall": recall,
            "precision": precision,
        }
    )
    return Curves(
        points,
        roc_auc=float(np.trapezoid(recall, false_positive_rate)),
        average_precision=float(np.diff(recall) @ precision[1:]),
        prevalence=float(precision[-1]),
    )
