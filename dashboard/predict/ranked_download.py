"""The download of ranked rows: the list as it is on screen, or the rows in their file's order."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from io import BytesIO

import numpy as np
import streamlit as st

from engine.rendering import batch_reasons
from engine.scoring import TOP_ROWS, Batch, Output, Ranking

from .. import text
from ..background import in_background
from ..components.widgets import download
from ..selected_model import SelectedModel
from ..state.page_choices import ReasonsFor
from .report import report_button

MENU_WIDTH = 400
WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
FINDING = "Finding reasons to download"
ORDERS = {False: "As listed", True: "As in the file"}


def download_menu(selected: SelectedModel, batch: Batch, ranking: Ranking, key: Hashable) -> None:
    """`key` changes whenever the ranking does. No reasons are sought until the menu is opened."""
    menu = st.popover("Download", type="primary", icon=":material/download:", key="download list", on_change="rerun")
    with menu, st.container(width=MENU_WIDTH):
        if output := _output(selected, batch, ranking, key, bool(menu.open)):
            _buttons(output)
        report_button(selected)


def _output(selected: SelectedModel, batch: Batch, ranking: Ranking, key: Hashable, is_open: bool) -> Output | None:
    """The options, and what they ask for; or None, having drawn the progress of finding the reasons."""
    workspace, choices = selected.workspace, selected.workspace.predict
    order = f"All {selected.words.count(batch.n_rows)}, in order"
    st.segmented_control(
        text.markdown(order), ORDERS, format_func=ORDERS.__getitem__, required=True, **choices.in_file_order.bind()
    )
    is_ranked = not choices.in_file_order.value
    with_rank = is_ranked or st.checkbox("Add the rank", **choices.with_rank.bind())
    output = Output(batch, numbered=True, ranking=ranking if with_rank else None, is_ranked=is_ranked)

    leading = ranking.leading(TOP_ROWS)
    positions = {ReasonsFor.LEADING: leading, ReasonsFor.ALL: ranking.order, ReasonsFor.NONE: np.empty(0, np.intp)}
    titles = {
        ReasonsFor.LEADING: f"The {len(leading):,} flagged"
        if len(leading) == ranking.n_flagged
        else f"The top {len(leading):,}",
        ReasonsFor.ALL: "All",
        ReasonsFor.NONE: "None",
    }
    label_of = titles.__getitem__
    st.segmented_control(
        "Reasons for", titles, format_func=label_of, required=True, **choices.reasons_for.bind(label_of)
    )
    if not len(explained := positions[choices.reasons_for.value]):
        workspace.jobs.drop(FINDING)
        return output
    if not is_open:
        return None
    work = partial(batch_reasons, batch, explained, ranking.positive)
    reasons = in_background(workspace, FINDING, work, selected.scope, (key, len(explained)), "rows")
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
    with st.container(horizontal=True):
        download("CSV", lambda: content(False), f"{name}.csv", "text/csv")
        download("Excel workbook", lambda: content(True), f"{name}.xlsx", WORKBOOK, disabled=bool(refusal))
    for sentence in filter(None, [refusal, *output.notes]):
        st.caption(text.markdown(sentence))
