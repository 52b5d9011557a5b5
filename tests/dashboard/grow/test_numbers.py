"""Grow a tree and Explore the tree, for a numeric target."""

import re

from dashboard.state.page_choices import ExploreTab, GrowTab
from engine.models import Edit
from tests.dashboard.grow.test_grow import captions, gain_rows, sentence, slot, words

CLASS_WORDS = re.compile(r"\b(class|classes|accuracy|share|cut-off|entropy|bits)\b", re.IGNORECASE)


def said(at):
    controls = [*at.toggle, *at.selectbox, *at.number_input, *at.button]
    return " ".join([captions(at), *(each.value for each in at.markdown), *(each.label for each in controls)])


def test_a_step_has_the_gains_the_working_and_the_rows_as_dots(app):
    at = app.use_sample("rents").open("grow")
    assert sentence(at).startswith("Location lowers the variance by 335 (61%), the most")
    assert gain_rows(at)[:2] == ["Location 215.00 335.00 ✓ chosen", "Area ≤ 50 264.29 285.71"]
    assert "= 6,600 ÷ 12 = 550" in words(slot(at, "arithmetic"))
    assert slot(at, "dots").count("<circle") == 12 and "Beach mean $85 variance 225" in words(slot(at, "dots"))
    assert "Beach 4 $85 900.00 225.00" in words(slot(at, "counts"))
    app.workspace.grow.worked.at(0, "").set("1")
    assert 'class="threshold" x1="45.91%"' in slot(app.open("grow"), "dots")  # 50 of 25 to 80, within margins of 5%
    assert not CLASS_WORDS.search(said(at) + " ".join(words(slot(at, name)) for name in ("gains", "counts", "dots")))


def test_a_guess_sees_the_dots_but_no_threshold_or_branch_mean(app):
    grow = app.use_sample("rents").workspace.grow
    grow.is_guessing.set(True)
    grow.worked.at(0, "").set("1")
    dots = slot(app.open("grow"), "dots")
    assert dots.count("<circle") == 12 and 'class="mean"' not in dots and "threshold" not in dots
    grow.guesses.at(0, None).set("Area")
    assert "you gave up 49.29 against Location" in words(slot(app.open("grow"), "gains"))


def test_taking_over_with_the_map_on_and_then_practice(app):
    workspace = app.use_sample("rents").workspace
    workspace.edit(Edit(0, "Area", 35.0))
    workspace.grow.shows_map.set(True)
    workspace.grow.tab.set(GrowTab.COMPARISON)
    at = app.open("grow")
    assert sentence(at).startswith("Your choice: Area lowers the variance by") and at.get("plotly_chart")
    assert "Always answering the mean has an RMSE of" in captions(at) and not CLASS_WORDS.search(said(at))
    workspace.grow.tab.set(GrowTab.PRACTICE)
    assert "Variance of the node" in [each.label for each in app.open("grow").text_input]


def test_explore_lists_medians_and_finds_the_size(app):
    workspace = app.use_sample("orders").workspace
    at = app.open("explore")
    assert "and the middle 80% run from" in said(at) and "Wholesale" in at.dataframe[0].value["sentence"].iloc[0]
    for tab, expected in (
        (ExploreTab.ROWS, "validation rows, typically"),
        (ExploreTab.OVERFITTING, "is least at depth"),
    ):
        workspace.explore.tab.set(tab)
        text = said(app.open("explore"))
        assert expected in text and not CLASS_WORDS.search(text)


def test_a_forests_tree_is_stepped_and_explored_in_the_targets_unit(app):
    workspace = app.use_sample("rents").workspace
    workspace.forest_controls.n_estimators.set(3)
    app.open("forest")
    workspace.shown_index.set(2)
    at = app.open("grow")
    assert "Tree 3 of the forest" in captions(at) and "Drawn at this node" in slot(at, "gains")
    assert f"Mean ${int(workspace.forest.members[2].means[0])}" in words(slot(at, "gains"))
    assert "the median of" in said(app.open("explore"))


def test_per_cents_are_worked_as_they_are_written(app):
    rows = "".join(f"{day % 7},{20 + day}%\n" for day in range(31))  # 31 values a point apart have a variance of 80
    workspace = app.use_file("rates.csv", f"day,target\n{rows}3,\n".encode()).workspace
    at = app.open("grow")
    assert "variance 80 Mean 35%, standard deviation 8.9%" in words(slot(at, "gains"))
    assert "= 1,085 ÷ 31 = 35" in words(slot(at, "arithmetic"))
    for row, actual in ((8, "27%"), (32, "(missing)")):
        workspace.explore.row.set(row)
        assert f"Its target is {actual}." in captions(app.open("explore")).replace("\\", "")
