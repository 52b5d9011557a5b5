"""Fit a tree or a forest to a table."""

from dataclasses import replace
from itertools import count
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ..arrays import Array
from ..encoding import Schema, as_frame
from ..errors import InputError
from ..forests import OnTree, TreeScores, collect_ballots
from ..forests.bagging import grow_trees
from ..forests.scores import OutOfBag, measure_out_of_bag
from ..forests.smoothing import RowSample, Smoothing, smoothing_sample
from ..forests.tuning import best_candidate, candidates, count_pilot_trees, run_pilots
from ..splitters import AT_RANDOM, Splitter
from ..targets import Classes, Target
from ..threads import Progress
from ..trees import EncodedTable, Ensemble, Tree, prune
from ..trees.grower import grow
from ..trees.leaf_limit import limit_leaves
from ..trees.sizing import Sizing, choose_size
from ..trees.training import Training
from ..voting import MAJORITY
from .fitted import Bagging, FittedModel
from .options import AUTO, ForestOptions, TreeOptions
from .predictor import Predictor

Validation: TypeAlias = tuple[Any, Any] | None  # X and y


def fit_tree(
    X: Any,
    y: Any,
    options: TreeOptions,
    sample_weight: Any = None,
    *,
    splitter: Splitter = AT_RANDOM,
    schema: Schema | None = None,
) -> FittedModel:
    """Grow the full tree, then cut it to its leaf limit, then prune it."""
    options.check()
    frame, schema, target, labels = _learn(X, y, schema)
    growth = options.growth(target, labels, sample_weight)
    training = Training.prepare(schema, frame, target, labels, growth, sample_weight, splitter=splitter)
    tree, sizing = grow(training, growth, training.entries(growth)).tree, None
    if options.max_leaf_nodes is not None:
        tree, sizing = _sized(tree, training, frame, options)
    [tree] = Ensemble([tree]).profiled(frame, training.counted).trees
    if options.prune_confidence is not None:
        tree = prune(tree, options.prune_confidence)
    return FittedModel(Ensemble([tree]), target, options, sizing=sizing, split=splitter.split)


def _sized(full: Tree, training: Training, frame: pd.DataFrame, options: TreeOptions) -> tuple[Tree, Sizing | None]:
    """Cut a tree to its leaf limit. Cross-validation settles whichever of that and `categorical_split` is "auto"."""
    given = None if options.max_leaf_nodes == AUTO else int(options.max_leaf_nodes or 0)
    tries_groups = options.categorical_split == AUTO and _has_three_categories(training)
    if given and not tries_groups:
        return _limited(full, given), None
    table = EncodedTable(training.schema, frame)
    sizing = choose_size(full, training, table, given)
    tree = _limited(full, given or sizing.limit)
    if tries_groups:
        growth = replace(full.growth, categorical_split="binary")
        full = grow(training, growth, training.entries(growth)).tree
        rival = choose_size(full, training, table, given)
        root_does_not_fit = tree.n_leaves == 1 < min(sizing.limit, full.n_leaves)  # though those of the folds may have
        if root_does_not_fit or rival.beats(sizing):
            tree, sizing = _limited(full, given or rival.limit), rival
    return tree, None if given else sizing


def _limited(full: Tree, limit: int) -> Tree:
    return replace(limit_leaves(full, limit), growth=replace(full.growth, max_leaves=limit))


def _has_three_categories(training: Training) -> bool:
    """Whether some column does, counting "missing". Otherwise every split has two branches anyway."""
    categorical = np.flatnonzero(training.codes.columns["categorical"]).tolist()
    return any(np.count_nonzero(np.bincount(training.codes.of(column))) > 2 for column in categorical)


