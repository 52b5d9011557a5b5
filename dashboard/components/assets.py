"""Registering a component from the HTML, CSS and JavaScript files that lie beside its module."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st


@cache
def asset_text(file_name: str) -> str:
    """Return the text of a file in this folder."""
    return Path(__file__).with_name(file_name).read_text(encoding="utf-8")


def component_named(name: str, isolate_styles: bool = True) -> Any:
    """Return the function that mounts the component."""
    sources = {kind: asset_text(f"{name}.{kind}") for kind in ("html", "css", "js")}
    return st.components.v2.component(name, **sources, isolate_styles=isolate_styles)
