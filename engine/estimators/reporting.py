"""The library's tables and keywords, as what a report is made from."""

import os
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..arguments import check_whole
from ..errors import InputError
from ..evaluation import assess, outcomes_of
from ..models import Predictor, read_for
from ..preparation import Role, Rows
from ..reading import Table
from ..rendering import ReportRequest, ReportSource, Rival, learned_caution, read_lever, report_html
from ..scoring import Batch, find_drift, is_training_table
from ..wording import require_name

OTHER = "The other model"
SAME_SPREAD = 1e-9  # no other sample of as many rows has so small a shift in every column


def report_on(
    predictor: Predictor, X: Any, y: Any, asked: ReportRequest, lever: Any, by: Any, new: Any, rival: Predictor | None
) -> str:
    check_whole("top", asked.n_top, 0)
    frame = predictor.frame(X)
    table, actual = _table(predictor, frame, "the labelled table"), predictor.target.encode_scored(y, len(frame))
    labels = pd.Series(np.asarray(y, object).ravel() if predictor.target.kind == "classes" else actual).infer_objects()
    rows = Rows(Role.LABELLED, predictor.select(frame).reset_index(drop=True), labels.rename(getattr(y, "name", None)))
    if _has_learned(predictor, rows):
        raise InputError("These are the rows that the model learned from, and would flatter it: give it other rows.")
    if by is not None:
        table, name = _with_groups(table, by)
        asked = replace(asked, by=name)

    if new is None:
        listed = Batch.of_rows(predictor, table, rows)
    elif isinstance(new, str | os.PathLike):
        listed = Batch.of(predictor, read_for(predictor.model, new))
    else:
        new_rows = predictor.select(new).reset_index(drop=True)
        listed = Batch(predictor, _table(predictor, predictor.frame(new), "the new table"), new_rows, [])
    if not listed.n_rows:
        raise InputError("new has no rows to score.")
    asked = replace(asked, listed=listed, is_new=new is not None)
    if lever is not None:
        asked = replace(asked, lever=read_lever(predictor, listed.X, lever), pulls_listed=new is not None)
    if rival is not None:
        if rival.target.kind != predictor.target.kind:
            raise InputError("The two models cannot be compared: one predicts classes and the other a number.")
        caution = learned_caution(OTHER, len(labels) if _has_learned(rival, replace(rows, X=frame)) else None)
        asked = replace(asked, rival=Rival(OTHER, outcomes_of(rival, frame, y), caution))
    return report_html(ReportSource(table.name, table), assess([predictor], [rows]), asked)


def _table(predictor: Predictor, frame: pd.DataFrame, name: str) -> Table:
    """An index that does more than count the rows is their identifier."""
    cells, identifier = frame.rename(columns=str).reset_index(drop=True), None
    if not frame.index.equals(cells.index):
        identifier = str(frame.index.name or "index")
        cells = cells.assign(**{identifier: list(map(str, frame.index))})
    return Table(cells, name=name, identifier=identifier, settings=predictor.schema.reading)


def _with_groups(table: Table, by: Any) -> tuple[Table, str]:
    if isinstance(by, str):
        require_name(by, list(table.frame))
        return table, by
    if np.shape(by) != (len(table.frame),):
        raise InputError(f"by must be a column's name, or have a value for each of the {len(table.frame):,} rows.")
    name = str(getattr(by, "name", None) or "group")
    return replace(table, frame=table.frame.assign(**{name: pd.Series(by).reset_index(drop=True)})), name


def _has_learned(predictor: Predictor, rows: Rows) -> bool:
    """A model from `fit` has no digest of its table, but knows how each of its columns was spread."""
    model = predictor.model
    if is_training_table(model, rows):
        return True
    if len(rows.y) != model.tree.n_rows[0]:
        return False
    drift = find_drift(model, rows.X)
    return not drift.limits and all(each.shift < SAME_SPREAD for each in drift.columns)
