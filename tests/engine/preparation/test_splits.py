"""A recipe's split reaches everything that holds rows out, and a model can then learn from all the rows."""

from dataclasses import replace
from io import BytesIO, StringIO
from operator import attrgetter

import numpy as np
import pandas as pd
import pytest

from engine import ForestClassifier, ID3Classifier, InputError, read_table, split_rows
from engine.evaluation import cutoff_curves, fair_score
from engine.evaluation.cross_validation import cross_validate
from engine.evaluation.shuffling import grow_pair
from engine.forests import SMOOTHINGS, tuning
from engine.models import Edit, ForestOptions, Predictor, TreeOptions, bootstrap_counts, take_over
from engine.preparation import Recipe, Split, prepare, revised_recipe, train_forest, train_on_all_rows, train_tree
from engine.storage import read_model, write_model

BY_PATIENT, BY_DAY = Split("group", "patient"), Split("time", "day")
SMALL = ForestOptions(n_estimators=15, voting="smoothed", random_state=0, n_jobs=1)


def as_table(frame):
    return read_table(StringIO(frame.to_csv(index=False)))


@pytest.fixture(scope="module")
def visits():
    """A patient's visits look alike and share a day and a random class, so only a leak can beat chance."""
    random = np.random.default_rng(0)
    patient = random.permutation(np.repeat(np.arange(120), 5))
    frame = pd.DataFrame(random.normal(size=(120, 3))[patient] + random.normal(0, 0.001, (600, 3)), columns=[*"abc"])
    day = pd.Timestamp("2024-01-01") + pd.to_timedelta(patient, "D")
    return frame.assign(patient=patient, day=day, ill=random.choice(["no", "yes"], 120)[patient])


def dataset_of(frame, split, test_table=None, **choices):
    return prepare(as_table(frame), Recipe("ill", (*"abc",), split=split, **choices), test_table)


@pytest.mark.parametrize(
    ("split", "keyword"), [(BY_PATIENT, "groups"), (BY_DAY, "time"), (Split("twins"), "groups"), (Split(), None)]
)
def test_the_library_gives_the_recipes_rows_and_forest(visits, split, keyword):
    dataset = dataset_of(frame := visits.round(dict.fromkeys("abc", 1)), split)
    X, y = frame[[*"abc"]], frame["ill"]
    keys = X if split.column is None else frame[split.column]
    masks = split_rows(y, **{keyword: keys} if keyword else {})
    assert [rows.y.index.tolist() for rows in dataset.parts] == [np.flatnonzero(mask).tolist() for mask in masks]
    keywords = {keyword: keys[masks[0]]} if keyword else {}
    forest = ForestClassifier(SMALL.n_estimators, SMALL.voting, random_state=SMALL.random_state)
    forest.fit(X[masks[0]], y[masks[0]], X[masks[1]], y[masks[1]], **keywords)
    model = train_forest(dataset, SMALL)
    assert (forest.predict_proba(X) == Predictor.of(model).outputs(X)).all() and forest.model_.split == split
    write_model(model, file := BytesIO())
    assert read_model(BytesIO(file.getvalue())).split == split and dataset.split_phrase == f"split {split.phrase}"


@pytest.mark.parametrize(("split", "leaks"), [(Split(), True), (BY_PATIENT, False), (BY_DAY, False)])
def test_no_score_or_choice_sees_a_patient_twice(visits, split, leaks):
    dataset = dataset_of(visits, split, validation_share=0.3, test_share=0.05)
    forest, rows = train_forest(dataset, replace(SMALL, max_features="tuned")), dataset.all_rows(with_test=False)
    scores = [
        train_tree(dataset, TreeOptions(max_leaf_nodes="auto")).sizing.accuracies.max(),
        forest.forest.tuning["accuracy"].max(),
        forest.forest.tree_scores.accuracy.mean(),
        cross_validate(Predictor.of(forest), rows.X, rows.y, 1, splitter=rows.splitter).scores["majority"].mean(),
    ]
    if split != BY_DAY:
        scores.append(fair_score(Predictor.of(forest), [dataset.training]).accuracy)
    assert all(score > 0.8 if leaks else score < 0.7 for score in scores), scores
    assert forest.forest.smoothing.value <= 1 if leaks else forest.forest.smoothing.value >= 10


@pytest.mark.parametrize("max_features", ["sqrt", "tuned"])
def test_by_time_without_validation_rows_the_latest_choose_and_are_still_learned(visits, max_features):
    reports, X, y = [], visits[[*"abc"]], visits["ill"]
    forest = ForestClassifier(15, max_features=max_features, random_state=0)
    forest.fit(X, y, time=visits["day"], progress=lambda *report: reports.append(report))
    assert forest.smoothing_ >= 10 and forest.score(X, y) > 0.99 and reports[-1] == (len(reports), len(reports))
    assert (forest.tuning_ is None) == (max_features == "sqrt")


