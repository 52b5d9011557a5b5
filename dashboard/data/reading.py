"""What the reader decided, and the controls that overrule it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from engine.reading import DEFAULT_MISSING, Table, with_kinds

from .. import text
from ..state import Data, Upload, Workspace
from .changes import control, with_table
from .sources import load, refused_upload

MOST_NOTES = 30
NOTES_SHOWN_WHOLE = 4
SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Spaces"}
DECIMALS = {".": "Point (1,234.5)", ",": "Comma (1.234,5)"}
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
    "mac-roman": "Old Macintosh",
}
ODD_ROWS = {"keep": "Keep them all", "skip": "Leave them all out"}
MISSING_WORDS = ["?", "NA", "N/A", "None", "null", "NULL", "-", "unknown"]


def notes(workspace: Workspace) -> None:
    said = [*workspace.dataset.notes, *workspace.data.table.notes]
    if len(said) > MOST_NOTES:
        said[MOST_NOTES:] = [f"{len(said) - MOST_NOTES:,} more notes are not shown."]
    if said:
        with st.container(height="content" if len(said) <= NOTES_SHOWN_WHOLE else 230, border=False, key="notes"):
            st.markdown("\n".join(f"- {text.markdown(note)}" for note in said))


def sheet_picker(workspace: Workspace) -> None:
    upload, layout = workspace.data.source, workspace.data.table.layout
    if isinstance(upload, Upload) and len(layout.sheets) > 1:

        def open_sheet(sheet: str) -> Data:
            return _read_again(workspace, replace(upload, options={"sheet": sheet}))

        st.selectbox("Sheet", layout.sheets, **control(workspace, "sheet", layout.sheet, open_sheet))


def reading_options(workspace: Workspace) -> None:
    if isinstance(upload := workspace.data.source, Upload):
        with st.popover("Reading options", icon=":material/tune:"):
            _options(workspace, upload, workspace.data.table)


def second_try(workspace: Workspace) -> None:
    """The same options for a file that was refused, since the wrong separator or header row may be why."""
    upload = refused_upload(workspace).value
    if upload and upload.content:
        with st.popover(f"Try other options for {text.markdown(text.shortened(upload.name, 40))}", type="tertiary"):
            _options(workspace, upload, None)


def _options(workspace: Workspace, upload: Upload, table: Table | None) -> None:
    """`table` is what the upload has been read as, or None if it was refused."""

    def option(keyword: str, default: Any = None) -> dict[str, Any]:
        def change(value: Any) -> Data:
            changed = replace(upload, options={**upload.options, keyword: value})
            return _read_again(workspace, changed) if table else load(workspace, changed)

        return control(
            workspace, keyword if table else f"retry {keyword}", upload.options.get(keyword, default), change
        )

    def select(label: str, keyword: str, names: Mapping[str, str], found: str | None, help: str | None = None) -> None:
        automatic = f"Automatic: {names.get(found, found)}" if found else "Automatic"
        st.selectbox(label, list(names), None, names.__getitem__, help=help, placeholder=automatic, **option(keyword))

    layout = table.layout if table else None
    has_rows = layout is None or layout.header_row is not None
    left, right = st.columns(2, width=560)
    with left:
        if layout is None or layout.separator:
            select("Separator", "separator", SEPARATORS, layout.separator if layout else None)
        if layout is None or layout.encoding:
            select("Encoding", "encoding", ENCODINGS, layout.encoding if layout else None)
        select("Decimal mark", "decimal", DECIMALS, table.conventions.decimal if table else None)
        if layout is None:
            st.text_input("Sheet of a workbook", None, placeholder="Automatic", **option("sheet"))
    with right:
        if has_rows:
            st.number_input(
                "Header row (0 for none)",
                min_value=0,
                value=None,
                placeholder=f"Automatic: {layout.header_row or 'none'}" if layout else "Automatic",
                help="The line of the file that names the columns, counting from 1.",
                **option("header_row"),
            )
            help = "Rows with too many or too few cells, and likely totals, units, footnotes and repeated headers."
            select("Odd rows", "odd_rows", ODD_ROWS, "keep short ones", help)
        st.multiselect(
            "Means missing in any column",
            list(dict.fromkeys([*MISSING_WORDS, *upload.options.get("missing", ())])),
            accept_new_options=True,
            placeholder="Only empty cells",
            help="Type to add your own, such as -999. Among numbers, NA, null and the like are always missing.",
            **option("missing", list(DEFAULT_MISSING)),
        )
    st.toggle("Merge spellings such as yes, Yes and YES", **option("merge_spellings", True))


def _read_again(workspace: Workspace, upload: Upload) -> Data:
    data, table = workspace.data, upload.read()
    if kinds := {name: kind for name, kind in data.table.conventions.kinds.items() if name in table.frame}:
        table = with_kinds(table, kinds)
    return with_table(data, table, source=upload)
