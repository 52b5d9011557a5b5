import datetime
import os
from dataclasses import replace
from io import BytesIO, StringIO
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from pandas.testing import assert_frame_equal

from engine import ForestClassifier, ID3Classifier, InputError, load_model, save_model
from engine.models import Edit
from engine.reading import ReadingSettings
from engine.voting import VOTING_RULES
from tests.engine.generated import hand_edited, learnable, tables, tree_options


def saved(model):
    file = BytesIO()
    save_model(model, file)
    return file.getvalue()


def reloaded(model):
    return load_model(BytesIO(saved(model)))


def assert_same_tree(loaded, model, X, y):
    assert_frame_equal(loaded.nodes(), model.nodes())
    assert loaded.to_sql() == model.to_sql()
    assert loaded.tree_.growth == model.tree_.growth
    for node in {0, len(model.tree_) // 2}:
        assert_frame_equal(loaded.gain_table(X, y, node), model.gain_table(X, y, node))


@given(tables(most_rows=80), tree_options)
def test_any_tree_predicts_the_same_and_saves_to_the_same_bytes(table, options):
    X, y = table
    model = ID3Classifier(**options).fit(X[: len(X) // 2 + 1], y[: len(X) // 2 + 1])
    loaded = reloaded(model)
    assert np.array_equal(loaded.apply(X), model.apply(X))
    assert np.array_equal(loaded.predict_proba(X), model.predict_proba(X))
    assert loaded.get_params() == model.get_params()
    assert saved(loaded) == saved(model)


@pytest.mark.parametrize("n_categories", [29, 30, 31, 32, 33, 300])
def test_groups_of_categories_on_either_side_of_the_masks_width(n_categories):
    X = pd.DataFrame({"c": [*(f"v{i:03}" for i in range(n_categories)), None, "unseen"]}, dtype="category")
    model = ID3Classifier(categorical_split="binary").fit(X[:-1], np.arange(n_categories + 1) % 3)
    assert np.array_equal(reloaded(model).apply(X), model.apply(X))


def test_pruned_weighted_and_hand_edited_trees_still_explain_themselves():
    X, y = learnable()
    pruned = ID3Classifier(prune_confidence=0.25, class_weight={"low": 2.5}).fit(X, y)
    edited = hand_edited(pruned, X, y, [Edit(0, "c4", 0.25), Edit(1)])
    for model in (pruned, edited):
        assert_same_tree(reloaded(model), model, X, y)
        assert reloaded(model).get_params() == model.get_params()


@pytest.mark.parametrize("validated", [False, True])
def test_a_forest_votes_the_same_under_every_rule(validated):
    (X, y), new = learnable(), learnable(seed=1)
    options = {"voting": "entropy", "weight_power": 3.0, "shuffled_share": 0.3, "class_weight": "balanced"}
    forest = ForestClassifier(7, max_bins=16, random_state=0, **options).fit(X, y, *(new if validated else ()))
    loaded = reloaded(forest)
    for rule in (None, *VOTING_RULES):
        assert np.array_equal(loaded.predict_proba(new[0], rule), forest.predict_proba(new[0], rule))
        assert np.array_equal(loaded.predict(new[0], rule), forest.predict(new[0], rule))
    assert (loaded.oob_score_, loaded.get_params()) == (forest.oob_score_, forest.get_params())
    assert np.array_equal(loaded.feature_importances_, forest.feature_importances_)
    assert saved(loaded) == saved(forest)
    for index in (0, 1):
        assert_same_tree(loaded.estimators_[index], forest.estimators_[index], X, y)
    assert_same_tree(reloaded(forest.estimators_[1]), forest.estimators_[1], X, y)


@pytest.mark.parametrize(
    "y",
    [
        [True, False],
        [1, 20],
        ["1", "20"],
        [1.0, 2.0],
        [2**70, 1],
        np.array([1, 2], np.uint8),
        np.array([1, 2], np.float32),
        np.array(["Zoë", "晴"]),
        np.array(["2020-01-01", "2021-01-01"], "datetime64[s]"),
        pd.Categorical([0.5, np.inf]),
        pd.cut(pd.Series([1, 9]), [-np.inf, 5, np.inf]),
    ],
    ids=repr,
)
def test_labels_come_back_in_their_own_type(y):
    model = ID3Classifier().fit([[0], [1]], y)
    before, after = model.predict([[0], [1]]), reloaded(model).predict([[0], [1]])
    assert after.dtype == before.dtype
    assert [(type(label), label) for label in after] == [(type(label), label) for label in before]


def test_categories_come_back_in_their_own_type_and_order():
    X = pd.DataFrame({"b": [True, False], "n": pd.Categorical([2, 1], [2, 1]), "f": pd.Categorical([1.0, np.inf])})
    columns = reloaded(ID3Classifier().fit(X, [0, 1])).tree_.schema.columns
    assert repr([column.categories for column in columns]) == "[(False, True), (2, 1), (1.0, inf)]"


def test_numpy_options_a_random_generator_and_no_out_of_bag_rows():
    forest = ForestClassifier(np.int64(1), min_gain=np.float32(0), random_state=np.random.RandomState(0))
    fits = (forest.fit([[0], [1]], [0, 1]) for _ in range(50))
    loaded = reloaded(next(fit for fit in fits if np.isnan(fit.oob_score_)))
    assert (loaded.n_estimators, loaded.random_state) == (1, None)
    assert np.isnan(loaded.oob_score_)


def test_the_target_and_the_reading_settings_are_kept_until_the_model_is_fitted_again():
    reading = ReadingSettings(missing=("-999",), decimal=",", other_decimal=("a",), separator=";", header_row=2)
    model = ID3Classifier().fit([[0], [1]], [0, 1]).model_.reading_like(reading)
    target = replace(model.target, name="price", cuts=(1.5, 3), positive=1)
    loaded = reloaded(ID3Classifier._around(model.with_target(target)))
    assert (loaded.model_.schema, repr(loaded.model_.target)) == (model.schema, repr(target))
    refitted = loaded.fit([[0], [1]], [0, 1]).model_
    assert (refitted.target.name, refitted.target.positive, refitted.schema.reading) == (None, None, ReadingSettings())


def test_what_cannot_be_saved_or_opened_is_named(tmp_path):
    model = ID3Classifier().fit([[0], [1]], [0, 1])
    dated = ID3Classifier().fit([[0], [1]], [datetime.date(2020, 1, 1), datetime.date(2021, 1, 1)])
    for attempt, message in [
        (lambda: saved(ID3Classifier()), "fitted"),
        (lambda: saved(dated), "cannot hold a date"),
        (lambda: save_model(model, StringIO()), "binary mode"),
        (lambda: save_model(model, tmp_path / "nowhere" / "m"), "Cannot write"),
        (lambda: save_model(model, tmp_path), "Cannot write"),
        (lambda: load_model(tmp_path / "absent"), "no such file"),
    ]:
        with pytest.raises(InputError, match=message):
            attempt()


def test_a_failed_write_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "model"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(InputError, match="no space left"):
        save_model(ID3Classifier().fit([[0], [1]], [0, 1]), path)
    assert [(each.name, each.read_bytes()) for each in tmp_path.iterdir()] == [("model", b"old")]


@pytest.mark.skipif(os.name != "posix", reason="needs permission bits and links")
def test_saving_over_a_file_keeps_its_permissions_and_links(tmp_path):
    path, link = tmp_path / "model", tmp_path / "latest"
    path.touch(0o600)
    link.symlink_to(path)
    save_model(ID3Classifier().fit([[0], [1]], [0, 1]), link)
    assert link.is_symlink() and path.stat().st_mode & 0o777 == 0o600
    assert load_model(path).predict([[1]]).tolist() == [1]


def test_a_stream_that_cannot_seek_is_written_and_read():
    model, content = ID3Classifier().fit([[0], [1]], [0, 1]), BytesIO()
    save_model(model, SimpleNamespace(write=content.write, flush=content.flush))
    assert load_model(SimpleNamespace(read=content.getvalue)).predict([[1], [0]]).tolist() == [1, 0]
