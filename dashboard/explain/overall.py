"""Overall: the columns that matter, with their direction, and one column's effect."""

from contextlib import suppress
from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine import InputError
from engine.explaining import category_counts, effect, find_drivers, sample_rows
from engine.rendering import importance_sentence, leading_sentence
from engine.wording import category_text, counted, listed

from .. import text
from ..background import in_background
from ..components.charts import column_chart
from ..figures.contributions import driver_bars, effect_bars, effect_curve
from ..figures.style import CONFIG, colours_of
from ..labelled_file import labelled_file_picker
from ..selected_model import SelectedModel
from ..selected_row import file_batch
from ..state import Upload
from ..state.page_choices import Measure
from .importance import can_rank, importance_charts, ranked_columns

MOST_COLUMNS = 12
MOST_CATEGORIES = 15


def overall_panel(selected: SelectedModel) -> None:
    measure = selected.workspace.explain.measure
    heading = st.container(horizontal=True, vertical_alignment="center")
    heading.segmented_control("Measure", list(Measure), required=True, label_visibility="collapsed", **measure.bind())
    if selected.training is None and selected.rows:
        with heading.popover("Labelled file"):
            notes = labelled_file_picker(selected.workspace)
        for note in notes:
            if getattr(note, "kind", "") == "drift":
                st.warning(text.markdown(note))
    left, right = st.columns([6, 5], gap="medium")
    rows, noun = _rows_to_explain(selected)
    if measure.value == Measure.IMPORTANCE:
        importance_charts(selected, heading, left, right)
    elif rows is not None:
        _contributions(selected, rows, noun, heading, left, right)
    if rows is None or (measure.value == Measure.IMPORTANCE and selected.rows is None):
        with left:
            st.markdown("A model file holds no rows. Give it some to measure its columns on.")
            labelled_file_picker(selected.workspace)


def _rows_to_explain(selected: SelectedModel) -> tuple[pd.DataFrame | None, str]:
    """Return the rows that the model is measured on or else those of the file to score, and what one is called."""
    if rows := selected.rows:
        return rows.X, f"{rows.name} row"
    if upload := selected.workspace.predict.file_to_score.value:
        with suppress(InputError):  # it lacks this model's columns, as the Predict page will say
            return file_batch(selected, upload).X, "scored row"
    return None, ""


def _contributions(
    selected: SelectedModel,
    rows: pd.DataFrame,
    noun: str,
    heading: DeltaGenerator,
    left: DeltaGenerator,
    right: DeltaGenerator,
) -> None:
    label, among = selected.choices.class_of_interest.value, counted(len(rows), noun)
    source = None if selected.rows else selected.workspace.predict.file_to_score.value
    X = selected.memo(("rows to explain", source), lambda: sample_rows(selected.model, rows))
    with left:
        ranked = None
        is_lesson = selected.rows is selected.training and not selected.is_for_analysis
        if can_rank(selected) and not is_lesson and (ranked := ranked_columns(selected)) is None:
            return
        work = partial(find_drivers, selected.predictor, X, selected.target.index(label), ranked, MOST_COLUMNS)
        key = selected.key, source, label
        drivers = in_background(selected.workspace, "Working out the contributions", work, selected.scope, key, "rows")
        if drivers is None:
            return
        sentence = importance_sentence(ranked) if ranked else leading_sentence([each.name for each in drivers], label)
        among = among if len(X) == len(rows) else f"{len(X):,} of {among}"
        if ranked and selected.rows is selected.training:
            among += ", and ranked by the trees that left each out"
        heading.markdown(
            f"**{text.markdown(sentence)}** Measured on {among}.",
            help="A contribution is how far a column moves a row's share from the base rate, in percentage points: its "
            "Shapley value. Click a column for its effect.",
        )
        if not drivers:
            return
        names = selected.model.schema.names
        column = selected.workspace.explain.effect_column.starting_at(drivers[0].name).among(names)
        colour = colours_of(selected.target.labels.tolist())[label]
        figure = driver_bars(drivers, colour, column.value)
        column_chart(figure, "drivers", "Each column's mean contribution, and its direction", column.set)
        if ranked and (others := ranked.table.index[~ranked.helps].tolist()):
            st.caption(text.markdown(f"Not shown to help: {listed(others)}."))
    with right:
        st.selectbox("Column", names, format_func="Effect of {}".format, label_visibility="collapsed", **column.bind())
        _effect(selected, X, source, names.index(column.value), colour)


def _effect(selected: SelectedModel, X: pd.DataFrame, source: Upload | None, index: int, colour: str) -> None:
    column, label = selected.model.schema.columns[index], selected.choices.class_of_interest.value
    cells, name = X.iloc[:, index], category_text(label)
    if cells.isna().all():
        st.markdown("These rows have no values in this column.")
        return
    counts = None if column.numeric else category_counts(column, cells)
    values = None if counts is None else counts.index[:MOST_CATEGORIES].tolist()
    work, key = partial(effect, selected.predictor, X, column.name, values=values), (selected.key, source, index)
    effects = in_background(selected.workspace, "Working out the effect", work, selected.scope, key, "rows")
    if effects is None:
        return
    shares = effects.iloc[:, selected.target.index(label)]
    unit = selected.model.schema.reading.unit_of(column.name)
    figure = (
        effect_curve(shares, cells, name, colour, unit) if counts is None else effect_bars(shares, counts, name, colour)
    )
    st.plotly_chart(figure, key="effect-chart", config=CONFIG, alt="The class's mean share at each value of the column")
    note = "What the model would say if every row had each value (partial dependence)."
    if counts is not None and len(counts) > MOST_CATEGORIES:
        note += f" These are the {MOST_CATEGORIES} commonest of {len(counts):,} categories."
    st.caption(note)
