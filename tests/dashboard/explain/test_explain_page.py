"""The Explain page, with its figures read back and compared with the library's."""

import json
import re
from io import BytesIO
from pathlib import Path

import pytest
from msgspec.structs import replace

from dashboard.state import Data, ModelKind, Upload, saving
from dashboard.state.page_choices import ExplainTab, Measure
from dashboard.state.settings import TreeSettings
from engine import load_sample
from engine.estimators.functions import as_estimator
from engine.explaining import Lever
from engine.storage import write_model

AWKWARD = Path(__file__).parents[2] / "data" / "awkward_text.csv"


def prose(at):
    return "\n".join(each.value for each in (*at.subheader, *at.markdown, *at.caption, *at.info))


def charts(at):
    return [json.loads(each.proto.spec) for each in at.get("plotly_chart")]


def ticks(chart):
    layout = chart["layout"]
    return layout["yaxis"].get("ticktext") or [each["text"] for each in layout.get("annotations", [])]


def show(app, tab):
    app.workspace.explain.tab.set(tab)
    return app.open("explain")


def with_small_forest(app):
    app.workspace.forest_settings = replace(app.workspace.forest_settings, n_estimators=5)
    app.workspace.model_kind.set(ModelKind.FOREST)
    return app


def test_a_balanced_trees_share_is_not_called_one_of_plain_rows(app):
    app.workspace.tree_settings = TreeSettings(max_depth=1, class_weight="balanced")
    app.workspace.own.class_of_interest.set("No")
    # 3 of the 5 sunny days are No, and each weighs 9/5 of a Yes.
    assert "73% of only 5 weighted rows" in prose(show(app, ExplainTab.ONE_ROW))


def test_play_football_from_the_reasons_to_a_tried_change(app):
    app.workspace.own.class_of_interest.set("No")
    drivers, effect = charts(app.open("explain"))
    assert "<b>Humidity</b>  “High” raises it, “Normal” lowers it" in ticks(drivers)
    assert "Outlook, Humidity and Wind move the share of “No” most." in prose(app.at)
    assert len(ticks(drivers)) == 3
    assert ticks(effect)[-1] == "<b>Overcast</b>  model 0.0%; actual rate 0.0% in 4 rows"

    at = show(app, ExplainTab.ONE_ROW)
    assert "**Outlook = Sunny** adds 44 points, **Humidity = High** adds 27 and **Wind = Weak** takes" in prose(at)
    assert "100% of only 3 rows. That is too few to be sure" in prose(at)
    assert charts(at)[0]["data"][0]["text"] == ["36%", "+44", "+27", "−7", "100%"]
    assert at.dataframe[0].value.iloc[0].tolist() == [0, "Sunny", "36%", "60% of only 5 rows"]
    app.workspace.explain.split_column.set("Wind")
    assert "No split on this row's path tests this column" in prose(app.open("explain"))

    at = show(app, ExplainTab.WHAT_IF)
    assert "Sunny → **Overcast**" in prose(at) and "High → **Normal**" in prose(at)
    at.multiselect[0].set_value(["any Wind"]).run()
    assert "None found" in prose(app.settle())
    at.multiselect[0].set_value(["any Humidity"]).run()
    cards = prose(app.settle())
    app.at.button("try 0").click().run()
    assert prose(show(app, ExplainTab.WHAT_IF)) == cards
    assert app.workspace.own.typed_row.value == {"Humidity": "Normal"}
    text = prose(show(app, ExplainTab.ONE_ROW))
    assert "Prediction: Yes" in text and "with Humidity = Normal typed in" in text


