"""The choice to learn from all the rows, and the line that tells that model from the one that was scored."""

import streamlit as st

from engine.rendering import score_sentences

from .. import text
from ..model_in_use import all_rows_choice
from ..selected_model import SelectedModel


def all_rows_toggle(selected: SelectedModel) -> None:
    if choice := all_rows_choice(selected):
        meaning = "Rank, predict and export with a model that has learned from the held-out rows too."
        st.toggle("Learn from all rows", help=meaning, **choice.bind())


def which_is_which(selected: SelectedModel, is_above_list: bool) -> None:
    if (held_out := selected.held_out) is None or held_out.data is None:
        return
    dataset = held_out.data.dataset
    n_rows = sum(len(rows.y) for rows in dataset.own_parts)
    subject = f"The held-out {selected.kind}, which learned from {len(dataset.training.y):,},"
    score = held_out.score_on(dataset.parts[-1])
    # The list itself leads with how well such a model ranks.
    said = (
        f"{subject} is scored below."
        if is_above_list and score.only_ranks
        else score_sentences(score, subject, selected.words)[0]
    )
    st.caption(text.markdown(f"This {selected.kind} learned from all {n_rows:,} rows. {said}"))
