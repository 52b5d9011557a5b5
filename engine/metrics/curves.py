"""ROC, precision-recall, gains and calibration curves of one class against the rest, and their summary."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.metrics import auc, confusion_matrix_at_thresholds

from ..arrays import TIE
from .confusion import ratio
from .significance import wilson_interval

N_BINS = 10
TIE_DECIMALS = round(-np.log10(TIE))  # shares are rounded, so that the order of adding votes cannot part equal ones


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

    def thinned(self, most: int) -> pd.DataFrame:
        """Return at most `most` points, both ends included, evenly spread along the ROC curve."""
        if len(self.points) <= most:
            return self.points
        travelled = (self.points["false_positive_rate"].fillna(0) + self.points["recall"].fillna(0)).to_numpy()
        return self.points.iloc[np.unique(np.searchsorted(travelled, np.linspace(0, travelled[-1], most)))]


def curves(is_member: np.ndarray, shares: np.ndarray) -> Curves:
    """Return a class's ROC, precision-recall and gains curves, given whether each row is of it, and its share."""
    _, fp, _, tp, cutoffs = confusion_matrix_at_thresholds(is_member, shares.round(TIE_DECIMALS), pos_label=True)
    tp, fp = np.r_[0, tp].astype(np.int64), np.r_[0, fp].astype(np.int64)
    recall, false_positive_rate, precision = ratio(tp, tp[-1]), ratio(fp, fp[-1]), ratio(tp, tp + fp)
    points = pd.DataFrame(
        {
            "cutoff": np.r_[np.inf, cutoffs],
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
        roc_auc=float(auc(false_positive_rate, recall)),
        average_precision=float(np.diff(recall) @ precision[1:]),
        prevalence=float(precision[-1]),
    )


@dataclass(frozen=True, eq=False)
class Calibration:
    """`bins` has a row for each tenth of the scale that holds any rows, lowest first.

    Its columns are n_rows, their mean share, the rate of the class among them, and that rate's 95% interval, low to
    high. `brier` is the mean squared difference between a row's share and 1 or 0.
    """

    bins: pd.DataFrame
    brier: float


def calibration(is_member: np.ndarray, shares: np.ndarray) -> Calibration:
    """Return a class's actual rate against its predicted share, given whether each row is of it, and its share."""
    tenths = np.searchsorted(np.linspace(0, 1, N_BINS + 1)[1:-1], shares - TIE)
    groups = pd.DataFrame({"share": shares, "rate": is_member}).groupby(tenths)
    bins = groups.mean().assign(n_rows=groups.size())
    bins[["low", "high"]] = list(map(wilson_interval, groups["rate"].sum(), bins["n_rows"]))
    return Calibration(bins.reset_index(drop=True), _brier(is_member, shares))


def _brier(is_member: np.ndarray, shares: np.ndarray) -> float:
    return float(np.mean((shares - is_member) ** 2))


@dataclass(frozen=True)
class RankingScores:
    """How well a class's shares put its rows first. A figure that the rows leave undefined is NaN."""

    auc: float
    average_precision: float
    brier: float
    n_members: int
    n_in_top_tenth: float  # members among the tenth with the highest shares; rows that tie at its edge count in part
    p_value: float  # of the one-sided Mann-Whitney test that members have higher shares

    @property
    def top_tenth_lift(self) -> float:
        """The class's rate in the top tenth, over its rate in all the rows."""
        return float(ratio(10 * self.n_in_top_tenth, self.n_members))

    def figures(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in ("auc", "average_precision", "top_tenth_lift", "brier")}


def ranking_scores(is_member: np.ndarray, shares: np.ndarray) -> RankingScores:
    """Return a class's scores, given whether each row is of it, and its share."""
    found, rounded = curves(is_member, shares), shares.round(TIE_DECIMALS)
    p_value = 1.0
    if is_member.any() and not is_member.all() and np.ptp(rounded):
        p_value = float(stats.mannwhitneyu(rounded[is_member], rounded[~is_member], alternative="greater").pvalue)
    n_in_top_tenth = float(np.interp(0.1, found.points["flagged"], found.points["tp"]))
    brier, n_members = _brier(is_member, shares), int(np.count_nonzero(is_member))
    return RankingScores(found.roc_auc, found.average_precision, brier, n_members, n_in_top_tenth, p_value)
