"""Grow a tree. The browser's side of stepping is in tests/browser/test_trees.py."""

import html
import json
import re

import pytest
from msgspec import structs

from dashboard.components.stepper import StepperMessage
from dashboard.grow import stepper
from dashboard.state import TreeSettings
from dashboard.state.page_choices import GrowTab
from engine.estimators.functions import as_estimator
from tests.engine.trees.grown import AWKWARD


def press(at, label):
    return next(button for button in at.button if button.label == label).click().run()


def sent(at):
    """The data that the stepper was given."""
    [proto] = [each.proto for each in at.get("bidi_component") if each.proto.component_name == "stepper"]
    return json.loads(proto.json)


def slot(at, name, node=None):
    data = sent(at)
    return next(step["slots"][name] for step in data["steps"] if step["node"] == (node or data["node"]))


def words(markup):
    return " ".join(html.unescape(re.sub(r"(?s)<style>.*?</style>|<[^>]*>", " ", markup)).split())


def sentence(at, node=None):
    return words(slot(at, "sentence", node))


def gain_rows(at):
    """The words in each row of the gain table: the page's own, or else the stepper's."""
    table = next((each.proto.body for each in at.get("html") if 'class="gains"' in each.proto.body), None)
    body = re.sub(r'<span class="tag">.*?</span>', "", (table or slot(at, "gains")).partition("<tbody>")[2])
    return [words(row) for row in re.findall(r"<tr.*?</tr>", body, re.DOTALL)]


def go_to_step(app, step):
    app.workspace.grow.step.set(step)
    return app.open("grow")


@pytest.fixture(autouse=True)
def _no_hurry(monkeypatch):
    monkeypatch.setattr(stepper, "SECONDS_FOR_STEPS_AHEAD", 60)


def captions(at):
    return " ".join(each.value for each in at.caption)


def show_tab(app, name):
    app.workspace.grow.tab.set(name)
    return app.open("grow")


def test_play_footballs_steps_are_sent_ahead(app):
    at = app.open("grow")
    assert sentence(at) == "Outlook gains 0.2467 bits, the most, so it splits these 14 rows three ways."
    assert gain_rows(at)[:2] == ["Outlook 0.6935 0.2467 ✓ chosen", "Temperature 0.9111 0.0292"]
    assert "All 4 rows here are Yes" in sentence(at, 1) and "Humidity gains 0.9710" in sentence(at, 3)
    assert "Yes is 100% of only 4 rows. That is too few to be sure" in slot(at, "gains", 1)
    assert (sent(at)["size"], sent(at)["levels"]) == (8, [0, 1, 4])


def test_a_small_table_stands_under_the_picture_and_follows_the_step(app):
    at = app.open("grow")
    assert re.findall(r'<th scope="row">(\d+)', slot(at, "rows")) == [str(number) for number in range(1, 15)]
    assert re.findall(r'<th scope="row">(\d+)', slot(at, "rows", 1)) == ["3", "7", "12", "13"]


def test_many_branches_are_folded_away_and_the_gain_is_not(app):
    before, _, after = slot(app.use_sample("identifier").open("grow"), "arithmetic").partition("</details>")
    assert "12 more branches" in before and "D14" in before and "0.9403 − 0.0000 = 0.9403" in words(after)


def test_steps_that_the_browser_holds_are_not_sent_again(app, monkeypatch):
    data = sent(app.open("grow"))
    message = StepperMessage(1, data["scene"], data["edition"], 0, frozenset(range(6)), (("worked", 2, "0"),))
    monkeypatch.setattr(stepper, "last_message", lambda: message)
    assert [step["node"] for step in sent(app.open("grow"))["steps"]] == [0, 2, 6, 7]
    app.workspace.grow.is_guessing.set(True)
    assert len(sent(app.open("grow"))["steps"]) == 8


def test_any_candidate_can_be_worked_through(app):
    app.workspace.grow.worked.set({0: "3"})
    at = app.open("grow")
    assert "= 0.9403 − 0.8922 = 0.0481" in words(slot(at, "arithmetic"))
    assert words(slot(at, "counts")).startswith("Wind No Yes Strong 3 3 Weak 2 6")


def test_the_threshold_chart_is_sent_ahead_with_each_point_in_its_place(app):
    at = app.use_file("line.csv", b"<x>,y\n1,a\n2,a\n3,b\n4,b\n").open("grow")
    chart = slot(at, "counts")
    points = re.findall(r'<circle cx="(.*?)%" cy="(.*?)%" r="2"><title>(.*?)<', chart)
    assert points == [
        ("25.0", "68.9", "0.3113 at 1.5"),
        ("50.0", "0.0", "1.0000 at 2.5"),
        ("75.0", "68.9", "0.3113 at 3.5"),
    ]
    assert re.findall(r'<text x="(.*?)%" y="100%".*?>(.*?)<', chart)[0] == ("12.5", "1")
    assert "3 thresholds tried." in chart and "<x>" not in chart


@pytest.mark.filterwarnings("ignore:overflow")
def test_the_threshold_chart_takes_the_greatest_numbers(app):
    at = app.use_file("huge.csv", b"x,y\n-1e308,a\n0,a\n1e300,b\n1.7e308,b\n").open("grow")
    assert slot(at, "counts").count("<circle") == 3 and "nan" not in slot(at, "counts")


