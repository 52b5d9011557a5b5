"""A matrix on the page: its heatmap, and what goes under it."""

from collections.abc import Callable

import numpy as np
import streamlit as st

from engine.metrics import Normalisation, most_confused, normalised, ranked_confusions

from ..components.heatmap import heatmap, picture_button
from ..components.tables import csv_button
from ..figures.heatmap import Cell, Marks, legend_notes, matrix_heatmap
from .subject import Subject

MOST_CLASSES_DRAWN = 30
NORMALISATIONS = {"counts": "Counts", "row": "% of row", "column": "% of column", "total": "% of all"}


def drawn_classes(subject: Subject, marks: Marks) -> np.ndarray:
    marked = [position for position in (marks.lit_class, *(marks.cell or ())) if position is not None]
    return np.union1d(most_confused(subject.matrix, MOST_CLASSES_DRAWN), marked).astype(int)


def chart_height(n_classes: int) -> int:
    return min(540, 260 + 55 * n_classes)


def matrix_chart(
    subject: Subject, by: Normalisation, marks: Marks, on_cell: Callable[[Cell], None] | None, shorter_by: int = 0
) -> None:
    values, shown = normalised(subject.matrix, by), drawn_classes(subject, marks)
    figure = matrix_heatmap(values, shown, marks, chart_height(len(shown)) - shorter_by)
    heatmap(figure, "heatmap", f"{subject.title}: actual classes in rows, predicted in columns", on_cell)

    with st.container(horizontal=True, vertical_alignment="center"):
        if on_cell and not marks.cell:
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


def _worst_cell(subject: Subject) -> Cell:
    ranked = ranked_confusions(subject.matrix)
    if ranked.empty:
        return 0, 0
    return subject.classes.get_loc(ranked["actual"][0]), subject.classes.get_loc(ranked["predicted"][0])
