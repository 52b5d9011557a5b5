"""The two classical measures of a column's importance: its share of the gain, and the accuracy lost by shuffling it."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.explaining import N_SHUFFLES, SINGLE_TREE, gain_importance, permutation_importance
from engine.rendering import leading_sentence
from engine.wording import counted

from .. import text
from ..background import in_background
from ..figures.contributions import importance_bars
from ..figures.style import CONFIG
from ..selected_model import SelectedModel

MOST_COLUMNS = 15


def importance_charts(
    selected: SelectedModel, heading: DeltaGenerator, left: DeltaGenerator, right: DeltaGenerator
) -> None:
    workspace, model, rows = selected.workspace, selected.model, selected.rows
    gains = workspace.memo(selected.scope, "gain importance", lambda: gain_importance(model))
    leading = gains[gains > 0].nlargest(MOST_COLUMNS).index.tolist()
    heading.markdown(f"**{text.markdown(leading_sentence(leading, 'to the splits'))}**")
    left.markdown(
        "**Share of the gain**, on training rows",
        help="How much of all that the splits gained came from each column. It flatters columns with many values, "
        "which can split anything.",
    )
    figure = importance_bars(gains.nlargest(MOST_COLUMNS))
    left.plotly_chart(figure, key="gains", config=CONFIG, alt="Each column's share of the gain")
    if len(gains) > MOST_COLUMNS:
        left.caption(f"The top {MOST_COLUMNS} of {len(gains):,} columns.")
    if rows is None:
        return
    with right:
        seed = (model.forest_options().random_state if model.is_forest else None) or 0
        work = partial(permutation_importance, selected.predictor, rows.X, rows.y, seed)
        key = rows, tuple((model.target.cutoff_option or {}).items())  # every rule is measured at once
        importance = in_background(workspace, "Shuffling each column", work, selected.scope, key, "columns")
        if importance is None:
            return
        st.markdown(
            f"**Accuracy lost by shuffling**, on {counted(importance.n_rows, f'{rows.name} row')}",
            help="The fall in accuracy when the column's values are shuffled among the rows: the mean and standard "
            f"deviation of {N_SHUFFLES} shuffles. Columns that can stand in for each other all look unimportant.",
        )
        rule = selected.predictor.voting or SINGLE_TREE
        figure = importance_bars(importance.loss[rule].nlargest(MOST_COLUMNS), importance.sd[rule])
        st.plotly_chart(figure, key="losses", config=CONFIG, alt="The accuracy lost by shuffling each column")
