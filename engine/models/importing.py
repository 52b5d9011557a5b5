"""A fitted scikit-learn tree or forest as a `FittedModel`, node for node."""

from typing import Any

import numpy as np
from sklearn.base import is_classifier

from ..arrays import TIE, Array
from ..criteria import VARIANCE_REDUCTION, criterion_named
from ..encoding import Float32Column, Schema
from ..errors import MAX_COLUMNS, MAX_TREES, InputError
from ..forests.scores import OutOfBag, TreeScores
from ..forests.smoothing import Smoothing
from ..targets import Classes, Quantity, Target
from ..trees import Ensemble, Tree
from ..trees.plain_arrays import STOP_CODES, Arrays, from_plain
from ..trees.settings import GrowthParams
from ..trees.tree import with_variances_of_leaves
from .fitted import Bagging, FittedModel
from .options import ForestOptions, TreeOptions

TREES = ("DecisionTreeClassifier", "DecisionTreeRegressor", "ExtraTreeClassifier", "ExtraTreeRegressor")
FORESTS = ("RandomForestClassifier", "RandomForestRegressor", "ExtraTreesClassifier", "ExtraTreesRegressor")
IMPORTABLE = TREES + FORESTS
_NO_CATEGORIES = np.empty(0, dtype=np.int64)


def imported(fitted: Any) -> FittedModel:
    _check(fitted)
    is_forest = type(fitted).__name__ in FORESTS
    members = fitted.estimators_ if is_forest else [fitted]
    names = getattr(fitted, "feature_names_in_", [f"x{index}" for index in range(fitted.n_features_in_)])
    schema = Schema(tuple(Float32Column(str(name)) for name in names), hasattr(fitted, "feature_names_in_"))
    target, growth = _target(fitted, members), _growth(fitted, members[0])
    trees = [_tree(each, schema, target, growth, is_forest and fitted.bootstrap) for each in members]
    shared = {name: getattr(growth, name) for name in ("criterion", "categorical_split", "max_depth")}
    shared["min_samples_leaf"] = growth.min_samples_leaf
    if not is_forest:
        return FittedModel(Ensemble(trees), target, TreeOptions(**shared, max_leaf_nodes=growth.max_leaves))
    scores = TreeScores.of("out-of-bag", **dict.fromkeys(target.tree_scores, np.full(len(trees), np.nan)))
    options = ForestOptions(
        **shared, n_estimators=len(trees), max_features=growth.n_drawn, max_bins=None, voting=target.tree_rule.name
    )
    return FittedModel(Ensemble(trees), target, options, Bagging(scores, OutOfBag(scores, np.nan, 0), Smoothing()))


def _check(fitted: Any) -> None:
    package, name = type(fitted).__module__.partition(".")[0], type(fitted).__name__
    if package != "sklearn" or name not in IMPORTABLE:  # a subclass may predict in a way of its own
        inside = "best_estimator_" if hasattr(fitted, "best_estimator_") else "last step" * hasattr(fitted, "steps")
        raise InputError(
            "from_sklearn takes scikit-learn's own DecisionTree, RandomForest or ExtraTrees classifier or regressor, "
            f"and this is {package}'s {name}." + (f" Pass its {inside}, if that is one of them." if inside else "")
        )
    if not hasattr(fitted, "estimators_" if name in FORESTS else "tree_"):
        raise InputError(f"This {name} has not been fitted: call its fit first.")
    if fitted.n_outputs_ > 1:
        raise InputError(f"This {name} has {fitted.n_outputs_} outputs, and a Glasswood model has one.")
    sizes = (
        ("trees", len(getattr(fitted, "estimators_", ())), MAX_TREES),
        ("columns", fitted.n_features_in_, MAX_COLUMNS),
    )
    for what, size, most in sizes:
        if size > most:
            raise InputError(f"This {name} has {size:,} {what} and the limit is {most:,}.")
    for nodes in (each.tree_ for each in getattr(fitted, "estimators_", [fitted])):
        if nodes.weighted_n_node_samples.min() <= 0 or (is_classifier(fitted) and nodes.value.min() < 0):
            raise InputError(f"This {name} was fitted with negative weights, which a Glasswood model cannot hold.")


def _target(fitted: Any, members: list[Any]) -> Target:
    """A number's range is that of the leaves, so no estimate is ever held."""
    if is_classifier(fitted):
        return Classes.learn(fitted.classes_, None)[0]
    leaves = [(each.tree_, each.tree_.children_left < 0) for each in members]
    values = np.concatenate([nodes.value[is_leaf, 0, 0] for nodes, is_leaf in leaves])
    weights = np.concatenate([nodes.weighted_n_node_samples[is_leaf] for nodes, is_leaf in leaves])
    return Quantity.of(Quantity.learn(values, None)[1], weights)


