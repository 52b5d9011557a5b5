"""The download of ranked rows: in their file's order and style, with rank and reasons if they are wanted."""

from collections.abc import Hashable
from io import BytesIO

import streamlit as st

from engine.rendering import top_reasons
from engine.scoring import Batch, Output, Ranking

from .. import text
from ..background import in_background
from ..chosen import Chosen

N_REASONS = 3
WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
FINDING = "Finding every row's reasons"


def download_menu(chosen: Chosen, batch: Batch, ranking: Ranking, key: Hashable) -> None:
    """`key` changes whenever the ranking does."""
    choices, model = chosen.workspace.predict, chosen.model
    label = model.classes_.tolist()[ranking.positive]
    with st.popover("Download", type="primary", icon=":material/download:"):
        st.caption("Every row in the file's order, with its number, its cells, the prediction and the shares.")
        with_rank = st.checkbox("Add the rank", **choices.with_rank.bind())
        reasons = None
        if st.checkbox(f"Add the top {N_REASONS} reasons", **choices.with_reasons.bind()):
            reasons = in_background(
                chosen.workspace,
                FINDING,
                lambda progress: top_reasons(model, batch.X, N_REASONS, label, progress),
                chosen.scope,
                key,
                "rows",
            )
            if reasons is None:
                return
        else:
            chosen.workspace.drop_job(FINDING)
        _buttons(Output(batch, numbered=True, ranking=ranking if with_rank else None, reasons=reasons))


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
