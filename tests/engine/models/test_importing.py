"""scikit-learn is the oracle for its own models' answers, and brute force for their contributions."""

from io import BytesIO, StringIO
from itertools import combinations
from math import comb

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.base import is_classifier
from sklearn.ensemble import (
    ExtraTreesClassifier,
    ExtraTreesRegressor,
    GradientBoostingRegressor,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, ExtraTreeRegressor

from engine import InputError, compare_voting, from_sklearn, load_model, save_model
from engine.models import typical_cells
from tests.engine.onnx_runner import in_onnx

FOREST = {"n_estimators": 3, "random_state": 0}
RANDOM = np.random.default_rng(0)
X = pd.DataFrame(
    {
        "tenths": RANDOM.integers(0, 30, 90) / 10,
        "tiny": RANDOM.normal(size=90) * 1e-5,
        "huge": RANDOM.normal(size=90) * 1e12,
        "flag": RANDOM.random(90) < 0.5,
    }
)
GAPPY = X.assign(tenths=X["tenths"].mask(X["tenths"] > 2.4), huge=X["huge"].mask(RANDOM.random(90) < 0.2))
NUMBER = 100 * X["tenths"] + 50 * X["flag"] + RANDOM.gamma(2, 30, 90)
CLASS = pd.cut(NUMBER, [0, 120, 330, np.inf], labels=["low", "mid", "high"]).astype("str")
WEIGHTS = RANDOM.random(90) * (RANDOM.random(90) > 0.1)


def fit(theirs, rows=X, **options):
    return theirs.fit(rows, CLASS if is_classifier(theirs) else NUMBER, **options)


def outputs(model, rows):
    return model.predict_proba(rows) if is_classifier(model) else model.predict(rows)


def about_thresholds(theirs):
    """Rows with gaps, and with a number on each threshold, on the float32 about it, and midway between those."""
    rows = [X.astype(float).mask(np.eye(90, 4, dtype=bool)), GAPPY.astype(float)]
    for tree in getattr(theirs, "estimators_", [theirs]):
        nodes, training = tree.tree_, X.to_numpy(float)
        reaching = tree.tree_.decision_path(training.astype(np.float32)).toarray().argmax(axis=0)
        for node in np.flatnonzero((nodes.children_left >= 0) & np.isfinite(nodes.threshold)):
            near = np.float32(nodes.threshold[node])
            steps = np.array([np.nextafter(near, -np.inf), near, np.nextafter(near, np.inf)], dtype=float)
            on = np.r_[nodes.threshold[node], steps, (steps[1:] + steps[:-1]) / 2]
            copies = np.tile(training[reaching[node]], (3 * len(on), 1))
            copies[:, nodes.feature[node]] = np.r_[on, np.nextafter(on, np.inf), np.nextafter(on, -np.inf)]
            rows.append(copies)
    return pd.DataFrame(np.vstack(rows), columns=X.columns)


def saved_and_loaded(model):
    save_model(model, file := BytesIO())
    return load_model(BytesIO(file.getvalue()))


@pytest.mark.parametrize(("rows", "weights"), [(X, None), (GAPPY, WEIGHTS)], ids=["plain", "gaps and weights"])
@pytest.mark.parametrize(
    "theirs",
    [
        DecisionTreeClassifier(random_state=0),
        DecisionTreeClassifier(class_weight="balanced", criterion="log_loss", max_leaf_nodes=9, random_state=0),
        DecisionTreeClassifier(min_samples_split=1_000),
        DecisionTreeRegressor(ccp_alpha=30, random_state=0),
        DecisionTreeRegressor(criterion="poisson", min_samples_leaf=0.05, random_state=0),
        ExtraTreeRegressor(max_depth=4, random_state=0),
        RandomForestClassifier(class_weight={"low": 3, "mid": 0.1, "high": 0}, **FOREST),
        RandomForestClassifier(class_weight="balanced_subsample", max_samples=0.5, **FOREST),
        RandomForestRegressor(**FOREST),
        RandomForestRegressor(criterion="absolute_error", max_depth=3, **FOREST),
        RandomForestRegressor(monotonic_cst=[1, -1, 0, 0], max_depth=3, **FOREST),
        ExtraTreesClassifier(**FOREST),
        ExtraTreesRegressor(min_samples_leaf=4, **FOREST),
    ],
    ids=lambda each: type(each).__name__,
)
def test_it_answers_as_scikit_learn_does_and_still_does_from_a_file_and_in_onnx(theirs, rows, weights):
    new = about_thresholds(fit(theirs, rows, sample_weight=weights))
    ours = saved_and_loaded(from_sklearn(theirs))
    for each in (new, new.astype(np.float32)):
        assert_allclose(outputs(ours, each), outputs(theirs, each), rtol=0, atol=1e-9)
    exported = in_onnx(ours.to_onnx(), new)
    assert_allclose(exported.get("shares", exported["prediction"]), outputs(theirs, new), rtol=0, atol=1e-9)
    if is_classifier(theirs):
        assert ours.predict(new).tolist() == theirs.predict(new).tolist()


def expected(nodes, row, known, node=0):
    """A tree's mean answer when only some columns are known, from scikit-learn's own arrays."""
    left, right, weights = nodes.children_left[node], nodes.children_right[node], nodes.weighted_n_node_samples
    if left < 0:
        return nodes.value[node, 0]
    if nodes.feature[node] not in known:
        return sum(weights[each] * expected(nodes, row, known, each) for each in (left, right)) / weights[node]
    cell = float(np.float32(row[nodes.feature[node]]))
    goes_left = nodes.missing_go_to_left[node] if np.isnan(cell) else cell <= nodes.threshold[node]
    return expected(nodes, row, known, left if goes_left else right)


@pytest.mark.parametrize("theirs", [RandomForestClassifier(**FOREST), ExtraTreesRegressor(max_depth=4, **FOREST)])
def test_contributions_are_shapley_values(theirs):
    rows = GAPPY[GAPPY.isna().any(axis=1)][:2]
    values = from_sklearn(fit(theirs, GAPPY, sample_weight=WEIGHTS)).explain(rows).values
    subsets = [frozenset(each) for size in range(5) for each in combinations(range(4), size)]
    for row, found in zip(rows.to_numpy(float), values, strict=True):
        worth = {s: np.mean([expected(tree.tree_, row, s) for tree in theirs.estimators_], axis=0) for s in subsets}
        exact = [
            sum((worth[s | {c}] - worth[s]) / 4 / comb(3, len(s)) for s in subsets if c not in s) for c in range(4)
        ]
        assert_allclose(found, np.squeeze(exact), rtol=0, atol=1e-9)


@pytest.mark.parametrize("theirs", [RandomForestClassifier(**FOREST), DecisionTreeRegressor(random_state=0)])
def test_its_importances_are_scikit_learns(theirs):
    assert_allclose(from_sklearn(fit(theirs)).feature_importances_, theirs.feature_importances_, atol=1e-9)


def test_columns_go_by_name_or_else_by_position_and_a_file_may_spell_out_booleans():
    theirs, bare = (
        fit(DecisionTreeClassifier(random_state=0)),
        fit(DecisionTreeClassifier(random_state=0), X.to_numpy(float)),
    )
    ours = from_sklearn(theirs)
    assert (
        ours.predict(X.iloc[:, ::-1]).tolist() == from_sklearn(bare).predict(X.to_numpy(float)).tolist() == list(CLASS)
    )
    assert ours.predict(ours.read_rows(StringIO(X.to_csv(index=False)))).tolist() == list(CLASS)


def test_rules_read_as_plainly_as_a_float32_allows():
    theirs = DecisionTreeClassifier().fit(pd.DataFrame({"x": [0.6, 1.0, 1.9, 3.0]}), list("abbc"))
    rules = saved_and_loaded(from_sklearn(theirs)).rules().set_index("prediction")["rule"]
    assert rules.to_dict() == {"a": "x ≤ 0.8", "b": "0.8 < x < 2.45", "c": "x ≥ 2.45"}
    assert theirs.predict(pd.DataFrame({"x": [0.8, 2.45]})).tolist() == ["a", "c"]


def test_what_ifs_and_a_typical_row_have_the_decimals_that_training_had():
    rows = X[["tenths", "flag"]].astype(float)
    theirs = fit(RandomForestClassifier(**FOREST), rows)
    ours = from_sklearn(theirs)
    changed = pd.concat(ours.what_if(rows[at : at + 1], to="low") for at in np.flatnonzero(CLASS == "high")[:5])
    assert len(changed) and set(theirs.predict(changed)) == {"low"}
    for each in (changed, pd.DataFrame([typical_cells(ours.model_)])):
        assert each["tenths"].equals(each["tenths"].round(1)) and each["tenths"].between(0, 3).all()
        assert set(each["flag"]) <= {0, 1}


def test_a_tree_knows_its_class_weights_and_why_its_leaves_stopped():
    ours = from_sklearn(fit(DecisionTreeClassifier(class_weight="balanced", max_depth=2, random_state=0)))
    assert_allclose(ours.tree_.growth.class_weights, 30 / CLASS.value_counts().sort_index())
    leaves = ours.nodes().dropna(subset="stop_reason")
    assert leaves["stop_reason"].tolist() == np.where(leaves["entropy"] > 0, "max_depth", "pure").tolist()


def test_what_it_cannot_have_says_so():
    classes, number = (from_sklearn(fit(each(**FOREST))) for each in (RandomForestClassifier, RandomForestRegressor))
    assert len(classes.predict(X, voting="majority")) == len(X)
    for call in (
        lambda: classes.predict(X, voting="performance"),
        lambda: classes.tree_weights("entropy"),
        lambda: number.predict(X, voting="smoothed"),
        lambda: number.predict_interval(X),
        lambda: compare_voting(classes, X, CLASS),
        lambda: classes.oob_score_,
        lambda: classes.oob_decision_function_,
        lambda: number.oob_prediction_,
        lambda: number.smoothing_,
    ):
        with pytest.raises((InputError, AttributeError), match="A forest from scikit-learn has no out-of-bag scores"):
            call()
    with pytest.raises(InputError, match="has no gain tables"):
        classes.estimators_[0].gain_table(X, CLASS)
    with pytest.warns(UserWarning, match="does not know its training values"):
        assert classes.drift(GAPPY).query("changed").empty


class Subclass(DecisionTreeClassifier):
    pass


@pytest.mark.parametrize(
    ("given", "sentence"),
    [
        (GradientBoostingRegressor(), "this is sklearn's GradientBoostingRegressor"),
        (HistGradientBoostingClassifier(), "HistGradientBoostingClassifier"),
        (make_pipeline(DecisionTreeClassifier()), "Pipeline. Pass its last step"),
        (Subclass(), "Subclass"),
        (RandomForestClassifier(), "RandomForestClassifier has not been fitted"),
        (DecisionTreeRegressor().fit([[0], [1]], [[0, 1], [1, 0]]), "DecisionTreeRegressor has 2 outputs"),
        (DecisionTreeClassifier().fit([[0], [1]], [1, 1]), "only one class"),
        (DecisionTreeClassifier().fit([[0], [0]], [0, 1], sample_weight=[2, -1]), "negative weights"),
    ],
)
def test_anything_else_is_refused_by_name(given, sentence):
    with pytest.raises(InputError, match=sentence):
        from_sklearn(given)
