"""The report's download, and the choices of what it holds."""

from dataclasses import replace
from typing import Literal

import streamlit as st

from engine import InputError
from engine.evaluation import assess, outcomes_of
from engine.preparation import Rows
from engine.reading import Table
from engine.rendering import ReportRequest, ReportSource, Rival, lever_text, report_html
from engine.wording import listed

from .. import text
from ..background import single_tree
from ..batches import ranked_by
from ..components.widgets import download
from ..labelled_file import TRAINING_TABLE, is_its_training_table
from ..model_in_use import for_listed_rows, listed_source, row_sources, source_batch
from ..panels.reasons import chosen_lever
from ..panels.rivals import MODELS, rival_rows, rival_titles
from ..selected_model import CUTOFF_FLATTERY, SelectedModel, selected_model
from ..state import ModelKind
from ..state.page_choices import LONGEST_NOTE, LONGEST_TITLE, MOST_LISTED, RankedRows

MENU_WIDTH = 380
LEARNED_ALL_ROWS = "The model in use has the same settings, and went on to learn from the held-out rows too."


def report_button(in_use: SelectedModel, type: Literal["primary", "secondary"] = "secondary") -> None:
    """The report on the visitor's own models, or on an opened one with labelled rows. A primary one has options."""
    selected = in_use.scored.under_policy()
    workspace, rows, table = selected.workspace, selected.rows, selected.table
    if rows is None or table is None:
        if type == "primary":
            st.caption(f"For a report, give the model a labelled file on {selected.words.errors_page}.")
        return
    models, parts = [selected], selected.data.dataset.parts if selected.data else [rows]
    if selected.data and (other := workspace.forest if selected.kind == ModelKind.TREE else single_tree(workspace)):
        models.append(selected_model(workspace, ModelKind(other.kind)))
    judge = next((each.judge for each in models if each.model.is_forest), None)
    source, asked = _source(selected, rows, table, in_use.held_out is not None), _request(in_use, selected, table)

    def content() -> str:
        found = assess([each.predictor for each in models], parts, judge, asked.policy)
        # They are read last, since a click here may also be what ends the typing of either.
        title, note = workspace.predict.report_title.value, workspace.predict.report_note.value
        return report_html(source, found, replace(asked, title=title, note=note))

    name = text.file_name(source.name, "-report.html")
    with st.container(horizontal=True, vertical_alignment="center"):
        download("Report", content, name, "text/html", type=type, width=120)
        if type == "primary":
            _options(selected, table)
        st.caption(text.markdown(_contents(selected, asked)), width="content")


def _source(selected: SelectedModel, rows: Rows, table: Table, has_learned_all_rows: bool) -> ReportSource:
    remarks = [CUTOFF_FLATTERY] * selected.chose_cutoff_on(rows.name) + [LEARNED_ALL_ROWS] * has_learned_all_rows
    if (data := selected.data) is None:
        warnings = [TRAINING_TABLE] * is_its_training_table(selected.workspace)
        return ReportSource(table.name, table, remarks=remarks, warnings=warnings)
    if data.test_file:
        remarks.insert(0, f"They are those of {data.test_file.name}.")
    seed = data.recipe.seed if len(data.dataset.parts) > 1 else None
    return ReportSource(data.table.name, table, [*data.table.notes, *data.dataset.notes], seed, remarks)


def _request(in_use: SelectedModel, selected: SelectedModel, table: Table) -> ReportRequest:
    """What has been chosen here and on the other pages."""
    workspace, is_new = selected.workspace, RankedRows.FILE in row_sources(in_use)
    n_top, origin = workspace.predict.report_top.value, RankedRows.FILE if is_new else listed_source(in_use)
    batch = source_batch(for_listed_rows(in_use, origin), origin) if origin and (n_top or is_new) else None
    return ReportRequest(
        lever=chosen_lever(selected),
        pulls_listed=is_new and workspace.explain.pulls_scored_rows.value,
        by=workspace.matrix.by.among(_group_columns(selected, table)).value,
        listed=batch,
        is_new=is_new,
        n_top=n_top,
        order=ranked_by(in_use, batch) if batch else None,
        rival=_rival(selected),
        policy=selected.policy,
    )


def _group_columns(selected: SelectedModel, table: Table) -> list[str]:
    assert selected.rows
    return [name for name in table.frame if name not in (table.identifier, selected.rows.y.name)]


def _rival(selected: SelectedModel) -> Rival | None:
    """The model beside this one on the page of errors, if just one of the two was opened from a file."""
    workspace, rows = selected.workspace, selected.rows
    name = workspace.matrix.versus.value
    if not (rows and name in MODELS and name in rival_titles(workspace) and ModelKind.OPENED in (name, selected.kind)):
        return None
    if rows is selected.training or (name == ModelKind.FOREST and workspace.forest is None):
        return None
    rival = selected_model(workspace, ModelKind(name))
    try:
        own, caution = rival_rows(selected, rival, rows)
    except InputError:  # which that page has shown
        return None
    outcomes = rival.memo(
        ("outcomes", rows, rival.policy), lambda: outcomes_of(rival.predictor, own.X, own.y, policy=rival.policy)
    )
    return Rival(f"The current {rival.kind}" if rival.data else rival.source_name, outcomes, caution)


def _contents(selected: SelectedModel, asked: ReportRequest) -> str:
    extras = [
        asked.lever and lever_text(asked.lever, selected.model.schema),
        asked.listed and asked.n_top and f"the top {asked.n_top} by name",
        asked.by and f"errors by {asked.by}",
        asked.listed and asked.is_new and f"changes in {asked.listed.table.name}",
        asked.rival and "a second model",
    ]
    held = [text.shortened(each, 50) for each in extras if isinstance(each, str) and each]
    return f"The {selected.model.kind}'s findings, " + (f"with {listed(held)}." if held else "to pass on or print.")


def _options(selected: SelectedModel, table: Table) -> None:
    workspace, choices, words = selected.workspace, selected.workspace.predict, selected.words
    menu = st.popover("Options", type="tertiary", icon=":material/tune:", key="report options", on_change="rerun")
    if not menu.open:
        return
    with menu.container(width=MENU_WIDTH):
        st.text_input("Title", max_chars=LONGEST_TITLE, autocomplete="off", **choices.report_title.bind())
        st.text_area("A note under the title", max_chars=LONGEST_NOTE, height=68, **choices.report_note.bind())
        columns = _group_columns(selected, table)
        with st.container(horizontal=True, wrap=False):
            about = text.markdown(f"How many {words.rows} to name, with their reasons. 0 names nobody.")
            st.number_input("Top of the list", 0, MOST_LISTED, step=5, help=about, **choices.report_top.bind())
            by = workspace.matrix.by.among(columns).keyed("report")
            st.selectbox("Errors by", ["", *columns], format_func=lambda name: name or "(no group)", **by.bind())
        st.caption(f"Choose a lever on Explain, and a second model on {words.errors_page}.")
