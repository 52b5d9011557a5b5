"""From a table and a few choices to the rows that models are trained and scored on."""

from .dataset import Dataset, Rows, prepare
from .overview import MOST_GAIN_ROWS, class_balance, column_overview
from .recipe import MOST_BANDS, Recipe, revised_recipe, suggest_recipe
from .target import band_cuts, class_labels

__all__ = [
    "MOST_BANDS",
    "MOST_GAIN_ROWS",
    "Dataset",
    "Recipe",
    "Rows",
    "band_cuts",
    "class_balance",
    "class_labels",
    "column_overview",
    "prepare",
    "revised_recipe",
    "suggest_recipe",
]
