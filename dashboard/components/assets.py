"""Registering a component from the HTML, CSS and JavaScript files that lie beside its module."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st


def component_named(name: str, isolate_styles: bool = True) -> Any:
    """Return the function that mounts the component."""
    return st.components.v2.component(name, **_sources(name), isolate_styles=isolate_styles)


@cache
def _sources(name: str) -> dict[str, Any]:
    paths = {kind: Path(__file__).with_name(f"{name}.{kind}") for kind in ("html", "css", "js")}
    return {kind: path.read_text(encoding="utf-8") for kind, path in paths.items() if path.exists()}