def test_guess_first_hides_the_answer_until_a_pick(app):
    at = app.open("grow").toggle(key="guess").set_value(True).run()
    assert gain_rows(at)[0] == "Outlook ? ?"
    assert [step["node"] for step in sent(at)["steps"] if not step["isOpen"]] == [0, 2, 3]
    assert "0.2467" not in json.dumps(sent(at))
    assert "data-pick" in slot(at, "counts") and "data-pick" not in slot(at, "arithmetic")
    app.workspace.grow.guesses.set({0: "Humidity"})
    assert "you gave up 0.0949 bits" in slot(at.run(), "gains")
    assert "0.2467" in gain_rows(at)[0]


def test_a_change_of_criterion_keeps_the_node_or_the_nearest_above_it(app):
    ws = app.use_sample("tic_tac_toe").workspace
    at, before = go_to_step(app, 22), ws.tree.tree
    at.segmented_control(key="tree_settings.criterion").set_value("gain_ratio").run()
    kept = ws.tree.tree.conditions(sent(at)["node"])
    assert kept and kept == before.conditions(21)[: len(kept)]
    at = go_to_step(app.use_sample("play_football"), 7)
    assert sent(at.segmented_control(key="tree_settings.criterion").set_value("gini").run())["node"] == 6
    ws.tree_settings = structs.replace(ws.tree_settings, max_depth=1)
    assert "Outlook = Sunny" in slot(at.run(), "gains") and "depth limit" in sentence(at)


def test_a_column_that_cannot_split_says_why(app):
    app.workspace.tree_settings = TreeSettings(min_samples_leaf=5)
    why = "Outlook and Temperature cannot split these rows: a branch would have fewer than the 5 rows"
    assert why in slot(app.open("grow"), "gains")


def test_the_map_is_on_for_two_numbers_and_says_how_other_columns_are_held(app):
    assert [
        chart for chart in app.use_sample("moons").open("grow").get("plotly_chart") if "heatmap" in chart.proto.spec
    ]
    at = app.use_sample("play_football").open("grow")
    assert not at.get("plotly_chart")
    at.toggle(key="map").set_value(True).run().selectbox(key="across").set_value("Wind").run()
    at.selectbox(key="up").set_value("Humidity").run()
    assert "This step splits on Outlook" in captions(at) and "Outlook = Rain and Temperature = Mild" in captions(at)


def test_taking_over_with_a_threshold_comparing_and_undoing(app):
    app.use_sample("iris").workspace.grow.tab.set(GrowTab.COMPARISON)
    assert GrowTab.COMPARISON not in [tab.label for tab in app.open("grow").tabs]
    at = go_to_step(app, 3)
    next(each for each in at.number_input if each.label == "Threshold").set_value(99).run()
    assert "all go the same way" in press(at, "Split here").error[0].value
    assert not app.workspace.edits.value
    next(each for each in at.number_input if each.label == "Threshold").set_value(6.05).run()
    assert re.search(r"Your choice: sepal length.* at 6\.05", sentence(press(at, "Split here")))
    assert len([row for row in gain_rows(at) if row.startswith("sepal length")]) == 2
    rows, sizes = app.workspace.dataset.validation, at.dataframe[0].value
    assert sizes["validation"].tolist() == [
        f"{as_estimator(tree).score(rows.X, rows.y):.1%}"
        for tree in (app.workspace.tree, app.workspace.single_tree.unedited)
    ]
    assert sent(press(at, "Undo"))["node"] == 2
    assert app.workspace.tree is app.workspace.single_tree.unedited


def test_a_tree_of_one_leaf_and_settings_that_grow_it_again(app):
    at = press(app.open("grow"), "Make it a leaf")
    assert "You stopped the tree here" in sentence(at)
    at.segmented_control(key="tree_settings.criterion").set_value("gain_ratio").run()
    assert "You stopped the tree here" in sentence(at)
    press(at, "Undo")
    assert gain_rows(at)[:2] == ["Outlook 0.2467 1.5774 0.1564 ✓ chosen", "Temperature 0.0292 1.5567 0.0188 barred"]
    press(at, "Reset")
    assert app.workspace.tree_settings == TreeSettings()


def test_a_forests_tree_shows_its_draws(app):
    ws = app.use_sample("penguins").workspace
    ws.forest_settings = structs.replace(ws.forest_settings, n_estimators=3)
    ws.shown_index.set(2)
    at = show_tab(app, "Rows at this node")
    assert at.dataframe[0].value["Times drawn"].sum() == len(ws.dataset.training.y)
    assert "Tree 3 of the forest" in captions(at)
    chosen = next(row for row in gain_rows(at) if "✓" in row)
    assert chosen.startswith(as_estimator(ws.forest).estimators_[2].nodes()["feature"][0]) and len(gain_rows(at)) == 2
    assert press(at, "Single tree") and ws.shown_index.value is None


def test_names_stay_as_typed(app):
    at = app.use_file("awkward.csv", AWKWARD.read_bytes()).open("grow")
    assert [row.rpartition(" 0.")[0].split(" 0.")[0] for row in gain_rows(at)] == list(app.workspace.dataset.features)


@pytest.mark.parametrize(
    ("name", "words"), [("xor", "Neither column"), ("tic_tac_toe", "has room for 150 training rows")]
)
def test_a_samples_lesson_and_the_worksheets_limit(app, name, words):
    at = show_tab(app.use_sample(name), "Worksheet")
    assert words in captions(at)
    assert len(at.get("download_button")) == (2 if name == "xor" else 0)


def test_new_data_starts_again_from_the_root(app):
    go_to_step(app.use_sample("penguins"), 9)
    assert sent(app.use_sample("play_football").open("grow"))["node"] == 0
