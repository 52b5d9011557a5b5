"""A numeric target in a workspace."""

from io import BytesIO

import numpy as np
import pytest

from dashboard.navigation import title_of
from dashboard.selected_model import selected_model, under_choices
from dashboard.state import Data, Upload, Workspace
from dashboard.state.links import query_of, read_link
from engine import ForestRegressor
from engine.storage import write_model


def test_the_rents_give_the_textbook_tree_in_dollars():
    tree = Workspace(Data.from_sample("rents")).tree
    assert (tree.tree.n_leaves, tree.quantity.name, tree.quantity.text(60)) == (6, "Rent", "$60.00")


def test_a_numeric_forest_is_the_regressors_under_the_chosen_rule_and_coverage():
    workspace = Workspace(Data.from_sample("rents"))
    workspace.own.coverage.set(0.8)
    workspace.own.voting.set("performance")
    predictor, rows = under_choices(workspace.forest_work()(None), workspace.own), workspace.dataset.training
    expected = ForestRegressor(voting="performance", random_state=0).fit(rows.X, rows.y).predict(rows.X)
    np.testing.assert_allclose(predictor.predict(rows.X), expected)
    assert predictor.quantity.coverage == 0.8


@pytest.mark.parametrize(("cell", "shown"), [("€{}", "€0.50"), ("{}%", "50.0%"), ("{} kg", "0.5 kg")])
def test_the_targets_sign_reaches_the_model(cell, shown):
    lines = "".join(f"{n % 5},{cell.format(2 * n)}\n" for n in range(36))
    workspace = Workspace(Data.from_upload(Upload("t.csv", f"x,price\n{lines}".encode())))
    assert workspace.tree.quantity.text(0.5) == shown


def test_a_link_carries_a_number_and_drops_what_is_for_classes():
    kept = {"sample": "rents", "voting": "smoothed", "coverage": "0.95", "tree.min_gain": "50.0"}
    wrong = {"tree.criterion": "gini", "forest.class_weight": "balanced", "tree.prune_confidence": "0.25"}
    workspace, [notice] = read_link(kept | wrong)
    assert query_of(workspace) == kept
    assert "tree.criterion=gini" in notice
    assert read_link({"sample": "iris", "tree.criterion": "variance"})[0].tree.target.kind == "classes"


def test_the_frame_names_its_errors_page_by_the_selected_model():
    write_model(Workspace(Data.from_sample("rents")).tree, file := BytesIO())
    workspace = Workspace(Data.from_sample("iris"))
    assert title_of("matrix", workspace.words) == "Confusion matrix"
    workspace.open_model(Upload("rents.glasswood", file.getvalue()))
    assert title_of("matrix", workspace.words) == "Errors"
    assert selected_model(workspace).target.text(70) == "$70.00"
