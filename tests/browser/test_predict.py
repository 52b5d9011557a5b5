from io import StringIO

import pandas as pd
from click.testing import CliRunner

from dashboard.cli import main
from engine import load_sample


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
    load_sample("penguins").frame.to_csv(rows, index=False)
    visitor.open("predict", sample="penguins", task="export", voting="entropy").click("Forest", "radio")
    model, report = (download(visitor, label, tmp_path) for label in ("Model", "Report"))
    visitor.click("Whom first", "radio").upload(rows).click("Download")
    for option in ("Add the rank", "Add the top 3 reasons"):
        visitor.page.get_by_text(option).click()
        visitor.idle()
    predictions = download(visitor, "CSV", tmp_path)

    printed = CliRunner().invoke(main, ["predict", str(model), str(rows), "--rank", "--reasons", "3"]).stdout
    assert pd.read_csv(StringIO(printed)).equals(pd.read_csv(predictions).drop(columns="row"))
    assert (pd.read_csv(predictions).eval("prediction == species")).mean() > 0.95
    visitor.page.goto(report.as_uri())
    assert visitor.page.get_by_role("heading", name="Confusion matrix: forest, entropy voting").is_visible()
