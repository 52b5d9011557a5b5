"""A model at work on a new table: its predictions, ranked and written out."""

from .batch import TOP_ROWS, Batch
from .drift import Drift, drift_warnings, find_drift
from .output import Output, answered_rows, check_scores_workbook
from .overlap import n_rows_among, same_rows
from .ranking import RankBy, Ranking
from .rows import RowPrediction, estimate_row, is_training_table, labelled_rows, predict_row, supports
from .search import RowSearch
from .spreadsheet import as_block, csv_block, to_csv

__all__ = [
    "TOP_ROWS",
    "Batch",
    "Drift",
    "Output",
    "RankBy",
    "Ranking",
    "RowPrediction",
    "RowSearch",
    "answered_rows",
    "as_block",
    "check_scores_workbook",
    "csv_block",
    "drift_warnings",
    "estimate_row",
    "find_drift",
    "is_training_table",
    "labelled_rows",
    "n_rows_among",
    "predict_row",
    "same_rows",
    "supports",
    "to_csv",
]
