"""Advice that someone could follow: ties between columns, levers, a change for a group, and what really happened."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from engine import ForestClassifier, ID3Classifier, InputError, TreeRegressor, load_model, save_model
from engine.encoding import Ties
from engine.evaluation import observed
from engine.explaining import Lever, find_drivers, lever_effect, suggest_lever, suggest_levers
from engine.rendering import WORDS, lever_sentences
from tests.engine.generated import predictor_of

N_ROWS = 1_200


@pytest.fixture(scope="module")
def customers():
    """Only those with internet can have support, and what has been paid follows from the months."""
    rng = np.random.default_rng(0)
    internet, months = rng.choice(["fibre", "dsl", "none"], N_ROWS), rng.integers(1, 60, N_ROWS)
    X = pd.DataFrame({"internet": internet, "tenure": months, "paid": months * rng.integers(40, 60, N_ROWS)})
    X["support"] = np.where(internet == "none", "no internet", rng.choice(["yes", "no"], N_ROWS))
    X["income"], X["CustomerAge"] = rng.integers(1, 10, N_ROWS), rng.integers(18, 70, N_ROWS)
    odds = 2.0 * (internet == "fibre") + 3 * (X["support"] == "no") - 2 * (internet == "none") - months / 20
    odds += 3 - X["income"] / 2 - X["CustomerAge"] / 25
    return X, pd.Series(np.where(rng.random(N_ROWS) < expit(2 * odds), "Yes", "No"))


@pytest.fixture(scope="module")
def forest(customers):
    return ForestClassifier(8, voting="smoothed", random_state=0).fit(*customers)


@pytest.fixture(scope="module")
def tree(customers):
    return ID3Classifier(min_samples_leaf=5).fit(*customers)


def is_impossible(rows):
    odd_support = (rows["internet"] == "none") != (rows["support"] == "no internet")
    return odd_support | (rows["paid"] > 60 * (rows["tenure"] + 14)) | (rows["paid"] < 40 * (rows["tenure"] - 14))


def without_ties(estimator):
    model = estimator.model_
    return estimator._around(replace(model, ensemble=model.ensemble.with_schema(replace(model.schema, ties=Ties()))))


def test_the_ties_are_the_common_pairs_that_never_met_and_survive_saving(customers, forest, tmp_path):
    X, schema = customers[0], forest.model_.schema
    pairs = {(schema.columns[a].category(i), schema.columns[b].category(j)) for a, i, b, j in schema.ties.pairs}
    every = set(product(X["internet"], X["support"].unique()))
    assert pairs == every - set(zip(X["internet"], X["support"], strict=True)) and len(pairs) == 4
    assert {(each.column, each.by) for each in schema.ties.ranges} == {(1, 2), (2, 1)}
    assert not schema.ties.broken(predictor_of(forest).read(X).block().cells).any()
    save_model(forest, tmp_path / "model.glasswood")
    assert load_model(tmp_path / "model.glasswood").model_.schema.ties == schema.ties
    sizes = [3, None, None, 3, None, None]
    assert schema.ties.are_valid(sizes) and not schema.ties.are_valid([None] * 6) and not schema.ties.are_valid([3] * 6)


@pytest.mark.parametrize("kind", ["tree", "forest"])
def test_no_answer_breaks_a_tie_though_some_would_without_them(customers, kind, request):
    model, X = request.getfixturevalue(kind), customers[0]
    flagged = X[model.predict(X) == "Yes"][:8]
    kept, loose = (
        [each.what_if(flagged.loc[[row]], levers=X.columns) for row in flagged.index]
        for each in (model, without_ties(model))
    )
    assert all(map(len, kept)) and not is_impossible(pd.concat(kept)).any() and is_impossible(pd.concat(loose)).any()
    assert (model.predict(pd.concat(kept)) == "No").all()


def test_tied_columns_change_together_and_a_tie_that_the_row_broke_does_not_bind(customers, forest):
    row = pd.DataFrame([["fibre", 2, 100, "no", 1, 20]], columns=customers[0].columns)
    answers = forest.what_if(row.assign(income=5), levers=["internet", "support"])
    assert "internet = none, support = no internet" in answers.index
    assert len(forest.what_if(row.assign(tenure=58, CustomerAge=60), levers=["income", "support"]))


def test_by_default_nobody_is_told_to_be_older_or_to_earn_less(customers, forest):
    assert suggest_levers(forest.model_, -1) == {"support": "better", "internet": "better", "income": "up"}
    assert suggest_levers(forest.model_, 1)["income"] == "down"
    flagged = customers[0][forest.predict(customers[0]) == "Yes"][:8]
    for index, row in flagged.iterrows():
        answers = forest.what_if(flagged.loc[[index]])
        fixed = ["CustomerAge", "tenure", "paid"]
        assert (
            len(answers)
            and (answers[fixed] == row[fixed]).all(axis=None)
            and (answers["income"] >= row["income"]).all()
        )


def test_nobody_is_told_to_be_another_customer():
    X = pd.DataFrame({"customer_id": np.repeat(list("abcd"), 50), "items": np.tile([1, 2], 100)})
    tree = TreeRegressor(max_leaf_nodes=None).fit(X, X["items"] + 5 * (X["customer_id"] > "b"))
    assert tree.what_if(X[:1], at_least=2).index.tolist() == ["items = 2"]


def test_a_lever_goes_only_in_its_direction():
    X = pd.DataFrame({"x": np.arange(9).repeat(5), "kind": "a"})
    model, row = ID3Classifier().fit(X, X["x"].between(3, 6)), X[20:21]
    assert [model.what_if(row, levers={"x": way})["x"].item() for way in ("up", "down", "any")] == [7, 2, 2]
    assert model.what_if(row, levers=[]).empty
    for levers, words in [
        ({"kind": "up"}, "better"),
        ({"x": "Up"}, "direction"),
        ("X", "did you mean"),
        (3, "dict"),
    ]:
        with pytest.raises(InputError, match=words):
            model.what_if(row, levers=levers)


def test_a_better_category_is_one_that_helps_on_the_whole():
    """Overtime makes most people leave, but the few in one team stay for it."""
    X = pd.DataFrame(
        [*[("no", "a"), ("yes", "a")] * 60, *[("no", "b"), ("yes", "b")] * 10], columns=["overtime", "team"]
    )
    model = ID3Classifier().fit(X, (X["overtime"] == "yes") == (X["team"] == "a"))
    assert "overtime = no" in model.what_if(X[1:2]).index
    assert "overtime = yes" not in model.what_if(X[120:121]).index
    assert model.what_if(X[120:121], levers="overtime").index.tolist() == ["overtime = yes"]


def test_a_groups_lever_is_the_mean_answer_of_the_changed_rows(customers, forest):
    X = customers[0]
    support, income = X["support"].where(X["internet"] == "none", "yes"), X["income"]
    for column, change, cells in [
        ("support", {"to": "yes"}, support),
        ("income", {"at_least": 5}, income.clip(5)),
        ("income", {"at_most": 5}, income.clip(upper=5)),
        ("income", {"by": 0.5}, 1.5 * income),
    ]:
        effect = forest.lever_effect(X, column, **change)
        np.testing.assert_allclose(effect.before, forest.predict_proba(X).mean(axis=0))
        np.testing.assert_allclose(effect.after, forest.predict_proba(X.assign(**{column: cells})).mean(axis=0))
        assert effect.n_changed == (cells != X[column]).sum()
    assert "no proof of cause" in repr(effect)
    for column, change, words in [
        ("support", {"to": "yess"}, "did you mean"),
        ("support", {"by": 0.1}, "takes only"),
        ("income", {"to": "much"}, "number"),
        ("income", {}, "just one"),
    ]:
        with pytest.raises(InputError, match=words):
            forest.lever_effect(X, column, **change)


def test_a_groups_lever_in_words(customers, forest):
    X, predictor = customers[0], predictor_of(forest)
    lever = suggest_lever(predictor, X, "support", 1)
    assert lever == Lever("support", "to", "yes") and lever.fits(predictor.schema)
    assert not replace(lever, where=("internet", "cable")).fits(predictor.schema)
    tied = lever_sentences(lever_effect(predictor, X, lever), predictor, 1, WORDS["classes"])[-1]
    assert f"{(X['internet'] == 'none').sum()} rows whose internet never went with" in tied
    group, words = X[X["internet"] == "dsl"], WORDS["classes"].with_names("customers", "left")
    before, after = (forest.predict_proba(each)[:, 1].sum() for each in (group, group.assign(support="yes")))
    effect = lever_effect(predictor, X, replace(lever, where=("internet", "dsl")))
    assert lever_sentences(effect, predictor, 1, words)[0].startswith(
        f"With support set to “yes”, the expected number who left among the {len(group)} customers with internet = dsl "
        f"goes from {before:.0f} to {after:.0f} ("
    )


def test_observed_rates_and_means_are_those_of_the_rows(customers, forest):
    X, y = customers
    rates, wanted = observed(predictor_of(forest), X, y, "support", 1), (y == "Yes").groupby(X["support"])
    assert rates["mean"].to_dict() == pytest.approx(wanted.mean().to_dict())
    assert rates["n_rows"].to_dict() == wanted.size().to_dict() and rates.eval("low < mean < high").all()
    regressor = predictor_of(TreeRegressor(max_leaf_nodes=2).fit(X[["tenure"]], X["paid"]))
    bands = observed(regressor, X.assign(tenure=X["tenure"].mask(X.index < 9)), X["paid"], "tenure", 0)
    assert len(bands) == 4 and bands["n_rows"].sum() == N_ROWS - 9
    for name, band in bands.iterrows():
        inside = X[9:][X["tenure"][9:].between(*map(int, name.split(" to ")))]
        assert band["mean"] == pytest.approx(inside["paid"].mean())


def test_the_categories_that_a_driver_names_are_the_ends_of_its_effect(customers, forest):
    X = customers[0][:300]
    for driver in find_drivers(predictor_of(forest), X, 1, None, 6):
        if driver.name in ("internet", "support"):
            effect = forest.effect(X, driver.name)["Yes"]
            assert driver.extremes == (effect.idxmax(), effect.idxmin())
