"""A matrix on the page: its heatmap, and what goes under it."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
import streamlit as st

from engine.metrics import Normalisation, most_confused, normalised, ranked_confusions
from engine.rendering import fine_share
from engine.wording import per_cent, quoted

from .. import text
from ..components.charts import heatmap, picture_button
from ..components.tables import csv_button
from ..figures.heatmap import Highlights, MatrixCell, legend_notes, matrix_heatmap
from ..state import Choice, Workspace
from ..state.page_choices import MatrixTab, Trail
from .headline import headline
from .source import MatrixSource

MOST_CLASSES_DRAWN = 30
PRESENTED_HEIGHT, PRESENTED_TYPE_SCALE = 560, 1.55
NORMALISATIONS = {"counts": "Counts", "row": "% of row", "column": "% of column", "total": "% of all"}


def drawn_classes(source: MatrixSource, highlights: Highlights) -> np.ndarray:
    lit = [position for position in (highlights.lit_class, *(highlights.cell or ())) if position is not None]
    return np.union1d(most_confused(source.matrix, MOST_CLASSES_DRAWN), lit).astype(int)


def chart_height(n_classes: int) -> int:
    return min(470, 250 + 55 * n_classes)


def cells_shown(workspace: Workspace) -> Normalisation:
    return cast(Normalisation, workspace.matrix.cells.among(NORMALISATIONS).value)


def cell_opener(trail: Choice[Trail]) -> Callable[[MatrixCell], None]:
    return lambda cell: trail.set(trail.value.at(cell))


def shown_class(source: MatrixSource) -> Choice[Any]:
    """The class on show. It starts as the class of interest, and picking another leaves that as it is."""
    classes = source.classes.tolist()
    index = source.workspace.matrix.class_index.starting_at(source.positive).among(range(len(classes)))
    return Choice(index.name, lambda: classes[index.value], lambda label: index.set(classes.index(label)))


def matrix_view(source: MatrixSource, trail: Choice[Trail], beside: MatrixTab | None) -> None:
    lit_class = source.index_of(shown_class(source).value) if beside == MatrixTab.ONE_CLASS else None
    headline(source)
    on_cell = cell_opener(trail) if source.answers else None
    _matrix_chart(source, Highlights(lit_class, trail.value.cell), on_cell, shorter_by=45 * trail.value.is_open)


def row_answer(source: MatrixSource, row: int) -> str:
    """Return Markdown: the row's answer, and the share that decided it."""
    scored, predicted = source.scored, source.cell_of(row)[1]
    assert scored
    cutoff, index = scored.target.cutoff, scored.deciding_index(predicted)
    share = f"{quoted(scored.classes[index])} has a share of {fine_share(scored.outputs[row, index])}"
    if scored.capacity:
        why = f"which {'puts it among' if predicted == index else 'leaves it out of'} the first {scored.n_flagged:,}"
    elif cutoff is not None:
        why = f"which {'reaches' if predicted == index else 'is below'} the cut-off of {per_cent(cutoff)}"
    else:
        why = "the greatest" if index == predicted else "which is no more than half"
    return f"{text.markdown(share)}, {why}, so the answer is **{text.markdown(scored.classes[predicted])}**."


def _matrix_chart(
    source: MatrixSource, highlights: Highlights, on_cell: Callable[[MatrixCell], None] | None, shorter_by: int
) -> None:
    values, shown = normalised(source.matrix, cells_shown(source.workspace)), drawn_classes(source, highlights)
    figure = matrix_heatmap(values, shown, highlights, chart_height(len(shown)) - shorter_by)
    heatmap(figure, f"{source.title}: actual classes in rows, predicted in columns", "heatmap", on_cell)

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


def presented_chart(source: MatrixSource, highlights: Highlights) -> None:
    values, shown = normalised(source.matrix, cells_shown(source.workspace)), drawn_classes(source, highlights)
    figure = matrix_heatmap(values, shown, highlights, PRESENTED_HEIGHT, type_scale=PRESENTED_TYPE_SCALE)
    heatmap(figure, f"{source.title}: actual classes in rows, predicted in columns", "heatmap")
    st.caption(" ".join(legend_notes(values, shown)))


def _worst_cell(source: MatrixSource) -> MatrixCell:
    ranked = ranked_confusions(source.matrix)
    if ranked.empty:
        return 0, 0
    return source.classes.get_loc(ranked["actual"][0]), source.classes.get_loc(ranked["predicted"][0])
