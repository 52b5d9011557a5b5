"""Contributions: exact path-dependent Shapley values of a model's outputs, one for each column of the table."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import psutil

from ..arrays import TIE, Array
from ..display import Displayable, Displayed, cell_label, readable
from ..errors import InputError
from ..models import Predictor, Voters
from ..targets import Quantity
from ..threads import Progress
from ..wording import counted
from .shapley_sums import RowCounter, add_contributions

HELD = "Held within training's range"

_RANKED_CELLS = 4_000_000
_MOST_DISPLAYED = 12


def _summary(values: Array, names: list[str], data: pd.DataFrame, outputs: Any) -> pd.DataFrame:
    """Return columns by outputs, greatest first: one row's contributions or, for many rows, their mean size."""
    if len(values) == 1:
        table = pd.DataFrame(
            values[0], list(map(cell_label, names, map(readable, data.astype(object).iloc[0]))), outputs
        )
    else:
        table = pd.DataFrame(np.abs(values).sum(axis=0) / max(len(values), 1), names, outputs)
    table = table.iloc[greatest_first(table.abs().sum(axis=1).to_numpy())]
    shown, others = table.iloc[:_MOST_DISPLAYED], table.iloc[_MOST_DISPLAYED:]
    return pd.concat([shown, others.sum().to_frame(counted(len(others), "other column")).T]) if len(others) else shown


def _heading(n_rows: int, subject: str, layout: str) -> str:
    mean = f"The mean contribution, up or down, to {subject} over {counted(n_rows, 'row')}"
    return f"{f'Contributions to {subject}' if n_rows == 1 else mean}. In .values they are {layout}."


@dataclass(frozen=True, eq=False, repr=False)
class Contributions(Displayed):
    """How far each column moves each row's class shares from the base rate.

    `values` is rows by columns by classes, with `feature_names` and `classes` along its last two axes.
    `base_values + values.sum(axis=1)` is `predict_proba(X)`.
    """

    values: Array
    base_values: Array  # one a class
    feature_names: list[str]
    classes: Array
    data: pd.DataFrame  # the model's columns of the rows

    def _parts(self) -> list[Displayable]:
        table = _summary(self.values, self.feature_names, self.data, self.classes)
        if len(self.values) == 1:
            ends = pd.DataFrame(
                [self.base_values, self.base_values + self.values[0].sum(axis=0)], ["Base rate", "Share"], self.classes
            )
            table = pd.concat([ends[:1], table, ends[1:].abs()])
        return [_heading(len(self.values), "each class's share", "rows by columns by classes"), table]


@dataclass(frozen=True, eq=False, repr=False)
class NumberContributions(Displayed):
    """How far each column moves each row's estimate from the average.

    `values` is rows by columns. `base_values + values.sum(axis=1) + held` is `predict(X)`.
    """

    values: Array
    base_values: float
    held: Array  # one a row: the step that keeps its estimate within training's range
    feature_names: list[str]
    data: pd.DataFrame
    target: Quantity

    def _parts(self) -> list[Displayable]:
        text, is_one = self.target.text, len(self.values) == 1
        steps = _summary(self.values[..., None], self.feature_names, self.data, [0])[0]
        lines = [(name, text(step, signed=is_one)) for name, step in steps.items()]
        if is_one:
            held = [(HELD, text(step, signed=True)) for step in self.held if step]
            estimate = self.base_values + self.values.sum() + self.held[0]
            lines = [("Average", text(self.base_values)), *lines, *held, ("Estimate", text(estimate))]
        table = pd.DataFrame([line[1:] for line in lines], [line[0] for line in lines], [self.target.name or ""])
        return [_heading(len(self.values), "the estimate", "rows by columns"), table]


@dataclass(frozen=True, eq=False)
class RowContributions:
    """One row's contributions to one output, greatest first, leaving out the columns that make none."""

    base_value: float
    names: list[str]
    cells: list[str]  # as they are shown
    values: list[float]
    held: float  # as in `NumberContributions`
    total: float  # the row's share or estimate


@dataclass(frozen=True, eq=False)
class Reasons:
    """Each row's greatest contributions to one output, up or down, greatest first."""

    explained: Array  # one a row: the output that they are contributions to
    columns: Array  # rows by reasons
    values: Array  # rows by reasons; 0 where the row has no more
    data: pd.DataFrame  # the model's columns of the rows


def _check_room(predictor: Predictor, n_rows: int, n_outputs: int) -> None:
    n_columns, largest = len(predictor.schema.columns), max(map(len, predictor.model.trees))
    needed = 8 * (n_rows * n_columns * (n_outputs + 2) + 4 * largest * len(predictor.target))
    if needed > (free := psutil.virtual_memory().available):
        classes = f" by {n_outputs:,} classes" if n_outputs > 1 else ""
        raise InputError(
            f"Explaining {counted(n_rows, 'row')} by {counted(n_columns, 'column')}{classes} needs "
            f"{needed / 1e9:,.1f} GB, and {free / 1e9:,.1f} GB is free: "
            "explain a sample of the rows, or a part of them at a time."
        )


