"""The forests, as scikit-learn estimators."""

from abc import abstractmethod
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from ..arrays import Array
from ..display import as_html
from ..encoding import as_frame, learn_frame
from ..errors import InputError
from ..explaining import Contributions, NumberContributions, effect, explain, what_if
from ..forests import collect_ballots
from ..models import NOT_MEASURED, FittedModel, ForestOptions, fit_forest
from ..rendering import description
from ..splitters import splitter_for
from ..targets import DEFAULT_COVERAGE
from ..threads import Progress
from ..trees import Ensemble
from ..voting import MAJORITY
from ..wording import per_cent
from .base import Classifier, Estimator, Regressor
from .tree import ID3Classifier, SingleTree, TreeRegressor

_NUMBERS = ForestOptions.for_numbers()


class Forest(Estimator):
    """What the two kinds of forest share."""

    _member_type: ClassVar[type[SingleTree]]
    voting: str
    weight_power: float
    n_jobs: int | None

    @abstractmethod
    def _forest_options(self) -> ForestOptions: ...

    def fit(
        self,
        X: Any,
        y: Any,
        X_val: Any = None,
        y_val: Any = None,
        sample_weight: Any = None,
        *,
        groups: Any = None,
        time: Any = None,
        progress: Progress | None = None,
    ) -> Self:
        """Grow the trees, and weigh them on the validation rows if there are any, else on their out-of-bag rows.

        With `groups`, a value a row, each tree draws whole groups. With `time`, a date or a number a row, smoothing
        and tuning are chosen on later rows: the validation rows, or else the latest of these. Out-of-bag rows would
        flatter such a forest, so its `oob_` figures are NaN.
        `progress(done, total)` is called after each tree. If it raises, the fit is abandoned.
        """
        if (X_val is None) != (y_val is None):
            raise InputError("Give both X_val and y_val, or neither.")
        self._check_arguments(y)
        options, validation = self._forest_options(), None if X_val is None else (X_val, y_val)
        X, schema = learn_frame(as_frame(X))
        splitter = splitter_for(len(X), groups, time)
        return self._hold(
            fit_forest(X, y, options, validation, sample_weight, progress, splitter=splitter, schema=schema)
        )

    def _hold(self, model: FittedModel) -> Self:
        self.estimators_ = [self._member_type._around(model.member(index)) for index in range(len(model.members))]
        self.tuning_, self.max_features_ = model.forest.tuning, model.tree.growth.n_drawn
        return super()._hold(model)

    def _model(self) -> FittedModel:
        return super()._model().with_options(voting=self.voting, weight_power=self.weight_power, n_jobs=self.n_jobs)

    def predict(self, X: Any, voting: str | None = None) -> Array:
        """Each row's class, or estimate, under a voting rule; by default, the constructor's."""
        return self._predictor(voting).predict(X)

    def explain(
        self, X: Any, voting: str | None = None, *, progress: Progress | None = None
    ) -> Contributions | NumberContributions:
        """Each column's contribution to each row's class shares, or to its estimate: exact Shapley values.

        The result shows as a table. Its `values` are laid out as shap's are. `base_values + values.sum(axis=1)` is
        `predict_proba(X)`; for a number, with `held` added, it is `predict(X)`.
        """
        return explain(self._shares(voting), X, progress)

    def effect(self, X: Any, column: Any, voting: str | None = None) -> pd.DataFrame:
        """Partial dependence: the mean class shares or estimate of X, with the column set to each value in turn."""
        return effect(self._shares(voting), X, column)

    def tree_weights(self, voting: str | None = None) -> Array:
        """Each tree's weight under a voting rule."""
        predictor = self._shares(voting)
        return predictor.weights[: len(predictor.model.members)]

    def _measured(self) -> FittedModel:
        """Return the model, for an attribute that only Glasswood's own fit gives."""
        if (model := self._model()).imported_from:
            raise AttributeError(NOT_MEASURED)
        return model

    @property
    def oob_score_(self) -> float:
        """The accuracy of majority voting, or the R² of smoothed voting, on the rows that each tree left out."""
        return self._measured().out_of_bag_score

    @property
    def smoothing_(self) -> float:
        """How much smoothed voting shrinks each node towards its parent: the best out of bag."""
        return self._measured().forest.smoothing.value

    def _out_of_bag_outputs(self) -> Array:
        model = self._measured()
        if (totals := model.forest.out_of_bag.totals) is None:
            raise AttributeError("A model file holds nothing about single training rows, so no out-of-bag answers.")
        outputs = model.target.outputs(totals.toarray())
        return outputs if model.split.has_fair_bags else np.full_like(outputs, np.nan)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        """Return what a notebook shows: scikit-learn's diagram, under a sentence on a fitted forest."""
        bundle = dict(super()._repr_mimebundle_(**options))
        if hasattr(self, "model_") and "text/html" in bundle:
            bundle["text/html"] = as_html(description(self._predictor())) + bundle["text/html"]
        return bundle


