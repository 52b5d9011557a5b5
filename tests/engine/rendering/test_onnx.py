import json
import sys
from io import StringIO
from pathlib import Path

import numpy as np
import onnx
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from engine import ForestClassifier, ForestRegressor, ID3Classifier, InputError, TreeRegressor, read_table
from engine.rendering import onnx as writer
from engine.voting import AVERAGING_RULES, VOTING_RULES
from tests.engine.generated import learnable, predictor_of, tables, tree_options, with_strangers
from tests.engine.onnx_runner import in_onnx, session_of

DATA = Path(__file__).parents[2] / "data"
SPLITS = ["multiway", "binary"]


def assert_agrees(model, X):
    outputs = in_onnx(model.to_onnx(), X)
    if hasattr(model, "classes_"):
        assert outputs["prediction"].tolist() == model.predict(X).tolist()
        assert_allclose(outputs["shares"], model.predict_proba(X), rtol=0, atol=1e-9)
    else:
        assert_allclose(outputs["prediction"], model.predict(X), rtol=0, atol=1e-9)
    return outputs


@pytest.fixture(scope="module")
def dated():
    """Every kind of column, with gaps, and a number that depends on each."""
    (X, _), random = learnable(n_rows=200), np.random.default_rng(0)
    sold = pd.Series(pd.Timestamp("1969-06-01") + pd.to_timedelta(random.integers(0, 700 * 86_400, len(X)), "s"))
    y = 30 * (X["c0"] > 1) + 20 * X["c2"].isin(["a", "b"]) + 9 * X["c1"].fillna(0).clip(0, 1)
    y += 10 * (sold.dt.day_of_week > 4) + 10 * (sold.dt.hour > 17) + 10 * (sold > "1970-08-15")
    return X.assign(sold=sold.mask(random.random(len(X)) < 0.05)), y


@given(table=tables(), options=tree_options, cutoff=st.sampled_from([None, {0: 0}, {1: 0.5}, {0: 1}]))
@settings(max_examples=15)
def test_a_tree_of_classes(table, options, cutoff):
    assert_agrees(ID3Classifier(**options, cutoff=cutoff).fit(*table), with_strangers(table[0]))


@given(table=tables(), split=st.sampled_from(SPLITS))
@settings(max_examples=10)
def test_a_tree_of_a_number(table, split):
    model = TreeRegressor(max_leaf_nodes=None, categorical_split=split).fit(*table)
    assert list(assert_agrees(model, with_strangers(table[0]))) == ["prediction"]


@pytest.mark.parametrize("split", SPLITS)
def test_a_forest_of_classes_under_every_rule_with_and_without_a_cut_off(dated, split):
    X, y = dated[0], pd.qcut(dated[1], 3, labels=["low", "mid", "high"]).astype("str")
    forest = ForestClassifier(6, categorical_split=split, weight_power=3, random_state=0).fit(X, y)
    X = with_strangers(X)
    assert (np.sort(forest.predict_proba(X))[:, 1] == 0.5).any(), "no row is tied"
    for voting in VOTING_RULES:
        for cutoff in (None, {"mid": 1 / 3}):
            assert_agrees(forest.set_params(voting=voting, cutoff=cutoff), X)
    onnx.checker.check_model(forest.to_onnx(), full_check=True)
    assert json.loads(session_of(forest.to_onnx()).get_modelmeta().custom_metadata_map["classes"]) == sorted(set(y))


@pytest.mark.parametrize(("split", "correction"), [("multiway", True), ("binary", True), ("binary", False)])
def test_a_forest_of_a_number_under_every_rule_with_its_ranges(dated, split, correction):
    X, y = dated[0], dated[1].clip(20, 60) - 20
    forest = ForestRegressor(12, categorical_split=split, correction=correction, random_state=0).fit(X, y)
    X = with_strangers(X)
    assert (np.abs(predictor_of(forest).estimates(X).held) > 0.01).any() == correction
    for voting in AVERAGING_RULES:
        outputs = assert_agrees(forest.set_params(voting=voting), X)
        assert_allclose(np.c_[outputs["low"], outputs["high"]], forest.predict_interval(X), rtol=0, atol=1e-9)
    onnx.checker.check_model(forest.to_onnx(), full_check=True)


@pytest.mark.parametrize("unit", ["D", "h", "s"])
def test_the_calendar_holds_across_centuries_and_leap_days(unit):
    random = np.random.default_rng(0)
    edges = pd.to_datetime(["1900-02-28", "2000-02-28", "2024-02-28", "1969-12-30", "2100-02-28"]).repeat(40)
    days = pd.Timestamp("1900") + pd.to_timedelta(random.integers(0, 200 * 365, 300), "D")
    X = pd.DataFrame({"sold": edges.append(days) + pd.to_timedelta(random.integers(0, 3 * 86_400, 500), "s")})
    model = TreeRegressor(max_leaf_nodes=None).fit(X.assign(sold=X["sold"].dt.floor(unit)), random.random(len(X)))
    tested = (model.tree_.column(node).name for node in np.flatnonzero(~model.tree_.leaves))
    assert {"sold", "month of sold", "weekday of sold", "day of sold"} <= set(tested)
    assert_agrees(model, X)


def test_awkward_text_stays_text():
    frame = read_table(DATA / "awkward_text.csv").frame
    for target in frame:
        X = frame.drop(columns=target)
        assert_agrees(ForestClassifier(3, random_state=0).fit(X, frame[target].astype("str")), X)


def test_words_and_numbers_for_missing_usual_spellings_and_infinities_are_read_as_in_python():
    rows = "".join(f"{x},{t},{x}{t}\n" for x in ("1", "2", "-999") for t in ("Gold", "AA", "aa", "k.A."))
    table = read_table(StringIO("x,t,y\n" + rows * 2), missing=["-999", "k.A."])
    model = ID3Classifier().fit(table.frame[["x", "t"]], table.frame["y"]).reads_like(table)
    cells = [[1, 1.5, 2, -999, np.inf, -np.inf, np.nan], ["Gold", "GOLD", "gold", "AA", "aa", "Aa", "k.A.", None]]
    assert_agrees(model, pd.MultiIndex.from_product(cells, names=["x", "t"]).to_frame(index=False))


def test_booleans_and_numbers_as_categories_and_as_classes():
    X = pd.DataFrame({"flag": [True, False] * 3, "size": pd.Categorical([1, 2.5, 3] * 2)})
    for y in ([True, False, False, False, True, True], [1, 2, 3, 4, 5, 6]):
        assert_agrees(ID3Classifier().fit(X, y), X)


def test_an_output_steps_aside_for_a_column_of_its_name():
    X = pd.DataFrame({"prediction": [1.0, 2.0], "constant_0": [0.0, 0.0]})
    assert in_onnx(ID3Classifier().fit(X, ["a", "b"]).to_onnx(), X)["prediction_"].tolist() == ["a", "b"]


def test_what_cannot_be_written_gets_a_sentence(monkeypatch):
    with pytest.raises(InputError, match="needs a name for every column"):
        ID3Classifier().fit(pd.DataFrame({"": [1, 2]}), [0, 1]).to_onnx()
    tree = ID3Classifier().fit([[1], [2]], [0, 1])
    monkeypatch.setattr(writer, "MOST_BYTES", 100)
    with pytest.raises(InputError, match="limit of 2 GB"):
        tree.to_onnx()
    monkeypatch.setitem(sys.modules, "onnx", None)
    with pytest.raises(InputError, match="needs the onnx package: run pip install onnx"):
        tree.to_onnx()
