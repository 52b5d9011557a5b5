"""The download of ranked rows: in their file's order and style, with rank and reasons if they are wanted."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from io import BytesIO

import streamlit as st

from engine.models import FittedModel
from engine.rendering import top_reasons
from engine.scoring import Batch, Output, Ranking

from .. import text
from ..background import in_background
from ..selected_model import SelectedModel
from .downloads import report_button

MOST_REASONS = 3
MENU_WIDTH = 360
WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
FINDING = "Finding every row's reasons"


def n_reasons(model: FittedModel) -> int:
    return min(MOST_REASONS, len(model.schema.columns))


def download_menu(selected: SelectedModel, batch: Batch, ranking: Ranking, key: Hashable) -> None:
    """`key` changes whenever the ranking does."""
    with st.popover("Download", type="primary", icon=":material/download:"), st.container(width=MENU_WIDTH):
        st.caption("Every row in the file's order, with its number, its cells, the prediction and the shares.")
        if output := _output(selected, batch, ranking, key):
            _buttons(output)
        report_button(selected)


def _output(selected: SelectedModel, batch: Batch, ranking: Ranking, key: Hashable) -> Output | None:
    """The options, and what they ask for; or None, having drawn the progress of finding the reasons."""
    workspace, model = selected.workspace, selected.model
    with_rank = st.checkbox("Add the rank", **workspace.predict.with_rank.bind())
    output = Output(batch, numbered=True, ranking=ranking if with_rank else None)
    if not st.checkbox("Add the top reasons", **workspace.predict.with_reasons.bind()):
        workspace.jobs.drop(FINDING)
        return output
    work = partial(top_reasons, selected.predictor, batch.X, n_reasons(model), ranking.positive, voters=batch.voters)
    reasons = in_background(workspace, FINDING, work, selected.scope, key, "rows")
    return None if reasons is None else replace(output, reasons=reasons)


def _buttons(output: Output) -> None:
    def content(as_workbook: bool) -> bytes:
        file = BytesIO()
        if as_workbook:
            output.write_workbook(file)
        else:
            output.write_csv(file, like_source=True)
        return file.getvalue()

    name, refusal = text.file_name(output.batch.table.name, "-predictions"), output.why_no_workbook
    style: dict = {"icon": ":material/download:", "on_click": "ignore"}
    with st.container(horizontal=True):
        st.download_button("CSV", lambda: content(False), f"{name}.csv", "text/csv", **style)
        st.download_button(
            "Excel workbook", lambda: content(True), f"{name}.xlsx", WORKBOOK, disabled=bool(refusal), **style
        )
    for sentence in filter(None, [refusal, *output.notes]):
        st.caption(text.markdown(sentence))
