import numpy as np
import pandas as pd
import pytest

from engine import ID3Classifier, InputError, TreeRegressor
from engine.evaluation import Outcomes, weak_spots
from engine.rendering import weak_spot_sentences


def customers(random, n_rows):
    plan = random.choice(list("abcd"), n_rows)
    return pd.DataFrame({"x": random.normal(size=n_rows), "age": random.integers(20, 70, n_rows), "plan": plan})


def outcomes_with(is_wrong):
    return Outcomes.of_answers(np.zeros(len(is_wrong)), is_wrong.astype(int), 1, "yes")


def test_a_planted_spot_is_found_for_classes_and_for_a_number():
    random = np.random.default_rng(0)
    X = customers(random, 2000)
    in_spot, amount = (X["plan"] == "c") & (X["age"] >= 50), np.sign(X["x"])
    noisy = amount + random.normal(size=2000) * np.where(in_spot, 2, 0.3)
    flipped = (amount > 0) ^ (random.random(2000) < np.where(in_spot, 0.6, 0.03))
    regressor, classifier = TreeRegressor(max_depth=1).fit(X, amount), ID3Classifier(max_depth=1).fit(X, amount > 0)
    for model, y in ((classifier, flipped), (regressor, noisy)):
        [(rule, n_rows, loss, ratio)] = model.weak_spots(X, y).to_numpy()
        assert "plan" in rule and "age" in rule and n_rows == in_spot.sum()
    squares = (noisy - amount) ** 2
    assert (loss, ratio) == pytest.approx((squares[in_spot].mean(), squares[in_spot].mean() / squares.mean()))


def test_noise_seldom_has_one():
    random = np.random.default_rng(0)
    found = [weak_spots(outcomes_with(random.random(500) < 0.2), customers(random, 500)) for _ in range(20)]
    assert sum(not each.table.empty for each in found) <= 2


def test_a_subjects_repeated_rows_do_not_confirm_each_other():
    random = np.random.default_rng(0)
    subjects = np.arange(40).repeat(30)
    X, outcomes = customers(random, 40).iloc[subjects], outcomes_with((random.random(40) < 0.2)[subjects])
    X = X.assign(x=X["x"].to_numpy() + random.normal(0, 1e-3, 1200))
    assert len(weak_spots(outcomes, X).table) and weak_spots(outcomes.grouped(subjects), X).table.empty
    with pytest.raises(InputError, match="one value a row"):
        outcomes.grouped([1, 2])


def test_too_few_rows_and_a_faultless_model_have_none():
    X = customers(np.random.default_rng(0), 100)
    assert "at least 60 rows" in weak_spot_sentences(weak_spots(outcomes_with(np.ones(10)), X[:10]))[0]
    assert "No weak spot" in weak_spot_sentences(weak_spots(outcomes_with(np.zeros(100)), X))[0]
