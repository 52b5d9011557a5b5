"""The trail from a mistake to its cause: a cell's rows, a row's ballots, a tree's path, a node's gain table."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

import msgspec
import streamlit as st

from engine.metrics import Normalisation
from engine.models import row_ballots
from engine.preparation import Role
from engine.rendering import fine_share
from engine.wording import per_cent, quoted

from .. import text
from ..components.back_button import follow_back_button
from ..figures.heatmap import Highlights, MatrixCell
from ..panels.ballots import ballot_panel
from ..panels.reasons import reasons_line
from ..selected_row import origin_of, select_row
from ..state import Choice, Workspace
from ..state.page_choices import Trail
from .cell_rows import cell_rows, row_name
from .chart import headline, matrix_chart
from .row_path import row_path
from .source import MatrixSource, ScoredRows

LONGEST_CRUMB = 16


def trail_choice(workspace: Workspace, sources: Sequence[MatrixSource]) -> Choice[Trail]:
    """The trail, which closes when other models, rows or labels are put on screen, and which Back goes up."""
    kept, view = workspace.matrix.trail, _view(workspace, sources)
    opened_in, trail = kept.value
    trail = _valid_part(trail, sources) if opened_in == view else Trail()

    def keep(new: Trail) -> None:
        kept.set((view, new))

    def go_back(step: dict[str, Any]) -> None:
        with suppress(msgspec.ValidationError):
            keep(msgspec.convert(step, Trail))

    keep(trail)
    follow_back_button([asdict(step) for step in _steps(trail)], go_back)
    return Choice("trail", lambda: kept.value[1], keep)


def cell_opener(trail: Choice[Trail], side: int = 0) -> Callable[[MatrixCell], None]:
    return lambda cell: trail.set(Trail(side, cell))


def show_trail(workspace: Workspace, source: MatrixSource, trail: Choice[Trail], by: Normalisation) -> None:
    """The last two steps side by side, under a way back to each step."""
    now, scored = trail.value, source.scored
    _breadcrumbs(source, trail)
    if now.row is None or scored is None:
        left, right = st.columns([9, 10], gap="medium")
        with left:
            headline(source)
            matrix_chart(source, by, Highlights(cell=now.cell), cell_opener(trail, now.side), shorter_by=45)
        with right:
            cell_rows(source, trail, most_in_view=11)
        return
    if now.ballot is None and now.node is None:
        with st.container(gap=None):
            _answer(scored, now.row)
            _reasons(workspace, scored, now.row)
    row, model = scored.rows.X.iloc[[now.row]], scored.selected.model
    ballot = trail.shown_as(lambda step: step.ballot, lambda new: replace(trail.value, ballot=new)).keyed("ballot")
    node = trail.shown_as(lambda step: step.node, lambda new: replace(trail.value, node=new)).keyed("node")
    left, right = st.columns(2, gap="medium")
    if model.is_forest and now.ballot is None:
        with left:
            cell_rows(source, trail, most_in_view=8)
        with right:
            ballot_panel(
                row_ballots(scored.selected.predictor, row, scored.answering(now.row).trees),
                scored.name,
                "trail-ballots",
                ballot,
            )
        return
    tree = model.member(now.ballot or 0) if model.is_forest else model
    row_path(workspace, tree, row, node, left, right)


def _view(workspace: Workspace, sources: Sequence[MatrixSource]) -> Hashable:
    choices, first = workspace.matrix, sources[0]
    if first.scored:
        return first.scored.selected.kind, first.scored.rows.name, *(rival.title for rival in sources[1:])
    return first.title, hash(choices.labels_file.value), tuple(choices.label_columns.value.items())


def _valid_part(trail: Trail, sources: Sequence[MatrixSource]) -> Trail:
    """The part of a trail that is still valid. It follows its row if a rule or cut-off moves that to another cell."""
    source = sources[trail.side] if trail.side in range(len(sources)) else None
    if not (source and source.answers and trail.cell and set(trail.cell) <= set(range(len(source.classes)))):
        return Trail()
    answers, scored = source.answers, source.scored
    if scored is None or trail.row is None or trail.row not in range(len(answers.actual)):
        return Trail(trail.side, trail.cell)
    trail = replace(trail, cell=(int(answers.actual[trail.row]), int(answers.predicted[trail.row])))
    trees = scored.selected.model.trees
    if not scored.selected.model.is_forest:
        trail = replace(trail, ballot=None)
    elif trail.ballot not in range(len(trees)):
        return replace(trail, ballot=None, node=None)
    return trail if trail.node is None or 0 <= trail.node < len(trees[trail.ballot or 0]) else replace(trail, node=None)


def _steps(trail: Trail) -> list[Trail]:
    """Each step from the matrix to here."""
    parts: tuple = trail.cell, trail.row, trail.ballot, trail.node
    return [Trail(), *(Trail(trail.side, *parts[: n + 1]) for n, part in enumerate(parts) if part is not None)]


def _breadcrumbs(source: MatrixSource, trail: Choice[Trail]) -> None:
    *earlier, last = _steps(trail.value)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="breadcrumbs"):
        for depth, step in enumerate(earlier):
            icon = None if depth else ":material/arrow_back:"
            st.button(_crumb(source, step), f"back-{depth}", on_click=trail.set, args=(step,), icon=icon, size="small")
            st.markdown("›", width="content")
        st.markdown(f"**{_crumb(source, last)}**", width="content")


def _crumb(source: MatrixSource, step: Trail) -> str:
    if step.node is not None:
        return f"Node {step.node}"
    if step.ballot is not None:
        return f"Tree {step.ballot + 1}"
    if step.row is not None:
        assert source.rows
        return text.markdown(row_name(source.rows, step.row))
    if step.cell:
        actual, predicted = (text.markdown(text.shortened(source.classes[i], LONGEST_CRUMB)) for i in step.cell)
        return f"{actual} predicted as {predicted}"
    return source.title


def _answer(scored: ScoredRows, row: int) -> None:
    """The row's answer, and the share that decided it."""
    predicted = int(scored.answers.predicted[row])
    cutoff, index = scored.target.cutoff, scored.deciding_index(predicted)
    share = f"{quoted(scored.classes[index])} has a share of {fine_share(scored.shares.iat[row, index])}"
    if cutoff is not None:
        why = f"which {'reaches' if predicted == index else 'is below'} the cut-off of {per_cent(cutoff)}"
    else:
        why = "the greatest" if index == predicted else "which is no more than half"
    st.markdown(f"{text.markdown(share)}, {why}, so the answer is **{text.markdown(scored.classes[predicted])}**.")
    if scored.rows.name is Role.CROSS_VALIDATED:
        st.caption("That came from a model grown without this row. The one below learned from it, and may differ.")


def _reasons(workspace: Workspace, scored: ScoredRows, position: int) -> None:
    selected, rows = scored.selected, scored.rows
    row = rows.X.iloc[[position]]

    def open_row() -> None:
        select_row(workspace, int(rows.numbers[position]), origin_of(selected, rows))
        if selected.model.is_forest:
            selected.choices.voting.set(
                scored.name
            )  # the second model of a comparison has another rule than the chosen one

    reasons_line(scored.answering(position), row, open_row)
