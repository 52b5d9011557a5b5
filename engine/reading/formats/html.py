"""A table in a web page, as reporting tools export it, often under the name of a workbook."""

import io
import re
from dataclasses import replace

import pandas as pd

from ...errors import InputError
from ..cells import BYTES_A_CELL, Cells, check_expansion
from . import FORMATS
from .delimited import read_delimited

OPENING = re.compile(rb"\s*<(\?xml|!doctype|!--|(html|head|meta|style|body|div|table)[\s>])", re.IGNORECASE)
SPAN = re.compile(r"""(?i)(row|col)span\s*=\s*["']?(\d{1,9})""")


def is_html(text: bytes) -> bool:
    return OPENING.match(text) is not None


def read_html(text: bytes, encoding: str | None, header_row: int | None) -> Cells:
    """The page's largest table."""
    # As ordinary cells, the header's keep their names and make pandas leave each column as text.
    page = re.sub(r"(?i)(?<=<)(/?)th(ead)?\b", lambda tag: tag[1] + ("tbody" if tag[2] else "td"), text.decode())
    spans = SPAN.findall(page)
    across, down = (sum(int(n) for axis, n in spans if axis.lower() == each) for each in ("col", "row"))
    widest = max((int(n) for _, n in spans), default=0)
    check_expansion((across + down) * widest * BYTES_A_CELL, len(text), "unmerge its cells")
    try:
        tables = pd.read_html(
            io.BytesIO(page.encode()), flavor="lxml", encoding="utf-8", thousands=None, keep_default_na=False
        )
    except (ValueError, SyntaxError, LookupError):
        raise InputError(f"The file looks like a web page or XML with no table: save it as {FORMATS}.") from None
    largest = max(tables, key=lambda table: table.size)
    as_csv = largest.to_csv(header=False, index=False, lineterminator="\n").encode()
    cells = read_delimited(as_csv, encoding, ",", header_row)
    notes = [f"Read the largest of the page's {len(tables)} tables."] if tables[1:] else []
    return replace(cells, layout=replace(cells.layout, separator=None), notes=(*notes, *cells.notes))
