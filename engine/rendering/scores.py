"""A model's score in sentences, beside what keeps it in proportion: its baseline, its ranges and its recall."""

from ..evaluation import NumberScore, Score
from ..metrics import ConfusionMatrix, Residuals, margin_of_mean
from ..scoring import Batch
from ..targets import Quantity
from ..wording import category_text, per_cent, quoted
from .formats import share_text
from .words import PLAIN, Words

NOT_PROMISED = "Later rows can differ from earlier ones, so under a split by time this is measured, not promised."


def score_sentences(score: Score, subject: str = "The model", words: Words = PLAIN) -> list[str]:
    """How good a model is. One that only ranks well leads with that, since its accuracy hides what it is good for."""
    rows = words.renamed(score.rows)
    if isinstance(score, NumberScore):
        found, text = score.residuals, score.quantity.text
        error = f"{subject} is typically off by {text(found.mae)} on {rows}. {score.baseline_sentence}"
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


def found_sentence(batch: Batch, words: Words = PLAIN) -> str:
    """How many of a list's known members of the class of interest are flagged; or nothing, if it knows of none."""
    positive = batch.predictor.model.positive
    if not (members := batch.are_actually(positive)).any():
        return ""
    n_members, n_found = int(members.sum()), int(members[batch.ranking(positive).is_flagged].sum())
    are = words.are(batch.predictor.classes.label(positive), n_members)
    return f"Of the {n_members:,} that really {are}, {n_found:,} {_are(n_found)} flagged."


def bias_sentence(residuals: Residuals, quantity: Quantity) -> str:
    """Which way the estimates lean, if that is much of their error and more than chance; or nothing."""
    if abs(residuals.bias) <= max(residuals.mae / 2, float(margin_of_mean(residuals.errors, residuals.groups))):
        return ""
    way = "high" if residuals.bias > 0 else "low"
    return f"Its estimates run {way}, by {quantity.text(abs(residuals.bias))} on average."


def _are(n_rows: int) -> str:
    return "is" if n_rows == 1 else "are"
