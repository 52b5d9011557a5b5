"""The one way to draw a chart, and a button that saves one as a picture."""

from collections.abc import Callable
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from ..figures.heatmap import MatrixCell
from ..state import widget_state

CONFIG = {"displaylogo": False, "modeBarButtons": [["toImage"]], "toImageButtonOptions": {"scale": 2}}
# Only the browser can make the picture, so the button presses the chart's own.
SAVE_PICTURE = """
export default function ({ data }) {
  const save = (event) => {
    if (event.target.closest(`.st-key-${data.button} button`))
      document.querySelector(`.st-key-${data.chart} .modebar-btn`)?.click()
  }
  window.picture?.abort()
  window.picture = new AbortController()
  document.addEventListener("click", save, { signal: window.picture.signal })
}
"""

# Streamlit fades a chart's text, too faint for a filled cell; and only the browser knows how wide the cells are.
# The text takes the page's colour, so the cells must lie on the page too: a chart can keep an earlier theme's paper.
LEGIBLE_FIGURES = """<style>
.st-key-{key} {{ container-type: inline-size }}
.st-key-{key} .main-svg {{ background: none !important }}
.st-key-{key} .bg {{ fill: none !important }}
.st-key-{key} text:not(.hoverlayer *) {{ fill: currentColor !important; fill-opacity: 1 !important }}
.st-key-{key} .textpoint text {{
  font-size: clamp(7px, (100cqw - 80px) / {ems_across}, {size}px) !important;
}}
</style>"""


def chart(
    figure: go.Figure, alt: str, key: str | None = None, on_point: Callable[..., None] | None = None, **options: Any
) -> None:
    """A click on a point calls `on_point` with the items of its `customdata`. That needs a `key`."""

    def clicked() -> None:
        points = [point for point in widget_state(str(key))["selection"]["points"] if point.get("customdata")]
        if on_point and points:
            on_point(*points[0]["customdata"])

    if on_point:
        options |= {"on_select": clicked, "selection_mode": "points"}
    st.plotly_chart(figure, key=key, alt=alt, **{"config": CONFIG, **options})


def heatmap(figure: go.Figure, alt: str, key: str, on_cell: Callable[[MatrixCell], None] | None = None) -> None:
    st.html(LEGIBLE_FIGURES.format(key=key, size=figure.data[-1].textfont.size, **figure.layout.meta))
    config = CONFIG | {"toImageButtonOptions": {"scale": 2, "filename": "confusion-matrix"}}
    chart(figure, alt, key, (lambda *cell: on_cell(cell)) if on_cell else None, config=config)


def picture_button(chart_key: str) -> None:
    key = f"{chart_key}-picture"
    st.button("Picture", key=key, icon=":material/download:", type="tertiary")
    st.components.v2.component("save_picture", js=SAVE_PICTURE)(
        data={"button": key, "chart": chart_key}, width="content"
    )
