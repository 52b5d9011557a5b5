"""A model's score on rows that it did not learn from: how often it is right and how well it ranks, or how far off."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
import pandas as pd

from ..arrays import Array
from ..metrics import (
    Baseline,
    ConfusionMatrix,
    Policy,
    RankingScores,
    Residuals,
    baseline_of,
    ranking_scores,
)
from ..models import Predictor
from ..preparation import Role, Rows
from ..targets import Quantity
from ..wording import counted
from .judges import mean_baseline
from .outcomes import Outcomes, class_outcomes, residuals_of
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
    def of(cls, predictor: Predictor, rows: Rows, outputs: Array | None, policy: Policy) -> Self:
        shares, y = predictor.outputs(rows.X) if outputs is None else outputs, rows.y
        target, positive = predictor.classes, predictor.model.positive
        actual, answers = target.encode(y, len(y)), target.answer_list(shares, policy)
        right = {"baseline": actual == target.baseline_answer(actual), "model": actual == answers}
        gain = significance(right, "baseline", "model", rows.groups)
        return cls(
            rows=counted(len(y), f"{rows.name} row"),
            outcomes=class_outcomes(predictor, shares, actual, policy=policy).grouped(rows.groups),
            matrix=matrix_of(predictor, rows, target.decode(answers)),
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
    def of(cls, predictor: Predictor, rows: Rows, outputs: Array | None, policy: Policy) -> Self:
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


def score_of(predictor: Predictor, rows: Rows, outputs: Array | None = None, policy: Policy = None) -> Score:
    """Give `outputs` for rows that were answered out of bag or by cross-validation, or that are answered already."""
    return (NumberScore if predictor.target.kind == "number" else ClassScore).of(predictor, rows, outputs, policy)


def matrix_of(predictor: Predictor, rows: Rows, predicted: Array | None = None) -> ConfusionMatrix:
    """Give the `predicted` labels if they are known already. Classes that the model never saw come last."""
    classes = dict.fromkeys([*pd.Series(predictor.classes.labels).tolist(), *rows.y.unique().tolist()])
    return ConfusionMatrix.from_labels(rows.y, predictor.predict(rows.X) if predicted is None else predicted, classes)
