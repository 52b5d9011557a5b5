"""Confusion matrix, or Errors: the picture beside its tabs, two models compared, and the trail from a mistake."""

import streamlit as st

from dashboard.components.presenting import present_button
from dashboard.matrix.layouts import LAYOUTS, show_source
from dashboard.matrix.panels import matrix_presentation
from dashboard.matrix.source import MatrixSource
from dashboard.matrix.toolbar import toolbar
from dashboard.matrix.trail import show_trail, trail_choice
from dashboard.state import current

workspace = current()
bar = st.container(horizontal=True, vertical_alignment="center")
sources = toolbar(workspace, bar)
if not sources:
    st.stop()
source = sources[0]
with bar:
    trail = trail_choice(workspace, sources)

if trail.value.is_open:
    show_trail(sources[trail.value.side], trail)
elif len(sources) == 2:
    LAYOUTS[source.kind].comparison(sources, trail)
elif isinstance(source, MatrixSource) and workspace.grow.is_presenting.value:
    matrix_presentation(source)
else:
    if isinstance(source, MatrixSource):
        with bar:
            present_button(workspace)
    show_source(source, trail)
