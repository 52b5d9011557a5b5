from io import BytesIO

from dashboard.state import ForestSettings, Upload
from engine import save_model


def test_a_forests_tree_is_shown_although_a_single_tree_was_opened(app):
    workspace, file = app.use_sample("play_football").workspace, BytesIO()
    workspace.forest_settings = ForestSettings(n_estimators=3)
    save_model(workspace.tree, file)
    workspace.open_model(Upload("tree.glasswood", file.getvalue()))
    app.open("forest").selectbox(key="forest.voted_tree").set_value(2).run()
    next(button for button in app.at.button if button.label == "Explore it").click().run()
    assert (workspace.opened_tree, workspace.shown_index.value) == (None, 2)
