from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd

from dashboard.predict.form import MOST_FIELDS, MOST_OPTIONS
from dashboard.state import Data, ForestSettings, Upload
from engine import ID3Classifier, load_sample, save_model
from engine.estimators.functions import as_estimator
from engine.models import Edit
from engine.rendering import fine_share

MODELS = Path(__file__).parents[2] / "data" / "models"


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label.removesuffix(" :orange-badge[changed]") == label)


def show(app, task="row", model="tree"):
    app.workspace.forest_settings = ForestSettings(n_estimators=10)
    app.workspace.predict.task.set(task)
    app.workspace.model_kind.set(model)
    return app.open("predict")


def captions(at):
    return " ".join(caption.value for caption in at.caption)


def test_changing_a_field_changes_the_answer_and_can_be_undone(app):
    app.workspace.own.class_of_interest.set("No")
    at = show(app)
    assert at.subheader[0].value == "Prediction: No" and "Outlook = Sunny and Humidity = High" in captions(at)
    labelled(at.selectbox, "Humidity").select("Normal").run()
    assert at.subheader[0].value == "Prediction: Yes" and "“No” has 0% of only 2 rows" in captions(at)
    assert "too few to be sure" in captions(at)
    assert at.info[0].value.startswith("Before: **No** (100% for “No”). After: **Yes** (0% for “No”).")
    labelled(at.selectbox, "Outlook").set_value(None).run()
    assert "“No” has 36% of only 14 rows" in captions(at) and "No branch of “Outlook”" in captions(at)
    labelled(at.button, "Undo my changes").click().run()
    assert at.subheader[0].value == "Prediction: No"


def test_the_forests_answer_and_a_picked_trees_are_the_models_own(app):
    at = show(app.use_sample("penguins"), model="forest")
    labelled(at.number_input, "Row").set_value(40).run()
    labelled(at.selectbox, "Tree").set_value(3).run()
    forest, row = as_estimator(app.workspace.forest), app.workspace.data.table.frame.iloc[[39]]
    expected = [f"Prediction: {forest.predict(row)[0]}", f"Tree 4 says: {forest.ballots(row)[0, 3]}"]
    assert [each.value for each in at.subheader] == expected
    assert f"has {fine_share(forest.predict_proba(row).max())}." in captions(at)


