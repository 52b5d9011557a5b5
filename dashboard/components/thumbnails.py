"""Small pictures side by side, each of them a button."""

from collections.abc import Sequence

from .assets import component_named


def thumbnails(pictures: Sequence[tuple[str, str]], key: str) -> int | None:
    """Each picture is a caption and an SVG. Returns the index of the one just clicked, if any."""
    clicked = component_named("thumbnails")(key=key, data=list(pictures), on_clicked_change=lambda: None).get("clicked")
    return clicked if type(clicked) is int and 0 <= clicked < len(pictures) else None
