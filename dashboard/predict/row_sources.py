"""Which rows are ranked: those of a file to score, or some of the table's own."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine import InputError
from engine.models import matching_for
from engine.reading import AbsentColumns, Matching, Table
from engine.wording import quoted

from .. import text
from ..batches import file_batch, table_to_score
from ..components.column_matcher import matching_menu, matching_offer
from ..components.reading_form import reading_form
from ..components.uploader import table_uploader
from ..components.widgets import switch
from ..model_in_use import listed_source, row_sources
from ..selected_model import SelectedModel
from ..selected_row import score_file
from ..state import Choice, Upload
from ..state.page_choices import RankedRows

LONGEST_FILE_NAME = 24
LONGEST_CLASS = 16


def file_taker(selected: SelectedModel, below: DeltaGenerator) -> None:
    """The uploader. A file that cannot be scored does not displace the last; the ways to mend it go `below`."""
    choices = selected.workspace.predict

    def take(upload: Upload) -> None:
        choices.refused_file.set(upload)
        choices.search.set("")

    table_uploader("Rows to predict", take, help="Columns are matched by name, and any others are kept.")
    if (upload := choices.refused_file.value) is None:
        with below:
            _check_file_in_use(selected)
        return
    try:
        file_batch(selected, upload)
    except InputError as error:
        with below:
            _refusal(selected, choices.refused_file, error, partial(choices.refused_file.set, None))
        return
    score_file(selected.workspace, upload)
    choices.refused_file.set(None)
    choices.source.set(RankedRows.FILE)
    choices.reasons_for.set(choices.reasons_for.default)


def _check_file_in_use(selected: SelectedModel) -> None:
    """The model's columns can change under the file that is listed. One left from another table is passed over."""
    choices = selected.workspace.predict
    if (upload := choices.file_to_score.value) and choices.source.value == RankedRows.FILE:
        try:
            file_batch(selected, upload)
        except InputError as error:
            _refusal(selected, choices.file_to_score, error, partial(choices.source.set, RankedRows.SCORED))


def _refusal(
    selected: SelectedModel, kept: Choice[Upload | None], error: InputError, dismiss: Callable[[], None]
) -> None:
    """Why a file cannot be scored, with an offer to match its columns or to read it another way."""
    upload = kept.value
    assert upload
    if isinstance(error, AbsentColumns):
        buttons = matching_offer(upload, error.lack, _matching(selected, upload), kept.set)
    else:
        st.error(text.markdown(error))
        buttons = st.container(horizontal=True, vertical_alignment="center")
    with buttons:
        _reading_options(selected, kept)
        st.button("Dismiss", key=f"dismiss {kept.name}", on_click=dismiss, type="tertiary")


def source_switch(selected: SelectedModel) -> RankedRows | None:
    """The controls that choose the rows, where there is a choice. Returns which they are, or None if there are none."""
    choices = selected.workspace.predict
    if (source := listed_source(selected)) is None:
        return None
    upload, titles = choices.file_to_score.value, {each: _title(selected, each) for each in row_sources(selected)}
    if len(titles) > 1:
        switch("Rows", titles, replace(choices.source, get=lambda: source), titles.__getitem__)
    if source == RankedRows.FILE and upload:
        _reading_options(selected, choices.file_to_score)
        matching_menu(upload, partial(_matching, selected, upload), choices.file_to_score.set)
    return source


def _title(selected: SelectedModel, source: RankedRows) -> str:
    if source == RankedRows.FILE and (upload := selected.workspace.predict.file_to_score.value):
        return text.markdown(text.shortened(upload.name, LONGEST_FILE_NAME))
    if source == RankedRows.SCORED and selected.rows:
        return f"{selected.rows.name.title()} rows"
    if source == RankedRows.UNLABELLED:
        return "Rows without a target"
    return text.markdown(f"Everyone who is {others_phrase(selected)}")


def others_phrase(selected: SelectedModel) -> str:
    """The rows that are not of the class of interest, in words that follow "who is"."""
    names, positive = selected.predictor.classes.names, selected.model.positive
    word, name = ("still", names[1 - positive]) if len(names) == 2 else ("not", names[positive])
    return f"{word} {quoted(text.shortened(name, LONGEST_CLASS))}"


def _reading_options(selected: SelectedModel, kept: Choice[Upload | None]) -> None:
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
        reading_form(upload.options, _table_or_none(selected, upload), option, new_rows=True)


def _matching(selected: SelectedModel, upload: Upload) -> Matching:
    return selected.memo(("matching", upload), lambda: matching_for(selected.model, table_to_score(selected, upload)))


def _table_or_none(selected: SelectedModel, upload: Upload) -> Table | None:
    try:
        return table_to_score(selected, upload)
    except InputError:
        return None