class ForestClassifier(Classifier, Forest):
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
    category_penalty : the bits that a column with over 20 categories is charged at a node for each beyond two
    cutoff : None, or one class with the share of the vote from which it is predicted, such as {"Yes": 0.25}

    The other options are ID3Classifier's. Weights of rows and classes set each row's chance in the bootstrap.
    """

    _member_type = ID3Classifier

    def __init__(
        self,
        n_estimators: int = ForestOptions.n_estimators,
        voting: str = ForestOptions.voting,
        max_features: Any = ForestOptions.max_features,
        categorical_split: str = ForestOptions.categorical_split,
        max_bins: int | None = ForestOptions.max_bins,
        n_jobs: int | None = ForestOptions.n_jobs,
        random_state: Any = ForestOptions.random_state,
        *,
        criterion: str = ForestOptions.criterion,
        max_depth: int | None = ForestOptions.max_depth,
        min_samples_leaf: int = ForestOptions.min_samples_leaf,
        min_gain: float = ForestOptions.min_gain,
        class_weight: Any = ForestOptions.class_weight,
        weight_power: float = ForestOptions.weight_power,
        shuffled_share: float = ForestOptions.shuffled_share,
        category_penalty: float = ForestOptions.category_penalty,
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
        self.category_penalty = category_penalty
        self.cutoff = cutoff

    def _forest_options(self) -> ForestOptions:
        return ForestOptions(**self._options())

    def predict_proba(self, X: Any, voting: str | None = None) -> Array:
        """Each class's share of the vote, in the order of `classes_`."""
        return self._shares(voting).outputs(X)

    def what_if(
        self,
        row: Any,
        to: Any = None,
        fixed: Any = (),
        limit: int = 3,
        voting: str | None = None,
        *,
        levers: Any = None,
    ) -> pd.DataFrame:
        """Changed copies of a one-row table that get another class, fewest changes first; empty if none is found.

        The index names the changes. `to` is the class wanted, or None for any but the row's own.
        `levers` are the columns that may change, as in {"Income": "up", "Plan": "any"}; by default the model suggests
        some. `fixed` takes columns off them, and `limit` is the most answers.
        """
        return what_if(self._predictor(voting), row, levers, fixed, limit, to=to)

    def ballots(self, X: Any) -> Array:
        """Rows by trees: the class that each tree gives each row."""
        forest = self._shares(MAJORITY.name)
        table = forest.model.ensemble.read_to_predict(forest.frame(X))
        return np.asarray(self.classes_[collect_ballots(forest.model.ensemble, table, self.n_jobs).T])

    @property
    def oob_decision_function_(self) -> Array:
        """Each training row's class shares among the trees that left it out, under the rule that `fit` had.

        A row that was in every bag has NaN.
        """
        return self._out_of_bag_outputs()


class ForestRegressor(Regressor, Forest):
    """A random forest that predicts a number, with a range for each estimate.

    Parameters
    ----------
    n_estimators : the number of trees, and of those that correct them
    voting : "equal", "performance" for weights of 1 / mean squared error, or "smoothed"; `compare_voting` tries all
    correction : whether a second forest learns the first one's out-of-bag errors, and is added to it
    min_samples_leaf : the fewest rows in a leaf, or "auto" for 1 in every 25,000 rows, which bounds the forest's size

    The other options are ForestClassifier's. Every estimate is held within the range of the training rows.
    """

    _member_type = TreeRegressor

    def __init__(
        self,
        n_estimators: int = _NUMBERS.n_estimators,
        *,
        voting: str = _NUMBERS.voting,
        max_features: Any = _NUMBERS.max_features,
        correction: bool = _NUMBERS.correction,
        category_penalty: float = _NUMBERS.category_penalty,
        categorical_split: str = _NUMBERS.categorical_split,
        max_bins: int | None = _NUMBERS.max_bins,
        max_depth: int | None = _NUMBERS.max_depth,
        min_samples_leaf: int | str = _NUMBERS.min_samples_leaf,
        min_gain: float = _NUMBERS.min_gain,
        weight_power: float = _NUMBERS.weight_power,
        shuffled_share: float = _NUMBERS.shuffled_share,
        n_jobs: int | None = _NUMBERS.n_jobs,
        random_state: Any = _NUMBERS.random_state,
    ) -> None:
        self.n_estimators = n_estimators
        self.voting = voting
        self.max_features = max_features
        self.correction = correction
        self.category_penalty = category_penalty
        self.categorical_split = categorical_split
        self.max_bins = max_bins
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.min_gain = min_gain
        self.weight_power = weight_power
        self.shuffled_share = shuffled_share
        self.n_jobs = n_jobs
        self.random_state = random_state

    def _forest_options(self) -> ForestOptions:
        return ForestOptions.for_numbers(**self._options())

    def what_if(
        self,
        row: Any,
        *,
        at_least: float | None = None,
        at_most: float | None = None,
        levers: Any = None,
        fixed: Any = (),
        limit: int = 3,
        voting: str | None = None,
    ) -> pd.DataFrame:
        """Changed copies of a one-row table whose estimate is within the bounds; empty if none is found.

        The index names the changes. `levers`, `fixed` and `limit` are as for a classifier.
        """
        return what_if(self._predictor(voting), row, levers, fixed, limit, at_least=at_least, at_most=at_most)

    def predict_interval(self, X: Any, coverage: float = DEFAULT_COVERAGE, voting: str | None = None) -> Array:
        """Rows by two: the ends of a range that holds the actual value for this share of new rows like training's."""
        predictor = self._predictor(voting)
        predictor = predictor.with_target(predictor.quantity.with_coverage(coverage))
        if predictor.model.imported_from:
            raise InputError(NOT_MEASURED)
        if not predictor.has_ranges:
            raise InputError(f"The forest had too few held-out rows to measure a {per_cent(coverage)} range.")
        estimates = predictor.estimates(X)
        return np.column_stack([estimates.low, estimates.high])

    def ballots(self, X: Any) -> Array:
        """Rows by trees: each tree's own answer to each row, without smoothing or the correction."""
        forest = self._shares()
        members = Ensemble(forest.model.members)
        return collect_ballots(members, members.read_to_predict(forest.frame(X)), self.n_jobs).T

    @property
    def oob_prediction_(self) -> Array:
        """Each training row's estimate by the trees that left it out, under `fit`'s rule; NaN if none did."""
        return self._model().target.answer(self._out_of_bag_outputs())
