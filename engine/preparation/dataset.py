"""Training, validation and test rows."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..metrics import usual_positive
from ..reading import (
    PER_CENT,
    Matching,
    PathOrFile,
    ReadingSettings,
    Table,
    known_columns,
    match_table,
    propose_matching,
    read_like,
)
from ..splitters import AT_RANDOM, TEST, TRAINING, VALIDATION, GroupSplitter, Split, Splitter, splitter_for
from ..wording import Note, counted, listed, named, quoted, require_name
from .labels import check_classes, classes_of, target_values
from .recipe import Recipe

FEWEST_ROWS_TO_SPLIT = 40
ROW_NUMBER = "row"


class Role(StrEnum):
    """What some labelled rows are to a model. The value names them in a sentence, as in "20 test rows"."""

    TRAINING = "training"
    VALIDATION = "validation"
    TEST = "test"
    OUT_OF_BAG = "out-of-bag"  # training rows, each answered by the trees that left it out
    CROSS_VALIDATED = "cross-validated"  # training rows, each answered by a model that was fitted without its fold
    LABELLED = "labelled"  # from a file that was given to a saved model


@dataclass(frozen=True, eq=False)
class Rows:
    """Labelled rows, under the index that they have in their table."""

    name: Role
    X: pd.DataFrame
    y: pd.Series
    identifiers: pd.Series | None = None
    splitter: Splitter = AT_RANDOM  # for whatever sets some of these rows apart

    @classmethod
    def of(
        cls, name: Role, X: pd.DataFrame, y: pd.Series, identifiers: pd.Series | None, splitter: Splitter = AT_RANDOM
    ) -> "Rows":
        """Those of a whole table's rows that `y` labels. `splitter` is for just those."""
        return cls(name, X.loc[y.index], y, None if identifiers is None else identifiers.loc[y.index], splitter)

    def take(self, rows: np.ndarray, name: Role) -> "Rows":
        """Some of the rows, given by position or by a mask."""
        return Rows.of(name, self.X, self.y.iloc[rows], self.identifiers, self.splitter.take(rows))

    @property
    def groups(self) -> np.ndarray | None:
        """A code a row, if rows that belong together are kept so. Tests and intervals must allow for those."""
        return self.splitter.groups if isinstance(self.splitter, GroupSplitter) else None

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
    """A table made ready for a model. `classes` ends with any that the training rows lack; a number has none."""

    target: str
    kind: str  # of the target
    features: tuple[str, ...]
    classes: tuple
    training: Rows
    validation: Rows | None
    test: Rows | None
    notes: list[Note]
    cuts: tuple[float, ...] | None  # of the target's bands
    reading: ReadingSettings
    splitter: Splitter  # for the table's labelled rows, in its order
    has_test_file: bool
    groups: pd.Series | None  # the table's column by which rows are kept together

    @property
    def split(self) -> Split:
        return self.splitter.split

    @property
    def split_phrase(self) -> str:
        """How the rows were set apart, such as "split at random"."""
        return f"split {self.split.phrase}" if len(self.parts) > 1 else "not split"

    @property
    def own_parts(self) -> list[Rows]:
        """The parts that come from the table, and not from a separate test file."""
        return [rows for rows in self.parts if rows is not self.test or not self.has_test_file]

    def all_rows(self, with_test: bool = True) -> Rows:
        """Return the table's labelled rows as training rows, in its order. A test file's are never included."""
        own = self.own_parts
        wanted = [rows for rows in own if with_test or rows is not self.test]
        X, y = pd.concat([rows.X for rows in wanted]), pd.concat([rows.y for rows in wanted]).sort_index()
        identifiers = None if self.training.identifiers is None else pd.concat([rows.identifiers for rows in wanted])
        is_wanted = np.isin(np.sort(np.concatenate([rows.y.index for rows in own])), y.index)
        return Rows.of(Role.TRAINING, X, y, identifiers, self.splitter.take(is_wanted))

    @property
    def scored(self) -> Rows:
        """The rows that scores are measured on."""
        return self.test or self.training

    @property
    def parts(self) -> list[Rows]:
        """The training rows, and then any validation and test rows."""
        return [rows for rows in (self.training, self.validation, self.test) if rows]

    @cached_property
    def usual_positive(self) -> Any:
        """The class of interest until one is chosen; None for a number."""
        if not self.classes:
            return None
        counts = self.training.y.value_counts().sort_index()
        return counts.index.tolist()[usual_positive(counts)]


