"""Which rows are ranked: those of a file to score, or the table's own, held out or without a class."""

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
from ..state.choices.predict import FILE_ROWS, SCORED_ROWS, UNLABELLED_ROWS
from ..studied import file_batch, rows_batch, study, table_to_score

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
    choices.refused_file.set(None)
    choices.source.set(FILE_ROWS)
    choices.row_in_file.set(None)
    if not chosen.typed_row.value:
        study(chosen.workspace, chosen.typed_row, None)
    choices.page.set(1)
    choices.with_reasons.set(False)


def source_switch(chosen: Chosen) -> str | None:
    """The controls that choose the rows, where there is a choice. Returns which they are, or None if there are none."""
    choices, titles = chosen.workspace.predict, {}
    if upload := choices.file_to_score.value:
        titles[FILE_ROWS] = text.markdown(text.shortened(upload.name, LONGEST_FILE_NAME))
    if chosen.rows:
        titles[SCORED_ROWS] = f"{chosen.rows.name.title()} rows"
    if _unlabelled(chosen):
        titles[UNLABELLED_ROWS] = "Rows without a class"
    if not titles:
        return None
    source = choices.source.value if choices.source.value in titles else next(iter(titles))
    if len(titles) > 1:
        options: dict = {"required": True, "label_visibility": "collapsed", "format_func": titles.__getitem__}
        st.segmented_control("Rows", titles, **options, **replace(choices.source, get=lambda: source).bind())
    if source == FILE_ROWS:
        reading_options(chosen, choices.file_to_score, "Reading options")
    return source


def source_batch(chosen: Chosen, source: str) -> Batch:
    upload, rows, table = chosen.workspace.predict.file_to_score.value, chosen.rows, chosen.table
    if source == FILE_ROWS and upload:
        return file_batch(chosen, upload)
    if source == UNLABELLED_ROWS and (unlabelled := _unlabelled(chosen)):
        return unlabelled
    assert rows and table
    return rows_batch(chosen, table, rows)


def _unlabelled(chosen: Chosen) -> Batch | None:
    data = chosen.workspace.data
    if chosen.is_opened or data.test_file:  # then a row's number is that in another file
        return None
    return chosen.memo("unlabelled batch", lambda: Batch.of_unlabelled(chosen.model, data.table, data.dataset))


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
