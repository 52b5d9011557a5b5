import gc
import io
import json
import re
import weakref
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from dashboard import text
from dashboard.data import columns, target
from dashboard.state.keep_folder import KeepFolder
from dashboard.state.store import STORE
from engine.models import Edit
from engine.preparation import Split
from engine.reading import kind_of

PETS = b"id,size,colour,pet\n" + b"".join(
    b"K%d,%d,%s,%s\n" % (n, n % 7, [b"red", b"Red", b"NA"][n % 3], [b"cat", b"dog"][n % 2]) for n in range(60)
)


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label.startswith(label))


def upload(at, name, content, label="Upload a table"):
    labelled(at.file_uploader, label).upload(name, content)
    return at.run()


def words(at):
    return " ".join(element.value for element in [*at.markdown, *at.caption, *at.warning, *at.info])


def edit_columns(at, edits):
    """Send what the browser does after an edit; `AppTest` has no way to edit a table."""
    states = at._tree.get_widget_states()
    edited = json.dumps({"edited_rows": edits, "added_rows": [], "deleted_rows": []})
    states.widgets.add(id=at.dataframe[0].proto.id, string_value=edited)
    return at._run(states)


def predict_it(at, form):
    return at.segmented_control(key="target form").set_value(form).run()


@pytest.fixture
def at(app):
    return app.use_file("pets.csv", PETS).open("data")


def test_it_opens_on_play_football_with_its_gains_and_offers_other_samples(app):
    at = app.open("data")
    gains = at.dataframe[0].value.set_index("name")["gain"]
    assert gains.to_dict() == pytest.approx(
        {"Outlook": 0.2468, "Temperature": 0.0292, "Humidity": 0.1518, "Wind": 0.0481}, abs=1e-4
    )
    assert "too few to split" in words(at)
    at.selectbox(key="sample").select("identifier").run()
    assert "Day" in app.workspace.dataset.features and "Data: **Identifier trap**" in words(at)


def test_an_upload_shows_its_notes_and_leaves_out_the_identifier(app):
    at = upload(app.open("data"), "pets.csv", PETS)
    assert app.workspace.dataset.features == ("size", "colour")
    assert at.dataframe[0].value["remark"].tolist() == ["likely identifier", "", ""]
    assert "“red” into “Red”" in words(at) and "**39** training · **9** validation · **12** test" in words(at)


def test_a_pasted_table(app):
    at = app.open("data")
    at.text_area(key="pasted").set_value("città\ty\nRoma\tsì\nBari\tno\n")
    labelled(at.button, "Use this table").click().run()
    assert (app.workspace.dataset.features, app.workspace.dataset.classes) == (("città",), ("no", "sì"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "an image"), (b"a,b\n1,x\n1,x\n", "one class")],
)
def test_a_failed_load_leaves_the_table_already_loaded(app, at, content, cause):
    before = app.workspace.data
    upload(at, "bad.csv", content)
    assert cause in at.error[0].value and not at.exception
    assert app.workspace.data is before and len(at.dataframe[1].value) == 60


def test_an_upload_past_the_limit_is_refused(at, monkeypatch):
    monkeypatch.setattr("dashboard.components.uploader.MAX_UPLOAD_BYTES", 10)
    assert "upload limit" in upload(at, "large.csv", PETS).error[0].value


def test_a_refused_file_can_be_tried_with_other_options(app, at):
    assert "no rows" in upload(at, "one.csv", b"a,b\n").error[0].value
    assert "one class" in upload(at, "two.csv", b"a,b\nc,d\n").error[0].value
    at.number_input(key="retry header_row").set_value(0).run()
    assert not at.error and app.workspace.dataset.classes == ("b", "d")


def test_reading_options_overrule_the_reader_and_keep_other_choices(app, at):
    at.number_input(key="split_seed").set_value(7).run()
    labelled(at.toggle, "Merge spellings").set_value(False).run()
    labelled(at.multiselect, "Means missing").select("NA").run()
    data = app.workspace.data
    assert list(data.table.frame["colour"].cat.categories) == ["Red", "red"] and data.recipe.seed == 7
    labelled(at.selectbox, "Separator").select(";").run()
    assert at.error and app.workspace.data is data
    assert labelled(at.selectbox, "Separator").value is None


def test_another_sheet(app):
    book = io.BytesIO()
    with pd.ExcelWriter(book, engine="openpyxl") as writer:
        for name in ("first", "second"):
            pd.DataFrame({"x": [5, 3], name: ["a", "b"]}).to_excel(writer, sheet_name=name, index=False)
    at = app.use_file("book.xlsx", book.getvalue()).open("data")
    labelled(at.multiselect, "Means missing").select("NA").run()
    at.selectbox(key="sheet").select("second").run()
    assert app.workspace.dataset.target == "second" and app.workspace.data.table.settings.missing == ("?", "NA")