def _growth(fitted: Any, first: Any) -> GrowthParams:
    criterion = "gini" if fitted.criterion == "gini" else "entropy"
    return GrowthParams(
        criterion_named(criterion).name if is_classifier(fitted) else VARIANCE_REDUCTION.name,
        categorical_split="binary",
        max_depth=fitted.max_depth and int(fitted.max_depth),
        min_samples_leaf=_as_rows(fitted.min_samples_leaf, first),
        class_weights=_class_weights(first) if fitted is first and getattr(first, "class_weight", None) else None,
        max_leaves=fitted.max_leaf_nodes and int(fitted.max_leaf_nodes),
        n_drawn=min(int(first.max_features_), fitted.n_features_in_),
        imported_from=type(fitted).__name__,
    )


def _as_rows(setting: float, member: Any) -> int:
    """A setting that may be a share of the rows."""
    return int(np.ceil(setting * member.tree_.n_node_samples[0]) if isinstance(setting, float) else setting)


def _class_weights(member: Any) -> tuple[float, ...] | None:
    """scikit-learn does not keep what "balanced" came to. Each node's rows are its classes' weights, each over that."""
    nodes = member.tree_
    weights = nodes.value[:, 0] * nodes.weighted_n_node_samples[:, None]
    inverses = np.linalg.lstsq(weights, nodes.n_node_samples)[0]
    fits = (inverses > TIE).all() and np.allclose(weights @ inverses, nodes.n_node_samples)  # unless rows had weights
    return tuple((1 / inverses).tolist()) if fits else None


def _tree(member: Any, schema: Schema, target: Target, growth: GrowthParams, is_bagged: bool) -> Tree:
    nodes = member.tree_
    left, right, weights = nodes.children_left, nodes.children_right, nodes.weighted_n_node_samples
    order, is_split = _breadth_first(left, right), left >= 0
    # Where training had no gaps, a missing number joins the larger branch. So any other choice was learned.
    goes_left, rows = nodes.missing_go_to_left > 0, nodes.n_node_samples
    saw_missing = (goes_left != (rows[left] > rows[right])) | np.isinf(nodes.threshold)
    by_node = {
        "node_children": 2 * is_split,
        "node_column": np.where(is_split, nodes.feature, -1),
        "node_threshold": np.where(is_split, Float32Column.widest(nodes.threshold), 0.0),
        "node_missing_branch": is_split & ~goes_left,
        "node_saw_missing": is_split & saw_missing,
        "node_categories": np.zeros(len(order), dtype=np.int64),
        # A bootstrap sample's weights are how often it drew each row.
        "node_rows": weights if is_bagged and (weights == np.rint(weights)).all() else rows,
        "node_stop": np.where(is_split, 0, _stop_codes(member)),
    }
    arrays = {name: array[order] for name, array in by_node.items()}
    arrays |= {"category_code": _NO_CATEGORIES, "category_branch": _NO_CATEGORIES}
    values, weights = nodes.value[order, 0], weights[order]
    if isinstance(target, Classes):
        arrays |= _class_arrays(values * weights[:, None], target)
    else:
        arrays |= {"node_weight": weights, "node_mean": values[:, 0], "node_variance": nodes.impurity[order].clip(0)}
    tree = Tree(from_plain(arrays, np.zeros(len(schema.columns))), schema, target, growth)
    return with_variances_of_leaves(tree) if member.criterion in ("absolute_error", "poisson") else tree


def _breadth_first(left: Array, right: Array) -> Array:
    levels = [np.zeros(1, dtype=np.intp)]
    while len(splits := levels[-1][left[levels[-1]] >= 0]):
        levels.append(np.column_stack([left[splits], right[splits]]).ravel())
    return np.concatenate(levels)


def _class_arrays(counts: Array, target: Classes) -> Arrays:
    """`counts` is nodes by classes. scikit-learn keeps shares, so whole numbers come back slightly off."""
    whole = np.rint(counts)
    counts = whole if np.allclose(counts, whole, rtol=TIE, atol=0) else counts
    is_held = counts > 0
    return {
        "node_prediction": target.answer(counts),
        "node_classes": is_held.sum(axis=1),
        "mix_class": np.nonzero(is_held)[1],
        "mix_weight": counts[is_held],
    }


def _stop_codes(member: Any) -> Array:
    """scikit-learn does not keep why a node is a leaf. This is the first of its settings that would explain it."""
    nodes = member.tree_
    fewest = max(2 * _as_rows(member.min_samples_leaf, member), _as_rows(member.min_samples_split, member))
    reasons = {
        "pure": (nodes.impurity <= np.finfo(float).eps) | (nodes.n_node_samples == 1),
        "max_depth": nodes.compute_node_depths() > (member.max_depth or np.inf),
        "min_samples_leaf": nodes.n_node_samples < fewest,
        "pruned": member.ccp_alpha > 0,
        "max_leaf_nodes": nodes.n_leaves == member.max_leaf_nodes,
        "min_gain": member.min_impurity_decrease > 0,
    }
    is_limited = member.min_samples_leaf != 1 or member.min_weight_fraction_leaf > 0
    otherwise = STOP_CODES["min_samples_leaf" if is_limited else "inseparable"]
    return np.select(list(reasons.values()), [STOP_CODES[reason] for reason in reasons], otherwise)
