"""Files in format 2, trained on penguins; the first two with decimal commas and -999. Never write them again."""

import json
from io import StringIO

import pandas as pd
import pytest

from engine import load_model
from engine.models import read_for
from engine.scoring import Batch
from tests.engine.generated import predictor_of
from tests.engine.storage.test_format_1 import MODELS, ROWS

EXPECTED = [
    ("tree_2", "Adelie Chinstrap Chinstrap Chinstrap Chinstrap", [138 / 139, 123 / 131, 123 / 131, 58 / 63, 123 / 131]),
    ("forest_2", "Adelie Adelie Gentoo Chinstrap Gentoo", [0.992874, 0.911176, 0.992062, 0.962071, 0.88829]),
]


@pytest.mark.parametrize(("name", "classes", "top_shares"), EXPECTED)
def test_predictions(name, classes, top_shares):
    model = load_model(MODELS / f"{name}.glasswood")
    for rows in (ROWS, ROWS.fillna(dict.fromkeys(ROWS.select_dtypes("number"), -999) | {"sex": "-999"})):
        assert model.predict(rows).tolist() == classes.split()
        assert model.predict_proba(rows).max(axis=1) == pytest.approx(top_shares, abs=1e-6)


def test_what_was_chosen_is_kept():
    tree, forest = (load_model(MODELS / f"{name}_2.glasswood") for name in ("tree", "forest"))
    assert (tree.cutoff, tree.max_leaf_nodes, tree.tree_.growth.max_leaves) == ({"Chinstrap": 0.03}, 4, 4)
    assert (forest.max_features, forest.max_features_, forest.voting, forest.smoothing_) == ("tuned", 7, "smoothed", 3)
    assert forest.classes_[forest.model_.positive] == "Gentoo"


def test_a_file_is_read_as_the_training_file_was_and_held_against_its_ranges():
    model = load_model(MODELS / "tree_2.glasswood")
    text = f"ring;{';'.join(ROWS)}\nA1;Dream;-999;17,900;19;3.300;female;2007\n"
    batch = Batch.of(predictor_of(model), read_for(model.model_, StringIO(text)))
    assert batch.X.iloc[0, 2:5].tolist() == [17.9, 19, 3300] and batch.identifiers.tolist() == ["A1"]
    assert batch.drift.warnings == ["“flipper_length_mm” is 19, outside its training range of 172 to 231."]


@pytest.mark.parametrize(("name", "saved"), json.loads((MODELS / "format-2.json").read_text("utf-8")).items())
def test_a_model_gives_the_options_and_answers_that_its_release_gave(name, saved):
    """Bands and pruning; validation weights and a cut-off; hand edits; a bare array with intervals for classes."""
    model, rows = load_model(MODELS / f"{name}_2.glasswood"), pd.read_csv(MODELS.parents[2] / "data/penguins.csv")[::23]
    rows = rows[["bill_length_mm", "bill_depth_mm"]].to_numpy() if name == "unnamed" else rows
    assert model.get_params().items() >= saved["options"].items()
    assert list(map(str, model.predict(rows))) == saved["classes"]
    assert model.predict_proba(rows)[:, 0].tolist() == saved["shares"]


def test_an_older_forest_had_a_random_split_and_no_category_penalty():
    forest = load_model(MODELS / "forest_2.glasswood")
    assert forest.category_penalty == forest.model_.tree.growth.category_penalty == 0
    assert (forest.model_.split.kind, forest.model_.learned_all_rows) == ("random", False)
