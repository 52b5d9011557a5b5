"""Scoring a model that learned from all of its rows: out of bag if it can be, and else by cross-validation."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..arrays import Array
from ..metrics import Policy
from ..models import FittedModel, Predictor, Voters, fit_model
from ..preparation import Role, Rows
from ..targets import Classes
from .cross_validation import N_FOLDS
from .scored_forest import ScoredForest
from .scores import Score, score_of


def fair_score(predictor: Predictor, parts: Sequence[Rows], policy: Policy = None) -> Score:
    """Score a model on the last of its `parts`, unless it learned from those: then out of bag, or cross-validated."""
    return score_of(predictor, *fair_rows(predictor, parts), policy)


def fair_rows(predictor: Predictor, parts: Sequence[Rows]) -> tuple[Rows, Array | None]:
    """Return the rows of `fair_score`, with their outputs if they are training rows."""
    if (rows := parts[-1]).name is not Role.TRAINING:
        return rows, None
    return answered_unseen(predictor, rows, fair_role(predictor.model, rows))


def fair_role(model: FittedModel, training: Rows) -> Role:
    """Return how a model's own training rows can score it: out of bag if possible, and else cross-validated."""
    has_bags = training_voters(model, training) is not None and not np.isnan(model.forest.out_of_bag.score)
    return Role.OUT_OF_BAG if has_bags else Role.CROSS_VALIDATED


def answered_unseen(predictor: Predictor, training: Rows, role: Role) -> tuple[Rows, Array]:
    """Return the training rows that can be answered out of bag or by cross-validation, and their outputs."""
    if role is Role.OUT_OF_BAG:
        scored = ScoredForest.out_of_bag(predictor, training)
        return scored.rows, scored.out_of_bag_outputs()
    outputs = _cross_validated(predictor, training)
    is_answered = ~np.isnan(outputs[:, 0])
    return training.take(is_answered, role), outputs[is_answered]


def training_voters(model: FittedModel, training: Rows) -> Voters | None:
    """Return the trees that can fairly answer a forest's training rows. Under a split by time, none can."""
    bags = model.bagging.out_of_bag.bags if model.bagging else None
    return Voters(bags, np.arange(len(training.y))) if bags and model.split.has_fair_bags else None


def importance_rows(model: FittedModel, parts: Sequence[Rows]) -> tuple[Rows, Voters | None] | None:
    """Return the most rows that can show which columns help, with their voters if they are training rows.

    A few hundred test rows often miss a strong driver, which a forest's more numerous out-of-bag rows show.
    """
    first, last = parts[0], parts[-1]
    if first.name is Role.TRAINING and len(first.y) >= len(last.y) and (voters := training_voters(model, first)):
        return first, voters
    return None if last.name is Role.TRAINING else (last, None)


def _cross_validated(predictor: Predictor, rows: Rows) -> Array:
    """Return each row's outputs from a model with the same options, fitted without its fold; NaN if none was."""
    options, target = predictor.model.options, predictor.target
    actual, outputs = target.encode(rows.y, len(rows.y)), np.full((len(rows.y), len(target)), np.nan)
    folds = rows.splitter.folds(np.arange(len(actual)), target.strata(actual), N_FOLDS, np.random.default_rng(0))
    for learned, held_out in folds:
        X, splitter, y, columns = rows.X.iloc[learned], rows.splitter.take(learned), actual[learned], np.zeros(1, int)
        outputs[held_out] = 0
        if isinstance(target, Classes):  # a fold may lack some classes, and class weights go by the labels
            y, columns = pd.Categorical.from_codes(y, target.labels), np.unique(y)
            if len(columns) == 1:
                outputs[held_out, columns[0]] = 1
                continue
        model = fit_model(X, y, options, splitter)
        outputs[np.ix_(held_out, columns)] = Predictor.of(model).outputs(rows.X.iloc[held_out])
    return outputs
