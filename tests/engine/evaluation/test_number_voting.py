"""A regression forest's voting rules, against sums by hand, scikit-learn and scipy."""

import re
from dataclasses import replace
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import mean_absolute_error, root_mean_squared_error
from sklearn.model_selection import cross_val_score

from engine import ForestClassifier, ForestRegressor, compare_voting
from engine.evaluation import (
    RunningScore,
    ScoredForest,
    cross_validate,
    fair_score,
    grow_pair,
    score_by_share,
    score_by_size,
)
from engine.models import Predictor, row_ballots
from engine.preparation import Role, Rows
from engine.rendering import estimate_sum, mean_sum
from engine.splitters import AT_RANDOM

RULES = ["equal", "performance", "smoothed"]
X = pd.DataFrame(np.random.default_rng(0).normal(size=(240, 3)), columns=list("abc"))
y = 1000 * (X["a"] + X["b"] ** 2 + np.random.default_rng(1).normal(size=240))
TRAINING, TEST = (X[:160], y[:160]), (X[160:], y[160:])


def grown(n_trees=6, **options):
    return ForestRegressor(n_trees, random_state=0, **options).fit(*TRAINING)


@pytest.fixture(scope="module")
def forest():
    return grown()


def test_the_comparison_has_each_rules_errors_and_a_paired_t_test(forest):
    comparison = compare_voting(forest, *TEST)
    misses = {rule: np.abs(forest.predict(TEST[0], rule) - TEST[1]) for rule in RULES}
    for rule in RULES[1:]:
        estimates, change = forest.predict(TEST[0], rule), misses[rule] - misses["equal"]
        errors = [measure(TEST[1], estimates) for measure in (mean_absolute_error, root_mean_squared_error)]
        expected = [*errors, sum(change < 0), sum(change > 0), stats.ttest_rel(misses[rule], misses["equal"]).pvalue]
        assert comparison.scores.loc[rule].tolist() == pytest.approx(expected)
        interval = stats.ttest_1samp(misses[rule], 0).confidence_interval()
        assert comparison.intervals.loc[rule].tolist() == pytest.approx(list(interval))
        by, way = re.search(rf"{rule.capitalize()} voting typically misses by (\S+) (\w+)", comparison.verdict).groups()
        assert float(by) * {"more": 1, "less": -1}[way] == pytest.approx(change.mean(), rel=0.3)
    assert "allowing for 2 comparisons" in comparison.verdict
    for shown in (comparison._repr_html_(), forest._repr_mimebundle_()["text/html"].partition("</div>")[0]):
        assert "voting" in shown and not re.search(r"accuracy|classes|majority|12 trees", shown)


def test_on_a_constant_target_the_rules_agree():
    forest = ForestRegressor(3, random_state=0).fit(X, np.full(len(X), 0.1))
    assert compare_voting(forest, *TEST).verdict == "The rules agree on all 80 rows."


def test_each_size_scores_as_a_forest_of_that_size_and_the_last_has_the_whole_correction(forest):
    curve = score_by_size(Predictor.of(forest.model_), *TEST)
    assert curve.index.tolist() == [1, 2, 3, 4, 5, 6]
    assert curve.loc[6].tolist() == pytest.approx(compare_voting(forest, *TEST).scores["mae"].tolist())
    plain, running = grown(correction=False), RunningScore(*TEST)
    for tree in plain.model_.trees:
        running.add(tree)
    by_hand = [mean_absolute_error(TEST[1], plain.ballots(TEST[0])[:, :n].mean(axis=1)) for n in range(1, 7)]
    assert running.scores == pytest.approx(by_hand)
    assert score_by_size(Predictor.of(plain.model_), *TEST)["equal"].tolist() == pytest.approx(by_hand)


def test_shuffled_trees_score_as_in_an_uncorrected_forest_and_weights_find_them_out(forest):
    curve = score_by_share(grow_pair(forest.model_, *TRAINING), *TEST)
    for share in (0.0, 0.5):
        own = compare_voting(grown(correction=False, shuffled_share=share), *TEST).scores["mae"]
        assert curve.loc[share, RULES[:2]].tolist() == pytest.approx(own[:2].tolist())
    assert curve.loc[0.5, "performance"] < curve.loc[0.5, "equal"]


