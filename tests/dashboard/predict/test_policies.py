"""A capacity or costs are kept, and the cut-off follows the model, the rule and the rows."""

import json
from io import StringIO

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from dashboard.cli import main
from dashboard.cli.arguments import open_model
from dashboard.matrix.scored_rows import ModelScores
from dashboard.model_in_use import model_to_save
from dashboard.selected_model import selected_model
from dashboard.selected_row import select_row
from dashboard.state import ModelKind, Upload
from dashboard.state.links import query_of, read_link
from dashboard.state.page_choices import PredictTask, RowOrigin
from dashboard.state.settings import ForestSettings
from engine import load_model, load_sample, save_model
from engine.evaluation import ScoredForest, cross_validate, cutoff_for_costs, score_by_size
from engine.metrics import Capacity, Costs, fill_capacity
from engine.rendering import tie_note
from engine.scoring import Ranking
from engine.storage import write_model
from engine.voting import VOTING_RULES


@pytest.fixture
def churn(app):
    app.use_sample("churn").workspace.forest_settings = ForestSettings(n_estimators=20)
    return app


def n_flagged(at):
    return int(at.subheader[0].value.split()[0])


def saved(workspace, path):
    write_model(model_to_save(selected_model(workspace))(), path)
    return path


def predicted(model, rows, *options):
    result = CliRunner().invoke(main, ["predict", str(model), str(rows), *options])
    assert result.exit_code == 0, result.output
    return pd.read_csv(StringIO(result.stdout)), result.stderr


def test_a_capacity_holds_under_every_rule_for_the_tree_and_in_a_scored_file(churn):
    workspace = churn.workspace
    workspace.own.cutoff.set(Capacity(100))
    cutoffs = set()
    for rule in VOTING_RULES:
        workspace.own.voting.set(rule)
        assert n_flagged(churn.open("predict")) == 100
        cutoffs.add(selected_model(workspace).target.cutoff)
    assert len(cutoffs) > 1

    workspace.own.voting.set("smoothed")
    new = load_sample("churn").frame.tail(300).iloc[:, :-1].to_csv(index=False).encode()
    churn.open("predict").file_uploader[-1].upload("new.csv", new).run()
    assert churn.settle().subheader[0].value.startswith("100 of 300 rows")
    workspace.model_kind.set(ModelKind.TREE)
    at = churn.open("predict")
    assert n_flagged(at) == 100 and any("the file's order picks" in each.value for each in at.caption)
    select_row(workspace, int(at.dataframe[0].value["row"].iloc[-1]), RowOrigin.TO_SCORE)
    workspace.predict.task.set(PredictTask.ONE_ROW)
    assert churn.open("predict").subheader[0].value == "Prediction: Yes"


def test_every_measure_fills_a_capacity_across_a_tie(churn, tmp_path):
    workspace, rows = churn.workspace, tmp_path / "new.csv"
    workspace.own.voting.set("majority")
    workspace.own.cutoff.set(Capacity(37))
    churn.open("matrix")
    selected, test = selected_model(workspace), workspace.dataset.test
    assert selected.filling(Capacity(37), test).n_flagged < 37
    first = pd.Series(selected.outputs(test)[:, 1].round(9)).nlargest(37, keep="first").index
    wanted = np.isin(np.arange(len(test.y)), first)
    scored = ScoredForest(selected.predictor, test, judge=selected.judge)
    answers = scored.results().answers
    assert (answers.sum() == 37).all() and answers["majority"].tolist() == wanted.tolist()
    assert ModelScores.of(selected, test).answers.predicted.tolist() == wanted.tolist()
    assert scored.ballots(first[-1]).winner("majority") == 1
    assert selected.score_on(test).accuracy == pytest.approx(np.mean(wanted == (test.y == "Yes")))

    load_sample("churn").frame.tail(300).to_csv(rows, index=False)
    model = saved(workspace, tmp_path / "m.glasswood")
    found = json.loads(CliRunner().invoke(main, ["evaluate", str(model), str(rows), "--json"]).stdout)
    assert np.sum(found["confusion_matrix"], axis=0)[1] == 37


@pytest.mark.parametrize("policy", [Capacity(37), Costs(5, 1)])
def test_an_experiment_gives_each_forest_its_own_cutoff(churn, policy):
    churn.workspace.own.cutoff.set(policy)
    churn.open("matrix")
    selected, data = selected_model(churn.workspace), churn.workspace.dataset
    judge, test, forest = selected.judge, data.test, selected.under_rule("soft").predictor
    curves = score_by_size(forest, test.X, test.y, judge=judge, validation=data.validation)
    for size in (3, 20):
        few = forest.of_trees(np.arange(20) < size)
        if isinstance(policy, Costs):
            few = few.with_cutoff(cutoff_for_costs(few, data.parts, policy)[1])
        assert curves.loc[size, "soft"] == pytest.approx(judge.score_of(few, test.X, test.y))
    folds = cross_validate(forest, data.training.X, data.training.y, 1, judge=judge, n_listed=len(test.y))
    assert folds.scores["soft"].mean() == pytest.approx(curves.loc[20, "soft"], rel=0.25)


