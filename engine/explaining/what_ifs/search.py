"""Ask for what-ifs, and turn them into rows."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ...arguments import check_whole
from ...arrays import Array
from ...encoding import Schema, Ties, with_decimals
from ...models import Predictor
from ...threads import Progress
from ...trees import Block
from ...trees.routing import changed_copies
from .alternatives import Alternatives, Changes, keeping_ties, list_alternatives
from .forest_search import ForestSearch
from .goals import Goal, goal_for
from .levers import read_levers, suggest_levers
from .tree_search import search_tree


@dataclass(frozen=True, eq=False)
class WhatIf:
    """New values for some of a row's columns, and the model's answer to the changed row."""

    changes: dict[str, Any]
    outputs: Array
    answer: Any  # the index of its class, or its estimate


def _outputs(predictor: Predictor, block: Block) -> Array:
    return predictor.target.outputs(predictor.totals(block))


def _changed(row: Block, alternatives: dict[int, Alternatives], changes: Changes) -> Block:
    cells = [alternatives[column].cells[index] for column, index in changes.items()]
    return changed_copies(row, np.array([list(changes)], np.intp), np.array([cells], np.int64))


def _kept_ties(schema: Schema, row: Block, levers: Collection[int]) -> Ties:
    """Return the ties that the row keeps, and that a lever could break."""
    ties = schema.ties
    return ties.among(~ties.broken(row.cells)[0] & np.isin(ties.columns, list(levers)).any(axis=1))


def _search(
    predictor: Predictor,
    row: Block,
    alternatives: dict[int, Alternatives],
    ties: Ties,
    goal: Goal,
    limit: int,
    progress: Progress | None,
) -> tuple[dict[int, Alternatives], list[Changes]]:
    """Return answers, after the alternatives that they index."""
    tree = predictor.model.tree
    # The exact search takes each test alone, but a date's parts change together, and so may tied columns.
    if len(predictor.weights) == 1 and not any(predictor.schema.columns[each].parts for each in tree.columns_tested):
        alone = keeping_ties(row, alternatives, ties)

        def is_possible(changes: Changes) -> bool:
            return not ties.broken(_changed(row, alone, changes).cells).any()

        found = search_tree(tree, row, alone, *goal.judge(tree.values(predictor.values)), is_possible)
        if (answers := list(islice(found, limit))) or not len(ties.columns):
            return alone, answers
    if not alternatives:
        return alternatives, []
    search = ForestSearch(row, alternatives, ties, lambda block: goal.judge(_outputs(predictor, block)), progress)
    return alternatives, search.run(limit)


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
    goal: Goal,
    levers: Any = None,
    fixed: Any = (),
    limit: int = 3,
    progress: Progress | None = None,
) -> list[WhatIf]:
    """Return the smallest changes to the levers, less any that are `fixed`, that make a row meet a goal.

    With no `levers`, the suggested ones are used. A row that meets the goal already gets one answer, with no changes.
    """
    schema, frame = predictor.schema, predictor.frame(row)
    block = predictor.read_row(frame)
    check_whole("limit", limit, 1)
    unused = set(frame.columns) - set(schema.select(frame).columns)
    locked = read_levers(schema, () if fixed is None else fixed, unused)
    directions = read_levers(schema, suggest_levers(predictor.model, goal.sign) if levers is None else levers, unused)
    directions = {index: direction for index, direction in directions.items() if index not in locked}

    def answer(alternatives: dict[int, Alternatives], changes: Changes) -> WhatIf:
        outputs = _outputs(predictor, _changed(block, alternatives, changes))
        values = {schema.names[each]: _plain(alternatives[each].values[changes[each]]) for each in sorted(changes)}
        return WhatIf(values, outputs[0], predictor.target.answer(outputs).item())

    if goal.judge(_outputs(predictor, block))[0].item():
        return [answer({}, {})]
    ties = _kept_ties(schema, block, directions)
    alternatives = list_alternatives(predictor.model, block, directions, ties, goal.sign)
    alternatives, found = _search(predictor, block, alternatives, ties, goal, limit, progress)
    return [answer(alternatives, each) for each in found]


def holding_back(predictor: Predictor, row: Any, levers: Collection[str]) -> list[str]:
    """Return the columns that are no levers, but that a lever is tied to by its range or by the row's category."""
    schema, block = predictor.schema, predictor.read_row(row)
    indices = set(map(schema.index, levers))
    ties = _kept_ties(schema, block, indices)
    held = {pair[at] for pair in ties.pairs for at in (0, 2) if block.cells[0, pair[at]] == pair[at + 1]}
    return [schema.names[each] for each in sorted((held | {tie.by for tie in ties.ranges}) - indices)]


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


def what_if(predictor: Predictor, row: Any, levers: Any, fixed: Any, limit: int, **wanted: Any) -> pd.DataFrame:
    """Return a copy of the row for each what-if, with its changes made, and indexed by them.

    `wanted` has the keywords of `goal_for`.
    """
    schema, frame = predictor.schema, predictor.frame(row)
    goal = goal_for(predictor.target, _outputs(predictor, predictor.read_row(frame)), **wanted)
    what_ifs = find_what_ifs(predictor, frame, goal, levers, fixed, limit)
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
