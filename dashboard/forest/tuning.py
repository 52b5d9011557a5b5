"""The Tune button, and what tuning tried and chose."""

from dataclasses import replace

import streamlit as st

from engine.forests import SMOOTHINGS, TUNED, ForestClassifier
from engine.rendering import ratio_text
from engine.voting import SMOOTHED
from engine.wording import listed

from ..state import Workspace


def tune_button(workspace: Workspace) -> None:
    is_tuned = workspace.forest_settings.max_features == TUNED
    st.button(
        "Tuned" if is_tuned else "Tune",
        icon=":material/check:" if is_tuned else ":material/tune:",
        disabled=is_tuned,
        help="Tries how many columns each split may choose from, and how much to smooth the vote, and keeps the best. "
        "Only training rows are used.",
        on_click=_tune,
        args=(workspace,),
    )


def tuning_note(forest: ForestClassifier) -> None:
    """For a forest that was tuned here, each candidate's score and the choice."""
    if (tried := forest.tuning_) is None:
        return
    errors = listed(f"{n:,} (error {ratio_text(brier)})" for n, brier in tried["brier"].items())
    st.caption(
        f"Of {forest.n_features_in_:,} columns, tuning let each split choose among {errors}, and kept "
        f"**{forest.max_features_:,}**. Of smoothings from {SMOOTHINGS[0]:g} to {SMOOTHINGS[-1]:g}, it kept "
        f"**{forest.smoothing_:g}**.",
        help="The error is the Brier score: how far the predicted shares lie from the truth, squared, on training rows "
        "that the voting trees never saw. Lower is better. Each candidate is a trial forest at its best smoothing.",
    )


def _tune(workspace: Workspace) -> None:
    workspace.forest_settings = replace(workspace.forest_settings, max_features=TUNED)
    workspace.voting.set(SMOOTHED.name)
