"""How a model finds and reads the cells of the tables that users pass."""

import warnings
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import ForestClassifier, ID3Classifier, InputError
from engine.encoding import CategoryColumn
from engine.encoding.column import learn_plain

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
def test_text_that_is_probably_not_categories_gets_a_warning(model):
    y, charges = np.arange(30) % 2, [" ", *(f"{n // 2}.5" for n in range(29))]
    with pytest.warns(UserWarning, match="“charges” is nearly all numbers"):
        model.fit(pd.DataFrame({"charges": charges}), y)
    with pytest.warns(UserWarning, match="“id” is nearly all distinct") as caught:
        model.fit(pd.DataFrame({"id": [f"c{n}" for n in range(30)]}), y)
    assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        model.fit(pd.DataFrame({"charges": pd.Categorical(charges), "doors": ["2", "4", "5more"] * 10}), y)
