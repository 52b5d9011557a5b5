"""The regression forest, against sums done by hand over its trees."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.metrics import mean_pinball_loss, r2_score

from engine import ForestClassifier, ForestRegressor, InputError, TreeRegressor, load_model, save_model
from engine.forests import NUMBER_SMOOTHINGS
from engine.forests.ranges import Ranges
from engine.models import options
from engine.trees import find_stops
from tests.engine.generated import measurable

X, y = measurable(n_rows=400)
NEW, NEW_Y = measurable(seed=5, n_rows=3_000)
N_TREES = 30


@pytest.fixture(scope="module")
def forest():
    return ForestRegressor(N_TREES, random_state=0).fit(X, y)


def naive_answers(trees, rows, smoothing):
    """Trees by rows, by the formula in the docs."""
    answers = []
    for tree in trees:
        values = tree.means.copy()
        for node, parent in list(enumerate(tree.parents))[1:]:
            values[node] = values[parent] + (tree.means[node] - tree.means[parent]) / (
                1 + smoothing / tree.weights[parent]
            )
        answers.append(values[find_stops(tree, rows)])
    return np.array(answers)


def out_of_bag(forest):
    return np.split(forest.model_.forest.out_of_bag.bags.left_out(slice(0, len(X))), 2)


def among(answers, mask):
    return (answers * mask).sum(axis=0) / mask.sum(axis=0)


def test_each_rule_is_its_mean_plus_the_correction_held_in_range(forest):
    model, rows = forest.model_, NEW[:200]
    first, second = model.trees[:N_TREES], model.trees[N_TREES:]
    correction = naive_answers(second, rows, model.forest.correction_smoothing).mean(axis=0)
    errors = among(((naive_answers(first, X, 0) - y) ** 2).T, out_of_bag(forest)[0].T)
    plain = naive_answers(first, rows, 0)
    means = {
        "equal": plain.mean(axis=0),
        "performance": np.average(plain, axis=0, weights=1 / errors),
        "smoothed": naive_answers(first, rows, forest.smoothing_).mean(axis=0),
    }
    for rule, mean in means.items():
        np.testing.assert_allclose(forest.predict(rows, rule), np.clip(mean + correction, y.min(), y.max()))
    np.testing.assert_allclose(forest.tree_weights("performance"), 1 / errors)
    np.testing.assert_allclose(forest.ballots(rows), plain.T)
    assert len(forest.estimators_) == len(second) == N_TREES


def test_the_correction_learns_the_out_of_bag_errors_and_each_forest_takes_its_best_smoothing(forest):
    model, (left_out, its_left_out) = forest.model_, out_of_bag(forest)
    first, second = model.trees[:N_TREES], model.trees[N_TREES:]

    def best(trees, mask, actual):
        return min(
            NUMBER_SMOOTHINGS, key=lambda each: ((among(naive_answers(trees, X, each), mask) - actual) ** 2).mean()
        )

    assert forest.smoothing_ == best(first, left_out, y)
    errors = y - among(naive_answers(first, X, forest.smoothing_), left_out)
    assert model.forest.correction_smoothing == best(second, its_left_out, errors)
    stops = find_stops(second[0], X)[~its_left_out[0]]
    is_alone = np.bincount(stops)[stops] == 1
    np.testing.assert_allclose(second[0].means[stops][is_alone], errors[~its_left_out[0]][is_alone], atol=1e-9)
    corrected = y - errors + among(naive_answers(second, X, model.forest.correction_smoothing), its_left_out)
    np.testing.assert_allclose(forest.oob_prediction_, np.clip(corrected, y.min(), y.max()))
    assert forest.oob_score_ == pytest.approx(r2_score(y, forest.oob_prediction_))


def test_without_the_correction_the_same_trees_stand_alone(forest):
    alone = ForestRegressor(N_TREES, correction=False, voting="equal", random_state=0).fit(X, y)
    np.testing.assert_allclose(alone.predict(NEW), forest.ballots(NEW).mean(axis=1))
    assert forest.score(NEW, NEW_Y) > alone.score(NEW, NEW_Y)


@pytest.mark.parametrize(("share", "n_columns", "expected"), [(1 / 3, 7, 3), (1 / 3, 9, 3), (0.1, 30, 3), (0.01, 4, 1)])
def test_a_share_of_the_columns_is_rounded_up(share, n_columns, expected):
    assert ForestRegressor(1, max_features=share).fit(np.eye(n_columns), range(n_columns)).max_features_ == expected


def test_it_is_closer_than_scikit_learns_forest(forest):
    peer = RandomForestRegressor(N_TREES, random_state=0).fit(pd.get_dummies(X), y)
    assert forest.score(NEW, NEW_Y) > peer.score(pd.get_dummies(NEW), NEW_Y)


def test_a_range_is_two_quantiles_of_the_scaled_errors_times_the_spread(forest):
    first = forest.model_.members
    deviations = np.ma.array(naive_answers(first, X, 0), mask=~out_of_bag(forest)[0]).std(axis=0, ddof=1).filled(0)
    errors = y - forest.oob_prediction_

    def pinball(added):  # the two ends' losses add up to a multiple of the interval score
        ends = {q: np.quantile(errors / (deviations + added), q) * (deviations + added) for q in (0.05, 0.95)}
        return sum(mean_pinball_loss(errors, end, alpha=q) for q, end in ends.items())

    added = min(deviations.mean() / 2 ** np.arange(1, 7), key=pinball)
    scaled = np.sort(errors / (deviations + added))
    spreads = naive_answers(first, NEW[:50], 0).std(axis=0, ddof=1) + added
    expected = forest.predict(NEW[:50])[:, None] + np.outer(spreads, scaled[[19, -20]])  # 401 x 5% is 20
    np.testing.assert_allclose(forest.predict_interval(NEW[:50]), expected)


def test_where_errors_grow_with_the_price_the_dearest_third_is_covered_too():
    random = np.random.default_rng(0)
    sizes = random.uniform(size=(6_000, 3))
    prices = np.exp(7 * sizes[:, 0] + random.normal(0, 0.2, 6_000))
    forest = ForestRegressor(50, max_features=2, random_state=0).fit(sizes[:3_000], prices[:3_000])
    is_dear = (np.arange(6_000) >= 3_000) & (sizes[:, 0] > 2 / 3)
    assert covered(forest.predict_interval(sizes[is_dear]), prices[is_dear]) > 0.85


def covered(ranges, actual):
    return ((ranges[:, 0] <= actual) & (actual <= ranges[:, 1])).mean()


@pytest.mark.parametrize("coverage", [0.8, 0.9, 0.95])
def test_ranges_hold_their_share_of_new_rows(forest, coverage):
    ranges = forest.predict_interval(NEW, coverage)
    assert coverage - 0.02 < covered(ranges, NEW_Y) < coverage + 0.07


def test_ranges_keep_their_coverage_for_new_groups_only_if_groups_are_drawn_whole():
    def visits(seed):
        random = np.random.default_rng(seed)
        groups, traits = np.repeat(np.arange(150), 8), random.normal(size=(150, 4))
        values = (traits[:, 0] + 2 * random.normal(size=150))[groups] + random.normal(size=len(groups)) / 4
        return traits[groups], values, groups

    def coverage(seed, is_grouped):
        (rows, values, groups), (new, actual, _) = visits(seed), visits(seed + 1)
        forest = ForestRegressor(N_TREES, random_state=0).fit(rows, values, groups=groups if is_grouped else None)
        return covered(forest.predict_interval(new), actual)

    # With 150 groups, one draw's coverage has a standard error of over three points.
    assert np.mean([coverage(seed, True) for seed in range(0, 16, 2)]) == pytest.approx(0.9, abs=0.03)
    assert coverage(0, False) != pytest.approx(0.9, abs=0.05)


def test_by_time_ranges_come_from_later_rows():
    days = np.arange(600.0)
    rows, values = days[:, None], days + np.random.default_rng(0).normal(size=600)
    forest = ForestRegressor(N_TREES, random_state=0)
    assert covered(forest.fit(rows[:500], values[:500]).predict_interval(rows[500:]), values[500:]) < 0.1
    assert (
        covered(forest.fit(rows[:500], values[:500], time=days[:500]).predict_interval(rows[500:]), values[500:]) > 0.8
    )
    assert forest.predict(rows).max() <= values[:500].max()


def test_a_range_stays_above_zero_only_if_the_target_did():
    counts = np.maximum(y - 28, 0)
    assert ForestRegressor(10, random_state=0).fit(X, counts).predict_interval(NEW).min() == 0
    assert ForestRegressor(10, random_state=0).fit(X, counts - 1).predict_interval(NEW).min() < -1


def test_thinned_quantiles_never_narrow_a_range():
    errors = np.random.default_rng(0).standard_t(3, 30_011)
    ranges, ordered = Ranges.measure(np.zeros(len(errors)), errors, errors), np.sort(errors)
    for coverage in (0.5, 0.8, 0.9, 0.95, 0.9876):
        rank, (low, high) = int(30_012 * (1 - coverage) / 2), ranges.steps(coverage, True)
        assert ordered[rank - 20] <= low <= ordered[rank - 1] and ordered[-rank] <= high <= ordered[-rank + 20]


def test_too_few_rows_or_a_wrong_coverage_is_said(forest):
    with pytest.raises(InputError, match="too few held-out rows to measure a 90% range"):
        ForestRegressor(random_state=0).fit(X[:18], y[:18]).predict_interval(X)
    with pytest.raises(InputError, match="coverage must be above 0 and below 1"):
        forest.predict_interval(X, 90)


def test_one_seed_gives_one_forest_on_any_number_of_threads():
    first, second = (ForestRegressor(4, voting="performance", n_jobs=n, random_state=0).fit(NEW, NEW_Y) for n in (1, 3))
    assert np.array_equal(first.predict_interval(NEW), second.predict_interval(NEW))


@pytest.mark.parametrize(("offset", "unit"), [(1e9, 1), (0, 1e-9), (0, 1e90)])
def test_an_offset_or_a_unit_carries_through_to_the_ranges(forest, offset, unit):
    moved = ForestRegressor(N_TREES, random_state=0).fit(X, y * unit + offset)
    np.testing.assert_allclose((moved.predict_interval(NEW) - offset) / unit, forest.predict_interval(NEW), atol=0.01)


def test_a_row_of_no_weight_is_as_good_as_absent():
    weights = np.r_[0, np.ones(len(y) - 1)]
    first, second = (
        ForestRegressor(10, random_state=0).fit(X, np.r_[odd, y[1:]], sample_weight=weights) for odd in (25, -1e6)
    )
    assert np.array_equal(first.predict_interval(NEW), second.predict_interval(NEW))


def test_the_least_leaf_grows_with_the_table(monkeypatch):
    monkeypatch.setattr(options, "MOST_LEAVES", 150)
    trees = ForestRegressor(3, random_state=0).fit(X, y).model_.trees
    assert {int(tree.n_rows.min()) for tree in trees} == {3} and max(tree.n_leaves for tree in trees) <= 150


def test_a_saved_or_pickled_model_answers_alike(forest):
    for model in (TreeRegressor().fit(X, y, np.linspace(0.5, 2, len(y))), forest):
        save_model(model, file := io.BytesIO())
        for copy in (load_model(io.BytesIO(file.getvalue())), pickle.loads(pickle.dumps(model))):
            assert copy.get_params() == model.get_params() and np.array_equal(copy.predict(NEW), model.predict(NEW))
    for rule in ("equal", "performance", "smoothed"):
        loaded = load_model(io.BytesIO(file.getvalue()))
        assert np.array_equal(loaded.predict_interval(NEW, 0.8, rule), forest.predict_interval(NEW, 0.8, rule))


def test_options_of_the_other_kind_are_refused():
    with pytest.raises(InputError, match="voting must be one of 'equal', 'performance', 'smoothed'"):
        ForestRegressor(voting="majority").fit(X, y)
    with pytest.raises(InputError, match="criterion must be one of 'information_gain'"):
        ForestClassifier(criterion="variance").fit(X, y > 25)
