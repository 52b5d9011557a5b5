"""Repeated cross-validation of the voting rules, in folds that follow the forest's split."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import TIE, Array
from ..encoding import as_frame
from ..errors import InputError
from ..forests import OnTree
from ..metrics import Baseline, Capacity
from ..models import Predictor, fit_forest
from ..preparation import Role, Rows
from ..splitters import AT_RANDOM, Fold, Splitter
from ..targets import Classes, Target
from ..threads import Progress, stage
from ..voting import MAJORITY, SMOOTHED
from ..wording import counted, named
from .cutoffs import judge_anew
from .judges import Judge, LossBaseline, judge_of
from .voting_results import voting_results

N_FOLDS = 5
# By the kind of target, the rule whose fit is quickest. Any fit can be scored under every rule.
QUICKEST_RULES = {"classes": MAJORITY.name, "number": SMOOTHED.name}


@dataclass(frozen=True, eq=False)
class CrossValidation:
    scores: pd.DataFrame  # indexed by repeat and fold, from 1; a column a rule
    judge: Judge
    baseline: Baseline | LossBaseline
    notes: list[str]

    def summary(self) -> pd.DataFrame:
        """For each rule: mean, sd, and the folds in which it was better than, level with and worse than the first.

        There is no test of significance, because folds share training rows and so are not independent.
        """
        plain = self.scores[self.judge.plainest]
        gains = self.judge.sign * self.scores.sub(plain, axis=0)
        gains = gains.where(gains.abs().gt(TIE * plain, axis=0), 0)
        return pd.DataFrame(
            {
                "mean": self.scores.mean(),
                "sd": self.scores.std(),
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
    judge: Judge | None = None,
    n_listed: int | None = None,
) -> CrossValidation:
    """Grow a forest like this one for each fold, weighted on its out-of-bag rows. Progress is in trees.

    Folds by time are the same in every repeat, so there is only one. A policy gives each forest its own cut-offs.
    A capacity flags the same proportion of a fold as of the `n_listed` rows that it is otherwise filled from.
    """
    forest.model.check_splitter(splitter)
    frame, judge = as_frame(X), judge or judge_of(forest.target)
    target, labels = type(forest.target).learn(y, len(frame))
    if isinstance(target, Classes):
        y, is_lone = pd.Categorical.from_codes(labels, target.labels), np.bincount(labels) == 1
        scored = np.flatnonzero(~is_lone[labels])  # so every fold leaves some of each class to learn from
        notes = _lone_class_notes(target.labels[is_lone])
        if not len(scored):
            raise InputError("Every class has only one row, so no row can be held out for cross-validation.")
    else:
        y, scored, notes = labels, np.arange(len(labels)), []
    random = np.random.default_rng(seed)
    n_repeats = 1 if splitter.split.kind == "time" else n_repeats
    dealt = {
        (repeat, number): fold
        for repeat in range(1, n_repeats + 1)
        for number, fold in enumerate(splitter.folds(scored, target.strata(labels), N_FOLDS, random), 1)
    }
    folds = {key: fold for key, fold in dealt.items() if _can_be_scored(fold, y, judge.target)}
    if not folds:
        raise InputError(f"Split {splitter.split.phrase}, no fold leaves enough to learn from.")
    if isinstance(capacity := judge.policy, Capacity) and capacity.out_of is None and n_listed:
        judge = replace(judge, policy=Capacity(capacity.n_actions, n_listed))
    options, scores = forest.model.forest_options(voting=QUICKEST_RULES[target.kind]), []
    for done, (learned, held_out) in enumerate(folds.values()):
        report = stage(progress, done, len(folds))
        training = Rows(Role.TRAINING, frame.iloc[learned], pd.Series(y[learned]), splitter=splitter.take(learned))
        grown = Predictor.of(
            fit_forest(training.X, training.y, options, progress=report, on_tree=on_tree, splitter=training.splitter)
        )
        own = judge_anew(grown, judge, training, frame.iloc[held_out])
        scores.append(voting_results(grown, frame.iloc[held_out], y[held_out], judge=own).scores.mean())
        del grown  # so that only one fold's forest is ever held
    table = pd.DataFrame(scores, pd.MultiIndex.from_tuples(list(folds), names=["repeat", "fold"]))
    if n_skipped := len(dealt) - len(folds):
        notes.append(f"Left out {counted(n_skipped, 'fold')} with too little to learn from.")
    held_out_rows = np.unique(np.concatenate([fold.held_out for fold in folds.values()]))
    return CrossValidation(table, judge, judge.baseline(y[held_out_rows]), notes)


def _can_be_scored(fold: Fold, y: Any, target: Target) -> bool:
    """A class may lie wholly within a group or a period, so what a fold leaves to learn from can lack it."""
    if not isinstance(target, Classes):
        return len(fold.training) > 0
    learned = set(y[fold.training].unique())
    return len(learned) > 1 and learned.issuperset(target.cutoff_option or ()) and y[fold.held_out].isin(learned).any()


def _lone_class_notes(lone: Array) -> list[str]:
    if not len(lone):
        return []
    return [f"A class with only one row is always learned from and never scored: {named(lone)}."]
