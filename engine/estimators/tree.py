"""The single trees, as scikit-learn estimators."""

from abc import abstractmethod
from typing import Any, Self

import numpy as np
import pandas as pd

from ..arrays import Array
from ..dialects import STANDARD
from ..encoding import as_frame, learn_frame
from ..evaluation import RoutedRows
from ..explaining import Contributions, Explainer, NumberContributions, effect, explain, what_if
from ..models import TreeOptions, fit_tree
from ..rendering import node_table, rules, segments, to_sql, tree_html, value_segments, whole_dot
from ..splitters import splitter_for
from ..threads import Progress
from ..trees import Tree
from ..trees.sizing import Sizing
from .base import Classifier, Estimator, Regressor

_NUMBERS = TreeOptions.for_numbers()


class SingleTree(Estimator):
    """What the two kinds of tree share."""

    @abstractmethod
    def _tree_options(self) -> TreeOptions: ...

    def fit(self, X: Any, y: Any, sample_weight: Any = None, *, groups: Any = None, time: Any = None) -> Self:
        """Grow the tree. X may hold numbers, text, categories, booleans and missing values.

        The folds of "auto" keep rows with the same value of `groups` together, or look only forwards in `time`.
        """
        self._check_arguments(y)
        X, schema = learn_frame(as_frame(X))
        splitter = splitter_for(len(X), groups, time)
        return self._hold(fit_tree(X, y, self._tree_options(), sample_weight, splitter=splitter, schema=schema))

    @property
    def tree_(self) -> Tree:
        return self._model().tree

    @property
    def sizing_(self) -> Sizing | None:
        """What cross-validation found, after a fit with `max_leaf_nodes="auto"`."""
        return self._model().sizing

    @property
    def n_leaves_(self) -> int:
        """The number of leaves."""
        return self.tree_.n_leaves

    def apply(self, X: Any) -> Array:
        """The node at which each row stops: a leaf, or a split that has no branch for the row's category."""
        return self._shares().stops(X).astype(np.intp)

    def predict(self, X: Any) -> Array:
        """Each row's class, or the mean of the node at which it stops."""
        return self._predictor().predict(X)

    def nodes(self) -> pd.DataFrame:
        """A row a node, breadth first. The root is node 0."""
        return node_table(self.tree_)

    def gain_table(
        self, X: Any, y: Any, node: int = 0, sample_weight: Any = None, *, groups: Any = None, time: Any = None
    ) -> pd.DataFrame:
        """A row for each column that could split a node. The other arguments are those that were passed to `fit`."""
        node, splitter = self.tree_.check(node), splitter_for(len(X := as_frame(X)), groups, time)
        return Explainer(self.tree_, X, y, sample_weight, splitter).explain(node).gain_table()

    def explain(self, X: Any, *, progress: Progress | None = None) -> Contributions | NumberContributions:
        """Each column's contribution to each row's class shares, or to its estimate: exact Shapley values.

        The result shows as a table. Its `values` are laid out as shap's are. `base_values + values.sum(axis=1)` is
        `predict_proba(X)`; for a number, with `held` added, it is `predict(X)`.
        """
        return explain(self._shares(), X, progress)

    def effect(self, X: Any, column: Any) -> pd.DataFrame:
        """Partial dependence: the mean class shares or estimate of X, with the column set to each value in turn."""
        return effect(self._shares(), X, column)

    def to_dot(self) -> str:
        """The whole tree in Graphviz's DOT language."""
        return whole_dot(self._predictor())

    def rules(self) -> pd.DataFrame:
        """A row a leaf: node, rule, support, prediction, and share or std. Conditions on one column are merged."""
        return rules(self.tree_, self._predictor().target)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        """Return what a notebook shows: a fitted tree's picture, or else scikit-learn's diagram."""
        if not hasattr(self, "model_"):
            return dict(super()._repr_mimebundle_(**options))
        return {"text/plain": repr(self), "text/html": tree_html(self._predictor())}

    def to_sql(self, *, dialect: str = STANDARD.name) -> str:
        """One CASE expression that gives each row the answer that `predict` gives it.

        `dialect` is "standard", "sqlite", "duckdb", "postgresql", "mysql" or "mariadb".
        """
        return to_sql(self._predictor(), dialect)


