"""The control for a model's setting that is a number."""

from typing import Any

import streamlit as st

from ..state.controls import SettingChoice
from ..state.settings import Between


def number_setting(label: str, setting: SettingChoice, **looks: Any) -> None:
    """Draw a box that takes every number that a link or a project file could hold."""
    allowed = setting.allowed
    assert isinstance(allowed, Between)
    st.number_input(label, allowed.kind(allowed.low), allowed.kind(allowed.high), **looks, **setting.bind())
