from io import StringIO

import pandas as pd
from click.testing import CliRunner
from playwright.sync_api import expect

from dashboard.cli import main
from dashboard.components.tables import ROW_HEIGHT
from dashboard.state import Data
from engine import load_model

HEADER_HEIGHT = 35


def download(visitor, label, folder):
    with visitor.page.expect_download() as arriving:
        visitor.click(label)
    path = folder / arriving.value.suggested_filename
    arriving.value.save_as(path)
    return path


def test_an_unseen_category_can_be_typed(visitor):
    outlook = visitor.open("predict").page.get_by_role("combobox", name="Outlook")
    outlook.fill("Fog")
    outlook.press("Enter")
    assert "Prediction: Yes" in visitor.idle().text and "64% of only 14 rows" in visitor.text


def test_the_downloaded_model_gives_the_dashboards_predictions_on_the_command_line(visitor, tmp_path):
    rows = tmp_path / "rows.csv"
    data = Data.from_sample("penguins")
    # The dashboard alone knows the training rows, and scores them with the trees that left them out.
    data.table.frame.drop(index=data.dataset.training.X.index).to_csv(rows, index=False)
    visitor.open("predict", sample="penguins", task="export", voting="entropy").click("Forest", "radio")
    model, report = (download(visitor, label, tmp_path) for label in ("Model", "Report"))
    visitor.click("Who comes first", "radio").upload(rows).click("Download")
    visitor.click("All", "radio")
    predictions = download(visitor, "CSV", tmp_path)

    printed = CliRunner().invoke(main, ["predict", str(model), str(rows), "--sort", "--reasons", "3"]).stdout
    assert pd.read_csv(StringIO(printed)).equals(pd.read_csv(predictions).drop(columns="row"))
    assert (pd.read_csv(predictions).eval("prediction == species")).mean() > 0.95
    visitor.page.goto(report.as_uri())
    assert visitor.page.get_by_text("Forest, entropy voting: the confusion matrix").is_visible()


def test_the_sql_is_for_the_chosen_database_and_the_onnx_is_the_saved_model(visitor, tmp_path):
    visitor.open("predict", sample="rents", task="export", model="tree").select("Database", "PostgreSQL")
    model, sql, onnx = (download(visitor, label, tmp_path) for label in ("Model", "SQL", "ONNX"))
    assert sql.read_text(encoding="utf-8") == load_model(model).to_sql(dialect="postgresql")
    assert onnx.read_bytes() == load_model(model).to_onnx()


def test_the_model_the_typed_row_and_the_file_outlast_a_change_of_columns_and_lead_to_explain(visitor, tmp_path):
    rows = pd.DataFrame({"sure": [0, 1] * 30, "vague": [0, 0, 0, 1, 0, 1] * 10, "class": ["no", "yes"] * 30})
    rows.to_csv(tmp_path / "old.csv", index=False)
    (tmp_path / "new.csv").write_text(
        "customer_id,sure,vague\n" + "".join(f"C-{n},{int(n > 2)},0\n" for n in range(1, 8))
    )
    page = visitor.load(tmp_path / "old.csv").go_to("predict").click("Tree", "radio").page
    assert "5 of 7 rows flagged as “yes”" in visitor.upload(tmp_path / "new.csv").text

    page.locator(".dvn-scroller").click(position={"x": 35, "y": HEADER_HEIGHT + 1.5 * ROW_HEIGHT})
    page.wait_for_url("**/explain*")
    expect(visitor.idle().page.get_by_role("textbox", name="Find a row")).to_have_value("C-4")
    vague = visitor.go_to("predict").click("One row", "radio").page.get_by_role("spinbutton", name="vague")
    vague.fill("1")
    vague.press("Enter")
    assert "Before: yes" in visitor.idle().text

    box = visitor.go_to("data").page.get_by_test_id("stDataFrame").first.bounding_box()
    page.mouse.click(box["x"] + 31, box["y"] + HEADER_HEIGHT + ROW_HEIGHT / 2, delay=50)
    expect(page.get_by_text("1 of 2 in use")).to_be_visible()
    text = visitor.idle().go_to("predict").text
    assert "Before: no" in text and "After: yes" in text and "vague: 0 → 1" in text and "Node " in text
    assert "0 of 7 rows flagged as “yes”" in visitor.click("Who comes first", "radio").text


def test_another_list_is_a_fresh_table_that_starts_at_its_top(visitor):
    table = visitor.open("predict", sample="penguins").click("Who comes first", "radio").page.locator(".dvn-scroller")
    table.evaluate("table => table.scrollTop = 300")
    table.click(position={"x": 400, "y": 100})
    visitor.idle()
    expect(table).to_have_js_property("scrollTop", 300)
    visitor.click("Forest", "radio")
    expect(table).to_have_js_property("scrollTop", 0)
