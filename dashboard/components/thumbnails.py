"""Small pictures side by side, each of them a button."""

from collections.abc import Sequence

import streamlit as st

STYLE = """
.pictures { display: grid; grid-template-columns: repeat(auto-fill, minmax(220px, 1fr)); gap: 8px; }
button {
  padding: 4px; min-width: 0; cursor: pointer; font: inherit; font-size: 0.85rem; color: var(--st-text-color);
  background: none; border: 1px solid var(--st-border-color); border-radius: var(--st-base-radius);
}
button:hover, button:focus-visible { border-color: var(--st-primary-color); }
img { display: block; width: 100%; height: 104px; object-fit: contain; }
"""
SCRIPT = """
export default function ({ data, parentElement, setTriggerValue }) {
  const buttons = data.map(([caption, svg], place) => {
    const button = document.createElement("button"), picture = new Image()
    picture.src = "data:image/svg+xml," + encodeURIComponent(svg)
    picture.alt = ""
    button.append(picture, caption)
    button.onclick = () => setTriggerValue("clicked", place)
    return button
  })
  parentElement.querySelector(".pictures").replaceChildren(...buttons)
}
"""


def thumbnails(pictures: Sequence[tuple[str, str]], key: str) -> int | None:
    """Each picture is a caption and an SVG. Returns the place of the one just clicked, if any."""
    component = st.components.v2.component("thumbnails", html='<div class="pictures"></div>', css=STYLE, js=SCRIPT)
    clicked = component(key=key, data=list(pictures), on_clicked_change=lambda: None).get("clicked")
    return clicked if type(clicked) is int and 0 <= clicked < len(pictures) else None
