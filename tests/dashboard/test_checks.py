from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from click.testing import CliRunner

from dashboard.cli.commands import main
from dashboard.state import Data, Upload, Workspace, saving
from dashboard.state.project_format_1 import from_format_1
from dashboard.state.settings import WeightRows
from engine import load_model
from engine.estimators.functions import as_estimator
from engine.models import ForestOptions
from engine.pitfalls import Overruled
from engine.preparation import Split, train_forest
from engine.storage import write_model
from tests.dashboard.data.test_data_page import edit_columns, labelled, words
from tests.engine.pitfalls.test_checks import ordinary, visits


def csv(X, y):
    return X.assign(outcome=y).to_csv(index=False).encode()


def leaking():
    X, y = ordinary(300)
    return csv(X.assign(boat=X["e"].abs().where(y == "yes")), y)


def reopened(workspace):
    return saving.load(BytesIO(saving.saved_bytes(workspace)))


def press(app, label):
    labelled(app.at.button, label).click().run()
    return app.settle()


def test_the_question_about_a_column_can_be_answered_yes(app):
    X, _ = ordinary(300)
    app.use_file("rests.csv", csv(X, 10 * X["a"] + 3 * np.random.default_rng(0).normal(size=300)))
    assert "known in advance" in words(app.open("data"))
    assert "known in advance" not in words(press(app, "Yes, keep it")) and "a" in app.workspace.dataset.features
    assert not app.workspace.data.with_recipe(seed=1).checked().findings


def test_a_leak_is_left_out_before_the_first_score_until_the_user_says_otherwise(app):
    app.use_file("leak.csv", leaking()).workspace.model_kind.set("tree")
    assert "gives the answer away" in words(app.open("matrix")) and "boat" not in app.workspace.dataset.features
    assert "as you chose" in words(press(app, "Use “boat” anyway")) and "boat" in app.workspace.tree.schema.names
    again = reopened(app.workspace).data
    assert not again.needs_checks and "boat" in again.with_recipe(seed=1).checked().dataset.features
    assert "gives the answer away" not in words(press(app, "Leave it out"))
    assert "boat" not in app.workspace.dataset.features


def test_the_ticks_show_what_the_model_uses_and_a_tick_wins(app):
    at = app.use_file("leak.csv", leaking()).open("data")
    assert at.dataframe[0].value.iloc[5][["used", "remark"]].tolist() == [False, "gives the answer away"]
    edit_columns(at, {"5": {"used": True}})
    assert "as you chose" in words(app.settle()) and "boat" in app.workspace.dataset.features


def test_a_column_that_leaked_one_target_comes_back_for_another(app):
    at = app.use_file("leak.csv", leaking()).open("data")
    at.selectbox(key="target").select("d").run()
    app.settle()
    assert "boat" in app.workspace.dataset.features
    for target in ("outcome", "boat", "outcome"):
        at.selectbox(key="target").select(target).run()
        app.settle()
    assert "gives the answer away" in words(at)


def test_the_checks_change_nothing_in_a_project_of_format_1():
    X, y = visits()
    upload = {"name": "old.csv", "content": csv(X.assign(copy=y), y)}
    recipe = {"target": "outcome", "features": [*X, "copy"]}
    manifest, _ = from_format_1({"origin": {"source": upload, "recipe": recipe}})
    data = replace(Data.from_upload(Upload(**upload)), overruled=Overruled(**manifest["origin"]["overruled"]))
    checked = data.checked()
    assert checked.findings and checked.origin.key == data.origin.key


def test_a_clean_table_shows_no_line_and_keeps_what_was_chosen_meanwhile(app):
    workspace = app.use_file("clean.csv", csv(*ordinary(300))).workspace
    workspace.model_kind.set("tree")
    workspace.matrix.rows.set("validation")
    at = app.open("matrix")
    assert workspace.data.is_checked and not [button for button in at.button if "finding" in (button.key or "")]
    assert workspace.matrix.rows.value == "validation"


def test_a_code_for_missing_outlasts_saving_and_undo_and_can_be_taken_off_the_list(app):
    X, y = ordinary(300)
    X.loc[:29, "d"] = -200
    workspace = app.use_file("codes.csv", csv(X, y)).workspace
    app.open("data")
    workspace.use(Data.from_sample("iris"))
    workspace.undo()
    assert [each.data.table.frame["d"].isna().sum() for each in (workspace, reopened(workspace))] == [30, 30]
    labelled(app.open("data").multiselect, "Means missing").unselect("-200").run()
    assert "as you chose" in words(app.settle()) and workspace.data.table.frame["d"].min() == -200


def test_the_split_follows_the_checks_and_then_the_user(app):
    at = app.use_file("visits.csv", csv(*visits())).open("data")
    workspace = app.workspace
    assert (at.radio(key="split kind").value, at.selectbox(key="split by group").value) == ("group", "patient")
    at.radio(key="split kind").set_value("random").run()
    assert "at random all the same" in words(app.settle()) and workspace.dataset.split == Split()
    at.radio(key="split kind").set_value("time").run()
    at.selectbox(key="split by time").select("c").run()
    app.settle()
    assert workspace.dataset.training.X["c"].max() < workspace.dataset.test.X["c"].min()
    workspace.weighting_controls.rows.set(WeightRows.OUT_OF_BAG)
    assert workspace.weighting.rows == WeightRows.VALIDATION


@pytest.mark.parametrize("kind", ["tree", "forest"])
def test_an_upload_gets_the_model_of_train(kind, tmp_path):
    X, y = visits()
    X = X.assign(copy=y, region=X["a"].rank(pct=True).mul(25).astype(int).map("r{}".format))
    (file := tmp_path / "visits.csv").write_bytes(csv(X, y))
    command = ["train", str(file), "--target", "outcome", "--model", kind, "--out", str(tmp_path / "m")]
    assert CliRunner().invoke(main, [*command, "--validation-share=0.15", "--test-share=0.2"]).exit_code == 0
    workspace = Workspace(Data.from_upload(Upload(file.name, file.read_bytes())).checked())
    if kind == "tree":
        model = workspace.tree
    else:
        model = workspace.forest_work()(lambda *_: None).with_options(voting=workspace.own.voting.value)
    trained = load_model(tmp_path / "m")
    assert trained.model_.options == model.options and trained.model_.provenance.findings == workspace.data.findings
    assert (trained.predict_proba(X) == as_estimator(model).predict_proba(X)).all()


@pytest.mark.parametrize("page", ["explore", "forest", "matrix", "explain"])
def test_an_opened_model_keeps_its_findings_and_knows_its_own_table_on_every_page(app, page):
    data, file = Data.from_upload(Upload("leak.csv", leaking())).checked(), BytesIO()
    write_model(train_forest(data.dataset, ForestOptions(n_estimators=3)).with_provenance(findings=data.findings), file)
    app.workspace.open_model(Upload("leak.glasswood", file.getvalue()))
    app.workspace.shared.labelled_file.set(data.source)
    said = words(app.open(page))
    assert "gives the answer away" in said and "the table that the model was trained on" in said
