"""What the reader decided, and the controls that overrule it."""

from dataclasses import replace
from typing import Any

import streamlit as st

from engine.reading import UNSETTLED_DATES, with_kinds
from engine.wording import Note, named

from .. import text
from ..components.reading_form import DATE_ORDERS, reading_form
from ..state import Data, Upload, Workspace
from .changes import control, with_table
from .sources import load

MOST_NOTES = 30
NOTES_SHOWN_WHOLE = 4


def notes_to_check(data: Data) -> list[Note]:
    """The notes on guesses that only the file's owner can confirm."""
    return [note for note in [*data.dataset.notes, *data.table.notes] if note.kind == "doubt"]


def other_notes(data: Data) -> list[Note]:
    """The rest, less those on columns that start left out, which the column table marks."""
    return [note for note in [*data.dataset.notes, *data.table.notes] if note.kind not in ("doubt", "left_out")]


def notes(workspace: Workspace) -> None:
    data = workspace.data
    lines = [f"- :orange-badge[Check] {text.markdown(note)}" for note in notes_to_check(data)]
    lines += [f"- {text.markdown(note)}" for note in other_notes(data)]
    if len(lines) > MOST_NOTES:
        lines[MOST_NOTES:] = [f"- {len(lines) - MOST_NOTES:,} more notes are not shown."]
    if lines:
        with st.container(height="content" if len(lines) <= NOTES_SHOWN_WHOLE else 230, border=False, key="notes"):
            st.markdown("\n".join(lines))


def date_order(workspace: Workspace) -> None:
    """Ask which comes first, the day or the month, where some dates cannot be used until that is said."""
    if names := [name for name, why in workspace.data.table.left_out.items() if why == UNSETTLED_DATES]:
        st.segmented_control(
            text.markdown(f"To use {named(names)}, say how the dates are written"),
            list(DATE_ORDERS),
            format_func=DATE_ORDERS.__getitem__,
            **control(workspace, "date order", None, lambda data, order: _read_again(data, dates=order)),
        )


def sheet_picker(workspace: Workspace) -> None:
    layout = workspace.data.table.layout
    if len(layout.sheets) > 1:
        bound = control(workspace, "sheet", layout.sheet, lambda data, sheet: _read_again(data, sheet=sheet))
        st.selectbox("Sheet", layout.sheets, **bound)


def reading_options(workspace: Workspace) -> None:
    if not isinstance(upload := workspace.data.source, Upload):
        return
    options = upload.options

    def option(keyword: str, default: Any) -> dict[str, Any]:
        return control(
            workspace, keyword, options.get(keyword, default), lambda data, new: _read_again(data, **{keyword: new})
        )

    with st.popover("Reading options", icon=":material/tune:"):
        reading_form(options, workspace.data.table, option)


def second_try(workspace: Workspace) -> None:
    """The same options for a file that was refused, since the wrong separator or header row may be why."""
    refused = workspace.data_page.refused_upload
    if not (refused.value and refused.value.content):
        return
    name, options = refused.value.name, refused.value.options

    def option(keyword: str, default: Any) -> dict[str, Any]:
        def retry(data: Data, new: Any) -> Data:
            return load(workspace, _with_options(refused.value, {keyword: new})) if refused.value else data

        return control(workspace, f"retry {keyword}", options.get(keyword, default), retry)

    with st.popover(f"Try other options for {text.markdown(text.shortened(name, 40))}", type="tertiary"):
        reading_form(options, None, option)


def _with_options(upload: Upload, options: dict[str, Any]) -> Upload:
    return replace(upload, options=upload.options | options)


def _read_again(data: Data, **options: Any) -> Data:
    """The data with these reading options changed. The other options, and the kinds chosen, are kept."""
    if not isinstance(data.source, Upload):
        return data
    upload = _with_options(data.source, options)
    table = upload.read()
    if kinds := {name: kind for name, kind in data.table.conventions.kinds.items() if name in table.frame}:
        table = with_kinds(table, kinds)
    return with_table(data, table, source=upload)