def test_columns_can_be_left_out_and_switched(app, at):
    edit_columns(at, {"2": {"used": False}})
    assert app.workspace.dataset.features == ("size",)
    edit_columns(at, {"2": {"used": False}, "1": {"kind": "categorical"}})
    assert app.workspace.dataset.features == ("size",)
    assert kind_of(app.workspace.dataset.training.X["size"]) == "categorical"
    assert "at least one is needed" in edit_columns(at, {"1": {"used": False}}).error[0].value
    assert "holds no numbers" in edit_columns(at, {"2": {"kind": "numeric"}}).error[0].value


def test_a_numeric_target_in_bands(app, at):
    at.selectbox(key="target").select("size").run()
    predict_it(at, "In bands")
    at.selectbox(key="bands").select(2).run()
    assert app.workspace.dataset.classes == ("1: up to 3", "2: over 3")
    assert app.workspace.dataset.features == ("colour", "pet")


def test_the_split_and_a_separate_test_file(app, at):
    at.slider(key="Test rows").set_value(40).run()
    assert len(app.workspace.dataset.test.y) == 24
    assert "“size”" in upload(at, "wrong.csv", b"colour,pet\nred,cat\n", "Or test").error[0].value
    upload(at, "new.csv", b"PET,colour,size\ncat,RED,1\nfish,red,2\n", "Or test")
    assert app.workspace.dataset.test.y.tolist() == ["cat", "fish"] and "class “fish”" in words(at)
    labelled(at.button, "Stop testing").click().run()
    assert len(app.workspace.dataset.test.y) == 24


def test_typed_edges_make_the_bands_until_a_number_of_bands_is_chosen(app, at):
    at.selectbox(key="target").select("size").run()
    predict_it(at, "In bands")
    at.text_input(key="edges").set_value("4, 1").run()
    assert app.workspace.dataset.classes == ("1: up to 1", "2: 1 to 4", "3: over 4")
    assert (at.selectbox(key="bands").value, at.text_input(key="edges").value) == (3, "1; 4")
    assert "runs from 0 to 6" in at.text_input(key="edges").set_value("9").run().error[0].value
    at.selectbox(key="bands").select(2).run()
    assert app.workspace.dataset.classes == ("1: up to 3", "2: over 3")


def test_a_word_for_missing_numbers_is_missing_in_the_test_file_too(app):
    at = app.use_file("birds.csv", b"mass,sex,y\n3,male,a\nNA,NA,b\n4,female,a\n5,male,b\n").open("data")
    upload(at, "new.csv", b"mass,sex,y\n1.5,NA,a\n", "Or test")
    dataset = app.workspace.dataset
    assert (dataset.training.X["sex"].isna().sum(), dataset.test.X["sex"].isna().sum()) == (1, 1)
    assert "marked note" not in words(at)


def test_a_test_file_is_read_again_under_the_training_tables_decimal_mark(app):
    at = app.use_file("loans.csv", b"income;y\n84.361;a\n5.015;b\n").open("data")
    upload(at, "new.csv", b"income;y\n7.250;a\n", "Or test")
    labelled(at.selectbox, "Decimal mark").select(",").run()
    assert app.workspace.dataset.test.X["income"].tolist() == [7250]


def test_no_widget_keeps_a_replaced_table(app, at):
    at.selectbox(key="target").select("size").run()
    upload(at, "new.csv", b"colour,pet,size\nred,cat,1\n", "Or test")
    data = app.workspace.data
    old = [weakref.ref(each) for each in (data, data.table, data.table.frame, data.dataset, data.test_table)]
    del data
    upload(at, "other.csv", b"a,b\n1,x\n2,y\n")
    gc.collect()
    assert [each() for each in old] == [None] * len(old)


def test_a_wide_table_has_its_other_gains_measured_on_request(app, at, monkeypatch):
    monkeypatch.setattr(columns, "FIRST_GAINS", 2)
    assert at.run().dataframe[0].value["gain"].isna().tolist() == [False, False, True]
    labelled(at.button, "Measure the gain of the other 1 column").click().run()
    assert at.dataframe[0].value["gain"].notna().all()


def test_a_redraw_computes_nothing_from_the_rows(at, monkeypatch):
    for module, name in ((columns, "column_overview"), (columns, "_first_rows"), (target, "class_balance")):
        monkeypatch.setattr(module, name, None)
    assert not at.run().error and len(at.dataframe) == 2


