"""What stands beside every accuracy: the score of always answering the commonest class."""

import streamlit as st

from engine.metrics import Baseline
from engine.rendering import baseline_sentence

from .. import text


def baseline_note(accuracy: float, baseline: Baseline) -> None:
    """A caption, or a warning if the accuracy is no better than the baseline's."""
    sentence = text.markdown(baseline_sentence(accuracy, baseline))
    if baseline.is_beaten_by(accuracy):
        st.caption(sentence)
    else:
        st.warning(sentence, icon=":material/warning:")
