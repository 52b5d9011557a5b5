"""What every report measures of some models. `rendering` puts it into words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..arrays import Array
from ..encoding.profiles import FEWEST_ROWS_SHOWN
from ..explaining import Importance, importance
from ..metrics import Policy, Residuals, rate_interval
from ..models import Predictor, TreeOptions, fit_model, fit_tree
from ..preparation import Role, Rows
from ..targets import Classes
from .comparison import VotingComparison, compare_rules
from .cross_validation import N_FOLDS
from .cutoffs import offered_cutoff
from .fair_scores import fair_rows, fair_score, importance_rows
from .groups import observed
from .judges import Judge
from .outcomes import residuals_of
from .routed_rows import RoutedRows
from .scores import Score, score_of
from .voting_results import voting_results

N_DRIVERS = 3
LEAST_IMPORTANCE = 0.02  # of the first column's. One idle column in forty is shown to help a little, by chance
FEW_LEAVES, MOST_LEAVES = 4, 12
MOST_CONDITIONS = 3  # in a segment's rule
MANY_CATEGORIES = 20  # a rule that lists more is hard to read, so only a driver gets to
SEGMENT_ROWS = 30  # the measured rows that a new segment should expect
SMALL_TABLE = 40  # a table of fewer rows is a lesson, and its report shows every node


@dataclass(frozen=True, eq=False)
class Segments:
    """A tree that fits a page, with `rows` sent down it. Only a lesson's are rows that it learned from."""

    routed: RoutedRows
    rows: Rows
    index: int  # of the class of interest in that tree; 0 for a number
    n_grown_on: int  # the rows of a tree that was grown for the report; 0 for the model's own

    def rate_interval(self, leaf: int) -> tuple[float, float]:
        """Return the 95% interval of a leaf's rate of the class of interest."""
        rows, groups = self.routed.index.stops == leaf, self.rows.groups
        return rate_interval(self.routed.actual[rows] == self.index, None if groups is None else groups[rows])


@dataclass(frozen=True, eq=False)
class Assessment:
    """A tree, a forest or both, measured on the last of `parts` or, if they learned from those, by `fair_score`.

    The first model leads, and all but `scores` and `voting` is about it.
    """

    predictors: Sequence[Predictor]
    parts: Sequence[Rows]
    rows: Rows  # those that are scored
    scores: list[Score]  # one a model
    index: int  # of the class of interest; 0 for a number
    actual: Array  # of all the parts' rows, encoded
    cutoff: float | None  # on offer, if it only ranks well
    trial_ranges: Residuals | None  # of a forest like it, if no row was held out to test its own ranges
    importance: Importance | None  # None in a lesson that holds no rows out from a single tree
    helping: list[str]  # the columns that are shown to help, and by enough to tell of
    drivers: list[pd.DataFrame]  # for the first of those, what all the parts' rows had at each value
    segments: Segments | None
    voting: VotingComparison | None
    fewest_rows: int  # in any group that the report may show

    @property
    def lead(self) -> Predictor:
        return self.predictors[0]


def assess(
    predictors: Sequence[Predictor], parts: Sequence[Rows], judge: Judge | None = None, policy: Policy = None
) -> Assessment:
    """`judge` compares the forest's voting rules, if the cut-offs follow a `policy`."""
    lead, last = predictors[0], parts[-1]
    X, y = pd.concat([each.X for each in parts]), pd.concat([each.y for each in parts])
    index = lead.model.output_of_interest
    is_held_out, is_lesson = last.name is not Role.TRAINING, max(lead.model.tree.n_rows[0], len(y)) < SMALL_TABLE
    rows, outputs = fair_rows(lead, parts)
    scores = [score_of(lead, rows, outputs, policy), *(fair_score(each, parts, policy) for each in predictors[1:])]

    ranked, trial_ranges = None, None
    if measured := importance_rows(lead.model, parts):
        ranking, voters = measured
        ranked = importance(lead, ranking.X, ranking.y, voters=voters, groups=ranking.groups)
    if not is_held_out and not is_lesson and (ranked is None or lead.has_ranges):
        trial, unseen = _trial(lead, last)
        ranked = ranked or importance(trial, unseen.X, unseen.y, groups=unseen.groups)
        trial_ranges = residuals_of(trial, unseen.X, unseen.y) if trial.has_ranges else None
    helping = _helping(ranked) if ranked else []

    forest = next((each for each in predictors if each.model.is_forest and not each.model.imported_from), None)
    votes = voting_results(forest, last.X, last.y, judge=judge, groups=last.groups) if forest and is_held_out else None
    return Assessment(
        predictors=predictors,
        parts=parts,
        rows=rows,
        scores=scores,
        index=index,
        actual=lead.target.encode(y, len(y)),
        cutoff=offered_cutoff(scores[0], lead, parts),
        trial_ranges=trial_ranges,
        importance=ranked,
        helping=helping,
        drivers=[observed(lead, X, y, name, index, groups=_groups_of(parts)) for name in helping[:N_DRIVERS]],
        segments=_segments(lead, parts, index, helping, is_lesson),
        voting=compare_rules(votes) if votes else None,
        fewest_rows=0 if is_lesson else FEWEST_ROWS_SHOWN,
    )


