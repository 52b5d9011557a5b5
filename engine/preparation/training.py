"""Fit a model to a dataset. The model remembers its target's name and bands, its table's reading, and its rows."""

from dataclasses import replace

from ..errors import InputError
from ..forests import OnTree
from ..models import FittedModel, ForestOptions, LearnedRows, TreeOptions, fit_forest, fit_tree, table_digest
from ..models.forest_fitting import Validation
from ..models.options import Options
from ..threads import Progress
from ..wording import quoted
from .dataset import Dataset, Rows

KIND_NAMES = {"classes": "of classes", "number": "that is a number"}


def train_tree(dataset: Dataset, options: TreeOptions) -> FittedModel:
    check_options(dataset, options)
    rows = dataset.training
    return _described(fit_tree(rows.X, rows.y, options, splitter=rows.splitter), dataset, rows)


def train_forest(
    dataset: Dataset, options: ForestOptions, progress: Progress | None = None, on_tree: OnTree | None = None
) -> FittedModel:
    check_options(dataset, options)
    rows, validation = dataset.training, as_validation(dataset.validation)
    model = fit_forest(rows.X, rows.y, options, validation, None, progress, on_tree, splitter=rows.splitter)
    return _described(model, dataset, rows)


def train_on_all_rows(held_out: FittedModel, dataset: Dataset, progress: Progress | None = None) -> FittedModel:
    """Fit a dataset's model again on all its rows, for use. No row is left to score it on, or to choose anything.

    So it keeps the held-out model's class of interest and cut-off, a tree's size and kind of split, and a forest's
    smoothing, ranges and columns drawn. A forest's trees are weighed out of bag.
    """
    rows, growth, options = dataset.all_rows(), held_out.tree.growth, held_out.options
    if growth.overrides:
        raise InputError("A tree that was edited by hand cannot learn from other rows: undo the edits first.")
    if isinstance(options, TreeOptions):
        options = replace(options, max_leaf_nodes=growth.max_leaves, categorical_split=growth.categorical_split)
        model = fit_tree(rows.X, rows.y, options, splitter=rows.splitter)
        if model.tree.n_leaves == 1 < held_out.tree.n_leaves:  # the root now has too many branches for the limit
            model = fit_tree(rows.X, rows.y, replace(options, categorical_split="binary"), splitter=rows.splitter)
    else:
        options = replace(options, max_features=growth.n_drawn)
        model = fit_forest(rows.X, rows.y, options, progress=progress, splitter=rows.splitter, like=held_out.forest)
        model = replace(model, bagging=replace(model.forest, tuning=held_out.forest.tuning))
    target = model.target.with_choices_of(held_out.target)
    return _described(
        replace(model, target=target, learned_all_rows=True, provenance=held_out.provenance), dataset, rows
    )


def check_options(dataset: Dataset, options: Options) -> None:
    """Refuse options that are for another kind of target than the dataset's."""
    if options.target_type.kind != dataset.kind:
        raise InputError(
            f"The criterion {quoted(options.criterion)} does not suit a target {KIND_NAMES[dataset.kind]}."
        )
    if options.class_weight and not dataset.classes:
        raise InputError("A numeric target has no classes to balance.")
    options.check()


def as_validation(rows: Rows | None) -> Validation:
    return (rows.X, rows.y) if rows else None


def _described(model: FittedModel, dataset: Dataset, rows: Rows) -> FittedModel:
    target = model.target.of_column(dataset.target, dataset.reading.unit_of(dataset.target), dataset.cuts)
    model = model.with_target(target).reading_like(dataset.reading)
    digest = table_digest(*(model.ensemble.read(part.X) for part in dataset.own_parts))
    groups = None if dataset.groups is None else dataset.groups.loc[rows.X.index]
    return replace(model, learned=LearnedRows(rows.X, rows.identifiers, groups)).with_provenance(digest=digest)
