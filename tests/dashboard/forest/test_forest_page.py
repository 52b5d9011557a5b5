import json
import re
import threading
from io import BytesIO
from itertools import cycle
from pathlib import Path

import numpy as np
import pytest

from dashboard.figures.ballots import ballot_bars
from dashboard.forest import experiments
from dashboard.forest.panels import PANELS
from dashboard.state import ForestSettings, ModelKind, Upload, Weighting
from dashboard.state.page_choices import ForestPanel
from engine import ForestClassifier, compare_voting, save_model
from engine.estimators.functions import as_estimator
from engine.evaluation import cutoff_for_costs
from engine.forests.smoothing import Smoothing
from engine.metrics import Capacity, Costs
from engine.models import Predictor, row_ballots
from engine.storage import write_model
from engine.voting import PERFORMANCE, VOTING_RULES
from engine.wording import per_cent
from tests.dashboard.grow.test_grow import words

AWKWARD = Path(__file__).parents[2] / "data" / "awkward_text.csv"
RULE_PANELS = ["Scores", "Weights", "Number of trees", "Shuffled labels", "Cross-validation", "Ballots"]


def prose(at):
    return " ".join(element.value for element in [*at.markdown, *at.caption])


def board(at):
    """The words of the vote on show."""
    [proto] = [each.proto for each in at.get("bidi_component") if each.proto.component_name == "vote_board"]
    return words(json.loads(proto.json)["html"])


def open_tree(app, index):
    app.workspace.forest_page.opened_tree.set(index)
    return show(app, "Ballots")


def press(app, label):
    next(button for button in app.at.button if button.label == label).click().run()
    return app.settle()


def show(app, panel):
    app.workspace.forest_page.tab.set(panel)
    return app.open("forest")


@pytest.fixture
def spoilt(app):
    """A small forest on which the rules differ."""
    app.use_sample("tic_tac_toe").workspace.forest_settings = ForestSettings(n_estimators=15, shuffled_share=0.6)
    app.open("forest")
    return app


def test_play_football_opens_on_the_papers_trees_and_its_own_forest_is_scored_out_of_bag(app):
    at = app.open("forest")
    assert "Baines, Chung and Raval" in prose(at) and not at.metric and app.workspace.forest is None
    app.workspace.forest_page.tab.set(ForestPanel.BALLOTS)
    at.run()
    assert at.metric[0].value == f"{as_estimator(app.workspace.forest).oob_score_:.1%}"
    assert "Measured on **14 out-of-bag rows**" in prose(at) and "training rows" not in prose(at)
    assert "every row gets the same answer" not in prose(at)
    for panel in (ForestPanel.SIZE, ForestPanel.SHUFFLING):
        app.workspace.forest_page.tab.set(panel)
        assert "needs rows that no tree learned from" in app.open("forest").info[0].value and not at.get("plotly_chart")
    app.workspace.forest_page.tab.set(ForestPanel.BALLOTS)
    app.workspace.own.voting.set("smoothed")
    assert "Smoothed voting" in prose(app.open("forest")) and len(at.metric) == 3


def test_where_the_rules_agree_it_says_why_and_offers_a_teaching_forest_that_changes_nothing(app):
    workspace = app.use_sample("penguins").workspace
    workspace.forest_settings = settings = ForestSettings(n_estimators=15)
    assert "agree on every row.** The trees' weights are nearly equal" in prose(app.open("forest"))
    own = workspace.forest
    at = press(app, "Find a forest where they differ")
    assert "Teaching forest" in prose(at) and "1 of" in prose(at)
    assert len(re.findall(r"Tree \d+ right on \d+ of 52 validation rows: 0\.\d\d", board(at))) == 10
    assert len(set(re.findall(r"(\w+) wins", board(at)))) == 2
    assert open_tree(app, 9).dataframe[-1].value.shape[0] == 52
    assert (workspace.forest_settings, workspace.forest) == (settings, own)
    assert "Teaching forest" not in prose(press(app, "Back to your forest"))


