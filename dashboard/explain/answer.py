"""The model's answer to the row under study, in a line."""

from typing import Any

import pandas as pd
import streamlit as st

from engine import ID3Classifier
from engine.rendering import fine_share, leaf_share, small_leaf_note
from engine.scoring import Model
from engine.trees import category_text
from engine.wording import quoted

from .. import text
from ..studied import StudiedRow

LONGEST_CLASS = 40


def share_of(model: Model, row: pd.DataFrame, label: Any) -> tuple[str, str]:
    """Return a class's share in words and, if it comes from a tiny leaf, a sentence that says how little it means."""
    share = float(model.predict_proba(row)[0, model.classes_.tolist().index(label)])
    if not isinstance(model, ID3Classifier):
        return fine_share(share), ""
    n_rows = int(model.tree_.n_rows[model.apply(row)[0]])
    return leaf_share(share, n_rows), small_leaf_note(share, n_rows)


def answer_line(model: Model, row: pd.DataFrame, predicted: Any, label: Any, known: StudiedRow | None) -> None:
    """`known` is the row as its table has it, unless it was changed."""
    share, doubt = share_of(model, row, label)
    prediction, name = (text.shortened(category_text(each), LONGEST_CLASS) for each in (predicted, label))
    st.subheader(f"Prediction: {text.markdown(prediction)}", anchor=False, width="content")
    truth = f"It is a {known.part} row of class {quoted(category_text(known.actual))}." if known and known.part else ""
    st.caption(text.markdown(f"{quoted(name)} has {share}. {doubt} {truth}"))