def test_a_wide_table_with_many_categories_gets_a_short_form(app):
    numbers = np.arange(2 * MOST_OPTIONS + 20)
    X = pd.DataFrame({f"n{i}": 0.0 for i in range(100)} | {"shop": np.char.add("s", (numbers // 2).astype(str))})
    file = BytesIO()
    save_model(ID3Classifier().fit(X, numbers // 2 % 2), file)
    at = show(app)
    labelled(at.file_uploader, "A model file").upload("wide.glasswood", file.getvalue()).run()
    assert len(labelled(at.selectbox, "shop").options) == MOST_OPTIONS
    assert len(at.number_input) == MOST_FIELDS - 1
    at.multiselect[0].select("n99").run()
    assert at.number_input[0].label == "n99"


def test_a_file_is_scored_and_a_bad_one_loses_nothing(app):
    app.workspace.own.class_of_interest.set("No")
    at = show(app, "file")
    content = b"wind,humidity,temperature,outlook\nWeak,High,Hot,Sunny\nWeak,High,Hot,Fog\n"
    labelled(at.file_uploader, "Rows to predict").upload("new.csv", content).run()
    assert app.settle().dataframe[0].value["prediction"].tolist() == ["No", "Yes"]
    assert any("in 1 row: “Fog”" in each.value for each in at.markdown)
    labelled(at.file_uploader, "Rows to predict").upload("bad.csv", b"wind,humidity\nWeak,High\n").run()
    assert "“Outlook”" in at.error[0].value
    assert at.dataframe[0].value["prediction"].tolist() == ["No", "Yes"]

    labelled(at.button, "Dismiss").click().run()
    assert "test rows flagged" in show(app.use_sample("penguins"), "file").subheader[0].value
    assert not [each for each in at.segmented_control if "new.csv" in each.options]
    at = show(app.use_sample("play_football"), "file")
    assert "new.csv" in labelled(at.segmented_control, "Rows").options


def test_a_saved_model_opens_with_its_own_rule_and_a_damaged_one_loses_nothing(app):
    at, content = show(app), (MODELS / "forest.glasswood").read_bytes()
    labelled(at.file_uploader, "A model file").upload("birds.glasswood", content).run()
    assert "birds.glasswood" in captions(at) and "performance voting" in captions(at)
    labelled(at.file_uploader, "A model file").upload("cut.glasswood", content[:900]).run()
    assert "damaged" in at.error[0].value
    assert labelled(at.selectbox, "island").value == "Biscoe"


def test_the_snippet_for_a_hand_edited_tree_loads_its_file(app):
    assert "ID3Classifier()" in show(app, "export").code[0].value
    app.workspace.edit(Edit(0, "Wind"))
    code = show(app, "export").code[0].value
    assert "by hand" in code and "load_model('Play-Football-tree.glasswood')" in code


def test_held_out_rows_are_ranked_under_the_cut_off_with_their_reasons(app):
    workspace = app.use_sample("churn").workspace
    workspace.own.cutoff.set(0.2)
    at, test = show(app, "file", "forest"), workspace.dataset.test
    label = workspace.own.class_of_interest.value
    shares = pd.Series(
        as_estimator(workspace.forest)
        .predict_proba(test.X, workspace.own.voting.value)[:, as_estimator(workspace.forest).classes_ == label]
        .ravel(),
        test.numbers,
    )
    flagged = shares.round(9) >= 0.2
    assert at.subheader[0].value == f"{flagged.sum()} of {len(shares)} test rows flagged as “{label}”"
    assert (
        f"{(test.y == label).sum()} that really are “Yes”, {(test.y[flagged.to_numpy()] == label).sum()} are"
        in captions(at)
    )
    assert f"“{label}” from a share of 20%" in captions(at)
    shown = at.dataframe[0].value
    assert shown["row"].tolist() == shares.sort_values(ascending=False, kind="stable").index[:100].tolist()
    assert shown["reason_1"].str.fullmatch(r".+ = .+: [+−]\d+ points").all()

    labelled(at.text_input, "Find a row").set_value(test.identifiers.iloc[-1].lower()).run()
    found = app.settle().dataframe[0].value
    assert found[["row", "actual"]].to_numpy().tolist() == [[test.numbers[-1], test.y.iloc[-1]]]


def test_a_misread_file_gets_a_warning_that_reading_options_can_end(app):
    content = (MODELS.parent / "cases" / "points_as_thousands.csv").read_bytes()
    app.workspace.use(Data.from_upload(Upload("old.csv", content, {"decimal": ","})))
    app.workspace.predict.file_to_score.set(Upload("new.csv", content, {"decimal": "."}))
    app.workspace.predict.source.set("file")
    at = show(app, "file")
    assert "“Einkommen”" in at.warning[0].value and "outside its training range" in at.warning[0].value
    labelled(at.selectbox, "Decimal mark").set_value(None).run()
    shown = app.settle().dataframe[0].value
    assert not at.warning and shown["prediction"].equals(shown["actual"])


def test_a_typed_marker_is_missing_and_a_far_number_gets_a_warning(app):
    content = b"age,y\n" + b"20,a\n30,a\n60,b\n70,b\n-999,b\n"
    app.workspace.use(Data.from_upload(Upload("ages.csv", content, {"missing": ["-999"]})))
    at = show(app)
    for age, prediction, warning in [(-999, "b", "read as missing"), (-998, "a", "outside its training range")]:
        labelled(at.number_input, "age").set_value(age).run()
        assert at.subheader[0].value == f"Prediction: {prediction}" and warning in at.warning[0].value


def test_the_rule_and_cut_off_of_ones_own_forest_leave_an_opened_model_alone(app):
    app.workspace.open_model(Upload("birds.glasswood", (MODELS / "forest.glasswood").read_bytes()))
    app.workspace.own.voting.set("entropy")
    app.workspace.own.cutoff.set(0.1)
    assert "set_params(cutoff=None, voting='performance')" in show(app, "export", "opened").code[0].value
    assert "cutoff={'Yes': 0.1}" in show(app, "export", "forest").code[0].value


def test_the_tables_rows_without_a_class_can_be_ranked(app):
    app.use_file("mixed.csv", b"age,y\n20,a\n25,\n30,a\n60,b\n65,\n").workspace.predict.source.set("unlabelled")
    at = show(app, "file")
    assert at.subheader[0].value == "1 of 2 rows flagged as “b”" and "fewer than 20 rows is unsure" in captions(at)
    assert [name for name in at.dataframe[0].value if name.startswith("reason")] == ["reason_1"]
    assert at.dataframe[0].value[["row", "share"]].to_numpy().tolist() == [
        [5, "100% of only 1 row"],
        [2, "0% of only 2 rows"],
    ]


def test_a_file_whose_columns_have_other_names_is_matched_only_when_asked_and_can_be_matched_again(app):
    at, choices = show(app, "file"), app.workspace.predict
    content = b"sky,heat,Humidity,Wind,later\nSunny,Hot,High,Weak,Overcast\n"
    labelled(at.file_uploader, "Rows to predict").upload("new.csv", content).run()
    assert [labelled(at.selectbox, name).value for name in ("Outlook", "Temperature")] == ["sky", "heat"]
    assert choices.file_to_score.value is None
    labelled(at.selectbox, "Temperature").set_value("sky").run()
    assert "“sky” is matched to “Outlook” and" in labelled(at.button, "Use these columns").click().run().error[0].value
    labelled(at.selectbox, "Temperature").set_value("heat").run()
    labelled(at.button, "Use these columns").click().run()
    assert app.settle().dataframe[0].value["prediction"].tolist() == ["No"]
    labelled(at.selectbox, "Outlook").set_value("later").run()
    labelled(at.button, "Use these columns").click().run()
    assert app.settle().dataframe[0].value["prediction"].tolist() == ["Yes"]
    assert "match = {'Outlook': 'later', 'Temperature': 'heat'}" in show(app, "export").code[0].value


def test_an_opened_models_labelled_file_can_be_matched_too(app):
    app.workspace.open_model(Upload("birds.glasswood", (MODELS / "forest.glasswood").read_bytes()))
    content = load_sample("penguins").frame.rename(columns={"island": "place"}).to_csv(index=False).encode()
    at = app.open("matrix")
    labelled(at.file_uploader, "A table with this model's columns and the true classes").upload("b.csv", content).run()
    labelled(at.button, "Use these columns").click().run()
    assert "Measured on **344 rows**" in captions(app.settle())


def test_typed_cells_that_another_row_displaces_can_be_had_back(app):
    at = show(app)
    labelled(at.selectbox, "Humidity").select("Normal").run()
    labelled(at.number_input, "Row").set_value(3).run()
    assert any("Set aside: the typed row" in each.value for each in at.markdown)
    labelled(at.button, "Undo that").click().run()
    assert (labelled(at.number_input, "Row").value, labelled(at.selectbox, "Humidity").value) == (1, "Normal")


def test_an_uploaded_textbook_table_is_not_smoothed_to_one_answer(app):
    app.use_file("days.csv", load_sample("play_football").frame.to_csv(index=False).encode())
    at = app.open("predict")
    assert at.subheader[0].value == "10 of 14 training rows flagged as “Yes”" and "left it out" in captions(at)


def test_the_shuffling_experiment_is_named_where_the_forest_is_used(app):
    app.workspace.forest_settings = ForestSettings(n_estimators=5, shuffled_share=0.8)
    at = app.open("predict")
    assert any("80% of your forest is shuffled" in each.value for each in at.markdown)
    labelled(at.button, "Undo that").click().run()
    assert app.workspace.forest_settings == ForestSettings(n_estimators=5)


def test_picking_a_row_that_cannot_be_read_says_so_and_keeps_the_last(app):
    rows = ["Sunny,Hot,High,Weak"] * 30
    rows[1] = "Sunny,Hot,Hi,gh,Weak"
    file = Upload("new.csv", "\n".join(["Outlook,Temperature,Humidity,Wind", *rows]).encode())
    app.workspace.predict.file_to_score.set(file)
    app.workspace.predict.row_in_file.set(3)
    at = labelled(show(app).number_input, "Row").set_value(2).run()
    assert at.toast[0].value.startswith("Row 2 has no answer") and labelled(at.number_input, "Row").value == 3


def test_one_row_starts_on_the_top_of_the_list_of_those_who_are_still_no(app):
    app.use_sample("churn").workspace.predict.learns_all_rows.set(True)
    listed = show(app, "file", "forest").dataframe[0].value
    number = labelled(show(app, "row", "forest").number_input, "Row").value
    assert app.workspace.data.table.frame["churn"][number - 1] != app.workspace.own.class_of_interest.value
    assert number in listed.iloc[0].tolist()
