"""A tree's size in words: what a leaf limit left out, and what depth does on held-out rows."""

from ..evaluation import RoutedRows
from ..models import AUTO, FittedModel
from ..wording import counted

# A difference in accuracy smaller than this would not show in the figures beside it.
VISIBLE = 0.0005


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
    kept, full = sizing.accuracies[sizing.chosen], sizing.accuracies[-1]
    if sizing.by_brier and sizing.limit > 1:
        return (
            f"No size beats always answering the commonest class, so the tree keeps the {model.tree.n_leaves:,} of "
            f"{whole}'s {sizing.full_leaves:,} leaves whose rates hold up best in cross-validation."
        )
    why = "only fit noise" if kept > full else "add too little"
    n_left_out = sizing.full_leaves - model.tree.n_leaves
    return (
        f"{n_left_out:,} of {whole}'s {sizing.full_leaves:,} leaves are left out, as they {why}: "
        f"cross-validation scores {kept:.1%} without them and {full:.1%} with."
    )


def depth_sentence(unlimited: RoutedRows, shown: RoutedRows, rows_name: str) -> str:
    """Return where accuracy peaks in the tree without limits, and whether the shown tree's limits hide the fall."""
    accuracies, best = unlimited.accuracy_by_depth(), unlimited.best_depth()
    peak = f"{rows_name.capitalize()} accuracy peaks at depth {best}, with {accuracies[best]:.1%}"
    if accuracies[-1] > accuracies[best] - VISIBLE:
        return f"{peak}. Even with no limit, depth does no harm here."
    sentence = f"{peak}, and falls to {accuracies[-1]:.1%} in the full tree."
    if len(shown.tree) < len(unlimited.tree) and shown.accuracy > accuracies[-1] + VISIBLE:
        return f"{sentence} Your tree's limits hide that harm: it scores {shown.accuracy:.1%}."
    return sentence
