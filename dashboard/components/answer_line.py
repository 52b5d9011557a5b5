"""The model's answer to the row under study, in a line."""

from typing import Any

import pandas as pd
import streamlit as st

from engine.rendering import fine_share, leaf_share, small_leaf_note
from engine.scoring import Answer, Model, answer_to
from engine.trees import category_text
from engine.wording import quoted

from .. import text
from ..studied import StudiedRow

LONGEST_CLASS = 40


def share_of(model: Model, row: pd.DataFrame, label: Any) -> tuple[str, str]:
    """Return a class's share in words and, if it comes from a tiny leaf, a sentence that says how little it means."""
    return _share(answer_to(model, row), model.classes_.tolist().index(label))


def answer_line(
    model: Model, row: pd.DataFrame, label: Any, studied: StudiedRow | None, title: str = "Prediction"
) -> None:
    """The prediction and the share of `label`; and the actual class, if `row` is the studied one with nothing typed."""
    answer, place = answer_to(model, row), model.classes_.tolist().index(label)
    share, doubt = _share(answer, place)
    said = [f"{quoted(answer.names[place])} has {share}.", doubt]
    if answer.is_tied:
        said.append("A tie goes to the first class.")
    if studied and studied.part and row is studied.X:
        said.append(f"It is a {studied.part} row of class {quoted(category_text(studied.actual))}.")
    prediction = text.markdown(text.shortened(answer.name, LONGEST_CLASS))
    st.subheader(f"{title}: {prediction}", anchor=False, width="content")
    st.caption(text.markdown(" ".join(said)))


def _share(answer: Answer, place: int) -> tuple[str, str]:
    share = float(answer.shares[place])
    if answer.n_rows is None:
        return fine_share(share), ""
    return leaf_share(share, answer.n_rows, answer.is_weighted), small_leaf_note(share, answer.n_rows)
