"""A table whose targets are known: its rows as a model reads them, and whether the model learned from them."""

from collections.abc import Iterable

import numpy as np

from ..errors import InputError
from ..models import FittedModel, table_digest
from ..models.model_input import columns_to_match, highest_shares
from ..models.provenance import row_hashes
from ..preparation import Role, Rows, groups_like, target_values, unlabelled_notes
from ..reading import Table, match_table, retyped_like
from ..wording import named, quoted
from .drift import drift_warnings


def same_rows(model: FittedModel, table: Table, rows: Rows, missing: Iterable[str] | None = None) -> tuple[Rows, Rows]:
    """Return another model's rows of a table as this model reads them, and all of the table's labelled rows.

    `missing` overrules the model's own words for a missing value.
    """
    target = str(rows.y.name)
    table = retyped_like(table, model.schema.reading, columns_to_match(model, table, target), missing)
    labelled, _ = labelled_rows(model, table, target)
    if not rows.y.index.isin(labelled.y.index).all():
        raise InputError("They do not find a target in the same rows.")
    y = labelled.y.loc[rows.y.index]
    if len(set(zip(y, rows.y, strict=True))) > min(y.nunique(), rows.y.nunique()):
        raise InputError("They read the target differently, as when its bands have other edges.")
    return Rows.of(labelled.name, labelled.X, y, labelled.identifiers, rows.splitter), labelled


def n_rows_among(model: FittedModel, rows: Rows, training: Rows) -> int:
    """Return how many of the rows have the very cells of one of a model's training rows."""
    given, known = (row_hashes(model.ensemble.read(each.X)) for each in (rows, training))
    return int(np.count_nonzero(np.isin(given, known)))


def labelled_rows(model: FittedModel, table: Table, target: str) -> tuple[Rows, list[str]]:
    """The rows that have a target, read as the model's columns and target were, with warnings and then notes."""
    known = columns_to_match(model, table, target)
    if target in known:
        raise InputError(f"The model predicts from {quoted(target)}, so that column cannot be its target.")
    cuts, classes = model.target.cuts, model.target.known
    matched = match_table(table, {**known, target: classes}, highest_shares(model, target))
    y = target_values(matched.frame[target], model.target.kind, np.array(cuts) if cuts else None)
    if y.empty:
        raise InputError(f"No row has a value for {quoted(target)}, so there is nothing to score.")
    if classes and not y.isin(classes).any():
        raise InputError(f"{quoted(target)} holds {named(y.unique())}, but the model's classes are {named(classes)}.")
    is_identifier = table.identifier == table.present([target])[target]
    identifiers, splitter = None if is_identifier else table.identifiers, groups_like(model.split, table, y)
    rows = Rows.of(Role.LABELLED, matched.frame[list(known)], y, identifiers, splitter)
    return rows, [*drift_warnings(model, rows.X), *matched.notes, *unlabelled_notes(len(matched.frame) - len(y))]


def is_training_table(model: FittedModel, rows: Rows) -> bool:
    """Whether these are the labelled rows of the table that a model was trained on, in any order."""
    return model.provenance.digest == table_digest(model.ensemble.read(rows.X))
