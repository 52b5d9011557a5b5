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
from ..forests.smoothing import Smoothing, smoothing_sample
from ..forests.tuning import best_candidate, count_pilot_trees, run_pilots
from ..targets import Classes, Target
from ..threads import Progress
from ..trees import EncodedTable, Ensemble, Tree, prune
from ..trees.grower import grow
from ..trees.leaf_limit import limit_leaves
from ..trees.sizing import choose_size
from ..trees.training import Training
from ..voting import MAJORITY
from .fitted import Bagging, FittedModel
from .options import AUTO, ForestOptions, TreeOptions
from .predictor import Predictor

Validation: TypeAlias = tuple[Any, Any] | None  # X and y


def fit_tree(X: Any, y: Any, options: TreeOptions, sample_weight: Any = None) -> FittedModel:
    """Grow the full tree, then cut it to its leaf limit, then prune it."""
    options.check()
    frame, schema, target, labels = _learn(X, y)
    growth = options.growth(target, labels, sample_weight)
    training = Training.prepare(schema, frame, target, labels, growth, sample_weight)
    tree, limit, sizing = grow(training, growth, training.entries(growth)).tree, options.max_leaf_nodes, None
    if limit == AUTO:
        sizing = choose_size(tree, training, EncodedTable(schema, frame))
        limit = sizing.limit
    if limit is not None:
        tree = replace(limit_leaves(tree, int(limit)), growth=replace(growth, max_leaves=int(limit)))
    [tree] = Ensemble([tree]).profiled(frame, training.counted).trees
    if options.prune_confidence is not None:
        tree = prune(tree, options.prune_confidence)
    return FittedModel(Ensemble([tree]), target, options, sizing=sizing)


def fit_forest(
    X: Any,
    y: Any,
    options: ForestOptions,
    validation: Validation = None,
    sample_weight: Any = None,
    progress: Progress | None = None,
    on_tree: OnTree | None = None,
) -> FittedModel:
    """Grow the trees, and weigh them on the validation rows if there are any, else on their out-of-bag rows.

    `on_tree` gets each of the forest's trees as soon as it has grown. Progress is in trees, tuning's included.
    """
    options.check()
    frame, schema, target, labels = _learn(X, y)
    plans, n_jobs = options.plans(options.growth(target, labels, sample_weight), len(schema.features)), options.n_jobs
    validation_rows = _read_validation(schema, target, validation)  # now, so that a fault in them wastes no fit
    n_grown = count(1)
    n_trees = len(plans) + (count_pilot_trees(len(plans), len(schema.features)) if options.is_tuned else 0)

    def report(_: Tree) -> None:
        if progress:
            progress(next(n_grown), n_trees)

    def keep(tree: Tree) -> None:
        if on_tree:
            on_tree(tree)
        report(tree)

    training, tuning = Training.prepare(schema, frame, target, labels, plans[0], sample_weight, n_jobs), None
    if options.is_tuned:
        tuning = run_pilots(frame, training, plans, n_jobs, report)
        plans = [replace(plan, n_drawn=best_candidate(tuning)) for plan in plans]
    ensemble, bags = grow_trees(training, plans, n_jobs, keep)
    ensemble = ensemble.profiled(frame, training.counted, n_jobs)
    n_counted, sample = int(np.count_nonzero(training.counted)), smoothing_sample(frame, training, len(plans))
    del training

    table = ensemble.read_to_predict(frame)
    out_of_bag = measure_out_of_bag(ensemble, bags, table, labels, n_counted, n_jobs)
    scores = _tree_scores(ensemble, out_of_bag, validation_rows, n_jobs)
    bagging = Bagging(scores, out_of_bag, Smoothing(evidence=(ensemble, bags, sample, n_jobs)), tuning)
    model = FittedModel(ensemble, target, options, bagging)
    if options.voting == MAJORITY.name:
        return model
    out_of_bag = replace(out_of_bag, totals=Predictor.of(model).out_of_bag_totals(table))
    return replace(model, bagging=replace(bagging, out_of_bag=out_of_bag))


def reweighted(model: FittedModel, validation: Validation, power: float) -> FittedModel:
    """Return the same forest, weighted as `fit_forest` would have with these validation rows and this power."""
    rows = _read_validation(model.schema, model.target, validation)
    scores = _tree_scores(model.ensemble, model.forest.out_of_bag, rows, model.options.n_jobs)
    return replace(model, bagging=replace(model.forest, tree_scores=scores)).with_options(weight_power=power)


def _learn(X: Any, y: Any) -> tuple[pd.DataFrame, Schema, Target, Array]:
    frame = as_frame(X)
    schema = Schema.learn(frame)
    target, labels = Classes.learn(y, len(frame))
    schema.warn_of_doubtful_text(frame, stacklevel=5)  # at the call of an estimator's `fit`
    return frame, schema, target, labels


def _read_validation(schema: Schema, target: Target, validation: Validation) -> tuple[EncodedTable, Array] | None:
    if validation is None:
        return None
    table = EncodedTable(schema, validation[0])
    actual = target.encode(validation[1], table.n_rows)
    if not (actual < len(target)).any():
        raise InputError("No validation row has a class that the training rows have, so they cannot weigh the trees.")
    return table, actual


def _tree_scores(
    ensemble: Ensemble, out_of_bag: OutOfBag, validation: tuple[EncodedTable, Array] | None, n_jobs: int | None
) -> TreeScores:
    if validation is None:
        return out_of_bag.tree_scores
    table, actual = validation
    return TreeScores.measure("validation", collect_ballots(ensemble, table, n_jobs), [actual] * len(ensemble))
