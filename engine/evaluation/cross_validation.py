"""Repeated stratified cross-validation of the voting rules."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..encoding import as_frame
from ..errors import InputError
from ..forests import OnTree
from ..metrics import Baseline
from ..models import Predictor, fit_forest
from ..splitters import AT_RANDOM
from ..targets import Classes
from ..threads import Progress, stage
from ..voting import MAJORITY
from ..wording import named
from .voting_results import voting_results

N_FOLDS = 5


@dataclass(frozen=True, eq=False)
class CrossValidation:
    accuracies: pd.DataFrame  # indexed by repeat and fold, from 1; a column a rule
    baseline: Baseline
    notes: list[str]

    def summary(self) -> pd.DataFrame:
        """For each rule: mean, sd, and the folds in which it was better than, level with and worse than majority.

        There is no test of significance, because folds share training rows and so are not independent.
        """
        gains = self.accuracies.sub(self.accuracies[MAJORITY.name], axis=0)
        return pd.DataFrame(
            {
                "mean": self.accuracies.mean(),
                "sd": self.accuracies.std(),
                "better": (gains > 0).sum(),
                "level": (gains == 0).sum(),
                "worse": (gains < 0).sum(),
            }
        )


def cross_validate(
    forest: Predictor,
    X: Any,
    y: Any,
    n_repeats: int,
    seed: int = 0,
    progress: Progress | None = None,
    on_tree: OnTree | None = None,
) -> CrossValidation:
    """Grow a forest like this one for each fold, weighted on its out-of-bag rows. Progress is in trees."""
    frame = as_frame(X)
    target, labels = Classes.learn(y, len(frame))
    sizes = np.bincount(labels)
    scored = np.flatnonzero(sizes[labels] > 1)  # so every fold leaves some of each class to learn from
    if not len(scored):
        raise InputError("Every class has only one row, so no row can be held out for cross-validation.")
    random = np.random.default_rng(seed)
    folds = [fold for _ in range(n_repeats) for fold in AT_RANDOM.folds(scored, labels, N_FOLDS, random)]
    options = forest.model.forest_options(voting=MAJORITY.name)  # the quickest to fit, and every rule is scored
    y, accuracies = pd.Categorical.from_codes(labels, target.labels), []
    for done, (learned, held_out) in enumerate(folds):
        report = stage(progress, done, len(folds))
        grown = fit_forest(frame.iloc[learned], y[learned], options, progress=report, on_tree=on_tree)
        grown = grown.with_target(grown.target.with_cutoff_option(forest.target.cutoff_option))
        accuracies.append(voting_results(Predictor.of(grown), frame.iloc[held_out], y[held_out]).right.mean())
        del grown  # so that only one fold's forest is ever held
    numbers = [range(1, n_repeats + 1), range(1, len(folds) // n_repeats + 1)]
    table = pd.DataFrame(accuracies, pd.MultiIndex.from_product(numbers, names=["repeat", "fold"]))
    return CrossValidation(table, target.baseline(labels[scored]), _lone_class_notes(target.labels[sizes == 1]))


def _lone_class_notes(lone: Array) -> list[str]:
    if not len(lone):
        return []
    return [f"A class with only one row is always learned from and never scored: {named(lone)}."]
