import io
import json

import pandas as pd
import pytest

from dashboard.data import columns, task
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
    app.use_file("book.xlsx", book.getvalue()).open("data").selectbox(key="sheet").select("second").run()
    assert app.workspace.dataset.target == "second"


def test_columns_can_be_left_out_and_switched(app, at):
    edit_columns(at, {"2": {"used": False}})
    assert app.workspace.dataset.features == ("size",)
    edit_columns(at, {"2": {"used": False}, "1": {"kind": "categorical"}})
    assert app.workspace.dataset.features == ("size",)
    assert kind_of(app.workspace.dataset.training.X["size"]) == "categorical"
    assert "at least one is needed" in edit_columns(at, {"1": {"used": False}}).error[0].value
    assert "holds no numbers" in edit_columns(at, {"2": {"kind": "numeric"}}).error[0].value


def test_a_numeric_target_in_bands_and_a_column_that_gives_the_target_away(app, at):
    at.selectbox(key="target").select("size").run()
    at.selectbox(key="bands").select(2).run()
    assert app.workspace.dataset.classes == ("1: up to 3", "2: over 3")
    assert app.workspace.dataset.features == ("colour", "pet")
    upload(at, "leak.csv", b"refund,churn\n" + b"paid,yes\nnone,no\n" * 5)
    assert "“refund” alone gives the target away" in at.warning[0].value


def test_the_split_and_a_separate_test_file(app, at):
    at.slider(key="test_share").set_value(40).run()
    assert len(app.workspace.dataset.test.y) == 24
    assert "“size”" in upload(at, "wrong.csv", b"colour,pet\nred,cat\n", "Or test").error[0].value
    upload(at, "new.csv", b"PET,colour,size\ncat,RED,1\nfish,red,2\n", "Or test")
    assert app.workspace.dataset.test.y.tolist() == ["cat", "fish"] and "class “fish”" in words(at)
    labelled(at.button, "Stop testing").click().run()
    assert len(app.workspace.dataset.test.y) == 24


def test_a_redraw_computes_nothing_from_the_rows(at, monkeypatch):
    for module, name in ((columns, "column_overview"), (columns, "_first_rows"), (task, "class_balance")):
        monkeypatch.setattr(module, name, None)
    assert not at.run().error and len(at.dataframe) == 2
