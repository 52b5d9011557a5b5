"""Overall: the columns that matter, with their direction, and one column's effect."""

from contextlib import suppress
from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine import InputError
from engine.evaluation import observed
from engine.explaining import common_categories, effect, find_drivers, sample_rows
from engine.rendering import importance_sentence, leading_sentence
from engine.wording import listed

from .. import text
from ..background import in_background
from ..batches import file_batch
from ..components.charts import chart
from ..components.widgets import menu, switch
from ..figures.contributions import driver_bars
from ..figures.effects import effect_curve, effect_dots
from ..labelled_file import labelled_file_menu, labelled_file_picker
from ..panels.reasons import Output, output_of
from ..selected_model import SelectedModel
from ..state import Upload
from ..state.page_choices import Measure
from .importance import can_rank, importance_charts, ranked_columns, rows_text

MOST_COLUMNS = 12
N_BANDS = 8


def overall_panel(selected: SelectedModel) -> None:
    measure = selected.workspace.explain.measure
    heading = st.container(horizontal=True, vertical_alignment="center")
    with heading:
        switch("Measure", Measure, measure)
    if selected.training is None and selected.rows:
        labelled_file_menu(selected.workspace, heading.popover("Labelled file"))
    left, right = st.columns([6, 5], gap="medium")
    rows, role = rows_to_explain(selected)
    if measure.value == Measure.IMPORTANCE:
        importance_charts(selected, heading, left, right)
    elif rows is not None:
        _contributions(selected, rows, role, heading, left, right)
    if rows is None or (measure.value == Measure.IMPORTANCE and selected.rows is None):
        with left:
            ask_for_rows(selected)


def rows_to_explain(selected: SelectedModel) -> tuple[pd.DataFrame | None, str]:
    """Return the rows that the model is measured on or else those of the file to score, and which they are."""
    return (rows.X, rows.name) if (rows := selected.rows) else (rows_to_score(selected), "scored")


def rows_to_score(selected: SelectedModel) -> pd.DataFrame | None:
    if upload := selected.workspace.predict.file_to_score.value:
        with suppress(InputError):  # it lacks this model's columns, as the Predict page will say
            return file_batch(selected, upload).X
    return None


def ask_for_rows(selected: SelectedModel) -> None:
    st.markdown("A model file holds no rows. Give it some to measure its columns on.")
    labelled_file_picker(selected.workspace)


def _contributions(
    selected: SelectedModel,
    rows: pd.DataFrame,
    role: str,
    heading: DeltaGenerator,
    left: DeltaGenerator,
    right: DeltaGenerator,
) -> None:
    output, among = output_of(selected, selected.choices.class_of_interest.value), selected.words.count(len(rows), role)
    words = output.words
    source = None if selected.rows else selected.workspace.predict.file_to_score.value
    X = selected.memo(("rows to explain", source), lambda: sample_rows(selected.model, rows))
    with left:
        ranked = None
        is_lesson = selected.rows is selected.training and not selected.is_for_analysis
        if can_rank(selected) and not is_lesson and (ranked := ranked_columns(selected)) is None:
            return
        work = partial(find_drivers, selected.predictor, X, output.index, ranked, MOST_COLUMNS)
        key = selected.key, source, output.index
        drivers = in_background(selected.workspace, "Working out the contributions", work, selected.scope, key, "rows")
        if drivers is None:
            return
        sentence = importance_sentence(ranked) if ranked else leading_sentence([each.name for each in drivers], words)
        among = among if len(X) == len(rows) else f"{len(X):,} of {among}"
        measured_on = rows_text(selected, ranked) if ranked else among
        heading.markdown(
            f"**{text.markdown(sentence)}** Measured on {text.markdown(measured_on)}.",
            help=f"A contribution is how far a column moves a row's {words.noun} from the {words.start}: its Shapley "
            f"value. The bars are for {text.markdown(among)}. Click one for its column's effect.",
        )
        if not drivers:
            return
        names = selected.model.schema.names
        column = selected.workspace.explain.effect_column.starting_at(drivers[0].name).among(names)
        figure = driver_bars(drivers, words, output.colour, column.value)
        chart(figure, "Each column's mean contribution, and its direction", "drivers", column.set)
        if ranked and (others := ranked.table.index[~ranked.helps].tolist()):
            st.caption(text.markdown(f"Not shown to help: {listed(others)}."))
    with right:
        menu("Column", names, column, "Effect of {}".format)
        _effect(selected, X, source, names.index(column.value), output)


def _effect(selected: SelectedModel, X: pd.DataFrame, source: Upload | None, index: int, output: Output) -> None:
    column, cells, rows = selected.model.schema.columns[index], X.iloc[:, index], selected.rows
    if cells.isna().all():
        st.markdown("These rows have no values in this column.")
        return
    values = None if column.numeric else common_categories(column, cells).index.tolist()
    work, key = partial(effect, selected.predictor, X, column.name, values=values), (selected.key, source, index)
    effects = in_background(selected.workspace, "Working out the effect", work, selected.scope, key, "rows")
    if effects is None:
        return
    actual, names = None, selected.words
    note = f"What the model would say if every {names.row} had each value (partial dependence)."
    if rows:
        measure = partial(observed, selected.predictor, rows.X, rows.y, column.name, output.index, N_BANDS, rows.groups)
        actual = selected.memo(("observed", index, output.index), measure)
        note += f" Diamonds show the {rows.name} {names.rows} that really have it, with 95% intervals."
    own, looks = effects.iloc[:, output.index], (output.words, names, output.colour)
    if values is None:
        figure = effect_curve(own, cells, actual, *looks, selected.model.schema.reading.unit_of(column.name))
    else:
        figure = effect_dots(own, actual, *looks)
        if len(values) < len(column.categories):
            note += f" These are the {len(values)} commonest of {len(column.categories):,} categories."
    chart(figure, f"The mean {output.words.noun} at each value", "effect-chart")
    st.caption(text.markdown(note))
