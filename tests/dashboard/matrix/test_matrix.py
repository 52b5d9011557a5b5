import json
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from dashboard.matrix.model_source import model_source
from dashboard.selected_model import SelectedModel, selected_model
from dashboard.state import ForestSettings, ModelKind, Upload
from dashboard.state.page_choices import Trail
from engine import ForestClassifier, compare_voting, load_sample, save_model
from engine.estimators.functions import as_estimator
from engine.models import Edit, Predictor


def heatmap(at, nth=0):
    """The figures in the cells, and the layout."""
    figure = json.loads(at.get("plotly_chart")[nth].proto.spec)
    return figure["data"][1]["text"], figure["layout"]


def counts(at, nth=0):
    return [int(label.split(">")[-1].replace("−", "-") or 0) for label in heatmap(at, nth)[0]]


def choose(app, **choices):
    for name, value in choices.items():
        app.at.get_by_key(name).set_value(value).run()
    return app.settle()


def open_tab(app, name):
    app.workspace.matrix.tab.set(name)
    app.at.run()
    return app.settle()


def click(app, label):
    next(button for button in app.at.button if button.label.startswith(label)).click().run()
    return app.settle()


def said(at):
    return " ".join(each.value for each in (*at.markdown, *at.caption, *at.warning))


@pytest.fixture
def games(app):
    """The page on a sample that both models make mistakes on."""
    app.use_sample("tic_tac_toe").workspace.forest_settings = ForestSettings(n_estimators=6, max_depth=4)
    app.open("matrix")
    return app


def test_each_model_and_rule_gives_scikit_learns_matrix(games):
    rows = games.workspace.dataset.test
    assert (
        counts(games.at)
        == metrics.confusion_matrix(rows.y, as_estimator(games.workspace.tree).predict(rows.X)).ravel().tolist()
    )
    assert "192 test rows" in games.at.caption[0].value
    choose(games, matrix="forest")
    forest = as_estimator(games.workspace.forest)
    for rule in ("majority", "soft"):
        expected = metrics.confusion_matrix(rows.y, forest.predict(rows.X, voting=rule))
        assert counts(choose(games, voting=rule)) == expected.ravel().tolist()
    assert games.workspace.forest is forest.model_
    place = forest.classes_.tolist().index(games.workspace.own.class_of_interest.value)
    assert f"It flags {expected[:, place].sum()} rows" in said(games.at)


def test_an_edited_tree_feeds_the_matrix(app):
    app.workspace.edit(Edit(0))
    assert counts(app.open("matrix")) == [0, 5, 0, 9]
    assert "no better than always answering “Yes”" in app.at.warning[0].value
    assert heatmap(choose(app, cells="column"))[0] == ["undefined", "35.7%", "undefined", "64.3%"]


def test_two_models_are_shown_with_their_difference(games):
    at = choose(games, versus="majority")
    assert counts(at, 2) == (np.array(counts(at, 1)) - counts(at, 0)).tolist()
    assert any(counts(at, 2))


def test_a_comparison_of_rules_has_the_forest_pages_verdict(app):
    app.use_sample("tic_tac_toe").workspace.forest_settings = ForestSettings(shuffled_share=0.4, random_state=2)
    app.open("matrix")
    page = said(choose(app, matrix="forest", versus="entropy"))
    rows = app.workspace.dataset.test
    assert (
        compare_voting(as_estimator(app.workspace.forest), rows.X, rows.y).scores["p_value"]["entropy"] < 0.05
    )  # uncorrected
    assert "within chance" in page
    choose(app, versus="nothing", voting="entropy")
    assert "within chance" in said(app.open("forest"))


def test_a_cutoff_holds_in_every_tab_the_trail_and_the_ballots(games):
    games.workspace.own.class_of_interest.set("no")
    before = counts(choose(games, matrix="forest"))
    open_tab(games, "Cut-off")
    rows, forest = games.workspace.dataset.test, as_estimator(games.workspace.forest)
    shares = forest.predict_proba(rows.X)[:, 0]
    expected = metrics.confusion_matrix(rows.y == "yes", shares < 0.3).ravel().tolist()
    assert counts(choose(games, cutoff=0.3)) == expected != before
    assert "These rows helped to choose the cut-off" in said(games.at)
    for tab in ("Metrics", "One class", "Curves"):
        assert counts(open_tab(games, tab)) == expected
        assert "“no” from a share of 30%" in said(games.at)
    assert counts(choose(games, shown_class="yes")) == expected

    click(games, "Click a cell for its rows")
    row = int(np.flatnonzero((shares >= 0.3) & (shares < 0.5) & (rows.y == "yes"))[0])
    at = choose(games, **{"trail row": row})
    assert "reaches the cut-off of 30%, so the answer is **no**" in said(at)
    assert at.dataframe[-1].value.iloc[0, 1] == "no"
    assert "is counted from the base rate" in said(at)
    click(games, "Explain this row")
    assert games.workspace.shared.row_number.value == rows.numbers[row]


