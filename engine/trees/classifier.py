"""The single tree, as a scikit-learn estimator."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from ..arrays import Array
from ..checks import check_number, check_whole
from ..criteria import DEFAULT_CRITERION, ENTROPY
from ..encoding import Schema, as_frame, encode_labels
from ..errors import InputError
from .decision import read_cutoff, winners
from .estimator import Classifier, cutoff_of
from .grower import grow
from .leaf_limit import limit_leaves
from .profiling import with_profiles
from .pruning import prune
from .routing import EncodedTable, find_stops
from .settings import read_options
from .sizing import Sizing, choose_size
from .training import Training
from .tree import Tree
from .values import SHARES

if TYPE_CHECKING:
    from ..explaining import Contributions

AUTO = "auto"


class ID3Classifier(Classifier):
    """A decision tree that can show the gain table behind each of its splits.

    Parameters
    ----------
    criterion : "information_gain" (or "entropy"), "gain_ratio" or "gini"
    categorical_split : "multiway" for a branch a category, or "binary" for two groups of them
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
        criterion: str = DEFAULT_CRITERION,
        categorical_split: str = "multiway",
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        min_gain: float = 0.0,
        prune_confidence: float | None = None,
        class_weight: Any = None,
        *,
        max_leaf_nodes: int | str | None = None,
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

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree. X may hold numbers, text, categories, booleans and missing values."""
        frame = as_frame(X)
        schema = Schema.learn(frame)
        classes, labels = encode_labels(y, len(frame))
        growth = read_options(self, classes, labels, sample_weight)
        read_cutoff(self.cutoff, classes)
        if self.prune_confidence is not None and not check_number("prune_confidence", self.prune_confidence, 0, 0.5):
            raise InputError("prune_confidence must be above 0: the usual value is 0.25, and None turns pruning off.")
        limit = self._leaf_limit()
        schema.warn_of_doubtful_text(frame, stacklevel=3)
        training = Training.prepare(schema, frame, labels, len(classes), growth, sample_weight)
        flat = grow(training, growth, training.entries(growth, training.repeats(growth))).arrays
        tree, sizing = Tree(flat, schema, classes, growth), None
        if limit == AUTO:
            sizing = choose_size(tree, training, EncodedTable(schema, frame))
            limit = sizing.limit
        if isinstance(limit, int):
            tree = replace(limit_leaves(tree, limit), growth=replace(growth, max_leaves=limit))
        tree = replace(tree, schema=with_profiles(schema, frame, training.counted, [tree]))
        return self._hold(tree if self.prune_confidence is None else prune(tree, self.prune_confidence), sizing)

    def _leaf_limit(self) -> int | str | None:
        limit = self.max_leaf_nodes
        if isinstance(limit, str) and limit != AUTO:
            raise InputError(f"max_leaf_nodes must be a number of leaves, {AUTO!r} or None, not {limit!r}.")
        return limit if limit is None or isinstance(limit, str) else check_whole("max_leaf_nodes", limit, 1)

    def _hold(self, tree: Tree, sizing: Sizing | None = None) -> Self:
        self.tree_, self.sizing_ = tree, sizing
        self._describe(tree.schema, tree.classes)
        return self

    @property
    def n_leaves_(self) -> int:
        """The number of leaves."""
        return self._tree.n_leaves

    @property
    def _tree(self) -> Tree:
        check_is_fitted(self)
        return self.tree_

    def apply(self, X: Any) -> Array:
        """The node at which each row stops: a leaf, or a split that has no branch for the row's category."""
        return find_stops(self._tree, self._rows(X), type(self).__name__).astype(np.intp)

    def predict(self, X: Any) -> Array:
        """Each row's class."""
        check_is_fitted(self)
        if cutoff := cutoff_of(self):
            return np.asarray(self.classes_[winners(self.predict_proba(X), cutoff)])
        stops = self.apply(X)
        return np.asarray(self.classes_[self.tree_.flat.predictions[stops]])

    def predict_proba(self, X: Any) -> Array:
        """The class shares of the node at which each row stops, in the order of `classes_`."""
        stops = find_stops(self._tree, self._rows(X), type(self).__name__)
        return self.tree_.values(SHARES, stops)

    @property
    def feature_importances_(self) -> Array:
        """Each column's share of the impurity that the splits removed."""
        return self._tree.importances()

    def nodes(self) -> pd.DataFrame:
        """A row a node, breadth first. The root is node 0."""
        tree = self._tree
        flat, splits = tree.flat, np.flatnonzero(~tree.leaves).tolist()
        features = np.array(tree.schema.names, dtype=object)[flat.nodes["feature"]]
        return pd.DataFrame(
            {
                "node": np.arange(len(tree)),
                "parent": tree.parents,
                "depth": tree.depths,
                "branch": pd.array([None, *(each.label for node in splits for each in tree.branches(node))], "str"),
                "feature": pd.array(np.where(tree.leaves, np.array(None), features), "str"),
                "n_rows": flat.n_rows.astype(np.int64),
                "entropy": tree.impurities(ENTROPY),
                "prediction": tree.classes[flat.predictions],
                "stop_reason": pd.array(tree.stop_reasons, "str"),
            }
        )

    def gain_table(self, X: Any, y: Any, node: int = 0, sample_weight: Any = None) -> pd.DataFrame:
        """A row for each column that could split a node. X, y and the weights are those that were passed to `fit`."""
        from ..explaining.gain_tables import Explainer

        node = self._tree.check(node)
        return Explainer(self.tree_, X, y, sample_weight).explain(node).gain_table()

    def explain(self, X: Any, *, progress: Callable[[int, int], None] | None = None) -> "Contributions":
        """Each column's contribution to each row's class shares: exact Shapley values.

        The result shows as a table. Its `values` are rows by columns by classes, as shap's are, and
        `base_values + values.sum(axis=1)` is `predict_proba(X)`.
        """
        from ..explaining.contributions import explain

        return explain(self, self._rows(X), None, progress)

    def what_if(self, row: Any, to: Any = None, fixed: Any = (), limit: int = 3) -> pd.DataFrame:
        """Changed copies of a one-row table that get another class, fewest changes first; empty if none is found.

        The index names the changes. `to` is the class wanted, or None for any but the row's own. `fixed` names columns
        that must stay as they are, and `limit` is the most answers.
        """
        from ..explaining.what_ifs import what_if

        return what_if(self, self._rows(row), to, fixed, limit)

    def effect(self, X: Any, column: Any) -> pd.DataFrame:
        """Partial dependence: the mean class shares of X, a row for each value to which the column is set."""
        from ..explaining.effects import effect

        return effect(self, self._rows(X), column)

    def to_dot(self) -> str:
        """The whole tree in Graphviz's DOT language."""
        from ..rendering import View, cutoff_text, to_dot

        dot = to_dot(self._tree, View(most=None, cutoff=cutoff_of(self)))
        return f"// Cut-off: {cutoff_text(self.cutoff)}\n{dot}".replace("\0", "") if self.cutoff else dot

    def rules(self) -> pd.DataFrame:
        """A row a leaf: node, rule, support, prediction and share. Conditions on one column are merged."""
        from ..rendering.rules import rules

        return rules(self._tree, cutoff_of(self))

    def segments(self, X: Any, y: Any, positive: Any) -> pd.DataFrame:
        """Return a row a leaf, indexed by node, with how common the class `positive` is among these rows there.

        The columns are rule, n_rows, n_positive, rate and lift. The surest high rate comes first. pandas cuts long
        rules short on screen: `print(segments.to_string())` shows them whole.
        """
        from ..rendering.segments import segments

        return segments(self._tree, self._rows(X), y, positive)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        """Return what a notebook shows: a fitted tree's picture, or else scikit-learn's diagram."""
        if not hasattr(self, "tree_"):
            return dict(super()._repr_mimebundle_(**options))
        from ..rendering.notebook import tree_html
        from ..rendering.outline import description

        return {"text/plain": repr(self), "text/html": tree_html(self.tree_, description(self), cutoff_of(self))}

    def to_sql(self) -> str:
        """One CASE expression that gives each row the class that `predict` gives it."""
        from ..rendering.sql import to_sql

        check_is_fitted(self)
        return to_sql(self)


def as_classifier(tree: Tree, class_weight: Any = None, prune_confidence: float | None = None) -> ID3Classifier:
    """A fitted estimator around a tree that was grown elsewhere: in a forest, by hand, or before being saved."""
    growth = tree.growth
    options = (growth.criterion, growth.categorical_split, growth.max_depth, growth.min_samples_leaf, growth.min_gain)
    return ID3Classifier(*options, prune_confidence, class_weight, max_leaf_nodes=growth.max_leaves)._hold(tree)
