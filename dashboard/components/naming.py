"""The fields in which a user names the rows and the outcome."""

import streamlit as st

from engine.wording import category_text, quoted

from .. import text
from ..state.model_choices import LONGEST_WORD
from ..state.model_controls import ModelControls


def name_fields(choices: ModelControls) -> None:
    st.text_input("The rows are", placeholder="e.g. employees", max_chars=LONGEST_WORD, **choices.rows_name.bind())
    if (label := choices.class_of_interest.value) is None:
        about, example = "The number is their", "sale price"
    else:
        about, example = f"{text.markdown(quoted(category_text(label)))} means that they", "left"
    st.text_input(about, placeholder=f"e.g. {example}", max_chars=LONGEST_WORD, **choices.outcome_name.bind())
