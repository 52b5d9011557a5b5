"""Two measures of a column's importance: the loss on held-out rows when it is shuffled, and its part of the gain."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.evaluation import importance_rows
from engine.explaining import N_SHUFFLES, Importance, gain_importance, importance
from engine.models import Voters
from engine.preparation import Role, Rows
from engine.rendering import importance_sentence, output_words

from .. import text
from ..background import in_background
from ..components.charts import chart
from ..figures.contributions import gain_bars, importance_bars
from ..selected_model import SelectedModel

MOST_COLUMNS = 15


def can_rank(selected: SelectedModel) -> bool:
    """Whether there are labelled rows that the model, or some of its trees, did not learn from."""
    return _measured(selected) is not None


def _measured(selected: SelectedModel) -> tuple[Rows, Voters | None] | None:
    parts = selected.data.dataset.parts if selected.data else selected.parts
    return importance_rows(selected.model, parts) if parts else None


def rows_text(selected: SelectedModel, ranked: Importance) -> str:
    measured = _measured(selected)
    assert measured
    rows, voters = measured
    return selected.words.count(ranked.n_rows, Role.OUT_OF_BAG if voters else rows.name)


def ranked_columns(selected: SelectedModel) -> Importance | None:
    """The columns' one order, or None while it is being worked out."""
    measured = _measured(selected)
    assert measured
    rows, voters = measured
    work = partial(importance, selected.predictor, rows.X, rows.y, voters=voters, groups=rows.groups)
    return in_background(selected.workspace, "Shuffling each column", work, selected.scope, selected.key, "columns")


def importance_charts(
    selected: SelectedModel, heading: DeltaGenerator, left: DeltaGenerator, right: DeltaGenerator
) -> None:
    with right:
        _gains(selected)
    if selected.rows is None:
        return
    with left:
        if not can_rank(selected):
            st.markdown(
                "Only rows that the model did not learn from can show which columns help. Hold some out on **Data**."
            )
        elif ranked := ranked_columns(selected):
            heading.markdown(f"**{text.markdown(importance_sentence(ranked))}**")
            _losses(ranked, rows_text(selected, ranked), output_words(selected.target, 0).loss)


def _losses(ranked: Importance, rows: str, loss: str) -> None:
    st.markdown(
        f"**Loss when shuffled**, on {text.markdown(rows)}",
        help=f"The rise in the {loss} when the column's values are shuffled among the rows, {N_SHUFFLES} times, "
        "with its 95% interval. Columns that can stand in for each other all look unimportant.",
    )
    figure = importance_bars(ranked.table.head(MOST_COLUMNS), ranked.helps)
    chart(figure, "The loss when each column is shuffled", "losses")
    if not ranked.helps.head(MOST_COLUMNS).all():
        st.caption("Grey columns are not shown to help: their interval reaches zero.")


def _gains(selected: SelectedModel) -> None:
    gains = selected.workspace.memo(selected.scope, "gain importance", lambda: gain_importance(selected.model))
    st.markdown(
        "**Part of the gain**, on training rows",
        help="How much of all that the splits gained came from each column. It flatters columns with many values, "
        "which can split anything.",
    )
    figure = gain_bars(gains.nlargest(MOST_COLUMNS))
    chart(figure, "Each column's part of the gain", "gains")
    if len(gains) > MOST_COLUMNS:
        st.caption(f"The top {MOST_COLUMNS} of {len(gains):,} columns.")
