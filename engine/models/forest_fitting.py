"""Fit a forest to a table."""

from dataclasses import dataclass, replace
from itertools import count
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from ..arrays import Array
from ..encoding import Schema, as_frame
from ..errors import InputError
from ..forests import OnTree, TreeScores, collect_ballots
from ..forests.bagging import Bags, grow_trees
from ..forests.regression import HeldOut
from ..forests.scores import OutOfBag, measure_out_of_bag
from ..forests.smoothing import RowSample, Smoothing, smoothing_sample
from ..forests.tuning import LATER_SHARE, best_candidate, candidates, count_pilot_trees, run_pilots
from ..splitters import AT_RANDOM, TRAINING, Splitter, TimeSplitter
from ..targets import Classes, Quantity, Target
from ..threads import Progress, stage
from ..trees import EncodedTable, Ensemble, Tree
from ..trees.settings import GrowthParams
from ..trees.training import Training, read_sample_weight
from ..voting import MAJORITY
from .fitted import Bagging, FittedModel
from .fitting import fit_tree, learn
from .options import ForestOptions, Options, TreeOptions
from .predictor import Predictor

Validation: TypeAlias = tuple[Any, Any] | None  # X and y


class _Labelled(NamedTuple):
    table: EncodedTable
    actual: Array


@dataclass(frozen=True, eq=False)
class _Rows:
    """The rows of one fit."""

    frame: pd.DataFrame
    training: Training
    validation: _Labelled | None
    later: RowSample | None  # the validation rows again, under a split by time: there they choose the smoothing
    n_jobs: int | None

    def smoothing(self, ensemble: Ensemble, bags: Bags) -> Smoothing:
        sample = smoothing_sample(self.later or RowSample.of(self.frame, self.training), len(ensemble))
        return Smoothing(evidence=(ensemble, None if self.later else bags, sample, self.n_jobs))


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
    like: Bagging | None = None,
    schema: Schema | None = None,
) -> FittedModel:
    """Grow the trees, and weigh them on the validation rows if there are any, else on their out-of-bag rows.

    `on_tree` gets each of the forest's members as soon as it has grown. Progress is in trees, pilots' included.
    Smoothing and ranges are `like` another forest's, or else chosen out of bag or, by time, on later rows.
    """
    options.check()
    frame, schema, target, labels = learn(X, y, options, schema)
    plans, n_jobs = options.plans(options.growth(target, labels, sample_weight), len(schema.features)), options.n_jobs
    n_members = sum(not plan.corrects for plan in plans)
    validation_rows = _read_validation(schema, target, validation)  # now, so that a fault in them wastes no fit
    by_time, later = isinstance(splitter, TimeSplitter), None
    if by_time and validation and validation_rows:
        later = _later_rows(schema.select(as_frame(validation[0])), validation_rows.actual, plans[0].class_weights)
    # No row is later than a forest that learns from the latest, so a pilot on the earlier ones chooses for it.
    needs_pilot = by_time and not later and not like
    if needs_pilot and isinstance(target, Quantity):
        like = _earlier_forest(frame, labels, options, sample_weight, splitter, schema, stage(progress, 0, 2))
        needs_pilot, progress = False, stage(progress, 1, 2)
    tries = candidates(len(schema.features)) if options.is_tuned else {plans[0].n_drawn: ""} if needs_pilot else {}
    n_grown, n_trees = count(1), len(plans) + count_pilot_trees(n_members, len(tries))

    def report(_: Tree) -> None:
        if progress:
            progress(next(n_grown), n_trees)

    def keep(tree: Tree) -> None:
        if on_tree:
            on_tree(tree)
        report(tree)

    training = Training.prepare(schema, frame, target, labels, plans[0], sample_weight, n_jobs, splitter)
    rows, tuning = _Rows(frame, training, validation_rows, later, n_jobs), None
    smoothing = Smoothing(like.smoothing.value) if like else None
    if tries:
        pilots = run_pilots(frame, training, plans[:n_members], tries, later, n_jobs, report)
        plans = [replace(plan, n_drawn=best_candidate(pilots)) for plan in plans]
        tuning = pilots if options.is_tuned else None
        if needs_pilot:
            smoothing = Smoothing(float(pilots["smoothing"][plans[0].n_drawn]))
    ensemble, bags = grow_trees(training, plans[:n_members], n_jobs, keep)
    if isinstance(target, Quantity):
        smoothing = smoothing or rows.smoothing(ensemble, bags)
        ensemble, bagging = _finish_regression(rows, ensemble, bags, smoothing, plans[n_members:], like, report)
    else:
        ensemble, bagging = _finish_classes(rows, ensemble, bags, smoothing)
    model = FittedModel(ensemble, training.target, options, replace(bagging, tuning=tuning), split=splitter.split)
    if options.rule in (MAJORITY, Quantity.rules["smoothed"]):  # the rules by which the totals were just added up
        return model
    totals = Predictor.of(model).out_of_bag_totals(ensemble.read_to_predict(frame))
    return replace(model, bagging=replace(model.forest, out_of_bag=replace(bagging.out_of_bag, totals=totals)))


