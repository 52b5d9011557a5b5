"""Which rows are ranked: those of a file to score, or the table's own, held out or without a class."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine import InputError
from engine.reading import AbsentColumns, Matching, Table
from engine.scoring import Batch, matching_for

from .. import text
from ..chosen import Chosen
from ..components.column_matcher import matching_menu, matching_offer
from ..components.reading_form import reading_form
from ..components.uploader import table_uploader
from ..state import Choice, Upload
from ..state.choices.predict import FILE_ROWS, SCORED_ROWS, UNLABELLED_ROWS
from ..studied import TO_SCORE, file_batch, rows_batch, study, table_of, table_to_score

LONGEST_FILE_NAME = 24


def file_taker(chosen: Chosen, below: DeltaGenerator) -> None:
    """The uploader. A file that cannot be scored does not displace the last; the ways to mend it go `below`."""
    choices = chosen.workspace.predict

    def take(upload: Upload) -> None:
        choices.refused_file.set(upload)
        choices.search.set("")

    table_uploader("Rows to predict", take, help="Columns are matched by name, and any others are kept.")
    if (upload := choices.refused_file.value) is None:
        with below:
            _check_file_in_use(chosen)
        return
    try:
        file_batch(chosen, upload)
    except InputError as error:
        with below:
            _refusal(chosen, choices.refused_file, error, partial(choices.refused_file.set, None))
        return
    choices.file_to_score.set(upload)
    choices.refused_file.set(None)
    choices.source.set(FILE_ROWS)
    choices.row_in_file.set(None)
    if not chosen.typed_row.value:
        study(chosen.workspace, chosen.typed_row, None)
    choices.page.set(1)
    choices.with_reasons.set(False)


def _check_file_in_use(chosen: Chosen) -> None:
    """The model's columns can change under the file that is listed. One left from another table is passed over."""
    choices = chosen.workspace.predict
    if (upload := choices.file_to_score.value) and choices.source.value == FILE_ROWS:
        try:
            file_batch(chosen, upload)
        except InputError as error:
            _refusal(chosen, choices.file_to_score, error, partial(choices.source.set, SCORED_ROWS))


def _refusal(chosen: Chosen, kept: Choice[Upload | None], error: InputError, dismiss: Callable[[], None]) -> None:
    """Why a file cannot be scored, with an offer to match its columns or to read it another way."""
    upload = kept.value
    assert upload
    if isinstance(error, AbsentColumns):
        buttons = matching_offer(upload, error.lack, _matching(chosen, upload), kept.set)
    else:
        st.error(text.markdown(error))
        buttons = st.container(horizontal=True, vertical_alignment="center")
    with buttons:
        _reading_options(chosen, kept)
        st.button("Dismiss", key=f"dismiss {kept.name}", on_click=dismiss, type="tertiary")


def source_switch(chosen: Chosen) -> str | None:
    """The controls that choose the rows, where there is a choice. Returns which they are, or None if there are none."""
    choices, titles = chosen.workspace.predict, {}
    upload = choices.file_to_score.value
    if upload and table_of(chosen, TO_SCORE):
        titles[FILE_ROWS] = text.markdown(text.shortened(upload.name, LONGEST_FILE_NAME))
    if chosen.rows:
        titles[SCORED_ROWS] = f"{chosen.rows.name.title()} rows"
    if _unlabelled(chosen):
        titles[UNLABELLED_ROWS] = "Rows without a target"
    if not titles:
        return None
    source = choices.source.value if choices.source.value in titles else next(iter(titles))
    if len(titles) > 1:
        options: dict = {"required": True, "label_visibility": "collapsed", "format_func": titles.__getitem__}
        st.segmented_control("Rows", titles, **options, **replace(choices.source, get=lambda: source).bind())
    if source == FILE_ROWS and upload:
        _reading_options(chosen, choices.file_to_score)
        matching_menu(upload, partial(_matching, chosen, upload), choices.file_to_score.set)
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


def _reading_options(chosen: Chosen, kept: Choice[Upload | None]) -> None:
    """The controls that overrule how a file is read. Left alone, it is read as the training table was."""
    upload = kept.value
    assert upload

    def option(keyword: str, default: Any = None) -> dict[str, Any]:
        def change(value: Any) -> None:
            if file := kept.value:
                kept.set(replace(file, options=file.options | {keyword: value}))

        value = upload.options.get(keyword, default)
        return Choice(f"{kept.name} {keyword}", lambda: value, change).bind()

    with st.popover("Reading options", icon=":material/tune:"):
        st.caption("Left alone, the file is read as the training table was, wherever it does not speak for itself.")
        reading_form(upload.options, _table_or_none(chosen, upload), option, new_rows=True)


def _matching(chosen: Chosen, upload: Upload) -> Matching:
    return chosen.memo(("matching", upload), lambda: matching_for(chosen.model, table_to_score(chosen, upload)))


def _table_or_none(chosen: Chosen, upload: Upload) -> Table | None:
    try:
        return table_to_score(chosen, upload)
    except InputError:
        return None
