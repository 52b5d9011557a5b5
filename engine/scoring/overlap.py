"""What labelled rows have in common: with a second model's, and with its training rows."""

from collections.abc import Iterable

import numpy as np

from ..errors import InputError
from ..models import FittedModel
from ..models.model_input import columns_to_match
from ..models.provenance import row_hashes
from ..preparation import Rows
from ..reading import Table, retyped_like
from .rows import labelled_rows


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
