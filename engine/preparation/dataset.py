"""Training, validation and test rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..errors import InputError
from ..reading import Table, known_columns, match_table
from ..wording import counted, listed, named, quoted, require_name
from .recipe import Recipe
from .target import band_cuts, check_classes, class_labels, classes_of

FEWEST_ROWS_TO_SPLIT = 40
TRAINING, VALIDATION, TEST = range(3)


@dataclass(frozen=True, eq=False)
class Rows:
    """The "training", "validation" or "test" rows, under the index that they have in their table."""

    name: str
    X: pd.DataFrame
    y: pd.Series


@dataclass(frozen=True, eq=False)
class Dataset:
    """A table made ready for a model. `classes` ends with any that only a separate test file has."""

    target: str
    features: tuple[str, ...]
    classes: tuple
    training: Rows
    validation: Rows | None
    test: Rows | None
    notes: list[str]

    @property
    def scored(self) -> Rows:
        """The rows that scores are measured on."""
        return self.test or self.training


def prepare(table: Table, recipe: Recipe, test_table: Table | None = None) -> Dataset:
    """Label the rows and split them, stratified and seeded. A `test_table` takes the place of the random test rows."""
    features = _checked_features(table, recipe)
    column = table.frame[recipe.target]
    cuts = band_cuts(column, recipe.bands)
    labels = class_labels(column, cuts)
    classes = classes_of(labels)
    check_classes(column, classes)
    notes = _unlabelled_notes(len(column) - len(labels)) + _lone_class_notes(labels)

    shares = (recipe.validation_share, recipe.test_share if test_table is None else 0.0)
    if len(labels) < FEWEST_ROWS_TO_SPLIT and any(shares):
        shares = (0.0, 0.0)
        scores = "" if test_table else ", and scores are measured on those same rows"
        notes.append(f"{len(labels)} rows are too few to split, so every row is used for training{scores}.")
    parts = _stratified_parts(labels, *shares, recipe.seed)

    def rows(name: str, part: int) -> Rows:
        y = labels[parts == part]
        return Rows(name, table.frame[list(features)].loc[y.index], y)

    training = rows("training", TRAINING)
    validation = rows("validation", VALIDATION) if VALIDATION in parts else None
    test = rows("test", TEST) if TEST in parts else None
    if test_table is not None:
        test, test_notes = _separate_test_rows(test_table, table.frame[[*features, recipe.target]], cuts)
        notes += [f"Test file: {note}" for note in test_notes]
        if unseen := tuple(label for label in classes_of(test.y) if label not in classes):
            classes += unseen
            check_classes(column, classes)
            noun = "class" if len(unseen) == 1 else "classes"
            notes.append(
                f"Training never saw the test file's {noun} {named(unseen)}, so no model gets those rows right."
            )
    return Dataset(recipe.target, features, classes, training, validation, test, notes)


def _separate_test_rows(test_table: Table, like: pd.DataFrame, cuts: np.ndarray | None) -> tuple[Rows, list[str]]:
    """A test file's rows, read as the columns of `like`, the last of which is the target."""
    matched = match_table(test_table, known_columns(like))
    *features, target = like
    y = class_labels(matched.frame[target], cuts)
    if y.empty:
        raise InputError(f"No row of the test file has a value for {quoted(target)}, so there is nothing to score.")
    notes = matched.notes + _unlabelled_notes(len(matched.frame) - len(y))
    return Rows("test", matched.frame[features].loc[y.index], y), notes


def _checked_features(table: Table, recipe: Recipe) -> tuple[str, ...]:
    for name in (recipe.target, *recipe.features):
        if name not in table.frame:
            require_name(name, list(table.frame))
    features = tuple(name for name in dict.fromkeys(recipe.features) if name != recipe.target)
    if not features:
        advice = (
            "at least one is needed" if table.frame.shape[1] > 1 else "the table has one column, so check its separator"
        )
        if unsuited := [f"{quoted(name)} ({why})" for name, why in table.left_out.items() if name != recipe.target]:
            advice += f" besides {listed(unsuited)}"
        raise InputError(f"There is no column to predict {quoted(recipe.target)} from: {advice}.")
    return features


def _stratified_parts(labels: pd.Series, validation_share: float, test_share: float, seed: int) -> np.ndarray:
    """Each row's part. Every class is shared out in proportion, and keeps at least one training row."""
    codes, _ = pd.factorize(labels, sort=True)
    sizes = np.bincount(codes)

    def quota(share: float) -> np.ndarray:
        # Rounding the running total keeps the whole on target however small the classes are.
        return np.diff(np.round(np.cumsum(sizes) * share).astype(int), prepend=0)

    n_test = np.minimum(quota(test_share), sizes - 1)
    n_validation = np.minimum(quota(validation_share), sizes - 1 - n_test)
    shuffled = np.random.default_rng(seed).permutation(len(codes))
    by_class = shuffled[np.argsort(codes[shuffled], kind="stable")]
    counts = np.column_stack([n_test, n_validation, sizes - n_test - n_validation])
    parts = np.empty(len(codes), np.int8)
    parts[by_class] = np.repeat(np.tile([TEST, VALIDATION, TRAINING], len(sizes)), counts.ravel())
    return parts


def _unlabelled_notes(count: int) -> list[str]:
    return [f"Left out {counted(count, 'row')} without a target."] if count else []


def _lone_class_notes(labels: pd.Series) -> list[str]:
    sizes = labels.value_counts(sort=False)
    lone = sizes.index[sizes == 1].sort_values()
    if lone.empty:
        return []
    subject = (
        f"Class {named(lone)} has only one row" if len(lone) == 1 else f"Classes {named(lone)} have only one row each"
    )
    return [f"{subject}, which is kept for training."]
