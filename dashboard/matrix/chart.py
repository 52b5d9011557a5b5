"""A matrix on the page: what it says in a line, its heatmap, and what goes under it."""

from collections.abc import Callable

import numpy as np
import streamlit as st

from engine.metrics import Normalisation, baseline_of, most_confused, normalised, ranked_confusions
from engine.rendering import cutoff_text

from .. import text
from ..components.baseline import baseline_note
from ..components.heatmap import heatmap, picture_button
from ..components.tables import csv_button
from ..figures.heatmap import Highlights, MatrixCell, legend_notes, matrix_heatmap
from .subject import Subject

MOST_CLASSES_DRAWN = 30
NORMALISATIONS = {"counts": "Counts", "row": "% of row", "column": "% of column", "total": "% of all"}


def drawn_classes(subject: Subject, highlights: Highlights) -> np.ndarray:
    lit = [position for position in (highlights.lit_class, *(highlights.cell or ())) if position is not None]
    return np.union1d(most_confused(subject.matrix, MOST_CLASSES_DRAWN), lit).astype(int)


def chart_height(n_classes: int) -> int:
    return min(470, 250 + 55 * n_classes)


def headline(subject: Subject) -> None:
    """The accuracy beside the commonest class's, the cut-off that shaped it, and any reason to doubt it."""
    matrix = subject.matrix
    if np.isnan(matrix.accuracy):
        return
    baseline = baseline_of(matrix)
    with st.container(gap="xxsmall"):
        st.markdown(f"{subject.title}: **{matrix.accuracy:.1%} right**{_cutoff_clause(subject)}")
        baseline_note(matrix.accuracy, baseline)
        if subject.scoring and subject.scoring.model.cutoff and not baseline.is_beaten_by(matrix.accuracy):
            st.caption("A cut-off trades accuracy for fewer misses or fewer false alarms, so judge it by those.")
        for note in subject.notes:
            st.caption(f":orange[:material/info:] {text.markdown(note)}")


def _cutoff_clause(subject: Subject) -> str:
    """The end of a Markdown sentence about a subject's answers: its cut-off, if it has one, and the full stop."""
    cutoff = subject.scoring.model.cutoff if subject.scoring else None
    return f", answering **{text.markdown(cutoff_text(cutoff))}**." if cutoff else "."


def matrix_chart(
    subject: Subject,
    by: Normalisation,
    highlights: Highlights,
    on_cell: Callable[[MatrixCell], None] | None,
    shorter_by: int = 0,
) -> None:
    values, shown = normalised(subject.matrix, by), drawn_classes(subject, highlights)
    figure = matrix_heatmap(values, shown, highlights, chart_height(len(shown)) - shorter_by)
    heatmap(figure, "heatmap", f"{subject.title}: actual classes in rows, predicted in columns", on_cell)

    with st.container(horizontal=True, vertical_alignment="center"):
        if on_cell and not highlights.cell:
            worst = _worst_cell(subject)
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


def _worst_cell(subject: Subject) -> MatrixCell:
    ranked = ranked_confusions(subject.matrix)
    if ranked.empty:
        return 0, 0
    return subject.classes.get_loc(ranked["actual"][0]), subject.classes.get_loc(ranked["predicted"][0])
