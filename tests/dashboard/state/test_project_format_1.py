"""A project saved in format 1 opens, whole, in every later version. Never write its two files again."""

import json
import re
from io import BytesIO
from pathlib import Path

import pytest

from dashboard.navigation import PAGES
from dashboard.state import ForestSettings, TreeSettings, Weighting, saving
from dashboard.state.fields import FIELDS
from dashboard.state.store import STORE
from dashboard.state.tabs import Visit
from engine.storage import read_project

FOLDER = Path(__file__).parents[2] / "data" / "projects"


def declared():
    """Each saved choice's type and default."""
    saved = {name: field for name, field in FIELDS.items() if field.saved}
    return {
        name: re.sub(r"\b[a-z_]+\.", "", f"{field.value_type} = {field.default!r}") for name, field in saved.items()
    }


@pytest.fixture(scope="module")
def then():
    return json.loads((FOLDER / "format-1.json").read_text(encoding="utf-8"))


@pytest.fixture
def content():
    return (FOLDER / "format-1.glasswood-project").read_bytes()


@pytest.fixture
def workspace(content):
    return saving.workspace_of(saving.load(BytesIO(content)))


def test_every_choice_that_could_be_saved_keeps_its_name_type_and_default(then):
    assert then["choices"].items() <= declared().items()


def test_all_of_its_work_comes_back(workspace, content):
    recipe, matrix = workspace.data.recipe, workspace.matrix
    assert (recipe.features, recipe.edges, recipe.seed) == (("größe", "floor", "plan"), (70.0,), 5)
    assert (
        workspace.data.table.frame["größe"].isna().sum() == 1 and workspace.data.origin.kinds["floor"] == "categorical"
    )
    assert workspace.tree_settings == TreeSettings("gini", "binary", 4, 2, 0.001, 0.25, "balanced", 8)
    assert workspace.forest_settings == ForestSettings(7, 2, "gain_ratio", "multiway", 5, 2, None, 0.2, 3)
    assert workspace.weighting == Weighting("out-of-bag", 4.0)
    assert [edit.feature for edit in workspace.edits.value] == ["plan", "größe"]
    assert (workspace.voting.value, workspace.cutoff.value) == ("entropy", 0.3)
    assert matrix.typed_counts.value.counts == ((1200, 7), (4, 90)) and matrix.labels_file.value.read().frame.size == 6
    assert workspace.forest_page.sandbox.value[0] == (90.0, "A")
    assert len(workspace.opened_model.estimators_) == 7 and len(workspace.project.files) == 6
    assert read_project(BytesIO(saving.saved_bytes(workspace)))["choices"] == read_project(BytesIO(content))["choices"]


def test_it_gives_the_numbers_that_it_gave_and_opens_on_every_page(app, workspace, then):
    app.workspace = workspace
    app.at.session_state["visit"] = Visit(STORE.add(workspace))
    for page in PAGES:
        app.open(page)
    X = workspace.dataset.test.X
    assert workspace.tree.predict_proba(X)[:, 0] == pytest.approx(then["tree"], abs=1e-8)
    assert workspace.forest.predict_proba(X, voting="entropy")[:, 0] == pytest.approx(then["forest"], abs=1e-8)
    workspace.model_kind.set("opened")
    for page in PAGES:
        app.open(page)
