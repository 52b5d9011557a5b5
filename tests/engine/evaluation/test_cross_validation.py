import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import cross_val_score

from engine import ForestClassifier, InputError, load_sample
from engine.evaluation.cross_validation import CrossValidation, cross_validate
from engine.evaluation.judges import judge_of
from engine.splitters import AT_RANDOM
from engine.targets import Classes
from tests.engine.generated import predictor_of


@given(st.lists(st.integers(2, 23), min_size=2, max_size=6), st.integers(0, 99))
def test_folds_are_stratified_and_leave_every_class_to_learn_from(sizes, seed):
    labels = np.repeat(np.arange(len(sizes) + 1), [*sizes, 1])
    folds = AT_RANDOM.folds(np.arange(sum(sizes)), labels, 5, np.random.default_rng(seed))
    assert sorted(np.concatenate([fold.held_out for fold in folds])) == list(range(sum(sizes)))
    assert np.ptp([np.bincount(labels[fold.held_out], minlength=len(sizes)) for fold in folds], axis=0).max() <= 1
    for learned, held_out in folds:
        assert sorted([*learned, *held_out]) == list(range(len(labels))) and set(labels[learned]) == set(labels)


def test_scores_match_scikit_learns_on_the_same_folds():
    frame = load_sample("penguins").frame
    X, y = frame.drop(columns="species"), frame["species"]
    forest = ForestClassifier(4, max_depth=2, class_weight={"Gentoo": 2, "Adelie": 1, "Chinstrap": 5}, random_state=0)
    reports = []
    result = cross_validate(
        predictor_of(forest.fit(X, y)), X, y, 2, seed=3, progress=lambda *report: reports.append(report)
    )
    assert reports == [(done + 1, 40) for done in range(40)]
    assert not result.notes
    assert (result.baseline.commonest, result.baseline.accuracy) == ("Adelie", 152 / 344)
    assert not result.scores.loc[1].equals(result.scores.loc[2])
    folds = AT_RANDOM.folds(np.arange(len(y)), y.cat.codes.to_numpy(), 5, np.random.default_rng(3))
    for rule in ("majority", "entropy"):
        expected = cross_val_score(forest.set_params(voting=rule), X, y, cv=folds)
        assert result.scores.loc[1, rule].tolist() == pytest.approx(expected)


def test_a_class_with_one_row_is_named_and_the_rest_carry_on():
    X = pd.DataFrame({"x": [1, 2, 3, 9]})
    forest = predictor_of(ForestClassifier(3, random_state=0).fit(X, list("abcd")))
    result = cross_validate(forest, X, ["a", "a", "a", "rare"], 1)
    assert len(result.scores) == 3
    assert "“rare”" in result.notes[0]
    with pytest.raises(InputError, match="Every class has only one row"):
        cross_validate(forest, X, list("abcd"), 1)


def test_the_summary_counts_folds_against_majority():
    accuracies = pd.DataFrame({"majority": [0.5, 0.6, 0.7], "soft": [0.7, 0.6, 0.8]})
    assert CrossValidation(accuracies, judge_of(Classes(np.arange(2))), None, []).summary().loc[
        "soft"
    ].tolist() == pytest.approx([0.7, 0.1, 2, 1, 0])
