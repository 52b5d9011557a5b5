"""The words that keep a figure in proportion: its baseline, the few rows behind it, the cut-off that shaped it."""

from typing import Any

import numpy as np

from ..display import readable
from ..evaluation import NumberScore, Score
from ..explaining import DecisionMap
from ..metrics import ConfusionMatrix, Residuals, wilson_interval
from ..targets import Quantity, Target
from ..wording import category_text, counted, listed, per_cent, quoted
from .words import PLAIN, Words

SMALL_LEAF = 20  # with fewer rows, even a unanimous leaf may be wrong one time in six
NOT_PROMISED = "Later rows can differ from earlier ones, so under a split by time this is measured, not promised."


def score_sentences(score: Score, subject: str = "The model", words: Words = PLAIN) -> list[str]:
    """How good a model is. One that only ranks well leads with that, since its accuracy hides what it is good for."""
    rows = words.renamed(score.rows)
    if isinstance(score, NumberScore):
        found, text = score.residuals, score.quantity.text
        error = f"{subject} is typically off by {text(found.mae)} on {rows}. {baseline_sentence(score)}"
        return [error, coverage_sentence(found, score.quantity)] if found.has_ranges else [error]
    baseline, ranking, label = score.baseline, score.ranking, quoted(category_text(score.positive))
    accuracy = f"is right on {score.accuracy:.1%} of {rows}. {baseline.sentence(score.accuracy, just_given=True)}"
    if not score.only_ranks:
        return [f"{subject} {accuracy}"]
    ranked, members = (words.rows, f"that {words.outcome}") if words.outcome else (label, f"{label} {words.rows}")
    return [
        f"{subject} ranks {ranked} better than chance: the top tenth holds {ranking.n_in_top_tenth:,.0f} of the "
        f"{ranking.n_members:,} {members}, {ranking.top_tenth_lift:.1f} times as many as by chance "
        f"(AUC {ranking.auc:.2f}).",
        f"Accuracy hides that: it {accuracy}",
    ]


def baseline_sentence(score: Score) -> str:
    """What always giving one answer would score, with a warning if the model does no better."""
    if not isinstance(score, NumberScore):
        return score.baseline.sentence(score.accuracy)
    off = score.quantity.text(score.residuals.baseline.mae)
    if score.beats_baseline:
        return f"Always answering the mean is off by {off}."
    return f"That is no better than always answering the mean, which is off by {off}."


def error_sentence(residuals: Residuals, quantity: Quantity) -> str:
    """Such as `Typically off by $14,000; always answering the mean is off by $58,000.`"""
    own, baseline = quantity.text(residuals.mae), quantity.text(residuals.baseline.mae)
    if residuals.beats_baseline:
        return f"Typically off by {own}; always answering the mean is off by {baseline}."
    return f"Typically off by {own}, which is no better than always answering the mean: that is off by {baseline}."


def coverage_sentence(residuals: Residuals, quantity: Quantity) -> str:
    """The coverage that the ranges aim at, beside what they reached."""
    low, high = residuals.intervals().loc["coverage", ["low", "high"]]
    return (
        f"Its {per_cent(quantity.coverage)} ranges hold {residuals.coverage:.1%} of the actual values "
        f"({low:.1%} to {high:.1%}), and are {quantity.text(residuals.width)} wide on average."
    )


def cutoff_offer(positive: Any, cutoff: float) -> str:
    """What to do with a model that only ranks well. `cutoff` is the one that flags a tenth of the rows."""
    return f"A cut-off of {per_cent(cutoff)} for {quoted(category_text(positive))} would flag about the top tenth."


def flagging_sentence(matrix: ConfusionMatrix, index: int, words: Words = PLAIN) -> str:
    """The precision and the recall of the class at `index`, in plain words. A high accuracy can hide a low recall."""
    score, label = matrix.per_class().iloc[index], matrix.counts.index.tolist()[index]
    n_flagged, n_right, n_actual = int(score["tp"] + score["fp"]), int(score["tp"]), int(score["support"])
    as_label = "" if words.outcome else f" as {words.called(label)}"
    if not n_actual:
        return f"It flags {words.count(n_flagged)}{as_label}, and none really {words.outcome or 'is'}."
    if not n_flagged:
        missed = f"{n_actual:,} that really {words.outcome or _are(n_actual)}"
        return f"It flags no {words.row}{as_label}, and so misses the {missed}."
    return (
        f"It flags {words.count(n_flagged)}{as_label}, and is right about {n_right:,} "
        f"({share_text(score['precision'])}). "
        f"That finds {share_text(score['recall'])} of the {n_actual:,} that really {words.are(label, n_actual)}."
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


def cutoff_text(target: Target) -> str:
    """A target's cut-off in words, such as `“Yes” from a share of 25%`; or nothing."""
    option = getattr(target, "cutoff_option", None) or {}
    return "".join(f"{quoted(label)} from a share of {per_cent(share)}" for label, share in option.items())


def map_note(plane: DecisionMap) -> str:
    """Return how the other columns are held and which rows are plotted, or nothing if the map shows everything."""
    sentences = []
    if plane.held:
        values = listed(f"{name} = {category_text(readable(value))}" for name, value in plane.held.items())
        sentences.append(f"Other columns are held at a median or commonest value ({values}), so a row may differ.")
    n_plotted = np.count_nonzero(~np.isnan(plane.across.points + plane.up.points))
    if n_plotted < plane.n_rows:
        sentences.append(f"{n_plotted:,} of {counted(plane.n_rows, 'row')} are plotted.")
    return " ".join(sentences)
