"""A tree's size in words: what a leaf limit left out, and what depth does on held-out rows."""

from ..evaluation import RoutedRows
from ..models import AUTO, FittedModel
from ..targets import Classes
from ..wording import counted
from .tree_words import tree_words
from .words import WORDS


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
    target = model.target
    if isinstance(target, Classes) and sizing.by_brier and sizing.limit > 1:
        return (
            f"No size beats always answering the commonest class, so the tree keeps the {model.tree.n_leaves:,} of "
            f"{whole}'s {sizing.full_leaves:,} leaves whose rates hold up best in cross-validation."
        )
    kept, full = tree_words(model.tree).scores_of(sizing)[[sizing.chosen, -1]]
    why = "only fit noise" if target.score_sign * (kept - full) > 0 else "add too little"
    n_left_out = sizing.full_leaves - model.tree.n_leaves
    return (
        f"{n_left_out:,} of {whole}'s {sizing.full_leaves:,} leaves are left out, as they {why}: "
        f"cross-validation {WORDS[target.kind].scores} {target.score_text(kept)} without them "
        f"and {target.score_text(full)} with."
    )


def depth_sentence(unlimited: RoutedRows, shown: RoutedRows, rows_name: str) -> str:
    """Return where the tree without limits does best, and whether the shown tree's limits hide the harm beyond."""
    scores, best, target = unlimited.scores_by_depth, unlimited.best_depth(), unlimited.tree.target
    words, sign, visible = WORDS[target.kind], target.score_sign, tree_words(unlimited.tree).least_visible
    peak = f"{words.score_name} {words.peaks} at depth {best}, with {target.score_text(scores[best])}"
    peak = f"{rows_name.capitalize()} {peak}"
    if sign * (scores[best] - scores[-1]) < visible:
        return f"{peak}. Even with no limit, depth does no harm here."
    sentence = f"{peak}, and {words.falls} to {target.score_text(scores[-1])} in the full tree."
    if len(shown.tree) < len(unlimited.tree) and sign * (shown.score - scores[-1]) > visible:
        return f"{sentence} Your tree's limits hide that harm: it {words.scores} {target.score_text(shown.score)}."
    return sentence
