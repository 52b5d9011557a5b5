"""Grow a tree."""

import html
import re
from dataclasses import replace

import pytest

from dashboard.state import TreeSettings
from tests.engine.trees.grown import AWKWARD


def press(at, label):
    return next(button for button in at.button if button.label == label).click().run()


def sentence(at):
    return next(each.value for each in at.markdown if each.value.startswith("#### "))


def gain_rows(at):
    """The words in each row of the gain table."""
    body = next(each.proto.body for each in at.get("html") if 'class="gains"' in each.proto.body).partition("<tbody>")[
        2
    ]
    rows = re.findall(r"<tr.*?</tr>", body, re.DOTALL)
    return [" ".join(html.unescape(re.sub(r"<[^>]*>", " ", row)).split()) for row in rows]


def captions(at):
    return " ".join(each.value for each in at.caption)


def show_tab(app, name):
    app.workspace.grow.tab.set(name)
    return app.open("grow")


def test_stepping_through_play_football(app):
    at = app.open("grow")
    assert sentence(at).endswith("Outlook gains 0.2467 bits, the most, so it splits these 14 rows three ways.")
    assert gain_rows(at)[:2] == ["Outlook 0.6935 0.2467 ✓ chosen", "Temperature 0.9111 0.0292"]
    assert "All 4 rows here are Yes" in sentence(press(at, "Next"))
    assert "Humidity gains 0.9710" in sentence(at.slider(key="step").set_value(4).run())
    for label, step in (("Level down", 5), ("Last", 8), ("Back", 7), ("Level up", 2), ("First", 1)):
        assert press(at, label).slider(key="step").value == step


def test_any_candidate_can_be_worked_through(app):
    at = app.open("grow").pills(key="worked").set_value("Wind").run()
    assert any(re.search(r"= 0.9403.*- 0.8922.*= 0.0481", each.value) for each in at.markdown)
    assert at.dataframe[0].value.to_dict("index") == {"Strong": {"No": 3, "Yes": 3}, "Weak": {"No": 2, "Yes": 6}}


def test_guess_first_hides_the_answer_until_a_pick(app):
    at = app.open("grow").toggle(key="guess").set_value(True).run()
    assert gain_rows(at)[0] == "Outlook ? ?"
    assert "Outlook" not in at.get("graphviz_chart")[0].proto.spec
    assert not any("0.2467" in each.value for each in at.markdown)
    at.pills(key="guess-0").set_value("Humidity").run()
    assert "you gave up 0.0949 bits" in at.info[0].value
    assert "0.2467" in gain_rows(at)[0]


def test_taking_over_with_a_threshold_comparing_and_undoing(app):
    at = show_tab(app.use_sample("iris"), "Your tree against ID3's")
    press(at, "Level down")
    press(at, "Next")
    next(each for each in at.number_input if each.label == "Threshold").set_value(99).run()
    assert "all go the same way" in press(at, "Split here").error[0].value
    assert not app.workspace.edits.value
    next(each for each in at.number_input if each.label == "Threshold").set_value(6.05).run()
    assert re.search(r"Your choice: sepal length.* at 6\.05", sentence(press(at, "Split here")))
    rows, sizes = app.workspace.dataset.validation, at.dataframe[0].value
    assert sizes["validation"].tolist() == [
        100 * tree.score(rows.X, rows.y) for tree in (app.workspace.tree, app.workspace.id3_tree)
    ]
    assert press(at, "Undo").slider(key="step").value == 3
    assert app.workspace.tree is app.workspace.id3_tree


def test_a_tree_of_one_leaf_and_settings_that_grow_it_again(app):
    at = press(app.open("grow"), "Make it a leaf")
    assert "You stopped the tree here" in sentence(at)
    at.segmented_control(key="tree_settings.criterion").set_value("gain_ratio").run()
    assert gain_rows(at)[:2] == ["Outlook 0.2467 1.5774 0.1564 ✓ chosen", "Temperature 0.0292 1.5567 0.0188 barred"]
    press(at, "Reset")
    assert app.workspace.tree_settings == TreeSettings()


def test_a_forests_tree_shows_its_draws(app):
    ws = app.use_sample("penguins").workspace
    ws.forest_settings = replace(ws.forest_settings, n_estimators=3)
    ws.shown_index.set(2)
    at = show_tab(app, "Rows at this node")
    assert at.dataframe[0].value["Times drawn"].sum() == len(ws.dataset.training.y)
    assert "Tree 3 of the forest" in captions(at)
    chosen = next(row for row in gain_rows(at) if "✓" in row)
    assert chosen.startswith(ws.forest.estimators_[2].nodes()["feature"][0]) and len(gain_rows(at)) == 2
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
    press(app.use_sample("penguins").open("grow"), "Last")
    assert app.use_sample("play_football").open("grow").slider(key="step").value == 1
