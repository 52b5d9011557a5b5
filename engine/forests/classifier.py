"""The forest, as a scikit-learn estimator."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from ..arrays import Array
from ..criteria import DEFAULT_CRITERION
from ..encoding import Schema, as_frame, encode_labels, label_codes
from ..errors import InputError
from ..trees.classifier import as_classifier
from ..trees.estimator import Classifier
from ..trees.profiling import with_profiles
from ..trees.routing import EncodedTable
from ..trees.settings import check_choice, check_number, read_options
from ..trees.training import Training
from ..trees.tree import FlatTree, Tree
from .planting import Progress, plan, plant
from .polling import block_totals, poll_out_of_bag, rows_left_out, take_poll
from .voting import RULES, Marks, winners


@dataclass(frozen=True, eq=False)
class OutOfBag:
    """What the training rows say of the trees that did not see them."""

    marks: Marks
    score: float  # the accuracy of majority voting; NaN if every row was in every bag
    n_left_out: int  # rows that were in every bag, and so are not in the score


class ForestClassifier(Classifier):
    """A random forest whose voting rule can be changed after it has grown.

    Parameters
    ----------
    n_estimators : the number of trees
    voting : "majority", "performance", "entropy" or "soft"
    max_features : the columns drawn at each node: "sqrt", "log2", a count, a share, or None for all
    max_bins : the most quantile bins that a numeric column is cut into, or None to try every threshold
    n_jobs : the number of threads; -1 for one a core. It never changes the result
    random_state : None, a seed or a RandomState
    weight_power : raises the trees' weights to a power; above 1, the better trees get still more say
    shuffled_share : for experiments, the share of the trees that learn from shuffled labels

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
        frame = as_frame(X)
        schema = Schema.learn(frame)
        classes, labels = encode_labels(y, len(frame))
        self._rule(None)
        self._power()
        if self.n_jobs is not None and (not isinstance(self.n_jobs, Integral) or self.n_jobs == 0):
            raise InputError(f"n_jobs must be a number of threads, or -1 for one a core, not {self.n_jobs!r}.")
        plans = plan(self, read_options(self, classes, labels), len(schema.columns))
        validation = _read_validation(schema, classes, X_val, y_val)

        training = Training.prepare(schema, frame, labels, len(classes), plans[0], sample_weight, self.n_jobs)
        flats, left_out = zip(*plant(training, plans, self.n_jobs, progress), strict=True)
        n_counted = np.count_nonzero(training.counted)
        schema = with_profiles(schema, frame, training.counted, flats, self.n_jobs)
        del training

        votes, majority = poll_out_of_bag(flats, left_out, len(classes), EncodedTable(schema, frame), self.n_jobs)
        n_scored = np.count_nonzero(majority >= 0)
        score = np.count_nonzero(majority == labels) / n_scored if n_scored else np.nan
        actual = (labels[rows_left_out(bits, slice(0, len(labels)))] for bits in left_out)
        out_of_bag = OutOfBag(Marks.measure("out-of-bag", votes, actual), float(score), int(n_counted - n_scored))
        trees = [Tree(flat, schema, classes, growth) for flat, growth in zip(flats, plans, strict=True)]
        return self._hold(trees, out_of_bag, out_of_bag.marks)._weigh(validation)

    def _hold(self, trees: Sequence[Tree], out_of_bag: OutOfBag, marks: Marks) -> Self:
        self.estimators_ = [as_classifier(tree, self.class_weight) for tree in trees]
        self.out_of_bag_, self.oob_score_, self.marks_ = out_of_bag, out_of_bag.score, marks
        self._describe(trees[0].schema, trees[0].classes)
        return self

    def _weigh(self, validation: tuple[EncodedTable, Array] | None) -> Self:
        if validation is None:
            self.marks_ = self.out_of_bag_.marks
        else:
            table, actual = validation
            votes = take_poll(self._flats(), len(self.classes_), table, self.n_jobs)
            self.marks_ = Marks.measure("validation", votes, [actual] * len(votes))
        return self

    def _flats(self) -> list[FlatTree]:
        return [estimator.tree_.flat for estimator in self.estimators_]

    def _read(self, X: Any) -> EncodedTable:
        check_is_fitted(self)
        return EncodedTable(self.estimators_[0].tree_.schema, X, type(self).__name__)

    def _rule(self, voting: str | None) -> str:
        return check_choice("voting", self.voting if voting is None else voting, RULES)

    def _power(self) -> float:
        return check_number("weight_power", self.weight_power, 0, 100)

    def _decide(self, X: Any, voting: str | None, finish: Callable[[Array], Array]) -> Array:
        table, rule, n_classes = self._read(X), self._rule(voting), len(self.classes_)
        flats, weights = self._flats(), self.tree_weights(rule)
        blocks = table.map_blocks(
            lambda _, block: finish(block_totals(flats, n_classes, block, rule, weights)), self.n_jobs, n_classes
        )
        return np.concatenate(blocks)

    def predict(self, X: Any, voting: str | None = None) -> Array:
        """Each row's class under a voting rule; by default, the constructor's."""
        places = self._decide(X, voting, winners)
        return np.asarray(self.classes_[places])

    def predict_proba(self, X: Any, voting: str | None = None) -> Array:
        """Each class's share of the vote, in the order of `classes_`."""
        return self._decide(X, voting, lambda totals: totals / totals.sum(axis=1, keepdims=True))

    def ballots(self, X: Any) -> Array:
        """Rows by trees: the class that each tree gives each row."""
        table = self._read(X)
        votes = take_poll(self._flats(), len(self.classes_), table, self.n_jobs)
        return np.asarray(self.classes_[votes.T])

    def tree_weights(self, voting: str | None = None) -> Array:
        """Each tree's say under a voting rule."""
        check_is_fitted(self)
        return self.marks_.weights(self._rule(voting), self._power())

    @property
    def feature_importances_(self) -> Array:
        """Each column's share of the impurity that the splits removed, averaged over the trees."""
        check_is_fitted(self)
        totals = np.sum([estimator.feature_importances_ for estimator in self.estimators_], axis=0)
        return np.asarray(totals / (totals.sum() or 1.0))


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


def reweighted(forest: ForestClassifier, X_val: Any = None, y_val: Any = None, power: float = 1.0) -> ForestClassifier:
    """The forest that `fit` would have made with these validation rows and this power. It shares the trees."""
    other = copy.copy(forest)
    other.weight_power = power
    return other._weigh(_read_validation(forest.estimators_[0].tree_.schema, forest.classes_, X_val, y_val))
