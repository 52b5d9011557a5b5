"""The forest, as a scikit-learn estimator."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from numbers import Integral
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from ..arrays import Array
from ..checks import check_number
from ..criteria import DEFAULT_CRITERION
from ..encoding import Schema, as_frame, encode_labels, label_codes
from ..errors import InputError
from ..trees import EncodedTable, Ensemble, ID3Classifier, Tree, read_cutoff, winners
from ..trees.classifier import as_classifier
from ..trees.estimator import Classifier
from ..trees.profiling import with_profiles
from ..trees.settings import read_options
from ..trees.training import Training
from ..voting import MAJORITY, voting_rule
from .aggregation import Aggregator, Progress, as_shares, collect_ballots
from .bagging import OnTree, count_drawn, grow_trees, plan_trees
from .out_of_bag import OutOfBag, Smoothing, measure_out_of_bag, out_of_bag_totals, shares_of
from .scores import TreeScores
from .smoothing import smoothing_sample
from .tuning import TUNED, best_candidate, count_pilot_trees, run_pilots

if TYPE_CHECKING:
    from ..explaining import Contributions


class ForestClassifier(Classifier):
    """A random forest whose voting rule can be changed after it has grown.

    Parameters
    ----------
    n_estimators : the number of trees
    voting : the name of a voting rule, such as "majority", "performance" or "smoothed"; `compare_voting` tries all
    max_features : the columns drawn at each node: "sqrt", "log2", a count, a share, None for all, or "tuned" for
        whichever of the square root, half and all of them does best out of bag
    max_bins : the most quantile bins that a numeric column is cut into, or None to try every threshold
    n_jobs : the number of threads; -1 for one a core. It never changes the result
    random_state : None, a seed or a RandomState
    weight_power : raises the trees' weights to a power; above 1, the better trees count for still more
    shuffled_share : for experiments, the share of the trees that learn from shuffled labels
    cutoff : None, or one class with the share of the vote from which it is predicted, such as {"Yes": 0.25}

    The other options are ID3Classifier's. Weights of rows and classes set each row's chance in the bootstrap.
    """

    def __init__(
        self,
        n_estimators: int = 100,
        voting: str = "majority",
        max_features: Any = "sqrt",
        categorical_split: str = "binary",
        max_bins: int | None = 255,
        n_jobs: int | None = -1,
        random_state: Any = None,
        *,
        criterion: str = DEFAULT_CRITERION,
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        min_gain: float = 0.0,
        class_weight: Any = None,
        weight_power: float = 1.0,
        shuffled_share: float = 0.0,
        cutoff: Any = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.voting = voting
        self.max_features = max_features
        self.categorical_split = categorical_split
        self.max_bins = max_bins
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.min_gain = min_gain
        self.class_weight = class_weight
        self.weight_power = weight_power
        self.shuffled_share = shuffled_share
        self.cutoff = cutoff

    def fit(
        self,
        X: Any,
        y: Any,
        X_val: Any = None,
        y_val: Any = None,
        sample_weight: Any = None,
        *,
        progress: Progress | None = None,
    ) -> Self:
        """Grow the trees, and weigh them on the validation rows if there are any, else on their out-of-bag rows.

        `progress(done, total)` is called after each tree. If it raises, the fit is abandoned.
        """
        return self._fit(X, y, X_val, y_val, sample_weight, progress, None)

    def _fit(
        self, X: Any, y: Any, X_val: Any, y_val: Any, weights: Any, progress: Progress | None, on_tree: OnTree | None
    ) -> Self:
        frame = as_frame(X)
        schema = Schema.learn(frame)
        classes, labels = encode_labels(y, len(frame))
        self._check_options(classes)
        schema.warn_of_doubtful_text(frame, stacklevel=4)
        is_tuned = isinstance(self.max_features, str) and self.max_features == TUNED
        n_drawn = 0 if is_tuned else count_drawn(self.max_features, frame.shape[1])
        plans = plan_trees(self, replace(read_options(self, classes, labels, weights), n_drawn=n_drawn))
        validation = _read_validation(schema, classes, X_val, y_val)
        n_grown, n_trees = count(1), len(plans) + (count_pilot_trees(len(plans), frame.shape[1]) if is_tuned else 0)

        def report(_: Tree) -> None:
            if progress:
                progress(next(n_grown), n_trees)

        def keep(tree: Tree) -> None:
            if on_tree:
                on_tree(tree)
            report(tree)

        training, tuning = Training.prepare(schema, frame, labels, len(classes), plans[0], weights, self.n_jobs), None
        if is_tuned:
            tuning = run_pilots(frame, training, classes, plans, self.n_jobs, report)
            plans = [replace(plan, n_drawn=best_candidate(tuning)) for plan in plans]
        trees, bags = grow_trees(training, classes, plans, self.n_jobs, keep)
        schema = with_profiles(schema, frame, training.counted, trees, self.n_jobs)
        n_counted, sample = int(np.count_nonzero(training.counted)), smoothing_sample(frame, training, len(plans))
        del training

        ensemble = Ensemble([replace(tree, schema=schema) for tree in trees])
        table = ensemble.read_to_predict(frame)
        scores, accuracy, n_scored, totals = measure_out_of_bag(ensemble, bags, table, labels, self.n_jobs)
        smoothing = Smoothing(evidence=(ensemble, bags, sample, self.n_jobs))
        out_of_bag = OutOfBag(scores, accuracy, n_counted - n_scored, smoothing, bags, totals)
        self._hold(ensemble, out_of_bag, scores)._weigh(validation)
        self.tuning_ = tuning
        if self.voting != MAJORITY.name:
            totals = out_of_bag_totals(Aggregator.of(self, [self.voting]), bags, table)
            self.out_of_bag_ = replace(out_of_bag, totals=totals)
        return self

    def _check_options(self, classes: Array) -> None:
        voting_rule(self.voting)
        self._power()
        read_cutoff(self.cutoff, classes)
        if self.n_jobs is not None and (not isinstance(self.n_jobs, Integral) or self.n_jobs == 0):
            raise InputError(f"n_jobs must be a number of threads, or -1 for one a core, not {self.n_jobs!r}.")

    def _hold(self, trees: Ensemble | Sequence[Tree], out_of_bag: OutOfBag, scores: TreeScores) -> Self:
        self.ensemble_ = trees if isinstance(trees, Ensemble) else Ensemble(trees)
        self.estimators_ = [as_classifier(tree, self.class_weight) for tree in self.ensemble_.trees]
        self.out_of_bag_, self.oob_score_, self.tree_scores_ = out_of_bag, out_of_bag.score, scores
        self.max_features_, self.tuning_ = self.ensemble_.trees[0].growth.n_drawn, None
        self._describe(self.ensemble_.schema, self.ensemble_.classes)
        return self

    def _weigh(self, validation: tuple[EncodedTable, Array] | None) -> Self:
        if validation is None:
            self.tree_scores_ = self.out_of_bag_.tree_scores
        else:
            table, actual = validation
            votes = collect_ballots(self.ensemble_, table, self.n_jobs)
            self.tree_scores_ = TreeScores.measure("validation", votes, [actual] * len(votes))
        return self

    def _power(self) -> float:
        return check_number("weight_power", self.weight_power, 0, 100)

    def _read(self, X: Any) -> EncodedTable:
        rows = self._rows(X)
        return self.ensemble_.read_to_predict(rows, type(self).__name__)

    def _vote(self, X: Any, aggregator: Aggregator, finish: Callable[[Array], Array], decisive: bool = False) -> Array:
        blocks = aggregator.map_blocks(
            self._read(X), lambda _, block: finish(aggregator.totals(block, decisive=decisive)[0])
        )
        return np.concatenate(blocks)

    def predict(self, X: Any, voting: str | None = None) -> Array:
        """Each row's class under a voting rule; by default, the constructor's."""
        aggregator = Aggregator.of(self, [voting])
        cutoff = aggregator.cutoff
        places = self._vote(X, aggregator, lambda totals: winners(totals, cutoff), decisive=cutoff is None)
        return np.asarray(self.classes_[places])

    def predict_proba(self, X: Any, voting: str | None = None) -> Array:
        """Each class's share of the vote, in the order of `classes_`."""
        return self._vote(X, Aggregator.of(self, [voting]), as_shares)

    def ballots(self, X: Any) -> Array:
        """Rows by trees: the class that each tree gives each row."""
        table = self._read(X)
        return np.asarray(self.classes_[collect_ballots(self.ensemble_, table, self.n_jobs).T])

    def explain(self, X: Any, voting: str | None = None, *, progress: Progress | None = None) -> "Contributions":
        """Each column's contribution to each row's class shares: exact Shapley values.

        The result shows as a table. Its `values` are rows by columns by classes, as shap's are, and
        `base_values + values.sum(axis=1)` is `predict_proba(X)`.
        """
        from ..explaining.contributions import explain

        return explain(self, self._rows(X), voting, progress)

    def what_if(
        self, row: Any, to: Any = None, fixed: Any = (), limit: int = 3, voting: str | None = None
    ) -> pd.DataFrame:
        """Changed copies of a one-row table that get another class, fewest changes first; empty if none is found.

        The index names the changes. `to` is the class wanted, or None for any but the row's own. `fixed` names columns
        that must stay as they are, and `limit` is the most answers.
        """
        from ..explaining.what_ifs import what_if

        return what_if(self, self._rows(row), to, fixed, limit, voting)

    def effect(self, X: Any, column: Any, voting: str | None = None) -> pd.DataFrame:
        """Partial dependence: the mean class shares of X, a row for each value to which the column is set."""
        from ..explaining.effects import effect

        return effect(self, self._rows(X), column, voting)

    def tree_weights(self, voting: str | None = None) -> Array:
        """Each tree's weight under a voting rule."""
        check_is_fitted(self)
        return self.tree_scores_.weights(voting_rule(self.voting if voting is None else voting), self._power())

    @property
    def smoothing_(self) -> float:
        """How much smoothed voting shrinks each node towards its parent: the best out of bag. 0 is soft voting."""
        check_is_fitted(self)
        return self.out_of_bag_.smoothing.value

    @property
    def oob_decision_function_(self) -> Array:
        """Each training row's class shares among the trees that left it out, under the rule that `fit` had.

        A row that was in every bag has NaN.
        """
        check_is_fitted(self)
        if self.out_of_bag_.totals is None:
            raise AttributeError("A model file holds nothing about single training rows, so no oob_decision_function_.")
        return shares_of(self.out_of_bag_.totals)

    @property
    def feature_importances_(self) -> Array:
        """Each column's share of the impurity that the splits removed, averaged over the trees."""
        check_is_fitted(self)
        totals = np.sum([estimator.feature_importances_ for estimator in self.estimators_], axis=0)
        return np.asarray(totals / (totals.sum() or 1.0))

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        """Return what a notebook shows: scikit-learn's diagram, under a sentence on a fitted forest."""
        from ..rendering.notebook import parts_html
        from ..rendering.outline import description

        bundle = dict(super()._repr_mimebundle_(**options))
        if hasattr(self, "ensemble_") and "text/html" in bundle:
            bundle["text/html"] = parts_html(description(self)) + bundle["text/html"]
        return bundle