def explain(predictor: Predictor, X: Any, progress: Progress | None = None) -> Contributions | NumberContributions:
    """Return every column's contribution to each row's class shares, or to its estimate."""
    return (_explain_number if isinstance(predictor.target, Quantity) else _explain_classes)(predictor, X, progress)


def _explain_classes(predictor: Predictor, X: Any, progress: Progress | None) -> Contributions:
    frame = predictor.select(X)
    n_classes = len(predictor.target)
    _check_room(predictor, len(frame), n_classes)
    values = np.zeros((len(frame), len(predictor.schema.columns), n_classes))
    counter = RowCounter(progress, len(frame), len(predictor.weights))
    base_values = add_contributions(predictor, frame, np.arange(n_classes - 1), values[..., :-1], counter)
    values[..., -1] -= values[..., :-1].sum(axis=2)  # shares add up to 1, so the last class needs no walk of its own
    base_values = np.r_[base_values, max(0.0, 1 - base_values.sum())]
    return Contributions(values, base_values, predictor.schema.names, predictor.classes.labels, frame.copy(deep=False))


def explain_output(predictor: Predictor, X: Any, index: int, progress: Progress | None = None) -> tuple[Array, float]:
    """Return the contributions to one output alone, rows by columns, and its base value. An estimate is output 0."""
    frame = predictor.select(X)
    _check_room(predictor, len(frame), 1)
    values = np.zeros((len(frame), len(predictor.schema.columns), 1))
    counter = RowCounter(progress, len(frame), len(predictor.weights))
    [base_value] = add_contributions(predictor, frame, np.array([index]), values, counter)
    return values[..., 0], float(base_value)


def _explain_number(predictor: Predictor, X: Any, progress: Progress | None) -> NumberContributions:
    frame, target = predictor.select(X), predictor.quantity
    (values, base_value), outputs = explain_output(predictor, frame, 0, progress), predictor.outputs(frame)
    held = target.answer(outputs) - outputs[:, 0]
    return NumberContributions(values, base_value, held, predictor.schema.names, frame.copy(deep=False), target)


def explain_row(predictor: Predictor, row: Any, index: int, progress: Progress | None = None) -> RowContributions:
    """Return the contributions to one output for a table of one row."""
    frame, target = predictor.select(row), predictor.target
    ([values], base_value), outputs = explain_output(predictor, frame, index, progress), predictor.outputs(frame)
    cells, total = frame.astype(object).iloc[0].tolist(), float(target.shown_outputs(outputs)[0, index])
    columns = [column for column in greatest_first(values).tolist() if abs(values[column]) > TIE * target.span]
    names = [predictor.schema.columns[column].name for column in columns]
    cells = [predictor.schema.columns[column].cell_text(readable(cells[column])) for column in columns]
    held = total - float(outputs[0, index])
    held *= abs(held) > TIE * target.span
    return RowContributions(base_value, names, cells, values[columns].tolist(), held, total)


def find_reasons(
    predictor: Predictor,
    X: Any,
    n_reasons: int,
    index: int | None = None,
    progress: Progress | None = None,
    voters: Voters | None = None,
) -> Reasons:
    """Return each row's greatest contributions to its estimate, or to a class: the given one, or else its own.

    Only these are kept, so memory does not grow with rows times columns.
    """
    frame, names = predictor.select(X), predictor.schema.names
    if index is None and len(predictor.target) > 1:
        indices = predictor.target.answer(predictor.outputs(frame, voters))
    else:
        indices = np.full(len(frame), index or 0)
    columns, values = np.zeros((len(frame), n_reasons), dtype=np.intp), np.zeros((len(frame), n_reasons))
    counter = RowCounter(progress, len(frame), len(predictor.weights))
    size = _RANKED_CELLS // max(len(names), len(predictor.weights) // 8)
    _check_room(predictor, min(size, len(frame)), 1)
    by_class = np.argsort(indices, kind="stable")
    for rows in (by_class[start : start + size] for start in range(0, len(frame), size)):
        found = np.zeros((len(rows), len(names), 1))
        add_contributions(predictor, frame.iloc[rows], indices[rows, None], found, counter, voters and voters[rows])
        order = greatest_first(found[..., 0])[:, :n_reasons]
        columns[rows, : len(names)], values[rows, : len(names)] = order, np.take_along_axis(found[..., 0], order, 1)
    return Reasons(indices, columns, np.where(np.abs(values) > TIE * predictor.target.span, values, 0.0), frame)


def greatest_first(values: Array) -> Array:
    """Return the order of contributions by size along the last axis. Equal ones stay in the order of their columns."""
    sizes = np.abs(values)
    largest = sizes.max(axis=-1, keepdims=True, initial=np.finfo(float).tiny)
    return np.argsort(-(sizes / largest).round(10), axis=-1, kind="stable")
