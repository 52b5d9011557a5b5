"""Repeated cross-validation of the voting rules, in folds that follow the forest's split."""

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
from ..splitters import AT_RANDOM, Fold, Splitter
from ..targets import Classes, Target
from ..threads import Progress, stage
from ..voting import MAJORITY
from ..wording import counted, named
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
    *,
    splitter: Splitter = AT_RANDOM,
) -> CrossValidation:
    """Grow a forest like this one for each fold, weighted on its out-of-bag rows. Progress is in trees.

    Folds by time are the same in every repeat, so there is only one.
    """
    forest.model.check_splitter(splitter)
    frame = as_frame(X)
    target, labels = Classes.learn(y, len(frame))
    sizes = np.bincount(labels)
    scored = np.flatnonzero(sizes[labels] > 1)  # so every fold leaves some of each class to learn from
    if not len(scored):
        raise InputError("Every class has only one row, so no row can be held out for cross-validation.")
    random = np.random.default_rng(seed)
    n_repeats = 1 if splitter.split.kind == "time" else n_repeats
    dealt = {
        (repeat, number): fold
        for repeat in range(1, n_repeats + 1)
        for number, fold in enumerate(splitter.folds(scored, labels, N_FOLDS, random), 1)
    }
    folds = {key: fold for key, fold in dealt.items() if _can_be_scored(fold, labels)}
    if not folds:
        raise InputError(f"Split {splitter.split.phrase}, no fold leaves the classes that it needs to learn from.")
    options = forest.model.forest_options(voting=MAJORITY.name)  # the quickest to fit, and every rule is scored
    y, accuracies = pd.Categorical.from_codes(labels, target.labels), []
    for done, (learned, held_out) in enumerate(folds.values()):
        report = stage(progress, done, len(folds))
        grown = fit_forest(
            frame.iloc[learned], y[learned], options, progress=report, on_tree=on_tree, splitter=splitter.take(learned)
        )
        grown = grown.with_target(_with_cutoff(grown.target, forest.target.cutoff_option))
        accuracies.append(voting_results(Predictor.of(grown), frame.iloc[held_out], y[held_out]).right.mean())
        del grown  # so that only one fold's forest is ever held
    table = pd.DataFrame(accuracies, pd.MultiIndex.from_tuples(list(folds), names=["repeat", "fold"]))
    notes = _lone_class_notes(target.labels[sizes == 1])
    if n_skipped := len(dealt) - len(folds):
        notes.append(f"Left out {counted(n_skipped, 'fold')} with too few of the classes to learn from.")
    held_out_rows = np.unique(np.concatenate([fold.held_out for fold in folds.values()]))
    return CrossValidation(table, target.baseline(labels[held_out_rows]), notes)


def _can_be_scored(fold: Fold, labels: Array) -> bool:
    """A class may lie wholly within a group or a period, so what a fold leaves to learn from can lack it."""
    learned = np.unique(labels[fold.training])
    return len(learned) > 1 and bool(np.isin(labels[fold.held_out], learned).any())


def _with_cutoff(target: Target, option: dict[Any, float] | None) -> Target:
    """A fold's forest that never saw the cut-off's class cannot answer it."""
    return target.with_cutoff_option(option) if option and set(option) <= set(target.labels.tolist()) else target


def _lone_class_notes(lone: Array) -> list[str]:
    if not len(lone):
        return []
    return [f"A class with only one row is always learned from and never scored: {named(lone)}."]