Model = ID3Classifier | ForestClassifier


def _read_validation(schema: Schema, classes: Array, X_val: Any, y_val: Any) -> tuple[EncodedTable, Array] | None:
    if X_val is None and y_val is None:
        return None
    if X_val is None or y_val is None:
        raise InputError("Give both X_val and y_val, or neither.")
    table = EncodedTable(schema, X_val)
    actual = label_codes(y_val, classes, table.n_rows)
    if not (actual < len(classes)).any():
        raise InputError("No validation row has a class that the training rows have, so they cannot weigh the trees.")
    return table, actual


def fit_watched(
    forest: ForestClassifier,
    X: Any,
    y: Any,
    X_val: Any = None,
    y_val: Any = None,
    *,
    progress: Progress | None = None,
    on_tree: OnTree | None = None,
) -> ForestClassifier:
    """`forest.fit`, which also hands each of the forest's trees to `on_tree` as soon as it has grown."""
    return forest._fit(X, y, X_val, y_val, None, progress, on_tree)


def reweighted(forest: ForestClassifier, X_val: Any = None, y_val: Any = None, power: float = 1.0) -> ForestClassifier:
    """A forest with the same trees, weighted as `fit` would have with these validation rows and this power."""
    other = copy.copy(forest)
    other.weight_power = power
    return other._weigh(_read_validation(forest.ensemble_.schema, forest.classes_, X_val, y_val))


def out_of_bag_shares(forest: ForestClassifier, X: Any, voting: str | None = None) -> Array:
    """`oob_decision_function_` under any rule. X holds the rows that were given to `fit`, in the same order."""
    aggregator, bags = Aggregator.of(forest, [voting]), forest.out_of_bag_.bags
    table = aggregator.read(X)
    if bags is None or table.n_rows != bags.n_rows:
        raise InputError("Out-of-bag shares need the rows that the forest grew on, and a forest that was not saved.")
    return shares_of(out_of_bag_totals(aggregator, bags, table))
