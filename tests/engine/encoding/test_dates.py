"""Dates as a kind of column. The oracle is a model fitted on the parts as pandas gives them."""

import datetime
import re
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import ForestClassifier, ID3Classifier, InputError, load_model
from engine.explaining import Explainer, decision_map, find_drivers, map_columns
from engine.models import Edit
from engine.rendering import direction_text, make_worksheet
from engine.scoring import drift_warnings
from tests.engine.generated import hand_edited, predictor_of
from tests.engine.rendering.test_sql import in_duckdb, in_sqlite
from tests.engine.storage.test_model_file import saved

WEEKDAYS, MONTHS = (
    ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"],
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"],
)


def sales(seed=0, n_rows=200, unit="D", start="1969-06-01", gaps=0.05):
    random = np.random.default_rng(seed)
    sold = pd.Series(pd.Timestamp(start) + pd.to_timedelta(random.integers(0, 700 * 86_400, n_rows), "s")).dt.floor(
        unit
    )
    X = pd.DataFrame({"size": random.integers(0, 9, n_rows), "sold": sold.mask(random.random(n_rows) < gaps)})
    signal = (sold.dt.day_of_week > 4) ^ (sold > "1970-08-15") ^ (sold.dt.hour > 17)
    return X, np.where(signal ^ (random.random(n_rows) < 0.1), "yes", "no")


def by_hand(X, unit):
    sold = X["sold"].dt.floor(unit)
    parts = {
        "sold": (sold - pd.Timestamp("1970")) / pd.Timedelta(1, unit),
        "month of sold": pd.Categorical(sold.dt.strftime("%b"), MONTHS),
        "weekday of sold": pd.Categorical(sold.dt.strftime("%a"), WEEKDAYS),
        "day of sold": sold.dt.day,
    }
    return X.assign(**parts, **({} if unit == "D" else {"hour of sold": sold.dt.hour}))


@settings(max_examples=12)
@given(st.integers(0, 999), st.sampled_from(["D", "h", "s"]), st.sampled_from(["multiway", "binary"]))
def test_a_date_is_itself_and_its_parts_by_every_route(seed, unit, split):
    (X, y), (new, _) = sales(seed, unit=unit), sales(seed + 1, 60, "s", "1970-03-01")
    tree, oracle = (ID3Classifier(categorical_split=split).fit(rows, y) for rows in (X, by_hand(X, unit)))
    assert tree.nodes()["feature"].equals(oracle.nodes()["feature"])
    expected = oracle.predict(by_hand(new, unit)).tolist()
    as_text = new.assign(sold=new["sold"].dt.strftime("%Y-%m-%dT%H:%M:%S"))
    routes = [
        tree.predict(new),
        tree.predict(as_text),
        tree.predict(new.assign(sold=new["sold"].dt.tz_localize("Asia/Tokyo"))),
        tree.predict(new.astype(object)),
        load_model(BytesIO(saved(tree))).predict(new),
        in_sqlite(tree.to_sql(), as_text),
        in_duckdb(tree.to_sql(), new),
    ]
    assert [list(answers) for answers in routes] == [expected] * len(routes)
    parts, why = oracle.explain(by_hand(new, unit)).values, tree.explain(new)
    assert why.feature_names == ["size", "sold"] == tree.feature_names_in_.tolist()
    np.testing.assert_allclose(why.values, np.stack([parts[:, 0], parts[:, 1:].sum(axis=1)], axis=1), atol=1e-12)
    assert tree.feature_importances_[1] == pytest.approx(oracle.feature_importances_[1:].sum())


def test_a_forest_draws_the_parts_as_columns_of_their_own():
    X, y = sales()
    forest, oracle = (ForestClassifier(5, "smoothed", random_state=0).fit(rows, y) for rows in (X, by_hand(X, "D")))
    assert np.array_equal(forest.predict_proba(X), oracle.predict_proba(by_hand(X, "D")))
    effect = forest.effect(X, "sold")
    for day in effect.index[::10]:
        np.testing.assert_allclose(effect.loc[day], forest.predict_proba(X.assign(sold=day)).mean(axis=0))


