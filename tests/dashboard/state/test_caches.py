"""State and caches are apart: what a page shows follows from the project alone."""

from dashboard.state import Data, ForestSettings, Upload, Weighting, Workspace
from dashboard.state.store import STORE
from dashboard.state.visit import Visit
from engine.models import Edit

PAGES = ["explore", "forest", "matrix", "explain", "predict"]


def shown(at):
    """A page's sentences, figures, tables and charts."""
    return [
        [each.value for each in (*at.markdown, *at.caption, *at.metric)],
        [table.value.to_csv() for table in at.dataframe],
        [chart.proto.spec for chart in at.get("plotly_chart")],
    ]


def test_dropping_every_cache_changes_no_answer_and_no_project(app):
    workspace = app.use_sample("penguins").workspace
    workspace.forest_settings = ForestSettings(n_estimators=5, max_depth=2)
    workspace.model_kind.set("forest")
    workspace.own.voting.set("performance")
    workspace.own.cutoff.set(0.2)
    workspace.predict.task.set("file")
    for page in PAGES:  # which fills the caches with results that are about to go out of date
        app.open(page)

    workspace.edit(Edit(0, "island"))
    workspace.weighting = Weighting("out-of-bag", 8.0)
    rows = workspace.data.table.frame[::10].to_csv(index=False)
    workspace.predict.file_to_score.set(Upload("new.csv", rows.encode()))
    workspace.predict.source.set("file")
    pages = [shown(app.open(page)) for page in PAGES]
    project = workspace.project

    workspace.drop_caches()
    assert workspace.forest is None and not workspace.jobs and workspace.project == project
    assert shown(app.open(PAGES[-1])) == pages[-1] and workspace.project == project

    app.workspace = Workspace(Data.from_origin(project.origin), project)
    app.at.session_state["visit"] = Visit(STORE.add(app.workspace))
    assert [shown(app.open(page)) for page in PAGES] == pages
    assert app.workspace.project == project
