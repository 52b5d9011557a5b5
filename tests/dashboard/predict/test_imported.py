"""A model from scikit-learn, in the dashboard and on the command line."""

import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from dashboard.cli import main
from dashboard.navigation import PAGES
from dashboard.state import ModelKind, Upload
from dashboard.state.page_choices import ForestPanel, PredictTask, Trail
from engine import load_sample
from engine.metrics import Capacity
from engine.models import NOT_MEASURED

MODELS = Path(__file__).parents[2] / "data" / "models"
ROWS = load_sample("iris").frame[::3].to_csv(index=False)
CASES = [
    ("imported_forest", "species", ["Majority voting", "Soft voting"]),
    ("imported_number", "petal width (cm)", ["Equal voting"]),
]


@pytest.mark.parametrize(("name", "target", "rules"), CASES)
def test_every_page_opens_and_offers_only_the_rules_that_it_has(app, name, target, rules):
    workspace = app.workspace
    workspace.open_model(Upload("theirs.glasswood", (MODELS / f"{name}.glasswood").read_bytes()))
    workspace.shared.labelled_file.set(Upload("iris.csv", ROWS.encode()))
    workspace.shared.labelled_target.set(target)
    workspace.predict.task.set(PredictTask.ONE_ROW)
    workspace.forest_page.tab.set(ForestPanel.WEIGHTS)
    for page in PAGES:
        app.open(page)
    at = app.open("forest")
    assert at.info[0].value.startswith(NOT_MEASURED)
    assert [box.options for box in at.selectbox if box.label == "Voting rule"] == [rules]
    if name == "imported_forest":
        workspace.controls_of(ModelKind.OPENED).cutoff.set(Capacity(5))
        app.open("matrix")
        workspace.matrix.trail.set((workspace.matrix.trail.value[0], Trail(row=0)))
        assert any("the first 5," in each.value for each in app.open("matrix").markdown)


@pytest.mark.parametrize(("name", "target"), [case[:2] for case in CASES])
def test_the_commands_take_it(name, target, tmp_path, monkeypatch):
    def run(command, options=""):
        return CliRunner().invoke(main, [command, str(MODELS / f"{name}.glasswood"), *shlex.split(options)])

    monkeypatch.chdir(tmp_path)
    Path("iris.csv").write_text(ROWS)
    assert NOT_MEASURED in run("show").stdout and "It is scikit-learn's" in run("show", "--tree 1").stdout
    assert len(run("predict", "iris.csv --reasons 2").stdout.splitlines()) == 51
    assert run("evaluate", f"iris.csv --target '{target}' --report report.html").exit_code == 0
    assert "scikit-learn" in Path("report.html").read_text(encoding="utf-8")
    assert NOT_MEASURED in run("predict", "iris.csv --voting performance").stderr
