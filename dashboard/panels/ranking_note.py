"""What a page says, in place of the baseline's warning, of a model that ranks a class well but is no more accurate."""

from functools import partial

import streamlit as st

from engine.evaluation import ClassScore, offered_cutoff
from engine.preparation import Rows
from engine.rendering import cutoff_offer, score_sentences
from engine.wording import per_cent

from .. import text
from ..selected_model import SelectedModel


def ranking_note(selected: SelectedModel, rows: Rows) -> None:
    """Say how well it ranks, and offer the cut-off that makes use of that."""
    score = selected.score_on(rows)
    assert isinstance(score, ClassScore)
    offer = partial(offered_cutoff, score, selected.predictor, selected.parts)
    cutoff = selected.memo(("offered cut-off", rows.name, selected.model.positive), offer)
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.markdown(f"**{text.markdown(score_sentences(score, f'The {selected.model.kind}', selected.words)[0])}**")
        if cutoff is not None:
            meaning = text.markdown(cutoff_offer(score.positive, cutoff))
            st.button(
                f"Cut off at {per_cent(cutoff)}", on_click=_use, args=(selected, cutoff), help=meaning, wrap=False
            )


def _use(selected: SelectedModel, cutoff: float) -> None:
    selected.choices.cutoff.set(cutoff)
    if selected.training is None and selected.rows:  # an opened model has no other rows to choose it on
        selected.choices.cutoff_chosen_on.set((cutoff, selected.rows.name))
