"""A row's top reasons in a sentence, wherever the row is shown, and the way from there to the Explain page."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from engine.explaining import Lever, RowContributions, explain_row
from engine.rendering import OutputWords, Waterfall, output_words, reasons_sentence, waterfall_of

from .. import text
from ..background import in_background
from ..figures.style import ACCENT, colours_of
from ..navigation import go_to
from ..selected_model import SelectedModel
from ..state.page_choices import ExplainTab


def row_key(row: pd.DataFrame) -> str:
    """Return a value that is equal for one-row tables with equal cells."""
    return repr(row.astype(object).iloc[0].tolist())


@dataclass(frozen=True)
class Output:
    """What is being explained: one class's share, or the estimate."""

    index: int
    words: OutputWords
    colour: str
    cutoff: float | None


def output_of(selected: SelectedModel, label: Any) -> Output:
    """`label` is a class. A number has none."""
    return OUTPUTS[selected.target.kind](selected, label)


def _estimate(selected: SelectedModel, _: None) -> Output:
    return Output(0, output_words(selected.target, 0, selected.words.outcome), ACCENT, None)


def _share(selected: SelectedModel, label: Any) -> Output:
    target = selected.predictor.classes
    index, colours = target.index(label), colours_of(target.labels.tolist())
    return Output(index, output_words(target, index), colours[label], (target.cutoff_option or {}).get(label))


OUTPUTS = {"classes": _share, "number": _estimate}


def row_contributions(selected: SelectedModel, row: pd.DataFrame, output: Output) -> RowContributions | None:
    """Return a row's contributions; or None, having drawn the progress of working them out."""
    work, key = partial(explain_row, selected.predictor, row, output.index), (selected.key, row_key(row), output.index)
    return in_background(selected.workspace, "Working out the reasons", work, selected.scope, key, "rows")


def explained_class(selected: SelectedModel, row: pd.DataFrame) -> Any:
    """Return the class of interest; among more than two classes, the one that the row is given; None for a number."""
    if len(selected.target) > 2:
        return selected.predictor.predict(row).tolist()[0]
    return selected.choices.class_of_interest.value


def chosen_lever(selected: SelectedModel) -> Lever | None:
    """Return the change to a whole group that was chosen for the report, if this model can take it."""
    lever = selected.workspace.explain.lever.value
    return lever if lever and lever.fits(selected.model.schema) else None


def reasons_text(waterfall: Waterfall) -> str:
    """Return Markdown: the reasons, with each cell in bold, and below them what they are counted from."""
    words = waterfall.words
    start = f"The {words.name} is counted from the {words.start}, {waterfall.start.text}."
    reasons = reasons_sentence(waterfall, lambda cell: f"**{text.markdown(cell.strip())}**", text.markdown)
    return f"{reasons}  \n:small[{text.markdown(start)}]"


def reasons_line(selected: SelectedModel, row: pd.DataFrame, on_open: Callable[[], None] | None = None) -> None:
    """Draw the reasons and a button. `on_open` must make this the selected row, if it is not already."""
    output = output_of(selected, explained_class(selected, row))
    with st.container(horizontal=True, vertical_alignment="center"):
        if why := row_contributions(selected, row, output):
            st.markdown(reasons_text(waterfall_of(why, output.words)))
        if st.button("Explain this row", icon=":material/lightbulb:"):
            if on_open:
                on_open()
            selected.workspace.model_kind.set(selected.kind)
            selected.workspace.explain.tab.set(ExplainTab.ONE_ROW)
            go_to("explain")
