"""The trail from a mistake to its cause: a group, a cell's rows, a row's trees, a tree's path, a node's gain table."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

import msgspec
import streamlit as st

from engine.evaluation import ScoredForest
from engine.models import Ballots, NumberBallots
from engine.preparation import Role, Rows
from engine.voting import SMOOTHED

from .. import text
from ..components.back_button import follow_back_button
from ..panels.ballots import ballot_panel
from ..panels.reasons import reasons_line
from ..selected_model import SelectedModel
from ..selected_row import origin_of, row_name, select_row
from ..state import Choice, Workspace
from ..state.page_choices import Trail
from .cell_rows import cell_rows
from .groups import part_of
from .layouts import LAYOUTS
from .row_path import row_path
from .source import Source

LONGEST_CRUMB = 44
CROSS_VALIDATED = "That came from a model grown without this row. The one below learned from it, and may differ."
SMOOTHING = "Smoothed voting then draws the leaf's answer towards those of the nodes above it."


def trail_choice(workspace: Workspace, sources: Sequence[Source]) -> Choice[Trail]:
    """The trail, which closes when other models, rows or labels are put on screen, and which Back goes up."""
    kept, view = workspace.matrix.trail, _view(workspace, sources)
    opened_in, trail = kept.value
    trail = _still_valid(trail, sources) if opened_in == view else Trail()

    def keep(new: Trail) -> None:
        kept.set((view, new))

    def go_back(step: dict[str, Any]) -> None:
        with suppress(msgspec.ValidationError):
            keep(msgspec.convert(step, Trail))

    keep(trail)
    follow_back_button([asdict(step) for step in _steps(trail)], go_back)
    return Choice("trail", lambda: kept.value[1], keep)


def show_trail(source: Source, trail: Choice[Trail]) -> None:
    """The last two steps side by side, under a way back to each step."""
    now, selected, layout = trail.value, source.selected, LAYOUTS[source.kind]
    if now.part and (part := part_of(source, now.part)):
        source = source.narrowed(part)
    _breadcrumbs(source, trail)
    assert source.rows
    if now.row is None or selected is None:
        left, right = st.columns([9, 10], gap="medium")
        with left:
            layout.view(source, trail, None)
        with right:
            cell_rows(source, trail, most_in_view=11)
        return
    if now.ballot is None and now.node is None:
        with st.container(gap=None):
            st.markdown(layout.row_answer(source, now.row))
            if source.rows.name is Role.CROSS_VALIDATED:
                st.caption(CROSS_VALIDATED)
            _reasons(source, now.row)
    row, model = source.rows.X.iloc[[now.row]], selected.model
    ballot = trail.shown_as(lambda step: step.ballot, lambda new: replace(trail.value, ballot=new)).keyed("ballot")
    node = trail.shown_as(lambda step: step.node, lambda new: replace(trail.value, node=new)).keyed("node")
    left, right = st.columns(2, gap="medium")
    if model.is_forest and now.ballot is None:
        with left:
            cell_rows(source, trail, most_in_view=8)
        with right:
            actual = source.rows.y.iloc[now.row]
            ballot_panel(_ballots(selected, source.rows, now.row), source.name, "trail-ballots", ballot, actual)
        return
    tree = model.member(now.ballot or 0) if model.is_forest else model
    row_path(source.workspace, tree, row, node, left, right)
    if now.node is None and source.name == SMOOTHED.name:
        right.caption(SMOOTHING)


def _ballots(selected: SelectedModel, rows: Rows, position: int) -> Ballots | NumberBallots:
    scored = ScoredForest(selected.predictor, rows, selected.training, judge=selected.judge_on(rows))
    return selected.memo(("ballots", rows, position, selected.policy), lambda: scored.ballots(position))


def _view(workspace: Workspace, sources: Sequence[Source]) -> Hashable:
    choices, first = workspace.matrix, sources[0]
    if first.selected and first.rows:
        return first.selected.kind, first.rows.name, *(rival.title for rival in sources[1:])
    return first.title, hash(choices.labels_file.value), tuple(choices.label_columns.value.items())


def _still_valid(trail: Trail, sources: Sequence[Source]) -> Trail:
    """As much of a trail as is still valid. It follows its row if a rule or cut-off moves that to another cell."""
    source = sources[trail.side] if trail.side in range(len(sources)) else None
    if not (source and source.rows) or (trail.part and not part_of(source, trail.part)):
        return Trail()
    if source.selected is None or trail.row is None or trail.row not in range(len(source.rows.y)):
        trail = trail.at(trail.cell if set(trail.cell or ()) <= set(range(source.size)) else None)
        return trail if trail.is_open else Trail()
    if trail.cell:
        trail = replace(trail, cell=source.cell_of(trail.row))
    trees = source.selected.model.members
    if not source.selected.model.is_forest:
        trail = replace(trail, ballot=None)
    elif trail.ballot not in range(len(trees)):
        return replace(trail, ballot=None, node=None)
    return trail if trail.node is None or 0 <= trail.node < len(trees[trail.ballot or 0]) else replace(trail, node=None)


def _steps(trail: Trail) -> list[Trail]:
    """Each step from the page's start to here."""
    steps, step = [Trail()], Trail(trail.side)
    for name in ("part", "cell", "row", "ballot", "node"):
        if (value := getattr(trail, name)) is not None:
            steps.append(step := replace(step, **{name: value}))
    return steps


def _breadcrumbs(source: Source, trail: Choice[Trail]) -> None:
    *earlier, last = _steps(trail.value)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="breadcrumbs"):
        for depth, step in enumerate(earlier):
            icon = None if depth else ":material/arrow_back:"
            st.button(_crumb(source, step), f"back-{depth}", on_click=trail.set, args=(step,), icon=icon, size="small")
            st.markdown("›", width="content")
        st.markdown(f"**{_crumb(source, last)}**", width="content")


def _crumb(source: Source, step: Trail) -> str:
    if step.node is not None:
        return f"Node {step.node}"
    if step.ballot is not None:
        return f"Tree {step.ballot + 1}"
    if step.row is not None:
        assert source.rows
        return text.markdown(row_name(source.rows, step.row))
    if step.cell:
        return text.markdown(source.cell_name(step.cell))
    if step.part and source.part:
        return text.markdown(text.shortened(source.part.condition, LONGEST_CRUMB))
    return source.title


def _reasons(source: Source, position: int) -> None:
    selected, rows = source.selected, source.rows
    assert selected and rows

    def open_row() -> None:
        select_row(source.workspace, int(rows.numbers[position]), origin_of(selected, rows))
        if selected.model.is_forest:  # the second model of a comparison has another rule than the chosen one
            selected.choices.voting.set(source.name)

    # Explain numbers rows in the model's own table, so it cannot open those of another model's.
    if rows.name is not Role.LABELLED or rows is selected.rows:
        reasons_line(source.answering(position), rows.X.iloc[[position]], open_row)
