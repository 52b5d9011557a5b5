"""From a table and a few choices to the rows that models are trained and scored on."""

from .dataset import Dataset, Rows, prepare
from .recipe import Recipe, suggest_recipe

__all__ = ["Dataset", "Recipe", "Rows", "prepare", "suggest_recipe"]
