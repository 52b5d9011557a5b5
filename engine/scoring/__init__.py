"""A model at work on a new table: the one route from a cell to a prediction."""

from ..forests import Model
from .answer import Answer, answer_to, supports
from .answered import answered_rows
from .arrival import (
    Cell,
    as_trained,
    cells_of,
    labelled_rows,
    matched_for,
    matching_for,
    matrix_of,
    out_of_bag_matrix,
    read_for,
    rows_of_file,
    typed_row,
    typical_cells,
)
from .batch import Batch, Ranking
from .drift import drift_warnings
from .output import Output
from .search import search_rows
from .spreadsheet import as_block, csv_block, to_csv
from .task import Task, chosen_positive, positive_of, task_of, trees_of, voting_by, with_positive, with_task

__all__ = [
    "Answer",
    "Batch",
    "Cell",
    "Model",
    "Output",
    "Ranking",
    "Task",
    "answer_to",
    "answered_rows",
    "as_block",
    "as_trained",
    "cells_of",
    "chosen_positive",
    "csv_block",
    "drift_warnings",
    "labelled_rows",
    "matched_for",
    "matching_for",
    "matrix_of",
    "out_of_bag_matrix",
    "positive_of",
    "read_for",
    "rows_of_file",
    "search_rows",
    "supports",
    "task_of",
    "to_csv",
    "trees_of",
    "typed_row",
    "typical_cells",
    "voting_by",
    "with_positive",
    "with_task",
]
