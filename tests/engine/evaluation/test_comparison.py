import copy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import accuracy_score, balanced_accuracy_score

from engine import ForestClassifier, ID3Classifier, InputError, compare_voting, load_sample
from engine.evaluation import VotingResults, judge_of, voting_results
from engine.evaluation.comparison import compare_rules, verdict
from engine.evaluation.significance import significance
from engine.preparation import prepare, suggest_recipe
from engine.targets import Classes
from engine.voting import VOTING_RULES
from tests.engine.generated import predictor_of

BY_ACCURACY = judge_of(Classes(np.arange(3)))


@pytest.fixture(scope="module")
def digits():
    table = load_sample("digits")
    return prepare(table, suggest_recipe(table))


@pytest.fixture(scope="module")
def forest(digits):
    forest = ForestClassifier(12, max_depth=4, shuffled_share=0.4, random_state=0)
    return forest.fit(digits.training.X, digits.training.y, digits.validation.X, digits.validation.y)


def results_of(n_rows, **changes):
    """Majority voting is right on the first half of the rows. Each named rule fixes and breaks so many."""
    answers = pd.DataFrame(dict.fromkeys(VOTING_RULES, np.arange(n_rows) >= n_rows // 2)).astype(int)
    for rule, (fixed, broken) in changes.items():
        answers.loc[n_rows - fixed :, rule] = 0
        answers.loc[: broken - 1, rule] = 1
    return VotingResults(
        np.zeros(n_rows, int), answers, np.zeros(answers.shape), np.ones(n_rows), BY_ACCURACY, "majority"
    )


def test_every_rule_answers_as_predict_does(forest, digits):
    X, y = digits.training.X, digits.training.y  # enough rows for more than one block
    results = voting_results(predictor_of(forest), X, y)
    scores = compare_voting(forest, X, y).scores
    assert list(scores) == ["accuracy", "changed", "fixed", "broken", "p_value"]
    assert list(scores.index) == ["majority", "performance", "entropy", "soft", "smoothed"]
    assert scores["changed"].iloc[1:].all()
    for rule in VOTING_RULES:
        predicted = forest.predict(X, rule)
        assert (forest.classes_[results.answers[rule]] == predicted).all()
        assert scores.loc[rule, "accuracy"] == pytest.approx(accuracy_score(y, predicted))
        assert results.balanced_accuracy[rule] == pytest.approx(balanced_accuracy_score(y, predicted))


def test_disputed_rows_and_leads_follow_from_the_ballots(forest, digits):
    X = digits.test.X
    results = voting_results(predictor_of(forest), X, digits.test.y)
    counts = np.sort([np.bincount(row, minlength=10) for row in forest.ballots(X)])
    assert (results.leads == counts[:, -1] - counts[:, -2]).all()
    answers = np.array([forest.predict(X, rule) for rule in VOTING_RULES])
    changed = results.changed_by("performance")
    assert set(changed) == set(np.flatnonzero(answers[1] != answers[0]))
    for order in (changed[::-1], results.closest()):
        assert (np.diff(results.leads[order]) >= 0).all()


@given(st.lists(st.tuples(*[st.integers(0, 2)] * (1 + len(VOTING_RULES))), min_size=1, max_size=80))
def test_statistics_match_scipy(rows):
    actual, *answers = np.array(rows).T
    by_rule = pd.DataFrame(dict(zip(VOTING_RULES, answers, strict=True)))
    comparison = compare_rules(VotingResults(actual, by_rule, np.zeros(by_rule.shape), actual, BY_ACCURACY, "majority"))
    for rule, answer in zip(VOTING_RULES, answers, strict=True):
        triples = list(zip(actual, answers[0], answer, strict=True))
        fixed = sum(before != truth == after for truth, before, after in triples)
        broken = sum(before == truth != after for truth, before, after in triples)
        p_value = stats.binomtest(fixed, fixed + broken).pvalue if fixed + broken else 1
        expected = [accuracy_score(actual, answer), sum(answer != answers[0]), fixed, broken, p_value]
        assert comparison.scores.loc[rule].tolist() == pytest.approx(expected)
        interval = stats.binomtest(sum(answer == actual), len(rows)).proportion_ci(method="wilson")
        assert comparison.intervals.loc[rule].tolist() == pytest.approx(list(interval))


def test_a_small_change_is_called_chance():
    assert verdict(results_of(268, performance=(2, 1))) == (
        "Performance voting changes 3 of majority voting's 268 answers: right on 2 more rows, wrong on 1 more. "
        "That is within chance (p = 1.000, allowing for 4 comparisons). No rule is clearly better or worse."
    )
    assert verdict(results_of(14)) == "The rules agree on all 14 rows."
    assert verdict(results_of(14, soft=(1, 0))).startswith("Performance voting changes none of majority voting's 14")


def test_a_winner_must_survive_holms_correction():
    # Seven of seven has p = 0.016 alone and 0.063 among four tests; eight of eight has 0.008 and 0.031.
    assert "within chance" in verdict(results_of(100, performance=(7, 0)))
    assert "better by more than chance (p = 0.031," in verdict(results_of(100, performance=(8, 0)))


def test_the_verdict_names_clear_winners_and_losers_among_the_other_rules():
    assert verdict(results_of(500, performance=(1, 1), entropy=(30, 2), soft=(0, 20))).endswith(
        "Entropy voting is clearly better than majority voting. Soft voting is clearly worse than majority voting."
    )


def test_the_verdict_speaks_of_the_rule_in_use(forest, digits):
    assert verdict(replace(results_of(100, smoothed=(8, 0)), in_use="smoothed")).endswith(
        "Smoothed voting changes 8 of majority voting's 100 answers: right on 8 more rows. "
        "That is better by more than chance (p = 0.031, allowing for 4 comparisons)."
    )
    soft = copy.copy(forest).set_params(voting="soft")
    assert "Soft voting changes" in compare_voting(soft, digits.test.X, digits.test.y).verdict


def test_two_rules_get_the_corrected_verdict_in_either_order_and_two_models_the_plain_one():
    right = results_of(100, entropy=(7, 0)).right
    forwards, backwards = significance(right, "majority", "entropy"), significance(right, "entropy", "majority")
    assert forwards.p_value == backwards.p_value == pytest.approx(4 * 2 / 2**7)
    assert (forwards.changes, backwards.changes) == ("right on 7 more rows", "wrong on 7 more rows")
    assert significance(right, "soft", "entropy").p_value == significance(right, "entropy", "soft").p_value
    models = significance(right.assign(tree=right["entropy"]), "tree", "majority")
    assert models.sentence == "That is worse by more than chance (p = 0.016)."


def test_the_rules_are_compared_under_the_forests_cutoff(forest, digits):
    X, strict = digits.test.X, copy.copy(forest).set_params(cutoff={3: 0.1})
    answers = voting_results(predictor_of(strict), X, digits.test.y).answers
    for rule in VOTING_RULES:
        assert (answers[rule] == strict.predict(X, rule)).all()
        assert ((answers[rule] == 3) == (forest.predict_proba(X, rule)[:, 3] >= 0.1)).all()


@pytest.mark.parametrize("source", ["validation", "out-of-bag"])
def test_test_labels_never_change_a_weight(source):
    table = load_sample("penguins")
    recipe = suggest_recipe(table)
    outcomes = []
    for labels in (table.frame["species"], table.frame["species"][::-1].to_numpy()):
        data = prepare(table, recipe, type(table)(table.frame.assign(species=labels)))
        validation = (data.validation.X, data.validation.y) if source == "validation" else ()
        forest = ForestClassifier(10, random_state=0).fit(data.training.X, data.training.y, *validation)
        accuracy = compare_voting(forest, data.test.X, data.test.y).scores["accuracy"]["majority"]
        outcomes.append((accuracy, [forest.tree_weights(rule).tolist() for rule in VOTING_RULES]))
    (honest, weights), (scrambled, weights_after) = outcomes
    assert honest > 0.9 > 0.5 > scrambled
    assert weights == weights_after


def test_a_class_that_the_forest_never_saw_is_always_wrong(forest, digits):
    X = digits.test.X.head(4)
    y = [*forest.predict(X)[:3], 77]
    assert compare_voting(forest, X, y).scores["accuracy"]["majority"] == 0.75


def test_bad_input_is_named(forest, digits):
    X, y = digits.test.X, digits.test.y
    for arguments, cause in [
        ((forest, X, y.astype(str)), "No row has one of the model's classes"),
        ((forest, X, y[1:]), "give one class a row"),
        ((forest, X[:0], y[:0]), "no rows"),
        ((ID3Classifier(), X, y), "Only a forest"),
    ]:
        with pytest.raises(InputError, match=cause):
            compare_voting(*arguments)
    with pytest.raises(ValueError, match="not fitted"):
        compare_voting(ForestClassifier(), X, y)