def test_a_row_is_found_by_identifier_and_follows_the_rule_and_the_cutoff(app):
    workspace = with_small_forest(app.use_sample("churn")).workspace
    workspace.own.voting.set("soft")
    workspace.own.cutoff.set(0.0)
    at = show(app, ExplainTab.ONE_ROW)
    at.text_input[0].set_value(" c10027 ").run()
    assert app.settle().number_input[0].value == 27 and "Prediction: Yes" in prose(at)
    row = workspace.data.table.frame.iloc[[26]]
    assert charts(at)[0]["data"][0]["x"][-1] == pytest.approx(
        as_estimator(workspace.forest).predict_proba(row, "soft")[0, 1]
    )
    at.text_input[0].set_value("nobody").run()
    assert "No row has" in at.toast[0].value and app.settle().number_input[0].value == 27
    assert "None found" in prose(show(app, ExplainTab.WHAT_IF))


def test_it_starts_on_the_top_of_predicts_list_and_stays_there(app):
    workspace = with_small_forest(app.use_sample("churn")).workspace
    top = app.open("predict").dataframe[0].value["row"].iloc[0]
    assert show(app, ExplainTab.ONE_ROW).number_input[0].value == top != workspace.dataset.test.numbers[0]
    workspace.own.class_of_interest.set("No")
    assert show(app, ExplainTab.ONE_ROW).number_input[0].value == top
    new = workspace.data.table.frame[:40].to_csv(index=False).encode()
    app.open("predict").file_uploader[-1].upload("new.csv", new).run()
    top = app.settle().dataframe[0].value["row"].iloc[0]
    at = show(app, ExplainTab.ONE_ROW)
    assert (at.number_input[0].value, at.selectbox("row source").value) == (top, "to score")


def test_beside_a_test_file_each_files_rows_are_explained_under_their_own_numbers(app):
    content = b"x,class\n" + b"1,a\n2,b\n" * 20
    data = app.use_file("old.csv", content).workspace.data
    app.workspace.data = Data(data.source, data.table, data.recipe, Upload("test.csv", b"x,class\n2,b\n1,a\n"))
    app.workspace.model_kind.set("tree")
    show(app, ExplainTab.ONE_ROW).number_input[0].set_value(2).run()
    assert "Prediction: a" in prose(app.settle()) and "a test row" in prose(app.at)
    app.at.selectbox("row source").set_value("training file").run()
    app.settle().number_input[0].set_value(2).run()
    assert "Prediction: b" in prose(app.settle()) and "a test row" not in prose(app.at)


def test_a_table_with_a_subtotal_keeps_its_row_numbers_when_it_is_also_scored(app):
    lines = [f"north,{n},{'ab'[n > 9]}\n" for n in range(20)]
    content = "".join(["region,x,class\n", *lines[:5], "Subtotal,10,\n", *lines[5:]]).encode()
    workspace = with_small_forest(app.use_file("sales.csv", content)).workspace
    app.open("predict").file_uploader[-1].upload("sales.csv", content).run()
    assert sorted(app.settle().dataframe[0].value["row"]) == list(range(1, len(workspace.data.table.frame) + 1))
    assert len(workspace.data.table.frame) == 20


def test_awkward_names_stay_text(app):
    with_small_forest(app.use_file(AWKWARD.name, AWKWARD.read_bytes()))
    for tab in ExplainTab:
        assert not any("<b>bold" in label for chart in charts(show(app, tab)) for label in ticks(chart))
    app.workspace.explain.measure.set(Measure.IMPORTANCE)
    assert all("&lt;b&gt;bold&lt;/b&gt;" in ticks(chart) for chart in charts(show(app, ExplainTab.OVERALL)))


