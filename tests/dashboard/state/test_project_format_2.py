"""Format 2 is frozen, and these files use every field of it between them. Never write them again.

The JSON beside them holds their models' answers. A new choice needs no new format, but does need a new file here.
"""

import json
import re
from io import BytesIO

import numpy as np
import pytest
from msgspec import msgpack

from dashboard.navigation import PAGES
from dashboard.selected_model import selected_model
from dashboard.state import ModelKind, saving
from dashboard.state.project_schema import Manifest
from dashboard.state.store import STORE
from dashboard.state.visit import Visit
from engine.splitters import Split
from engine.storage import read_project
from tests.dashboard.state.test_project_format_1 import FOLDER, assert_same_answers, opened
from tests.stored_fields import declared, lost, unused

FILES = sorted(FOLDER.glob("format-2*.glasswood-project"))
OUTPUTS = json.loads((FOLDER / "format-2-outputs.json").read_text("utf-8"))


def contents(file):
    """A file's manifest, with its uploads, and with its stored tables unpacked as far as their columns."""
    _, manifest = read_project(BytesIO(file))
    for table in filter(None, [manifest["table"], manifest["test_table"]]):
        table["content"] = msgpack.decode(table["content"], ext_hook=lambda code, _: code)
    return manifest


def test_the_files_use_every_field():
    assert unused([Manifest], [saving._manifest_in(BytesIO(file.read_bytes()))[0] for file in FILES]) == []


def test_the_manual_names_every_field():
    manual = (FOLDER.parents[2] / "docs" / "project-file.md").read_text("utf-8")
    named = set(re.findall(r'[`"]([\w.]+)[`"]', manual))
    for prefix, keys in re.findall(r"^\| `(\w+\.)` \|(.*)", manual, re.MULTILINE):
        named |= {prefix + key for key in re.findall(r"`(\w+)`", keys)}
    assert {key.replace("opened.", "model.") for _, key in declared(Manifest)} - named == set()


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_a_project_opens_whole_and_so_can_be_saved_again(file):
    saving.keep(again := BytesIO(), opened(file.stem))
    assert lost(contents(file.read_bytes()), contents(again.getvalue())) == []


@pytest.mark.parametrize("name", OUTPUTS)
def test_each_model_gives_what_it_gave(name):
    workspace = opened(name)
    workspace.keep_forest(workspace.forest_work()(None))
    for kind, outputs in OUTPUTS[name].items():
        selected = selected_model(workspace, ModelKind(kind))
        assert np.ravel(selected.predictor.outputs(selected.rows.X)[:8]) == pytest.approx(outputs, abs=1e-9)


def test_a_project_with_every_choice_made_opens_on_every_page(app):
    app.workspace = opened("format-2-classes")
    app.at.session_state["visit"] = Visit(STORE.add(app.workspace))
    for page in PAGES:
        app.open(page)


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