def test_costs_give_each_rule_its_own_cheapest_cutoff(churn):
    churn.workspace.own.cutoff.set(Costs(5, 1))
    churn.open("matrix")
    selected, rows = selected_model(churn.workspace), churn.workspace.dataset.validation
    for rule in ("majority", "smoothed"):
        forest = selected.under_rule(rule).predictor
        is_yes, shares = (rows.y == "Yes").to_numpy(), forest.outputs(rows.X)[:, 1].round(12)
        costs = [5 * sum(is_yes & (shares < at)) + sum(~is_yes & (shares >= at)) for at in np.unique(shares)]
        assert Costs(5, 1).of_rows(is_yes, shares >= forest.target.cutoff).sum() == min(costs)


def test_a_saved_capacity_is_filled_from_the_file_in_use_until_a_cutoff_overrules_it(churn, tmp_path):
    workspace, rows = churn.workspace, tmp_path / "new.csv"
    load_sample("churn").frame.tail(300).to_csv(rows, index=False)
    workspace.own.cutoff.set(Capacity(23))
    churn.open("matrix")
    model, share = saved(workspace, tmp_path / "m.glasswood"), selected_model(workspace).target.cutoff
    scored, said = predicted(model, rows)
    assert (scored["prediction"] == "Yes").sum() == 23 and "for a capacity of 23" in said
    by_majority = predicted(model, rows, "--voting", "majority", "--sort")[0]
    assert by_majority["prediction"].tolist() == 23 * ["Yes"] + 277 * ["No"]
    plain = predicted(model, rows, "--cutoff", str(share))[0]
    assert plain["prediction"].tolist() == load_model(model).predict(rows).tolist()

    workspace.open_model(Upload("m.glasswood", model.read_bytes()))
    churn.open("predict")
    assert selected_model(workspace).target.cutoff == share
    churn.at.file_uploader[-1].upload("new.csv", rows.read_bytes()).run()
    assert churn.settle().subheader[0].value.startswith("23 of 300 rows")

    save_model(load_model(model).set_params(cutoff={"Yes": 0.123}), model)
    assert "capacity" not in predicted(model, rows)[1]


def test_saved_costs_keep_each_rules_cheapest_cutoff(churn, tmp_path):
    workspace = churn.workspace
    workspace.own.cutoff.set(Costs(5, 1))
    churn.open("matrix")
    cheapest = {rule: selected_model(workspace).under_rule(rule).target.cutoff for rule in VOTING_RULES}
    model = saved(workspace, tmp_path / "m.glasswood")
    assert {rule: open_model(model, rule).target.cutoff for rule in VOTING_RULES} == cheapest
    workspace.open_model(Upload("m.glasswood", model.read_bytes()))
    churn.open("predict")
    assert {rule: selected_model(workspace).under_rule(rule).target.cutoff for rule in VOTING_RULES} == cheapest


def test_train_saves_the_cheapest_cutoff_for_its_out_of_bag_scores(tmp_path):
    rows, model, scores = (str(tmp_path / name) for name in ("old.csv", "m.glasswood", "scores.csv"))
    load_sample("churn").frame.head(90).to_csv(rows, index=False)
    target = load_sample("churn").frame.columns[-1]
    options = ["--target", target, "--trees", "20", "--out", model, "--scores", scores]
    options += ["--positive", "Yes", "--costs", "5", "1"]
    assert CliRunner().invoke(main, ["train", rows, *options]).exit_code == 0
    scored = pd.read_csv(scores)
    is_yes, shares = scored[target] == "Yes", scored["share_Yes"].round(12)
    least = min(5 * sum(is_yes & (shares < at)) + sum(~is_yes & (shares >= at)) for at in shares)
    assert Costs(5, 1).of_rows(is_yes, scored["prediction"] == "Yes").sum() == least
    assert "a miss costs 5 and a false alarm 1" in predicted(model, rows)[1]


@pytest.mark.parametrize("policy", [Capacity(100), Capacity(5, 50), Costs(4, 1), 0.3])
def test_a_link_keeps_the_policy(churn, policy):
    churn.workspace.own.cutoff.set(policy)
    workspace, faults = read_link(query_of(churn.workspace))
    assert (workspace.own.cutoff.value, faults) == (policy, [])


def test_a_tie_across_the_last_place_is_said():
    shares = np.array([0.9, 0.9, 0.6, 0.6, 0.6, 0.1])
    assert fill_capacity(shares, 1).cutoff > 0.9
    assert tie_note(fill_capacity(shares, 4)) == "3 rows tie at 60.0%, so the file's order picks 2 of them."
    sure = Ranking.of(0, shares.round(), np.array([0, 0, 0, 0, 0, 1]))
    assert sure.flagging(2).answers.tolist() == [0, 0, 1, 1, 1, 1]
    assert tie_note(fill_capacity(shares, 5)) == tie_note(fill_capacity(shares, 50)) == ""
