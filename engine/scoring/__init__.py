"""A model at work on a new table: the one route from a cell to a prediction."""

from .answered import answered_rows
from .arrival import as_trained, labelled_rows, matrix_of, out_of_bag_matrix, read_for, typed_row
from .batch import Batch, Ranking
from .drift import drift_warnings
from .output import Output
from .spreadsheet import as_block, csv_block, to_csv
from .task import Model, Task, chosen_positive, positive_of, task_of, trees_of, voting_by, with_positive, with_task

__all__ = [
    "Batch",
    "Model",
    "Output",
    "Ranking",
    "Task",
    "answered_rows",
    "as_block",
    "as_trained",
    "chosen_positive",
    "csv_block",
    "drift_warnings",
    "labelled_rows",
    "matrix_of",
    "out_of_bag_matrix",
    "positive_of",
    "read_for",
    "task_of",
    "to_csv",
    "trees_of",
    "typed_row",
    "voting_by",
    "with_positive",
    "with_task",
]