def test_the_scores_and_the_disputed_rows_are_the_engines(spoilt):
    spoilt.workspace.own.voting.set("soft")
    forest, test = as_estimator(spoilt.workspace.forest).set_params(voting="soft"), spoilt.workspace.dataset.test
    comparison, at = compare_voting(forest, test.X, test.y), spoilt.open("forest")
    accuracies = comparison.scores["accuracy"].map("{:.1%}".format)
    assert [metric.value for metric in at.metric] == accuracies[["majority", "performance", "soft"]].tolist()
    assert "Soft voting changes" in prose(at) and "Experiment: 9 on shuffled labels" in prose(at)

    differing = test.numbers[forest.predict(test.X, "performance") != forest.predict(test.X, "majority")]
    assert f"1 of {len(differing)} rows on which the two rules differ" in prose(at)
    seen = [int(re.search(r"Row (\d+) is really", prose(press(spoilt, label)))[1]) for label in ("Next", "Previous")]
    assert len(set(seen)) == 2 and set(seen) <= set(differing)

    assert show(spoilt, "Scores").table[0].value["Right"].str.strip("*").tolist() == accuracies.tolist()
    assert comparison.verdict in prose(at) and f"**{forest.oob_score_:.1%}** were right (out-of-bag" in prose(at)


def test_a_cut_off_decides_the_written_vote_also_when_presenting(spoilt):
    spoilt.workspace.own.cutoff.set(0.3)
    assert board(spoilt.open("forest")).count("its cut-off of 30%") == 2
    at = press(spoilt, "Present")
    assert board(at).count("its cut-off of 30%") == 2 and "In all, majority voting is right on" in prose(at)


def test_with_costs_each_rule_has_its_own_cut_off_and_is_judged_by_what_it_costs(spoilt):
    workspace, costs = spoilt.workspace, Costs(9, 1)
    workspace.own.cutoff.set(costs)
    workspace.own.voting.set("smoothed")
    at, test, label = spoilt.open("forest"), workspace.dataset.test, workspace.own.class_of_interest.value
    spent = {}
    for rule in ("majority", "performance", "smoothed"):
        _, cutoff = cutoff_for_costs(Predictor.of(workspace.forest, rule), workspace.dataset.parts, costs)
        forest = as_estimator(workspace.forest).set_params(cutoff={label: cutoff})
        is_flagged, is_member = forest.predict(test.X, rule) == label, test.y == label
        spent[rule] = (9 * sum(is_member & ~is_flagged) + sum(is_flagged & ~is_member)) / len(test.y)
        assert f"**{rule.capitalize()} voting** · cut-off {per_cent(cutoff)}" in prose(at)
        assert f"its cut-off of {per_cent(cutoff)}" in board(at)
    assert [metric.value for metric in at.metric] == [f"{cost:.3g}" for cost in spent.values()]
    change = spent["smoothed"] - spent["majority"]
    assert change and f"its mistakes cost {abs(change):.3g} {'less' if change < 0 else 'more'} a row" in prose(at)
    assert re.search(r"within \d+ trees? of (the|majority voting's) cut-off", prose(show(spoilt, "Weights")))
    for panel in ("Scores", "Decision map", "Shuffled labels", "Number of trees"):
        show(spoilt, panel)
    measured = workspace.jobs["Adding one tree at a time"]
    assert measured.result.iloc[-1][list(spent)].tolist() == pytest.approx(list(spent.values()))
    workspace.own.voting.set("soft")
    spoilt.open("forest")
    assert workspace.jobs["Adding one tree at a time"] is measured


def test_a_capacity_is_filled_for_each_rule_and_other_pages_ballots_have_those_cut_offs(spoilt):
    workspace = spoilt.workspace
    workspace.own.cutoff.set(Capacity(30))
    workspace.model_kind.set(ModelKind.FOREST)
    cutoffs = show(spoilt, "Scores").table[0].value["Its own cut-off"].str.replace("\\", "")
    forest, label = as_estimator(workspace.forest), workspace.own.class_of_interest.value
    for rule, cutoff in zip(VOTING_RULES, cutoffs, strict=True):
        forest.set_params(cutoff={label: float(cutoff.rstrip("%")) / 100})
        assert 15 <= sum(forest.predict(workspace.dataset.test.X, rule) == label) <= 30
    workspace.predict.task.set("row")
    assert f"own cut-off: majority {cutoffs.iloc[0]}, performance {cutoffs.iloc[1]}" in prose(spoilt.open("predict"))


