"""A file in, and the same rows out with their predictions."""

from dataclasses import replace
from io import BytesIO

import streamlit as st

from engine.reading import Table
from engine.scoring import Batch, Output, read_for
from engine.wording import counted

from .. import text
from ..chosen import Chosen, file_name
from ..components.uploader import uploader
from ..matrix.tables import ROW_HEIGHT, fitted_height
from ..state import Choice, Upload

PREVIEW_ROWS = 100
PREVIEW_COLUMNS = 60
PREVIEW_SHARES = 10
MOST_NOTES_OPEN = 3


def file_scoring(chosen: Chosen) -> None:
    kept = chosen.workspace.predict.file_to_score

    def take(upload: Upload) -> None:
        if len(_table(chosen, upload).layout.sheets) <= 1:  # another sheet may have the columns that this lacks
            _batch(chosen, upload)  # a file that cannot be scored does not displace the last
        kept.set(upload)

    help = "Text, Excel, ODS, Parquet or ARFF. Columns are matched by name, and any others are kept."
    uploader("Rows to predict", take, help=help)
    if upload_kept := kept.value:
        table = _table(chosen, upload_kept)
        if len(table.layout.sheets) > 1:
            _sheet_picker(table, upload_kept, kept)
        _results(_batch(chosen, upload_kept), upload_kept.name)


def _batch(chosen: Chosen, upload: Upload) -> Batch:
    return chosen.memo(("batch", upload), lambda: Batch.of(chosen.model, _table(chosen, upload)))


def _table(chosen: Chosen, upload: Upload) -> Table:
    def read() -> Table:
        with st.spinner("Reading the file", show_time=True):
            return read_for(chosen.model, BytesIO(upload.content), name=upload.name, odd_rows="keep", **upload.options)

    return chosen.workspace.memo("data", ("table to score", chosen.columns_key, upload), read)


def _sheet_picker(table: Table, upload: Upload, kept: Choice[Upload | None]) -> None:
    def pick(name: str | None) -> None:
        kept.set(replace(upload, options={"sheet": name}))

    st.selectbox("Sheet", table.layout.sheets, width=240, **Choice("sheet", lambda: table.layout.sheet, pick).bind())


def _results(batch: Batch, name: str) -> None:
    def content() -> bytes:
        file = BytesIO()
        Output(batch, numbered=True).write_csv(file, like_source=True)
        return file.getvalue()

    with st.container(horizontal=True, vertical_alignment="center"):
        style: dict = {"type": "primary", "icon": ":material/download:", "on_click": "ignore"}
        st.download_button("Download predictions", content, file_name(name, "-predictions.csv"), "text/csv", **style)
        first = f"; the first {PREVIEW_ROWS} are below" * (batch.n_rows > PREVIEW_ROWS)
        st.markdown(f"**{text.markdown(name)}**: {counted(batch.n_rows, 'row')}{first}.")
    if batch.notes:
        is_short = len(batch.notes) <= MOST_NOTES_OPEN
        with st.container() if is_short else st.expander(counted(len(batch.notes), "note")):
            st.caption("  \n".join(map(text.markdown, batch.notes)))

    prediction, *shares = Output(batch).added[: 1 + PREVIEW_SHARES]
    values, rows = batch.shares(slice(PREVIEW_ROWS)), batch.typed[:PREVIEW_ROWS].to_pandas().iloc[:, :PREVIEW_COLUMNS]
    for place, share in enumerate(shares):
        rows.insert(place, share, values[:, place])
    rows.insert(0, prediction, batch.model.classes_[batch.places(values)].astype(str))
    st.dataframe(
        rows,
        column_config={share: st.column_config.NumberColumn(format="%.3f") for share in shares},
        hide_index=True,
        row_height=ROW_HEIGHT,
        height=fitted_height(len(rows), 10),
        alt="The first rows, with their predictions and class shares",
    )
