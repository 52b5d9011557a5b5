"""The report that the dashboard gives, and the user's names on its pages."""

import re
from io import BytesIO

import pytest

from dashboard.selected_model import selected_model
from dashboard.state import ModelKind, Upload
from dashboard.state.page_choices import PredictTask
from engine.explaining import Lever
from engine.metrics import Capacity, Costs
from engine.rendering import words_of
from engine.storage import read_model
from tests.engine.rendering.test_report import Page, staff


def staff_file(seed, n_rows=200, older=0):
    X, left, _ = staff(seed, n_rows)
    return X.assign(age=X["age"] + older, left=left).to_csv(index_label="id").encode()


@pytest.fixture
def download(app, monkeypatch):
    """Return what a button on Export would give, on a table of staff with a small forest."""
    app.use_file("staff.csv", staff_file(0)).workspace.forest_controls.n_estimators.set(5)
    app.workspace.predict.task.set(PredictTask.EXPORT)
    files = {}
    monkeypatch.setattr("streamlit.download_button", lambda label, content, *_, **__: files.update({label: content}))

    def content(label):
        app.open("predict")
        return files[label]()

    return content


def test_the_report_holds_what_was_chosen_on_each_page_and_names_nobody_until_asked(app, download):
    workspace = app.workspace
    workspace.predict.file_to_score.set(Upload("next.csv", staff_file(1, older=50)))
    text = Page(download("Report")).text
    assert "changed since training: “age”" in text and not re.search(r"E\d-\d|By group|a change would", text)

    workspace.predict.report_title.set("Leavers <2026>")
    workspace.predict.report_top.set(4)
    workspace.matrix.by.set("overtime")
    workspace.own.cutoff.set(Capacity(30))
    workspace.explain.lever.set(Lever("overtime", "to", "never"))
    page = Page(download("Report"))
    assert page.text.startswith("Leavers <2026>") and "With overtime set to “never”" in page.text
    assert len(re.findall(r"E1-\d+", page.between("The top of the list", "Where it fails"))) == 4
    n_left = (staff(1, 200)[1] == "yes").sum()
    assert f"in next.csv, the forest flags 30 as “yes”. Of the {n_left} that really are “yes”" in page.text
    assert "By overtime, with 95% intervals" in page.text

    workspace.own.cutoff.set(Costs(4, 1))
    text, selected, test = Page(download("Report")).text, selected_model(workspace), workspace.dataset.test
    predicted = selected.predictor.predict(test.X)
    cost = 4 * sum((test.y == "yes") & (predicted == "no")) + sum((test.y == "no") & (predicted == "yes"))
    assert f"Its mistakes cost {cost}:" in text


def test_a_saved_model_keeps_the_names_and_is_compared_either_way_round(app, download):
    workspace = app.workspace
    workspace.own.rows_name.set("employees")
    workspace.own.outcome_name.set("quit")
    saved = download("Model")
    assert words_of(read_model(BytesIO(saved))).are("yes") == "quit"

    workspace.open_model(Upload("old.glasswood", saved))
    workspace.shared.labelled_file.set(Upload("later.csv", staff_file(2)))
    workspace.matrix.versus.set(ModelKind.TREE)
    page = Page(download("Report"))
    assert "of the 200 employees quit" in page.text and "The current tree is wrong on" in page.text

    workspace.model_kind.set(ModelKind.TREE)
    workspace.matrix.versus.set(ModelKind.OPENED)
    assert "old.glasswood is wrong on" in Page(download("Report")).between("Whether it still holds", "Appendix")


@pytest.mark.parametrize("kind", [ModelKind.TREE, ModelKind.FOREST])
def test_a_number_has_its_currency_and_no_word_of_classes(app, download, kind):
    X, _, pay = staff(0, 90)
    workspace = app.use_file("pay.csv", X.assign(price=pay.map("${:,.0f}".format)).to_csv().encode()).workspace
    workspace.forest_controls.n_estimators.set(5)
    workspace.model_kind.set(kind)
    workspace.predict.report_top.set(2)
    text = Page(download("Report")).text
    assert f"The mean price of the 90 rows is ${pay.round().mean():,.0f}" in text and "typically off by $" in text
    assert not re.findall("class|accura|share|cut-?off", text, re.IGNORECASE)