def test_the_uploader_says_where_a_file_is_kept(app, monkeypatch, tmp_path):
    assert "server's memory" in labelled(app.open("data").file_uploader, "Upload a table").help
    monkeypatch.setattr(STORE, "folder", KeepFolder(tmp_path))
    assert "server's disk" in labelled(app.open("data").file_uploader, "Upload a table").help


def test_a_saved_project_or_model_opens_from_the_upload_box(app):
    stored = Path(__file__).parents[2] / "data"
    model = (stored / "models" / "forest.glasswood").read_bytes()
    at = upload(app.open("data"), "birds.glasswood", model)
    assert at.subheader[0].value == "Upload the rows to rank" and "birds.glasswood" in words(at)
    assert "birds.glasswood" in words(app.open("grow"))
    assert "damaged" in upload(app.open("data"), "cut.glasswood", model[:900]).error[0].value
    project = stored / "projects" / "format-1.glasswood-project"
    at = upload(app.at, project.name, project.read_bytes())
    assert not at.error and "größe" in at.dataframe[-1].value


def test_a_test_file_whose_columns_have_other_names_is_offered_a_matching(app, at):
    upload(at, "later.csv", b"ref,length,hue,animal\nZ1,3,red,cat.\nZ2,5,NA,dog.\n", "Or test on")
    assert "has no columns named “size”, “colour” and “pet”" in words(at) and app.workspace.data.test_file is None
    labelled(at.button, "Use these columns").click().run()
    test = app.workspace.dataset.test
    assert (test.X["size"].tolist(), test.y.tolist()) == ([3, 5], ["cat", "dog"])
    assert "has no columns" not in words(at) and labelled(at.selectbox, "pet").value == "animal"


def test_a_target_that_the_test_file_lacks_is_refused_with_the_remedy(app, at):
    app.workspace.use(app.workspace.data.with_recipe(features=("colour",)))
    upload(app.open("data"), "new.csv", b"colour,pet\nred,cat\n", "Or test")
    assert "first stop testing on that file" in at.selectbox(key="target").select("size").run().error[0].value


def test_the_rents_are_a_number_with_the_variance_that_each_column_removes(app):
    at = app.use_sample("rents").open("data")
    gains = at.dataframe[0].value.set_index("name")["gain"]
    rents = app.workspace.data.table.frame
    by_area = rents["Rent"].groupby(rents["Area"] > 50).transform("mean").var(ddof=0)
    assert (gains["Location"], gains["Area"]) == pytest.approx((335 / 5.5, by_area / 5.5))
    assert text.markdown("From $30.00 to $100.00. Mean $60.00, median $65.00.") in words(at)
    assert not re.search("class|accuracy|share|cut-off", words(at), re.IGNORECASE)


def test_a_number_its_bands_and_another_target_each_come_back_as_they_were_left(app):
    at, workspace = app.use_sample("rents").open("data"), app.workspace
    workspace.edit(Edit(0, "Floor"))
    workspace.own.voting.set("performance")
    workspace.forest_controls.n_estimators.set(7)
    as_number = replace(workspace.project, earlier_targets=())
    predict_it(at, "In bands").text_input(key="edges").set_value("50").run()
    assert workspace.tree.classes.names == ["1: up to 50", "2: over 50"] and workspace.own.voting.value == "majority"
    workspace.own.cutoff.set(0.3)
    in_bands = replace(workspace.project, earlier_targets=())
    for name in ("Balcony", "Rent"):
        at.selectbox(key="target").select(name).run()
    assert replace(workspace.project, earlier_targets=()) == in_bands
    for form, project in (("As a number", as_number), ("In bands", in_bands), ("As a number", as_number)):
        assert not predict_it(at, form).error
        assert replace(workspace.project, earlier_targets=()) == project
    assert workspace.tree.tree.growth.overrides and workspace.tree.quantity.mean == 60


def test_the_column_of_groups_is_out_of_use_until_it_is_ticked(app, at):
    app.workspace.use(app.workspace.data.with_split(Split("group", "size")))
    shown = at.run().dataframe[0].value.set_index("name").loc["size"]
    assert (shown["used"], shown["remark"]) == (False, "marks the groups")
    edit_columns(at, {"1": {"used": True}})
    assert app.workspace.dataset.features == ("size", "colour")


def test_a_constant_target_gets_one_sentence_and_loses_nothing(app):
    at = app.use_file("flats.csv", b"area,fee,price\n30,7.5,$1\n55,7.5,$4\n41,7.5,$9\n").open("data")
    assert "always 7.5" in at.selectbox(key="target").select("fee").run().error[0].value
    assert at.selectbox(key="target").value == "price" and app.workspace.tree.tree.n_leaves == 3
