"""The rows that score a forest and weigh its trees, against a count by hand; and the search for a teaching forest."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from engine import load_sample
from engine.evaluation import ScoredForest, fair_score, teaching, teaching_forest
from engine.models import ForestOptions, Predictor, bootstrap_counts
from engine.preparation import Split, prepare, suggest_recipe, train_forest


def dataset_of(name, **changes):
    table = load_sample(name)
    return prepare(table, replace(suggest_recipe(table), **changes))


def scored_forest(dataset, n_trees=7):
    forest = train_forest(dataset, ForestOptions(n_estimators=n_trees, max_depth=2, random_state=1))
    return ScoredForest.of(Predictor.of(forest), dataset)


def votes_of(forest, X):
    """Trees by rows."""
    return np.array([Predictor.of(forest.member(index)).predict(X) for index in range(len(forest.trees))])


def test_a_weight_is_the_share_of_the_validation_rows_that_its_tree_gets_right():
    dataset = dataset_of("penguins")
    scored, rows = scored_forest(dataset), dataset.validation
    is_right = votes_of(scored.predictor.model, rows.X) == rows.y.to_numpy()
    records = scored.records(0)
    assert scored.rows is dataset.test and scored.weight_source == "validation"
    assert records["right"].tolist() == is_right.sum(axis=1).tolist() and set(records["rows"]) == {52}
    assert scored.ballots(0).weights["performance"].tolist() == pytest.approx(is_right.mean(axis=1))
    marked = scored.marked_rows(0, 3)
    assert marked["row"].tolist() == rows.numbers.tolist() and marked["is_right"].tolist() == is_right[3].tolist()


@pytest.mark.parametrize(("name", "n_folds"), [("play_football", 14), ("iris", 5)])
def test_out_of_bag_a_row_meets_only_trees_that_missed_it_and_has_no_say_in_their_weights(name, n_folds):
    dataset = dataset_of(name, validation_share=0, test_share=0)
    scored, y = scored_forest(dataset, n_trees=4), dataset.training.y.to_numpy()
    forest, results = scored.predictor.model, scored.results()
    votes, missed = votes_of(forest, dataset.training.X), bootstrap_counts(forest, y, 4, len(y)).T == 0
    rows = np.flatnonzero(missed.any(axis=0))
    assert scored.rows.numbers.tolist() == (rows + 1).tolist() and (name == "play_football" or len(rows) < len(y))
    for position, row in list(enumerate(rows))[:: len(rows) // 10]:
        others = missed & (np.arange(len(y)) % n_folds != row % n_folds)
        n_right, voters = ((votes == y) & others).sum(axis=1), np.flatnonzero(missed[:, row])
        weights = pd.Series(n_right / others.sum(axis=1))[voters]
        ballots = scored.ballots(position)
        assert ballots.weights["performance"].to_dict() == pytest.approx(weights.to_dict())
        assert scored.records(position)["right"].tolist() == n_right.tolist()
        assert scored.marked_rows(position, 0)["row"].tolist() == (np.flatnonzero(others[0]) + 1).tolist()
        for rule, counts in (("majority", weights * 0 + 1), ("performance", weights)):
            totals = counts.groupby(votes[voters, row]).sum().reindex(forest.target.labels, fill_value=0).round(9)
            assert results.answers[rule][position] == ballots.winner(rule) == totals.argmax()
    assert results.right["majority"].mean() == pytest.approx(forest.forest.out_of_bag.score)
    for rule, accuracy in results.right.mean().items():
        assert fair_score(Predictor.of(forest, rule), dataset.parts).accuracy == pytest.approx(accuracy)


def test_under_a_split_by_time_only_test_rows_can_score_a_forest():
    assert scored_forest(dataset_of("penguins", split=Split("time", "year"), test_share=0)) is None


def n_changed(scored):
    majority, performance = (Predictor.of(scored.predictor.model, rule) for rule in ("majority", "performance"))
    return np.count_nonzero(majority.predict(scored.rows.X) != performance.predict(scored.rows.X))


def test_a_teaching_forest_changes_answers_and_is_chosen_without_the_test_labels():
    dataset = dataset_of("penguins")
    target = scored_forest(dataset).predictor.target
    found = teaching_forest(dataset, target)
    assert len(found.predictor.model.trees) == 10 and n_changed(found) >= 4
    y = dataset.test.y
    scrambled = replace(dataset, test=replace(dataset.test, y=pd.Series(y.to_numpy()[::-1], y.index)))
    assert teaching_forest(scrambled, target).predictor.model.options == found.predictor.model.options


def test_a_teaching_forest_is_sought_under_the_cut_off_and_may_not_exist(monkeypatch):
    monkeypatch.setattr(teaching, "N_SEEDS", 1)
    dataset = dataset_of("tic_tac_toe")
    target = scored_forest(dataset).predictor.target
    found = teaching_forest(dataset, target.with_interest(0, 0.3))
    assert found.predictor.target.cutoff == 0.3 and n_changed(found)
    assert teaching_forest(dataset, target.with_interest(0, 0.0)) is None  # every row reaches a cut-off of 0
