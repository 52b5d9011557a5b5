"""Smoothed voting, tuning and out-of-bag shares, against a naive version of each."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, brier_score_loss

from engine import ForestClassifier, InputError
from engine.explaining import Explainer
from engine.forests import SMOOTHINGS, smoothing_steps, tuning
from engine.models import bootstrap_counts
from tests.engine.generated import learnable, predictor_of

X, y = learnable(0, 150)


@pytest.fixture(scope="module")
def forest():
    return ForestClassifier(8, voting="smoothed", random_state=0).fit(X, y)


def smoothed_share(tree, node, smoothing):
    def shares(each):
        return tree.class_weights(each) / tree.class_weights(each).sum()

    if not node:
        return shares(0)
    parent = tree.parents[node]
    step = (shares(node) - shares(parent)) / (1 + smoothing / tree.class_weights(parent).sum())
    return smoothed_share(tree, parent, smoothing) + step


def smoothed_answers(forest, smoothing):
    """Trees by rows by classes."""
    return np.array(
        [[smoothed_share(each.tree_, stop, smoothing) for stop in each.apply(X)] for each in forest.estimators_]
    )


def repeats(forest):
    return np.array([Explainer(each.tree_, X, y).repeats for each in forest.estimators_])


def out_of_bag_mean(forest, answers, weights=1):
    counts = np.where(repeats(forest) == 0, np.reshape(weights, (-1, 1)), 0)[:, :, None]
    with np.errstate(invalid="ignore"):
        return (answers * counts).sum(axis=0) / counts.sum(axis=0)


def brier(forest, shares):
    scored = ~np.isnan(shares[:, 0])
    return brier_score_loss(y[scored], shares[scored].clip(0, 1), labels=forest.classes_, scale_by_half=False)


def test_the_smoothing_is_the_best_out_of_bag_and_the_vote_is_the_mean_smoothed_share(forest):
    answers = {smoothing: smoothed_answers(forest, smoothing) for smoothing in SMOOTHINGS}
    best = min(SMOOTHINGS, key=lambda smoothing: brier(forest, out_of_bag_mean(forest, answers[smoothing])))
    assert forest.smoothing_ == best > 0
    np.testing.assert_allclose(forest.predict_proba(X), answers[best].mean(axis=0))
    np.testing.assert_allclose(forest.oob_decision_function_, out_of_bag_mean(forest, answers[best]))


@pytest.mark.parametrize("rule", ["majority", "performance"])
def test_out_of_bag_shares_follow_the_rule(forest, rule):
    votes = forest.ballots(X).T[:, :, None] == forest.classes_
    expected = out_of_bag_mean(forest, votes, forest.tree_weights(rule))
    assert np.isnan(expected).any()  # some row is in every bag
    np.testing.assert_allclose(predictor_of(forest, rule).out_of_bag_outputs(X), expected)
    np.testing.assert_allclose(ForestClassifier(8, rule, random_state=0).fit(X, y).oob_decision_function_, expected)
    with pytest.raises(InputError, match="rows that the forest grew on"):
        predictor_of(forest, rule).out_of_bag_outputs(X[1:])


def test_the_steps_of_one_leaf_add_up_to_its_smoothed_share(forest):
    tree = forest.estimators_[0].tree_
    steps = smoothing_steps(tree, len(tree) - 1, 1, 10)
    added = steps["share"].iloc[0] + (steps["share"].diff() * steps["kept"]).sum()
    assert steps["value"].iloc[-1] == pytest.approx(added) == smoothed_share(tree, len(tree) - 1, 10)[1]


def test_a_pickle_keeps_the_smoothing_and_no_training_row(forest):
    unasked = ForestClassifier(8, random_state=0).fit(X, y)
    assert b"DataFrame" not in (pickled := pickle.dumps(unasked.model_.forest))
    assert pickle.loads(pickled).smoothing.value == forest.smoothing_


def accuracy(forest, shares):
    is_scored = ~np.isnan(shares[:, 0])
    return accuracy_score(np.asarray(y)[is_scored], forest.classes_[shares[is_scored].argmax(axis=1)])


@pytest.mark.parametrize(("accuracies", "best"), [([0.8, 0.8, 0.9], 5), ([0.8, 0.7, 0.8], 10), ([0.8, 0.7, 0.7], 3)])
def test_a_lower_brier_score_does_not_win_at_a_cost_in_accuracy(accuracies, best):
    assert tuning.best_candidate(pd.DataFrame({"brier": [0.3, 0.1, 0.2], "accuracy": accuracies}, [3, 5, 10])) == best


def test_tuning_scores_each_candidate_out_of_bag_and_grows_the_best():
    wide, reports = pd.concat([X, X.sample(frac=1, random_state=0, ignore_index=True).add_prefix("noise ")], axis=1), []
    tuned = ForestClassifier(8, max_features="tuned", random_state=0)
    tuned.fit(wide, y, progress=lambda *report: reports.append(report))
    n_columns = wide.shape[1]
    rivals = {
        n: ForestClassifier(8, "smoothed", n, random_state=0).fit(wide, y)
        for n in (int(n_columns**0.5), n_columns // 2, n_columns)
    }
    scores = {n: brier(rival, rival.oob_decision_function_) for n, rival in rivals.items()}
    assert tuned.tuning_["brier"].to_dict() == pytest.approx(scores)
    accuracies = {n: accuracy(rival, rival.oob_decision_function_) for n, rival in rivals.items()}
    assert tuned.tuning_["accuracy"].to_dict() == pytest.approx(accuracies)
    assert tuned.max_features_ == min((n for n in scores if accuracies[n] >= accuracies[min(scores)]), key=scores.get)
    assert (tuned.ballots(wide) == rivals[tuned.max_features_].ballots(wide)).all()
    assert reports == [(done + 1, 32) for done in range(32)]


def test_tuning_copes_with_a_sample_that_lacks_a_class_and_with_one_column(monkeypatch):
    monkeypatch.setattr(tuning, "MOST_PILOT_ROWS", 5)
    rare = np.where(np.arange(len(y)) == 1, "rare", y)
    assert ForestClassifier(3, max_features="tuned", class_weight="balanced").fit(X, rare).max_features_
    assert ForestClassifier(1, max_features="tuned").fit([[0], [1]], [0, 1]).max_features_ == 1


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_bootstrap_counts_are_the_samples_that_the_trees_grew_on(class_weight):
    grown = ForestClassifier(3, class_weight=class_weight, random_state=0).fit(X, y)
    assert (bootstrap_counts(grown.model_, y, 2, 20) == repeats(grown)[:2, :20].T).all()
