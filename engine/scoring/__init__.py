"""A model at work on a new table: the one route from a cell to a prediction."""

from .answered import answered_rows
from .batch import Batch, labelled_rows, matrix_of, read_for, voting_by
from .output import Output
from .spreadsheet import as_block, csv_block, for_excel, to_csv
from .task import Model, Task, task_of, trees_of, with_task

__all__ = [
    "Batch",
    "Model",
    "Output",
    "Task",
    "answered_rows",
    "as_block",
    "csv_block",
    "for_excel",
    "labelled_rows",
    "matrix_of",
    "read_for",
    "task_of",
    "to_csv",
    "trees_of",
    "voting_by",
    "with_task",
]
