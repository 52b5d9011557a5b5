"""A row's top reasons in a sentence, wherever the row is shown, and the way from there to the Explain page."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from engine.explaining import RowContributions, explain_row
from engine.rendering import reasons_sentence, share_text
from engine.wording import category_text, quoted

from .. import text
from ..background import in_background
from ..navigation import go_to
from ..selected_model import SelectedModel
from ..state.page_choices import ExplainTab


def row_key(row: pd.DataFrame) -> str:
    """Return a value that is equal for one-row tables with equal cells."""
    return repr(row.astype(object).iloc[0].tolist())


def row_contributions(selected: SelectedModel, row: pd.DataFrame, label: Any) -> RowContributions | None:
    """Return a row's contributions to a class; or None, having drawn the progress of working them out."""
    work, key = (
        partial(explain_row, selected.predictor, row, selected.target.index(label)),
        (selected.key, row_key(row), label),
    )
    return in_background(selected.workspace, "Working out the reasons", work, selected.scope, key, "rows")


def explained_class(selected: SelectedModel, row: pd.DataFrame) -> Any:
    """Return the class of interest; or, among more than two classes, the one that the row is given."""
    return (
        selected.choices.class_of_interest.value
        if len(selected.target) == 2
        else selected.predictor.predict(row).tolist()[0]
    )


def reasons_text(why: RowContributions, label: Any) -> str:
    """Return Markdown: the reasons, with each cell in bold, and below them what they are counted from."""
    start = f"Counted from a base rate of {share_text(why.base_value)} for {quoted(category_text(label))}."
    reasons = reasons_sentence(why, lambda cell: f"**{text.markdown(cell.strip())}**")
    return f"{reasons}  \n:small[{text.markdown(start)}]"


def reasons_line(selected: SelectedModel, row: pd.DataFrame, on_open: Callable[[], None] | None = None) -> None:
    """Draw the reasons and a button. `on_open` must make this the selected row, if it is not already."""
    label = explained_class(selected, row)
    with st.container(horizontal=True, vertical_alignment="center"):
        if why := row_contributions(selected, row, label):
            st.markdown(reasons_text(why, label))
        if st.button("Explain this row", icon=":material/lightbulb:"):
            if on_open:
                on_open()
            selected.workspace.model_kind.set(selected.kind)
            selected.workspace.explain.tab.set(ExplainTab.ONE_ROW)
            go_to("explain")
