"""Projects that the first release saved open, whole, in every later one. Never write their files again.

format-1.json holds the shares and answers that each project's models gave in that release.
"""

import json
import shutil
from io import BytesIO
from pathlib import Path

import pytest

from dashboard.navigation import PAGES
from dashboard.selected_model import selected_model
from dashboard.state import ForestSettings, TreeSettings, Weighting, saving
from dashboard.state.keep_folder import KeepFolder
from dashboard.state.project_format_1 import from_format_1
from dashboard.state.store import STORE, Store
from dashboard.state.visit import Visit
from engine.estimators.functions import as_estimator

FOLDER = Path(__file__).parents[2] / "data" / "projects"
THEN = json.loads((FOLDER / "format-1.json").read_text(encoding="utf-8"))
BROWSER_ID = "ab" * 32


def opened(name):
    return saving.load(BytesIO((FOLDER / f"{name}.glasswood-project").read_bytes()))


def assert_same_answers(workspace, then):
    workspace.keep_forest(workspace.forest_work()(lambda *_: None))
    for kind, expected in then.items():
        selected = selected_model(workspace, kind)
        model, X = as_estimator(selected.model), selected.rows.X
        assert model.predict_proba(X)[:, 0] == pytest.approx(expected["shares"], abs=1e-8)
        assert "".join(str(model.classes_.tolist().index(each)) for each in model.predict(X)) == expected["answers"]


def test_all_of_an_uploads_work_comes_back():
    workspace = opened("format-1")
    recipe, matrix = workspace.data.recipe, workspace.matrix
    assert (recipe.features, recipe.edges, recipe.seed) == (("größe", "floor", "plan"), (70.0,), 5)
    assert workspace.data.table.frame["größe"].isna().sum() == 1
    assert workspace.data.origin.kinds["floor"] == "categorical"
    assert workspace.tree_settings == TreeSettings("gini", "binary", 4, 2, 0.001, 0.25, "balanced", 8)
    assert workspace.forest_settings == ForestSettings(7, 2, "gain_ratio", "multiway", 5, 2, None, 0.2, 3, 0)
    assert workspace.weighting == Weighting("out-of-bag", 4.0)
    assert [edit.feature for edit in workspace.edits.value] == ["plan", "größe"]
    assert (workspace.own.voting.value, workspace.own.cutoff.value) == ("entropy", 0.3)
    assert matrix.typed_counts.value.counts == ((1200, 7), (4, 90)) and matrix.labels_file.value.read().frame.size == 6
    assert workspace.forest_page.sandbox.value[0] == (90.0, "A")
    assert len(as_estimator(workspace.opened_model).estimators_) == 7 and len(workspace.project.files) == 6


def test_an_opened_model_and_ones_own_each_come_back_with_their_choices():
    workspace = opened("format-1-opened-model")
    for kind, expected in {
        "opened": ("soft", "No", 0.7, {"visits": 3.0}),
        "tree": ("smoothed", "Yes", 0.25, {"plan": "family", "fee": None}),
    }.items():
        selected = selected_model(workspace, kind)
        choices = (
            selected.choices.voting,
            selected.choices.class_of_interest,
            selected.choices.cutoff,
            selected.choices.typed_row,
        )
        assert tuple(choice.value for choice in choices) == expected
    assert selected_model(workspace).chose_cutoff_on("labelled")
    assert (workspace.predict.file_to_score.value.name, workspace.predict.row_in_file.value) == ("summer.csv", 5)


@pytest.mark.parametrize("name", ["format-1", "format-1-opened-model", "format-1-sample"])
def test_it_gives_the_answers_that_it_gave_and_opens_on_every_page(app, name):
    app.workspace = opened(name)
    assert_same_answers(app.workspace, THEN[name])
    app.at.session_state["visit"] = Visit(STORE.add(app.workspace))
    for page in PAGES:
        app.open(page)


def test_work_in_a_servers_folder_comes_back_to_its_browser(tmp_path):
    store = Store()
    store.folder = KeepFolder(shutil.copytree(FOLDER / "format-1-kept", tmp_path / "kept"))
    [(key, summary)] = store.summaries(BROWSER_ID).items()
    assert (summary.title, summary.has_own_work) == ("members.csv", True)
    workspace = store.find(key, BROWSER_ID)
    assert workspace.data.recipe.bands == 3
    assert_same_answers(workspace, THEN["format-1-kept"])


def test_work_on_a_column_of_per_cents_means_what_it_did_and_the_page_says_once_that_its_numbers_moved(app):
    workspace = app.workspace = opened("format-1-per-cent")
    assert workspace.own.typed_row.value == {"discount": 0.12, "plan": "b"}
    per_cents = (workspace.dataset.training.y.index * 7) % 60  # as the file was written
    assert as_estimator(workspace.tree).nodes()["n_rows"][1] == (per_cents <= 40.5).sum()
    app.at.session_state["visit"] = Visit(STORE.add(workspace))
    assert "“discount” have moved" in app.open("grow").info[0].value
    assert not app.open("grow").info


def test_amounts_with_units_stay_the_categories_that_its_models_learned():
    workspace = opened("format-1-units")
    assert workspace.own.class_of_interest.value == "24 months"
    assert_same_answers(workspace, THEN["format-1-units"])


def test_a_threshold_on_several_currencies_now_holds_for_the_commonest():
    workspace = opened("format-1-currencies")
    assert [(edit.feature, edit.threshold) for edit in workspace.edits.value] == [("mix", 5.5)]
    assert workspace.data.table.units["mix"] == "$" and workspace.data.table.frame["mix"].isna().sum() == 18
    assert "the figures have moved" in workspace.notices[0] and not opened("format-1-sample").notices


def test_a_cut_off_stays_with_the_rarer_class_that_it_was_for():
    recipe = {"target": "Play Football", "features": ["Outlook"]}
    old = {"origin": {"source": "play_football", "recipe": recipe}, "choices": {"shared.cutoff": 0.3}}
    assert from_format_1(old)[0]["choices"] == {"model.cutoff": 0.3, "model.class_of_interest": "No"}
