"""A model's score on rows that it did not learn from: how often it is right and how well it ranks, or how far off."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import InputError
from ..metrics import (
    Baseline,
    ConfusionMatrix,
    RankingScores,
    Residuals,
    baseline_of,
    cutoff_for_capacity,
    ranking_scores,
)
from ..models import FittedModel, Predictor, TreeOptions, Voters, fit_forest, fit_tree
from ..preparation import Role, Rows
from ..targets import Classes, Quantity
from ..wording import counted
from .cross_validation import N_FOLDS
from .held_out import cutoff_curves
from .judges import mean_baseline
from .outcomes import Outcomes, class_outcomes, residuals_of
from .scored_forest import ScoredForest
from .significance import is_significant, significance

FEWEST_IN_TOP_TENTH = 5
UNSEEN = (Role.OUT_OF_BAG, Role.CROSS_VALIDATED)  # training rows, answered as if they were not


@dataclass(frozen=True, eq=False)
class ClassScore:
    rows: str  # such as "1,409 test rows"
    outcomes: Outcomes
    matrix: ConfusionMatrix
    ranking: RankingScores  # of the class of interest
    is_clearly_accurate: bool  # whether it beats the baseline by more than chance

    @classmethod
    def of(cls, predictor: Predictor, rows: Rows, outputs: Array | None) -> Self:
        shares, y = predictor.outputs(rows.X) if outputs is None else outputs, rows.y
        target, positive = predictor.classes, predictor.model.positive
        actual, answers = target.encode(y, len(y)), target.answer(shares)
        classes = dict.fromkeys([*pd.Series(target.labels).tolist(), *y.unique().tolist()])
        right = {"baseline": actual == np.bincount(actual).argmax(), "model": actual == answers}
        gain = significance(right, "baseline", "model", rows.groups)
        return cls(
            rows=counted(len(y), f"{rows.name} row"),
            outcomes=class_outcomes(predictor, shares, actual).grouped(rows.groups),
            matrix=ConfusionMatrix.from_labels(y, target.labels[answers], classes),
            ranking=ranking_scores(actual == positive, shares[:, positive]),
            is_clearly_accurate=gain.is_clear and gain.is_better,
        )

    @property
    def positive(self) -> Any:
        """The class of interest."""
        return self.outcomes.positive

    @property
    def accuracy(self) -> float:
        return self.matrix.accuracy

    @property
    def line(self) -> str:
        """The score as `train` prints it, and as a model file holds it."""
        return f"Accuracy on {self.rows}: {self.accuracy:.4f}"

    @property
    def baseline(self) -> Baseline:
        return baseline_of(self.matrix)

    @property
    def beats_baseline(self) -> bool:
        return self.baseline.is_beaten_by(self.accuracy)

    @property
    def baseline_sentence(self) -> str:
        """What always giving one answer would score, with a warning if the model does no better."""
        return self.baseline.sentence(self.accuracy)

    @property
    def only_ranks(self) -> bool:
        """Whether it ranks better than chance, but is not clearly more accurate than the baseline."""
        ranking = self.ranking
        has_good_top = ranking.top_tenth_lift > 1 and ranking.n_in_top_tenth >= FEWEST_IN_TOP_TENTH
        return is_significant(ranking.p_value) and has_good_top and not self.is_clearly_accurate


@dataclass(frozen=True, eq=False)
class NumberScore:
    only_ranks: ClassVar[bool] = False

    rows: str
    outcomes: Outcomes
    residuals: Residuals
    quantity: Quantity

    @classmethod
    def of(cls, predictor: Predictor, rows: Rows, outputs: Array | None) -> Self:
        """Unseen rows get no ranges: they are the rows that set the ranges' width, and so cannot test it."""
        target = predictor.quantity
        if outputs is not None and rows.name in UNSEEN:
            residuals = Residuals.of(rows.y, target.answer(outputs), target.mean)
        else:
            residuals = residuals_of(predictor, rows.X, rows.y)
        residuals = replace(residuals, groups=rows.groups)
        return cls(
            counted(len(rows.y), f"{rows.name} row"), Outcomes.of_residuals(residuals, target), residuals, target
        )

    @property
    def line(self) -> str:
        found, text = self.residuals, self.quantity.text
        r2 = "" if np.isnan(found.r2) else f", R² {found.r2:z.3f}"
        return f"Error on {self.rows}: MAE {text(found.mae)}, RMSE {text(found.rmse)}{r2}"

    @property
    def beats_baseline(self) -> bool:
        return self.residuals.beats_baseline

    @property
    def baseline_sentence(self) -> str:
        return mean_baseline(self.residuals.baseline.mae, self.quantity).sentence(self.residuals.mae, just_given=True)


Score: TypeAlias = ClassScore | NumberScore


def score_of(predictor: Predictor, rows: Rows, outputs: Array | None = None) -> Score:
    """Give `outputs` for rows that were answered out of bag or by cross-validation, or that are answered already."""
    return (NumberScore if predictor.target.kind == "number" else ClassScore).of(predictor, rows, outputs)


def fair_score(predictor: Predictor, parts: Sequence[Rows]) -> Score:
    """Score a model on the last of its `parts`, unless it learned from those: then out of bag, or cross-validated."""
    return score_of(predictor, *fair_rows(predictor, parts))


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
        if isinstance(options, TreeOptions):
            model = fit_tree(X, y, options, splitter=splitter)
        else:
            model = fit_forest(X, y, options, splitter=splitter)
        outputs[np.ix_(held_out, columns)] = Predictor.of(model).outputs(rows.X.iloc[held_out])
    return outputs


def offered_cutoff(score: Score, predictor: Predictor, parts: Sequence[Rows]) -> float | None:
    """Return a cut-off that flags about one row in ten, for a model that only ranks well and has no cut-off yet.

    Test rows have no say in it, so there is none if no other rows can propose one.
    """
    if not score.only_ranks or predictor.classes.cutoff is not None:
        return None
    try:
        _, found = cutoff_curves(predictor, parts, predictor.model.positive)
    except InputError:
        return None
    return cutoff_for_capacity(found, 1, 10)
