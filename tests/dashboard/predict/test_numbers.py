"""Predicting a number: the list, one row and the command give the library's estimates and ranges."""

import re
from io import BytesIO, StringIO

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from dashboard.cli import main
from dashboard.selected_model import selected_model
from dashboard.selected_row import select_row
from dashboard.state import ModelKind, Upload
from dashboard.state.page_choices import PredictTask
from engine import ForestRegressor, TreeRegressor, load_model, read_table, save_model
from engine.scoring import Batch, RankBy

random = np.random.default_rng(0)
HOUSES = pd.DataFrame({"area": random.integers(40, 200, 96), "town": random.choice(["Ash", "Elm"], 96)})
HOUSES["price"] = 1000 * HOUSES["area"] + 30_000 * (HOUSES["town"] == "Elm") + random.integers(0, 20_000, 96)
NEW = pd.DataFrame({"area": [90, 900, 60, 150], "town": "Ash", "price": [100_000, None, 170_000, 60_000]})
CLASS_WORDS = re.compile(r"class|accura|share|cut-off", re.I)


def with_currency(rows):
    return rows.assign(price=rows["price"].map("${:,.0f}".format, "ignore")).to_csv(index=False).encode()


def shown(at):
    return " ".join(each.value for each in [*at.subheader, *at.caption, *at.markdown, *at.info]).replace("\\", "")


@pytest.fixture(scope="module")
def forest():
    table = read_table(BytesIO(with_currency(HOUSES)))
    return (
        ForestRegressor(20, random_state=0).fit(table.frame[["area", "town"]], table.frame["price"]).reads_like(table)
    )


@pytest.fixture
def predict(tmp_path):
    def run(model, *options):
        save_model(model, tmp_path / "model")
        (tmp_path / "new.csv").write_bytes(with_currency(NEW))
        return CliRunner().invoke(main, ["predict", str(tmp_path / "model"), str(tmp_path / "new.csv"), *options])

    return run


def test_the_command_writes_the_librarys_estimates_and_ranges_and_marks_what_is_out_of_range(forest, predict):
    result = predict(forest, "--coverage", "0.8")
    scored = pd.read_csv(StringIO(result.stdout), keep_default_na=False)
    assert scored["prediction"].tolist() == pytest.approx(forest.predict(NEW))
    assert scored[["low", "high"]].to_numpy() == pytest.approx(forest.predict_interval(NEW, coverage=0.8))
    assert scored["outside_range"].tolist() == ["", "area", "", ""]
    assert "80% range" in result.stderr and "cannot extrapolate" in result.stderr
    assert not CLASS_WORDS.search(result.stderr)


@pytest.mark.parametrize(
    ("order", "areas"),
    [
        ("highest", [900, 150, 90, 60]),
        ("lowest", [60, 90, 150, 900]),
        ("above", [60, 90, 150, 900]),
        ("below", [150, 90, 60, 900]),
    ],
)
def test_rows_are_ranked_by_estimate_or_by_what_it_misses(forest, predict, order, areas):
    scored = pd.read_csv(StringIO(predict(forest, "--sort", "--rank-by", order, "--target", "price").stdout))
    assert scored["area"].tolist() == areas
    actual = NEW.set_index("area")["price"][areas].to_numpy()
    assert np.allclose(scored["actual_minus_estimate"], actual - scored["prediction"], equal_nan=True)


def test_a_tree_has_no_range_and_what_cannot_be_done_is_said(forest, predict):
    result = predict(TreeRegressor(max_leaf_nodes=4).fit(HOUSES[["area"]], HOUSES["price"]))
    assert pd.read_csv(StringIO(result.stdout))["low"].isna().all() and "gives no range" in result.stderr
    assert "not for a model that predicts a number" in predict(forest, "--capacity", "2").stderr
    assert "needs numbers under “town”" in predict(forest, "--rank-by", "above", "--target", "town").stderr


def test_train_scores_each_row_by_trees_that_did_not_learn_from_it(tmp_path):
    rows, model, scores = (str(tmp_path / name) for name in ("old.csv", "m.glasswood", "scores.csv"))
    HOUSES.to_csv(rows, index=False)
    options = ["--target", "price", "--trees", "30", "--voting", "equal", "--out", model, "--scores", scores]
    assert CliRunner().invoke(main, ["train", rows, *options]).exit_code == 0
    scored = pd.read_csv(scores)
    learned = np.abs(load_model(model).predict(HOUSES) - HOUSES["price"]).mean()
    assert (scored["prediction"] - scored["price"]).abs().mean() > 1.3 * learned
    assert 0.8 < scored.eval("low <= price <= high").mean() < 1


def test_the_page_lists_estimates_with_the_chosen_range_for_each_kind_of_model(app, forest):
    workspace = app.use_file("houses.csv", with_currency(HOUSES)).workspace
    workspace.forest_controls.n_estimators.set(20)
    app.open("predict").file_uploader[-1].upload("new.csv", with_currency(NEW)).run()
    workspace.own.coverage.set(0.8)
    workspace.predict.order.set(RankBy.BELOW)
    at = app.open("predict")
    listed, found = at.dataframe[0].value, selected_model(workspace).predictor.estimates(NEW)
    assert listed["row"].tolist() == [4, 1, 3, 2] and listed["outside"].tolist() == ["", "", "", "area"]
    assert listed["range"][0] == f"${found.low[3]:,.0f} to ${found.high[3]:,.0f}"
    assert "80% ranges" in shown(at) and not CLASS_WORDS.search(shown(at))

    workspace.model_kind.set(ModelKind.TREE)
    assert "range" not in app.open("predict").dataframe[0].value
    save_model(forest, file := BytesIO())
    workspace.open_model(Upload("houses.glasswood", file.getvalue()))
    assert app.open("predict").dataframe[0].value["prediction"][0].endswith(f"{forest.predict(NEW).max():,.0f}")


def test_a_learned_row_has_one_estimate_in_the_list_and_the_form_and_a_typed_one_can_be_out_of_range(app):
    workspace = app.use_file("houses.csv", with_currency(HOUSES)).workspace
    workspace.forest_controls.n_estimators.set(20)
    workspace.predict.task.set(PredictTask.ONE_ROW)
    app.open("predict")
    index, predictor = workspace.dataset.training.X.index[0], selected_model(workspace).predictor
    estimate, low, high = Batch.of_table(predictor, workspace.data.table, workspace.dataset).figures()[index]
    assert estimate != pytest.approx(predictor.predict(HOUSES)[index])
    select_row(workspace, int(index) + 1)
    said = shown(app.open("predict"))
    assert f"Estimate: ${estimate:,.0f}" in said
    assert f"90% range is ${low:,.0f} to ${high:,.0f}" in said
    workspace.own.typed_row.set({"area": 900.0})
    said = shown(app.open("predict"))
    assert f"Before: **${estimate:,.0f}**" in said and "cannot extrapolate" in said and not CLASS_WORDS.search(said)