def test_an_opened_model_is_explained_without_its_table(app):
    file = BytesIO()
    write_model(app.use_sample("iris").workspace.tree, file)
    app.use_sample("play_football").workspace.open_model(Upload("iris.glasswood", file.getvalue()))
    assert "A model file holds no rows" in prose(app.open("explain"))
    assert "petal" in ticks(charts(show(app, ExplainTab.ONE_ROW))[0])[1]
    assert "1 change" in prose(show(app, ExplainTab.WHAT_IF))
    new = load_sample("iris").frame[::10].to_csv(index=False).encode()
    app.workspace.predict.file_to_score.set(Upload("new.csv", new))
    assert "on 15 scored rows" in prose(show(app, ExplainTab.OVERALL))
    show(app, ExplainTab.ONE_ROW).selectbox("row source").set_value("to score").run()
    app.settle().number_input[0].set_value(1).run()
    assert "Prediction: setosa" in prose(app.settle())
    app.at.number_input[0].set_value(15).run()
    assert "Prediction: virginica" in prose(app.settle())
    frame = load_sample("iris").frame[::5]
    in_millimetres = frame.assign(**{name: 10 * values for name, values in frame.select_dtypes("number").items()})
    app.workspace.shared.labelled_file.set(Upload("labelled.csv", in_millimetres.to_csv(index=False).encode()))
    at = show(app, ExplainTab.OVERALL)
    assert "on 30 labelled rows" in prose(at) and at.warning


def test_a_change_for_a_group_is_the_librarys_and_is_kept_only_when_asked(app):
    workspace = with_small_forest(app.use_sample("churn")).workspace
    show(app, ExplainTab.GROUP).selectbox("lever").set_value("support_calls").run()
    app.settle().number_input[0].set_value(0.0).run()
    app.settle().selectbox("lever group").select_index(1).run()
    at, (column, category) = app.settle(), workspace.explain.tried_lever.value.where
    forest, X = as_estimator(workspace.forest).set_params(voting=workspace.own.voting.value), workspace.dataset.test.X
    effect = forest.lever_effect(X[X[column] == category], "support_calls", at_most=0)
    before, after = (effect.n_rows * each["Yes"] for each in (effect.before, effect.after))
    assert f"goes from {before:.0f} to {after:.0f} (" in prose(at) and prose(at).count("no proof of cause") == 1
    assert workspace.explain.lever.value is None
    at.checkbox[0].check().run()
    app.settle().selectbox("lever").set_value("contract").run()
    assert "instead of support_calls lowered to at most 0" in app.settle().checkbox[0].label
    assert workspace.explain.lever.value == Lever("support_calls", "at_most", 0, (column, category))
    workspace.explain.levers.set({"monthly_charge": "down", "contract": "better"})
    assert saving.load(BytesIO(saving.saved_bytes(workspace))).project == workspace.project


def test_a_number_is_explained_in_its_own_units_and_words(app):
    lines = [f'{n % 7},{"abc"[n % 3]},"${20_000 * (n % 7) + 50_000 * (n % 3 == 1) + 90 * n:,}"\n' for n in range(200)]
    workspace = with_small_forest(app.use_file("homes.csv", "".join(["rooms,area,price\n", *lines]).encode())).workspace
    workspace.shared.row_number.set(1)
    for tab in ExplainTab:
        said = prose(show(app, tab)) + str(
            [(ticks(each), each["layout"]["xaxis"].get("title")) for each in charts(app.at)]
        )
        assert not re.search(r"(?i)\b(class|share|accuracy|cut-off|points)\b", said), tab
    assert "mean estimate of price over the" in said
    assert "**rooms = 0** takes away \\$" in prose(show(app, ExplainTab.ONE_ROW))
    *terms, total = (
        int(re.sub(r"&#36;|,", "", each).replace("−", "-")) for each in charts(app.at)[0]["data"][0]["text"]
    )
    assert sum(terms) == total
    show(app, ExplainTab.WHAT_IF).number_input("amount").set_value(70_000.0).run()
    estimates = re.findall(r"Estimate: \S+ → \*\*\\\$([\d,]+)", prose(app.settle()))
    assert estimates and all(int(each.replace(",", "")) >= 70_000 for each in estimates)
    write_model(workspace.forest, file := BytesIO())
    workspace.open_model(Upload("homes.glasswood", file.getvalue()))
    assert "is counted from the average, \\$" in prose(show(app, ExplainTab.ONE_ROW))
    assert "1 change" in prose(show(app, ExplainTab.WHAT_IF))
