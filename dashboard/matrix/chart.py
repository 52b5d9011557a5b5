"""A matrix on the page: what it says in a line, its heatmap, and what goes under it."""

from collections.abc import Callable

import numpy as np
import streamlit as st

from engine.metrics import Normalisation, baseline_of, most_confused, normalised, ranked_confusions
from engine.rendering import cutoff_text

from .. import text
from ..components.charts import heatmap, picture_button
from ..components.tables import csv_button
from ..components.widgets import baseline_note
from ..figures.heatmap import Highlights, MatrixCell, legend_notes, matrix_heatmap
from ..rare_class import only_ranks, ranking_note
from .source import MatrixSource

MOST_CLASSES_DRAWN = 30
PRESENTED_HEIGHT, PRESENTED_TYPE_SCALE = 560, 1.55
NORMALISATIONS = {"counts": "Counts", "row": "% of row", "column": "% of column", "total": "% of all"}


def drawn_classes(source: MatrixSource, highlights: Highlights) -> np.ndarray:
    lit = [position for position in (highlights.lit_class, *(highlights.cell or ())) if position is not None]
    return np.union1d(most_confused(source.matrix, MOST_CLASSES_DRAWN), lit).astype(int)


def chart_height(n_classes: int) -> int:
    return min(470, 250 + 55 * n_classes)


def headline(source: MatrixSource) -> None:
    """The accuracy beside the commonest class's, the cut-off that shaped it, and any reason to doubt it."""
    matrix, scored = source.matrix, source.scored
    if np.isnan(matrix.accuracy):
        return
    baseline = baseline_of(matrix)
    with st.container(gap="xxsmall"):
        ranks = scored is not None and only_ranks(scored.selected, scored.rows)
        if scored and ranks:
            ranking_note(scored.selected, scored.rows)
        st.markdown(f"{source.title}: **{matrix.accuracy:.1%} right**{_cutoff_clause(source)}")
        if ranks:
            st.caption(text.markdown(baseline.sentence(matrix.accuracy)))
        else:
            baseline_note(matrix.accuracy, baseline)
        if scored and scored.target.cutoff_option and not baseline.is_beaten_by(matrix.accuracy):
            st.caption("A cut-off trades accuracy for fewer misses or fewer false alarms, so judge it by those.")
        for note in source.notes:
            st.caption(f":orange[:material/info:] {text.markdown(note)}")


def _cutoff_clause(source: MatrixSource) -> str:
    """The end of a Markdown sentence about a source's answers: its cut-off, if it has one, and the full stop."""
    cutoff = cutoff_text(source.scored.target) if source.scored else ""
    return f", answering **{text.markdown(cutoff)}**." if cutoff else "."


def matrix_chart(
    source: MatrixSource,
    by: Normalisation,
    highlights: Highlights,
    on_cell: Callable[[MatrixCell], None] | None,
    shorter_by: int = 0,
) -> None:
    values, shown = normalised(source.matrix, by), drawn_classes(source, highlights)
    figure = matrix_heatmap(values, shown, highlights, chart_height(len(shown)) - shorter_by)
    heatmap(figure, "heatmap", f"{source.title}: actual classes in rows, predicted in columns", on_cell)

    with st.container(horizontal=True, vertical_alignment="center"):
        if on_cell and not highlights.cell:
            worst = _worst_cell(source)
            st.button(
                "Click a cell for its rows",
                type="tertiary",
                icon=":material/ads_click:",
                on_click=on_cell,
                args=(worst,),
                help="Or press here to open the commonest mistake.",
            )
        st.caption(" ".join(legend_notes(values, shown)))
        csv_button("CSV", lambda: values.rename_axis(index="actual / predicted", columns=None), "confusion-matrix.csv")
        picture_button("heatmap")


def presented_chart(source: MatrixSource, by: Normalisation, highlights: Highlights) -> None:
    values, shown = normalised(source.matrix, by), drawn_classes(source, highlights)
    figure = matrix_heatmap(values, shown, highlights, PRESENTED_HEIGHT, type_scale=PRESENTED_TYPE_SCALE)
    heatmap(figure, "heatmap", f"{source.title}: actual classes in rows, predicted in columns")
    st.caption(" ".join(legend_notes(values, shown)))


def _worst_cell(source: MatrixSource) -> MatrixCell:
    ranked = ranked_confusions(source.matrix)
    if ranked.empty:
        return 0, 0
    return source.classes.get_loc(ranked["actual"][0]), source.classes.get_loc(ranked["predicted"][0])
