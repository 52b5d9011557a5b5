"""Contributions against the sum over coalitions, and against `predict_proba`."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from scipy.special import expit

from engine import ForestClassifier, ID3Classifier, InputError, load_model, load_sample
from engine.explaining import contributions, explain_row, find_drivers, importance, shapley_sums, splits_met
from engine.reading.churn import churn_log_odds
from engine.rendering import direction_text, output_words, reasons_sentence, top_reasons, waterfall_of
from engine.trees import SHARES, VOTES, smoothed
from engine.voting import VOTING_RULES
from tests.engine.explaining.shapley_oracle import shapley_values
from tests.engine.generated import learnable, predictor_of, tables, tree_options

MODELS = Path(__file__).parents[2] / "data" / "models"


def awkward_rows(X):
    """A training row, a row that mixes training cells, one with unseen categories, and one that is all missing."""
    rows = X.iloc[[0, 0, -1, 0]].reset_index(drop=True)
    for index, name in enumerate(X):
        unseen = rows[name][2] if X[name].dtype == float else "unseen"
        rows[name] = pd.Series([X[name][0], X[name][index % len(X)], unseen, np.nan])
    return rows


def assert_adds_up(model, X, **rule):
    why = model.explain(X, **rule)
    assert why.values.shape == (len(X), model.n_features_in_, len(model.classes_))
    np.testing.assert_allclose(why.base_values + why.values.sum(axis=1), model.predict_proba(X, **rule), 0, 1e-10)
    return why


def waterfall(model, row, index):
    predictor = predictor_of(model)
    return waterfall_of(explain_row(predictor, row, index), output_words(predictor.target, index))


@pytest.fixture(scope="module")
def football():
    frame = load_sample("play_football").frame
    X = frame.drop(columns="Play Football")
    return ID3Classifier().fit(X, frame["Play Football"]), X


@settings(max_examples=40, deadline=None, derandomize=True)
@given(tables(), tree_options)
def test_a_trees_contributions_are_the_sum_over_coalitions(table, options):
    X, y = table
    model = ID3Classifier(**options).fit(X, y, sample_weight=np.linspace(0.3, 2, len(X)))
    rows = awkward_rows(X)
    why = assert_adds_up(model, rows)
    for found, (_, row) in zip(why.values, rows.iterrows(), strict=True):
        values, base_values = shapley_values(model.tree_, model.tree_.values(SHARES), row)
        np.testing.assert_allclose(found, values, 0, 1e-12)
        np.testing.assert_allclose(why.base_values, base_values, 0, 1e-12)


@pytest.mark.parametrize(("rule", "kind"), [("performance", VOTES), ("soft", SHARES), ("smoothed", None)])
def test_a_forests_contributions_are_the_weighted_mean_of_its_trees(rule, kind):
    X, y = learnable(n_rows=120)
    X = X.iloc[:, :3].assign(many=[f"v{each % 45}" for each in range(120)])
    forest, rows = ForestClassifier(3, random_state=0).fit(X, y), awkward_rows(X)
    assert forest.smoothing_ > 0
    trees, kind = [each.tree_ for each in forest.estimators_], kind or smoothed(forest.smoothing_)
    for found, (_, row) in zip(forest.explain(rows, voting=rule).values, rows.iterrows(), strict=True):
        by_tree = [shapley_values(tree, tree.values(kind), row)[0] for tree in trees]
        np.testing.assert_allclose(found, np.average(by_tree, 0, forest.tree_weights(rule)), 0, 1e-12)


def test_every_rule_adds_up_whatever_the_blocks_and_threads(monkeypatch):
    X, y = learnable()
    forest = ForestClassifier(8, random_state=0, n_jobs=1, class_weight="balanced").fit(X, y)
    whole = {rule: assert_adds_up(forest, X, voting=rule) for rule in VOTING_RULES}
    monkeypatch.setattr(shapley_sums, "_BATCH_BYTES", 1)
    reports = []
    parts = forest.set_params(n_jobs=3).explain(X, progress=lambda *report: reports.append(report))
    np.testing.assert_allclose(parts.values, whole["majority"].values, 0, 1e-14)
    assert len(reports) > 8 and reports == sorted(reports) and reports[-1] == (len(X), len(X))
    assert forest.explain(X[:0]).values.shape == (0, 6, 3)


def test_a_tree_thousands_of_levels_deep_stays_accurate():
    X = pd.DataFrame({"x": np.arange(3000.0), "flag": np.arange(3000) % 100 == 1})
    model = ID3Classifier().fit(X, np.arange(3000) % 2)
    assert model.nodes()["depth"].max() > 2000
    assert_adds_up(model, X[::47])


def test_a_path_with_hundreds_of_columns_stays_accurate():
    X = np.r_[np.eye(300), np.zeros((300, 300))]
    model = ID3Classifier().fit(X, X.any(axis=1))
    assert model.nodes()["depth"].max() == 300
    assert_adds_up(model, np.r_[X[::25], np.ones((1, 300))])


@pytest.mark.parametrize("name", ["tree", "forest", "edited"])
def test_a_model_of_format_1_is_explained(name):
    model = load_model(MODELS / f"{name}.glasswood")
    schema = getattr(model, "estimators_", [model])[0].tree_.schema
    rows = pd.DataFrame({each.name: [(each.categories or [40.0])[0], None] for each in schema.columns})
    assert np.abs(assert_adds_up(model, rows).values).max() > 0.01


def test_a_request_too_large_for_memory_is_refused_before_it_starts(football, monkeypatch):
    model, X = football
    monkeypatch.setattr(contributions.psutil, "virtual_memory", lambda: SimpleNamespace(available=10**6))
    assert model.explain(X).values.any()
    with pytest.raises(InputError, match="14,000 rows by 4 columns by 2 classes needs"):
        model.explain(pd.concat([X] * 1000), progress=pytest.fail)


def test_reasons_in_words(football):
    model, X = football
    row = pd.DataFrame([["Sunny", "Hot", "High", "Weak"]], [7], X.columns)
    values, _ = shapley_values(model.tree_, model.tree_.values(SHARES), row.iloc[0])
    assert (100 * values[:, 1]).round().tolist() == [-44, 0, -27, 7]
    assert top_reasons(predictor_of(model), row, 5).loc[7].tolist() == [
        "Outlook = Sunny: +44 points for No",
        "Humidity = High: +27 points for No",
        "Wind = Weak: −7 points for No",
        "",
        "",
    ]
    sentence = "Outlook = Sunny takes away 44 points, Humidity = High takes away 27 and Wind = Weak adds 7."
    assert reasons_sentence(waterfall(model, row, 1)) == sentence
    assert top_reasons(predictor_of(model), X, 1)["reason_1"].str.split().str[-1].tolist() == model.predict(X).tolist()


def test_the_splits_behind_a_contribution(football):
    model, X = football
    row = pd.DataFrame([["Sunny", "Hot", "Damp", "Weak"]], columns=X.columns)
    outlook, humidity = splits_met(predictor_of(model), row, 1)
    assert (outlook.column, outlook.n_rows, outlook.before, outlook.after) == ("Outlook", 5, 9 / 14, 2 / 5)
    assert (humidity.column, humidity.node, humidity.child) == ("Humidity", outlook.child, None)


def test_the_made_up_samples_true_causes_come_out_on_top():
    frame = load_sample("churn").frame.drop(columns="customer_id")
    X, y = frame.iloc[:, :-1], frame.iloc[:, -1]
    forest = ForestClassifier(20, voting="smoothed", random_state=0).fit(X[:2000], y[:2000])
    ranked = importance(predictor_of(forest), X[2000:], y[2000:])
    drivers = find_drivers(predictor_of(forest), X[:300], 1, ranked, 20)
    directions = {each.name: direction_text(each) for each in drivers}
    assert set(list(directions)[:5]) == {"contract", "tenure_months", "monthly_charge", "support_calls", "payment"}
    assert drivers[0].name == "contract" and directions["contract"].startswith("“Monthly” raises it")
    assert directions["payment"].endswith("“Automatic” lowers it")
    assert (directions["support_calls"], directions["monthly_charge"]) == ("higher raises it", "higher raises it")
    calls = forest.effect(X[:300], "support_calls")["Yes"]
    true = [expit(churn_log_odds(X[:300].assign(support_calls=n)).sum(axis=1)).mean() for n in range(4)]
    assert calls[:3].tolist() == pytest.approx(true[:3], abs=0.03)
    assert calls.diff().idxmax() == 3 and calls[3] - calls[2] > (true[3] - true[2]) / 2  # a forest softens a step


def test_a_mostly_zero_column_whose_large_values_decide_has_a_direction():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"gains": np.r_[np.zeros(570), rng.integers(1, 100, 30)], "age": rng.normal(size=600)})
    y = (X["gains"] > 10) | (X["age"] + rng.normal(size=600) > 1.5)
    forest = predictor_of(ForestClassifier(10, random_state=0).fit(X, y))
    drivers = find_drivers(forest, X, 1, importance(forest, X, y), 2)
    assert {each.name: each.trend for each in drivers} == {"gains": 1, "age": 1}


@pytest.mark.parametrize(
    ("cell", "shown"), [(36.492813141683776, "36.4928"), (1234567.89, "1234567.89"), (0.1 + 0.2, "0.3")]
)
def test_a_reason_rounds_only_a_number_too_long_to_read(cell, shown):
    X = pd.DataFrame({"age": [0, cell]})
    predictor = predictor_of(ID3Classifier().fit(X, ["a", "b"]))
    assert top_reasons(predictor, X, 1)["reason_1"][1].startswith(f"age = {shown}: ")
    assert explain_row(predictor, X[1:], 1).cells == [shown]
