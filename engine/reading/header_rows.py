"""Headers of two or three rows, as survey tools and Orange write them."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import zip_longest

from .numbers import looks_numeric
from .records import Evidence, HeadRow

MOST_HEADER_ROWS = 3
# What SurveyMonkey and Qualtrics write under a question that has no parts.
PLACEHOLDER = re.compile(r'(Open-Ended )?Response|\{"ImportId":.*')
ORANGE_TYPES = {
    **dict.fromkeys(["c", "continuous"], "numeric"),
    **dict.fromkeys(["d", "discrete", "s", "string", "text", "t", "time"], "categorical"),
}
ORANGE_FLAGS = re.compile(r"((class|meta|ignore|weight|[cmiw]|\S+=\S*|-dc \S+)( +|$))*")


@dataclass(frozen=True)
class Declarations:
    """What Orange's second and third rows say of each column, by position."""

    kinds: dict[int, str] = field(default_factory=dict)
    target: int | None = None
    ignored: tuple[int, ...] = ()


def orange_declarations(head: list[HeadRow]) -> Declarations | None:
    """None unless the first row is followed by Orange's row of types and its row of flags, which may be empty."""
    if len(head) < 3 or head[1].line != head[0].next_line:
        return None
    types = head[1].cells
    flags = head[2].cells if head[2].line == head[1].next_line else []
    # A column's type may also be given as the list of its values.
    are_lists = [" " in cell for cell in types if cell and cell not in ORANGE_TYPES]
    if not all(are_lists) or not all(map(ORANGE_FLAGS.fullmatch, flags)):
        return None
    # Rows of single letters could be data, unless the flags leave gaps.
    if not {"class", "meta"}.intersection(flags) and (are_lists or len(list(filter(None, flags))) == len(types)):
        return None
    words = [set(cell.split()) for cell in flags]
    return Declarations(
        {position: ORANGE_TYPES.get(cell, "categorical") for position, cell in enumerate(types) if cell},
        next((position for position, each in enumerate(words) if each & {"class", "c"}), None),
        tuple(position for position, each in enumerate(words) if each & {"meta", "m", "ignore", "i", "weight", "w"}),
    )


def header_rows(head: list[HeadRow], top: int) -> range:
    """The positions of the header's rows, given the one that seems to name the columns."""
    if top and _names_placeholders(head[top - 1], head[top]):
        return range(top - 1, top + 1)
    for last in reversed(range(top + 1, min(top + MOST_HEADER_ROWS, len(head) - 1))):
        are_labels = all(_could_be_labels(head, top, position, last) for position in range(top + 1, last + 1))
        if are_labels and _is_subheader(head[top], head[last], head[last + 1 :]):
            return range(top, last + 1)
    return range(top, top + 1)


def joined_names(upper: list[str], lower: list[str]) -> list[str]:
    """The upper names, except where one stands over several columns: those take the lower ones."""
    pairs = list(zip_longest(upper, ["" if PLACEHOLDER.fullmatch(cell) else cell for cell in lower], fillvalue=""))
    repeats = Counter(lower)
    names, group = [], ""
    for (above, below), (next_above, next_below) in zip_longest(pairs, pairs[1:], fillvalue=("", "")):
        group = above or group
        if below and (not above or (next_below and not next_above)):
            names.append(f"{group}: {below}" if group and repeats[below] > 1 else below)
        else:
            names.append(above)
    return names


def _names_placeholders(upper: HeadRow, lower: HeadRow) -> bool:
    if upper.next_line != lower.line or len(upper.cells) != len(lower.cells) or all(upper.cells):
        return False
    over = [above for above, below in zip(upper.cells, lower.cells, strict=True) if PLACEHOLDER.fullmatch(below)]
    return len(upper.filled) > 1 and bool(over) and all(name and not name[0].isdigit() for name in over)


def _could_be_labels(head: list[HeadRow], top: int, position: int, last: int) -> bool:
    record = head[position]
    if record.line != head[position - 1].next_line or any(map(looks_numeric, record.filled)):
        return False
    cells = record.cells
    if any(map(PLACEHOLDER.fullmatch, cells)):
        # Under a question that spans several columns, a ticked box repeats its own label.
        names = [*head[top].cells, "end"]
        cells = [cell if all(names[place : place + 2]) else "" for place, cell in enumerate(cells)]
    return not Evidence.of(cells, [row.cells for row in head[last + 1 :]]).repeats


def _is_subheader(names: HeadRow, record: HeadRow, below: list[HeadRow]) -> bool:
    """Whether a row of words unlike those below also bears a mark of a header. Units alone are an odd row."""
    if any(map(PLACEHOLDER.fullmatch, record.filled)):
        return True
    evidence = Evidence.of(record.cells, [row.cells for row in below])
    columns = list(zip_longest(names.cells, record.cells, *(row.cells for row in below), fillvalue=""))
    names_a_gap = any(label and not name for name, label, *_ in columns[1:])
    if evidence.words and names_a_gap:
        return True
    questions = [label for _, label, *values in columns if " " in label and len(label) > 2 * max(map(len, values))]
    return evidence.strangers > 1 and 2 * len(questions) > len(record.filled)
