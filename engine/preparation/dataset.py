"""Training, validation and test rows."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..metrics import rarest
from ..reading import (
    Matching,
    PathOrFile,
    ReadingSettings,
    Table,
    known_columns,
    match_table,
    propose_matching,
    read_like,
)
from ..splitters import split_rows
from ..wording import Note, counted, listed, named, quoted, require_name
from .labels import check_classes, class_labels, classes_of
from .recipe import Recipe

FEWEST_ROWS_TO_SPLIT = 40
ROW_NUMBER = "row"


class Role(StrEnum):
    """What some labelled rows are to a model. The value names them in a sentence, as in "20 test rows"."""

    TRAINING = "training"
    VALIDATION = "validation"
    TEST = "test"
    OUT_OF_BAG = "out-of-bag"  # training rows, each answered by the trees that left it out
    LABELLED = "labelled"  # from a file that was given to a saved model


@dataclass(frozen=True, eq=False)
class Rows:
    """Labelled rows, under the index that they have in their table."""

    name: Role
    X: pd.DataFrame
    y: pd.Series
    identifiers: pd.Series | None = None

    @classmethod
    def of(cls, name: Role, X: pd.DataFrame, y: pd.Series, identifiers: pd.Series | None) -> "Rows":
        """Those of a whole table's rows that `y` labels."""
        return cls(name, X.loc[y.index], y, None if identifiers is None else identifiers.loc[y.index])

    @property
    def numbers(self) -> np.ndarray:
        """Each row's number among its table's data rows, counting from 1: the same on every page and download."""
        return self.y.index.to_numpy() + 1

    def keys(self) -> pd.DataFrame:
        """The columns that tell the rows apart: their number, and their identifier if the table has one."""
        keys = pd.DataFrame({ROW_NUMBER: self.numbers}, self.y.index)
        if self.identifiers is not None:
            name = str(self.identifiers.name)
            keys[f"{name} (2)" if name == ROW_NUMBER else name] = self.identifiers
        return keys


@dataclass(frozen=True, eq=False)
class Dataset:
    """A table made ready for a model. `classes` ends with any that only a separate test file has."""

    target: str
    features: tuple[str, ...]
    classes: tuple
    training: Rows
    validation: Rows | None
    test: Rows | None
    notes: list[Note]
    cuts: tuple[float, ...] | None  # of the target's bands
    reading: ReadingSettings

    @property
    def scored(self) -> Rows:
        """The rows that scores are measured on."""
        return self.test or self.training

    @property
    def parts(self) -> list[Rows]:
        """The training rows, and then any validation and test rows."""
        return [rows for rows in (self.training, self.validation, self.test) if rows]

    @cached_property
    def rarest_class(self) -> Any:
        """The class of interest until one is chosen."""
        return rarest(self.training.y.value_counts().sort_index())


def prepare(table: Table, recipe: Recipe, test_table: Table | None = None) -> Dataset:
    """Label the rows and split them, stratified and seeded. A `test_table` takes the place of the random test rows."""
    features = _checked_features(table, recipe)
    column = table.frame[recipe.target]
    cuts = recipe.cuts(table)
    labels = class_labels(column, cuts)
    classes = classes_of(labels)
    check_classes(column, classes)
    notes = unlabelled_notes(len(column) - len(labels)) + _lone_class_notes(labels)

    validation_share, test_share = recipe.validation_share, recipe.test_share if test_table is None else 0.0
    if len(labels) < FEWEST_ROWS_TO_SPLIT and (validation_share or test_share):
        validation_share = test_share = 0.0
        scores = "" if test_table else ", and scores are measured on those same rows"
        notes.append(
            Note(f"{len(labels)} rows are too few to split, so every row is used for training{scores}.", "split")
        )
    masks = split_rows(labels, validation_share=validation_share, test_share=test_share, seed=recipe.seed)
    X = table.frame[list(features)]
    identifiers = None if table.identifier == recipe.target else table.identifiers

    training = Rows.of(Role.TRAINING, X, labels[masks[0]], identifiers)
    validation = Rows.of(Role.VALIDATION, X, labels[masks[1]], identifiers) if masks[1].any() else None
    test = Rows.of(Role.TEST, X, labels[masks[2]], identifiers) if masks[2].any() else None
    if test_table is not None:
        test, test_notes = _separate_test_rows(test_table, table.frame[[*features, recipe.target]], cuts)
        notes += [Note(f"Test file: {note}", note.kind) for note in test_notes]
        if unseen := tuple(label for label in classes_of(test.y) if label not in classes):
            classes += unseen
            check_classes(column, classes)
            subject = f"{'class' if len(unseen) == 1 else 'classes'} {named(unseen)}"
            notes.append(
                Note(f"Training never saw the test file's {subject}, so no model gets those rows right.", "unseen")
            )
    bands = None if cuts is None else tuple(cuts.tolist())
    return Dataset(recipe.target, features, classes, training, validation, test, notes, bands, table.settings)


def read_test_table(source: PathOrFile, table: Table, recipe: Recipe, **options: Any) -> Table:
    """A separate test file, read as the training table was. `options` are the keywords of `read_like`."""
    known = known_columns(table.frame[[*_checked_features(table, recipe), recipe.target]])
    return read_like(source, table.settings, known, **options)


def matching_for_test(test_table: Table, table: Table, recipe: Recipe) -> Matching:
    """A proposal for the training table's columns that a test file does not have under their names."""
    numbers = table.frame.select_dtypes("number")
    ranges = dict(zip(numbers, zip(numbers.min(), numbers.max(), strict=True), strict=True))
    unused = set(table.frame) - {*recipe.features, recipe.target}
    return propose_matching(test_table, known_columns(table.frame), ranges, optional=unused)


def _separate_test_rows(test_table: Table, like: pd.DataFrame, cuts: np.ndarray | None) -> tuple[Rows, list[Note]]:
    """A test file's rows, read as the columns of `like`, the last of which is the target."""
    matched = match_table(test_table, known_columns(like))
    *features, target = like
    y = class_labels(matched.frame[target], cuts)
    if y.empty:
        raise InputError(f"No row of the test file has a value for {quoted(target)}, so there is nothing to score.")
    notes = matched.notes + unlabelled_notes(len(matched.frame) - len(y))
    return Rows.of(Role.TEST, matched.frame[features], y, test_table.identifiers), notes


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


def unlabelled_notes(count: int) -> list[Note]:
    return [Note(f"Left out {counted(count, 'row')} without a target.", "split")] if count else []


def _lone_class_notes(labels: pd.Series) -> list[Note]:
    sizes = labels.value_counts(sort=False)
    lone = sizes.index[sizes == 1].sort_values()
    if lone.empty:
        return []
    subject = (
        f"Class {named(lone)} has only one row" if len(lone) == 1 else f"Classes {named(lone)} have only one row each"
    )
    return [Note(f"{subject}, which is kept for training.", "split")]
