"""Explore the tree."""

import re

from tests.dashboard.grow.test_grow import captions, gain_rows, press


def drawn(at):
    return [int(node) for node in re.findall(r"^\tn(\d+) \[", at.get("graphviz_chart")[0].proto.spec, re.MULTILINE)]


def show_tab(app, name):
    app.workspace.explore.tab.set(name)
    return app.open("explore")


def test_picking_a_node_and_opening_it_as_a_subtree(app):
    at = app.open("explore").selectbox(key="node").set_value(3).run()
    assert "Humidity 0.0000 0.9710 ✓ chosen" in gain_rows(at)
    assert at.dataframe[0].value.index.tolist() == [1, 2, 8, 9, 11]
    assert drawn(press(at, "Open as subtree")) == [3, 6, 7]
    assert drawn(press(at, "Whole tree")) == list(range(8))
    assert drawn(at.number_input(key="levels").set_value(1).run()) == [0, 1, 2, 3, 6, 7]
    assert press(at, "Work through this node").slider(key="step").value == 4


def test_following_a_row(app):
    at = app.open("explore").number_input(key="row").set_value(6).run()
    assert "Row 6 reaches node 4, which says No." in captions(at)
    assert at.selectbox(key="node").value == 4


def test_pruning_is_previewed_and_then_applied(app):
    at = show_tab(app.use_sample("tic_tac_toe"), "Overfitting and pruning")
    sizes, cuts = (table.value for table in at.dataframe)
    assert sizes.loc["Full", "nodes"] == len(app.workspace.tree.nodes())
    assert sizes.loc["Full", "nodes"] - sizes.loc["Pruned", "nodes"] == cuts["n_removed"].sum() > 0
    at.toggle(key="overfitting.prune").set_value(True).run()
    assert at.dataframe[0].value.equals(sizes)
    assert len(app.workspace.tree.nodes()) == sizes.loc["Pruned", "nodes"]


def test_rules_cover_the_training_rows_and_are_scored_on_the_validation_rows(app):
    rules, dataset = show_tab(app.use_sample("iris"), "Rules").dataframe[0].value, app.workspace.dataset
    assert (rules["support"].sum(), rules["covered"].sum()) == (len(dataset.training.y), len(dataset.validation.y))


def test_a_table_with_no_held_out_rows_says_so(app):
    assert "No rows were held out" in captions(show_tab(app, "Overfitting and pruning"))
    assert "accuracy" not in show_tab(app, "Rules").dataframe[0].value
