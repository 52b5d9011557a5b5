import re
from io import BytesIO

import numpy as np
import pytest

from dashboard.selected_model import under_choices
from dashboard.selected_row import select_row
from dashboard.state.page_choices import ExplainTab, PredictTask, Trail
from engine.preparation import Split
from engine.storage import read_model
from tests.dashboard.data.test_data_page import labelled, words
from tests.dashboard.test_checks import csv, leaking
from tests.engine.pitfalls.test_checks import ordinary


def upload(app, content, kind="forest"):
    workspace = app.use_file("table.csv", content).workspace
    workspace.forest_controls.n_estimators.set(25)
    workspace.model_kind.set(kind)
    return workspace


def noise():
    X, y = ordinary(39)
    return csv(X, np.random.default_rng(0).permutation(y))


def per_cent_right(at):
    return float(re.search(r"([\d.]+)% right", words(at))[1])


@pytest.mark.parametrize(("kind", "rows"), [("tree", "cross-validated"), ("forest", "out-of-bag")])
def test_noise_that_is_too_small_to_split_gets_no_high_score_unless_training_rows_are_chosen(app, kind, rows):
    workspace = upload(app, noise(), kind)
    at = app.open("matrix")
    assert f"39 {rows} rows" in words(at) and per_cent_right(at) < 70
    workspace.matrix.trail.set((workspace.matrix.trail.value[0], Trail(cell=(0, 0), row=0)))
    assert "so the answer is" in words(app.open("matrix"))
    at.selectbox(key="rows").select("training").run()
    assert per_cent_right(app.settle()) == 100 and "flatter" in words(at)
    workspace.matrix.rows.set(rows)
    workspace.matrix.versus.set("tree" if kind == "forest" else "majority")
    assert "39 cross-validated rows" in words(app.open("matrix")) and "100.0%" not in words(at)
    assert "of 39 cross-validated rows" in words(app.open("explore"))


def test_a_lesson_leads_with_a_fair_score_over_the_matrix_of_its_own_rows(app):
    at = app.open("matrix")
    assert re.search(r"The tree is right on [5-8]\d.\d% of 14 cross-validated rows", words(at))
    assert per_cent_right(at) == 100 and not [box for box in at.selectbox if box.label == "Measured on"]


def test_everyone_who_is_still_no_is_ranked_and_keeps_their_share_on_every_page(app):
    X, y = ordinary(200)
    workspace = upload(app, csv(X, y))
    at = app.open("predict")
    labelled(at.segmented_control, "Rows").set_value("others").run()
    listed = app.settle().dataframe[0].value.set_index("row")
    assert f"of {(y == 'no').sum()} rows" in at.subheader[0].value and "trees that left it out" in words(at)
    training = workspace.dataset.training
    number = listed.index.intersection(training.numbers)[0]
    share = f"{listed['share'][number]:.1f}%"
    forest = under_choices(workspace.forest, workspace.own)
    assert f"{forest.out_of_bag_outputs(training.X)[training.numbers == number][0, 1]:.1%}" == share
    select_row(workspace, int(number))
    workspace.predict.task.set(PredictTask.ONE_ROW)
    assert f"has {share}" in words(app.open("predict"))
    for tab in (ExplainTab.ONE_ROW, ExplainTab.WHAT_IF):
        workspace.explain.tab.set(tab)
        assert f"has {share}" in words(app.open("explain"))


@pytest.mark.parametrize("kind", ["tree", "forest"])
def test_by_time_the_model_in_use_learns_all_rows_and_its_file_has_the_findings_and_the_score(app, kind, monkeypatch):
    workspace, files = upload(app, leaking(), kind), {}
    monkeypatch.setattr("streamlit.download_button", lambda label, content, *_, **__: files.update({label: content}))
    workspace.use(workspace.data.with_split(Split("time", "d")))
    workspace.predict.task.set(PredictTask.EXPORT)
    at = app.open("predict")
    assert "learned from all 300 rows" in words(at) and "of 60 test rows" in words(at)
    model = read_model(BytesIO(files["Model"]()))
    assert model.learned_all_rows and model.provenance.findings == workspace.data.findings != ()
    assert "60 test rows" in model.provenance.score and "gives the answer away" in files["Report"]()

    workspace.explain.tab.set(ExplainTab.ONE_ROW)
    in_use = workspace.caches.on_all_rows.model
    assert (
        "learned from all the rows" in words(app.open("explain")) and len(workspace.rows_behind(in_use.tree).y) == 300
    )
    labelled(app.open("predict").toggle, "Learn from all rows").set_value(False).run()
    assert not read_model(BytesIO(files["Model"]())).learned_all_rows


def test_by_time_a_number_is_explained_before_any_row_is_chosen(app):
    X, _ = ordinary(200)
    workspace = upload(app, csv(X, (X["a"] + X["b"]).rename("y")), "tree")
    workspace.use(workspace.data.with_split(Split("time", "d")))
    workspace.explain.tab.set(ExplainTab.ONE_ROW)
    assert "learned from all the rows" in words(app.open("explain"))


@pytest.mark.parametrize("page", ["predict", "explore"])
def test_a_model_that_only_ranks_leads_with_that_and_offers_a_cut_off(app, page):
    X, _ = ordinary(2_000)
    is_bad = np.random.default_rng(1).random(len(X)) < np.where(X["a"] > 1.2, 0.3, 0.03)
    workspace = upload(app, csv(X, np.where(is_bad, "bad", "good")), "tree")
    at = app.open(page)
    assert "ranks “bad” better than chance" in words(at)
    labelled(at.button, "Cut off at").click().run()
    assert 0 < workspace.own.cutoff.value < 0.5
