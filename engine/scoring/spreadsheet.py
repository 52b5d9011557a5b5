"""The one place where CSV is written. Text that a spreadsheet would run as a formula stays text."""

import codecs

import pandas as pd

# Spreadsheets skip leading space, and some take the full-width signs for the ordinary ones.
_FORMULA = r"\s*[-+=@＝＋－＠]"
# A signed number as people write it, such as -1,234.5, -2e-3, -$5 or +4%; or a bare dash, which stands for "none".
_HARMLESS = r"\s*(?:-+|[-+]|[-+] ?[$£€¥]?[.,]?\d[\d.,' ]*(?:[eE][-+]?\d+)?[%$£€¥]?)\s*"


def to_csv(frame: pd.DataFrame) -> bytes:
    """A file to download. The index is written only if it has a name."""
    return for_excel(csv_block(frame.reset_index(allow_duplicates=True) if any(frame.index.names) else frame, True))


def for_excel(content: bytes) -> bytes:
    """Excel takes a file for UTF-8 only if it starts with a byte order mark."""
    return content if content.isascii() else codecs.BOM_UTF8 + content


def csv_block(frame: pd.DataFrame, header: bool) -> bytes:
    """Some of a file's rows, in UTF-8."""
    cells = pd.DataFrame({place: _as_text(column) for place, (_, column) in enumerate(frame.items())}, copy=False)
    names = _as_text(pd.Series(frame.columns, dtype=object)).tolist()
    return str(cells.to_csv(index=False, header=header and names, lineterminator="\n")).encode()


def _as_text(column: pd.Series) -> pd.Series:
    if column.dtype.kind in "biuf":
        return column
    # The csv module quotes a line feed but not a lone carriage return, which would start a new row.
    texts = column.astype("str").str.replace(r"\r\n?", "\n", regex=True)
    runs = texts.str.match(_FORMULA) & ~texts.str.fullmatch(_HARMLESS)
    return texts.mask(runs, "'" + texts) if runs.any() else texts
