"""From a table and a few choices to the rows that models are trained and scored on."""

from ..splitters import Split
from .dataset import (
    FEWEST_ROWS_TO_SPLIT,
    Dataset,
    Role,
    Rows,
    groups_like,
    matching_for_test,
    prepare,
    read_test_table,
    unlabelled_notes,
)
from .defaults import TEXTBOOK_TREES, usual_forest_options, usual_tree_options, usually_learns_all_rows
from .labels import class_labels, edges_text, target_values, typed_edges
from .overview import MOST_GAIN_ROWS, Histogram, class_balance, column_overview
from .recipe import MOST_BANDS, USUAL_BANDS, Recipe, could_be_classes, revised_recipe, suggest_recipe
from .training import as_validation, check_options, train_forest, train_on_all_rows, train_tree
