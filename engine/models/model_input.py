"""A file or a typed row, read as a model's training table was."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..encoding.profiles import guessed_values
from ..errors import InputError
from ..reading import (
    PER_CENT,
    AbsentColumns,
    Known,
    Matching,
    PathOrFile,
    Table,
    match_table,
    match_typed,
    propose_matching,
    read_like,
)
from ..targets import Quantity
from ..wording import Note, counted, on_lines
from .fitted import FittedModel

Cell = float | str | None  # a date is its ISO text
TREES_TO_GUESS_FROM = 20


def read_for(model: FittedModel, source: PathOrFile, **options: Any) -> Table:
    """A file, read as the model's training table was. `options` are the keywords of `read_like`."""
    return read_like(source, model.schema.reading, _learned_columns(model), **options)


def matched_for(model: FittedModel, table: Table) -> Table:
    """A table's rows with just the model's columns, read as the kinds and categories that it learned."""
    return match_table(table, columns_to_match(model, table), highest_shares(model))


def highest_shares(model: FittedModel, target: str | None = None) -> dict[str, float]:
    """Return the greatest training value of each column of per cents. `target` is a new table's name for that one."""
    schema, highest = model.schema, {}
    for index, name in enumerate(schema.names):
        if schema.reading.unit_of(name) == PER_CENT and schema.profiles and schema.profiles.counts[index]:
            highest[name] = float(schema.profiles.of(index)[0][-1])
    if target and isinstance(model.target, Quantity) and model.target.suffix == PER_CENT:
        highest[target] = model.target.high
    return highest


def rows_of_file(model: FittedModel, source: PathOrFile, **options: Any) -> pd.DataFrame:
    """Every row of a file, with just the model's columns. A row that cannot be read is an error, unless skipped."""
    try:
        table = read_for(model, source, **{"odd_rows": "keep"} | options)
        rows = matched_for(model, table).frame
    except AbsentColumns as error:
        raise InputError(f"{error} If only the names differ, use the model's read_rows with match=.") from None
    if table.unreadable and "odd_rows" not in options:
        advice = 'Mend the file, or leave such rows out with the model\'s read_rows(path, odd_rows="skip").'
        raise InputError(f"{' '.join(unanswered_notes(table))} {advice}")
    return rows


def unanswered_notes(table: Table) -> list[Note]:
    """A sentence for each reason why some of a file's rows get no answer."""
    lines = defaultdict(list)
    for row in table.unreadable:
        lines[row.reason].append(row.line)
    word = table.cells.line_word
    return [Note(f"No answer for {on_lines(each, word)}: {reason}.", "odd_rows") for reason, each in lines.items()]


def matching_for(model: FittedModel, table: Table, needs_target: bool = False) -> Matching:
    """A proposal for those of the model's columns, and its target, that a table does not have under their names."""
    schema, target = model.schema, model.target
    known, ranges = dict(_learned_columns(model)), {}
    for index, name in enumerate(schema.names):
        if schema.profiles and len(values := schema.profiles.of(index)[0]):
            ranges[name] = values[0], values[-1]
    if target.name is None:
        return propose_matching(table, known, ranges)
    known[target.name] = target.known
    return propose_matching(table, known, ranges, optional=() if needs_target else [target.name])


def typed_row(model: FittedModel, cells: Mapping[str, Cell]) -> Table:
    """One row with cells for some or all of the model's columns, read as it would be in a file."""
    known = {name: categories for name, categories in _learned_columns(model).items() if name in cells}
    return match_typed(cells, model.schema.reading, known)


def cells_of(model: FittedModel, row: pd.DataFrame) -> dict[str, Cell]:
    """A table of one row, which has the model's columns in its order, as the cells of a form."""
    values = zip(model.schema.columns, row.to_numpy(object)[0], strict=True)
    return {column.name: None if pd.isna(v) else column.typed(v) for column, v in values}


def typical_cells(model: FittedModel) -> dict[str, Cell]:
    """A row to start from where there is no data: each column's median, where that is known, or its first category."""
    schema, cells = model.schema, dict[str, Cell]()
    for index, column in enumerate(schema.columns):
        cells[column.name] = str(column.categories[0]) if column.categories else None
        if schema.profiles and schema.profiles.counts[index]:
            values, ranks = schema.profiles.of(index)
            cells[column.name] = column.typed(column.values(values)[np.argmin(np.abs(ranks - 0.5))])
    return cells if schema.profiles else cells | _middle_numbers(model)


def _middle_numbers(model: FittedModel) -> dict[str, Cell]:
    """For a model that kept no training values: the value just below each column's middle threshold."""
    trees, cells = model.trees[:TREES_TO_GUESS_FROM], dict[str, Cell]()
    thresholds = pd.concat(pd.Series(tree.thresholds, tree.features) for tree in trees)
    for index, own in thresholds[np.isfinite(thresholds)].groupby(level=0):
        column = model.schema.features[index]
        values, _ = guessed_values(np.unique(own), column.precision)
        cells[column.name] = float(values[values <= own.median()].max(initial=values[0]))
    return cells


def _learned_columns(model: FittedModel) -> Known:
    return {column.name: column.known for column in model.schema.columns}


def columns_to_match(model: FittedModel, table: Table, target: str | None = None) -> Known:
    schema = model.schema
    columns = schema.columns
    if not schema.named and not table.match and not set(schema.names) <= set(table.frame):
        # A model that was fitted on a bare array finds its columns by position.
        names = [name for name in table.frame if name != target]
        if len(names) != len(columns):
            raise InputError(
                f"The model's {counted(len(columns), 'column')} had no names, so the file needs just those, "
                f"in the same order; it has {len(names):,}."
            )
        columns = tuple(replace(column, name=name) for column, name in zip(columns, names, strict=True))
    return {column.name: column.known for column in columns}