def test_by_time_smoothing_is_the_best_on_the_validation_rows(visits):
    dataset = dataset_of(visits, BY_DAY)
    model, rows = train_forest(dataset, SMALL), dataset.validation

    def brier(smoothing):
        smoothed = replace(model, bagging=replace(model.forest, smoothing=type(model.forest.smoothing)(smoothing)))
        return ((Predictor.of(smoothed).outputs(rows.X)[:, 1] - (rows.y == "yes")) ** 2).mean()

    assert model.forest.smoothing.value == min(SMOOTHINGS, key=brier)
    assert cutoff_curves(Predictor.of(model), dataset.parts, 1)[0] == "validation"
    with pytest.raises(InputError, match="chosen on validation rows"):
        cutoff_curves(Predictor.of(model), [dataset.training, dataset.test], 1)


def test_pilots_on_a_sample_and_weighted_classes_keep_groups_whole(visits, monkeypatch):
    monkeypatch.setattr(tuning, "MOST_PILOT_ROWS", 400)
    forest = ForestClassifier(15, max_features="tuned", class_weight="balanced", random_state=0)
    forest.fit(visits[[*"abc"]], visits["ill"], groups=visits["patient"])
    assert max(forest.oob_score_, *forest.tuning_["accuracy"]) < 0.7


def test_a_group_bootstrap_is_drawn_again_to_show_explain_edit_and_shuffle_its_trees(visits):
    dataset = dataset_of(visits, BY_PATIENT)
    forest, rows = train_forest(dataset, SMALL), dataset.training
    patients, member = visits["patient"][rows.y.index], forest.member(1)
    counts = bootstrap_counts(forest, rows.y, 2, len(rows.y), rows.splitter)
    assert (pd.DataFrame(counts).groupby(patients.to_numpy()).nunique() == 1).all(axis=None)
    assert pd.Series(counts[:, 1]).groupby(rows.y.to_numpy()).sum().tolist() == member.tree.class_weights(0).tolist()
    table = ID3Classifier._around(member).gain_table(rows.X, rows.y, groups=patients)
    assert table["feature"][table["chosen"]].item() == member.tree.column(0).name
    edited = take_over(member, rows.X, rows.y, [Edit(0)], rows.splitter)
    assert edited.tree.class_weights(0).tolist() == member.tree.class_weights(0).tolist()
    shuffled = grow_pair(forest, rows.X, rows.y, splitter=rows.splitter).shuffled
    assert (shuffled.forest.out_of_bag.bags.bits == forest.forest.out_of_bag.bags.bits).all()
    for forgetful in (
        lambda: bootstrap_counts(forest, rows.y, 2, 5),
        lambda: ID3Classifier._around(member).gain_table(rows.X, rows.y),
        lambda: take_over(member, rows.X, rows.y, [Edit(0)]),
        lambda: grow_pair(forest, rows.X, rows.y),
        lambda: cross_validate(Predictor.of(forest), rows.X, rows.y, 1),
    ):
        with pytest.raises(InputError, match="groups"):
            forgetful()


def test_empty_cells_and_classes_on_one_side_are_noted(visits):
    frame = visits.assign(ill=visits["ill"].mask(visits["patient"] > 115, "new").mask(visits["patient"] < 3, "old"))
    dataset = dataset_of(frame.assign(day=frame["day"].mask(frame["patient"] == 50)), BY_DAY)
    assert dataset.classes == ("no", "old", "yes", "new") and dataset.notes == [
        "“day” is empty in 5 rows. Such a row counts as the earliest, and is for training.",
        "Only the latest rows have class “new”, so no model gets those right.",
        "No test row has class “old”, so the scores leave that out.",
    ]
    held_out = train_tree(dataset, TreeOptions(max_depth=2))
    model = train_on_all_rows(held_out.with_target(held_out.target.with_cutoff_option({"yes": 0.3})), dataset)
    assert len(model.target) == 4 and model.target.cutoff_option == {"yes": 0.3}
    with pytest.raises(InputError, match="training rows have only class “no”"):
        dataset_of(visits.assign(ill=np.where(visits["patient"] > 110, "yes", "no")), BY_DAY)


