"""Grow a tree, on a model file, which holds no training rows."""

from io import BytesIO

from dashboard.state import Upload
from engine import ForestClassifier, ID3Classifier, TreeRegressor, save_model
from tests.dashboard.grow.test_grow import gain_rows, sentence, slot, words
from tests.engine.trees.grown import sample


def opened(app, model):
    save_model(model, file := BytesIO())
    app.use_sample("moons").workspace.open_model(Upload("model.glasswood", file.getvalue()))
    return app.open("grow")


def test_a_step_shows_the_split_that_was_made_and_its_arithmetic(app):
    at = opened(app, ID3Classifier().fit(*sample("play_football")))
    assert sentence(at) == "Outlook gains 0.2467 bits and splits these 14 rows three ways."
    assert gain_rows(at) == ["Outlook 0.6935 0.2467 ✓ chosen"] and "no training rows" in slot(at, "gains")
    assert "0.9403 − 0.6935" in words(slot(at, "arithmetic"))
    assert not [button for button in at.button if button.label == "Split here"] and not at.get("plotly_chart")
    app.workspace.grow.step.set(2)
    assert "All 4 rows" in sentence(at.run())


def test_any_tree_of_an_opened_forest_can_be_presented(app):
    forest = ForestClassifier(3, random_state=0).fit(*sample("iris"))
    opened(app, forest)
    app.workspace.shown_index.set(2)
    app.workspace.shared.is_presenting.set(True)
    root = forest.estimators_[2].gain_table(*sample("iris")).query("chosen").iloc[0]
    assert sentence(app.open("grow")).startswith(f"{root['feature']} gains {root['gain']:.4f} bits")


def test_an_opened_regression_tree_has_sums_and_bands_for_dots_and_means_for_medians(app):
    at = opened(app, TreeRegressor(max_leaf_nodes=3, categorical_split="multiway").fit(*sample("rents")))
    assert "= 6,600 ÷ 12 = 550" in words(slot(at, "arithmetic"))
    assert slot(at, "dots").count("<rect") == 3 and "<circle" not in slot(at, "dots")
    segments = app.open("explore").dataframe[0].value
    assert segments[["Mean", "Standard deviation"]].iloc[0].tolist() == ["85", "15"]
    assert any("No segment has 10 training rows" in each.value for each in app.at.markdown)
