"""Projects in format 2 open, whole. Never write their files again: the JSON beside each holds its models' answers."""

import json

import numpy as np
import pytest

from dashboard.selected_model import selected_model
from dashboard.state import ModelKind
from engine.splitters import Split
from tests.dashboard.state.test_project_format_1 import FOLDER, assert_same_answers, opened


def test_its_split_findings_choices_and_answers_come_back():
    workspace = opened("format-2")
    assert workspace.dataset.split == Split("group", "shop") and "refund" not in workspace.dataset.features
    assert [each.column for each in workspace.data.findings] == ["temperature", "refund"]
    assert workspace.forest_settings.category_penalty == 0.5 and workspace.predict.learns_all_rows.value
    assert workspace.own.typed_row.value == {"sold": "2022-03-05", "discount": 0.25}
    assert workspace.predict.file_to_score.value.name == "new.csv"
    assert_same_answers(workspace, json.loads((FOLDER / "format-2.json").read_text("utf-8")))


def test_a_number_comes_back_with_its_choices_and_the_bands_that_it_had_before():
    workspace, then = opened("format-2-number"), json.loads((FOLDER / "format-2-number.json").read_text("utf-8"))
    assert workspace.dataset.split == Split("group", "customer_id") and "customer_id" not in workspace.dataset.features
    workspace.keep_forest(workspace.forest_work()(None))
    tree, forest = (selected_model(workspace, kind) for kind in (ModelKind.TREE, ModelKind.FOREST))
    assert (forest.target.prefix, forest.target.coverage, forest.predictor.voting) == ("$", 0.8, "performance")
    assert tree.model.tree.column(0).name == "coupon"
    assert tree.predictor.predict(tree.rows.X) == pytest.approx(then["tree"])
    assert np.ravel(forest.predictor.estimates(forest.rows.X)[:3]) == pytest.approx(then["forest"])
    workspace.use(workspace.data.with_recipe(edges=(250,)))
    assert workspace.own.cutoff.value == 0.3
