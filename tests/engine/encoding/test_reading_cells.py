"""How a model finds and reads the cells of the tables that users pass."""

import warnings
from decimal import Decimal
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import ForestClassifier, ID3Classifier, InputError, load_model, read_table
from engine.encoding import CategoryColumn
from engine.encoding.column import learn_plain
from engine.encoding.float32 import widened
from tests.engine.storage.test_model_file import saved

MODELS = [ID3Classifier(), ForestClassifier(5, random_state=0, n_jobs=1)]
CELLS = st.sampled_from([0, 1, 4, 4.0, 2.5, True, False, None, "4", "04", "4.0", "2.50", "1", "TRUE", "True", "5more"])


@settings(max_examples=200)
@given(st.lists(CELLS, min_size=1, max_size=6), st.booleans(), st.lists(CELLS, min_size=1, max_size=5))
def test_a_cells_code_never_depends_on_the_other_rows(training, declared, cells):
    learned = pd.Series(training)
    column = learn_plain("c", learned.astype("category") if declared else learned)
    if not column.numeric:
        assert column.read(pd.Series(cells)).tolist() == [column.read(pd.Series([cell]))[0] for cell in cells]
        assert (column.read(learned) < len(column.categories)).tolist() == learned.notna().tolist()


@pytest.mark.parametrize(
    ("categories", "cells", "codes"),
    [
        (("2", "4", "5more"), [4, 4, None], [1, 1, 3]),
        (("FALSE", "TRUE"), [True, False, None], [1, 0, 2]),
        ((False, True), ["TRUE", "false", "maybe"], [1, 0, 3]),
        (("04", "4", "2.50"), [4, 2.5, 7], [1, 2, 4]),
        (("4", "a"), ["04", "A", Decimal("4.0")], [3, 3, 0]),
        (("1", "True", "a"), [True, 1, "a"], [1, 0, 2]),
        (tuple(map(str, range(99))), pd.Categorical(["7", None, "x"], [*map(str, range(98)), "x"]), [7, 99, 100]),
    ],
)
def test_categories_are_matched_by_meaning(categories, cells, codes):
    assert CategoryColumn("c", categories).read(pd.Series(cells)).tolist() == codes


@pytest.mark.parametrize("model", MODELS)
def test_columns_with_mixed_names_are_matched_by_name(model):
    X = pd.DataFrame({"a": np.arange(40) % 2, 0: np.arange(40) % 3})
    model.fit(X, X["a"])
    assert model.score(X[[0, "a"]], X["a"]) == 1
    with pytest.raises(InputError, match="both named “0”"):
        model.fit(X.assign(**{"0": 1}), X["a"])


@pytest.mark.parametrize("model", MODELS)
def test_arrow_tables_and_decimals(model):
    prices = pa.array([Decimal(cents) / 100 for cents in range(40)], pa.decimal128(6, 2))
    table, y = pa.table({"price": prices, "shop": ["a", "b"] * 20}), np.arange(40) > 14
    expected = model.fit(pd.DataFrame({"price": np.arange(40) / 100, "shop": ["a", "b"] * 20}), y).predict_proba(table)
    for X in (table, table.to_pandas(types_mapper=pd.ArrowDtype)):
        assert np.array_equal(model.fit(X, y).predict_proba(X), expected)
        assert [column.numeric for column in getattr(model, "estimators_", [model])[0].tree_.schema.columns] == [1, 0]


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("labels", [None, [0.5, 1.5]])
def test_score_takes_bands_and_float_categories(model, labels):
    X = pd.DataFrame({"x": [0, 10] * 20})
    y = pd.cut(X["x"], 2, labels=labels)
    assert model.fit(X, y).score(X, y) == 1
    assert model.score(X.assign(x=0), y, sample_weight=[3, 1] * 20) == 0.75


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("spell", ["{:.1f}".format, "${:,.2f}".format, lambda n: f"{n:.1f} kg".replace(".", ",")])
def test_numbers_held_as_text_are_numbers(model, spell):
    numbers = pd.DataFrame({"charge": [np.nan, *np.arange(59) * 40.5]})
    texts, y = numbers.map(spell, na_action="ignore").fillna(" "), numbers["charge"] > 900
    new = pd.DataFrame({"charge": [3.5, 880.0, 1234.5]})
    expected = model.fit(numbers, y).predict_proba(new)
    loaded = load_model(BytesIO(saved(model.fit(texts, y))))
    assert all(
        np.array_equal(each.predict_proba(X), expected) for each in (model, loaded) for X in (new, new.map(spell))
    )


