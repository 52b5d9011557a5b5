from io import BytesIO, StringIO

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score

from engine import ForestClassifier, InputError, load_model, read_table, tally
from engine.explaining import Explainer
from engine.models import reweighted
from engine.trees import routing
from engine.voting import VOTING_RULES
from tests.engine.generated import learnable, make_table
from tests.engine.rendering.test_sql import in_sqlite
from tests.engine.storage.test_model_file import saved

X, y = learnable(0)
X_new, y_new = learnable(1, 120)


@pytest.fixture(scope="module")
def forest():
    return ForestClassifier(15, max_depth=5, random_state=0).fit(X, y)


def out_of_bag(forest, X, y):
    return np.array([Explainer(model.tree_, X, y).repeats == 0 for model in forest.estimators_]).T


def test_ten_trees_for_which_the_rules_disagree():
    # Baines, Chung and Raval, "Random Forest Classification Algorithm", 2020.
    votes, accuracies = list("ABABABBBBA"), np.array([75, 85, 46, 39, 90, 28, 65, 60, 18, 87]) / 100
    assert tally(votes).to_dict() == {"A": 4, "B": 6}
    assert tally(votes, accuracies).to_dict() == pytest.approx({"A": 2.98, "B": 2.95})


def test_tally_ties_zero_weights_and_bad_input():
    assert tally(list("BBA"), [0.1, 0.2, 0.3]).idxmax() == "A"
    assert tally(list("BBA"), [0, 0, 0]).to_dict() == {"A": 1, "B": 2}
    for votes, weights, cause in (
        (["A"], [1, 2], "2 weights"),
        (["A"], [-1], "Weight 1"),
        (["A", None], None, "Vote 2"),
    ):
        with pytest.raises(InputError, match=cause):
            tally(votes, weights)


def test_ballots_are_the_trees_own_predictions(forest):
    assert (forest.ballots(X_new) == np.array([model.predict(X_new) for model in forest.estimators_]).T).all()


@pytest.mark.parametrize("rule", ["majority", "performance", "entropy"])
def test_a_rule_is_a_tally_of_the_ballots(forest, rule):
    totals = pd.DataFrame([tally(row, forest.tree_weights(rule)) for row in forest.ballots(X_new)])
    totals = totals.reindex(columns=forest.classes_).fillna(0)
    assert forest.predict(X_new, voting=rule).tolist() == totals.idxmax(axis=1).tolist()
    np.testing.assert_allclose(forest.predict_proba(X_new, voting=rule), totals / forest.tree_weights(rule).sum())


def test_soft_voting_averages_the_leaves_shares(forest):
    shares = np.mean([model.predict_proba(X_new) for model in forest.estimators_], axis=0)
    np.testing.assert_allclose(forest.predict_proba(X_new, voting="soft"), shares)


def assert_weighed_on(forest, ballots, actual, measured):
    pairs = [(actual[rows], votes[rows]) for votes, rows in zip(ballots.T, measured.T, strict=True)]
    np.testing.assert_allclose(forest.tree_weights("performance"), [np.mean(a == b) for a, b in pairs])
    removed = [mutual_info_score(a, b) / entropy(pd.Series(a).value_counts()) for a, b in pairs]
    np.testing.assert_allclose(forest.tree_weights("entropy"), removed)


def test_weights_come_from_out_of_bag_or_validation_rows(forest):
    assert_weighed_on(forest, forest.ballots(X), y, out_of_bag(forest, X, y))
    validated = ForestClassifier(**forest.get_params()).fit(X, y, X_new, y_new)
    assert_weighed_on(validated, forest.ballots(X_new), y_new, np.ones((len(y_new), 15), dtype=bool))
    rule = VOTING_RULES["entropy"]
    cubed = reweighted(forest.model_, (X_new, y_new), 3).tree_weights(rule)
    np.testing.assert_allclose(cubed, validated.tree_weights("entropy") ** 3)
    assert (reweighted(validated.model_, None, 1).tree_weights(rule) == forest.tree_weights("entropy")).all()