@pytest.mark.parametrize("validation_share", [0.2, 0.0])
def test_costs_and_capacity_choose_a_cutoff_without_the_test_rows_classes(games, validation_share):
    workspace = games.workspace
    workspace.use(workspace.data.with_recipe(validation_share=validation_share))
    workspace.own.class_of_interest.set("no")
    choose(games, matrix="forest", voting="soft")
    open_tab(games, "Cut-off")
    rows = workspace.dataset.validation or workspace.dataset.training
    forest, is_no = as_estimator(workspace.forest), (rows.y == "no").to_numpy()
    shares = (
        forest.predict_proba(rows.X, "soft")
        if validation_share
        else Predictor.of(forest.model_, "soft").out_of_bag_outputs(rows.X)
    )

    def cost(cutoff):
        return 4 * np.sum(is_no & (shares[:, 0] < cutoff)) + np.sum(~is_no & (shares[:, 0] >= cutoff))

    choose(games, set_by="costs", miss=4.0)
    at = click(games, "Use ")
    assert cost(selected_model(workspace).target.cutoff) == min(map(cost, shares[~np.isnan(shares[:, 0]), 0]))
    assert f"{'validation' if validation_share else 'out-of-bag'} rows propose" in said(at)
    assert f"mistakes cost {4 * counts(at)[1] + counts(at)[2]}:" in said(at)
    assert "helped to choose" not in said(at)

    choose(games, set_by="capacity", act_on=200, out_of=1000)
    click(games, "Use ")
    assert counts(games.at)[0] + counts(games.at)[2] == len(workspace.dataset.test.y) // 5


def test_an_upload_opens_on_the_smoothed_forest_and_its_cells_download_whole(app):
    table = load_sample("churn").frame.head(300)
    app.use_file("churn.csv", table.to_csv(index=False).encode())
    app.workspace.forest_settings = ForestSettings(n_estimators=5)
    assert "Forest, smoothed voting" in said(app.open("matrix"))
    source = model_source(
        SelectedModel(app.workspace, "forest", Predictor.of(app.workspace.forest), app.workspace.data, "churn.csv"),
        app.workspace.dataset.test,
    )
    rows = source.answered(source.rows_in((1, 0)))
    original = table.iloc[rows["row"] - 1]
    assert rows["customer_id"].tolist() == original["customer_id"].tolist() != []
    assert (set(rows["actual"]), set(rows["prediction"])) == ({"Yes"}, {"No"})
    assert (
        rows["share_Yes"].tolist()
        == as_estimator(app.workspace.forest).predict_proba(original[list(source.rows.X)])[:, 1].tolist()
    )


def test_an_opened_model_is_measured_on_a_labelled_file_with_its_own_cutoff(app):
    table = load_sample("tic_tac_toe").frame
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    forest = ForestClassifier(5, max_depth=3, cutoff={"no": 0.3}, random_state=0).fit(X, y)
    save_model(forest, saved := BytesIO())
    app.workspace.open_model(Upload("games.glasswood", saved.getvalue()))
    at = app.open("matrix")
    at.file_uploader[0].upload("games.csv", table.to_csv(index=False).encode()).run()
    assert counts(app.settle()) == metrics.confusion_matrix(y, forest.predict(X)).ravel().tolist()
    click(app, "Click a cell for its rows")
    row = int(at.dataframe[0].value.index[0]) - 1
    choose(app, **{"trail row": row, "trail ballot": 2})
    assert f"leaf {forest.estimators_[2].apply(X)[row]}," in said(at)
    [gains] = [each.value for each in choose(app, **{"trail node": 0}).html if "✓ chosen" in each.value]
    assert forest.estimators_[2].nodes()["feature"][0] in gains


def test_a_comparison_closes_a_trail_and_a_trail_from_one_names_its_model(games):
    click(games, "Click a cell for its rows")
    assert len(choose(games, versus="soft").get("plotly_chart")) == 3
    view, _ = games.workspace.matrix.trail.value
    games.workspace.matrix.trail.set((view, Trail(side=1, cell=(0, 1))))
    games.at.run()
    assert games.at.get_by_key("back-0").label == "Forest, soft voting"