def test_once_measured_no_rule_or_view_asks_a_tree_again(spoilt, monkeypatch):
    for panel in PANELS:
        show(spoilt, panel)
    for rule in VOTING_RULES:  # how well a rule ranks the class of interest is measured once it is in use
        spoilt.workspace.own.voting.set(rule)
        show(spoilt, "Ballots")
    monkeypatch.setattr(spoilt.workspace.forest.ensemble, "totals", None)
    for panel, rule in zip(RULE_PANELS, cycle(VOTING_RULES)):
        show(spoilt, panel).selectbox(key="voting").set_value(rule).run()
        assert spoilt.settle().selectbox(key="voting").value == rule


def test_other_weights_need_no_new_trees(spoilt):
    before = spoilt.workspace.forest
    spoilt.at.button_group(key="weighting.rows").set_value("out-of-bag").run()
    spoilt.at.select_slider(key="weighting.power").set_value(16.0).run()
    after = spoilt.workspace.forest
    assert after.ensemble is before.ensemble
    assert after.tree_weights(PERFORMANCE) == pytest.approx(before.forest.out_of_bag.tree_scores.accuracy**16)
    assert "on out-of-bag rows, to the power 16" in prose(show(spoilt, "Weights"))


def test_the_controls_take_unusual_settings_and_change_the_forest(app):
    workspace = app.use_sample("iris").workspace
    workspace.forest_settings = ForestSettings(n_estimators=1, max_features=900, shuffled_share=0.123)
    workspace.weighting = Weighting(power=2.5)
    at = app.open("forest")
    at.toggle(key="forest_settings.class_weight").set_value(True).run()
    at.selectbox(key="forest_settings.max_features").set_value("all").run()
    at.number_input(key="forest_settings.n_estimators").set_value(10).run()
    at.number_input(key="forest_settings.max_depth").set_value(3).run()
    app.settle()
    assert workspace.forest_settings == ForestSettings(
        10, None, max_depth=3, class_weight="balanced", shuffled_share=0.123
    )
    assert len(as_estimator(workspace.forest).estimators_) == 10
    press(app, "Reset the forest")
    assert (workspace.forest_settings, workspace.weighting) == (ForestSettings(), Weighting())


def test_any_scored_row_shows_its_ballots_and_a_ballot_opens_its_tree(spoilt):
    at, test = spoilt.at, spoilt.workspace.dataset.test
    numbers = test.X.index + 1
    at.number_input(key="voted row number").set_value(numbers[0]).run()
    at.number_input(key="voted row number").increment().run()
    assert at.number_input(key="voted row number").value == numbers[1]
    votes = as_estimator(spoilt.workspace.forest).ballots(test.X.iloc[[1]])[0]
    for group in re.split(r"\d+ trees? for ", board(at))[1:]:
        assert {votes[int(number) - 1] for number in re.findall(r"Tree (\d+)", group)} == {group.split()[0]}
    marks = open_tree(spoilt, 6).dataframe[-1].value["is_right"]
    assert f"Tree 7 right on {(marks == '✓').sum()} of {len(marks)} validation rows" in board(at)
    press(spoilt, "Explore it")
    assert spoilt.workspace.shown_index.value == 6


def test_each_bar_is_its_trees_weight(spoilt):
    forest = as_estimator(spoilt.workspace.forest)
    *groups, overlay = ballot_bars(
        row_ballots(Predictor.of(forest.model_), spoilt.workspace.dataset.test.X.head(1)), "entropy"
    ).data
    trees = [tree for (tree,) in overlay.customdata]
    assert sorted(trees) == list(range(15))
    assert [height for group in groups for height in group.y] == forest.tree_weights("entropy")[trees].tolist()


def test_a_bar_keeps_its_trees_number_where_only_some_trees_vote(spoilt):
    voters, row = np.arange(15) % 4 == 3, spoilt.workspace.dataset.test.X.head(1)
    overlay = ballot_bars(row_ballots(Predictor.of(spoilt.workspace.forest), row, voters), "majority", 11).data[-1]
    assert sorted(tree for (tree,) in overlay.customdata) == [3, 7, 11]


def test_cross_validation_waits_to_be_asked_and_names_a_lone_class(app):
    rows = "".join(f"{i % 7},{'ab'[i % 2]}\n" for i in range(20))
    app.use_file("lone.csv", f"x,class\n{rows}3,rare\n".encode())
    app.workspace.forest_settings = ForestSettings(n_estimators=3)
    assert not show(app, "Cross-validation").dataframe
    at = press(app, "Cross-validate")
    assert at.dataframe[0].value.loc["Majority", "level"] == 15
    assert "“rare”" in prose(at)