def prepare(table: Table, recipe: Recipe, test_table: Table | None = None) -> Dataset:
    """Label the rows and split them as the recipe says. A `test_table` takes the place of the table's test rows."""
    features = checked_features(table, recipe)
    column = table.frame[recipe.target]
    cuts, labels = recipe.cuts(table), recipe.target_values(table)
    notes = unlabelled_notes(len(column) - len(labels))

    validation_share, test_share = recipe.validation_share, recipe.test_share if test_table is None else 0.0
    if len(labels) < FEWEST_ROWS_TO_SPLIT and (validation_share or test_share):
        validation_share = test_share = 0.0
        notes.append(Note(f"{len(labels)} rows are too few to split, so every row is used for training.", "split"))
    X, identifiers = table.frame[list(features)], None if table.identifier == recipe.target else table.identifiers
    splitter = recipe.split.splitter(table.frame, features).take(table.frame.index.get_indexer(labels.index))
    strata = np.zeros(len(labels), int) if recipe.regression else pd.factorize(labels, sort=True)[0]
    parts = splitter.hold_out(strata, validation_share, test_share, recipe.seed)

    def rows_of(role: Role, part: int) -> Rows:
        return Rows.of(role, X, labels[parts == part], identifiers, splitter.take(parts == part))

    training = rows_of(Role.TRAINING, TRAINING)
    validation = rows_of(Role.VALIDATION, VALIDATION) if VALIDATION in parts else None
    test = rows_of(Role.TEST, TEST) if TEST in parts else None
    if isinstance(training.splitter, GroupSplitter) and not training.splitter.groups.any():
        raise InputError(f"Split {recipe.split.phrase}, only one group is left to learn from: split another way.")
    notes += _gap_notes(table, recipe.split, labels)
    if test_table is not None:
        test, test_notes = _separate_test_rows(test_table, table, features, recipe)
        test = replace(test, splitter=groups_like(recipe.split, test_table, test.y))
        notes += [Note(f"Test file: {note}", note.kind) for note in test_notes]
    classes: tuple = ()
    if not recipe.regression:
        classes, class_notes = _classes(recipe.split, labels, parts, test if test_table else None)
        check_classes(column, classes)
        notes += class_notes
    bands = None if cuts is None else tuple(cuts.tolist())
    return Dataset(
        recipe.target,
        recipe.kind,
        features,
        classes,
        training,
        validation,
        test,
        notes,
        bands,
        table.settings,
        splitter,
        test_table is not None,
        table.frame[recipe.split.column] if recipe.split.kind == "group" else None,
    )


def groups_like(split: Split, table: Table, y: pd.Series) -> Splitter:
    """The groups of another table's labelled rows, if the split is by a column that has several values there."""
    column = table.present([split.column]).get(split.column) if split.kind == "group" and split.column else None
    if column is None or (values := table.frame[column].loc[y.index]).nunique() < 2:
        return AT_RANDOM
    return splitter_for(len(y), values)


def read_test_table(source: PathOrFile, table: Table, recipe: Recipe, **options: Any) -> Table:
    """A separate test file, read as the training table was. `options` are the keywords of `read_like`."""
    known = known_columns(table.frame[[*checked_features(table, recipe), recipe.target]])
    return read_like(source, table.settings, known, **options)


def matching_for_test(test_table: Table, table: Table, recipe: Recipe) -> Matching:
    """A proposal for the training table's columns that a test file does not have under their names."""
    numbers = table.frame.select_dtypes("number")
    ranges = dict(zip(numbers, zip(numbers.min(), numbers.max(), strict=True), strict=True))
    unused = set(table.frame) - {*recipe.features, recipe.target}
    return propose_matching(test_table, known_columns(table.frame), ranges, optional=unused)


