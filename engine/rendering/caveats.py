"""The words that keep a figure in proportion: its baseline, the few rows behind it, the cut-off that shaped it."""

from collections.abc import Mapping
from typing import Any

from ..metrics import Baseline, ConfusionMatrix, wilson_interval
from ..trees import category_text
from ..wording import counted, per_cent, quoted

SMALL_LEAF = 20  # with fewer rows, even a unanimous leaf may be wrong one time in six


def baseline_sentence(accuracy: float, baseline: Baseline, just_given: bool = False) -> str:
    """What the commonest class would score, with a warning if `accuracy` is no better.

    The warning names the accuracy, unless the sentence before has just given it.
    """
    guess = f"answering {quoted(baseline.commonest)}"
    if baseline.is_beaten_by(accuracy):
        return f"Always {guess} would score {baseline.accuracy:.1%}."
    subject = "That" if just_given else f"At {accuracy:.1%}, this"
    return f"{subject} is no better than always {guess}, which scores {baseline.accuracy:.1%}."


def flagging_sentence(matrix: ConfusionMatrix, place: int) -> str:
    """The precision and the recall of the class at `place`, in plain words. A high accuracy can hide a low recall."""
    score, label = matrix.per_class().iloc[place], quoted(category_text(matrix.counts.index.tolist()[place]))
    n_flagged, n_right, n_actual = int(score["tp"] + score["fp"]), int(score["tp"]), int(score["support"])
    if not n_actual:
        return f"It flags {counted(n_flagged, 'row')} as {label}, and none really is."
    if not n_flagged:
        return f"It flags no row as {label}, and so misses the {n_actual:,} that really {_are(n_actual)}."
    return (
        f"It flags {counted(n_flagged, 'row')} as {label}, and is right about {n_right:,} "
        f"({share_text(score['precision'])}). "
        f"That finds {share_text(score['recall'])} of the {n_actual:,} that really {_are(n_actual)} {label}."
    )


def _are(n_rows: int) -> str:
    return "is" if n_rows == 1 else "are"


def share_text(share: float) -> str:
    """A share in whole per cents, which is 0% or 100% only if it is exactly so."""
    if 0 < round(share, 9) <= 0.005:
        return "under 1%"
    if 0.995 <= round(share, 9) < 1:
        return "over 99%"
    return f"{abs(share):.0%}"


def fine_share(share: float) -> str:
    """One row's share to a tenth of a per cent, since it may lie close to the cut-off."""
    return f"{share:.1%}" if 0.005 < share < 0.995 else share_text(share)


def leaf_share(share: float, n_rows: int, is_weighted: bool = False) -> str:
    """A class's share of a node, with the training rows behind it: `43% of 512 rows`, `100% of only 2 rows`."""
    rows = counted(int(n_rows), "weighted row" if is_weighted else "row")
    return f"{share_text(share)} of {'only ' if n_rows < SMALL_LEAF else ''}{rows}"


def small_leaf_note(share: float, n_rows: int) -> str:
    """For a small node, a sentence with the 95% Wilson interval of its share. For any other, nothing."""
    if n_rows >= SMALL_LEAF:
        return ""
    low, high = wilson_interval(round(share * n_rows), n_rows)
    return f"That is too few to be sure: the true share could be anywhere from {low:.0%} to {high:.0%}."


def cutoff_text(cutoff: Mapping[Any, float]) -> str:
    """An estimator's `cutoff` option in words: `“Yes” from a share of 25%`."""
    [(label, share)] = cutoff.items()
    return f"{quoted(label)} from a share of {per_cent(share)}"
