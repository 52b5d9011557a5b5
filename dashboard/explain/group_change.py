"""For a whole group: one change made to many rows, and what the model then says of them."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from engine import InputError
from engine.encoding import Column, NumberColumn, Schema
from engine.explaining import (
    NO_PROOF,
    Lever,
    changes_for,
    lever_effect,
    sample_rows,
    suggest_lever,
)
from engine.reading import PER_CENT
from engine.rendering import lever_sentences, lever_text

from .. import text
from ..background import in_background
from ..components.charts import chart
from ..figures.contributions import lever_bars
from ..panels.reasons import Output, chosen_lever, output_of
from ..selected_model import SelectedModel
from ..state import Choice
from .levers import suggested_levers
from .overall import ask_for_rows, rows_to_explain, rows_to_score

CHANGES = {"to": "Set to", "at_least": "Raise to at least", "at_most": "Lower to at most", "by": "Change by"}
DATE_CHANGES = CHANGES | {"at_least": "No earlier than", "at_most": "No later than"}
USUAL_STEP = 0.1
MOST_GROUPS = 30  # categories of a column that is offered as a way to pick a group


def group_panel(selected: SelectedModel) -> None:
    choices, schema = selected.workspace.explain, selected.model.schema
    output, kept = output_of(selected, selected.choices.class_of_interest.value), chosen_lever(selected)
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    (rows, role), scored = rows_to_explain(selected), rows_to_score(selected)
    if rows is None:
        ask_for_rows(selected)
        return
    column = choices.lever_column.starting_at(kept.column if kept else next(iter(suggested_levers(selected, 0))))
    column = column.among(schema.names)
    bar.selectbox("Lever", schema.names, width=220, **column.bind())
    if (usual := _suggested_lever(selected, rows, column.value, output)) is None:
        return
    known = [each for each in (choices.tried_lever.value, kept) if each and each.fits(schema)]
    own = [each for each in known if each.column == column.value]
    lever = own[0] if own else replace(usual, where=known[0].where if known else None)
    with bar:
        _change_controls(schema.columns[schema.index(lever.column)], lever, usual.value, choices.tried_lever)
        _group_control(selected, lever)
        if scored is not None and selected.rows:
            st.toggle("In the scored file", **choices.pulls_scored_rows.bind())
            rows, role = (scored, "scored") if choices.pulls_scored_rows.value else (rows, role)
    work = partial(lever_effect, selected.predictor, rows, lever)
    key = selected.key, role, selected.workspace.predict.file_to_score.value, lever
    try:
        effect = in_background(selected.workspace, "Making the change", work, selected.scope, key, "rows")
    except InputError as error:  # the group is empty
        st.info(text.markdown(error))
        return
    if effect is None:
        return
    answer, *details = lever_sentences(effect, selected.predictor, output.index, selected.words, role)
    st.markdown(f"**{text.markdown(answer)}**  \n{text.markdown(' '.join(details))}")
    figure = lever_bars(effect.before.iloc[output.index], effect.after.iloc[output.index], output.words, output.colour)
    chart(figure, "The group before and after the change", "lever-chart", width=700)
    st.caption(NO_PROOF)
    is_kept = Choice(
        "lever in report", lambda: lever == kept, lambda is_on: choices.lever.set(lever if is_on else None)
    )
    instead = f", instead of {lever_text(kept, schema)}" if kept and kept != lever else ""
    st.checkbox(text.markdown(f"Show this in the report{instead}"), **is_kept.bind())


def _suggested_lever(selected: SelectedModel, rows: pd.DataFrame, name: str, output: Output) -> Lever | None:
    """A change to start from; or None, having drawn why there is none yet."""
    if not rows[name].count():
        st.markdown("These rows have no values in this column.")
        return None
    work = partial(suggest_lever, selected.predictor, sample_rows(selected.model, rows), name, output.index)
    key = selected.key, selected.workspace.predict.file_to_score.value, name, output.index
    return in_background(selected.workspace, "Looking for a change", work, selected.scope, key, "values")


def _change_controls(column: Column, lever: Lever, usual: float | str, tried: Choice[Lever | None]) -> None:
    def set_change(change: Any) -> None:
        """A share and a value are on different scales, so one never stands in for the other."""
        value = USUAL_STEP if change == "by" else usual if lever.change == "by" else lever.value
        tried.set(replace(lever, change=change, value=value))

    value: Choice[Any] = Choice(
        f"lever value {column.name} {lever.change == 'by'}",
        lambda: lever.value,
        lambda new: tried.set(replace(lever, value=new)),
    )
    if not column.numeric:
        st.selectbox("Set to", list(map(column.typed, column.categories)), width=220, **value.bind())
        return
    change = Choice(f"lever change {column.kind}", lambda: lever.change, set_change)
    names = CHANGES if isinstance(column, NumberColumn) else DATE_CHANGES
    st.selectbox("Change", changes_for(column), format_func=names.__getitem__, width=180, **change.bind())
    if not isinstance(column, NumberColumn):
        day = value.shown_as(lambda typed: pd.Timestamp(typed).date(), str)
        st.date_input(
            "Date", min_value=pd.Timestamp.min.date(), max_value=pd.Timestamp.max.date(), width=160, **day.bind()
        )
        return
    unit = PER_CENT if lever.change == "by" else column.unit
    scale = 100 if unit == PER_CENT else 1
    number = value.shown_as(lambda typed: float(f"{scale * typed:.15g}"), lambda shown: shown / scale)
    st.number_input(
        text.markdown(f"Value, in {unit}" if unit else "Value"), step=1.0, format="%0.12g", width=160, **number.bind()
    )


def _groups(schema: Schema) -> list[tuple[str, str] | None]:
    few = [column for column in schema.columns if len(column.categories) <= MOST_GROUPS]
    return [None, *((column.name, str(column.typed(each))) for column in few for each in column.categories)]


def _group_control(selected: SelectedModel, lever: Lever) -> None:
    groups, tried = (
        list(dict.fromkeys([*_groups(selected.model.schema), lever.where])),
        selected.workspace.explain.tried_lever,
    )
    names = [" = ".join(each) if each else f"All {selected.words.rows}" for each in groups]
    group = Choice(
        "lever group", lambda: groups.index(lever.where), lambda at: tried.set(replace(lever, where=groups[at]))
    )
    st.selectbox("For", range(len(groups)), format_func=names.__getitem__, width=260, **group.bind(names.__getitem__))