def _separate_test_rows(
    test_table: Table, table: Table, features: tuple[str, ...], recipe: Recipe
) -> tuple[Rows, list[Note]]:
    """A test file's rows, read as the training table's columns."""
    like, target = table.frame[[*features, recipe.target]], recipe.target
    per_cents = like.select_dtypes("number").filter([name for name, unit in table.units.items() if unit == PER_CENT])
    matched = match_table(test_table, known_columns(like), per_cents.max().to_dict())
    y = target_values(matched.frame[target], recipe.kind, recipe.cuts(table))
    if y.empty:
        raise InputError(f"No row of the test file has a value for {quoted(target)}, so there is nothing to score.")
    notes = matched.notes + unlabelled_notes(len(matched.frame) - len(y))
    return Rows.of(Role.TEST, matched.frame[list(features)], y, test_table.identifiers), notes


def checked_features(table: Table, recipe: Recipe) -> tuple[str, ...]:
    for name in (recipe.target, *recipe.features):
        if name not in table.frame:
            require_name(name, list(table.frame))
    features = tuple(
        name for name in dict.fromkeys(recipe.features) if name not in (recipe.target, recipe.unlearned_groups)
    )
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


def _gap_notes(table: Table, split: Split, labels: pd.Series) -> list[Note]:
    """Say where a split by group or by time met empty cells."""
    if split.column is None or not (n_empty := int(table.frame[split.column].loc[labels.index].isna().sum())):
        return []
    fate = "counts as the earliest, and is for training" if split.kind == "time" else "is a group of its own"
    return [Note(f"{quoted(split.column)} is empty in {counted(n_empty, 'row')}. Such a row {fate}.", "split")]


def _classes(split: Split, labels: pd.Series, parts: np.ndarray, test_file: Rows | None) -> tuple[tuple, list[Note]]:
    """Return the classes, with those of the training rows first, and notes on any that some part of the rows lacks."""
    classes = tuple(dict.fromkeys([*classes_of(labels[parts == TRAINING]), *classes_of(labels)]))
    notes = _lone_class_notes(labels) + ([] if split.kind == "random" else _split_notes(split, labels, parts))
    if test_file and (unseen := tuple(label for label in classes_of(test_file.y) if label not in classes)):
        sentence = f"Training never saw the test file's {_class_names(unseen)}, so no model gets those rows right."
        return classes + unseen, [*notes, Note(sentence, "unseen")]
    return classes, notes


def _lone_class_notes(labels: pd.Series) -> list[Note]:
    sizes = labels.value_counts(sort=False)
    lone = sizes.index[sizes == 1].sort_values()
    if lone.empty:
        return []
    subject = (
        f"Class {named(lone)} has only one row" if len(lone) == 1 else f"Classes {named(lone)} have only one row each"
    )
    return [Note(f"{subject}, which is kept for training.", "split")]


def _split_notes(split: Split, labels: pd.Series, parts: np.ndarray) -> list[Note]:
    """Say where a split by group or by time left a class wholly on one side."""
    notes, learned, tested = [], classes_of(labels[parts == TRAINING]), classes_of(labels[parts == TEST])
    if len(learned) < 2 <= labels.nunique():
        raise InputError(
            f"Split {split.phrase}, the training rows have only {_class_names(learned)}: split another way."
        )
    if unseen := tuple(label for label in classes_of(labels) if label not in learned):
        notes.append(Note(f"Only the latest rows have {_class_names(unseen)}, so no model gets those right.", "unseen"))
    if tested and (untested := tuple(label for label in learned if label not in tested)):
        notes.append(Note(f"No test row has {_class_names(untested)}, so the scores leave that out.", "split"))
    return notes


def _class_names(classes: tuple) -> str:
    return f"{'class' if len(classes) == 1 else 'classes'} {named(classes)}"
