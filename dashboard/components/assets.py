"""The files that lie beside the modules: a component's HTML, CSS and JavaScript, and the pages' templates."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from engine.rendering import amount

from .. import text

LONGEST_LABEL = 60

TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parents[1]), autoescape=True, undefined=StrictUndefined, auto_reload=False
)
TEMPLATES.filters |= {"amount": amount, "shortened": lambda label: text.shortened(label, LONGEST_LABEL)}


def component_named(name: str, isolate_styles: bool = True) -> Any:
    """Return the function that mounts the component."""
    return st.components.v2.component(name, **_sources(name), isolate_styles=isolate_styles)


@cache
def _sources(name: str) -> dict[str, Any]:
    paths = {kind: Path(__file__).with_name(f"{name}.{kind}") for kind in ("html", "css", "js")}
    return {kind: path.read_text(encoding="utf-8") for kind, path in paths.items() if path.exists()}