def test_a_stray_word_among_numbers_is_missing_and_said():
    model = ID3Classifier().fit(pd.DataFrame({"x": [1, 2, np.nan]}), ["a", "b", "gap"])
    with pytest.warns(UserWarning, match="“tbc” .row 2. is counted as missing"):
        assert model.predict(pd.DataFrame({"x": ["2", "tbc", "NA"]})).tolist() == ["b", "gap", "gap"]


def test_date_text_follows_the_order_that_training_showed():
    days = pd.Series(pd.date_range("2021-01-01", periods=90))
    model = ID3Classifier().fit(days.dt.strftime("%d/%m/%Y").to_frame("day"), days.dt.month)
    assert load_model(BytesIO(saved(model))).predict(pd.DataFrame({"day": ["01/03/2021", "03/01/2021"]})).tolist() == [
        3,
        1,
    ]


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("read", [pd.read_csv, lambda file: read_table(file).frame])
def test_an_identifier_is_neither_learned_nor_stored_unless_it_is_asked_for(model, read):
    lines = [f"p{n}@example.org,{n % 7},{n % 2}" for n in range(40)]
    X = read(BytesIO("\n".join(["email,age,y", *lines]).encode()))
    y = X.pop("y")
    with pytest.warns(UserWarning, match="“email” is left out .likely identifier.") as caught:
        model.fit(X, y)
    assert caught[0].filename == __file__ and model.feature_importances_.tolist() == [0, 1]
    file = ZipFile(BytesIO(saved(model)))
    assert not any(b"example.org" in file.read(name) for name in file.namelist())
    with warnings.catch_warnings(action="error"):
        assert model.predict(X).tolist() == model.predict(X.assign(email="other")).tolist()
        assert model.fit(X.astype({"email": "category"}), y).feature_importances_[0] > 0
        assert model.fit(X[:39], y[:39]).feature_importances_[0] > 0


@given(st.lists(st.tuples(st.integers(-999_999, 999_999), st.integers(0, 15)), min_size=1))
def test_a_float32_is_the_decimal_that_it_stands_for(numbers):
    decimals = np.array([*(float(f"{digits}e-{places}") for digits, places in numbers), np.nan, np.inf])
    np.testing.assert_array_equal(widened(decimals.astype("float32")), decimals)


@pytest.mark.parametrize("types", ["float32", "Float32", {"x": "float32"}, {"x": "float32", "other": "str"}])
def test_a_float32_on_a_threshold_goes_where_its_decimal_does(types):
    X, new = pd.DataFrame({"x": [0.1, 0.3], "other": 1.0}), pd.DataFrame({"x": [0.2], "other": 1.0})
    for training in (X, X.astype(types)):
        tree = ID3Classifier().fit(training, ["left", "right"])
        assert tree.rules()["rule"][0] == "x ≤ 0.2" and tree.predict(new.astype(types)).tolist() == ["left"]


@pytest.mark.parametrize("labels", [[2023, 2024], [0, 1], [1, 2]])
def test_whole_numbers_as_labels_are_matched_by_label(labels):
    X = pd.DataFrame(np.random.default_rng(0).random((30, 2)), columns=labels)
    tree = ID3Classifier().fit(X, y := X[labels[0]] > 0.5)
    assert tree.score(X[labels[::-1]], y) == tree.score(X.to_numpy(), y) == 1


def test_lengths_of_time_are_seconds():
    X = pd.DataFrame({"wait": pd.to_timedelta([1, 3, None], "min")})
    tree = ID3Classifier().fit(X, ["short", "long", "long"])
    assert tree.rules()["rule"][0] == "wait ≤ 120" and tree.predict(X).tolist() == ["short", "long", "long"]