def _groups_of(parts: Sequence[Rows]) -> Array | None:
    """Return the parts' groups end to end. No group lies in two parts."""
    codes = [np.arange(len(rows.y)) if rows.groups is None else rows.groups for rows in parts]
    joined = np.concatenate([each * len(parts) + number for number, each in enumerate(codes)])
    return None if all(rows.groups is None for rows in parts) else joined


def _helping(ranked: Importance) -> list[str]:
    losses = ranked.table["loss"][ranked.helps]
    return losses.index[losses >= LEAST_IMPORTANCE * losses.max()].tolist()


def _set_apart(predictor: Predictor, rows: Rows, n_parts: int) -> tuple[Rows, Rows]:
    """Return some rows as training rows and test rows. The test rows are about one of `n_parts`."""
    strata = predictor.target.strata(predictor.target.encode(rows.y, len(rows.y)))
    fold = rows.splitter.folds(np.arange(len(strata)), strata, n_parts, np.random.default_rng(0))[-1]
    return rows.take(fold.training, Role.TRAINING), rows.take(fold.held_out, Role.TEST)


def _trial(predictor: Predictor, rows: Rows) -> tuple[Predictor, Rows]:
    """Return a model with the same options that has not learned from some of the training rows, and those rows."""
    training, test = _set_apart(predictor, rows, N_FOLDS)
    trial = Predictor.of(fit_model(training.X, training.y, predictor.model.options, training.splitter))
    if predictor.has_ranges:
        trial = trial.with_target(trial.target.with_choices_of(predictor.target))
    return trial, test


def _segments(
    lead: Predictor, parts: Sequence[Rows], index: int, helping: list[str], is_lesson: bool
) -> Segments | None:
    """Return the leaves of the model's own tree if they are few, or else those of one on the columns that help."""
    model, last = lead.model, parts[-1]
    if not model.is_forest and model.tree.n_leaves <= MOST_LEAVES and (is_lesson or last.name is not Role.TRAINING):
        return Segments(RoutedRows(model.tree, last.X, last.y), last, index, 0) if len(model.tree) > 1 else None
    if not helping or sum(len(each.y) for each in parts) < SMALL_TABLE:
        return None
    training, test = (parts[0], last) if len(parts) > 1 else _set_apart(lead, last, 2)
    fewest = math.ceil(min(SEGMENT_ROWS * len(training.y) / len(test.y), len(training.y) / 2**MOST_CONDITIONS))
    size: dict = {
        "categorical_split": "binary",
        "max_depth": MOST_CONDITIONS,
        "max_leaf_nodes": "auto",
        "min_samples_leaf": max(fewest, FEWEST_ROWS_SHOWN),
    }
    n_categories = {column.name: len(column.categories) for column in lead.schema.columns}
    names = [name for name in helping if name in helping[:N_DRIVERS] or n_categories[name] <= MANY_CATEGORIES]
    X, X_test = (lead.select(each.X).set_axis(lead.schema.names, axis=1)[names] for each in (training, test))
    ys = [training.y, test.y]
    if isinstance(target := lead.target, Classes):
        name = target.names[index]
        other = target.names[1 - index] if len(target) == 2 else f"not {name}"
        ys = [pd.Series(np.where(target.encode(y, len(y)) == index, name, other)) for y in ys]
        if ys[0].nunique() < 2:
            return None
        grown = fit_tree(X, ys[0], TreeOptions(**size), splitter=training.splitter)
        if len(grown.tree) == 1:  # these columns help, but a rare class makes cross-validation too noisy to see it
            names = [name for name in names if n_categories[name] <= MANY_CATEGORIES] or names
            grown = fit_tree(X[names], ys[0], replace(TreeOptions(**size), max_leaf_nodes=FEW_LEAVES))
        index = grown.classes.index(name)
    else:
        grown = fit_tree(X, ys[0], TreeOptions.for_numbers(**size), splitter=training.splitter).with_target(target)
    tree = grown.reading_like(lead.schema.reading).tree
    routed = RoutedRows(tree, X_test[names], ys[1])
    return Segments(routed, test, index, len(training.y)) if len(tree) > 1 else None
