import threading
from io import BytesIO
from itertools import cycle
from pathlib import Path

import pytest

from dashboard.figures.ballots import ballot_bars
from dashboard.forest import experiments
from dashboard.forest.panels import TAB_OF
from dashboard.state import ForestSettings, ModelKind, Upload, Weighting
from engine import ForestClassifier, compare_voting, save_model
from engine.estimators.functions import as_estimator
from engine.forests.smoothing import Smoothing
from engine.models import Predictor, row_ballots
from engine.storage import write_model
from engine.voting import PERFORMANCE, VOTING_RULES

AWKWARD = Path(__file__).parents[2] / "data" / "awkward_text.csv"
RULE_PANELS = ["Ballots", "Weights", "Number of trees", "Shuffled labels", "Cross-validation", "Sandbox"]


def prose(at):
    return " ".join(element.value for element in [*at.markdown, *at.caption])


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


def test_play_football_says_why_smoothing_gives_every_row_one_answer(app):
    assert "every row gets the same answer" not in prose(app.open("forest"))
    app.workspace.own.voting.set("smoothed")
    assert "every row gets the same answer" in prose(app.open("forest"))
    assert app.at.metric[-1].value == f"{9 / 14:.1%}"


def test_play_football_says_why_the_rules_agree(app):
    at = app.open("forest")
    for words in (
        "changes none of majority voting's 14 answers",
        "14 training rows",
        f"{as_estimator(app.workspace.forest).oob_score_:.1%}",
    ):
        assert words in prose(at)
    assert len(at.dataframe[0].value) == 14


def test_the_scores_and_the_disputed_rows_are_the_engines(spoilt):
    forest, test = as_estimator(spoilt.workspace.forest), spoilt.workspace.dataset.test
    comparison = compare_voting(forest, test.X, test.y)
    assert [metric.value for metric in spoilt.at.metric] == [f"{a:.1%}" for a in comparison.scores["accuracy"]]
    assert comparison.verdict in prose(spoilt.at)
    assert "Experiment: 9 on shuffled labels" in prose(spoilt.at)
    differs = sum(forest.predict(test.X, rule) != forest.predict(test.X) for rule in VOTING_RULES) > 0
    assert set(spoilt.at.dataframe[0].value["row"][: differs.sum()]) == set(test.X.index[differs] + 1)


def test_once_measured_no_rule_or_view_asks_a_tree_again(spoilt, monkeypatch):
    for panel in TAB_OF:
        show(spoilt, panel)
    monkeypatch.setattr(spoilt.workspace.forest.ensemble, "totals", None)
    for panel, rule in zip(RULE_PANELS, cycle(VOTING_RULES)):
        spoilt.at.button_group(key="voting").set_value(rule).run()
        assert f"**{rule.capitalize()}** :green-badge[in use]" in prose(show(spoilt, panel))


def test_other_weights_need_no_new_trees(spoilt):
    before = spoilt.workspace.forest
    spoilt.at.button_group(key="weighting.rows").set_value("out-of-bag").run()
    press(spoilt, "Weights to the power 16")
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
    press(app, "Ten shallow trees")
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
    picker = at.selectbox(key="ForestChoices.voted_tree")
    assert [option.split()[2] for option in picker.options] == votes.tolist()
    picker.set_value(6).run()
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


def test_cross_validation_waits_to_be_asked_and_names_a_lone_class(app):
    rows = "".join(f"{i % 7},{'ab'[i % 2]}\n" for i in range(20))
    app.use_file("lone.csv", f"x,class\n{rows}3,rare\n".encode())
    app.workspace.forest_settings = ForestSettings(n_estimators=3)
    assert not show(app, "Cross-validation").dataframe
    at = press(app, "Cross-validate")
    assert at.dataframe[0].value.loc["Majority", "level"] == 15
    assert "“rare”" in prose(at)


def test_the_sandbox_starts_with_the_ten_trees_and_keeps_changes(app):
    text = prose(show(app, "Sandbox"))
    assert "**Majority voting says B**, by 6 to 4." in text
    assert "**Performance voting says A**, by 2.98 to 2.95." in text
    assert "**Performance voting says B**, by 2.95 to 2.11." in prose(press(app, "Remove the last"))
    press(app, "Add a tree")
    show(app, "Weights")
    assert "by 2.95 to 2.61." in prose(show(app, "Sandbox"))
    assert "by 2.98 to 2.95." in prose(press(app, "Reset"))


