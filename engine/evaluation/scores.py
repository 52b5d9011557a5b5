"""A model's score on rows that it did not learn from: how often it is right, and how well it ranks a class."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import InputError
from ..metrics import Baseline, ConfusionMatrix, RankingScores, baseline_of, cutoff_for_capacity, ranking_scores
from ..models import FittedModel, Predictor, TreeOptions, Voters, fit_forest, fit_tree
from ..preparation import Role, Rows
from ..targets import Target
from ..wording import counted
from .cross_validation import N_FOLDS
from .held_out import cutoff_curves
from .significance import is_significant, significance

FEWEST_IN_TOP_TENTH = 5


@dataclass(frozen=True, eq=False)
class Score:
    rows: str  # such as "1,409 test rows"
    matrix: ConfusionMatrix
    positive: Any  # the class of interest
    ranking: RankingScores  # of that class
    is_clearly_accurate: bool  # whether it beats the baseline by more than chance

    @classmethod
    def of(cls, target: Target, positive: int, outputs: Array, y: pd.Series, kind: str) -> Self:
        """Score some rows' class shares. `kind` names the rows, as "test" does."""
        actual, answers = target.encode(y, len(y)), target.answer(outputs)
        classes = dict.fromkeys([*pd.Series(target.labels).tolist(), *y.unique().tolist()])
        right = {"baseline": actual == np.bincount(actual).argmax(), "model": actual == answers}
        gain = significance(right, "baseline", "model")
        return cls(
            rows=counted(len(y), f"{kind} row"),
            matrix=ConfusionMatrix.from_labels(y, target.labels[answers], classes),
            positive=target.label(positive),
            ranking=ranking_scores(actual == positive, outputs[:, positive]),
            is_clearly_accurate=gain.is_clear and gain.fixed > gain.broken,
        )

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
    def only_ranks(self) -> bool:
        """Whether it ranks better than chance, but is not clearly more accurate than the baseline."""
        ranking = self.ranking
        has_good_top = ranking.top_tenth_lift > 1 and ranking.n_in_top_tenth >= FEWEST_IN_TOP_TENTH
        return is_significant(ranking.p_value) and has_good_top and not self.is_clearly_accurate


def score_of(predictor: Predictor, rows: Rows) -> Score:
    return Score.of(predictor.target, predictor.model.positive, predictor.outputs(rows.X), rows.y, rows.name)


def fair_score(predictor: Predictor, parts: Sequence[Rows]) -> Score:
    """Score a model on the last of its `parts`, unless it learned from those: then out of bag, or cross-validated."""
    if (rows := parts[-1]).name is not Role.TRAINING:
        return score_of(predictor, rows)
    rows, outputs = answered_unseen(predictor, rows, fair_role(predictor.model, rows))
    return Score.of(predictor.target, predictor.model.positive, outputs, rows.y, rows.name)


def fair_role(model: FittedModel, training: Rows) -> Role:
    """Return how a model's own training rows can score it: out of bag if possible, and else cross-validated."""
    has_bags = training_voters(model, training) is not None and not np.isnan(model.forest.out_of_bag.score)
    return Role.OUT_OF_BAG if has_bags else Role.CROSS_VALIDATED


def answered_unseen(predictor: Predictor, training: Rows, role: Role) -> tuple[Rows, Array]:
    """Return the training rows that can be answered out of bag or by cross-validation, and their class shares."""
    is_out_of_bag = role is Role.OUT_OF_BAG
    outputs = predictor.out_of_bag_outputs(training.X) if is_out_of_bag else _cross_validated(predictor, training)
    is_answered = ~np.isnan(outputs[:, 0])
    return Rows.of(role, training.X, training.y[is_answered], training.identifiers), outputs[is_answered]


def training_voters(model: FittedModel, training: Rows) -> Voters | None:
    """Return the trees that can fairly answer a forest's training rows. Under a split by time, none can."""
    bags = model.bagging.out_of_bag.bags if model.bagging else None
    return None if bags is None or model.split.kind == "time" else Voters(bags, np.arange(len(training.y)))


def _cross_validated(predictor: Predictor, rows: Rows) -> Array:
    """Return each row's shares from a model with the same options that was fitted without its fold; NaN if none was."""
    options, target = predictor.model.options, predictor.target
    labels, outputs = target.encode(rows.y, len(rows.y)), np.full((len(rows.y), len(target)), np.nan)
    for learned, held_out in rows.splitter.folds(np.arange(len(labels)), labels, N_FOLDS, np.random.default_rng(0)):
        classes, X, splitter = np.unique(labels[learned]), rows.X.iloc[learned], rows.splitter.take(learned)
        outputs[held_out] = 0
        if len(classes) == 1:
            outputs[held_out, classes[0]] = 1
            continue
        y = pd.Categorical.from_codes(labels[learned], target.labels)  # class weights go by the labels
        if isinstance(options, TreeOptions):
            model = fit_tree(X, y, options, splitter=splitter)
        else:
            model = fit_forest(X, y, options, splitter=splitter)
        outputs[np.ix_(held_out, classes)] = Predictor.of(model).outputs(rows.X.iloc[held_out])
    return outputs


def offered_cutoff(score: Score, predictor: Predictor, parts: Sequence[Rows]) -> float | None:
    """Return a cut-off that flags about one row in ten, for a model that only ranks well and has no cut-off yet.

    Test rows have no say in it, so there is none if no other rows can propose one.
    """
    if not score.only_ranks or predictor.target.cutoff is not None:
        return None
    try:
        _, found = cutoff_curves(predictor, parts, predictor.model.positive)
    except InputError:
        return None
    return cutoff_for_capacity(found, 1, 10)