def fit_forest(
    X: Any,
    y: Any,
    options: ForestOptions,
    validation: Validation = None,
    sample_weight: Any = None,
    progress: Progress | None = None,
    on_tree: OnTree | None = None,
    *,
    splitter: Splitter = AT_RANDOM,
    smoothing: Smoothing | None = None,
    schema: Schema | None = None,
) -> FittedModel:
    """Grow the trees, and weigh them on the validation rows if there are any, else on their out-of-bag rows.

    `on_tree` gets each of the forest's trees as soon as it has grown. Progress is in trees, pilots' included.
    Unless `smoothing` is given, it is chosen out of bag or, under a split by time, on later rows.
    """
    options.check()
    frame, schema, target, labels = _learn(X, y, schema)
    plans, n_jobs = options.plans(options.growth(target, labels, sample_weight), len(schema.features)), options.n_jobs
    validation_rows = _read_validation(schema, target, validation)  # now, so that a fault in them wastes no fit
    by_time, later = splitter.split.kind == "time", None
    if by_time and validation and validation_rows:
        later = _later_rows(schema.select(as_frame(validation[0])), validation_rows[1], plans[0].class_weights)
    # No row is later than a forest that learns from the latest, so a pilot on the earlier ones chooses its smoothing.
    smooths_by_pilot = by_time and not later and not smoothing
    tries = candidates(len(schema.features)) if options.is_tuned else {plans[0].n_drawn: ""} if smooths_by_pilot else {}
    n_grown, n_trees = count(1), len(plans) + count_pilot_trees(len(plans), len(tries))

    def report(_: Tree) -> None:
        if progress:
            progress(next(n_grown), n_trees)

    def keep(tree: Tree) -> None:
        if on_tree:
            on_tree(tree)
        report(tree)

    training, tuning = Training.prepare(schema, frame, target, labels, plans[0], sample_weight, n_jobs, splitter), None
    if tries:
        pilots = run_pilots(frame, training, plans, tries, later, n_jobs, report)
        plans = [replace(plan, n_drawn=best_candidate(pilots)) for plan in plans]
        tuning = pilots if options.is_tuned else None
        if smooths_by_pilot:
            smoothing = Smoothing(float(pilots["smoothing"][plans[0].n_drawn]))
    ensemble, bags = grow_trees(training, plans, n_jobs, keep)
    ensemble = ensemble.profiled(frame, training.counted, n_jobs)
    n_counted = int(np.count_nonzero(training.counted))
    if smoothing is None:
        sample = smoothing_sample(later or RowSample.of(frame, training), len(plans))
        smoothing = Smoothing(evidence=(ensemble, None if later else bags, sample, n_jobs))
    del training

    table = ensemble.read_to_predict(frame)
    out_of_bag = measure_out_of_bag(ensemble, bags, table, labels, n_counted, n_jobs)
    scores = _tree_scores(ensemble, out_of_bag, validation_rows, n_jobs)
    bagging = Bagging(scores, out_of_bag, smoothing, tuning)
    model = FittedModel(ensemble, target, options, bagging, split=splitter.split)
    if options.voting == MAJORITY.name:
        return model
    out_of_bag = replace(out_of_bag, totals=Predictor.of(model).out_of_bag_totals(table))
    return replace(model, bagging=replace(bagging, out_of_bag=out_of_bag))


def reweighted(model: FittedModel, validation: Validation, power: float) -> FittedModel:
    """Return the same forest, weighted as `fit_forest` would have with these validation rows and this power."""
    rows = _read_validation(model.schema, model.target, validation)
    scores = _tree_scores(model.ensemble, model.forest.out_of_bag, rows, model.options.n_jobs)
    return replace(model, bagging=replace(model.forest, tree_scores=scores)).with_options(weight_power=power)


def _learn(X: Any, y: Any, schema: Schema | None) -> tuple[pd.DataFrame, Schema, Target, Array]:
    frame = as_frame(X)
    schema = schema or Schema.learn(frame)
    target, labels = Classes.learn(y, len(frame))
    return frame, schema, target, labels


def _read_validation(schema: Schema, target: Target, validation: Validation) -> tuple[EncodedTable, Array] | None:
    if validation is None:
        return None
    table = EncodedTable(schema, validation[0])
    actual = target.encode(validation[1], table.n_rows)
    if not (actual < len(target)).any():
        raise InputError("No validation row has a class that the training rows have, so they cannot weigh the trees.")
    return table, actual


def _later_rows(frame: pd.DataFrame, actual: Array, class_weights: tuple[float, ...] | None) -> RowSample:
    """Validation rows, weighted by class as training rows are."""
    weights = pd.Series(class_weights, dtype=float).reindex(actual, fill_value=1.0).to_numpy()
    return RowSample(frame, np.arange(len(frame)), actual, weights if weights.any() else np.ones(len(frame)))


def _tree_scores(
    ensemble: Ensemble, out_of_bag: OutOfBag, validation: tuple[EncodedTable, Array] | None, n_jobs: int | None
) -> TreeScores:
    if validation is None:
        return out_of_bag.tree_scores
    table, actual = validation
    return TreeScores.measure("validation", collect_ballots(ensemble, table, n_jobs), [actual] * len(ensemble))