def test_the_dog_breeds_show_their_published_arithmetic(app):
    app.open("matrix")
    choose(app, matrix="counts")
    open_tab(app, "One class")
    at = choose(app, shown_class="Mastiff")
    assert r"\dfrac{320}{320 + 37} = \mathbf{0.8964}" in said(at)
    assert [label[3:5] for label in heatmap(at)[0]] == ["TN", "FP", "TN", "FN", "TP", "FN", "TN", "FP", "TN"]


def test_a_headerless_labels_file_loses_no_row_unless_told_to(app):
    app.open("matrix")
    at = choose(app, matrix="labels")
    at.file_uploader[0].upload("labels.csv", b"cat,cat\ncat,dog\ndog,dog\n").run()
    assert counts(at) == [1, 1, 0, 1]
    assert counts(choose(app, **{"labels header": True})) == [0, 1, 0, 1]


def test_a_labels_file_gives_evenly_spaced_cells_and_a_bad_one_loses_nothing(app):
    app.open("matrix")
    at = choose(app, matrix="labels")
    at.file_uploader[0].upload("labels.csv", b"predicted,actual\n1,1\n3,20\n20,20\n3,\n").run()
    layout = heatmap(at)[1]
    assert (layout["xaxis"]["tickvals"], layout["xaxis"]["ticktext"]) == ([0, 1, 2], ["1", "3", "20"])
    assert "leaving out 1 with a gap" in at.caption[0].value
    at.file_uploader[0].upload("other.csv", b"actual\na\nb\n").run()
    assert "needs two" in at.error[0].value
    assert counts(at) == [1, 0, 0, 0, 0, 0, 0, 1, 1]


def test_a_thousand_classes_are_drawn_as_the_most_confused(app):
    pairs = [(i, i) for i in range(1000)] + [(998, 999)] * 3
    app.open("matrix")
    at = choose(app, matrix="labels")
    at.file_uploader[0].upload("many.csv", "\n".join(["actual,predicted", *(f"c{a},c{p}" for a, p in pairs)]).encode())
    names = heatmap(at.run())[1]["yaxis"]["ticktext"]
    assert len(names) == 30
    assert {"c998", "c999"} <= set(names)


def test_the_trail_can_be_followed_by_keyboard_and_new_data_clears_it(games):
    at = choose(games, matrix="forest")
    click(games, "Click a cell for its rows")
    choose(games, **{"trail actual": 0, "trail predicted": 1})
    rows, forest = games.workspace.dataset.test, as_estimator(games.workspace.forest)
    mistaken = np.flatnonzero((rows.y == "no") & (forest.predict(rows.X) == "yes"))
    assert at.dataframe[0].value.index.tolist() == (rows.X.index[mistaken] + 1).tolist()

    choose(games, **{"trail row": int(mistaken[0]), "trail ballot": 4})
    leaf = forest.estimators_[4].apply(rows.X)[mistaken[0]]
    assert any(f"leaf {leaf}," in each.value for each in at.markdown)
    choose(games, **{"trail node": 0})
    assert any("✓ chosen" in each.value for each in at.html)

    assert counts(games.use_sample("play_football").open("matrix"))
    assert not [button for button in at.button if button.key == "back-0"]


def test_a_model_that_only_ranks_leads_with_that_and_offers_a_cutoff(app):
    random = np.random.default_rng(0)
    risk = random.normal(size=4000).round(1)
    is_bad = random.random(4000) < np.where(risk > 1, 0.25, 0.02)
    table = pd.DataFrame({"risk": risk, "loan": np.where(is_bad, "bad", "good")})
    workspace = app.use_file("loans.csv", table.to_csv(index=False).encode()).workspace
    workspace.model_kind.set(ModelKind.FOREST)
    at = app.open("matrix")
    assert "ranks “bad” better than chance" in " ".join(each.value for each in at.markdown) and not at.warning
    test = workspace.dataset.test
    shares = Predictor.of(workspace.forest, workspace.own.voting.value).outputs(test.X)[:, 0]
    shown = {each.label: each.value for each in at.metric}
    assert float(shown["AUC"]) == pytest.approx(metrics.roc_auc_score(test.y == "bad", shares), abs=1e-4)
    next(each for each in at.button if each.label.startswith("Cut off at")).click().run()
    assert np.mean(shares >= workspace.own.cutoff.value - 1e-9) == pytest.approx(0.1, abs=0.04)