def _finish_classes(
    rows: _Rows, ensemble: Ensemble, bags: Bags, smoothing: Smoothing | None
) -> tuple[Ensemble, Bagging]:
    counted, n_jobs = rows.training.counted, rows.n_jobs
    ensemble = ensemble.profiled(rows.frame, rows.training.codes, counted, n_jobs)
    table, n_counted = ensemble.read_to_predict(rows.frame), int(np.count_nonzero(counted))
    out_of_bag = measure_out_of_bag(ensemble, bags, table, rows.training.labels, n_counted, n_jobs)
    scores = _tree_scores(ensemble, out_of_bag, rows.validation, n_jobs)
    return ensemble, Bagging(scores, out_of_bag, smoothing or rows.smoothing(ensemble, bags))


def _finish_regression(
    rows: _Rows,
    first: Ensemble,
    bags: Bags,
    smoothing: Smoothing,
    plans: list[GrowthParams],
    like: Bagging | None,
    report: OnTree,
) -> tuple[Ensemble, Bagging]:
    """Grow the correction, if there are `plans` for one, and measure the ranges."""
    training, n_jobs, trees, correction_smoothing = rows.training, rows.n_jobs, first.trees, 0.0
    own = HeldOut.of(first, smoothing.value, first.read(rows.frame), training.labels, bags, n_jobs)
    validation = HeldOut.of(first, smoothing.value, *rows.validation, None, n_jobs) if rows.validation else None
    if plans:
        later = replace(rows.later, labels=validation.errors) if rows.later and validation else None
        errors = replace(rows, training=training.with_values(own.errors), later=later)
        second, its_bags = grow_trees(errors.training, plans, n_jobs, report)
        correction_smoothing = like.correction_smoothing if like else errors.smoothing(second, its_bags).value
        own = own.corrected(second, correction_smoothing, its_bags, n_jobs)
        if later and validation:
            validation = validation.corrected(second, correction_smoothing, None, n_jobs)
        trees, bags = (*trees, *second.trees), replace(bags, bits=np.vstack([bags.bits, its_bags.bits]))
    ranges = like.ranges if like else (validation if rows.later and validation else own).ranges()
    out_of_bag = own.out_of_bag(bags, int(np.count_nonzero(training.counted)))
    bagging = Bagging((validation or own).tree_scores, out_of_bag, smoothing, None, correction_smoothing, ranges)
    return Ensemble(trees).profiled(rows.frame, training.codes, training.counted, n_jobs), bagging


def _earlier_forest(
    frame: pd.DataFrame,
    values: Array,
    options: ForestOptions,
    sample_weight: Any,
    splitter: Splitter,
    schema: Schema,
    progress: Progress | None,
) -> Bagging | None:
    """Fit to all but the latest rows, which validate. None if no row is later than another."""
    weights = read_sample_weight(sample_weight, values)
    rows = np.arange(len(values)) if weights is None else np.flatnonzero(weights)
    splitter = splitter.take(rows)
    if not (isinstance(splitter, TimeSplitter) and splitter.times.any()):
        return None
    is_earlier = splitter.hold_out(rows, LATER_SHARE, 0, 0) == TRAINING
    earlier, later = rows[is_earlier], rows[~is_earlier]
    X, validation = frame.iloc[earlier], (frame.iloc[later], values[later])
    weights, splitter = None if weights is None else weights[earlier], splitter.take(is_earlier)
    return fit_forest(
        X, values[earlier], options, validation, weights, progress, splitter=splitter, schema=schema
    ).forest


def reweighted(model: FittedModel, validation: Validation, power: float) -> FittedModel:
    """Return the same forest, weighted as `fit_forest` would have with these validation rows and this power."""
    rows = _read_validation(model.schema, model.target, validation)
    scores = _tree_scores(Ensemble(model.members), model.forest.out_of_bag, rows, model.options.n_jobs)
    return replace(model, bagging=replace(model.forest, tree_scores=scores)).with_options(weight_power=power)


def _read_validation(schema: Schema, target: Target, validation: Validation) -> _Labelled | None:
    if validation is None:
        return None
    table = EncodedTable(schema, validation[0])
    actual = target.encode(validation[1], table.n_rows)
    if not target.is_known(actual).any():
        raise InputError(
            f"No validation row has a {target.noun} that the training rows have, so they cannot weigh the trees."
        )
    return _Labelled(table, actual)


def _later_rows(frame: pd.DataFrame, actual: Array, class_weights: tuple[float, ...] | None) -> RowSample:
    """Validation rows, weighted by class as training rows are."""
    weights = pd.Series(class_weights, dtype=float).reindex(actual, fill_value=1.0).to_numpy()
    return RowSample(frame, np.arange(len(frame)), actual, weights if weights.any() else np.ones(len(frame)))


def _tree_scores(
    members: Ensemble, out_of_bag: OutOfBag, validation: _Labelled | None, n_jobs: int | None
) -> TreeScores:
    if validation is None:
        return out_of_bag.tree_scores
    if not isinstance(members.target, Classes):
        return HeldOut.of(members, 0.0, *validation, None, n_jobs).tree_scores
    ballots = collect_ballots(members, validation.table, n_jobs)
    return TreeScores.measure("validation", ballots, [validation.actual] * len(members))


def fit_model(X: Any, y: Any, options: Options, splitter: Splitter) -> FittedModel:
    """Fit a tree or a forest, whichever the options are for."""
    if isinstance(options, TreeOptions):
        return fit_tree(X, y, options, splitter=splitter)
    return fit_forest(X, y, options, splitter=splitter)