class ID3Classifier(Classifier, SingleTree):
    """A decision tree that can show the gain table behind each of its splits.

    Parameters
    ----------
    criterion : "information_gain" (or "entropy"), "gain_ratio" or "gini"
    categorical_split : "multiway" for a branch a category, "binary" for two groups of them, or "auto" for
        whichever does better in cross-validation under the leaf limit; with no limit, that is "multiway"
    max_depth : the most splits from the root to a leaf, or None
    min_samples_leaf : the fewest rows that a split may leave in a branch
    min_gain : the least gain worth a split. At 0 a split that gains nothing is still made, so XOR is learned
    prune_confidence : None, or the confidence of C4.5's pruning: 0.25 is usual, and less prunes more
    class_weight : None, "balanced" or a dict from class to weight
    max_leaf_nodes : the most leaves, None for no limit, or "auto" to choose it by cross-validation (see `sizing_`)
    cutoff : None, or one class with the share from which it is predicted, such as {"Yes": 0.25}
    """

    def __init__(
        self,
        criterion: str = TreeOptions.criterion,
        categorical_split: str = TreeOptions.categorical_split,
        max_depth: int | None = TreeOptions.max_depth,
        min_samples_leaf: int = TreeOptions.min_samples_leaf,
        min_gain: float = TreeOptions.min_gain,
        prune_confidence: float | None = TreeOptions.prune_confidence,
        class_weight: Any = TreeOptions.class_weight,
        *,
        max_leaf_nodes: int | str | None = TreeOptions.max_leaf_nodes,
        cutoff: Any = None,
    ) -> None:
        self.criterion = criterion
        self.categorical_split = categorical_split
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.min_gain = min_gain
        self.prune_confidence = prune_confidence
        self.class_weight = class_weight
        self.max_leaf_nodes = max_leaf_nodes
        self.cutoff = cutoff

    def _tree_options(self) -> TreeOptions:
        return TreeOptions(**self._options())

    def predict_proba(self, X: Any) -> Array:
        """The class shares of the node at which each row stops, in the order of `classes_`."""
        return self._shares().outputs(X)

    def what_if(self, row: Any, to: Any = None, fixed: Any = (), limit: int = 3, *, levers: Any = None) -> pd.DataFrame:
        """Changed copies of a one-row table that get another class, fewest changes first; empty if none is found.

        The index names the changes. `to` is the class wanted, or None for any but the row's own.
        `levers` are the columns that may change, as in {"Income": "up", "Plan": "any"}; by default the model suggests
        some. `fixed` takes columns off them, and `limit` is the most answers.
        """
        return what_if(self._predictor(), row, levers, fixed, limit, to=to)

    def segments(self, X: Any, y: Any, positive: Any) -> pd.DataFrame:
        """Return a row a leaf, indexed by node, with how common the class `positive` is among these rows there.

        The columns are rule, n_rows, n_positive, rate and lift. The surest high rate comes first. pandas cuts long
        rules short on screen: `print(segments.to_string())` shows them whole.
        """
        return segments(self.tree_, self._shares().frame(X), y, positive)


class TreeRegressor(Regressor, SingleTree):
    """A tree that predicts a number. Each split lowers the variance the most, and each leaf answers with its mean.

    Parameters
    ----------
    max_leaf_nodes : the most leaves, None for no limit, or "auto" to choose it by cross-validation (see `sizing_`)
    min_gain : the least fall in variance worth a split, in the target's units squared

    The other options are ID3Classifier's.
    """

    def __init__(
        self,
        *,
        max_leaf_nodes: int | str | None = _NUMBERS.max_leaf_nodes,
        categorical_split: str = _NUMBERS.categorical_split,
        max_depth: int | None = TreeOptions.max_depth,
        min_samples_leaf: int = TreeOptions.min_samples_leaf,
        min_gain: float = TreeOptions.min_gain,
    ) -> None:
        self.max_leaf_nodes = max_leaf_nodes
        self.categorical_split = categorical_split
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.min_gain = min_gain

    def _tree_options(self) -> TreeOptions:
        return TreeOptions.for_numbers(**self._options())

    def what_if(
        self,
        row: Any,
        *,
        at_least: float | None = None,
        at_most: float | None = None,
        levers: Any = None,
        fixed: Any = (),
        limit: int = 3,
    ) -> pd.DataFrame:
        """Changed copies of a one-row table whose estimate is within the bounds; empty if none is found.

        The index names the changes. `levers`, `fixed` and `limit` are as for a classifier.
        """
        return what_if(self._predictor(), row, levers, fixed, limit, at_least=at_least, at_most=at_most)

    def segments(self, X: Any, y: Any) -> pd.DataFrame:
        """Return a row a leaf, indexed by node, with what these rows' target comes to there. The highest comes first.

        The columns are rule, n_rows, mean, median, and the ends of the middle 80%, low and high.
        """
        routed = RoutedRows(self.tree_, self._shares().frame(X), y)
        return value_segments(self.tree_, routed).drop(columns=["training_rows", "prediction"])