def test_rows_in_every_bag_are_left_out_of_the_score_and_counted():
    small = ForestClassifier(3, random_state=0).fit(X[:10], y[:10])
    measured, ballots = out_of_bag(small, X[:10], y[:10]), small.ballots(X[:10])
    right = [tally(ballots[row, trees]).idxmax() == y[row] for row, trees in enumerate(measured) if trees.any()]
    assert small.model_.forest.out_of_bag.n_left_out == 10 - len(right) > 0
    assert small.oob_score_ == pytest.approx(np.mean(right))


def test_unmeasured_trees_get_the_mean_weight_and_zero_weights_become_equal():
    X_tiny, y_tiny = [[0], [1], [2]], [0, 1, 1]
    tiny = ForestClassifier(40, random_state=0).fit(X_tiny, y_tiny)
    unmeasured, weights = ~out_of_bag(tiny, X_tiny, y_tiny).any(axis=0), tiny.tree_weights("performance")
    assert unmeasured.any()
    assert weights[unmeasured] == pytest.approx(weights[~unmeasured].mean())
    always_wrong = ForestClassifier(5, random_state=0).fit([[0], [1]] * 20, [0, 1] * 20, [[0], [1]], [1, 0])
    assert always_wrong.tree_weights("performance").tolist() == [1] * 5


def test_one_seed_gives_one_forest_on_any_threads_and_blocks(monkeypatch):
    big_X, big_y = learnable(2, 6000)
    one = ForestClassifier(6, n_jobs=1, random_state=7).fit(big_X, big_y)
    expected = {rule: one.predict_proba(big_X, voting=rule) for rule in VOTING_RULES}
    monkeypatch.setattr(routing, "_BLOCK_ROWS", 333)
    two = ForestClassifier(6, n_jobs=2, random_state=7).fit(big_X, big_y)
    for first, second in zip(one.estimators_, two.estimators_, strict=True):
        pd.testing.assert_frame_equal(first.nodes(), second.nodes(), check_exact=True)
    assert one.oob_score_ == two.oob_score_
    assert all((two.predict_proba(big_X, voting=rule) == expected[rule]).all() for rule in VOTING_RULES)
    assert ForestClassifier(6, random_state=8).fit(big_X, big_y).oob_score_ != one.oob_score_


def test_bootstrap_samples_and_column_draws_are_even():
    wide_X, wide_y = make_table(0, 200, ["many numbers"] * 9, 2)
    stumps = ForestClassifier(450, max_features=1, max_depth=1, random_state=0).fit(wide_X, wide_y)
    used = np.bincount([model.tree_.features[0] for model in stumps.estimators_], minlength=9)
    assert 30 < used.min() <= used.max() < 70
    stumps.estimators_ = stumps.estimators_[:40]
    assert out_of_bag(stumps, wide_X, wide_y).mean() == pytest.approx(np.exp(-1), abs=0.02)


def test_bins_limit_the_cuts_and_are_exact_on_few_values():
    column, labels = np.random.default_rng(0).normal(size=(900, 1)), np.arange(900) % 2

    def leaves(values, max_bins):
        return ForestClassifier(1, max_bins=max_bins, random_state=0).fit(values, labels).estimators_[0].nodes()

    assert leaves(column, 8)["feature"].isna().sum() == 8
    pd.testing.assert_frame_equal(leaves(column.round(1), 255), leaves(column.round(1), None))
    pd.testing.assert_frame_equal(leaves(column, 900), leaves(column, None))


def test_binned_trees_explain_the_splits_that_they_made():
    model = ForestClassifier(1, max_bins=6, shuffled_share=1, random_state=0).fit(X, y).estimators_[0]
    explainer, tree = Explainer(model.tree_, X, y), model.tree_
    for node in np.flatnonzero(~tree.leaves):
        explanation = explainer.explain(node)
        assert explanation.chosen is explanation.best[0]
        assert [explanation.chosen.branch(turn) for turn in range(2)] == tree.branches(node)


