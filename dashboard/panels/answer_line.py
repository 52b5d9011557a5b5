"""The model's answer to the selected row, in a line."""

from typing import Any

import pandas as pd
import streamlit as st

from engine.models import Predictor
from engine.rendering import fine_share, leaf_share, small_leaf_note
from engine.scoring import RowPrediction, predict_row
from engine.wording import category_text, counted, quoted

from .. import text
from ..selected_row import SelectedRow

LONGEST_CLASS = 40


def share_of(predictor: Predictor, row: pd.DataFrame, label: Any) -> tuple[str, str]:
    """Return a class's share in words and, if it comes from a tiny leaf, a sentence that says how little it means."""
    return _share(predict_row(predictor, row), predictor.target.index(label))


def answer_line(
    predictor: Predictor, row: pd.DataFrame, label: Any, selected: SelectedRow | None, title: str = "Prediction"
) -> None:
    """Show the prediction, the share of `label` and, if nothing is typed over the selected row, its actual class."""
    answer, index = predict_row(predictor, row), predictor.target.index(label)
    share, doubt = _share(answer, index)
    said = [f"{quoted(answer.names[index])} has {share}.", doubt]
    if answer.is_tied:
        said.append("A tie goes to the first class.")
    if selected and selected.part and row is selected.X:
        said.append(f"It is a {selected.part} row of class {quoted(category_text(selected.actual))}.")
    if selected and selected.trees is not None:
        said.append(f"Only the {counted(int(selected.trees.sum()), 'tree')} that left it out may answer it.")
    if predictor.model.learned_all_rows:
        said.append("This model learned from all the rows.")
    prediction = text.markdown(text.shortened(answer.name, LONGEST_CLASS))
    st.subheader(f"{title}: {prediction}", anchor=False, width="content")
    st.caption(text.markdown(" ".join(said)))


def _share(answer: RowPrediction, index: int) -> tuple[str, str]:
    share = float(answer.shares[index])
    if answer.n_rows is None:
        return fine_share(share), ""
    return leaf_share(share, answer.n_rows, answer.is_weighted), small_leaf_note(share, answer.n_rows)
