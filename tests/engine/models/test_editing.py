"""Taking over from ID3."""

import numpy as np
import pytest

from engine import ID3Classifier, InputError
from engine.models import Edit
from tests.engine.generated import hand_edited, learnable
from tests.engine.trees.grown import sample


def edited(X, y, *edits, **options):
    return hand_edited(ID3Classifier(**options).fit(X, y), X, y, edits)


def test_below_a_forced_split_id3_grows_what_it_would_on_those_rows_alone():
    X, y = learnable()
    X = X.fillna({"c1": 0.0})
    model = edited(X, y, Edit(0, "c1", 0.25))
    assert model.nodes()["branch"].tolist()[1:3] == ["≤ 0.25", "> 0.25"]
    assert model.gain_table(X, y).query("chosen")[["feature", "threshold"]].to_numpy().tolist() == [["c1", 0.25]]
    for node, side in ((1, X["c1"] <= 0.25), (2, X["c1"] > 0.25)):
        alone = ID3Classifier().fit(X[side], y[side])
        assert model.tree_.sizes[node] == len(alone.tree_)
        assert np.array_equal(model.predict(X[side]), alone.predict(X[side]))


def test_a_forced_leaf_predicts_and_the_original_is_untouched():
    X, y = sample("play_football")
    own = ID3Classifier().fit(X, y)
    model = hand_edited(own, X, y, [Edit(3)])
    assert set(model.predict(X[X["Outlook"] == "Sunny"])) == {"No"}
    assert (len(model.nodes()), len(own.nodes())) == (6, 8)


def test_an_edit_above_an_earlier_one_replaces_it():
    X, y = sample("play_football")
    assert edited(X, y, Edit(3), Edit(0, "Wind")).nodes().equals(edited(X, y, Edit(0, "Wind")).nodes())


def test_pruning_spares_a_forced_split():
    X, y = sample("play_football")
    assert edited(X, y, Edit(0, "Temperature"), prune_confidence=0.01).nodes()["feature"][0] == "Temperature"


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (Edit(10_000, "c0"), "no node 10000"),
        (Edit(0, "c9"), "no column “c9”"),
        (Edit(0, "c2", 1.0), "takes no threshold"),
        (Edit(0, "c1", np.inf), "finite"),
        (Edit(0, "c1", 99.0), "all go the same way"),
    ],
)
def test_an_impossible_edit_names_its_cause(edit, cause):
    with pytest.raises(InputError, match=cause):
        edited(*learnable(n_rows=60), edit)
