"""Explore the tree."""

import re
from io import BytesIO
from pathlib import Path

import pytest
from msgspec import structs
from sklearn.base import clone

from dashboard.state import ModelKind, Upload
from engine import ID3Classifier, save_model
from engine.estimators.functions import as_estimator
from tests.dashboard.grow.test_grow import captions, gain_rows, press
from tests.engine.trees.grown import sample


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
    press(at, "Work through this node")
    assert app.workspace.grow.step.value == 4


def test_a_change_of_criterion_or_limit_keeps_the_node_or_the_nearest_above_it(app):
    at = app.open("explore").selectbox(key="node").set_value(6).run()
    at.segmented_control(key="tree_settings.criterion").set_value("gini").run()
    assert at.selectbox(key="node").value == 6
    app.workspace.tree_settings = structs.replace(app.workspace.tree_settings, max_depth=1)
    assert at.run().selectbox(key="node").value == 3


def test_a_class_that_no_validation_row_has_leads_no_segment(app):
    lines = ["x,y", *(f"{n % 7},{'ab'[n % 7 > 3]}" for n in range(300)), "3,rare"]
    ws = app.use_file("rare.csv", "\n".join(lines).encode()).workspace
    ws.own.class_of_interest.set("rare")
    assert any("No validation row in any segment is “rare”" in each.value for each in app.open("explore").markdown)


def test_following_a_row(app):
    at = app.open("explore").number_input(key="row").set_value(6).run()
    assert "Row 6 reaches node 4, which says No." in captions(at)
    assert at.selectbox(key="node").value == 4


def test_pruning_is_previewed_and_then_applied(app):
    at = show_tab(app.use_sample("tic_tac_toe"), "Overfitting and pruning")
    sizes, cuts = (table.value for table in at.dataframe)
    assert sizes.loc["Unpruned", "nodes"] == len(as_estimator(app.workspace.tree).nodes())
    assert sizes.loc["Unpruned", "nodes"] - sizes.loc["Pruned", "nodes"] == cuts["n_removed"].sum() > 0
    at.toggle(key="tree_settings.prune_confidence overfitting on").set_value(True).run()
    assert at.dataframe[0].value.equals(sizes)
    assert len(as_estimator(app.workspace.tree).nodes()) == sizes.loc["Pruned", "nodes"]


def test_segments_cover_the_validation_rows_and_their_rates_average_to_the_whole(app):
    table, rows = show_tab(app.use_sample("iris"), "Segments").dataframe[0].value, app.workspace.dataset.validation
    assert table["n_rows"].sum() == len(rows.y)
    overall = (rows.y == app.workspace.own.class_of_interest.value).mean()
    assert (table["n_rows"] * table["rate"]).sum() / len(rows.y) == pytest.approx(100 * overall)
    assert (
        table["sentence"]
        .iloc[0]
        .endswith(f"{table['rate'].iloc[0]:.0f}% are “{app.workspace.own.class_of_interest.value}”.")
    )


def test_a_table_with_no_held_out_rows_says_so(app):
    assert "No rows were held out" in captions(show_tab(app, "Overfitting and pruning"))
    assert show_tab(app, "Segments").dataframe[0].value["n_rows"].sum() == 14


def test_a_business_table_starts_right_sized_and_shaded_and_can_be_cut_for_a_slide(app):
    at, ws = app.use_sample("churn").open("explore"), app.workspace
    assert at.segmented_control(key="size").value == "Right size"
    assert "leaves are left out" in captions(at) and "Always answering" in captions(at)
    assert re.search(rf"\d+% are {ws.own.class_of_interest.value}", at.get("graphviz_chart")[0].proto.spec)
    n_right = as_estimator(ws.tree).n_leaves_
    at.segmented_control(key="size").set_value("Full ID3").run()
    assert as_estimator(ws.tree).n_leaves_ > 5 * n_right
    at.segmented_control(key="size").set_value("For a slide").run()
    at.number_input(key="tree_settings.max_leaf_nodes").set_value(5).run()
    assert (as_estimator(ws.tree).n_leaves_, len(drawn(at))) == (5, 9)


def test_the_depth_chart_sees_past_a_limit_and_applies_its_best_depth(app):
    ws = app.use_sample("churn").workspace
    ws.tree_settings = structs.replace(ws.tree_settings, max_leaf_nodes=None, max_depth=2)
    at = show_tab(app, "Overfitting and pruning")
    [sentence] = [each.value for each in at.markdown if "accuracy peaks" in each.value]
    assert "limits hide that harm" in sentence
    depth, peak = re.search(r"depth (\d+), with ([\d.]+%)", sentence).groups()
    press(at, f"Use depth {depth}")
    assert f"{as_estimator(ws.tree).score(ws.dataset.validation.X, ws.dataset.validation.y):.1%}" == peak


def test_an_opened_models_trees_are_explored_without_their_rows(app):
    file = Path(__file__).parents[2] / "data" / "models" / "forest.glasswood"
    app.workspace.open_model(Upload(file.name, file.read_bytes()))
    at = app.open("explore")
    assert len(at.dataframe[0].value) == as_estimator(app.workspace.opened_model).estimators_[0].n_leaves_
    press(at, "Your own tree")
    assert app.workspace.model_kind.value == ModelKind.TREE


def test_an_opened_tree_is_scored_on_the_latest_labelled_file(app):
    X, y = sample("play_football")
    save_model(ID3Classifier().fit(X, y), file := BytesIO())
    app.workspace.open_model(Upload("tree.glasswood", file.getvalue()))
    for labels, accuracy in ((y, "100.0%"), (y.where(y.index != 0, "Yes"), "92.9%")):
        app.workspace.shared.labelled_file.set(Upload("days.csv", X.assign(play=labels).to_csv(index=False).encode()))
        assert f"right on {accuracy}" in " ".join(each.value for each in app.open("explore").caption)


def test_the_cut_off_holds_in_the_picture_the_segments_and_the_score(app):
    ws = app.use_sample("churn").workspace
    ws.tree_controls.categorical_split.set("multiway")
    ws.own.cutoff.set(0.2)
    at, rows = show_tab(app, "Segments"), ws.dataset.validation
    model = (
        clone(as_estimator(ws.tree)).set_params(cutoff={"Yes": 0.2}).fit(ws.dataset.training.X, ws.dataset.training.y)
    )
    assert model.score(rows.X, rows.y) != as_estimator(ws.tree).score(rows.X, rows.y)
    assert f"{model.score(rows.X, rows.y):.1%}" in captions(at) and "“Yes” from a share of 20%" in captions(at)
    table = at.dataframe[0].value
    assert table["prediction"][model.apply(rows.X)].tolist() == model.predict(rows.X).tolist()

    leaf = int(model.apply(rows.X)[model.predict(rows.X) != as_estimator(ws.tree).predict(rows.X)][0])
    ws.explore.node.set(leaf)
    at = show_tab(app, "Rows at this node")
    assert re.search(rf"n{leaf} \[.*<B>Yes</B>", at.get("graphviz_chart")[0].proto.spec, re.IGNORECASE)
    said = " ".join(each.value for each in at.markdown)
    assert "The cut-off turns that to Yes." in said and "the tree says Yes" in said


def test_the_headline_leads_to_its_segment(app):
    app.workspace.own.class_of_interest.set("No")
    at = press(app.open("explore"), "Show it")
    assert any("**If** Outlook = Sunny and Humidity = High" in each.value for each in at.markdown)
    assert any("Where Outlook = Sunny and Humidity = High" in each.value for each in at.markdown)
