import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from sklearn.datasets import make_classification
from sklearn.tree import DecisionTreeClassifier

from engine import ID3Classifier, InputError, entropy, information_gain, load_sample
from tests.engine.generated import learnable, make_table, tables, tree_options

# Baines, Chung and Raval, "Random Forest Classification Algorithm", 2020: conditional entropy and gain.
PUBLISHED = {
    None: {
        "Outlook": (0.6935, 0.2468),
        "Temperature": (0.9111, 0.0292),
        "Humidity": (0.7885, 0.1518),
        "Wind": (0.8922, 0.0481),
    },
    "Sunny": {"Temperature": (0.4, 0.5710), "Humidity": (0, 0.9710), "Wind": (0.9510, 0.02)},
    "Rain": {"Temperature": (0.9510, 0.02), "Humidity": (0.9510, 0.02), "Wind": (0, 0.9710)},
}


@pytest.fixture
def football():
    frame = load_sample("play_football").frame
    return frame.iloc[:, :-1], frame.iloc[:, -1]


@pytest.mark.parametrize("branch", PUBLISHED)
def test_play_football_gain_tables_are_the_published_ones(football, branch):
    model = ID3Classifier().fit(*football)
    node = model.nodes().set_index("branch").loc[branch, "node"] if branch else 0
    table = model.gain_table(*football, node=node).set_index("feature")
    assert list(table.index) == list(PUBLISHED[branch])
    np.testing.assert_allclose(table[["conditional_entropy", "gain"]], list(PUBLISHED[branch].values()), atol=1e-4)
    assert list(table.index[table["chosen"]]) == [{None: "Outlook", "Sunny": "Humidity", "Rain": "Wind"}[branch]]


def test_play_football_tree_is_the_published_one(football):
    nodes = ID3Classifier().fit(*football).nodes().fillna("")
    assert nodes[["parent", "branch", "feature", "n_rows", "prediction", "stop_reason"]].to_numpy().tolist() == [
        [-1, "", "Outlook", 14, "Yes", ""],
        [0, "Overcast", "", 4, "Yes", "pure"],
        [0, "Rain", "Wind", 5, "Yes", ""],
        [0, "Sunny", "Humidity", 5, "No", ""],
        [2, "Strong", "", 2, "No", "pure"],
        [2, "Weak", "", 3, "Yes", "pure"],
        [3, "High", "", 3, "No", "pure"],
        [3, "Normal", "", 2, "Yes", "pure"],
    ]
    np.testing.assert_allclose(nodes["entropy"][:4], [0.9403, 0, 0.9710, 0.9710], atol=1e-4)


def test_entropy_and_gain_on_their_own(football):
    X, y = football
    assert entropy(y) == pytest.approx(0.9403, abs=1e-4)
    assert entropy([]) == entropy(["a"]) == information_gain([1, 2], ["a", "a"]) == 0
    for name, (_, gain) in PUBLISHED[None].items():
        assert information_gain(X[name].tolist(), y) == pytest.approx(gain, abs=1e-4)
    assert information_gain([1, 2, 3, 4], list("abab")) == pytest.approx(1 - 0.75 * entropy(list("bab")))
    assert information_gain(["x", None, "x", None], list("abab")) == pytest.approx(1)


def test_an_unseen_category_stops_at_its_node(football):
    X, y = football
    model, foggy = ID3Classifier().fit(X, y), X.head(1).assign(Outlook="Fog")
    assert model.apply(foggy).tolist() == [0]
    assert model.predict(foggy).tolist() == ["Yes"]
    np.testing.assert_allclose(model.predict_proba(foggy), [[5 / 14, 9 / 14]])


@pytest.mark.parametrize("split", ["multiway", "binary"])
@pytest.mark.parametrize("n_categories", [2, 29, 30, 31, 32, 254, 255, 256, 300])
def test_unseen_and_missing_categories_at_every_width(split, n_categories):
    X = pd.DataFrame({"c": [f"v{i}" for i in range(n_categories)] + [None]}, dtype="category")
    y = np.arange(len(X)) % 2
    model = ID3Classifier(categorical_split=split).fit(X, y)
    assert (model.predict(X) == y).all()
    assert model.apply(pd.DataFrame({"c": ["new"]})).tolist() == [0]


