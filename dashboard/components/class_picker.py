"""The control for the class of interest."""

from collections.abc import Iterable
from typing import Any

import streamlit as st

from engine.trees import category_text

from ..state import Choice


def class_picker(choice: Choice[Any], classes: Iterable[Any]) -> None:
    """It is as high as a button, so that it sits in a row of them."""
    st.selectbox(
        "Class of interest",
        list(classes),
        format_func=lambda label: f"Class: {category_text(label)}",
        label_visibility="collapsed",
        width=170,
        **choice.bind(),
    )
