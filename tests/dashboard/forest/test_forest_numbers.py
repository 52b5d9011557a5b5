import re
from io import BytesIO

import numpy as np

from dashboard.figures.ballots import _stacked
from dashboard.forest.panels import PANELS
from dashboard.state import Upload
from engine import compare_voting
from engine.estimators.functions import as_estimator
from engine.storage import write_model
from tests.dashboard.forest.test_forest_page import open_tree, press, prose, show

CLASS_WORDS = re.compile(r"\b(class(es)?|accuracy|(?<!which )shares?|cut-off|majority)\b", re.IGNORECASE)


def plain(at):
    return prose(at).replace("\\", "").replace("*", "")


def everything_said(at):
    elements = [*at.markdown, *at.caption, *at.info, *at.warning, *at.button, *at.slider, *at.toggle, *at.table]
    return " ".join([*(str(each.proto) for each in elements), *(tab.label for tab in at.tabs)])


def test_the_rules_errors_and_a_rows_sums_are_the_engines_and_no_panel_speaks_of_classes(app):
    workspace = app.use_sample("orders").workspace
    workspace.forest_controls.n_estimators.set(4)
    at = show(app, "Sandbox")  # which a number does not have
    forest, test = as_estimator(workspace.forest), workspace.dataset.test
    comparison, amount = compare_voting(forest, test.X, test.y, groups=test.groups), workspace.forest.target.text
    assert [metric.value.replace("\\", "") for metric in at.metric] == list(map(amount, comparison.scores["mae"]))
    estimates = {rule: forest.predict(test.X, rule) for rule in comparison.scores.index}
    position = abs(estimates["performance"] - estimates["equal"]).argmax()
    assert re.search(
        rf"Row {test.numbers[position]}\b.*? is really {re.escape(amount(test.y.iloc[position]))}", plain(at)
    )
    assert re.findall(r"ean of 4 trees .*? = (\S+)", plain(at)) == [
        amount(each[position]) for each in estimates.values()
    ]

    errors = open_tree(app, 2).dataframe[-1].value["error"]
    assert abs((errors**2).mean() * forest.tree_weights("performance")[2] - 1) < 1e-9
    assert f"leaf has a mean of {amount(forest.ballots(test.X)[position, 2])}" in plain(at)
    workspace.forest_page.opened_tree.set(None)
    assert comparison.verdict in plain(show(app, "Scores"))
    workspace.forest_page.repeats.set(1)
    for panel in PANELS:
        assert not CLASS_WORDS.findall(everything_said(show(app, panel))), panel
    summary = press(app, "Cross-validate").dataframe[0].value
    assert summary.index.tolist() == ["Equal", "Performance", "Smoothed"] and summary.loc["Equal", "level"] == 5


def test_a_dozen_rows_are_scored_out_of_bag_and_the_saved_forest_on_a_labelled_file(app):
    workspace, file = app.use_sample("rents").workspace, BytesIO()
    workspace.forest_controls.n_estimators.set(12)
    assert "Typical miss on 12 out-of-bag rows" in plain(app.open("forest")) and "correction" in plain(app.at)
    assert "Tuning tried" in plain(press(app, "Tune"))
    app.at.toggle(key="forest_settings.correction").set_value(False).run()
    assert "correction" not in plain(show(app, "Ballots"))

    write_model(workspace.forest, file)
    table = workspace.data.table.frame.to_csv(index=False).encode()
    app.use_sample("play_football").workspace.open_model(Upload("rents.glasswood", file.getvalue()))
    assert "actual values" in show(app, "Ballots").info[0].value
    workspace.shared.labelled_file.set(Upload("rents.csv", table))
    for panel in PANELS:
        assert not CLASS_WORDS.findall(everything_said(show(app, panel))), panel
    assert "Typical miss on 12 labelled rows" in plain(open_tree(app, 11))


def test_trees_that_agree_each_get_a_dot_of_their_own_near_their_answer():
    stacks, levels = _stacked(np.full(100, 20.0))
    assert len(set(zip(stacks, levels, strict=True))) == 100 and levels.max() == 9 and abs(stacks - 20).max() == 5
