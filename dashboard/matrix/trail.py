"""The trail from a mistake to its cause: a cell's rows, a row's ballots, a tree's path, a node's gain table."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

import msgspec
import streamlit as st

from engine.forests import ForestClassifier, row_ballots
from engine.metrics import Normalisation
from engine.rendering import fine_share
from engine.scoring import trees_of
from engine.trees import cutoff_of
from engine.wording import per_cent, quoted

from .. import text
from ..components.back_button import follow_back_button
from ..components.reasons import reasons_line
from ..figures.heatmap import Highlights, MatrixCell
from ..forest.ballots import ballot_panel
from ..state import Choice, Workspace
from ..state.choices.matrix import Trail
from ..studied import origin_of, study
from .cell_rows import cell_rows, row_name
from .chart import headline, matrix_chart
from .row_path import row_path
from .subject import Scoring, Subject

LONGEST_CRUMB = 16


def trail_choice(workspace: Workspace, subjects: Sequence[Subject]) -> Choice[Trail]:
    """The trail, which closes when other models, rows or labels are put on screen, and which Back goes up."""
    kept, view = workspace.matrix.trail, _view(workspace, subjects)
    opened_in, trail = kept.value
    trail = _still_true(trail, subjects) if opened_in == view else Trail()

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


def show_trail(workspace: Workspace, subject: Subject, trail: Choice[Trail], by: Normalisation) -> None:
    """The last two steps side by side, under a way back to each step."""
    now, scoring = trail.value, subject.scoring
    _breadcrumbs(subject, trail)
    if now.row is None or scoring is None:
        left, right = st.columns([9, 10], gap="medium")
        with left:
            headline(subject)
            matrix_chart(subject, by, Highlights(cell=now.cell), cell_opener(trail, now.side), shorter_by=45)
        with right:
            cell_rows(subject, trail, most_in_view=11)
        return
    if now.ballot is None and now.node is None:
        with st.container(gap=None):
            _answer(scoring, now.row)
            _reasons(workspace, scoring, now.row)
    row, model = scoring.rows.X.iloc[[now.row]], scoring.model
    left, right = st.columns(2, gap="medium")
    if isinstance(model, ForestClassifier) and now.ballot is None:
        with left:
            cell_rows(subject, trail, most_in_view=8)
        with right:
            ballot_panel(row_ballots(model, row), scoring.name, "trail-ballots", _part(trail, "ballot"))
        return
    tree = model.estimators_[now.ballot or 0] if isinstance(model, ForestClassifier) else model
    row_path(workspace, tree, row, _part(trail, "node"), left, right)


def _view(workspace: Workspace, subjects: Sequence[Subject]) -> Hashable:
    choices, first = workspace.matrix, subjects[0]
    if first.scoring:
        return first.scoring.chosen.kind, first.scoring.rows.name, *(rival.title for rival in subjects[1:])
    return first.title, hash(choices.labels_file.value), tuple(choices.label_columns.value.items())


def _still_true(trail: Trail, subjects: Sequence[Subject]) -> Trail:
    """As much of a trail as exists. Another rule or cut-off may move its row to another cell, and it goes along."""
    subject = subjects[trail.side] if trail.side in range(len(subjects)) else None
    if not (subject and subject.answers and trail.cell and set(trail.cell) <= set(range(len(subject.classes)))):
        return Trail()
    answers, scoring = subject.answers, subject.scoring
    if scoring is None or trail.row is None or trail.row not in range(len(answers.actual)):
        return Trail(trail.side, trail.cell)
    trail = replace(trail, cell=(int(answers.actual[trail.row]), int(answers.predicted[trail.row])))
    trees = trees_of(scoring.model)
    if not isinstance(scoring.model, ForestClassifier):
        trail = replace(trail, ballot=None)
    elif trail.ballot not in range(len(trees)):
        return replace(trail, ballot=None, node=None)
    return trail if trail.node is None or 0 <= trail.node < len(trees[trail.ballot or 0]) else replace(trail, node=None)


def _steps(trail: Trail) -> list[Trail]:
    """The way from the matrix to here."""
    steps = [Trail()]
    for name in ("cell", "row", "ballot", "node"):
        if (value := getattr(trail, name)) is not None:
            steps.append(replace(steps[-1], side=trail.side, **{name: value}))
    return steps


def _part(trail: Choice[Trail], name: str) -> Choice[int | None]:
    def take(value: Any) -> None:
        trail.set(replace(trail.value, **{name: value}))

    return Choice(f"trail {name}", lambda: getattr(trail.value, name), take)


def _breadcrumbs(subject: Subject, trail: Choice[Trail]) -> None:
    *earlier, last = _steps(trail.value)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="breadcrumbs"):
        for depth, step in enumerate(earlier):
            icon = None if depth else ":material/arrow_back:"
            st.button(_crumb(subject, step), f"back-{depth}", on_click=trail.set, args=(step,), icon=icon, size="small")
            st.markdown("›", width="content")
        st.markdown(f"**{_crumb(subject, last)}**", width="content")


def _crumb(subject: Subject, step: Trail) -> str:
    if step.node is not None:
        return f"Node {step.node}"
    if step.ballot is not None:
        return f"Tree {step.ballot + 1}"
    if step.row is not None:
        assert subject.rows
        return text.markdown(row_name(subject.rows, step.row))
    if step.cell:
        actual, predicted = (text.markdown(text.shortened(subject.classes[i], LONGEST_CRUMB)) for i in step.cell)
        return f"{actual} predicted as {predicted}"
    return subject.title


def _answer(scoring: Scoring, row: int) -> None:
    """The row's answer, and the share that decided it."""
    model, predicted = scoring.model, int(scoring.answers.predicted[row])
    cutoff, place = cutoff_of(model), scoring.deciding_place(predicted)
    share = f"{quoted(scoring.classes[place])} has a share of {fine_share(scoring.shares.iat[row, place])}"
    if cutoff:
        why = f"which {'reaches' if predicted == place else 'is below'} the cut-off of {per_cent(cutoff.share)}"
    else:
        why = "the greatest" if place == predicted else "which is no more than half"
    st.markdown(f"{text.markdown(share)}, {why}, so the answer is **{text.markdown(scoring.classes[predicted])}**.")


def _reasons(workspace: Workspace, scoring: Scoring, position: int) -> None:
    chosen, rows = scoring.chosen, scoring.rows
    row = rows.X.iloc[[position]]

    def open_row() -> None:
        study(workspace, chosen.typed_row, int(rows.numbers[position]), origin_of(chosen, rows))
        if isinstance(chosen.model, ForestClassifier):
            chosen.voting.set(scoring.name)  # the second model of a comparison has another rule than the chosen one

    reasons_line(chosen, row, open_row)
