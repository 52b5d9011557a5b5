"""A tree's size in words: what a leaf limit left out, and what depth does on held-out rows."""

from ..evaluation import RoutedRows
from ..models import AUTO, FittedModel
from ..targets import Quantity, Target
from ..wording import counted, quoted
from .phrases import value_text

# A difference in accuracy smaller than this would not show in the figures beside it.
VISIBLE = 0.0005
SCORE_NAMES = {"classes": "accuracy", "number": "error (RMSE)"}  # by the kind of target


def score_text(target: Target, score: float) -> str:
    """Return a tree's accuracy, or its RMSE."""
    return value_text(target, score) if isinstance(target, Quantity) else f"{score:.1%}"


def baseline_text(routed: RoutedRows) -> str:
    """Return such as `answering “No” scores 73.5%`."""
    score = score_text(routed.tree.target, routed.baseline)
    if isinstance(routed.tree.target, Quantity):
        return f"answering the mean has an RMSE of {score}"
    return f"answering {quoted(routed.commonest.commonest)} scores {score}"


def baseline_note(routed: RoutedRows) -> str:
    """Return what always giving one answer would score, with a warning if the tree does no better."""
    if not isinstance(routed.tree.target, Quantity):
        return routed.commonest.sentence(routed.score)
    return f"Always {baseline_text(routed)}{'' if routed.beats_baseline else ', and the tree does no better'}."


def size_sentence(model: FittedModel) -> str:
    """Return what the leaf limit left out and why; nothing if there is no limit."""
    was_chosen = model.options.categorical_split == AUTO and model.tree.growth.categorical_split == "binary"
    if not was_chosen:
        return _left_out(model, "full ID3")
    why = "Categories are split in two groups, which did better in cross-validation than a branch each."
    return f"{_left_out(model, 'the full tree')} {why}"


def _left_out(model: FittedModel, whole: str) -> str:
    limit, sizing = model.tree.growth.max_leaves, model.sizing
    if limit is None:
        return ""
    if sizing is None:
        if "max_leaf_nodes" not in model.tree.stop_reasons:
            return f"The limit of {counted(limit, 'leaf', 'leaves')} leaves nothing out."
        return f"Only the splits that gain most are kept, up to {counted(limit, 'leaf', 'leaves')}."
    if sizing.limit == sizing.full_leaves:
        if {"max_depth", "min_samples_leaf", "min_gain", "pruned"}.intersection(model.tree.stop_reasons):
            return "Only its settings keep the tree this small: in cross-validation, no smaller one did as well."
        return f"Nothing is left out: in cross-validation, no smaller tree did as well as {whole}."
    is_number = isinstance(model.target, Quantity)
    kept, full = (sizing.rmses if is_number else sizing.accuracies)[[sizing.chosen, -1]]
    if not is_number and sizing.by_brier and sizing.limit > 1:
        return (
            f"No size beats always answering the commonest class, so the tree keeps the {model.tree.n_leaves:,} of "
            f"{whole}'s {sizing.full_leaves:,} leaves whose rates hold up best in cross-validation."
        )
    why = "only fit noise" if (kept < full if is_number else kept > full) else "add too little"
    n_left_out = sizing.full_leaves - model.tree.n_leaves
    return (
        f"{n_left_out:,} of {whole}'s {sizing.full_leaves:,} leaves are left out, as they {why}: "
        f"cross-validation {'has an RMSE of' if is_number else 'scores'} {score_text(model.target, kept)} without them "
        f"and {score_text(model.target, full)} with."
    )


def depth_sentence(unlimited: RoutedRows, shown: RoutedRows, rows_name: str) -> str:
    """Return where the tree without limits does best, and whether the shown tree's limits hide the harm beyond."""
    scores, best, target = unlimited.scores_by_depth, unlimited.best_depth(), unlimited.tree.target
    if isinstance(target, Quantity):
        peaks, falls, has, sign, visible = "is least", "rises", "has", -1, 0.5 / 10**target.decimals
    else:
        peaks, falls, has, sign, visible = "peaks", "falls", "scores", 1, VISIBLE
    name = SCORE_NAMES[target.kind]
    peak = f"{rows_name.capitalize()} {name} {peaks} at depth {best}, with {score_text(target, scores[best])}"
    if sign * (scores[best] - scores[-1]) < visible:
        return f"{peak}. Even with no limit, depth does no harm here."
    sentence = f"{peak}, and {falls} to {score_text(target, scores[-1])} in the full tree."
    if len(shown.tree) < len(unlimited.tree) and sign * (shown.score - scores[-1]) > visible:
        return f"{sentence} Your tree's limits hide that harm: it {has} {score_text(target, shown.score)}."
    return sentence