def test_xor_is_learned_and_constants_are_never_used():
    X = pd.DataFrame({"k": "same", "n": 1, "a": [0, 0, 1, 1], "b": list("xyxy")})
    model = ID3Classifier().fit(X, [0, 1, 1, 0])
    assert model.predict(X).tolist() == [0, 1, 1, 0]
    assert set(model.nodes()["feature"].dropna()) == {"a", "b"}


@pytest.mark.parametrize(
    ("y", "kind"),
    [
        ([0, 1, 1], int),
        ([True, False, False], bool),
        (["1", "0", "0"], str),
        (np.array([2.0, 1.0, 1.0]), float),
        (pd.Series([3, 1, 1], dtype="Int64"), int),
        (pd.Series([3, 1, 1], dtype="category"), int),
        (pd.Series([0.5, 1.5, 1.5], dtype="category"), float),
        (np.array([3, 1, 1], dtype=object), int),
    ],
)
def test_labels_come_back_in_their_own_type(y, kind):
    X = [[0], [1], [2]]
    predicted = ID3Classifier().fit(X, y).predict(X).tolist()
    assert predicted == list(y)
    assert {type(label) for label in predicted} == {kind}


@pytest.mark.parametrize(
    ("column", "branches"),
    [
        ([True, False, True], ["False", "True"]),
        (pd.array([True, False, None], dtype="boolean"), ["False", "True", "(missing)"]),
        (pd.Categorical(["low", "high", "low"], categories=["low", "mid", "high"]), ["low", "high"]),
        (["None", "NA", None], ["NA", "None", "(missing)"]),
        (pd.array([1, 2, None], dtype="Int64"), ["≤ 1.5 or (missing)", "> 1.5"]),
        (pd.Series([0.1, 0.2, np.inf], dtype=object), ["≤ 0.15 or (missing)", "> 0.15"]),
        ([5, None, 5], ["(any number)", "(missing)"]),
        ([0.0000011, 0.0000013, 0.0000011], ["≤ 1.2e-06", "> 1.2e-06"]),
        ([1.0, np.nextafter(1, 2), 1.0], ["≤ 1", "> 1"]),
        ([1e308, 1.5e308, 1e308], ["≤ 1.25e+308", "> 1.25e+308"]),
        ([1, "a", 1], ["1", "a"]),
    ],
)
def test_kinds_of_column(column, branches):
    X, y = pd.DataFrame({"c": column}), ["p", "q", "p"]
    model = ID3Classifier().fit(X, y)
    assert model.nodes()["branch"][1:].tolist() == branches
    assert model.predict(X).tolist() == y


def test_a_missing_number_takes_the_larger_side_where_none_was_seen():
    for y, expected in ((list("aab"), "a"), (list("abb"), "b")):
        assert ID3Classifier().fit([[1], [2], [3]], y).predict([[np.nan]]).tolist() == [expected]


def test_columns_and_categories_are_matched_by_name():
    X, y = learnable()
    model = ID3Classifier().fit(X, y)
    other = X[X.columns[::-1]].assign(extra=1, c2=pd.Categorical(X["c2"], categories=list("dcba")))
    assert (model.predict(other) == model.predict(X)).all()
    assert model.predict(X.head(0)).shape == (0,)
    with pytest.raises(InputError, match="“c2”"):
        model.predict(X.drop(columns="c2"))
    with pytest.raises(InputError, match=r"“c1” should hold numbers.*“tall”"):
        model.predict(X.assign(c1="tall"))


@given(tables(), tree_options)
def test_shuffling_the_rows_never_changes_a_tree(table, options):
    X, y = table
    order = np.random.default_rng(0).permutation(len(y))
    model = ID3Classifier(class_weight="balanced", **options)
    pd.testing.assert_frame_equal(model.fit(X, y).nodes(), model.fit(X.iloc[order], y[order]).nodes(), check_exact=True)


