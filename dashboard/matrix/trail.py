"""The trail from a mistake to its cause: a cell's rows, a row's ballots, a tree's path, a node's gain table."""

from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from engine.forests import ForestClassifier, row_ballots
from engine.metrics import Normalisation
from engine.wording import counted

from .. import text
from ..components.tables import csv_button, fitted_height, in_full, pickable_table
from ..figures.heatmap import Cell, Marks
from ..forest.ballots import ballot_panel
from ..state import Choice, Workspace
from ..state.choices.matrix import Trail
from .chart import matrix_chart
from .row_path import row_path
from .subject import TREE, Subject

MOST_ROWS_LISTED = 200
MOST_COLUMNS_LISTED = 100
LONGEST_CRUMB = 16


def trail_of(workspace: Workspace, subject: Subject | None, side: int = 0) -> Choice[Trail]:
    """A model's trail lapses with the model; a file's is cleared by the next file."""
    scoring = subject.scoring if subject else None
    if scoring is None:
        return workspace.matrix.file_trail
    trails = workspace.matrix.tree_trails if scoring.name == TREE else workspace.matrix.forest_trails
    return trails.at((side, scoring.rows.name), Trail())


class TrailWalk:
    """Shows the last two steps of a trail side by side, under a way back to each step."""

    def __init__(self, workspace: Workspace, subject: Subject, side: int) -> None:
        assert subject.answers and subject.frame is not None
        self.workspace, self.subject, self.answers, self.frame = workspace, subject, subject.answers, subject.frame
        self._kept = trail_of(workspace, subject, side)
        self.trail = self._still_true(self._kept.value)

    def open_cell(self, cell: Cell) -> None:
        self._kept.set(Trail(cell))

    def show(self, by: Normalisation) -> None:
        self._breadcrumbs()
        trail, scoring = self.trail, self.subject.scoring
        left, right = st.columns([9, 10] if trail.row is None else 2, gap="medium")
        if trail.row is None or scoring is None:
            with left:
                matrix_chart(self.subject, by, Marks(cell=trail.cell), self.open_cell, shorter_by=50)
            with right:
                self._rows()
            return
        row, model = self.frame.iloc[[trail.row]], scoring.model
        if not isinstance(model, ForestClassifier):
            row_path(self.workspace, model, row, self._step("node"), left, right)
        elif trail.ballot is not None:
            row_path(self.workspace, model.estimators_[trail.ballot], row, self._step("node"), left, right)
        else:
            with left:
                self._rows()
            with right:
                ballot_panel(row_ballots(model, row), scoring.name, "trail-ballots", self._step("ballot"))

    def _step(self, name: str) -> Choice[int | None]:
        def take(value: Any) -> None:
            self._kept.set(replace(self.trail, **{name: value}))

        return Choice(f"trail {name}", lambda: getattr(self.trail, name), take)

    def _still_true(self, trail: Trail) -> Trail:
        """Another voting rule may have moved the row to another cell, and the trail goes with it."""
        if trail.row is not None:
            return replace(trail, cell=(int(self.answers.actual[trail.row]), int(self.answers.predicted[trail.row])))
        return trail if max(trail.cell or [0]) < len(self.answers.classes) else Trail()

    def _breadcrumbs(self) -> None:
        trail = self.trail
        assert trail.cell
        actual, predicted = (text.markdown(text.shortened(self.answers.classes[i], LONGEST_CRUMB)) for i in trail.cell)
        steps = {"Matrix": Trail(), f"{actual} predicted as {predicted}": Trail(trail.cell)}
        if trail.row is not None:
            steps[self._row_name(trail.row)] = Trail(trail.cell, trail.row)
        if trail.ballot is not None:
            steps[f"Tree {trail.ballot + 1}"] = replace(trail, node=None)
        if trail.node is not None:
            steps[f"Node {trail.node}"] = trail
        *earlier, last = steps
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="breadcrumbs"):
            for depth, label in enumerate(earlier):
                icon = None if depth else ":material/arrow_back:"
                st.button(
                    label, f"back-{depth}", on_click=self._kept.set, args=(steps[label],), icon=icon, size="small"
                )
                st.markdown("›", width="content")
            st.markdown(f"**{last}**", width="content")

    def _row_name(self, row: int) -> str:
        return f"Row {self.frame.index[row] + 1:,}"

    def _rows(self) -> None:
        cell = self.trail.cell
        assert cell
        in_cell = self.answers.rows_in(*cell)
        listed = in_cell[:MOST_ROWS_LISTED]
        self._pickers(cell, listed)
        if not len(listed):
            st.markdown("No row is in this cell.")
            return
        rows = self.frame.iloc[listed, :MOST_COLUMNS_LISTED]
        rows.index = (rows.index + 1).rename("Row")
        options: dict = {"height": fitted_height(len(rows), 12), "placeholder": "(missing)", "alt": "This cell's rows"}
        options["column_config"] = in_full(rows)
        if self.trail.row in listed:
            options["selection_default"] = {"selection": {"rows": [listed.tolist().index(self.trail.row)]}}
        if self.subject.scoring:
            pickable_table(rows, f"rows-{cell}-{self.trail.row}", lambda i: self._open_row(int(listed[i])), **options)
        else:
            st.dataframe(rows, **options)
        with st.container(horizontal=True, vertical_alignment="center"):
            count = counted(len(in_cell), "row")
            st.caption(
                (f"The first {len(listed)} of {count}." if len(listed) < len(in_cell) else f"{count}.")
                + (" Click one to see why." if self.subject.scoring else "")
            )
            csv_button("These rows", lambda: self.frame.iloc[in_cell], "rows.csv")

    def _pickers(self, cell: Cell, listed: np.ndarray) -> None:
        """The same choices as the clicks, for the keyboard."""
        names = [str(name) for name in self.answers.classes]
        pickers = {
            "Actual": Choice("trail actual", lambda: cell[0], lambda actual: self.open_cell((actual, cell[1]))),
            "Predicted": Choice("trail predicted", lambda: cell[1], lambda column: self.open_cell((cell[0], column))),
        }
        with st.container(horizontal=True):
            for label, choice in pickers.items():
                st.selectbox(label, range(len(names)), format_func=names.__getitem__, **choice.bind())
            if self.subject.scoring:
                row = Choice("trail row", lambda: self.trail.row, self._open_row)
                options = dict.fromkeys([*listed.tolist(), *[self.trail.row] * (self.trail.row is not None)])
                st.selectbox("Row", options, None, self._row_name, placeholder="Choose a row", **row.bind())

    def _open_row(self, row: int | None) -> None:
        self._kept.set(Trail(self.trail.cell, row))
