"""Charts that can be clicked, and a button that saves one as a picture."""

from collections.abc import Callable

import plotly.graph_objects as go
import streamlit as st

from ..figures.heatmap import MatrixCell
from ..figures.style import CONFIG
from ..state import widget_state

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


def heatmap(figure: go.Figure, key: str, alt: str, on_cell: Callable[[MatrixCell], None] | None = None) -> None:
    def clicked() -> None:
        points = widget_state(key)["selection"]["points"]
        if points and on_cell:
            actual, predicted = points[0]["customdata"]
            on_cell((actual, predicted))

    st.html(LEGIBLE_FIGURES.format(key=key, size=figure.data[-1].textfont.size, **figure.layout.meta))
    config = CONFIG | {"toImageButtonOptions": {"scale": 2, "filename": "confusion-matrix"}}
    if on_cell:
        st.plotly_chart(figure, key=key, alt=alt, config=config, on_select=clicked, selection_mode="points")
    else:
        st.plotly_chart(figure, key=key, alt=alt, config=config)


def picture_button(chart_key: str) -> None:
    key = f"{chart_key}-picture"
    st.button("Picture", key=key, icon=":material/download:", type="tertiary")
    st.components.v2.component("save_picture", js=SAVE_PICTURE)(
        data={"button": key, "chart": chart_key}, width="content"
    )


def point_chart(figure: go.Figure, key: str, alt: str, on_point: Callable[[list], None]) -> None:
    """A click on a point gives its `customdata`."""

    def clicked() -> None:
        if points := widget_state(key)["selection"]["points"]:
            on_point(points[0]["customdata"])

    st.plotly_chart(figure, key=key, alt=alt, config=CONFIG, on_select=clicked, selection_mode="points")


def column_chart(figure: go.Figure, key: str, alt: str, on_column: Callable[[str], None]) -> None:
    point_chart(figure, key, alt, lambda data: on_column(data[0]))
