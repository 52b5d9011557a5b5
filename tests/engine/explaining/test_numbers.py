"""Explaining a number: against the sum over coalitions, `predict` and exhaustive search."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import ForestRegressor, InputError, TreeRegressor
from engine.explaining import RowContributions, explain_row, find_drivers, importance
from engine.explaining.contributions import find_reasons
from engine.rendering import output_words, reasons_sentence, top_reasons, waterfall_of
from engine.targets import Classes, Quantity
from tests.engine.explaining.shapley_oracle import shapley_values
from tests.engine.explaining.test_contributions import awkward_rows
from tests.engine.generated import predictor_of


@pytest.fixture(scope="module")
def houses():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"rooms": rng.integers(1, 7, 300).astype(float), "area": rng.choice(list("abc"), 300)})
    X["noise"] = rng.normal(size=300).round(1)
    y = 20_000 * X["rooms"] + 50_000 * (X["area"] == "b") + rng.normal(0, 3_000, 300)
    return X, y, ForestRegressor(6, max_features=2, random_state=0).fit(X, y)


@pytest.mark.parametrize("rule", ["equal", "performance", "smoothed"])
def test_a_corrected_forests_contributions_are_the_sum_over_coalitions(houses, rule):
    X, _, forest = houses
    predictor, rows = predictor_of(forest, rule), awkward_rows(X)[1:]
    weights, trees = np.split(predictor.weights, 2), predictor.model.trees
    for found, (_, row) in zip(forest.explain(rows, rule).values, rows.iterrows(), strict=True):
        by_tree = np.array([shapley_values(tree, tree.values(predictor.values), row)[0][:, 0] for tree in trees])
        wanted = sum(np.average(part, 0, each) for part, each in zip(np.split(by_tree, 2), weights, strict=True))
        np.testing.assert_allclose(found, wanted, 0, 1e-7)


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1, 1e9), (1e-14, 0)])
def test_contributions_and_the_held_step_add_up_at_any_scale(houses, scale, offset):
    X, y = houses[0], scale * houses[1].clip(60_000, 120_000) + offset
    for model in (TreeRegressor(max_leaf_nodes=None).fit(X, y), ForestRegressor(6, random_state=0).fit(X, y)):
        why = model.explain(X)
        assert why.values.shape == X.shape
        np.testing.assert_allclose(why.base_values + why.values.sum(1) + why.held, model.predict(X), 0, 1e-8 * y.std())
        assert explain_row(predictor_of(model), X[:1], 0).names[0] in ("rooms", "area")
    assert np.abs(why.held).max() > 1e-3 * y.std()
    assert "Held within training's range" in repr(model.explain(X.iloc[[np.abs(why.held).argmax()]]))


def test_a_training_rows_reasons_are_those_of_the_trees_that_left_it_out(houses):
    X, _, forest = houses
    predictor = predictor_of(forest)
    bags, corrects = predictor.model.forest.out_of_bag.bags, predictor.model.ensemble.corrects
    left_out = bags.left_out(slice(0, 20))

    class OutOfBag:
        def __getitem__(self, rows):
            return self

        def mask(self, weights):
            return left_out

    reasons = find_reasons(predictor, X[:20], 3, voters=OutOfBag())
    answered = np.flatnonzero(left_out[~corrects].any(axis=0))
    assert len(answered) > 10
    for row in answered[:5]:
        why = explain_row(predictor.of_trees(left_out[:, row]), X.iloc[[row]], 0)
        np.testing.assert_allclose(reasons.values[row, : len(why.values)], why.values, 1e-9)


def test_effects_importance_and_drivers_find_the_planted_causes(houses):
    X, y, forest = houses
    effect = forest.effect(X, "area")["estimate"]
    assert effect["c"] == pytest.approx(forest.predict(X.assign(area="c")).mean())
    assert effect["b"] - effect["a"] == pytest.approx(50_000, rel=0.1)
    ranked = importance(predictor_of(forest), X, y)
    # Shuffling makes the error of a term the difference of two of its draws, which has twice its variance.
    assert ranked.table.loc["rooms", "loss"] == pytest.approx(2 * (20_000 * X["rooms"]).var(), rel=0.15)
    rooms, area = find_drivers(predictor_of(forest), X, 0, ranked, 2)
    assert (rooms.name, rooms.trend, area.extremes[0]) == ("rooms", 1, "b")


def test_a_what_if_offers_nothing_between_a_columns_few_values():
    baths = pd.DataFrame({"baths": np.r_[np.repeat([1, 1.5, 2, 2.5], 60), 4.5]})
    model = TreeRegressor().fit(baths, 100 * baths["baths"])
    assert model.what_if(baths.iloc[[130]], at_most=160).index.tolist() == ["baths = 1.5"]


def test_what_ifs_reach_a_bound_with_the_least_change(houses):
    X, y, forest = houses
    row = pd.DataFrame({"rooms": [3.0], "area": "a", "noise": 0.0})
    for model in (TreeRegressor().fit(X, y), forest):
        assert model.what_if(row, at_least=90_000).index.tolist() == ["rooms = 5", "area = b"]
        assert model.what_if(row, at_most=50_000).index.tolist() == ["rooms = 2"]
        assert model.what_if(row, at_least=70_000, at_most=90_000).index.tolist() == ["rooms = 4"]
        assert model.what_if(row, at_least=140_000).index[0] == "rooms = 5, area = b"
        assert model.what_if(row, at_least=y.max() + 1).empty and model.what_if(row, at_least=0).equals(row)
    for bounds, words in [
        ({}, "Say what"),
        ({"at_least": 2, "at_most": 1}, "No estimate"),
        ({"at_most": "x"}, "at_most"),
    ]:
        with pytest.raises(InputError, match=words):
            forest.what_if(row, **bounds)


def test_reasons_are_in_the_targets_units():
    X = pd.DataFrame(product("ab", "xy"), columns=["area", "view"])
    predictor = predictor_of(TreeRegressor(max_leaf_nodes=None).fit(X, [10_000, 12_000, 50_000, 52_000]))
    predictor = predictor.with_target(replace(predictor.target, prefix="$"))
    assert top_reasons(predictor, X[1:2], 2).iloc[0].tolist() == ["area = a: −$20,000", "view = y: +$1,000"]
    waterfall = waterfall_of(explain_row(predictor, X[1:2], 0), output_words(predictor.target, 0))
    assert reasons_sentence(waterfall) == "area = a takes away $20,000 and view = y adds $1,000."
    assert (waterfall.start.text, waterfall.end.text) == ("$31,000", "$12,000")


TARGETS = [
    Classes.learn(["No", "Yes"], None)[0],
    Quantity(0, 1, 0.5, 1, prefix="$"),
    Quantity(0, 1, 0.5, 3, suffix="%"),
]


@settings(derandomize=True, deadline=None)
@given(st.sampled_from(TARGETS), st.lists(st.floats(-0.03, 0.03), max_size=16), st.sampled_from([0, 0.004]))
def test_a_waterfalls_printed_numbers_add_up(target, values, held):
    values, names = sorted(values, key=abs, reverse=True), list(map(str, values))
    why = RowContributions(0.4951, names, names, values, held, 0.4951 + sum(values) + held)
    waterfall = waterfall_of(why, output_words(target, len(target) - 1))
    *terms, total = (
        float(step.text.replace("−", "-").replace("$", "").rstrip("%"))
        for step in (waterfall.start, *waterfall.steps, waterfall.end)
    )
    scale, unit = (1, 0.1) if "$" in waterfall.end.text else (100, 0.1 if "." in waterfall.end.text else 1)
    assert sum(terms) == pytest.approx(total, abs=1e-9) and abs(total - scale * why.total) <= unit / 2 + 1e-9
    assert all(
        abs(term - scale * step.value) <= unit + 1e-9 for term, step in zip(terms[1:], waterfall.steps, strict=True)
    )
