"""The controls that overrule how a file is read. Each stands for a keyword of `read_table`."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from engine.reading import DEFAULT_MISSING, Table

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
DATE_ORDERS = {"day_first": "Day first (31/01/2024)", "month_first": "Month first (01/31/2024)"}
ODD_ROWS = {"keep": "Keep them all", "skip": "Leave them all out"}
MISSING_WORDS = ["?", "NA", "N/A", "None", "null", "NULL", "-", "unknown"]


def reading_form(
    options: Mapping[str, Any],
    table: Table | None,
    option: Callable[[str, Any], dict[str, Any]],
    new_rows: bool = False,
) -> None:
    """Draw the controls for a file that was read as `table` under `options`, or was refused if that is None.

    `option(keyword, default)` gives the keywords that bind a widget. `new_rows` is for a file that a model will score:
    its spellings follow the model's, and its odd rows are not a choice.
    """

    def select(label: str, keyword: str, names: Mapping[str, str], found: str | None, help: str | None = None) -> None:
        automatic = f"Automatic: {names.get(found, found)}" if found else "Automatic"
        st.selectbox(
            label, list(names), None, names.__getitem__, help=help, placeholder=automatic, **option(keyword, None)
        )

    layout = table.layout if table else None
    left, right = st.columns(2, width=560)
    with left:
        if layout is None or layout.separator:
            select("Separator", "separator", SEPARATORS, layout.separator if layout else None)
        if layout is None or layout.encoding:
            select("Encoding", "encoding", ENCODINGS, layout.encoding if layout else None)
        select("Decimal mark", "decimal", DECIMALS, table.conventions.decimal if table else None)
        select("Order of dates", "dates", DATE_ORDERS, None)
        if layout is None:
            st.text_input("Sheet of a workbook", None, placeholder="Automatic", **option("sheet", None))
        elif new_rows and len(layout.sheets) > 1:
            select("Sheet", "sheet", {name: name for name in layout.sheets}, layout.sheet)
    with right:
        if layout is None or layout.header_row is not None:
            st.number_input(
                "Header row (0 for none)",
                min_value=0,
                value=None,
                placeholder=f"Automatic: {layout.header_row or 'none'}" if layout else "Automatic",
                help="The line of the file that names the columns, counting from 1.",
                **option("header_row", None),
            )
            if not new_rows:
                help = "Rows with too many or too few cells, and likely totals, units, footnotes and repeated headers."
                select("Odd rows", "odd_rows", ODD_ROWS, "keep short ones", help)
        missing = list(table.conventions.missing if table else DEFAULT_MISSING)
        st.multiselect(
            "Means missing in any column",
            list(dict.fromkeys([*MISSING_WORDS, *missing, *(options.get("missing") or ())])),
            accept_new_options=True,
            placeholder="Only empty cells",
            help="Type to add your own, such as -999. Among numbers, NA, null and the like are always missing.",
            **option("missing", missing),
        )
    if not new_rows:
        st.toggle("Merge spellings such as yes, Yes and YES", **option("merge_spellings", True))
