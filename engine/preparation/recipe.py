"""The choices that turn a table into a task, and a first guess at them."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..errors import MAX_CLASSES, InputError
from ..reading import Table, affixes_of, kind_of
from ..splitters import AT_RANDOM, Split, check_split
from ..wording import quoted, require_name
from .labels import band_cuts, check_target, target_values
from .target_guess import MOST_LIKELY_CLASSES, likeliest_target

MOST_BANDS = 20
USUAL_BANDS = 3
FEWEST_MEASUREMENTS = 6
FEWEST_IN_CLASS = 10  # rows, on average


@dataclass(frozen=True)
class Recipe:
    """What to predict, from what, and how to split the rows.

    With `regression`, a numeric target is predicted as a number. `bands` overrules that, and cuts it into that many
    classes of about equal size; `edges` cuts it at those values instead. With none of them, each value is a class.
    `overruled` remembers columns that the user ticked or unticked, while they are the target or on another sheet.
    Under a split by group, every held-out group is new, so its column is learned from only with `learns_groups`.
    """

    target: str
    features: tuple[str, ...]
    bands: int | None = None
    validation_share: float = 0.15
    test_share: float = 0.2
    seed: int = 0
    edges: tuple[float, ...] | None = None
    overruled: tuple[str, ...] = ()
    split: Split = AT_RANDOM.split
    regression: bool = False
    learns_groups: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "features", tuple(self.features))
        check_split(self.validation_share, self.test_share, self.seed)
        if self.split.column == self.target:
            raise InputError(f"{quoted(self.target)} is the target, so the rows cannot be split by it.")
        if self.bands is not None and not 2 <= self.bands <= MOST_BANDS:
            raise InputError(f"A target can be cut into 2 to {MOST_BANDS} bands, not {self.bands}.")
        if self.edges is not None:
            object.__setattr__(self, "edges", tuple(sorted({float(edge) for edge in self.edges})))
            if not (1 <= len(self.edges) < MOST_BANDS and all(map(math.isfinite, self.edges))):
                raise InputError(f"Bands need 1 to {MOST_BANDS - 1} edges, each a finite number.")
            object.__setattr__(self, "bands", len(self.edges) + 1)
        if self.bands:
            object.__setattr__(self, "regression", False)
        if self.split.kind != "group":
            object.__setattr__(self, "learns_groups", False)

    @property
    def unlearned_groups(self) -> str | None:
        """The column of groups, unless it may be learned from."""
        return self.split.column if self.split.kind == "group" and not self.learns_groups else None

    @property
    def kind(self) -> str:
        """That of the target which a model will learn."""
        return "number" if self.regression else "classes"

    def predicting_like(self, other: "Recipe") -> "Recipe":
        """Return this recipe with the other's choice between a number, bands and a class for each value."""
        return replace(self, bands=other.bands, edges=other.edges, regression=other.regression)

    def target_values(self, table: Table) -> pd.Series:
        """The table's rows that have a target, each with its class or its number. They must be fit to learn from."""
        column = table.frame[self.target]
        y = target_values(column, self.kind, self.cuts(table))
        check_target(column, y, self.kind)
        return y

    def cuts(self, table: Table) -> np.ndarray | None:
        """The upper ends of all the target's bands but the last, or None if it is not cut into bands."""
        return band_cuts(table.frame[self.target], self.bands, self.edges)


def suggest_recipe(table: Table, target: str | None = None) -> Recipe:
    """Predict `target`, or the likeliest column, from all the others that do not start left out."""
    if target is None:
        target = table.target or likeliest_target(table)
    require_name(target, list(table.frame))
    features = tuple(name for name in table.frame if name != target and name not in table.left_out)
    return Recipe(target, features, regression=is_measurement(table.frame[target], table.units.get(target)))


def revised_recipe(recipe: Recipe, before: Table, after: Table, target: str | None = None) -> Recipe:
    """A recipe for a new target, or for a table read again, that keeps whichever of the user's choices still apply."""
    if target is None and recipe.target in after.frame:
        target = recipe.target
    fresh = suggest_recipe(after, target)
    toggled = set(suggest_recipe(before, recipe.target).features) ^ (set(recipe.features) - {recipe.target})
    on_show = [name for name in after.frame if name != fresh.target]
    chosen = {name: name in after.left_out for name in recipe.overruled}
    chosen |= {name: name in before.left_out for name in toggled}
    features = tuple(name for name in on_show if chosen.get(name, name not in after.left_out))
    overruled = tuple(sorted(chosen.keys() - on_show))
    same_target = fresh.target == recipe.target and kind_of(after.frame[target]) == kind_of(before.frame[target])
    split = recipe.split if recipe.split.column in (None, *on_show) else fresh.split
    revised = replace(recipe, target=fresh.target, features=features, overruled=overruled, split=split)
    return revised.predicting_like(recipe if same_target else fresh)


def is_measurement(column: pd.Series, unit: str | None = None) -> bool:
    """Whether a column is a number with many values. A few will do if it is money, or if few rows share one."""
    currency, _ = affixes_of(unit)
    most_classes = 2 if currency else np.clip(column.count() // 2, FEWEST_MEASUREMENTS - 1, MOST_LIKELY_CLASSES)
    return column.dtype.kind in "fiu" and bool(column.nunique() > most_classes)


def could_be_classes(column: pd.Series) -> bool:
    """Whether a number has so few values, or so many rows for each, that each could be a class."""
    return bool(column.nunique() <= np.clip(column.count() // FEWEST_IN_CLASS, MOST_LIKELY_CLASSES, MAX_CLASSES))
