"""Repeated stratified cross-validation of the voting rules."""

from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from ..arrays import Array
from ..encoding import as_frame, encode_labels
from ..errors import InputError
from ..forests import ForestClassifier, OnTree, Progress, fit_watched
from ..metrics import Baseline, baseline_of
from ..voting import MAJORITY
from ..wording import named
from .decisions import decide
from .stages import stage

N_FOLDS = 5
NEVER_HELD_OUT = -1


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
    forest: ForestClassifier,
    X: Any,
    y: Any,
    n_repeats: int,
    seed: int = 0,
    progress: Progress | None = None,
    on_tree: OnTree | None = None,
) -> CrossValidation:
    """Grow a copy of `forest` for each fold, weighted on its out-of-bag rows. Progress is in trees."""
    frame = as_frame(X)
    classes, labels = encode_labels(y, len(frame))
    sizes = np.bincount(labels)
    if (sizes == 1).all():
        raise InputError("Every class has only one row, so no row can be held out for cross-validation.")
    n_folds = min(N_FOLDS, int(sizes[sizes > 1].sum()))
    random = np.random.default_rng(seed)
    assignments = [assign_folds(labels, n_folds, random) for _ in range(n_repeats)]
    target, accuracies = pd.Categorical.from_codes(labels, classes), []
    for done, (folds, fold) in enumerate(product(assignments, range(n_folds))):
        held_out = folds == fold
        report = stage(progress, done, n_repeats * n_folds)
        grown = clone(forest).set_params(voting=MAJORITY.name)  # the quickest to fit, and every rule is scored
        fit_watched(grown, frame[~held_out], target[~held_out], progress=report, on_tree=on_tree)
        accuracies.append(decide(grown, frame[held_out], target[held_out]).right.mean())
        del grown  # so that only one fold's forest is ever held
    index = pd.MultiIndex.from_product([range(1, n_repeats + 1), range(1, n_folds + 1)], names=["repeat", "fold"])
    baseline = baseline_of(target[sizes[labels] > 1])
    return CrossValidation(pd.DataFrame(accuracies, index), baseline, _lone_class_notes(classes[sizes == 1]))


def assign_folds(labels: Array, n_folds: int, random: np.random.Generator) -> Array:
    """Each row's fold, stratified by class. Every fold leaves some of each class to learn from."""
    rows = random.permutation(np.flatnonzero(np.bincount(labels)[labels] > 1))
    folds = np.full(len(labels), NEVER_HELD_OUT)
    folds[rows[np.argsort(labels[rows], kind="stable")]] = np.arange(len(rows)) % n_folds
    return folds


def _lone_class_notes(lone: Array) -> list[str]:
    if not len(lone):
        return []
    return [f"A class with only one row is always learned from and never scored: {named(lone)}."]
