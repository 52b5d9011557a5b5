import json
from pathlib import Path

import pytest

from dashboard.figures.ballots import ballot_bars
from dashboard.state import ForestSettings, Weighting
from engine import compare_voting
from engine.forests import Aggregator
from engine.forests.ballots import row_ballots
from engine.voting import VOTING_RULES

AWKWARD = Path(__file__).parents[2] / "data" / "awkward_text.csv"
PANELS = ["Weights", "Number of trees", "Shuffled labels", "Importance", "Cross-validation", "Sandbox", "Ballots"]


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


def test_play_football_says_why_the_rules_agree(app):
    at = app.open("forest")
    for words in (
        "changes none of majority voting's 14 answers",
        "14 training rows",
        f"{app.workspace.forest.oob_score_:.1%}",
    ):
        assert words in prose(at)
    assert len(at.dataframe[0].value) == 14


def test_the_scores_and_the_disputed_rows_are_the_engines(spoilt):
    forest, test = spoilt.workspace.forest, spoilt.workspace.dataset.test
    comparison = compare_voting(forest, test.X, test.y)
    assert [metric.value for metric in spoilt.at.metric] == [f"{a:.1%}" for a in comparison.scores["accuracy"]]
    assert comparison.verdict in prose(spoilt.at)
    assert "Experiment: 9 on shuffled labels" in prose(spoilt.at)
    differs = sum(forest.predict(test.X, rule) != forest.predict(test.X) for rule in VOTING_RULES) > 0
    assert set(spoilt.at.dataframe[0].value["Row"][: differs.sum()]) == set(test.X.index[differs] + 1)


def test_once_measured_no_rule_or_view_asks_a_tree_again(spoilt, monkeypatch):
    for panel in PANELS:
        show(spoilt, panel)
    monkeypatch.delattr(Aggregator, "of")
    monkeypatch.delattr(Aggregator, "totals")
    for panel, rule in zip(PANELS, [*VOTING_RULES] * 2, strict=False):
        spoilt.at.button_group(key="voting").set_value(rule).run()
        assert f"**{rule.capitalize()}** :primary-badge[in use]" in prose(show(spoilt, panel))


def test_other_weights_need_no_new_trees(spoilt):
    before = spoilt.workspace.forest
    spoilt.at.button_group(key="weighting.rows").set_value("out-of-bag").run()
    press(spoilt, "Weights to the power 16")
    after = spoilt.workspace.forest
    assert after.estimators_ is before.estimators_
    assert after.tree_weights("performance") == pytest.approx(before.out_of_bag_.tree_scores.accuracy**16)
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
    assert len(workspace.forest.estimators_) == 10
    press(app, "Reset the forest")
    assert (workspace.forest_settings, workspace.weighting) == (ForestSettings(), Weighting())


def test_any_scored_row_shows_its_ballots_and_a_ballot_opens_its_tree(spoilt):
    at, test = spoilt.at, spoilt.workspace.dataset.test
    numbers = test.X.index + 1
    at.number_input(key="voted row number").set_value(numbers[0]).run()
    at.number_input(key="voted row number").increment().run()
    assert at.number_input(key="voted row number").value == numbers[1]
    votes = spoilt.workspace.forest.ballots(test.X.iloc[[1]])[0]
    picker = at.selectbox(key="forest.voted_tree")
    assert [option.split()[2] for option in picker.options] == votes.tolist()
    picker.set_value(6).run()
    press(spoilt, "Explore it")
    assert spoilt.workspace.shown_index.value == 6


def test_each_bar_is_its_trees_weight(spoilt):
    forest = spoilt.workspace.forest
    *groups, overlay = ballot_bars(row_ballots(forest, spoilt.workspace.dataset.test.X.head(1)), "entropy").data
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
    chart = json.loads(show(app, "Importance").get("plotly_chart")[0].proto.spec)
    assert "&lt;b&gt;bold&lt;/b&gt;" in chart["layout"]["yaxis"]["ticktext"]
