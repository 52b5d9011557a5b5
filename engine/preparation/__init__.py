"""From a table and a few choices to the rows that models are trained and scored on."""

from .dataset import Dataset, Rows, prepare
from .recipe import Recipe, revised_recipe, suggest_recipe

__all__ = ["Dataset", "Recipe", "Rows", "prepare", "revised_recipe", "suggest_recipe"]