def test_cross_validation_leaves_out_a_fold_with_one_class_to_learn_from(visits):
    dataset = dataset_of(visits.assign(ill=visits["ill"].mask(visits["patient"] < 25, "no")), BY_DAY)
    forest, rows = Predictor.of(train_forest(dataset, replace(SMALL, n_estimators=2))), dataset.all_rows()
    found = cross_validate(forest, rows.X, rows.y, 3, splitter=rows.splitter)
    assert found.scores.index.tolist() == [(1, fold) for fold in range(2, 6)] and "1 fold" in found.notes[0]


def test_two_groups_are_refused_and_two_times_are_enough(visits):
    frame = visits.assign(patient=visits["patient"] % 2, day=visits["patient"] % 2)
    with pytest.raises(InputError, match="only one group is left"):
        dataset_of(frame, BY_PATIENT)
    dataset = dataset_of(frame, BY_DAY)
    assert train_tree(dataset, TreeOptions(max_leaf_nodes="auto")).sizing.n_folds == 5
    assert train_forest(dataset, SMALL).tree.n_rows[0] == len(dataset.test.y) == 300


def test_a_split_lapses_with_its_column(visits):
    table, recipe = as_table(visits), Recipe("ill", (*"abc",), split=BY_PATIENT)
    assert revised_recipe(recipe, table, table, "a").split == BY_PATIENT
    assert revised_recipe(recipe, table, as_table(visits.drop(columns="patient"))).split == Split()
    with pytest.raises(InputError, match="patient"):
        prepare(as_table(visits.drop(columns="patient")), recipe)


def test_a_forest_on_all_rows_keeps_the_held_out_choices(visits):
    dataset = dataset_of(visits, BY_DAY)
    held_out = train_forest(dataset, replace(SMALL, max_features="tuned"))
    held_out = held_out.with_target(held_out.target.with_cutoff_option({"yes": 0.3}))
    write_model(train_on_all_rows(held_out, dataset), file := BytesIO())
    model = read_model(BytesIO(file.getvalue()))
    assert (model.learned_all_rows, held_out.learned_all_rows, model.tree.n_rows[0]) == (True, False, 600)
    kept = attrgetter("forest.smoothing.value", "tree.growth.n_drawn", "target.cutoff_option", "split")
    assert kept(model) == kept(held_out)
    with pytest.raises(InputError, match="held-out model"):
        cutoff_curves(Predictor.of(model), dataset.parts, 1)


def test_a_tree_on_all_rows_keeps_its_size_and_never_learns_a_test_file(visits):
    frame = visits.assign(ill=np.where((visits["a"] > 0) ^ (np.arange(600) % 9 == 0), "yes", "no"))
    dataset = dataset_of(frame[:500], BY_PATIENT, as_table(frame[500:]))
    held_out = train_tree(dataset, TreeOptions(max_leaf_nodes="auto"))
    model = train_on_all_rows(held_out, dataset)
    assert (model.tree.n_leaves, model.tree.n_rows[0], model.target.name) == (held_out.tree.n_leaves, 500, "ill")
    with pytest.raises(InputError, match="edited by hand"):
        train_on_all_rows(take_over(held_out, dataset.training.X, dataset.training.y, [Edit(0)]), dataset)


def test_a_tree_on_all_rows_is_not_left_one_leaf_by_categories_that_only_later_rows_have():
    shops = pd.Series([*"ab" * 40, *"abcd" * 5])
    frame = pd.DataFrame({"day": range(100), "shop": shops, "sold": shops.isin([*"ac"])})
    dataset = prepare(as_table(frame), Recipe("sold", ("shop",), split=BY_DAY))
    model = train_on_all_rows(train_tree(dataset, TreeOptions(max_leaf_nodes="auto")), dataset)
    assert (Predictor.of(model).predict(frame) == dataset.all_rows().y).all() and model.tree.n_leaves == 2


def test_the_date_that_splits_the_rows_can_be_learned_from_too(visits):
    X, y = visits[["a", "day"]], visits["ill"]
    forest = ForestClassifier(5, max_features="tuned", random_state=0)
    training, validation, _ = split_rows(y, time=X["day"])
    forest.fit(X[training], y[training], X[validation], y[validation], time=X["day"][training])
    assert forest.tuning_.index[-1] == len(forest.model_.schema.features) > 2 and forest.smoothing_ in SMOOTHINGS
    tree = ID3Classifier(categorical_split="auto", max_leaf_nodes="auto").fit(X, y, time=X["day"])
    assert tree.sizing_.accuracies.max() < 0.7


def test_the_target_cannot_split_the_rows():
    with pytest.raises(InputError, match="“day” is the target"):
        Recipe("day", ("a",), split=BY_DAY)
