"""A project in format 2 opens, whole. Never write its file again: format-2.json holds what its models answered."""

import json

from engine.splitters import Split
from tests.dashboard.state.test_project_format_1 import FOLDER, assert_same_answers, opened


def test_its_split_findings_choices_and_answers_come_back():
    workspace = opened("format-2")
    assert workspace.dataset.split == Split("group", "shop") and "refund" not in workspace.dataset.features
    assert [each.column for each in workspace.data.findings] == ["temperature", "refund"]
    assert workspace.forest_settings.category_penalty == 0.5 and workspace.predict.learns_all_rows.value
    assert workspace.own.typed_row.value == {"sold": "2022-03-05", "discount": 0.25}
    assert workspace.predict.file_to_score.value.name == "new.csv"
    assert_same_answers(workspace, json.loads((FOLDER / "format-2.json").read_text()))
