"""Ask for what-ifs, and turn them into rows."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Array
from ...checks import check_whole
from ...encoding import Schema, with_decimals
from ...models import Predictor
from ...threads import Progress
from ...trees import Block
from ...trees.routing import changed_copies
from .alternatives import Alternatives, Changes, list_alternatives
from .forest_search import ForestSearch
from .tree_search import search_tree


@dataclass(frozen=True, eq=False)
class WhatIf:
    """New values for some of a row's columns, and the model's answer to the changed row."""

    changes: dict[str, Any]
    shares: Array
    answer: int  # its class


def _shares(predictor: Predictor, block: Block) -> Array:
    return predictor.target.outputs(predictor.totals(block))


def _margins(predictor: Predictor, shares: Array, wanted: Array) -> Array:
    """Return how far each row is into the wanted classes; below zero, how far it is from them."""
    positive, cutoff, rivals = predictor.target.positive, predictor.target.cutoff, ~wanted
    if cutoff is None:
        return np.asarray(shares[:, wanted].max(axis=1) - shares[:, rivals].max(axis=1))
    past_cutoff = shares[:, positive] - cutoff
    if wanted[positive]:
        return np.asarray(past_cutoff)
    rivals[positive] = False
    return np.minimum(-past_cutoff, shares[:, wanted].max(axis=1) - shares[:, rivals].max(axis=1, initial=-1))


def _search(
    predictor: Predictor,
    row: Block,
    alternatives: dict[int, Alternatives],
    wanted: Array,
    limit: int,
    progress: Progress | None,
) -> list[Changes]:
    def judge(shares: Array) -> tuple[Array, Array]:
        return wanted[predictor.target.answer(shares)], _margins(predictor, shares, wanted)

    if not alternatives:
        return []
    # The exact search takes each test alone, but a date's parts change together.
    if len(predictor.weights) == 1 and not any(
        predictor.schema.columns[each].parts for each in predictor.model.tree.columns_tested
    ):
        [tree] = predictor.model.trees
        return list(islice(search_tree(tree, row, alternatives, *judge(tree.values(predictor.values))), limit))
    return ForestSearch(row, alternatives, lambda block: judge(_shares(predictor, block)), progress).run(limit)


def _plain(value: Any) -> Any:
    """Return a category as it is, and a number as an int if it is whole."""
    if isinstance(value, np.datetime64):
        return pd.Timestamp(value)
    if not isinstance(value, np.floating):
        return value
    return int(value) if value.is_integer() and abs(value) < 2**53 else float(value)


def find_what_ifs(
    predictor: Predictor,
    row: Any,
    to: Any = None,
    fixed: Iterable[Any] | None = (),
    limit: int = 3,
    progress: Progress | None = None,
) -> list[WhatIf]:
    """Return the smallest changes that put a row in the class `to`, or in any class but its own.

    A row that is in that class already gets one answer, with no changes.
    """
    frame = predictor.frame(row)
    block = predictor.read_row(frame)
    check_whole("limit", limit, 1)
    unused = set(frame.columns) - set(predictor.schema.select(frame).columns)
    names = [fixed] if isinstance(fixed, str) else [] if fixed is None else fixed
    locked = {predictor.schema.index(name) for name in names if name not in unused}
    [own], indices = predictor.target.answer(_shares(predictor, block)), np.arange(len(predictor.target))
    wanted = indices != own if to is None else indices == predictor.target.index(to)
    alternatives = list_alternatives(predictor.model.trees, block, locked)

    def answer(changes: Changes) -> WhatIf:
        columns = sorted(changes)
        cells = [alternatives[column].cells[changes[column]] for column in columns]
        shares = _shares(predictor, changed_copies(block, np.array([columns], np.intp), np.array([cells], np.int64)))
        values = {predictor.schema.names[each]: _plain(alternatives[each].values[changes[each]]) for each in columns}
        return WhatIf(values, shares[0], int(predictor.target.answer(shares)[0]))

    if wanted[own]:
        return [answer({})]
    return [answer(each) for each in _search(predictor, block, alternatives, wanted, limit, progress)]


def _like(original: pd.Series, values: list[Any]) -> pd.Series:
    """Return the values in the original's type, if that holds them exactly."""
    plain, dtype = pd.Series(values, dtype=object), original.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        spelled = {str(each): each for each in dtype.categories}  # a model keeps an interval or a date as its text
        plain = pd.Series([spelled.get(value, value) for value in values], dtype=object)
        new = [value for value in plain.dropna().unique() if value not in dtype.categories]
        return plain.astype(original.cat.add_categories(new).dtype)
    if isinstance(dtype, pd.DatetimeTZDtype):  # the model's dates are those of the zone's own clock
        clock = pd.to_datetime(plain.map(lambda value: pd.Timestamp(value).tz_localize(None)))
        return clock.dt.tz_localize(dtype.tz, ambiguous=True, nonexistent="shift_forward").astype(dtype)
    with suppress(TypeError, ValueError, OverflowError):
        typed = plain.astype(dtype)
        if with_decimals(typed.to_frame())[0][plain.notna()].tolist() == plain.dropna().tolist():
            return typed
    return plain.infer_objects()


def what_if(predictor: Predictor, row: Any, to: Any, fixed: Iterable[Any] | None, limit: int) -> pd.DataFrame:
    """Return a copy of the row for each what-if, with its changes made, and indexed by them."""
    schema, frame = predictor.schema, predictor.frame(row)
    what_ifs = find_what_ifs(predictor, frame, to, fixed, limit)
    if what_ifs and not what_ifs[0].changes:
        return frame.copy()
    rows = frame.iloc[[0] * len(what_ifs)].reset_index(drop=True)
    positions = schema.select(pd.DataFrame([range(frame.shape[1])], columns=frame.columns)).iloc[0]
    for name, position in zip(schema.names, positions, strict=True):
        if any(name in each.changes for each in what_ifs):
            original = frame.iloc[:, position]
            [own] = with_decimals(original.to_frame()).iloc[:, 0].tolist()
            rows.isetitem(position, _like(original, [each.changes.get(name, own) for each in what_ifs]))
    return rows.set_axis(pd.Index([_label(schema, each) for each in what_ifs], dtype="str", name="changes"))


def _label(schema: Schema, answer: WhatIf) -> str:
    return ", ".join(f"{name} = {schema.cell_text(name, value)}" for name, value in answer.changes.items())
