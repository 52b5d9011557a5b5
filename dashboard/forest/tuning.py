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
        icon=":material/check:" if is_tuned else ":material/auto_fix_high:",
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
    candidates = listed(
        f"{n:,} ({accuracy:.1%} right, error {ratio_text(brier)})"
        for n, accuracy, brier in tried[["accuracy", "brier"]].itertuples()
    )
    st.caption(
        f"Tuning tried {candidates} columns a split, and kept **{forest.max_features_:,}**. "
        f"Of smoothings from {SMOOTHINGS[0]:g} to {SMOOTHINGS[-1]:g}, it kept **{forest.smoothing_:g}**.",
        help="Each is a trial forest, scored on training rows that its voting trees never saw. The error is the Brier "
        "score: how far the predicted shares lie from the truth, squared. The lowest error wins, unless it is right "
        "less often than the first.",
    )


def _tune(workspace: Workspace) -> None:
    workspace.forest_settings = replace(workspace.forest_settings, max_features=TUNED)
    workspace.voting.set(SMOOTHED.name)