@pytest.mark.parametrize(("ours", "theirs"), [("information_gain", "entropy"), ("gini", "gini")])
@pytest.mark.parametrize("class_weight", [None, "balanced", {0: 0.3, 2: 4}])
def test_numeric_trees_match_scikit_learn(ours, theirs, class_weight):
    X, y = make_classification(6000, 6, n_informative=4, n_classes=3, weights=[0.6, 0.3], random_state=0)
    X = X.astype(np.float32)
    options = {"max_depth": 4, "min_samples_leaf": 40, "class_weight": class_weight}
    model, peer = (
        ID3Classifier(ours, **options).fit(X, y),
        DecisionTreeClassifier(criterion=theirs, **options).fit(X, y),
    )
    np.testing.assert_allclose(model.predict_proba(X), peer.predict_proba(X), atol=1e-9)
    np.testing.assert_allclose(model.feature_importances_, peer.feature_importances_, atol=1e-9)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({}, "inseparable"),
        ({"max_depth": 0}, "max_depth"),
        ({"min_samples_leaf": 2}, "min_samples_leaf"),
        ({"min_gain": 0.9}, "min_gain"),
    ],
)
def test_a_leaf_records_why_it_is_one(options, reason):
    nodes = ID3Classifier(**options).fit([["a"], ["b"], ["b"], ["b"]], [0, 0, 1, 1]).nodes()
    assert nodes["stop_reason"].iloc[-1] == reason


def test_a_chain_thousands_of_levels_deep():
    X, y = np.arange(2500.0)[:, None], np.arange(2500) % 2
    model = ID3Classifier().fit(X, y)
    assert model.nodes()["depth"].max() == 2499
    assert (model.predict(X) == y).all()
    assert model.gain_table(X, y, node=len(model.tree_) - 3)["chosen"].tolist() == [True]


def test_many_classes_and_categories_outgrow_the_first_room():
    X, y = make_table(0, 1500, ["many numbers", "many categories"], 500)
    assert ID3Classifier(categorical_split="binary").fit(X, y).score(X, y) == 1


@pytest.mark.parametrize(
    ("options", "X", "y", "cause"),
    [
        ({}, [[1], [2]], ["a", "a"], "only one class"),
        ({}, [[1], [2]], ["a", None], "missing"),
        ({}, [[1], [2]], [0.5, 1.7], "continuous"),
        ({}, [[1], [2]], [1, "a"], "mixes text and numbers"),
        ({}, [[1], [2]], [0, 1, 0], "2 rows but y has 3"),
        ({}, pd.DataFrame(index=[0, 1]), [0, 1], "No column"),
        ({}, pd.DataFrame({"a": []}), [], "no rows"),
        ({}, pd.DataFrame([[1, 2], [3, 4]], columns=["a", "a"]), [0, 1], "both named “a”"),
        ({}, np.zeros((2, 10_001)), [0, 1], "limit is 10,000"),
        ({}, np.zeros((1001, 1)), range(1001), "limit is 1,000.*identifier"),
        ({"criterion": "chi2"}, [[1], [2]], [0, 1], "criterion must be one of"),
        ({"max_depth": -1}, [[1], [2]], [0, 1], "max_depth"),
        ({"min_gain": np.nan}, [[1], [2]], [0, 1], "min_gain"),
        ({"prune_confidence": 0}, [[1], [2]], [0, 1], "prune_confidence"),
        ({"class_weight": {"0": 2}}, [[1], [2]], [0, 1], "class_weight names '0'"),
    ],
)
def test_bad_input_names_its_cause(options, X, y, cause):
    with pytest.raises(InputError, match=cause):
        ID3Classifier(**options).fit(X, y)


def test_a_gain_table_needs_a_real_node_and_the_training_rows(football):
    X, y = football
    model = ID3Classifier().fit(X, y)
    with pytest.raises(InputError, match="nodes are 0 to 7"):
        model.gain_table(X, y, node=8)
    with pytest.raises(InputError, match="not the rows"):
        model.gain_table(X[1:], y[1:])
