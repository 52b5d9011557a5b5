"""A model at work on a new table: its predictions, ranked and written out."""

from .batch import TOP_ROWS, Batch
from .drift import Drift, drift_warnings, find_drift
from .labelled import is_training_table, labelled_rows, n_rows_among, same_rows
from .output import Output, answered_rows, check_scores_workbook
from .ranking import RankBy, Ranking
from .rows import RowPrediction, estimate_row, predict_row, supports
from .search import RowSearch
from .spreadsheet import as_block, csv_block, to_csv
