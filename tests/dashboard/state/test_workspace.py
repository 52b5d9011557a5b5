import weakref
from pathlib import Path

import numpy as np
import pytest
from msgspec import structs

from dashboard.state import Data, ModelKind, Scope, TreeSettings, Upload, Weighting, Workspace
from engine import InputError
from engine.estimators.functions import as_estimator
from engine.models import Edit
from engine.voting import PERFORMANCE

MODELS = Path(__file__).parents[2] / "data" / "models"


def on(sample):
    return Workspace(Data.from_sample(sample))


def test_new_data_clears_what_depended_on_the_old_and_nothing_else():
    workspace = on("iris")
    node, view = workspace.explore.node, workspace.matrix.cells
    workspace.edit(Edit(0))
    node.set(9)
    view.set("row")
    workspace.keep_forest(workspace.forest_work()(lambda *_: None))
    workspace.use(Data.from_sample("play_football"))
    assert (node.value, view.value, workspace.edits.value, workspace.forest) == (0, "row", (), None)
    assert len(as_estimator(workspace.tree).nodes()) == 8


def test_a_refused_edit_or_model_changes_nothing():
    workspace = on("play_football")
    workspace.edit(Edit(0, "Wind"))
    project, tree = workspace.project, workspace.tree
    with pytest.raises(InputError):
        workspace.edit(Edit(99))
    with pytest.raises(InputError):
        workspace.open_model(Upload("model.glasswood", b"not a model"))
    assert workspace.project == project
    assert workspace.tree is tree


def test_edits_change_the_tree_but_not_id3s_own_and_can_be_undone():
    workspace = on("play_football")
    workspace.edit(Edit(0, "Wind"))
    assert [model.tree.column(0).name for model in (workspace.single_tree.unedited, workspace.tree)] == [
        "Outlook",
        "Wind",
    ]
    workspace.edits.set(workspace.edits.value[:-1])
    assert workspace.tree is workspace.single_tree.unedited


def test_a_choice_lapses_with_its_own_model_only():
    workspace = on("iris")
    node, ballot = workspace.explore.node, workspace.forest_page.voted_row
    node.set(3)
    ballot.set(7)
    workspace.tree_controls.max_depth.set(1)
    assert (node.value, ballot.value) == (0, 7)
    assert ballot.starting_at(0).among(range(5)).value == 0


def test_reweighting_keeps_the_trees_and_new_settings_do_not():
    workspace = on("iris")
    workspace.keep_forest(workspace.forest_work()(lambda *_: None))
    first = workspace.forest
    workspace.weighting = Weighting("out-of-bag", 2.0)
    assert workspace.forest.ensemble is first.ensemble
    assert not np.allclose(workspace.forest.tree_weights(PERFORMANCE), first.tree_weights(PERFORMANCE))
    workspace.forest_settings = structs.replace(workspace.forest_settings, n_estimators=3)
    assert workspace.forest is None


def two_edits(workspace):
    """Split the root on Temperature, and its branch Mild on Wind."""
    workspace.edit(Edit(0, "Temperature"))
    nodes = as_estimator(workspace.tree).nodes()
    workspace.edit(Edit(int(nodes.index[nodes["n_rows"] == 6][0]), "Wind"))
    return workspace.edits.value


def test_hand_edits_outlast_settings_under_which_they_still_apply():
    workspace = on("play_football")
    edits = two_edits(workspace)
    for settings in (TreeSettings(prune_confidence=0.01), TreeSettings(criterion="gini", max_depth=2)):
        workspace.tree_settings = settings
        nodes = as_estimator(workspace.tree).nodes()
        assert nodes["feature"][0] == "Temperature" and list(nodes["feature"][nodes["n_rows"] == 6]) == ["Wind"]
    workspace.tree_settings = TreeSettings()
    assert workspace.edits.value == edits and workspace.history.undo_point is None


def test_an_edit_that_settings_rule_out_can_be_had_back_even_after_a_new_one():
    workspace = on("play_football")
    edits = two_edits(workspace)
    workspace.tree_settings = TreeSettings(min_samples_leaf=4)
    assert workspace.edits.value == edits[:1]
    workspace.edit(Edit(0, "Humidity"))
    assert workspace.history.undo_point.what == "1 hand edit"
    workspace.undo()
    assert (workspace.edits.value, workspace.tree_settings) == (edits, TreeSettings())


def test_a_replaced_upload_comes_back_with_its_choices_and_undoing_loses_nothing():
    first, second = (Data.from_upload(Upload(name, b"a,b,class\nx,1,p\ny,2,q\nx,3,q\n")) for name in ("a.csv", "b.csv"))
    workspace = Workspace(first.with_recipe(features=("a",)))
    workspace.own.cutoff.set(0.3)
    before = workspace.project
    workspace.use(second)
    assert (workspace.history.undo_point.what, workspace.own.cutoff.value) == ("a.csv and the cut-off", None)
    workspace.undo()
    assert (workspace.project, workspace.dataset.features, workspace.history.undo_point.what) == (
        before,
        ("a",),
        "b.csv",
    )


def test_an_upload_starts_on_the_smoothed_forest_and_its_rarer_class():
    workspace = Workspace(Data.from_upload(Upload("a.csv", b"a,class\n" + b"x,p\ny,q\nx,q\n" * 14)))
    assert (workspace.model_kind.value, workspace.own.voting.value) == ("forest", "smoothed")
    assert workspace.own.class_of_interest.value == "p"
    workspace.own.cutoff.set(0.2)
    workspace.own.class_of_interest.set("q")
    assert (workspace.own.cutoff.value, workspace.history.undo_point.what) == (None, "the cut-off")


def test_a_replaced_table_is_named_even_if_it_stays_as_the_file_to_score():
    upload = Upload("old.csv", b"x,class\n1,a\n2,b\n")
    workspace = Workspace(Data.from_upload(upload))
    workspace.predict.file_to_score.set(upload)
    workspace.use(Data.from_sample("iris"))
    assert workspace.history.undo_point.what == "old.csv"


def test_an_opened_model_has_the_same_choices_as_ones_own_and_they_lapse_with_its_file_alone():
    workspace = on("iris")
    for name in ("forest", "tree"):
        workspace.open_model(Upload(name, (MODELS / f"{name}.glasswood").read_bytes()))
        opened = workspace.controls_of(ModelKind.OPENED)
        assert opened.cutoff.value is None
        opened.cutoff.set(0.3)
        assert workspace.own.cutoff.value is None
        workspace.use(Data.from_sample("xor"))
        assert opened.cutoff.value == 0.3


def test_a_result_is_worked_out_once_and_is_let_go_when_its_scope_changes():
    workspace = on("xor")
    first = weakref.ref(workspace.memo(Scope.FOREST, "result", lambda: np.zeros(1)))
    assert workspace.memo(Scope.FOREST, "result", pytest.fail) is first()
    workspace.forest_controls.n_estimators.set(3)
    assert workspace.memo(Scope.FOREST, "result", lambda: "new") == "new" and first() is None
