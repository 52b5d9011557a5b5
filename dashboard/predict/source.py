"""Which rows are ranked: those of a file to score, or the model's own held-out rows."""

from dataclasses import replace
from typing import Any

import streamlit as st

from engine import InputError
from engine.reading import Table
from engine.scoring import Batch

from .. import text
from ..chosen import Chosen
from ..components.reading_form import reading_form
from ..components.uploader import table_uploader
from ..state import Choice, Upload
from ..studied import file_batch, table_to_score

LONGEST_FILE_NAME = 24


def file_taker(chosen: Chosen) -> None:
    """The uploader. A file that cannot be scored does not displace the last, and can be tried with other options."""
    choices = chosen.workspace.predict

    def take(upload: Upload) -> None:
        choices.refused_file.set(upload)
        choices.search.set("")

    table_uploader("Rows to predict", take, help="Columns are matched by name, and any others are kept.")
    if (upload := choices.refused_file.value) is None:
        return
    try:
        file_batch(chosen, upload)
    except InputError as error:
        st.error(text.markdown(error))
        with st.container(horizontal=True):
            reading_options(chosen, choices.refused_file, "Try other options")
            st.button("Dismiss", on_click=choices.refused_file.set, args=(None,), type="tertiary")
        return
    choices.file_to_score.set(upload)
    for lapsed in (choices.refused_file, choices.row_in_file, choices.ranks_own_rows, choices.page):
        lapsed.set(lapsed.default)


def shown_file(chosen: Chosen) -> Upload | None:
    """The file to score, unless the model's own rows are ranked."""
    choices = chosen.workspace.predict
    return None if choices.ranks_own_rows.value and chosen.rows else choices.file_to_score.value


def shown_batch(chosen: Chosen) -> Batch | None:
    if upload := shown_file(chosen):
        return file_batch(chosen, upload)
    rows, table = chosen.rows, chosen.table
    if rows is None or table is None:
        return None
    return chosen.memo("own batch", lambda: Batch.of_rows(chosen.model, table, rows))


def source_switch(chosen: Chosen) -> None:
    choices, rows = chosen.workspace.predict, chosen.rows
    if (upload := choices.file_to_score.value) is None:
        return
    if rows:
        titles = {
            False: text.markdown(text.shortened(upload.name, LONGEST_FILE_NAME)),
            True: f"{rows.name.title()} rows",
        }
        options: dict = {"required": True, "label_visibility": "collapsed", "format_func": titles.__getitem__}
        st.segmented_control("Rows", titles, **options, **choices.ranks_own_rows.bind())
    if shown_file(chosen):
        reading_options(chosen, choices.file_to_score, "Reading options")


def reading_options(chosen: Chosen, kept: Choice[Upload | None], label: str) -> None:
    """The controls that overrule how a file is read. Left alone, it is read as the training table was."""
    upload = kept.value
    assert upload

    def option(keyword: str, default: Any = None) -> dict[str, Any]:
        def change(value: Any) -> None:
            if file := kept.value:
                kept.set(replace(file, options=file.options | {keyword: value}))

        value = upload.options.get(keyword, default)
        return Choice(f"{kept.name} {keyword}", lambda: value, change).bind()

    with st.popover(label, icon=":material/tune:"):
        st.caption("Left alone, the file is read as the training table was, wherever it does not speak for itself.")
        reading_form(upload.options, _table_or_none(chosen, upload), option, new_rows=True)


def _table_or_none(chosen: Chosen, upload: Upload) -> Table | None:
    try:
        return table_to_score(chosen, upload)
    except InputError:
        return None