def test_rules_and_gain_tables_speak_in_dates_and_weekdays():
    X = pd.DataFrame({"sold": pd.date_range("2017-02-18", periods=56)})
    y = np.where(X["sold"] < "2017-03-04", "early", np.where(X["sold"].dt.day_of_week > 4, "weekend", "week"))
    tree = ID3Classifier(categorical_split="binary").fit(X, y)
    assert sorted(tree.rules()["rule"]) == [
        "sold before 2017-03-04",
        "sold from 2017-03-04 and weekday of sold is Mon to Fri",
        "sold from 2017-03-04 and weekday of sold is Sat or Sun",
    ]
    table = tree.gain_table(X, y).set_index("feature")
    assert table.index.tolist() == ["sold", "month of sold", "weekday of sold", "day of sold"]
    assert table.loc["sold", "threshold"] == pd.Timestamp("2017-03-04")
    sheet = make_worksheet(Explainer(ID3Classifier().fit(X[:16], y[:16]).tree_, X[:16], y[:16]), X[:16], "Sales", "y")
    assert sheet.rows[0] == ["1", "2017-02-18", "Feb", "Sat", "18", "early"] and "weekday of sold" in sheet.header
    column = tree.tree_.column(0)
    edited = hand_edited(tree, X, y, [Edit(0, "sold", column.threshold_of(datetime.date(2017, 3, 20)))])
    assert edited.nodes()["n_rows"][1] == 30 and "2017-03-04 ≤ sold < 2017-03-20" in edited.rules()["rule"][2]
    assert not re.search(r"17\d\d\d", tree.to_dot() + tree.to_sql())


@pytest.mark.parametrize(
    ("dates", "parts"),
    [
        (pd.date_range("2020", periods=30, freq="MS"), ["month"]),
        (pd.date_range("2020", periods=30, freq="YS"), []),
        (pd.date_range("2020", periods=20, freq="h"), ["hour"]),
        (pd.date_range("2020", periods=30, freq="7D").date, ["month", "day"]),
        (pd.DatetimeIndex([None, None]), []),
    ],
)
def test_only_the_parts_that_vary_are_derived(dates, parts):
    schema = ID3Classifier().fit(pd.DataFrame({"d": dates}), np.arange(len(dates)) % 2).tree_.schema
    assert schema.feature_names == ["d", *(f"{part} of d" for part in parts)]


@pytest.mark.parametrize("model", [ID3Classifier(max_depth=3), ForestClassifier(9, max_features=None, random_state=0)])
@pytest.mark.parametrize("zone", [None, "Europe/Paris"])
def test_a_what_if_moves_the_whole_date_as_little_as_it_can(model, zone):
    X = pd.DataFrame({"sold": pd.date_range("2020", periods=140, tz=zone)})
    model.fit(X, X["sold"].dt.day_of_week > 4)
    thursday = pd.DataFrame({"sold": [pd.Timestamp("2024-01-04", tz=zone)]})
    answers = model.what_if(thursday)
    assert answers.index.tolist() == ["sold = 2024-01-06"] and model.predict(answers).all()
    assert answers["sold"].tolist() == [pd.Timestamp("2024-01-06", tz=zone)]


def test_later_dates_are_normal_and_earlier_ones_get_a_warning_in_dates():
    X = pd.DataFrame({"sold": pd.date_range("2020", periods=10)})
    model = ID3Classifier().fit(X, np.arange(10) % 2).model_
    assert not drift_warnings(model, X + pd.Timedelta(days=400))
    assert drift_warnings(model, X[:1] - pd.Timedelta(days=365)) == [
        "“sold” is 2019-01-01, outside its training range of 2020-01-01 to 2020-01-10."
    ]


def test_a_map_holds_a_date_still_and_never_takes_it_for_an_axis():
    X, y = sales()
    tree = ID3Classifier(max_depth=4).fit(X := X.assign(other=X["size"] % 2), y)
    assert "sold" not in map_columns(tree.model_)
    assert decision_map(predictor_of(tree), X, y, ["size", "other"], node=1).held["sold"] in set(X["sold"])
    with pytest.raises(InputError, match="holds dates"):
        decision_map(predictor_of(tree), X, y, ["size", "sold"])


@pytest.mark.parametrize(
    ("rule", "direction"),
    [
        (lambda days: days > "2020-03-01", "later raises it"),
        (lambda days: days.dt.day_of_week == 5, "“Sat” raises it"),
    ],
)
def test_a_dates_direction_is_in_time_or_in_weekdays(rule, direction):
    X = pd.DataFrame({"sold": pd.date_range("2020", periods=140)})
    [driver] = find_drivers(predictor_of(ID3Classifier().fit(X, rule(X["sold"]))), X, 1, None, 3)
    assert driver.name == "sold" and direction_text(driver).startswith(direction)
