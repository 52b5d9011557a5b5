"""A confusion matrix from counts and names as a person types them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..errors import InputError
from ..wording import quoted
from .confusion import LARGEST_COUNT, ConfusionMatrix
from .labels import class_index

# 1.200 is refused, as it may be a little over one or over a thousand.
COUNT = re.compile(r"\+?(?P<whole>[0-9]+|[1-9][0-9]{0,2}(?:[,'’\s][0-9]{3})+)(?:\.0{0,2})?")


@dataclass(frozen=True)
class Typo:
    """An entry that cannot be used: the count at `row` and `column`, or with no column, that row's name."""

    row: int
    column: int | None
    message: str


def read_count(text: str) -> int:
    """Parse a whole number of rows, with or without marks between its thousands. A blank is 0."""
    if not text.strip():
        return 0
    if not (match := COUNT.fullmatch(text.strip())):
        raise InputError(f"{quoted(text)} is not a count: type a whole number, 0 or more.")
    count = float(re.sub(r"\D", "", match["whole"]))
    if count > LARGEST_COUNT:
        raise InputError(f"{quoted(text)} is too large: the limit is {LARGEST_COUNT:,}.")
    return int(count)


def retyped(
    matrix: ConfusionMatrix, names: Sequence[str], cells: Sequence[Sequence[str]]
) -> tuple[ConfusionMatrix, list[Typo]]:
    """Return the matrix updated with the typed entries, and the typos. An entry with a typo keeps its old value."""
    counts, classes, typos = matrix.counts.to_numpy(copy=True), matrix.counts.index, []
    tidied = [name.strip() or None for name in names]
    for row in range(len(classes)):
        try:
            class_index(tidied[: row + 1])
        except InputError as error:
            typos.append(Typo(row, None, str(error)))
            break
    else:
        classes = class_index(tidied)
    for row, texts in enumerate(cells):
        for column, text in enumerate(texts):
            try:
                counts[row, column] = read_count(text)
            except InputError as error:
                typos.append(Typo(row, column, str(error)))
    return ConfusionMatrix.from_counts(counts, classes), typos