def test_the_sandbox_starts_with_the_ten_trees_and_keeps_changes(app):
    at = show(app, "Sandbox")
    assert "Majority voting says B. Performance voting says A." in prose(at)
    assert "B wins 6 to 4" in board(at) and "A wins 2.98 to 2.95" in board(at)
    assert "B wins 2.95 to 2.11" in board(press(app, "Remove the last"))
    press(app, "Add a tree")
    show(app, "Weights")
    assert "B wins 2.95 to 2.61" in board(show(app, "Sandbox"))
    assert "Tree 10 right 50% of the time: 0.50" in board(press(app, "Present"))
    press(app, "Leave")
    assert "A wins 2.98 to 2.95" in board(press(app, "Reset"))


def test_awkward_names_stay_text(app):
    app.use_file(AWKWARD.name, AWKWARD.read_bytes()).workspace.forest_settings = ForestSettings(n_estimators=5)
    assert re.search(r"trees? for “(>50K|<=50K|\*maybe\*)” ", board(show(app, "Ballots")))
    assert set(open_tree(app, 0).dataframe[-1].value["actual"]) <= {">50K", "<=50K", "*maybe*"}
    for panel in ("First trees", "Decision map", "Smoothing"):
        assert "<b>" not in prose(show(app, panel)).replace(r"\<b\>", "")


def test_smoothing_is_worked_for_the_rows_own_leaf(spoilt):
    forest, test = as_estimator(spoilt.workspace.forest), spoilt.workspace.dataset.test
    spoilt.workspace.forest_page.voted_row.set(3)
    steps = show(spoilt, "Smoothing").dataframe[0].value
    added = row_ballots(Predictor.of(forest.model_), test.X.iloc[[3]]).weights["smoothed"][0]
    assert steps["value"].iloc[-1] == pytest.approx(added)
    assert f"{{1 + {forest.smoothing_:g} / {steps['weight'].iloc[-2]:g}}} = {added:.3f}$" in prose(spoilt.at)


def test_tune_says_what_it_tried_and_chose(spoilt):
    text, forest = prose(press(spoilt, "Tune")), as_estimator(spoilt.workspace.forest)
    assert forest.tuning_.index.tolist() == [3, 4, 9]
    for n, tried in forest.tuning_.iterrows():
        assert f"{n} ({tried['accuracy']:.1%} right, error {tried['brier']:.4f})" in text
    assert f"kept **{forest.max_features_}**" in text
    assert "**Smoothed** :green-badge[in use]" in spoilt.at.table[0].value.index


def test_a_forest_no_better_than_the_commonest_class_is_warned_of(app):
    app.use_sample("tic_tac_toe").workspace.forest_settings = ForestSettings(n_estimators=15, shuffled_share=1.0)
    assert "no better than always answering" in app.open("forest").warning[0].value


def test_a_forest_that_only_ranks_well_says_so_in_place_of_the_warning(app):
    rows = "".join(f"{i % 20},{'yes' if i % 60 == 0 else 'no'}\n" for i in range(1800))
    app.use_file("rare.csv", f"x,class\n{rows}".encode()).workspace.forest_settings = ForestSettings(n_estimators=5)
    at = app.open("forest")
    assert "ranks “yes” better than chance" in prose(at) and not at.warning


def test_tiny_weights_are_shown_as_shares_of_the_vote(spoilt):
    spoilt.workspace.weighting = Weighting(power=64.0)
    spoilt.workspace.model_kind.set(ModelKind.FOREST)
    spoilt.workspace.predict.task.set("row")
    table = spoilt.open("predict").dataframe[-1].value.set_index("rule").drop(columns="answer")
    assert table.map(lambda cell: float(cell.removesuffix("%"))).sum(axis=1).tolist() == pytest.approx(
        [100] * len(VOTING_RULES), abs=0.011
    )


