"""What parts the cells of a text file."""

import csv
import io
import re
from collections import defaultdict
from itertools import islice

import pandas as pd

from ...errors import InputError
from ...wording import quoted
from ..cells import check_expansion
from .text import excerpt

# The order breaks ties: commas and spaces are the likeliest to stand inside a cell.
SEPARATORS = "\t;|, "
SAMPLE_LINES = 60
SAMPLE_BYTES = 400_000
QUOTED = r'"(?:[^"]++|"")*+"'
BACKSLASH_QUOTED = r'"(?:[^"\\]++|\\.)*+"'
SPACED_NUMBERS = re.compile(r"(?<!\S)(?:-?[\d.]+ {2,}|-?\d+\.\d+ )(?:-?[\d.]+|\?)(?!\S)")
DECLARATION = re.compile(rb'"?sep=([\t -~])"?[,;\t ]*\n', re.IGNORECASE)


def check_separator(separator: str) -> None:
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
        raise InputError(f"The separator must be one character such as , ; | or a tab, not {quoted(separator)}.")


def sniff_separator(text: bytes) -> str:
    """A comma where there seems to be only one column."""
    unquoted = re.sub(rf'"(?<![^\n{SEPARATORS}]"){QUOTED[1:]}', "x", excerpt(text, SAMPLE_BYTES))
    filled = list(islice(filter(str.strip, unquoted.split("\n")), SAMPLE_LINES))
    if _mixes_spaces_and_tabs(filled):
        return " "
    lines = [re.sub(" +", " ", line.strip(" ")) for line in filled]
    sniffer = csv.Sniffer()
    sniffer.preferred = list(SEPARATORS)
    try:
        return sniffer.sniff("\n".join(_regular_lines(lines)), SEPARATORS).delimiter
    except csv.Error:
        return ","


def fixed_width_as_tabs(text: bytes) -> bytes | None:
    """The lines with tabs between their cells, if the columns are lined up and spaces alone would not part them."""
    lines = excerpt(text, SAMPLE_BYTES).split("\n")[:SAMPLE_LINES]
    filled = [line.strip() for line in lines if line.strip()]
    spaced = [line for line in filled if "  " in line]
    if len(spaced) < max(2, 0.7 * len(filled)) or re.search(r'[\t;|,"]', spaced[0]):
        return None
    if len({len(line.split()) for line in spaced}) == 1:
        return None
    lines = text.decode().split("\n")
    # Titles and footnotes, which run across the gaps between the columns, stay as they are.
    padded = [index for index, line in enumerate(lines) if "  " in line.strip()]
    end = next(index for index in range(padded[-1], len(lines)) if not lines[index].strip())
    rows = [index for index in range(padded[0], end) if lines[index].strip("-= ")]
    check_expansion(len(rows) * max(map(len, lines)), len(text), "shorten its longest line")
    body = "\n".join(lines[index] for index in rows)
    # A single space belongs to its cell, unless that would join columns.
    for marked in (re.sub(r"(?<=\S) (?=\S)", "\x1a", body), body):
        frame = pd.read_fwf(io.StringIO(marked), header=None, dtype=str, na_filter=False, infer_nrows=len(rows))
        tabbed = dict(zip(rows, map("\t".join, frame.to_numpy().tolist()), strict=False))
        if len(tabbed) == len(rows) and not any("  " in line for line in tabbed.values()):
            return "\n".join(tabbed.get(index, line) for index, line in enumerate(lines)).replace("\x1a", " ").encode()
    return None


def _mixes_spaces_and_tabs(lines: list[str]) -> bool:
    """Whether numbers are lined up with spaces between the tabs, and every line has as many words."""
    spaced = [line for line in lines if "\t" in line and SPACED_NUMBERS.search(line)]
    return 2 * len(spaced) > len(lines) and len({len(line.split()) for line in lines[:-1] or lines}) == 1


def _regular_lines(lines: list[str]) -> list[str]:
    """The most lines that are alike in shape, as bare separators: the sniffer gives up on titles and ragged rows."""
    alike = defaultdict(list)
    for line in lines:
        for separator in SEPARATORS:
            if count := line.count(separator):
                alike[separator, count].append(line)

    def weight(shape: tuple[str, int]) -> tuple[float, int]:
        share = len(alike[shape]) / len(lines)
        # Any text has spaces, so they count only when nearly every line has as many.
        if shape[0] == " ":
            share = 0.5 if share > 0.7 else 0.0
        return share, shape[1]

    shape = max(alike, key=weight, default=None)
    if shape is None or not weight(shape)[0]:
        return []
    others = "[^ ]" if shape[0] == " " else "[^\t;|,]"
    return [re.sub(others, "", line) for line in alike[shape]]


def doubled_quotes(text: bytes) -> bytes | None:
    """The text with each \\" in a cell written as "", if its quotation marks pair up only that way; else None."""
    if b"\\" not in text or (first := text.find(b'\\"')) < 0:
        return None
    lines = excerpt(text, SAMPLE_BYTES, text.rfind(b"\n", 0, first) + 1).split("\n")
    usual, escaped = (rf"(?<![^\n{SEPARATORS}]){cell}(?![^\n{SEPARATORS}])" for cell in (QUOTED, BACKSLASH_QUOTED))

    def n_unpaired(cell: str) -> int:
        return sum('"' in re.sub(cell, "", line) for line in lines if '\\"' in line)

    if n_unpaired(escaped) >= n_unpaired(usual):
        return None

    def respelled(cell: re.Match[bytes]) -> bytes:
        return re.sub(rb'\\(["\\])', lambda found: b'""' if found[1] == b'"' else found[1], cell[0])

    return re.sub(escaped.encode(), respelled, text)


def close_up(text: bytes, separator: str) -> bytes:
    """Remove the spaces that a CSV parser would misread: before an opening quote, or lining up spaced columns."""
    if separator == " ":
        text = re.sub(rf"((?<!\S){QUOTED})|[ \t]{{2,}}|\t".encode(), lambda found: found[1] or b" ", text)
        return text.replace(b" \n", b"\n").replace(b"\n ", b"\n").removeprefix(b" ")
    if text.find(b' "', 0, text.rfind(b'"') + 1) < 0:
        return text
    return re.sub(rf"(?<![^\n{re.escape(separator)}]) *+({QUOTED})".encode(), rb"\1", text)
