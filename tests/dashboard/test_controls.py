"""On the pages, nothing changes but what a person has changed. state/test_choice.py tests the rule itself."""

import threading
from pathlib import Path

import pytest
from streamlit.runtime.uploaded_file_manager import DeletedFile

from dashboard.components import uploader
from dashboard.selected_row import score_file, select_row
from dashboard.state import Data, ForestSettings, ModelKind, Upload, Workspace
from dashboard.state.page_choices import RowOrigin

MODELS = Path(__file__).parents[1] / "data" / "models"
TABLE = b"a,class\n" + b"x,p\ny,q\nx,q\n" * 14


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def test_a_new_table_starts_on_the_defaults_but_another_reading_of_it_does_not():
    workspace, data = Workspace(Data.from_sample("iris")), Data.from_upload(Upload("a.csv", TABLE))
    workspace.tree_controls.max_depth.set(1)
    workspace.forest_controls.shuffled_share.set(0.8)
    workspace.weighting_controls.power.set(16.0)
    workspace.own.voting.set("performance")
    workspace.use(data)
    assert workspace.project == Workspace(data).project
    workspace.tree_controls.max_depth.set(1)
    workspace.use(data.with_recipe(seed=1))
    assert workspace.tree_settings.max_depth == 1


def test_looking_at_another_class_leaves_the_class_of_interest(app):
    workspace = app.use_sample("iris").workspace
    workspace.matrix.tab.set("One class")
    before = workspace.own.class_of_interest.value
    other = next(name for name in workspace.dataset.classes if name != before)
    at = labelled(app.open("matrix").selectbox, "Class shown").set_value(other).run()
    assert any(f"**{other}**, and predicted so" in each.value for each in at.markdown)
    assert workspace.own.class_of_interest.value == before


@pytest.fixture
def hold_growth(monkeypatch):
    """A function after which no forest grows until the test has ended."""
    ended = threading.Event()

    def hold():
        monkeypatch.setattr("dashboard.background.PATIENCE_SECONDS", 0)
        monkeypatch.setattr(Workspace, "forest_work", lambda _: lambda progress: ended.wait(60))

    yield hold
    ended.set()


def test_cancel_undoes_every_click_that_led_to_the_fit_and_keeps_what_was_chosen_meanwhile(app, hold_growth):
    workspace = app.use_sample("iris").workspace
    workspace.forest_settings = ForestSettings(n_estimators=3)
    workspace.own.voting.set("performance")
    workspace.forest_page.tab.set("Cross-validation")
    workspace.forest_page.repeats.set(1)
    workspace.forest_page.voted_row.set(4)
    labelled(app.open("forest").button, "Cross-validate").click().run()
    at, before = app.settle(), workspace.project
    table = at.dataframe[0].value

    hold_growth()
    labelled(at.number_input, "Trees").set_value(2000).run()
    workspace.matrix.cells.set("row")
    labelled(at.button, "Tune").click().run()
    assert workspace.own.voting.value == "smoothed"
    labelled(at.button, "Cancel").click().run()
    assert workspace.matrix.cells.value == "row"
    workspace.matrix.cells.set("counts")
    assert workspace.project == before
    assert at.dataframe[0].value.equals(table)


@pytest.mark.parametrize("kind", [ModelKind.TREE, ModelKind.OPENED])
def test_typed_cells_go_with_the_file_that_held_their_row_and_come_back_with_it(kind):
    workspace = Workspace(Data.from_sample("iris"))
    workspace.open_model(Upload("tree", (MODELS / "tree.glasswood").read_bytes()))
    typed = workspace.controls_of(kind).typed_row
    score_file(workspace, Upload("first.csv", b"1"))
    select_row(workspace, 3, RowOrigin.TO_SCORE)
    typed.set({"a": 1.0})
    before = workspace.project
    score_file(workspace, Upload("second.csv", b"2"))
    assert (typed.value, workspace.history.undo_point.what) == ({}, "the typed row and first.csv")
    workspace.undo()
    assert workspace.project == before


def test_typed_cells_stay_with_a_row_of_the_table_when_a_file_is_scored():
    workspace = Workspace(Data.from_sample("iris"))
    select_row(workspace, 3)
    workspace.own.typed_row.set({"a": 1.0})
    for name in ("first.csv", "second.csv"):
        score_file(workspace, Upload(name, b"1"))
    assert (workspace.shared.row_number.value, workspace.own.typed_row.value) == (3, {"a": 1.0})


def test_a_file_that_the_browser_sends_again_after_it_was_taken_is_ignored(monkeypatch):
    def sent_again(label, key, on_change):
        uploader.st.session_state[key] = DeletedFile("released")
        on_change()

    monkeypatch.setattr(uploader.st, "session_state", {})
    monkeypatch.setattr(uploader.st, "file_uploader", sent_again)
    uploader.uploader("Rows", pytest.fail)
    assert list(uploader.st.session_state) == ["Rows 0"]
