"""A fitted tree or forest: its options, how it is fitted and edited, and how it predicts."""

from .ballots import Ballots, NumberBallots, member_weights, row_ballots, tally, typed_ballots
from .editing import Edit, carried_over, take_over
from .fitted import NOT_MEASURED, FittedModel
from .fitting import fit_tree
from .forest_fitting import fit_forest, reweighted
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
from .predictor import Estimates, Predictor, map_blocks, totals_of
from .provenance import Finding, LearnedRows, Voters, table_digest

__all__ = [
    "AUTO",
    "NOT_MEASURED",
    "Ballots",
    "Cell",
    "Edit",
    "Estimates",
    "Finding",
    "FittedModel",
    "ForestOptions",
    "LearnedRows",
    "NumberBallots",
    "Options",
    "Predictor",
    "TreeOptions",
    "Voters",
    "bootstrap_counts",
    "carried_over",
    "cells_of",
    "fit_forest",
    "fit_tree",
    "imported",
    "map_blocks",
    "matched_for",
    "matching_for",
    "member_weights",
    "read_for",
    "reweighted",
    "root_columns",
    "row_ballots",
    "rows_of_file",
    "shuffled_trees",
    "table_digest",
    "take_over",
    "tally",
    "totals_of",
    "typed_ballots",
    "typed_row",
    "typical_cells",
    "unanswered_notes",
]