def test_cross_validation_counts_its_trees_and_runs_again_after_a_cancel(spoilt, monkeypatch):
    real, go_on, counted = experiments.cross_validate, threading.Event(), []

    def held_up(*arguments, **keywords):
        *given, progress, on_tree = arguments
        go_on.wait(60)
        return real(*given, progress, lambda tree: counted.append(tree) or on_tree(tree), **keywords)

    monkeypatch.setattr(experiments, "cross_validate", held_up)
    monkeypatch.setattr("dashboard.background.PATIENCE_SECONDS", 0)
    spoilt.workspace.forest_page.repeats.set(1)
    at = show(spoilt, "Cross-validation")
    for label in ("Cross-validate", "Cancel"):
        next(button for button in at.button if button.label == label).click().run()
    go_on.set()
    assert "was cancelled" in prose(at)
    assert press(spoilt, "Cross-validate").dataframe[0].value.loc["Majority", "level"] == 5
    assert len(counted) >= 5 * 15
    go_on.clear()
    spoilt.workspace.forest_page.repeats.set(3)
    for label in ("Cross-validate", "Cancel"):
        next(button for button in at.button if button.label == label).click().run()
    go_on.set()
    assert at.dataframe[0].value.loc["Majority", "level"] == 5 and "was cancelled" not in prose(at)


def test_an_opened_forest_shows_its_trees_and_with_a_labelled_file_its_ballots(app, monkeypatch):
    frame = app.use_sample("iris").workspace.data.table.frame
    forest, file = ForestClassifier(4, random_state=0).fit(frame.iloc[:, :-1], frame.iloc[:, -1]), BytesIO()
    save_model(forest, file)
    workspace = app.use_sample("play_football").workspace
    workspace.open_model(Upload("iris.glasswood", file.getvalue()))
    assert "true classes" in app.open("forest").info[0].value
    assert f"**{forest.estimators_[0].tree_.column(0).name}**" in prose(show(app, "First trees"))

    workspace.shared.labelled_file.set(Upload("iris.csv", frame.iloc[:, ::-1].to_csv(index=False).encode()))
    for panel in PANELS:
        show(app, panel)
    monkeypatch.setitem(vars(workspace.opened_model.forest), "smoothing", Smoothing())
    assert "holds no smoothing, so it uses 0" in prose(show(app, "Smoothing"))
    assert re.search(r"Tree 3 right on [\d.]+% of its out-of-bag rows", board(open_tree(app, 2)))
    assert app.at.metric[0].value == f"{forest.score(frame.iloc[:, :-1], frame.iloc[:, -1]):.1%}"
    press(app, "Explore it")
    assert (workspace.shown_index.value, workspace.own.tree_index.value, workspace.forest) == (2, None, None)


def test_the_single_tree_is_scored_under_the_same_cut_off_as_the_forest(spoilt):
    workspace, rows = spoilt.workspace, spoilt.workspace.dataset.test
    assert f"it is **{as_estimator(workspace.tree).score(rows.X, rows.y):.1%}**" in prose(
        show(spoilt, "Number of trees")
    )
    workspace.own.cutoff.set(0.0)
    assert f"it is **{(rows.y == workspace.own.class_of_interest.value).mean():.1%}**" in prose(spoilt.open("forest"))


def test_settings_that_are_out_of_sight_are_named_beside_the_scores(spoilt):
    spoilt.workspace.forest_settings = ForestSettings(n_estimators=4, max_depth=2, class_weight="balanced")
    spoilt.workspace.weighting = Weighting(power=8.0)
    assert "**4 trees**, at most 2 deep, with balanced classes · Weights to the power 8" in prose(spoilt.open("forest"))


def test_a_reset_can_be_undone(spoilt):
    settings = spoilt.workspace.forest_settings
    press(spoilt, "Reset the forest")
    assert spoilt.workspace.forest_settings == ForestSettings()
    press(spoilt, "Undo that")
    assert spoilt.workspace.forest_settings == settings


def test_a_forests_tree_is_shown_although_a_single_tree_was_opened(app):
    workspace, file = app.use_sample("play_football").workspace, BytesIO()
    workspace.forest_settings = ForestSettings(n_estimators=3)
    write_model(workspace.tree, file)
    workspace.open_model(Upload("tree.glasswood", file.getvalue()))
    open_tree(app, 2)
    next(button for button in app.at.button if button.label == "Explore it").click().run()
    assert (workspace.model_kind.value, workspace.shown_index.value) == (ModelKind.FOREST, 2)