@pytest.mark.parametrize(
    "options", [{}, {"max_bins": None}, {"max_features": "tuned"}, {"class_weight": "balanced", "shuffled_share": 0.5}]
)
def test_rows_of_no_weight_are_as_good_as_absent(options):
    many_X, many_y = learnable(2, 900)
    kept = np.arange(900) % 3 > 0
    # More distinct values than bins, and the absent rows lie far off, where they would shift every quantile.
    many_X["spread"] = np.random.default_rng(0).normal(size=900) + (many_y == many_y[0]) + np.where(kept, 0, 50)
    dropped = ForestClassifier(5, random_state=0, **options).fit(many_X[kept], many_y[kept])
    weighted = ForestClassifier(5, random_state=0, **options).fit(many_X, many_y, sample_weight=kept.astype(float))
    for ours, theirs in zip(weighted.estimators_, dropped.estimators_, strict=True):
        pd.testing.assert_frame_equal(ours.nodes(), theirs.nodes(), check_exact=True)
    assert (weighted.oob_score_, weighted.smoothing_) == (dropped.oob_score_, dropped.smoothing_)
    np.testing.assert_array_equal(weighted.oob_decision_function_[kept], dropped.oob_decision_function_)


def test_balanced_classes_are_drawn_equally_often():
    n_rows = 200_000  # the one rare row is drawn more often than an entry can count
    skewed_X, skewed_y = np.arange(n_rows)[:, None] % 3, np.arange(n_rows) == 0
    model = ForestClassifier(1, class_weight="balanced", random_state=0).fit(skewed_X, skewed_y).estimators_[0]
    assert model.nodes()["n_rows"][0] == n_rows
    assert model.tree_.class_weights(0) / n_rows == pytest.approx([0.5, 0.5], abs=0.005)
    assert model.gain_table(skewed_X, skewed_y)["gain"][0] == pytest.approx(0.459, abs=0.01)  # 1 - 2/3 H(1/4)


def test_importance_finds_the_columns_that_matter(forest):
    assert forest.feature_importances_.sum() == pytest.approx(1)
    assert set(X.columns[np.argsort(forest.feature_importances_)[-3:]]) == {"c0", "c1", "c2"}


def test_progress_is_reported_and_can_abandon_the_fit():
    seen = []

    def stop_at_three(done, total):
        seen.append((done, total))
        if done == 3:
            raise KeyboardInterrupt

    abandoned = ForestClassifier(50)
    with pytest.raises(KeyboardInterrupt):
        abandoned.fit(X, y, progress=stop_at_three)
    assert seen == [(1, 50), (2, 50), (3, 50)]
    assert not hasattr(abandoned, "estimators_")


@pytest.mark.parametrize(
    ("options", "extra", "cause"),
    [
        ({"n_estimators": 5001}, (), "1 to 5,000"),
        ({"voting": "best"}, (), "voting must be one of"),
        ({"max_features": "half"}, (), "max_features"),
        ({"max_bins": 1}, (), "max_bins"),
        ({"n_jobs": 0}, (), "n_jobs"),
        ({"random_state": -1}, (), "random_state"),
        ({}, (X_new,), "both X_val and y_val"),
        ({}, (X_new, np.zeros(len(X_new))), "No validation row"),
    ],
)
def test_bad_options_name_their_cause(options, extra, cause):
    with pytest.raises(InputError, match=cause):
        ForestClassifier(**options).fit(X, y, *extra)


def test_its_trees_read_the_words_and_numbers_for_missing_as_it_does():
    table = read_table(StringIO(X.assign(y=y).to_csv(index=False, na_rep="-999")), missing=["-999"])
    forest = ForestClassifier(4, max_depth=5, random_state=0).fit(table.frame[list(X)], y).reads_like(table)
    marked = X_new.fillna({name: -999 if X[name].dtype == float else "-999" for name in X})
    for same in (forest, load_model(BytesIO(saved(forest)))):
        assert np.array_equal(same.ballots(marked), same.ballots(X_new))
        for tree, votes in zip(same.estimators_, same.ballots(X_new).T.tolist(), strict=True):
            assert tree.predict(marked).tolist() == in_sqlite(tree.to_sql(), marked) == votes
