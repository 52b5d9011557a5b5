"""A fitted tree or forest: its options, how it is fitted and edited, and how it predicts."""

from .ballots import Ballots, NumberBallots, member_weights, row_ballots, tally, typed_ballots
from .editing import Edit, carried_over, take_over
from .fitted import NOT_MEASURED, FittedModel
from .fitting import fit_tree
from .forest_fitting import fit_forest, fit_model, reweighted
from .importing import imported
from .members import bootstrap_counts, root_columns, shuffled_trees
from .model_input import (
    Cell,
    cells_of,
    matched_for,
    matching_for,
    read_for,
    rows_of_file,
    typed_row,
    typical_cells,
    unanswered_notes,
)
from .options import AUTO, ForestOptions, Options, TreeOptions
from .predictor import Predictor, map_blocks, totals_of
from .provenance import Finding, LearnedRows, Voters, table_digest
