"""What an explainer knows beyond the gain tables."""

import numpy as np
import pandas as pd
import pytest

from engine import ForestClassifier, ID3Classifier, load_sample
from engine.explaining import Explainer, recorded_gains
from engine.explaining import explainer as explanation
from engine.models import Edit
from engine.trees import pruned_away
from tests.engine.generated import hand_edited, learnable
from tests.engine.trees.grown import explained, sample


def test_a_forest_trees_draws_add_up_at_every_node():
    X, y = learnable()
    model = ForestClassifier(1, random_state=0).fit(X, y).estimators_[0]
    explainer, stops = Explainer(model.tree_, X, y), model.apply(X)
    assert explainer.n_distinct(0) < explainer.repeats.sum() == len(X)
    for node, n_rows in enumerate(model.nodes()["n_rows"]):
        rows = explainer.rows_at(node)
        assert explainer.repeats[rows].sum() == n_rows and explainer.repeats[rows].all()
        assert all(node in model.tree_.path(stop) for stop in set(stops[rows]))
    assert len(set(explainer.rows_at(0, most=20))) == 20


def test_large_nodes_read_no_rows_once_they_have_been_explained(monkeypatch):
    monkeypatch.setattr(explanation, "LARGE_NODE", 100)
    X, y = learnable()
    explainer = explained(X[["c0", "c1"]], y)
    explainer.explain_large_nodes()
    monkeypatch.setattr(explainer, "rows_at", lambda *_: pytest.fail("the node's rows were read again"))
    root = explainer.explain(0)
    assert np.nanmax(explainer.threshold_curve(0, root.chosen).gains) == pytest.approx(root.chosen.gain)


def test_what_pruning_removed_accounts_for_the_difference():
    X, y = learnable()
    explainer = explained(X, y, prune_confidence=0.25)
    full, pruned = explainer.unpruned(), explainer.tree
    assert np.array_equal(full.flat.nodes, ID3Classifier().fit(X, y).tree_.flat.nodes)
    removed = pruned_away(full, 0.25)
    assert removed["n_removed"].sum() == len(full) - len(pruned) > 0
    cuts = {pruned.branch_path(node) for node in range(len(pruned)) if pruned.stop_reason(node) == "pruned"}
    assert {full.branch_path(node) for node in removed["node"]} == cuts


def test_a_threshold_set_by_hand_does_not_hide_its_columns_best():
    table = load_sample("penguins").frame
    X, y = table.drop(columns="species"), table["species"]
    own = ID3Classifier().fit(X, y)
    edited = hand_edited(own, X, y, [Edit(0, "sex"), Edit(0, "flipper_length_mm", 185)])
    root = Explainer(edited.tree_, X, y).explain(0)
    assert [(each.feature, each.threshold) for each in root.best] == [("flipper_length_mm", 206.5)]
    both = edited.gain_table(X, y).query("feature == 'flipper_length_mm'")
    assert both["threshold"].tolist() == [206.5, 185] and both["chosen"].tolist() == [False, True]
    assert both["gain"].iloc[0] == own.gain_table(X, y)["gain"].max() > both["gain"].iloc[1]


def test_a_column_that_cannot_split_has_a_reason():
    explainer = explained(*sample("play_football"), min_samples_leaf=5)
    root, below = explainer.explain(0), explainer.explain(1)
    assert (root.too_small, root.constant) == (("Outlook", "Temperature"), [])
    assert (below.too_small, below.constant) == (("Outlook", "Temperature", "Wind"), ["Humidity"])


def test_without_its_rows_a_tree_still_gives_the_figures_of_each_split():
    X, y = learnable()
    explainer = explained(X, y, criterion="gain_ratio", class_weight="balanced", max_depth=3)
    for node in range(len(explainer.tree)):
        whole, recorded = explainer.explain(node).gain_table(), recorded_gains(explainer.tree, node).gain_table()
        pd.testing.assert_frame_equal(recorded, whole[whole["chosen"]].reset_index(drop=True))