def test_awkward_names_stay_text(app):
    app.use_file(AWKWARD.name, AWKWARD.read_bytes()).workspace.forest_settings = ForestSettings(n_estimators=5)
    assert set(app.open("forest").dataframe[0].value["Actual"]) == {">50K", "<=50K", "*maybe*"}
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
    assert "**Smoothed** :green-badge[in use]" in text


def test_a_forest_no_better_than_the_commonest_class_is_warned_of(app):
    app.use_sample("tic_tac_toe").workspace.forest_settings = ForestSettings(n_estimators=15, shuffled_share=1.0)
    assert "no better than always answering" in app.open("forest").warning[0].value


def test_tiny_weights_are_shown_as_shares_of_the_vote(spoilt):
    spoilt.workspace.weighting = Weighting(power=64.0)
    table = spoilt.open("forest").dataframe[-1].value.set_index("rule").drop(columns="answer")
    assert table.map(lambda cell: float(cell.removesuffix("%"))).sum(axis=1).tolist() == pytest.approx(
        [100] * len(VOTING_RULES), abs=0.011
    )


def test_cross_validation_counts_its_trees_and_runs_again_after_a_cancel(spoilt, monkeypatch):
    real, go_on, counted = experiments.cross_validate, threading.Event(), []

    def held_up(*arguments, splitter):
        *given, progress, on_tree = arguments
        go_on.wait(60)
        return real(*given, progress, lambda tree: counted.append(tree) or on_tree(tree), splitter=splitter)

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


def test_an_opened_forest_shows_its_trees_and_with_a_labelled_file_its_ballots(app, monkeypatch):
    frame = app.use_sample("iris").workspace.data.table.frame
    forest, file = ForestClassifier(4, random_state=0).fit(frame.iloc[:, :-1], frame.iloc[:, -1]), BytesIO()
    save_model(forest, file)
    workspace = app.use_sample("play_football").workspace
    workspace.open_model(Upload("iris.glasswood", file.getvalue()))
    assert "true classes" in app.open("forest").info[0].value
    assert f"**{forest.estimators_[0].tree_.column(0).name}**" in prose(show(app, "First trees"))

    workspace.shared.labelled_file.set(Upload("iris.csv", frame.iloc[:, ::-1].to_csv(index=False).encode()))
    for panel in TAB_OF:
        show(app, panel)
    monkeypatch.setitem(vars(workspace.opened_model.forest), "smoothing", Smoothing())
    assert "holds no smoothing, so it uses 0" in prose(show(app, "Smoothing"))
    show(app, "Ballots").selectbox(key="ForestChoices.voted_tree").set_value(2).run()
    assert app.at.metric[0].value == f"{forest.score(frame.iloc[:, :-1], frame.iloc[:, -1]):.1%}"
    press(app, "Explore it")
    assert (workspace.shown_index.value, workspace.own.tree_index.value, workspace.forest) == (2, None, None)


def test_the_single_tree_is_scored_under_the_same_cut_off_as_the_forest(spoilt):
    workspace, rows = spoilt.workspace, spoilt.workspace.dataset.test
    assert f"scores **{as_estimator(workspace.tree).score(rows.X, rows.y):.1%}**" in prose(
        show(spoilt, "Number of trees")
    )
    workspace.own.cutoff.set(0.0)
    assert f"scores **{(rows.y == workspace.own.class_of_interest.value).mean():.1%}**" in prose(spoilt.open("forest"))


def test_settings_that_are_out_of_sight_are_named_beside_the_scores(spoilt):
    spoilt.workspace.forest_settings = ForestSettings(n_estimators=4, max_depth=2, class_weight="balanced")
    spoilt.workspace.weighting = Weighting(power=8.0)
    assert "4 trees, at most 2 deep, with balanced classes · Weights to the power 8" in prose(spoilt.open("forest"))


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
    app.open("forest").selectbox(key="ForestChoices.voted_tree").set_value(2).run()
    next(button for button in app.at.button if button.label == "Explore it").click().run()
    assert (workspace.model_kind.value, workspace.shown_index.value) == (ModelKind.FOREST, 2)