def test_cross_validation_matches_scikit_learns_and_a_lower_error_is_better():
    forest = grown(2, voting="performance")
    result = cross_validate(Predictor.of(forest.model_), X, y, 1, seed=3)
    folds = AT_RANDOM.folds(np.arange(len(y)), forest.model_.target.strata(y.to_numpy()), 5, np.random.default_rng(3))
    expected = -cross_val_score(forest, X, y, cv=folds, scoring="neg_mean_absolute_error")
    assert result.scores["performance"].tolist() == pytest.approx(expected)
    assert result.summary().loc["performance", "better"] == sum(expected < result.scores["equal"])


def test_a_rows_ballots_give_its_estimate_under_each_rule(forest):
    row = TEST[0].iloc[[4]]
    ballots = row_ballots(Predictor.of(forest.model_), row)
    assert ballots.answers["equal"].tolist() == forest.ballots(row)[0].tolist()
    for rule in RULES:
        mean = np.average(ballots.answers[rule], weights=ballots.weights[rule])
        assert ballots.parts.loc[rule, ["mean", "estimate"]].tolist() == pytest.approx(
            [mean, *forest.predict(row, rule)]
        )
        by_hand = mean_sum(ballots, rule).replace(",", "").replace("×", "*").replace("\N{MINUS SIGN}", "-")
        assert eval(by_hand) == pytest.approx(mean, abs=10)


@given(
    st.floats(-50, 50),
    st.floats(-5, 5),
    st.sampled_from([0, 0.004, -1.256]),
    st.integers(0, 4),
    st.sampled_from([("", ""), ("", "%"), ("$", "")]),
)
def test_the_written_estimate_adds_up_as_it_is_printed(forest, mean, correction, held, decimals, unit):
    ballots = row_ballots(Predictor.of(forest.model_), X.head(1))
    parts = pd.DataFrame(
        {"mean": mean, "correction": correction, "held": held, "estimate": mean + correction + held}, RULES
    )
    target = replace(ballots.target, decimals=decimals, prefix=unit[0], suffix=unit[1])
    line = estimate_sum(replace(ballots, parts=parts, target=target), "equal")
    assert line.endswith(f"= {target.text(mean + correction + held)}") and (held or "held" not in line)
    found = re.findall(r"(\N{MINUS SIGN}?)[a-z $]*(\d[\d,.]*)", line.removeprefix("Mean of 6 trees"))
    *terms, total = (Decimal(digits.replace(",", "")) * (-1 if sign else 1) for sign, digits in found)
    assert len(terms) >= 2 and sum(terms) == total


def test_out_of_bag_a_row_has_no_say_in_the_weights_and_every_page_gets_one_figure(forest):
    predictor, training = Predictor.of(forest.model_, "performance"), Rows(Role.TRAINING, *TRAINING)
    scored = ScoredForest.out_of_bag(predictor, training)
    row, results = scored.rows.y.index[7], scored.results()
    missed = forest.model_.forest.out_of_bag.bags.left_out(slice(0, 160))[:6]
    others = missed & (np.arange(160) % 5 != row % 5)
    weights = others.sum(axis=1) / ((forest.ballots(TRAINING[0]).T - TRAINING[1].to_numpy()) ** 2 * others).sum(axis=1)
    ballots = scored.ballots(7)
    assert ballots.weights["performance"].tolist() == pytest.approx((weights / weights.mean())[missed[:, row]])
    assert ballots.parts["estimate"].tolist() == pytest.approx(results.answers.loc[7].tolist())
    for rule in RULES:
        score = fair_score(Predictor.of(forest.model_, rule), [training])
        assert score.residuals.mae == pytest.approx(results.scores[rule].mean())


def test_by_time_there_are_no_out_of_bag_figures():
    numbers = ForestRegressor(3, random_state=0).fit(X, y, time=np.arange(len(y)))
    classes = ForestClassifier(3, random_state=0).fit(X, y > 0, time=np.arange(len(y)))
    for figures in (numbers.oob_score_, numbers.oob_prediction_, classes.oob_score_, classes.oob_decision_function_):
        assert np.isnan(figures).all()
